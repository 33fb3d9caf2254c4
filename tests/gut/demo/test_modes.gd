extends "demo_test.gd"


func test_the_hub_shows_the_controls_as_they_are_bound():
	var labels := game.mode.find_children("*", "ControlLabel", false, false)
	assert_string_contains(labels[1].text, "Space: Jump")
	var body := SyntheticPlayer.new(player)
	add_child(body)
	assert_string_contains(labels[1].text, "A: Jump")
	player.settings.dominant_hand = "left"
	assert_string_contains(labels[0].text, "X: Jump")
	player.settings.dominant_hand = "right"
	body.free()


func test_the_hub_names_the_buttons_of_the_controllers_that_the_player_picks_up():
	var devices = preload("res://tests/fixtures/xr/devices.gd").new()
	var label := ControlLabel.new(player, 1)
	game.mode.add_child(label)
	for hand in devices.hands:
		hand.profile = "/interaction_profiles/htc/vive_controller"
	assert_string_contains(label.text, "Pad: Turn")
	assert_string_contains(label.text, "Pad centre: Jump\nMenu: Stomp")
	var sign_text := Controls.fill_in(player.settings, "{move}, {jump}")
	assert_eq(sign_text, "left pad, Right pad centre")
	devices.remove()


func test_the_menu_lists_game_first_and_remote_last_in_every_mode():
	for mode_name in ["forest", "hub"]:
		await enter(mode_name)
		var titles := game.menu.get_tab_titles()
		assert_eq([titles[0], titles[-1]], ["Game", "Remote"])


func test_the_whole_welcome_sign_is_in_view_from_the_start():
	var welcome: Node3D = game.mode.entity("sign_welcome")
	var half_width := tan(deg_to_rad(75.0 / 2)) * 16 / 9
	for side in [-1.22, 1.22]:
		var edge := player.get_head_transform().inverse() * welcome.to_global(Vector3(side, 1.5, 0))
		assert_lt(absf(edge.x), -edge.z * half_width)


func test_a_mode_is_swapped_only_while_the_view_is_black():
	var darkness := []
	var note := func(_node): darkness.append(player.blackout)
	game.child_entered_tree.connect(note)
	game.child_exiting_tree.connect(note)
	key(KEY_W, true)
	assert_true(await until(func(): return player.blackout > 0, 6), "walked into the arch")
	key(KEY_W, false)
	await game.mode_entered
	game.child_entered_tree.disconnect(note)
	game.child_exiting_tree.disconnect(note)
	assert_is(game.mode, Gate)
	assert_eq(darkness, [1.0, 1.0])
	assert_eq([player.blackout, player.get_state()], [0.0, &"grounded"])


func test_the_game_does_not_run_two_frames_ahead_of_a_stalled_mixer():
	var has_begun := Semaphore.new()
	var has_ended := Semaphore.new()
	var mixer := Thread.new()
	var mix := func():
		AudioServer.lock()
		has_begun.post()
		OS.delay_msec(300)
		has_ended.post()
		AudioServer.unlock()
	mixer.start(mix)
	has_begun.wait()
	for frame in 2:
		await get_tree().process_frame
	assert_true(has_ended.try_wait())
	mixer.wait_to_finish()


func test_the_gate_is_set_up_from_the_menu_lost_and_restarted():
	var gate: Gate = await enter("gate")
	assert_eq(gate.entity("Routes").get_problems(), [], "the giants fit every street")
	await put(Vector3(0, 18, 1))
	control("TabBar").current_tab = 2
	control("HSlider").value = 45
	control("Button", "Start a new game").pressed.emit()
	assert_eq([gate.waves.difficulty.waves, gate.giants.walk_seconds], [5, 45.0])

	watch_signals(gate)
	gate.giants.walk_seconds = 1
	gate.waves.difficulty.spawn_interval = 0.1
	assert_true(await until(func(): return gate.health == 0, 5))
	assert_signal_emitted_with_parameters(gate, "ended", [false])
	assert_signal_emit_count(gate, "ended", 1)
	assert_false(gate.entity("gate").visible)

	await put(gate.entity("bell").global_position + Vector3(0, 0, 1.4))
	key(KEY_F, true)
	assert_true(await until(gate.waves.is_running, 2), "the sword rang the bell")
	key(KEY_F, false)
	assert_eq([gate.health, gate.score.points, gate.entity("gate").visible], [100, 0, true])


