extends "map_test.gd"
## What each class of entity becomes, and users' own scenes.

const LAMP := preload("res://tests/fixtures/map/lamp.tscn")


func test_a_start_is_a_marker_that_faces_its_angle() -> void:
	await build_in_tree(MapText.entity("info_player_start", {origin = "32 64 96", angle = 90}))
	var start: Node3D = get_tree().get_first_node_in_group("freerun_player_starts")
	assert_eq(start.global_position, Vector3(2, 3, 1))
	assert_almost_eq(-start.global_basis.z, Vector3.RIGHT, Vector3.ONE * 0.001)


func test_lights_take_their_keys() -> void:
	var level := build(
		(
			MapText.entity("light", {"light": 320, "_color": "255 0 0", "energy": 2})
			+ MapText.entity("light_spot", {cone = 20, angles = "90 0 0"})
			+ MapText.entity("light_environment")
		)
	)
	var omni: OmniLight3D = level.get_node("light")
	assert_eq([omni.omni_range, omni.light_color, omni.light_energy], [10.0, Color.RED, 2.0])
	var spot: SpotLight3D = level.get_node("light_spot")
	assert_eq(spot.spot_angle, 20.0)
	assert_almost_eq(-spot.basis.z, Vector3.DOWN, Vector3.ONE * 0.001)
	assert_true((level.get_node("light_environment") as DirectionalLight3D).shadow_enabled)


func test_quakes_lamps_shine_and_its_angles_aim_a_spot() -> void:
	var text := MapText.entity("light_torch_small_walltorch", {"light": 160})
	text += MapText.entity("light_spot", {angle = -1}) + MapText.entity("light_spot", {angle = -2})
	var level := build(text + MapText.entity("light_switch", {}, MapText.cube(PLAIN)))
	assert_eq(level.get_node("light_torch_small_walltorch").omni_range, 5.0)
	assert_almost_eq(-level.get_node("light_spot").basis.z.y, 1.0, 0.001)
	assert_almost_eq(-level.get_node("light_spot_2").basis.z.y, -1.0, 0.001)
	assert_is(level.get_node("light_switch"), StaticBody3D)


func test_surfaces_are_marked_by_groups() -> void:
	for case: Array in [
		["func_detail", {}, []],
		["func_climbable", {}, [&"freerun_climbable"]],
		["func_no_hook", {}, [&"freerun_no_hook"]],
		["func_no_wall_run", {}, [&"freerun_no_wall_run"]],
		["func_platform", {hookable = 0}, [&"freerun_no_hook"]],
	]:
		var level := build(MapText.entity(case[0], case[1], MapText.cube(PLAIN)))
		assert_eq(Array(all_of("PhysicsBody3D", level)[0].get_groups()), case[2], case[0])


func test_unknown_classes_keep_their_keys_and_are_solid_unless_triggers() -> void:
	var keys := {"lip": "8", "2nd key": "x", "_custom_type_script": "res://evil.gd"}
	var level := build(
		(
			MapText.entity("func_door", keys, MapText.cube(PLAIN))
			+ MapText.entity("trigger_hurt", {}, MapText.cube("trigger"))
			+ MapText.entity("func_illusionary", {}, MapText.cube(PLAIN))
			+ MapText.entity("item_health")
		)
	)
	var door := level.get_node("func_door")
	assert_is(door, StaticBody3D)
	assert_eq(Array(door.get_meta_list()), [&"_2nd_key", &"classname", &"lip"])
	assert_eq(door.get_meta("lip"), "8")
	assert_is(level.get_node("trigger_hurt"), Area3D)
	assert_eq(triangle_count(level.get_node("trigger_hurt")), 0)
	assert_eq(all_of("CollisionShape3D", level.get_node("func_illusionary")), [] as Array[Node])
	assert_is(level.get_node("item_health"), Marker3D)
	assert_problems([])


func test_names_are_unique_and_valid() -> void:
	var text := ""
	for name: String in ["a", "a", "a_2", "../b:c"]:
		text += MapText.entity("info_target", {targetname = name})
	var names := build(text).get_children().map(func(node): return String(node.name))
	assert_eq(names, ["worldspawn", "a", "a_2", "a_2_2", "___b_c"])


func test_a_users_scene_takes_its_exports_from_the_keys() -> void:
	var lamp := _lamp(
		{
			origin = "32 0 0",
			lit = 1,
			count = 7,
			power = "2.5",
			label = "hall",
			tint = "255 0 0",
			reach = "1 2 3",
			mood = "angry",
			switch_path = "gate",
			door = "gate",
		}
	)
	assert_eq([lamp.lit, lamp.count, lamp.power, lamp.label], [true, 7, 2.5, "hall"])
	assert_eq([lamp.tint, lamp.reach, lamp.mood], [Color.RED, Vector3(1, 2, 3), 5])
	assert_eq(lamp.position, Vector3(0, 0, 1))
	assert_eq(lamp.get_node(lamp.switch_path).name, &"gate")
	assert_eq(lamp.door, lamp.get_node("../gate"))
	assert_problems([])


func test_a_bad_value_is_reported_and_leaves_the_default() -> void:
	var lamp := _lamp({count = "many", door = "spot", switch_path = "nobody"})
	assert_eq([lamp.count, lamp.door, lamp.switch_path], [3, null, NodePath()])
	assert_problems(["`many` is not a valid int", "is named `spot`", "is named `nobody`"])


func test_keys_cannot_set_scripts_files_or_hidden_variables() -> void:
	var script := "res://tests/fixtures/map/map_text.gd"
	var keys := {"script": script, "skin": script, "sound": script, "secret": 1, "process_mode": 4}
	var lamp := _lamp(keys)
	assert_eq(lamp.get_script().resource_path, "res://tests/fixtures/map/lamp.gd")
	assert_eq([lamp.skin, lamp.sound, lamp.secret, lamp.process_mode], [null, "", 0, 0])


func test_a_users_body_gets_the_brushes() -> void:
	builder.settings.entity_scenes = {"crate": _scene_of(RigidBody3D.new())}
	var crate := build(MapText.entity("crate", {mass = 20}, MapText.cube(PLAIN))).get_node("crate")
	assert_eq([crate.mass, crate.position], [20.0, Vector3.ONE])
	assert_eq(crate.get_shape_owners().size(), 1)
	assert_eq(triangle_count(crate), 12)


func test_a_scene_that_is_not_3d_is_reported_once() -> void:
	builder.settings.entity_scenes = {"sign": _scene_of(Control.new()), "unset": null}
	var level := build(MapText.entity("sign").repeat(2) + MapText.entity("unset"))
	assert_eq(all_of("Marker3D", level).size(), 3)
	assert_problems(["must be a Node3D"])


func _lamp(keys: Dictionary) -> Node3D:
	builder.settings.entity_scenes = {"My_Lamp": LAMP}
	var gate := MapText.entity("func_door", {targetname = "gate"}, MapText.cube(PLAIN))
	var spot := MapText.entity("info_target", {targetname = "spot"})
	return build(MapText.entity("my_lamp", keys) + gate + spot).get_node("my_lamp")


func _scene_of(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(autofree(root))
	return scene
