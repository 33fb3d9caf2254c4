//! Synthetic motion, through a simulated network, to a viewer.

use freerun_core::math::Pose;
use freerun_core::moves::State;
use freerun_harness::extremes::Extremes;
use freerun_net::avatar::{Figure, HEADER_BYTES, Hand, Playback, Rope, Sender};
use glam::{Quat, Vec3, Vec4, vec3};
use proptest::prelude::{any, proptest};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

const EYES: Vec3 = vec3(0.0, 1.7, 0.0);
const DT: f64 = 1.0 / 90.0;

fn standing(feet: Vec3) -> Figure {
    let hand = |x| Hand { pose: Pose::at(feet + vec3(x, 1.2, -0.3)), ..Hand::default() };
    Figure { head: Pose::at(feet + EYES), feet, up: Vec3::Y, state: State::Grounded, hands: [hand(-0.2), hand(0.2)] }
}

fn packet(figure: Figure) -> Option<Vec<u8>> {
    Sender::default().tick(DT, 0.0, figure)
}

fn seen(packet: &[u8]) -> Option<Figure> {
    let mut playback = Playback::default();
    playback.receive(packet);
    playback.advance(DT)
}

/// Each packet takes `delay` seconds, give or take up to `jitter`.
#[derive(Clone, Copy)]
struct Network {
    delay: f64,
    jitter: f64,
    loss: f64,
    seed: u64,
    /// Nothing gets through between these times.
    outage: [f64; 2],
    /// The rate of the viewer's clock, by the owner's.
    drift: f64,
}

const POOR: Network = Network { delay: 0.1, jitter: 0.03, loss: 0.05, seed: 1, outage: [0.0; 2], drift: 1.0 };

impl Network {
    /// What the viewer draws at each frame, from when it first hears of an owner that moves at up to `speed`.
    fn view(self, seconds: f64, speed: f32, motion: impl Fn(f32) -> Figure) -> Vec<Figure> {
        let mut random = Pcg32::seed_from_u64(self.seed);
        let (mut sender, mut playback) = (Sender::default(), Playback::default());
        let mut in_flight = Vec::new();
        let frames = (0..(seconds / DT) as u32).filter_map(|tick| {
            let now = f64::from(tick) * DT;
            if let Some(packet) = sender.tick(DT, speed, motion(now as f32))
                && !random.random_bool(self.loss)
                && !(self.outage[0]..self.outage[1]).contains(&now)
            {
                in_flight.push((now + self.delay + random.random_range(-self.jitter..=self.jitter), packet));
            }
            for (_, packet) in in_flight.extract_if(.., |(arrival, _)| *arrival <= now) {
                assert!(playback.receive(&packet));
            }
            playback.advance(DT * self.drift)
        });
        frames.collect()
    }
}

fn steps(frames: &[Figure], part: impl Fn(&Figure) -> Vec3) -> Vec<f32> {
    frames.windows(2).map(|pair| part(&pair[0]).distance(part(&pair[1]))).collect()
}

/// 15 m/s round a circle of 10 m.
fn circling(seconds: f32) -> Figure {
    standing(Quat::from_rotation_y(1.5 * seconds) * Vec3::X * 10.0)
}

#[test]
fn a_fast_curve_stays_smooth_and_on_its_path_over_a_poor_network() {
    let (mut worst_speed, mut worst_path) = (0.0_f32, 0.0_f32);
    for seed in 0..20 {
        let frames = &Network { seed, ..POOR }.view(60.0, 15.0, circling)[90..];
        let speeds = steps(frames, |figure| figure.head.position).into_iter().map(|step| step / DT as f32);
        worst_speed = [worst_speed, speeds.map(|speed| (speed / 15.0 - 1.0).abs()).largest()].largest();
        worst_path = [worst_path, frames.iter().map(|figure| (figure.feet.length() - 10.0).abs()).largest()].largest();
    }
    println!("worst frame: speed {:.1}% out, {worst_path:.3} m off the path", worst_speed * 100.0);
    assert!(worst_speed < 0.1 && worst_path < 0.15);
}

