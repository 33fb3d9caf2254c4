extends "player_test.gd"
## The player beside Godot's own nodes. The scenarios have what Rapier can show too.


func add_area(center, size):
	var area = add_box(center, size, Area3D.new())
	area.collision_layer = 0
	watch_signals(area)
	return area


func test_an_area_of_any_height_sees_the_player_once():
	var areas = []
	for size in [
		Vector3(3, 0.01, 2), Vector3(3, 0.3, 0.05), Vector3(0.1, 0.05, 0.1), Vector3(3, 3, 1)
	]:
		areas.append(add_area(Vector3(0.15, size.y / 2, -3.0 * (areas.size() + 1)), size))
	var beside = add_area(Vector3(0.9, 0.05, -6), Vector3(1, 0.1, 9))
	var flush = add_area(Vector3(0, -0.5, -6), Vector3(9, 1, 9))
	for speed in [3.0, 18.0]:
		player.tuning.run_speed = speed
		player.teleport(Transform3D())
		player.inject_input({"move": Vector2(0, 1)})
		await seconds(15.0 / speed)
	for area in areas:
		# The floor is a body too.
		var players = range(get_signal_emit_count(area, "body_entered")).filter(
			func(index): return get_signal_parameters(area, "body_entered", index)[0] == player
		)
		assert_eq(players.size(), 2, str(area.get_child(0).shape.size))
		assert_false(area.overlaps_body(player))
	for area in [beside, flush]:
		for index in get_signal_emit_count(area, "body_entered"):
			assert_ne(get_signal_parameters(area, "body_entered", index)[0], player)


func test_an_area_that_comes_to_still_feet_sees_them_once():
	player.collision_layer = 2
	await seconds(1.5)
	var lava = add_area(Vector3(0, -0.3, 0), Vector3(4, 0.2, 4))
	var plate = add_area(Vector3(0, 0.02, 0), Vector3(1, 0.04, 1))
	for area in [lava, plate]:
		area.collision_mask = 2
	for tick in 30:
		lava.position.y += 0.01
		await ticks(1)
	await seconds(1.5)
	for area in [lava, plate]:
		assert_signal_emit_count(area, "body_entered", 1)
		assert_signal_not_emitted(area, "body_exited")


func test_the_feet_follow_the_players_layer_and_life():
	player.collision_layer = 2
	var plate = add_area(Vector3(0, 0.02, 0), Vector3(1, 0.04, 1))
	plate.collision_mask = 2
	plate.body_shape_entered.connect(
		func(_rid, body, index, _own):
			assert_has(body.get_shape_owners(), body.shape_find_owner(index))
	)
	var changes = [
		[func(): player.collision_layer = 4, func(): player.collision_layer = 2],
		[
			player.get_node("Capsule").set_disabled.bind(true),
			player.get_node("Capsule").set_disabled.bind(false)
		],
		[
			player.set_process_mode.bind(PROCESS_MODE_DISABLED),
			player.set_process_mode.bind(PROCESS_MODE_INHERIT)
		],
		[level.remove_child.bind(player), level.add_child.bind(player)],
		[player.teleport.bind(Transform3D(Basis(), Vector3.RIGHT * 5.0)), player.respawn],
	]
	for change in changes:
		for step in 2:
			await ticks(4)
			assert_eq(plate.overlaps_body(player), step == 0, str(changes.find(change)))
			change[step].call()


func test_the_feet_kick_nothing_and_stop_no_ray():
	var coin = RigidBody3D.new()
	coin.mass = 0.05
	coin.collision_layer = 16
	add_box(Vector3(0, 0.05, -2), Vector3.ONE * 0.1, coin)
	await seconds(0.3)
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(1.0)
	assert_near(coin.position, Vector3(0, 0.05, -2), 0.03)
	player.inject_input({})
	await seconds(0.3)
	for height in [0.1, 1.0, 3.0]:
		var from = player.global_position + Vector3.UP * height
		var down = PhysicsRayQueryParameters3D.create(
			from, from + Vector3.DOWN * 5.0, 1, [player.get_rid()]
		)
		var hit = level.get_world_3d().direct_space_state.intersect_ray(down)
		assert_eq(hit.collider, player.get_ground_body())
		assert_eq(hit.collider, level.get_child(0))


