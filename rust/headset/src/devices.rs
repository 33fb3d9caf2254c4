//! The state of the headset and controllers, and the packet in which Monado's remote driver takes it.

pub const PACKET_SIZE: usize = 376;
pub const MAGIC: &[u8; 8] = b"mndrmt3\0";

/// In metres from the middle of the play area's floor; -Z is forward.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub orientation: [f32; 4],
}

/// A Valve Index controller.
#[derive(Clone, Copy, Debug)]
pub struct Controller {
    pub pose: Pose,
    pub tracked: bool,
    /// 0 to 1.
    pub trigger: f32,
    /// 0 to 1.
    pub grip: f32,
    /// The fingers rest on the grip, which an Index reports as a full grip with no force.
    pub is_held: bool,
    /// Right and forward, each -1 to 1.
    pub stick: [f32; 2],
    pub stick_click: bool,
    pub a: bool,
    pub b: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Devices {
    pub head: Pose,
    pub left: Controller,
    pub right: Controller,
}

impl Default for Devices {
    /// Standing, with both hands held out in front.
    fn default() -> Self {
        let at = |position| Pose { position, orientation: [0.0, 0.0, 0.0, 1.0] };
        let hand = |x| Controller {
            pose: at([x, 1.4, -0.4]),
            tracked: true,
            trigger: 0.0,
            grip: 0.0,
            is_held: true,
            stick: [0.0; 2],
            stick_click: false,
            a: false,
            b: false,
        };
        Self { head: at([0.0, 1.65, 0.0]), left: hand(-0.2), right: hand(0.2) }
    }
}

impl Devices {
    pub(crate) fn packet(&self) -> Vec<u8> {
        let mut packet = MAGIC.to_vec();
        // The eyes' own poses and fields of view, and after the head's pose the flag that would turn them on.
        packet.extend([0; 96]);
        self.head.write(&mut packet);
        packet.extend([0; 4]);
        self.left.write(&mut packet);
        self.right.write(&mut packet);
        packet
    }
}

impl Pose {
    fn write(&self, packet: &mut Vec<u8>) {
        write_floats(packet, &self.orientation);
        write_floats(packet, &self.position);
    }
}

impl Controller {
    fn write(&self, packet: &mut Vec<u8>) {
        self.pose.write(packet);
        let (velocities, finger_curls, trackpad) = ([0.0; 6], [0.0; 5], [0.0; 3]);
        let squeeze_and_force = [if self.is_held { 1.0 } else { self.grip }, self.grip];
        for floats in [&velocities[..], &finger_curls, &[self.trigger], &squeeze_and_force, &self.stick, &trackpad] {
            write_floats(packet, floats);
        }
        // An Index controller also reports the joints of the hand that holds it.
        let (hand_tracking, system_button) = (self.tracked, false);
        packet.extend([hand_tracking, self.tracked].map(u8::from));
        for pressed in [system_button, self.a, self.b, self.trigger > 0.9, self.stick_click] {
            let touched = pressed;
            packet.extend([pressed, touched].map(u8::from));
        }
        // The trackpad's touch flag, and padding.
        packet.extend([0; 4]);
    }
}

fn write_floats(packet: &mut Vec<u8>, floats: &[f32]) {
    packet.extend(floats.iter().flat_map(|float| float.to_le_bytes()));
}
