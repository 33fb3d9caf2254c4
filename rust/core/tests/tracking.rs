//! The motion filter, on synthetic motion with noise and glitches, at every pairing of display and tick rate.

use freerun_core::input::PoseTiming;
use freerun_core::math::Pose;
use freerun_core::tracking::{Believed, MotionFilter, Reading};
use freerun_harness::extremes::Extremes;
use glam::{Quat, Vec3, vec3};

const TICK_RATES: [f32; 4] = [60.0, 72.0, 90.0, 120.0];
const DISPLAY_RATES: [f32; 7] = [45.0, 60.0, 72.0, 80.0, 90.0, 120.0, 144.0];

#[derive(Clone, Copy, Debug)]
struct Source {
    tick_rate: f32,
    display_rate: f32,
    /// OpenXR says when each pose is for. A script's trackers don't.
    stamped: bool,
}

fn sources() -> impl Iterator<Item = Source> {
    let pairs =
        TICK_RATES.into_iter().flat_map(|tick_rate| DISPLAY_RATES.map(|display_rate| (tick_rate, display_rate)));
    pairs.flat_map(|(tick_rate, display_rate)| [true, false].map(|stamped| Source { tick_rate, display_rate, stamped }))
}

/// What a tracker says at some time. `None` is a frame that never came.
type Shown = Option<(Vec3, bool)>;

impl Source {
    /// The time of each tick's pose and what is believed then, over two seconds. Poses have 0.3 mm of noise.
    fn play(self, shown: impl Fn(f32) -> Shown) -> Vec<(f32, Believed)> {
        let (mut filter, mut last) = (MotionFilter::default(), (0, Pose::IDENTITY, false));
        let mut tick = |tick: u32| {
            let frame = (tick as f32 * self.display_rate / self.tick_rate + 1e-3) as u32;
            let noise = |salt: f32| ((frame as f32 * salt).sin() * 43758.545).fract() * 0.0003;
            let noise = vec3(noise(12.9898), noise(78.233), noise(37.719));
            let now = shown(frame as f32 / self.display_rate).map_or(last, |(place, guessed)| {
                (frame, Pose::new(place + noise, Quat::from_scaled_axis(noise)), guessed)
            });
            let frames = now.0 - std::mem::replace(&mut last, now).0;
            let seen = (now.0 - frames + 1..=now.0).filter(|&frame| shown(frame as f32 / self.display_rate).is_some());
            let timing = PoseTiming {
                interval: self.stamped.then_some(frames as f32 / self.display_rate),
                skipped: seen.count().saturating_sub(1) as u8,
            };
            let believed = filter.update(Reading { pose: now.1, guessed: now.2, timing }, 1.0 / self.tick_rate);
            (now.0 as f32 / self.display_rate, believed)
        };
        (0..(2.0 * self.tick_rate) as u32).map(&mut tick).collect()
    }
}

/// From 0 to 1, with the bell-shaped speed of a human reach. Its peak is 1.875 times its mean.
fn minimum_jerk(share: f32) -> f32 {
    let t = share.clamp(0.0, 1.0);
    t * t * t * (10.0 - 15.0 * t + 6.0 * t * t)
}

fn top_speed(trace: &[(f32, Believed)]) -> f32 {
    trace.iter().map(|(_, believed)| believed.velocity.linear.length()).largest()
}

/// The largest error, as a share of `speed`, from 1 s on. Ticks that are still waiting for a late frame are left out.
fn skew(trace: &[(f32, Believed)], speed: f32) -> f32 {
    let fresh = trace.windows(2).filter(|pair| pair[1].0 > 1.0 && pair[1].0 != pair[0].0);
    fresh.map(|pair| pair[1].1.velocity.linear.distance(Vec3::X * speed) / speed).largest()
}

fn worst(name: &str, limit: f32, measure: impl Fn(Source) -> f32) {
    let error = sources().map(&measure).largest();
    let source = sources().find(|&source| measure(source) == error).unwrap();
    println!("{name}: {error:.3} for {source:?}");
    assert!(error < limit, "{name}: {error} for {source:?}");
}

