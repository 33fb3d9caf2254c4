//! A fixed number of slots, shared out among the cells round the player.

use super::Cell;

/// Extra slots, so that the square stays full while ropes hold some things that are outside it.
const SPARE_SLOTS: usize = 8;

/// Gives each cell of a square round the player a slot. Nothing is allocated after [`Pool::new`].
#[derive(Clone, Debug)]
pub struct Pool {
    rings: i64,
    /// The cell of each slot.
    cells: Vec<Option<Cell>>,
    /// For each cell of the square, wrapped round, whether it has a slot.
    has_slot: Vec<bool>,
    /// The last centre, unless a held slot is still waiting to be moved.
    settled_at: Option<Cell>,
}

impl Pool {
    /// Covers a square that reaches `rings` cells out from the middle one.
    pub fn new(rings: u16) -> Self {
        let square = (2 * usize::from(rings) + 1).pow(2);
        Self {
            rings: rings.into(),
            cells: vec![None; square + SPARE_SLOTS],
            has_slot: vec![false; square],
            settled_at: None,
        }
    }

    /// The cell of each slot.
    pub fn cells(&self) -> &[Option<Cell>] {
        &self.cells
    }

    /// Takes slots from cells outside the square round `centre`, unless they are held, and gives them to cells inside
    /// it. `changed` hears of each slot that has lost or gained a cell, perhaps twice.
    pub fn follow(&mut self, centre: Cell, is_held: impl Fn(usize, Cell) -> bool, mut changed: impl FnMut(usize)) {
        if self.settled_at.replace(centre) == Some(centre) {
            return;
        }
        let (rings, side) = (self.rings, 2 * self.rings + 1);
        let wrapped = |cell: Cell| (cell.x.rem_euclid(side) * side + cell.y.rem_euclid(side)) as usize;
        self.has_slot.fill(false);
        for (slot, place) in self.cells.iter_mut().enumerate() {
            let Some(cell) = *place else { continue };
            if (cell - centre).abs().max_element() <= rings {
                self.has_slot[wrapped(cell)] = true;
            } else if is_held(slot, cell) {
                self.settled_at = None;
            } else {
                *place = None;
                changed(slot);
            }
        }

        let square = (-rings..=rings).flat_map(|x| (-rings..=rings).map(move |z| centre + Cell::new(x, z)));
        let free = self.cells.iter_mut().enumerate().filter(|(_, place)| place.is_none());
        for (cell, (slot, place)) in square.filter(|&cell| !self.has_slot[wrapped(cell)]).zip(free) {
            *place = Some(cell);
            changed(slot);
        }
    }
}
