extends "hands_test.gd"
## The drawn hand on what it carries.

const TrackedHand = preload("res://tests/fixtures/xr/tracked_hand.gd")
const PLACE = Vector3(0.3, 1.2, -0.4)
const HALF_BOX = Vector3(0.1, 0.08, 0.12)

var prop: RigidBody3D


func before_each():
	await super()
	headset.put_hand(1, Transform3D(Basis(Vector3.RIGHT, 1.0), PLACE))
	await frames(5)


func after_each():
	get_tree().physics_interpolation = false
	super()


func test_each_finger_stops_on_the_shape(kind = use_parameters(["ball", "can", "box", "hull"])):
	var distance = add_prop(kind)
	await squeeze(0.0, 1.0)
	await frames(10)
	assert_eq(player.get_hand(1).get_grabbed(), prop)
	for finger in FINGERS:
		assert_almost_eq(gap(finger, distance), 0.0, 0.004, finger)
	assert_gt(gap("Thumb", distance), -0.005)


func test_the_fingers_stay_put_through_a_run(interpolated = use_parameters([false, true])):
	get_tree().physics_interpolation = interpolated
	var distance = add_prop("can")
	await squeeze(0.0, 1.0)
	await frames(30)
	watch_signals(skeleton())
	headset.hands[0].set_input("primary", Vector2(0, 1))
	for frame in 45:
		var turned = Basis.from_euler(Vector3(1.0 + 0.3 * sin(frame * 0.1), frame * 0.01, 0))
		headset.put_hand(1, Transform3D(turned, PLACE + Vector3.UP * 0.1 * sin(frame * 0.1)))
		await frames(1)
	await get_tree().create_timer(0.0).timeout
	assert_gt(player.linear_velocity.length(), 3.0)
	assert_signal_not_emitted(skeleton(), "skeleton_updated")
	assert_almost_eq(gap("Middle", distance), 0.0, 0.004)


func test_the_hand_and_its_launcher_come_back_when_the_body_is_freed():
	player.get_hand(1).held_scene = null
	await frames()
	var before = [in_grip("Hand"), in_grip("MiddleTip"), player.get_grapple(1).position]
	add_prop("box")
	await squeeze(0.0, 1.0)
	assert_gt(in_grip("Hand").distance_to(before[0]), 0.02)
	prop.free()
	await squeeze(0.0, 0.0)
	await frames()
	assert_near(in_grip("Hand"), before[0], 0.001)
	assert_near(in_grip("MiddleTip"), before[1], 0.001)
	assert_near(player.get_grapple(1).position, before[2], 0.001)


func test_a_bare_fist_picks_up_and_a_pinch_uses():
	headset.hands[1].profile = "/interaction_profiles/ext/hand_interaction_ext"
	var hand = TrackedHand.new(1)
	await hand.hold(0.2)
	var distance = add_prop("ball")
	watch_signals(player.get_hand(1))
	await hand.make(hand.FIST, 0.3)
	await hand.hold(0.3)
	assert_eq(player.get_hand(1).get_grabbed(), prop)
	assert_almost_eq(gap("Middle", distance), 0.0, 0.004)
	for shape in [hand.POINTING, Vector3(hand.PINCH.x, 1, 1)]:
		await hand.make(shape)
		await hand.hold(0.1)
	assert_signal_emit_count(player.get_hand(1), "use_pressed", 1)
	await hand.make(hand.OPEN)
	await hand.hold(0.1)
	assert_signal_emit_count(player.get_hand(1), "dropped", 1)
	hand.remove()


## Floats a prop just in front of the hand. Gives the distance from a point to its surface.
func add_prop(kind):
	var collider = CollisionShape3D.new()
	var distance = func(point): return (point.abs() - HALF_BOX).max(Vector3()).length()
	var reach = HALF_BOX.z
	match kind:
		"ball":
			collider.shape = SphereShape3D.new()
			collider.shape.radius = 0.045
			distance = func(point): return point.length() - 0.045
			reach = 0.045
		"can":
			collider.shape = CylinderShape3D.new()
			collider.shape.radius = 0.035
			collider.shape.height = 0.4
			distance = func(point): return Vector2(point.x, point.z).length() - 0.035
			reach = 0.035
		"box":
			collider.shape = BoxShape3D.new()
			collider.shape.size = HALF_BOX * 2
		"hull":
			collider.shape = ConvexPolygonShape3D.new()
			collider.shape.points = range(8).map(AABB(-HALF_BOX, HALF_BOX * 2).get_endpoint)
	prop = RigidBody3D.new()
	prop.gravity_scale = 0.0
	# The shape is away from the body's origin, and turned.
	collider.transform = Transform3D(Basis(Vector3.BACK, 0.3), Vector3(0, 0.1, 0))
	prop.position = mount().global_position + Vector3(0, -0.1, -reach - 0.04)
	prop.add_child(collider)
	level.add_child(prop)
	return func(point): return distance.call(collider.to_local(point))
