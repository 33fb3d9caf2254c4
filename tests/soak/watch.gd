extends RefCounted
## Judges where a player is, by the engine's own rays and nothing that the player says of itself.

## The collision layer of what the player must never enter. Props and enemies give way instead.
const SOLID := 1 << 20
## The layer of the level itself.
const GROUND := 1 << 21
const FAR := Vector3(0, 2000, 0)
## Below the sea, which catches all who fall within the level's bounds.
const ABYSS := -60.0

## The player has left the level by its edge, which is no fault.
var is_outside := false

var _player: FreerunPlayer
var _has_floor: bool
var _capsule: CollisionShape3D
var _bodies: Array[RigidBody3D]
var _space: PhysicsDirectSpaceState3D
var _ray := PhysicsRayQueryParameters3D.new()
var _last_center := Vector3.INF
## A respawn is signalled a tick after it is seen, so a verdict on the path waits for that long.
var _path_fault := ""


## In a level with no floor, whoever falls off an island is rightly under it.
func _init(player: FreerunPlayer, has_floor: bool, props: Array[RigidBody3D]) -> void:
	_player = player
	_has_floor = has_floor
	_capsule = player.get_node("Capsule")
	_bodies = [player, player.get_hand(0), player.get_hand(1)]
	_bodies.append_array(props)
	_space = player.get_world_3d().direct_space_state
	_ray.collision_mask = SOLID
	_ray.hit_from_inside = true
	player.teleported.connect(forget_path)


func forget_path() -> void:
	_last_center = Vector3.INF
	_path_fault = ""


## What is wrong in this physics tick, or "".
func fault() -> String:
	if _path_fault:
		return _path_fault
	for body in _bodies:
		if not (body.global_transform.is_finite() and body.linear_velocity.is_finite()):
			return "%s is not finite" % body.name
	if not _player.get_head_transform().is_finite():
		return "the view is not finite"
	var shape: CapsuleShape3D = _capsule.shape
	var pose := _capsule.global_transform
	var center := pose.origin
	var spine := pose.basis.y * maxf(shape.height / 2.0 - shape.radius, 0.01)
	if _hits(center - spine, center + spine):
		return "inside the level at %v" % center
	var last := _last_center
	_last_center = center
	if last.is_finite() and last.distance_to(center) > 0.01 and _hits(last, center):
		if not _has_a_way_round(last, center, pose.basis.y):
			_path_fault = "passed through the level from %v to %v" % [last, center]
	return _fault_below(center)


## What is wrong with where some enemies are, or "".
static func enemy_fault(positions: PackedVector3Array) -> String:
	for position in positions:
		if not position.is_finite():
			return "an enemy is not finite"
	return ""


func _fault_below(center: Vector3) -> String:
	is_outside = center.y < ABYSS
	if not _has_floor or _player.get_state() == &"grounded":
		return ""
	_ray.collision_mask = GROUND
	is_outside = not _hits(center, center - FAR)
	var is_under := is_outside and _hits(center, center + FAR)
	_ray.collision_mask = SOLID
	return "under the level at %v" % center if is_under else ""


## After a head that jumps, the body walks round a corner within one tick, so the way may bend.
func _has_a_way_round(from: Vector3, to: Vector3, up: Vector3) -> bool:
	var aside := (to - from).cross(up) / 2.0
	for share: float in [0.25, -0.25, 0.5, -0.5]:
		var bend := (from + to) / 2.0 + aside * share
		if not _hits(from, bend) and not _hits(bend, to):
			return true
	return false


func _hits(from: Vector3, to: Vector3) -> bool:
	_ray.from = from
	_ray.to = to
	return not _space.intersect_ray(_ray).is_empty()
