extends "panel_fixture.gd"


func before_each():
	headset = Headset.new()
	await super()


func test_a_finger_presses_once_and_drags():
	await poke(spot("Go"))
	assert_eq(heard, ["go"])
	assert_gt(headset.pulses.size(), 0)
	await poke(spot("Level", Vector2(0.2, 0.5)), Basis(), 0, [0.06, 0.05, 0.04, 0.03, -0.01])
	await poke(spot("Level", Vector2(0.8, 1.5)), Basis(), 0, [-0.03, -0.03, 0.05])
	assert_between(part("Level").value, 76.0, 84.0)


func test_a_jab_at_two_metres_a_second_presses():
	panel.pointer_range = 0.0
	await poke(spot("Go"), Basis(), 1, range(8, -2, -1).map(func(step): return step * 2.0 / 90))
	assert_eq(heard, ["go"])


func test_a_giant_works_it_too():
	player.get_node("XROrigin3D").world_scale = 2.0
	panel.position.y = 2.8
	await frames(10)
	var place := tracking().affine_inverse() * spot("Go") / 2.0
	for gap in [0.08, 0.07, 0.05, 0.03, -0.01, 0.04]:
		headset.put_hand(1, Transform3D(Basis(), place + Vector3.BACK * (gap + 0.02)))
		await frames(1)
	player.get_node("XROrigin3D").world_scale = 1.0
	assert_eq(heard, ["go"])


func test_the_trigger_clicks_only_while_the_hand_points_at_it():
	await point_at(spot("Go"))
	assert_eq([is_taken(0), is_taken(1)], [false, true])
	await click()
	await point_at(spot("Go", Vector2(1.1, 0.5)), 1, CHEST, 3)
	assert_false(is_taken())
	await click()
	assert_eq(heard, ["go", "fired"])


func test_a_hand_that_sweeps_past_or_is_out_of_range_is_not_taken():
	for step in 12:
		await point_at(spot("Go", Vector2(step * 0.2 - 0.6, 0.5)), 1, CHEST, 1)
		assert_false(is_taken())
	panel.pointer_range = 0.3
	await point_at(spot("Go"))
	await click()
	assert_eq(heard, ["fired"])


func test_a_hand_on_a_rope_is_not_taken_and_keeps_it():
	await point_at(Vector3(2, 3, -0.6))
	await squeeze("trigger", 1.0)
	await point_at(spot("Go"), 1, CHEST, 25)
	await poke(spot("Go"))
	assert_eq([heard, player.get_grapple(1).is_attached()], [["fired"], true])
	await poke(spot("Go"), Basis(), 0)
	assert_eq(heard, ["fired", "go"], "the other hand is free")


func test_a_hand_that_is_at_it_can_still_climb_and_then_presses_nothing():
	wall.add_to_group(&"freerun_climbable")
	await poke(spot("Go"), Basis(), 1, [0.06, 0.05, 0.04, 0.03, 0.02, 0.02, 0.02, 0.02])
	assert_true(is_taken())
	await squeeze("grip", 1.0)
	await poke(spot("Go"))
	await click()
	assert_true(player.get_hand(1).is_gripping())
	assert_eq(heard, [])


func test_a_hand_that_points_at_it_picks_up_and_then_uses_what_it_carries():
	await point_at(spot("Go"))
	assert_true(is_taken())
	# The hand closes a little early.
	await squeeze("grip", 1.0)
	var prop = add_prop(CHEST + Vector3(0, -0.04, 0.03))
	player.get_hand(1).use_pressed.connect(func(_body): heard.append("used"))
	await point_at(spot("Go"), 1, CHEST, 40)
	await click()
	await poke(spot("Go"))
	assert_eq([heard, player.get_hand(1).get_grabbed()], [["used"], prop])


func test_a_carried_panel_is_worked_by_the_other_hand():
	wall.free()
	var tablet = add_prop(Vector3(-0.2, 1.3, -0.5))
	panel.reparent(tablet)
	panel.position = Vector3(0.2, 0, 0.05)
	await point_at(Vector3(0, 1.3, -9), 0, tablet.position + Vector3(-0.03, 0, 0.1))
	player.get_hand(0).grab(tablet)
	await seconds(0.4)
	await poke(spot("Go"))
	assert_eq([heard, player.get_hand(0).get_grabbed()], [["go"], tablet])


