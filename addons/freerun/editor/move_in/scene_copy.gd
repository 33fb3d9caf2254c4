@tool
extends RefCounted
## Copies a scene, with each imported map in place of the node that built it.


## `maps` has a map for each node's path. Returns null if the scene or a map can't be loaded.
static func make(scene: String, maps: Dictionary[NodePath, String]) -> PackedScene:
	var original := load(scene) as PackedScene
	var root := original.instantiate(PackedScene.GEN_EDIT_STATE_MAIN) if original else null
	if root == null:
		return null
	var copy := PackedScene.new()
	var is_whole := true
	for path: NodePath in maps:
		is_whole = is_whole and _replace(root, root.get_node_or_null(path) as Node3D, maps[path])
	is_whole = is_whole and copy.pack(root) == OK
	root.free()
	return copy if is_whole else null


static func _replace(root: Node, old: Node3D, map: String) -> bool:
	var level := ResourceLoader.load(map, "", ResourceLoader.CACHE_MODE_REPLACE) as PackedScene
	if old == null or level == null:
		return false
	var new: Node3D = level.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	var node_name := old.name
	var is_unique := old.unique_name_in_owner
	new.transform = old.transform
	new.visible = old.visible
	for group: StringName in old.get_groups():
		new.add_to_group(group, true)
	old.add_sibling(new)
	new.owner = root
	old.get_parent().remove_child(old)
	new.name = node_name
	new.unique_name_in_owner = is_unique
	for node: Node in [root] + root.find_children("*"):
		_point_at_new(node, old, new)
	old.free()
	return true


## Exported references to the old level, or into it, get the node at the same path in the new one.
static func _point_at_new(node: Node, old: Node, new: Node) -> void:
	for property: Dictionary in node.get_property_list():
		if property.hint == PROPERTY_HINT_NODE_TYPE and property.usage & PROPERTY_USAGE_STORAGE:
			var target := node.get(property.name) as Node
			if target != null and (target == old or old.is_ancestor_of(target)):
				node.set(property.name, new.get_node_or_null(old.get_path_to(target)))
