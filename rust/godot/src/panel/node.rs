//! `FreerunPanel`: its properties, and the scene that it shows.

use std::rc::Rc;

use godot::classes::control::LayoutPreset;
use godot::classes::notify::Node3DNotification;
use godot::classes::sub_viewport::UpdateMode;
use godot::classes::{AudioStream, ClassDb, Control};
use godot::prelude::*;

use super::board::{Board, Layering};
use super::dispatcher::FreerunPanelDispatcher;
use super::member::{Member, Options};
use crate::convert::ToGlam;
use crate::deferred::defer;
use crate::support::{Weak, in_editor, refuse, warnings};

const BOARD: &str = "_Board";
/// Pixels along either side. Every graphics card can draw to a texture of this size.
const MAX_PIXELS: f32 = 4096.0;
const NOT_A_CONTROL: &str = "The scene's root must be a Control.";

/// Shows a [Control] scene in the world, where it is worked by finger, pointer and mouse. It faces along its +Z.
///
/// A keyboard opens for its text fields. It may be moved, scaled, hidden, paused and freed like any node.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunPanel {
    /// What it shows. The root must be a [Control], and is made to fill the panel.
    #[export]
    #[var(set)]
    scene: Option<Gd<PackedScene>>,
    /// Its width and height, before the node's scale.
    #[export]
    #[var(set, hint = NONE, hint_string = "suffix:m")]
    #[init(val = Vector2::new(0.6, 0.4))]
    size: Vector2,
    /// More makes the controls smaller and sharper. Neither side gets more than 4096 pixels.
    #[export(range = (10.0, 4000.0, 1.0, suffix = "px/m"))]
    #[var(set)]
    #[init(val = 1000.0)]
    pixels_per_metre: f32,
    /// While off, it only shows its scene, and takes no hand.
    #[export]
    #[var(set)]
    #[init(val = true)]
    interactive: bool,
    /// How far away a hand can point at it. At 0 it must be touched.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 3.0)]
    pointer_range: f32,
    /// The physics layers that it can't be worked through.
    #[export(flags_3d_physics)]
    #[var(set)]
    #[init(val = 1)]
    collision_mask: u32,
    /// Draws it in every frame in which it is seen, for a video or an animation. Otherwise it is drawn in every eighth,
    /// unless it is being worked.
    #[export]
    #[var(set)]
    always_redraw: bool,
    /// Played for each press, and higher for each step of a slider. If empty, a soft click.
    #[export]
    #[var(set)]
    press_sound: Option<Gd<AudioStream>>,
    /// Made when first needed.
    member: Option<Rc<Member>>,
    control: Weak<Control>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for FreerunPanel {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => defer(&self.to_gd(), Self::_mend),
            Node3DNotification::READY | Node3DNotification::EXTENSION_RELOADED => self.build(),
            Node3DNotification::EXIT_TREE => self.member.iter().for_each(|member| member.leave()),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let state = self.scene.as_ref().and_then(|scene| scene.get_state()).filter(|state| state.get_node_count() > 0);
        // An inherited scene's root has no type of its own.
        let root = state.map(|state| state.get_node_type(0)).filter(|root| !root.is_empty());
        warnings([
            (self.scene.is_none(), "Set the scene to one whose root is a Control, or this panel shows nothing."),
            (root.is_some_and(|root| !ClassDb::singleton().is_parent_class(&root, "Control")), NOT_A_CONTROL),
            (
                self.size.glam().max_element() * self.pixels_per_metre > MAX_PIXELS,
                "A side would have more than 4096 pixels, so the controls are drawn larger. Lower pixels_per_metre.",
            ),
        ])
    }
}

#[godot_api]
impl FreerunPanel {
    /// The instance of [member scene], or null.
    #[func]
    fn get_control(&mut self) -> Option<Gd<Control>> {
        self.build();
        self.control.get()
    }

    /// Where a point of `control` is in the world, from (0, 0) at its top left to (1, 1) at its bottom right.
    /// It is right from two frames after the control came into view.
    #[func]
    fn get_point_on(
        &self,
        control: Option<Gd<Control>>,
        #[opt(default = Vector2::splat(0.5))] point: Vector2,
    ) -> Vector3 {
        let found =
            self.member.as_ref().zip(control).and_then(|(member, control)| member.board.point_on(&control, point));
        found.unwrap_or_else(|| {
            self.refuse("find that point", "it needs a control of this panel, inside the scene tree");
            Vector3::ZERO
        })
    }

    /// Internal: makes anew what a script has freed, and has the panel worked.
    #[func(gd_self)]
    fn _mend(mut this: Gd<Self>) {
        this.bind_mut().build();
        let member = this.is_instance_valid().then(|| this.bind().member.clone()).flatten();
        if let Some(member) = member.filter(|member| member.router.get().is_none() && !in_editor())
            && let Some(viewport) = this.get_viewport()
        {
            FreerunPanelDispatcher::add(viewport, member);
        }
    }

