//! Where an enemy can stand away from its route. The level is probed square by square, as enemies come to each.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use crate::behavior::Allowance;
use crate::terrain::{Capsule, Clearance, Terrain, ground_beside};

/// Ticks after which a square is probed again, so that doors count.
const FRESH_TICKS: u32 = 45;
/// Probing again stops when only this many squares of the tick's allowance are left for new ones.
const RESERVE: u32 = Allowance::TICK.cells / 2;

/// What is known of a place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Footing {
    /// With the height of the ground.
    Free(f32),
    Blocked,
    /// The tick's allowance has run out.
    Unknown,
}

#[derive(Clone, Copy, Debug, Default)]
struct Cell {
    /// Its square and, as Y, its height in steps.
    key: IVec3,
    /// 0 for never.
    probed_at: u32,
    /// At its middle. NaN where no enemy fits.
    height: f32,
    slope: Vec2,
}

/// A cache of fixed size, so that exploring allocates nothing.
#[derive(Debug)]
pub struct Ground {
    cells: Vec<Cell>,
    clearance: Clearance,
    /// A square's side.
    size: f32,
    tick: u32,
}

impl Ground {
    /// For a crowd of about this many. It is at most 3.7 MB.
    pub fn new(enemies: usize) -> Self {
        let count = (enemies.min(128) * 1024).max(2048).next_power_of_two();
        Self { cells: vec![Cell::default(); count], clearance: Clearance::default(), size: 0.2, tick: 1 }
    }

    pub fn suits(&self, enemies: usize) -> bool {
        self.cells.len() >= enemies.min(128) * 1024
    }

    pub fn begin_tick(&mut self, clearance: Clearance) {
        if std::mem::replace(&mut self.clearance, clearance) != clearance {
            self.cells.fill(Cell::default());
        }
        (self.size, self.tick) = (clearance.radius / 2.0, self.tick.wrapping_add(1).max(1));
    }

    pub fn clearance(&self) -> &Clearance {
        &self.clearance
    }

    #[inline]
    fn key(&self, feet: Vec3) -> IVec3 {
        // The offset makes truncation round down, which costs far less than `floor` on plain x86-64.
        const OFFSET: f64 = (1 << 24) as f64;
        let scale = Vec3::new(self.size, self.clearance.step_height, self.size).recip();
        ((feet * scale + Vec3::Y * 0.5).as_dvec3() + OFFSET).as_ivec3().wrapping_sub(IVec3::splat(OFFSET as i32))
    }

    pub fn is_same_square(&self, a: Vec3, b: Vec3) -> bool {
        self.key(a).xz() == self.key(b).xz()
    }

    /// For feet that come to this place at this height.
    #[inline]
    pub fn at(&mut self, feet: Vec3, terrain: &mut dyn Terrain, allowance: &mut Allowance) -> Footing {
        let key = self.key(feet);
        // Squares of one block of 4 by 4 lie together in memory.
        let block = (key.x >> 2).wrapping_mul(73_856_093)
            ^ (key.z >> 2).wrapping_mul(19_349_663)
            ^ key.y.wrapping_mul(83_492_791);
        let mixed = (block as u32).wrapping_mul(0x9E37_79B1) >> 14;
        let slot = (mixed << 4 | ((key.x & 3) << 2 | key.z & 3) as u32) as usize & (self.cells.len() - 1);
        let is_known = self.cells[slot].key == key && self.cells[slot].probed_at != 0;
        let is_due = !is_known
            || (self.tick.wrapping_sub(self.cells[slot].probed_at) > FRESH_TICKS && allowance.cells > RESERVE);
        if is_due {
            let Some(left) = allowance.cells.checked_sub(1) else { return Footing::Unknown };
            allowance.cells = left;
            self.cells[slot] = self.probe(key, terrain);
        }
        let cell = &self.cells[slot];
        let height = if self.clearance.fly && !cell.height.is_nan() {
            feet.y
        } else {
            cell.height + cell.slope.dot(feet.xz() - self.middle(key).xz())
        };
        if (height - feet.y).abs() <= self.clearance.step_height { Footing::Free(height) } else { Footing::Blocked }
    }

    fn middle(&self, key: IVec3) -> Vec3 {
        ((key.as_vec3() + 0.5) * self.size).with_y(key.y as f32 * self.clearance.step_height)
    }

    #[cold]
    fn probe(&self, key: IVec3, terrain: &mut dyn Terrain) -> Cell {
        let (height, slope) = self.measure(self.middle(key), terrain).unwrap_or((f32::NAN, Vec2::ZERO));
        Cell { key, probed_at: self.tick, height, slope }
    }

    /// The height and slope, if an enemy fits anywhere in the square with most of its body over the ground.
    fn measure(&self, middle: Vec3, terrain: &mut dyn Terrain) -> Option<(f32, Vec2)> {
        let (step, half) = (self.clearance.step_height, self.size / 2.0 + self.clearance.radius / 4.0);
        let mut heights = [middle.y; 4];
        if !self.clearance.fly {
            for (height, [x, z]) in heights.iter_mut().zip([[-half, -half], [half, -half], [-half, half], [half, half]])
            {
                let from = middle + Vec3::new(x, 1.5 * step, z);
                *height = terrain.ground(from, 3.0 * step).or_else(|| ground_beside(terrain, from, 3.0 * step))?;
            }
        }
        let (corners, [a, b, c, d]) = (glam::Vec4::from(heights), heights);
        let (height, slope) = (corners.element_sum() / 4.0, Vec2::new(b + d - a - c, c + d - a - b) / (4.0 * half));
        let (body, centre) = self.clearance.body();
        let radius = body.radius + self.size * std::f32::consts::FRAC_1_SQRT_2;
        let capsule = Capsule { radius, height: body.height.max(2.0 * radius) };
        let above = centre + Vec3::Y * (capsule.height - body.height) / 2.0;
        let is_even = corners.max_element() - corners.min_element() <= step;
        (is_even && !terrain.overlaps(capsule, middle.with_y(height) + above)).then_some((height, slope))
    }

    /// How far an enemy gets on a straight way, and what stops it. The first and last `skip` metres are taken on
    /// trust, since a route may pass closer to a wall than a whole square can.
    pub fn trace(
        &mut self,
        [from, to]: [Vec3; 2],
        skip: [f32; 2],
        terrain: &mut dyn Terrain,
        allowance: &mut Allowance,
    ) -> (Vec3, Footing) {
        let (direction, length) = (to - from).with_y(0.0).normalize_and_length();
        // Two free places that are less than a body apart have no wall between them.
        let stride = self.clearance.radius;
        let (mut reached, mut along) = (from, skip[0]);
        while along < length - skip[1] {
            along = (along + stride / 2.0).min(length - skip[1]);
            let next = (from + direction * along).with_y(reached.y);
            match self.at(next, terrain, allowance) {
                Footing::Free(height) => reached = next.with_y(height),
                other => return (reached, other),
            }
            along += stride / 2.0;
        }
        (to.with_y(reached.y), Footing::Free(reached.y))
    }
}
