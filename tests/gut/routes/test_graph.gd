extends "route_test.gd"


func test_a_sound_graph_has_no_problems():
	ground()
	diamond()
	assert_eq(graph.get_problems(), [])
	var end := graph.get_edge_points("fork", "left")[-1]
	assert_almost_eq(end, Vector3(-5, 0, -5), Vector3.ONE * 1e-4)


func test_each_mistake_is_reported_with_its_node():
	diamond()
	graph.add_node("lonely", Vector3(20, 0, 0))
	graph.add_node("alley", Vector3(9, 0, -9))
	graph.add_node("keep", Vector3(30, 0, 0), GOAL)
	graph.add_node("island", Vector3(40, 0, 0), SPAWN)
	graph.link("right", "alley")
	graph.link("left", "start")
	var holder := Node3D.new()
	graph.add_child(holder)
	holder.add_child(graph.get_node("keep").duplicate())
	graph.get_node("start").targets += [^"../nowhere"] as Array[NodePath]
	var found := {}
	for problem in graph.get_problems():
		found[problem.kind] = Array(problem.nodes)
		assert_string_contains(problem.message, problem.nodes[0])
		assert_eq(problem.severity, "error" if problem.kind == "stranded_spawn" else "warning")
	var wanted := {
		"stranded_spawn": ["island"],
		"unreachable_goal": ["keep"],
		"orphan": ["lonely"],
		"dead_end": ["alley"],
		"cycle": ["start", "fork", "left"],
		"duplicate_name": ["keep", "keep"],
		"missing_target": ["start"],
	}
	assert_eq(found, wanted)
	assert_eq(add_crowd().spawn(50).size(), 50, "the sound part is still walked")


func test_weights_set_the_odds():
	diamond()
	graph.link("fork", "left", 3.0)
	var crowd := add_crowd()
	var lefts := Array(crowd.spawn(800)).filter(
		func(id): return "left" in crowd.get_enemy(id).route
	)
	assert_between(lefts.size(), 560, 640)
	assert_true(graph.unlink("fork", "left"))
	assert_false(graph.unlink("fork", "left"))
	assert_eq(kinds(), ["orphan"])


func test_a_handle_sets_the_direction_in_the_nodes_own_space():
	diamond()
	graph.get_node("start").handle = Vector3.FORWARD
	graph.get_node("start").rotation.y = PI / 2
	var points := graph.get_edge_points("start", "fork")
	assert_gt(points[0].direction_to(points[1]).dot(Vector3.LEFT), 0.98)


func test_walkers_clear_the_walls_of_a_corner():
	ground()
	box(Vector3(0, 2, 1.5), Vector3(40, 4, 1))
	box(Vector3(11.5, 2, 0), Vector3(1, 4, 40))
	box(Vector3(-1, 2, -11), Vector3(20, 4, 20))
	chain([Vector3.ZERO, Vector3(10, 0, 0), Vector3(10, 0, -10)])
	assert_eq(kinds(), [])
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = CapsuleShape3D.new()
	query.shape.radius = graph.walker_radius
	query.shape.height = 1.6
	var crowd := add_crowd()
	crowd.spawn(1000, 1.0)
	var touching := 0
	var bounds := AABB(Vector3(3, 0, 0), Vector3.ZERO)
	for at in crowd.get_positions():
		query.transform.origin = at + Vector3.UP
		touching += world.get_world_3d().direct_space_state.intersect_shape(query).size()
		if at.x < 5.0:
			bounds = bounds.expand(at)
	assert_eq(touching, 0)
	assert_gt(bounds.size.z, 1.0, "they use most of the 1.2 m that is free")


func test_a_wall_blocks_an_edge_and_a_prop_does_not():
	ground()
	diamond()
	box(Vector3(0, 1, 2), Vector3.ONE * 2, RigidBody3D.new())
	box(Vector3(0, 1, 2), Vector3.ONE * 2, AnimatableBody3D.new())
	var wall := box(Vector3(-3, 1, -3), Vector3.ONE * 3)
	assert_eq(kinds(), ["blocked"])
	assert_string_contains(graph.get_problems()[0].message, "from `fork` to `left`")
	var crowd := add_crowd()
	for id in crowd.spawn(20):
		assert_has(crowd.get_enemy(id).route, "right")
	wall.free()
	graph.rebuild()
	assert_eq(kinds(), [])


