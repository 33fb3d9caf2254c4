extends "map_test.gd"
## Entities written for func_godot and Qodot.

const HOOKED := """
extends Node3D
@export var func_godot_properties: Dictionary[String, Variant] = {"speed": 2.0}
var calls := []
func _ready() -> void:
	calls.append("ready with %s" % func_godot_properties.speed)
func _func_godot_apply_properties(keys: Dictionary[String, Variant]) -> void:
	calls.append("apply %s at %s" % [keys.speed, global_position.y])
func _func_godot_build_complete() -> void:
	calls.append("complete beside %s" % get_node("../last").name)
"""

var definition: FreerunMapEntity


func before_each() -> void:
	super()
	definition = FreerunMapEntity.new()
	builder.settings.entity_definitions = {"Thing": definition}


func test_keys_get_the_types_and_defaults_of_the_definition() -> void:
	definition.node_script = _script("extends Node3D\nvar func_godot_properties: Variant")
	var cases := {
		whole = [1, "7.9", 7],
		real = [1.0, "2", 2.0],
		flag = [false, "1", true],
		text = ["a", "007", "007"],
		label = [&"a", "b", &"b"],
		tint = [Color.WHITE, "255 0 0 200", Color.RED],
		two = [Vector2.ZERO, "1 2.5 3", Vector2(1, 2.5)],
		three = [Vector3i.ZERO, "1 2 3", Vector3i(1, 2, 3)],
		four = [Vector4.ZERO, "1 2 3 4", Vector4(1, 2, 3, 4)],
		link = [^"", "gate", "gate"],
		path = [^"", "%gate", ^"%gate"],
	}
	var written := {extra = "5", bad = "many"}
	for key in cases:
		definition.keys[key] = cases[key][0]
		written[key] = cases[key][1]
	definition.keys.merge({bad = 3, absent = Vector3.UP})
	var keys: Dictionary = _thing(written).func_godot_properties
	for key in cases:
		assert_same(keys[key], cases[key][2], key)
	assert_eq([keys.classname, keys.extra, keys.bad, keys.absent], ["thing", "5", 3, Vector3.UP])
	assert_problems(["`many` is not a valid int"])


func test_hooks_run_once_in_the_tree_and_a_tools_before_ready() -> void:
	var text := MapText.entity("hooked", {origin = "0 0 32", speed = 5})
	text += MapText.entity("info_target", {targetname = "last"})
	var order := ["apply 5.0 at 1.0", "ready with 5.0"]
	for source: String in ["@tool" + HOOKED, HOOKED]:
		builder.settings.entity_scenes = {"hooked": _scene_of(Node3D.new(), source)}
		var blocking := await build_in_tree(text)
		remove_child(blocking)
		add_child(blocking)
		builder.build_in_background(FOLDER + "/level.map", self)
		var spread: Node = autofree(await builder.finished)
		await wait_process_frames(2)
		for level: Node in [blocking, spread]:
			assert_eq(level.get_node("hooked").calls, order + ["complete beside last"])
			assert_eq(level.get_child_count(), 3)
		order.reverse()


func test_scale_is_one_number_or_three_in_the_maps_axes() -> void:
	var big := Node3D.new()
	big.scale = Vector3.ONE * 2
	builder.settings.entity_scenes = {"big": _scene_of(big, "extends Node3D")}
	var scaled: Node3D = build(MapText.entity("big", {scale = 3, angle = 30})).get_node("big")
	assert_almost_eq(scaled.scale, Vector3.ONE * 6, Vector3.ONE * 0.001)
	assert_eq(_thing({scale = "1 2 3"}).scale, Vector3(2, 3, 1))
	assert_eq(_thing({scale = "0"}).scale, Vector3.ONE)
	assert_problems(["`0` is not a valid scale"])
	definition.apply_scale = false
	definition.apply_rotation = false
	assert_eq(_thing({scale = 3, angle = 30}).basis, Basis.IDENTITY)


func test_a_replaced_class_gets_none_of_the_built_in_ones_warnings() -> void:
	var text := MapText.entity("light", {"light": "bright", "_color": "warm"})
	text += MapText.entity("func_platform", {speed = "fast"})
	text += MapText.entity("freerun_bar", {length = 0})
	text += MapText.entity("freerun_hinge", {mass = -1}, MapText.cube(PLAIN))
	text += MapText.entity("route_node")
	for name: String in ["light", "func_platform", "freerun_bar", "freerun_hinge", "route_node"]:
		builder.settings.entity_scenes[name] = _scene_of(Node3D.new(), "extends Node3D")
	build(text)
	assert_problems([])


