extends "player_fixture.gd"
## Poses that come with the frames, 90 times a second, as a runtime's do, whatever the physics rate.

const SHOULDER := Vector3(0.2, 1.45, 0.1)
## With the frames, these are like displays of 45 to 144 Hz at 90 ticks a second.
const RATES := [56, 68, 80, 90, 101, 113, 135, 180]


func after_each():
	Engine.time_scale = 1.0
	super()


## Calls `move` with the real time before each frame.
func perform(duration: float, move: Callable):
	for frame in roundi(duration * 90):
		move.call((frame + 1.0) / 90)
		await get_tree().process_frame


func swing_arm(time: float):
	var turn := Basis(Vector3.UP, lerpf(-1.1, 1.1, smoothstep(0.3, 0.6, time)))
	var tremor := Vector3(sin(time * 9871.0), sin(time * 7333.0), 0.0) * 0.0003
	headset.put_hand(1, Transform3D(turn, SHOULDER + turn * Vector3(0, 0, -0.55) + tremor))


func test_a_cut_hits_once_at_its_speed_at_any_physics_rate(rate = use_parameters(RATES)):
	Engine.physics_ticks_per_second = rate
	swing_arm(0.0)
	await seconds(0.2)
	add_box(
		player.get_node("XROrigin3D").to_global(SHOULDER + Vector3(0, 0, -1.2)),
		Vector3(0.1, 1, 0.1)
	)
	var speeds := []
	player.get_hand(1).hit.connect(func(_target, _point, _normal, speed): speeds.append(speed))
	await perform(0.7, swing_arm)
	assert_eq(speeds.size(), 1)
	assert_almost_eq(speeds[0] / (1.5 * 2.2 / 0.3 * 1.17), 1.0, 0.1)


func test_a_throw_has_the_hands_speed_at_any_physics_rate(rate = use_parameters(RATES)):
	Engine.physics_ticks_per_second = rate
	add_box(Vector3(0, 2, -1), Vector3(4, 8, 1)).add_to_group("freerun_climbable")
	var pull := func(time):
		var since := maxf(time - 0.2, 0.0)
		var drop := 15.0 * since * since if since < 0.1 else 3.0 * since - 0.15
		headset.put_hand(1, Transform3D(UPWARDS, Vector3(0.2, 2.0 - drop, -0.3)))
		headset.hands[1].set_input("grip", float(time > 0.1 and since < 0.25))
	var speeds := []
	player.get_hand(1).let_go.connect(func(): speeds.append(measure_rise()))
	await perform(0.5, pull)
	assert_almost_eq(speeds[0] / 3.0, 1.0, 0.05)


func measure_rise() -> float:
	return PhysicsServer3D.body_get_direct_state(player.get_rid()).linear_velocity.y


func test_the_drawn_hand_shows_a_snap_and_a_guessed_pose_at_once():
	var mount: Node3D = player.get_node("XROrigin3D/RightMount")
	await seconds(0.2)
	for confidence in [XRPose.XR_TRACKING_CONFIDENCE_HIGH, XRPose.XR_TRACKING_CONFIDENCE_LOW]:
		var pose := Transform3D(UPWARDS, mount.position + Vector3(0.1, 0.3, 0))
		headset.hands[1].set_pose("default", pose, Vector3(), Vector3(), confidence)
		await get_tree().process_frame
		await get_tree().physics_frame
		assert_near(mount.position, pose.origin, 0.0001)


func test_the_menu_and_the_fade_work_while_time_stands_still():
	Engine.time_scale = 0.0
	player.teleport(Transform3D())
	await ticks(30)
	assert_eq(player.get_fade(), 0.0)
	await tap(0, "menu_button")
	assert_true(player.get_node("%Menu").is_open())


func test_only_the_runtimes_recentre_in_the_stage_space_turns_the_view():
	var setting := "xr/openxr/reference_space"
	var stage = ProjectSettings.get_setting(setting)
	var heading := func(): return player.get_head_transform().basis.get_euler().y
	await act(0.5, func(time): put_head(Vector3.ZERO, Basis(Vector3.UP, 2.0 * time)))
	player.recenter()
	await ticks(2)
	assert_almost_eq(heading.call(), 1.0, 0.001)
	for case in [[2, 1.0], [stage, 0.0]]:
		ProjectSettings.set_setting(setting, case[0])
		openxr_says("pose_recentered")
		await ticks(2)
		assert_almost_eq(heading.call(), case[1], 0.001)
	assert_eq(player.get_node("%Vignette").get_strength(), 0.0)
