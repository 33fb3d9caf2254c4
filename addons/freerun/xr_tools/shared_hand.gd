extends RefCounted
## One hand that both XR Tools and Freerun use. Each press goes to only one of them.

var _hand: FreerunHand
var _grapple: FreerunGrapple
var _claimant: Node
var _pickup: Node
var _pointer: Node
var _claimed: Dictionary[StringName, bool] = {&"grip": false, &"trigger": false}


func _init(player: FreerunPlayer, side: int, controller: XRController3D, claimant: Node) -> void:
	_hand = player.get_hand(side)
	_grapple = player.get_grapple(side)
	_claimant = claimant
	for node: Node in controller.find_children("*", "", true, false):
		if is_a(node, "XRToolsFunctionPickup"):
			_pickup = node
		elif is_a(node, "XRToolsFunctionPointer"):
			_pointer = node
		elif _hand and (is_a(node, "XRToolsHand") or is_a(node, "XRToolsPhysicsHand")):
			_give_way()


static func is_a(node: Node, xr_class: String) -> bool:
	return node.has_method(&"is_xr_class") and node.call(&"is_xr_class", xr_class)


func update() -> void:
	if not is_instance_valid(_hand):
		return
	var is_on_a_rope: bool = is_instance_valid(_grapple) and _grapple.is_attached()
	var is_freeruns: bool = is_on_a_rope or _hand.is_gripping() or _hand.get_grabbed() != null
	var holds: bool = _has(_pickup, &"picked_up_object")
	if is_instance_valid(_pickup):
		_pickup.set_process(holds or not is_freeruns)
	_claim(&"grip", holds or (not is_freeruns and _has(_pickup, &"closest_object")))
	_claim(&"trigger", holds or (not is_freeruns and _has(_pointer, &"last_target")))


## XR Tools' hand is the one that is seen and that touches things, since its poses fit its objects.
func _give_way() -> void:
	_hand.held_scene = null
	_hand.collision_layer = 0
	for drawing: Node in _hand.get_mount_node().get_children():
		drawing.set(&"visible", false)


## XR Tools climbs by picking up a climbable, which is left to Freerun.
func _has(function: Variant, property: StringName) -> bool:
	var target: Variant = (function as Node).get(property) if is_instance_valid(function) else null
	return is_instance_valid(target) and not is_a(target as Node, "XRToolsClimbable")


func _claim(button: StringName, wanted: bool) -> void:
	if wanted and not _claimed[button]:
		_claimed[button] = _hand.claim(button, _claimant)
	elif _claimed[button] and not wanted:
		_claimed[button] = false
		_hand.unclaim(button, _claimant)
