//! The body's part of a tick: sensors, then the state, then that state's motor, then limits.

use glam::Vec3;

use super::Memory;
use crate::body::air;
use crate::body::contacts::Contacts;
use crate::body::footsteps::make_noise;
use crate::body::jump::Foothold;
use crate::grapple::{self, Grapple, Holder};
use crate::input::Side;
use crate::math::flat;
use crate::output::{Event, Output};
use crate::state::{Facts, State};
use crate::tick::{Motion, Tick};

/// A prop that brushes the capsule gives small upward pushes. Only one of this many m/s is a throw.
const PROP_THROW: f32 = 2.0;
/// Slower landings than this, in m/s, are silent.
const SILENT_LANDING: f32 = 0.5;

impl Memory {
    /// `start` is where the feet were before roomscale moved them.
    pub(super) fn move_body(&mut self, tick: &Tick, motion: &mut Motion, start: Vec3, out: &mut Output) {
        let followed = flat(motion.position - start).length();
        let arriving = motion.velocity;
        let launched = std::mem::take(&mut self.launched);
        let hoisted = self.use_hands(tick, motion, start, out);
        let stood = self.sense_surroundings(tick, motion, hoisted, launched);
        let mut contacts = self.touching(tick, motion.position);

        let last_state = self.state;
        self.choose_state(tick, motion, hoisted || launched, out);
        let ground = self.footing.ground();
        self.drive(tick, motion, contacts.steep_slope(), out);
        if !matches!(self.state, State::Climb) {
            grapple::pull(tick, &mut self.grapples, motion, ground, out);
        }
        motion.velocity = motion.velocity.clamp_length_max(tick.top_speed());

        contacts.stand_on(ground.map(|ground| ground.normal));
        let landing = self.footing.below.filter(|_| !self.footing.standing);
        if let Some(floor) = landing {
            contacts.add_floor(floor.normal, motion.position.y - floor.height, self.footing.carry);
        }
        let wanted = motion.velocity * tick.dt;
        let blocked = (contacts.allow(wanted) - wanted) / tick.dt;
        let speed = motion.velocity.distance(self.footing.carry);
        motion.velocity = (motion.velocity + blocked).clamp_length_max(tick.top_speed());
        if landing.is_some() && blocked.y > 0.0 {
            // A floor that rises lifts the feet straight up, which would add to their speed.
            motion.velocity = self.footing.carry + (motion.velocity - self.footing.carry).clamp_length_max(speed);
        }
        self.touches_prop = contacts.touches_prop;

        if stood || (landing.is_some() && blocked.y > 0.0) {
            self.footing.press_on_prop(tick, motion.velocity - arriving, out);
        }
        self.sound_footsteps(tick, *motion, followed, out);
        if self.state != last_state {
            out.tell(Event::StateChanged { from: last_state, to: self.state });
        }
    }

    /// While time stands still the hands move and the body can't. Ropes and holds store none of that up.
    pub(super) fn hold_still(&mut self, tick: &Tick, feet: Vec3, start: Vec3) {
        self.climber.reseat(tick, self.rig.origin(feet));
        self.grapples.iter_mut().filter_map(Grapple::rope_mut).for_each(|rope| rope.hold_still(feet - start));
    }

    fn is_roped(&self) -> bool {
        self.grapples.iter().any(|grapple| grapple.rope().is_some())
    }

    /// Fires, reels and grips. Returns whether a rope is lifting the player.
    fn use_hands(&mut self, tick: &Tick, motion: &mut Motion, start: Vec3, out: &mut Output) -> bool {
        let (feet, origin) = (motion.position, self.rig.origin(motion.position));
        for side in Side::BOTH {
            let hindered = self.climber.holds(side) || self.head.cut_off;
            let holder = Holder { feet, origin, shifted: feet - start, standing: self.footing.standing, hindered };
            self.grapples[side.index()].update(tick, holder, out);
        }
        let barred = self.external || self.head.cut_off;
        let occupied = self.grapples.each_ref().map(|grapple| barred || grapple.rope().is_some());
        self.climber.update(tick, motion, origin, occupied, out);
        self.grapples.iter().filter_map(Grapple::rope).any(|rope| rope.hoists(tick, feet))
    }

    /// Returns whether the player stands.
    fn sense_surroundings(&mut self, tick: &Tick, motion: &mut Motion, hoisted: bool, launched: bool) -> bool {
        let lift = motion.velocity.y - self.last.velocity.y;
        let thrown = lift > if self.touches_prop && !launched { PROP_THROW } else { 0.01 - tick.fall().y };
        if thrown && self.footing.standing {
            // The probe then treats the ground as it would for any player in the air.
            self.footing.standing = false;
            self.jumper.lose_foothold();
        }

        let before = motion.position;
        self.footing.update(tick, motion, !hoisted && !self.climber.is_active());
        self.rig.absorb(motion.position - before);
        let free = !self.footing.standing && !self.climber.is_active();
        self.walls.sense(tick, *motion, free);
        self.jumper.observe(tick, self.footing.ground(), self.walls.near, motion.velocity);
        self.footing.standing
    }

