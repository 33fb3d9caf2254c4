extends "map_test.gd"
## Brushes that are not what they seem: tools, sky and liquids.

const MATERIALS := "res://tests/fixtures/map/materials"


func test_tools_are_unseen_in_any_folder_and_some_are_solid() -> void:
	var solid := ["special/clip", "a/b/SKIP", "common/caulk", "nodraw", "playerclip", "sky4"]
	for texture: String in solid + ["common/hint", "special/trigger", "tools/origin"]:
		var level := await build_in_tree(MapText.world(MapText.cube(texture)))
		assert_eq(triangle_count(level), 0, texture)
		assert_eq(_top().is_empty(), texture not in solid, texture)
		assert_problems([])
		remove_child(level)


func test_the_sky_takes_no_hook_and_is_drawn_only_with_a_material() -> void:
	builder.settings.texture_folders = [MATERIALS]
	builder.settings.tool_textures = {"water": "sky"}
	var level := await build_in_tree(MapText.world(MapText.cube("water")))
	assert_eq(triangle_count(level), 12)
	assert_eq(Array(_top().collider.get_groups()).size(), 2)
	assert_true(_top().collider.is_in_group("freerun_no_hook"))


func test_a_usual_name_can_be_given_back() -> void:
	builder.settings.tool_textures = {"sky_*": "drawn"}
	assert_eq(triangle_count(build(MapText.world(MapText.cube("sky_blue")))), 12)
	assert_problems(["missing texture"])
	builder.settings.tool_textures = {"glass": "see-through"}
	assert_null(build(MapText.world("")))
	assert_problems(["`glass` the meaning `see-through`"])


func test_the_player_swims_in_a_liquid_of_several_brushes() -> void:
	builder.settings.texture_folders = [MATERIALS]
	var brushes := MapText.box(Vector3(-256, -256, -160), Vector3(256, 256, -128), PLAIN)
	brushes += MapText.box(Vector3(-256, -256, -128), Vector3(256, 256, -32), "*water")
	brushes += MapText.box(Vector3(-256, -256, -32), Vector3(256, 256, 0), "*water")
	var level := await build_in_tree(MapText.world(brushes))
	assert_eq(all_of("FreerunWater", level).size(), 1)
	assert_eq(level.get_node("freerun_water").get_meta("texture"), "*water")
	var player: FreerunPlayer = load("res://addons/freerun/player.tscn").instantiate()
	add_child_autofree(player)
	await wait_physics_frames(360)
	assert_eq(player.get_state(), &"swim")
	assert_between(player.position.y, -2.0, -1.0)


func _top() -> Dictionary:
	return ray(Vector3(1, 9, 1), Vector3(1, -9, 1))
