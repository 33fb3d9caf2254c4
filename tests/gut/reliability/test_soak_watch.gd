extends "res://tests/gut/player/player_test.gd"
## The soak's judges see each fault that is planted for them.

const ErrorWatch = preload("res://tests/soak/error_watch.gd")
const MemoryWatch = preload("res://tests/soak/memory_watch.gd")
const SpeedWatch = preload("res://tests/soak/speed_watch.gd")
const Tally = preload("res://tests/soak/tally.gd")
const Watch = preload("res://tests/soak/watch.gd")

var watch
var prop


func before_each():
	await super()
	add_box(Vector3(5, 2, 0), Vector3(2, 4, 8))
	for body in level.find_children("*", "StaticBody3D", false, false):
		body.collision_layer |= Watch.SOLID | Watch.GROUND
	prop = add_box(Vector3(0, 0.5, 9), Vector3.ONE, RigidBody3D.new())
	player.take_control()
	await ticks(2)
	watch = Watch.new(player, true, [prop] as Array[RigidBody3D])
	assert_eq(watch.fault(), "")


## The verdicts of this tick and the next.
func two_verdicts():
	return watch.fault() + watch.fault()


func test_inside_a_wall():
	player.position.x = 5
	assert_string_starts_with(watch.fault(), "inside")


func test_inside_a_wall_while_tilted():
	player.position = Vector3(2.7, 2, 0)
	assert_eq(watch.fault(), "")
	player.rotation.z = -PI / 2
	assert_string_starts_with(watch.fault(), "inside")


func test_through_a_wall():
	player.position.x = 8
	assert_string_starts_with(two_verdicts(), "passed through")


func test_a_respawn_that_is_signalled_a_tick_late_is_no_fault():
	player.position.x = 8
	assert_eq(watch.fault(), "")
	player.teleported.emit()
	assert_eq(watch.fault(), "")


func test_under_the_floor():
	player.position.y = -9
	watch.forget_path()
	assert_string_starts_with(watch.fault(), "under")


func test_off_the_edge_is_no_fault():
	player.position.x = -150
	assert_eq([two_verdicts(), watch.is_outside], ["", true])


func test_a_body_that_is_not_finite():
	for body in [player, player.get_hand(0), player.get_hand(1), prop]:
		body.linear_velocity.x = NAN
		assert_eq(watch.fault(), "%s is not finite" % body.name)
		body.linear_velocity = Vector3.ZERO


func test_an_enemy_that_is_not_finite():
	assert_eq(Watch.enemy_fault([Vector3.ONE]), "")
	assert_string_ends_with(Watch.enemy_fault([Vector3.ONE, Vector3(0, NAN, 0)]), "not finite")


## Swings for a while with no fault, and then gains `share` more speed. Returns the verdict on that.
func swing_and_gain(share, hand_speed = 0.0):
	var speed_watch = SpeedWatch.new(player)
	player.return_control()
	player.position.y = 20
	player.get_grapple(1).attach(Vector3(-8, 26, 0), null)
	for tick in 60:
		await ticks(1)
		assert_eq(speed_watch.fault(get_physics_process_delta_time(), 0.0), "")
	player.linear_velocity *= 1.0 + share
	await ticks(1)
	return speed_watch.fault(get_physics_process_delta_time(), hand_speed)


func test_speed_from_nothing_in_a_swing():
	assert_string_starts_with(await swing_and_gain(0.05), "gained")


func test_a_fast_hand_accounts_for_a_tug():
	assert_eq(await swing_and_gain(0.3, 9.0), "")


func test_a_fast_hand_accounts_for_no_more_than_a_tug():
	assert_string_starts_with(await swing_and_gain(4.0, 9.0), "gained")


func test_wind_accounts_only_for_what_it_gives():
	var wind = add_box(Vector3(0, 20, 0), Vector3.ONE * 30, FreerunWind.new())
	wind.direction = Vector3.DOWN
	wind.collision_layer = 0
	assert_string_starts_with(await swing_and_gain(0.15), "gained")


## The verdict on 4 m/s that a hanging player gains just after `approach` has been given their feet.
func gain_beside(approach):
	player.settings.tug = false
	player.return_control()
	player.teleport(Transform3D(Basis(), Vector3(0, 0.5, -9)))
	await ticks(3)
	player.get_grapple(1).attach(Vector3(0, 20, -9), null)
	await ticks(30)
	await approach.call(player.global_position)
	var speed_watch = SpeedWatch.new(player)
	speed_watch.fault(get_physics_process_delta_time(), 0.0)
	player.linear_velocity = Vector3.BACK * 4.0
	return speed_watch.fault(get_physics_process_delta_time(), 0.0).left(6)


