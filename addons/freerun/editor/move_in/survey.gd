@tool
extends RefCounted
## Finds a project's func_godot and Qodot maps, and the settings that each was built with.

const ProjectFiles := preload("../project_files.gd")

const IMPORTERS: PackedStringArray = ["func_godot.map", "qodot.map"]
const MAP_NODE_SCRIPTS: PackedStringArray = ["func_godot_map.gd", "qodot_map.gd"]
const STOCK_SETTINGS := "res://addons/func_godot/func_godot_default_map_settings.tres"


## A `FuncGodotMap` or `QodotMap` node in a saved scene.
class MapNode:
	var scene: String
	var path: NodePath
	## Its script is the addon's own, not one that extends it.
	var is_stock: bool
	var is_qodot: bool
	## Every exported variable, saved or not.
	var values: Dictionary


## For each map, the nodes that build it.
var nodes: Dictionary[String, Array] = {}


func _init() -> void:
	var maps := ProjectFiles.with_extensions(["map"])
	for scene: String in ProjectFiles.with_extensions(["tscn", "scn"]):
		for node: MapNode in _map_nodes(scene):
			nodes.get_or_add(_map_of(node, maps), []).append(node)
	nodes.erase("")


## The maps that another addon has imported.
static func foreign_maps() -> PackedStringArray:
	var is_foreign := func(map: String) -> bool: return _import_value(map, "importer") in IMPORTERS
	return PackedStringArray(Array(ProjectFiles.with_extensions(["map"])).filter(is_foreign))


## Those, and any that another addon builds but that Freerun has imported with no settings.
func movable_maps() -> PackedStringArray:
	var maps := foreign_maps()
	for map: String in nodes:
		if _has_default_settings(map):
			maps.append(map)
	maps.sort()
	return maps


## Whether new default settings would change a map that Freerun already imports.
static func is_default_in_use() -> bool:
	return Array(ProjectFiles.with_extensions(["map"])).any(_has_default_settings)


## The settings for a map that no scene builds. Null if they can't be loaded.
static func default_settings() -> Resource:
	var path: String = ProjectSettings.get_setting(
		"func_godot/default_map_settings", STOCK_SETTINGS
	)
	return load(path) if ResourceLoader.exists(path) else null


static func values_of(object: Object) -> Dictionary:
	var values := {}
	for property: Dictionary in object.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE:
			values[property.name] = object.get(property.name)
	return values


static func _has_default_settings(map: String) -> bool:
	var is_ours := _import_value(map, "importer") == "freerun.map"
	return is_ours and _import_value(map, "settings", "params").is_empty()


static func _import_value(map: String, key: String, section := "remap") -> String:
	var import := ConfigFile.new()
	return str(import.get_value(section, key, "")) if import.load(map + ".import") == OK else ""


## A scene is loaded only if it names such a script, and none is instantiated.
func _map_nodes(scene: String) -> Array[MapNode]:
	var found: Array[MapNode] = []
	if not Array(ResourceLoader.get_dependencies(scene)).any(_is_map_script):
		return found
	var packed := load(scene) as PackedScene
	var state := packed.get_state() if packed != null else null
	for index: int in state.get_node_count() if state != null else 0:
		var saved := {}
		for property: int in state.get_node_property_count(index):
			var key := state.get_node_property_name(index, property)
			saved[key] = state.get_node_property_value(index, property)
		var stock := _stock_script(saved.get(&"script"))
		if stock != null and stock.can_instantiate():
			var node := MapNode.new()
			node.scene = scene
			node.path = state.get_node_path(index)
			node.is_stock = stock == saved.script
			node.is_qodot = stock.resource_path.ends_with("qodot_map.gd")
			var blank: Node = stock.new()
			node.values = values_of(blank).merged(saved, true)
			blank.free()
			found.append(node)
	return found


func _is_map_script(dependency: String) -> bool:
	var path := dependency.get_slice("::", dependency.get_slice_count("::") - 1)
	return (
		path.ends_with(".gd") and ResourceLoader.exists(path) and _stock_script(load(path)) != null
	)


func _stock_script(script: Script) -> Script:
	while script != null and script.resource_path.get_file() not in MAP_NODE_SCRIPTS:
		script = script.get_base_script()
	return script


## A global path may be from another machine, so the map that shares most of its end is meant.
func _map_of(node: MapNode, maps: PackedStringArray) -> String:
	var path := ""
	for key: String in ["local_map_file", "global_map_file", "map_file"]:
		path = node.values[key] if node.values.get(key) else path
	if path.begins_with("uid://") and ResourceUID.has_id(ResourceUID.text_to_id(path)):
		path = ResourceUID.uid_to_path(path)
	var parts := path.replace("\\", "/").split("/", false)
	for first: int in parts.size():
		var end := "/" + "/".join(parts.slice(first))
		var fitting := Array(maps).filter(func(map: String) -> bool: return map.ends_with(end))
		if fitting.size() == 1:
			return fitting[0]
	return path if path in maps else ""
