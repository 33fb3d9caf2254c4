extends "panel_fixture.gd"
## With no window, a player's mouse counts as captured.


func look_at_point(point: Vector3):
	var head := player.get_head_transform()
	var turn := Basis.looking_at(point - head.origin).get_euler() - head.basis.get_euler()
	var event := InputEventMouseMotion.new()
	event.screen_relative = -Vector2(turn.y, turn.x) / 0.0025
	Input.parse_input_event(event)
	await frames(6)


func press(pressed: bool, button := MOUSE_BUTTON_LEFT, at := Vector2.ZERO):
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = pressed
	event.position = at
	get_viewport().push_input(event, true)
	await frames(3)


func click_on(point: Vector3, button := MOUSE_BUTTON_LEFT):
	await look_at_point(point)
	await press(true, button)
	await press(false, button)


func test_the_crosshair_clicks_and_drags_and_fires_only_beside_it():
	await click_on(spot("Go"))
	await click_on(spot("Go"), MOUSE_BUTTON_RIGHT)
	await look_at_point(spot("Level", Vector2(0.1, 0.5)))
	await press(true)
	await look_at_point(spot("Level", Vector2(1.3, 0.5)))
	await press(false)
	assert_eq([heard, part("Level").value], [["go", "go"], 100.0])
	await click_on(spot("Go", Vector2(1.1, 0.5)))
	assert_eq(heard, ["go", "go", "fired"])


func test_the_manuals_panel():
	panel.free()
	wall.free()
	var code := (
		FileAccess
		. get_file_as_string("res://docs/panels.md")
		. get_slice("```gdscript\n", 1)
		. get_slice("```", 0)
	)
	var script := GDScript.new()
	script.source_code = "extends Node3D\n" + code.replace("res://lift.tscn", FORM.resource_path)
	script.reload()
	var game: Node3D = script.new()
	level.add_child(game)
	panel = game.get_child(0)
	await frames()
	await click_on(spot("Go"))
	assert_false(panel.visible)


func test_a_rope_is_kept_while_the_other_hand_clicks():
	await look_at_point(Vector3(2, 2, -0.6))
	await press(true)
	await frames(15)
	await click_on(spot("Go"), MOUSE_BUTTON_RIGHT)
	assert_eq([heard, player.get_grapple(0).is_attached()], [["fired", "go"], true])
	await press(false)
	assert_false(player.get_grapple(0).is_attached())


func test_a_prop_is_kept_while_the_other_hand_clicks():
	var prop := add_prop(Vector3(0.3, 1.3, -0.4))
	player.get_hand(1).grab(prop)
	player.get_hand(1).use_pressed.connect(func(_body): heard.append("used"))
	await seconds(0.3)
	await click_on(spot("Go", Vector2(0.1, 0.5)))
	await click_on(spot("Go", Vector2(0.1, 0.5)), MOUSE_BUTTON_RIGHT)
	assert_eq([heard, player.get_hand(1).get_grabbed()], [["go", "used"], prop])


func test_it_clicks_nothing_through_a_wall_or_from_afar():
	var screen = add_box(Vector3(0, 1.5, -0.4), Vector3(2, 3, 0.02))
	await click_on(spot("Go"))
	screen.free()
	player.teleport(Transform3D(Basis(), Vector3(0, 0, 3)))
	await frames(30)
	await click_on(spot("Go"))
	assert_eq(heard, ["fired", "fired"])


func test_the_keys_type_and_move_nobody_until_the_field_is_left(
	leaving = use_parameters(["enter", "escape", "click"])
):
	await click_on(spot("Name"))
	for stroke in [[KEY_S, "s"], [KEY_SPACE, " "], [KEY_D, "é"]]:
		await key(stroke[0], true, stroke[1])
		await key(stroke[0], false)
	assert_eq(part("Name").text, "s é")
	assert_near(player.global_position, Vector3.ZERO, 0.001)
	assert_null(panel.find_child("Keyboard", true, false))
	if leaving == "click":
		await click_on(Vector3(0, 30, -0.6))
	else:
		for pressed in [true, false]:
			await key(KEY_ENTER if leaving == "enter" else KEY_ESCAPE, pressed)
	await key(KEY_S, true, "s")
	assert_gt(player.get_wish_direction().z, 0.5)
	await key(KEY_S, false)
	assert_eq([part("Name").text, player.get_node("%Menu").is_open()], ["s é", false])


func test_a_key_that_was_down_before_still_comes_up():
	await key(KEY_A, true)
	part("Name").grab_focus()
	await frames(4)
	await key(KEY_A, false)
	assert_eq(player.get_wish_direction(), Vector3.ZERO)


func test_a_field_out_of_sight_takes_no_keys(z = use_parameters([-2.0, -20.0, 2.0])):
	var other := add_panel(Vector3(0, 1.5, z))
	part("Name", other).grab_focus()
	await frames(5)
	await key(KEY_S, true, "s")
	assert_gt(player.get_wish_direction().z, 0.5)
	await key(KEY_S, false)
	assert_eq(part("Name", other).text, "")


func test_a_free_mouse_works_it_with_no_player():
	player.free()
	var camera := Camera3D.new()
	camera.position = Vector3(0.5, 1.5, 1)
	level.add_child(camera)
	# GUT's own interface would be over the panel.
	var stage := SubViewport.new()
	level.add_child(stage)
	camera.reparent(stage)
	panel.reparent(stage)
	await frames(10)
	for pressed in [null, true, false]:
		var event = InputEventMouseMotion.new() if pressed == null else InputEventMouseButton.new()
		event.position = camera.unproject_position(spot("Go"))
		event.set("button_index", MOUSE_BUTTON_LEFT)
		event.set("pressed", pressed == true)
		stage.push_input(event, true)
		await frames(4)
	assert_eq(heard, ["go"])
