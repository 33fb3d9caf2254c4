use godot::prelude::*;

/// A door, a lever or a wheel: it lets the [RigidBody3D] below it turn about this node's origin.
///
/// It makes its own joint. Where the body stands in the scene is a [member value] of 0. Hands grab and push the body
/// like any other, and its mass sets how heavy the hinge is to work.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct FreerunHinge {
    /// What it turns about, in this node's space.
    #[export]
    #[var(set)]
    #[init(val = Vector3::UP)]
    axis: Vector3,
    /// Its angle, anticlockwise about [member axis]. Setting it puts the body there at once.
    #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, suffix = "°"))]
    #[var(set)]
    value: f32,
    /// The lower end.
    #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, suffix = "°"))]
    #[var(set)]
    min_value: f32,
    /// The upper end. A wheel may have many turns.
    #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, suffix = "°"))]
    #[var(set)]
    #[init(val = 90.0)]
    max_value: f32,
    /// Holds it where it is against hands and props.
    #[export]
    #[var(set)]
    locked: bool,
    /// How quickly it slows when it is let go. A lever needs thousands to hold up its own weight.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "°/s²"))]
    #[var(set)]
    #[init(val = 180.0)]
    friction: f32,
    /// How hard it is pulled to [member rest_value]; 0 is off. A door's closer is about 100.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "°/s²"))]
    #[var(set)]
    spring: f32,
    /// Where [member spring] takes it.
    #[export(range = (-360.0, 360.0, 0.1, or_greater, or_less, suffix = "°"))]
    #[var(set)]
    rest_value: f32,
    /// It settles at the nearest multiple of this; 0 is off. More than the range makes one latch, at 0.
    #[export(range = (0.0, 360.0, 0.1, or_greater, suffix = "°"))]
    #[var(set)]
    detent_spacing: f32,
    /// How hard a detent holds it. One that is weaker than [member spring] only clicks.
    #[export(range = (0.0, 5000.0, 1.0, or_greater, suffix = "°/s²"))]
    #[var(set)]
    #[init(val = 2000.0)]
    detent_strength: f32,
    /// How fast [method move_to] and [method trigger] move it.
    #[export(range = (0.0, 720.0, 1.0, or_greater, suffix = "°/s"))]
    #[var(set)]
    #[init(val = 90.0)]
    motor_speed: f32,
    /// Scales the vibration of its ends and detents.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    #[init(val = 1.0)]
    haptics: f32,
    /// Whether [method trigger] moves it to the further end, or unlocks it.
    #[export(enum = (Move = 0, Unlock = 1))]
    #[var(set)]
    on_trigger: i64,
    /// Nodes whose `trigger()` method is called when it arrives at [member max_value].
    #[export]
    pub(crate) targets: Array<NodePath>,
    #[init(val = Some(Box::default()))]
    rig: Option<Box<Rig>>,
    clicks: Clicks,
    events: EventQueue<Event>,
    base: Base<Node3D>,
}

super::ranged::ranged_mechanism!(FreerunHinge, Hinge);
