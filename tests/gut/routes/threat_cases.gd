extends "res://tests/gut/player/grab_fixture.gd"
## What crowds and walkers must do alike. The player is tracked, with synthetic motion and noise.

const HEAD = Vector3(0, 1.65, -0.2)

var graph: FreerunRouteGraph
var behavior: FreerunBehavior
## The crowd, or the walker that was added last.
var enemy: Node3D
var heard: Array


func before_each():
	await super()
	behavior = FreerunBehavior.new()
	heard = []
	put_hand(1, Vector3(0.6, 0.9, 0.1))
	put_hand(0, Vector3(-0.6, 0.9, 0.1))


## Each kind of enemy has its own of these four.
func add_enemy(_speed):
	pass


func feet_of_all():
	return []


func is_alert():
	return false


func shoot(_point, _amount, _impulse):
	pass


func feet():
	return feet_of_all()[0]


func add_route(from, to):
	graph = FreerunRouteGraph.new()
	graph.spread = 0.0
	level.add_child(graph)
	graph.add_node("spawn", from, FreerunRouteNode.ROLE_SPAWN)
	graph.add_node("goal", to, FreerunRouteNode.ROLE_GOAL)
	graph.link("spawn", "goal")


## Sets up an enemy's node, and notes its signals in `heard`, without a crowd's ids.
func equip(node, speed):
	enemy = node
	node.behavior = behavior
	node.fixed_speed = speed
	node.health = 9.0
	for event in ["alerted", "winding_up", "struck", "weak_point_hit", "prop_hit", "hit"]:
		node.connect(event, note.bind(event))


func note(...arguments):
	heard.append([arguments[-1]] + arguments.slice(int(enemy is FreerunCrowd), -1))


func all_heard(event):
	return (
		heard.filter(func(entry): return entry[0] == event).map(func(entry): return entry.slice(1))
	)


## It stands ahead of the player, and faces them.
func face_player(distance):
	add_route(Vector3(0, 0, -distance), Vector3(0, 0, 20))
	add_enemy(0.001)


func until_heard(event, limit):
	for tick in limit * 90:
		if all_heard(event).is_empty():
			await ticks(1)


## Moves the head as a person does, in 0.35 s and with a tremor.
func move_head(by):
	var noise = RandomNumberGenerator.new()
	noise.seed = 1
	for tick in 32:
		var tremor = Vector3(noise.randfn(), noise.randfn(), noise.randfn()) * 0.001
		put(devices.head, Transform3D(Basis(), HEAD + by * smoothstep(0, 31, tick) + tremor))
		await ticks(1)


## What a blow does to a player who reacts a quarter of a second into the wind-up.
func outcome(react):
	behavior.sight_range = 9.0
	behavior.strike_reach = 2.2
	face_player(1.9)
	await until_heard("winding_up", 1)
	await seconds(0.25)
	await react.call()
	await until_heard("struck", 1)
	return all_heard("struck")[0][0]


func test_with_a_behavior_that_is_all_off_it_walks_through_the_player():
	add_route(Vector3(0, 0, -3), Vector3(0, 0, 20))
	add_enemy(4.0)
	enemy.set("collision_layer", 0)
	await seconds(1.5)
	assert_near(feet(), Vector3(0, 0, 3), 0.1)
	assert_eq(heard, [])


func test_it_sees_past_a_prop_but_not_through_a_door():
	behavior.sight_range = 9.0
	add_prop(Vector3(0, 1.5, -5), Vector3.ONE)
	face_player(8.0)
	var door = add_box(Vector3(0, 1.5, -3), Vector3(2, 3, 0.1), AnimatableBody3D.new())
	await seconds(0.6)
	assert_false(is_alert())
	door.position.x = 3.0
	await seconds(0.3)
	assert_eq(all_heard("alerted").size(), 1)
	assert_near(all_heard("alerted")[0][0], player.get_head_transform().origin, 0.12)


func test_it_turns_back_for_the_player_leaves_its_route_and_goes_back_to_it():
	behavior.hunt_speed = 5.0
	add_route(Vector3(-6, 0, -4), Vector3(40, 0, -4))
	add_enemy(8.0)
	await seconds(2.0)
	enemy.alert_seconds = 4.0
	enemy.hear_noise(Vector3.ZERO, 50.0)
	await seconds(3.9)
	assert_between(feet().distance_to(player.global_position), 0.7, 1.3)
	var before = feet()
	var longest = 0.0
	for tick in 270:
		await ticks(1)
		longest = Extremes.largest([longest, feet().distance_to(before)])
		before = feet()
	assert_lt(longest * 90, 9.0)
	assert_almost_eq(feet().z, -4.0, 0.05)
	assert_gt(feet().x, 8.0)


func test_a_hunter_stops_at_a_fence_that_it_can_see_over():
	behavior.hunt_speed = 5.0
	behavior.sight_range = 20.0
	behavior.sight_angle = 360.0
	add_box(Vector3(0, 0.4, -2), Vector3(60, 0.8, 0.04))
	add_route(Vector3(-4, 0, -5), Vector3(40, 0, -5))
	add_enemy(1.0)
	await seconds(3.0)
	assert_between(feet().z, -3.1, -2.4)
	assert_almost_eq(feet().y, 0.0, 0.01)


func test_a_blow_lands_on_a_player_who_only_sways():
	assert_eq(await outcome(move_head.bind(Vector3(0.06, -0.03, 0))), &"head")
	assert_eq(heard.map(func(entry): return entry[0]), ["alerted", "winding_up", "struck"])


