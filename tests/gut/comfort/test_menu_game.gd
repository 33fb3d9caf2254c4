extends "menu_fixture.gd"

const TEMPLATE := "res://addons/freerun/menu.pot"


func use_mouse(target: Control, where: Vector2, pressed = null):
	var event = InputEventMouseMotion.new() if pressed == null else InputEventMouseButton.new()
	event.position = stage.camera.unproject_position(menu.get_point_on(target, where))
	if pressed != null:
		event.button_index = MOUSE_BUTTON_LEFT
		event.pressed = pressed
	get_viewport().push_input(event, true)
	await frames()


func click(target: Control, where := MIDDLE):
	await use_mouse(target, where, true)
	await use_mouse(target, where, false)


func test_escape_opens_it_and_the_mouse_clicks_and_drags():
	await frames()
	await press_key(KEY_ESCAPE)
	assert_true(menu.is_open())
	await click(control("turn_with_platforms"))
	assert_true(settings.turn_with_platforms)
	var slider := control("speed_lines", "HSlider")
	await use_mouse(slider, MIDDLE, true)
	await use_mouse(slider, Vector2(1.1, 0.5))
	await use_mouse(slider, Vector2(1.1, 0.5), false)
	assert_eq([settings.speed_lines, control("preset", "TabBar").current_tab], [1.0, -1])
	await press_key(KEY_ESCAPE)
	assert_false(menu.is_open())


func test_the_keys_alone_work_it():
	await open_at("Comfort")
	for key in [KEY_DOWN, KEY_DOWN, KEY_ENTER, KEY_RIGHT]:
		await press_key(key)
	assert_true(menu.get_tab("Turning").visible)
	control("smooth_turning").grab_focus()
	await press_key(KEY_ENTER)
	assert_true(settings.smooth_turning)


func test_a_key_is_rebound_and_escape_cancels():
	await open_at("Buttons")
	for key in [KEY_J, KEY_ESCAPE]:
		await click(control("jump"))
		await press_key(key)
		assert_eq(settings.get_binding("keyboard", "jump"), PackedStringArray(["J"]))
		assert_true(menu.is_open())


func test_every_setting_has_a_row_that_fits_and_follows_it():
	settings.snap_turn_angle = 45.0
	await open_at("Turning")
	assert_eq(control("snap_turn_angle", "HSlider").get_parent().get_child(2).text, "45°")
	var names := []
	for title in menu.get_tab_titles():
		await open_at(title)
		var page := menu.get_tab(title)
		names.append_array(page.get_children().map(func(row): return str(row.name)))
		var room: Vector2 = page.get_parent().get_parent().size
		assert_true(page.size.x <= room.x and page.size.y <= room.y, title)
	for property in ClassDB.class_get_property_list("FreerunSettings", true):
		if property.type != TYPE_NIL and not property.name.begins_with("save_"):
			assert_has(names, property.name)


func test_a_game_adds_and_removes_its_own_tab():
	var switch := menu.add_switch("Game", "Hard", false)
	var slider := menu.add_slider("Game", "Walk time", 10, 60, 5, 30, "s")
	var choice := menu.add_choice("Game", "Mode", ["Gate", "Course"], 0)
	var own := CheckBox.new()
	menu.add_control("Game", "Own", own)
	assert_eq(menu.get_tab_titles().slice(0, 2), PackedStringArray(["Game", "Comfort"]))
	menu.open()
	await frames(4)
	await click(switch)
	await click(slider, Vector2(0.99, 0.5))
	await click(choice, Vector2(0.9, 0.5))
	await click(own)
	assert_eq([switch.button_pressed, choice.current_tab, own.button_pressed], [true, 1, true])
	assert_eq(slider.get_parent().get_child(2).text, "60 s")
	menu.remove_tab("Game")
	menu.remove_tab("Buttons")
	menu.remove_tab("Body")
	await frames()
	settings.seated = true
	await frames()
	assert_null(menu.get_tab("Game"))
	assert_true(menu.get_tab("Comfort").visible)


