extends "res://tests/gut/player/grab_fixture.gd"
## Holds the player to what docs/surprises.md says.


## Whether a run gets past these bodies, which stand 1 m ahead. They are then freed.
func gets_past(bodies):
	player.teleport(Transform3D())
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.5)
	player.inject_input({})
	for body in bodies:
		body.free()
	var has_passed = player.global_position.z < -1.5
	player.teleport(Transform3D())
	return has_passed


func lintel(height):
	return [add_box(Vector3(0, height + 0.5, -1), Vector3(9, 1, 0.3))]


func posts(gap):
	return [-1, 1].map(
		func(x): return add_box(Vector3(x * (gap / 2 + 1), 2, -1), Vector3(2, 4, 0.3))
	)


func ray(from, to):
	var query = PhysicsRayQueryParameters3D.create(from, to, 1)
	return level.get_world_3d().direct_space_state.intersect_ray(query).get("collider")


func test_the_room_that_a_player_needs():
	assert_true(await gets_past(posts(0.66)))
	assert_false(await gets_past(posts(0.64)))
	put(devices.head, Transform3D(Basis(), Vector3(0, 1.85, -0.2)))
	await ticks(5)
	assert_true(await gets_past(lintel(2.03)))
	assert_false(await gets_past(lintel(2.02)))
	await go_to_the_desktop()
	await seconds(0.3)
	assert_true(await gets_past(lintel(1.83)))
	assert_false(await gets_past(lintel(1.82)))


func test_an_area_sees_a_sword_first_and_a_trigger_only_the_player():
	var seen = []
	var size = Vector3(4, 2, 0.5)
	var area = add_box(Vector3(0, 1.1, -1.5), size, Area3D.new())
	area.body_entered.connect(func(body): seen.append(body))
	var trigger = add_box(Vector3(0, 1.1, -1.5), size, FreerunTrigger.new())
	watch_signals(trigger)
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.6)
	assert_eq(seen, [hand, player, player.get_hand(0)])
	assert_signal_emit_count(trigger, "triggered", 1)


func test_rays_hit_the_hands_and_pass_under_the_capsule():
	player.contact_monitor = true
	player.max_contacts_reported = 4
	await ticks(3)
	assert_eq(player.get_colliding_bodies(), [])
	var capsule = player.get_node("Capsule")
	assert_almost_eq(capsule.position.y - capsule.shape.height / 2, 0.32, 0.001)
	assert_null(ray(Vector3(0.25, 0.3, 2), Vector3(0.25, 0.3, -2)))
	player.collision_layer = 2
	await ticks(2)
	assert_eq(ray(GRASP + Vector3.RIGHT, GRASP), hand)


func test_the_node_is_not_the_head():
	for tick in 30:
		var share = (tick + 1) / 30.0
		put(devices.head, Transform3D(Basis(Vector3.UP, share), Vector3(0.8 * share, 1.65, -0.2)))
		await ticks(1)
	assert_true(player.global_transform.is_equal_approx(Transform3D()))
	var head = player.get_head_transform()
	player.rotation.y = 2.0
	player.scale = Vector3.ONE * 2.0
	await ticks(3)
	assert_true(player.get_node("XROrigin3D/XRCamera3D").global_transform.is_equal_approx(head))


func test_the_feet_brake_a_push():
	player.linear_velocity = Vector3(5, 0, 0)
	await seconds(0.3)
	assert_between(player.global_position.x, 0.1, 0.3)
	player.launch(Vector3(5, 3, 0))
	await seconds(0.5)
	assert_gt(player.global_position.x, 2.0)


func test_a_teleport_drops_ropes_and_keeps_props():
	var prop = add_prop(GRASP)
	await ticks(2)
	await squeeze(1.0)
	player.get_grapple(0).attach(Vector3.UP * 9, null)
	player.teleport(Transform3D(Basis(), Vector3(20, 0, 0)))
	await ticks(5)
	assert_false(player.get_grapple(0).is_attached())
	assert_near(prop.global_position, Vector3(20, 0, 0) + GRASP, 0.1)


func test_the_view_moves_in_a_pause():
	get_tree().paused = true
	put(devices.head, Transform3D(Basis(), Vector3(0.1, 1.65, -0.2)))
	put_hand(1, GRASP + Vector3.UP * 0.1)
	await ticks(3)
	assert_almost_eq(player.get_node("XROrigin3D/XRCamera3D").global_position.x, 0.1, 0.001)
	assert_near(mount.global_position, GRASP + Vector3.UP * 0.1, 0.001)
	assert_almost_eq(player.get_head_transform().origin.x, 0.0, 0.001)
