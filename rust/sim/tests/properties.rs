//! Random input in random worlds. `PROPTEST_CASES` runs more, and `PROPTEST_RNG_SEED` others.

use std::env;

use freerun_core::grapple::Rope;
use freerun_core::input::{HandInput, InputFrame, Side};
use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_core::replay::{Header, Playback, Recorder, Replay};
use freerun_core::world::{Anchor, BodyId, Capsule, Filter, World};
use freerun_sim::scene::{Scene, Surfaces, id_of};
use freerun_sim::{Down, Simulation};
use glam::{Quat, Vec2, Vec3};
use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestCaseResult};
use rapier3d::prelude::{ColliderBuilder, RigidBodyBuilder};

const ROOM: f32 = 7.0;
const START: Vec3 = Vec3::new(0.0, 9.0, 0.0);

#[derive(Clone, Debug)]
struct Block {
    position: Vec3,
    half_size: Vec3,
    turn: Vec3,
    climbable: bool,
}

/// Buttons and sticks are held for `ticks`, while the head and hands travel to their poses.
#[derive(Clone, Debug)]
struct Move {
    ticks: u32,
    input: InputFrame,
    launch: Option<Vec3>,
    /// Replaces the head's and the left hand's position for one tick.
    glitch: Option<f32>,
}

fn vector(reach: f32) -> impl Strategy<Value = Vec3> {
    prop::array::uniform3(-reach..reach).prop_map(Vec3::from)
}

fn block() -> impl Strategy<Value = Block> {
    let turn = prop_oneof![Just(Vec3::ZERO), vector(1.5)];
    (vector(1.0), vector(2.0), turn, any::<bool>()).prop_map(|(at, size, turn, climbable)| Block {
        position: at * Vec3::new(ROOM, 2.0, ROOM) + Vec3::Y * 2.0,
        half_size: size.abs() + 0.025,
        turn,
        climbable,
    })
}

fn a_move() -> impl Strategy<Value = Move> {
    let pose = |reach| (vector(reach), vector(2.0)).prop_map(|(at, turn)| Pose::new(at, Quat::from_scaled_axis(turn)));
    let glitch = prop::option::weighted(0.1, prop::sample::select(&[f32::NAN, f32::INFINITY, 1e30, 0.0, 900.0]));
    let launch = prop::option::weighted(0.1, vector(60.0));
    (1..60_u32, pose(1.5), [pose(0.7), pose(0.7)], vector(1.2), any::<[bool; 7]>(), launch, glitch).prop_map(
        |(ticks, mut head, hands, sticks, buttons, launch, glitch)| {
            head.position.y = 1.3 + head.position.y * 0.5;
            let hands = [0, 1].map(|side| {
                let pose = Some(Pose::new(head.position + hands[side].position, hands[side].rotation));
                HandInput {
                    grip_pose: pose,
                    aim_pose: pose,
                    trigger: buttons[side],
                    grip: buttons[2 + side],
                    ..HandInput::default()
                }
            });
            let (move_stick, turn_stick) = (sticks.truncate(), Vec2::X * sticks.z);
            let (jump, stomp) = (buttons[4], buttons[5] && buttons[6]);
            let input =
                InputFrame { head: Some(head), hands, move_stick, turn_stick, jump, stomp, ..InputFrame::default() };
            Move { ticks, input, launch, glitch }
        },
    )
}

/// The blocks, in a closed room with walls 5 cm thick.
fn scene(blocks: &[Block]) -> Scene {
    let mut scene = Scene::default();
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let half = Vec3::splat(ROOM + 0.05) - outward.abs() * (ROOM + 0.025);
        let body = RigidBodyBuilder::fixed().translation(Vec3::Y * ROOM + outward * (ROOM + 0.025));
        scene.add(body, [ColliderBuilder::cuboid(half.x, half.y, half.z)], Surfaces::default());
    }
    for &Block { position, half_size: half, turn, climbable } in blocks {
        let body = RigidBodyBuilder::fixed().translation(position).rotation(turn);
        scene.add(
            body,
            [ColliderBuilder::cuboid(half.x, half.y, half.z)],
            Surfaces { climb: climbable, ..Surfaces::default() },
        );
    }
    scene
}