func test_a_real_duck_avoids_it():
	assert_eq(await outcome(move_head.bind(Vector3(0, -0.5, -0.1))), &"missed")


func test_a_real_sidestep_avoids_it():
	assert_eq(await outcome(move_head.bind(Vector3(0.45, 0, 0))), &"missed")


func test_a_sword_parries_it_and_the_hand_feels_that():
	watch_signals(hand)
	assert_eq(await outcome(move_hand.bind(Vector3(0.1, 1.25, -0.55), 0.25)), &"parried")
	await ticks(2)
	assert_eq(get_signal_parameters(hand, "vibrated")[0], 1.0)


func test_a_shield_parries_it_only_when_raised():
	await move_hand(Vector3(0.1, 0.8, -0.5), 0.2)
	var shield = add_prop(Vector3(0.1, 0.8, -0.57), Vector3(0.5, 0.5, 0.04))
	await ticks(2)
	await squeeze(1.0)
	assert_eq(hand.get_grabbed(), shield)
	assert_eq(await outcome(func(): pass), &"head")
	heard.clear()
	await move_hand(Vector3(0.1, 1.45, -0.5), 0.3)
	await until_heard("struck", 2)
	assert_eq(all_heard("struck")[0][0], &"parried")


func test_a_solid_one_stops_a_running_player():
	behavior.solid = true
	face_player(4.0)
	enemy.hurry = 1.0
	var nearest = INF
	devices.hands[0].set_input("primary", Vector2(0, 1))
	for tick in 120:
		await ticks(1)
		nearest = Extremes.smallest([nearest, feet().distance_to(player.global_position)])
	assert_between(nearest, 0.66, 0.8)


func test_a_solid_one_goes_round_a_player_who_stands_and_moves_them_nowhere():
	behavior.solid = true
	add_route(Vector3(0.05, 0, -4), Vector3(0.05, 0, 20))
	add_enemy(2.0)
	var start = player.global_position
	await seconds(5.0)
	assert_gt(feet().z, 2.5)
	assert_near(player.global_position, start, 0.01)


func test_those_that_set_off_together_draw_apart():
	behavior.spacing = 1.0
	add_route(Vector3(-9, 0, -9), Vector3(40, 0, -9))
	for count in 6:
		add_enemy(2.0)
	await seconds(4.0)
	var all = feet_of_all()
	for one in 6:
		for other in one:
			assert_gt(all[one].distance_to(all[other]), 0.85)


func test_a_thrown_prop_and_a_fast_bullet_each_hit_once_and_a_rolling_one_does_not():
	behavior.prop_mask = 1
	behavior.mass = 60.0
	face_player(9.0)
	await ticks(3)
	var start = feet()
	var brick = add_prop(start + Vector3(-2, 1, 0), Vector3.ONE * 0.2)
	brick.mass = 8.0
	brick.linear_velocity = Vector3.RIGHT * 12.0
	await seconds(0.45)
	assert_eq(all_heard("prop_hit").map(func(entry): return entry[0]), [brick])
	assert_almost_eq(all_heard("prop_hit")[0][1], 12.0, 0.5)
	assert_lt(brick.linear_velocity.x, 3.0)
	assert_between(feet().x - start.x, 0.1, 0.35)
	brick.free()
	for speed in [2.0, 150.0]:
		var bullet = add_prop(feet() + Vector3(0, 1, -0.6 - speed / 30), Vector3.ONE * 0.02)
		bullet.mass = 0.01
		bullet.linear_velocity = Vector3.BACK * speed
		await seconds(0.3)
		assert_eq(all_heard("hit").size(), 1 if speed < 3.0 else 2)
		bullet.free()


func test_a_shot_knocks_it_back_and_a_weak_point_is_named():
	behavior.mass = 80.0
	face_player(9.0)
	var nape = FreerunWeakPoint.new()
	nape.name = "Nape"
	nape.position = Vector3(0, 1.5, 0.4)
	nape.damage_factor = 3.0
	enemy.add_child(nape)
	await ticks(3)
	var start = feet()
	shoot(start + Vector3(0, 1.5, 0.4), 0.5, Vector3.ZERO)
	shoot(start + Vector3(0, 1.5, -0.4), 0.5, Vector3.RIGHT * 480.0)
	assert_eq(heard.map(func(entry): return entry[0]), ["hit", "weak_point_hit", "hit"])
	assert_eq(all_heard("hit").map(func(entry): return entry[2]), [0.5, 1.5])
	assert_eq(all_heard("weak_point_hit")[0][0], &"Nape")
	await seconds(0.5)
	assert_between(feet().x - start.x, 0.7, 1.0)
	shoot(Vector3.INF, 1.0, Vector3.ZERO)
	assert_engine_error("point is")


func test_any_value_of_a_behavior_and_a_player_who_leaves_break_nothing():
	behavior.hunt_speed = 3.0
	face_player(3.0)
	enemy.alert_seconds = 99.0
	enemy.hear_noise(Vector3.ZERO, 9.0)
	for value in [NAN, INF, -1.0, 1e-30, 1.0]:
		for property in ClassDB.class_get_property_list("FreerunBehavior", true):
			if property.type == TYPE_FLOAT:
				behavior.set(property.name, value)
		shoot(feet(), 0.0, Vector3.ONE * 1e30)
		await seconds(0.25)
		assert_lt(feet().length(), 60.0)
	player.free()
	await seconds(0.25)
	enemy.behavior = null
	await seconds(0.25)
	assert_lt(feet().length(), 60.0)
