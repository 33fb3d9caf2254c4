//! The editor's button for `freerun reach`. It calls the command, which keeps Rapier out of every shipped game.

mod arguments;
mod drawing;
mod job;
mod plugin;
mod settings;
