//! Ziplines and bars: their classes, and what their keys mean.

use glam::DVec3;

use crate::classes::{Class, Key, Kind, Shape, Value};
use crate::{Entity, Level, Problem, parse_number, parse_vector};

const MOST_CORNERS: usize = 256;
/// A curve is cut into pieces of about this many metres, and no more than this many between two corners.
const PIECE: f64 = 0.25;
const MOST_PIECES: f64 = 64.0;
/// In metres.
const SHORTEST: f64 = 0.01;

/// A `freerun_zipline` or a `freerun_bar`, in metres and seconds.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    /// In the entity's own space. A loop ends where it starts.
    pub points: Vec<DVec3>,
    pub friction: f64,
    pub motor_speed: f64,
    pub max_speed: f64,
    pub stops_at_ends: bool,
    pub swing_length: f64,
}

impl Line {
    /// `None` for any other entity, and for one with no length.
    pub fn of(entity: &Entity, level: &Level) -> Option<Self> {
        let metres = |key| entity.amount(key).map(|units| level.space.length(units));
        let points = match entity.kind {
            Kind::Bar => [-0.5, 0.5].map(|end| DVec3::X * end * metres("length").unwrap_or_default()).to_vec(),
            Kind::Zipline => {
                let corners = corners(entity, level);
                let points = if entity.flag("smooth") == Some(true) { smoothed(&corners) } else { corners };
                points.into_iter().map(|point| entity.rotation.inverse() * (point - entity.position)).collect()
            }
            _ => return None,
        };
        points.iter().any(|point| point.distance(points[0]) >= SHORTEST).then(|| Self {
            points,
            friction: metres("friction").unwrap_or_default(),
            motor_speed: level
                .space
                .length(entity.number("speed").filter(|_| entity.kind == Kind::Zipline).unwrap_or(0.0)),
            max_speed: metres("max_speed").unwrap_or(f64::from(f32::MAX)),
            stops_at_ends: entity.kind == Kind::Bar || entity.flag("stop") == Some(true),
            swing_length: metres("swing").filter(|_| entity.kind == Kind::Bar).unwrap_or_default(),
        })
    }
}

/// The entity and the chain of its targets, which ends with the first that it comes back to; or else its `travel`.
fn corners(start: &Entity, level: &Level) -> Vec<DVec3> {
    let mut chain = vec![start];
    while chain.len() < MOST_CORNERS
        && let Some(next) = chain[chain.len() - 1].keys.get("target").and_then(|name| level.named(name).next())
    {
        let is_passed = chain.iter().any(|&passed| std::ptr::eq(passed, next));
        chain.push(next);
        // Another zipline's own line starts there.
        if is_passed || next.kind == Kind::Zipline {
            break;
        }
    }
    let mut corners: Vec<_> = chain.iter().map(|corner| corner.position).collect();
    if chain.len() == 1 {
        corners.extend(start.value("travel", parse_vector).map(|travel| start.position + level.space.point(travel)));
    }
    corners.dedup_by(|next, last| next.distance(*last) < SHORTEST);
    corners
}

/// A cubic Hermite spline through the corners. Its tangents are scaled to each span, so a short one does not overshoot.
fn smoothed(corners: &[DVec3]) -> Vec<DVec3> {
    let last = corners.len() - 1;
    if last < 2 {
        return corners.to_vec();
    }
    let is_loop = corners[0] == corners[last];
    let chord = |span: usize| (corners[span + 1] - corners[span]).normalize();
    let tangent = |corner: usize| match corner {
        _ if corner > 0 && corner < last => (chord(corner - 1) + chord(corner)).normalize_or_zero(),
        _ if is_loop => (chord(last - 1) + chord(0)).normalize_or_zero(),
        _ => chord(corner.min(last - 1)),
    };
    let mut points = vec![corners[0]];
    for span in 0..last {
        let (from, to) = (corners[span], corners[span + 1]);
        let [leaving, arriving] = [span, span + 1].map(|corner| tangent(corner) * from.distance(to));
        let pieces = (from.distance(to) / PIECE).clamp(8.0, MOST_PIECES) as u32;
        points.extend(
            (1..=pieces)
                .map(|piece| f64::from(piece) / f64::from(pieces))
                .map(|t| from.lerp(to, t * t * (3.0 - 2.0 * t)) + (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t)),
        );
    }
    points
}

pub(crate) fn classes() -> Vec<Class> {
    let number = |name, default, help| Key::new(name, Value::Number, default, help);
    let friction = |default| number("friction", default, "How quickly a hand slows, in map units a second squared");
    let zipline = vec![
        Key::targetname(),
        Key::new("target", Value::Target, "", "The path_corner that it runs to; a chain of them makes a curve"),
        Key::new("travel", Value::Vector, "384 0 -64", "Where it runs to, in map units from here, if it has no target"),
        Key::new("smooth", Value::Flag, "1", "Curves through its corners"),
        number("speed", "0", "Its motor's speed, in map units a second; negative runs to the start, 0 is none"),
        number("max_speed", "800", "A faster rider is braked, in map units a second"),
        friction("6.4"),
        Key::new("stop", Value::Flag, "0", "Brakes the rider at its ends; otherwise they fly off"),
    ];
    let bar = vec![
        Key::targetname(),
        number("angle", "0", "The way that a player swings, in degrees anticlockwise from +X"),
        number("length", "64", "From end to end, in map units"),
        number("swing", "32", "The pendulum's length, in map units; 0 hangs still"),
        friction("480"),
    ];
    let shape = Shape::small_box([255, 192, 32]);
    vec![
        Class::new("freerun_zipline", Kind::Zipline, shape, "The start of a line to grip and ride", zipline),
        Class::new("freerun_bar", Kind::Bar, shape, "The middle of a bar to swing on", bar),
    ]
}

pub(crate) fn check(level: &Level) -> Vec<Problem> {
    let mut problems = Vec::new();
    for entity in level.of_kind(Kind::Zipline).chain(level.of_kind(Kind::Bar)).filter(|line| !line.is_replaced) {
        let class = Problem::quote(entity.class());
        let mut warn =
            |key, message| problems.push(Problem::warning(entity.keys.line(key).unwrap_or(entity.line), message));
        for key in ["max_speed", "friction", "length", "swing"] {
            if entity.keys.get(key).and_then(parse_number).is_some_and(|number| Some(number) != entity.amount(key)) {
                warn(key, format!("ignored `{key}` of {class}: it must be from 0 to a million"));
            }
        }
        if Line::of(entity, level).is_none() {
            let (key, remedy) = if entity.kind == Kind::Bar {
                ("length", "`length` above 0")
            } else {
                ("target", "`target` or `travel` that leads somewhere else")
            };
            warn(key, format!("{class} has no length: give it a {remedy}"));
        }
    }
    problems
}
