//! The default buttons of the actions that only some games have, and of those that make room for them.

use super::action::Action;
use super::bindings::{Device, Layout};

/// The buttons that `action` may have by default in a game that has it, best first. Empty for one that keeps its own.
/// `sprints` says whether Freerun has given the game its sprint action.
pub(super) fn candidates(action: Action, device: Device, layout: Layout, sprints: bool) -> Vec<String> {
    let names: &[&str] = match (action, device) {
        (Action::Sprint, Device::Headset) => {
            let spare = format!("{}/ax_button", layout.dominant.other().name());
            return [sprint_click(layout), spare].into_iter().filter(|input| layout.has(device, input)).collect();
        }
        (Action::Sprint, Device::Keyboard) => &["Shift", "V"],
        (Action::Sprint, Device::Gamepad) => &["Left Stick", "D-pad Left"],
        (Action::Glide, Device::Keyboard) => &["G", "H"],
        (Action::Glide, Device::Gamepad) => &["D-pad Up"],
        (Action::GripLeft | Action::GripRight, Device::Keyboard) if sprints => &["E", "R"],
        (Action::Tug, Device::Gamepad) if sprints => &["D-pad Down", "D-pad Right"],
        _ => &[],
    };
    names.iter().map(|&name| name.into()).collect()
}

/// The click of the move stick. A jump or a stomp that has it by default has another button too.
pub(super) fn sprint_click(layout: Layout) -> String {
    format!("{}/primary_click", layout.moves.name())
}
