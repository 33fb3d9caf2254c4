//! Recordings of real people, played on Rapier at several tick rates.
//! They are not part of the project: `FREERUN_REFERENCE_MOTION` names their folder.

use std::fs;
use std::ops::Range;

use freerun_core::hands::GrabPoint;
use freerun_core::input::{InputFrame, Side};
use freerun_core::math::{Pose, flat};
use freerun_core::moves::State;
use freerun_core::settings::Settings;
use freerun_core::world::{Anchor, BodyId, World};
use freerun_harness::extremes::Extremes;
use freerun_sim::Simulation;
use freerun_sim::scene::{Scene, Surfaces, id_of};
use glam::{Quat, Vec2, Vec3};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

const RECORDED_RATE: f32 = 90.0;
/// Each is a tick rate and a display rate.
const RATES: [(u32, f32); 5] = [(90, 90.0), (72, 72.0), (120, 120.0), (90, 45.0), (60, 90.0)];
const NO_JOG: [&str; 7] = ["rest", "everyday", "squat", "twist", "arm_circle", "toe_touch", "up_down"];
/// A label's first and last seconds are not judged, since one activity runs into the next.
const LEAD: f32 = 0.8;
const TAIL: f32 = 0.6;

struct Recording {
    name: String,
    /// The head, and then each hand if there are any.
    rows: Vec<Vec<Pose>>,
    labels: Vec<(Range<f32>, String)>,
}

impl Recording {
    /// Those that have one of these labels.
    fn all(activities: &[&str]) -> Vec<Self> {
        let folder = std::env::var_os("FREERUN_REFERENCE_MOTION").expect("FREERUN_REFERENCE_MOTION is not set");
        let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let mut found = Vec::new();
        for file in files.filter(|file| file.extension().is_some_and(|end| end == "labels")) {
            let label = |line: &str| {
                let fields: Vec<_> = line.split(',').collect();
                (fields[0].parse().unwrap()..fields[1].parse().unwrap(), fields[2].to_owned())
            };
            let row = |line: &str| {
                let numbers: Vec<f32> = line.split(',').skip(1).map(|number| number.parse().unwrap()).collect();
                let pose =
                    |seven: &[f32]| Pose::new(Vec3::from_slice(seven), Quat::from_slice(&seven[3..]).normalize());
                numbers.chunks(7).map(pose).collect()
            };
            let mut labels: Vec<_> = fs::read_to_string(&file).unwrap().lines().map(label).collect();
            labels.retain(|(_, activity)| activities.contains(&activity.as_str()));
            if !labels.is_empty() {
                let rows = fs::read_to_string(file.with_extension("csv")).unwrap().lines().map(row).collect();
                found.push(Self { name: file.file_stem().unwrap().to_string_lossy().into(), rows, labels });
            }
        }
        assert!(!found.is_empty(), "no recording is labelled with one of {activities:?}");
        found
    }

    fn has_hands(&self) -> bool {
        self.rows[0].len() == 3
    }

    fn seconds(&self) -> f32 {
        (self.rows.len() - 1) as f32 / RECORDED_RATE
    }

    /// Each tick's input, with the poses of the display's latest frame.
    fn inputs(&self, (rate, display): (u32, f32)) -> impl Iterator<Item = InputFrame> {
        (0..(self.seconds() * rate as f32) as usize).map(move |tick| {
            let row = (tick as f32 * display / rate as f32 + 1e-3).floor() * RECORDED_RATE / display;
            let (before, after) = (&self.rows[row as usize], &self.rows[row as usize + 1]);
            let pose = |part: usize| Some(before.get(part)?.lerp(after[part], row.fract()));
            let mut input = InputFrame { head: pose(0), ..InputFrame::default() };
            for (index, hand) in input.hands.iter_mut().enumerate() {
                hand.grip_pose = pose(1 + index);
            }
            input
        })
    }
}

/// The play area's speed at each tick.
fn speeds(recording: &Recording, rates: (u32, f32), settings: Settings) -> Vec<f32> {
    let mut scene = Scene::default();
    let floor = RigidBodyBuilder::fixed().translation(Vec3::NEG_Y);
    scene.add(floor, [ColliderBuilder::cuboid(150.0, 1.0, 150.0)], Surfaces::default());
    let mut sim = Simulation::new(scene, Vec3::ZERO, 0.0, rates.0);
    (sim.settings, sim.blade) = (settings, None);
    let speed = |input| {
        sim.tick(&input);
        flat(sim.motion().velocity).length()
    };
    recording.inputs(rates).map(speed).collect()
}

