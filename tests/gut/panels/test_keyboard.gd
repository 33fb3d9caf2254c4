extends "panel_fixture.gd"


func before_each():
	headset = Headset.new()
	await super()


## Its quad, or null while it is put away.
func keyboard(under: Node = panel) -> MeshInstance3D:
	var board := under.find_child("Keyboard", true, false)
	var quad = board.find_children("*", "MeshInstance3D", false, false)[0] if board else null
	return quad if quad and quad.visible else null


func buttons(under: Node = panel) -> Array:
	return keyboard(under).get_parent().find_children("*", "Button", true, false)


func place_of(text: String, under: Node = panel) -> Vector3:
	var button: Button = buttons(under).filter(func(it): return it.text == text)[0]
	var share := button.get_global_rect().get_center() / button.get_viewport_rect().size - MIDDLE
	var quad := keyboard(under)
	return quad.to_global(Vector3(share.x * quad.mesh.size.x, -share.y * quad.mesh.size.y, 0))


## With each hand in turn.
func type(texts: Array, under: Node = panel):
	for index in texts.size():
		await poke(place_of(texts[index], under), keyboard(under).global_basis, index % 2)


func test_fingers_type_capitals_and_symbols_and_enter_submits():
	assert_null(keyboard())
	part("Name").text_submitted.connect(func(text): heard.append(text))
	await poke(spot("Name"))
	await type(["Shift", "A", "d", "x", "Backspace", "Space", "#+=", "&", "abc", "7", "‹", "b"])
	await type(["Enter"])
	assert_eq(heard, ["Ad &b7"])
	assert_null(keyboard())


func test_a_pointer_types_lines_and_holds_backspace_and_fires_nothing():
	part("Notes").grab_focus()
	await frames(5)
	for text in ["Shift", "Shift", "H", "I", "Enter", "U"]:
		await point_at(place_of(text), 1, Vector3(0.1, 1.55, 0.1))
		await click()
	assert_eq(part("Notes").text, "HI\nU")
	await point_at(place_of("Backspace"), 1, Vector3(0.1, 1.55, 0.1))
	await squeeze("trigger", 1.0)
	await seconds(0.8)
	await squeeze("trigger", 0.0)
	await type(["Hide"])
	assert_eq([part("Notes").text, part("Notes").has_focus(), heard], ["", false, []])
	assert_null(keyboard())


func test_it_opens_within_reach_of_a_far_panel_and_closes_when_the_player_leaves():
	player.teleport(Transform3D(Basis(), Vector3(0, 0, 2)))
	await frames(3)
	await point_at(spot("Name"))
	await click()
	await frames()
	assert_lt(keyboard().global_position.distance_to(player.get_head_transform().origin), 0.45)
	await type(["o", "k"])
	player.teleport(Transform3D(Basis(), Vector3(0, 0, 9)))
	await frames(12)
	assert_eq([part("Name").text, part("Name").has_focus()], ["ok", false])
	assert_null(keyboard())


func test_a_field_that_is_read_only_or_has_its_own_keys_opens_none(
	property = use_parameters(["editable", "virtual_keyboard_enabled"])
):
	part("Name").set(property, false)
	await poke(spot("Name"))
	assert_true(part("Name").has_focus())
	assert_null(keyboard())


func test_it_types_into_a_dialog():
	var dialog := AcceptDialog.new()
	var field := LineEdit.new()
	dialog.add_child(field)
	panel.get_control().add_child(dialog)
	dialog.popup_centered(Vector2i(300, 120))
	await frames()
	await poke(panel.get_point_on(field))
	await type(["o", "k"])
	await poke(panel.get_point_on(dialog.get_ok_button()))
	assert_eq([field.text, dialog.visible], ["ok", false])
	assert_null(keyboard())


func test_the_menu_has_it_too_and_every_key_can_be_translated():
	var menu: FreerunMenu = player.get_node("%Menu")
	var field := LineEdit.new()
	menu.add_control("Game", "Name", field)
	menu.open()
	menu.show_tab("Game")
	await frames(5)
	var board: Node3D = menu.find_children("*", "MeshInstance3D", true, false)[0]
	await poke(menu.get_point_on(field), board.global_basis)
	await type(["h", "i"], menu)
	await key(KEY_X, true, "x")
	await key(KEY_X, false)
	assert_eq(field.text, "hix")
	var template := FileAccess.get_file_as_string("res://addons/freerun/menu.pot")
	for button in buttons(menu).filter(
		func(it): return it.text.is_valid_ascii_identifier() and it.text.length() > 1
	):
		assert_string_contains(template, 'msgid "%s"' % button.text)
	menu.close()
	await frames()
	assert_null(keyboard(menu))
