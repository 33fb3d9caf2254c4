use freerun_core::comfort::keyboard::{Key, Layer, Repeat, SIZE, Shift, Target, place, rows};
use freerun_core::math::Pose;
use glam::{Vec2, Vec3, vec3};

#[test]
fn the_rows_are_equally_wide_and_type_all_of_ascii() {
    assert_eq!(rows().map(|row| row.into_iter().map(Key::width).sum::<f32>()), [12.0; 5]);
    let layers = [(Shift::Off, false), (Shift::Once, false), (Shift::Off, true)];
    let typed =
        |(shift, symbols)| rows().concat().into_iter().filter_map(move |key| Layer { shift, symbols }.character(key));
    let typed: String = layers.into_iter().flat_map(typed).collect();
    assert_eq!((' '..='~').filter(|&wanted| !typed.contains(wanted)).collect::<String>(), "");
}

#[test]
fn shift_lasts_for_one_letter_or_is_locked() {
    let (a, mut layer) = (Key::Text('a', '/'), Layer::default());
    let keys = [Key::Shift, a, a, Key::Shift, Key::Shift, a, a, Key::Shift, a, Key::Symbols, a, a, Key::Symbols, a];
    let typed = keys.into_iter().filter_map(|key| {
        let next = layer.after(key);
        std::mem::replace(&mut layer, next).character(key)
    });
    assert_eq!(typed.collect::<String>(), "AaAAa//a");
}

#[test]
fn only_backspace_and_the_arrows_repeat() {
    let repeats = |key, frames| {
        let mut repeat = Repeat::default();
        repeat.start(key);
        (0..200).filter_map(|frame| repeat.update(frame < frames, 1.0 / 90.0)).count()
    };
    assert_eq!([repeats(Key::Backspace, 40), repeats(Key::Text('a', '/'), 135), repeats(Key::Enter, 135)], [0; 3]);
    assert!((11..=13).contains(&repeats(Key::Backspace, 135)));
}

#[test]
fn it_opens_in_reach_in_front_of_the_panel_and_never_over_the_field() {
    let eyes = Vec3::Y * 1.65;
    for (distance, height) in
        [0.35, 0.6, 1.5, 3.0].into_iter().flat_map(|far| (2..25).map(move |dm| (far, dm as f32 / 10.0)))
    {
        let field = vec3(0.1, height, -distance);
        let placement = place(eyes, Target { field, panel: Pose::at(field), height: 0.4 }, 1.0);
        assert!(placement.pose.position.distance(eyes) < 0.45);
        let corner =
            |x: f32, y: f32| placement.pose.to_world((Vec2::new(x, y) * SIZE / 2.0 * placement.scale).extend(0.0));
        assert!(corner(1.0, 1.0).z > -distance && corner(-1.0, 1.0).z > -distance, "{field}");
        let seen = placement.pose.rotation.inverse() * (field - eyes);
        let on_its_plane = seen.y / -seen.z * placement.pose.position.distance(eyes);
        assert!(seen.z >= 0.0 || on_its_plane.abs() > SIZE.y / 2.0 * placement.scale + 0.01, "{field}");
    }
}
