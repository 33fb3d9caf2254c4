//! The built-in entity classes. The importer, the checks and the FGD all read this one table.

use std::sync::LazyLock;

/// What an entity becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    World,
    Solid,
    /// Drawn, with no collision.
    Illusion,
    Platform,
    Button,
    Hinge,
    Slider,
    /// A loose rigid body.
    Prop,
    Socket,
    Zipline,
    Bar,
    Trigger,
    Checkpoint,
    KillVolume,
    /// Drawn from both sides, and swum in.
    Water,
    Wind,
    Pad,
    PlayerStart,
    RouteNode,
    Marker,
    OmniLight,
    SpotLight,
    Sun,
    Unknown,
    /// An unknown class whose name starts with `trigger`.
    UnknownTrigger,
}

impl Kind {
    pub(crate) fn of_unknown(class: &str) -> Self {
        let is_trigger = class.to_ascii_lowercase().starts_with("trigger");
        if is_trigger { Self::UnknownTrigger } else { Self::Unknown }
    }

    /// Whether its brushes block the player.
    pub fn is_solid(self) -> bool {
        !matches!(self, Self::Illusion | Self::Water) && !self.is_volume()
    }

    /// Whether its brushes are a rigid body, which the player can push aside.
    pub fn is_movable(self) -> bool {
        matches!(self, Self::Button | Self::Hinge | Self::Slider | Self::Prop)
    }

    /// Whether its brushes are an unseen region that notices bodies.
    pub fn is_volume(self) -> bool {
        matches!(self, Self::Trigger | Self::Checkpoint | Self::KillVolume | Self::UnknownTrigger)
            || matches!(self, Self::Wind | Self::Pad)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub name: String,
    pub kind: Kind,
    pub shape: Shape,
    pub help: String,
    pub keys: Vec<Key>,
}

/// How TrenchBroom shows a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Brushes,
    /// A box in map units, centred on the origin in plan so that TrenchBroom can turn it.
    Point {
        half_width: i32,
        bottom: i32,
        top: i32,
        color: [u8; 3],
    },
}

impl Shape {
    pub const fn small_box(color: [u8; 3]) -> Self {
        Self::Point { half_width: 8, bottom: -8, top: 8, color }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub value: Value,
    /// Empty if there is none.
    pub default: String,
    pub help: String,
}

/// What a key holds.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Text,
    Integer,
    Number,
    Flag,
    Vector,
    Color,
    /// Each value with its label.
    Choice(Vec<(String, String)>),
    /// A sum of bits: each with its label.
    Bits(Vec<(u32, String)>),
    /// The name that others target.
    Name,
    /// Another entity's name.
    Target,
}

impl Class {
    pub fn new(name: &str, kind: Kind, shape: Shape, help: &str, keys: Vec<Key>) -> Self {
        Self { name: name.into(), kind, shape, help: help.into(), keys }
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().find(|key| key.name == name)
    }
}

impl Key {
    pub fn new(name: &str, value: Value, default: &str, help: &str) -> Self {
        Self { name: name.into(), value, default: default.into(), help: help.into() }
    }

    pub fn targetname() -> Self {
        Self::new("targetname", Value::Name, "", "The name that others target, and the node's name")
    }

    pub fn angle() -> Self {
        Self::new("angle", Value::Number, "0", "Facing, in degrees anticlockwise from +X")
    }

    pub fn angles() -> Self {
        Self::new("angles", Value::Vector, "0 0 0", "Pitch, yaw and roll; positive pitch points down")
    }

    fn target(help: &str) -> Self {
        Self::new("target", Value::Target, "", help)
    }
}

pub fn built_in() -> &'static [Class] {
    static CLASSES: LazyLock<Vec<Class>> = LazyLock::new(|| {
        [solids(), mechanisms(), crate::line::classes(), volumes(), crate::flow::classes(), points(), lights()].concat()
    });
    &CLASSES
}

pub fn find(name: &str) -> Option<&'static Class> {
    built_in().iter().find(|class| class.name.eq_ignore_ascii_case(name))
}

/// Quake has a class for each kind of lamp, such as `light_flame_large_yellow`. All shine as `light` does.
pub(crate) fn like_quake(name: &str) -> Option<&'static Class> {
    name.get(..6).filter(|start| start.eq_ignore_ascii_case("light_")).and_then(|_| find("light"))
}

fn surface_keys([climbable, hookable, runnable]: [&str; 3]) -> Vec<Key> {
    [
        Key::targetname(),
        Key::new("climbable", Value::Flag, climbable, "Hands can grip it anywhere"),
        Key::new("hookable", Value::Flag, hookable, "Hooks hold in it"),
        Key::new("runnable", Value::Flag, runnable, "Its walls can be run"),
    ]
    .into_iter()
    .chain(shading_keys())
    .collect()
}

