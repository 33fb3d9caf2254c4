//! An entity of a level: its keys, its place and its geometry.

use std::collections::BTreeMap;

use glam::{DQuat, DVec3, EulerRot};

use crate::brush::in_range;
use crate::classes::{self, Class, Kind};
use crate::{Bounds, Brush, OwnClass, Patch, Space};

/// An entity's keys and values, as written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Keys(BTreeMap<String, (String, u32)>);

impl Keys {
    /// The first of a repeated key wins.
    pub(crate) fn insert(&mut self, key: String, value: String, line: u32) {
        self.0.entry(key).or_insert((value, line));
    }

    pub(crate) fn from_pairs(pairs: &[(&str, &str)], line: u32) -> Self {
        Self(pairs.iter().map(|&(key, value)| (key.into(), (value.into(), line))).collect())
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn class(&self) -> &str {
        self.get("classname").unwrap_or_default().trim()
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(|(value, _)| value.as_str())
    }

    pub fn line(&self, key: &str) -> Option<u32> {
        self.0.get(key).map(|&(_, line)| line)
    }

    /// In the keys' alphabetical order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, (value, _))| (key.as_str(), value.as_str()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// Of the opening brace.
    pub line: u32,
    /// Its place among all the entities in the file, from 0.
    pub(crate) ordinal: usize,
    pub keys: Keys,
    pub kind: Kind,
    /// A point entity's `origin`, or a brush entity's pivot. The world's is zero.
    pub position: DVec3,
    /// Turns -Z to the way that the entity faces. Brushes are already turned, and ignore it.
    pub rotation: DQuat,
    /// In the level's space, not relative to `position`.
    pub brushes: Vec<Brush>,
    pub patches: Vec<Patch>,
    /// The user's project builds its node.
    pub is_replaced: bool,
    /// Its definition says that its brushes are not drawn.
    pub(crate) is_unseen: bool,
    /// Some of its brushes were hints, and were dropped.
    pub(crate) has_hints: bool,
    /// It is replaced, but only by a plain static body.
    is_plain: bool,
    definition: Option<&'static Class>,
}

impl Entity {
    pub(crate) fn new(line: u32, mut keys: Keys, space: Space, own: Option<&OwnClass>) -> Self {
        for (key, value) in own.iter().flat_map(|own| &own.defaults) {
            keys.insert(key.clone(), value.clone(), line);
        }
        let is_defined = own.is_some_and(|own| own.is_defined);
        // The rest of Freerun looks for these three, whatever their nodes are.
        let is_needed = |class: &&Class| matches!(class.kind, Kind::World | Kind::PlayerStart | Kind::RouteNode);
        let like_quake = || own.is_none().then(|| classes::like_quake(keys.class()))?;
        let definition =
            classes::find(keys.class()).filter(|class| !is_defined || is_needed(class)).or_else(like_quake);
        let unknown = if is_defined { Kind::Unknown } else { Kind::of_unknown(keys.class()) };
        let origin = keys.get("origin").and_then(parse_vector);
        Self {
            line,
            ordinal: 0,
            kind: definition.map_or(unknown, |class| class.kind),
            position: space.point(origin.unwrap_or_default()),
            rotation: rotation(&keys, is_defined),
            brushes: Vec::new(),
            patches: Vec::new(),
            is_replaced: own.is_some(),
            is_unseen: own.is_some_and(|own| own.is_unseen),
            has_hints: false,
            is_plain: own.is_some_and(|own| own.is_fixed),
            definition,
            keys,
        }
    }

    /// Builds it as that class would be built, whatever its own is.
    pub(crate) fn treat_as(&mut self, class: &str) {
        self.definition = classes::find(class);
        self.kind = self.definition.map_or_else(|| Kind::of_unknown(class), |class| class.kind);
        (self.is_replaced, self.is_plain) = (false, false);
    }

    /// Whether its brushes, if it has any, are only still geometry.
    pub fn is_fixed(&self) -> bool {
        matches!(self.kind, Kind::Solid | Kind::Unknown) && (!self.is_replaced || self.is_plain)
    }

    /// Whether its brushes have meshes.
    pub fn is_drawn(&self) -> bool {
        !self.kind.is_volume() && !self.is_unseen
    }

    /// Its `scale` key in Godot's axes: one number, or one for each of the map's axes. None may be 0.
    pub fn scale(&self) -> Option<DVec3> {
        let text = self.keys.get("scale")?;
        let scale = parse_number(text).map(DVec3::splat).or_else(|| parse_vector(text).map(Space::direction))?;
        (scale.abs().min_element() >= 1e-6 && scale.abs().max_element() <= 1e6).then_some(scale)
    }

