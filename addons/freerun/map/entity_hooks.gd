@tool
extends Node
## Calls func_godot's hooks on its siblings when their level enters the tree, and then goes.
##
## A tool script's hooks run in the editor, so that what they do is saved and the game's `_ready`
## sees it. If the game itself builds the level, they run before `_ready` for the same reason.
## Any other script's hooks run in the game after `_ready`, as they do with func_godot.

const APPLY := &"_func_godot_apply_properties"
const COMPLETE := &"_func_godot_build_complete"

## For each entity, its node's `name`, its `keys`, and any `variable` that has yet to get them.
@export var entries: Array[Dictionary] = []

var _found := {}


func _enter_tree() -> void:
	if not get_parent().ready.is_connected(_finish):
		get_parent().ready.connect(_finish, CONNECT_ONE_SHOT)
	if Engine.is_editor_hint():
		return
	# As the last child, this enters after every entity, and before any is ready.
	for entry: Dictionary in entries:
		_give_keys(entry)
		if _is_tool(entry):
			_call(entry, APPLY, [entry.keys])


func _finish() -> void:
	if Engine.is_editor_hint():
		_finish_in_editor()
		return
	for entry: Dictionary in entries:
		if not _is_tool(entry):
			_call(entry, APPLY, [entry.keys])
	for entry: Dictionary in entries:
		var node := _node(entry)
		if node != null and node.has_method(COMPLETE):
			node.call_deferred(COMPLETE)
	entries = []
	queue_free()


func _finish_in_editor() -> void:
	var tools := entries.filter(_is_tool)
	if tools.is_empty():
		return
	entries = entries.filter(func(entry: Dictionary) -> bool: return not _is_tool(entry))
	for entry: Dictionary in tools:
		_give_keys(entry)
		_call(entry, APPLY, [entry.keys])
	for entry: Dictionary in tools:
		_call(entry, COMPLETE, [])
	if entries.is_empty():
		owner = null
		queue_free()


func _give_keys(entry: Dictionary) -> void:
	var node := _node(entry)
	if node != null and not entry.variable.is_empty():
		node.set(entry.variable, entry.keys)


func _call(entry: Dictionary, method: StringName, arguments: Array) -> void:
	var node := _node(entry)
	if node != null and node.has_method(method):
		node.callv(method, arguments)


func _is_tool(entry: Dictionary) -> bool:
	var node := _node(entry)
	return node != null and node.get_script() != null and node.get_script().is_tool()


## A hook may move or rename its node, so the node is remembered. It may also free it.
func _node(entry: Dictionary) -> Node:
	if not _found.has(entry.name):
		_found[entry.name] = get_parent().get_node_or_null(entry.name)
	return _found[entry.name] if is_instance_valid(_found[entry.name]) else null
