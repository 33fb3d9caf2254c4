extends "res://tests/gut/player/player_test.gd"
## Three machines in one tree, on a poor network. Peer 2 owns the player, and peer 1 watches.

const AVATAR = preload("res://addons/freerun/avatar.tscn")
const PoorPeer = preload("res://tests/fixtures/connected/poor_peer.gd")

var machines = {}
var own: FreerunAvatar
var seen: FreerunAvatar


func before_each():
	await super()
	machines = {}
	for id in [1, 2, 3]:
		add_machine(id)
	own = add_avatar(2, 2)
	seen = add_avatar(1, 2)
	await seconds(1.0)


func after_each():
	for machine in machines.values():
		get_tree().set_multiplayer(null, machine.get_path())


func add_machine(id):
	var machine = Node3D.new()
	level.add_child(machine)
	get_tree().set_multiplayer(SceneMultiplayer.new(), machine.get_path())
	var peer = PoorPeer.new()
	peer.id = id
	peer.random.seed = id
	machine.multiplayer.multiplayer_peer = peer
	for other in machines.values():
		peer.link(other.multiplayer.multiplayer_peer)
	machines[id] = machine


func add_avatar(machine, owner_id):
	var avatar = AVATAR.instantiate()
	avatar.set_multiplayer_authority(owner_id)
	machines[machine].add_child(avatar)
	return avatar


## How far `node` moves in each frame.
func steps_of(node, frames):
	var steps = []
	for frame in frames:
		var before = node.global_position
		await ticks(1)
		steps.append(before.distance_to(node.global_position))
	return steps


func head_at(x):
	return Transform3D(Basis(), Vector3(x, 1.65, 0))


func test_it_shows_the_head_hands_body_and_state_to_everyone_but_its_owner():
	assert_eq([seen.visible, seen.get_state()], [true, &"grounded"])
	assert_eq([own.visible, own.get_state()], [false, &""])
	var head = player.get_head_transform()
	assert_near(seen.global_position, player.global_position, 0.005)
	assert_near(seen.get_node("Head").global_position, head.origin, 0.005)
	assert_near(seen.get_node("Body").global_transform * Vector3.UP, head.origin, 0.2)
	for side in 2:
		var hand = seen.get_node(["LeftHand", "RightHand"][side])
		assert_near(hand.global_position, player.get_hand(side).global_position, 0.01)
		assert_near(hand.global_basis.z, player.get_hand(side).global_basis.z, 0.02)


func test_a_slide_is_shown_low_and_a_glide_with_spread_arms():
	player.can_slide = true
	player.can_glide = true
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.2)
	player.inject_input({"crouch": true})
	await seconds(0.7)
	assert_eq(seen.get_state(), &"slide")
	assert_almost_eq(seen.get_node("Head").global_position.y, 1.05, 0.02)
	player.launch(Vector3(0, 12, -8))
	player.inject_input({"glide": true})
	await seconds(1.1)
	assert_eq(seen.get_state(), &"glide")
	assert_gt(
		seen.get_node("LeftHand").position.distance_to(seen.get_node("RightHand").position), 1.3
	)


func test_a_swimmer_is_shown_swimming_at_the_surface():
	add_box(Vector3.ZERO, Vector3(9, 4, 9), FreerunWater.new())
	await seconds(2.0)
	assert_eq(seen.get_state(), &"swim")
	assert_almost_eq(seen.get_node("Head").global_position.y, 2.25, 0.05)


func test_a_hand_is_shown_on_the_bar_that_its_owner_swings_from():
	var bar = FreerunBar.new()
	bar.position = Vector3(0, 2.3, 0)
	level.add_child(bar)
	player.inject_input({"right_grip": true, "move": Vector2(0, 1)})
	await seconds(0.8)
	assert_eq(seen.get_state(), &"zipline")
	assert_lt(seen.global_position.z, -0.1)
	assert_near(seen.get_node("RightHand").global_position, bar.position, 0.02)
	assert_false(seen.get_node("RightHand/Held").visible)


func test_a_rope_and_the_swing_state_are_shown_until_it_is_released():
	var anchor = Vector3(3, 12, -2)
	player.teleport(Transform3D(Basis(), Vector3(0, 5, 0)))
	player.get_grapple(1).attach(anchor, null)
	watch_signals(seen)
	await seconds(1.0)
	var rope = seen.get_node("RightHand/Rope").get_points()
	assert_near(rope[0], seen.get_node("RightHand").global_position, 0.001)
	assert_near(rope[-1], anchor, 0.02)
	assert_eq(seen.get_node("LeftHand/Rope").get_points().size(), 0)
	assert_eq(get_signal_parameters(seen, "state_changed")[1], &"swing")
	player.get_grapple(1).release()
	await seconds(1.0)
	assert_eq(seen.get_node("RightHand/Rope").get_points().size(), 0)


