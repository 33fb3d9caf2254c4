extends Node3D
## What a round adds round its start: props, a ledge, and by chance a platform, enemies and
## odd gravity.

const Level = preload("level.gd")
const Watch = preload("watch.gd")

const PROP_MASSES: Array[float] = [0.3, 2.0, 12.0, 45.0]
const PLATFORM_SIZE := Vector3(3, 0.3, 3)
const LEDGE_SIZE := Vector3(2, 1.5, 2)
const CROWD_SIZE := 10

var props: Array[RigidBody3D] = []
## These three may be null.
var platform: FreerunPlatform
var crowd: FreerunCrowd
var guard: FreerunWalker
## On the platform if a rider has room all along its way, since a seat takes no notice of walls.
var seat := Node3D.new()
## Where a player who faces -Z has the ledge in reach. Not finite if there is none.
var ledge_foot := Vector3.INF
var has_odd_gravity := false

var _random: RandomNumberGenerator


func furnish(level: Node3D, start: Vector3, random: RandomNumberGenerator) -> void:
	_random = random
	seat.position = start
	add_child(seat)
	_add_ledge(start)
	if random.randf() < 0.6:
		_add_platform(start)
	has_odd_gravity = random.randf() < 0.25
	if has_odd_gravity:
		_add_gravity(start)
	if random.randf() < 0.5:
		_add_guard(start)
	if level.has_node("Routes"):
		_add_crowd(level.get_node("Routes"))
	for index in 3:
		_add_prop(start + _offset(1.2) + Vector3.UP * (1.0 + 0.5 * index))


func enemy_positions() -> PackedVector3Array:
	var positions := crowd.get_positions() if crowd else PackedVector3Array()
	if guard:
		positions.append(guard.global_position)
	return positions


func _add_ledge(start: Vector3) -> void:
	var foot := _ground_near(start + _offset(6.0))
	if foot.is_finite():
		ledge_foot = foot + Vector3.UP * 0.02
		var ledge := StaticBody3D.new()
		ledge.collision_layer |= Watch.SOLID
		_place(ledge, _box(LEDGE_SIZE), foot + LEDGE_SIZE * Vector3(0, 0.5, -0.8))


func _add_prop(at: Vector3) -> void:
	var prop := RigidBody3D.new()
	prop.mass = PROP_MASSES[_random.randi() % PROP_MASSES.size()]
	var size := 0.12 * pow(prop.mass, 1.0 / 3.0)
	var stretch := Vector3(1, 1, _random.randf_range(1.0, 4.0))
	_place(prop, _box(stretch * size) if _random.randf() < 0.7 else _ball(size / 2.0), at)
	props.append(prop)


## It may well run into the level, and then must turn back rather than crush.
func _add_platform(start: Vector3) -> void:
	var home := start + _offset(3.5) + Vector3.UP * 0.3
	var rise := Vector3.UP * _random.randf_range(2.0, 6.0)
	var travel: Vector3 = [rise, _offset(8.0), rise + _offset(5.0)][_random.randi() % 3]
	var deck := AABB(home - PLATFORM_SIZE / 2.0, PLATFORM_SIZE + Vector3.UP * Level.ROOM.y)
	var way := deck.merge(AABB(deck.position + travel, deck.size))
	if way.intersects(Level.room_at(start)) or not Level.has_room(_space(), deck):
		return
	var is_clear := Level.has_room(_space(), way)
	platform = FreerunPlatform.new()
	platform.stops = [travel]
	platform.speed = _random.randf_range(0.5, 6.0)
	platform.wait = _random.randf()
	platform.collision_layer |= Watch.SOLID
	_place(platform, _box(PLATFORM_SIZE), home)
	if is_clear:
		seat.reparent(platform)
		seat.position = Vector3.UP * PLATFORM_SIZE.y


## Gravity in some other direction, none at all, or a small planet's.
func _add_gravity(start: Vector3) -> void:
	var area := Area3D.new()
	area.collision_layer = 0
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	var center := start + Vector3.UP * 7.0
	match _random.randi() % 4:
		0:
			area.gravity = 0.0
		1:
			area.gravity_point = true
			area.gravity_point_center = Vector3.ZERO
			var planet := StaticBody3D.new()
			planet.collision_layer |= Watch.SOLID
			_place(planet, _ball(3.0), center)
		_:
			area.gravity_direction = (_offset(1.0) + Vector3.UP * _random.randfn()).normalized()
	_place(area, _ball(10.0), center)


func _add_guard(start: Vector3) -> void:
	var post := _ground_near(start + _offset(3.0))
	if not post.is_finite():
		return
	guard = FreerunWalker.new()
	guard.autostart = false
	guard.free_when_done = false
	guard.health = 8.0
	guard.seed = 1 + _random.randi() % 1000
	guard.behavior = _hunter()
	var shape := CapsuleShape3D.new()
	shape.radius = 0.4
	shape.height = 1.8
	_place(guard, shape, post, Vector3.UP * 0.9)


func _add_crowd(graph: FreerunRouteGraph) -> void:
	# At once, since fitting in the background is paced by the clock and would not repeat.
	graph.rebuild()
	crowd = FreerunCrowd.new()
	crowd.graph = graph
	crowd.health = 2.0
	crowd.seed = 1 + _random.randi() % 1000
	crowd.behavior = _hunter()
	add_child(crowd)
	crowd.spawn(CROWD_SIZE, 0.9)


func _hunter() -> FreerunBehavior:
	var behavior := FreerunBehavior.new()
	behavior.sight_range = 30.0
	behavior.sight_angle = 360.0
	behavior.hunt_speed = _random.randf_range(2.0, 6.0)
	behavior.leash = 12.0
	behavior.strike_reach = 1.8
	behavior.windup_seconds = _random.randf_range(0.1, 0.7)
	behavior.spacing = 0.8
	behavior.solid = _random.randf() < 0.5
	behavior.mass = 60.0
	behavior.prop_mask = 1
	return behavior


func _place(body: Node3D, shape: Shape3D, at: Vector3, middle := Vector3.ZERO) -> void:
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.position = middle
	body.add_child(collider)
	body.position = at
	add_child(body)


func _box(size: Vector3) -> Shape3D:
	var box := BoxShape3D.new()
	box.size = size
	return box


func _ball(radius: float) -> Shape3D:
	var ball := SphereShape3D.new()
	ball.radius = radius
	return ball


func _ground_near(point: Vector3) -> Vector3:
	var below := PhysicsRayQueryParameters3D.create(point + Vector3.UP, point + Vector3.DOWN)
	below.collision_mask = Watch.GROUND
	return _space().intersect_ray(below).get("position", Vector3.INF)


func _offset(distance: float) -> Vector3:
	return Vector3.FORWARD.rotated(Vector3.UP, _random.randf() * TAU) * distance


func _space() -> PhysicsDirectSpaceState3D:
	return get_world_3d().direct_space_state
