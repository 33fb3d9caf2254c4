extends "player_fixture.gd"
## Each common kind of controller, by the inputs that it really has.

const ACTION_MAP := "res://addons/freerun/openxr_action_map.tres"
const TOUCH := "/interaction_profiles/oculus/touch_controller"
const PICO := "/interaction_profiles/bytedance/pico4_controller"
const INDEX := "/interaction_profiles/valve/index_controller"
const VIVE := "/interaction_profiles/htc/vive_controller"
const WMR := "/interaction_profiles/microsoft/motion_controller"
const ACTIONS := ["jump", "stomp", "fire_left", "fire_right", "grip_left", "grip_right", "menu"]


func hold(profile: String):
	for hand in headset.hands:
		hand.profile = profile
	await ticks(2)


func press(action: String):
	var input := settings.get_binding("headset", action)[0]
	await tap(int(input.begins_with("right")), input.get_file())


## The inputs that `map` binds for `profile`, as "left/trigger", less the runtime's own buttons.
func bound_by(map: OpenXRActionMap, profile: String) -> Array:
	var bindings = map.find_interaction_profile(profile).bindings
	var usable = bindings.filter(func(it): return not "/system/" in it.binding_path)
	return usable.map(
		func(it): return it.binding_path.get_slice("/", 3) + "/" + it.action.resource_name
	)


func test_every_default_is_bound_by_both_action_maps_and_does_one_thing(
	profile = use_parameters([TOUCH, PICO, INDEX, VIVE, WMR])
):
	await hold(profile)
	var default := OpenXRActionMap.new()
	default.create_default_action_sets()
	var maps := [load(ACTION_MAP)]
	if default.find_interaction_profile(profile):
		maps.append(default)
	for layout in 4:
		settings.dominant_hand = ["left", "right"][layout % 2]
		settings.swap_sticks = layout >= 2
		var used := []
		for action in ACTIONS:
			var inputs := Array(settings.get_binding("headset", action))
			assert_gt(inputs.size(), 0, action)
			assert_eq(inputs.filter(func(input): return input in used), [], action)
			used.append_array(inputs)
		for map in maps:
			assert_eq(used.filter(func(input): return not input in bound_by(map, profile)), [])


func test_the_defaults_jump_stomp_and_open_the_menu(
	profile = use_parameters([TOUCH, PICO, INDEX, VIVE, WMR])
):
	await hold(profile)
	watch_signals(player)
	await press("jump")
	assert_eq(player.get_state(), &"airborne")
	await press("stomp")
	assert_true(get_signal_parameters(player, "landed")[1])
	await press("menu")
	assert_true(player.get_node("%Menu").is_open())


func test_holding_an_index_controller_is_no_grip_and_squeezing_it_is():
	await hold(INDEX)
	await use(1, "grip_force", 0.08)
	await use(1, "grip", 1.0)
	await hook_a_ceiling()
	var reeling := [player.get_grapple(1).is_reeling()]
	for force in [0.5, 0.25, 0.1]:
		await use(1, "grip_force", force)
		reeling.append(player.get_grapple(1).is_reeling())
	assert_eq(reeling, [false, true, true, false])


func test_clicking_a_wands_pad_to_move_or_turn_neither_stomps_nor_jumps():
	await hold(VIVE)
	await use(1, "primary", Vector2.RIGHT)
	await use(1, "primary_click", true)
	await use(1, "primary", Vector2.ZERO)
	assert_eq(player.get_state(), &"grounded")
	player.launch(Vector3.UP * 8.0)
	for push in [Vector2(0, 1), Vector2.ZERO]:
		await use(0, "primary", push)
		await tap(0, "primary_click")
		assert_eq(player.get_state(), &"airborne")


func test_buttons_have_their_controllers_names():
	var names := []
	for profile in [TOUCH, INDEX, VIVE, WMR]:
		await hold(profile)
		for action in ["jump", "menu"]:
			var input := settings.get_binding("headset", action)[0]
			names.append(settings.get_input_label("headset", input))
	var touch_and_index := ["Right A", "Left menu", "Right A", "Left B"]
	var vive_and_wmr := ["Right pad centre", "Left menu", "Right pad click", "Left menu"]
	assert_eq(names, touch_and_index + vive_and_wmr)


func test_a_binding_from_another_controller_gives_way_and_is_kept():
	await hold(TOUCH)
	assert_true(settings.choose_binding("headset", "menu", "left/ax_button"))
	await hold(VIVE)
	await tap(0, "menu_button")
	assert_true(player.get_node("%Menu").is_open())
	await hold(TOUCH)
	assert_eq(Array(settings.get_binding("headset", "menu")), ["left/ax_button"])


func test_an_input_that_does_not_exist_is_refused_with_a_warning(
	case = use_parameters(
		[
			["headset", "left/menu_buton"],
			["headset", "menu_button"],
			["keyboard", "Ctrl+M"],
			["gamepad", "Strat"],
		]
	)
):
	var before := settings.get_binding(case[0], "menu")
	settings.set_binding(case[0], "menu", [case[1]])
	assert_engine_error('menu is bound to "%s"' % case[1])
	assert_false(settings.choose_binding(case[0], "jump", case[1]))
	assert_engine_error('jump is bound to "%s"' % case[1])
	settings.set_binding(case[0], "menu", [])
	assert_engine_error("the menu would be left with no")
	assert_eq(settings.get_binding(case[0], "menu"), before)


func test_an_action_of_the_games_own_can_be_bound():
	var setting := "xr/openxr/default_action_map"
	var map := OpenXRActionMap.new()
	map.create_default_action_sets()
	var paddle := OpenXRAction.new()
	paddle.resource_name = "paddle"
	map.get_action_set(0).add_action(paddle)
	ResourceSaver.save(map, "user://own_map.tres")
	var before = ProjectSettings.get_setting(setting)
	ProjectSettings.set_setting(setting, "user://own_map.tres")
	settings.set_binding("headset", "jump", ["left/paddle"])
	ProjectSettings.set_setting(setting, before)
	await tap(0, "paddle")
	assert_eq(player.get_state(), &"airborne")


func test_the_game_quits_when_the_runtime_says_to_unless_it_chooses_not_to():
	for quits in [true, false]:
		var arguments := ["--headless", "--xr-mode", "off", "--fixed-fps", "90", "--path"]
		arguments.append(ProjectSettings.globalize_path("res://"))
		arguments.append_array(["--script", "tests/fixtures/xr/exiting.gd", "--", str(quits)])
		var output := []
		assert_eq(OS.execute(OS.get_executable_path(), arguments, output), 0)
		assert_eq(["closing" in output[0], "still running" in output[0]], [quits, not quits])
