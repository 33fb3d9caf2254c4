extends "res://tests/gut/player/grab_fixture.gd"
## What only Godot can show of picking things up: drawing, nodes that come and go, and the desktop.


func test_the_highlight_and_its_signal_follow_what_would_be_taken():
	var cup = add_prop(GRASP + Vector3(0, 0, -0.1))
	var seen = []
	hand.grab_target_changed.connect(seen.append)
	await seconds(0.15)
	assert_eq(hand.get_grab_target(), cup)
	await squeeze(1.0)
	assert_eq(seen, [cup, null])
	assert_false(hand.get_held().visible)
	await squeeze(0.0, 0.5)
	assert_true(hand.get_held().visible)


func test_only_the_grab_layers_are_picked_up():
	var cup = add_prop(GRASP + Vector3(0, 0, -0.1))
	cup.collision_layer = 4
	for mask in [1, 4]:
		player.grab_mask = mask
		await squeeze(0.0)
		await squeeze(1.0)
		assert_eq(hand.get_grabbed(), cup if mask == 4 else null)


func test_a_grab_point_hears_only_its_own_hands_analog_trigger():
	var rifle = add_prop(GRASP + Vector3(-0.1, 0, -0.1), Vector3(0.5, 0.05, 0.05))
	var heard = []
	for index in 2:
		var point = FreerunGrabPoint.new()
		point.position.x = 0.1 - 0.3 * index
		rifle.add_child(point)
		point.grabbed.connect(func(by): heard.append([index, "grabbed", by.side]))
		point.dropped.connect(func(by): heard.append([index, "dropped", by.side]))
		point.used.connect(func(_by, value): heard.append([index, snappedf(value, 0.1)]))
		point.use_pressed.connect(func(_by): heard.append([index, "pressed"]))
	await squeeze(1.0, 0.3)
	put_hand(0, rifle.global_transform * Vector3(-0.2, 0.06, 0))
	await seconds(0.1)
	await press(0, "grip", 1.0)
	for value in [0.3, 1.0, 0.0]:
		await press(1, "trigger", value)
	await press(0, "grip", 0.0)
	var pull = [[0, snappedf(0.3, 0.1)], [0, 1.0], [0, "pressed"], [0, 0.0]]
	assert_eq(heard, [[0, "grabbed", 1], [1, "grabbed", 0]] + pull + [[1, "dropped", 0]])


func test_a_held_prop_is_drawn_in_the_hand_at_40_m_s_between_ticks():
	for interpolates in [false, true]:
		get_tree().physics_interpolation = interpolates
		var cup = add_prop(Vector3(5, 5, 5))
		hand.grab(cup)
		await seconds(0.1)
		Engine.physics_ticks_per_second = 60
		var places = await fly(func(): return mount.to_local(cup.global_position))
		assert_false(cup.is_physics_interpolated())
		assert_lt(spread(places), 0.002)
		assert_lt(places[0].length(), 0.15)
		hand.drop()
		assert_eq(cup.physics_interpolation_mode, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)
		cup.free()


func test_a_held_prop_comes_through_origin_shifts_wherever_it_is_in_the_tree():
	var shift = FreerunOriginShift.new()
	level.add_child(shift)
	level.get_child(0).reparent(shift)
	for parent in [shift, level]:
		var cup = add_prop(Vector3(5, 5, 5))
		cup.reparent(parent)
		hand.grab(cup)
		await seconds(0.1)
		var local = mount.to_local(cup.global_position)
		for signal_of_frame in [get_tree().physics_frame, get_tree().process_frame]:
			await signal_of_frame
			shift.shift(Vector3(64, 0, -64))
			await ticks(2)
			var real = PhysicsServer3D.body_get_state(
				cup.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM
			)
			assert_near(mount.to_local(real.origin), local, 0.005)
			assert_eq(hand.get_grabbed(), cup)
		assert_lt(cup.linear_velocity.length(), 0.2)


func test_a_held_prop_can_be_reparented_frozen_taken_out_or_freed():
	var other = Node3D.new()
	other.transform = Transform3D(Basis(Vector3.UP, 1.0), Vector3(3, 4, 5))
	level.add_child(other)
	var fates = {
		"reparent": func(cup): cup.reparent(other),
		"freeze": func(cup): cup.freeze = true,
		"take out": func(cup): level.remove_child(autofree(cup)),
		"disable": func(cup): cup.process_mode = Node.PROCESS_MODE_DISABLED,
		"free": func(cup): cup.free(),
		"queue_free": func(cup): cup.queue_free(),
	}
	var drops = []
	hand.dropped.connect(func(body): drops.append(body))
	for fate in fates:
		var cup = add_prop(Vector3(5, 5, 5))
		hand.grab(cup)
		await seconds(0.1)
		drops.clear()
		fates[fate].call(cup)
		await seconds(0.1)
		assert_eq(drops.size(), int(fate != "reparent"), fate)
		assert_eq(hand.get_grabbed() != null, fate == "reparent", fate)
		hand.drop()
		await ticks(2)
	assert_eq(player.get_collision_exceptions().filter(func(body): return body == null), [])


func test_the_player_or_the_level_can_go_while_a_prop_is_held():
	var room = Node3D.new()
	level.add_child(room)
	var cups = [add_prop(Vector3(5, 5, 5)), add_prop(Vector3(-5, 5, 5))]
	cups[0].reparent(room)
	for side in 2:
		player.get_hand(side).grab(cups[side])
	await seconds(0.1)
	room.free()
	await ticks(2)
	assert_null(player.get_hand(0).get_grabbed())
	assert_eq(hand.get_grabbed(), cups[1])
	cups[1].gravity_scale = 1.0
	player.free()
	await seconds(1.0)
	assert_lt(cups[1].global_position.y, 0.1)
	assert_eq(cups[1].physics_interpolation_mode, Node.PHYSICS_INTERPOLATION_MODE_INHERIT)


