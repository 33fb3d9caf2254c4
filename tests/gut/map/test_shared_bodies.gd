extends "map_test.gd"
## Levels with more fixed entities than a physics engine wants bodies.

const JOLT_LIMIT := "physics/jolt_physics_3d/limits/max_bodies"


func test_many_details_share_bodies_and_keep_their_nodes_and_surfaces() -> void:
	var classes := ["func_detail", "func_climbable", "func_detail_wall"]
	var text := ""
	for index in 600:
		text += MapText.entity(classes[index % 3], {"_note": index}, _tile(index))
	text += MapText.entity("func_detail", {targetname = "gate"}, _tile(600))
	text += MapText.entity("func_detail", {sound = "gravel"}, _tile(601))
	var level := await build_in_tree(text)
	assert_between(all_of("StaticBody3D", level).size(), 4, 12)
	for index in 600:
		assert_eq(_body_at(index).is_in_group("freerun_climbable"), index % 3 == 1)
	assert_eq(level.get_node("func_detail_200").get_meta("_note"), "597")
	assert_eq(triangle_count(level.get_node("func_detail_200")), 12)
	assert_eq(_body_at(600), level.get_node("gate"))
	assert_eq(_body_at(601).get_meta("sound"), "gravel")
	assert_true(all_of("", level).all(func(node): return node.owner == level))


func test_a_few_details_keep_a_body_each() -> void:
	var text := ""
	for index in 256:
		text += MapText.entity("func_detail", {}, _tile(index))
	assert_eq(all_of("StaticBody3D", build(text)).size(), 256)


func test_a_plain_definition_shares_too_and_keeps_its_layer() -> void:
	var detail := FreerunMapEntity.new()
	detail.node_class = "StaticBody3D"
	detail.collision = 2
	detail.collision_layer = 8
	detail.groups = ["stone"]
	builder.settings.entity_definitions = {"rock": detail}
	var text := ""
	for index in 300:
		text += MapText.entity("rock" if index else "func_detail", {}, _tile(index))
	var level := await build_in_tree(text)
	assert_lt(all_of("StaticBody3D", level).size(), 5)
	assert_eq([_body_at(0).collision_layer, _body_at(299).collision_layer], [1, 8])
	assert_true(_body_at(299).is_in_group("stone"))
	assert_is(_body_at(299).get_child(0).shape, ConcavePolygonShape3D)


func test_more_bodies_than_jolt_holds_are_reported() -> void:
	var limit: int = ProjectSettings.get_setting(JOLT_LIMIT)
	ProjectSettings.set_setting(JOLT_LIMIT, 3)
	build(MapText.entity("trigger_once", {}, _tile(0)).repeat(4))
	ProjectSettings.set_setting(JOLT_LIMIT, limit)
	assert_problems(["4 bodies and areas, but Jolt holds 3"])


func _corner(index: int) -> Vector3:
	return Vector3(index % 25, floorf(index / 25.0), 0) * 32


func _tile(index: int) -> String:
	return MapText.box(_corner(index), _corner(index) + Vector3.ONE * 32, PLAIN)


func _body_at(index: int) -> Node:
	var middle := Vector3(_corner(index).y / 32 + 0.4, 0, _corner(index).x / 32 + 0.5)
	return ray(middle + Vector3.UP * 9, middle).collider