func test_feet_follow_stairs_unless_flying():
	ground()
	for step in 10:
		box(Vector3(14 + step * 0.3, step * 0.2 + 0.1, 0), Vector3(20, 0.2, 6))
	chain([Vector3(0, 1, 0), Vector3(12, 3, 0)])
	assert_eq(kinds(), [])
	var crowd := add_crowd()
	crowd.spawn(300, 1.0)
	var worst := 0.0
	for at in crowd.get_positions():
		worst = Extremes.largest([worst, absf(at.y - clampf(ceilf((at.x - 4) / 0.3), 0, 10) * 0.2)])
	assert_lt(worst, 0.16)
	graph.fly = true
	assert_eq(graph.get_edge_points("n0", "n1")[0], Vector3(0, 1, 0))


func test_a_route_along_a_seam_stays_on_the_bridge():
	ground()
	for side in [-1, 1]:
		box(Vector3(0, 2.5, side * 2.001), Vector3(30, 1, 4))
	chain([Vector3(-9, 3.5, 0), Vector3(9, 3.5, 0)])
	assert_eq(kinds(), [])
	for at in graph.get_edge_points("n0", "n1"):
		assert_almost_eq(at.y, 3.0, 0.02)


func test_collision_that_arrives_late_is_seen():
	chain([Vector3(0, 1, 0), Vector3(12, 1, 0)])
	var crowd := add_crowd()
	crowd.spawn(1)
	var slab := CSGBox3D.new()
	slab.size = Vector3(40, 1, 40)
	slab.use_collision = true
	world.add_child(slab)
	await ticks(4)
	assert_almost_eq(crowd.get_positions()[0].y, 0.5, 0.01)


func test_a_saved_graph_loads_the_same():
	diamond()
	graph.link("fork", "left", 2.0)
	for node in graph.get_children():
		node.owner = graph
	var scene := PackedScene.new()
	scene.pack(graph)
	ResourceSaver.save(scene, "user://graph.tscn")
	var copy: FreerunRouteGraph = autofree(load("user://graph.tscn").instantiate())
	assert_eq(copy.get_edge_points("fork", "left"), graph.get_edge_points("fork", "left"))
	assert_eq(copy.get_node("fork").weights, graph.get_node("fork").weights)


func test_wrong_names_and_numbers_are_refused():
	diamond()
	assert_null(graph.add_node("fork", Vector3.ZERO))
	assert_engine_error("taken")
	assert_false(graph.link("fork", "moon"))
	assert_engine_error("moon")
	assert_false(graph.set_edge_open("gate", "fork", false))
	assert_engine_error("none leads")
	graph.link("fork", "left", NAN)
	graph.get_node("left").handle = Vector3(NAN, 0, 0)
	graph.walker_radius = NAN
	assert_eq(kinds(), ["bad_value", "bad_value"])
	for at in graph.get_edge_points("fork", "left"):
		assert_true(at.is_finite())


func test_a_map_builds_into_one_graph():
	graph.free()
	var builder := FreerunMapBuilder.new()
	var level := builder.build("res://tests/fixtures/routes/faults.map")
	assert_engine_error_count(7, "every problem but the blocked edge, which needs physics")
	world.add_child(level)
	var graphs := level.find_children("*", "FreerunRouteGraph")
	assert_eq(graphs.size(), 1)
	graph = graphs[0]
	var wanted := ["stranded_spawn", "unreachable_goal", "orphan", "dead_end", "cycle"]
	assert_eq(kinds(), wanted + ["duplicate_name", "missing_target", "blocked"])
	assert_string_contains(str(builder.get_problems()), "`island` reaches no goal")
	assert_eq(graph.get_node("camp").weights, PackedFloat32Array([3, 1]))
	assert_eq(graph.get_node("camp").handle, Vector3(0, 0, 2))
	assert_almost_eq(graph.get_edge_points("camp", "east")[0].y, 0.0, 0.001)
	assert_true(graph.is_edge_open("east", "main.gate"))
