extends GutTest
## What a platform does to the bodies in its way. It runs on both physics engines.
##
## Each test builds many rigs side by side, and watches them all for the same few seconds.

const Extremes = preload("res://tests/fixtures/extremes.gd")
const SPEEDS = [0.5, 2.0, 6.0]
const SIZES = [0.15, 0.5, 1.2]
const DECK = Vector3(3, 0.3, 3)
## How far a body may sink into what it rests on. Jolt lets a resting body sink by 2 cm.
const SINK = 0.04

var rigs: Array[Rig]


## One platform with its own floor, which is a box or a mesh with no thickness.
class Rig:
	extends Node3D
	var is_mesh: bool
	var speed: float
	var size: float
	var platform: FreerunPlatform
	var bodies: Array[PhysicsBody3D]
	## Round every position of the bodies.
	var bounds: AABB
	## How far along its way the platform is, the furthest that it got, and how often it set off.
	var share := 0.0
	var furthest := 0.0
	var tries := 0
	var _home: Vector3

	func _to_string():
		return "%s floor, %s m/s, %s m" % ["mesh" if is_mesh else "box", speed, size]

	func add(body, at, shape):
		var collider = CollisionShape3D.new()
		collider.shape = shape
		body.add_child(collider)
		body.position = at
		add_child(body)
		return body

	func cuboid(extent):
		var shape = BoxShape3D.new()
		shape.size = extent
		return shape

	## A fixed surface through `point`.
	func surface(point, normal):
		var mesh = PlaneMesh.new()
		mesh.size = Vector2(16, 16)
		mesh.subdivide_depth = 7
		mesh.subdivide_width = 7
		var shape = mesh.create_trimesh_shape() if is_mesh else cuboid(Vector3(16, 0.2, 16))
		var body = add(StaticBody3D.new(), point - normal * (0.0 if is_mesh else 0.1), shape)
		body.quaternion = Quaternion(Vector3.UP, normal)

	func deck(at, travel, extent = DECK):
		platform = FreerunPlatform.new()
		platform.stops = [travel]
		platform.speed = speed
		platform.wait = 0.3
		_home = at
		add(platform, at, cuboid(extent))

	func body(foot, kind = RigidBody3D, shape = cuboid(Vector3.ONE * size)):
		var added = add(kind.new(), foot + Vector3.UP * size / 2, shape)
		bounds = bounds.expand(added.position) if bodies else AABB(added.position, Vector3.ZERO)
		bodies.append(added)
		return added

	func _physics_process(delta):
		var now = platform.position.distance_to(_home) / platform.stops[0].length()
		tries += int(share < 1e-4 and now >= 1e-4)
		share = now
		furthest = Extremes.largest([furthest, share])
		for each in bodies:
			if each is CharacterBody3D:
				each.velocity.y -= 9.8 * delta
				each.move_and_slide()
			bounds = bounds.expand(each.position)


func before_each():
	rigs = []


func test_it_turns_back_from_a_box_and_tries_again():
	await play(func(rig): press(rig).body(Vector3.ZERO))
	assert_blocked_above_the_floor()


func test_it_turns_back_from_a_ball():
	await play(func(rig): press(rig).body(Vector3.ZERO, RigidBody3D, ball(rig)))
	assert_blocked_above_the_floor()


func test_it_turns_back_from_a_character():
	await play(func(rig): press(rig).body(Vector3.ZERO, CharacterBody3D, ball(rig)))
	assert_blocked_above_the_floor()


func test_it_turns_back_from_a_stack():
	await play(
		func(rig):
			press(rig, 3)
			for level in 3:
				rig.body(Vector3.UP * level * rig.size)
	)
	assert_blocked_above_the_floor()


func test_a_deck_that_is_a_mesh_turns_back_too():
	await play(
		func(rig):
			var mesh = BoxMesh.new()
			mesh.size = DECK
			press(rig).platform.get_child(0).shape = mesh.create_trimesh_shape()
			rig.body(Vector3.ZERO)
	)
	assert_blocked_above_the_floor()


func test_it_presses_nothing_into_a_slope():
	var normal = Vector3.UP.rotated(Vector3.BACK, deg_to_rad(20))
	await play(
		func(rig):
			rig.surface(Vector3.ZERO, normal)
			rig.deck(Vector3.UP * (rig.size + 1), Vector3.DOWN * (rig.size + 1))
			var box = rig.body(Vector3.ZERO)
			box.transform = Transform3D(Quaternion(Vector3.UP, normal), normal * rig.size / 2)
	)
	for rig in rigs:
		assert_gt(rig.bodies[0].position.dot(normal), rig.size / 2 - SINK, str(rig))
		assert_lt(rig.furthest, 0.99, str(rig))


func test_it_lifts_a_load_to_the_ceiling_and_no_further():
	await play(
		func(rig):
			rig.surface(Vector3.UP * (2 * rig.size + 0.2), Vector3.DOWN)
			rig.deck(Vector3.DOWN * DECK.y / 2, Vector3.UP * (2 * rig.size + 0.2))
			# So short a trip at full speed would shake a free stack off the deck.
			for level in 2:
				var box = rig.body(Vector3.UP * level * rig.size)
				box.lock_rotation = true
				box.axis_lock_linear_x = true
				box.axis_lock_linear_z = true
	)
	for rig in rigs:
		assert_between(rig.furthest * rig.platform.stops[0].y, 0.1, 0.2 + SINK, str(rig))
		assert_lt(rig.bounds.end.y, 1.5 * rig.size + 0.2 + 2 * SINK, str(rig))
		assert_gt(rig.bounds.position.y, rig.size / 2 - 2 * SINK, str(rig))