func test_grab_says_whether_it_could():
	var cup = add_prop(Vector3(5, 5, 5))
	for spoil in [["mass", 500.0, 1.0], ["freeze", true, false]]:
		cup[spoil[0]] = spoil[1]
		assert_false(hand.grab(cup), spoil[0])
		cup[spoil[0]] = spoil[2]
	cup.add_to_group("freerun_no_grab")
	assert_false(hand.grab(cup))
	cup.remove_from_group("freerun_no_grab")
	assert_false(hand.grab(player))
	assert_true(hand.grab(cup))
	assert_eq(hand.get_grabbed(), cup)
	hand.drop()
	assert_null(hand.get_grabbed())


func test_a_prop_that_cannot_turn_is_carried_upright():
	var lamp = add_prop(GRASP + Vector3(0, 0, -0.1))
	lamp.lock_rotation = true
	await squeeze(1.0, 0.3)
	put_hand(1, GRASP + Vector3.UP * 0.2, Basis(Vector3.BACK, 1.0))
	await seconds(0.4)
	assert_eq(hand.get_grabbed(), lamp)
	assert_near(lamp.global_basis.y, Vector3.UP, 0.001)
	assert_almost_eq(lamp.global_position.y, GRASP.y + 0.2, 0.01)


func test_a_prop_stays_in_the_hand_through_a_pause():
	var cup = add_prop(GRASP + Vector3(0, 0, -0.1))
	await squeeze(1.0, 0.3)
	var local = mount.to_local(cup.global_position)
	get_tree().paused = true
	put_hand(1, GRASP + Vector3(-0.5, 0.2, 0))
	await squeeze(0.0)
	get_tree().paused = false
	await seconds(0.3)
	assert_eq(hand.get_grabbed(), cup)
	assert_near(mount.to_local(cup.global_position), local, 0.005)
	await squeeze(1.0)
	await squeeze(0.0)
	assert_null(hand.get_grabbed())


func test_the_desktop_picks_up_aims_and_throws_at_the_crosshair():
	await go_to_the_desktop()
	var eyes = player.get_head_transform()
	add_box(eyes * Vector3(0, 0, -5.5), Vector3(9, 9, 1))
	var gun = add_prop(eyes * Vector3(0, 0, -1.6))
	var point = FreerunGrabPoint.new()
	point.follows_aim = true
	gun.add_child(point)
	await seconds(0.15)
	assert_eq(hand.get_grab_target(), gun)
	player.inject_input({"left_grip": true, "right_grip": true})
	await seconds(0.7)
	assert_null(player.get_hand(0).get_grabbed())
	assert_eq(hand.get_grabbed(), gun)
	var towards = gun.global_position.direction_to(eyes * Vector3(0, 0, -5))
	assert_near(-gun.global_basis.z, towards, 0.01)
	player.inject_input({"left_grip": true, "right_grip": true, "tug": true})
	await ticks(3)
	assert_null(hand.get_grabbed())
	assert_near(gun.linear_velocity, towards * 9.0, 0.2)


func test_the_desktop_reels_in_a_prop_and_swings_it():
	await go_to_the_desktop()
	var eyes = player.get_head_transform()
	var club = add_prop(eyes * Vector3(0, 0, -8), Vector3(0.3, 0.3, 0.3))
	await ticks(3)
	player.inject_input({"right_trigger": true})
	await seconds(0.3)
	player.inject_input({"right_trigger": true, "left_grip": true, "right_grip": true})
	await seconds(2.0)
	assert_eq(hand.get_grabbed(), club)
	assert_lt(club.global_position.distance_to(mount.global_position), 0.3)

	var struck = []
	hand.struck.connect(func(target, _point, _normal, _speed, mass): struck.append([target, mass]))
	var post = add_box(eyes * Vector3(-0.15, -0.3, -0.7), Vector3(0.1, 1, 0.4))
	player.inject_input({"left_grip": true, "right_grip": true, "slash": true})
	await seconds(0.3)
	assert_eq(struck, [[post, 1.0]])


func test_a_scaled_prop_of_round_shapes_stops_at_csg_in_a_larger_world():
	XRServer.world_scale = 2.0
	var wall = CSGBox3D.new()
	wall.size = Vector3(8, 8, 0.2)
	wall.position = Vector3(0, 4, -2.1)
	wall.use_collision = true
	level.add_child(wall)
	await seconds(0.2)
	var lamp = RigidBody3D.new()
	for shape in [CylinderShape3D.new(), CapsuleShape3D.new()]:
		shape.radius = 0.1
		shape.height = 0.4
		var collider = CollisionShape3D.new()
		collider.shape = shape
		collider.position.y = 0.3 * lamp.get_child_count()
		collider.scale = Vector3.ONE * 1.5
		lamp.add_child(collider)
	level.add_child(lamp)
	lamp.global_position = mount.global_position
	hand.grab(lamp)
	await seconds(0.3)
	await move_hand(GRASP + Vector3.FORWARD * 0.55, 0.15)
	await seconds(0.4)
	assert_eq(hand.get_grabbed(), lamp)
	assert_almost_eq(lamp.global_position.z, -2.0 + 0.15, 0.02)