func test_a_long_tab_scrolls_by_touch():
	var last: Button
	for index in 20:
		last = menu.add_button("Game", str(index))
	watch_signals(last)
	await open_in_headset("Game")
	var bar: VScrollBar = menu.get_tab("Game").get_parent().get_parent().get_v_scroll_bar()
	for step in [[0.1, 0.05], [0.1, -0.01], [1.0, -0.01], [1.0, 0.05]]:
		await reach(menu.get_point_on(bar, Vector2(0.5, step[0])), step[1])
	await touch(last)
	assert_signal_emit_count(last, "pressed", 1)


func test_a_games_theme_lies_over_freeruns():
	await open_at("Comfort")
	var size := control("Close").get_theme_font_size("font_size")
	menu.theme = Theme.new()
	menu.theme.set_color("font_color", "Button", Color.RED)
	await frames()
	assert_eq(control("Close").get_theme_color("font_color"), Color.RED)
	assert_eq([size, control("Close").get_theme_font_size("font_size")], [30, 30])


func test_it_is_translated_as_the_language_changes():
	await open_at("Buttons")
	var locale := TranslationServer.get_locale()
	var german := Translation.new()
	german.locale = "de"
	german.add_message("Jump", "Springen")
	german.add_message("Close", "Schließen")
	TranslationServer.add_translation(german)
	TranslationServer.set_locale("de")
	await frames(3)
	assert_eq(control("jump").text, "Springen\nSpace")
	assert_eq(control("Close").atr(control("Close").text), "Schließen")
	TranslationServer.remove_translation(german)
	TranslationServer.set_locale(locale)


func test_the_translation_template_has_every_text(
	profile = use_parameters(
		["", "oculus/touch_controller", "valve/index_controller", "htc/vive_controller"]
	)
):
	await open_in_headset("Buttons")
	headset.hands[1].profile = "/interaction_profiles/" + profile
	await frames()
	var texts := []
	for node in every("Control"):
		if node is TabBar:
			texts.append_array(range(node.tab_count).map(node.get_tab_title))
		elif node.theme_type_variation == "FreerunBinding":
			texts.append_array(node.text.replace(", ", "\n").split("\n"))
		elif (node is Label or node is Button) and node.can_auto_translate():
			texts.append(node.text)
		texts.append(node.get_meta("help", ""))
	var template := FileAccess.get_file_as_string(TEMPLATE)
	assert_eq(texts.filter(func(text): return not 'msgid "%s"' % text in template), [])


func test_it_pauses_if_asked_and_a_scene_change_ends_that_pause():
	menu.pause_while_open = true
	menu.open()
	assert_true(get_tree().paused)
	menu.close()
	assert_false(get_tree().paused)
	menu.open()
	stage.free()
	await frames()
	assert_false(get_tree().paused)


func test_handlers_may_call_it_back_and_free_it():
	var button := menu.add_button("Game", "Quit")
	button.pressed.connect(menu.add_button.bind("More", "Later"))
	button.pressed.connect(menu.queue_free)
	menu.opened.connect(menu.show_tab.bind("Game"))
	settings.changed.connect(menu.open)
	await open_at("Comfort")
	await open_at("Moving")
	await click(control("teleport"))
	await open_at("Game")
	await click(button)
	assert_freed(menu)


func test_a_script_of_the_users_breaks_nothing():
	var script := GDScript.new()
	script.source_code = "extends FreerunMenu\n"
	for method in ["_ready()", "_process(_delta: float)", "_input(_event: InputEvent)"]:
		script.source_code += "func %s -> void: pass\n" % method
	script.reload()
	menu.free()
	menu = script.new()
	stage.origin.add_child(menu)
	await frames()
	await press_key(KEY_ESCAPE)
	assert_true(board().visible)


func test_bad_arguments_are_named():
	assert_null(menu.add_slider("Game", "Bad", 0, NAN, 1, 0))
	assert_engine_error("needs finite numbers")
	menu.add_choice("Game", "Bad", [], 2)
	assert_engine_error("has no option 2")
	menu.add_control("Game", "", null)
	assert_engine_error("needs a control that has no parent")
	menu.get_point_on(null)
	assert_engine_error("needs a control of this menu")
	menu.show_tab("Nowhere")
	assert_engine_error("there is no tab")
	autofree(FreerunMenu.new()).open()
	assert_engine_error("only inside a running scene tree")
