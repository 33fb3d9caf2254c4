use std::rc::Rc;

use freerun_map::{Options, Problem};
use freerun_routes::{Job, Pacer};
use godot::classes::{Engine, Os};
use godot::prelude::*;

use super::recipe::{Progress, Recipe};
use super::scene;
use super::settings::FreerunMapSettings;
use crate::background;
use crate::deferred::emit_signal;
use crate::support::{Loose, in_editor};

type Outcome = (Option<Loose<Node3D>>, Vec<Problem>);

/// Builds a TrenchBroom `.map` while the game runs, just as the editor imports one.
///
/// Call it on the main thread.
///
/// [codeblock]
/// var builder := FreerunMapBuilder.new()
/// builder.build_in_background("user://levels/tower.map", self)
/// var level: Node3D = await builder.finished
/// [/codeblock]
#[derive(GodotClass)]
#[class(tool, init, base = RefCounted)]
pub struct FreerunMapBuilder {
    /// If empty, the resource that the project setting `freerun/map/default_settings` names is used.
    #[var]
    settings: Option<Gd<FreerunMapSettings>>,
    problems: Vec<Problem>,
    running: Option<Running>,
    base: Base<RefCounted>,
}

/// A build in the background.
struct Running {
    /// `None` while it runs, since users' scripts may then call the builder.
    job: Option<Job<Outcome>>,
    progress: Rc<Progress>,
    is_cancelled: bool,
    /// So that the build goes on when its caller lets go of the builder.
    _builder: Gd<FreerunMapBuilder>,
}

#[godot_api]
impl FreerunMapBuilder {
    /// Emitted in each frame of [method build_in_background] with the share that is done, which ends at 1.
    #[signal]
    fn progressed(done: f64);

    /// Emitted when [method build_in_background] ends. [param level] is `null` if it failed or was cancelled.
    #[signal]
    fn finished(level: Option<Gd<Node3D>>);

    /// Returns the level, not yet in the tree, or `null` if the file can't be read. Either way,
    /// [method get_problems] says what was wrong.
    #[func(gd_self)]
    fn build(mut this: Gd<Self>, path: GString) -> Option<Gd<Node3D>> {
        // Users' scenes run their own code while they are made, so nothing stays borrowed.
        let (root, problems) = job(&path, recipe(&this, &path), false).finish();
        this.bind_mut().problems = problems;
        root.map(Loose::keep)
    }

    /// Starts a build that takes a little of each frame, and ends with [signal finished].
    ///
    /// Adding a large level to the tree would stall a frame too. So, given a [param parent], the level becomes its child
    /// piece by piece: the scenery first, and then each other entity after its targets.
    #[func(gd_self)]
    fn build_in_background(mut this: Gd<Self>, path: GString, parent: Option<Gd<Node>>) {
        let Some(signals) = driving_signals(&this).filter(|_| this.bind().running.is_none()) else {
            return godot_error!("{path} was not built: the builder is busy with another map, or has no scene tree.");
        };
        let progress = Rc::<Progress>::default();
        let spread = |recipe: Recipe| Recipe {
            cutting: recipe.cutting.for_background(),
            // The game needs the other cores.
            options: Options { uses_thread: false, ..recipe.options },
            progress: progress.clone(),
            parent,
            ..recipe
        };
        let job = Some(job(&path, recipe(&this, &path).map(spread), true));
        let running = Running { job, progress, is_cancelled: false, _builder: this.clone() };
        this.bind_mut().running = Some(running);
        for (signal, method) in signals {
            signal.connect(&method);
        }
    }

    /// Stops the build in the background, if there is one, and frees what it has made.
    #[func(gd_self)]
    fn cancel(mut this: Gd<Self>) {
        let job = this.bind_mut().running.as_mut().and_then(|running| {
            running.is_cancelled = true;
            running.job.take()
        });
        if job.is_some() {
            drop(job);
            Self::end(this, cancelled());
        }
    }

    /// The last build's problems, each with a `severity` (`"warning"` or `"error"`), a `line` and a
    /// `message`.
    #[func]
    fn get_problems(&self) -> Array<VarDictionary> {
        let entry = |problem: &Problem| {
            vdict! { "severity" => problem.severity.name(), "line" => problem.line, "message" => problem.message.as_str() }
        };
        self.problems.iter().map(entry).collect()
    }

