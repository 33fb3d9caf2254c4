extends "map_test.gd"
## Meshes, collision, settings and bad files.

const PATCH := """{ patchDef2 { __TB_empty ( 3 3 0 0 0 ) (
( ( 0 0 0 0 0 ) ( 0 32 0 0 0.5 ) ( 0 64 0 0 1 ) )
( ( 32 0 64 0.5 0 ) ( 32 32 64 0.5 0.5 ) ( 32 64 64 0.5 1 ) )
( ( 64 0 0 1 0 ) ( 64 32 0 1 0.5 ) ( 64 64 0 1 1 ) ) ) } }
"""


func test_a_brush_is_drawn_and_solid_in_godots_axes() -> void:
	var brush := MapText.box(Vector3(32, 64, 96), Vector3(64, 128, 192), PLAIN)
	var level := await build_in_tree(MapText.world(brush))
	var instance: MeshInstance3D = all_of("MeshInstance3D", level)[0]
	assert_eq(
		instance.global_transform * instance.get_aabb(), AABB(Vector3(2, 3, 1), Vector3(2, 3, 1))
	)
	var arrays := instance.mesh.surface_get_arrays(0)
	assert_eq(arrays[Mesh.ARRAY_NORMAL].size(), 24)
	assert_eq(arrays[Mesh.ARRAY_TANGENT].size(), 24 * 4)
	assert_almost_eq(ray(Vector3(3, 9, 1.5), Vector3(3, 0, 1.5)).position.y, 6.0, 0.001)
	assert_problems([])


func test_normals_and_tangents_are_those_that_godot_would_make() -> void:
	var mesh: Mesh = all_of("MeshInstance3D", build(MapText.world(MapText.cube(PLAIN))))[0].mesh
	var ours := mesh.surface_get_arrays(0)
	var plain := ours.duplicate()
	plain[Mesh.ARRAY_TANGENT] = null
	var tool := SurfaceTool.new()
	tool.create_from_arrays(plain)
	tool.generate_tangents()
	var theirs: PackedFloat32Array = tool.commit_to_arrays()[Mesh.ARRAY_TANGENT]
	for index in theirs.size():
		assert_almost_eq(ours[Mesh.ARRAY_TANGENT][index], theirs[index], 0.001)
	var corners := mesh.get_faces()
	var front := Plane(corners[0], corners[1], corners[2]).normal
	assert_almost_eq(ours[Mesh.ARRAY_NORMAL][0], front, Vector3.ONE * 0.001)


func test_touching_brushes_lose_their_hidden_faces_and_keep_a_hull_each() -> void:
	var beside := MapText.box(Vector3(64, 0, 0), Vector3(128, 64, 64), PLAIN)
	var level := build(MapText.world(MapText.cube(PLAIN) + beside))
	assert_eq(triangle_count(level), 20)
	assert_eq(all_of("MeshInstance3D", level).size(), 1)
	var shapes := all_of("CollisionShape3D", level)
	assert_eq(shapes.map(func(node): return node.shape.points.size()), [8, 8])
	assert_same(shapes[0].shape, shapes[1].shape)


func test_distant_brushes_get_meshes_of_their_own() -> void:
	var far := MapText.box(Vector3(4096, 0, 0), Vector3(4160, 64, 64), PLAIN)
	var text := MapText.world(MapText.cube(PLAIN) + far)
	assert_eq(all_of("MeshInstance3D", build(text)).size(), 2)
	builder.settings.cell_size = 1000
	assert_eq(all_of("MeshInstance3D", build(text)).size(), 1)


func test_collision_can_be_a_triangle_mesh() -> void:
	builder.settings.collision = 1
	var level := await build_in_tree(MapText.world(MapText.cube(PLAIN)))
	assert_is(all_of("CollisionShape3D", level)[0].shape, ConcavePolygonShape3D)
	var hit := ray(Vector3(1, 9, 0.5), Vector3(1, 0, 0.5))
	assert_almost_eq(hit.position.y, 2.0, 0.001)
	assert_almost_eq(hit.normal, Vector3.UP, Vector3.ONE * 0.001)


func test_clip_collides_unseen() -> void:
	var level := await build_in_tree(MapText.world(MapText.cube("clip")))
	assert_eq(triangle_count(level), 0)
	assert_almost_eq(ray(Vector3(1, 9, 1), Vector3(1, 0, 1)).position.y, 2.0, 0.001)
	assert_problems([])


