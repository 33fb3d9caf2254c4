extends Node3D
## One scenario's world. It reaches the player only as a game would.

const Gravity = preload("gravity.gd")
const Lines = preload("lines.gd")
const Solids = preload("solids.gd")
const Volumes = preload("volumes.gd")
const Wire = preload("wire.gd")
const PLAYER = preload("res://addons/freerun/player.tscn")

var player: FreerunPlayer = PLAYER.instantiate()
var capsule: CollisionShape3D = player.get_node("Capsule")
var torso: Area3D = player.get_node("%TorsoHurtbox")
var bodies = []
var volumes = []
## Without any, no time is spent asking what the hands hold.
var has_props = false
var events = []
var listener = LogListener.new(events)


class LogListener:
	extends Logger
	var events

	func _init(into):
		events = into

	func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces):
		var text = code + rationale
		# Jolt says this when it runs unthrottled on a busy machine.
		if not "job system exceeded" in text:
			events.append(
				{"name": "warning" if type == ERROR_TYPE_WARNING else "error", "text": text}
			)


func _init(tilt):
	if tilt != null:
		player.basis = Wire.basis(tilt)
		player.align_to_gravity = true


func _ready():
	OS.add_logger(listener)
	var space = get_world_3d().space
	PhysicsServer3D.area_set_param(
		space, PhysicsServer3D.AREA_PARAM_GRAVITY_VECTOR, -player.basis.y
	)
	player.settings = FreerunSettings.new()
	add_child(player)
	listen(player, "state_changed", ["", ""])
	listen(player, "jumped", ["flag"])
	for plain in ["teleported", "submerged", "surfaced"]:
		listen(player, plain, [])
	listen(player, "landed", ["amount", "flag"])
	listen(player, "collided", ["body", "point", "normal", "amount"])
	listen(player, "crushed", ["body"])
	listen(player, "noise_made", ["point", "amount"])
	for side in 2:
		for plain in ["fired", "missed", "released"]:
			listen(player.get_grapple(side), plain, [], side)
		listen(player.get_grapple(side), "attached", ["point", "body"], side)
		listen(player.get_hand(side), "hit", ["body", "point", "normal", "amount"], side)
		listen(player.get_hand(side), "gripped", ["point", "body"], side)
		var struck = ["body", "point", "normal", "amount", "mass"]
		listen(player.get_hand(side), "struck", struck, side)
		for about_a_prop in ["grabbed", "dropped", "use_pressed"]:
			listen(player.get_hand(side), about_a_prop, ["body"], side)
		listen(player.get_hand(side), "used", ["body", "amount"], side)
		listen(player.get_hand(side), "let_go", [], side)
		listen(player.get_hand(side), "vibrated", ["amount", ""], side)


func _exit_tree():
	OS.remove_logger(listener)


func listen(source, signal_name, fields, side = 0):
	source.connect(signal_name, hear.bind({"name": signal_name, "side": side}, fields))


func hear(...values):
	var fields = values.pop_back()
	var event = values.pop_back().duplicate()
	for index in fields.size():
		var value = values[index]
		if fields[index] == "body":
			value = number_of(value)
		event[fields[index]] = Wire.list(value) if value is Vector3 else value
	events.append(event)


func number_of(body):
	return bodies.find(body) if body is PhysicsBody3D else null


func move_bodies(delta):
	for body in bodies + volumes:
		if body != null:
			Solids.move(body, delta)


func sample():
	var heard = events.duplicate()
	events.clear()
	return {
		"position": Wire.list(player.global_position),
		"velocity": Wire.list(player.linear_velocity),
		"state": player.get_state(),
		"head": Wire.pose(player.get_head_transform()),
		"fade": player.get_fade(),
		"height": capsule.position.y + capsule.shape.height / 2.0,
		"torso": Wire.pose(torso.global_transform.orthonormalized()),
		"wall_normal": Wire.list(player.get_wall_normal()),
		"hands": [sample_arm(0), sample_arm(1)],
		"bodies": bodies.map(sample_body),
		"events": heard,
	}


func sample_arm(side):
	var hand = player.get_hand(side)
	var grapple = player.get_grapple(side)
	var target = grapple.get_target()
	return {
		"pose": Wire.pose(hand.global_transform),
		"gripping": hand.is_gripping(),
		"grabbed": number_of(hand.get_grabbed()) if has_props else null,
		"grab_target": number_of(hand.get_grab_target()) if has_props else null,
		"rope_length": grapple.rope_length,
		"path": Array(grapple.get_rope_path()).map(Wire.list),
		"target": null if target == null else Wire.list(target),
	}


