@tool
extends RefCounted
## Makes `FreerunMapSettings` from func_godot's map settings, or from a `QodotMap`'s.

const Definitions := preload("definitions.gd")
const ProjectFiles := preload("../project_files.gd")
const Report := preload("report.gd")

const UNWRAP_UV2 := 1
const DISABLE_SMOOTHING := 4
const IMAGE_EXTENSIONS: PackedStringArray = ["png", "jpg", "jpeg", "tga", "webp", "bmp"]
## Each kind of image in their patterns, and the property of a material that takes it.
const MAPS := {
	"albedo": "albedo_texture",
	"normal": "normal_texture",
	"metallic": "metallic_texture",
	"roughness": "roughness_texture",
	"emission": "emission_texture",
	"ao": "ao_texture",
	"height": "heightmap_texture",
	"orm": "orm_texture",
}
## func_godot's names, Qodot's, and ours.
const TOOLS := {
	"clip_texture": "clip_texture",
	"skip_texture": "skip_texture",
	"origin_texture": "origin_texture",
	"brush_clip_texture": "clip_texture",
	"face_skip_texture": "skip_texture",
}
## What has no counterpart, each with the value that loses nothing.
const DROPPED := {
	"use_groups_hierarchy": false,
	"use_trenchbroom_groups_hierarchy": false,
	"use_trenchbroom_group_hierarchy": false,
	"entity_smoothing_property": "_phong",
	"entity_smoothing_angle_property": "_phong_angle",
	"worldspawn_layers": [],
}

var ours := FreerunMapSettings.new()
## The WADs that they list, and the palette that those were read with.
var wads: PackedStringArray = []
var palette := ""

var _theirs: Dictionary
var _report: Report


## `theirs` also holds the map node's `build_flags`.
func _init(theirs: Dictionary, is_qodot: bool, report: Report) -> void:
	_theirs = theirs
	_report = report
	ours.units_per_metre = theirs.inverse_scale_factor
	ours.func_godot_names = true
	ours.name_key = theirs.get("entity_name_property", "")
	for key: String in TOOLS:
		if theirs.has(key):
			ours.set(TOOLS[key], theirs[key])
	for key: String in DROPPED:
		if str(theirs.get(key, DROPPED[key])) != str(DROPPED[key]):
			report.lose("These map settings", key)
	var flags: int = theirs.get("build_flags", 0)
	ours.lightmap_uvs = flags & UNWRAP_UV2 != 0
	ours.lightmap_texel_size = theirs.get("uv_unwrap_texel_size", 2.0) / ours.units_per_metre
	if flags & DISABLE_SMOOTHING:
		report.lose("These map settings", "Disable Smooth Shading")
	var groups := PackedStringArray(theirs.get("entity_node_groups", []))
	var definitions := Definitions.new(report, is_qodot, groups)
	ours.entity_definitions = definitions.convert_all(theirs.get("entity_fgd"))
	_convert_folders(is_qodot)
	_convert_material(is_qodot)


func _convert_folders(is_qodot: bool) -> void:
	var folders := PackedStringArray()
	for key: String in ["base_material_dir", "base_texture_dir"]:
		var folder: String = _theirs.get(key, "")
		if not folder.is_empty():
			folders.append(folder if folder.is_absolute_path() else "res://".path_join(folder))
	for wad: Resource in _theirs.get("texture_wads", []):
		if wad == null:
			continue
		wads.append(wad.resource_path)
		if not Array(folders).any(wad.resource_path.begins_with):
			folders.append(wad.resource_path.get_base_dir())
		var import := ConfigFile.new()
		import.load(wad.resource_path + ".import")
		var stock := "res://addons/%s/palette.lmp" % ("qodot" if is_qodot else "func_godot")
		palette = ResourceUID.ensure_path(import.get_value("params", "palette_file", stock))
	ours.texture_folders = folders

	var extensions := PackedStringArray(_theirs.get("texture_file_extensions", []))
	extensions.append(_theirs.get("material_file_extension", "tres"))
	for file: String in ProjectFiles.with_extensions(extensions):
		var extension := file.get_extension().to_lower()
		var is_read := extension in IMAGE_EXTENSIONS or extension in ["tres", "material", "res"]
		if not is_read and Array(folders).any(file.begins_with):
			_report.lose("Textures in files of these types", extension)


func _convert_material(is_qodot: bool) -> void:
	var material: Material = _theirs.get("default_material")
	if material is ShaderMaterial:
		ours.base_shader_material = material if not material.is_built_in() else material.duplicate()
		_report.check_home(material)
		var patterns: Dictionary = _theirs.get("shader_material_uniform_map_patterns", {})
		var albedo: String = _theirs.get("default_material_albedo_uniform", "")
		for uniform: String in patterns.merged({albedo: "%s"}):
			if not uniform.is_empty():
				ours.texture_maps["shader_parameter/" + uniform] = patterns.get(uniform, "%s")
		return
	var base := material as BaseMaterial3D
	var is_unshaded: bool = _theirs.get("unshaded", false)
	if base != null and (base.is_built_in() or Report.is_theirs(base) or is_unshaded):
		# A copy, so that their addon can be removed.
		base = base.duplicate()
		base.albedo_texture = null
		if is_unshaded:
			base.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	ours.base_material = base
	for kind: String in MAPS:
		var pattern: String = _theirs.get(kind + "_map_pattern", "")
		if is_qodot and kind != "orm":
			pattern = ProjectSettings.get_setting("qodot/textures/%s_pattern" % kind, "%s_" + kind)
		if pattern.contains("%s"):
			# Older patterns end with a place for the file's extension.
			ours.texture_maps[MAPS[kind]] = pattern.trim_suffix(".%s")