fn shading_keys() -> Vec<Key> {
    vec![
        Key::new("_phong", Value::Flag, "0", "Shades its faces as one smooth surface"),
        Key::new("_phong_angle", Value::Number, "89", "Edges that turn by more degrees than this stay sharp"),
    ]
}

fn solids() -> Vec<Class> {
    const PLAIN: [&str; 3] = ["0", "1", "1"];
    let class = |name, kind, help, keys| Class::new(name, kind, Shape::Brushes, help, keys);
    let solid = |name, help, surface| class(name, Kind::Solid, help, surface_keys(surface));
    let illusion_keys = [vec![Key::targetname()], shading_keys()].concat();
    let illusion = |name| class(name, Kind::Illusion, "Drawn, with no collision", illusion_keys.clone());
    let platform_keys = vec![
        Key::new("travel", Value::Vector, "0 0 128", "How far it moves, in map units, if it has no target"),
        Key::target("The first path_corner that its pivot moves to"),
        Key::new("speed", Value::Number, "64", "Average speed, in map units a second"),
        Key::new("wait", Value::Number, "1", "Seconds that it rests at each stop"),
        Key::new("autostart", Value::Flag, "1", "Moves from the start; otherwise makes one round trip when triggered"),
    ];
    vec![
        class("worldspawn", Kind::World, "The level's fixed geometry", shading_keys()),
        solid("func_detail", "Solid brushes in a node of their own", PLAIN),
        solid("func_geo", "Solid brushes in a node of their own", PLAIN),
        solid("func_climbable", "Brushes that hands can grip anywhere", ["1", "1", "1"]),
        solid("func_no_hook", "Brushes that hooks bounce off", ["0", "0", "1"]),
        solid("func_no_wall_run", "Brushes whose walls can't be run", ["0", "1", "0"]),
        illusion("func_illusionary"),
        illusion("func_detail_illusionary"),
        class("func_platform", Kind::Platform, "A moving platform", [surface_keys(PLAIN), platform_keys].concat()),
    ]
}

/// Their names are Freerun's own, since Quake's maps are full of `func_door`s and `func_button`s with other keys.
fn mechanisms() -> Vec<Class> {
    let number = |name, default, help: &str| Key::new(name, Value::Number, default, help);
    let class = |name, kind, help, mass, keys: Vec<Key>| {
        let keys = [surface_keys(["0", "1", "0"]), vec![number("mass", mass, "In kilograms")], keys].concat();
        Class::new(name, kind, Shape::Brushes, help, keys)
    };
    let locked = || Key::new("locked", Value::Flag, "0", "Hands and props can't move it");
    let ranged = |unit: &str, [friction, detent_strength, speed]: [&'static str; 3]| {
        let actions = [("move", "Moves to its other end"), ("unlock", "Unlocks")];
        let actions = actions.map(|(value, label)| (value.into(), label.into())).to_vec();
        vec![
            Key::target("What to trigger at its far end; add target2 and so on for more"),
            Key::new("on_trigger", Value::Choice(actions), "move", "What it does when it is triggered"),
            locked(),
            number("value", "0", &format!("Where it starts, in {unit} from where it is drawn")),
            number("friction", friction, &format!("How quickly it slows, in {unit} a second squared")),
            number(
                "spring",
                "0",
                &format!("How hard it is pulled back to where it is drawn, in {unit} a second squared"),
            ),
            number("detent_spacing", "0", &format!("It settles at multiples of this many {unit}")),
            number("detent_strength", detent_strength, &format!("How hard those hold, in {unit} a second squared")),
            number("speed", speed, &format!("How fast a trigger moves it, in {unit} a second")),
            Key::new("gravity", Value::Flag, "0", "Its weight moves it"),
        ]
    };
    let button = vec![
        Key::new("travel", Value::Vector, "0 0 -1", "How far it is pushed in, in map units"),
        number("force", "4", "The push that it takes, in newtons"),
        Key::target("What to trigger at each press; add target2 and so on for more"),
        locked(),
    ];
    let hinge = vec![
        Key::new("axis", Value::Vector, "0 0 1", "It turns anticlockwise about this line through its origin brush"),
        number("min_angle", "0", "Its near end, in degrees from where it is drawn"),
        number("max_angle", "90", "Its far end; a wheel may have many turns"),
    ];
    let hinge = [hinge, ranged("degrees", ["180", "2000", "90"])].concat();
    let slider = vec![Key::new("travel", Value::Vector, "12 0 0", "How far it opens, in map units")];
    let slider = [slider, ranged("map units", ["96", "320", "16"])].concat();
    let prop = vec![Key::new("group", Value::Text, "", "A node group to put it in, such as a socket's filter")];
    let socket = vec![
        Key::targetname(),
        Key::new("group", Value::Text, "", "It takes only props of this group"),
        number("radius", "6.4", "How near a prop must come, in map units"),
        Key::new("angles", Value::Vector, "0 180 0", "The prop's pitch, yaw and roll; 0 180 0 is as it is drawn"),
        Key::target("What to trigger when it is filled; add target2 and so on for more"),
    ];
    vec![
        class("freerun_button", Kind::Button, "A push button or a pressure plate", "0.5", button),
        class("freerun_hinge", Kind::Hinge, "A door, a lever or a wheel", "10", hinge),
        class("freerun_slider", Kind::Slider, "A drawer, a bolt or a sliding door", "5", slider),
        class("freerun_prop", Kind::Prop, "A loose thing to push, carry and throw", "1", prop),
        Class::new(
            "freerun_socket",
            Kind::Socket,
            Shape::small_box([96, 224, 224]),
            "Keeps a prop that is let go near it",
            socket,
        ),
    ]
}

