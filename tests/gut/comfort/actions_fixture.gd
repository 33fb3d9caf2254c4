extends "player_fixture.gd"
## A player in a synthetic headset, with an action of the game's own, and a log of its edges.

const LAMP := {"headset": ["dominant/trigger"], "keyboard": ["E"], "gamepad": ["Left Trigger"]}

var noise := RandomNumberGenerator.new()
## For each watched action, "P" for each tick with a press and "R" for each with a release.
var edges := {}


func before_each():
	edges = {}
	noise.seed = 7
	await super()
	settings.add_action("lamp", "Lamp", LAMP)
	await ticks(2)


func _physics_process(_delta):
	for action in edges if is_instance_valid(player) else {}:
		edges[action] += "P" if player.is_action_just_pressed(action) else ""
		edges[action] += "R" if player.is_action_just_released(action) else ""


func watch(actions: Array):
	for action in actions:
		edges[action] = ""


## Moves an analog input steadily, with a sensor's noise. Returns the strengths that `action` had.
func sweep(side: int, input: String, from: float, to: float, action := "lamp") -> Array:
	var strengths := []
	for step in 31:
		var value := lerpf(from, to, step / 30.0) + noise.randf_range(-0.04, 0.04)
		headset.hands[side].set_input(input, clampf(value, 0.0, 1.0))
		await ticks(1)
		strengths.append(player.get_action_strength(action))
	await ticks(2)
	return strengths


func to_desktop():
	headset.unplug()
	await ticks(3)


func back_to_headset():
	headset = Headset.new()
	await ticks(3)


func key(code: Key, pressed: bool, wait := 4):
	var event := InputEventKey.new()
	event.physical_keycode = code
	event.pressed = pressed
	Input.parse_input_event(event)
	await ticks(wait)


func replay(path: String):
	assert_true(player.start_replay(path))
	assert_true(await wait_for_signal(player.replay_finished, 10))
