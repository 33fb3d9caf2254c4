extends RefCounted
## Seeded random input. The sticks and buttons are held for a while, as the head and hands travel.

signal buttons_changed(buttons: Dictionary)

const BUTTON_ODDS := {
	"jump": 0.35,
	"stomp": 0.05,
	"teleport": 0.1,
	"crouch": 0.12,
	"sprint": 0.3,
	"glide": 0.15,
	"left_trigger": 0.5,
	"right_trigger": 0.5,
	"left_grip": 0.5,
	"right_grip": 0.5,
}
const EYES := Vector3(0, 1.6, 0)

## The head, the left hand and the right, in the room.
var poses: Array[Transform3D] = []
## Of the faster hand, in metres a tick.
var hand_speed := 0.0

var _random: RandomNumberGenerator
var _goals: Array[Transform3D] = []
var _ticks_left := 0


func _init(random: RandomNumberGenerator) -> void:
	_random = random
	poses = _random_poses()


func advance() -> void:
	if _ticks_left == 0:
		# Mostly short moves, down to a tracking glitch of one tick; some long enough for a swing.
		_move_to(_random_poses(), 1 + int(pow(_random.randf(), 3.0) * 270.0))
		buttons_changed.emit(_random_buttons())
	var share := 1.0 / _ticks_left
	for part in 3:
		poses[part] = poses[part].interpolate_with(_goals[part], share)
	_ticks_left -= 1


## Stands upright, and in `ticks` has the hands `reach` from the eyes, the left one mirrored.
## Only the `pressed` buttons are down.
func pose(reach: Vector3, ticks: int, pressed: Array[String] = []) -> void:
	var head := Transform3D(Basis(), EYES)
	var mirrored := reach * Vector3(-1, 1, 1)
	_move_to([head, head.translated(mirrored), head.translated(reach)], ticks)
	var buttons := {"move": Vector2.ZERO, "turn": Vector2.ZERO}
	for button in pressed:
		buttons[button] = true
	buttons_changed.emit(buttons)


func _move_to(goals: Array[Transform3D], ticks: int) -> void:
	_goals = goals
	_ticks_left = ticks
	var left := poses[1].origin.distance_to(goals[1].origin)
	hand_speed = maxf(left, poses[2].origin.distance_to(goals[2].origin)) / ticks


func _random_buttons() -> Dictionary:
	var buttons := {
		"move": Vector2(_spread(1.0), 1.0 if _random.randf() < 0.6 else _spread(1.0)),
		"turn": Vector2(_spread(1.0) if _random.randf() < 0.3 else 0.0, 0.0),
	}
	for button: String in BUTTON_ODDS:
		buttons[button] = _random.randf() < BUTTON_ODDS[button]
	return buttons


func _random_poses() -> Array[Transform3D]:
	var eyes := Vector3(_spread(1.0), _random.randf_range(0.7, 2.0), _spread(1.0))
	var chosen: Array[Transform3D] = [Transform3D(_turn(1.0, 0.4), eyes)]
	for hand in 2:
		var reach := Vector3(_spread(0.6), _spread(0.6) - 0.2, _spread(0.6))
		chosen.append(Transform3D(_turn(1.5, PI), eyes + reach))
	return chosen


func _turn(pitch: float, roll: float) -> Basis:
	return Basis.from_euler(Vector3(_spread(pitch), _spread(PI), _spread(roll)))


func _spread(reach: float) -> float:
	return _random.randf_range(-reach, reach)
