extends Node
## Has the FreerunPlayer above it carry the Godot XR Tools rig that is beside that player.
##
## The rig stays where it is in the scene tree, so that every path to it holds. XR Tools' classes
## are named only in strings, since most projects don't have them.

const SharedHand := preload("shared_hand.gd")
## In one frame, the rig goes further than this only by a teleport.
const LONGEST_STEP := 1.0

var _player: FreerunPlayer
var _own_camera: XRCamera3D
var _origin: XROrigin3D
var _camera: XRCamera3D
var _body: CharacterBody3D
var _hands: Array[SharedHand] = []
## Every pickup function and snap zone.
var _holders: Array[Node3D] = []
## Where the rig was last put. If it is anywhere else, XR Tools has moved it.
var _last_place: Transform3D
## XR Tools' hands can then be swept only in a physics tick.
var _is_threaded: bool = ProjectSettings.get_setting("physics/3d/run_on_separate_thread")


func _ready() -> void:
	set_process(false)
	# The rig may come later in the scene.
	_start.call_deferred()


func _process(_delta: float) -> void:
	if not (is_instance_valid(_origin) and is_instance_valid(_camera)):
		return
	# Only the player's own camera shows its vignette and fades.
	if _camera.current:
		_own_camera.make_current()
	if not _origin.global_transform.is_equal_approx(_last_place):
		_go_to_rig()
	else:
		_bring_rig()
	for hand: SharedHand in _hands:
		hand.update()


func _start() -> void:
	if not is_inside_tree():
		return
	_player = get_parent()
	var origins: Array[Node] = _player.get_parent().find_children("*", "XROrigin3D", false, false)
	var cameras: Array[Node] = []
	if origins:
		cameras = origins[0].find_children("*", "XRCamera3D", false, false)
	if cameras.is_empty():
		push_error('"%s" needs an XROrigin3D with an XRCamera3D beside it.' % _player.name)
		return
	_origin = origins[0]
	_origin.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
	_camera = cameras[0]
	_own_camera = _player.get_node("XROrigin3D/XRCamera3D")
	for property: String in ["cull_mask", "environment", "attributes", "far"]:
		_own_camera.set(property, _camera.get(property))

	for node: Node in _origin.get_children():
		var controller := node as XRController3D
		var side: int = [&"left_hand", &"right_hand"].find(controller.tracker) if controller else -1
		if side >= 0:
			_hands.append(SharedHand.new(_player, side, controller, self))
		elif SharedHand.is_a(node, "XRToolsPlayerBody"):
			_take_over(node as CharacterBody3D)
	for node: Node in _player.get_parent().find_children("*", "", true, false):
		_adopt(node)
	get_tree().node_added.connect(_adopt)
	_player.teleport(_origin.global_transform)
	_last_place = _origin.global_transform
	set_process(true)


## The body no longer moves the rig. It goes along, for its belt and for the areas that look for it.
func _take_over(body: CharacterBody3D) -> void:
	_body = body
	body.set_physics_process(false)
	body.collision_mask = 0


func _adopt(node: Node) -> void:
	if SharedHand.is_a(node, "XRToolsPickable"):
		node.add_to_group(&"freerun_no_grab")
	elif SharedHand.is_a(node, "XRToolsClimbable"):
		node.add_to_group(&"freerun_climbable")
	elif SharedHand.is_a(node, "XRToolsSnapZone") or SharedHand.is_a(node, "XRToolsFunctionPickup"):
		_holders.append(node as Node3D)
		node.tree_exiting.connect(func() -> void: _holders.erase(node), CONNECT_ONE_SHOT)
	if node is PhysicsBody3D and is_instance_valid(_origin) and _origin.is_ancestor_of(node):
		var part: RID = (node as PhysicsBody3D).get_rid()
		for own: RID in [_player.get_rid(), _player.get_feet_rid()]:
			PhysicsServer3D.body_add_collision_exception(part, own)
		if (node as PhysicsBody3D).collision_layer & _player.collision_mask:
			_player.add_collision_exception_with(node)


## For spawn points, teleport areas and the teleport function.
func _go_to_rig() -> void:
	_last_place = _origin.global_transform
	var feet: Vector3 = _last_place * (_camera.position * Vector3(1, 0, 1))
	_player.teleport(Transform3D(Basis(Vector3.UP, _camera.global_rotation.y), feet))


func _bring_rig() -> void:
	var place: Transform3D = (_own_camera.get_parent() as Node3D).global_transform
	var step: Transform3D = place * _last_place.affine_inverse()
	var before: Dictionary[Node3D, Transform3D] = {}
	for holder: Node3D in _holders:
		if is_instance_valid(holder.get(&"picked_up_object")):
			before[holder] = holder.global_transform

	var distance: float = place.origin.distance_to(_last_place.origin)
	var is_walk: bool = distance < LONGEST_STEP and step.basis.is_equal_approx(Basis())
	_last_place = place
	_origin.global_transform = place
	_camera.transform = _own_camera.transform
	if is_instance_valid(_body):
		var torso: Transform3D = (_player.get_node("%Torso") as Node3D).global_transform
		torso.origin.y = place.origin.y
		_body.global_transform = torso.orthonormalized()
		_body.velocity = _player.linear_velocity
		if distance > 0.0 or not is_walk:
			var event := &"player_moved" if is_walk and not _is_threaded else &"player_teleported"
			_body.emit_signal(event, step)
	_bring_held(_origin, before, [])


## XR Tools moves held things in physics ticks, which would leave them a frame behind a fast player.
func _bring_held(under: Node, before: Dictionary[Node3D, Transform3D], done: Array[Node3D]) -> void:
	for holder: Node3D in before:
		var held: Node3D = holder.get(&"picked_up_object")
		var is_pickable: bool = SharedHand.is_a(held, "XRToolsPickable")
		if is_pickable and under.is_ancestor_of(holder) and not held in done:
			done.append(held)
			var step: Transform3D = holder.global_transform * before[holder].affine_inverse()
			held.global_transform = step * held.global_transform
			_bring_held(held, before, done)
