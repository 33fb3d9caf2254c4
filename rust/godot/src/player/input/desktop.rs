//! Keyboard, mouse and gamepad, for play with no headset.

use freerun_core::desktop::Puppet;
use freerun_core::input::InputFrame;
use freerun_core::settings::Action;
use glam::Vec2;
use godot::classes::Input;
use godot::classes::input::MouseMode;
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::devices::{Buttons, FreerunDesk, Pressed, Reason, real_frame_seconds};
use crate::player::FreerunPlayer;
use crate::settings::FreerunSettings;
use crate::support::{Weak, ancestor, in_editor, warnings};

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
    #[init(val = true)]
    capture_mouse: bool,
    desk: Weak<FreerunDesk>,
    puppet: Puppet,
    was_in_menu: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for FreerunDesktop {
    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::READY && !in_editor() {
            self.keep_desk();
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings([(ancestor::<FreerunPlayer>(&self.base()).is_none(), crate::hands::NO_PLAYER)])
    }
}

impl FreerunDesktop {
    /// Makes it anew if a script has freed it.
    fn keep_desk(&mut self) {
        if self.desk.as_ref().is_none() {
            let desk = FreerunDesk::under(&mut self.base_mut());
            self.desk = desk;
        }
    }

    pub(super) fn read_tick(
        &mut self,
        settings: &FreerunSettings,
        buttons: &Buttons,
        frame: &mut InputFrame,
        real_dt: f32,
    ) -> Pressed {
        self.keep_desk();
        let Some(mut desk) = self.desk.as_mut().map(Gd::bind_mut) else { return Pressed::default() };
        let pressed = buttons.read_desk(&mut desk);
        desk.captures_mouse = frame.desktop && self.capture_mouse;
        if !frame.desktop {
            return Pressed::default();
        }
        let axis = |less, more| f32::from(pressed.has(more)) - f32::from(pressed.has(less));
        let keys = Vec2::new(axis(Action::Left, Action::Right), axis(Action::Back, Action::Forward));
        if !Reason::Desk.applies() {
            let push = keys + desk.sticks[usize::from(settings.profile.values().swap_sticks)];
            frame.move_stick = if pressed.has(Action::Crouch) { push.clamp_length_max(SNEAK) } else { push };
        }
        self.puppet.advance(pressed.has(Action::Slash), pressed.has(Action::Crouch), real_dt);
        self.puppet.pose(settings.profile.values(), frame);
        pressed
    }

    pub(super) fn read_frame(&mut self, settings: &FreerunSettings, frame: &mut InputFrame) {
        let (settings, in_menu) = (settings.profile.values(), Reason::Desk.applies());
        let is_playing = !in_menu && self.base().is_inside_tree() && self.base().can_process();
        let seconds = real_frame_seconds(self.base().get_process_delta_time());
        if let Some(mut desk) = self.desk.as_mut().map(Gd::bind_mut) {
            let stick = desk.sticks[usize::from(!settings.swap_sticks)] * Vec2::new(1.0, -1.0);
            let stick = if stick.length() > settings.turn_dead_zone { stick * stick.length() } else { Vec2::ZERO };
            let turn =
                std::mem::take(&mut desk.look) * MOUSE_RADIANS_PER_PIXEL + stick * GAMEPAD_RADIANS_PER_SECOND * seconds;
            desk.captures_mouse &= is_playing;
            if is_playing {
                self.puppet.look(turn * settings.look_sensitivity);
            }
        }
        if std::mem::replace(&mut self.was_in_menu, in_menu) && is_playing && self.capture_mouse {
            Input::singleton().set_mouse_mode(MouseMode::CAPTURED);
        }
        self.puppet.pose(settings, frame);
    }
}