func test_a_giant_is_hooked_and_cut_down_with_mouse_and_keys():
	var gate: Gate = await enter("gate")
	player.get_node("Desktop").capture_mouse = false
	gate.giants.fixed_speed = 0.1
	var feet: Vector3 = gate.giants.get_enemy(gate.giants.spawn(1)[0]).position
	await put(feet + Vector3(0, 0, 9))
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	get_viewport().push_input(click)
	assert_true(await until(player.get_grapple(0).is_attached, 1))
	for code in [KEY_SHIFT, KEY_F]:
		key(code, true)
	assert_true(await until(func(): return gate.score.kills == 1, 4))
	for code in [KEY_SHIFT, KEY_F]:
		key(code, false)
	click.pressed = false
	get_viewport().push_input(click)


func test_giants_catch_a_player_who_lingers_and_the_nape_is_worth_most():
	var gate: Gate = await enter("gate")
	gate.start()
	assert_true(await until(func(): return gate.giants.get_count() == 2, 9))
	var earned := []
	for side in [1.0, -1.0]:
		var id := gate.giants.get_ids()[0]
		var giant := gate.giants.get_enemy(id)
		var outwards: Vector3 = giant.facing * side
		gate.score = Score.new()
		gate.giants.take_hit(id, giant.position + Vector3.UP * 3.9 + outwards, outwards, 1.0)
		earned.append(gate.score.points)
	assert_eq(earned[1], 3 * earned[0])

	watch_signals(gate)
	assert_true(await until(func(): return gate.giants.get_count() > 0, 9))
	var next := gate.giants.get_enemy(gate.giants.get_ids()[0])
	await put(next.position + next.facing * 7.0)
	assert_true(await until(func(): return gate.lives == 0, 16))
	assert_signal_emitted_with_parameters(gate, "ended", [false])
	assert_eq(gate.health, 100)


func test_quick_kills_multiply_and_the_air_doubles():
	var score := Score.new()
	assert_eq([score.add_kill(false), score.add_kill(false), score.add_kill(true)], [100, 200, 600])
	score.advance(Score.COMBO_SECONDS + 0.1)
	assert_eq([score.add_kill(false), score.points], [100, 1000])


func test_the_forest_is_the_same_size_and_as_steady_after_50_km():
	var forest: Forest = await enter("forest")
	assert_true(player.settings.jog_in_place)
	var oaks: FreerunWrappingField = forest.get_node("World/Oaks")
	var first_oaks := oaks.get_transforms()
	await travel(forest, 5_000)
	var nodes := get_tree().get_node_count()
	var memory := OS.get_static_memory_usage()
	await travel(forest, 50_000)
	assert_eq(get_tree().get_node_count(), nodes)
	assert_lt(OS.get_static_memory_usage() - memory, 100_000, "bytes")

	# Floats 50 km out are 4 mm apart, which a steady glide would show.
	await put(player.global_position + Vector3.UP * 60)
	player.take_control()
	player.linear_velocity = Vector3(0, 0, -1)
	await seconds(0.1)
	for tick in 20:
		var before := player.get_head_transform().origin.z
		await get_tree().physics_frame
		assert_almost_eq(before - player.get_head_transform().origin.z, 1.0 / 90, 1e-4)
	player.return_control()
	assert_true(await until(func(): return player.get_state() == &"grounded", 8), "there is ground")

	forest.go_to_start()
	await seconds(0.1)
	assert_true(first_oaks.all(func(oak): return oak in oaks.get_transforms()))
	await enter("hub")
	assert_false(player.settings.jog_in_place)


func travel(forest: Forest, metres: float):
	while forest.get_distance() < metres:
		player.teleport(Transform3D(Basis(), Vector3(0, 40, player.global_position.z - 150)))
		await get_tree().physics_frame
