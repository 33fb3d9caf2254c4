@tool
extends RefCounted
## Makes a `FreerunMapEntity` from each of func_godot's or Qodot's entity definitions.

const Report := preload("report.gd")
const Survey := preload("survey.gd")

## By the names in their enums, whose numbers differ between versions.
const PIVOTS := {
	"BRUSH": 0,
	"BOUNDS_CENTER": 1,
	"BOUNDS_MINS": 2,
	"BOUNDS_MAXS": 3,
	"AVERAGED": 4,
	"IGNORE": 4,
	"ABSOLUTE": 5,
	"RELATIVE": 6,
	"WORLDSPAWN": 7,
	"MERGE_WORLDSPAWN": 8,
	"GROUP": 8,
}
const COLLISIONS := {"NONE": 0, "CONVEX": 1, "CONCAVE": 2}
## Theirs, and ours.
const RENAMED := {
	"description": "description",
	"scene_file": "scene",
	"name_property": "name_key",
	"auto_apply_to_matching_node_properties": "set_properties",
	"apply_rotation_on_map_build": "apply_rotation",
	"apply_scale_on_map_build": "apply_scale",
	"build_visuals": "drawn",
	"render_layers": "render_layers",
	"shadow_casting_setting": "cast_shadow",
	"global_illumination_mode": "gi_mode",
	"build_occlusion": "occludes",
	"collision_layer": "collision_layer",
	"collision_mask": "collision_mask",
}
## What has no counterpart, each with the value that loses nothing.
const DROPPED := {
	"collision_priority": 1.0,
	"collision_shape_margin": 0.04,
	"add_textures_metadata": false,
	"add_vertex_metadata": false,
	"add_face_position_metadata": false,
	"add_face_normal_metadata": false,
	"add_collision_shape_to_face_indices_metadata": false,
	"add_collision_shape_face_range_metadata": false,
	"transient_node": false,
	"entity_extension_script": null,
}

var _report: Report
var _is_qodot: bool
var _groups: PackedStringArray


## Every node will join `groups`.
func _init(report: Report, is_qodot: bool, groups: PackedStringArray) -> void:
	_report = report
	_is_qodot = is_qodot
	_groups = groups


## By class name. A file's own definitions replace those of the files that it includes.
func convert_all(fgd: Resource, seen: Array[Resource] = []) -> Dictionary[String, FreerunMapEntity]:
	var converted: Dictionary[String, FreerunMapEntity] = {}
	if fgd == null or fgd in seen:
		return converted
	var values := Survey.values_of(fgd)
	if not values.has("entity_definitions"):
		_report.lose("%s could not be read as a file of entity definitions." % fgd.resource_path)
	for included: Resource in values.get("base_fgd_files", []):
		converted.merge(convert_all(included, seen + ([fgd] as Array[Resource])), true)
	for source: Resource in values.get("entity_definitions", []):
		# Base classes have no script to attach, and build nothing.
		if source != null and "script_class" in source and source.get("classname").strip_edges():
			converted[source.get("classname")] = _convert(source)
	return converted


func _convert(source: Resource) -> FreerunMapEntity:
	var theirs := Survey.values_of(source)
	var ours := FreerunMapEntity.new()
	ours.resource_name = theirs.classname
	ours.written_for_qodot = _is_qodot
	ours.apply_scale = not _is_qodot
	ours.gi_mode = int(theirs.get("use_in_baked_light", true))
	ours.groups = _groups + PackedStringArray(theirs.get("node_groups", []))
	for key: String in RENAMED:
		if theirs.get(key) != null:
			ours.set(RENAMED[key], theirs[key])
	for key: String in DROPPED:
		if str(theirs.get(key, DROPPED[key])) != str(DROPPED[key]):
			_report.lose("The setting %s of these classes" % key, theirs.classname)
	_convert_node(theirs, ours)
	if theirs.has("spawn_type"):
		_convert_brushes(source, ours)
	_convert_keys(source, ours)
	_convert_looks(source, ours)
	if _is_qodot and theirs.classname in ["signal", "receiver"]:
		_report.lose(
			"Qodot's wiring through `signal` and `receiver`. `trigger` still calls `use()`."
		)
	return ours