func test_a_patch_is_drawn_and_solid_from_both_sides() -> void:
	var level := await build_in_tree(MapText.world(PATCH))
	assert_eq(triangle_count(level), 16)
	for from_height: float in [-9, 9]:
		var hit := ray(Vector3(0.7, from_height, 1.01), Vector3(0.7, -from_height, 1.01))
		assert_almost_eq(hit.position.y, 1.0, 0.01)


func test_the_scale_can_be_changed() -> void:
	builder.settings.units_per_metre = 16
	var level := build(MapText.world(MapText.cube(PLAIN)))
	assert_eq(all_of("MeshInstance3D", level)[0].get_aabb().size, Vector3.ONE * 4)


func test_lightmap_uvs_are_made_on_request() -> void:
	for wanted: bool in [false, true]:
		builder.settings.lightmap_uvs = wanted
		var mesh: Mesh = all_of("MeshInstance3D", build(MapText.world(MapText.cube(PLAIN))))[0].mesh
		assert_eq(mesh.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV2] != null, wanted)


func test_a_bad_brush_is_skipped_and_the_rest_builds() -> void:
	var flat := MapText.box(Vector3.ZERO, Vector3(64, 64, 0), PLAIN)
	var level := build(MapText.world(flat + MapText.cube(PLAIN)))
	assert_eq(triangle_count(level), 12)
	assert_problems(["degenerate brush"])
	assert_eq([builder.get_problems()[0].severity, builder.get_problems()[0].line], ["warning", 3])


func test_a_file_that_cannot_be_read_gives_null_and_one_error() -> void:
	for case: Array in [[MapText.world(MapText.cube()).left(70), "cut short"], ["<html>", "not a"]]:
		assert_null(build(case[0]))
		assert_problems([case[1]])
		assert_eq(builder.get_problems()[0].severity, "error")
	for path: String in ["", FOLDER, FOLDER + "/absent.map"]:
		assert_null(builder.build(path))
		assert_problems(["can't read"])
	assert_not_null(build(MapText.world(MapText.cube(PLAIN))))
	assert_problems([])


func test_useless_settings_give_an_error_or_are_made_usable() -> void:
	builder.settings.cell_size = NAN
	assert_eq(triangle_count(build(MapText.world(MapText.cube(PLAIN)))), 12)
	builder.settings.units_per_metre = 0
	assert_null(build(MapText.world(MapText.cube(PLAIN))))
	assert_problems(["units per metre"])


func test_an_imported_level_loads_on_a_thread() -> void:
	var path := "res://tests/fixtures/map/everything.map"
	ResourceLoader.load_threaded_request(path, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	while ResourceLoader.load_threaded_get_status(path) == ResourceLoader.THREAD_LOAD_IN_PROGRESS:
		await get_tree().process_frame
	var imported: Node = autofree(ResourceLoader.load_threaded_get(path).instantiate())
	var built: Node = autofree(builder.build(path))
	var outline := func(level: Node) -> Array:
		return all_of("", level).map(func(node): return [level.get_path_to(node), node.get_class()])
	assert_eq(outline.call(imported), outline.call(built))
	assert_eq(triangle_count(imported), triangle_count(built))
	assert_eq(imported.get_node("lift").stops, PackedVector3Array([Vector3(0, 4, 0)]))
	assert_eq(imported.get_node("call").targets, [NodePath("../lift")] as Array[NodePath])
	assert_true(imported.get_node("ivy").is_in_group("freerun_climbable"))
	assert_eq(all_of("FreerunRouteGraph", imported).size(), 1)


func test_a_map_of_everything_builds_whole() -> void:
	assert_eq(_hull_count("res://tests/fixtures/map/everything.map"), 5)


## Every brush of these two has a hull, but for the notes to Quake 3's bots.
func test_reference_maps_build_whole() -> void:
	var folder := OS.get_environment("FREERUN_REFERENCE_MAPS")
	if folder.is_empty():
		pending("FREERUN_REFERENCE_MAPS is not set")
		return
	var answers: Dictionary = JSON.parse_string(
		FileAccess.get_file_as_string(folder + "/real/expected.json")
	)
	for file: String in ["defold_level.map", "q3_threetubes.map"]:
		var path := folder + "/real/" + file
		var brushes := Array(FileAccess.get_file_as_string(path).split("}"))
		var hints := brushes.filter(func(brush): return "common/donotenter" in brush)
		assert_eq(_hull_count(path), int(answers[file].brushes) - hints.size(), path)


func _hull_count(path: String) -> int:
	var shapes := all_of("CollisionShape3D", add_child_autofree(builder.build(path)))
	for logged in get_errors():
		logged.handled = logged.contains_text("missing ") or logged.contains_text("more problems")
	return shapes.filter(func(node): return node.shape is ConvexPolygonShape3D).size()
