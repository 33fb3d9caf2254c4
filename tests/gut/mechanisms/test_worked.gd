extends "mechanism_test.gd"
## Mechanisms worked by a player, whose synthetic hand shakes. These run on both physics engines.

const HEAD = Transform3D(Basis(), Vector3(0, 1.65, 0))
const IDLE_HAND = Transform3D(Basis(), Vector3(-0.4, 1.0, 0.2))

var hand: Transform3D
var grip = false
var pulses = [[], []]
var noise = RandomNumberGenerator.new()


func before_each():
	super()
	add_box(Vector3(0, -0.5, 0), Vector3(50, 1, 50))
	player = add_player()
	hand = Transform3D(Basis(), Vector3(0.2, 1.3, -0.1))
	grip = false
	pulses = [[], []]
	noise.seed = 7
	for side in 2:
		player.get_hand(side).vibrated.connect(func(_it, time): pulses[side].append(time))


## Holds the hand at `point` for one tick, give or take a tremor and the tracker's noise.
func hold(point, tremor = 0.001):
	hand.origin = point
	var time = Engine.get_physics_frames() / 90.0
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
	assert_eq(pulses[1].filter(func(time): return time < 0.03).size(), 2)
	assert_eq(pulses[0], [])


func test_a_punch_and_a_swords_point_each_press_a_button_once():
	var button = add_button({"axis": Vector3.FORWARD}, Vector3(0.2, 1.3, -1.25))
	await move(hand.origin, 0.2)
	await move(Vector3(0.2, 1.3, -0.45), 0.4)
	await move(Vector3(0.2, 1.3, -0.1), 0.3)
	assert_eq(heard, ["pressed", "released"])
	assert_eq(pulses[1].filter(func(time): return is_equal_approx(time, 0.025)).size(), 1)
	bare_hands()
	button.position.z = -0.6
	await move(hand.origin, 0.2)
	await move(Vector3(0.2, 1.3, -0.7), 0.12)
	await move(Vector3(0.2, 1.3, -0.1), 0.3)
	await move(hand.origin, 0.1)
	assert_eq(heard, ["pressed", "released", "pressed", "released"])
	assert_lt(stray(button), 0.003)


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
		FreerunButton.new(), Vector3(0, 0.05, -2), Vector3.ZERO, Vector3(1, 0.1, 1), 20, {"force": 200.0}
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


func key(code, is_down):
	var event = InputEventKey.new()
	event.physical_keycode = code
	event.pressed = is_down
	Input.parse_input_event(event)
