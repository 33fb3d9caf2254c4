//! Writes maps from boxes in Godot's axes and in metres, and searches them.

use freerun_core::abilities::Abilities;
use freerun_map::{Level, Options};
use freerun_reach::report::Report;
use freerun_reach::{Budget, Request, Rules};
use glam::Vec3;

pub type Corner = [f32; 3];

/// As a key's value.
pub fn units(metres: impl Into<Vec3>) -> String {
    let Vec3 { x, y, z } = metres.into() * 32.0;
    format!("{z} {x} {y}")
}

/// A box whose top falls by `drop` along X.
pub fn ramp(min: Corner, max: Corner, drop: f32) -> String {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    let down = Vec3::new(max.x - min.x, -drop, 0.0);
    let faces = [
        (min, Vec3::Y, Vec3::Z),
        (min, Vec3::Z, Vec3::X),
        (min, Vec3::X, Vec3::Y),
        (max, Vec3::Z, Vec3::Y),
        (max.with_x(min.x), down, Vec3::Z),
        (max, Vec3::Y, Vec3::X),
    ];
    let face = |(at, a, b): (Vec3, Vec3, Vec3)| {
        format!("( {} ) ( {} ) ( {} ) wall 0 0 0 1 1\n", units(at), units(at + a), units(at + b))
    };
    format!("{{\n{}}}\n", faces.map(face).concat())
}

/// It starts with a player at the origin.
pub struct Map(String);

impl Map {
    pub fn new() -> Self {
        Self(String::new()).point("info_player_start", &[], [0.0; 3])
    }

    pub fn add(mut self, class: &str, keys: &[(&str, &str)], brushes: &str) -> Self {
        let keys: String = keys.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
        self.0 += &format!("{{\n\"classname\" \"{class}\"\n{keys}{brushes}}}\n");
        self
    }

    pub fn point(self, class: &str, keys: &[(&str, &str)], at: Corner) -> Self {
        self.add(class, &[keys, &[("origin", &units(at))]].concat(), "")
    }

    pub fn entity(self, class: &str, keys: &[(&str, &str)], min: Corner, max: Corner) -> Self {
        self.add(class, keys, &ramp(min, max, 0.0))
    }

    /// It takes no hook.
    pub fn solid(self, min: Corner, max: Corner) -> Self {
        self.entity("func_no_hook", &[], min, max)
    }

    /// A slab 3 m wide, between two places along X.
    pub fn floor(self, from: f32, to: f32, height: f32) -> Self {
        self.solid([from, height - 0.5, -1.5], [to, height, 1.5])
    }

    /// Across such a slab, and 2 m high.
    pub fn checkpoint(self, name: &str, x: f32, height: f32) -> Self {
        self.entity("trigger_checkpoint", &[("targetname", name)], [x, height, -1.5], [x + 0.5, height + 2.0, 1.5])
    }

    /// A kill volume under everything.
    pub fn sea(self, level: f32) -> Self {
        self.entity("trigger_kill", &[], [-300.0, level - 5.0, -300.0], [300.0, level, 300.0])
    }

    /// Walls and a roof round this room, which has no floor.
    pub fn room(self, [x, y, z]: Corner, [right, top, back]: Corner) -> Self {
        self.solid([x - 1.0, y, z], [x, top, back])
            .solid([right, y, z], [right + 1.0, top, back])
            .solid([x, y, z - 1.0], [right, top, z])
            .solid([x, y, back], [right, top, back + 1.0])
            .solid([x, top, z], [right, top + 1.0, back])
    }

    pub fn level(&self) -> Level {
        let level = Level::read(self.0.as_bytes(), &Options::default()).unwrap();
        assert_eq!(level.problems, []);
        level
    }

    pub fn search(&self, request: &Request) -> Report {
        freerun_reach::search(&self.level(), request, &mut |_| {}).unwrap()
    }
}

/// A player with only these switches on, and no grapples. `$FREERUN_SEED` changes the seed.
pub fn request(switches: &[&str], ticks: u64) -> Request {
    let mut abilities = Abilities::default();
    for name in ["jump", "wall_run", "wall_slide", "wall_jump", "stomp", "climb", "mantle", "slide", "sprint", "glide"]
    {
        *abilities.switch(&format!("can_{name}")).unwrap() = switches.contains(&name);
    }
    Request {
        rules: Rules { abilities, has_grapples: false, ..Rules::default() },
        budget: Budget { ticks: Some(ticks), time: None, is_thorough: false },
        seed: std::env::var("FREERUN_SEED").map_or(0, |seed| seed.parse().unwrap()),
        ..Request::default()
    }
}
