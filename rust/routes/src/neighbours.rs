//! Keeps enemies apart. All of a world's crowds and walkers list themselves here in each tick, for the next.

use arrayvec::ArrayVec;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Metres.
const CELL: f32 = 1.0;
/// Neighbours are looked for within this many times the spacing.
const RANGE: f32 = 1.4;
/// In a heap, such as at a spawn, only this many of each square are looked at.
const MOST_IN_CELL: usize = 8;
/// Seconds over which a gap is closed, and an overlap undone.
const CLOSING_SECONDS: f32 = 0.4;
const PARTING_SECONDS: f32 = 0.25;
/// The share of the speed that it is denied which goes into a step to the side.
const SIDESTEP: f32 = 0.3;
/// Of two that are in each other's way, the one in front still closes in at this many m/s, or both would wait for ever.
const CREEP: f32 = 0.3;
/// Metres of height beyond which two are on different floors.
const FLOOR: f32 = 1.5;

#[derive(Clone, Copy, Debug, Default)]
pub struct Neighbour {
    /// Tells it from every other in the world.
    pub key: u64,
    pub feet: Vec3,
    pub spacing: f32,
    /// The velocity that it would have if it were alone.
    pub wish: Vec2,
    pub velocity: Vec2,
    /// How many ticks it stays listed for.
    pub ticks: u8,
}

#[derive(Debug, Default)]
pub struct Neighbours {
    listed: Vec<Neighbour>,
    /// The last tick's, square by square.
    sorted: Vec<Neighbour>,
    /// Where each square's begin in `sorted`, and where the last one's end.
    starts: Vec<u32>,
    /// The grid repeats after this many squares, a power of two.
    side: i32,
}

impl Neighbours {
    pub fn list(&mut self, neighbour: Neighbour) {
        self.listed.push(neighbour);
    }

    /// Makes those that have been listed the ones that are found, by a counting sort.
    pub fn begin_tick(&mut self) {
        self.side = self.side.max((2 * self.listed.len().isqrt() as u32).next_power_of_two().clamp(8, 512) as i32);
        let side = self.side;
        let cell = |neighbour: &Neighbour| cell(square(neighbour.feet.xz()), side);
        self.starts.clear();
        self.starts.resize((side * side) as usize + 1, 0);
        self.listed.iter().for_each(|neighbour| self.starts[cell(neighbour)] += 1);
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(self.listed.len(), Neighbour::default());
        self.listed.retain_mut(|neighbour| {
            let start = &mut self.starts[cell(neighbour)];
            *start -= 1;
            self.sorted[*start as usize] = *neighbour;
            neighbour.ticks = neighbour.ticks.saturating_sub(1);
            neighbour.ticks > 0
        });
    }

    /// What to add to `own.wish` so that it keeps its distance.
    pub fn avoidance(&self, own: &Neighbour) -> Vec2 {
        if self.sorted.is_empty() {
            return Vec2::ZERO;
        }
        let range = own.spacing * RANGE;
        let min = square(own.feet.xz() - range);
        let max = square(own.feet.xz() + range).min(min + (self.side - 1));
        // Each is a direction, and the most speed that it may have that way.
        let (mut limits, mut push) = (ArrayVec::<(Vec2, f32), 12>::new(), Vec2::ZERO);
        for square in (min.x..=max.x).flat_map(|x| (min.y..=max.y).map(move |y| IVec2::new(x, y))) {
            let cell = cell(square, self.side);
            for other in
                self.sorted[self.starts[cell] as usize..self.starts[cell + 1] as usize].iter().take(MOST_IN_CELL)
            {
                let way = other.feet - own.feet;
                let distance_squared = way.xz().length_squared();
                if distance_squared > range * range || way.y.abs() > FLOOR || other.key == own.key {
                    continue;
                }
                let distance = distance_squared.sqrt();
                let towards = if distance > 1e-3 { way.xz() / distance } else { tie_break(own.key, other.key) };
                let gap = distance - own.spacing.midpoint(other.spacing);
                let (own_closing, others_closing) = (own.wish.dot(towards), -other.wish.dot(towards));
                let has_priority = others_closing > 0.0 && (others_closing, own.key) > (own_closing, other.key);
                let receding = other.velocity.dot(towards).max(0.0);
                _ = limits.try_push((towards, closing_speed(gap) + receding + if has_priority { CREEP } else { 0.0 }));
                push += towards * (gap.min(0.0) / PARTING_SECONDS);
            }
        }
        let slid = limits.iter().fold(own.wish, |velocity, &(towards, most)| slide(velocity, towards, most, SIDESTEP));
        // Sliding round one may have led into another.
        let shares = limits.iter().map(|&(towards, most)| (most + 1e-3) / slid.dot(towards).max(1e-3));
        slid * shares.fold(1.0, f32::min) + push.clamp_length_max(own.spacing / PARTING_SECONDS / 2.0) - own.wish
    }
}

/// The fastest that a gap may be closed.
#[inline]
pub fn closing_speed(gap: f32) -> f32 {
    gap.max(0.0) / CLOSING_SECONDS
}

/// `velocity` with no more than `most` of it going `towards` something, and `sidestep` of the rest going round that.
#[inline]
pub fn slide(velocity: Vec2, towards: Vec2, most: f32, sidestep: f32) -> Vec2 {
    let excess = (velocity.dot(towards) - most).max(0.0);
    velocity - towards * excess + towards.perp() * (excess * sidestep).copysign(towards.perp_dot(velocity))
}

/// Opposite directions for two that stand on the same spot.
fn tie_break(own: u64, other: u64) -> Vec2 {
    let angle = ((own ^ other).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as f32;
    Vec2::from_angle(angle) * if own < other { 1.0 } else { -1.0 }
}

#[inline]
fn square(point: Vec2) -> IVec2 {
    crate::grid::square_of(point, CELL)
}

#[inline]
fn cell(square: IVec2, side: i32) -> usize {
    ((square.x & (side - 1)) * side + (square.y & (side - 1))) as usize
}
