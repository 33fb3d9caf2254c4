extends RefCounted
## Judges where a player is, by the engine's own rays and nothing that the player says of itself.

const FAR = Vector3(0, 2000, 0)

## The player has left the level by its edge, which is no fault.
var is_outside = false

var _player: FreerunPlayer
var _capsule: CollisionShape3D
var _bodies: Array
var _ray = PhysicsRayQueryParameters3D.new()
var _last_center = null


func _init(player):
	_player = player
	_capsule = player.get_node("Capsule")
	_bodies = [player, player.get_hand(0), player.get_hand(1)]
	_ray.exclude = _bodies.map(func(body): return body.get_rid()) + [player.get_feet_rid()]
	_ray.hit_from_inside = true
	player.teleported.connect(forget_path)


func forget_path():
	_last_center = null


## What is wrong in this physics tick, or "".
func fault():
	for body in _bodies:
		if not (body.global_transform.is_finite() and body.linear_velocity.is_finite()):
			return "%s is not finite" % body.name
	if not _player.get_head_transform().is_finite():
		return "the view is not finite"
	var center = _capsule.global_position
	var spine = Vector3.UP * maxf(_capsule.shape.height / 2.0 - _capsule.shape.radius, 0.01)
	if cast(center - spine, center + spine):
		return "inside the level at %v" % center
	var last = _last_center
	_last_center = center
	if last != null and last.distance_to(center) > 0.01 and not _has_a_way(last, center):
		return "passed through the level from %v to %v" % [last, center]
	var is_held = _player.get_state() == &"grounded"
	is_outside = not is_held and not cast(center, center - FAR)
	if is_outside and cast(center, center + FAR):
		return "under the level at %v" % center
	return ""


## After a head that jumps, the body walks round a corner within one tick, so the way may bend.
func _has_a_way(from, to):
	if not cast(from, to):
		return true
	var aside = (to - from).cross(Vector3.UP) / 2.0
	for share in [0.25, -0.25, 0.5, -0.5]:
		var bend = (from + to) / 2.0 + aside * share
		if not cast(from, bend) and not cast(bend, to):
			return true
	return false


func cast(from, to):
	_ray.from = from
	_ray.to = to
	return _player.get_world_3d().direct_space_state.intersect_ray(_ray)
