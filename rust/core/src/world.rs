//! All that the player may ask of the world around it.

use arrayvec::ArrayVec;
use glam::{Mat3, Quat, Vec3};

use crate::hands::Prop;
use crate::lines::Line;
use crate::math::{Pose, turn_between};

/// Collision queries, answered by Godot or by Rapier.
///
/// Every implementation keeps this contract, which the `contract` scenarios test:
/// - The player's own body and hands are never found.
/// - Shapes have no margin: a hit lies on the surface, and its normal is a unit vector out of it.
/// - A [`BodyId`] stays the same for as long as its body exists.
pub trait World {
    /// The first surface between two points. Solids that hold `from` are passed over.
    fn ray(&self, from: Vec3, to: Vec3, filter: Filter) -> Option<Hit>;

    /// The deepest contact of a shape at rest. Its `distance` is minus the depth.
    fn overlap(&self, shape: Capsule, filter: Filter) -> Option<Hit>;

    /// The first contact of a shape in motion. One that starts in contact gives its `overlap`.
    fn sweep(&self, shape: Capsule, motion: Vec3, filter: Filter) -> Option<Hit>;

    /// The bodies that touch a shape, as many as there is room for.
    fn bodies_in(&self, shape: Capsule, filter: Filter) -> Bodies;

    /// `None` once the body is gone.
    fn body(&self, id: BodyId) -> Option<Body>;

    /// What the designer lets the player do on a body.
    fn allows(&self, id: BodyId, action: Surface) -> bool;

    /// Of a body that a query has just found.
    fn material(&self, id: BodyId) -> Material;

    /// Whether a mesh of very small triangles is known to be `near`. Wide shapes are then slow, and rays are not.
    fn is_dense(&self, _near: Capsule) -> bool {
        false
    }

    /// Every zipline and bar that can be gripped.
    fn lines(&self) -> &[Line] {
        &[]
    }

    /// `None` unless it is a rigid body. A world with none needs neither this nor the next two.
    fn prop(&self, _id: BodyId) -> Option<Prop> {
        None
    }

    /// As [`Self::overlap`] with [`Filter::Grab`], but with this one body alone.
    fn touch(&self, _id: BodyId, _shape: Capsule) -> Option<Hit> {
        None
    }

    /// What a prop's own shapes first meet if it is moved on `from` a pose; with no `motion`, what is within
    /// [`CONTACT_MARGIN`] of them there. Each `distance` is the gap along the normal, with the prop at `from`.
    fn cast_body(&self, _id: BodyId, _from: Pose, _motion: Vec3, _ignored: &[BodyId]) -> Contacts {
        Contacts::new()
    }
}

/// The answer of [`World::cast_body`].
pub type Contacts = ArrayVec<Hit, 6>;

/// In metres.
pub const CONTACT_MARGIN: f32 = 0.004;

/// A rigid body that is slower than this, in m/s and in rad/s, is at rest.
pub const AT_REST: f32 = 0.05;

/// The answer of [`World::bodies_in`].
pub type Bodies = ArrayVec<BodyId, 24>;

/// What a surface does to feet and to bodies that hit it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// From 0, which is ice, to 1, an ordinary floor.
    pub friction: f32,
    /// The share of an impact's speed that comes back, from 0 to 1.
    pub bounce: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { friction: 1.0, bounce: 0.0 }
    }
}

/// Which things a query can find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// What the body collides with: the player's layers, less the game's exceptions and the core's own.
    Solid,
    /// What the hands collide with: the same layers, less the core's exceptions for hands.
    Hand,
    /// Everything on those layers.
    Any,
    /// Those of [`Self::Any`] that are neither static nor [at rest](AT_REST). Some that are only near the shape may be
    /// listed too.
    Moving,
    /// Solids, and whatever else a hook can catch.
    Hook,
    /// The layers on which props can be picked up. Static bodies may be left out.
    Grab,
    /// Only enemies that have no body.
    Crowd,
}

/// What a designer can allow or forbid on a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Surface {
    /// Running, sliding and jumping on its walls.
    WallRun,
    /// Catching it with a hook.
    Hook,
    /// Gripping it anywhere.
    Climb,
}

/// Names a body for as long as it exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BodyId {
    /// The engine's own number for it.
    pub object: u64,
    /// One enemy of the crowd that `object` names. It can be cut and hooked, and may block the body, but never a hand.
    pub member: Option<i64>,
}

impl BodyId {
    /// The world itself, which never moves.
    pub const FIXED: Self = Self::of(0);

    /// A whole body.
    pub const fn of(object: u64) -> Self {
        Self { object, member: None }
    }
}

/// Where a query met a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// On the body's surface.
    pub point: Vec3,
    /// Out of that surface.
    pub normal: Vec3,
    /// Metres travelled before touching; negative for a shape that already overlaps.
    pub distance: f32,
    /// What was met.
    pub body: BodyId,
}

/// All points within `radius` of the segment from `a` to `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Capsule {
    /// One end of the segment.
    pub a: Vec3,
    /// The other.
    pub b: Vec3,
    /// In metres.
    pub radius: f32,
}

