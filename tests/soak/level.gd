extends RefCounted
## One of the demo's maps, built once and copied for each round, and the places in it worth a visit.

## Values of a trigger's `effect`.
enum { NOTHING, CHECKPOINT }

const Watch = preload("watch.gd")

## What stands in for a player, with some room to spare.
const ROOM := Vector3(1.1, 2.3, 1.1)

var name: String
## Its ground has no gaps, so nobody has a right to be under it.
var has_floor: bool

var _platform_ways: Array[AABB] = []
var _scene := PackedScene.new()
## Grouped by their nodes' class, so that the one zipline is visited as often as all the markers.
var _places: Dictionary[String, PackedVector3Array] = {}


func _init(map: String, is_floored: bool) -> void:
	name = map.get_file().get_basename()
	has_floor = is_floored
	var built := FreerunMapBuilder.new().build(map)
	for node: Node in built.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else built
		if node is StaticBody3D:
			node.collision_layer |= Watch.SOLID | Watch.GROUND
		# The player respawns at the round's start, the one place that the furniture keeps clear of.
		if node is FreerunTrigger and node.effect == CHECKPOINT:
			node.effect = NOTHING
		if node is FreerunPlatform:
			_note_way(node)
		if node is FreerunRouteNode or node.get_parent() == built:
			_note_place(node)
	_scene.pack(built)
	built.free()


func instantiate() -> Node3D:
	return _scene.instantiate()


## A place that has room at all times, since the player respawns there.
func find_start(random: RandomNumberGenerator, space: PhysicsDirectSpaceState3D) -> Vector3:
	var start := find_place(random, space)
	while _platform_ways.any(func(way: AABB) -> bool: return way.intersects(room_at(start))):
		start = find_place(random, space)
	return start


## Somewhere with room for the feet, on the ground or in the air. The level must be in `space`.
func find_place(random: RandomNumberGenerator, space: PhysicsDirectSpaceState3D) -> Vector3:
	while true:
		var places: PackedVector3Array = _places.values()[random.randi() % _places.size()]
		var reach := 1.0 + pow(random.randf(), 3.0) * 20.0
		var offset := Vector3(random.randfn(), absf(random.randfn()), random.randfn()) * reach
		var place := places[random.randi() % places.size()] + offset
		var below := PhysicsRayQueryParameters3D.create(place, place + Vector3.DOWN * 60.0)
		var ground := space.intersect_ray(below)
		if ground and random.randf() < 0.8:
			place = ground.position + Vector3.UP * 0.3
		if ground and has_room(space, room_at(place)):
			return place
	return Vector3.ZERO


static func room_at(feet: Vector3) -> AABB:
	return AABB(feet - ROOM * Vector3(0.5, 0, 0.5), ROOM)


static func has_room(space: PhysicsDirectSpaceState3D, box: AABB) -> bool:
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = BoxShape3D.new()
	query.shape.size = box.size
	query.transform.origin = box.get_center()
	return space.intersect_shape(query, 1).is_empty()


func _note_way(platform: FreerunPlatform) -> void:
	for mesh: MeshInstance3D in platform.find_children("*", "MeshInstance3D", false, false):
		var home := platform.transform * mesh.transform * mesh.get_aabb()
		var way := home
		for stop in platform.stops:
			way = way.merge(AABB(home.position + stop, home.size))
		_platform_ways.append(way)


func _note_place(node: Node3D) -> void:
	if node.position != Vector3.ZERO and node is not FreerunTrigger:
		_places.get_or_add(node.get_class(), PackedVector3Array()).append(node.position)
