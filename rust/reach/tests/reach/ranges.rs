//! Each move, on a gap or a height just inside and just outside the range that its tuning works out to.

use freerun_core::tuning::Tuning;
use freerun_reach::Request;

use crate::maps::{Map, ramp, request, units};

const TUNING: Tuning = Tuning::DEFAULT;
const GRAVITY: f32 = 9.8;
const EYES: f32 = 1.65;
const HEAD: f32 = EYES + 0.15;
/// The feet hold on this far past an edge, at each end of a gap.
const FOOT: f32 = 0.66 * TUNING.body_radius;
/// They still land on a floor that is this far above them.
const STEP: f32 = TUNING.step_height + 0.02;
/// From the eyes: how far a hand reaches for a ledge, and how high for a line.
const LEDGE_REACH: f32 = 0.75;
const LINE_REACH: f32 = 1.2;
/// Of the range, on each side of it.
const MARGIN: f32 = 0.04;
const TICKS: u64 = 40_000;
/// Where the first floor ends.
const EDGE: f32 = 2.0;

fn fall_time(height: f32, gravity: f32) -> f32 {
    (2.0 * height / gravity).sqrt()
}

/// From the edge to the landing, for a jump at the end of the coyote time that falls with this gravity.
fn jump_time(falling: f32) -> f32 {
    let sunk = GRAVITY * TUNING.coyote_time.powi(2) / 2.0;
    TUNING.coyote_time + fall_time(TUNING.jump_height, GRAVITY) + fall_time(TUNING.jump_height - sunk + STEP, falling)
}

/// A floor that starts at `from`, with the goal too far along it to be touched by one who falls short.
fn landing(map: Map, from: f32, height: f32) -> Map {
    map.floor(from, from + 4.0, height).checkpoint("goal", from + 3.0, height)
}

fn gap(width: f32, drop: f32) -> Map {
    landing(Map::new().floor(-1.0, EDGE, 0.0).sea(-drop - 1.0), EDGE + width, -drop)
}

fn ledge(height: f32) -> Map {
    let cliff = Map::new().floor(-1.0, EDGE, 0.0).solid([EDGE, -0.5, -1.5], [EDGE + 4.0, height, 1.5]);
    cliff.checkpoint("goal", EDGE + 3.0, height).sea(-1.0)
}

/// A goal that the head touches once the feet are this high. On a ledge, the round foot of the body would blur the
/// limit, as it glances up off the lip.
fn overhead(map: Map, height: f32) -> Map {
    map.entity("trigger_checkpoint", &[], [-20.0, height + HEAD, -20.0], [20.0, height + 5.0, 20.0])
}

/// A floor at the foot of a high wall.
fn yard() -> Map {
    Map::new().floor(-1.0, EDGE, 0.0).solid([EDGE, -0.5, -1.5], [EDGE + 1.0, 20.0, 1.5]).sea(-1.0)
}

#[track_caller]
fn check_between(name: &str, request: &Request, [inside, outside]: [f32; 2], map: impl Fn(f32) -> Map) {
    let goal = map(inside).search(request).goals.remove(0);
    let run = goal.run.unwrap_or_else(|| panic!("{inside} was missed by {} m", goal.closest.unwrap().distance));
    assert!(run.moves.contains(&name), "{:?}", run.moves);

    let goal = map(outside).search(request).goals.remove(0);
    assert!(!goal.reached, "{outside} was reached by {:?}", goal.run.unwrap().moves);
    assert!(goal.closest.unwrap().distance > 0.0);
}

#[track_caller]
fn check(name: &str, request: &Request, range: f32, map: impl Fn(f32) -> Map) {
    check_between(name, request, [range * (1.0 - MARGIN), range * (1.0 + MARGIN)], map);
}

#[test]
fn running_off_an_edge() {
    let range = 2.0 * FOOT + TUNING.run_speed * fall_time(2.0 + STEP, GRAVITY);
    check("run", &request(&[], TICKS), range, |width| gap(width, 2.0));
}

