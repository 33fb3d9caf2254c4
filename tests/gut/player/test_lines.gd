extends "res://tests/gut/player/player_test.gd"
## Ziplines and bars as nodes. The scenarios have the riding itself.

const MapText = preload("res://tests/fixtures/map/map_text.gd")
const HAND = Vector3(0.2, 2, -0.25)
const START = Vector3(0, 20, 0)
const POSES = {
	"head": Transform3D(Basis(), Vector3(0, 1.65, -0.2)),
	"right_hand": Transform3D(Basis(Vector3.RIGHT, 0.5), HAND)
}

var told = []


func after_each():
	press(KEY_SHIFT, false)
	press(KEY_W, false)
	get_tree().paused = false


func press(code, pressed = true):
	var event = InputEventKey.new()
	event.physical_keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func add_line(line, at = START + HAND):
	told = []
	line.position = at
	level.add_child(line)
	for name in ["gripped", "let_go", "slid", "end_reached", "swung"].filter(line.has_signal):
		line.connect(name, hear.bind(name))
	return line


func hear(...values):
	assert_eq(values[0], player.get_hand(1))
	told.append([values[-1]] + values.slice(1, -1))


func heard(name):
	return told.filter(func(it): return it[0] == name).map(func(it): return it[-1])


func add_level_line():
	var line = FreerunZipline.new()
	line.end = Vector3.FORWARD * 60.0
	line.friction = 0.0
	return add_line(line)


func catch_at(velocity, from = START):
	player.inject_input(POSES)
	player.global_position = from
	await ticks(4)
	player.global_position = from
	player.launch(velocity)
	player.inject_input(POSES.merged({"right_grip": true}))
	await ticks(2)


func drawn_hand():
	return player.get_hand(1).get_mount_node().global_transform


func test_a_ride_is_told_felt_and_shown():
	var line = add_level_line()
	line.end = Vector3.FORWARD * 12.0
	watch_signals(player.get_hand(1))
	await catch_at(Vector3.FORWARD * 18.0, START + Vector3(0.1, -0.1, 0))
	assert_eq([player.get_state(), player.get_hand(1).is_gripping()], [&"zipline", true])
	assert_eq(get_signal_parameters(player.get_hand(1), "gripped")[1], line)
	await seconds(0.5)
	await get_tree().process_frame
	assert_near(drawn_hand().origin * Vector3(1, 1, 0), Vector3(0.2, 22, 0), 0.002)
	assert_near(drawn_hand().basis.z, Vector3.BACK, 0.01)
	assert_false(player.get_hand(1).get_held().visible)
	for effect in ["FreerunVignette", "FreerunSpeedLines"]:
		assert_gt(player.find_children("*", effect, true, false)[0].get_strength(), 0.3, effect)
	await seconds(0.4)
	assert_eq(told[0], ["gripped"])
	assert_eq(told.slice(-3), [["end_reached", true], ["slid", 0.0], ["let_go"]])
	assert_almost_eq(heard("slid")[3], 18.0, 0.01)
	assert_between(heard("slid").size(), 7, 9)
	assert_true(player.get_hand(1).get_held().visible)


func test_a_curve_is_followed_and_may_change_under_its_rider():
	var line = add_level_line()
	line.stops_at_ends = true
	await catch_at(Vector3.FORWARD * 10.0)
	line.curve = Curve3D.new()
	line.curve.add_point(Vector3.ZERO, Vector3.ZERO, Vector3.FORWARD * 3.0)
	line.curve.add_point(Vector3(4, 0, -4), Vector3.LEFT * 3.0)
	await seconds(1.3)
	assert_near(player.global_position, START + Vector3(4, 0, -4), 0.03)
	assert_eq(heard("end_reached"), [true])
	assert_eq(heard("slid")[-1], 0.0)
	var mesh = line.get_child(0, true).mesh.get_aabb()
	assert_near(mesh.size, Vector3(4.1, 0.1, 4.1), 0.02)


