//! Sorts the moments of runs into cells. The search treats those in one cell as the same.

use freerun_core::moves::State;
use glam::{IVec3, Vec3, Vec3Swizzles};
use rapier3d::parry::bounding_volume::BoundingVolume;
use rapier3d::prelude::{Aabb, QueryFilter, Ray};

use crate::play::runner::Runner;
use crate::play::stage::Stage;

/// The usual width of a cell on the ground, in metres.
pub const WIDTH: f32 = 1.5;
/// At the rim of a checkpoint it is this, so that no cell lies on both sides of one.
const FINE: f32 = WIDTH / 2.0;
/// On bare floor it is one of these times that, so that a plain does not use up the search.
const BARE_SCALES: [i32; 2] = [32, 8];
/// Of a cell in the water, on a wall or a line, and in flight.
const WATER: f32 = 2.0;
const HELD: f32 = 2.0;
const FLIGHT: f32 = 4.0;
/// Floors tend to be at round heights, which must not be the border between two cells.
const HEIGHT_SHIFT: f32 = 0.27;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Footing {
    /// The cell is `scale` times [`FINE`] across.
    Ground {
        scale: i32,
    },
    Platform(usize),
    /// Apart from the ground under it, since a slide is worth its speed.
    Slide,
    Water,
    /// On a wall, a hold or a line.
    Held(u8),
    Flight {
        is_fast: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub footing: Footing,
    index: IVec3,
    /// The triggered platform that set out last, while it is under way. The same place offers more then.
    triggered: Option<usize>,
}

impl Cell {
    /// Of the finest kind. It is quick, unlike [`Self::widened`].
    pub fn of(runner: &Runner) -> Self {
        let (feet, state) = (runner.body.position, runner.player.state());
        let cube = |width: f32| (feet / width).floor().as_ivec3();
        let (footing, index) = match state {
            State::Slide if runner.ridden().is_none() => (Footing::Slide, ground_index(feet, WIDTH)),
            State::Grounded | State::Slide => match runner.ridden() {
                Some(platform) => (Footing::Platform(platform), ground_index(feet, WIDTH)),
                None => (Footing::Ground { scale: 1 }, ground_index(feet, FINE)),
            },
            State::Swim => (Footing::Water, cube(WATER)),
            State::Climb | State::Zipline => (Footing::Held(state.id()), cube(HELD)),
            State::WallRun | State::WallSlide => (Footing::Held(State::WallRun.id()), cube(HELD)),
            _ => (Footing::Flight { is_fast: runner.body.velocity.with_y(0.0).length() > 9.0 }, cube(FLIGHT)),
        };
        let under_way = runner.rides.iter().zip(&runner.stage.platforms).enumerate();
        let under_way = under_way.filter_map(|(index, (ride, it))| Some((ride.ticks.filter(|_| !it.repeats)?, index)));
        Self { footing, index, triggered: under_way.min().map(|(_, index)| index) }
    }

    /// The cell of a player who stands at `feet`.
    pub fn on_ground(feet: Vec3, stage: &Stage) -> Self {
        Self { footing: Footing::Ground { scale: 1 }, index: ground_index(feet, FINE), triggered: None }.widened(stage)
    }

    /// The cell round this one that suits what is there.
    pub fn widened(self, stage: &Stage) -> Self {
        if self.footing != (Footing::Ground { scale: 1 }) {
            return self;
        }
        let scaled = |scale| {
            let index = self.index.div_euclid(IVec3::new(scale, 1, scale));
            Self { footing: Footing::Ground { scale }, index, ..self }
        };
        let (usual, room) = (scaled(2), scaled(2).room());
        let is_at_rim = |bounds: &Aabb| {
            let holds_it = room.mins.xz().cmpge(bounds.mins.xz()).all() && room.maxs.xz().cmple(bounds.maxs.xz()).all();
            bounds.intersects(&room) && !holds_it
        };
        if stage.checkpoints.iter().any(is_at_rim) {
            return self;
        }
        BARE_SCALES.into_iter().map(scaled).find(|cell| cell.is_bare(stage)).unwrap_or(usual)
    }

    /// Round its floor and a player on it.
    fn room(self) -> Aabb {
        let corner = self.index.as_vec3() * Vec3::new(self.width(), 1.0, self.width());
        Aabb::new(corner - Vec3::Y * 0.5, corner + Vec3::new(self.width(), 3.0, self.width()))
    }

    /// Whether it holds nothing but one floor.
    fn is_bare(self, stage: &Stage) -> bool {
        let room = self.room();
        let mut solids = stage.fixed.physics.intersect_aabb_conservative(room, QueryFilter::default());
        let (Some((_, floor)), None) = (solids.next(), solids.next()) else { return false };
        let is_over_floor = |corner: Vec3| {
            let down = Ray::new(corner.with_y(room.maxs.y), Vec3::NEG_Y);
            floor.shape().intersects_ray(floor.position(), &down, room.extents().y)
        };
        let corners = [room.mins, room.mins.with_x(room.maxs.x), room.maxs, room.maxs.with_x(room.mins.x)];
        corners.into_iter().all(is_over_floor) && !stage.regions.iter().any(|region| region.intersects(&room))
    }

    /// The player could stay in it.
    pub fn is_place(self) -> bool {
        matches!(self.footing, Footing::Ground { .. } | Footing::Platform(_) | Footing::Slide | Footing::Water)
    }

    /// In metres.
    pub fn width(self) -> f32 {
        match self.footing {
            Footing::Ground { scale } => FINE * scale as f32,
            Footing::Platform(_) | Footing::Slide => WIDTH,
            Footing::Water => WATER,
            Footing::Held(_) => HELD,
            Footing::Flight { .. } => FLIGHT,
        }
    }

    /// Its middle, at the height of `feet`.
    pub fn middle(self, feet: Vec3) -> Vec3 {
        ((self.index.as_vec3() + 0.5) * self.width()).with_y(feet.y)
    }
}

fn ground_index(feet: Vec3, width: f32) -> IVec3 {
    Vec3::new(feet.x / width, feet.y + HEIGHT_SHIFT, feet.z / width).floor().as_ivec3()
}

/// Notices when a run enters another cell.
#[derive(Default)]
pub struct CellWatch {
    fine: Option<Cell>,
    wide: Option<Cell>,
}

impl CellWatch {
    pub fn starting_in(cell: Cell) -> Self {
        Self { fine: None, wide: Some(cell) }
    }

    pub fn entered(&mut self, runner: &Runner) -> Option<Cell> {
        let fine = Cell::of(runner);
        if self.fine.replace(fine) == Some(fine) {
            return None;
        }
        let wide = fine.widened(runner.stage);
        (self.wide.replace(wide) != Some(wide)).then_some(wide)
    }
}