func test_a_ray_straight_down_misses_the_feet_at_any_speed():
	player.tuning.run_response = 2.0
	player.inject_input({"move": Vector2(0, -1)})
	for tick in 120:
		await ticks(1)
		var from = player.global_position + Vector3.UP
		var down = PhysicsRayQueryParameters3D.create(
			from, from + Vector3.DOWN * 2.0, 1, [player.get_rid()]
		)
		assert_eq(
			level.get_world_3d().direct_space_state.intersect_ray(down).collider, level.get_child(0)
		)


func test_a_query_can_exclude_the_feet():
	var ray = PhysicsRayQueryParameters3D.create(Vector3(-2, 0.1, 0.1), Vector3(2, 0.1, 0.1))
	var space = level.get_world_3d().direct_space_state
	ray.exclude = [player.get_rid()]
	assert_eq(space.intersect_ray(ray).collider, player)
	ray.exclude = [player.get_rid(), player.get_feet_rid()]
	assert_eq(space.intersect_ray(ray), {})


func test_the_menu_opens_for_a_head_that_looks_through_the_feet():
	var hand = Transform3D(Basis(), Vector3(0.5, 0.5, 0.5))
	player.inject_input({"left_hand": hand, "right_hand": hand.translated(Vector3.LEFT)})
	var head = XRPositionalTracker.new()
	head.type = XRServer.TRACKER_HEAD
	head.name = &"head"
	XRServer.add_tracker(head)
	for at in [Vector3(0, 1.6, -0.2), Vector3(0, 0.3, 0.4)]:
		head.set_pose(
			&"default",
			Transform3D(Basis(), at),
			Vector3.ZERO,
			Vector3.ZERO,
			XRPose.XR_TRACKING_CONFIDENCE_HIGH
		)
		await seconds(0.5)
	player.get_node("%Menu").open()
	await ticks(3)
	assert_true(player.get_node("%Menu").is_open())
	player.get_node("%Menu").close()
	XRServer.remove_tracker(head)


func add_character(at, height):
	return add_box(
		at + Vector3.UP * (height / 2 + 0.01), Vector3(0.5, height, 0.5), CharacterBody3D.new()
	)


func test_a_character_is_stopped_and_shoves_nobody():
	for case in [[1.8, 1.5], [1.8, 9.0], [0.5, 4.0]]:
		var chaser = add_character(Vector3(0.1, 0, 2), case[0])
		for tick in 180:
			chaser.velocity = (
				(player.position - chaser.position).slide(Vector3.UP).normalized() * case[1]
			)
			chaser.move_and_slide()
			await ticks(1)
		assert_lt(player.position.slide(Vector3.UP).length(), 0.05, str(case))
		assert_between(chaser.position.slide(Vector3.UP).length(), 0.35, 0.75, str(case))
		chaser.free()


func test_a_character_with_an_exception_walks_through_and_one_underfoot_can_rise():
	var ghost = add_character(Vector3(0, 0, 1.5), 0.8)
	ghost.add_collision_exception_with(player)
	for tick in 60:
		ghost.move_and_collide(Vector3.FORWARD * 0.05)
		await ticks(1)
	assert_near(ghost.position, Vector3(0, 0.41, -1.5), 0.001)
	assert_near(player.position, Vector3.ZERO, 0.001)

	var lift = add_character(Vector3(5, 0, 0), 0.2)
	player.teleport(Transform3D(Basis(), Vector3(5, 0.21, 0)))
	await ticks(3)
	for tick in 50:
		lift.move_and_collide(Vector3.UP * 0.02)
		await ticks(1)
	assert_almost_eq(player.position.y, 1.21, 0.03)


func test_an_exception_for_a_body_that_is_freed_is_dropped_quietly():
	var wall = add_box(Vector3(0, 2, -1), Vector3(4, 4, 1))
	player.add_collision_exception_with(wall)
	await ticks(2)
	assert_eq(
		player.get_collision_exceptions(), [wall], "the list holds nothing of the player's own"
	)
	wall.free()
	await ticks(5)
	assert_eq(player.get_collision_exceptions(), [])
	assert_eq(get_errors(), [])


