extends "res://tests/gut/player/player_test.gd"

const PATH = "user://test.replay"
const KEPT = "res://tests/fixtures/replay/v1.replay"


func perform():
	var steps = [
		[0.3, {"move": Vector2(0.3, 1)}],
		[0.2, {"move": Vector2(0, 1), "jump": true, "turn": Vector2(1, 0)}],
		[0.8, {"right_trigger": true, "right_grip": true}],
		[0.4, {"move": Vector2(-1, 0)}],
	]
	for step in steps:
		player.inject_input(step[1])
		await seconds(step[0])
		player.tuning.run_speed += 1.0
	player.inject_input({})


func test_a_replay_is_faithful_from_a_moving_start_and_at_its_own_tick_rate():
	add_box(Vector3(0, 10, -25), Vector3(90, 20, 1))
	Engine.physics_ticks_per_second = 72
	player.inject_input({"move": Vector2(1, 0)})
	await seconds(0.3)
	assert_true(player.start_recording(PATH))
	await perform()
	player.stop_recording()
	var end = [player.global_position, player.linear_velocity]
	assert_lt(end[0].z, -7.0)

	Engine.physics_ticks_per_second = 90
	player.free()
	player = add_player(Vector3(30, 0, 30))
	await ticks(3)
	assert_true(player.start_replay(PATH))
	await replay_ends()
	assert_near(player.global_position, end[0], 0.0001)
	assert_near(player.linear_velocity, end[1], 0.0001)
	assert_eq(Engine.physics_ticks_per_second, 90)
	assert_eq(player.tuning.run_speed, 5.0)


func test_the_first_released_format_still_plays():
	level.get_child(0).free()
	level.add_child(FreerunMapBuilder.new().build("res://tests/fixtures/replay/yard.map"))
	var states = []
	player.state_changed.connect(func(_from, to): states.append(to))
	assert_true(player.start_replay(KEPT))
	await replay_ends()
	assert_eq(states.slice(-4), [&"airborne", &"wall_run", &"airborne", &"swing"])


func test_absurd_settings_are_clamped_and_a_tail_of_zeros_is_cut():
	var kept = FileAccess.get_file_as_string(KEPT).split("\n")
	var lines = [kept[0].replace('false,"eye_height":1.65', 'true,"eye_height":1e38')]
	for tick in 20:
		lines.append(kept[1])
	lines[10] = (
		'{"settings":{"seated":true,"eye_height":1e38,"walk_gain":1e38},' + kept[1].substr(1)
	)
	var file = FileAccess.open(PATH, FileAccess.WRITE)
	file.store_string("\n".join(lines) + '\n{"input":{"he')
	for word in 512:
		file.store_64(0)
	file.close()
	assert_true(player.start_replay(PATH))
	assert_engine_error("line 1: eye_height")
	assert_engine_error("line 11: walk_gain")
	for stretch in 2:
		await ticks(8)
		# From the seated 1.2 m to the tallest setting, 2.2 m.
		assert_almost_eq(player.get_node("XROrigin3D").global_position.y, 1.0, 0.05)
	await replay_ends()


func test_a_missing_or_foreign_file_is_refused_with_its_cause():
	assert_false(player.start_replay("user://nothing.replay"))
	assert_engine_error("File not found")
	assert_false(player.start_replay("res://project.godot"))
	assert_engine_error("not a Freerun replay")
	assert_false(player.start_recording("user://no/such/folder.replay"))
	assert_engine_error("can't record")


func replay_ends():
	var ends = []
	player.replay_finished.connect(func(): ends.append(true))
	for tick in 600:
		if ends.is_empty():
			await ticks(1)
	assert_eq(ends.size(), 1)
