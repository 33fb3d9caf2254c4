extends "../player/player_test.gd"
## Builds mechanisms, and keeps what they say in `heard`.

const TILTED = Basis(Vector3(0.6, 0.48, 0.64), 1.0)

var heard = []


func before_each():
	heard = []
	level = add_child_autofree(Node3D.new())


func add_mechanism(frame, at, centre, size, mass, properties = {}, parent = level):
	var body = add_box(centre, size, RigidBody3D.new())
	body.mass = mass
	body.reparent(frame, false)
	body.set_meta("built_at", body.transform)
	frame.position = at
	for property in properties:
		frame.set(property, properties[property])
	for event in ["min_reached", "max_reached", "pressed", "released"]:
		if frame.has_signal(event):
			frame.connect(event, func(): heard.append(event))
	if frame.has_signal("detent_reached"):
		frame.detent_reached.connect(func(value): heard.append(snappedf(value, 0.001)))
	parent.add_child(frame)
	return frame


## It reaches along +X, and opens towards -Z.
func add_door(properties = {}, at = Vector3.ZERO, parent = level):
	var size = Vector3(0.9, 2, 0.06)
	return add_mechanism(FreerunHinge.new(), at, Vector3(0.45, 1, 0), size, 20, properties, parent)


## It opens towards +Z.
func add_drawer(properties = {}, at = Vector3(0, 1, 0), parent = level):
	var size = Vector3(0.4, 0.15, 0.4)
	return add_mechanism(FreerunSlider.new(), at, Vector3.ZERO, size, 4, properties, parent)


func add_wheel(properties = {}, at = Vector3(0, 1.2, 0)):
	properties = properties.merged({"axis": Vector3.BACK, "max_value": 1080.0})
	return add_mechanism(
		FreerunHinge.new(), at, Vector3.ZERO, Vector3(0.5, 0.5, 0.04), 5, properties
	)


func add_button(properties = {}, at = Vector3(0, 1, 0), parent = level):
	var size = Vector3(0.12, 0.06, 0.12)
	return add_mechanism(FreerunButton.new(), at, Vector3.ZERO, size, 0.3, properties, parent)


func add_prop(at, mass, size = 0.2):
	var prop = add_box(at, Vector3.ONE * size, RigidBody3D.new())
	prop.mass = mass
	return prop


## Where the engine has a body, which may differ from where it is drawn.
func physical(body):
	return PhysicsServer3D.body_get_state(body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM)


## How far the engine has a mechanism's body from its rail or past an end, 30 cm from its middle.
func stray(mechanism):
	var body = mechanism.get_body()
	var rest = body.get_meta("built_at")
	var now = mechanism.global_transform.affine_inverse() * physical(body)
	var allowed = rest
	if mechanism is FreerunHinge:
		var turn = now.basis.get_rotation_quaternion()
		var angle = rad_to_deg(
			2.0 * atan2(Vector3(turn.x, turn.y, turn.z).dot(mechanism.axis), turn.w)
		)
		angle = mechanism.value + wrapf(angle - mechanism.value, -180.0, 180.0)
		allowed = rest.rotated(mechanism.axis, deg_to_rad(_within_ends(mechanism, angle)))
	else:
		var along = (now.origin - rest.origin).dot(mechanism.axis)
		allowed = rest.translated(mechanism.axis * _within_ends(mechanism, along))
	var point = Vector3.ONE.normalized() * 0.3
	return (now * point).distance_to(allowed * point)


func _within_ends(mechanism, value):
	if mechanism is FreerunButton:
		return clampf(value, 0.0, mechanism.travel)
	return (
		mechanism.value
		if mechanism.locked
		else clampf(value, mechanism.min_value, mechanism.max_value)
	)
