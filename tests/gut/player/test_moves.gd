extends "player_test.gd"
## Moves that a game writes.

var calls = []


## Does what its callables say.
class Scripted:
	extends FreerunMove
	var wants = func(): return true
	var drive = func(velocity): return velocity
	var calls = []

	func _wants_control():
		return wants.call()

	func _enter():
		calls.append("enter " + name)

	func _drive(velocity, _delta):
		return drive.call(velocity)

	func _exit():
		calls.append("exit " + name)


func add_move(move_name, drive = null, priority = 350):
	var move = Scripted.new()
	move.name = move_name
	move.priority = priority
	move.calls = calls
	if drive:
		move.drive = drive
	player.add_child(move)
	return move


func before_each():
	calls = []
	await super()


func test_the_highest_priority_drives_and_names_the_state():
	player.state_changed.connect(func(from, to): calls.append("%s to %s" % [from, to]))
	var timid = add_move("Timid", null, 299)
	await ticks(2)
	assert_eq([player.get_state(), timid.is_active()], [&"grounded", false])
	var low = add_move("LowCrawl")
	add_move("Twin")
	await ticks(2)
	var high = add_move("High", null, 351)
	high.state_name = &"soaring"
	await ticks(2)
	assert_eq([player.get_state(), low.is_active(), high.is_active()], [&"soaring", false, true])
	high.enabled = false
	await ticks(2)
	player.take_control()
	await ticks(2)
	var wanted = ["enter LowCrawl", "grounded to low_crawl", "exit LowCrawl", "enter High"]
	wanted += ["low_crawl to soaring", "exit High", "enter LowCrawl", "soaring to low_crawl"]
	assert_eq(calls, wanted + ["exit LowCrawl", "low_crawl to external"])


func test_gravity_and_steering_go_on_unless_the_move_says_not():
	var move = add_move("Float")
	for case in [[1.0, true, Vector3(0, -4.9, -5)], [0.5, false, Vector3(0, -2.45, 0)]]:
		move.gravity_scale = case[0]
		move.steering = case[1]
		player.teleport(Transform3D(Basis(), Vector3(0, 50, 0)))
		player.inject_input({"move": Vector2(0, 1)})
		await seconds(0.5)
		assert_near(player.linear_velocity, case[2], 0.01)


func test_it_follows_steps_and_is_stopped_by_walls():
	add_box(Vector3(0, 0, -6), Vector3(4, 0.5, 6))
	var wall = add_box(Vector3(0, 2, -8.5), Vector3(4, 4, 1))
	watch_signals(player)
	add_move("Charge", func(_velocity): return Vector3(0, 0, -30))
	await seconds(0.6)
	assert_near(player.global_position, Vector3(0, 0.25, -7.67), 0.01)
	assert_signal_emit_count(player, "collided", 1)
	assert_eq(get_signal_parameters(player, "collided")[0], wall)
	assert_signal_not_emitted(player, "landed")
	assert_eq(player.get_fade(), 0.0)


func test_ropes_and_comfort_still_act():
	player.settings.speed_limit = 0.25
	player.get_grapple(1).attach(Vector3(0, 0, 8), null)
	player.get_grapple(1).rope_length = 20.0
	add_move("Rocket", func(velocity): return velocity + Vector3.UP * 3.0)
	await seconds(1.0)
	assert_almost_eq(player.linear_velocity.length(), 10.0, 0.01, "the player's own limit")
	var vignette = player.get_node("%Vignette").find_children("*", "MeshInstance3D", true, false)
	assert_true(vignette[0].visible)
	await seconds(3.0)
	assert_between(player.global_position.distance_to(Vector3(0, 0, 8)), 18.0, 20.0)


func test_a_move_that_outranks_a_climb_lets_go_of_the_hold():
	add_box(Vector3(0, 5, -1), Vector3(4, 10, 1)).add_to_group(&"freerun_climbable")
	var move = add_move("Blast", func(_velocity): return Vector3.BACK, 499)
	player.inject_input({"right_grip": true})
	await ticks(5)
	assert_eq(player.get_state(), &"climb")
	move.priority = 600
	await ticks(3)
	assert_eq([player.get_state(), player.get_hand(1).is_gripping()], [&"blast", false])


func test_a_script_may_push_launch_and_move_its_player():
	var actions = [
		[func(): player.apply_central_impulse(Vector3.RIGHT * 140.0), Vector3(2, 0, 0), 0.0],
		[func(): player.launch(Vector3.UP * 3.0), Vector3(0, 3, 0), 0.0],
		[func(): player.teleport(Transform3D(Basis(), Vector3(0, 9, 30))), Vector3.ZERO, 30.0],
		[func(): player.shift_origin(Vector3(0, 0, -20)), Vector3.ZERO, -20.0],
		[func(): player.global_position.z += 7.0, Vector3.ZERO, 7.0],
	]
	var move = add_move("Meddler")
	move.gravity_scale = 0.0
	for action in actions:
		player.teleport(Transform3D(Basis(), Vector3(0, 9, 0)))
		await ticks(2)
		move.drive = func(velocity):
			move.drive = func(same): return same
			action[0].call()
			return velocity
		await ticks(3)
		assert_near(player.linear_velocity, action[1], 0.001)
		assert_almost_eq(player.global_position.z, action[2], 0.001)
		assert_almost_eq(player.get_head_transform().origin.z, action[2], 0.001)


func test_a_launch_before_any_move_has_driven_leaves_the_ground():
	var pad = add_move("Pad")
	pad.wants = func():
		pad.wants = func(): return false
		player.launch(Vector3.UP * 4.9)
		return false
	await seconds(0.5)
	assert_almost_eq(player.global_position.y, 1.2, 0.02)


func test_a_script_may_remove_itself_the_floor_or_its_player():
	var removals = [
		func(move): player.remove_child(autofree(move)),
		func(move): move.queue_free(),
		func(_move): player.get_ground_body().free(),
		func(_move): level.remove_child(autofree(player)),
	]
	for removal in removals:
		var move = add_move("Leaver")
		move.wants = func():
			move.wants = func(): return false
			removal.call(move)
			return true
		await ticks(4)
		assert_ne(player.get_state(), &"leaver" if player.is_inside_tree() else &"")
	assert_eq(get_errors(), [])


func test_a_wrong_result_is_named_once_and_changes_nothing():
	for result in [null, 3.0, Vector3(NAN, 0, 0)]:
		var move = add_move("Faulty", func(_velocity): return result)
		await ticks(5)
		assert_eq(player.global_position, Vector3.ZERO)
		assert_engine_error("_drive must return a finite Vector3")
		move.free()
	add_move("Vague").wants = func(): return "yes"
	await ticks(5)
	assert_eq(player.get_state(), &"grounded")
	assert_engine_error("_wants_control must return true or false")
