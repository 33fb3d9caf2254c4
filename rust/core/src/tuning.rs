//! The designer's numbers. One table gives [`Tuning`], its limits and the Godot resource.

use serde::{Deserialize, Serialize};

use crate::output::Warning;

/// Calls `$then!` with every tuning value, as `name: type = default, least, most, "unit";`.
/// A `["Heading"]` starts a group.
#[macro_export]
macro_rules! with_tuning_fields {
    ($then:ident) => {
        $then! {
            ["Ground"]
            /// Speed with the stick pushed all the way.
            run_speed: f32 = 5.0, 0.0, 50.0, "m/s";
            /// Time from rest to run speed, and back. Shorter is snappier.
            run_response: f32 = 0.1, 0.01, 2.0, "s";
            /// How fast speed above a run drains while the stick is held. Less carries a swing further.
            overspeed_braking: f32 = 10.0, 0.0, 200.0, "m/s²";
            /// No force, launch or fall makes the player faster than this.
            top_speed: f32 = 40.0, 1.0, 200.0, "m/s";
            /// The steepest ground that can be stood on. Steeper slopes slide.
            max_slope: f32 = 46.0, 0.0, 60.0, "°";
            /// The tallest step that is walked up or down. The capsule floats this high.
            step_height: f32 = 0.3, 0.1, 0.6, "m";
            /// How long the view takes to cover most of a step. Longer is softer.
            step_easing: f32 = 0.08, 0.01, 0.5, "s";
            /// Half the width of the body, at a world scale of 1.
            body_radius: f32 = 0.3, 0.2, 0.5, "m";
            /// How far a crouch by button, or by the player's `force_crouch`, lowers the view.
            crouch_depth: f32 = 0.6, 0.0, 1.5, "m";
            /// How far the teleport arc carries on the level, for players who turn it on. 0 forbids it.
            teleport_range: f32 = 10.0, 0.0, 50.0, "m";

            ["Air"]
            /// How high a jump from flat ground lifts the feet.
            jump_height: f32 = 1.2, 0.0, 20.0, "m";
            /// At 0 a jump leaves square to the ground; at 1 it goes straight up.
            jump_up_blend: f32 = 0.0, 0.0, 1.0, "";
            /// A jump still works this long after leaving the ground or a wall.
            coyote_time: f32 = 0.15, 0.0, 1.0, "s";
            /// A jump pressed this long too early still fires.
            jump_buffer: f32 = 0.15, 0.0, 1.0, "s";
            /// How hard the stick steers in the air.
            air_acceleration: f32 = 18.0, 0.0, 200.0, "m/s²";
            /// How fast a stomp drops.
            stomp_speed: f32 = 20.0, 1.0, 100.0, "m/s";
            /// How high a jump goes just after a stomp lands.
            stomp_jump_height: f32 = 2.2, 0.0, 30.0, "m";
            /// How long after a stomp lands that higher jump is on offer.
            stomp_jump_window: f32 = 0.3, 0.0, 2.0, "s";
            /// How hard both arms must be thrown up to jump, for players who turn that on. Less lets a reach jump too.
            arm_jump_acceleration: f32 = 22.0, 5.0, 100.0, "m/s²";

            ["Sprinting and sliding"]
            /// Speed while sprinting, with the stick pushed all the way. It is never less than `run_speed`.
            sprint_speed: f32 = 8.0, 0.0, 50.0, "m/s";
            /// The share of their height by which the player must lower their head to duck.
            duck_depth: f32 = 0.16, 0.05, 1.0, "";
            /// The least speed that starts a slide. It ends below 60% of this.
            slide_min_speed: f32 = 3.0, 0.5, 20.0, "m/s";
            /// How fast a slide slows on a level floor. Ice slows it less.
            slide_friction: f32 = 0.8, 0.0, 50.0, "m/s²";
            /// How hard the stick steers or brakes a slide. It adds no speed.
            slide_steering: f32 = 3.0, 0.0, 50.0, "m/s²";

            ["Gliding"]
            /// The airspeed that a glide settles at. Below 60% of it, the player drops.
            glide_speed: f32 = 12.0, 4.0, 60.0, "m/s";
            /// The metres flown at that speed for each metre of height.
            glide_ratio: f32 = 6.0, 1.0, 40.0, "×";
            /// How fast a full bank turns. A slow or a very fast glide turns more widely.
            glide_turn_speed: f32 = 60.0, 0.0, 180.0, "°/s";
            /// How far apart an adult's hands must be to glide. A shorter player needs less.
            glide_span: f32 = 1.05, 0.8, 1.6, "m";

            ["Walls"]
            /// Surfaces within this angle of vertical are walls.
            wall_max_tilt: f32 = 20.0, 0.0, 29.0, "°";
            /// How far from the body a wall can be run or jumped from.
            wall_reach: f32 = 0.25, 0.15, 1.0, "m";
            /// How much of the player's direction must point into a wall to start a run on it.
            wall_run_lean: f32 = 0.11, 0.0, 1.0, "";
            /// The least speed along a wall that starts a run. Slower than this, the player slides.
            wall_run_min_speed: f32 = 2.0, 0.5, 20.0, "m/s";
            /// The share of gravity with which a wall-runner falls.
            wall_run_gravity: f32 = 0.3, 0.0, 1.0, "";
            /// The fastest descent of a wall-slide.
            wall_slide_speed: f32 = 2.0, 0.0, 20.0, "m/s";
            /// How high a wall-jump lifts.
            wall_jump_height: f32 = 1.2, 0.0, 20.0, "m";
            /// How fast a wall-jump leaves the wall.
            wall_jump_push: f32 = 5.0, 0.0, 30.0, "m/s";
            /// Wall-jumps allowed between landings; -1 for no limit.
            wall_jump_limit: i32 = -1, -1.0, 100.0, "";
            /// A wall that was just left can't be used again for this long.
            wall_cooldown: f32 = 0.3, 0.05, 2.0, "s";

            ["Water and Wind"]
            /// Speed through the water, with the stick pushed all the way or with hard strokes.
            swim_speed: f32 = 2.5, 0.0, 20.0, "m/s";
            /// How fast a swimmer who does nothing rises. At 0 they keep their depth, and below it they sink.
            swim_buoyancy: f32 = 0.6, -5.0, 5.0, "m/s";
            /// How far above the surface a floating player's eyes are.
            swim_eye_height: f32 = 0.25, 0.1, 1.0, "m";
            /// The highest edge above the surface that the stick or jump climbs out on.
            swim_ledge_height: f32 = 0.8, 0.0, 2.0, "m";
            /// How much of a full push each metre of one hand's stroke gives. At 0 the arms do nothing.
            stroke_gain: f32 = 1.5, 0.0, 10.0, "/m";
            /// The share of a slow speed that water takes each second. More makes dives shallower and swimming snappier.
            water_drag: f32 = 2.0, 0.1, 20.0, "/s";
            /// How fast a player in the air takes up the wind's speed. An updraught lifts from gravity divided by this.
            wind_drag: f32 = 1.0, 0.0, 20.0, "/s";
            /// The share of the wind's speed at which it slides a player who stands.
            wind_drift: f32 = 0.1, 0.0, 1.0, "";

            ["Roomscale"]
            /// How far behind the headset the body stands.
            torso_offset: f32 = 0.2, 0.0, 0.3, "m";
            /// How far the torso may stray before the body follows, while moving or off the ground.
            follow_distance_moving: f32 = 0.05, 0.01, 1.0, "m";
            /// The same while standing still: the room to lean and peek.
            follow_distance_still: f32 = 1.0, 0.01, 3.0, "m";
            /// How far the player can lean over a drop before the body follows and falls.
            ledge_lean: f32 = 1.75, 0.0, 5.0, "m";
            /// Further than this from the body, the view is brought back to it instead.
            recenter_distance: f32 = 15.0, 2.0, 100.0, "m";
            /// How long the view takes to clear after a teleport, or after the head leaves a wall.
            fade_time: f32 = 0.2, 0.01, 2.0, "s";

            ["Gravity"]
            /// With `align_to_gravity`, how long the view takes to turn through a right angle. At 0 it cuts, behind a fade.
            gravity_turn_time: f32 = 0.8, 0.0, 5.0, "s";
            /// How fast a jump leaves a surface where there is no gravity.
            push_off_speed: f32 = 3.0, 0.0, 20.0, "m/s";
            /// How hard the stick pushes where there is no gravity. At 0 a player can be stranded.
            drift_acceleration: f32 = 1.5, 0.0, 50.0, "m/s²";

            ["Noise"]
            /// The distance between footsteps at a slow walk. Strides lengthen with speed.
            stride_length: f32 = 0.7, 0.1, 5.0, "m";
            /// How far a footstep or landing is heard, for each m/s of its speed.
            noise_per_speed: f32 = 2.0, 0.0, 50.0, "m";
            /// The share of that distance left when fully crouched.
            crouch_noise: f32 = 0.35, 0.0, 1.0, "";

            ["Grapple"]
            /// How far the hook flies before it comes back.
            hook_range: f32 = 40.0, 1.0, 500.0, "m";
            /// How fast the hook flies.
            hook_speed: f32 = 90.0, 5.0, 1000.0, "m/s";
            /// When the aim itself misses, a surface within this angle of it is taken.
            aim_assist: f32 = 4.0, 0.0, 20.0, "°";
            /// How fast the rope shortens while reeling.
            reel_speed: f32 = 12.0, 0.0, 200.0, "m/s";
            /// How long the reel takes to reach that speed.
            reel_ease: f32 = 0.4, 0.01, 3.0, "s";
            /// Reeling stops at this length.
            rope_min_length: f32 = 0.75, 0.3, 20.0, "m";
            /// How far the rope stretches under the player's weight; 0 is stiff.
            rope_stretch: f32 = 0.0, 0.0, 5.0, "m";
            /// The share of a swing's speed that is lost each second.
            swing_damping: f32 = 0.0002, 0.0, 2.0, "/s";
            /// How hard the stick steers a swing.
            swing_acceleration: f32 = 4.0, 0.0, 50.0, "m/s²";
            /// A hand pulled away from the anchor faster than this tugs the rope.
            tug_threshold: f32 = 2.0, 0.5, 20.0, "m/s";
            /// The speed that a tug gives, as a multiple of the hand's.
            tug_gain: f32 = 1.5, 0.0, 10.0, "";
            /// The most speed that one tug gives.
            tug_max_speed: f32 = 6.0, 0.0, 40.0, "m/s";

            ["Hands"]
            /// The mass of a hand with what it holds. Heavier hands knock props further.
            hand_mass: f32 = 2.0, 0.2, 20.0, "kg";
            /// The most force with which a hand chases its controller.
            hand_force: f32 = 400.0, 10.0, 5000.0, "N";
            /// The most torque with which it turns.
            hand_torque: f32 = 150.0, 1.0, 2000.0, "N·m";
            /// A hand held this far from its controller is snagged: it drops its prop, or comes back through what holds it.
            snag_distance: f32 = 0.35, 0.1, 2.0, "m";
            /// A blade or fist that touches something slower than this does not hit it.
            blade_min_speed: f32 = 2.0, 0.0, 30.0, "m/s";

            ["Carrying"]
            /// How near a prop a hand must be to pick it up.
            grab_reach: f32 = 0.1, 0.02, 0.5, "m";
            /// From how far a hand pulls in a prop that it points at. At 0 it has to touch it.
            pull_range: f32 = 0.0, 0.0, 20.0, "m";
            /// Props up to this mass follow the hand exactly. Heavier ones lag and sag.
            light_mass: f32 = 3.0, 0.0, 1000.0, "kg";
            /// The most that one hand lifts. Two lift twice that, and anything heavier is dragged.
            lift_mass: f32 = 20.0, 0.1, 1000.0, "kg";
            /// A loose prop that is heavier than this can't be grabbed at all.
            grab_max_mass: f32 = 80.0, 0.0, 10000.0, "kg";

            ["Climbing"]
            /// How near a surface a hand must be to grip it.
            grip_reach: f32 = 0.12, 0.05, 0.5, "m";
            /// The speed of a throw off a hold, as a multiple of the hand's.
            throw_gain: f32 = 1.0, 0.0, 4.0, "";
            /// How far a hand must pull down on a ledge to start a mantle.
            mantle_pull: f32 = 0.2, 0.05, 1.0, "m";
            /// How fast a mantle moves the body.
            mantle_speed: f32 = 4.0, 1.0, 20.0, "m/s";

            ["Ziplines and Bars"]
            /// How near a zipline or bar a hand must pass to catch it.
            line_reach: f32 = 0.2, 0.05, 0.5, "m";
            /// How quickly a zipline's motor brings the player up to its speed.
            line_motor_acceleration: f32 = 8.0, 0.5, 100.0, "m/s²";
            /// How hard a zipline brakes before an end that stops, and above its `max_speed`.
            line_braking: f32 = 15.0, 1.0, 200.0, "m/s²";
            /// How high a jump off a zipline or bar lifts. At 0 it only lets go.
            line_jump_height: f32 = 0.5, 0.0, 20.0, "m";
            /// The share of its speed that a swing on a bar loses each second.
            bar_damping: f32 = 0.2, 0.0, 5.0, "/s";
        }
    };
}

