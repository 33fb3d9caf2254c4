//! A search's report, for people. Places are in the map's axes and units, as TrenchBroom shows them.

use freerun_map::Space;
use freerun_reach::report::{Escape, GoalReport, Report, Run, Skip, Trap};
use glam::Vec3;

use crate::report::counted;

/// Of escapes, and of traps, this many are listed.
pub const LISTED: usize = 10;

pub fn describe(report: &Report, space: Space) -> String {
    let mut lines = Vec::new();
    let mut add = |line: String, run: Option<&Run>| {
        lines.push(line);
        lines.extend(run.and_then(|run| run.replay.as_ref()).map(|path| format!("    replay: {path}")));
    };
    for it in &report.goals {
        add(goal(it, space), it.run.as_ref().or(it.closest.as_ref().and_then(|closest| closest.run.as_ref())));
    }
    report.skips.iter().for_each(|it| add(skip(it), Some(&it.run)));
    report.escapes.iter().take(LISTED).for_each(|it| add(escape(it, space), it.run.as_ref()));
    report.traps.iter().take(LISTED).for_each(|it| add(trap(it, space), it.run.as_ref()));
    let unlisted = report.escapes.len().saturating_sub(LISTED) + report.traps.len().saturating_sub(LISTED);
    if unlisted > 0 {
        lines.push(format!("and {unlisted} more such places, which --json lists"));
    }
    lines.extend(report.not_modelled.iter().map(|note| format!("not modelled: {note}")));
    if report.goals.is_empty() {
        lines.push("The map has no goals: add a `trigger_checkpoint`, or name an entity with --goal.".into());
    }
    lines.extend([String::new(), summary(report), effort(report)]);
    if !report.is_success() {
        lines.push("Not reached means not found within the budget. It is no proof: --time searches for longer.".into());
    }
    // A map's text must not drive the terminal.
    lines.into_iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
}

fn place(point: Vec3, space: Space) -> String {
    // Adding 0 turns -0 into 0.
    let [x, y, z] = [point.z, point.x, point.y].map(|metres| (f64::from(metres) * space.units_per_metre).round() + 0.0);
    format!("({x} {y} {z})")
}

fn how(run: &Run) -> String {
    let by = if run.moves.is_empty() { String::new() } else { format!(" by {}", run.moves.join(", ")) };
    let doubt = if run.sturdiness < 1.0 { " (narrowly: it may miss in Godot)" } else { "" };
    format!("in {:.1} s{by}{doubt}", run.seconds)
}

pub fn goal(goal: &GoalReport, space: Space) -> String {
    let name = &goal.name;
    match (&goal.run, &goal.closest) {
        (Some(run), _) => format!("reached: {name} {}", how(run)),
        (None, Some(closest)) => format!(
            "NOT REACHED: {name} (line {}) was not found within the budget; the closest was {:.2} m short, at {}",
            goal.line,
            closest.distance,
            place(closest.position, space)
        ),
        (None, None) => format!("NOT REACHED: {name}"),
    }
}

pub fn skip(skip: &Skip) -> String {
    format!("can be skipped: {}, on a way to {} {}", skip.checkpoint, skip.to, how(&skip.run))
}

pub fn escape(escape: &Escape, space: Space) -> String {
    let others = match escape.points.len() - 1 {
        0 => String::new(),
        count => format!(" and {} near it", counted(count, "spot", "spots")),
    };
    format!("out of the level: a fall from {}{others} meets no floor or kill volume", place(escape.position, space))
}

pub fn trap(trap: &Trap, space: Space) -> String {
    let area: f32 = trap.patches.iter().map(|patch| patch.width.powi(2)).sum();
    let goals = if trap.goals.is_empty() { String::new() } else { format!(", which has {}", trap.goals.join(", ")) };
    format!("no way back: none was found from about {area:.0} m² at {}{goals}", place(trap.position, space))
}

pub fn summary(report: &Report) -> String {
    let reached = report.goals.iter().filter(|goal| goal.reached).count();
    format!(
        "{reached} of {} reached, {} skipped, {} out of the level, {} with no way back",
        counted(report.goals.len(), "goal", "goals"),
        counted(report.skips.len(), "checkpoint", "checkpoints"),
        counted(report.escapes.len(), "way", "ways"),
        counted(report.traps.len(), "place", "places"),
    )
}

fn effort(report: &Report) -> String {
    let search = report.search;
    let places = counted(search.places, "place", "places");
    let extent = if search.explored { "all explored" } else { "not all explored (--time searches for longer)" };
    let cut = if search.timed_out { ", limited by the clock" } else { "" };
    format!("Seed {}: {} ticks in {:.1} s{cut}; {places}, {extent}", search.seed, search.ticks, search.seconds)
}
