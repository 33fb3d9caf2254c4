extends "menu_fixture.gd"


func test_the_menu_button_opens_and_closes_it_once_a_press():
	headset = Headset.new()
	watch_signals(menu)
	await frames()
	for button in ["menu_button", "by_button"]:
		await squeeze(button, true, 0)
		await frames(5)
		assert_eq(
			[menu.is_open(), board().visible], [button == "menu_button", button == "menu_button"]
		)
		await squeeze(button, false, 0)
	assert_signal_emit_count(menu, "opened", 1)
	assert_signal_emit_count(menu, "closed", 1)


func test_a_touch_presses_once_with_a_buzz_and_a_click():
	var button := menu.add_button("Game", "Start")
	watch_signals(button)
	settings.haptic_strength = 0.5
	await open_in_headset("Game")
	var point := menu.get_point_on(button)
	await reach(point, 0.05)
	headset.pulses.clear()
	await reach(point, -0.002)
	assert_signal_emit_count(button, "pressed", 1, "it acts as it is touched")
	assert_eq(headset.pulses.size(), 1)
	assert_eq(headset.pulses[0][0], &"right_hand")
	assert_almost_eq(headset.pulses[0][1], 0.3, 1e-4)
	assert_not_null(every("AudioStreamPlayer3D")[0].stream)
	for tremor in 12:
		await reach(point, 0.008 * sin(tremor * 2.0))
	assert_signal_emit_count(button, "pressed", 1, "resting and trembling add nothing")
	await touch(button)
	assert_signal_emit_count(button, "pressed", 2)


func test_a_hand_from_behind_presses_nothing():
	await open_in_headset("Moving")
	for gap in [-0.08, -0.02, 0.01, -0.01, 0.05]:
		await reach(menu.get_point_on(control("teleport")), gap)
	assert_false(settings.teleport)
	await touch(control("teleport"))
	assert_true(settings.teleport)


func test_a_slider_is_grabbed_without_a_jump_and_saved_when_let_go():
	var path := "user://test_menu.json"
	settings.save_path = path
	await open_in_headset("Comfort")
	var slider := control("vignette", "HSlider")
	await reach(menu.get_point_on(slider, Vector2(0.2, 0.5)), 0.04)
	await squeeze("grip", 1.0)
	assert_eq(settings.vignette, 0.5)
	headset.pulses.clear()
	await reach(menu.get_point_on(slider, Vector2(0.5, 2.0)), 0.04)
	assert_between(settings.vignette, 0.75, 0.9, "it follows a hand that strays off the row")
	assert_gt(headset.pulses.size(), 0)
	assert_false(FileAccess.file_exists(path))
	await squeeze("grip", 0.0)
	var value := settings.vignette
	await reach(menu.get_point_on(slider, Vector2(0, 0.5)), 0.04)
	assert_eq(settings.vignette, value)
	# The menu saves on another thread, which loading waits for.
	FreerunSettings.new().save_path = path
	assert_almost_eq(JSON.parse_string(FileAccess.get_file_as_string(path)).vignette, value, 1e-6)
	DirAccess.remove_absolute(path)


func test_either_hand_points_and_clicks_while_paused_and_far_from_the_origin():
	stage.origin.transform = Transform3D(Basis(Vector3.UP, 2.0), Vector3(300, 20, -90))
	stage.process_mode = PROCESS_MODE_PAUSABLE
	get_tree().paused = true
	await open_in_headset("Comfort")
	await reach(menu.get_point_on(control("preset", "TabBar"), Vector2(0.1, 0.5)), 0.3, 0)
	await squeeze("trigger", 1.0, 0)
	await squeeze("trigger", 0.0, 0)
	assert_eq(settings.get_preset(), "gentle")
	assert_almost_eq(control("vignette", "HSlider").value, 0.9, 1e-4)
	await touch(control("Close"))
	assert_false(menu.is_open())
	assert_true(get_tree().paused, "the pause was not the menu's")


func test_it_asks_before_a_reversing_walk_gain(answer = use_parameters(["No", "Yes"])):
	await open_in_headset("Moving")
	var slider := control("walk_gain", "HSlider")
	await touch(slider, Vector2(0.99, 0.5))
	assert_eq(settings.walk_gain, 4.0)
	await touch(slider, Vector2(0.01, 0.5))
	assert_eq(settings.walk_gain, 4.0)
	await touch(control(answer))
	assert_eq(settings.walk_gain, -4.0 if answer == "Yes" else 4.0)
	assert_eq(slider.value, settings.walk_gain)


