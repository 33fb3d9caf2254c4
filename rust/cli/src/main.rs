//! The `freerun` command.

mod check;
mod level;
mod picture;
mod reach;
mod replay;
mod report;
mod routes;
mod svg;
mod trenchbroom;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::Parser;

/// Tools for Freerun levels and recordings. None of them needs Godot.
#[derive(Parser)]
#[command(name = "freerun", version)]
enum Command {
    Check(check::Args),
    Reach(reach::Args),
    Replay(replay::Args),
    Trenchbroom(trenchbroom::Args),
}

/// A mistake in the arguments that shows only once files have been read.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(String);

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Check(args) => check::run(&args),
        Command::Reach(args) => reach::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Trenchbroom(args) => trenchbroom::run(&args),
    };
    outcome.unwrap_or_else(|error| {
        let cause = error.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
        if cause != Some(ErrorKind::BrokenPipe) {
            eprintln!("error: {error:#}");
        }
        if error.is::<Usage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
    })
}
