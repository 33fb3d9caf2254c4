//! The entities that move what is in them: water, wind and jump pads.

use glam::DVec3;

use crate::classes::{Class, Key, Kind, Shape, Value};
use crate::{Entity, Level, Space, parse_vector};

/// The keys of such an entity, in Godot's axes and in metres. Those that its class lacks are zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flow {
    /// Of water.
    pub current: DVec3,
    pub density: f64,
    /// A unit vector, for wind and pads.
    pub direction: DVec3,
    pub speed: f64,
    /// Where a pad throws to.
    pub target: Option<DVec3>,
    pub arc_height: f64,
}

impl Flow {
    pub fn of(entity: &Entity, level: &Level) -> Self {
        let length = |key| level.space.length(entity.amount(key).unwrap_or_default());
        let target = entity.targets().into_iter().find_map(|(_, name)| level.named(name).next());
        Self {
            current: level.space.point(entity.value("current", parse_vector).unwrap_or_default()),
            density: entity.amount("density").unwrap_or_default(),
            direction: Space::direction(entity.direction("direction").unwrap_or_default()).normalize_or_zero(),
            speed: length("speed"),
            target: target.map(|target| target.position),
            arc_height: length("height"),
        }
    }
}

pub(crate) fn classes() -> Vec<Class> {
    let class = |name, kind, help, keys: &[Key]| {
        Class::new(name, kind, Shape::Brushes, help, [&[Key::targetname()], keys].concat())
    };
    let speed = |default| Key::new("speed", Value::Number, default, "In map units a second");
    let water = [
        Key::new("current", Value::Vector, "0 0 0", "How it flows, in map units a second"),
        Key::new("density", Value::Number, "1000", "Props of fewer kilograms a cubic metre than this float"),
    ];
    let wind = [Key::new("direction", Value::Vector, "0 0 1", "The way that it blows"), speed("480")];
    let pad = [
        Key::new("direction", Value::Vector, "0 0 1", "The way that it launches, if it has no target"),
        speed("384"),
        Key::new("target", Value::Target, "", "An info_target to land on"),
        Key::new("height", Value::Number, "64", "How far the arc to a target rises above its higher end, in map units"),
    ];
    vec![
        class("freerun_water", Kind::Water, "Water to swim in", &water),
        class("freerun_wind", Kind::Wind, "Wind or an updraught; not drawn", &wind),
        class("freerun_pad", Kind::Pad, "Launches what touches it; not drawn", &pad),
    ]
}
