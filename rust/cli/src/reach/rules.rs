//! The arguments that say what the player is, and may do.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Context;
use freerun_core::tuning::Tuning;
use freerun_map::{Problem, decode, parse_flag, read_file};
use freerun_reach::Rules;

use crate::Usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Player")]
pub struct RuleArgs {
    /// A FreerunTuning that was saved as a .tres file
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// Set a tuning value or a switch, as in jump_height=1.5 or can_sprint=true; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// The player has no grapples
    #[arg(long)]
    no_grapples: bool,
    /// Straight down, in m/s²
    #[arg(long, default_value_t = Rules::default().gravity, value_parser = within(0.1..=200.0))]
    gravity: f32,
    /// The project's physics ticks a second
    #[arg(long, value_name = "HZ", default_value_t = Rules::default().tick_rate, value_parser = clap::value_parser!(u32).range(10..=1000))]
    tick_rate: u32,
    /// That of the player's XROrigin3D
    #[arg(long, value_name = "SCALE", default_value_t = Rules::default().world_scale, value_parser = within(0.01..=100.0))]
    world_scale: f32,
}

fn within(range: RangeInclusive<f32>) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("must be a number from {} to {}", range.start(), range.end()))
    }
}

impl RuleArgs {
    pub fn read(&self) -> anyhow::Result<Rules> {
        let Self { gravity, tick_rate, world_scale, .. } = *self;
        let mut rules = Rules { has_grapples: !self.no_grapples, gravity, tick_rate, world_scale, ..Rules::default() };
        if let Some(path) = &self.tuning {
            read_tuning(path, &mut rules).with_context(|| format!("can't read the tuning {}", path.display()))?;
        }
        for pair in &self.set {
            let split = pair.split_once('=').ok_or_else(|| format!("{} is not NAME=VALUE", Problem::quote(pair)));
            let done = split.and_then(|(name, value)| set(&mut rules, name.trim(), value));
            done.map_err(|cause| Usage(format!("--set: {cause}")))?;
        }
        Ok(rules)
    }
}

fn set(rules: &mut Rules, name: &str, value: &str) -> Result<(), String> {
    if let Some(switch) = rules.abilities.switch(name) {
        *switch = parse_flag(value).ok_or_else(|| format!("{name} must be true or false"))?;
    } else if let Some(field) = Tuning::FIELDS.iter().find(|field| field.name == name) {
        let value = within(field.least..=field.most)(value).map_err(|cause| format!("{name} {cause}"))?;
        (field.set)(&mut rules.tuning, value);
    } else {
        return Err(format!("there is no tuning value or switch called {}", Problem::quote(name)));
    }
    Ok(())
}

/// Godot's text format lists, after `[resource]`, each value that differs from its default.
fn read_tuning(path: &Path, rules: &mut Rules) -> anyhow::Result<()> {
    let bytes = read_file(path).map_err(|problem| anyhow::anyhow!(problem.message))?;
    let text = decode(&bytes);
    let is_tuning = |line: &str| line.starts_with("[gd_resource") && line.contains("type=\"FreerunTuning\"");
    anyhow::ensure!(text.lines().any(is_tuning), "it is not a FreerunTuning in Godot's text format (.tres)");
    for (number, line) in (1..).zip(text.lines()).skip_while(|(_, line)| line.trim() != "[resource]") {
        let Some((name, value)) = line.split_once('=').map(|(name, value)| (name.trim(), value)) else { continue };
        // The rest are a resource's own, such as its name, or those of a script that extends it.
        if Tuning::FIELDS.iter().any(|field| field.name == name) {
            set(rules, name, value).map_err(|cause| anyhow::anyhow!("line {number}: {cause}"))?;
        }
    }
    Ok(())
}