func test_a_platform_turns_back_from_the_player():
	watch_signals(player)
	add_box(Vector3(20, 3.6, 0), Vector3(4, 1, 4))
	for case in [[0.0, 2.6, -2.5, 1.0], [0.0, 2.6, -2.5, 4.0], [20.0, -0.05, 3.0, 2.0]]:
		var platform = FreerunPlatform.new()
		platform.stops = [Vector3.UP * case[2]]
		platform.speed = case[3]
		platform.wait = 0.2
		add_box(Vector3(case[0], case[1], 0), Vector3(3, 0.2, 3), platform)
		player.teleport(Transform3D(Basis(), Vector3(case[0], 0.05, 0)))
		await seconds(0.25)
		var furthest = 0.0
		var came_back = false
		for tick in 400:
			await ticks(1)
			furthest = Extremes.largest([furthest, absf(platform.position.y - case[1])])
			came_back = came_back or (furthest > 0.5 and absf(platform.position.y - case[1]) < 0.01)
			if player.position.y < -0.01 or player.get_fade() > 0.0:
				fail_test("%s: at %s, faded by %s" % [case, player.position, player.get_fade()])
				break
		assert_between(furthest, 0.6, 1.35, str(case))
		assert_true(came_back, str(case))
		platform.free()
	assert_signal_not_emitted(player, "crushed")


func test_a_platform_that_has_turned_back_is_still_solid():
	add_box(Vector3(0, 2, 1), Vector3(8, 4, 1))
	# Its height above the floor, its thickness and its speed.
	for case in [[1.3, 0.3, 1.0], [1.3, 0.3, 4.0], [1.5, 2.8, 2.0], [1.5, 2.8, 6.0]]:
		var platform = FreerunPlatform.new()
		platform.stops = [Vector3.BACK * 6.0]
		platform.speed = case[2]
		add_box(Vector3(0, case[0], -3), Vector3(4, case[1], 4), platform)
		player.teleport(Transform3D(Basis(), Vector3.ZERO))
		player.inject_input({"move": Vector2(0, 1)})
		var gaps = []
		var places = []
		for tick in 270:
			await ticks(1)
			places.append(player.position.z)
			gaps.append(player.position.z - platform.position.z - 2.0)
		assert_between(
			Extremes.smallest(gaps), 0.2, 0.35, "the capsule's radius is 0.3: %s" % [case]
		)
		assert_almost_eq(Extremes.largest(places), 0.17, 0.03, "it pushed them to the wall")
		assert_lt(player.position.z, 0.1, "and turned back")
		platform.free()


func test_hurtboxes_follow_a_duck_and_a_lean():
	var upright = Vector3(0, 1.65, -0.08)
	player.inject_input({"head": Transform3D(Basis(), upright)})
	player.hurtbox_layer = 32
	await seconds(0.3)
	var start = player.get_head_transform().origin + Vector3(0, 0, 0.08)
	var cases = [
		[Vector3.ZERO, ["HeadHurtbox", "TorsoHurtbox"]],
		[Vector3(0, -0.35, 0), [null, "HeadHurtbox"]],
		[Vector3(0.25, 0, 0), [null, null]],
	]
	for case in cases:
		player.inject_input({"head": Transform3D(Basis(), upright + case[0])})
		await seconds(0.4)
		var hits = [0.0, -0.4].map(func(drop): return shoot(start + Vector3.UP * drop))
		assert_eq(hits, case[1])
	assert_near(player.global_position, Vector3.ZERO, 0.001, "the capsule has stayed")


func test_the_torso_is_drawn_under_the_head_at_any_speed():
	player.turn_view(PI / 2)
	player.launch(Vector3(40, 5, 0))
	await ticks(3)
	var camera = player.get_node("XROrigin3D/XRCamera3D")
	for frame in 20:
		await get_tree().process_frame
		var torso = player.get_node("%Torso").global_transform
		assert_near(torso.origin - camera.global_position, Vector3(0.08, -0.35, 0), 0.001)
		assert_near(-torso.basis.z, Vector3.LEFT, 0.001)


## The name of the hurtbox that a shot from ahead meets at `point`.
func shoot(point):
	var ray = PhysicsRayQueryParameters3D.create(point + Vector3.FORWARD * 3.0, point, 32)
	ray.collide_with_areas = true
	var hit = level.get_world_3d().direct_space_state.intersect_ray(ray)
	return String(hit.collider.name) if hit else null


