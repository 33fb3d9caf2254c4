//! Reads a level that is to be played.

use std::path::Path;

use anyhow::anyhow;
use freerun_map::{Level, Options, Problem, Space, read_file};

use crate::Usage;

#[derive(clap::Args)]
pub struct LevelArgs {
    /// Map units in a metre
    #[arg(long, value_name = "UNITS", default_value_t = Space::default().units_per_metre, value_parser = crate::check::scale)]
    units_per_metre: f64,
    /// Leave out the brushes of the entities with this targetname or class, such as a door that will be open
    #[arg(long, value_name = "NAME")]
    without: Vec<String>,
}

impl LevelArgs {
    pub fn read(&self, path: &Path) -> anyhow::Result<Level> {
        let options = Options { space: Space { units_per_metre: self.units_per_metre }, ..Options::default() };
        let mut level = read_file(path)
            .and_then(|bytes| Level::read(&bytes, &options))
            .map_err(|problem| anyhow!("{}:{}: {}", path.display(), problem.line, problem.message))?;
        for name in &self.without {
            let found = freerun_reach::entities_called(&level, name);
            if found.is_empty() {
                let name = Problem::quote(name);
                return Err(Usage(format!("--without: no entity has the `targetname` or class {name}")).into());
            }
            for index in found {
                level.entities[index].brushes.clear();
                level.entities[index].patches.clear();
            }
        }
        Ok(level)
    }
}
