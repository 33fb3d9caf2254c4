extends "res://tests/gut/player/player_test.gd"
## Slides and glides on the desktop, and beside the nodes that games have.

const PATH = "user://glide.replay"

var states = []


func before_each():
	await super()
	player.can_slide = true
	player.can_glide = true
	states = []
	player.state_changed.connect(func(_from, to): states.append(to))
	await ticks(2)


func after_each():
	for code in [KEY_W, KEY_A, KEY_C, KEY_G]:
		key(code, false)


func key(code, pressed):
	var event = InputEventKey.new()
	event.physical_keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func look(right, down):
	var event = InputEventMouseMotion.new()
	event.screen_relative = Vector2(right, down) / 0.0025
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func effect(type):
	return player.find_children("", type)[0].get_strength()


func take_off(height = 100.0):
	player.global_position = Vector3(0, height, 0)
	player.linear_velocity = Vector3(0, -2, -12)
	key(KEY_G, true)
	await seconds(0.2)


func test_the_crouch_key_slides_under_a_roof_and_the_view_waits_to_come_up():
	add_box(Vector3(0, 1.7, -5), Vector3(4, 1, 4))
	key(KEY_W, true)
	await seconds(0.3)
	key(KEY_C, true)
	key(KEY_W, false)
	await seconds(0.6)
	key(KEY_C, false)
	await seconds(0.5)
	assert_almost_eq(player.linear_velocity.length(), 5.0 - 0.8 * 1.1, 0.1)
	assert_between(player.get_head_transform().origin.y, 0.9, 1.05)
	assert_gt(effect("FreerunVignette"), 0.2)
	await seconds(0.9)
	assert_almost_eq(player.get_head_transform().origin.y, 1.65, 0.01)
	assert_eq(states, [&"slide", &"grounded"])


func test_a_key_glides_and_the_mouse_and_the_move_keys_steer():
	await take_off()
	look(PI / 2, 0)
	await seconds(2.0)
	assert_gt(player.linear_velocity.normalized().x, 0.9)
	var hands = [0, 1].map(func(side): return player.get_hand(side).global_position)
	assert_gt(hands[0].distance_to(hands[1]), 1.3, "others see the arms spread")
	var cruising = effect("FreerunSpeedLines")
	key(KEY_A, true)
	await seconds(1.0)
	key(KEY_A, false)
	assert_lt(player.linear_velocity.normalized().z, -0.6)
	assert_lt(-player.get_head_transform().basis.z.z, -0.6)
	assert_near(player.get_head_transform().basis.y, Vector3.UP, 1e-4)
	look(0, 1.0)
	await seconds(2.0)
	assert_gt(player.linear_velocity.length(), 19.0)
	assert_gt(effect("FreerunSpeedLines"), cruising + 0.1)
	assert_gt(effect("FreerunVignette"), 0.4)
	key(KEY_G, false)
	await ticks(3)
	assert_eq(states.slice(-2), [&"glide", &"airborne"])


func test_a_glide_into_a_slide_is_replayed():
	await take_off(2.0)
	assert_true(player.start_recording(PATH))
	await seconds(0.1)
	key(KEY_A, true)
	key(KEY_C, true)
	await seconds(1.4)
	player.stop_recording()
	var end = [player.global_position, player.linear_velocity]
	after_each()
	assert_eq(states.slice(-2), [&"glide", &"slide"])
	assert_gt(end[1].length(), 9.0)
	await ticks(2)
	states.clear()
	var found = []
	player.replay_finished.connect(func(): found.append_array([player.position, states.slice(-2)]))
	assert_true(player.start_replay(PATH))
	await seconds(1.6)
	assert_near(found[0], end[0], 0.15)
	assert_eq(found[1], [&"glide", &"slide"])


func test_a_games_own_move_named_glide_keeps_working():
	player.can_glide = false
	player.settings.add_action("glide", "Parachute", {"keyboard": ["G"]})
	var script = GDScript.new()
	script.source_code = """extends FreerunMove
func _wants_control() -> bool: return player.is_action_pressed(&"glide")
func _drive(_velocity: Vector3, _delta: float) -> Vector3: return Vector3.DOWN
"""
	script.reload()
	var move = script.new()
	move.name = "Glide"
	player.add_child(move)
	await take_off()
	for can_glide in [false, true]:
		player.can_glide = can_glide
		await ticks(3)
		assert_eq(player.get_state(), &"glide")
		assert_near(player.linear_velocity, Vector3.DOWN, 0.001)
