extends "route_test.gd"

var crowd: FreerunCrowd
var log_of_signals: Array


func before_each():
	super()
	crowd = add_crowd()
	log_of_signals = []


func street(speed := 1.0) -> void:
	graph.spread = 0.0
	chain([Vector3.ZERO, Vector3(0, 0, -20)])
	crowd.fixed_speed = speed


func test_speed_is_even_over_a_long_edge_and_a_short_one():
	ground()
	chain([Vector3.ZERO, Vector3(9, 0, 0), Vector3(9, 0, 1)])
	crowd.fixed_speed = 4.0
	crowd.spawn(20)
	await ticks(1)
	var before := crowd.get_positions()
	var worst := 0.0
	var steps := 0
	while true:
		await ticks(1)
		var now := crowd.get_positions()
		if now.size() < 20:
			break
		for i in 20:
			worst = Extremes.largest(
				[worst, absf(now[i].distance_to(before[i]) / tick / 4.0 - 1.0)]
			)
		before = now
		steps += 1
	assert_gt(steps, 200)
	assert_lt(worst, 0.01)


func test_walks_take_walk_seconds_give_or_take_the_variation():
	diamond()
	crowd.walk_seconds = 2.0
	await ticks(1)
	var start := Engine.get_physics_frames()
	crowd.reached_goal.connect(
		func(_id, _at): log_of_signals.append((Engine.get_physics_frames() - start + 1) * tick)
	)
	crowd.spawn(200)
	await seconds(2.3)
	assert_eq(log_of_signals.size(), 200)
	assert_between(Extremes.smallest(log_of_signals), 1.8 - tick, 1.85)
	assert_between(Extremes.largest(log_of_signals), 2.15, 2.2 + tick)
	assert_eq(crowd.get_count(), 0)


func test_a_seed_repeats_and_another_differs():
	diamond()
	var runs := []
	for value in [5, 5, 6]:
		var other := add_crowd()
		other.seed = value
		other.spawn(30, 1.0)
		runs.append(other.get_positions())
	assert_eq(runs[0], runs[1])
	assert_ne(runs[0], runs[2])


func test_ids_outlast_the_deaths_of_others():
	street()
	watch_signals(crowd)
	var ids := crowd.spawn(5, 1.0)
	assert_signal_emit_count(crowd, "spawned", 5)
	var last := crowd.get_enemy(ids[4])
	assert_true(crowd.damage(ids[0], 1.0))
	assert_false(crowd.has_enemy(ids[0]))
	assert_eq(crowd.get_enemy(ids[0]), {})
	assert_eq(crowd.get_enemy(ids[4]), last)
	assert_eq(crowd.get_positions()[crowd.get_ids().find(ids[4])], last.position)
	crowd.clear()
	assert_eq(crowd.spawn(1)[0], 6)


func test_health_runs_out_once():
	street()
	crowd.health = 2.5
	var id := crowd.spawn(1)[0]
	watch_signals(crowd)
	for i in 4:
		assert_eq(crowd.damage(id, 1.0), i < 3)
	assert_signal_emit_count(crowd, "hit", 3)
	assert_signal_emit_count(crowd, "died", 1)
	assert_signal_emitted_with_parameters(crowd, "died", [id, Vector3.ZERO])


func test_rays_and_spheres_find_enemies():
	street()
	var id := crowd.spawn(1)[0]
	var hit := crowd.intersect_ray(Vector3(4, 1, 0), Vector3(-4, 1, 0))
	assert_eq(hit.id, id)
	assert_almost_eq(hit.position, Vector3(0.4, 1, 0), Vector3.ONE * 1e-4)
	assert_almost_eq(hit.normal, Vector3.RIGHT, Vector3.ONE * 1e-4)
	assert_almost_eq(hit.fraction, 0.45, 1e-4)
	assert_eq(crowd.intersect_ray(Vector3(4, 2, 0), Vector3(-4, 2, 0)), {})
	assert_eq(crowd.intersect_ray(Vector3(4, 2, 0), Vector3(-4, 2, 0), 0.3).id, id)
	assert_eq(crowd.intersect_sphere(Vector3(1, 1, 0), 0.61), PackedInt64Array([id]))
	assert_eq(crowd.intersect_sphere(Vector3(1, 1, 0), 0.59), PackedInt64Array())


func test_a_noise_turns_and_hurries_those_in_its_radius():
	street()
	var far := crowd.spawn(1)[0]
	await seconds(3.0)
	var near := crowd.spawn(1)[0]
	watch_signals(crowd)
	for i in 2:
		get_tree().call_group("freerun_listeners", "hear_noise", Vector3(0, 0, 2), 2.5)
	assert_signal_emit_count(crowd, "alerted", 1)
	assert_signal_emitted_with_parameters(crowd, "alerted", [near, Vector3(0, 0, 2)])
	await seconds(0.7)
	assert_almost_eq(crowd.get_enemy(near).facing.z, 1.0, 0.01)
	assert_almost_eq(crowd.get_enemy(near).velocity.length(), 1.5, 0.01)
	assert_almost_eq(crowd.get_enemy(far).velocity.length(), 1.0, 0.01)
	assert_false(crowd.get_enemy(far).alert)


func test_enemies_reroute_round_a_closed_edge_and_wait_when_all_are():
	diamond()
	crowd.fixed_speed = 10.0
	var ids := crowd.spawn(20)
	graph.set_edge_open("left", "gate", false)
	graph.set_edge_open("right", "gate", false)
	assert_false(graph.is_edge_open("left", "gate"))
	await seconds(1.0)
	for at in crowd.get_positions():
		assert_lt(at.length(), 1.01, "waits at the fork")
	assert_eq(crowd.spawn(1).size(), 0)
	assert_engine_error("closed edge")
	graph.set_edge_open("right", "gate", true)
	await ticks(2)
	for id in ids:
		assert_eq(Array(crowd.get_enemy(id).route), ["start", "fork", "right", "gate"])
	await seconds(2.0)
	assert_eq(crowd.get_count(), 0)