fn judge_way_to_move(settings: Settings) {
    let recordings = Recording::all(&[&NO_JOG[..], &["jog"]].concat());
    let mut faults = Vec::new();
    for rates in RATES {
        let (rate, mut strayed) = (rates.0 as f32, 0.0);
        for recording in recordings.iter().filter(|recording| settings.jog_in_place || recording.has_hands()) {
            let speeds = speeds(recording, rates, settings);
            let hardest = speeds.windows(2).map(|pair| (pair[1] - pair[0]).abs() * rate).largest();
            assert!(hardest < 14.0, "the speed steps by {hardest} m/s² in {} at {rates:?}", recording.name);
            for (span, activity) in &recording.labels {
                let part = &speeds[((span.start + LEAD) * rate) as usize..((span.end - TAIL) * rate) as usize];
                let moving = part.iter().filter(|&&speed| speed > 0.5).count() as f32 / part.len() as f32;
                let metres = part.iter().sum::<f32>() / rate;
                if activity == "jog" || metres > 0.01 {
                    println!("{rates:?} {} {activity} {span:?}: moving for {moving:.2}, {metres:.2} m", recording.name);
                }
                if activity != "jog" {
                    strayed += metres;
                } else if moving < 0.9 {
                    faults.push(format!("{} moves for {moving} of its jog at {rates:?}", recording.name));
                }
            }
        }
        faults.extend((strayed >= 0.5).then(|| format!("{strayed} m with no jog at {rates:?}")));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MOTION"]
fn jogging_in_place_moves_the_player_and_nothing_else_does() {
    judge_way_to_move(Settings { jog_in_place: true, ..Settings::DEFAULT });
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MOTION"]
fn a_runners_arms_move_the_player_and_nothing_else_does() {
    judge_way_to_move(Settings { arm_swing: true, ..Settings::DEFAULT });
}

/// How many tugs a weightless player makes on a rope that is kept taut towards `anchor`.
fn tugs(recording: &Recording, rates: (u32, f32), side: Side, anchor: Vec3) -> usize {
    let mut sim = Simulation::new(Scene::default(), Vec3::ZERO, 0.0, rates.0);
    (sim.gravity, sim.blade) = (0.0, None);
    let (mut tugs, mut quiet_ticks) = (0, rates.0);
    for (tick, input) in recording.inputs(rates).enumerate() {
        sim.tick(&input);
        // A hand that merely moves takes up rope at 2 m/s at most.
        if sim.motion().velocity.length() > 2.5 {
            tugs += usize::from(std::mem::take(&mut quiet_ticks) > rates.0 / 3);
        }
        quiet_ticks += 1;
        sim.launch(Vec3::ZERO);
        let feet = sim.motion().position;
        if tick == 0 {
            sim.player.attach(side, feet, Anchor::at(BodyId::FIXED, Pose::IDENTITY, anchor), anchor);
        }
        let rope = sim.player.grapple_mut(side).rope_mut().unwrap();
        rope.length = rope.span(feet);
    }
    tugs
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MOTION"]
fn sword_play_tugs_at_most_twice_a_minute_and_everyday_motion_never() {
    let anchors =
        [(0.0, 1.0, 0.0), (0.0, 1.0, -1.0), (0.0, 0.2, -1.0), (1.0, 1.0, 0.0), (-1.0, 1.0, 0.0), (0.0, 1.0, 1.0)];
    let mut faults = Vec::new();
    for recording in Recording::all(&["swords", "everyday"]) {
        let allowed = if recording.labels[0].1 == "swords" { 2.0 } else { 0.0 };
        for (index, anchor) in anchors.into_iter().enumerate() {
            for side in Side::BOTH {
                // The anchor overhead, from which players mostly hang, gets every rate. The others get two.
                let rates =
                    RATES.into_iter().enumerate().filter(|&(nth, _)| index == 0 || nth == 0 || nth == index % 4 + 1);
                for (_, rates) in rates {
                    let count = tugs(&recording, rates, side, Vec3::from(anchor) * 200.0);
                    let each_minute = count as f32 * 60.0 / recording.seconds();
                    let finding =
                        format!("{}, {side:?}, towards {anchor:?} at {rates:?}: {each_minute:.1}", recording.name);
                    println!("{finding}");
                    faults.extend((each_minute > allowed + 0.01).then_some(finding));
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// How far a 3 kg prop in the right hand is from its place, after each tick. It panics if the prop is dropped.
fn carrying_errors(recording: &Recording, rates: (u32, f32)) -> Vec<f32> {
    let mut sim = Simulation::new(Scene::default(), Vec3::ZERO, 0.0, rates.0);
    (sim.gravity, sim.blade) = (0.0, None);
    let bat = ColliderBuilder::cuboid(0.02, 0.02, 0.3).mass(3.0);
    let id = id_of(sim.scene.add(RigidBodyBuilder::dynamic().translation(Vec3::X * 9.0), [bat], Surfaces::default()));
    sim.scene.grab_points.push((id, GrabPoint { id: 0, pose: Pose::IDENTITY, side: None, follows_aim: false }));
    sim.player.carrying.grab(Side::Right, id, None);
    let error = |input| {
        sim.tick(&input);
        assert_eq!(sim.player.carrying.carried(Side::Right), Some(id), "{} at {rates:?}", recording.name);
        let hand = sim.player.tracked_hand(Side::Right, sim.motion().position);
        sim.scene.body(id).unwrap().pose.position.distance(hand.position)
    };
    recording.inputs(rates).map(error).collect()
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MOTION"]
fn a_light_prop_stays_in_real_hands() {
    for recording in Recording::all(&["swords", "everyday", "arm_circle"]) {
        // With a slower display the prop is ahead of the last pose, where the hand has got to since.
        for rates in RATES.into_iter().filter(|&(rate, display)| display >= rate as f32) {
            let worst = carrying_errors(&recording, rates).largest();
            assert!(worst < 0.02, "{worst} m in {} at {rates:?}", recording.name);
        }
    }
}

/// The seconds at which `state` begins, for a player whom `prepare` sets up and who holds the stick forward.
fn starts_of(state: State, recording: &Recording, rates: (u32, f32), prepare: fn(&mut Simulation)) -> Vec<f32> {
    let mut sim = Simulation::new(Scene::default(), Vec3::ZERO, 0.0, rates.0);
    sim.blade = None;
    prepare(&mut sim);
    let mut starts = Vec::new();
    for (tick, input) in recording.inputs(rates).enumerate() {
        let before = sim.player.state();
        sim.tick(&InputFrame { move_stick: Vec2::Y, ..input });
        starts.extend((tick > 0 && before != state && sim.player.state() == state).then_some(tick as f32 * sim.dt));
    }
    starts
}

fn add_floor(sim: &mut Simulation) {
    let floor = RigidBodyBuilder::fixed().translation(Vec3::NEG_Y);
    sim.scene.add(floor, [ColliderBuilder::cuboid(700.0, 1.0, 700.0)], Surfaces::default());
}

/// Checks that `state` begins in each of the `wanted` activities, and in none of the `unwanted` ones.
fn judge_gesture(state: State, wanted: &[&str], unwanted: &[&str], prepare: fn(&mut Simulation)) {
    let mut faults = Vec::new();
    for recording in Recording::all(&[wanted, unwanted].concat()) {
        for rates in RATES {
            let starts = starts_of(state, &recording, rates, prepare);
            for (span, activity) in &recording.labels {
                // The first moments are for the player to land.
                let within: Vec<_> = starts.iter().filter(|&&time| span.contains(&time) && time > 0.2).collect();
                if within.is_empty() == wanted.contains(&activity.as_str()) {
                    faults.push(format!("{} {activity} at {rates:?}: {within:?}", recording.name));
                }
            }
        }
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MOTION"]
fn nothing_but_jumping_jacks_is_an_arm_jump() {
    let others = [&NO_JOG[..], &["jog", "swords", "knee_raise"]].concat();
    judge_gesture(State::Airborne, &[], &others, |sim| {
        add_floor(sim);
        sim.settings.arm_jump = true;
    });
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MOTION"]
fn a_squat_starts_a_slide_and_jogging_jumping_and_sword_play_do_not() {
    let upright = ["jog", "rest", "swords", "twist", "arm_circle", "knee_raise", "jumping_jacks"];
    judge_gesture(State::Slide, &["squat"], &upright, |sim| {
        add_floor(sim);
        sim.player.abilities.can_slide = true;
    });
}

#[test]
#[ignore = "needs FREERUN_REFERENCE_MOTION"]
fn arms_that_are_held_out_glide_and_sword_play_and_everyday_motion_do_not() {
    judge_gesture(State::Glide, &["arm_circle"], &["swords", "everyday", "jog"], |sim| {
        sim.player.abilities.can_glide = true;
    });
}