## Their `node_class` may also be a script's class name or path.
func _convert_node(theirs: Dictionary, ours: FreerunMapEntity) -> void:
	var node_class: String = theirs.get("node_class", "")
	if not ClassDB.class_exists(node_class) and ClassDB.class_exists(node_class + "3D"):
		# Godot 3's name, which the engine still takes.
		node_class += "3D"
	ours.node_script = theirs.script_class
	if ours.scene == null and ClassDB.class_exists(node_class):
		ours.node_class = node_class
	elif ours.scene == null and not node_class.is_empty():
		var path := node_class
		for named: Dictionary in ProjectSettings.get_global_class_list():
			path = named.path if named["class"] == node_class else path
		var script := load(path) as Script if ResourceLoader.exists(path, "Script") else null
		if script == null:
			_report.lose(
				"The node class %s, which is not in the project" % node_class, theirs.classname
			)
		else:
			ours.node_class = script.get_instance_base_type()
			ours.node_script = ours.node_script if ours.node_script != null else script
	_report.check_home(ours.scene)
	_report.check_home(ours.node_script)


func _convert_brushes(source: Resource, ours: FreerunMapEntity) -> void:
	ours.has_brushes = true
	var origin := _enum_name(source, "OriginType", "origin_type")
	var spawn := _enum_name(source, "SpawnType", "spawn_type")
	ours.pivot = PIVOTS.get(spawn, PIVOTS.get(origin, PIVOTS.AVERAGED))
	ours.collision = COLLISIONS.get(
		_enum_name(source, "CollisionShapeType", "collision_shape_type"), 1
	)
	# They give shapes only to a node that can hold them.
	if (
		ours.node_class.is_empty()
		or not ClassDB.is_parent_class(ours.node_class, "CollisionObject3D")
	):
		ours.collision = COLLISIONS.NONE


func _convert_keys(source: Resource, ours: FreerunMapEntity) -> void:
	var helps := _inherited(source, "class_property_descriptions")
	var defaults := _inherited(source, "class_properties")
	for key: String in defaults:
		var default: Variant = defaults[key]
		# A list's description may come with its default.
		var help: Array = helps[key] if helps.get(key) is Array else [helps.get(key, "")]
		if not help.is_empty() and str(help[0]):
			ours.key_help[key] = str(help[0])
		if default is Dictionary:
			ours.key_choices[key] = _choices(default)
			var first: Variant = 0 if _is_qodot else (ours.key_choices[key].values() + [0])[0]
			default = help[1] if help.size() > 1 else first
		elif default is Array:
			default = _convert_flags(key, default, ours)
		elif default is Object or default == null:
			default = default.resource_path if default is Resource else ""
		ours.keys[key] = default


func _choices(theirs: Dictionary) -> Dictionary:
	var ours := {}
	for label: Variant in theirs:
		var value: Variant = theirs[label]
		ours[label] = value.trim_prefix('"').trim_suffix('"') if value is String else value
	return ours


## Each is a label, a bit and whether it starts set. Returns the sum of those that do.
func _convert_flags(key: String, flags: Array, ours: FreerunMapEntity) -> int:
	var sum := 0
	ours.key_flags[key] = {}
	for flag: Variant in flags:
		if flag is Array and flag.size() > 2 and flag[1] is int:
			ours.key_flags[key][str(flag[0])] = flag[1]
			sum += flag[1] if flag[2] else 0
	return sum


func _convert_looks(source: Resource, ours: FreerunMapEntity) -> void:
	var looks := _inherited(source, "meta_properties")
	if looks.get("color") is Color:
		ours.box_color = looks.color
	if looks.get("size") is AABB:
		# They keep the box's far corner in `size`.
		ours.box_bounds = AABB(looks.size.position, looks.size.size - looks.size.position)
	if not ours.has_brushes and (looks.has("model") or source.get("display_descriptors")):
		_report.lose("The model that TrenchBroom shows for these classes", source.get("classname"))


## One of a class's dictionaries, over those of its base classes.
func _inherited(source: Resource, property: String, seen: Array[Resource] = []) -> Dictionary:
	var merged := {}
	if source == null or source in seen or source.get(property) is not Dictionary:
		return merged
	for base: Resource in source.get("base_classes"):
		merged.merge(_inherited(base, property, seen + ([source] as Array[Resource])), true)
	merged.merge(source.get(property), true)
	return merged


func _enum_name(source: Resource, type: String, property: String) -> String:
	var script: Script = source.get_script()
	while script != null and not script.get_script_constant_map().has(type):
		script = script.get_base_script()
	return (
		str(script.get_script_constant_map()[type].find_key(source.get(property))) if script else ""
	)
