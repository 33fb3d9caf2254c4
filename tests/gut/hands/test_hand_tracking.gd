extends "hands_test.gd"
## Bare hands, as synthetic and noisy `XRHandTracker`s.

const TrackedHand = preload("res://tests/fixtures/xr/tracked_hand.gd")
const INDEX_TIP = XRHandTracker.HAND_JOINT_INDEX_FINGER_TIP

var hand: TrackedHand


func before_each():
	hand = TrackedHand.new(1)
	await super()
	await hand.hold(0.15)


## No controller is there until a test puts one in a hand.
func add_player(at = Vector3.ZERO):
	for controller in headset.hands:
		controller.invalidate_pose("default")
	return super(at)


func after_each():
	hand.remove()
	XRServer.world_scale = 1.0
	super()


func test_the_fingers_follow_the_joints(world_scale = use_parameters([1.0, 2.0])):
	XRServer.world_scale = world_scale
	hand.wrist.basis = Basis.from_euler(Vector3(0.4, -0.3, -1.0))
	for shape in [hand.OPEN, hand.POINTING, Vector3(0.7, 0.3, 0.2)]:
		await hand.make(shape)
		await hand.hold(0.1)
		for finger in 4:
			var real = tracking_space() * (hand.joints()[INDEX_TIP + finger * 5] * world_scale)
			assert_lt(bone(FINGERS[finger] + "Tip").distance_to(real), 0.015 * world_scale)
	assert_true(mount().visible)
	assert_false(mount(0).visible)


func test_a_pinch_fires_and_closing_the_other_fingers_reels():
	add_box(Vector3(0, 2, -15), Vector3(30, 30, 1))
	var grapple = player.get_grapple(1)
	watch_signals(grapple)
	await hand.make(hand.OPEN.lerp(hand.PINCH, 0.7))
	assert_between(player.get_action_strength("fire_right"), 0.05, 0.5)
	await hand.make(hand.PINCH, 0.1)
	await hand.hold(0.4)
	assert_true(grapple.is_attached())
	assert_false(grapple.is_reeling())
	await hand.make(Vector3(hand.PINCH.x, 1, 1))
	await hand.hold(0.1)
	assert_true(grapple.is_reeling())
	await hand.make(hand.OPEN)
	assert_false(grapple.is_attached())
	assert_signal_emit_count(grapple, "fired", 1)


func test_a_fist_climbs_and_holds_on_through_a_loss_of_tracking():
	add_box(Vector3(0, 2, -0.95), Vector3(4, 4, 1)).add_to_group("freerun_climbable")
	watch_signals(player.get_grapple(1))
	await hand.make(hand.FIST, 0.3)
	assert_true(player.get_hand(1).is_gripping())
	for frame in 30:
		hand.wrist.origin.y -= 0.01
		await hand.hold(0.01)
	hand.lose()
	await frames(60)
	assert_engine_error("right hand pose is not tracked")
	await hand.hold(0.2)
	assert_almost_eq(player.global_position.y, 0.3, 0.03)
	await hand.make(hand.OPEN)
	assert_false(player.get_hand(1).is_gripping())
	assert_signal_not_emitted(player.get_grapple(1), "fired")


func test_a_pinch_towards_the_face_opens_and_closes_the_menu():
	player.settings.set_binding("headset", "menu", ["right/by_button"])
	watch_signals(player.get_grapple(1))
	hand.wrist = Transform3D(Basis.from_euler(Vector3(PI / 2, PI, 0)), Vector3(0.1, 1.45, -0.3))
	for is_open in [true, false]:
		await hand.make(hand.PINCH)
		await hand.hold(0.5)
		await hand.make(hand.OPEN)
		assert_eq(player.get_node("%Menu").is_open(), is_open)
	assert_signal_not_emitted(player.get_grapple(1), "fired")


func test_the_real_fingertip_presses_the_menu():
	var button = await open_menu()
	var spot = pose_on(button)
	await hand.make(hand.POINTING)
	var pressed = []
	for depth in [-0.05, -0.01, 0.01]:
		hand.wrist.origin += (
			spot * Vector3(0, 0, -depth) * tracking_space() - hand.joints()[INDEX_TIP]
		)
		await hand.hold(0.2)
		assert_near(bone("IndexTip"), tracking_space() * hand.joints()[INDEX_TIP], 0.005)
		pressed.append(button.button_pressed)
	assert_eq(pressed, [false, false, true])


## Each is a profile, and what the runtime says of the joints.
func test_a_controller_that_reports_joints_stays_a_controller(
	case = use_parameters(
		[
			["", XRHandTracker.HAND_TRACKING_SOURCE_CONTROLLER],
			["", XRHandTracker.HAND_TRACKING_SOURCE_UNKNOWN],
			["valve/index_controller", XRHandTracker.HAND_TRACKING_SOURCE_UNOBSTRUCTED],
		]
	)
):
	headset.hands[1].profile = "/interaction_profiles/" + case[0]
	hand.source = case[1]
	headset.rest_hand(1)
	await hand.make(hand.FIST)
	assert_eq(player.get_action_strength("grip_right"), 0.0)
	await squeeze(0.3, 0.0)
	assert_almost_eq(player.get_action_strength("fire_right"), 0.3, 0.001)
	assert_near(mount().position, Vector3(0.25, 0.9, 0.1), 0.001)


func test_a_controller_that_the_runtime_makes_of_the_hand_is_passed_over():
	headset.hands[1].profile = "/interaction_profiles/khr/simple_controller"
	headset.rest_hand(1)
	headset.hands[1].set_input("trigger", 1.0)
	await hand.make(hand.FIST)
	await hand.hold(0.1)
	assert_true(player.is_action_pressed("grip_right"))
	assert_false(player.is_action_pressed("fire_right"))
	assert_lt(mount().position.distance_to(hand.wrist.origin), 0.1)


func test_bad_joints_hide_the_hand_and_press_nothing():
	for place in [Vector3(NAN, 0, 0), Vector3(1e20, 0, 0)]:
		hand.tracker.set_hand_joint_transform(INDEX_TIP, Transform3D(Basis(), place))
		await frames()
		assert_false(mount().visible)
		assert_true(bone("IndexTip").is_finite())
		assert_eq(player.get_action_strength("fire_right"), 0.0)
		await hand.hold(0.1)
		assert_true(mount().visible)
	assert_engine_error("right hand pose is not tracked")
