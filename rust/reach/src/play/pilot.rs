//! Plays a [`Maneuver`], deciding in each tick what to do by how the run is going.

use freerun_core::input::{InputFrame, Side};
use freerun_core::math::{facing, flat};
use freerun_core::moves::State;
use freerun_core::output::Event;
use glam::{Vec2, Vec3};

use super::actor::{Actor, Intent};
use super::maneuver::{LONGEST_WAIT, Maneuver, Release};
use super::steering;
use crate::Rules;

/// Within this many metres, a place has been arrived at.
const ARRIVED: f32 = 0.2;
/// A player who has not moved this many metres in this many seconds is stuck.
const STUCK_DISTANCE: f32 = 0.15;
const STUCK_SECONDS: f32 = 0.3;
/// No maneuver lasts longer than this many seconds, apart from its wait.
const LONGEST: f32 = 30.0;
/// A platform that is up to this many seconds past the awaited phase will do.
const PHASE_SLACK: f32 = 0.25;
/// The pitch of the gaze that ends a glide, in radians.
const FLARE: f32 = 0.22;

/// Each time is in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pilot {
    /// The parts of the maneuver that are still to come.
    pub plan: Maneuver,
    /// Since the player last stood or swam.
    pub aloft: f32,
    elapsed: f32,
    /// Where the player last made headway, and how long ago.
    headway: Option<(Vec3, f32)>,
    has_jumped: bool,
    is_launched: bool,
    has_landed: bool,
    /// Since landing from the stomp.
    stomped: Option<f32>,
    /// The outward normal of the last wall, and the time on it.
    wall: Option<(Vec3, f32)>,
    /// Where the stick points across the walls, between two wall-jumps.
    rebound: Option<Vec3>,
    /// The time on a hold or a line.
    held: Option<f32>,
    /// The hand stays open until `elapsed` is past this.
    open_until: f32,
    /// Since the hook was fired, and the time on its rope.
    fired: Option<(f32, f32)>,
}

impl Pilot {
    pub fn new(plan: Maneuver) -> Self {
        Self { plan, ..Self::default() }
    }

    /// Plays one tick and gives its input. `None` once the maneuver or the run is over.
    pub fn step(&mut self, actor: &mut Actor) -> Option<InputFrame> {
        if actor.runner.fate.is_some() {
            return None;
        }
        if self.is_waiting(actor) {
            return Some(actor.act(Intent { crouch: self.plan.crouch, ..Intent::default() }));
        }
        let intent = self.decide(actor)?;
        let input = actor.act(intent);
        self.observe(actor);
        Some(input)
    }

    /// Whether another maneuver could take over now: no rope is out, and no stomp is under way.
    pub fn is_free(&self) -> bool {
        let is_stomping = if self.has_jumped { self.plan.stomp } else { self.stomped.is_some() };
        self.fired.is_none() && !is_stomping
    }

    fn is_waiting(&mut self, actor: &Actor) -> bool {
        let runner = &actor.runner;
        self.plan.wait = self.plan.wait.filter(|wait| {
            let period = runner.stage.platforms[wait.platform].period;
            let past = runner.phase_of(wait.platform).map(|phase| (phase - wait.phase).rem_euclid(period));
            runner.is_supported() && past.is_some_and(|past| past > PHASE_SLACK && period - past < LONGEST_WAIT)
        });
        self.plan.wait.is_some()
    }

    fn observe(&mut self, actor: &Actor) {
        let (runner, dt) = (&actor.runner, actor.rules.dt());
        self.elapsed += dt;
        let place = runner.body.position - runner.offset_of(runner.ridden());
        let stayed = self.headway.filter(|(last, _)| last.distance(place) < STUCK_DISTANCE);
        self.headway = Some(stayed.map_or((place, 0.0), |(last, seconds)| (last, seconds + dt)));

        for event in &runner.events {
            match *event {
                Event::Jumped { off_wall: false } => self.has_jumped = true,
                Event::Jumped { off_wall: true } => self.leave_wall(),
                Event::Launched { .. } => (self.is_launched, self.has_jumped) = (true, true),
                Event::Landed { stomped: true, .. } => {
                    (self.plan.stomp, self.stomped, self.has_jumped, self.aloft) = (false, Some(0.0), false, 0.0);
                }
                Event::HookMissed { .. } => (self.plan.hook, self.fired) = (None, None),
                _ => {}
            }
        }
        self.stomped.iter_mut().for_each(|seconds| *seconds += dt);
        // A drop that is over within the coyote time was only a step.
        self.has_landed = runner.is_supported() && self.aloft > 0.0 && (self.has_jumped || self.aloft > 0.3);
        self.aloft = if runner.is_supported() { 0.0 } else { self.aloft + dt };
    }

    fn leave_wall(&mut self) {
        self.has_jumped = true;
        let (Some(walls), Some((normal, _))) = (&mut self.plan.walls, self.wall.take()) else { return };
        walls.jumps = walls.jumps.saturating_sub(1);
        self.rebound = (walls.jumps > 0).then_some(if walls.crosses { normal } else { -normal });
    }

