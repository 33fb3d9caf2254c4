//! Decides who has the use of one hand and of its two buttons.

use crate::tracking::Button;

/// One of the buttons that a hand is worked with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Under the index finger. It fires the grapple, or uses what the hand carries.
    Trigger,
    /// Under the other fingers. It climbs, reels and picks up.
    Grip,
}

impl Control {
    /// In the order of their indices.
    pub const BOTH: [Self; 2] = [Self::Trigger, Self::Grip];

    /// What scripts call it.
    pub fn name(self) -> &'static str {
        ["trigger", "grip"][self as usize]
    }
}

/// Whatever can have a hand, from the strongest claim to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum User {
    /// A menu.
    Panel,
    /// A wall, a ledge, a zipline or a bar.
    Hold,
    /// Game code, which claims each button by itself.
    Script,
    /// A prop that it has picked up.
    Carry,
    /// An attached rope.
    Rope,
    /// Nothing.
    Free,
}

/// Everything that uses a hand tells its arbiter, and asks it before acting on a button.
#[derive(Clone, Copy, Debug)]
pub struct Arbiter {
    /// The designer's switch. While it is off, the grip does not climb, reel or pick up.
    pub grip_enabled: bool,
    /// Which buttons game code has claimed, by [`Control`].
    pub claimed: [bool; 2],
    /// A bit for each [`User`] of the whole hand.
    users: u8,
    /// Each button as the script that claims it sees it.
    script_buttons: [Button; 2],
}

impl Default for Arbiter {
    fn default() -> Self {
        Self { grip_enabled: true, claimed: [false; 2], users: 0, script_buttons: Default::default() }
    }
}

impl Arbiter {
    /// Who a press of this button is for.
    pub fn user(&self, control: Control) -> User {
        let wants = |user: &User| if *user == User::Script { self.claimed[control as usize] } else { self.has(*user) };
        [User::Panel, User::Hold, User::Script, User::Carry, User::Rope].into_iter().find(wants).unwrap_or(User::Free)
    }

    /// Whether `user` has taken the hand, even if a stronger claim has its buttons.
    pub fn has(&self, user: User) -> bool {
        self.users & 1 << user as u8 != 0
    }

    /// Whether the hand's own sword is put away.
    pub fn stows(&self) -> bool {
        self.has(User::Panel) || self.has(User::Hold) || self.has(User::Carry)
    }

    pub(crate) fn take(&mut self, user: User) {
        self.users |= 1 << user as u8;
    }

    pub(crate) fn release(&mut self, user: User) {
        self.users &= !(1 << user as u8);
    }

    pub(crate) fn set(&mut self, user: User, has: bool) {
        if has { self.take(user) } else { self.release(user) }
    }

    /// `button` as the script that claims it sees it: a press counts only if it began as the script's, and ends
    /// as soon as the button is someone else's.
    pub(crate) fn pass_to_script(&mut self, control: Control, button: Button) -> Button {
        let is_its = self.user(control) == User::Script;
        let seen = &mut self.script_buttons[control as usize];
        seen.update(is_its && button.held && (seen.held || button.pressed));
        *seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strongest_claim_has_each_button() {
        let mut arbiter = Arbiter::default();
        let users = |arbiter: &Arbiter| Control::BOTH.map(|control| arbiter.user(control));
        assert_eq!(users(&arbiter), [User::Free; 2]);
        arbiter.take(User::Rope);
        arbiter.claimed[Control::Trigger as usize] = true;
        assert_eq!(users(&arbiter), [User::Script, User::Rope]);
        arbiter.take(User::Hold);
        assert_eq!(users(&arbiter), [User::Hold; 2]);
        arbiter.take(User::Panel);
        assert_eq!(users(&arbiter), [User::Panel; 2]);
    }

    #[test]
    fn a_press_that_began_on_a_menu_never_reaches_a_script() {
        let (mut arbiter, mut trigger) = (Arbiter { claimed: [true; 2], ..Arbiter::default() }, Button::default());
        let seen = [(true, true), (true, false), (false, false), (true, false), (true, true)].map(|(down, menu)| {
            trigger.update(down);
            arbiter.set(User::Panel, menu);
            arbiter.pass_to_script(Control::Trigger, trigger).held
        });
        assert_eq!(seen, [false, false, false, true, false]);
    }
}
