extends "res://tests/gut/player/player_test.gd"
## Water, wind and pads among Godot's own nodes, on the desktop. Surfaces are at y = 5.

const FLOATING = 5.0 + 0.25 - 1.65
const REPLAY = "user://volumes.replay"


func add_pool(area = FreerunWater.new()):
	return add_box(Vector3(0, 2.5, 0), Vector3(20, 5, 20), area)


func add_marked(shape, at):
	var area = Area3D.new()
	area.add_to_group("freerun_water")
	area.collision_layer = 0
	area.monitoring = false
	add_box(at, Vector3.ONE, area).get_child(0).shape = shape
	return area


func add_prop(at, size, mass):
	var prop = RigidBody3D.new()
	prop.mass = mass
	return add_box(at, size, prop)


func put(at):
	player.teleport(Transform3D(Basis(), at))


func press(code, pressed):
	var event = InputEventKey.new()
	event.physical_keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func test_a_marked_area_of_any_shape_is_water():
	var mesh = BoxMesh.new()
	mesh.size = Vector3(4, 4, 4)
	var round_ones = [SphereShape3D.new(), CapsuleShape3D.new(), CylinderShape3D.new()]
	for shape in round_ones:
		shape.radius = 2.0 if shape is SphereShape3D else 1.0
		shape.set("height", 4.0)
	var sea = WorldBoundaryShape3D.new()
	sea.plane.d = 2.0
	for shape in round_ones + [mesh.create_convex_shape(), mesh.create_trimesh_shape(), sea]:
		var area = add_marked(shape, Vector3(0, 3, 0))
		await ticks(9)
		put(Vector3(0, FLOATING - 0.05, 0))
		await seconds(0.5)
		assert_eq(player.get_state(), &"swim", str(shape))
		assert_between(player.position.y, FLOATING - 0.03, FLOATING, str(shape))
		area.free()
		await ticks(2)
		assert_eq(player.get_state(), &"airborne")


func test_an_areas_own_gravity_and_damping_are_not_felt_as_well():
	var depths = []
	for overrides in [false, true]:
		var area = Area3D.new()
		area.add_to_group("freerun_water")
		if overrides:
			area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
			area.gravity = -4.0
			area.linear_damp_space_override = Area3D.SPACE_OVERRIDE_REPLACE
			area.linear_damp = 6.0
		add_pool(area)
		await ticks(12)
		put(Vector3(0, 3, 0))
		await ticks(1)
		player.launch(Vector3.DOWN * 6.0)
		await seconds(1.0)
		depths.append(player.position.y)
		area.free()
	assert_between(depths[0], 1.0, 2.5)
	assert_almost_eq(depths[1], depths[0], 0.002)


func test_the_head_is_told_of_once_each_way_also_when_the_water_goes():
	watch_signals(player)
	var pool = add_pool()
	await ticks(3)
	assert_true(player.is_underwater())
	pool.hide()
	await ticks(3)
	assert_eq(player.get_state(), &"swim")
	pool.process_mode = Node.PROCESS_MODE_DISABLED
	await ticks(3)
	assert_false(player.is_underwater())
	pool.process_mode = Node.PROCESS_MODE_INHERIT
	await ticks(3)
	pool.get_child(0).disabled = true
	await ticks(10)
	assert_signal_emit_count(player, "submerged", 2)
	assert_signal_emit_count(player, "surfaced", 2)


func test_keys_dive_rise_and_climb_out():
	add_pool()
	add_box(Vector3(0, 2.75, -3), Vector3(6, 5.5, 4))
	put(Vector3(0, FLOATING, 0))
	for step in [[KEY_CTRL, 0.6, true], [KEY_SPACE, 1.2, false], [KEY_W, 1.6, false]]:
		press(step[0], true)
		await seconds(step[1])
		press(step[0], false)
		assert_eq(player.is_underwater(), step[2])
	assert_eq(player.get_state(), &"grounded")
	assert_almost_eq(player.position.y, 5.5, 0.01)