/// Each tick's input, and the launch just before it.
fn ticks(moves: &[Move]) -> impl Iterator<Item = (InputFrame, Option<Vec3>)> {
    moves.windows(2).flat_map(|pair| {
        let (from, to) = (&pair[0].input, &pair[1]);
        (0..to.ticks).map(move |tick| {
            let between = |from: Option<Pose>, end: Option<Pose>| Some(from?.lerp(end?, tick as f32 / to.ticks as f32));
            let mut input = InputFrame { head: between(from.head, to.input.head), ..to.input };
            for (hand, from) in input.hands.iter_mut().zip(from.hands) {
                hand.grip_pose = between(from.grip_pose, hand.grip_pose);
                hand.aim_pose = hand.grip_pose;
            }
            if let Some(glitch) = to.glitch.filter(|_| tick == 0) {
                input.head = Some(Pose::at(Vec3::new(glitch, 1.0, glitch)));
                input.hands[0].grip_pose = Some(Pose::at(Vec3::splat(glitch)));
            }
            (input, to.launch.filter(|_| tick == 0))
        })
    })
}

fn config(cases: u32) -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, max_shrink_iters: 200, ..ProptestConfig::default() };
    if env::var_os("PROPTEST_CASES").is_none() {
        config.cases = cases;
    }
    if env::var_os("PROPTEST_RNG_SEED").is_none() {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

fn check_body(simulation: &Simulation, tick: usize) -> TestCaseResult {
    let (motion, player) = (simulation.motion(), &simulation.player);
    let now = || format!("tick {tick}, {:?}: {motion:?}", player.state());
    let hands_are_finite = simulation.hand_bodies().iter().all(|hand| hand.pose.is_finite());
    prop_assert!(player.head(motion.position).is_finite() && hands_are_finite, "not finite at {}", now());
    prop_assert!(motion.velocity.length() <= 40.01, "too fast at {}", now());
    prop_assert!(player.output().exceptions.is_empty(), "crushed where nothing moves at {}", now());
    let capsule = player.physique().capsule(motion.position);
    let depth = simulation.scene.overlap(capsule, Filter::Solid).map_or(0.0, |hit| -hit.distance);
    prop_assert!(depth < 0.02, "{depth} m inside a solid at {}", now());
    prop_assert!((capsule.center() - Vec3::Y * ROOM).abs().max_element() < ROOM, "out of the room at {}", now());
    Ok(())
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn the_player_stays_finite_outside_every_solid_and_under_top_speed(
        blocks in prop::collection::vec(block(), 0..14),
        moves in prop::collection::vec(a_move(), 2..24),
        rate in prop::sample::select(&[60_u32, 72, 90, 120]),
    ) {
        let mut simulation = Simulation::new(scene(&blocks), START, 0.0, rate);
        for (tick, (input, launch)) in ticks(&moves).enumerate() {
            launch.into_iter().for_each(|velocity| simulation.launch(velocity));
            simulation.tick(&input);
            check_body(&simulation, tick)?;
        }
    }

    #[test]
    fn and_does_so_while_gravity_jumps_about(
        blocks in prop::collection::vec(block(), 0..14),
        moves in prop::collection::vec(a_move(), 2..24),
        fields in prop::collection::vec((vector(ROOM), 0..5), 12),
        turn_time in prop::sample::select(&[0.0, 0.2, 0.8, 3.0_f32]),
        rate in prop::sample::select(&[60_u32, 72, 90, 120]),
    ) {
        let mut simulation = Simulation::new(scene(&blocks), START, 0.0, rate);
        simulation.tuning.gravity_turn_time = turn_time;
        (simulation.player.abilities.can_slide, simulation.player.abilities.can_glide) = (true, true);
        for (tick, (input, launch)) in ticks(&moves).enumerate() {
            let (vector, kind) = fields[tick / 70 % fields.len()];
            simulation.player.abilities.align_to_gravity = kind != 0;
            simulation.gravity = if kind == 1 { 0.0 } else { 9.8 };
            simulation.down = if kind == 2 { Down::Towards(vector + Vec3::Y * ROOM) } else { Down::Along(vector) };
            launch.into_iter().for_each(|velocity| simulation.launch(velocity));
            simulation.tick(&input);
            check_body(&simulation, tick)?;
        }
    }
}

proptest! {
    #![proptest_config(config(60))]

    /// Each empty hand is given a prop again at once, so there is nearly always one being swung at the walls.
    #[test]
    fn a_held_prop_stays_finite_and_in_the_room(
        blocks in prop::collection::vec(block(), 0..14),
        moves in prop::collection::vec(a_move(), 2..16),
        props in [(vector(0.4), 0.05..15.0_f32), (vector(0.1), 0.05..3.0_f32)],
        rate in prop::sample::select(&[60_u32, 72, 90, 120]),
    ) {
        let mut simulation = Simulation::new(scene(&blocks), START, 0.0, rate);
        let props = props.map(|(half, mass)| {
            let (half, body) = (half.abs() + 0.02, RigidBodyBuilder::dynamic().translation(START + Vec3::Y * 3.0));
            let shape = ColliderBuilder::cuboid(half.x, half.y, half.z).mass(mass);
            id_of(simulation.scene.add(body, [shape], Surfaces::default()))
        });
        for (tick, (input, launch)) in ticks(&moves).enumerate() {
            launch.into_iter().for_each(|velocity| simulation.launch(velocity));
            for (side, prop) in Side::BOTH.into_iter().zip(props) {
                if simulation.player.carrying.carried(side).is_none() {
                    simulation.player.carrying.grab(side, prop, None);
                }
            }
            simulation.tick(&input);
            prop_assert!(simulation.motion().velocity.length() <= 40.01, "the player is too fast at tick {tick}");
            for id in Side::BOTH.into_iter().filter_map(|side| simulation.player.carrying.carried(side)) {
                let body = simulation.scene.body(id).unwrap();
                let is_inside = (body.pose.position - Vec3::Y * ROOM).abs().max_element() < ROOM + 0.02;
                prop_assert!(body.pose.is_finite() && is_inside, "{:?} at tick {tick}, {:?}", body.pose, simulation.motion());
            }
        }
    }
}

/// A hand that merely moves takes up rope at no more than this many m/s.
const TAKE_UP: f32 = 2.0;

proptest! {
    #![proptest_config(config(150))]

    /// The stick, tugs and stomps are left out, and nothing in these worlds moves. That leaves gravity and the reel.
    #[test]
    fn ropes_give_no_speed_that_gravity_or_a_reel_does_not_account_for(
        blocks in prop::collection::vec(block(), 0..8),
        moves in prop::collection::vec(a_move(), 2..24),
        anchors in [vector(1.0), vector(1.0)],
        width in 1.0..2.0 * ROOM,
        rate in prop::sample::select(&[60_u32, 72, 90, 120]),
    ) {
        let blocks: Vec<_> = blocks.into_iter().map(|block| Block { climbable: false, ..block }).collect();
        let mut simulation = Simulation::new(scene(&blocks), START, 0.0, rate);
        simulation.settings.tug = false;
        let (fall, reel) = (simulation.gravity * simulation.dt, 1.25 * simulation.tuning.reel_speed);
        let mut swinging_ticks = 0;
        for (tick, (mut input, launch)) in ticks(&moves).enumerate() {
            (input.move_stick, input.jump, input.stomp) = (Vec2::ZERO, false, false);
            input.hands.iter_mut().for_each(|hand| hand.trigger = false);
            launch.into_iter().for_each(|velocity| simulation.launch(velocity));
            let before = simulation.motion();
            if tick == 0 {
                for (side, offset) in Side::BOTH.into_iter().zip(anchors) {
                    let point = START + Vec3::new(side.sign() * width / 2.0, 2.0 * offset.y + 1.0, 4.0 * offset.z);
                    simulation.player.attach(side, START, Anchor::at(BodyId::FIXED, Pose::IDENTITY, point), point);
                }
            }
            simulation.tick(&input);
            if simulation.player.state() == State::Swing {
                swinging_ticks += 1;
                let ropes = Side::BOTH.map(|side| simulation.player.grapple(side).rope());
                let driven = if ropes.into_iter().flatten().any(Rope::is_reeling) { reel } else { TAKE_UP };
                let earned = (before.velocity - Vec3::Y * fall).length().max(driven);
                let speed = simulation.motion().velocity.length();
                prop_assert!(speed < earned + 0.002, "{speed} m/s where {earned} is earned, at tick {tick}");
            }
        }
        prop_assert!(swinging_ticks > 0);
    }
}

proptest! {
    #![proptest_config(config(100))]

    #[test]
    fn a_rope_is_never_left_inside_a_solid(
        blocks in prop::collection::vec(block(), 4..14),
        moves in prop::collection::vec(a_move(), 8..24),
        rate in prop::sample::select(&[60_u32, 90]),
    ) {
        let mut simulation = Simulation::new(scene(&blocks), START, 0.0, rate);
        let mut buried_ticks = [0; 2];
        for (tick, (mut input, launch)) in ticks(&moves).enumerate() {
            // A hand fires until it catches, and then holds on with slack, so that its rope gets wound round things.
            for (side, hand) in Side::BOTH.into_iter().zip(&mut input.hands) {
                let is_out = simulation.player.grapple(side).hook().is_some();
                (hand.trigger, hand.grip) = (is_out || tick % 2 == 0, false);
            }
            input.stomp = false;
            launch.into_iter().for_each(|velocity| simulation.launch(velocity / 4.0));
            simulation.tick(&input);
            for (side, ticks) in Side::BOTH.into_iter().zip(&mut buried_ticks) {
                let Some(rope) = simulation.player.grapple_mut(side).rope_mut() else {
                    *ticks = 0;
                    continue;
                };
                rope.length = rope.length.max(25.0);
                let points: Vec<_> = rope.points().collect();
                let is_buried = |ends: &[Vec3]| {
                    let middle = Capsule::sphere(ends[0].midpoint(ends[1]), 0.001);
                    let (from, to) = (ends[1].move_towards(ends[0], 0.03), ends[0].move_towards(ends[1], 0.03));
                    let entry = simulation.scene.ray(from, to, Filter::Solid);
                    entry.is_some_and(|hit| hit.normal.dot(hit.point - to) > 0.01)
                        || simulation.scene.overlap(middle, Filter::Solid).is_some_and(|hit| hit.distance < -0.01)
                };
                // The last stretch is left out, since a tracked hand goes through walls.
                let mut stretches = points.windows(2).filter(|ends| ends[0].distance(ends[1]) > 0.1);
                *ticks = if stretches.any(is_buried) { *ticks + 1 } else { 0 };
                prop_assert!(*ticks < rate * 7 / 10, "{points:?} at tick {tick}");
            }
        }
    }
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn a_replay_is_exact_on_the_engine_that_recorded_it(
        blocks in prop::collection::vec(block(), 0..8),
        moves in prop::collection::vec(a_move(), 2..10),
    ) {
        let first = ticks(&moves).next().unwrap().0;
        let fresh = Simulation::new(Scene::default(), START, 0.0, 90);
        let Simulation { gravity, mass, tuning, settings, .. } = fresh;
        let start = fresh.player.start(fresh.motion());
        let header = Header { engine: "Rapier".into(), tick_rate: 90, gravity, mass, start, tuning, settings, abilities: None };
        let mut live = Simulation::replaying(scene(&blocks), &header, &first);
        let (mut recorder, mut file) = Recorder::start(header);
        for (input, _) in ticks(&moves) {
            live.tuning.run_speed = if input.jump { 8.0 } else { 5.0 };
            live.player.abilities.can_stomp = input.hands[0].grip;
            file += &recorder.record(&input, &live.tuning, &live.settings, live.player.abilities);
            live.tick(&input);
        }

        let replay = Replay::parse(file.as_bytes()).unwrap();
        let mut again = Simulation::replaying(scene(&blocks), &replay.header, &replay.ticks[0].input);
        let mut playback = Playback::new(replay);
        while let Some(input) = playback.advance() {
            (again.tuning, again.player.abilities) = (playback.tuning, playback.abilities.unwrap());
            again.tick(&input);
        }
        prop_assert_eq!(again.motion().position, live.motion().position);
    }
}
