@tool
extends EditorImportPlugin
## Imports a TrenchBroom map as a scene.
##
## Godot questions importers from its scanning threads while it uses them on the main one, so this
## part is a script. The extension's editor plugin adds it.

const ProjectFiles := preload("project_files.gd")
const Survey := preload("move_in/survey.gd")

## Raise this when the scene built from a map changes, so that users' maps are imported again.
const FORMAT_VERSION := 2
## After textures (0) and model scenes (100), which a level may use.
const IMPORT_ORDER := 200
const DEFAULT_SETTINGS := "freerun/map/default_settings"
const TEXTURE_EXTENSIONS: PackedStringArray = [
	"png", "jpg", "jpeg", "tga", "webp", "bmp", "tres", "material"
]

## The editor draws frames while it imports, and allows no second import in them.
var _is_importing := false
var _has_named_foreign_maps := false


## Godot imports a map again only when the map changes. This does so when its settings change
## too, or its WADs, or when files arrive that may be its missing textures.
func watch_inputs() -> void:
	var files := EditorInterface.get_resource_filesystem()
	files.resources_reimporting.connect(_set_importing.bind(true).unbind(1))
	files.resources_reimported.connect(_set_importing.bind(false).unbind(1))
	files.resources_reimported.connect(_reimport_stale_maps.unbind(1), CONNECT_DEFERRED)
	files.filesystem_changed.connect(_reimport_stale_maps, CONNECT_DEFERRED)
	files.sources_changed.connect(_reimport_stale_maps.unbind(1), CONNECT_DEFERRED)
	ProjectSettings.settings_changed.connect(_reimport_stale_maps, CONNECT_DEFERRED)


func _get_importer_name() -> String:
	return "freerun.map"


func _get_visible_name() -> String:
	return "Freerun Level"


func _get_recognized_extensions() -> PackedStringArray:
	return ["map"]


func _get_save_extension() -> String:
	return "scn"


func _get_resource_type() -> String:
	return "PackedScene"


func _get_preset_count() -> int:
	return 0


func _get_import_order() -> int:
	return IMPORT_ORDER


func _get_format_version() -> int:
	return FORMAT_VERSION


func _can_import_threaded() -> bool:
	return false


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return [
		{
			"name": "settings",
			"default_value": "",
			"property_hint": PROPERTY_HINT_FILE,
			"hint_string": "*.tres,*.res",
		}
	]


func _import(
	source: String,
	save_path: String,
	options: Dictionary,
	_platform_variants: Array[String],
	_generated_files: Array[String]
) -> Error:
	var saved := "%s.%s" % [save_path, _get_save_extension()]
	var builder := FreerunMapBuilder.new()
	var settings: String = options.get("settings", "")
	_note_inputs(source, saved, settings, false)
	if not settings.is_empty():
		if ResourceLoader.exists(settings):
			builder.settings = load(settings) as FreerunMapSettings
		if builder.settings == null:
			return _fail(saved, "%s: %s is not a FreerunMapSettings resource" % [source, settings])

	var level := builder.build(source)
	if level == null:
		var problem: Dictionary = builder.get_problems()[0]
		return _fail(saved, "%s:%d: %s" % [source, problem.line, problem.message])

	var is_missing := func(problem: Dictionary) -> bool:
		return problem.message.begins_with("missing texture")
	if builder.get_problems().any(is_missing):
		_note_inputs(source, saved, settings, true)
	_run_hooks(level)
	return _save(level, saved)


## Entities written for func_godot expect to be in the edited scene when their hooks run.
func _run_hooks(level: Node) -> void:
	if not level.has_node("EntityHooks"):
		return
	var tree := Engine.get_main_loop() as SceneTree
	var edited := tree.edited_scene_root
	var stage := SubViewport.new()
	stage.own_world_3d = true
	tree.root.add_child(stage)
	tree.edited_scene_root = level
	stage.add_child(level)
	stage.remove_child(level)
	tree.edited_scene_root = edited
	stage.free()


func _save(level: Node, saved: String) -> Error:
	var scene := PackedScene.new()
	var packed := scene.pack(level)
	level.free()
	return ResourceSaver.save(scene, saved) if packed == OK else packed


## Told of a failure, Godot would refuse the earlier scene, and ignore the map's later saves.
func _fail(saved: String, message: String) -> Error:
	push_error(message + ". The last good level, if any, is kept.")
	if FileAccess.file_exists(saved):
		return OK
	var empty := Node3D.new()
	empty.name = "Empty"
	return _save(empty, saved)


## Keeps beside the imported scene what it was made from.
func _note_inputs(map: String, saved: String, settings: String, lacks_textures: bool) -> void:
	var inputs := ConfigFile.new()
	inputs.set_value("inputs", "settings", _settings_digest(settings))
	if lacks_textures:
		inputs.set_value(
			"inputs", "textures", hash(ProjectFiles.with_extensions(TEXTURE_EXTENSIONS))
		)
	if not ProjectFiles.wad_key(map).is_empty():
		inputs.set_value("inputs", "wads", ProjectFiles.wad_times())
	inputs.save(saved + ".inputs")


func _is_stale(map: String, textures: int) -> bool:
	var import := ConfigFile.new()
	var inputs := ConfigFile.new()
	if import.load(map + ".import") != OK:
		return false
	if import.get_value("remap", "importer", "") != _get_importer_name():
		return false
	if inputs.load(import.get_value("remap", "path", "") + ".inputs") != OK:
		return false
	var settings := _settings_digest(import.get_value("params", "settings", ""))
	return (
		inputs.get_value("inputs", "settings", "") != settings
		or inputs.get_value("inputs", "textures", textures) != textures
		or (
			inputs.has_section_key("inputs", "wads")
			and inputs.get_value("inputs", "wads") != ProjectFiles.wad_times()
		)
	)


func _reimport_stale_maps() -> void:
	var files := EditorInterface.get_resource_filesystem()
	if _is_importing or files.is_scanning():
		return
	_name_foreign_maps()
	var textures := hash(ProjectFiles.with_extensions(TEXTURE_EXTENSIONS))
	var stale := Array(ProjectFiles.with_extensions(["map"])).filter(_is_stale.bind(textures))
	if not stale.is_empty():
		_is_importing = true
		files.reimport_files(stale)


## A map stays with the importer that it has, which would otherwise go unnoticed.
func _name_foreign_maps() -> void:
	if _has_named_foreign_maps:
		return
	var maps := Survey.foreign_maps()
	if not maps.is_empty():
		_has_named_foreign_maps = true
		var others := " and %d more" % (maps.size() - 1) if maps.size() > 1 else ""
		var remedy := "Project > Tools > Freerun: Move In from func_godot... changes that."
		print("Freerun: another addon imports %s%s. %s" % [maps[0], others, remedy])


func _set_importing(is_importing: bool) -> void:
	_is_importing = is_importing


func _settings_digest(settings: String) -> String:
	var path: String = settings if settings else ProjectSettings.get_setting(DEFAULT_SETTINGS, "")
	return FileAccess.get_md5(path) if FileAccess.file_exists(path) else path