func test_brushes_follow_the_definition() -> void:
	definition.node_class = "AnimatableBody3D"
	definition.pivot = 3
	definition.collision = 2
	definition.collision_layer = 4
	definition.render_layers = 2
	definition.cast_shadow = 0
	definition.occludes = true
	var body := _thing({}, MapText.cube(PLAIN))
	assert_eq([body.position, body.collision_layer], [Vector3.ONE * 2, 4])
	assert_eq([body.get_node("Mesh1").layers, body.get_node("Mesh1").cast_shadow], [2, 0])
	assert_is(body.get_node("Shape1").shape, ConvexPolygonShape3D, "since it moves")
	assert_eq(all_of("OccluderInstance3D", body)[0].occluder.indices.size(), 36)
	definition.drawn = false
	definition.collision = 0
	assert_eq(_thing({}, MapText.cube("unseen")).get_child_count(), 0)
	assert_problems([])
	definition.pivot = 8
	var merged := build(MapText.entity("thing", {}, MapText.cube(PLAIN)))
	assert_eq([merged.get_child_count(), triangle_count(merged)], [1, 12])


func test_any_node_will_do_and_keys_can_set_its_properties() -> void:
	definition.node_class = "Timer"
	definition.set_properties = true
	definition.keys = {wait_time = 1.0, one_shot = true, script = ""}
	var keys := {wait_time = 4, autostart = 1, script = "res://tests/fixtures/map/lamp.gd"}
	var timer := _thing(keys)
	assert_eq([timer.wait_time, timer.one_shot, timer.autostart], [4.0, true, true])
	assert_null(timer.get_script())


func test_a_definition_that_makes_no_node_is_reported_once() -> void:
	for case: Array in [["Resource", null, "not a class of node"], ["Node3D", "Timer", "`Timer`"]]:
		definition.node_class = case[0]
		definition.node_script = _script("extends " + case[1]) if case[1] else null
		assert_eq(all_of("Marker3D", build(MapText.entity("thing").repeat(2))).size(), 2)
		assert_problems([case[2]])


func test_nodes_can_have_func_godots_names() -> void:
	builder.settings.func_godot_names = true
	builder.settings.name_key = "id"
	definition.name_key = "tag"
	var text := MapText.entity("thing", {targetname = "a"}) + MapText.entity("thing", {id = "b"})
	text += MapText.entity("thing", {id = "c", tag = "%d"})
	var level := build(text)
	var names := level.get_children().map(func(node): return String(node.name))
	assert_eq(names, ["entity_0_worldspawn", "entity_1_thing", "entity_b", "d"])
	assert_eq(level.get_node("%d"), level.get_child(3))


func test_qodots_entities_get_properties_and_trigger_their_targets() -> void:
	definition.written_for_qodot = true
	definition.keys = {uses = 0}
	definition.node_script = _script(
		"extends Node3D\nsignal trigger\nvar properties := {}\nfunc use() -> void: properties.uses += 1"
	)
	var text := MapText.entity("thing", {target = "door"})
	var level := build(text + MapText.entity("thing", {targetname = "door", uses = 4}))
	level.get_node("thing").trigger.emit()
	assert_eq(level.get_node("door").properties.uses, 5)


func test_the_kept_definition_still_builds() -> void:
	var kept: Node = autofree(
		load("res://tests/fixtures/compatibility/map_entity_v1.tscn").instantiate()
	)
	builder.settings = kept.get_meta("map_settings")
	var gate: Area3D = build(MapText.entity("gate", {tag = "a"}, MapText.cube())).get_node(
		"entity_a"
	)
	assert_eq([gate.gravity, gate.collision_layer, gate.collision_mask], [3.0, 4, 8])
	assert_eq(
		[gate.position, gate.is_in_group("gates"), triangle_count(gate)], [Vector3.ZERO, true, 0]
	)


func _thing(keys: Dictionary, brushes := "") -> Node:
	return build(MapText.entity("thing", keys, brushes)).get_node("thing")


func _script(source: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return script


func _scene_of(root: Node, source: String) -> PackedScene:
	var scene := PackedScene.new()
	root.set_script(_script(source))
	scene.pack(autofree(root))
	return scene
