//! Finds the enemies near a place without looking at the rest.
//!
//! The ground is cut into squares, on a grid that repeats. Each square heads a linked list, which
//! changes only when an enemy crosses into another square.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Metres.
const CELL: f32 = 2.0;
const SIDE: i32 = 128;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry {
    cell: u32,
    previous: u32,
    next: u32,
}

#[derive(Debug)]
pub struct Grid {
    heads: Vec<u32>,
    /// In step with the crowd's enemies.
    entries: Vec<Entry>,
}

/// Which square of side `size` a point is in.
#[inline]
pub fn square_of(point: Vec2, size: f32) -> IVec2 {
    // The offset makes truncation round down, which costs far less than `floor` on plain x86-64.
    const OFFSET: i32 = 1 << 16;
    (point / size + OFFSET as f32).as_ivec2().wrapping_sub(IVec2::splat(OFFSET))
}

#[inline]
fn square(point: Vec2) -> IVec2 {
    square_of(point, CELL)
}

#[inline]
fn cell(square: IVec2) -> u32 {
    ((square.x & (SIDE - 1)) * SIDE + (square.y & (SIDE - 1))) as u32
}

impl Grid {
    pub fn new() -> Self {
        Self { heads: vec![NONE; (SIDE * SIDE) as usize], entries: Vec::new() }
    }

    pub fn push(&mut self, position: Vec3) {
        self.entries.push(Entry { cell: 0, previous: NONE, next: NONE });
        self.link(self.entries.len() - 1, cell(square(position.xz())));
    }

    #[inline]
    pub fn update(&mut self, index: usize, position: Vec3) {
        let cell = cell(square(position.xz()));
        if cell != self.entries[index].cell {
            self.unlink(index);
            self.link(index, cell);
        }
    }

    pub fn swap_remove(&mut self, index: usize) {
        let last = self.entries.len() - 1;
        self.unlink(index);
        if index != last {
            self.unlink(last);
            self.link(index, self.entries[last].cell);
        }
        self.entries.pop();
    }

    /// Visits, once each, at least every entry within `reach` of a segment as seen from above.
    pub fn near(&self, from: Vec3, to: Vec3, reach: f32, mut visit: impl FnMut(usize)) {
        let (from, to) = (from.xz(), to.xz());
        // The slack covers the rounding in `square`.
        let reach = reach + 0.05;
        let (min, max) = (from.min(to) - reach, from.max(to) + reach);
        let extent = (max - min) / CELL + 2.0;
        let fits = extent.max_element() < SIDE as f32 && min.abs().max_element() < 110_000.0;
        if !fits || extent.element_product() > self.entries.len() as f32 {
            return (0..self.entries.len()).for_each(visit);
        }
        let across = (to - from).perp().normalize_or_zero();
        let band = reach + across.abs().element_sum() * CELL / 2.0;
        let (min, max) = (square(min), square(max));
        for x in min.x..=max.x {
            for y in min.y..=max.y {
                let square = IVec2::new(x, y);
                if ((square.as_vec2() + 0.5) * CELL - from).dot(across).abs() > band {
                    continue;
                }
                let mut index = self.heads[cell(square) as usize];
                while index != NONE {
                    visit(index as usize);
                    index = self.entries[index as usize].next;
                }
            }
        }
    }

    fn link(&mut self, index: usize, cell: u32) {
        let next = std::mem::replace(&mut self.heads[cell as usize], index as u32);
        if next != NONE {
            self.entries[next as usize].previous = index as u32;
        }
        self.entries[index] = Entry { cell, previous: NONE, next };
    }

    fn unlink(&mut self, index: usize) {
        let Entry { cell, previous, next } = self.entries[index];
        match previous {
            NONE => self.heads[cell as usize] = next,
            _ => self.entries[previous as usize].next = next,
        }
        if next != NONE {
            self.entries[next as usize].previous = previous;
        }
    }
}
