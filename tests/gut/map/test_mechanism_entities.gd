extends "map_test.gd"
## Buttons, hinges, sliders and props, from a map.


func brush(low, high):
	return MapText.box(low, high, PLAIN)


func test_a_button_opens_a_door_that_is_flush_with_its_frame_and_unlocks_a_drawer():
	var world = brush(Vector3(-99, -99, -8), Vector3(99, 99, 0))
	world += brush(Vector3(-8, -8, 0), Vector3(8, 0, 64))
	var leaf = brush(Vector3(-1, 0, 0), Vector3(1, 32, 64))
	leaf += MapText.box(Vector3(-1, -1, 0), Vector3(1, 1, 2), "origin")
	var door_keys = {"targetname": "door", "target": "drawer", "speed": "180", "locked": "1"}
	var drawer_keys = {"targetname": "drawer", "travel": "0 16 0", "on_trigger": "unlock"}
	drawer_keys.merge({"locked": "1", "value": "4", "friction": "64"})
	var text = MapText.world(world) + MapText.entity("freerun_hinge", door_keys, leaf)
	text += MapText.entity("freerun_slider", drawer_keys, brush(Vector3.ONE * 50, Vector3.ONE * 60))
	var cap = brush(Vector3(70, 0, 0), Vector3(74, 4, 2))
	text += MapText.entity("freerun_button", {"targetname": "button", "target": "door"}, cap)

	# As the importer does.
	var packed = PackedScene.new()
	packed.pack(build(text))
	var level = add_child_autofree(packed.instantiate())
	assert_problems([])
	var drawer = level.get_node("drawer")
	assert_eq([drawer.axis, drawer.max_value], [Vector3.RIGHT, 0.5])
	assert_eq([drawer.value, drawer.friction, drawer.locked], [0.125, 2.0, true])
	level.get_node("button").press()
	await wait_physics_frames(80)
	assert_eq(level.get_node("door").value, 90.0)
	assert_false(drawer.locked)
	var shape = level.get_node("door/Body/Shape1")
	assert_almost_eq(shape.global_position, Vector3(0, 1, -0.5), Vector3.ONE * 0.001)


func test_a_prop_has_its_mass_and_group_and_falls():
	var keys = {"targetname": "crate", "mass": "12", "group": "cargo"}
	var level = await build_in_tree(MapText.entity("freerun_prop", keys, MapText.cube(PLAIN)))
	await wait_physics_frames(20)
	var crate = level.get_node("crate")
	assert_eq([crate.mass, crate.is_in_group("cargo")], [12.0, true])
	assert_lt(crate.position.y, 0.9)


func test_a_socket_takes_its_own_kind_of_prop_and_triggers_its_target():
	var keys = {"targetname": "slot", "group": "keys", "target": "door", "origin": "0 0 -99"}
	var text = MapText.entity("freerun_socket", keys.merged({"radius": "8"}))
	var door_keys = {"targetname": "door", "locked": "1", "on_trigger": "unlock"}
	text += MapText.entity("freerun_hinge", door_keys, brush(Vector3.ONE * 99, Vector3.ONE * 120))
	text += MapText.entity(
		"freerun_prop", {"targetname": "key", "group": "keys"}, MapText.cube(PLAIN)
	)
	var packed = PackedScene.new()
	packed.pack(build(text))
	var level = add_child_autofree(packed.instantiate())
	var key = level.get_node("key")
	assert_eq([level.get_node("slot").filter_group, level.get_node("slot").radius], [&"keys", 0.25])
	assert_true(level.get_node("slot").insert(key))
	await wait_physics_frames(2)
	assert_false(level.get_node("door").locked)
	assert_true(key.global_basis.is_equal_approx(Basis()))


func test_impossible_keys_are_reported_and_take_their_defaults():
	var keys = {"targetname": "door", "mass": "0", "axis": "0 0 0", "friction": "-1"}
	var door = build(MapText.entity("freerun_hinge", keys, MapText.cube(PLAIN))).get_node("door")
	assert_problems(["ignored `mass`", "ignored `axis`", "ignored `friction`"])
	assert_eq([door.get_body().mass, door.axis, door.friction], [10.0, Vector3.UP, 180.0])


func test_quakes_doors_and_buttons_stay_fixed():
	for name in ["func_door", "func_door_rotating", "func_button"]:
		var level = build(MapText.entity(name, {}, MapText.cube(PLAIN)))
		assert_eq(level.get_node(name).get_class(), "StaticBody3D")
