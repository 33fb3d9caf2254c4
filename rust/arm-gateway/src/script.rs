//! URScript. It is made from an [`Action`], which holds no text.

use glam::DVec3;

/// The gripper is closed while this digital output of the tool is high.
pub const GRIPPER_OUTPUT: u8 = 0;
/// In m/s².
const STOP_DECELERATION: f64 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// In a straight line. `rotation` is an axis scaled by an angle.
    MoveTo {
        position: DVec3,
        rotation: DVec3,
        speed: f64,
        acceleration: f64,
    },
    Grip {
        closed: bool,
    },
    Stop,
}

impl Action {
    /// The program's name, by which the controller says that it has started.
    pub fn program(self) -> &'static str {
        if self == Self::Stop { "freerun_stop" } else { "freerun_jog" }
    }

    /// A whole program, which replaces any that is running. The manual asks for `def` and `end` in the first column,
    /// and every line between indented.
    pub fn script(self) -> String {
        let line = match self {
            Self::MoveTo { position, rotation, speed, acceleration } => {
                let ([x, y, z], [rx, ry, rz]) = (position.to_array(), rotation.to_array());
                format!(
                    "movel(p[{x:.6}, {y:.6}, {z:.6}, {rx:.6}, {ry:.6}, {rz:.6}], a={acceleration:.3}, v={speed:.3})"
                )
            }
            Self::Grip { closed } => {
                format!("set_tool_digital_out({GRIPPER_OUTPUT}, {})", if closed { "True" } else { "False" })
            }
            Self::Stop => format!("stopl({STOP_DECELERATION:.1})"),
        };
        format!("def {}():\n  {line}\nend\n", self.program())
    }
}
