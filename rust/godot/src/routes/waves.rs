//! Sends enemies in waves.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::Instant;

use freerun_routes::{Difficulty, EnemyId, SpawnError, Wave, WaveEvent, Waves};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::crowd::FreerunCrowd;
use super::graph::FreerunRouteGraph;
use super::subscription::Urgency;
use super::support::Refusal;
use super::walker::FreerunWalker;
use crate::background;
use crate::deferred::{Emitter, defer};
use crate::support::{Weak, in_editor, refuse, strings};

/// This many walkers of a wave may set off together, however long their scenes take to make.
const WALKERS_AT_ONCE: u32 = 8;
const NO_ENEMIES: &str = "neither `crowd` nor `walker_scene` is set";
const NOT_A_WALKER: &str = "the root of `walker_scene` is not a FreerunWalker";

/// How many waves a [FreerunWaveSpawner] sends, and how they grow.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct FreerunDifficulty {
    /// With 0 they never end.
    #[export(range = (0.0, 100.0, 1.0, or_greater))]
    #[init(val = Difficulty::default().waves as i32)]
    waves: i32,
    /// Enemies in the first wave.
    #[export(range = (1.0, 1000.0, 1.0, or_greater))]
    #[init(val = Difficulty::default().first_wave_size as i32)]
    first_wave_size: i32,
    /// Enemies added by each later wave.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[init(val = Difficulty::default().size_growth as i32)]
    size_growth: i32,
    /// Added by each later wave, as a share of the first wave's speed.
    #[export(range = (0.0, 100.0, 1.0, or_greater, suffix = "%"))]
    #[init(val = Difficulty::default().speed_growth_percent)]
    speed_growth_percent: f32,
    /// Added by each later wave, as a share of the first wave's health.
    #[export(range = (0.0, 100.0, 1.0, or_greater, suffix = "%"))]
    #[init(val = Difficulty::default().health_growth_percent)]
    health_growth_percent: f32,
    /// Between the enemies of a wave. With 0 they set off as fast as frames allow.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "s"))]
    #[init(val = Difficulty::default().spawn_interval)]
    spawn_interval: f32,
    /// Between waves.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[init(val = Difficulty::default().rest_seconds)]
    rest_seconds: f32,
    /// Whether the rest begins when a wave is gone, or as soon as all of it has set off.
    #[export]
    #[init(val = Difficulty::default().wait_for_clear)]
    wait_for_clear: bool,
    base: Base<Resource>,
}

impl FreerunDifficulty {
    fn values(&self) -> Difficulty {
        let count = |value: i32| value.max(0).unsigned_abs();
        Difficulty {
            waves: count(self.waves),
            first_wave_size: count(self.first_wave_size),
            size_growth: count(self.size_growth),
            speed_growth_percent: self.speed_growth_percent,
            health_growth_percent: self.health_growth_percent,
            spawn_interval: self.spawn_interval,
            rest_seconds: self.rest_seconds,
            wait_for_clear: self.wait_for_clear,
        }
    }
}

enum Member {
    /// Those before the first id are known to be gone.
    Crowd(Weak<FreerunCrowd>, Range<EnemyId>),
    Walker(Weak<FreerunWalker>),
}

impl Member {
    fn is_alive(&mut self) -> bool {
        match self {
            Self::Crowd(crowd, ids) => {
                let crowd = crowd.as_ref().map(Gd::bind);
                ids.start =
                    crowd.and_then(|crowd| ids.clone().find(|&id| crowd.enemy(id).is_some())).unwrap_or(ids.end);
                !ids.is_empty()
            }
            Self::Walker(walker) => walker.as_ref().is_some_and(|walker| !walker.bind().done),
        }
    }
}

#[derive(Default)]
struct Run {
    waves: Waves,
    /// With their waves' numbers, oldest first.
    members: VecDeque<(u32, Member)>,
}

