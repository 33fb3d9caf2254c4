extends GutTest

const PATH := "user://test_settings.json"

var settings: FreerunSettings


func before_each():
	DirAccess.remove_absolute(PATH)
	settings = FreerunSettings.new()


func reloaded() -> FreerunSettings:
	var other := FreerunSettings.new()
	other.save_path = PATH
	return other


func write(text: String):
	FileAccess.open(PATH, FileAccess.WRITE).store_string(text)


func test_a_new_player_gets_the_standard_preset():
	assert_eq(settings.get_preset(), "standard")
	settings.choose_preset("gentle")
	assert_eq(
		[settings.get_preset(), settings.snap_turn_angle, settings.teleport], ["gentle", 45.0, true]
	)


func test_each_real_change_is_announced_once():
	watch_signals(settings)
	settings.jog_in_place = true
	settings.jog_in_place = true
	settings.choose_preset("intense")
	assert_signal_emit_count(settings, "changed", 2)


func test_a_handler_can_change_the_settings_and_drop_them():
	settings.changed.connect(change_and_drop)
	var watch = weakref(settings)
	settings.seated = true
	await wait_process_frames(1)
	assert_null(watch.get_ref())


func change_and_drop():
	settings.changed.disconnect(change_and_drop)
	settings.walk_gain = 1.0
	assert_eq([settings.seated, settings.walk_gain], [true, 1.0])
	settings = null


func test_bad_values_never_get_in():
	settings.walk_gain = 99.0
	assert_engine_error("walk_gain is 99, outside its range; using 4")
	settings.walk_gain = NAN
	assert_engine_error("walk_gain must be a number from -4 to 4")
	settings.dominant_hand = "both"
	assert_engine_error("one of left, right")
	settings.choose("gills", true)
	assert_engine_error("no setting named")
	settings.choose("vignette", null)
	assert_engine_error("vignette must be a number")
	settings.choose_preset("wild")
	assert_engine_error("no preset")
	settings.get_binding("headset", "fly")
	assert_engine_error("no action")
	assert_eq([settings.walk_gain, settings.dominant_hand, settings.vignette], [4.0, "right", 0.5])


func test_the_players_choices_are_saved_and_the_games_are_not():
	settings.save_path = PATH
	settings.walk_gain = 2.0
	assert_false(FileAccess.file_exists(PATH))
	settings.choose("snap_turn_angle", 45)
	settings.choose("dominant_hand", &"left")
	settings.choose_binding("keyboard", "jump", "J")
	var later := reloaded()
	assert_eq([later.walk_gain, later.snap_turn_angle, later.dominant_hand], [0.0, 45.0, "left"])
	assert_eq(later.get_binding("keyboard", "jump"), PackedStringArray(["J"]))


func test_a_games_resource_gives_defaults_under_the_players_choices():
	settings.vignette = 0.2
	settings.teleport = true
	settings.save_path = PATH
	ResourceSaver.save(settings, "user://game_settings.tres")
	write('{"vignette": 0.7}')
	var loaded = ResourceLoader.load(
		"user://game_settings.tres", "", ResourceLoader.CACHE_MODE_IGNORE
	)
	assert_almost_eq(loaded.vignette, 0.7, 1e-6)
	assert_true(loaded.teleport)
	loaded.reset()
	assert_almost_eq(loaded.vignette, 0.2, 1e-6)


func test_a_value_out_of_range_in_the_file_is_clamped_with_a_warning():
	write('{"walk_gain": -7}')
	assert_eq(reloaded().walk_gain, -4.0)
	assert_engine_error("walk_gain is -7")


func test_saves_in_the_background_land_in_order_and_loading_waits_for_them():
	var chooser := reloaded()
	chooser.save_in_background = true
	for step in 41:
		chooser.choose("vignette", step / 50.0)
	assert_almost_eq(reloaded().vignette, 0.8, 1e-6)
	chooser.choose("vignette", 0.1)
	chooser.save_in_background = false
	chooser.choose("vignette", 0.25)
	assert_eq(JSON.parse_string(FileAccess.get_file_as_string(PATH)).vignette, 0.25)


func test_a_damaged_file_is_set_aside():
	write('{"seated": tru')
	reloaded().choose("seated", true)
	assert_engine_error("is damaged: EOF while parsing")
	assert_eq(FileAccess.get_file_as_string(PATH + ".damaged-1"), '{"seated": tru')
	assert_true(reloaded().seated)
	DirAccess.remove_absolute(PATH + ".damaged-1")


func test_the_shared_settings_outlive_their_users():
	var id := FreerunSettings.shared().get_instance_id()
	assert_eq(FreerunSettings.shared().get_instance_id(), id)
	assert_eq(FreerunSettings.shared().save_path, "user://freerun_settings.json")


func test_the_inspector_gets_ranges_units_and_choices():
	var hints := {}
	for property in settings.get_property_list():
		hints[property.name] = property.hint_string
	assert_eq(hints.snap_turn_angle, "10,90,0.01,suffix:°")
	assert_eq(hints.wall_run_style, "auto,press,stick")


func test_an_event_reaches_its_listeners_who_may_fire_it_again():
	var event := FreerunEvent.new()
	var heard := []
	var listen := func(value):
		heard.append(value)
		if value == null:
			event.fire_with(7)
	event.fired.connect(listen)
	event.fire()
	event.fired.disconnect(listen)
	assert_eq(heard, [null, 7])
