//! Runs one scenario at every tick rate, on both kinds of geometry and in a tilted world, and compares the results.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::{env, fmt};

use freerun_harness::extremes::Extremes;

use super::Stage;
use super::engine::Engine;
use super::tilt::Tilted;

const RATES: [u32; 4] = [60, 72, 90, 120];
/// Measures agree within this share, or within what one tick at the slowest rate can change.
const AGREEMENT: f32 = 0.03;

#[derive(Clone, Copy)]
pub struct Scenario {
    pub name: &'static str,
    pub play: fn(&mut Stage),
}

/// Lists a suite's scenarios.
#[macro_export]
macro_rules! scenarios {
    ($($name:ident),+ $(,)?) => {
        pub const SCENARIOS: &[$crate::stage::matrix::Scenario] =
            &[$($crate::stage::matrix::Scenario { name: concat!(module_path!(), "::", stringify!($name)), play: $name }),+];
    };
}

pub struct Measure {
    pub name: &'static str,
    pub value: f32,
    /// How fast it changes, for each second.
    pub per_second: f32,
}

thread_local! {
    static FAILURE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Failed assertions are reported once, with their tick rate and geometry.
pub fn keep_panics_quiet() {
    panic::set_hook(Box::new(|panic| FAILURE.set(panic.to_string().replace('\n', " "))));
}

/// One of the worlds that a scenario is played in.
#[derive(Clone, Copy)]
pub struct Case {
    pub rate: u32,
    pub mesh: bool,
    pub is_tilted: bool,
}

impl fmt::Display for Case {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (geometry, tilt) = (if self.mesh { "mesh" } else { "convex" }, if self.is_tilted { ",tilted" } else { "" });
        write!(out, "{},{geometry}{tilt}", self.rate)
    }
}

/// Rates take the two geometries in turn, and one is played in a tilted world.
const USUAL: [&str; 4] = ["60,mesh", "72,convex,tilted", "90,mesh", "120,convex"];
/// For an engine that has the time.
const ALSO: [&str; 1] = ["72,convex"];

/// `FREERUN_CASES` may be `all`, `tilted`, or one case such as `60,mesh` or `90,convex,tilted`.
fn cases(is_quick: bool) -> Vec<Case> {
    let wanted = env::var("FREERUN_CASES").ok();
    let all = RATES.into_iter().flat_map(|rate| {
        [true, false].into_iter().flat_map(move |mesh| [false, true].map(|is_tilted| Case { rate, mesh, is_tilted }))
    });
    let is_wanted = |case: &Case| match wanted.as_deref() {
        None => USUAL.iter().chain(ALSO.iter().filter(|_| is_quick)).any(|name| *name == case.to_string()),
        Some("all") => true,
        Some("tilted") => case.is_tilted,
        Some(name) => name == case.to_string(),
    };
    let cases: Vec<_> = all.filter(is_wanted).collect();
    assert!(!cases.is_empty(), "FREERUN_CASES names no case");
    cases
}

fn play(scenario: Scenario, engine: &mut dyn Engine, case: Case) -> Vec<Measure> {
    let mut stage = Stage::new(engine, case);
    (scenario.play)(&mut stage);
    stage.finish()
}

/// `FREERUN_MEASURES=1` prints each measure's range.
pub fn run(scenario: Scenario, engine: &mut dyn Engine) -> Result<(), String> {
    let (mut failures, mut measures) = (Vec::new(), Vec::new());
    for case in cases(engine.is_quick()) {
        let played = panic::catch_unwind(AssertUnwindSafe(|| {
            if case.is_tilted { play(scenario, &mut Tilted::new(engine), case) } else { play(scenario, engine, case) }
        }));
        match played {
            Ok(found) => measures.extend(found),
            Err(_) => failures.push(format!("{case}: {}", FAILURE.take())),
        }
    }

    measures.sort_by_key(|measure| measure.name);
    for same in measures.chunk_by(|a, b| a.name == b.name) {
        let values: Vec<_> = same.iter().map(|measure| measure.value).collect();
        let (least, most) = (*values.iter().smallest(), *values.iter().largest());
        let allowed = (AGREEMENT * least.abs().max(most.abs())).max(same[0].per_second * 1.001 / RATES[0] as f32);
        if most - least > allowed || values.iter().any(|value| !value.is_finite()) {
            failures.push(format!("{} differs between cases: {values:?}", same[0].name));
        }
        if env::var_os("FREERUN_MEASURES").is_some() {
            println!("{}: {} from {least} to {most}", scenario.name, same[0].name);
        }
    }
    if failures.is_empty() { Ok(()) } else { Err(failures.join("\n")) }
}