    pub fn class(&self) -> &str {
        self.keys.class()
    }

    /// The built-in class of that name, if there is one.
    pub fn definition(&self) -> Option<&'static Class> {
        self.definition
    }

    /// Its `targetname`.
    pub fn name(&self) -> Option<&str> {
        self.keys.get("targetname").filter(|name| !name.is_empty())
    }

    /// Key and value of `target`, `target2` and so on, in numerical order, without the empty ones.
    pub fn targets(&self) -> Vec<(&str, &str)> {
        let is_target =
            |key: &str| key.strip_prefix("target").is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
        let mut targets: Vec<_> = self.keys.iter().filter(|(key, name)| is_target(key) && !name.is_empty()).collect();
        targets.sort_by_key(|(key, _)| key.len());
        targets
    }

    /// A key's value, or the class's default where it is missing or `parse` refuses it.
    pub fn value<T>(&self, key: &str, parse: impl Fn(&str) -> Option<T>) -> Option<T> {
        let default = || parse(&self.definition?.key(key)?.default);
        self.keys.get(key).and_then(&parse).or_else(default)
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.value(key, parse_number)
    }

    /// A number from 0 to a million. A `mass` can't be 0.
    pub fn amount(&self, key: &str) -> Option<f64> {
        let least = if key == "mass" { 1e-3 } else { 0.0 };
        self.value(key, |text| parse_number(text).filter(|number| (least..=1e6).contains(number)))
    }

    /// A vector that is not zero, in the map's axes and units.
    pub fn direction(&self, key: &str) -> Option<DVec3> {
        self.value(key, |text| parse_vector(text).filter(|vector| vector.length() > 1e-6))
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.value(key, parse_flag)
    }

    /// The box round its brushes and patches, if it has any.
    pub fn bounds(&self) -> Option<Bounds> {
        let brushes = self.brushes.iter().map(|brush| brush.bounds);
        brushes.chain(self.patches.iter().map(|patch| patch.bounds)).reduce(Bounds::union)
    }
}

fn rotation(keys: &Keys, is_defined: bool) -> DQuat {
    let is_light = keys.class().starts_with("light");
    // An unturned socket keeps its prop as that was drawn.
    let unturned = if keys.class().eq_ignore_ascii_case("freerun_socket") { 180.0 } else { 0.0 };
    let vector = |key| keys.get(key).and_then(parse_vector);
    let aim = vector("mangle").filter(|_| is_light).map(|aim| DVec3::new(-aim.y, aim.x, aim.z));
    let from_angle = || match keys.get("angle").and_then(parse_number).unwrap_or(unturned) {
        -1.0 => DVec3::new(-90.0, 0.0, 0.0),
        -2.0 => DVec3::new(90.0, 0.0, 0.0),
        yaw => DVec3::new(0.0, yaw, 0.0),
    };
    // With both keys, TrenchBroom turns a light's `mangle`, but func_godot reads `angles`.
    let (first, second) = if is_defined { (vector("angles"), aim) } else { (aim, vector("angles")) };
    let angles = first.or(second).or_else(|| vector("mangle"));
    let [pitch, yaw, roll] = angles.unwrap_or_else(from_angle).to_array().map(f64::to_radians);
    DQuat::from_euler(EulerRot::YXZ, yaw + std::f64::consts::PI, -pitch, -roll)
}

/// A number that is still finite as an `f32`.
pub fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|&number: &f64| (number as f32).is_finite())
}

pub fn parse_flag(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" => Some(true),
        "false" | "no" => Some(false),
        number => parse_number(number).map(|number| number != 0.0),
    }
}

/// Three numbers, in the order written.
pub fn parse_vector(text: &str) -> Option<DVec3> {
    let mut parts = text.split_whitespace().map(parse_number);
    let vector = DVec3::new(parts.next()??, parts.next()??, parts.next()??);
    (parts.next().is_none() && in_range(vector)).then_some(vector)
}

/// Red, green and blue from 0 to 1. A colour with any part above 1 is taken to run to 255.
pub fn parse_color(text: &str) -> Option<DVec3> {
    let color = parse_vector(text).filter(|color| color.min_element() >= 0.0)?;
    Some(if color.max_element() > 1.0 { color / 255.0 } else { color })
}
