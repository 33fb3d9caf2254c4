//! Gives the keys to the panel whose text field has the focus. Godot allows one focus in a window.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::InputEventKey;
use godot::prelude::*;

use super::hands::{Aim, Frame};
use super::member::Member;
use super::sight::Sight;
use crate::convert::ToGlam;

#[derive(Default)]
pub struct Typing {
    pub member: Option<Rc<Member>>,
    pub sight: Sight,
    /// The real keyboard's, since the last frame.
    pub keys: Vec<Gd<InputEventKey>>,
    /// The player has clicked on something else.
    pub is_dismissed: bool,
}

impl Typing {
    pub fn update(&mut self, usable: &[Rc<Member>], eyes: Vec3, frame: &Frame) {
        let (keys, is_dismissed) = (std::mem::take(&mut self.keys), std::mem::take(&mut self.is_dismissed));
        if let Some(member) = &self.member {
            let mut screen = member.screen.borrow_mut();
            for key in keys {
                if key.is_action_pressed("ui_cancel") {
                    screen.stop_typing();
                } else {
                    screen.send(&key.upcast());
                }
            }
            if is_dismissed {
                screen.stop_typing();
            }
        }

        let editing = usable.iter().find_map(|member| Some((member, member.screen.borrow().field()?)));
        let is_same = |last: &Rc<Member>| editing.as_ref().is_some_and(|(member, _)| Rc::ptr_eq(member, last));
        if let Some(last) = self.member.take_if(|last| !is_same(last)) {
            last.screen.borrow_mut().hide_keyboard();
        }
        let Some((member, field)) = editing else { return self.sight = Sight::default() };
        let Some(point) = member.board.point_on(&field, Vector2::splat(0.5)) else { return };
        // A field that takes the focus behind a wall must not take the player's keys. Once they type, a prop may pass.
        let is_in_sight = match &self.member {
            _ if member.board.face().is_none_or(|face| face.pose.to_local(eyes).z <= 0.0) => Some(false),
            Some(_) => Some(true),
            None => {
                let gaze = Aim { tip: eyes, direction: point.glam() - eyes, trigger: false, grip: false };
                self.sight.check(member, eyes, gaze, frame.world_scale)
            }
        };
        let Some(is_in_sight) = is_in_sight else { return };
        (self.member, self.sight) = (is_in_sight.then(|| member.clone()), Sight::default());
        let mut screen = member.screen.borrow_mut();
        if is_in_sight { screen.offer_keyboard(frame) } else { screen.stop_typing() }
    }
}
