extends "res://tests/gut/player/player_test.gd"
## The player against enemies, with synthetic hand motion.

const HEAD = Transform3D(Basis(), Vector3(0, 1.65, 0))
const HAND = Vector3(0.1, 1.3, -0.4)

var graph: FreerunRouteGraph
var crowd: FreerunCrowd


## One enemy, who sets off from `from` along X.
func add_enemy(from: Vector3, speed := 0.001) -> int:
	graph = FreerunRouteGraph.new()
	graph.spread = 0.0
	level.add_child(graph)
	graph.add_node("spawn", from, FreerunRouteNode.ROLE_SPAWN)
	graph.add_node("goal", from + Vector3.RIGHT * 3, FreerunRouteNode.ROLE_GOAL)
	graph.link("spawn", "goal")
	crowd = FreerunCrowd.new()
	crowd.fixed_speed = speed
	crowd.hurry = 1.0
	level.add_child(crowd)
	var id := crowd.spawn(1)[0]
	watch_signals(crowd)
	return id


func add_sleeper(at: Vector3) -> FreerunWalker:
	var sleeper := FreerunWalker.new()
	sleeper.autostart = false
	sleeper.free_when_done = false
	add_box(at, Vector3(0.6, 4, 0.6), sleeper)
	watch_signals(sleeper)
	return sleeper


func point_hand(yaw: float, trigger := false) -> void:
	var pose := Transform3D(Basis(Vector3.UP, yaw), HAND)
	player.inject_input({"head": HEAD, "right_hand": pose, "right_trigger": trigger})


## From the right to the left, through straight ahead.
func slash() -> void:
	point_hand(-1.5)
	await seconds(0.6)
	for step in 25:
		point_hand(lerpf(-1.5, 1.5, step / 24.0))
		await ticks(1)
	await seconds(0.2)


func hook_enemy() -> FreerunGrapple:
	point_hand(0.0)
	await seconds(0.2)
	point_hand(0.0, true)
	await seconds(0.3)
	var grapple := player.get_grapple(1)
	assert_true(grapple.is_attached())
	watch_signals(grapple)
	return grapple


func test_one_slash_is_one_hit_and_two_kill():
	var id := add_enemy(Vector3(0.1, 0, -1.5))
	crowd.blade_damage = 0.5
	await slash()
	assert_signal_emit_count(crowd, "hit", 1)
	assert_eq(crowd.get_enemy(id).health, 0.5)
	var point: Vector3 = get_signal_parameters(crowd, "hit")[1]
	assert_almost_eq(point.distance_to(Vector3(0.1, point.y, -1.5)), crowd.hit_radius, 0.01)
	await slash()
	assert_signal_emit_count(crowd, "died", 1)
	assert_false(crowd.has_enemy(id))


func test_a_slash_misses_an_enemy_out_of_reach():
	add_enemy(Vector3(0.1, 0, -2.5))
	await slash()
	assert_signal_not_emitted(crowd, "hit")


func test_a_slash_kills_a_walker():
	var sleeper := add_sleeper(Vector3(0.1, 0, -1.5))
	await slash()
	assert_signal_emit_count(sleeper, "died", 1)


func test_the_rope_follows_an_enemy_and_lets_go_when_it_dies():
	var id := add_enemy(Vector3(-0.3, 0, -8), 1.0)
	var grapple := await hook_enemy()
	var before: Vector3 = grapple.get_rope_path()[0]
	var on_body: Vector3 = before - crowd.get_enemy(id).position
	await seconds(1.0)
	assert_near(grapple.get_rope_path()[0], before + Vector3.RIGHT, 0.02)
	assert_near(grapple.get_rope_path()[0] - crowd.get_enemy(id).position, on_body, 0.02)
	crowd.damage(id, 1.0)
	await ticks(3)
	assert_false(grapple.is_attached())
	assert_signal_emit_count(grapple, "released", 1)


func test_the_rope_lets_go_at_the_goal():
	add_enemy(Vector3(-0.3, 0, -8), 1.0)
	var grapple := await hook_enemy()
	await seconds(2.7)
	assert_signal_emit_count(crowd, "reached_goal", 1)
	assert_signal_emit_count(grapple, "released", 1)


func test_the_rope_lets_go_when_the_crowd_is_freed():
	add_enemy(Vector3(0.1, 0, -8))
	var grapple := await hook_enemy()
	crowd.free()
	await ticks(3)
	assert_false(grapple.is_attached())


func test_running_alerts_those_in_earshot_and_creeping_does_not():
	var id := add_enemy(Vector3(6, 0, -3))
	var near := add_sleeper(Vector3(-6, 0, -3))
	var far := add_sleeper(Vector3(-30, 0, 0))
	watch_signals(player)
	player.inject_input({"move": Vector2(0, 0.3)})
	await seconds(2.0)
	assert_signal_emitted(player, "noise_made")
	assert_false(crowd.get_enemy(id).alert or near.is_alert())
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.8)
	assert_signal_emit_count(crowd, "alerted", 1)
	assert_signal_emit_count(near, "alerted", 1)
	assert_signal_not_emitted(far, "alerted")
	assert_lt(crowd.get_enemy(id).facing.x, -0.5, "it has turned to the player")


func test_a_route_is_fitted_through_a_player_who_stands_on_it():
	add_enemy(Vector3(-1.5, 0, 0.012), 3.0)
	assert_eq(graph.get_problems(), [])
	var highest := 0.0
	for tick in 70:
		await ticks(1)
		highest = Extremes.largest([highest, crowd.get_positions()[0].y])
	assert_almost_eq(highest, 0.0, 0.005)
