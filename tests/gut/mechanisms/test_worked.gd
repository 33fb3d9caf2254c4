extends "mechanism_test.gd"
## Mechanisms worked by a player, whose synthetic hand shakes. These run on both physics engines.

const HEAD = Transform3D(Basis(), Vector3(0, 1.65, 0))
const IDLE_HAND = Transform3D(Basis(), Vector3(-0.4, 1.0, 0.2))

var hand: Transform3D
var grip = false
var time = 0.0
var pulses = [[], []]
var noise = RandomNumberGenerator.new()


func before_each():
	super()
	add_box(Vector3(0, -0.5, 0), Vector3(50, 1, 50))
	player = add_player()
	hand = Transform3D(Basis(), Vector3(0.2, 1.3, -0.1))
	grip = false
	time = 0.0
	pulses = [[], []]
	noise.seed = 7
	for side in 2:
		player.get_hand(side).vibrated.connect(func(_it, length): pulses[side].append(length))


## Holds the hand at `point` for one tick, give or take a tremor and the tracker's noise.
func hold(point, tremor = 0.001):
	hand.origin = point
	time += 1.0 / 90
	var shake = Vector3(sin(time * 53), sin(time * 61), sin(time * 47)) * tremor
	shake += Vector3(noise.randfn(), noise.randfn(), noise.randfn()) * 0.0004
	var input = {"head": HEAD, "left_hand": IDLE_HAND, "right_grip": grip}
	var to_room = player.get_node("XROrigin3D").global_transform.affine_inverse()
	player.inject_input(input.merged({"right_hand": to_room * hand.translated(shake)}))
	await ticks(1)


## `path` takes 0 to 1, and gives a point.
func follow(path, duration, tremor = 0.001):
	var count = roundi(duration * 90)
	for tick in count:
		await hold(path.call(smoothstep(0, count, tick + 1)), tremor)


func move(to, duration, tremor = 0.001):
	var from = hand.origin
	await follow(func(share): return from.lerp(to, share), duration, tremor)


func bare_hands():
	for side in 2:
		player.get_hand(side).held_scene = null


func test_a_shaking_fist_presses_a_button_once_and_feels_both_clicks():
	bare_hands()
	var button = add_button({}, Vector3(0.2, 1, -0.5))
	await move(Vector3(0.2, 1.15, -0.5), 0.3)
	# It creeps through the point at which the button clicks, and back.
	await move(Vector3(0.2, 1.03, -0.5), 1.5, 0.003)
	assert_true(button.is_pressed())
	await move(Vector3(0.2, 1.085, -0.5), 1.5, 0.003)
	assert_eq(heard, ["pressed", "released"])
	assert_eq(pulses[1].filter(func(length): return length < 0.03).size(), 2)
	assert_eq(pulses[0], [])


func test_a_punch_and_a_swords_point_each_press_a_wall_button_once():
	var button = add_button({"axis": Vector3.FORWARD}, Vector3(0.2, 1.3, -1.25))
	await move(hand.origin, 0.2)
	await move(Vector3(0.2, 1.3, -0.45), 0.4)
	await move(Vector3(0.2, 1.3, -0.1), 0.3)
	assert_eq(heard, ["pressed", "released"])
	assert_eq(pulses[1].filter(func(length): return is_equal_approx(length, 0.025)).size(), 1)
	bare_hands()
	add_box(Vector3(0.2, 1.3, -0.68), Vector3(1, 1, 0.2))
	button.position.z = -0.6
	await move(hand.origin, 0.2)
	await move(Vector3(0.2, 1.3, -0.7), 0.12)
	await move(hand.origin, 0.1)
	await move(Vector3(0.2, 1.3, -0.1), 0.3)
	await move(hand.origin, 0.1)
	assert_eq(heard, ["pressed", "released", "pressed", "released"])
	assert_lt(stray(button), 0.003)


func test_a_sword_swings_a_door_and_a_fist_shuts_a_drawer():
	var door = add_door({}, Vector3(-0.5, 0, -1.1))
	await move(hand.origin, 0.1)
	await move(Vector3(0.2, 1.3, -0.5), 0.5)
	assert_gt(door.value, 10.0)
	bare_hands()
	door.free()
	var drawer = add_drawer({"value": 0.15}, Vector3(0.2, 1.3, -0.95))
	await move(Vector3(0.2, 1.3, -0.75), 0.5)
	assert_eq([drawer.value, heard], [0.0, ["min_reached"]])


