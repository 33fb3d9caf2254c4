extends "route_test.gd"
## Work that is spread over frames, and crowds that are drawn in part.


## Too many nodes to be fitted in one frame.
func long_street(count := 300) -> void:
	ground()
	graph.spread = 0.0
	chain(range(count).map(func(i): return Vector3(i * 0.3 - 45, 1, 0)))


func test_a_large_graph_is_fitted_over_frames_while_its_enemies_wait():
	long_street()
	var crowd := add_crowd(1.0)
	crowd.queue_spawn(1000)
	var walker := FreerunWalker.new()
	world.add_child(walker)
	await ticks(4)
	assert_eq([graph.is_fitting(), crowd.get_count(), walker.is_walking()], [true, 0, false])
	assert_true(graph.set_edge_open("n5", "n6", false))
	assert_true(graph.set_edge_open("n5", "n6", true))
	watch_signals(crowd)
	await graph.fitted
	await ticks(2)
	assert_true(walker.is_walking())
	assert_between(crowd.get_count(), 1, 999)
	await ticks(70)
	assert_signal_emit_count(crowd, "spawned", 1000)
	assert_eq(crowd.get_positions()[0].y, 0.0)


func test_enemies_keep_walking_the_old_curves_until_the_new_ones_are_ready():
	long_street()
	await graph.fitted
	var crowd := add_crowd(1.0)
	crowd.spawn(1)
	graph.get_node("n0").position.z = 0.01
	graph.fly = true
	await ticks(2)
	assert_true(graph.is_fitting())
	assert_eq(crowd.get_positions()[0].y, 0.0)
	assert_gt(crowd.get_positions()[0].x, -45.0)
	await graph.fitted
	await ticks(2)
	assert_eq(crowd.get_positions()[0].y, 1.0)


func test_a_call_that_needs_the_curves_finishes_the_fit_with_every_edit_since():
	long_street()
	await ticks(5)
	graph.get_node("n299").position.x = 45.0
	graph.get_node("n100").free()
	assert_has(kinds(), "missing_target")
	assert_eq(graph.get_edge_points("n298", "n299")[-1], Vector3(45, 0, 0))
	assert_false(graph.is_fitting())


func test_nodes_and_the_graph_may_go_at_any_point_of_a_fit():
	long_street()
	for node in graph.get_children().slice(200, 260):
		await ticks(1)
		node.free()
	await graph.fitted
	assert_has(kinds(), "stranded_spawn")
	graph.queue_rebuild()
	await ticks(3)
	graph.reparent(self)
	await graph.fitted
	graph.queue_rebuild()
	await ticks(3)
	graph.free()
	await ticks(2)


func test_enemies_go_along_at_once_when_the_whole_graph_moves():
	long_street()
	await graph.fitted
	var crowd := add_crowd(0.001)
	crowd.spawn(1)
	graph.position.z = 20.0
	await ticks(2)
	assert_almost_eq(crowd.get_positions()[0].z, 20.0, 0.001)


func test_names_are_found_after_renames_and_moves_in_the_tree_or_out_of_it():
	var loose: FreerunRouteGraph = autofree(FreerunRouteGraph.new())
	for owner_graph in [graph, loose]:
		var folder := Node3D.new()
		owner_graph.add_node("camp", Vector3.ZERO).reparent(owner_graph, false)
		owner_graph.get_node("camp").name = "fort"
		folder.add_child(FreerunRouteNode.new())
		folder.get_child(0).name = "gate"
		owner_graph.add_child(folder)
		assert_true(owner_graph.link("fort", "gate"))
		assert_not_null(owner_graph.add_node("camp", Vector3.ONE))
		folder.free()
		assert_not_null(owner_graph.add_node("gate", Vector3.ONE))


func test_a_huge_wave_sets_off_over_some_ticks_and_is_cleared_once():
	diamond()
	var waves := FreerunWaveSpawner.new()
	waves.crowd = add_crowd()
	waves.difficulty = FreerunDifficulty.new()
	waves.difficulty.first_wave_size = 1000
	waves.difficulty.spawn_interval = 0.0
	world.add_child(waves)
	watch_signals(waves)
	waves.start()
	await ticks(2)
	assert_between(waves.crowd.get_count(), 1, 999)
	await ticks(70)
	assert_eq(waves.crowd.get_count(), 1000)
	waves.crowd.clear()
	await ticks(3)
	assert_signal_emit_count(waves, "wave_cleared", 1)


func test_bad_queued_spawns_are_refused_and_clear_forgets_the_rest():
	diamond()
	var crowd := add_crowd()
	crowd.queue_spawn(-1)
	assert_engine_error("count is -1")
	crowd.queue_spawn(1, 2.0)
	assert_engine_error("scatter is 2")
	crowd.queue_spawn(5)
	crowd.clear()
	await ticks(3)
	assert_eq(crowd.get_count(), 0)


func test_only_those_in_view_are_drawn_and_far_ones_with_fewer_triangles():
	graph.spread = 0.0
	chain([Vector3(0, 0, 50), Vector3(0, 0, -50)])
	var crowd := add_crowd(0.001)
	crowd.cast_shadows = false
	crowd.cull_to_view = true
	crowd.far_distance = 20.0
	crowd.spawn(1000, 1.0)
	var camera := Camera3D.new()
	world.add_child(camera)
	camera.make_current()
	for turn in [0.0, PI]:
		camera.rotation.y = turn
		await ticks(2)
		var depths := Array(crowd.get_positions()).map(func(at): return -at.z * cos(turn))
		var drawn := crowd.get_children(true).map(func(child): return child.multimesh)
		var near := depths.filter(func(depth): return depth > 0.0 and depth <= 20.0).size()
		assert_between(drawn[0].visible_instance_count, near, near + 70)
		var far := depths.filter(func(depth): return depth > 20.0).size()
		assert_eq(drawn[1].visible_instance_count, far)
		assert_lt(drawn[1].mesh.get_faces().size(), drawn[0].mesh.get_faces().size() / 5)