    fn touching<'a>(&self, tick: &'a Tick, feet: Vec3) -> Contacts<'a> {
        let mut contacts = Contacts::new(tick, tick.dt);
        contacts.protect(tick.physique.capsule(feet));
        if let Some(head) = self.head.guard(tick, self.head_position(tick, feet)) {
            contacts.protect(head);
        }
        contacts
    }

    /// `pulled_away` is a rope or a launch, either of which ends a wall-run or a stomp.
    fn choose_state(&mut self, tick: &Tick, motion: &mut Motion, pulled_away: bool, out: &mut Output) {
        let holding_on = self.climber.is_active();
        let is_own_master = !self.external && !holding_on;
        if self.footing.standing {
            let speed = std::mem::take(&mut self.footing.landing_speed);
            if self.state != State::Grounded && is_own_master {
                self.land(tick, motion.position, speed, out);
            }
        }

        let standing = self.footing.standing;
        let jumped = is_own_master.then(|| self.jumper.jump(tick, &mut motion.velocity, standing)).flatten();
        if let Some(foothold) = jumped {
            self.footing.standing = false;
            out.tell(Event::Jumped { off_wall: matches!(foothold, Foothold::Wall(_)) });
        }

        let offer = self.walls.offer(tick, self.state, motion.velocity, self.wish, self.heading(tick));
        let stomp_pressed = tick.controls.stomp.pressed;
        let is_landing = self.footing.below.is_some();
        self.state = self.state.next(Facts {
            external: self.external,
            holding_on,
            standing: self.footing.standing,
            jumped: jumped.is_some(),
            stomp_pressed,
            stomp_broken: pulled_away || (!is_landing && motion.velocity.y > -0.9 * stomp_speed(tick)),
            roped: self.is_roped(),
            can_wall_run: offer.run && !pulled_away,
            can_wall_slide: offer.slide && !pulled_away,
        });

        if !self.state.is_on_wall() {
            let jumped_off = if let Some(Foothold::Wall(wall)) = jumped { Some(wall) } else { None };
            self.walls.leave(tick, jumped_off);
        }
        if self.state == State::Stomp && stomp_pressed {
            self.grapples.iter_mut().for_each(|grapple| grapple.release(out));
            self.jumper.lose_foothold();
        }
    }

    fn land(&mut self, tick: &Tick, feet: Vec3, speed: f32, out: &mut Output) {
        let stomped = self.state == State::Stomp;
        if stomped {
            self.jumper.stomp_landed(tick);
        }
        out.tell(Event::Landed { speed, stomped });
        if speed > SILENT_LANDING {
            make_noise(tick, feet, speed, out);
        }
    }

    fn drive(&mut self, tick: &Tick, motion: &mut Motion, steep_slope: Option<Vec3>, out: &mut Output) {
        let (tuning, velocity) = (tick.tuning, &mut motion.velocity);
        match self.state {
            State::Grounded => self.footing.run(tick, velocity, self.wish, self.is_roped()),
            State::Airborne => air::fly(tick, velocity, self.wish, tuning.air_acceleration, steep_slope),
            State::Swing => air::fly(tick, velocity, self.wish, tuning.swing_acceleration, steep_slope),
            State::WallRun | State::WallSlide => self.walls.ride(tick, velocity, self.state),
            State::Stomp => *velocity = Vec3::NEG_Y * stomp_speed(tick),
            State::Climb => {
                let origin = self.rig.origin(motion.position);
                self.climber.drive(tick, motion, origin, out);
            }
            State::External => {}
        }
        if self.state.is_on_wall() || self.state == State::Climb || self.state == State::External {
            self.footing.landing_speed = 0.0;
        }
    }

    fn sound_footsteps(&mut self, tick: &Tick, motion: Motion, followed: f32, out: &mut Output) {
        let underfoot = match self.state {
            _ if self.footing.standing => Some(self.footing.carry),
            State::WallRun | State::WallSlide => self.walls.near.map(|wall| wall.velocity),
            State::Climb => Some(self.climber.carry),
            _ => None,
        };
        let (speed, followed) = underfoot.map_or((0.0, 0.0), |carry| (motion.velocity.distance(carry), followed));
        self.footsteps.advance(tick, motion.position, speed, followed, out);
    }
}

fn stomp_speed(tick: &Tick) -> f32 {
    tick.tuning.stomp_speed.min(tick.top_speed())
}
