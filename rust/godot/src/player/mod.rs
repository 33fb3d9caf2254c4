//! `FreerunPlayer`: it reads the engine, steps the core once, and writes the result back.

mod api;
mod arc;
mod frame;
mod input;
mod overlay;
mod parts;
mod presence;
#[cfg(debug_assertions)]
mod probe;
mod recording;
mod signals;
pub mod space;
mod tick;
mod tuning;
mod xr;

use std::cell::OnceCell;
use std::collections::VecDeque;

use freerun_core::math::Pose;
use freerun_core::player::Player;
use freerun_core::view::Glide;
use godot::classes::notify::Node3DNotification;
use godot::classes::rigid_body_3d::DampMode;
use godot::classes::{IRigidBody3D, RigidBody3D};
use godot::prelude::*;

use self::input::Input;
use self::overlay::Overlay;
use self::parts::Parts;
use self::recording::Tape;
use self::signals::Pending;
use self::space::Queries;
pub use self::tuning::FreerunTuning;
use crate::convert::ToGlam;
use crate::groups;
use crate::settings::FreerunSettings;
use crate::support::in_editor;

/// A VR player who runs, wall-runs, swings and climbs. Its origin is at the feet.
///
/// Instance `addons/freerun/player.tscn` rather than adding this node alone. It is a real rigid body: areas see
/// it, and `apply_impulse` moves it. Its signals come at the end of the tick, and a handler may call any method.
#[derive(GodotClass)]
#[class(tool, init, base = RigidBody3D)]
pub struct FreerunPlayer {
    /// The designer's numbers. If empty, the player makes its own, with the defaults.
    #[export]
    #[var(get)]
    tuning: Option<Gd<FreerunTuning>>,
    /// The player's own choices. If empty, [method FreerunSettings.shared].
    #[export]
    #[var(get, set)]
    settings: Option<Gd<FreerunSettings>>,
    /// While off, the player ignores sticks, buttons and gestures. Tracking, gravity, the menu and
    /// [method inject_input] go on.
    #[export]
    #[init(val = true)]
    input_enabled: bool,
    /// Shows the game in the headset if OpenXR has found one. Turn it off if your game starts XR itself.
    #[export]
    #[init(val = true)]
    start_xr: bool,
    /// Pauses the scene tree while the headset is off, or the runtime's own menu is up. Paused or not, the hands
    /// are then hidden and ignored. Turn it off in a game that can't stop, such as one with other players.
    #[export]
    #[init(val = true)]
    pause_when_away: bool,
    /// Quits the game when the OpenXR runtime says to, after sending `NOTIFICATION_WM_CLOSE_REQUEST` to every node.
    #[export]
    #[init(val = true)]
    quit_with_runtime: bool,
    /// Sets the physics rate to the headset's refresh rate, so that each frame has one tick.
    #[export]
    #[init(val = true)]
    match_refresh_rate: bool,
    /// Starts at the level's `info_player_start`, or the first node in the group `freerun_player_starts`.
    #[export]
    #[init(val = true)]
    use_player_start: bool,
    /// Draws the casts, normals, state and roomscale offset.
    #[export]
    debug_overlay: bool,
    #[export_group(name = "Surfaces")]
    /// The layers that a hook catches on. Bodies in the group `freerun_no_hook` never catch it.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    hook_mask: u32,
    /// The layers whose walls can be run. Bodies in the group `freerun_no_wall_run` never can.
    #[export(flags_3d_physics)]
    #[init(val = u32::MAX)]
    wall_run_mask: u32,
    /// The layers that a hand can grip anywhere, besides bodies in the group `freerun_climbable`.
    #[export(flags_3d_physics)]
    climb_mask: u32,
    /// Darkens the view, from 0 to 1, for the game's own fades.
    #[var]
    blackout: f32,

    #[init(val = Player::new(0.0))]
    pub(crate) core: Player,
    pub(crate) parts: Parts,
    /// Made in the first tick, and again whenever the world or the hands change.
    pub(crate) queries: Option<Queries>,
    own_tuning: OnceCell<Gd<FreerunTuning>>,
    shared_settings: OnceCell<Gd<FreerunSettings>>,
    input: Input,
    presence: presence::Presence,
    arc: arc::ArcDrawing,
    tape: Tape,
    glide: Glide,
    overlay: Overlay,
    pending: VecDeque<Pending>,
    respawn_point: Option<Pose>,
    /// The player has been given a place, by game code or by its first tick.
    placed: bool,
    forces_suspended: bool,
    base: Base<RigidBody3D>,
}

