extends "map_test.gd"
## How a texture name finds its look, and what it must not find.

const TEXTURES := FOLDER + "/textures"
const IN_PROJECT := "res://tests/fixtures/map/materials"


func before_all() -> void:
	_save_image(TEXTURES + "/Old Town/Brick.PNG", Color.RED)
	_save_image(TEXTURES + "/water.png", Color.BLUE)
	_save_image(TEXTURES + "/fence.png", Color.TRANSPARENT)
	_save_image(FOLDER + "/outside.png", Color.GREEN)


func test_an_image_is_found_in_any_letter_case_and_sets_the_scale() -> void:
	var mesh := _mesh_of('"old town/BRICK"')
	assert_eq(_colour(mesh), Color.RED)
	var uvs := Array(mesh.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV])
	assert_has(uvs, Vector2(4, -8), "64 units over 16 by 8 pixels")
	assert_problems([])


func test_a_liquid_is_found_without_its_star() -> void:
	assert_eq(_colour(_mesh_of("*water")), Color.BLUE)


func test_an_image_with_holes_is_cut_out() -> void:
	var cut_out := BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	assert_eq(_mesh_of("fence").surface_get_material(0).transparency, cut_out)
	assert_ne(_mesh_of("water").surface_get_material(0).transparency, cut_out)


func test_a_material_comes_before_an_image() -> void:
	builder.settings.texture_folders = [TEXTURES, IN_PROJECT]
	assert_eq(_mesh_of("WATER").surface_get_material(0), load(IN_PROJECT + "/water.tres"))


func test_images_get_a_copy_of_the_base_material() -> void:
	builder.settings.base_material = StandardMaterial3D.new()
	builder.settings.base_material.roughness = 0.25
	assert_eq(_mesh_of("water").surface_get_material(0).roughness, 0.25)
	assert_null(builder.settings.base_material.albedo_texture)


func test_a_shader_gets_the_images_that_the_settings_name() -> void:
	var shader := ShaderMaterial.new()
	shader.shader = Shader.new()
	shader.shader.code = "shader_type spatial; uniform sampler2D paint; uniform sampler2D glow;"
	builder.settings.base_shader_material = shader
	builder.settings.texture_maps = {
		"shader_parameter/paint": "%s", "shader_parameter/glow": "%s_glow"
	}
	_save_image(TEXTURES + "/water/water_glow.png", Color.GREEN)
	var material := _mesh_of("water").surface_get_material(0)
	var colour := func(uniform):
		return material.get_shader_parameter(uniform).get_image().get_pixel(0, 0)
	assert_eq(["paint", "glow"].map(colour), [Color.BLUE, Color.GREEN])
	assert_null(shader.get_shader_parameter("paint"))


func test_a_missing_texture_gets_a_placeholder_and_one_warning() -> void:
	var level := build(MapText.world(MapText.cube("absent") + MapText.cube("ABSENT")))
	var mesh: Mesh = all_of("MeshInstance3D", level)[0].mesh
	assert_eq(mesh.surface_get_name(0), "missing")
	assert_not_null(mesh.surface_get_material(0).albedo_texture)
	assert_problems(["missing texture"])


func test_a_name_cannot_leave_the_texture_folders() -> void:
	var outside := FOLDER + "/outside"
	var absolute := '"%s"' % ProjectSettings.globalize_path(outside)
	for name: String in [
		"../outside", "..\\outside", '"Old Town/../../outside"', outside, absolute
	]:
		assert_eq(_mesh_of(name).surface_get_name(0), "missing", name)
		assert_problems(["missing texture"])


func test_a_material_beside_a_downloaded_map_is_not_loaded() -> void:
	var script := GDScript.new()
	script.source_code = "extends Material\nfunc _init() -> void: Engine.set_meta('map_script', 1)"
	script.reload()
	var material := StandardMaterial3D.new()
	material.set_script(script)
	ResourceSaver.save(material, TEXTURES + "/scripted.tres")
	assert_true(Engine.has_meta("map_script"), "the script shows when it runs")
	Engine.remove_meta("map_script")

	assert_eq(_mesh_of("scripted").surface_get_name(0), "missing")
	assert_false(Engine.has_meta("map_script"))
	assert_problems(["missing texture"])


func _mesh_of(texture: String) -> Mesh:
	return all_of("MeshInstance3D", build(MapText.world(MapText.cube(texture))))[0].mesh


func _colour(mesh: Mesh) -> Color:
	return mesh.surface_get_material(0).albedo_texture.get_image().get_pixel(0, 0)


func _save_image(path: String, colour: Color) -> void:
	var image := Image.create_empty(16, 8, false, Image.FORMAT_RGBA8)
	image.fill(colour)
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	image.save_png(path)