fn volumes() -> Vec<Class> {
    let class = |name, kind, help, keys: Vec<Key>| {
        Class::new(name, kind, Shape::Brushes, help, [vec![Key::targetname()], keys].concat())
    };
    let trigger = |name, help, once| {
        let once = Key::new("once", Value::Flag, once, "Fires only the first time");
        class(name, Kind::Trigger, help, vec![Key::target("What to trigger; add target2 and so on for more"), once])
    };
    let respawn_at = Key::target("An info_target to respawn at, in place of the middle of this volume's floor");
    vec![
        trigger("trigger_multiple", "Fires each time that a player enters", "0"),
        trigger("trigger_once", "Fires when a player first enters", "1"),
        class("trigger_checkpoint", Kind::Checkpoint, "Sets where a player respawns", vec![respawn_at, Key::angle()]),
        class("trigger_kill", Kind::KillVolume, "Respawns a player who enters", Vec::new()),
    ]
}

fn points() -> Vec<Class> {
    let person = Shape::Point { half_width: 12, bottom: 0, top: 56, color: [64, 224, 96] };
    let on_the_floor = |color| Shape::Point { half_width: 8, bottom: 0, top: 16, color };
    let roles = [("none", "On the way"), ("spawn", "Enemies start here"), ("goal", "Enemies walk to here")];
    let roles = roles.map(|(value, label)| (value.into(), label.into())).to_vec();
    let mut route_keys = vec![
        Key::targetname(),
        Key::new("role", Value::Choice(roles), "none", "Its part in the routes"),
        Key::new("handle", Value::Vector, "", "Overrides the curve's direction and size here, in map units"),
    ];
    for number in ["", "2", "3", "4", "5", "6", "7", "8"] {
        let (target, weight) = (format!("target{number}"), format!("weight{number}"));
        route_keys.push(Key::new(&target, Value::Target, "", "A route_node to walk to next"));
        route_keys.push(Key::new(&weight, Value::Number, "1", &format!("How likely {target} is to be taken")));
    }
    let facing = || vec![Key::targetname(), Key::angle()];
    let corner_keys = vec![Key::targetname(), Key::target("The next path_corner; one already passed makes a loop")];
    vec![
        Class::new("info_player_start", Kind::PlayerStart, person, "Where the player's feet start", facing()),
        Class::new(
            "route_node",
            Kind::RouteNode,
            on_the_floor([255, 96, 64]),
            "A point on enemies' routes",
            route_keys,
        ),
        Class::new("info_target", Kind::Marker, on_the_floor([96, 160, 255]), "A named place", facing()),
        Class::new(
            "path_corner",
            Kind::Marker,
            Shape::small_box([192, 128, 255]),
            "A stop of a func_platform, or a point of a freerun_zipline",
            corner_keys,
        ),
    ]
}

fn lights() -> Vec<Class> {
    let light = |name, kind, help, shadows, keys: Vec<Key>| {
        let shared = vec![
            Key::targetname(),
            Key::new("_color", Value::Color, "255 255 255", "Its colour"),
            Key::new("energy", Value::Number, "1", "Its strength"),
            Key::new("shadows", Value::Flag, shadows, "Casts shadows"),
        ];
        Class::new(name, kind, Shape::small_box([255, 224, 96]), help, [shared, keys].concat())
    };
    let reach = || Key::new("light", Value::Number, "300", "How far it reaches, in map units");
    let cone = Key::new("cone", Value::Number, "45", "Degrees from the beam's middle to its edge");
    vec![
        light("light", Kind::OmniLight, "A lamp that shines all round", "0", vec![reach()]),
        light("light_spot", Kind::SpotLight, "A lamp that shines one way", "0", vec![reach(), Key::angles(), cone]),
        light("light_environment", Kind::Sun, "The sun; only its direction matters", "1", vec![Key::angles()]),
    ]
}