    #[func(gd_self)]
    fn _advance(mut this: Gd<Self>) {
        let Some(job) = this.bind_mut().running.as_mut().and_then(|running| running.job.take()) else { return };
        let result = background::within_budget(|deadline| job.run_until(deadline));
        let Some(running) = this.bind_mut().running.take() else { return };
        match result {
            _ if running.is_cancelled => {
                drop(result);
                Self::end(this, cancelled());
            }
            Ok(outcome) => Self::end(this, outcome),
            Err(job) => {
                let done = running.progress.done();
                this.bind_mut().running = Some(Running { job: Some(job), ..running });
                emit_signal(this, &"progressed".into(), vslice![done]);
            }
        }
    }
}

impl FreerunMapBuilder {
    fn end(mut this: Gd<Self>, (root, problems): Outcome) {
        for (signal, method) in driving_signals(&this).into_iter().flatten() {
            signal.disconnect(&method);
        }
        this.bind_mut().running = None;
        this.bind_mut().problems = problems;
        // Nobody could free a level that nobody hears of.
        let is_wanted = |root: &Loose<Node3D>| root.node().get_parent().is_some() || this.has_connections("finished");
        let level = root.filter(is_wanted).map(Loose::keep);
        if level.is_some() {
            emit_signal(this.clone(), &"progressed".into(), vslice![1.0]);
        }
        emit_signal(this, &"finished".into(), vslice![level.filter(Gd::is_instance_valid)]);
    }
}

/// What moves a build on, and what stops it when the game quits.
fn driving_signals(builder: &Gd<FreerunMapBuilder>) -> Option<[(Signal, Callable); 2]> {
    let tree = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?;
    Some([
        (Signal::from_object_signal(&tree, "process_frame"), builder.callable("_advance")),
        (Signal::from_object_signal(&tree.get_root()?, "tree_exiting"), builder.callable("cancel")),
    ])
}

fn cancelled() -> Outcome {
    (None, vec![Problem::error(1, "the build was cancelled")])
}

fn recipe(builder: &Gd<FreerunMapBuilder>, path: &GString) -> Result<Recipe, String> {
    let settings = builder.bind().settings.clone();
    settings.map_or_else(FreerunMapSettings::project_default, Ok)?.bind().recipe(path)
}

fn job(path: &GString, recipe: Result<Recipe, String>, is_spread: bool) -> Job<Outcome> {
    let path = path.clone();
    Job::new(background::spawn, async move |pacer: &Pacer| {
        let (root, problems) = match build(recipe, is_spread, pacer).await {
            Ok((root, problems)) => (Some(root), problems),
            Err(problem) => (None, vec![problem]),
        };
        // In the editor, the importer reports a failure, as an error.
        if root.is_some() || !in_editor() {
            log_as_warnings(&path, &problems, pacer).await;
        }
        (root.filter(Loose::is_valid), problems)
    })
}

async fn build(
    recipe: Result<Recipe, String>,
    is_spread: bool,
    pacer: &Pacer,
) -> Result<(Loose<Node3D>, Vec<Problem>), Problem> {
    let mut recipe = recipe.map_err(|cause| Problem::error(1, format!("bad map settings: {cause}")))?;
    let obstacle = match Os::singleton().has_feature("editor") {
        false => Some("an exported game can't unwrap meshes"),
        true => is_spread.then_some("unwrapping can't be spread over frames"),
    };
    let no_lightmap = obstacle.filter(|_| recipe.lightmap_texel.take().is_some());
    let (root, mut problems) = scene::build(recipe, pacer).await?;
    if let Some(obstacle) = no_lightmap {
        problems.insert(0, Problem::warning(1, format!("made no lightmap UVs: {obstacle}")));
    }
    Ok((root, problems))
}

async fn log_as_warnings(path: &GString, problems: &[Problem], pacer: &Pacer) {
    const MAX_LOGGED: usize = 20;
    for problem in problems.iter().take(MAX_LOGGED) {
        pacer.pause().await;
        godot_warn!("{path}:{}: {}", problem.line, problem.message);
    }
    if problems.len() > MAX_LOGGED {
        godot_warn!("{path}: and {} more problems", problems.len() - MAX_LOGGED);
    }
}