func test_a_turned_and_scaled_bar_is_gripped_where_it_is_seen():
	var bar = FreerunBar.new()
	add_line(bar, START + HAND + Vector3.BACK * 2.5)
	bar.rotation.y = PI / 2
	await catch_at(Vector3.RIGHT * 2.0)
	assert_eq(told, [])
	bar.scale.x = 3.0
	await catch_at(Vector3.RIGHT * 2.0)
	await seconds(0.5)
	assert_gt(player.global_position.x, 0.55)
	assert_near(drawn_hand().origin, START + HAND, 0.002)
	await seconds(0.65)
	assert_almost_eq(heard("swung")[0], 1.85, 0.1)


func test_a_line_that_goes_drops_its_rider_with_their_speed():
	var endings = [
		func(line): line.enabled = false,
		func(line): line.process_mode = PROCESS_MODE_DISABLED,
		func(line): line.position.y += 5.0,
		func(line): line.queue_free(),
		func(_line): player.get_hand(1).can_grip = false,
	]
	for ending in endings:
		var line = add_level_line()
		await catch_at(Vector3.FORWARD * 8.0)
		assert_eq(player.get_state(), &"zipline")
		ending.call(line)
		await ticks(3)
		assert_eq([player.get_state(), player.get_hand(1).is_gripping()], [&"airborne", false])
		assert_near(player.linear_velocity, Vector3.FORWARD * 8.0, 0.5)
		if is_instance_valid(line):
			line.free()


func test_a_ride_outlasts_hiding_a_pause_an_origin_shift_and_disabled_input():
	var shift = FreerunOriginShift.new()
	level.add_child(shift)
	var line = add_level_line()
	line.reparent(shift)
	await catch_at(Vector3.FORWARD * 8.0)
	line.hide()
	get_tree().paused = true
	await ticks(3)
	get_tree().paused = false
	for by in [Vector3(0.3, 0, 0.3), Vector3(100, 0, 50)]:
		shift.shift(by)
		for tick in 4:
			await ticks(1)
			assert_near(player.linear_velocity, Vector3.FORWARD * 8.0, 0.01)
	assert_gt(line.global_position.distance_to(START), 100.0)
	player.input_enabled = false
	await ticks(3)
	assert_eq(player.get_state(), &"zipline")
	player.teleport(Transform3D())
	await ticks(3)
	assert_eq([player.get_state(), told[-1]], [&"grounded", ["let_go"]])


func test_the_desktop_catches_a_line_overhead_crawls_along_it_and_neither_reels_nor_grabs():
	var line = add_level_line()
	player.settings.dominant_hand = "left"
	line.position = Vector3(0, 2.45, 1)
	line.end = Vector3(0, 3, -20)
	press(KEY_SHIFT)
	press(KEY_W)
	await seconds(1.0)
	assert_eq(player.get_state(), &"zipline")
	assert_almost_eq(player.linear_velocity.length(), 2.0, 0.15)
	assert_gt(player.global_position.y, 0.5)
	press(KEY_W, false)
	var ahead = player.get_head_transform() * Vector3.FORWARD
	add_box(ahead, Vector3.ONE * 0.2, RigidBody3D.new()).gravity_scale = 0.0
	await ticks(8)
	assert_null(player.get_hand(0).get_grab_target())
	player.get_grapple(0).attach(ahead + Vector3.FORWARD * 9.0, null)
	var length = player.get_grapple(0).rope_length
	await ticks(12)
	assert_almost_eq(player.get_grapple(0).rope_length, length, 0.01)
	player.get_grapple(0).release()
	press(KEY_SHIFT, false)
	await ticks(3)
	assert_eq(player.get_state(), &"airborne")