func test_the_player_walks_through_a_door_but_not_a_locked_one():
	var door = add_door({"locked": true}, Vector3(-0.6, 0, -1))
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.8)
	assert_between(player.position.z, -0.72, -0.6)
	assert_eq(door.value, 0.0)
	door.locked = false
	await seconds(0.8)
	assert_lt(player.position.z, -2.0)
	assert_gt(door.value, 60.0)


func test_feet_press_a_plate():
	var plate = add_mechanism(
		FreerunButton.new(),
		Vector3(0, 0.05, -2),
		Vector3.ZERO,
		Vector3(1, 0.1, 1),
		20,
		{"force": 200.0}
	)
	player.teleport(Transform3D(Basis(), Vector3(0, 0.1, -2)))
	await seconds(1.0)
	assert_true(plate.is_pressed())
	player.inject_input({"move": Vector2(0, 1)})
	await seconds(0.6)
	assert_eq(heard, ["pressed", "released"])


func test_the_desktops_grip_key_holds_in_the_button_in_view():
	var button = add_button({"axis": Vector3.FORWARD}, Vector3(0, player.settings.eye_height, -3))
	for distance in [3.0, 1.5]:
		button.position.z = -distance
		await ticks(3)
		key(KEY_SHIFT, true)
		await seconds(0.5)
		assert_eq(button.is_pressed(), distance < 2.0)
		key(KEY_SHIFT, false)
		await seconds(0.5)
	assert_eq(heard, ["pressed", "released"])


func take(mechanism, point):
	bare_hands()
	await move(point, 0.4)
	grip = true
	await move(point, 0.15)
	assert_eq(player.get_hand(1).get_grabbed(), mechanism.get_body())
	pulses[1].clear()


func test_a_shaking_hand_pulls_a_drawer_out_and_leaves_it_half_open():
	var drawer = add_drawer({}, Vector3(0.2, 1, -1.1))
	await take(drawer, Vector3(0.2, 1, -0.85))
	await move(Vector3(0.25, 1.05, -0.44), 0.8, 0.003)
	await move(hand.origin, 0.5, 0.003)
	assert_eq(heard, ["max_reached"])
	assert_eq([pulses[0].size(), pulses[1].size()], [0, 1])
	await move(Vector3(0.2, 1, -0.65), 0.5)
	await move(hand.origin, 0.2)
	grip = false
	await move(Vector3(0.2, 1.3, -0.3), 0.5)
	assert_almost_eq(drawer.value, 0.2, 0.015)


func test_a_hand_cranks_a_wheel_through_all_its_turns_and_feels_each_detent():
	var wheel = add_wheel({"detent_spacing": 90.0}, Vector3(0.1, 1.3, -0.7))
	var rim = func(share):
		return wheel.position + Vector3(0, 0.2, 0.07).rotated(Vector3.BACK, share * 6.1 * PI)
	await take(wheel, rim.call(0.0))
	await follow(rim, 3.5, 0.002)
	assert_eq(wheel.value, 1080.0)
	assert_eq(heard, range(1, 13).map(func(count): return count * 90.0) + ["max_reached"])
	assert_eq(pulses[1].size(), 13)


func test_a_door_follows_the_hand_on_a_moving_platform_and_through_an_origin_shift():
	var shift = FreerunOriginShift.new()
	level.add_child(shift)
	var deck = add_box(Vector3(0, 0.05, 0), Vector3(8, 0.1, 8), AnimatableBody3D.new())
	deck.reparent(shift)
	var door = add_door({}, Vector3(-0.5, 0.06, -0.7), deck)
	player.teleport(Transform3D(Basis(), Vector3(0, 0.1, 0)))
	await move(hand.origin, 0.1)
	# The player stands still on the deck, so the door keeps its place in their room.
	var room = player.get_node("XROrigin3D")
	var pivot = room.to_local(door.global_position)
	var handle = func(share):
		var arm = Vector3(0.8, 1.1, 0.06).rotated(Vector3.UP, share * deg_to_rad(40))
		return room.to_global(pivot + arm)
	await take(door, handle.call(0.0))
	for tick in 120:
		deck.position.x += minf(tick * 0.05, 4.0) / 90
		if tick == 100:
			shift.shift.call_deferred(Vector3(64, 0, 0))
		await hold(handle.call(smoothstep(0, 110, tick)))
	assert_eq(player.get_hand(1).get_grabbed(), door.get_body())
	assert_almost_eq(door.value, 40.0, 3.0)


