extends "route_test.gd"

var walker: FreerunWalker


func before_each():
	super()
	walker = FreerunWalker.new()
	walker.walk_seconds = 1.0
	walker.variation_percent = 0.0
	watch_signals(walker)


func test_it_carries_its_scene_upright_to_the_goal():
	graph.spread = 0.0
	graph.fly = true
	chain([Vector3.ZERO, Vector3(5, 3, 0), Vector3(5, 9, -5)])
	graph.get_node("n1").handle = Vector3(0.001, 0, -0.001)
	walker.free_when_done = false
	var body := box(Vector3.UP, Vector3.ONE, AnimatableBody3D.new())
	body.reparent(walker, false)
	world.add_child(walker)
	await ticks(2)
	assert_eq(Array(walker.get_route()), ["n0", "n1", "n2"])
	var sharpest := 0.0
	var steps := 1
	while walker.is_walking():
		var before := walker.global_basis.z
		await ticks(1)
		steps += 1
		sharpest = Extremes.largest([sharpest, before.angle_to(walker.global_basis.z)])
		assert_almost_eq(walker.global_basis.y, Vector3.UP, Vector3.ONE * 1e-5)
	assert_almost_eq(steps * tick, 1.0, 1.5 * tick)
	assert_almost_eq(rad_to_deg(sharpest) / tick, walker.turn_rate, 0.5)
	assert_eq(walker.global_position, Vector3(5, 9, -5))
	await ticks(2)
	var where: Transform3D = PhysicsServer3D.body_get_state(
		body.get_rid(), PhysicsServer3D.BODY_STATE_TRANSFORM
	)
	assert_almost_eq(where.origin, Vector3(5, 10, -5), Vector3.ONE * 0.01)
	assert_signal_emit_count(walker, "spawned", 1)
	assert_signal_emit_count(walker, "reached_goal", 1)


func test_blades_wear_it_down():
	diamond()
	walker.health = 2.0
	walker.min_blade_speed = 1.0
	world.add_child(walker)
	await ticks(2)
	walker.take_blade_hit(Vector3.ONE, Vector3.UP, 0.5)
	assert_signal_not_emitted(walker, "hit")
	for i in 3:
		walker.take_blade_hit(Vector3.ONE, Vector3.UP, 5.0)
	assert_signal_emit_count(walker, "hit", 2)
	assert_signal_emitted_with_parameters(walker, "hit", [Vector3.ONE, Vector3.UP, 1.0])
	assert_signal_emit_count(walker, "died", 1)
	await ticks(2)
	assert_freed(walker)


func test_a_sleeper_needs_no_graph_and_turns_to_a_noise():
	graph.free()
	walker.autostart = false
	walker.alert_seconds = 0.6
	walker.position = Vector3(3, 1, 0)
	walker.rotation.y = 1.0
	world.add_child(walker)
	get_tree().call_group("freerun_listeners", "hear_noise", Vector3(8, 1, 0), 4.9)
	await ticks(3)
	assert_false(walker.is_alert())
	assert_almost_eq(walker.rotation.y, 1.0, 1e-5)
	get_tree().call_group("freerun_listeners", "hear_noise", Vector3(8, 1, 0), 5.1)
	assert_signal_emitted_with_parameters(walker, "alerted", [Vector3(8, 1, 0)])
	await ticks(2)
	assert_between(walker.rotation.y, 0.8, 0.99, "it turns from where it faced")
	await seconds(0.7)
	assert_almost_eq(-walker.global_basis.z, Vector3.RIGHT, Vector3.ONE * 1e-3)
	assert_eq(walker.position, Vector3(3, 1, 0))
	assert_signal_emit_count(walker, "calmed", 1)


func test_a_handler_can_send_it_round_again():
	diamond()
	walker.walk_seconds = 0.1
	walker.reached_goal.connect(walker.start)
	world.add_child(walker)
	await seconds(0.38)
	assert_signal_emit_count(walker, "reached_goal", 3)
	assert_true(walker.is_walking())


func test_signals_keep_their_order_when_a_handler_causes_more():
	diamond()
	world.add_child(walker)
	await ticks(2)
	var heard := []
	walker.hit.connect(func(_point, _normal, _damage): walker.start())
	walker.died.connect(func(): heard.append("died"))
	walker.spawned.connect(func(): heard.append("spawned"))
	walker.damage(1.0)
	assert_eq(heard, ["died", "spawned"])
	await ticks(2)
	assert_true(walker.is_walking(), "it was started again, so it is not freed")


func test_it_follows_a_change_to_the_graphs_properties():
	ground()
	chain([Vector3(0, 2, 0), Vector3(0, 2, -10)])
	world.add_child(walker)
	await ticks(10)
	assert_almost_eq(walker.position.y, 0.0, 0.01)
	graph.fly = true
	await seconds(0.6)
	assert_almost_eq(walker.position.y, 2.0, 0.01)


func test_a_broken_graph_gives_one_error():
	world.add_child(walker)
	await ticks(5)
	assert_engine_error("has no nodes")
	assert_false(walker.is_walking())
	walker.damage(-1.0)
	assert_engine_error("amount is -1")
