extends "res://tests/gut/player/grab_fixture.gd"
## Sockets in the level, and holsters on the player.

const HIP = Vector3(0.25, -0.35, 0)

var heard = []


func add_socket(parent, at):
	var socket = FreerunSocket.new()
	socket.position = at
	heard = []
	socket.inserted.connect(func(body): heard.append(["inserted", body]))
	socket.removed.connect(func(body): heard.append(["removed", body]))
	parent.add_child(socket)
	return socket


func test_a_socket_keeps_the_very_node_that_its_filter_allows():
	var socket = add_socket(level, GRASP + Vector3(0.1, 0, -0.1))
	socket.rotation.y = 1.0
	socket.filter_group = "keys"
	var key = add_prop(GRASP + Vector3(0, 0, -0.1))
	await squeeze(1.0)
	await squeeze(0.0)
	assert_null(socket.get_item())

	key.add_to_group("keys")
	key.gravity_scale = 1.0
	await squeeze(1.0)
	await squeeze(0.0, 0.5)
	assert_eq([socket.get_item(), key.get_parent()], [key, socket])
	assert_true(key.global_transform.is_equal_approx(socket.global_transform))
	assert_eq([key.freeze, key.collision_layer, hand.get_grab_target()], [false, 1, key])

	await squeeze(1.0, 0.3)
	assert_eq([socket.get_item(), hand.get_grabbed(), key.get_parent()], [null, key, level])
	assert_eq(heard, [["inserted", key], ["removed", key]])
	await move_hand(GRASP + Vector3.LEFT * 0.6, 0.4)
	await squeeze(0.0, 1.0)
	assert_between(key.global_position.y, 0.02, 0.08)


func test_a_throw_past_a_socket_stays_a_throw():
	var socket = add_socket(level, GRASP + Vector3.UP * 0.4)
	socket.radius = 0.5
	var ball = add_prop(GRASP + Vector3(0, 0, -0.1))
	await squeeze(1.0, 0.3)
	move_hand(GRASP + Vector3.UP * 0.7, 0.25)
	await seconds(0.12)
	await squeeze(0.0, 0.2)
	assert_null(socket.get_item())
	assert_gt(ball.linear_velocity.y, 4.0)


func test_a_holster_rides_steadily_and_is_worked_at_40_m_s():
	var torso = player.get_node("%Torso")
	var socket = add_socket(torso, HIP)
	var gun = add_prop(Vector3(5, 5, 5))
	assert_true(socket.insert(gun))
	await move_hand(player.get_node("XROrigin3D").to_local(socket.global_position), 0.3)
	Engine.physics_ticks_per_second = 60
	var camera = player.get_node("XROrigin3D/XRCamera3D")
	assert_lt(spread(await fly(func(): return camera.to_local(gun.global_position))), 0.001)

	devices.hands[1].set_input("grip", 1.0)
	var drawn = await fly(func(): return camera.to_local(gun.global_position))
	assert_eq([hand.get_grabbed(), gun.get_parent()], [gun, level])
	assert_lt(spread(drawn), 0.05)
	assert_near(player.linear_velocity, Vector3(40, 0, 0), 0.001)
	devices.hands[1].set_input("grip", 0.0)
	assert_lt(spread(await fly(func(): return camera.to_local(gun.global_position))), 0.05)
	assert_eq(socket.get_item(), gun)
	assert_near(player.linear_velocity, Vector3(40, 0, 0), 0.001)


func test_a_holstered_prop_outlives_its_level_and_moves_nobody():
	var socket = add_socket(player.get_node("%Torso"), Vector3.ZERO)
	var room = Node3D.new()
	level.add_child(room)
	var gun = add_prop(Vector3(5, 5, 5), Vector3.ONE * 0.4)
	gun.reparent(room)
	socket.insert(gun)
	room.free()
	await seconds(0.3)
	assert_near(player.global_position, Vector3.ZERO, 0.001)
	assert_true(hand.grab(gun))
	await ticks(3)
	assert_eq([hand.get_grabbed(), gun.get_parent()], [gun, level])


func test_game_code_fills_and_empties_a_socket_as_it_would_any_node():
	var socket = add_socket(level, Vector3(3, 2, 0))
	var props = [
		add_prop(Vector3(5, 5, 5)), add_prop(Vector3(-5, 5, 5)), add_prop(Vector3(0, 5, 5))
	]
	props.map(func(prop): prop.gravity_scale = 1.0)
	hand.grab(props[0])
	await ticks(3)
	assert_true(socket.insert(props[0]))
	assert_false(socket.insert(props[1]))
	await seconds(0.2)
	assert_null(hand.get_grabbed())
	assert_near(props[0].global_position, socket.global_position, 0.0001)
	assert_eq(socket.eject(), props[0])

	props[1].reparent(socket)
	await seconds(0.2)
	assert_near(props[1].global_position, socket.global_position, 0.0001)
	props[1].reparent(level)
	socket.insert(props[2])
	await ticks(1)
	props[2].free()
	await seconds(1.0)
	assert_null(socket.get_item())
	assert_eq(
		heard.map(func(event): return event[0]),
		["inserted", "removed", "inserted", "removed", "inserted", "removed"]
	)
	assert_lt(Extremes.largest([props[0].global_position.y, props[1].global_position.y]), 0.3)


func test_a_saved_scene_keeps_its_item_as_the_game_made_it():
	var socket = add_socket(level, Vector3(3, 2, 0))
	var gun = add_prop(Vector3(5, 5, 5))
	gun.gravity_scale = 1.0
	socket.insert(gun)
	for node in socket.find_children("*", "", true, false):
		node.owner = socket
	var packed = PackedScene.new()
	packed.pack(socket)
	var copy = packed.instantiate()
	copy.position.x = -3
	level.add_child(copy)
	await seconds(0.2)
	assert_near(copy.get_item().global_position, copy.global_position, 0.0001)
	var item = copy.eject()
	await seconds(1.0)
	assert_between(item.global_position.y, 0.02, 0.08)


func test_the_desktop_works_the_socket_that_it_looks_at():
	await go_to_the_desktop()
	var socket = add_socket(level, player.get_head_transform() * Vector3(0.1, 0, -1.5))
	var key = add_prop(Vector3(5, 5, 5))
	socket.insert(key)
	await seconds(0.15)
	player.inject_input({"left_grip": true, "right_grip": true})
	await seconds(0.3)
	assert_eq([socket.get_item(), hand.get_grabbed()], [null, key])
	player.inject_input({})
	await seconds(0.1)
	assert_eq(socket.get_item(), key)