    fn stalled(&self) -> f32 {
        self.headway.map_or(0.0, |(_, seconds)| seconds)
    }

    fn decide(&mut self, actor: &Actor) -> Option<Intent> {
        let (runner, target) = (&actor.runner, actor.locate(self.plan.target));
        let (feet, state) = (runner.body.position, runner.player.state());
        let is_roped = self.fired.is_some();
        let patience = if is_roped || !runner.is_supported() { 3.0 * STUCK_SECONDS } else { STUCK_SECONDS };
        if self.elapsed > LONGEST || self.stalled() > patience || (self.has_landed && !is_roped) {
            return None;
        }
        let is_ahead = |via: &Vec3| runner.is_supported() || flat(*via - feet).dot(target - feet) > 0.0;
        self.plan.via = self.plan.via.filter(|&via| flat(via - feet).length() > ARRIVED).filter(is_ahead);

        let way = self.plan.via.unwrap_or(target) - feet;
        let Maneuver { sprint, crouch, grip, .. } = self.plan;
        // One squeeze takes one thing, so the hand opens before each.
        let grip = grip.is_some() && self.elapsed > self.open_until && self.held.is_none();
        let wish = flat(way).normalize_or_zero();
        let mut intent = Intent { wish, look: Some(wish), sprint, crouch, grip, ..Intent::default() };
        if !matches!(state, State::Climb | State::Zipline) && self.held.take().is_some() {
            self.has_jumped = true;
        }
        match state {
            State::Grounded | State::Slide => self.run(actor, target, &mut intent)?,
            State::Swim => self.swim(way, &mut intent)?,
            State::Climb | State::Zipline => self.hang(actor, target, &mut intent),
            _ => self.fly(actor, target, &mut intent),
        }
        self.work_hook(actor, target, &mut intent);
        intent.jump &= !actor.was_jumping || state == State::Swim;
        Some(intent)
    }

    fn run(&mut self, actor: &Actor, target: Vec3, intent: &mut Intent) -> Option<()> {
        let distance = flat(target - actor.runner.body.position).length();
        let is_lined_up = self.plan.via.is_none();
        if let Some(jump) = self.plan.jump.filter(|_| !self.has_jumped) {
            let last_moment = actor.rules.tuning.stomp_jump_window - 3.0 * actor.rules.dt();
            intent.jump = (is_lined_up && distance < jump.within.max(ARRIVED))
                || self.stalled() > STUCK_SECONDS / 2.0
                || self.stomped.is_some_and(|seconds| seconds > last_moment);
            // The hop before a stomp is made on the spot.
            if intent.jump && self.plan.stomp {
                intent.wish = Vec3::ZERO;
            }
        } else if is_lined_up && distance < ARRIVED && self.fired.is_none() {
            return None;
        }
        Some(())
    }

    fn swim(&mut self, way: Vec3, intent: &mut Intent) -> Option<()> {
        (intent.look, intent.stick) = (Some(way), Some(Vec2::Y));
        (intent.jump, intent.stomp) = (way.y > 0.3, way.y < -0.5);
        (way.length() > 2.0 * ARRIVED).then_some(())
    }

    fn hang(&mut self, actor: &Actor, target: Vec3, intent: &mut Intent) {
        let (body, seconds) = (actor.runner.body, self.held.get_or_insert(0.0));
        *seconds += actor.rules.dt();
        let (way, seconds) = (target - body.position, *seconds);
        let Some(grip) = self.plan.grip else { return };
        if actor.runner.player.state() == State::Climb {
            let side = way.dot(facing(actor.gaze.x).cross(Vec3::Y));
            // Up, unless the target is well below: the way to most things is over the top.
            let rise = if way.y < -1.0 && side.abs() > 1.0 { 0.0 } else { way.y.max(1.0) };
            (intent.look, intent.stick) = (None, Some(Vec2::new(side, rise).normalize_or_zero()));
        } else if grip.pump && body.velocity.dot(intent.wish) < 0.0 {
            intent.wish = -intent.wish;
        }
        let is_stuck = self.stalled() > 2.0 * STUCK_SECONDS;
        let lets_go = seconds > 0.1 && (is_stuck || is_due(grip.release, seconds, actor, target));
        if lets_go {
            (self.headway, self.open_until) = (None, self.elapsed + grip.pause);
        }
        intent.jump = lets_go && grip.hop;
        intent.grip = !lets_go || (intent.jump && actor.runner.player.state() == State::Zipline);
    }

