use freerun_core::comfort::pointers::Hand;
use freerun_core::comfort::reach::{Contact, Pointing, Reach};
use glam::{Vec2, Vec3, vec3};

fn reach(tip: Vec3, range: f32, contact: Contact) -> Option<Reach> {
    Reach::of(Hand { tip, direction: Vec3::NEG_Z, trigger: false, grip: false }, Vec2::ONE, range, contact)
}

#[test]
fn a_hand_is_taken_only_from_in_front_and_in_range_and_is_kept_a_little_beyond() {
    let taken = |tip, range| [Contact::None, Contact::Hover].map(|contact| reach(tip, range, contact).is_some());
    assert_eq!(taken(vec3(0.49, 0.0, 2.9), 3.0), [true, true]);
    assert_eq!(taken(vec3(0.0, 0.0, 0.05), 0.0), [true, true]);
    for edge in [vec3(0.51, 0.0, 1.0), vec3(0.0, 0.0, 3.01), vec3(0.0, 0.0, -0.05)] {
        assert_eq!(taken(edge, 3.0), [false, true], "{edge}");
    }
    assert_eq!(taken(vec3(0.6, 0.0, 1.0), 3.0), [false, false]);
    assert_eq!(taken(vec3(0.0, 0.0, 0.2), 0.0), [false, false]);
}

#[test]
fn a_press_comes_before_a_touch_and_that_before_the_nearer_ray() {
    let order = [(-0.2, Contact::Press), (0.09, Contact::None), (0.2, Contact::None), (1.0, Contact::Hover)];
    let order = order.map(|(z, contact)| reach(Vec3::Z * z, 3.0, contact).unwrap());
    assert!(order.is_sorted_by(|first, second| first < second), "{order:?}");
}

#[test]
fn a_panel_gives_way_to_a_fresh_squeeze_but_not_to_a_click() {
    let gives_way = |buttons: [(bool, bool); 3]| {
        let mut pointing = Pointing::default();
        buttons.map(|(trigger, grip)| pointing.gives_way(trigger, grip, 0.1))
    };
    assert_eq!(gives_way([(false, true); 3]), [true, true, false]);
    assert_eq!(gives_way([(false, true), (true, true), (false, true)]), [true, false, false]);
    assert_eq!(gives_way([(true, false), (true, true), (false, false)]), [false, true, false]);
}