func test_it_shoves_a_body_to_the_wall_and_no_further():
	for kind in [RigidBody3D, CharacterBody3D]:
		await play(
			func(rig):
				shove(rig).body(Vector3.ZERO, kind)
				rig.surface(Vector3.RIGHT * (rig.size / 2 + 0.3), Vector3.LEFT)
		)
	for rig in rigs:
		assert_between(rig.bodies[0].position.x, 0.2, 0.3 + SINK, str(rig))
		assert_gt(rig.bodies[0].position.y, rig.size / 2 - SINK, str(rig))
		assert_lt(rig.furthest, 0.5, str(rig))


func test_it_throws_nothing_through_a_wall_that_it_meets_at_full_speed():
	await play(
		func(rig):
			rig.speed *= 2
			shove(rig).body(Vector3.ZERO)
			rig.platform.stops = [Vector3.RIGHT * 5]
			rig.surface(Vector3.RIGHT * (rig.size / 2 + 2), Vector3.LEFT)
	)
	for rig in rigs:
		assert_between(rig.bodies[0].position.x, 1.7, 2 + SINK, str(rig))
		assert_gt(rig.bodies[0].position.y, rig.size / 2 - SINK, str(rig))


func test_it_wedges_nothing_through_a_slanting_wall():
	var normal = Vector3.LEFT.rotated(Vector3.UP, deg_to_rad(55))
	var point = Vector3.RIGHT * 0.3
	await play(
		func(rig):
			shove(rig).body(Vector3.ZERO)
			rig.surface(point - normal * rig.size * 0.7, normal)
	)
	for rig in rigs:
		var from_wall = (rig.bodies[0].position - point).dot(normal) + rig.size * 0.7
		assert_gt(from_wall, rig.size / 2 - SINK, str(rig))
		assert_gt(rig.bodies[0].position.y, rig.size / 2 - SINK, str(rig))


func test_it_shoves_what_is_free_to_move():
	for kind in [RigidBody3D, CharacterBody3D]:
		await play(
			func(rig):
				shove(rig).body(Vector3.ZERO, kind)
				if kind == RigidBody3D:
					rig.body(Vector3.RIGHT * (rig.size + 0.05))
		)
	for rig in rigs:
		assert_gt(rig.furthest, 0.999, str(rig))
		assert_gt(rig.bounds.end.x, 1.3, str(rig))


func test_it_carries_a_stack_and_a_character_up_a_shaft():
	await play(
		func(rig):
			rig.surface(Vector3.LEFT * DECK.x / 2, Vector3.RIGHT)
			rig.deck(Vector3.DOWN * DECK.y / 2, Vector3.UP * 1.5)
			rig.body(Vector3.RIGHT * 0.7, CharacterBody3D)
			for level in 2:
				rig.body(Vector3((rig.size - DECK.x) / 2, level * rig.size, 0))
	)
	for rig in rigs:
		assert_gt(rig.furthest, 0.999, str(rig))
		assert_gt(rig.bounds.end.y, 1.4 + 1.5 * rig.size, str(rig))


func test_it_passes_through_what_it_does_not_collide_with():
	await play(
		func(rig):
			press(rig)
			rig.body(Vector3.LEFT * 0.7).add_collision_exception_with(rig.platform)
			rig.body(Vector3.RIGHT * 0.7).freeze = true
	)
	for rig in rigs:
		assert_gt(rig.furthest, 0.999, str(rig))


func test_it_goes_on_once_the_way_is_clear():
	await play(func(rig): press(rig).body(Vector3.ZERO))
	assert_blocked_above_the_floor()
	for rig in rigs:
		rig.bodies.pop_back().free()
	await wait_physics_frames(600)
	for rig in rigs:
		assert_gt(rig.furthest, 0.999, str(rig))


## Builds a rig for each floor, speed and size, and lets them run.
func play(build):
	for is_mesh in [false, true]:
		for speed in SPEEDS:
			for size in SIZES:
				var rig = Rig.new()
				rig.is_mesh = is_mesh
				rig.speed = speed
				rig.size = size
				rig.position = Vector3(rigs.size() % 6, 0, floori(rigs.size() / 6.0)) * 30
				build.call(rig)
				rigs.append(add_child_autofree(rig))
	await wait_physics_frames(540)


## A deck that comes down to the floor, from half a metre above a stack of `levels` bodies.
func press(rig, levels = 1):
	var gap = levels * rig.size + 0.5
	rig.surface(Vector3.ZERO, Vector3.UP)
	rig.deck(Vector3.UP * (gap + DECK.y / 2), Vector3.DOWN * gap)
	return rig


## A wall that moves 1.5 m along X, from just behind a body at the origin.
func shove(rig):
	rig.surface(Vector3.ZERO, Vector3.UP)
	rig.deck(Vector3(-0.6 - rig.size / 2, 1.01, 0), Vector3.RIGHT * 1.5, Vector3(1, 2, 3))
	return rig


func ball(rig):
	var shape = SphereShape3D.new()
	shape.radius = rig.size / 2
	return shape


func assert_blocked_above_the_floor():
	for rig in rigs:
		assert_gt(rig.bounds.position.y, rig.size / 2 - SINK, str(rig))
		var descent = rig.furthest * rig.platform.stops[0].length()
		assert_between(descent, 0.39, 0.5 + SINK * rig.bodies.size(), str(rig))
		assert_gt(rig.tries, 1, str(rig))