impl Capsule {
    /// A capsule with no length.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { a: center, b: center, radius }
    }

    /// The same shape, elsewhere.
    pub fn moved(self, by: Vec3) -> Self {
        Self { a: self.a + by, b: self.b + by, ..self }
    }

    /// Wider on every side.
    pub fn grown(self, by: f32) -> Self {
        Self { radius: self.radius + by, ..self }
    }

    /// From the space of `pose` to the world.
    pub fn placed(self, pose: Pose) -> Self {
        Self { a: pose.to_world(self.a), b: pose.to_world(self.b), ..self }
    }

    /// The middle of the segment.
    pub fn center(self) -> Vec3 {
        self.a.midpoint(self.b)
    }

    /// The point of the middle segment that is nearest to `point`.
    pub fn nearest_on_axis(self, point: Vec3) -> Vec3 {
        let axis = self.b - self.a;
        self.a + axis * (axis.dot(point - self.a) / axis.length_squared().max(1e-12)).clamp(0.0, 1.0)
    }

    /// The distance to the plane through `point` that faces along `normal`; negative if it crosses.
    pub fn gap_to(self, point: Vec3, normal: Vec3) -> f32 {
        normal.dot(self.a - point).min(normal.dot(self.b - point)) - self.radius
    }
}

/// How a body stands and moves, and how it answers a push.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    /// Of its origin.
    pub pose: Pose,
    /// In the world.
    pub center_of_mass: Vec3,
    /// Of its centre of mass.
    pub velocity: Vec3,
    /// In rad/s, about the world's axes.
    pub angular_velocity: Vec3,
    /// It can't be pushed, but stops at whatever it walks into.
    pub is_character: bool,
    /// Zero for a body that can't be pushed.
    pub inverse_mass: f32,
    /// In world axes.
    pub inverse_inertia: Mat3,
}

impl Body {
    /// The world itself.
    pub const FIXED: Self = Self::fixed(Pose::IDENTITY);

    /// A body that never moves.
    pub const fn fixed(pose: Pose) -> Self {
        Self {
            pose,
            center_of_mass: pose.position,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            is_character: false,
            inverse_mass: 0.0,
            inverse_inertia: Mat3::ZERO,
        }
    }

    /// Whether it can be pushed.
    pub fn is_dynamic(&self) -> bool {
        self.inverse_mass > 0.0
    }

    /// In kg; 0 for a body that can't be pushed.
    pub fn mass(&self) -> f32 {
        if self.is_dynamic() { self.inverse_mass.recip() } else { 0.0 }
    }

    /// The mean velocity of a point over the next `dt`. It follows the chord, since a rider who
    /// follows the tangent spirals off a turning platform.
    pub fn velocity_at(&self, point: Vec3, dt: f32) -> Vec3 {
        if self.angular_velocity == Vec3::ZERO {
            return self.velocity;
        }
        let arm = point - self.center_of_mass;
        self.velocity + (Quat::from_scaled_axis(self.angular_velocity * dt) * arm - arm) / dt
    }

    /// The speed that `point` gains along `direction` from a unit impulse along it.
    pub fn response(&self, point: Vec3, direction: Vec3) -> f32 {
        let lever = (point - self.center_of_mass).cross(direction);
        self.inverse_mass + lever.dot(self.inverse_inertia * lever)
    }
}

/// Finds the velocity of a body that is moved by setting its transform, and so reports none.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MotionWatch(Option<(BodyId, Pose)>);

impl MotionWatch {
    /// Faster than this, in m/s, the body was put somewhere else rather than moved.
    const FASTEST: f32 = 60.0;

    /// To be called once a tick.
    pub fn observe(&mut self, id: BodyId, mut body: Body, dt: f32) -> Body {
        let reports_none = body.velocity == Vec3::ZERO && body.angular_velocity == Vec3::ZERO;
        if let Some((last_id, last)) = self.0.replace((id, body.pose))
            && last_id == id
            && last != body.pose
            && reports_none
            && !body.is_dynamic()
            && last.position.distance(body.pose.position) < Self::FASTEST * dt
        {
            body.center_of_mass = body.pose.position;
            body.velocity = (body.pose.position - last.position) / dt;
            body.angular_velocity = turn_between(last.rotation, body.pose.rotation) / dt;
        }
        body
    }

    pub fn forget(&mut self) {
        self.0 = None;
    }
}

/// A point fixed to a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor {
    /// What it is fixed to.
    pub body: BodyId,
    local: Vec3,
}

impl Anchor {
    /// `None` if the body is gone.
    pub fn on(world: &dyn World, body: BodyId, point: Vec3) -> Option<Self> {
        Some(Self::at(body, world.body(body)?.pose, point))
    }

    /// For a body that is known to stand at `pose`.
    pub fn at(body: BodyId, pose: Pose, point: Vec3) -> Self {
        Self { body, local: pose.to_local(point) }
    }

    /// Where the point is now, and the state of its body. `None` if the body is gone.
    pub fn locate(self, world: &dyn World) -> Option<(Vec3, Body)> {
        let body = world.body(self.body)?;
        Some((self.point_on(body.pose), body))
    }

    /// Where the point is while its body stands at `pose`.
    pub fn point_on(self, pose: Pose) -> Vec3 {
        pose.to_world(self.local)
    }

    /// Follows a shift of the world's origin. Bodies move with it; only bare points are left behind.
    pub(crate) fn shift(&mut self, by: Vec3) {
        if self.body == BodyId::FIXED {
            self.local += by;
        }
    }
}