#[test]
fn a_jump_across() {
    let range = 2.0 * FOOT + TUNING.run_speed * jump_time(GRAVITY);
    check("jump", &request(&["jump"], TICKS), range, |width| gap(width, 0.0));
}

#[test]
fn a_jump_with_other_tuning_at_another_tick_rate() {
    let mut request = request(&["jump"], TICKS);
    (request.rules.tuning.run_speed, request.rules.tick_rate) = (7.0, 90);
    check("jump", &request, 2.0 * FOOT + 7.0 * jump_time(GRAVITY), |width| gap(width, 0.0));
}

#[test]
fn a_sprinting_jump() {
    let range = 2.0 * FOOT + TUNING.sprint_speed * jump_time(GRAVITY);
    check("sprint", &request(&["jump", "sprint"], TICKS), range, |width| gap(width, 0.0));
}

#[test]
fn a_jump_up() {
    check("jump", &request(&["jump"], TICKS), TUNING.jump_height, |height| overhead(yard(), height));
}

#[test]
fn a_jump_after_a_stomp() {
    check("stomp", &request(&["jump", "stomp"], TICKS), TUNING.stomp_jump_height, |height| overhead(yard(), height));
}

#[test]
fn a_wall_run() {
    let range = 2.0 * FOOT + TUNING.run_speed * jump_time(GRAVITY * TUNING.wall_run_gravity);
    let walled = |width| gap(width, 0.0).solid([-1.0, -3.0, 1.5], [20.0, 6.0, 2.0]);
    check("wall_run", &request(&["jump", "wall_run"], 2 * TICKS), range, walled);
}

#[test]
fn two_wall_jumps() {
    let mut request = request(&["jump", "wall_jump"], 3 * TICKS);
    request.rules.tuning.wall_jump_limit = 2;
    check("wall_jump", &request, TUNING.jump_height + 2.0 * TUNING.wall_jump_height, |height| overhead(yard(), height));
}

#[test]
fn a_mantle() {
    check("mantle", &request(&["jump", "mantle"], TICKS), TUNING.jump_height + EYES + LEDGE_REACH, ledge);
}

#[test]
fn a_climb_that_starts_overhead() {
    let ivy = |foot| ledge(6.0).entity("func_climbable", &[], [EDGE - 0.05, foot, -1.0], [EDGE, 6.0, 1.0]);
    check("climb", &request(&["jump", "climb", "mantle"], TICKS), TUNING.jump_height + EYES, ivy);
}

#[test]
fn a_hook_overhead() {
    let mut request = request(&[], TICKS);
    (request.rules.has_grapples, request.rules.tuning.hook_range) = (true, 10.0);
    let roof = |height: f32| {
        let map = Map::new().floor(-2.0, 2.0, 0.0).entity("func_detail", &[], [-1.0, height, -1.0], [1.0, 30.0, 1.0]);
        map.checkpoint("goal", 0.0, height - 2.0).sea(-1.0)
    };
    check("swing", &request, EYES + 10.0, roof);
}

/// With no reel, tug or steering, a swing only turns the speed of the run into height.
#[test]
fn a_swing_from_a_run() {
    let mut request = request(&[], 2 * TICKS);
    let tuning = Tuning { reel_speed: 0.0, tug_gain: 0.0, swing_acceleration: 0.0, air_acceleration: 0.0, ..TUNING };
    (request.rules.has_grapples, request.rules.tuning) = (true, tuning);
    let gantry = |height: f32| {
        let map = Map::new().floor(-1.0, EDGE, 0.0).sea(-3.0);
        overhead(map.entity("func_detail", &[], [EDGE - 0.1, 20.0, -0.1], [EDGE + 0.1, 20.2, 0.1]), height)
    };
    check("swing", &request, TUNING.run_speed.powi(2) / (2.0 * GRAVITY), gantry);
}