func test_a_moving_body_accounts_for_speed_only_if_it_is_at_the_feet():
	var body = add_box(Vector3(0, 9, 0), Vector3.ONE * 0.1, RigidBody3D.new())
	body.gravity_scale = 0.0
	var pass_by = func(feet, aside):
		body.position = feet + Vector3(aside, -0.1, 0)
		body.linear_velocity = Vector3.BACK * 3.0
		await ticks(1)
	assert_eq(await gain_beside(pass_by.bind(1.0)), "gained")
	assert_eq(await gain_beside(pass_by.bind(0.0)), "")


func test_an_enemy_accounts_for_speed_only_if_it_is_solid():
	var graph = FreerunRouteGraph.new()
	graph.spread = 0.0
	level.add_child(graph)
	graph.add_node("spawn", Vector3(0.6, 0, -9), FreerunRouteNode.ROLE_SPAWN)
	graph.add_node("goal", Vector3(0.6, 0, -19), FreerunRouteNode.ROLE_GOAL)
	graph.link("spawn", "goal")
	var crowd = FreerunCrowd.new()
	crowd.graph = graph
	crowd.behavior = FreerunBehavior.new()
	crowd.fixed_speed = 4.0
	level.add_child(crowd)
	var walk_by = func(_feet, is_solid):
		crowd.behavior.solid = is_solid
		crowd.spawn(1)
		await ticks(3)
	assert_eq(await gain_beside(walk_by.bind(false)), "gained")
	assert_eq(await gain_beside(walk_by.bind(true)), "")


func test_an_error_is_noticed_and_a_warning_is_not():
	var errors = ErrorWatch.new()
	OS.add_logger(errors)
	push_warning("harmless")
	push_error("planted")
	OS.remove_logger(errors)
	assert_push_error("planted")
	assert_eq(errors.first, "planted")


func test_a_leaked_object():
	var memory = MemoryWatch.new()
	assert_eq(memory.fault(), "")
	autofree(Node.new())
	assert_string_starts_with(memory.fault(), "memory grew")


func test_leaked_bytes():
	var memory = MemoryWatch.new()
	var leak = PackedByteArray()
	# Far over the limit, so that it can't fit in memory that was freed earlier.
	leak.resize(MemoryWatch.MOST_GROWTH_KB * 1024 * 16)
	leak.fill(1)
	assert_string_starts_with(memory.fault(), "memory grew")


func test_a_long_run_must_have_seen_everything():
	var levels: Array[StringName] = [&"gate"]
	var everything = levels + Tally.STATES + Tally.SITUATIONS + Tally.EVENTS + Tally.Headset.FAULTS
	for missed in everything:
		var tally = Tally.new(levels)
		for what in everything:
			tally.add(what, int(what != missed))
		assert_eq(tally.fault(Tally.LONG_RUN), "never saw " + missed)
		assert_eq(tally.fault(Tally.LONG_RUN - 1.0), "")
		tally.add(missed)
		assert_eq(tally.fault(Tally.LONG_RUN), "")


func test_every_state_in_the_manual_is_counted():
	var page = FileAccess.get_file_as_string("res://docs/architecture.md")
	var rows = RegEx.create_from_string("(?m)^\\| [-\\d, ]+ \\| `(\\w+)`").search_all(page)
	assert_gt(rows.size(), 10)
	for row in rows:
		assert_has(Tally.STATES, StringName(row.get_string(1)))


func test_a_palm_accounts_for_speed_only_with_no_gravity_and_a_surface():
	var verdicts = []
	for case in [[1.0, true], [0.0, false], [0.0, true]]:
		player.align_to_gravity = true
		player.gravity_scale = case[0]
		player.settings.tug = false
		player.return_control()
		player.teleport(Transform3D(Basis(), Vector3(0, 20, 0)))
		await ticks(3)
		var palm = player.get_hand(0).get_mount_node().global_position
		var block = add_box(palm + Vector3.LEFT * (0.4 if case[1] else 3.0), Vector3.ONE * 0.2)
		player.get_grapple(1).attach(Vector3(0, 40, 0), null)
		var speed_watch = SpeedWatch.new(player)
		for tick in 3:
			await ticks(1)
			speed_watch.fault(get_physics_process_delta_time(), 0.0)
		player.linear_velocity = Vector3.BACK * 5.0
		verdicts.append(speed_watch.fault(get_physics_process_delta_time(), 4.0).left(6))
		block.free()
	assert_eq(verdicts, ["gained", "gained", ""])
