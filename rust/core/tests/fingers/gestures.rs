use freerun_core::fingers::{FINGERTIP, INDEX};
use freerun_core::input::Side;
use freerun_core::math::Pose;
use freerun_core::tracking::{BareHand, BareHandReading, HandButtons, Sighting};
use glam::{Quat, Vec3};

use crate::synthetic::{FIST, Noise, OPEN, PINCH, Shape};

const HEAD: Pose = Pose::at(Vec3::new(0.0, 1.65, 0.0));

/// A tracked hand whose every joint is off by up to `jitter` along each axis, anew in each frame.
struct Person {
    hand: BareHand,
    side: Side,
    size: f32,
    dt: f32,
    jitter: f32,
    noise: Noise,
    wrist: Pose,
    shape: Shape,
    /// Trigger, grip and menu, as the bindings would read them.
    down: [bool; 3],
    presses: [u32; 3],
}

fn everyone(test: impl Fn(&mut Person)) {
    for (seed, (rate, size)) in
        [30.0, 72.0, 120.0].into_iter().flat_map(|rate| [0.8, 1.0, 1.15].map(|size| (rate, size))).enumerate()
    {
        for side in Side::BOTH {
            println!("{rate} Hz, size {size}, {side:?}");
            let mut person = Person {
                hand: BareHand::default(),
                side,
                size,
                dt: 1.0 / rate,
                jitter: 0.002,
                noise: Noise((seed * 2 + side.index()) as u64),
                wrist: Pose::at(Vec3::new(0.2 * side.sign(), 1.35, -0.35)),
                shape: OPEN,
                down: [false; 3],
                presses: [0; 3],
            };
            person.hold(0.3);
            test(&mut person);
        }
    }
}

impl Person {
    fn show(&mut self, shape: Option<Shape>) {
        let place = |point| self.wrist.to_world(point * self.size) + self.noise.vector() * self.jitter;
        let sighting = shape.map(|shape| Sighting { joints: shape.joints(self.side).map(place), guessed: false });
        self.hand.update(self.side, sighting, Some(HEAD), self.dt);
        let HandButtons { trigger, grip, menu } = self.reading().buttons;
        for ((down, presses), value) in self.down.iter_mut().zip(&mut self.presses).zip([trigger, grip, menu.into()]) {
            let is_down = value > if *down { 0.35 } else { 0.55 };
            *presses += u32::from(is_down && !*down);
            *down = is_down;
        }
    }

    fn reading(&self) -> BareHandReading {
        self.hand.reading().copied().unwrap_or_default()
    }

    fn make(&mut self, shape: Shape, seconds: f32) {
        let (from, frames) = (std::mem::replace(&mut self.shape, shape), (seconds / self.dt).ceil());
        for frame in 1..=frames as u32 {
            let share = frame as f32 / frames;
            self.show(Some(from.lerp(shape, share * share * (3.0 - 2.0 * share))));
        }
    }

    fn hold(&mut self, seconds: f32) {
        self.make(self.shape, seconds);
    }

    fn hide(&mut self, seconds: f32) {
        (0..(seconds / self.dt) as u32).for_each(|_| self.show(None));
    }
}

#[test]
fn each_pinch_is_one_prompt_press() {
    everyone(|person| {
        for (count, seconds) in (1..).zip([0.08, 0.15, 0.4, 2.0]) {
            person.make(PINCH, seconds);
            person.hold(0.07);
            assert_eq!(person.down, [true, false, false]);
            person.make(OPEN, seconds);
            person.hold(0.1);
            assert_eq!((person.down, person.presses), ([false; 3], [count, 0, 0]));
        }
    });
}

#[test]
fn a_pinch_that_hovers_at_its_threshold_does_not_chatter() {
    everyone(|person| {
        person.make(PINCH, 0.2);
        person.hold(0.1);
        person.make(Shape { thumb: 0.88, ..PINCH }, 0.2);
        person.hold(5.0);
        assert_eq!((person.down[0], person.presses), (true, [1, 0, 0]));
    });
}

#[test]
fn a_fist_whose_thumb_brushes_the_index_finger_pulls_no_trigger() {
    everyone(|person| {
        for (count, seconds) in (1..).zip([0.12, 0.3, 0.7, 1.5]) {
            for (from, to) in [(OPEN, FIST), (FIST, OPEN)] {
                let frames = (seconds / person.dt).ceil();
                for frame in 1..=frames as u32 {
                    let shape = from.lerp(to, frame as f32 / frames);
                    person.show(Some(Shape { thumb: (shape.index * 2.5 - 0.25).min(1.0), ..shape }));
                }
                person.shape = Shape { thumb: to.thumb.ceil(), ..to };
                person.hold(0.4);
                assert_eq!(person.down, [false, to.index == 1.0, false]);
            }
            assert_eq!(person.presses, [0, count, 0]);
        }
    });
}