#[test]
fn a_crouch_under_a_roof() {
    let height = HEAD - 0.45 * EYES;
    let roofed = |roof| gap(0.0, 0.0).solid([EDGE, roof, -5.0], [EDGE + 1.0, 5.0, 5.0]);
    check_between("crouch", &request(&[], TICKS), [height + 0.08, height - 0.04], roofed);
}

#[test]
fn a_slide_down_a_ramp_and_off_its_end() {
    let (length, drop, lip) = (12.0_f32, 4.0, 1.0);
    let gained = GRAVITY * drop - TUNING.slide_friction * (length.hypot(drop) + lip);
    let range = 2.0 * FOOT + (TUNING.run_speed.powi(2) + 2.0 * gained).sqrt() * fall_time(2.0 + STEP, GRAVITY);
    let chute = |width: f32| {
        let (top, end) = (Map::new().floor(-1.0, EDGE, 0.0), EDGE + length);
        let map = top.add("func_detail", &[], &ramp([EDGE, -drop - 0.5, -1.5], [end, 0.0, 1.5], drop));
        landing(map.floor(end, end + lip, -drop).sea(-drop - 3.0), end + lip + width, -drop - 2.0)
    };
    check("slide", &request(&["slide"], 5 * TICKS), range, chute);
}

#[test]
fn a_jump_to_a_zipline() {
    let travel = units([14.0, 0.0, 0.0]);
    let line =
        |height| gap(12.0, 0.0).point("freerun_zipline", &[("travel", &travel), ("speed", "256")], [0.0, height, 0.0]);
    check("zipline", &request(&["jump"], TICKS), TUNING.jump_height + EYES + LINE_REACH, line);
}

/// The bar lies along the gap, and is crossed hand over hand.
#[test]
fn a_jump_to_a_bar() {
    let bar = |height| gap(7.5, 0.0).point("freerun_bar", &[("length", "320")], [5.0, height, 0.0]);
    check("bar", &request(&["jump"], 2 * TICKS), TUNING.jump_height + EYES + LINE_REACH, bar);
}

/// The least is that of a steady glide, after the fall that gathers its speed. The most spends all the energy.
#[test]
fn a_glide() {
    let (drop, speed_height) = (20.0, |speed: f32| speed * speed / (2.0 * GRAVITY));
    let height = drop + STEP + speed_height(TUNING.run_speed);
    let range = [height - speed_height(TUNING.glide_speed), height].map(|height| height * TUNING.glide_ratio);
    check_between("glide", &request(&["glide"], 2 * TICKS), range, |width| gap(width, drop));
}

#[test]
fn a_swim_to_a_high_bank() {
    let pool = |bank: f32| {
        let map = Map::new().entity("freerun_water", &[], [-2.0, -2.0, -1.5], [EDGE, 1.0, 1.5]).floor(-2.0, EDGE, -2.0);
        let map =
            map.solid([EDGE, -2.0, -1.5], [EDGE + 4.0, 1.0 + bank, 1.5]).room([-2.0, -2.0, -1.5], [6.0, 6.0, 1.5]);
        map.checkpoint("goal", EDGE + 3.0, 1.0 + bank)
    };
    check("swim", &request(&["mantle"], TICKS), TUNING.swim_eye_height + LEDGE_REACH, pool);
}

#[test]
fn a_pad() {
    let padded = |height| overhead(yard().entity("freerun_pad", &[], [0.8, 0.0, -0.5], [1.6, 0.01, 0.5]), height);
    check("pad", &request(&[], TICKS), 12.0_f32.powi(2) / (2.0 * GRAVITY), padded);
}

#[test]
fn an_updraught_that_only_just_lifts() {
    let windy = |speed: f32| {
        let speed = (speed * 32.0).to_string();
        ledge(1.5).entity("freerun_wind", &[("speed", &speed)], [0.5, 0.0, -1.5], [EDGE, 6.0, 1.5])
    };
    let least = GRAVITY / TUNING.wind_drag;
    check_between("wind", &request(&[], TICKS), [least * (1.0 + MARGIN), least * (1.0 - MARGIN)], windy);
}