func test_the_desktop_swings_from_a_run_and_pumps_with_the_keys():
	add_line(FreerunBar.new(), Vector3(0, 2.4, -2))
	press(KEY_SHIFT)
	press(KEY_W)
	await wait_for_signal(player.get_hand(1).gripped, 1.0)
	await ticks(2)
	assert_almost_eq(player.linear_velocity.length(), 5.0, 0.1)
	await seconds(0.4)
	assert_gt(player.global_position.y, 0.8)


func test_a_ride_is_replayed():
	add_line(FreerunZipline.new())
	add_line(FreerunBar.new(), START + HAND + Vector3(0, -0.6, -3))
	player.inject_input(POSES)
	player.global_position = START
	await ticks(3)
	player.global_position = START
	player.launch(Vector3.FORWARD * 4.0)
	assert_true(player.start_recording("user://lines.replay"))
	for step in [[true, 0.5], [false, 0.1], [true, 0.4]]:
		player.inject_input(POSES.merged({"right_grip": step[0]}))
		await seconds(step[1])
	player.stop_recording()
	var end = [player.global_position, told.duplicate()]
	assert_eq(heard("gripped").size(), 2)
	player.free()
	told = []
	player = add_player()
	await ticks(3)
	assert_true(player.start_replay("user://lines.replay"))
	watch_signals(player)
	for tick in 200:
		if get_signal_emit_count(player, "replay_finished") == 0:
			await ticks(1)
	assert_near(player.global_position, end[0], 0.0001)
	assert_eq(told.slice(0, end[1].size()), end[1])


func test_bad_numbers_are_named_and_the_line_works_again_once_they_are_put_right():
	var line = add_level_line()
	line.friction = -1.0
	await catch_at(Vector3.ZERO)
	assert_engine_error("only the motor's may be negative")
	line.friction = 0.0
	line.end = Vector3.ZERO
	await catch_at(Vector3.ZERO)
	assert_engine_error("its length must be")
	assert_eq(told, [])
	line.end = Vector3.FORWARD
	await catch_at(Vector3.ZERO)
	assert_eq(told, [["gripped"]])


func test_a_copy_has_one_mesh_and_the_look_can_be_replaced():
	var bar = add_line(FreerunBar.new())
	await ticks(2)
	var copy = add_line(bar.duplicate())
	copy.material = StandardMaterial3D.new()
	bar.show_mesh = false
	await ticks(2)
	assert_eq([copy.get_child_count(), copy.get_child_count(true)], [0, 1])
	assert_eq(copy.get_child(0, true).material_override, copy.material)
	assert_false(bar.get_child(0, true).visible)
	copy.get_child(0, true).free()
	await ticks(2)
	assert_eq(copy.get_child_count(true), 1)


func test_a_map_has_lines_that_can_be_ridden():
	var text = """
		{ "classname" "freerun_zipline" "origin" "-8 6.4 704" "target" "a" "speed" "320" "stop" "1" }
		{ "classname" "path_corner" "targetname" "a" "origin" "-72 6.4 704" "target" "b" }
		{ "classname" "path_corner" "targetname" "b" "origin" "-136 38.4 736" }
		{ "classname" "freerun_bar" "origin" "0 0 96" "length" "96" "swing" "16" }"""
	var map = FreerunMapBuilder.new().build(MapText.save("user://map_tests/lines.map", text))
	level.add_child(map)
	var bar = map.get_node("freerun_bar")
	assert_eq([bar.length, bar.swing_length, bar.friction], [3.0, 0.5, 15.0])
	await catch_at(Vector3.FORWARD * 8.0)
	await seconds(1.0)
	assert_near(player.global_position, START + Vector3(1, 1, -4), 0.03)


func test_a_script_move_may_still_be_called_zipline():
	var script = GDScript.new()
	script.source_code = "extends FreerunMove\nfunc _wants_control() -> bool:\n\treturn true"
	script.reload()
	var move = script.new()
	move.name = "Zipline"
	player.add_child(move)
	await ticks(3)
	assert_eq(player.get_state(), &"zipline")
	assert_false(player.get_hand(1).is_gripping())