func test_an_empty_or_broken_graph_gives_an_error_and_no_enemies():
	assert_eq(crowd.spawn(3).size(), 0)
	assert_engine_error("has no nodes")
	graph.add_node("camp", Vector3.ZERO, SPAWN)
	assert_eq(crowd.spawn(3).size(), 0)
	assert_engine_error("role goal")
	graph.add_node("gate", Vector3.ONE, GOAL)
	assert_eq(crowd.spawn(3).size(), 0)
	assert_engine_error("`camp` reaches no goal")
	graph.free()
	assert_null(crowd.graph)
	assert_eq(crowd.spawn(3).size(), 0)
	assert_engine_error("`graph` is not set")
	assert_eq(crowd.get_positions().size(), 0)


func test_bad_arguments_are_refused():
	street()
	var id := crowd.spawn(1)[0]
	crowd.spawn(-1)
	assert_engine_error("count is -1")
	crowd.spawn(1 << 40)
	assert_engine_error("at most")
	crowd.spawn(1, NAN)
	assert_engine_error("scatter is NaN")
	crowd.damage(id, NAN)
	assert_engine_error("amount is NaN")
	crowd.fixed_speed = 0.0
	crowd.walk_seconds = 0.0
	crowd.spawn(1)
	assert_engine_error("walk_seconds is 0")
	for bad in [NAN, INF, -INF]:
		assert_eq(crowd.intersect_ray(Vector3.ONE * bad, Vector3.ZERO), {})
		assert_eq(crowd.intersect_sphere(Vector3.ONE * bad, 1.0).size(), 0)
		crowd.hear_noise(Vector3.ONE * bad, bad)
		crowd.hear_noise(Vector3.ONE, bad)
		for property in ["turn_rate", "hurry", "stride", "hit_radius", "alert_seconds"]:
			crowd.set(property, bad)
		await ticks(2)
	assert_eq(crowd.get_count(), 1)
	assert_true(crowd.get_enemy(id).position.is_finite())
	assert_true(crowd.get_enemy(id).facing.is_normalized())


func test_handlers_may_call_back():
	street(100.0)
	crowd.spawned.connect(func(id): crowd.damage(id, float(id % 2)))
	crowd.died.connect(func(_id, _at): crowd.spawn(1))
	crowd.reached_goal.connect(func(id, _at): log_of_signals.append([id, crowd.get_count()]))
	crowd.reached_goal.connect(func(_id, _at): crowd.queue_free())
	crowd.spawn(1)
	await seconds(0.3)
	assert_eq(log_of_signals, [[2, 0]])
	assert_freed(crowd)


func test_a_script_with_its_own_callbacks_breaks_nothing():
	var script := GDScript.new()
	script.source_code = (
		"extends FreerunCrowd\nfunc _ready() -> void: spawn(2)\n"
		+ "func _physics_process(_delta: float) -> void: get_count()"
	)
	script.reload()
	street()
	var scripted: FreerunCrowd = script.new()
	world.add_child(scripted)
	await seconds(0.5)
	assert_lt(scripted.get_positions()[1].z, -0.1, "it found the only graph, and walks")


func test_enemies_outlive_an_edit_of_the_graph_and_the_graph_itself():
	street(10.0)
	var id := crowd.spawn(1)[0]
	await seconds(0.5)
	graph.get_node("n1").position.x = 2.0
	await seconds(0.5)
	assert_almost_eq(crowd.get_enemy(id).position, Vector3(1, 0, -10), Vector3.ONE * 0.3)
	graph.free()
	watch_signals(crowd)
	await seconds(1.2)
	assert_signal_emitted_with_parameters(crowd, "reached_goal", [id, Vector3(2, 0, -20)])


func test_one_multimesh_draws_them_with_custom_data():
	street()
	crowd.health = 2.0
	crowd.position = Vector3(5, 5, 5)
	crowd.mesh_transform = Transform3D.IDENTITY.translated(Vector3.UP)
	var id := crowd.spawn(300, 1.0)[0]
	crowd.hear_noise(crowd.get_enemy(id).position + Vector3.RIGHT * 50, 100.0)
	await seconds(0.5)
	crowd.damage(id, 1.0)
	await ticks(2)
	assert_eq(crowd.get_child_count(), 0)
	assert_eq(crowd.get_child_count(true), 1)
	var drawn: MultiMeshInstance3D = crowd.get_child(0, true)
	assert_eq(drawn.global_transform, Transform3D.IDENTITY)
	assert_eq(drawn.multimesh.visible_instance_count, crowd.get_count())
	assert_not_null(drawn.multimesh.mesh.surface_get_material(0).next_pass)
	var floats := drawn.multimesh.buffer.slice(crowd.get_ids().find(id) * 16)
	var enemy := crowd.get_enemy(id)
	var near := Vector3.ONE * 0.03
	assert_almost_eq(Vector3(floats[3], floats[7], floats[11]), enemy.position + Vector3.UP, near)
	assert_almost_eq(-Vector3(floats[2], floats[6], floats[10]), Vector3.RIGHT, near)
	assert_eq(floats[13], 1.0, "alert")
	assert_between(floats[14], 0.8, 0.99, "flash")
	assert_true(drawn.multimesh.custom_aabb.has_point(enemy.position))
