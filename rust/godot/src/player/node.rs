//! The player's class: its properties, signals and life in the scene tree.

use std::cell::OnceCell;

use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::output::Event;
use freerun_core::player::Player;
use freerun_core::tuning::Tuning;
use freerun_core::view::Interpolation;
use freerun_core::with_abilities;
use freerun_core::world::BodyId;
use godot::classes::notify::Node3DNotification;
use godot::classes::rigid_body_3d::DampMode;
use godot::classes::{IRigidBody3D, ProjectSettings, RigidBody3D, SphereShape3D, XrCamera3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::arc::ArcDrawing;
use super::feet::FeetSensor;
use super::held_props::HeldProps;
use super::input::Input;
use super::move_list::MoveList;
use super::overlay::Overlay;
use super::parts::{NO_RIG, Parts};
use super::presence::{self, Presence};
use super::replay::ReplayMode;
use super::tuning::{FreerunTuning, TuningCache};
use crate::convert::ToGlam;
use crate::deferred::EventQueue;
use crate::groups;
use crate::settings::FreerunSettings;
use crate::space::Space;
use crate::support::{Weak, descendant, in_editor, strings, warnings};
use crate::volumes::NearbyVolumes;

/// A signal that waits for the end of the tick.
pub enum Announcement {
    /// With the node that the event names, which a handler may free before its turn.
    Event(Event, Weak<Node3D>),
    StateChanged {
        from: StringName,
        to: StringName,
    },
    ReplayFinished,
    GrabTargetChanged(Side, Weak<RigidBody3D>),
}

macro_rules! define_player {
    ($($(#[doc = $doc:tt])+ $name:ident = $default:expr;)+) => { pastey::paste! {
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
            pub(super) tuning: Option<Gd<FreerunTuning>>,
            /// The player's own choices. If empty, [method FreerunSettings.shared].
            #[export]
            #[var(get, set)]
            pub(super) settings: Option<Gd<FreerunSettings>>,
            /// While off, the player ignores sticks, buttons and gestures. Tracking, gravity, the menu and
            /// [method inject_input] go on.
            #[export]
            #[init(val = true)]
            pub(super) input_enabled: bool,
            /// Shows the game in the headset if OpenXR has found one. Turn it off if your game starts XR itself.
            #[export]
            #[init(val = true)]
            pub(super) start_xr: bool,
            /// Pauses the scene tree while the headset is off, or the runtime's own menu is up. Paused or not, the hands
            /// are then hidden and ignored. Turn it off in a game that can't stop, such as one with other players.
            #[export]
            #[init(val = true)]
            pub(super) pause_when_away: bool,
            /// Quits the game when the OpenXR runtime says to, after sending `NOTIFICATION_WM_CLOSE_REQUEST` to every node.
            #[export]
            #[init(val = true)]
            pub(super) quit_with_runtime: bool,
            /// Sets the physics rate to the headset's refresh rate, so that each frame has one tick.
            #[export]
            #[init(val = true)]
            pub(super) match_refresh_rate: bool,
            /// Starts at the level's `info_player_start`, or the first node in the group `freerun_player_starts`.
            #[export]
            #[init(val = true)]
            pub(super) use_player_start: bool,
            /// Draws the casts, normals, state and roomscale offset.
            #[export]
            pub(super) debug_overlay: bool,
            #[export_group(name = "Moves")]
            $($(#[doc = $doc])+ #[export] #[init(val = $default)] $name: bool,)+
            /// Lowers the view by the tuning's `crouch_depth`, as the player's own crouch button does.
            #[var]
            pub(super) force_crouch: bool,
            #[export_group(name = "Surfaces")]
            /// The layers that a hook catches on. Bodies in the group `freerun_no_hook` never catch it.
            #[export(flags_3d_physics)]
            #[init(val = 1)]
            pub(super) hook_mask: u32,
            /// The layers whose walls can be run. Bodies in the group `freerun_no_wall_run` never can.
            #[export(flags_3d_physics)]
            #[init(val = u32::MAX)]
            pub(super) wall_run_mask: u32,
            /// The layers that a hand can grip anywhere, besides bodies in the group `freerun_climbable`.
            #[export(flags_3d_physics)]
            pub(super) climb_mask: u32,
            /// The layers on which the hands pick up rigid bodies, except those in the group `freerun_no_grab`.
            #[export(flags_3d_physics)]
            #[init(val = 1)]
            pub(super) grab_mask: u32,
            /// Lights up what a squeeze would pick up. Turn it off to show [signal FreerunHand.grab_target_changed] in
            /// your own way.
            #[export]
            #[init(val = true)]
            pub(super) grab_highlight: bool,
            /// The layers of `%HeadHurtbox` and `%TorsoHurtbox`, two areas that follow the real head and torso. Give them
            /// a layer of their own, and aim attacks at that.
            #[export(flags_3d_physics)]
            pub(super) hurtbox_layer: u32,
            /// Darkens the view, from 0 to 1, for the game's own fades.
            #[var]
            pub(super) blackout: f32,

            #[init(val = Player::new(0.0))]
            pub(crate) core: Player,
            pub(super) parts: Parts,
            pub(super) moves: MoveList,
            pub(super) grabbing: HeldProps,
            /// Made in the first tick, and again whenever the world or the hands change.
            pub(super) space: Option<Space>,
            pub(super) volumes: NearbyVolumes,
            pub(super) hands_changed: bool,
            pub(super) feet: Option<FeetSensor>,
            pub(super) own_tuning: OnceCell<Gd<FreerunTuning>>,
            pub(super) tuning_cache: TuningCache,
            pub(super) shared_settings: OnceCell<Gd<FreerunSettings>>,
            pub(super) input: Input,
            pub(super) presence: Presence,
            pub(super) arc: ArcDrawing,
            pub(super) replay: ReplayMode,
            pub(super) interpolation: Interpolation,
            pub(super) overlay: Overlay,
            pub(super) announcements: EventQueue<Announcement>,
            /// The last state that was announced.
            #[init(val = "airborne".into())]
            pub(super) announced_state: StringName,
            /// What the player stands on, and its node.
            pub(super) ground: (Option<BodyId>, Weak<Node3D>),
            pub(super) seat: Weak<Node3D>,
            pub(super) respawn_point: Option<Pose>,
            /// The project's own, which acts on the player only inside an area that changes it.
            pub(super) default_damping: f32,
            /// The player has been given a place, by game code or by its first tick.
            pub(super) placed: bool,
            pub(super) forces_suspended: bool,
            /// The rotation that gravity last gave the node.
            pub(super) upright: glam::Quat,
            base: Base<RigidBody3D>,
        }

        impl FreerunPlayer {
            pub(super) fn abilities(&self) -> freerun_core::abilities::Abilities {
                freerun_core::abilities::Abilities { $($name: self.$name,)+ }
            }
        }
    }};
}

with_abilities!(define_player);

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

    /// The body has run into a wall or ceiling at `speed` m/s. Props are reported by `contact_monitor`, as on any
    /// rigid body.
    #[signal]
    fn collided(body: Gd<Node3D>, point: Vector3, normal: Vector3, speed: f32);

    /// `body` has left the player no room. It passes through them until they are clear of it.
    #[signal]
    fn crushed(body: Gd<Node3D>);

    /// A footstep or landing can be heard within `radius` metres. Nodes in the group `freerun_listeners` have
    /// their `hear_noise(position, radius)` called too.
    #[signal]
    fn noise_made(position: Vector3, radius: f32);

    /// The eyes have gone under water.
    #[signal]
    fn submerged();

    /// The eyes have come out of the water.
    #[signal]
    fn surfaced();

    /// The player has been teleported or has respawned.
    #[signal]
    fn teleported();

    /// The player has taken off the headset or opened the runtime's own menu, or is `present` again.
    #[signal]
    pub(super) fn presence_changed(present: bool);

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
            Notice::DISABLED => self.feet.iter_mut().for_each(FeetSensor::leave),
            _ => {}
        }
    }

    /// In a game these two are never empty, and Godot warns of a property whose default is an object.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let (is_saved, is_made) = match property.property_name.to_string().as_str() {
            "tuning" => (self.tuning.is_some() || self.own_tuning.get().is_some(), false),
            // A saved copy of the shared settings would no longer follow the player's choices.
            "settings" => (self.settings.is_some(), self.shared_settings.get().is_some()),
            _ => return,
        };
        if !is_saved && !in_editor() {
            property.usage = if is_made { PropertyUsageFlags::EDITOR } else { PropertyUsageFlags::NONE };
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let (body, node) = (self.base(), self.base().clone().upcast());
        let is_off = |setting: &str| !ProjectSettings::singleton().get_setting(setting).booleanize();
        let mut found = warnings([
            (descendant::<XrCamera3D>(&node).is_none(), &*format!("This node can't play alone: {NO_RIG}.")),
            (
                self.start_xr && is_off("xr/openxr/enabled"),
                "OpenXR is off, so only the keyboard and mouse will work. Turn on xr/openxr/enabled in the project settings.",
            ),
            (
                self.start_xr && is_off("xr/shaders/enabled"),
                "A headset will show nothing until xr/shaders/enabled is on in the project settings.",
            ),
            (
                body.get_collision_mask() == 0,
                "The collision mask is empty, so the player will fall through everything.",
            ),
            (self.hook_mask == 0, "The hook mask is empty, so a hook can catch on nothing."),
            (
                body.get_scale().distance_to(Vector3::ONE) > 1e-3,
                "Don't scale the player. Set world_scale on its XROrigin3D.",
            ),
        ]);
        let mut problems = Vec::new();
        if let Some(tuning) = &self.tuning {
            Tuning::default().adopt(&tuning.bind().values(), |warning| problems.push(format!("The {warning}.")));
        }
        found.extend_array(&strings(problems));
        found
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
        let volumes = NearbyVolumes::of(&self.base());
        self.volumes = volumes;
        let mut body = self.base_mut();
        body.add_to_group(groups::PLAYERS);
        body.set_physics_process_internal(true);
        body.set_lock_rotation_enabled(true);
        body.set_can_sleep(false);
        body.set_linear_damp_mode(DampMode::COMBINE);
    }

    fn leave_tree_as_player(&mut self) {
        self.base().get_tree().disconnect("process_frame", &self.base().callable("_draw_frame"));
        self.space = None;
        self.grabbing.stop_drawing();
        self.feet.iter_mut().for_each(FeetSensor::leave);
        let tree = self.base().get_tree();
        self.presence.claim.release(tree);
    }

    fn start(&mut self) {
        self.parts.find(&self.base().clone().upcast());
        presence::listen(&self.base().clone().upcast());
        if self.start_xr {
            presence::start_xr(&self.base().clone().upcast());
        }
        if !self.placed {
            let pose = self.base().get_global_transform().glam();
            self.core.abilities = self.abilities();
            self.core.face(pose.rotation);
            self.interpolation.jump_to(self.core.origin(pose.position));
        }
        self.reserve_shape_index();
        self.grabbing.highlight.prepare();
    }

    /// Areas name a shape of the feet by its index, which scripts then look up on this body.
    fn reserve_shape_index(&mut self) {
        let mut body = self.base_mut();
        if body.get_shape_owners().len() == 1 {
            let this = body.clone();
            let owner = body.create_shape_owner(&this);
            body.shape_owner_set_disabled(owner, true);
            body.shape_owner_add_shape(owner, &SphereShape3D::new_gd());
        }
    }

    pub(crate) fn feet_sensor(&mut self) -> &mut FeetSensor {
        let id = self.base().instance_id();
        self.feet.get_or_insert_with(|| FeetSensor::new(id))
    }

    pub(crate) fn feet(&self) -> glam::Vec3 {
        let base = self.base();
        // In the middle of a tick the core is ahead of the node.
        match (self.moves.are_running, base.is_inside_tree()) {
            (true, _) => self.core.motion().position,
            (_, true) => base.get_global_position().glam(),
            _ => base.get_position().glam(),
        }
    }
}

/// The resource that the game has set, or else a stand-in that is made once.
pub(super) fn chosen<'a, T>(set: &'a Option<T>, stand_in: &'a OnceCell<T>, make: fn() -> T) -> &'a T {
    set.as_ref().unwrap_or_else(|| stand_in.get_or_init(make))
}
