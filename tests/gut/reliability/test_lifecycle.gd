extends "signal_causes.gd"
## Every node is freed, moved, copied, disabled and paused at awkward moments.

## The engine's remark on freeing a signal's source, which it survives.
const FREED_IN_SIGNAL = ["while a signal is being emitted"]
## `test_avatar.gd` and the `mosquitto` suite have the other end of these, and free them there.
const NEED_A_PEER = ["FreerunAvatar", "FreerunMqtt"]


func test_each_node_is_mistreated_in_a_swing():
	for name in subjects(&"Node"):
		await stage()
		var node = find(name)
		for action in [pause, disable, take_out, move_away, copy]:
			trace("%s %s" % [action.get_method(), name])
			var undo = action.call(node)
			await ticks(2)
			undo.call()
			await ticks(1)
			judge("%s %s" % [action.get_method(), name])
		player.respawn()
		await ticks(1)
		swing()
		await ticks(2)
		assert_eq(player.get_state(), &"swing", name)
		assert_true(player.get_hand(0) != null and player.get_grapple(0) != null, name)
		judge_places(name)
		trace("free " + name)
		node.free()
		await ticks(2)
		judge("free " + name)


## Freerun's nodes hold on to others: their children, a rope's anchor, the meshes that they made.
func test_every_node_of_the_scene_is_freed_one_at_a_time():
	await stage()
	open_and_close()
	await ticks(2)
	var nodes = scene.get_children()
	var index = 0
	while index < nodes.size():
		nodes.append_array(nodes[index].get_children())
		index += 1
	nodes.reverse()
	assert_gt(nodes.size(), 40)
	for node in nodes:
		if is_instance_valid(node):
			var step = "free %s" % scene.get_path_to(node)
			trace(step)
			node.free()
			await ticks(1)
			judge(step)


## `find_children` finds hidden nodes too, so a script that clears meshes may free them.
func test_hidden_nodes_are_made_anew_when_freed():
	await stage()
	var menu = find(&"FreerunMenu")
	menu.open()
	await ticks(2)
	var freed = 0
	for name in subjects(&"Node"):
		var owner_node = find(name)
		for node in owner_node.get_children(true):
			if is_instance_valid(node) and not node in owner_node.get_children():
				trace("free a hidden node of " + name)
				node.free()
				freed += 1
				await ticks(2)
				judge("free a hidden node of " + name)
	for type in ["MeshInstance3D", "AudioStreamPlayer3D", "SubViewport", "Label"]:
		menu.find_children("*", type, true, false)[0].free()
		await ticks(3)
		judge("free the menu's " + type)
	assert_gt(freed, 5)
	assert_true(menu.is_open())
	assert_has(menu.get_tab_titles(), "Buttons")
	menu.close()
	player.settings.vignette = 1.0
	swing()
	player.launch(Vector3.RIGHT * 15.0)
	await ticks(20)
	var drawings = find(&"FreerunVignette").find_children("*", "MeshInstance3D", true, false)
	assert_eq(drawings.map(func(drawing): return drawing.visible), [true])


func test_each_node_is_mistreated_and_freed_inside_its_own_signals():
	for name in subjects(&"Node").filter(func(name): return not name in NEED_A_PEER):
		for event in ClassDB.class_get_signal_list(name, true):
			var step = "%s.%s" % [name, event.name]
			assert_has(causes, step)
			for handler in [mistreat, free_everything]:
				trace("%s in %s" % [handler.get_method(), step])
				await in_signal(name, event, handler)
				judge("%s in %s" % [handler.get_method(), step], FREED_IN_SIGNAL)
	await assert_a_new_scene_plays()


func test_every_method_can_be_called_while_the_scene_changes():
	await stage()
	scene.reparent(get_tree().root)
	get_tree().current_scene = scene
	var nodes = subjects(&"Node").map(find)
	for node in nodes:
		node.tree_exiting.connect(call_back.bind(node))
		node.tree_exited.connect(call_back.bind(node))
	open_and_close()
	player.respawn()
	get_tree().change_scene_to_file(SCENE)
	nodes.map(call_back)
	await ticks(3)
	judge("changing the scene")
	assert_false(is_instance_valid(scene))
	scene = get_tree().current_scene
	player = scene.get_node("Player")
	swing()
	await ticks(2)
	assert_eq(player.get_state(), &"swing")


func in_signal(name, event, handler):
	await stage()
	var node = find(name)
	var heard = []
	var once = func():
		if not heard:
			heard.append(true)
			handler.call(node)
	node.connect(event.name, once.unbind(event.args.size()) if event.args else once)
	causes["%s.%s" % [name, event.name]].call()
	for tick in 90:
		if not heard:
			await ticks(1)
	await ticks(2)
	assert_eq(heard, [true], "%s.%s fires" % [name, event.name])


func mistreat(node):
	call_back(node)
	# Godot forbids taking a body out of the tree in an area's signal.
	var actions = [pause] if node is Area3D else [pause, disable, take_out, move_away, copy]
	for action in actions:
		action.call(node).call()
	node.queue_free()


## Godot won't `free` a signal's own source, but does free it along with its parent.
func free_everything(node):
	if node is Area3D:
		scene.queue_free()
	else:
		scene.free()


func call_back(node):
	for method in PUBLIC.methods(node.get_class()):
		if not method.args and not method.name.begins_with("_"):
			node.call(method.name)


# Each of these returns what undoes it.


func pause(_node):
	get_tree().paused = true
	return get_tree().set_pause.bind(false)


func disable(node):
	var undo = node.set_process_mode.bind(node.process_mode)
	node.process_mode = Node.PROCESS_MODE_DISABLED
	return undo


func take_out(node):
	var parent = node.get_parent()
	parent.remove_child(node)
	node.request_ready()
	return parent.add_child.bind(node)


func move_away(node):
	var undo = node.reparent.bind(node.get_parent(), false)
	node.reparent(self, false)
	return undo


func copy(node):
	var twin = node.duplicate()
	node.add_sibling(twin)
	return func(): twin.free()
