extends "map_test.gd"
## Textures from WADs.

const WadBytes := preload("res://tests/fixtures/map/wad_bytes.gd")
const WADS := FOLDER + "/wad_textures"
const PALETTES := FOLDER + "/palettes"


func before_all() -> void:
	WadBytes.save(WADS + "/packs/Quake.WAD", WadBytes.wad({"Brick": 40, "shared": 1, "loose": 1}))
	var own := WadBytes.palette(9)
	WadBytes.save(WADS + "/life.wad", WadBytes.wad({"{fence": 255, "shared": 70}, own))
	WadBytes.save(WADS + "/cut.wad", WadBytes.wad({"brick": 1}).slice(0, 100))
	WadBytes.save(FOLDER + "/outside.wad", WadBytes.wad({"brick": 1}, own))
	WadBytes.save(PALETTES + "/gfx/palette.lmp", WadBytes.palette(200))
	Image.create_empty(4, 4, false, Image.FORMAT_RGB8).save_png(WADS + "/loose.png")


func before_each() -> void:
	super()
	builder.settings.texture_folders = [WADS, PALETTES]


func test_a_wad_is_found_by_its_file_name_and_sets_the_scale() -> void:
	var mesh := _mesh_of("C:\\\\quake\\\\id1\\\\quake.wad", ["BRICK"])
	assert_eq(_colour(mesh), Color8(40, 215, 200))
	assert_has(Array(mesh.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV]), Vector2(4, -2))
	assert_problems([])


func test_the_last_wad_wins_and_an_image_comes_first() -> void:
	assert_eq(_colour(_mesh_of("quake.wad;life.wad", ["shared"])), Color8(70, 185, 9))
	assert_eq(_colour(_mesh_of("life.wad;quake.wad", ["shared"])), Color8(1, 254, 200))
	assert_eq(_colour(_mesh_of("quake.wad", ["loose"])), Color.BLACK)


func test_a_fence_is_cut_out() -> void:
	var material := _mesh_of("life.wad", ["{fence"]).surface_get_material(0)
	assert_eq(material.transparency, BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR)


func test_with_no_palette_a_wad2_is_grey_and_says_why() -> void:
	builder.settings.texture_folders = [WADS]
	assert_eq(_colour(_mesh_of("quake.wad", ["brick", "shared"])).s, 0.0)
	assert_problems(["palette.lmp"])


func test_a_missing_wad_is_named_once_and_only_if_it_is_missed() -> void:
	_mesh_of("gfx/lost.wad;quake.wad;LOST.wad", ["one", "two", "brick"])
	assert_problems(["(`one` and 1 more): the WAD `lost.wad` is not in"])
	_mesh_of("lost.wad", ["loose"])
	assert_problems([])
	_mesh_of("quake.wad", ["one", "two"])
	assert_problems(["`one`", "`two`"])


func test_a_damaged_wad_is_named_as_the_cause() -> void:
	assert_eq(_mesh_of("cut.wad", ["brick"]).surface_get_name(0), "missing")
	assert_problems(["`cut.wad` can't be read: it is cut short"])


func test_a_wads_path_cannot_leave_the_texture_folders() -> void:
	for path: String in ["../outside.wad", ProjectSettings.globalize_path(FOLDER + "/outside.wad")]:
		assert_eq(_mesh_of(path, ["brick"]).surface_get_name(0), "missing")
		assert_problems(["`outside.wad` is not in"])


func _mesh_of(wads: String, textures: Array) -> Mesh:
	var brushes := "".join(textures.map(func(texture): return MapText.cube(texture)))
	var level := build(MapText.entity("worldspawn", {wad = wads}, brushes))
	return all_of("MeshInstance3D", level)[0].mesh


func _colour(mesh: Mesh) -> Color:
	return mesh.surface_get_material(0).albedo_texture.get_image().get_pixel(0, 0)
