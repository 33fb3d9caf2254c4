//! An enemy's feet, which may stray from its place on the route, its anchor, as long as it can walk straight back.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use crate::behavior::Allowance;
use crate::ground::{Footing, Ground};
use crate::terrain::Terrain;

/// The share of a small offset that is taken back each second where there is no room for it.
const SQUEEZE_RATE: f32 = 10.0;
/// Checks without progress after which another way round is tried.
const PATIENCE: u8 = 3;
/// The cosines and sines of the turns that are tried, in order, when the way is blocked.
const DEFLECTIONS: [Vec2; 5] =
    [Vec2::X, Vec2::new(0.707, 0.707), Vec2::new(0.707, -0.707), Vec2::new(0.1, 0.995), Vec2::new(0.1, -0.995)];

/// The ground, with what is needed to learn more of it.
pub struct Floor<'a> {
    pub ground: &'a mut Ground,
    pub terrain: &'a mut dyn Terrain,
    pub allowance: &'a mut Allowance,
}

impl Floor<'_> {
    /// A route is clear for a whole body, so an enemy that is within this distance of its anchor is on the same side of every wall.
    fn near(&self) -> f32 {
        self.ground.clearance().radius
    }

    #[inline]
    fn height(&mut self, feet: Vec3) -> Option<f32> {
        if let Footing::Free(height) = self.ground.at(feet, self.terrain, self.allowance) { Some(height) } else { None }
    }

    fn trace(&mut self, ends: [Vec3; 2], skip: [f32; 2]) -> (Vec3, Footing) {
        self.ground.trace(ends, skip, self.terrain, self.allowance)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tether {
    pub feet: Vec3,
    pub anchor: Vec3,
    /// The anchor and the feet when the way between them was last found clear.
    last_clear: [Vec3; 2],
    detour: Option<Detour>,
}

/// While something stands between the feet and the anchor, they try each of three places in turn: the anchor, since
/// most often they need only slide round a corner; where the way was last clear from; and where that way led.
#[derive(Clone, Copy, Debug)]
struct Detour {
    stage: u8,
    /// The nearest that they have come to this stage's place, and the checks since then.
    nearest: f32,
    idle_checks: u8,
}

impl Detour {
    const fn at(stage: u8) -> Self {
        Self { stage, nearest: f32::INFINITY, idle_checks: 0 }
    }

    /// What follows a check that finds the feet `distance` from the place.
    fn after(self, distance: f32, near: f32) -> Self {
        if distance < near / 2.0 || self.idle_checks >= PATIENCE {
            Self::at((self.stage + 1) % 3)
        } else if distance < self.nearest - 0.02 {
            Self { nearest: distance, idle_checks: 0, ..self }
        } else {
            Self { idle_checks: self.idle_checks + 1, ..self }
        }
    }
}

impl Tether {
    pub fn at(anchor: Vec3) -> Self {
        Self { feet: anchor, anchor, last_clear: [anchor; 2], detour: None }
    }

    pub fn offset(&self) -> Vec2 {
        (self.feet - self.anchor).xz()
    }

    /// Where to go first, while something stands between the feet and the anchor.
    #[inline]
    pub fn detour(&self) -> Option<Vec3> {
        self.detour.map(|detour| [self.anchor, self.last_clear[1], self.last_clear[0]][usize::from(detour.stage)])
    }

    /// Looks whether the way back is still clear.
    pub fn check(&mut self, floor: &mut Floor) {
        match floor.trace([self.feet, self.anchor], [0.0, floor.near()]).1 {
            Footing::Free(_) => (self.last_clear, self.detour) = ([self.anchor, self.feet], None),
            Footing::Unknown => {}
            Footing::Blocked => {
                let distance = self.detour().map_or(0.0, |place| place.xz().distance(self.feet.xz()));
                self.detour = Some(self.detour.map_or(Detour::at(0), |detour| detour.after(distance, floor.near())));
            }
        }
    }

    /// The nearest to `goal` that it can get within `leash` of the anchor, if it can walk straight there from here.
    pub fn reach_for(&self, goal: Vec3, leash: f32, floor: &mut Floor) -> Option<Vec3> {
        let end = self.anchor + (goal - self.anchor).with_y(0.0).clamp_length_max(leash);
        let near = floor.near();
        let (spot, _) = floor.trace([self.anchor, end], [near / 2.0, 0.0]);
        let is_anchored = self.offset().length() < near;
        (is_anchored || matches!(floor.trace([self.feet, spot], [0.0, near]).1, Footing::Free(_))).then_some(spot)
    }

    /// Moves the anchor, and the feet by as much of `step` as the ground and `limit` allow.
    #[inline]
    pub fn step(&mut self, anchor: Vec3, step: Vec2, limit: f32, floor: &mut Floor, dt: f32) {
        let (before, near) = (self.offset(), floor.near());
        // A longer step could cross a wall between two free places.
        let step = step.clamp_length_max(1.5 * near);
        let climb = (anchor.y - self.anchor.y).abs() + step.length() + dt;
        self.anchor = anchor;
        let offset = (self.offset() + step).clamp_length_max(limit.max(before.length()));
        let distance = offset.length();
        let level = |point: Vec2, height: f32| Vec3::new(point.x, height, point.y);
        let to = if distance <= near {
            let outwards = level(anchor.xz() + offset * (near / distance.max(1e-6)), anchor.y);
            match floor.height(outwards) {
                Some(height) => level(anchor.xz() + offset, anchor.y.lerp(height, distance / near)),
                None if distance < before.length() * (1.0 - SQUEEZE_RATE * dt) => level(anchor.xz() + offset, anchor.y),
                None => {
                    level(anchor.xz() + before.clamp_length_max(near) * (1.0 - SQUEEZE_RATE * dt).max(0.0), anchor.y)
                }
            }
        } else {
            let (feet, step) = (self.feet, offset - self.offset());
            let mut tries = DEFLECTIONS.iter().map(|turn| feet + level(turn.rotate(step) * turn.x.max(0.5), 0.0));
            let free = tries.find_map(|to| match floor.height(to) {
                Some(height) => Some(to.with_y(height)),
                None => floor.ground.is_same_square(feet, to).then_some(to),
            });
            // Beside its route it is drawn along, however narrow the way becomes.
            let drawn = || level(anchor.xz() + before * (1.0 - SQUEEZE_RATE * dt).max(0.0), anchor.y);
            free.unwrap_or_else(|| if before.length() <= near { drawn() } else { feet })
        };
        // Stairs are taken at 45° at most.
        self.feet = to.with_y(self.feet.y + (to.y - self.feet.y).clamp(-climb, climb));
    }
}
