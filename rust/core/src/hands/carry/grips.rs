//! Where each hand is on a prop, and where the hands therefore want it to be.

use glam::{Quat, Vec3};

use super::prop::{GrabPoint, Prop};
use crate::hands::FIST_RADIUS;
use crate::input::Side;
use crate::math::{Pose, ramp};
use crate::tick::Tick;

/// A second hand, or one on a thing that can't be lifted, takes a grab point only from this near.
pub const SNAP_DISTANCE: f32 = 0.2;
/// Between hands closer than the first distance, the line is too unsteady to aim by. From the second it alone aims.
const AIMING_SPAN: [f32; 2] = [0.05, 0.12];

/// One hand on a prop.
#[derive(Clone, Copy, Debug)]
pub struct Grip {
    /// The hand, in the prop's space.
    pub local: Pose,
    /// `None` if the prop is held where it was touched.
    pub point: Option<GrabPoint>,
    /// From the controller to the place that it drags, so that taking hold of a door does not move it.
    pub offset: Vec3,
}

impl Grip {
    /// `hand` is the controller, and `surface` the nearest point of the prop. Both are in the prop's space.
    pub fn touching(tick: &Tick, hand: Pose, surface: Vec3) -> Self {
        let position = surface.move_towards(hand.position, tick.scaled(FIST_RADIUS));
        Self { local: Pose::new(position, hand.rotation), point: None, offset: Vec3::ZERO }
    }

    /// At the point for this hand that is nearest to `near` and within `range`, other than the one that is `taken`.
    pub fn at_point(tick: &Tick, side: Side, prop: &Prop, near: Vec3, range: f32, taken: Option<u64>) -> Option<Self> {
        let distance = |point: &GrabPoint| point.pose.position.distance(near);
        let fits = |point: &&GrabPoint| point.side.is_none_or(|its| its == side) && Some(point.id) != taken;
        let point = *prop.grab_points.iter().filter(fits).min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let controls = &tick.controls.hands[side.index()];
        let aim_to_grip = controls.aim_pose.rotation.inverse() * controls.grip_pose.rotation;
        let local = if point.follows_aim { point.pose * Pose::new(Vec3::ZERO, aim_to_grip) } else { point.pose };
        (distance(&point) <= range).then_some(Self { local, point: Some(point), offset: Vec3::ZERO })
    }

    pub fn point_id(&self) -> Option<u64> {
        self.point.map(|point| point.id)
    }
}

/// The one or two hands on a prop.
#[derive(Clone, Copy, Debug)]
pub struct Grips {
    /// The hand that took hold first, which gives the prop its roll.
    pub lead: Side,
    pub first: Grip,
    pub second: Option<Grip>,
    /// Turns the leading controller, in its own axes.
    pub tilt: Quat,
    /// The rotation in tracking space of a prop that can't turn.
    pub locked: Option<Quat>,
}

impl Grips {
    pub fn new(lead: Side, first: Grip) -> Self {
        Self { lead, first, second: None, tilt: Quat::IDENTITY, locked: None }
    }

    pub fn of(&self, side: Side) -> Option<Grip> {
        if side == self.lead { Some(self.first) } else { self.second }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Side, Grip)> + use<> {
        [Some((self.lead, self.first)), self.second.map(|grip| (self.lead.other(), grip))].into_iter().flatten()
    }

    pub fn count(&self) -> usize {
        1 + usize::from(self.second.is_some())
    }

    /// The metres between two hands.
    pub fn span(&self) -> f32 {
        self.second.map_or(0.0, |second| second.local.position.distance(self.first.local.position))
    }

    /// The point of the prop that follows the hands, and that it turns about. A rifle stays in the hand on its
    /// grab point, and a crate stays midway between the two.
    pub fn pivot(&self) -> Vec3 {
        self.first.local.position.lerp(self.second.unwrap_or(self.first).local.position, self.second_share())
    }

    fn second_share(&self) -> f32 {
        if self.second.is_some() && self.first.point.is_none() { 0.5 } else { 0.0 }
    }

    /// Where the pivot belongs, with the prop's rotation, for controllers at these poses.
    pub fn target(&self, controllers: [Pose; 2]) -> Pose {
        let [lead, other] = [self.lead, self.lead.other()].map(|side| controllers[side.index()]);
        let mut rotation = lead.rotation * self.tilt * self.first.local.rotation.inverse();
        if let Some(second) = self.second {
            let (from, to) = (second.local.position - self.first.local.position, other.position - lead.position);
            let weight = ramp(from.length().min(to.length()), AIMING_SPAN[0], AIMING_SPAN[1]);
            if weight > 0.0 {
                let swing = Quat::from_rotation_arc((rotation * from).normalize(), to.normalize());
                rotation = Quat::IDENTITY.slerp(swing, weight) * rotation;
            }
        }
        Pose::new(lead.position.lerp(other.position, self.second_share()), self.locked.unwrap_or(rotation).normalize())
    }
}
