extends "hands_test.gd"
## The drawn hands, with controllers.


func test_the_gloves_are_skinned_and_lie_on_the_grip(side = use_parameters([0, 1])):
	var glove: MeshInstance3D = mount(side).get_node("Glove")
	assert_eq(glove.get_node(glove.skeleton), skeleton(side))
	assert_true(glove.mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_BONES != 0)
	assert_near(
		in_grip("Hand", side), skeleton(side).get_bone_rest(0).origin, 0.0005, "as in the editor"
	)
	assert_gt(in_grip("Hand", side).y, 0.05, "+Y runs to the wrist")
	assert_lt(in_grip("IndexProximal", side).z, in_grip("LittleProximal", side).z - 0.04)
	assert_gt(in_grip("MiddleProximal", side).x * (side * 2 - 1), 0.02, "the back faces outwards")


func test_the_fingers_follow_trigger_and_grip(side = use_parameters([0, 1])):
	player.get_hand(side).held_scene = null
	var last = -INF
	for value in [0.0, 0.2, 0.5, 1.0]:
		await squeeze(value, 0.0, side)
		assert_gt(curl("Index", side), last + 20)
		assert_lt(curl("Ring", side), 45.0)
		last = curl("Index", side)
	await squeeze(0.0, 1.0, side)
	assert_lt(curl("Index", side), 35.0)
	assert_gt(curl("Ring", side), 160.0)


func test_the_fingers_close_on_the_swords_handle():
	await squeeze(1.0, 1.0)
	var to_handle = func(point):
		return (mount().to_local(point) * Vector3(1, 1, 0)).length() - 0.015
	for finger in FINGERS:
		assert_almost_eq(gap(finger, to_handle), 0.0, 0.002, finger)
		assert_lt(in_grip(finger + "Distal").x, -0.01, "it reaches the far side")
	assert_gt(gap("Thumb", to_handle), -0.002)


func test_a_climbing_hand_closes_every_finger():
	headset.put_hand(1, Transform3D(Basis(), Vector3(0.3, 1.2, -0.3)))
	add_box(Vector3(0.9, 1, 0), Vector3(1, 4, 4)).add_to_group("freerun_climbable")
	await frames(5)
	await squeeze(0.0, 1.0)
	assert_true(player.get_hand(1).is_gripping())
	for finger in FINGERS:
		assert_between(curl(finger), 70.0, 150.0, finger)


func test_the_fingertip_is_what_touches_the_menu(paused = use_parameters([false, true])):
	var button = await open_menu()
	get_tree().paused = paused
	var spot = pose_on(button)
	var pressed = []
	for depth in [-0.05, -0.004, 0.004]:
		var aim = tracking_space().inverse() * spot.translated_local(Vector3(0, 0, 0.02 - depth))
		var grip = aim * Transform3D(Basis(Vector3.RIGHT, 1.05), Vector3(0, -0.02, 0.1))
		headset.hands[1].set_pose("aim", aim, Vector3(), Vector3(), 2)
		headset.hands[1].set_pose("grip", grip, Vector3(), Vector3(), 2)
		await frames()
		assert_near(bone("IndexTip"), spot * Vector3(0, 0, -depth), 0.001)
		pressed.append(button.button_pressed)
	assert_eq(pressed, [false, false, true])
	assert_lt(curl("Index"), 25.0)
	assert_gt(curl("Middle"), 160.0)


func test_a_still_hand_sets_no_bone_as_the_player_runs():
	await frames()
	watch_signals(skeleton())
	headset.hands[0].set_input("primary", Vector2(0, 1))
	await frames()
	assert_signal_not_emitted(skeleton(), "skeleton_updated")
	await squeeze(0.3, 0.0)
	assert_signal_emitted(skeleton(), "skeleton_updated")


func test_a_skeleton_built_another_way_is_posed_the_same(mirrored = use_parameters([false, true])):
	var side = 0 if mirrored else 1
	player.get_hand(side).held_scene = null
	await squeeze(0.3, 0.5, side)
	var names = ["Hand", "ThumbDistal"] + FINGERS.map(func(finger): return finger + "Distal")
	var wanted = names.map(func(it): return in_grip(it, side))
	var model = Node3D.new()
	model.transform = Transform3D(Basis.from_euler(Vector3(1, 2, 3)), Vector3(0.3, -1, 0.2))
	model.scale *= Vector3(-0.01 if mirrored else 0.01, 0.01, 0.01)
	model.add_child(foreign_skeleton())
	skeleton(side).free()
	mount(side).add_child(model)
	await frames(2)
	for index in names.size():
		assert_near(in_grip(names[index], side), wanted[index], 0.002, names[index])


func test_a_hand_that_is_not_fitted_stays_where_it_was_put():
	var wrist = in_grip("Hand")
	skeleton().position.x += 0.05
	skeleton().get_node("Fingers").fit_to_grip = false
	await frames(2)
	assert_near(in_grip("Hand"), wrist + Vector3(0.05, 0, 0), 0.001)


func test_a_missing_bone_is_named():
	skeleton().set_bone_name(skeleton().find_bone("RightRingDistal"), "ring_03")
	await squeeze(1.0, 0.0)
	assert_engine_error("no bone called RightRingDistal")


func test_a_skeleton_can_be_emptied_or_freed_as_it_moves():
	headset.hands[0].set_input("trigger", 0.3)
	await frames(2)
	skeleton(0).clear_bones()
	skeleton(1).free()
	mount(0).get_node("Glove").free()
	await squeeze(1.0, 1.0)
	assert_engine_error("no bone called LeftHand")


## A right hand in centimetres, on a forearm, with straight fingers, random bone axes, and no
## metacarpals or tips.
func foreign_skeleton():
	var ours = skeleton(1)
	var rest = func(part):
		return ours.get_bone_global_rest(ours.find_bone("Right" + part)).origin * 100
	var made = Skeleton3D.new()
	var random = RandomNumberGenerator.new()
	random.seed = 1
	var add = func(part, parent, place):
		var index = made.add_bone("Right" + part)
		var axes = Basis.from_euler(Vector3(random.randf(), random.randf(), random.randf()) * TAU)
		var above = made.get_bone_global_rest(parent) if parent >= 0 else Transform3D()
		made.set_bone_parent(index, parent)
		made.set_bone_rest(index, above.affine_inverse() * Transform3D(axes, place))
		return index
	var wrist = add.call("Hand", add.call("LowerArm", -1, Vector3(0, 30, 5)), rest.call("Hand"))
	var straight = (rest.call("MiddleProximal") - rest.call("Hand")).normalized()
	for digit in ["Thumb"] + FINGERS:
		var parts = ["Proximal", "Intermediate", "Distal"]
		if digit == "Thumb":
			parts = ["Metacarpal", "Proximal", "Distal"]
		var parent = wrist
		var place = rest.call(digit + parts[0])
		for index in 3:
			if index:
				place += (
					straight
					* rest.call(digit + parts[index]).distance_to(
						rest.call(digit + parts[index - 1])
					)
				)
			parent = add.call(digit + parts[index], parent, place)
	made.reset_bone_poses()
	made.add_child(FreerunFingers.new())
	return made
