extends Autopilot
## Runs the Skyway by the move that each sign teaches. The map's info_targets mark the edges.

const MOVES: Array[String] = [
	"sprint",
	"arm_jump",
	"slide",
	"zipline",
	"bar",
	"glide",
	"wind",
	"swim",
	"ceiling",
	"pad",
	"planet"
]
## Places of a hand from the eyes, as in SyntheticPlayer.
const OVERHEAD := Vector3(0.0, 0.4, -0.25)
const AT_THE_HIPS := Vector3(0.25, -0.8, -0.15)
const THROWN_UP := Vector3(0.25, 0.3, -0.3)
const SPREAD := Vector3(0.75, -0.23, 0.08)
const SPRINT_SEEN := 7.9

var _skyway: Skyway
var _seconds := 0.0
var _unseen := MOVES.duplicate()


func _init(played: Game, mode_name: String) -> void:
	super(played, mode_name)
	Skyway.best_run_path = "user://skyway_autopilot_run.json"
	body.tremor = 0.001


func _play() -> void:
	_skyway = game.mode
	_skyway.finished.connect(func(seconds: float) -> void: _seconds = seconds)
	player.state_changed.connect(func(_from: StringName, to: StringName) -> void: _see(to))
	(_skyway.entity("bar") as FreerunBar).gripped.connect(_see.bind("bar").unbind(1))
	(_skyway.entity("pad") as FreerunPad).launched.connect(_see.bind("pad").unbind(1))
	var stages: Array[Callable] = [
		_sprint_and_leap,
		_slide_down_the_chute,
		_ride_the_zipline,
		_swing_on_the_bar,
		_glide_to_the_pool,
		_swim_under_the_wall,
		_run_across_the_ceiling,
		_run_round_the_planet,
	]
	for stage: Callable in stages:
		begin(stage.get_method().replace("_", " ").strip_edges(), 30.0)
		await stage.call()
	if _unseen.is_empty():
		end(true, "%.2f s, by %s" % [_seconds, ", ".join(MOVES)])
	else:
		end(false, "it finished without %s" % ", ".join(_unseen))


func _see(move: String, is_seen: bool = true) -> void:
	if is_seen:
		_unseen.erase(move)


func _mark(targetname: String) -> Vector3:
	return _skyway.entity(targetname).global_position


## The Skyway runs along -Z, and this keeps to its middle for one tick.
func _go_on() -> void:
	body.wish = Vector3(-here.x - 0.1 * player.linear_velocity.x, 0.0, -4.0).normalized()
	body.facing = Vector3.FORWARD
	await tick()


func _go_to(z: float) -> void:
	while here.z > z:
		await _go_on()


func _go_until(state: StringName) -> void:
	while player.get_state() != state:
		await _go_on()


## Both hands move together, and speed up and slow down as arms do.
func _move_hands(to: Vector3, seconds: float) -> void:
	var moves := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	var put := func(place: Vector3) -> void: body.reaches.fill(place)
	moves.tween_method(put, body.reaches[RIGHT], to, seconds).set_trans(Tween.TRANS_SINE)


func _sprint_and_leap() -> void:
	var edge := _mark("leap_edge")
	_move_hands(AT_THE_HIPS, 0.6)
	body.press(LEFT, "primary_click", true)
	await _go_to(edge.z + 2.0)
	_see("sprint", player.linear_velocity.length() > SPRINT_SEEN)
	player.jumped.connect(_see.bind("arm_jump").unbind(1))
	_move_hands(THROWN_UP, 0.35)
	await _go_until(&"airborne")
	await _go_until(&"grounded")
	_move_hands(SyntheticPlayer.HAND_AT_REST, 0.5)


func _slide_down_the_chute() -> void:
	await _go_to(_mark("slide_edge").z + 1.0)
	body.head_lift = -0.6
	await _go_to(_mark("zipline_edge").z + 1.0)
	tap("ax_button")
	body.head_lift = 0.0


func _ride_the_zipline() -> void:
	_move_hands(OVERHEAD + Vector3.RIGHT * 0.05, 0.6)
	await _go_until(&"airborne")
	body.press(RIGHT, "grip", true)
	await _go_until(&"zipline")
	await _go_until(&"grounded")
	let_go(RIGHT)


func _swing_on_the_bar() -> void:
	await _go_to(_mark("bar_edge").z + 0.2)
	await tap("ax_button")
	body.press(RIGHT, "grip", true)
	await _go_until(&"zipline")
	while player.linear_velocity.y < -0.8 * player.linear_velocity.z:
		await _go_on()
	let_go(RIGHT)
	await _go_until(&"grounded")


func _glide_to_the_pool() -> void:
	_move_hands(SPREAD, 0.6)
	await _go_until(&"glide")
	var pool := _mark("pool")
	# It closes its arms when the fall from there would end in the near half of the pool.
	while here.z + player.linear_velocity.z * _seconds_to_fall(pool.y + 2.0) > pool.z + 8.0:
		_see("wind", player.linear_velocity.y > 5.0)
		await _go_on()
	_move_hands(SyntheticPlayer.HAND_AT_REST, 0.3)
	await _go_until(&"swim")


func _seconds_to_fall(height: float) -> float:
	var rise := player.linear_velocity.y
	return (rise + sqrt(maxf(rise * rise + 19.6 * (here.y - height), 0.0))) / 9.8


func _swim_under_the_wall() -> void:
	var sluice := _mark("sluice")
	while here.z > sluice.z - 1.5:
		var depth := sluice.y + 0.2 - player.get_head_transform().origin.y
		body.wish = towards(sluice + Vector3.FORWARD * 9.0).normalized()
		body.facing = Vector3(0.0, clampf(depth, -1.2, 0.5), -1.0)
		await tick()
	body.facing = Vector3(0.0, 0.5, -1.0)
	while player.is_underwater():
		await tick()
	await _go_until(&"grounded")


func _run_across_the_ceiling() -> void:
	while "pad" in _unseen:
		_see("ceiling", is_grounded() and player.global_basis.y.y < -0.99)
		await _go_on()


func _run_round_the_planet() -> void:
	body.wish = Vector3.ZERO
	await wait(0.5)
	while not is_grounded():
		await tick()
	while _seconds == 0.0:
		_see("planet", is_grounded() and player.global_basis.y.y < -0.9)
		await steer(_mark("planet") + Vector3(0.0, -30.0, -6.0))
