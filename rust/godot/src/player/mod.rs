//! `FreerunPlayer`: it reads the engine, steps the core once, and writes the result back.

// What the player is made of. None of these knows the player's class.
mod arc;
mod feet;
mod grabbing;
mod held_props;
mod input;
mod move_list;
mod overlay;
mod parts;
mod presence;
mod replay;
mod torso;
mod tuning;

// The class, and what it does.
mod api;
mod fingers;
mod frame;
mod node;
mod opponent;
mod panels;
#[cfg(debug_assertions)]
mod probe;
mod script_move;
mod scripts;
mod signals;
mod tick;
mod wearer;

pub use self::node::FreerunPlayer;
pub use self::tuning::FreerunTuning;
