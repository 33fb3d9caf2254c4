use freerun_core::comfort::latch::{Holding, Latches};
use freerun_core::input::InputFrame;
use freerun_core::settings::Action;
use freerun_core::tracking::ActionInput;

/// One character a tick: `.` is up, `X` down, `a` away and `m` down while the hand works a menu.
/// Gives the ticks in which a rope is out, for a hook that always catches.
fn rope(toggle: bool, ticks: &str) -> String {
    let (mut latches, mut rope, mut was_down) = (Latches::default(), false, false);
    let step = |tick| {
        let mut frame = InputFrame { away: tick == 'a', ..InputFrame::default() };
        (frame.hands[0].trigger, frame.hands[0].busy) = (matches!(tick, 'X' | 'm'), tick == 'm');
        let hand = latches.apply(&frame, [Holding { rope, grip: false }; 2], toggle).hands[0];
        rope = hand.trigger && (rope || (!was_down && !hand.busy));
        was_down = hand.trigger;
        if rope { 'R' } else { '.' }
    };
    ticks.chars().map(step).collect()
}

#[test]
fn a_held_grapple_follows_its_button_and_a_toggled_one_its_presses() {
    assert_eq!(rope(false, ".XX..XX..X."), ".RR..RR..R.");
    assert_eq!(rope(true, ".XX..XX..X."), ".RRRR....RR");
    assert_eq!(rope(true, ".m.X.m.X."), "...RRRR..");
}

#[test]
fn a_rope_outlasts_a_break_until_its_button_is_next_pressed() {
    assert_eq!(rope(false, ".Xaa...XX.."), ".RRRRRRRR..");
    assert_eq!(rope(false, ".Xaa.m..X."), ".RRRRRRRR.");
    assert_eq!(rope(true, ".X.aa..X."), ".RRRRRR..");
}

#[test]
fn the_press_that_ends_a_break_neither_fires_nor_lets_go() {
    assert_eq!(rope(false, ".aaXX.X."), "......R.");
    assert_eq!(rope(false, ".XaXX..X."), ".RRRRRRR.");
    assert_eq!(rope(true, ".X.aXX.X."), ".RRRRRR..");
}

/// As `rope`, for a climbing hold. With input off, `o` is up and `O` down, and a script injects `i` up and `I` down.
fn hold(ticks: &str) -> String {
    let (mut latches, mut wall) = (Latches::default(), false);
    let step = |tick: char| {
        let mut frame = InputFrame { disabled: "oOiI".contains(tick), ..InputFrame::default() };
        let input = ActionInput { pressed: tick.is_uppercase(), injected: "iI".contains(tick), ..Default::default() };
        frame.actions.set(Action::GripLeft, input);
        frame.set_buttons_from_actions();
        wall = latches.apply(&frame, [Holding { rope: false, grip: wall }; 2], false).hands[0].grip;
        if wall { 'H' } else { '.' }
    };
    ticks.chars().map(step).collect()
}

#[test]
fn a_hold_stays_as_it_is_while_input_is_off() {
    assert_eq!(hold(".XoOo..X."), ".HHHHHHH.");
    assert_eq!(hold("OOXX.X."), ".....H.");
}

#[test]
fn a_script_works_a_button_while_input_is_off() {
    assert_eq!(hold(".OIIiIoO"), "..HH.H..");
    assert_eq!(hold(".Xoi"), ".HH.");
    assert_eq!(hold(".iXX.X"), ".....H");
    assert_eq!(hold(".I..X."), ".HHHH.");
}