/// Sends enemies in waves that grow as a [FreerunDifficulty] says: into a [FreerunCrowd], or as copies of a
/// [FreerunWalker] scene.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct FreerunWaveSpawner {
    /// Empty gives the defaults. A change takes effect while the waves run.
    #[export]
    difficulty: Option<Gd<FreerunDifficulty>>,
    /// The crowd to spawn into.
    #[export]
    #[var(get, set)]
    crowd: PhantomVar<Option<Gd<FreerunCrowd>>>,
    /// Used when there is no [member crowd]: a scene whose root is a [FreerunWalker]. The copies become children of
    /// this node.
    #[export]
    walker_scene: Option<Gd<PackedScene>>,
    /// The routes for those walkers. Leave it empty to use the scene's only graph, such as a map's.
    #[export]
    #[var(get, set)]
    graph: PhantomVar<Option<Gd<FreerunRouteGraph>>>,
    /// Starts the first wave as soon as the scene runs.
    #[export]
    autostart: bool,
    chosen_crowd: Weak<FreerunCrowd>,
    chosen_graph: Weak<FreerunRouteGraph>,
    run: Option<Run>,
    wave: u32,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunWaveSpawner {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::READY if !in_editor() && self.autostart && self.run.is_none() => self.start(),
            NodeNotification::INTERNAL_PHYSICS_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        strings(match (self.chosen_crowd.get(), &self.walker_scene) {
            (None, None) => Some("Set `crowd` or `walker_scene`, or there is nothing to spawn."),
            (Some(_), Some(_)) => Some("`walker_scene` is not used while `crowd` is set."),
            _ => None,
        })
    }
}

#[godot_api]
impl FreerunWaveSpawner {
    /// A wave of `size` enemies begins. The first is wave 1.
    #[signal]
    fn wave_started(wave: i64, size: i64);
    /// Every enemy of this wave and those before it has died, arrived or been removed.
    #[signal]
    fn wave_cleared(wave: i64);
    /// The last wave is cleared.
    #[signal]
    fn finished();
    /// A copy of [member walker_scene] has set off.
    #[signal]
    fn walker_spawned(walker: Gd<FreerunWalker>);

    #[func]
    fn get_crowd(&self) -> Option<Gd<FreerunCrowd>> {
        self.chosen_crowd.get()
    }

    #[func]
    fn set_crowd(&mut self, crowd: Option<Gd<FreerunCrowd>>) {
        self.chosen_crowd = Weak::to(crowd.as_ref());
    }

    #[func]
    fn get_graph(&self) -> Option<Gd<FreerunRouteGraph>> {
        self.chosen_graph.get()
    }

    #[func]
    fn set_graph(&mut self, graph: Option<Gd<FreerunRouteGraph>>) {
        self.chosen_graph = Weak::to(graph.as_ref());
    }

    /// Begins again from the first wave. Enemies already on their way stay, and no longer count.
    #[func]
    fn start(&mut self) {
        (self.run, self.wave) = (Some(Run::default()), 0);
        self.base_mut().set_physics_process_internal(!in_editor());
    }

    /// Sends no more enemies.
    #[func]
    fn stop(&mut self) {
        self.run = None;
    }

    /// True from [method start] until [signal finished], [method stop] or an error.
    #[func]
    fn is_running(&self) -> bool {
        self.run.is_some()
    }

    /// The number of the latest wave; 0 before the first.
    #[func]
    fn get_wave(&self) -> i64 {
        self.wave.into()
    }
}

impl FreerunWaveSpawner {
    fn tick(&mut self) {
        let seconds = self.base().get_physics_process_delta_time() as f32;
        let Some(run) = &mut self.run else {
            return self.base_mut().set_physics_process_internal(false);
        };
        run.waves.pass(seconds);
        if self.peek().is_some() {
            // Spawning runs the game's scripts, which must find this node unborrowed.
            defer(&self.to_gd(), Self::run_due_events);
        }
    }

    /// The next event, and the state of the waves after it.
    fn peek(&mut self) -> Option<(WaveEvent, Waves)> {
        let run = self.run.as_mut()?;
        while run.members.pop_front_if(|(_, member)| !member.is_alive()).is_some() {}
        let oldest_alive = run.members.front().map(|(wave, _)| *wave);
        if run.waves.is_waiting(oldest_alive) {
            return None;
        }
        let difficulty = self.difficulty.as_ref().map(|difficulty| difficulty.bind().values()).unwrap_or_default();
        let mut waves = run.waves.clone();
        Some((waves.next_event(&difficulty, oldest_alive)?, waves))
    }

