//! Foresees whether a platform's next move would squeeze a body against something fixed.
//!
//! The engine can't tell us: a kinematic body has endless force, and presses whatever it meets through the floor. So
//! each body in the way is swept along the push that it would get, and so is each body that it would push in turn.

use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{
    CharacterBody3D, PhysicalBone3D, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D,
    RigidBody3D,
};
use godot::prelude::*;

use crate::groups;
use crate::support::name;

/// Sweeps go this many metres further than they need to, since the engines miss contacts on very short ones.
const LOOKAHEAD: f32 = 0.02;
/// A surface resists a push if the cosine between its normal and the way back is above this. Any other is grazed.
const GRAZING: f32 = 0.1;
/// Above this cosine, 45°, friction holds a body where it is. Below it, the body may slide along the surface.
const JAMMING: f32 = 0.7;
/// A body that should be sliding is stuck, once the platform has sunk this many metres into it.
const MAX_OVERLAP: f32 = 0.03;
/// A pushed body that has sunk this many metres into something fixed is being squeezed, whatever the sweeps foresee.
const MAX_SINKING: f32 = 0.02;
const MAX_SLIDES: usize = 4;
const MAX_CONTACTS: i32 = 8;
/// A push is followed through this many bodies in a row. One more counts as fixed.
const MAX_CHAIN: usize = 32;

/// What a collider is to a platform.
pub enum Role {
    /// It gives way if it has room.
    Movable(Gd<Node3D>),
    /// It never gives way.
    Fixed,
    /// A frozen rigid body or a resting bone, which a script may set loose at any time.
    Frozen,
    /// Part of a player, who notices being crushed and tells the platform.
    Player,
}

impl Role {
    pub fn of(collider: Option<Gd<Object>>) -> Self {
        let Some(node) = collider.and_then(|collider| collider.try_cast::<Node3D>().ok()) else { return Self::Fixed };
        if node.is_in_group(name!(groups::PLAYERS)) || node.is_class("FreerunHand") {
            return Self::Player;
        }
        let is_loose = if let Ok(body) = node.clone().try_cast::<RigidBody3D>() {
            !body.is_freeze_enabled()
        } else if let Ok(bone) = node.clone().try_cast::<PhysicalBone3D>() {
            bone.is_simulating_physics()
        } else if node.clone().try_cast::<CharacterBody3D>().is_ok() {
            true
        } else {
            return Self::Fixed;
        };
        if is_loose { Self::Movable(node) } else { Self::Frozen }
    }
}

#[derive(Clone, Copy)]
pub struct Body {
    pub rid: Rid,
    pub transform: Transform3D,
}

/// A body must move `distance` along the unit vector `direction`, and may move across it as it likes.
#[derive(Clone, Copy)]
struct Push {
    direction: Vector3,
    distance: f32,
}

struct Contact {
    rid: Rid,
    role: Role,
    /// Out of the collider.
    normal: Vector3,
}

struct Sweep {
    /// Includes the way out of anything that the body began inside.
    travel: Vector3,
    /// That way out alone.
    recovery: Vector3,
    contacts: Vec<Contact>,
}

/// The test of one move of one platform.
pub struct CrushTest {
    platform: Rid,
    /// In world space.
    motion: Vector3,
    parameters: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    /// The platform, and each body that passes its push on to the one being tested.
    chain: Vec<Rid>,
    /// The platform has sunk into the first body of the chain, so that body has not been sliding out of the way.
    is_stuck: bool,
    /// Some pushed body is sinking into something fixed, as a small one does under a heavy one that rides over it.
    is_sinking: bool,
    /// Memoises the search, since a pile offers many ways to each body.
    answers: Vec<Answer>,
}

struct Answer {
    rid: Rid,
    push: Push,
    can_yield: bool,
}

impl CrushTest {
    pub fn new(platform: Rid, motion: Vector3) -> Self {
        let mut parameters = PhysicsTestMotionParameters3D::new_gd();
        parameters.set_max_collisions(MAX_CONTACTS);
        parameters.set_recovery_as_collision_enabled(true);
        let result = PhysicsTestMotionResult3D::new_gd();
        Self {
            platform,
            motion,
            parameters,
            result,
            chain: vec![platform],
            is_stuck: false,
            is_sinking: false,
            answers: Vec::new(),
        }
    }

    /// Whether the move would squeeze `body`, or any body behind it.
    pub fn squeezes(&mut self, body: Body) -> bool {
        let Some(push) = self.push_on(body) else { return false };
        self.is_stuck = push.distance > self.motion.dot(push.direction) + MAX_OVERLAP;
        !self.can_yield(body, push) || self.is_sinking
    }

    /// Takes from the squeezed bodies the speed that the platform gave them, which could carry them through a thin wall.
    pub fn stop_squeezed(&self) {
        let mut server = PhysicsServer3D::singleton();
        for Answer { rid, push, .. } in self.answers.iter().filter(|answer| !answer.can_yield) {
            if server.body_get_mode(*rid) != BodyMode::KINEMATIC
                && let Ok(velocity) = server.body_get_state(*rid, BodyState::LINEAR_VELOCITY).try_to::<Vector3>()
                && velocity.dot(push.direction) > 0.0
            {
                server.body_set_state(*rid, BodyState::LINEAR_VELOCITY, &velocity.slide(push.direction).to_variant());
            }
        }
    }

