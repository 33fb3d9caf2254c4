extends "res://tests/gut/player/player_test.gd"
## What a game sees of a player on a planet. How they move there is in the scenarios.

const CENTRE = Vector3(0, 60, 0)
const RADIUS = 15.0
const SIDE = CENTRE + Vector3.RIGHT * RADIUS


func add_ball(body, radius):
	var collider = CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = radius
	body.add_child(collider)
	body.position = CENTRE
	level.add_child(body)
	return body


func before_each():
	await super()
	add_ball(StaticBody3D.new(), RADIUS)
	var field = add_ball(Area3D.new(), 2.0 * RADIUS)
	field.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	field.gravity_point = true
	field.gravity_point_center = Vector3.ZERO
	player.align_to_gravity = true
	player.teleport(Transform3D(Basis(), SIDE))
	await seconds(0.3)


func up_here():
	return CENTRE.direction_to(player.global_position)


func test_the_node_its_capsule_and_the_drawn_view_stand_on_the_planet():
	player.inject_input({"move": Vector2(0.5, 0.8)})
	await seconds(0.5)
	assert_eq(player.get_state(), &"grounded")
	assert_almost_eq(player.global_position.distance_to(CENTRE), RADIUS, 0.02)
	for node in [player, player.get_node("Capsule"), player.get_node("%Torso")]:
		assert_near(node.global_basis.y, up_here(), 0.02, node.name)
	assert_near(player.get_head_transform().basis.y, up_here(), 0.02)


func test_a_player_that_is_placed_on_its_side_starts_so_with_no_turn():
	player.free()
	player = PLAYER.instantiate()
	player.align_to_gravity = true
	player.transform = Transform3D(Basis(Vector3.BACK, -PI / 2), SIDE)
	level.add_child(player)
	for tick in 12:
		await ticks(1)
		assert_near(player.get_head_transform().basis.y, Vector3.RIGHT, 0.01)
	assert_eq([player.get_state(), player.get_fade()], [&"grounded", 0.0])


func test_switching_it_off_eases_the_horizon_level():
	player.align_to_gravity = false
	await seconds(0.4)
	assert_between(player.global_basis.y.y, 0.3, 0.9)
	await seconds(0.6)
	assert_eq(player.global_basis, Basis())
	assert_near(player.get_head_transform().basis.y, Vector3.UP, 0.0001)


func test_a_seat_that_does_not_tilt_is_level_with_the_planet():
	var seat = Node3D.new()
	seat.transform = Transform3D(Basis(Vector3.BACK, -1.2), SIDE + Vector3.RIGHT)
	level.add_child(seat)
	player.sit(seat)
	await seconds(0.3)
	assert_near(player.get_head_transform().origin, seat.position + Vector3.RIGHT * 1.2, 0.02)
	player.stand_up()
	await seconds(0.7)
	assert_eq(player.get_state(), &"grounded")
	assert_near(player.global_basis.y, Vector3.RIGHT, 0.01)


func test_a_replay_has_its_own_up_and_switches():
	assert_true(player.start_recording("user://planet.replay"))
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.4)
	player.inject_input({"move": Vector2(1, 0), "jump": true})
	await seconds(0.6)
	player.stop_recording()
	var end = player.global_transform

	player.free()
	player = add_player(SIDE + Vector3.RIGHT)
	await ticks(4)
	assert_true(player.start_replay("user://planet.replay"))
	await player.replay_finished
	await ticks(1)
	assert_near(player.global_position, end.origin, 0.01)
	assert_near(player.global_basis.y, end.basis.y, 0.01)