func test_no_yank_tears_one_off_or_opens_its_lock():
	var makers = [
		add_door.bind({}, Vector3(-0.6, 0, -0.6)),
		add_door.bind({"locked": true}, Vector3(-0.6, 0, -0.6)),
		add_drawer.bind({}, Vector3(0.2, 1.2, -0.78)),
		add_drawer.bind({"locked": true}, Vector3(0.2, 1.2, -0.78)),
		add_wheel.bind({"max_value": 30.0}, Vector3(0, 1.2, -0.6)),
	]
	var start = Vector3(0.2, 1.2, -0.52)
	for make in makers:
		var mechanism = make.call()
		await take(mechanism, start)
		var worst = 0.0
		for way in [Vector3.UP, Vector3.RIGHT, Vector3.BACK, Vector3.DOWN, Vector3(-1, 1, -1)]:
			for tick in 16:
				await hold(start + way.normalized() * 0.3 * sin(tick * PI / 15) ** 2)
				worst = Extremes.largest([worst, stray(mechanism)])
		await move(start + Vector3(0.6, 0.6, 0.3), 0.15)
		for tick in 45:
			await hold(hand.origin)
			worst = Extremes.largest([worst, stray(mechanism)])
		gut.p("%s strayed %.1f mm" % [mechanism.get_class(), worst * 1000.0])
		assert_lt(worst, 0.015)
		assert_null(player.get_hand(1).get_grabbed(), "the hand slips off")
		assert_true(mechanism.value == 0.0 or not mechanism.locked)
		grip = false
		mechanism.free()
		await move(Vector3(0.2, 1.3, -0.1), 0.2)


func test_a_button_is_not_grabbed_and_clicks_in_the_hand_that_presses_it_with_a_prop():
	bare_hands()
	var button = add_button({}, Vector3(0.2, 1, -0.6))
	await move(Vector3(0.2, 1.09, -0.6), 0.3)
	grip = true
	await move(Vector3(0.2, 1.35, -0.6), 0.3)
	assert_null(player.get_hand(1).get_grabbed())
	var prop = add_prop(Vector3(0.2, 1.22, -0.6), 1.0)
	assert_true(player.get_hand(1).grab(prop))
	await move(hand.origin, 0.3)
	await move(hand.origin + Vector3.DOWN * 0.15, 0.5)
	assert_eq(heard, ["pressed"])
	assert_eq(pulses[1].filter(func(length): return is_equal_approx(length, 0.025)).size(), 1)


func test_a_carried_box_keeps_its_drawer_and_button_through_a_run_and_a_teleport():
	bare_hands()
	await move(Vector3(0.2, 1.3, -0.4), 0.2)
	var box = add_prop(Vector3(0.2, 1.3, -0.55), 2.0)
	var size = Vector3.ONE * 0.08
	var drawer = FreerunSlider.new()
	add_mechanism(drawer, Vector3.UP * 0.15, Vector3.ZERO, size, 0.2, {"locked": true}, box)
	var button = add_mechanism(
		FreerunButton.new(), Vector3.LEFT * 0.15, Vector3.ZERO, size, 0.05, {}, box
	)
	assert_true(player.get_hand(1).grab(box))
	var pose = Transform3D(Basis(), Vector3(0.2, 1.3, -0.4))
	player.inject_input({"head": HEAD, "right_hand": pose, "move": Vector2(0, 1)})
	await seconds(0.6)
	player.teleport(Transform3D(Basis(Vector3.UP, 2.0), Vector3(9, 0, 9)))
	await seconds(0.5)
	assert_eq(player.get_hand(1).get_grabbed(), box)
	assert_eq([heard, drawer.value], [[], 0.0])
	for mechanism in [drawer, button]:
		var place = physical(box) * mechanism.position
		assert_near(physical(mechanism.get_body()).origin, place, 0.005)


func test_the_desktop_drags_a_drawer_by_stepping_back_and_a_door_by_stepping_forward():
	var eyes = player.settings.eye_height
	for make in [
		add_drawer.bind({}, Vector3(0, eyes, -1.7)), add_door.bind({}, Vector3(-0.7, 0, -1.5))
	]:
		var mechanism = make.call()
		player.teleport(Transform3D())
		await ticks(10)
		key(KEY_SHIFT, true)
		await ticks(10)
		assert_eq(player.get_hand(1).get_grabbed(), mechanism.get_body())
		player.inject_input({"move": Vector2(0, -0.3 if mechanism is FreerunSlider else 0.3)})
		await seconds(0.6)
		player.inject_input({})
		key(KEY_SHIFT, false)
		await ticks(10)
		assert_gt(mechanism.get_ratio(), 0.3)
		assert_null(player.get_hand(1).get_grabbed())
		mechanism.free()


func key(code, is_down):
	var event = InputEventKey.new()
	event.physical_keycode = code
	event.pressed = is_down
	Input.parse_input_event(event)