    /// The body is swept against the platform, not the platform against it: a platform may be a triangle mesh, which
    /// can't be swept, and it is the body's mask that decides whether it is pushed.
    fn push_on(&mut self, body: Body) -> Option<Push> {
        let (platform, forward) = (self.platform, self.motion.try_normalized()?);
        let sweep = self.sweep(body, -self.motion - forward * LOOKAHEAD, &[], |contact| contact.rid != platform);
        let direction = most_opposed(&sweep.contacts, -forward)?.normal;
        let distance = (sweep.travel + self.motion).dot(direction);
        (distance > 0.0).then_some(Push { direction, distance })
    }

    fn can_yield(&mut self, body: Body, push: Push) -> bool {
        let settles = |answer: &&Answer| {
            let is_alike = answer.rid == body.rid && answer.push.direction.dot(push.direction) > 0.95;
            is_alike && (!answer.can_yield || push.distance <= answer.push.distance + LOOKAHEAD / 4.0)
        };
        if let Some(answer) = self.answers.iter().find(settles) {
            return answer.can_yield;
        }
        if self.chain.len() > MAX_CHAIN {
            return false;
        }
        self.chain.push(body.rid);
        let can_yield = self.collide_and_slide(body, push);
        self.chain.pop();
        self.answers.push(Answer { rid: body.rid, push, can_yield });
        can_yield
    }

    /// Moves an imagined copy of `body`, pushing on whatever gives way and sliding along whatever doesn't.
    fn collide_and_slide(&mut self, mut body: Body, push: Push) -> bool {
        let mut excluded = self.chain.clone();
        let (mut heading, mut left, mut slides) = (push.direction, push.distance, 0);
        while slides < MAX_SLIDES {
            let length = left / heading.dot(push.direction);
            let is_player = |contact: &Contact| matches!(contact.role, Role::Player);
            let sweep = self.sweep(body, heading * (length + LOOKAHEAD), &excluded, is_player);
            self.is_sinking |= sweep.contacts.iter().any(|contact| {
                !matches!(contact.role, Role::Movable(_)) && sweep.recovery.dot(contact.normal) > MAX_SINKING
            });
            body.transform.origin += sweep.travel;
            left -= sweep.travel.dot(push.direction);
            if left <= 0.0 {
                return true;
            }
            let Some(contact) = most_opposed(&sweep.contacts, heading) else {
                // It only grazed something. The next sweep starts clear of that.
                slides += 1;
                continue;
            };
            if let Role::Movable(node) = &contact.role {
                let distance = left / heading.dot(push.direction) * -heading.dot(contact.normal);
                let next = Body { rid: contact.rid, transform: node.get_global_transform() };
                if self.can_yield(next, Push { direction: -contact.normal, distance }) {
                    excluded.push(contact.rid);
                    continue;
                }
            }
            heading = heading.slide(contact.normal).normalized_or_zero();
            if self.is_stuck || heading.dot(push.direction) < JAMMING {
                return false;
            }
            slides += 1;
        }
        // With nothing but grazes, it is being dragged along a rough floor.
        heading == push.direction
    }

    /// Sweeps `body` as if the `excluded` bodies, and those whose contacts are `ignored`, were not there.
    fn sweep(&mut self, body: Body, motion: Vector3, excluded: &[Rid], ignored: impl Fn(&Contact) -> bool) -> Sweep {
        let mut excluded = Array::from(excluded);
        self.parameters.set_from(body.transform);
        self.parameters.set_motion(motion);
        loop {
            self.parameters.set_exclude_bodies(&excluded);
            let mut server = PhysicsServer3D::singleton();
            let has_hit = server.body_test_motion_ex(body.rid, &self.parameters).result(&self.result).done();
            let count = if has_hit { self.result.get_collision_count() } else { 0 };
            let contacts: Vec<_> = (0..count).map(|index| self.contact(index)).collect();
            let before = excluded.len();
            for contact in contacts.iter().filter(|contact| ignored(contact)) {
                if !excluded.contains(contact.rid) {
                    excluded.push(contact.rid);
                }
            }
            if excluded.len() == before {
                let travel = self.result.get_travel();
                return Sweep {
                    travel,
                    recovery: travel - motion * self.result.get_collision_safe_fraction(),
                    contacts,
                };
            }
        }
    }

    fn contact(&self, index: i32) -> Contact {
        Contact {
            rid: self.result.get_collider_rid_ex().collision_index(index).done(),
            role: Role::of(self.result.get_collider_ex().collision_index(index).done()),
            normal: self.result.get_collision_normal_ex().collision_index(index).done().normalized_or_zero(),
        }
    }
}

/// The contact that most resists a move along the unit vector `heading`, if any does.
fn most_opposed(contacts: &[Contact], heading: Vector3) -> Option<&Contact> {
    let resistance = |contact: &Contact| -contact.normal.dot(heading);
    contacts
        .iter()
        .filter(|contact| resistance(contact) > GRAZING)
        .max_by(|a, b| resistance(a).total_cmp(&resistance(b)))
}
