//! The resource that makes enemies a threat.

use freerun_routes::{Behavior, PropRule};
use godot::prelude::*;

/// What the enemies of a [FreerunCrowd] or a [FreerunWalker] do besides walking. All of it is off at first, and a
/// change takes effect at once.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FreerunBehavior {
    /// An enemy that sees the player within this distance becomes alert. With 0 it is blind.
    #[export_group(name = "Sight")]
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    sight_range: f32,
    /// The whole width of the cone that a calm enemy sees. An alert one sees all round.
    #[export(range = (0.0, 360.0, 1.0, suffix = "°"))]
    #[init(val = 120.0)]
    sight_angle: f32,
    /// Above the feet. Blows start a little lower, at the shoulder.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Behavior::default().eye_height)]
    eye_height: f32,

    /// An alert enemy makes for the player at this speed. With 0 it keeps to its route.
    #[export_group(name = "Hunting")]
    #[export(range = (0.0, 20.0, 0.05, or_greater, suffix = "m/s"))]
    hunt_speed: f32,
    /// How far a hunter leaves the graph, where the ground is clear.
    #[export(range = (0.0, 50.0, 0.1, suffix = "m"))]
    #[init(val = Behavior::default().leash)]
    leash: f32,

    /// An alert enemy strikes at a player who is this near its shoulder. With 0 it never does.
    #[export_group(name = "Striking")]
    #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "m"))]
    strike_reach: f32,
    /// Of the fist or weapon. A wider blow takes a deeper duck.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = Behavior::default().strike_radius)]
    strike_radius: f32,
    /// The time that the player has to dodge or parry. The blow is aimed when it begins.
    #[export(range = (0.1, 5.0, 0.05, or_greater, suffix = "s"))]
    #[init(val = Behavior::default().windup_seconds)]
    windup_seconds: f32,
    /// How long it stands still after a blow.
    #[export(range = (0.1, 5.0, 0.05, or_greater, suffix = "s"))]
    #[init(val = Behavior::default().recovery_seconds)]
    recovery_seconds: f32,

    /// The distance that enemies keep between their middles, in all crowds and walkers that have one. With 0 they
    /// walk through each other.
    #[export_group(name = "Body")]
    #[export(range = (0.0, 10.0, 0.05, suffix = "m"))]
    spacing: f32,
    /// They go round the player, and a crowd blocks the player as a walker's own shapes do.
    #[export]
    solid: bool,
    /// The lighter it is, the further a hit knocks it back. With 0 nothing does.
    #[export(range = (0.0, 1000.0, 1.0, or_greater, suffix = "kg"))]
    mass: f32,

    /// Rigid bodies on these layers, such as thrown props and bullets, hit enemies that they fly into.
    #[export_group(name = "Props")]
    #[export(flags_3d_physics)]
    prop_mask: u32,
    /// The health that one such hit takes.
    #[export(range = (0.0, 100.0, 0.1, or_greater))]
    #[init(val = 1.0)]
    prop_damage: f32,
    /// A slower body does nothing.
    #[export(range = (0.5, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = 3.0)]
    min_prop_speed: f32,
    base: Base<Resource>,
}

/// A behavior's values, in range.
#[derive(Clone, Copy)]
pub struct Rules {
    pub behavior: Behavior,
    pub prop_mask: u32,
    pub props: PropRule,
}

impl Rules {
    /// With no resource, everything is off.
    pub fn of(resource: Option<&Gd<FreerunBehavior>>) -> Self {
        let Some(it) = resource.map(Gd::bind) else {
            return Self {
                behavior: Behavior::default(),
                prop_mask: 0,
                props: PropRule { damage: 0.0, min_speed: 0.0 },
            };
        };
        let behavior = Behavior {
            sight_range: it.sight_range,
            sight_angle: it.sight_angle.to_radians(),
            eye_height: it.eye_height,
            hunt_speed: it.hunt_speed,
            leash: it.leash,
            strike_reach: it.strike_reach,
            strike_radius: it.strike_radius,
            windup_seconds: it.windup_seconds,
            recovery_seconds: it.recovery_seconds,
            spacing: it.spacing,
            solid: it.solid,
            mass: it.mass,
        };
        let props = PropRule { damage: it.prop_damage, min_speed: it.min_prop_speed };
        Self { behavior: behavior.sanitized(), prop_mask: it.prop_mask, props }
    }
}