func test_it_is_in_reach_and_measures_the_height(height = use_parameters([0.8, 1.3, 2.1])):
	headset = Headset.new()
	var eyes := Vector3(0.4, height, 0.3)
	headset.put_head(Transform3D(Basis(Vector3.UP, 1.0), eyes))
	await open_at("Body")
	var distance := eyes.distance_to(board().global_position)
	assert_lte(distance, minf(0.43 * height, 0.501))
	var font := control("seated").get_theme_font_size("font") * 0.0005 * board().scale.y
	assert_gt(rad_to_deg(font / distance), 1.5, "text is as large at any height")
	await touch(control("measure"))
	assert_almost_eq(settings.eye_height, height, 1e-4)
	await touch(control("seated"))
	headset.put_head(Transform3D(Basis(Vector3.UP, 1.0), eyes - Vector3(0, 0.2, 0)))
	await touch(control("measure"))
	assert_almost_eq(settings.seated_eye_height, height - 0.2, 1e-4)
	assert_almost_eq(settings.eye_height, height, 1e-4)


func test_it_opens_in_front_of_a_wall_and_follows_a_player_who_walks_off():
	var wall := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(9, 9, 1)
	wall.position.z = -0.85
	wall.add_child(shape)
	stage.add_child(wall)
	await open_in_headset("Comfort")
	for corner in [Vector2(0, 0), Vector2(1, 0), Vector2(0, 1), Vector2(1, 1)]:
		assert_gt(menu.get_point_on(every("Control")[0], corner).z, -0.35)
	headset.put_head(Transform3D(Basis(), Vector3(0, 1.65, 2)))
	await frames(4)
	assert_almost_eq(board().global_position.z, 1.51, 0.02)


func test_a_button_is_rebound_by_pressing_it():
	await open_in_headset("Buttons")
	await reach(menu.get_point_on(control("jump")), 0.3)
	await squeeze("trigger", 1.0)
	await squeeze("trigger", 0.0)
	await frames()
	await squeeze("by_button", true, 0)
	await frames()
	assert_eq(settings.get_binding("headset", "jump"), PackedStringArray(["left/by_button"]))
	assert_true(menu.is_open(), "that press was the answer, though it was the menu's button")
	assert_eq(control("jump").text, "Jump\nLeft B/Y")
	await touch(control("reset_buttons"))
	assert_eq(settings.get_binding("headset", "jump").size(), 2)


func test_rebinding_names_the_controllers_buttons_and_passes_over_a_grip_at_rest(
	case = use_parameters(
		[["valve/index_controller", "Left A"], ["oculus/touch_controller", "Left X"]]
	)
):
	await open_in_headset("Buttons")
	for hand in headset.hands:
		hand.profile = "/interaction_profiles/" + case[0]
		hand.set_input("grip_force", 0.0)
	await squeeze("grip", 1.0, 0)
	await touch(control("jump"))
	await squeeze("ax_button", true, 0)
	await frames()
	assert_eq(control("jump").text, "Jump\n" + case[1])


func test_an_unanswered_rebinding_changes_nothing():
	await open_in_headset("Buttons")
	await touch(control("jump"))
	await wait_seconds(5.1)
	assert_eq(control("jump").text, "Jump\nRight A, Right stick click")


func test_a_reset_is_asked_about_first():
	settings.choose("seated", true)
	await open_in_headset("Controls")
	await touch(control("reset"))
	assert_true(settings.seated)
	await touch(control("Yes"))
	assert_false(settings.seated)


func test_it_scales_with_the_world_and_passes_over_broken_poses():
	stage.origin.world_scale = 2.0
	await open_in_headset("Moving")
	assert_almost_eq(board().global_position.distance_to(Vector3(0, 3.3, 0)), 1.0, 0.001)
	var point := menu.get_point_on(control("teleport")) / 2.0
	await reach(Vector3(NAN, 0, 0), 0.0)
	for gap in [0.05, -0.01]:
		await reach(point, gap)
	assert_true(settings.teleport)
	stage.origin.world_scale = 1.0
