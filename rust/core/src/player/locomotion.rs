//! The body's part of a tick: sensors, then the winning move, then ropes and collision.

use glam::Vec3;

use crate::body::contacts::Contacts;
use crate::body::crush::CrushSensor;
use crate::body::exceptions::Cause;
use crate::body::footsteps::{Footsteps, make_noise};
use crate::body::impacts::Impacts;
use crate::character::Character;
use crate::grapple::{self, Grapple, Holder};
use crate::hands::{Control, User};
use crate::input::Side;
use crate::moves::{Constraint, Driven, Moves, ScriptOffer, State};
use crate::output::{Event, Output};
use crate::settings::Action;
use crate::tick::Tick;
use crate::world::BodyId;

/// A prop that brushes the capsule gives small upward pushes. Only one of this many m/s is a throw.
const PROP_THROW: f32 = 2.0;
/// Slower landings than this, in m/s, are silent.
const SILENT_LANDING: f32 = 0.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Locomotion {
    pub moves: Moves,
    /// Game code has just set the velocity.
    pub launched: bool,
    /// Game code has changed the velocity since the last phase.
    pub overridden: bool,
    pub crush: CrushSensor,
    impacts: Impacts,
    footsteps: Footsteps,
    /// The player has landed, and not left the ground since.
    grounded: bool,
    /// The script that drove in the last tick.
    script: Option<u64>,
    tick: Progress,
}

/// What one phase of a tick leaves for the next.
#[derive(Clone, Copy, Debug, Default)]
struct Progress {
    /// How far roomscale moved the feet.
    followed: f32,
    /// The velocity with which the tick began.
    arriving: Vec3,
    /// The feet were on the ground before any move drove.
    stood: bool,
    driven: Driven,
}

impl Locomotion {
    /// A fresh start, which keeps only what game code has asked for.
    pub fn after(last: &Self) -> Self {
        let mut fresh = Self { launched: true, grounded: last.grounded, script: last.script, ..Self::default() };
        fresh.moves.external = last.moves.external;
        fresh
    }

    /// `start` is where the feet were before roomscale moved them, and `last_velocity` what the last tick asked for.
    pub fn sense(
        &mut self,
        tick: &Tick,
        character: &mut Character,
        start: Vec3,
        last_velocity: Vec3,
        out: &mut Output,
    ) {
        let shifted = character.motion.position - start;
        if tick.is_frozen() {
            // The hands move and the body can't. Ropes and holds store none of that up.
            character.hands_displaced = true;
            character.grapples.iter_mut().filter_map(Grapple::rope_mut).for_each(|rope| rope.hold_still(shifted));
            return;
        }
        let (arriving, launched) = (character.motion.velocity, std::mem::take(&mut self.launched));
        Side::BOTH.into_iter().for_each(|side| use_hand(tick, side, character, shifted, out));
        self.moves.prepare(tick, character, out);
        character.hands_displaced = false;
        let bounced = self.impacts.rebound(&mut character.motion.velocity);
        let feet = character.motion.position;
        let hoisted = character.grapples.iter().filter_map(Grapple::rope).any(|rope| rope.hoists(tick, feet));
        character.pulled_away = hoisted || launched || bounced;

        let Character { motion, footing, .. } = character;
        let least_throw = if character.contacts.prop.is_some() && !launched {
            PROP_THROW
        } else {
            0.01 - tick.frame.height(tick.fall())
        };
        if footing.standing && tick.frame.height(motion.velocity - last_velocity) > least_throw {
            // The probe then treats the ground as it would for any player in the air.
            footing.leave();
        }
        footing.update(tick, motion, !hoisted && !character.suspended);
        character.rig.translate(&tick.frame, feet - motion.position);
        self.tick =
            Progress { followed: tick.frame.flat(shifted).length(), arriving, stood: footing.standing, ..self.tick };
        self.land(tick, character, out);

        let Character { motion, footing, walls, .. } = character;
        walls.sense(tick, *motion, !footing.standing && !character.suspended);
        walls.steer(tick, character.wish, character.heading, character.state == State::WallRun);
        character.contacts = Contacts::lasting(tick.dt);
        character.contacts.protect(tick, tick.physique.capsule(motion.position));
        if let Some(head) = character.head.guard(tick, character.head_position(tick)) {
            character.contacts.protect(tick, head);
        }
    }

    fn land(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        if !character.footing.standing {
            return;
        }
        let speed = std::mem::take(&mut character.footing.landing_speed);
        if self.grounded || character.external {
            return;
        }
        out.tell(Event::Landed { speed, stomped: character.state == State::Stomp });
        if speed > SILENT_LANDING {
            make_noise(tick, character.motion.position, speed, out);
        }
        character.pulled_away |= character.footing.bounce(tick, &mut character.motion.velocity, speed);
    }

    pub fn drive(&mut self, tick: &Tick, character: &mut Character, script: Option<ScriptOffer>, out: &mut Output) {
        if tick.is_frozen() {
            return;
        }
        if self.overridden {
            character.footing.accept(tick, &mut character.motion.velocity);
        }
        let from = character.state;
        self.moves.script.offer = script;
        self.tick.driven = self.moves.drive(tick, character, out);
        let driver = script.filter(|_| character.state == State::Script).map(|script| script.id);
        self.overridden = driver.is_some();
        let is_new_script = std::mem::replace(&mut self.script, driver) != driver && driver.is_some();
        if is_new_script {
            self.moves.jump.forget_press();
        }
        if character.state != from || is_new_script {
            out.tell(Event::StateChanged { from, to: character.state });
        }
    }

