extends "map_test.gd"
## Builds that are spread over frames.

const EVERYTHING := "res://tests/fixtures/map/everything.map"

var _town: String


func before_all() -> void:
	var brushes := ""
	for index in 900:
		var low := Vector3(index % 30, floorf(index / 30.0), 0) * 16
		brushes += MapText.box(low, low + Vector3(8, 8, 32 + index), PLAIN)
	var lift := MapText.entity("func_platform", {targetname = "lift"}, MapText.cube(PLAIN))
	var call := MapText.entity("trigger_once", {target = "lift"}, MapText.cube())
	var text := MapText.world(brushes) + call + lift + MapText.entity("info_player_start")
	_town = MapText.save(FOLDER + "/town.map", text)


func test_it_makes_the_same_nodes_as_a_blocking_build() -> void:
	var outline := func(level: Node) -> Array:
		var row := func(node: Node) -> Array:
			return [
				str(level.get_path_to(node)), node.get_class(), node.transform, node.owner == level
			]
		var rows := all_of("", level).map(row)
		rows.sort_custom(func(one, other): return one[0] < other[0])
		return rows
	var blocking: Array = outline.call(autofree(builder.build(EVERYTHING)))
	builder.build_in_background(EVERYTHING, null)
	var level: Node = autofree(await builder.finished)
	assert_null(level.get_parent())
	assert_eq(outline.call(level), blocking)


func test_a_large_level_enters_its_parent_in_pieces_with_progress() -> void:
	var seen := []
	builder.progressed.connect(func(done): seen.append(done))
	builder.build_in_background(_town, self)
	var level: Node = autofree(await builder.finished)
	var sorted := seen.duplicate()
	sorted.sort()
	assert_eq([seen, seen[-1]], [sorted, 1.0])
	assert_gt(seen.filter(func(done): return done > 0.3 and done < 1).size(), 3)
	var names := level.get_children().map(func(node): return String(node.name))
	assert_eq(names, ["worldspawn", "info_player_start", "lift", "trigger_once"])
	assert_eq(triangle_count(level), triangle_count(autofree(builder.build(_town))))
	assert_true(all_of("", level).all(func(node): return node.owner == level))
	await wait_physics_frames(2)
	for index in range(0, 900, 7):
		var top := Vector3(floorf(index / 30.0) * 16 + 4, 32 + index, index % 30 * 16 + 4) / 32
		if top.x > 2 or top.z > 2:
			assert_almost_eq(ray(top + Vector3.UP, top - Vector3.UP).position.y, top.y, 0.01)


func test_a_bad_file_ends_with_null_and_its_cause() -> void:
	builder.build_in_background(FOLDER + "/absent.map", self)
	assert_null(await builder.finished)
	assert_problems(["can't read"])


func test_cancelling_at_any_stage_leaves_nothing_behind() -> void:
	var orphans := Node.get_orphan_node_ids().size()
	for stage: float in [0.0, 0.1, 0.15, 0.35, 0.8]:
		for parent: Node in [null, add_child_autofree(Node.new())]:
			var stop := func(done):
				if done >= stage:
					builder.cancel()
			builder.progressed.connect(stop)
			builder.build_in_background(_town, parent)
			var level: Node = await builder.finished
			builder.progressed.disconnect(stop)
			await wait_process_frames(2)
			assert_null(level)
			assert_string_contains(builder.get_problems()[0].message, "cancelled")
			assert_eq(parent.get_child_count() if parent else 0, 0)
	assert_eq(Node.get_orphan_node_ids().size(), orphans)


func test_the_parent_may_be_freed_meanwhile() -> void:
	var orphans := Node.get_orphan_node_ids().size()
	for stage: float in [0.0, 0.35, 0.8]:
		var parents := [Node.new()]
		add_child(parents[0])
		builder.build_in_background(_town, parents[0])
		var leave := func(done):
			if done >= stage and parents:
				parents.pop_back().free()
		builder.progressed.connect(leave)
		assert_null(await builder.finished)
		builder.progressed.disconnect(leave)
		assert_problems(["was freed"])
	assert_eq(Node.get_orphan_node_ids().size(), orphans)


func test_it_goes_on_when_the_builder_is_let_go_and_refuses_a_second_map() -> void:
	var parent: Node = add_child_autofree(Node.new())
	builder.build_in_background(EVERYTHING, parent)
	builder.build_in_background(_town, parent)
	assert_engine_error("busy with another map")
	var finished := builder.finished
	var reference: WeakRef = weakref(builder)
	builder = null
	await finished
	await wait_process_frames(1)
	assert_eq(parent.get_children().map(func(node): return node.name), [&"everything"])
	assert_null(reference.get_ref())