/// Describes one tuning value, for tools that list them all.
#[derive(Clone, Copy)]
pub struct TuningField {
    /// As in [`Tuning`], and in Godot.
    pub name: &'static str,
    /// The heading of the group that starts at this value, or "".
    pub starts_group: &'static str,
    /// Its doc comment.
    pub help: &'static str,
    /// Such as "m/s", or "".
    pub unit: &'static str,
    /// The lowest value allowed.
    pub least: f32,
    /// The highest.
    pub most: f32,
    /// Reads it.
    pub get: fn(&Tuning) -> f32,
    /// Writes it, unchecked.
    pub set: fn(&mut Tuning, f32),
}

macro_rules! define_tuning {
    ($($([$group:tt])? $(#[doc = $doc:tt])+
       $name:ident: $type:ident = $default:expr, $least:expr, $most:expr, $unit:tt;)+) => {
        /// The designer's numbers, in metres, seconds and degrees.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct Tuning {
            $($(#[doc = $doc])+ pub $name: $type,)+
        }

        impl Tuning {
            /// What a game starts with.
            pub const DEFAULT: Self = Self { $($name: $default,)+ };

            /// Every value, in the inspector's order.
            pub const FIELDS: &[TuningField] = &[$(TuningField {
                name: stringify!($name),
                starts_group: concat!($($group)?),
                help: concat!($($doc),+).trim_ascii(),
                unit: $unit,
                least: $least,
                most: $most,
                get: |tuning| tuning.$name as f32,
                set: |tuning, value| tuning.$name = value as $type,
            },)+];
        }
    };
}

with_tuning_fields!(define_tuning);

impl Default for Tuning {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl Tuning {
    /// Takes each value of `wanted` that is in range. The others stay as they are, and are reported.
    pub fn adopt(&mut self, wanted: &Self, mut report: impl FnMut(Warning)) {
        if self == wanted {
            return;
        }
        for field in Self::FIELDS {
            let value = (field.get)(wanted);
            if (field.least..=field.most).contains(&value) {
                (field.set)(self, value);
            } else {
                let TuningField { name, least, most, .. } = *field;
                report(Warning::Tuning { name, value, least, most });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_default_is_within_its_limits() {
        for field in Tuning::FIELDS {
            let value = (field.get)(&Tuning::DEFAULT);
            assert!((field.least..=field.most).contains(&value), "{}", field.name);
        }
    }

    #[test]
    fn a_bad_value_keeps_the_last_good_one_and_the_rest_are_taken() {
        let mut tuning = Tuning { run_speed: 7.0, ..Tuning::DEFAULT };
        let wanted = Tuning { run_speed: f32::NAN, jump_height: 2.0, ..Tuning::DEFAULT };
        let mut warnings = Vec::new();
        tuning.adopt(&wanted, |warning| warnings.push(warning.to_string()));
        assert_eq!((tuning.run_speed, tuning.jump_height), (7.0, 2.0));
        assert_eq!(warnings.len(), 1);
        assert!(warnings[0].contains("run_speed is NaN"), "{warnings:?}");
    }
}