func test_a_closed_fist_with_its_finger_out_presses():
	await squeeze("grip", 1.0)
	await poke(spot("Go"))
	assert_eq(heard, ["go"])


func test_nothing_is_pressed_through_a_wall_or_a_door(
	type = use_parameters([StaticBody3D, RigidBody3D])
):
	var screen = add_box(Vector3(0, 1.5, -0.4), Vector3(2, 3, 0.02), type.new())
	screen.set("freeze", true)
	await poke(spot("Go"))
	await point_at(spot("Go"), 1, Vector3(0, 1.4, -0.45))
	await click()
	await point_at(spot("Go"))
	await click()
	assert_does_not_have(heard, "go")
	screen.free()
	await poke(spot("Go"))
	assert_has(heard, "go")


func test_the_nearest_of_many_has_each_hand():
	for index in 30:
		add_panel(Vector3(index * 0.7 + 0.7, 1.45, -0.59), str(index))
	var front := add_panel(Vector3(0, 1.4, -0.4), "front")
	await frames()
	await point_at(spot("Go", MIDDLE, front), 1, Vector3(0, 1.3, -0.1))
	await point_at(Vector3(0.7, 1.45, -0.59), 0, Vector3(0.5, 1.3, 0))
	await click(1)
	await click(0)
	assert_eq(heard, ["front", "0"])


func test_it_is_worked_turned_and_stretched_and_not_from_behind():
	wall.free()
	panel.transform = Transform3D(Basis.from_euler(Vector3(-0.6, 0.5, 0.2)), panel.position)
	panel.scale = Vector3(0.5, 1.5, 3.0)
	await poke(spot("Go", Vector2(0.95, 0.5)))
	await point_at(spot("Go", Vector2(0.05, 0.5)))
	await click()
	assert_eq(heard, ["go", "go"])
	panel.rotation = Vector3(0, PI, 0)
	await frames()
	await poke(spot("Go"), Basis())
	assert_eq(heard.size(), 2)


func test_it_is_worked_on_a_fast_vehicle(interpolated = use_parameters([false, true])):
	get_tree().physics_interpolation = interpolated
	wall.free()
	var cab = add_box(Vector3(0, 1.45, -0.7), Vector3(1, 1, 0.22), AnimatableBody3D.new())
	cab.sync_to_physics = false
	panel.reparent(cab)
	var seat := Node3D.new()
	cab.add_child(seat)
	seat.global_position = Vector3.ZERO
	player.sit(seat)
	var drive = cab.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	drive.tween_property(cab, "position:x", 100.0, 5.0)
	await frames(20)
	var eyes_to_button: Vector3 = spot("Go") - seat.global_position
	for gap in [0.08, 0.07, 0.05, 0.03, 0.01, -0.01, -0.015, 0.01, 0.04]:
		var in_the_cab = Vector3.UP * (seat.global_position.y - tracking().origin.y)
		headset.put_hand(
			1, Transform3D(Basis(), eyes_to_button + in_the_cab + Vector3.BACK * (gap + 0.02))
		)
		await frames(1)
	assert_gt(player.global_position.x, 5.0)
	assert_eq(heard, ["go"])
	get_tree().physics_interpolation = false


func test_a_panel_on_the_wrist_takes_only_the_other_hand():
	wall.free()
	await point_at(Vector3(0, 1.3, -9), 0, Vector3(-0.1, 1.3, -0.3))
	panel.reparent(player.get_hand(0).get_mount_node())
	panel.position = Vector3(0, 0, -0.08)
	await frames(12)
	await poke(spot("Go"))
	assert_eq([heard, is_taken(0)], [["go"], false])