#[godot_api]
impl FreerunPlayer {
    /// The state has changed. See [method get_state].
    #[signal]
    fn state_changed(from: StringName, to: StringName);

    /// The player has jumped from the ground or, if `off_wall`, from a wall.
    #[signal]
    fn jumped(off_wall: bool);

    /// The player has come down at `speed` m/s, at the end of a stomp if `stomped`.
    #[signal]
    fn landed(speed: f32, stomped: bool);

    /// A footstep or landing can be heard within `radius` metres. Nodes in the group `freerun_listeners` have
    /// their `hear_noise(position, radius)` called too.
    #[signal]
    fn noise_made(position: Vector3, radius: f32);

    /// The player has been teleported or has respawned.
    #[signal]
    fn teleported();

    /// The player has taken off the headset or opened the runtime's own menu, or is `present` again.
    #[signal]
    fn presence_changed(present: bool);

    /// The last tick of a replay has been played.
    #[signal]
    fn replay_finished();

    #[func]
    fn get_tuning(&self) -> Option<Gd<FreerunTuning>> {
        if in_editor() { self.tuning.clone() } else { Some(self.tuning()) }
    }

    #[func]
    fn set_settings(&mut self, settings: Option<Gd<FreerunSettings>>) {
        self.settings = settings;
        crate::settings::invalidate();
    }

    #[func]
    fn get_settings(&self) -> Option<Gd<FreerunSettings>> {
        if in_editor() { self.settings.clone() } else { Some(self.settings()) }
    }
}

#[godot_api]
impl IRigidBody3D for FreerunPlayer {
    // Notifications, since a user's script would replace `ready` and `physics_process`.
    fn on_notification(&mut self, what: Node3DNotification) {
        use Node3DNotification as Notice;
        match what {
            Notice::ENTER_TREE | Notice::READY | Notice::EXIT_TREE if in_editor() => {}
            Notice::ENTER_TREE => self.enter_tree_as_player(),
            Notice::READY => self.start(),
            Notice::INTERNAL_PHYSICS_PROCESS if !in_editor() => self.tick(),
            Notice::EXIT_TREE => self.leave_tree_as_player(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        parts::configuration_warnings(self)
    }
}

impl FreerunPlayer {
    pub(crate) fn tuning(&self) -> Gd<FreerunTuning> {
        chosen(&self.tuning, &self.own_tuning, FreerunTuning::new_gd).clone()
    }

    pub(crate) fn settings(&self) -> Gd<FreerunSettings> {
        chosen(&self.settings, &self.shared_settings, FreerunSettings::shared).clone()
    }

    fn enter_tree_as_player(&mut self) {
        let (mut tree, draw) = (self.base().get_tree(), self.base().callable("_draw_frame"));
        // Unlike `process`, this signal also comes while the game is paused, when the hands must still be drawn.
        tree.connect("process_frame", &draw);
        crate::devices::watch_trackers(&self.base());
        let mut body = self.base_mut();
        body.add_to_group(groups::PLAYERS);
        body.set_physics_process_internal(true);
        body.set_lock_rotation_enabled(true);
        body.set_can_sleep(false);
        body.set_linear_damp_mode(DampMode::REPLACE);
    }

    fn leave_tree_as_player(&mut self) {
        self.base().get_tree().disconnect("process_frame", &self.base().callable("_draw_frame"));
        self.queries = None;
        self.drop_presence();
    }

    fn start(&mut self) {
        self.parts.find(&self.base().clone().upcast());
        presence::listen(&self.base().clone().upcast());
        if self.start_xr {
            xr::start(&self.base().clone().upcast());
        }
        if !self.placed {
            let pose = self.base().get_global_transform().glam();
            self.core.face(pose.heading());
            self.glide.jump_to(self.core.rig().origin(pose.position));
        }
    }
}

/// The resource that the game has set, or else a stand-in that is made once.
fn chosen<'a, T>(set: &'a Option<T>, stand_in: &'a OnceCell<T>, make: fn() -> T) -> &'a T {
    set.as_ref().unwrap_or_else(|| stand_in.get_or_init(make))
}
