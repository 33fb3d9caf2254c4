@tool
extends RefCounted
## Moves maps from func_godot or Qodot to Freerun. All that it makes goes in one new folder.

const ProjectFiles := preload("../project_files.gd")
const Report := preload("report.gd")
const SceneCopy := preload("scene_copy.gd")
const Settings := preload("settings.gd")
const Survey := preload("survey.gd")

const FOLDER := "res://freerun_maps"
const DEFAULT_SETTINGS := "freerun/map/default_settings"

var _survey: Survey
var _report := Report.new()
## What each set of their settings has become.
var _converted: Dictionary[String, Settings] = {}


func _init(survey: Survey) -> void:
	_survey = survey


## Returns the report, which is saved too.
func run(maps: PackedStringArray) -> String:
	var error := DirAccess.make_dir_recursive_absolute(FOLDER)
	if error != OK:
		return "Nothing was moved: can't make %s: %s." % [FOLDER, error_string(error)]
	var moved: Dictionary[String, String] = {}
	for map: String in maps:
		var settings := _settings_for(map)
		if settings != null and _switch_importer(map, settings.ours.resource_path):
			moved[map] = settings.ours.resource_path
			_check_wads(map, settings)
	if not moved.is_empty():
		EditorInterface.get_resource_filesystem().reimport_files(moved.keys())
		_copy_scenes(moved.keys())
		_set_default(moved.values())
		_report.lose("The names of meshes and shapes below an entity, now Mesh1, Shape1 and so on.")
		_report.ask("Bake any LightmapGI or navigation mesh again.")
		_report.ask("Write the TrenchBroom game configuration, to place Freerun's entities too.")
		_report.ask("Disable the other plugin, or it may import your next new map.")
	for file: String in ProjectFiles.with_extensions(["vmf"]):
		_report.lose("Hammer's maps, which Freerun does not read", file)
	var file := FileAccess.open(_free_path("report.txt"), FileAccess.WRITE)
	if file != null:
		file.store_string(_report.text())
		file.close()
	EditorInterface.get_resource_filesystem().scan()
	return _report.text()


func _settings_for(map: String) -> Settings:
	var nodes: Array = _survey.nodes.get(map, [])
	var node: Survey.MapNode = nodes[0] if not nodes.is_empty() else null
	if nodes.size() > 1:
		_report.ask("%s is built by several nodes. It has the settings in %s." % [map, node.scene])
	if node != null and node.is_qodot:
		return _convert(node.values, node.scene, true)
	var source: Resource = node.values.get("map_settings") if node != null else null
	source = source if source != null else Survey.default_settings()
	if source == null or not "inverse_scale_factor" in source:
		var cause := "Their settings were not found. Their addon must be in the project, and for"
		_report.lose(cause + " Qodot a scene must build the map. These are as they were", map)
		return null
	var values := Survey.values_of(source)
	values.build_flags = node.values.get("build_flags", 0) if node != null else 0
	return _convert(values, source.resource_path.get_slice("::", 0), false)


func _convert(theirs: Dictionary, origin: String, is_qodot: bool) -> Settings:
	var key := "%s %d" % [origin, theirs.hash()]
	if _converted.has(key):
		return _converted[key]
	var settings := Settings.new(theirs, is_qodot, _report)
	if not settings.palette.is_empty():
		_copy_palette(settings)
	var path := _free_path(origin.get_file().get_basename() + ".tres")
	var error := ResourceSaver.save(settings.ours, path)
	if error != OK:
		_report.lose(
			"Maps whose settings could not be saved", "%s (%s)" % [path, error_string(error)]
		)
		return null
	settings.ours.take_over_path(path)
	var classes := settings.ours.entity_definitions.size()
	_report.did("Made %s from %s, with %d entity classes." % [path, origin, classes])
	_converted[key] = settings
	return settings


## A copy, since the usual one would go with their addon.
func _copy_palette(settings: Settings) -> void:
	var folder := FOLDER.path_join("palette_" + FileAccess.get_md5(settings.palette).left(8))
	var copy := folder.path_join("palette.lmp")
	DirAccess.make_dir_absolute(folder)
	if FileAccess.file_exists(copy) or DirAccess.copy_absolute(settings.palette, copy) == OK:
		settings.ours.texture_folders = settings.ours.texture_folders + PackedStringArray([folder])
	else:
		_report.lose("The WADs' palette, which could not be copied", settings.palette)


func _check_wads(map: String, settings: Settings) -> void:
	var named := ProjectFiles.wad_key(map).to_lower()
	for wad: String in settings.wads:
		if not named.contains(wad.get_file().to_lower()):
			_report.ask("If %s uses %s, add that to the map's WADs in TrenchBroom." % [map, wad])


## As the Import dock does. The map keeps its UID, so whatever names it still finds it.
func _switch_importer(map: String, settings: String) -> bool:
	var import := ConfigFile.new()
	var error := import.load(map + ".import")
	if error == OK:
		import.set_value("remap", "importer", "freerun.map")
		import.set_value("params", "settings", settings)
		error = import.save(map + ".import")
	if error == OK:
		_report.did("%s is imported by Freerun, with %s." % [map, settings])
	else:
		_report.lose(
			"Maps whose importer could not be changed", "%s (%s)" % [map, error_string(error)]
		)
	return error == OK


func _copy_scenes(maps: Array[String]) -> void:
	var scenes := {}
	for map: String in maps:
		for node: Survey.MapNode in _survey.nodes.get(map, []):
			if node.is_stock and node.path != ^".":
				scenes.get_or_add(node.scene, {} as Dictionary[NodePath, String])[node.path] = map
			else:
				_report.ask("In %s, use an instance of %s for `%s`." % [node.scene, map, node.path])
	for scene: String in scenes:
		var copy := SceneCopy.make(scene, scenes[scene])
		var path := _free_path(scene.get_file())
		if copy != null and ResourceSaver.save(copy, path) == OK:
			_report.did("Copied %s to %s, with the imported map in it." % [scene, path])
			_report.lose("Any edits made by hand below the node that built a map, in", scene)
			_report.ask("Use %s in place of %s, which still holds the old build." % [path, scene])
		else:
			_report.ask("In %s, replace each map's node with an instance of the map." % scene)


## For new maps, and for the TrenchBroom configuration.
func _set_default(used: Array[String]) -> void:
	if not ProjectSettings.get_setting(DEFAULT_SETTINGS, "").is_empty():
		return
	var commonest := used[0]
	for path: String in used:
		commonest = path if used.count(path) > used.count(commonest) else commonest
	if Survey.is_default_in_use():
		_report.ask(
			"To give new maps these settings, set %s to %s." % [DEFAULT_SETTINGS, commonest]
		)
		return
	ProjectSettings.set_setting(DEFAULT_SETTINGS, commonest)
	ProjectSettings.save()
	_report.did("Set the project's %s to %s." % [DEFAULT_SETTINGS, commonest])


func _free_path(file: String) -> String:
	var path := FOLDER.path_join(file)
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = FOLDER.path_join("%s_%d.%s" % [file.get_basename(), number, file.get_extension()])
	return path