func test_a_handler_may_call_the_avatar_back_and_free_it():
	var heard = []
	seen.state_changed.connect(
		func(_from, _to):
			heard.append(seen.get_state())
			seen.get_parent().remove_child(seen)
			seen.queue_free()
	)
	player.launch(Vector3.UP * 8.0)
	await seconds(1.0)
	assert_eq(heard, [&"airborne"])
	assert_false(is_instance_valid(seen))


func test_a_run_is_smooth():
	player.take_control()
	player.launch(Vector3(5, 0, 0))
	await seconds(1.0)
	var steps = await steps_of(seen, 450)
	assert_between(Extremes.smallest(steps) * 90, 4.5, 5.0)
	assert_between(Extremes.largest(steps) * 90, 5.0, 5.5)


func test_a_roomscale_catch_up_glides_while_the_head_stays_put():
	var x = 0.0
	var start = player.global_position
	while player.global_position.distance_to(start) < 0.5 and x < 2.0:
		x += 0.002
		player.inject_input({"head": head_at(x)})
		await ticks(1)
	assert_gt(player.global_position.distance_to(start), 0.95, "it is instant for the owner")
	var head = player.get_head_transform().origin
	var longest_step = 0.0
	for frame in 90:
		player.inject_input({"head": head_at(x)})
		longest_step = Extremes.largest([longest_step, (await steps_of(seen, 1))[0]])
		assert_near(seen.get_node("Head").global_position, head, 0.06)
	assert_between(longest_step, 0.01, 0.06)
	assert_near(seen.global_position, player.global_position, 0.005)


func test_even_a_short_teleport_snaps():
	for distance in [0.3, 30.0]:
		player.teleport(player.global_transform.translated(Vector3.RIGHT * distance))
		var steps = (await steps_of(seen, 60)).filter(func(step): return step > 0.01)
		assert_eq(steps.size(), 1)
		assert_almost_eq(steps[0], distance, 0.01)


func test_packets_that_are_malformed_or_from_another_peer_are_dropped():
	var heard = []
	machines[3].multiplayer.peer_packet.connect(func(_from, bytes): heard.append(bytes))
	await seconds(0.2)
	own.free()
	var moved = heard[-1].duplicate()
	moved.encode_float(10, 50.0)
	var not_finite = moved.duplicate()
	not_finite.encode_float(14, NAN)
	await seconds(1.0)
	for repeat in 30:
		machines[3].multiplayer.send_bytes(moved, 1)
		for bad in [not_finite, moved.slice(0, 30), "FRA".to_utf8_buffer()]:
			machines[2].multiplayer.send_bytes(bad, 1)
		await ticks(2)
	assert_near(seen.global_position, player.global_position, 0.01)
	for repeat in 30:
		machines[2].multiplayer.send_bytes(moved, 1)
		await ticks(2)
	assert_almost_eq(seen.global_position.x, 50.0, 0.5, "the same packet from the owner is taken")


func test_a_late_viewer_sees_it_and_a_silent_owner_vanishes():
	var late = add_avatar(3, 2)
	assert_false(late.visible)
	await seconds(0.5)
	assert_true(late.visible)
	assert_near(late.global_position, player.global_position, 0.005)
	player.free()
	await seconds(3.5)
	assert_eq([late.visible, late.get_state()], [false, &""])


func test_poses_are_relative_to_the_parent():
	machines[1].position = Vector3(100, 0, 0)
	machines[2].position = Vector3(0, 0, 7)
	await seconds(0.5)
	assert_near(seen.global_position, player.global_position + Vector3(100, 0, -7), 0.005)


func test_it_runs_while_paused_and_survives_being_freed_in_its_signal():
	get_tree().paused = true
	await seconds(3.5)
	get_tree().paused = false
	assert_true(seen.visible)
	seen.get_node("Head").free()
	seen.state_changed.connect(func(_from, _to): seen.color = Color.RED)
	seen.state_changed.connect(func(_from, _to): seen.queue_free())
	player.launch(Vector3.UP * 5)
	await seconds(0.6)
	assert_false(is_instance_valid(seen))
