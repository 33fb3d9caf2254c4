extends "actions_fixture.gd"

const REPLAY := "user://actions.replay"


func test_a_noisy_pull_is_one_press_with_a_rising_strength():
	watch(["lamp", "fire_right", "fire_left"])
	var pull := await sweep(1, "trigger", 0.0, 1.0)
	assert_true(player.is_action_pressed("lamp"))
	for step in pull.size():
		assert_almost_eq(pull[step], step / 30.0, 0.041)
	await sweep(1, "trigger", 1.0, 0.0)
	assert_eq(edges, {"lamp": "PR", "fire_right": "PR", "fire_left": ""})


func test_the_index_gives_its_squeeze_force():
	headset.hands[0].profile = "/interaction_profiles/valve/index_controller"
	headset.hands[0].set_input("grip_force", 0.0)
	await use(0, "grip", 1.0)
	assert_eq(player.get_action_strength("grip_left"), 0.0)
	await use(0, "grip_force", 0.42)
	assert_almost_eq(player.get_action_strength("grip_left"), 0.42, 0.001)
	assert_true(player.is_action_pressed("grip_left"))


func test_an_absurd_value_stays_in_range():
	for case in [[NAN, 0.0], [INF, 1.0], [-3.0, 0.0]]:
		await use(1, "trigger", case[0])
		assert_eq(player.get_action_strength("lamp"), case[1])


func test_the_sticks_are_read():
	await use(0, "primary", Vector2(0.05, 0.05))
	assert_eq(player.get_move_stick(), Vector2.ZERO)
	await use(0, "primary", Vector2(0, 1))
	await use(1, "primary", Vector2(0.1, -0.4))
	assert_eq(
		[player.get_move_stick(), player.get_turn_stick()], [Vector2(0, 1), Vector2(0.1, -0.4)]
	)


func test_an_action_follows_the_dominant_hand_and_a_rebinding():
	watch(["lamp"])
	settings.dominant_hand = "left"
	await tap(1, "trigger")
	await tap(0, "trigger")
	assert_eq(edges.lamp, "PR")
	assert_true(settings.choose_binding("headset", "lamp", "right/by_button"))
	settings.add_action("lamp", "Lamp", LAMP)
	await tap(0, "trigger")
	await tap(1, "by_button")
	assert_eq(edges.lamp, "PRPR")


func test_a_toggled_grapple_still_gives_the_real_button():
	settings.toggle_grapple = true
	watch(["fire_right"])
	await hook_a_ceiling()
	await use(1, "trigger", 0.0)
	assert_true(player.get_grapple(1).is_attached())
	assert_eq([edges.fire_right, player.is_action_pressed("fire_right")], ["PR", false])


func test_adding_an_action_does_not_drop_a_half_held_rope():
	await hook_a_ceiling()
	await use(1, "trigger", 0.45)
	settings.add_action("late", "Late", {"headset": ["right/trigger"]})
	await ticks(3)
	assert_true(player.get_grapple(1).is_attached())
	assert_false(player.is_action_pressed("late"), "it was down before it was bound")


func test_a_tap_between_ticks_is_not_lost():
	Engine.physics_ticks_per_second = 20
	watch(["lamp"])
	await ticks(2)
	for value in [0.0, 0.9, 0.0]:
		headset.hands[1].set_input("trigger", value)
		await get_tree().process_frame
	await ticks(4)
	assert_eq(edges.lamp, "PR")


func test_an_edge_lasts_one_tick_while_time_stands_still():
	watch(["lamp"])
	Engine.time_scale = 0.0
	await tap(1, "trigger")
	Engine.time_scale = 1.0
	assert_eq(edges.lamp, "PR")


func test_an_edge_does_not_last_through_a_pause():
	headset.hands[1].set_input("trigger", 1.0)
	await ticks(1)
	assert_true(player.is_action_just_pressed("lamp"))
	get_tree().paused = true
	await ticks(2)
	assert_false(player.is_action_just_pressed("lamp"))
	get_tree().paused = false
	watch(["lamp"])
	await ticks(4)
	assert_false("P" in edges.lamp or player.is_action_pressed("lamp"))


func test_a_click_on_the_menu_never_reaches_the_game():
	var menu: FreerunMenu = player.get_node("%Menu")
	headset.put_hand(1, Transform3D(Basis(), Vector3(0, 1.5, -0.1)))
	menu.open()
	await ticks(5)
	watch(["lamp", "fire_right"])
	var strengths := await sweep(1, "trigger", 0.0, 1.0)
	menu.close()
	await ticks(5)
	strengths += await sweep(1, "trigger", 1.0, 0.0)
	assert_eq(edges, {"lamp": "", "fire_right": ""})
	assert_lt(Extremes.largest(strengths), 0.2)
	await tap(1, "trigger")
	assert_eq(edges, {"lamp": "PR", "fire_right": "PR"})


