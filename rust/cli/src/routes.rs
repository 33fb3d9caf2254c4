//! The part of `freerun check` that concerns enemies' routes.

use std::path::{Path, PathBuf};

use anyhow::Context;
use freerun_map::{Level, Problem};
use freerun_routes::{Clearance, level_problems};
use freerun_sim::level::LevelWorld;

use crate::svg;

// The defaults are FreerunRouteGraph's.
#[derive(clap::Args)]
#[command(next_help_heading = "Routes")]
pub struct RouteArgs {
    /// Draw the level from above, with its routes and their problems
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The radius of the capsule that must clear the level
    #[arg(long, value_name = "METRES", default_value_t = Clearance::default().radius, value_parser = metres)]
    walker_radius: f32,
    /// The height of that capsule
    #[arg(long, value_name = "METRES", default_value_t = Clearance::default().height, value_parser = metres)]
    walker_height: f32,
    /// The highest step that walkers take
    #[arg(long, value_name = "METRES", default_value_t = Clearance::default().step_height, value_parser = metres)]
    step_height: f32,
    /// Keep the route nodes' own heights instead of following the ground
    #[arg(long)]
    fly: bool,
}

fn metres(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&metres: &f32| metres > 0.0 && metres.is_finite()).ok_or("must be a number above 0")
}

/// The routes' problems. Also draws the picture, if one is wanted.
pub fn check(args: &RouteArgs, path: &Path, level: &Level, world: &LevelWorld) -> anyhow::Result<Vec<Problem>> {
    let clearance = Clearance {
        radius: args.walker_radius,
        height: args.walker_height,
        step_height: args.step_height,
        fly: args.fly,
        // Lanes take only what room there is, so they matter to the picture alone.
        spread: if args.svg.is_some() { Clearance::default().spread } else { 0.0 },
        ..Clearance::default()
    };
    let network = freerun_sim::routes::bake(level, world, &clearance);
    if let Some(file) = &args.svg {
        crate::picture::check_path(file, path)?;
        let picture = svg::draw(level, &network, clearance.height);
        std::fs::write(file, picture).with_context(|| format!("could not write {}", file.display()))?;
    }
    Ok(level_problems(level, network.graph(), network.problems()))
}
