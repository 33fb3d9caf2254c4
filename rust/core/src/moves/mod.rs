//! The ways that the body moves, one to a file, and the order in which they win.

mod air;
mod climb;
mod drift;
mod external;
mod flight;
mod glide;
mod ground;
mod interface;
mod jump;
mod mantle;
mod registry;
mod rumble;
mod script;
mod seat;
mod slide;
mod stomp;
mod stroke;
mod swim;
mod swing;
mod wall_run;
mod wall_slide;
mod zipline;

pub(crate) use self::interface::{Constraint, Driven, Notice};
pub use self::script::ScriptOffer;
pub use self::seat::SeatPlace;

// In each tick, the move with the highest priority among those that offer drives the body.
// A row that gives an id and a name also defines its state. Ids reach network packets, so they never change.
registry::register! {
    seat: seat::Seat, 1100 => Seated(9, "seated");
    external: external::External, 1000 => External(7, "external");
    mantle: mantle::Mantle, 510 => Climb;
    zipline: zipline::Zipline, 505 => Zipline(11, "zipline");
    climb: climb::Climb, 500 => Climb(6, "climb");
    jump: jump::Jump, 400 => Airborne;
    swim: swim::Swim, 320 => Swim(12, "swim");
    slide: slide::Slide, 310 => Slide(10, "slide");
    ground: ground::Ground, 300 => Grounded(0, "grounded");
    stomp: stomp::Stomp, 200 => Stomp(4, "stomp");
    wall_run: wall_run::WallRun, 110 => WallRun(2, "wall_run");
    wall_slide: wall_slide::WallSlide, 100 => WallSlide(3, "wall_slide");
    drift: drift::Drift, 60 => Airborne;
    glide: glide::Glide, 50 => Glide(13, "glide");
    swing: swing::Swing, 0 => Swing(5, "swing");
    air: air::Air, -1 => Airborne(1, "airborne");
    // Its priority is the script's own.
    script: script::Script, 0 => Script(8, "script");
}