func test_a_seated_view_is_drawn_with_its_vehicle():
	var car = RigidBody3D.new()
	car.gravity_scale = 0.0
	add_box(Vector3(0, 5, 0), Vector3(2, 2, 4), car)
	var seat = Marker3D.new()
	seat.position = Vector3(0.4, -0.5, 0.5)
	car.add_child(seat)
	player.sit(seat, 1.0)
	car.linear_velocity = Vector3(0, 0, -30)
	car.angular_velocity = Vector3.UP
	await seconds(0.3)
	assert_eq([player.get_state(), player.get_seat()], [&"seated", seat])
	var camera = player.get_node("XROrigin3D/XRCamera3D")
	for frame in 30:
		await get_tree().process_frame
		assert_near(seat.to_local(camera.global_position), Vector3.UP, 0.001)
	player.teleport(Transform3D(Basis(), Vector3(3, 0, 0)))
	await seconds(0.5)
	assert_eq(player.get_state(), &"grounded")
	assert_null(player.get_seat())
	assert_eq(player.get_collision_exceptions(), [])
	assert_near(player.get_head_transform().origin, Vector3(3, 1.65, 0), 0.01)
	assert_near(player.get_head_transform().basis.z, Vector3.BACK, 0.001)


func test_a_bad_seat_is_refused():
	for case in [
		[null, "is null"],
		[autofree(Node3D.new()), "not in the scene tree"],
		[player.get_hand(0), "part of the player"]
	]:
		player.sit(case[0])
		assert_engine_error(case[1])
	await ticks(2)
	assert_eq(player.get_state(), &"grounded")


func test_a_deleted_grapple_drops_its_rope_and_fires_no_other():
	add_box(Vector3(0, 12, 0), Vector3(40, 1, 40))
	player.teleport(Transform3D(Basis(), Vector3(0, 3, 0)))
	player.get_grapple(1).attach(Vector3(0, 11.5, 0), null)
	await ticks(3)
	player.get_grapple(1).free()
	var upwards = Transform3D(Basis(Vector3.RIGHT, 1.4), Vector3(0.2, 1.9, -0.3))
	player.inject_input({"right_hand": upwards, "right_trigger": true, "right_grip": true})
	await seconds(1.5)
	assert_eq(player.get_state(), &"grounded")
	assert_almost_eq(player.position.y, 0.0, 0.001)


func test_the_corner_of_a_leaning_hull_does_not_throw_the_player_up_or_down():
	for height in [0.7, 1.0, 1.4]:
		var hull = add_box(Vector3.ZERO, Vector3.ONE)
		var points = PackedVector3Array()
		for point in [[0.1, 0, 0.03], [0.16, 0, 0.05], [0.07, height, 0.02], [0, height, 0]]:
			points.append(Vector3(point[0], point[1], -point[2]))
			points.append(Vector3(point[0], point[1], point[2] - 0.42))
		var shape = ConvexPolygonShape3D.new()
		shape.points = points
		hull.get_child(0).shape = shape
		var heights = []
		for degrees in range(20, 80, 8):
			var beside = Vector3(-0.335, 0, 0).rotated(Vector3.UP, deg_to_rad(degrees))
			player.teleport(Transform3D(Basis(), beside))
			for tick in 4:
				await ticks(1)
				heights.append(absf(player.position.y))
		assert_lt(Extremes.largest(heights), 0.12, "a corner %s m up" % height)
		hull.free()


func test_a_change_of_time_scale_flings_nobody_off_what_moves(
	case = use_parameters(
		[
			[AnimatableBody3D, "roped"],
			[StaticBody3D, "roped"],
			[StaticBody3D, "standing"],
			[StaticBody3D, "seated"],
		]
	)
):
	var ferry = add_box(Vector3(0, 10, 0), Vector3(6, 0.4, 6), case[0].new())
	var tween = ferry.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(ferry, "position", Vector3(0, 28, -24), 10.0)
	player.teleport(Transform3D(Basis(), Vector3(0, 7.5 if case[1] == "roped" else 10.2, 0)))
	await ticks(3)
	if case[1] == "roped":
		player.launch(Vector3(0, 1.8, -2.4))
		player.get_grapple(1).attach(ferry.position + Vector3(0.2, -0.2, 0.6), ferry)
	elif case[1] == "seated":
		player.sit(ferry)
	await seconds(0.2)
	var speeds = []
	for scale in [0.05, 1.0, 0.2, 3.0, 0.01, 1.0]:
		Engine.time_scale = scale
		for tick in 8:
			await ticks(1)
			speeds.append(player.linear_velocity.length())
	assert_between(Extremes.largest(speeds), 1.8, 3.5, "the ferry does 3 m/s, and rises at 1.8")