    #[func]
    fn set_scene(&mut self, scene: Option<Gd<PackedScene>>) {
        self.scene = scene;
        if self.member.as_ref().is_some_and(|member| member.board.is_whole()) {
            self.show_scene();
        }
        self.apply();
    }

    #[func]
    fn set_size(&mut self, size: Vector2) {
        if !(size.glam().to_array().iter().all(|side| (0.001..=1000.0).contains(side))) {
            return self.refuse("take that size", format!("each side must be from 0.001 to 1000 m, not {size}"));
        }
        self.size = size;
        self.apply();
    }

    #[func]
    fn set_pixels_per_metre(&mut self, pixels_per_metre: f32) {
        if !(1.0..=1e6).contains(&pixels_per_metre) {
            return self.refuse(
                "take that resolution",
                format!("pixels_per_metre must be from 1 to a million, not {pixels_per_metre}"),
            );
        }
        self.pixels_per_metre = pixels_per_metre;
        self.apply();
    }

    #[func]
    fn set_pointer_range(&mut self, pointer_range: f32) {
        if pointer_range.is_nan() || pointer_range < 0.0 {
            return self.refuse("take that range", format!("pointer_range must be 0 or more, not {pointer_range}"));
        }
        self.pointer_range = pointer_range;
        self.apply();
    }

    #[func]
    fn set_interactive(&mut self, interactive: bool) {
        self.interactive = interactive;
        self.apply();
    }

    #[func]
    fn set_collision_mask(&mut self, collision_mask: u32) {
        self.collision_mask = collision_mask;
        self.apply();
    }

    #[func]
    fn set_always_redraw(&mut self, always_redraw: bool) {
        self.always_redraw = always_redraw;
        self.apply();
    }

    #[func]
    fn set_press_sound(&mut self, press_sound: Option<Gd<AudioStream>>) {
        self.press_sound = press_sound;
        self.apply();
    }
}

impl FreerunPanel {
    /// Does nothing if the board is there.
    fn build(&mut self) {
        if let Some(broken) = self.member.take_if(|member| !member.board.is_whole()) {
            self.refuse("keep its controls", "one of its hidden nodes was freed");
            broken.leave();
            defer(&self.to_gd(), Self::_mend);
        }
        if self.member.is_some() {
            return;
        }
        // What is left of a broken one, or of one from before the library was reloaded.
        if let Some(mut old) = self.base().get_node_or_null(BOARD) {
            old.set_name("_Old");
            old.queue_free();
        }
        let mut board = Board::under(&mut self.base_mut(), Layering::InWorld);
        board.root.set_name(BOARD);
        board.show(true);
        board.viewport.set_update_mode(UpdateMode::WHEN_VISIBLE);
        self.member = Some(Rc::new(Member::new(self.base().clone(), board)));
        self.apply();
        self.show_scene();
    }

    /// Hands the properties on. A script in the scene may call the panel when it is resized.
    fn apply(&mut self) {
        if in_editor() {
            self.base_mut().update_configuration_warnings();
        }
        let Some(member) = self.member.clone().filter(|member| member.board.is_whole()) else { return };
        let (interactive, pointer_range, collision_mask) = (self.interactive, self.pointer_range, self.collision_mask);
        let (always_redraw, press_sound) = (self.always_redraw, self.press_sound.clone());
        member.options.replace(Options { interactive, pointer_range, collision_mask, always_redraw, press_sound });
        let size = self.size.glam();
        let pixels = size * self.pixels_per_metre.min(MAX_PIXELS / size.max_element());
        let _reentrant = self.base_mut();
        member.board.clone().resize(size, pixels.max(glam::Vec2::splat(2.0)));
    }

    /// Replaces the controls. Their scripts may call the panel.
    fn show_scene(&mut self) {
        let Some(member) = self.member.clone() else { return };
        let scene = self.scene.clone().filter(|scene| scene.can_instantiate());
        let new = match scene.and_then(|scene| scene.instantiate()).map(Gd::try_cast::<Control>) {
            Some(Err(node)) => {
                node.free();
                self.refuse("show that scene", "its root is not a Control");
                None
            }
            found => found.and_then(Result::ok),
        };
        let old = std::mem::replace(&mut self.control, Weak::to(new.as_ref()));
        let _reentrant = self.base_mut();
        if let Some(mut old) = old.get() {
            // One of its own buttons may be asking for the change.
            old.queue_free();
            old.hide();
        }
        if let Some(mut new) = new {
            new.set_anchors_and_offsets_preset(LayoutPreset::FULL_RECT);
            member.board.viewport.clone().add_child(&new);
        }
    }

    fn refuse(&self, what: &str, why: impl std::fmt::Display) {
        refuse(&self.base().clone().upcast(), what, why);
    }
}