#[test]
fn both_values_rise_before_they_press() {
    everyone(|person| {
        person.jitter = 0.0;
        for (button, shape) in [PINCH, FIST].into_iter().enumerate() {
            let values = (0..=40).map(|step| {
                person.make(OPEN.lerp(shape, step as f32 / 40.0), 0.15);
                let buttons = person.reading().buttons;
                [buttons.trigger, buttons.grip][button]
            });
            let values: Vec<_> = values.collect();
            assert!(values.is_sorted() && values[0] == 0.0 && values[40] > 0.9, "{values:?}");
            assert!(values.iter().filter(|&&value| value > 0.0 && value < 0.3).count() >= 3, "{values:?}");
            person.make(OPEN, 0.3);
        }
    });
}

#[test]
fn pointing_and_pinching_with_curled_fingers_grip_nothing() {
    everyone(|person| {
        person.make(Shape { index: 0.0, others: 1.0, thumb: 0.0 }, 0.3);
        person.hold(0.4);
        person.make(Shape { others: 1.0, ..PINCH }, 0.2);
        person.hold(0.4);
        assert_eq!(person.presses, [1, 0, 0]);
    });
}

#[test]
fn trigger_and_grip_can_be_held_together_in_either_order() {
    everyone(|person| {
        let both = Shape { others: 1.0, ..PINCH };
        for steps in [&[PINCH, both][..], &[FIST, Shape { index: 0.2, others: 1.0, thumb: 0.0 }, both]] {
            person.presses = [0; 3];
            for &shape in steps {
                person.make(shape, 0.25);
                person.hold(0.3);
            }
            assert_eq!((person.down, person.presses), ([true, true, false], [1, 1, 0]));
            person.make(OPEN, 0.2);
            person.hold(0.3);
        }
    });
}

#[test]
fn one_wrong_frame_changes_no_button() {
    everyone(|person| {
        for (shape, wrong) in [(OPEN, PINCH), (OPEN, FIST), (PINCH, OPEN), (FIST, OPEN)] {
            person.make(shape, 0.3);
            person.hold(0.4);
            let before = (person.down, person.presses);
            person.show(Some(wrong));
            person.hold(0.3);
            assert_eq!((person.down, person.presses), before);
        }
    });
}

#[test]
fn a_lost_hand_keeps_its_pose_briefly_and_its_grip_for_two_seconds() {
    everyone(|person| {
        person.make(FIST, 0.3);
        person.hide(0.15);
        assert!(person.reading().guessed && person.reading().grip_pose.is_some());
        person.hide(1.5);
        assert!(person.down[1] && person.reading().grip_pose.is_none());
        person.make(FIST, 0.2);
        assert_eq!((person.down[1], person.presses), (true, [0, 1, 0]));
        person.hide(2.2);
        assert!(person.hand.reading().is_none());
    });
}

#[test]
fn joints_that_are_no_hand_count_as_lost() {
    everyone(|person| {
        for point in [Vec3::NAN, Vec3::ZERO, Vec3::INFINITY] {
            let joints = OPEN.joints(person.side).map(|_| point);
            person.hand.update(person.side, Some(Sighting { joints, guessed: false }), Some(HEAD), person.dt);
            assert!(person.reading().guessed && person.reading().aim_pose.is_some_and(Pose::is_finite));
        }
    });
}

#[test]
fn a_pinch_towards_the_face_is_the_menu_and_no_trigger() {
    everyone(|person| {
        // Fingers up, and the palm towards the eyes.
        let raised = Quat::from_rotation_y(std::f32::consts::PI) * Quat::from_rotation_x(std::f32::consts::FRAC_PI_2);
        person.wrist = Pose::new(Vec3::new(0.1 * person.side.sign(), 1.45, -0.35), raised);
        person.make(PINCH, 0.15);
        person.hold(0.15);
        assert_eq!(person.presses, [0; 3]);
        person.hold(1.0);
        assert_eq!(person.presses, [0, 0, 1]);
    });
}

#[test]
fn the_poses_follow_openxr_and_a_pinch_leaves_the_aim_alone() {
    everyone(|person| {
        person.jitter = 0.0;
        person.hold(0.3);
        let reading = person.reading();
        let (grip, aim) = (reading.grip_pose.unwrap(), reading.aim_pose.unwrap());
        // With the palm down, the thumb is towards the body's middle.
        assert!(grip.forward().x * person.side.sign() < -0.85);
        assert!((grip.rotation * Vec3::X).y * person.side.sign() > 0.99);
        assert!(aim.to_world(Vec3::NEG_Z * FINGERTIP).distance(reading.joints.unwrap().digits[INDEX][3]) < 1e-3);
        assert!(aim.forward().z < -0.9);

        person.make(OPEN.lerp(PINCH, 0.6), 0.3);
        let ready = person.reading().aim_pose.unwrap();
        person.make(PINCH, 0.1);
        let pinched = person.reading().aim_pose.unwrap();
        assert!(ready.to_world(Vec3::NEG_Z).distance(pinched.to_world(Vec3::NEG_Z)) < 1e-3);
    });
}
