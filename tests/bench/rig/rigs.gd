## The rigs that are compared. Each says whether it is really doing what is being timed.

const Props = preload("props.gd")
const PEER = "res://addons/godot-xr-tools/"


class Empty:
	extends Node3D
	var props: Props

	func new_prop() -> RigidBody3D:
		var prop := RigidBody3D.new()
		prop.add_child(CollisionShape3D.new())
		return prop

	## Readies the rig for the busy case.
	func equip(new_props: Props):
		props = new_props
		add_child(props)

	func let_go():
		pass

	## Called once a second.
	func keep_up(_activity: String):
		pass

	func is_doing(_activity: String) -> bool:
		return true


## What the engine takes for a body and two hands that are awake, with no script.
class EngineFloor:
	extends Empty

	func _init():
		for index in 3:
			var body := RigidBody3D.new()
			body.add_child(CollisionShape3D.new())
			body.get_child(0).shape = CapsuleShape3D.new()
			body.position = Vector3(-2 * index, 2, 0)
			body.linear_velocity = Vector3.FORWARD
			body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
			body.gravity_scale = 0
			body.can_sleep = false
			add_child(body)


class Freerun:
	extends Empty
	var player: FreerunPlayer = load("res://addons/freerun/player.tscn").instantiate()

	func _init():
		add_child(player)

	func keep_up(activity: String):
		if activity == "wall":
			# No wall-run lasts a whole measurement by itself.
			player.linear_velocity = Vector3(0, 2 - player.position.y / 2, -5)

	func is_doing(activity: String) -> bool:
		if activity == "busy":
			return props.are_pressed(
				[0, 1].map(func(side): return player.get_hand(side).get_grabbed())
			)
		var state = {idle = &"grounded", wall = &"wall_run", swing = &"swing"}[activity]
		var roped := player.get_grapple(0).is_attached() and player.get_grapple(1).is_attached()
		return player.get_state() == state and roped == (activity == "swing")


## It has no wall-run, so it runs on the ground along the wall; and it holds only one rope.
class XrTools:
	extends Empty
	var body: CharacterBody3D
	var grapple: Node
	var hands := []
	var pickups := []

	func _init():
		var origin := _add(self, XROrigin3D.new())
		_add(_add(origin, XRCamera3D.new()), _part("effects/vignette"))
		for tracker in ["left_hand", "right_hand"]:
			var controller := _add(origin, XRController3D.new())
			controller.tracker = tracker
			hands.append(_add(controller, _part("hands/scenes/collision/collision_hand")))
		var direct := _add(hands[0], _part("functions/movement_direct"))
		direct.max_speed = 5
		direct.strafe = true
		_add(hands[1], _part("functions/movement_turn"))
		_add(hands[1], _part("functions/movement_jump")).jump_button_action = "ax_button"
		grapple = _add(hands[1], _part("functions/movement_grapple"))
		grapple.grapple_length = 40
		for pull in ["impulse_speed", "winch_speed", "friction"]:
			grapple.set(pull, 0)
		body = _add(origin, _part("player/player_body"))

	func new_prop() -> RigidBody3D:
		return _part("objects/pickable")

	func equip(new_props: Props):
		super(new_props)
		for hand in hands:
			pickups.append(_add(hand, _part("functions/function_pickup")))
			# Ours is off by default too.
			pickups[-1].ranged_enable = false

	## It logs errors if it is freed within half a second of holding something.
	func let_go():
		for pickup in pickups:
			pickup.drop_object()
		if pickups:
			await get_tree().create_timer(0.6).timeout

	func is_doing(activity: String) -> bool:
		if activity == "busy":
			return props.are_pressed(pickups.map(func(pickup): return pickup.picked_up_object))
		if activity == "swing":
			return grapple.is_active and not body.on_ground
		return body.on_ground and (body.velocity.length() > 3) == (activity == "wall")

	func _part(path: String) -> Node:
		return load(PEER + path + ".tscn").instantiate()

	func _add(parent: Node, node: Node) -> Node:
		parent.add_child(node)
		node.owner = self
		return node