#[test]
fn the_lag_stays_small_when_the_clocks_drift() {
    for drift in [0.99, 1.0, 1.01] {
        let frames = Network { drift, ..POOR }.view(120.0, 5.0, |seconds| standing(Vec3::X * 5.0 * seconds));
        let lag = 120.0 - frames.last().unwrap().feet.x / 5.0;
        println!("drift {drift}: lag {lag:.3} s");
        assert!((0.2..0.3).contains(&lag));
    }
}

#[test]
fn an_outage_is_ridden_out_without_a_jump() {
    let frames = Network { outage: [5.0, 5.5], ..POOR }.view(8.0, 15.0, circling);
    assert!(steps(&frames, |figure| figure.feet).largest() < 0.6);
    assert!((frames.last().unwrap().feet.length() - 10.0).abs() < 0.05);
}

#[test]
fn a_roomscale_catch_up_glides_while_the_head_stays_put() {
    let leaning = |seconds| Figure { feet: if seconds < 2.0 { Vec3::X } else { Vec3::ZERO }, ..standing(Vec3::ZERO) };
    let frames = POOR.view(3.0, 0.0, leaning);
    let feet = steps(&frames, |figure| figure.feet);
    assert!(feet.iter().filter(|step| **step > 0.001).count() > 30 && feet.largest() < 0.05);
    assert!(frames.last().unwrap().feet.length() < 0.001);
    assert!(frames.iter().all(|figure| figure.head.position.distance(EYES) < 0.001));
}

#[test]
fn the_feet_stay_put_while_the_head_leans() {
    let leaning = |seconds: f32| Figure { head: Pose::at(EYES + Vec3::X * seconds.sin()), ..standing(Vec3::ZERO) };
    assert!(POOR.view(6.0, 0.0, leaning).iter().all(|figure| figure.feet.length() < 0.005));
}

#[test]
fn a_teleport_snaps_whichever_packets_are_lost() {
    for seed in 0..20 {
        let teleporting = |seconds| standing(if seconds < 2.0 { Vec3::ZERO } else { Vec3::X });
        let frames = Network { seed, loss: 0.3, ..POOR }.view(3.0, 0.0, teleporting);
        let moves: Vec<_> = steps(&frames, |figure| figure.feet).into_iter().filter(|step| *step > 0.001).collect();
        assert!(moves.len() == 1 && moves[0] > 0.999, "{moves:?}");
    }
}

#[test]
fn the_rate_is_under_4_kb_a_second_with_the_longest_ropes_at_any_tick_rate() {
    for (rate, bends) in [30, 60, 72, 90, 120, 144].into_iter().flat_map(|rate| [(rate, 0), (rate, 20)]) {
        let mut figure = standing(Vec3::ZERO);
        figure.hands.iter_mut().for_each(|hand| hand.rope = Rope::new(vec![Vec3::Y; bends], Vec3::X, 0.0));
        let mut sender = Sender::default();
        let packets: Vec<_> =
            (0..rate * 10).filter_map(|_| sender.tick(1.0 / f64::from(rate), 0.0, figure.clone())).collect();
        let bytes: usize = packets.iter().map(|packet| packet.len() + HEADER_BYTES).sum();
        assert!(bytes < 38_000 && packets.len() > 180, "{rate} Hz: {} packets, {bytes} bytes", packets.len());
    }
}

#[test]
fn a_silent_owner_vanishes_and_one_that_restarts_is_followed() {
    let mut playback = Playback::default();
    for (place, seconds) in [(Vec3::ZERO, 20), (Vec3::X, 1)] {
        let mut sender = Sender::default();
        for _ in 0..seconds * 90 {
            sender.tick(DT, 0.0, standing(place)).map(|packet| playback.receive(&packet));
            playback.advance(DT);
        }
        assert!(playback.advance(DT).unwrap().feet.distance(place) < 0.001);
    }
    assert!((0..180).all(|_| playback.advance(DT).is_some()));
    assert!((0..180).any(|_| playback.advance(DT).is_none()));
}