func sample_body(body):
	if body == null:
		return {"pose": Wire.pose(Transform3D()), "velocity": [0, 0, 0], "spin": [0, 0, 0]}
	return {
		"pose": Wire.pose(body.global_transform),
		"velocity": Wire.list(Solids.velocity(body)),
		"spin": Wire.list(body.angular_velocity if body is RigidBody3D else Vector3.ZERO),
	}


func ask(query):
	var from = Wire.vector(query.a)
	var answer = player._probe(from, Wire.vector(query.b), query.radius, Wire.vector(query.motion))
	for key in ["point", "normal", "velocity"]:
		if answer.has(key):
			answer[key] = Wire.list(answer[key])
	return null if answer.is_empty() else answer


func do_gravity(command):
	if not has_node("Gravity"):
		add_child(Gravity.new(player))
	$Gravity.set_field(command.strength, command.down)


func do_add(command):
	bodies.append(Solids.make(command.solid))
	add_child(bodies[-1])
	has_props = has_props or bodies[-1] is RigidBody3D


func do_move(command):
	Solids.set_moving(
		bodies[command.body], Wire.vector(command.velocity), Wire.vector(command.spin)
	)


func do_free(command):
	bodies[command.body].free()
	bodies[command.body] = null


func do_put(command):
	player.global_position = Wire.vector(command.position)


func do_teleport(command):
	player.teleport(Wire.transform(command.to))


func do_launch(command):
	player.launch(Wire.vector(command.velocity))


func do_impulse(command):
	player.apply_impulse(Wire.vector(command.impulse))


func do_external(command):
	player.call("take_control" if command.external else "return_control")


func do_switch(command):
	if command.name == "can_grip":
		for side in 2:
			player.get_hand(side).can_grip = command.on
	elif command.name == "hurtboxes":
		player.hurtbox_layer = 2 * int(command.on)
	else:
		player[command.name] = command.on


## On the player for even bodies, and on the body for odd ones.
func do_except(command):
	var pair = [player, bodies[command.body]]
	if int(command.body) % 2 == 1:
		pair.reverse()
	pair[0].call("%s_collision_exception_with" % ("add" if command.on else "remove"), pair[1])


## Jolt reads an area's damping only as a body enters, so each is a new area.
func do_damp(command):
	if has_node("Water"):
		$Water.free()
	add_child(Solids.make_water(command.damping))


func do_fill(command):
	volumes.append(Volumes.make(command.volume, player, events))
	add_child(volumes[-1])


func do_turn(command):
	player.turn_view(command.angle)


func do_sit(command):
	if command.body == null:
		player.stand_up()
	else:
		player.sit(bodies[command.body], 1.2, command.tilts)


func do_pin(command):
	add_joint(PinJoint3D.new(), command.point, command.upper, command.lower)


func do_line(command):
	Lines.add(command.line, self)


func do_mount(command):
	var joint = ClassDB.instantiate("SliderJoint3D" if command.slides else "HingeJoint3D")
	if command.slides:
		joint.rotation.y = -PI / 2
		joint.set_param(SliderJoint3D.PARAM_LINEAR_LIMIT_LOWER, 0.0)
		joint.set_param(SliderJoint3D.PARAM_LINEAR_LIMIT_UPPER, 0.4)
	else:
		joint.rotation.x = PI / 2
	add_joint(joint, command.point, command.frame, command.body)


func add_joint(joint, point, first, second):
	joint.transform = Transform3D(bodies[first].basis * joint.basis, Wire.vector(point))
	joint.node_a = bodies[first].get_path()
	joint.node_b = bodies[second].get_path()
	add_child(joint)


func do_grab_point(command):
	var point = FreerunGrabPoint.new()
	point.transform = Wire.transform(command.pose)
	point.side = 2 if command.side == null else int(command.side)
	point.follows_aim = command.follows_aim
	bodies[command.body].add_child(point)


func do_edge(command):
	var blade = FreerunBlade.new()
	blade.length = command.length
	bodies[command.body].add_child(blade)


func do_grab(command):
	if command.body == null:
		player.get_hand(command.side).drop()
	else:
		player.get_hand(command.side).grab(bodies[command.body])


func do_tune(command):
	player.tuning[command.name] = Wire.number(command.value)


func do_choose(command):
	player.settings[command.name] = command.value


func do_blades(command):
	var scene = null
	if command.length > 0.0:
		var blade = FreerunBlade.new()
		blade.length = command.length
		scene = PackedScene.new()
		scene.pack(blade)
		blade.free()
	for side in 2:
		player.get_hand(side).held_scene = scene


func do_attach(command):
	var body = null if command.body == null else bodies[command.body]
	player.get_grapple(command.side).attach(Wire.vector(command.point), body)


func do_release(command):
	player.get_grapple(command.side).release()


func do_rope_length(command):
	player.get_grapple(command.side).rope_length = command.length