func test_a_shift_of_the_origin_is_no_current_and_stopped_time_stores_nothing_up():
	var shift = FreerunOriginShift.new()
	level.add_child(shift)
	add_pool().reparent(shift)
	put(Vector3(0, FLOATING, 0))
	var prop = add_prop(Vector3(3, 5, 0), Vector3(1, 0.4, 1), 200.0)
	prop.reparent(shift)
	await seconds(1.5)
	shift.shift(Vector3(0.5, 0, 0))
	await ticks(20)
	assert_near(prop.position, Vector3(3.5, 5, 0), 0.01)
	Engine.time_scale = 0.0
	await ticks(10)
	Engine.time_scale = 1.0
	await ticks(5)
	assert_near(player.position, Vector3(0.5, FLOATING, 0), 0.01)


func test_a_raft_carries_the_player_and_a_sunken_prop_sleeps():
	add_pool()
	var raft = add_prop(Vector3(0, 5.1, 0), Vector3(3, 0.4, 3), 100.0)
	var rock = add_prop(Vector3(5, 0.2, 0), Vector3.ONE * 0.4, 200.0)
	put(Vector3(0.5, 5.32, 0))
	await seconds(3.0)
	assert_eq(player.get_ground_body(), raft)
	assert_between(player.position.y, 5.15, 5.3)
	assert_lt(raft.linear_velocity.length(), 0.05)
	assert_true(rock.sleeping)


func test_a_turned_and_scaled_pad_acts_on_its_mask_while_it_is_enabled():
	var pad = add_box(Vector3.ZERO, Vector3.ONE, FreerunPad.new())
	pad.enabled = false
	pad.collision_mask = 2
	pad.transform = Transform3D(Basis(Vector3.BACK, 0.5).scaled(Vector3.ONE * 3), Vector3.ZERO)
	var prop = add_prop(Vector3(0, 0.1, 1), Vector3.ONE * 0.2, 1.0)
	prop.collision_layer = 2
	var launches = []
	pad.launched.connect(func(body): launches.append(body))
	await seconds(0.8)
	assert_eq([launches, prop.sleeping], [[], true])
	pad.enabled = true
	await ticks(6)
	pad.collision_mask = 1
	await ticks(2)
	assert_eq(launches, [prop, player])
	assert_near(player.linear_velocity.normalized(), Vector3(-sin(0.5), cos(0.5), 0), 0.02)


func test_an_aimed_pad_allows_for_a_props_damping():
	var pad = add_box(Vector3(9, 0, 0), Vector3(2, 0.2, 2), FreerunPad.new())
	var target = add_box(Vector3(20, 3, 4), Vector3.ONE, Area3D.new())
	pad.target = pad.get_path_to(target)
	var prop = add_prop(Vector3(9, 0.3, 0), Vector3.ONE * 0.2, 1.0)
	prop.linear_damp = 0.4
	var nearest = INF
	for tick in 200:
		await ticks(1)
		nearest = Extremes.smallest(
			[nearest, prop.position.distance_to(target.position + Vector3.UP * 0.1)]
		)
	assert_lt(nearest, 0.08)


func test_a_run_through_all_three_is_replayed_and_answered_by_the_comfort_effects():
	add_pool().position.z = -13
	add_box(Vector3(0, 0, -1), Vector3(2, 0.2, 1), FreerunPad.new())
	add_box(Vector3(0, 6, 0), Vector3(9, 3, 20), FreerunWind.new()).direction = Vector3.FORWARD
	player.settings.vignette = 1.0
	player.settings.speed_lines = 1.0
	var effects = ["FreerunVignette", "FreerunSpeedLines"].map(
		func(type): return player.find_children("*", type, true, false)[0]
	)
	player.start_recording(REPLAY)
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.6)
	assert_gt(effects[1].get_strength(), 0.05)
	await seconds(3.0)
	assert_gt(effects[0].get_strength(), 0.2)
	player.stop_recording()
	var end = player.position
	assert_eq(player.get_state(), &"swim")
	player.inject_input({})
	player.start_replay(REPLAY)
	await player.replay_finished
	await ticks(1)
	assert_near(player.position, end, 0.001)


func test_a_value_that_is_no_size_is_refused_and_the_last_is_kept():
	var wind = autofree(FreerunWind.new())
	wind.speed = NAN
	assert_engine_error("can't set its speed")
	assert_eq(wind.speed, 15.0)
