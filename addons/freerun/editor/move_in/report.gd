@tool
extends RefCounted
## What a move did, what it could not carry, and what is left for the user to do.

const THEIR_FOLDERS: PackedStringArray = ["res://addons/func_godot/", "res://addons/qodot/"]

var _done: PackedStringArray = []
var _to_do: PackedStringArray = []
## For each kind of loss, what suffered it.
var _lost: Dictionary[String, PackedStringArray] = {}
var _borrowed: PackedStringArray = []


static func is_theirs(resource: Resource) -> bool:
	return resource != null and Array(THEIR_FOLDERS).any(resource.resource_path.begins_with)


func did(text: String) -> void:
	_done.append(text)


func ask(text: String) -> void:
	if text not in _to_do:
		_to_do.append(text)


func lose(what: String, where := "") -> void:
	var places: PackedStringArray = _lost.get(what, PackedStringArray())
	if not where.is_empty() and where not in places:
		places.append(where)
	_lost[what] = places


## Notes a file that the new settings need, if it would go with their addon.
func check_home(resource: Resource) -> void:
	if is_theirs(resource) and resource.resource_path not in _borrowed:
		_borrowed.append(resource.resource_path)


func text() -> String:
	var lost := PackedStringArray()
	for what: String in _lost:
		lost.append(what if _lost[what].is_empty() else "%s: %s" % [what, ", ".join(_lost[what])])
	var to_do := _to_do.duplicate()
	if not _borrowed.is_empty():
		to_do.append(
			"Before removing their addon, move out what is still used: " + ", ".join(_borrowed)
		)
	return _section("Done", _done) + _section("Not carried", lost) + _section("Left to do", to_do)


func _section(title: String, lines: PackedStringArray) -> String:
	return "%s\n- %s\n\n" % [title, "\n- ".join(lines) if not lines.is_empty() else "Nothing."]