#[test]
fn a_steady_speed_is_measured_at_any_display_rate() {
    for speed in [0.5, 3.0, 8.0] {
        worst("steady", 0.06, |source| skew(&source.play(|time| Some((Vec3::X * speed * time, false))), speed));
    }
}

#[test]
fn the_peak_of_a_reach_is_measured_at_any_display_rate() {
    for (metres, seconds) in [(0.5, 0.2), (0.4, 0.35), (1.2, 0.25)] {
        worst("peak", 0.1, |source| {
            let trace = source.play(|time| Some((Vec3::X * metres * minimum_jerk((time - 1.0) / seconds), false)));
            (top_speed(&trace) / (1.875 * metres / seconds) - 1.0).abs()
        });
    }
}

#[test]
fn a_snap_at_rest_is_no_motion_whether_it_stays_comes_back_or_takes_two_frames() {
    for metres in [0.02, 0.05, 0.15, 0.6] {
        for shares in
            [[1.0, 1.0, 1.0], [1.0, 0.0, 0.0], [0.6, 1.0, 1.0]].into_iter().take(if metres < 0.1 { 2 } else { 3 })
        {
            worst("snap at rest", 1.0, |source| {
                let share = |frames: f32| if frames < 0.0 { 0.0 } else { shares[(frames as usize).min(2)] };
                top_speed(
                    &source.play(|time| Some((Vec3::Y * metres * share((time - 1.001) * source.display_rate), false))),
                )
            });
        }
    }
}

#[test]
fn a_snap_in_any_direction_skews_no_speed() {
    for snap in [Vec3::X, Vec3::NEG_X, Vec3::Y].into_iter().flat_map(|way| [way * 0.12, way * 0.4]) {
        for speed in [1.0, 3.0] {
            let shown = |time: f32| Some((Vec3::X * speed * time + snap * f32::from(time > 1.2), false));
            worst("snap", 0.1, |source| skew(&source.play(shown), speed));
        }
    }
}

#[test]
fn a_hitch_skews_no_speed() {
    for seconds in [0.025, 0.06, 0.15, 0.5] {
        for speed in [0.5, 3.0] {
            let shown = |time: f32| (!(1.2..1.2 + seconds).contains(&time)).then_some((Vec3::X * speed * time, false));
            worst("hitch", 0.1, |source| skew(&source.play(shown), speed));
        }
    }
}

#[test]
fn guessed_poses_add_no_motion_and_a_short_spell_of_them_skews_no_speed() {
    let drifting = |speed: f32, seconds: f32, time: f32| {
        let guessed = (1.2..1.2 + seconds).contains(&time);
        Some((Vec3::X * speed * time + Vec3::Y * 4.0 * (time - 1.2) * f32::from(guessed), guessed))
    };
    worst("short spell", 0.1, |source| skew(&source.play(|time| drifting(3.0, 0.06, time)), 3.0));
    worst("long spell", 0.1, |source| top_speed(&source.play(|time| drifting(0.0, 0.4, time))));
}

#[test]
fn what_is_reported_as_moved_is_the_real_path() {
    worst("path", 0.02, |source| {
        // It starts with no warning, so its first steps are doubted, and the tracker snaps on the way.
        let shown = |time: f32| {
            Some((Vec3::X * 4.0 * (time - 1.0).clamp(0.0, 0.5) + Vec3::Y * 0.2 * f32::from(time > 1.3), false))
        };
        source.play(shown).iter().map(|(_, believed)| believed.moved.linear).sum::<Vec3>().distance(Vec3::X * 2.0)
    });
}

/// As when a runtime eases a hand back to where it has found it again.
#[test]
fn a_slide_far_faster_than_any_arm_is_not_motion() {
    for (speed, seconds) in [(70.0, 0.05), (70.0, 0.15), (200.0, 0.08)] {
        worst("speed believed", 1.0, |source| {
            top_speed(&source.play(|time| Some((Vec3::X * speed * (time - 1.0).clamp(0.0, seconds), false))))
        });
    }
}
