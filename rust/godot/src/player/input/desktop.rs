//! Keyboard, mouse and gamepad, for play with no headset.

use std::cell::Cell;
use std::rc::Rc;

use freerun_core::desktop::DesktopRig;
use freerun_core::input::InputFrame;
use freerun_core::settings::{Action, Settings};
use freerun_core::tracking::ActionStates;
use glam::Vec2;
use godot::classes::Input;
use godot::classes::input::MouseMode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::devices::{Buttons, Desk, Reason, real_frame_seconds};
use crate::mechanisms::DesktopPress;
use crate::support::{in_editor, warnings};

const MOUSE_RADIANS_PER_PIXEL: f32 = 0.0025;
const GAMEPAD_RADIANS_PER_SECOND: f32 = 3.0;
/// The share of a full push that is left while crouching.
const SNEAK: f32 = 0.4;

/// Plays the [FreerunPlayer] above it with keyboard, mouse and gamepad while there are no XR trackers.
///
/// It makes up a head and two hands, so every move works. Remove it from a game that is only for headsets.
#[derive(GodotClass)]
#[class(tool, init, base = Node)]
pub struct FreerunDesktop {
    /// A click captures the mouse, and Escape frees it. Turn this off to set the mouse mode yourself.
    #[export]
    #[var(get, set)]
    capture_mouse: PhantomVar<bool>,
    #[init(val = Rc::new(Cell::new(true)))]
    captures: Rc<Cell<bool>>,
    desk: Desk,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunDesktop {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::READY && !in_editor() {
            self.link();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let mut ancestors = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        let is_below_player = ancestors.any(|node| node.is_class("FreerunPlayer"));
        warnings([(!is_below_player, "This node does nothing unless it is below a FreerunPlayer.")])
    }
}

#[godot_api]
impl FreerunDesktop {
    #[func]
    fn get_capture_mouse(&self) -> bool {
        self.captures.get()
    }

    #[func]
    fn set_capture_mouse(&mut self, capture_mouse: bool) {
        self.captures.set(capture_mouse);
    }
}

impl FreerunDesktop {
    /// Makes the hidden child anew if a script has freed it.
    fn link(&mut self) -> NodeLink {
        if !self.desk.is_alive() {
            let desk = Desk::under(&mut self.base_mut());
            self.desk = desk;
        }
        NodeLink { id: self.base().instance_id(), desk: self.desk.clone(), capture_mouse: self.captures.clone() }
    }
}

/// What a [`FreerunDesktop`] shares, so that it need not be bound in every tick and frame.
struct NodeLink {
    id: InstanceId,
    desk: Desk,
    capture_mouse: Rc<Cell<bool>>,
}

/// Works the made-up head and hands. It does nothing while the player has no [`FreerunDesktop`].
#[derive(Default)]
pub struct DesktopPlay {
    link: Option<NodeLink>,
    rig: DesktopRig,
    /// The rig's keys follow the same rules as a game's actions. It needs them before the core has seen the tick.
    actions: ActionStates,
    was_in_menu: bool,
    presses: [DesktopPress; 2],
}

impl DesktopPlay {
    pub fn follow(&mut self, node: Option<&mut Gd<FreerunDesktop>>) {
        let Some(node) = node else { return self.link = None };
        if !self.link.as_ref().is_some_and(|link| link.id == node.instance_id_unchecked() && link.desk.is_alive()) {
            self.link = Some(node.bind_mut().link());
        }
    }

    /// Adds the keys and buttons to a desktop frame's actions. In a headset they are dropped.
    pub fn read_buttons(&self, buttons: &mut Buttons, frame: &mut InputFrame) {
        let Some(link) = &self.link else { return };
        let mut desk = link.desk.state();
        desk.captures_mouse = frame.desktop && link.capture_mouse.get();
        if frame.desktop {
            buttons.read_desk(&mut desk);
            buttons.report_desk(&mut frame.actions);
        } else {
            desk.forget_taps();
        }
    }

    /// Fills in the move stick and the poses from the frame's actions.
    pub fn tick(&mut self, settings: &Settings, frame: &mut InputFrame, is_gliding: bool, real_dt: f32) {
        let Some(link) = &self.link else { return };
        self.actions.update(frame);
        let slashing = self.actions.get(Action::Slash).button.held;
        // The core lowers the view for an injected crouch.
        let crouching = self.actions.get(Action::Crouch).button.held && !frame.actions.get(Action::Crouch).injected;
        if !Reason::Desk.applies() {
            let key = |action| f32::from(frame.actions.get(action).pressed);
            let keys = Vec2::new(key(Action::Right) - key(Action::Left), key(Action::Forward) - key(Action::Back));
            let push = keys + link.desk.state().sticks[usize::from(settings.swap_sticks)];
            frame.move_stick = if crouching { push.clamp_length_max(SNEAK) } else { push };
        }
        for (press, grip) in self.presses.iter_mut().zip([Action::GripLeft, Action::GripRight]) {
            press.tick(link.id, self.actions.get(grip).button);
        }
        self.rig.advance(slashing, crouching, real_dt);
        self.rig.spread_arms(is_gliding, real_dt);
        self.rig.pose(settings, frame);
    }

    /// Turns the head by the mouse and the gamepad, and fills in a rendered frame's poses.
    pub fn look(&mut self, node: &mut Gd<FreerunDesktop>, settings: &Settings, frame: &mut InputFrame) {
        self.follow(Some(node));
        let Some(link) = &self.link else { return };
        let in_menu = Reason::Desk.applies();
        let is_playing = !in_menu && node.is_inside_tree() && node.can_process();
        let seconds = real_frame_seconds(node.get_process_delta_time());

        let mut desk = link.desk.state();
        let stick = desk.sticks[usize::from(!settings.swap_sticks)] * Vec2::new(1.0, -1.0);
        let stick = if stick.length() > settings.turn_dead_zone { stick * stick.length() } else { Vec2::ZERO };
        let turn =
            std::mem::take(&mut desk.look) * MOUSE_RADIANS_PER_PIXEL + stick * GAMEPAD_RADIANS_PER_SECOND * seconds;
        desk.captures_mouse &= is_playing;
        drop(desk);

        if is_playing {
            self.rig.look(turn * settings.look_sensitivity);
        }
        if std::mem::replace(&mut self.was_in_menu, in_menu) && is_playing && link.capture_mouse.get() {
            Input::singleton().set_mouse_mode(MouseMode::CAPTURED);
        }
        self.rig.pose(settings, frame);
    }
}
