extends "res://tests/gut/player/player_test.gd"
## What is seen in each rendered frame, with physics slower than the frames.

const Devices = preload("res://tests/fixtures/xr/devices.gd")

var devices: Devices
var trackers = []
var camera: XRCamera3D


func before_each():
	devices = Devices.new()
	trackers = [devices.head] + devices.hands
	pose(0, Vector3(0, 1.65, -0.2))
	pose(1, Vector3(-0.3, 1.2, -0.3))
	pose(2, Vector3(0.3, 1.2, -0.3))
	Engine.physics_ticks_per_second = 60
	await super()
	camera = player.get_node("XROrigin3D/XRCamera3D")


func after_each():
	Engine.physics_ticks_per_second = 90
	get_tree().physics_interpolation = false
	devices.remove()


func pose(index, position):
	var confidence = XRPose.XR_TRACKING_CONFIDENCE_HIGH
	trackers[index].set_pose(
		"default", Transform3D(Basis(), position), Vector3(), Vector3(), confidence
	)


## Waits until the player has drawn the next frame.
func frame():
	await get_tree().create_timer(0.0).timeout


func test_the_camera_advances_evenly(interpolated = use_parameters([false, true])):
	get_tree().physics_interpolation = interpolated
	player.tuning.run_speed = 10.0
	trackers[1].set_input("primary", Vector2(0, 1))
	await seconds(0.4)
	await frame()
	for index in 30:
		var before = [camera.get_camera_transform().origin.z, XRServer.world_origin.origin.z]
		await frame()
		assert_almost_eq(
			before[0] - camera.get_camera_transform().origin.z, 10.0 / 90.0, 0.5 / 90.0
		)
		assert_almost_eq(before[1] - XRServer.world_origin.origin.z, 10.0 / 90.0, 0.5 / 90.0)


func test_a_roomscale_catch_up_is_never_seen(interpolated = use_parameters([false, true])):
	get_tree().physics_interpolation = interpolated
	await frame()
	for index in 60:
		pose(0, Vector3(index * 0.03, 1.65, -0.2))
		await frame()
		assert_near(camera.get_camera_transform().origin, Vector3(index * 0.03, 1.65, -0.2), 0.001)
	assert_gt(player.global_position.x, 1.0)


func test_a_snap_turn_is_seen_in_one_frame():
	trackers[2].set_input("primary", Vector2(1, 0))
	var headings = {}
	for index in 8:
		await frame()
		headings[roundi(camera.global_rotation_degrees.y)] = true
		assert_near(camera.global_position, Vector3(0, 1.65, -0.2), 0.001)
	headings.erase(0)
	assert_eq(headings.keys(), [-30])


func test_a_press_that_lasts_one_frame_with_no_tick_still_jumps():
	watch_signals(player)
	for phase in 3:
		await seconds(1.1)
		for index in phase + 1:
			await frame()
		trackers[2].set_input("ax_button", true)
		await frame()
		trackers[2].set_input("ax_button", false)
	await ticks(3)
	assert_signal_emit_count(player, "jumped", 3)


func test_the_hand_and_its_rope_are_drawn_at_each_frames_pose():
	trackers[1].set_input("primary", Vector2(1, 0))
	player.get_grapple(1).attach(Vector3(0, 12, 0), null)
	var rope = player.get_grapple(1).get_node("Rope")
	await frame()
	for index in 30:
		var tracked = Vector3(0.3, 1.2 + 0.2 * sin(index * 0.1), -0.3)
		pose(2, tracked)
		await frame()
		var drawn = player.get_hand(1).get_mount_node().global_position
		assert_near(drawn, camera.get_parent().global_transform * tracked, 0.0001)
		assert_near(rope.get_points()[0], drawn + rope.position, 0.0001)
		assert_near(rope.get_points()[31], Vector3(0, 12, 0), 0.0001)


func test_a_blocked_hand_is_drawn_where_it_is_held():
	add_box(Vector3(1, 1, 0), Vector3(1, 4, 4))
	for index in 40:
		pose(2, Vector3(0.3 + index * 0.01, 1.2, -0.3))
		await frame()
	assert_almost_eq(player.get_hand(1).get_mount_node().global_position.x, 0.47, 0.02)


func test_the_rope_whips_sags_and_reddens():
	add_box(Vector3(0, 2, -30), Vector3(9, 9, 1))
	var grapple = player.get_grapple(1)
	var rope = grapple.get_node("Rope")
	await ticks(2)
	trackers[2].set_input("trigger", 1.0)
	await seconds(0.1)
	assert_gt(bow(rope), 0.1, "in flight")
	await seconds(0.4)
	assert_lt(bow(rope), 0.1, "taut")
	assert_gt(rope.get_color().r - rope.get_color().g, 0.99)
	grapple.rope_length = 45.0
	await ticks(3)
	assert_almost_eq(rope.get_points()[16].y, 0.03, 0.001, "slack, on the floor")
	assert_eq(rope.get_color(), Color.WHITE)
	trackers[2].set_input("trigger", 0.0)
	await seconds(0.5)
	assert_true(rope.get_points().is_empty())


func test_the_reticle_shows_where_the_hook_will_land():
	var reticle = player.get_grapple(1).get_node("Reticle")
	assert_false(reticle.visible)
	add_box(Vector3(0, 2, -10), Vector3(9, 9, 1))
	await ticks(3)
	assert_true(reticle.visible)
	assert_near(reticle.global_position, Vector3(0.3, 1.2, -9.5), 0.002)
	trackers[2].set_input("trigger", 1.0)
	await seconds(0.2)
	assert_near(
		player.get_grapple(1).get_node("Sparks").global_position, Vector3(0.3, 1.2, -9.5), 0.002
	)


func test_a_rope_hangs_alone_between_two_nodes():
	var end = Marker3D.new()
	end.position = Vector3(10, 0, 0)
	level.add_child(end)
	var rope = FreerunRope.new()
	level.add_child(rope)
	rope.to = rope.get_path_to(end)
	rope.length = 11.0
	rope.point_count = 9
	await frame()
	await frame()
	var base = rope.get_base()
	assert_eq(rope.get_points().size(), 9)
	assert_almost_eq(rope.get_points()[4].y, -1.94, 0.05)
	end.position.x = 12.0
	await frame()
	assert_almost_eq(bow(rope), 0.0, 0.001)
	assert_eq(rope.get_base(), base, "the mesh is not rebuilt")


func test_any_scene_can_replace_the_sword_and_it_is_stowed_while_climbing():
	var torch = Node3D.new()
	torch.name = "Torch"
	var scene = PackedScene.new()
	scene.pack(torch)
	torch.free()
	var hand = player.get_hand(1)
	hand.held_scene = scene
	assert_eq(hand.get_held().name, &"Torch")
	add_box(Vector3(0.9, 1, 0), Vector3(1, 4, 4)).add_to_group("freerun_climbable")
	trackers[2].set_input("grip", 1.0)
	await ticks(4)
	assert_true(hand.is_gripping())
	assert_false(hand.get_held().visible)
	trackers[2].set_input("grip", 0.0)
	await ticks(4)
	assert_true(hand.get_held().visible)


## How far the rope strays from a straight line.
func bow(rope):
	var points = rope.get_points()
	var widest = 0.0
	for point in points:
		var on_line = Geometry3D.get_closest_point_to_segment_uncapped(point, points[0], points[-1])
		widest = Extremes.largest([widest, point.distance_to(on_line)])
	return widest
