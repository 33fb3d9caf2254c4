extends "res://tests/gut/player/player_test.gd"

var held = []


func after_each():
	for event in held:
		send(event, false)
	held.clear()


func send(event, pressed):
	var copy = event.duplicate()
	copy.pressed = pressed
	Input.parse_input_event(copy)
	Input.flush_buffered_events()


func hold(event):
	held.append(event)
	send(event, true)
	return event


func key(code):
	var event = InputEventKey.new()
	event.physical_keycode = code
	return event


func mouse(button):
	var event = InputEventMouseButton.new()
	event.button_index = button
	return event


func look(right, down):
	var event = InputEventMouseMotion.new()
	event.screen_relative = Vector2(right, down) / 0.0025
	Input.parse_input_event(event)
	Input.flush_buffered_events()
	await ticks(3)


func test_reeling_both_ropes_ends_in_a_calm_hang_however_the_view_turns():
	for side in 2:
		add_box(Vector3(side * 6 - 3, 15, 0), Vector3(2, 30, 80))
		player.get_grapple(side).attach(Vector3(side * 4 - 2, 10, -3), null)
	player.inject_input({"left_grip": true, "right_grip": true})
	await seconds(2.5)
	var fastest := 0.0
	for tick in 180:
		var look := InputEventMouseMotion.new()
		look.screen_relative = Vector2(40, 30 * sin(tick / 9.0))
		Input.parse_input_event(look)
		await ticks(1)
		fastest = Extremes.largest([fastest, player.linear_velocity.length()])
	assert_gt(player.position.y, 6.0)
	assert_between(fastest, 0.01, 2.0)


func test_w_runs_where_the_mouse_looks():
	await look(PI / 2, 0.3)
	hold(key(KEY_W))
	await seconds(0.4)
	assert_near(player.linear_velocity, Vector3(5, 0, 0), 0.02)
	assert_eq(player.get_state(), &"grounded")


func test_a_press_that_ends_before_the_next_tick_still_jumps():
	watch_signals(player)
	send(key(KEY_SPACE), true)
	send(key(KEY_SPACE), false)
	await seconds(0.2)
	assert_signal_emit_count(player, "jumped", 1)


func test_ctrl_stomps():
	watch_signals(player)
	hold(key(KEY_SPACE))
	await seconds(0.4)
	hold(key(KEY_CTRL))
	await seconds(0.2)
	assert_true(get_signal_parameters(player, "landed")[1])


func test_the_gamepad_runs_and_jumps():
	var stick = InputEventJoypadMotion.new()
	stick.axis = JOY_AXIS_LEFT_X
	stick.axis_value = -1.0
	Input.parse_input_event(stick)
	hold(InputEventJoypadButton.new())
	await seconds(0.4)
	assert_almost_eq(player.linear_velocity.x, -5.0, 0.02)
	assert_eq(player.get_state(), &"airborne")


func test_the_mouse_hooks_the_middle_of_the_screen_and_shift_reels():
	add_box(Vector3(0, 12.15, -10), Vector3(20, 1, 20))
	await look(0, -PI / 4)
	var grapple = player.get_grapple(1)
	var button = hold(mouse(MOUSE_BUTTON_RIGHT))
	await seconds(0.3)
	assert_near(grapple.get_rope_path()[0], Vector3(0, 11.65, -10), 0.02)
	hold(key(KEY_SHIFT))
	await seconds(0.8)
	assert_eq(player.get_state(), &"swing")
	assert_gt(player.global_position.y, 2.0)
	send(button, false)
	await ticks(2)
	assert_false(grapple.is_attached())


func test_q_tugs_the_rope_once_however_long_it_is_held(is_held = use_parameters([false, true])):
	player.teleport(Transform3D(Basis(), Vector3(0, 5, 0)))
	await ticks(2)
	var hand = player.get_hand(1).get_mount_node().global_position
	player.get_grapple(1).attach(hand + Vector3.UP * 20, null)
	await seconds(0.3)
	assert_lt(player.linear_velocity.length(), 0.2)
	var tug = hold(key(KEY_Q))
	if not is_held:
		send(tug, false)
	await ticks(2)
	assert_between(player.linear_velocity.y, 5.5, 6.2)
	await seconds(0.5)
	assert_lt(player.linear_velocity.y, 1.5)


func test_f_slashes_what_is_ahead_and_leaves_a_trail():
	var post = add_box(Vector3(0, 1, -1.1), Vector3(0.1, 2, 0.1))
	var hand = player.get_hand(1)
	await ticks(3)
	watch_signals(hand)
	send(key(KEY_F), true)
	send(key(KEY_F), false)
	await seconds(0.15)
	assert_true(hand.get_held().get_node("Blade/Trail").visible)
	await seconds(1.0)
	assert_signal_emit_count(hand, "hit", 1)
	assert_eq(get_signal_parameters(hand, "hit")[0], post)
	assert_signal_emitted(hand, "vibrated")
	assert_false(hand.get_held().get_node("Blade/Trail").visible)


func test_shift_and_w_climb_a_wall_and_mantle_onto_it(gap = use_parameters([0.4, 0.73])):
	add_box(Vector3(0, 2, -2.0 - gap), Vector3(4, 4, 4)).add_to_group("freerun_climbable")
	hold(key(KEY_SHIFT))
	var forward = hold(key(KEY_W))
	await seconds(0.5)
	assert_eq(player.get_state(), &"climb")
	await wait_for_signal(player.state_changed, 4)
	send(forward, false)
	await seconds(0.3)
	assert_almost_eq(player.global_position.y, 4.0, 0.02)