#[test]
fn malformed_and_non_finite_packets_are_dropped() {
    let good = packet(standing(Vec3::ZERO)).unwrap();
    assert!(seen(&good).is_some());
    assert!((0..good.len()).all(|length| seen(&good[..length]).is_none()));
    assert!(seen(&[&good[..], &[0]].concat()).is_none());
    let numbers = [f32::NAN, f32::INFINITY, 1e30].map(|number| (10, number.to_le_bytes().to_vec()));
    // The version, the state, a rotation longer than 1, and the number of rope points.
    let others = [(3, vec![2]), (9, vec![200]), (22, vec![0; 4]), (53, vec![8])];
    for (offset, bytes) in numbers.into_iter().chain(others) {
        let mut bad = good.clone();
        bad[offset..][..bytes.len()].copy_from_slice(&bytes);
        assert!(seen(&bad).is_none(), "{bytes:?} at {offset}");
    }
    assert!(packet(Figure { feet: Vec3::NAN, ..standing(Vec3::ZERO) }).is_none());
}

proptest! {
    #[test]
    fn a_figure_survives_the_wire(turn in [-1.0..1_f32, -1.0..1_f32, -1.0..1_f32, -1.0..1_f32], x in -2000.0..2000_f32,
                                  state in 0..State::ALL.len(), bends in 0..7_usize) {
        let rotation = Quat::from_vec4(Vec4::from(turn).normalize());
        let mut sent = Figure { state: State::ALL[state], ..standing(Vec3::X * x) };
        (sent.head.rotation, sent.hands[1].pose.rotation, sent.hands[0].hidden) = (rotation, rotation, true);
        (sent.hands[1].gripping, sent.up) = (true, rotation * Vec3::Y);
        sent.hands[1].rope = Rope::new(vec![vec3(x, 9.1, 3.3); bends], vec3(x + 0.3, 400.0, -7.7), 1.5);
        let got = seen(&packet(sent.clone()).unwrap()).unwrap();
        assert_eq!((got.state, got.head.position), (sent.state, sent.head.position));
        assert!(got.feet.distance(sent.feet) < 0.002 && got.head.forward().distance(sent.head.forward()) < 0.005);
        // The head is upright here, so the body stands as it does.
        assert!(got.stance().rotation.angle_between(rotation) < 0.02);
        for (got, sent) in got.hands.iter().zip(&sent.hands) {
            assert!(got.pose.to_world(Vec3::Y).distance(sent.pose.to_world(Vec3::Y)) < 0.006);
            assert_eq!((got.hidden, got.gripping), (sent.hidden, sent.gripping));
            assert_eq!(got.rope.points.len(), sent.rope.points.len());
            assert!(got.rope.points.iter().zip(&sent.rope.points).all(|(got, sent)| got.distance(*sent) < 0.015));
            assert!((got.rope.slack - sent.rope.slack).abs() < 0.05);
        }
    }

    #[test]
    fn damaged_packets_never_give_a_non_finite_figure(damage in proptest::collection::vec(any::<(u8, u8)>(), 1..100)) {
        let (mut playback, mut bytes) = (Playback::default(), packet(standing(Vec3::ZERO)).unwrap());
        for (offset, byte) in damage {
            let mut damaged = bytes.clone();
            damaged[usize::from(offset) % bytes.len()] = byte;
            if playback.receive(&damaged) {
                bytes = damaged;
            }
            let Some(figure) = playback.advance(DT * 5.0) else { continue };
            assert!(figure.head.is_finite() && figure.feet.is_finite() && figure.hands[0].pose.is_finite());
        }
    }
}