func test_a_press_is_dropped_when_the_panel_goes(
	going = use_parameters(["free", "queue_free", "hide", "interactive", "remove", "menu"])
):
	await point_at(spot("Go"))
	await squeeze("trigger", 1.0)
	match going:
		"interactive":
			panel.interactive = false
		"remove":
			level.remove_child(autofree(panel))
		"menu":
			player.get_node("%Menu").open()
		_:
			panel.call(going)
	await frames(4)
	await squeeze("trigger", 0.0)
	assert_eq(heard, [])
	player.get_node("%Menu").close()
	await frames(16)
	await click()
	assert_eq(heard, ["go" if going == "menu" else "fired"])


func test_a_handler_may_change_the_scene_or_free_the_panel():
	part("Go").pressed.connect(panel.set.bind("scene", FORM))
	await poke(spot("Go"))
	part("Go").pressed.connect(panel.queue_free)
	await poke(spot("Go"))
	assert_eq([heard, is_instance_valid(panel), is_taken()], [["go"], false, false])


func test_a_handler_may_take_the_level_out_of_the_tree():
	part("Go").pressed.connect(remove_child.bind(level))
	await point_at(spot("Go"))
	await click()
	assert_eq(heard, ["go"])
	add_child(level)
	await frames(3)
	part("Go").pressed.disconnect(remove_child)
	await poke(spot("Go"))
	assert_eq(heard, ["go", "go"])


func test_it_pauses_with_the_game_unless_it_always_processes():
	level.process_mode = PROCESS_MODE_PAUSABLE
	get_tree().paused = true
	await poke(spot("Go"))
	assert_eq(heard, [])
	panel.process_mode = PROCESS_MODE_ALWAYS
	await poke(spot("Go"))
	assert_eq(heard, ["go"])


func test_a_popup_is_worked_too():
	await poke(spot("Choice"))
	var popup: PopupMenu = part("Choice").get_popup()
	assert_true(popup.visible)
	await poke(spot("Go", Vector2(0.5, 1.9)))
	assert_false(popup.visible, "a touch beside it closes it")
	await poke(spot("Choice"))
	# Godot ignores a release just after a popup has opened, by the real clock.
	OS.delay_msec(450)
	await poke(panel.get_point_on(popup.get_child(0, true), Vector2(0.5, 0.75)))
	assert_eq(part("Choice").selected, 1)


func test_injected_hands_work_it():
	var pose := Transform3D(Basis.looking_at(spot("Go") - CHEST), CHEST)
	pose = tracking().affine_inverse() * pose
	for trigger in [false, true, false]:
		player.inject_input({"right_hand": pose, "right_trigger": trigger})
		await frames(14)
	assert_eq(heard, ["go"])


func test_an_idle_panel_is_drawn_in_every_eighth_frame():
	var viewport := part("Go").get_viewport()
	var drawn := []
	for state in ["idle", "pointed at", "always"]:
		panel.always_redraw = state == "always"
		await point_at(spot("Go") if state == "pointed at" else Vector3(3, 0, 0))
		drawn.append(0)
		for frame in 16:
			await frames(1)
			drawn[-1] += int(viewport.render_target_update_mode != SubViewport.UPDATE_DISABLED)
	assert_eq(drawn, [2, 16, 16])


func test_hidden_nodes_that_a_script_frees_are_made_anew():
	panel.find_children("*", "MeshInstance3D", true, false)[0].free()
	await frames(10)
	assert_engine_error("one of its hidden nodes was freed")
	get_tree().root.find_children("*", "FreerunPanelDispatcher", false, false)[0].free()
	await frames(3)
	watch_signals(part("Go"))
	await poke(spot("Go"))
	assert_signal_emit_count(part("Go"), "pressed", 1)


func test_bad_values_are_named_and_change_nothing():
	panel.size = Vector2(0, NAN)
	assert_engine_error("each side must be from 0.001 to 1000 m")
	panel.pixels_per_metre = -1.0
	assert_engine_error("pixels_per_metre must be")
	panel.get_point_on(autofree(Control.new()))
	assert_engine_error("needs a control of this panel")
	assert_eq(panel.get_control().size, Vector2(600, 400))
	panel.scene = PLAYER
	assert_engine_error("its root is not a Control")