    fn next_event(&mut self) -> Option<WaveEvent> {
        let (event, waves) = self.peek()?;
        self.wave = waves.number();
        self.run.as_mut()?.waves = waves;
        if event == WaveEvent::Finished {
            self.run = None;
        }
        Some(event)
    }

    fn run_due_events(mut this: Gd<Self>) {
        while this.is_instance_valid() {
            let Some(event) = this.bind_mut().next_event() else {
                return;
            };
            match event {
                WaveEvent::Started(wave) => _ = this.emit_signal("wave_started", vslice![wave.number, wave.size]),
                WaveEvent::Cleared(wave) => _ = this.emit_signal("wave_cleared", vslice![wave]),
                WaveEvent::Finished => {
                    // A handler that starts again is served from the next tick.
                    this.emit_signal("finished", &[]);
                    return;
                }
                WaveEvent::Due(wave, count) => Self::send(this.clone(), &wave, count),
            }
        }
    }

    fn send(mut this: Gd<Self>, wave: &Wave, count: u32) {
        let (crowd, scene) = (this.bind().chosen_crowd.get(), this.bind().walker_scene.clone());
        if let Some(mut crowd) = crowd {
            let spawn = crowd.bind().new_enemy(0.0, Some(wave));
            let added = crowd.bind_mut().add(count as usize, &spawn, Urgency::Soon);
            match added {
                Ok(ids) => {
                    this.bind_mut().carry_over(count - ids.clone().count() as u32);
                    this.bind_mut().add_member(wave, Member::Crowd(Weak::to(Some(&crowd)), ids));
                }
                Err(why) => this.bind_mut().postpone_or_give_up(count, why),
            }
            return FreerunCrowd::flush(crowd);
        }
        let Some(scene) = scene else {
            return this.bind_mut().give_up(NO_ENEMIES);
        };
        background::within_budget(|deadline| {
            for left in (1..=count).rev() {
                if count - left >= WALKERS_AT_ONCE && Instant::now() >= deadline {
                    return this.bind_mut().carry_over(left);
                }
                if !Self::send_walker(&mut this, &scene, wave, left) {
                    return;
                }
            }
        });
    }

    /// False if no more should follow. The scene's scripts run in here, and may free or stop anything.
    fn send_walker(this: &mut Gd<Self>, scene: &Gd<PackedScene>, wave: &Wave, left: u32) -> bool {
        let mut walker = match scene.instantiate().map(Gd::try_cast::<FreerunWalker>) {
            Some(Ok(walker)) => walker,
            other => {
                other.and_then(Result::err).into_iter().for_each(Gd::free);
                this.bind_mut().give_up(NOT_A_WALKER);
                return false;
            }
        };
        walker.bind_mut().set_graph(this.bind().chosen_graph.get());
        this.add_child(&walker);
        if !(this.is_instance_valid() && walker.is_instance_valid()) {
            return false;
        }
        let started = walker.bind_mut().set_off(Some(wave), Urgency::Soon);
        if let Err(why) = started {
            walker.queue_free();
            this.bind_mut().postpone_or_give_up(left, why);
            return false;
        }
        this.bind_mut().add_member(wave, Member::Walker(Weak::to(Some(&walker))));
        this.emit_signal("walker_spawned", vslice![walker]);
        if walker.is_instance_valid() {
            FreerunWalker::flush(walker);
        }
        this.is_instance_valid() && this.bind().run.is_some() && this.bind().wave == wave.number
    }

    fn add_member(&mut self, wave: &Wave, member: Member) {
        if let Some(run) = &mut self.run {
            run.members.push_back((wave.number, member));
        }
    }

    fn carry_over(&mut self, count: u32) {
        self.run.iter_mut().filter(|_| count > 0).for_each(|run| run.waves.carry_over(count));
    }

    /// Closed routes may open again, and a fit will end, so those enemies wait. Anything else ends the waves.
    fn postpone_or_give_up(&mut self, count: u32, why: Refusal) {
        match (why, &mut self.run) {
            (Refusal::Fitting | Refusal::Spawn(SpawnError::Closed), Some(run)) => run.waves.postpone(count),
            (why, _) => self.give_up(why),
        }
    }

    fn give_up(&mut self, why: impl std::fmt::Display) {
        self.run = None;
        refuse(&self.base(), "spawn", why);
    }
}