    pub fn finish(&mut self, tick: &Tick, character: &mut Character, damping: f32, out: &mut Output) {
        if tick.is_frozen() {
            return;
        }
        let Driven { surface, constraint, .. } = self.tick.driven;
        let Character { motion, footing, .. } = character;
        if std::mem::take(&mut self.overridden) {
            footing.accept(tick, &mut motion.velocity);
        }
        character.walls.settle(tick);
        character.frame.velocity = surface.unwrap_or(character.frame.velocity);
        if constraint == Constraint::Free {
            // Relative to the floor, or a lift in water would slide out from under its rider.
            let floor = footing.ground().map_or(Vec3::ZERO, |_| footing.velocity);
            motion.velocity -= (motion.velocity - floor) * (damping * tick.dt).min(1.0);
            grapple::pull(tick, &mut character.grapples, motion, footing.ground(), out);
        }
        if constraint != Constraint::Fixed {
            self.escape_crusher(tick, character, out);
            self.collide(tick, character, out);
        }
        character.exceptions.expire(tick, character.motion.position);
        character.footing.support = if character.exceptions.any(Cause::CrushingFloor) {
            Some((tick.frame.up(), BodyId::FIXED))
        } else {
            character.contacts.wedge(tick)
        };
        self.grounded = character.footing.standing && !character.external;

        let speed = surface.map_or(0.0, |surface| character.motion.velocity.distance(surface));
        let followed = surface.map_or(0.0, |_| self.tick.followed);
        self.footsteps.advance(tick, character.motion.position, speed, followed, out);
    }

    fn escape_crusher(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        let Character { motion, footing, contacts, .. } = character;
        let Some(crusher) = self.crush.sense(tick, motion.position, footing, contacts) else { return };
        let body = crusher.body;
        let is_floor =
            footing.below.is_some_and(|ground| ground.body == body) && tick.frame.height(footing.velocity) > 0.0;
        if is_floor {
            motion.velocity -= std::mem::take(&mut footing.velocity);
        } else {
            // It may yet turn back, and must not find the player inside it then.
            let riding = footing.ground().map_or(Vec3::ZERO, |_| footing.velocity);
            motion.velocity -= crusher.normal * crusher.normal.dot(motion.velocity - riding).min(0.0);
        }
        contacts.ignore(body);
        character.exceptions.add_crusher(tick, crusher, if is_floor { Cause::CrushingFloor } else { Cause::Crusher });
        out.tell(Event::Crushed { body });
    }

    fn collide(&mut self, tick: &Tick, character: &mut Character, out: &mut Output) {
        let Character { motion, footing, contacts, .. } = character;
        contacts.stand_on(footing.ground().map(|ground| ground.normal));
        let landing = footing.below.filter(|_| !footing.standing);
        if let Some(floor) = landing {
            contacts.add_floor(tick, floor.normal, tick.frame.height(motion.position) - floor.height, footing.velocity);
        }
        let free = motion.velocity.clamp_length_max(tick.top_speed());
        let blocked = (contacts.allow(tick, free * tick.dt) - free * tick.dt) / tick.dt;
        motion.velocity = (free + blocked).clamp_length_max(tick.top_speed());
        self.impacts.note(tick, contacts, free, out);

        let touches_down = landing.is_some() && tick.frame.height(blocked) > 0.0;
        if touches_down {
            // A floor that rises lifts the feet straight up, which would add to their speed.
            motion.velocity = footing.velocity
                + (motion.velocity - footing.velocity).clamp_length_max(free.distance(footing.velocity));
        }
        if self.tick.stood || touches_down {
            footing.press_on_prop(tick, motion.velocity - self.tick.arriving, out);
        }
    }
}

/// Passes one hand's buttons to the script or the grapple that its arbiter gives them to.
fn use_hand(tick: &Tick, side: Side, character: &mut Character, shifted: Vec3, out: &mut Output) {
    let origin = character.origin();
    // The desktop's one grip key squeezes both hands, and must stay down to hang on.
    let hangs_by_key = tick.controls.desktop && character.state == State::Zipline;
    let (arbiter, grapple) = (&mut character.arbiters[side.index()], &mut character.grapples[side.index()]);
    for (control, action) in Control::BOTH.into_iter().zip([Action::fire(side), Action::grip(side)]) {
        // The real button: a script has no rope to toggle or keep.
        let seen = arbiter.pass_to_script(control, tick.controls.actions.get(action).button);
        if seen.pressed || seen.released {
            out.tell(Event::ClaimedButton { side, control, pressed: seen.pressed });
        }
    }
    arbiter.set(User::Rope, grapple.rope().is_some());
    let holder = Holder {
        feet: character.motion.position,
        origin,
        shifted,
        standing: character.footing.standing,
        may_fire: matches!(arbiter.user(Control::Trigger), User::Free | User::Rope) && !character.head.cut_off,
        may_reel: arbiter.user(Control::Grip) == User::Rope && arbiter.grip_enabled && !hangs_by_key,
    };
    grapple.update(tick, holder, out);
    arbiter.set(User::Rope, grapple.rope().is_some());
}
