extends "actions_fixture.gd"
## The sprint and glide actions: their buttons, their menu rows, and games that have those names.


func bound(device: String, action: String) -> Array:
	return Array(settings.get_binding(device, action))


func speed() -> float:
	return player.linear_velocity.length()


func shown_rows() -> Array:
	var menu: FreerunMenu = player.get_node("%Menu")
	menu.open()
	await ticks(3)
	var rows := menu.get_tab("Controls").get_children()
	rows += menu.get_tab("Buttons").get_child(0).get_children()
	menu.close()
	var shown := rows.filter(func(row): return row.visible).map(func(row): return str(row.name))
	return ["sprint_style", "sprint", "glide"].filter(func(row): return row in shown)


func test_nothing_moves_until_the_game_has_sprinting_and_then_it_stays_put():
	var stick_click := "left/primary_click"
	assert_eq(
		[bound("keyboard", "grip_left"), bound("gamepad", "tug")], [["Shift"], ["Left Stick"]]
	)
	assert_has(bound("headset", "stomp"), stick_click)
	assert_eq(await shown_rows(), [])
	settings.changed.connect(func(): player.get_state())
	player.can_sprint = true
	await ticks(3)
	assert_eq(
		[bound("headset", "sprint"), bound("headset", "stomp")],
		[[stick_click], ["right/by_button"]]
	)
	# E is the lamp's.
	assert_eq([bound("keyboard", "sprint"), bound("keyboard", "grip_left")], [["Shift"], ["R"]])
	assert_eq(await shown_rows(), ["sprint_style", "sprint"])

	await use(0, "primary", Vector2(0, 1))
	await tap(0, "primary_click")
	await seconds(0.2)
	assert_almost_eq(speed(), 8.0, 0.01)
	player.can_sprint = false
	await seconds(0.4)
	assert_almost_eq(speed(), 5.0, 0.06)
	assert_eq(bound("keyboard", "grip_left"), ["R"])


func test_the_next_scenes_player_gets_the_buttons_back():
	player.can_sprint = true
	player.can_glide = true
	await ticks(3)
	assert_eq(await shown_rows(), ["sprint_style", "sprint", "glide"])
	player.free()
	player = add_player()
	player.settings = settings
	await ticks(3)
	assert_eq(bound("keyboard", "grip_left"), ["Shift"])
	assert_eq(await shown_rows(), [])


func test_a_games_own_sprint_keeps_its_button_and_may_drive_the_built_in_one():
	settings.add_action("sprint", "Dash", {"headset": ["other/ax_button"]})
	await use(0, "primary", Vector2(0, 1))
	await use(0, "ax_button", true, 0.3)
	assert_true(player.is_action_pressed("sprint"))
	assert_almost_eq(speed(), 5.0, 0.01)
	player.can_sprint = true
	await seconds(0.2)
	assert_almost_eq(speed(), 8.0, 0.01)
	assert_eq(
		[bound("headset", "sprint"), bound("keyboard", "grip_left")],
		[["left/ax_button"], ["Shift"]]
	)


func test_shift_sprints_on_the_desktop_and_grips_no_more():
	player.can_sprint = true
	await to_desktop()
	await key(KEY_W, true)
	await key(KEY_SHIFT, true, 40)
	assert_almost_eq(speed(), 8.0, 0.01)
	assert_false(player.is_action_pressed("grip_right"))
	await key(KEY_SHIFT, false, 40)
	assert_almost_eq(speed(), 5.0, 0.06)
	await key(KEY_W, false)
	await back_to_headset()


func test_saved_choices_for_the_new_moves_open():
	var path := "user://sprint_settings.json"
	DirAccess.copy_absolute("res://tests/fixtures/comfort/settings_sprint_v1.json", path)
	settings.save_path = path
	player.can_sprint = true
	player.can_glide = true
	await ticks(3)
	assert_eq([settings.arm_jump, settings.sprint_style], [true, "toggle"])
	assert_eq([bound("keyboard", "sprint"), bound("keyboard", "glide")], [["X"], ["J"]])
