extends "actions_fixture.gd"


func heading() -> float:
	return player.get_head_transform().basis.get_euler().y


func test_sticks_and_buttons_do_nothing_and_tracking_goes_on():
	player.input_enabled = false
	watch(["lamp", "jump"])
	watch_signals(player.get_grapple(1))
	await use(0, "primary", Vector2(0, 1))
	await use(1, "primary", Vector2(1, 0))
	await tap(1, "ax_button")
	assert_eq(Extremes.largest(await sweep(1, "trigger", 0.0, 1.0)), 0.0)
	assert_near(player.position, Vector3.ZERO, 0.01)
	assert_eq([heading(), player.get_move_stick()], [0.0, Vector2.ZERO])
	assert_eq(edges, {"lamp": "", "jump": ""})
	assert_signal_not_emitted(player.get_grapple(1), "fired")
	put_head(Vector3(0, -0.3, 0))
	await tap(0, "menu_button")
	assert_almost_eq(eyes().y, 1.35, 0.01)
	assert_true(player.get_node("%Menu").is_open())


func test_jogging_moves_only_with_input_on():
	settings.jog_in_place = true
	for enabled in [false, true]:
		player.input_enabled = enabled
		await act(2.0, func(time): put_head(Vector3.UP * 0.04 * sin(TAU * 2.5 * time)))
		assert_eq(player.position.length() > 0.5, enabled)


func test_a_button_that_is_still_down_does_not_fire():
	settings.teleport = true
	player.input_enabled = false
	watch(["lamp", "jump"])
	watch_signals(player)
	watch_signals(player.get_grapple(1))
	headset.put_hand(1, Transform3D(Basis(), Vector3(0.25, 1.4, -0.2)))
	await use(1, "trigger", 1.0)
	await use(1, "ax_button", true)
	await use(1, "primary", Vector2(0, 1))
	player.input_enabled = true
	await ticks(5)
	await use(1, "primary", Vector2.ZERO)
	assert_eq(edges, {"lamp": "", "jump": ""})
	assert_signal_not_emitted(player, "jumped")
	assert_signal_not_emitted(player, "teleported")
	assert_signal_not_emitted(player.get_grapple(1), "fired")
	await use(1, "primary", Vector2(0, 1))
	await use(1, "primary", Vector2.ZERO)
	await use(1, "ax_button", false)
	await tap(1, "ax_button")
	assert_signal_emitted(player, "teleported")
	assert_signal_emitted(player, "jumped")


func test_a_rope_stays_until_its_button_is_next_pressed(toggle = use_parameters([false, true])):
	settings.toggle_grapple = toggle
	await hook_a_ceiling()
	player.input_enabled = false
	await use(1, "trigger", 0.0)
	await tap(1, "trigger")
	player.input_enabled = true
	await ticks(5)
	assert_true(player.get_grapple(1).is_attached())
	await tap(1, "trigger")
	assert_false(player.get_grapple(1).is_attached())


func test_a_script_drives_the_player_and_a_replay_shows_the_same():
	add_box(Vector3(0, 12, 0), Vector3(40, 1, 40))
	headset.put_hand(1, Transform3D(UPWARDS, Vector3(0.25, 1.4, -0.2)))
	player.start_recording("user://cutscene.replay")
	await ticks(2)
	player.input_enabled = false
	await use(0, "primary", Vector2(1, 0))
	await use(1, "ax_button", true)
	watch(["lamp", "jump"])
	player.inject_input({"move": Vector2(0, 1), "jump": true, "lamp": 0.8, "right_trigger": true})
	await seconds(0.4)
	assert_true(player.get_grapple(1).is_attached())
	assert_gt(player.position.y, 0.5)
	player.inject_input({})
	await seconds(2.0)
	assert_false(player.get_grapple(1).is_attached())
	player.stop_recording()
	var end := player.position
	assert_almost_eq(end.x, 0.0, 0.1)
	assert_lt(end.z, -1.0)

	await use(0, "primary", Vector2.ZERO)
	player.input_enabled = true
	await replay("user://cutscene.replay")
	assert_near(player.position, end, 0.001)
	assert_eq(edges, {"lamp": "PRPR", "jump": "PRPR"})


func test_the_desktop_looks_but_neither_walks_nor_crouches_nor_cuts():
	await to_desktop()
	player.input_enabled = false
	await seconds(0.3)
	var hand := player.get_hand(1).global_position
	for code in [KEY_W, KEY_C, KEY_F]:
		await key(code, true, 8)
	assert_near(player.get_hand(1).global_position, hand, 0.01)
	var motion := InputEventMouseMotion.new()
	motion.screen_relative = Vector2(100, 0)
	Input.parse_input_event(motion)
	await key(KEY_W, false)
	assert_almost_eq(heading(), -0.25, 0.01)
	player.input_enabled = true
	await seconds(0.3)
	assert_almost_eq(eyes().y, 1.65, 0.01, "the key was down before")
	for code in [KEY_C, KEY_F]:
		await key(code, false)
	await back_to_headset()


func test_a_pull_is_a_tug_only_with_input_on(enabled = use_parameters([true, false])):
	add_box(Vector3(0, 12, 0), Vector3(40, 1, 40))
	var raise := func(height): headset.put_hand(1, Transform3D(UPWARDS, Vector3(0.2, height, -0.1)))
	raise.call(2.05)
	await ticks(3)
	await use(1, "trigger", 1.0, 0.6)
	player.input_enabled = enabled
	await act(0.16, func(time): raise.call(2.05 - 0.45 * smoothstep(0.0, 0.16, time)))
	await seconds(0.3)
	assert_eq(player.position.y > 0.7, enabled, "at a height of %.2f" % player.position.y)
