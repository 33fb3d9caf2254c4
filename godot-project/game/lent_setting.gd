class_name LentSetting
extends Node
## Turns one of the player's settings on while it is in the tree. If the player had it on already,
## or changes it meanwhile, it is left as they have it.

var _settings: FreerunSettings
var _setting: StringName
var _is_lent := false


func _init(settings: FreerunSettings, setting: StringName) -> void:
	_settings = settings
	_setting = setting


func _ready() -> void:
	_is_lent = not _settings.get(_setting)
	_settings.set(_setting, true)
	_settings.changed.connect(_on_settings_changed)


func _exit_tree() -> void:
	if _is_lent:
		_settings.set(_setting, false)


func _on_settings_changed() -> void:
	_is_lent = _is_lent and _settings.get(_setting)