func test_a_press_made_while_away_never_shows():
	player.pause_when_away = false
	watch(["lamp", "jump"])
	openxr_says("session_visible")
	await ticks(2)
	headset.hands[1].set_input("ax_button", true)
	await use(1, "trigger", 1.0)
	openxr_says("session_focussed")
	await ticks(5)
	assert_eq(edges, {"lamp": "", "jump": ""})
	await use(1, "trigger", 0.0)
	await tap(1, "trigger")
	assert_eq(edges.lamp, "PR")


func test_the_menu_rebinds_an_action_and_that_press_does_not_count():
	var menu: FreerunMenu = player.get_node("%Menu")
	menu.show_tab("Buttons")
	menu.open()
	await ticks(5)
	var row: Button = menu.get_tab("Buttons").find_child("lamp", true, false)
	assert_eq(row.text, "Lamp\nRight trigger")
	watch(["lamp"])
	row.pressed.emit()
	await ticks(4)
	await use(0, "ax_button", true, 0.2)
	assert_eq([row.text, edges.lamp], ["Lamp\nLeft A/X", ""])
	await use(0, "ax_button", false)
	await tap(0, "ax_button")
	assert_eq(edges.lamp, "PR")


func test_keys_and_gamepad_triggers():
	await to_desktop()
	watch(["lamp", "crouch"])
	await key(KEY_E, true, 0)
	await key(KEY_E, false)
	await key(KEY_C, true)
	await key(KEY_C, false)
	assert_eq(edges, {"lamp": "PR", "crouch": "PR"})
	for value in [0.3, 0.58, 0.52, 0.9, 0.0]:
		var event := InputEventJoypadMotion.new()
		event.axis = JOY_AXIS_TRIGGER_LEFT
		event.axis_value = value
		Input.parse_input_event(event)
		await ticks(3)
		assert_almost_eq(player.get_action_strength("lamp"), value, 0.001)
	assert_eq(edges.lamp, "PRPR")
	await back_to_headset()


func test_crouch_can_be_bound_on_a_headset():
	assert_eq(Array(settings.get_binding("headset", "crouch")), [])
	assert_true(settings.choose_binding("headset", "crouch", "left/ax_button"))
	player.start_recording(REPLAY)
	await use(0, "ax_button", true)
	player.stop_recording()
	assert_true(player.is_action_pressed("crouch"))
	assert_string_contains(FileAccess.get_file_as_string(REPLAY), '"crouch":true')


func test_injected_strengths_have_the_same_thresholds():
	watch(["lamp", "grip_left"])
	for value in [0.3, 0.58, 0.52, 0.57, 0.2]:
		player.inject_input({"lamp": value, "left_grip": value})
		await ticks(2)
		assert_almost_eq(player.get_action_strength("lamp"), value, 0.001)
	assert_eq(edges, {"lamp": "PR", "grip_left": "PR"})
	player.inject_input({"lamp": NAN})
	assert_engine_error('"lamp" must be a bool, or a number from 0 to 1')


func test_a_replay_plays_in_a_game_that_adds_its_actions_in_another_order():
	settings.add_action("horn", "Horn", {"headset": ["left/ax_button"]})
	player.start_recording(REPLAY)
	await ticks(2)
	var strongest: float = Extremes.largest(await sweep(1, "trigger", 0.0, 0.8))
	await tap(0, "ax_button")
	await tap(0, "ax_button")
	await use(1, "trigger", 0.0)
	player.stop_recording()

	player.settings = FreerunSettings.new()
	for action in ["map", "horn", "lamp"]:
		player.settings.add_action(action, "", {})
	watch(["map", "horn", "lamp"])
	var strengths := []
	var note := func(): strengths.append(player.get_action_strength("lamp"))
	get_tree().physics_frame.connect(note)
	await replay(REPLAY)
	get_tree().physics_frame.disconnect(note)
	assert_eq(edges, {"map": "", "horn": "PRPR", "lamp": "PR"})
	assert_eq(Extremes.largest(strengths), strongest)


func test_the_first_released_replay_gives_the_built_in_actions():
	watch(["jump", "lamp"])
	await replay("res://tests/fixtures/replay/v1.replay")
	assert_string_starts_with(edges.jump, "PR")
	assert_eq(edges.lamp, "")


func test_mistakes_are_named():
	for case in [
		["two words", {}, "can't name an action"],
		["jump", {}, "is the name of a built-in"],
		["move", {}, "is the name of a built-in"],
		["horn", {"mouse": []}, 'there is no device "mouse"'],
		["horn", {"keyboard": "H"}, "must be a list of names"],
		["bell", {"keyboard": ["Spaec"]}, 'bell is bound to "Spaec"'],
	]:
		settings.add_action(case[0], "Label", case[1])
		assert_engine_error(case[2])
	assert_false(player.is_action_pressed("horn"))
	assert_engine_error("there is no such action")
	for index in 15:
		settings.add_action("spell_%d" % index, "", {})
	assert_engine_error('no room for the action "spell_14"')