    fn fly(&mut self, actor: &Actor, target: Vec3, intent: &mut Intent) {
        let (body, rules) = (actor.runner.body, actor.rules);
        if self.plan.stomp && self.has_jumped {
            (intent.wish, intent.stomp) = (Vec3::ZERO, self.aloft > 0.1);
            return;
        }
        if let Some(jump) = self.plan.jump.filter(|_| !self.has_jumped && self.aloft <= rules.tuning.coyote_time) {
            // Steering for the landing would brake before the jump.
            intent.jump = self.aloft >= jump.late;
            self.plan.stomp = false;
            return;
        }
        if self.plan.via.is_none() {
            intent.wish = steering::to_land(body, target, rules);
        }
        if self.is_launched && self.plan.coast {
            intent.wish = Vec3::ZERO;
        }
        if let Some(normal) = actor.runner.player.wall_normal().filter(|_| self.plan.grip.is_some()) {
            intent.look = Some(-flat(normal));
        }
        self.use_walls(actor, target, intent);
        let opens = |delay: f32| self.aloft > delay && !steering::would_reach(body, target, 1.0, rules);
        if let Some(glide) = self.plan.glide.filter(|glide| opens(glide.delay)) {
            let (ahead, distance) = flat(target - body.position).normalize_and_length();
            let pitch = if distance < glide.flare { FLARE } else { glide.pitch };
            (intent.glide, intent.wish, intent.look) = (true, Vec3::ZERO, Some(ahead + Vec3::Y * pitch.tan()));
        }
    }

    fn use_walls(&mut self, actor: &Actor, target: Vec3, intent: &mut Intent) {
        let Some(walls) = self.plan.walls else { return };
        let (body, rules) = (actor.runner.body, actor.rules);
        let way = flat(target - body.position);
        let is_in_reach = steering::would_reach(body, target, 1.0, rules) && body.position.y > target.y;
        match actor.runner.player.wall_normal().and_then(|normal| flat(normal).try_normalize()) {
            _ if is_in_reach && walls.along > 0.5 => {}
            Some(normal) => {
                let seconds = self.wall.map_or(0.0, |(_, seconds)| seconds) + rules.dt();
                (self.wall, self.plan.via) = (Some((normal, seconds)), None);
                intent.wish = steering::beside_wall(-normal, way, walls.along);
                // A wall-jump replaces what is left of the rise, so it gains most at the top.
                intent.jump = walls.jumps > 0 && seconds > walls.stay && body.velocity.y < 0.5;
            }
            // The wall has ended, and a jump off it still works for a moment.
            None if self.wall.is_some() => intent.jump = walls.jumps > 0 && body.velocity.y < 0.0,
            None => {
                if let Some(across) = self.rebound.filter(|_| !(is_in_reach && walls.crosses)) {
                    intent.wish = steering::beside_wall(across, way, walls.along);
                }
            }
        }
    }

    fn work_hook(&mut self, actor: &Actor, target: Vec3, intent: &mut Intent) {
        let Some(hook) = self.plan.hook else { return };
        let (runner, dt) = (&actor.runner, actor.rules.dt());
        let Some((since, roped)) = &mut self.fired else {
            let aim = actor.locate(hook.anchor) - runner.eyes();
            let is_time = hook.delay.map_or(self.plan.via.is_none(), |delay| self.aloft > delay);
            intent.look = Some(aim);
            // The trigger must have been up for a tick.
            intent.fire = is_time && self.elapsed > 0.0 && actor.turn_to(aim).length() < actor.largest_turn();
            intent.grip &= !intent.fire;
            self.fired = intent.fire.then_some((0.0, 0.0));
            return;
        };
        let rope = runner.player.grapple(Side::Right).rope();
        *since += dt;
        *roped += if rope.is_some() { dt } else { 0.0 };
        // The rope acts at the hand, which a turn of the gaze would swing about.
        (intent.look, intent.fire, intent.grip) = (None, true, rope.is_some() && *roped < hook.reel);
        if rope.is_some() && !runner.is_supported() {
            intent.wish = flat(target - runner.body.position).normalize_or_zero();
        }
        let is_reeled_in = rope.is_some_and(|rope| rope.length < actor.rules.tuning.rope_min_length + 0.3);
        let is_lost = rope.is_none() && (*roped > 0.0 || *since > 1.0 + 2.0 * hook_flight(actor.rules));
        let is_due = *roped > 0.2 && !runner.is_supported() && is_due(hook.release, *roped, actor, target);
        if is_due || is_reeled_in || is_lost || *roped > hook.release.after {
            if hook.tug {
                intent.tug = true;
                self.plan.hook.iter_mut().for_each(|hook| (hook.tug, hook.release.after) = (false, 0.0));
            } else {
                (intent.fire, intent.grip, self.plan.hook, self.fired) = (false, false, None, None);
                self.has_jumped = true;
            }
        }
    }
}

/// The seconds that a hook takes to fly its whole range.
fn hook_flight(rules: &Rules) -> f32 {
    rules.tuning.hook_range / rules.tuning.hook_speed
}

fn is_due(release: Release, seconds: f32, actor: &Actor, target: Vec3) -> bool {
    let would_reach = |share| steering::would_reach(actor.runner.body, target, share, actor.rules);
    seconds > release.after || release.reach.is_some_and(would_reach)
}
