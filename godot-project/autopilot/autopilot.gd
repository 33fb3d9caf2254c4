class_name Autopilot
extends Node
## Walks from the hub into one mode and plays it with a SyntheticPlayer. It prints the result, and
## quits with 0 only for a win with no teleport or respawn on the way.

const LEFT := SyntheticPlayer.LEFT
const RIGHT := SyntheticPlayer.RIGHT
const LOAD_MILLISECONDS := 120_000

var game: Game
var player: FreerunPlayer
var body: SyntheticPlayer
## The player's feet.
var here: Vector3:
	get:
		return player.global_position

var _mode_name: String
var _task := "load"
var _deadline := INF
var _has_ended := false


func _init(played: Game, mode_name: String) -> void:
	game = played
	player = game.player
	_mode_name = mode_name
	# The default controls, whatever this machine's player has chosen.
	player.settings = FreerunSettings.new()
	body = SyntheticPlayer.new(player)
	add_child(body)


func _ready() -> void:
	await game.mode_entered
	# Any other window waits in each frame for the X server to say whether it is minimised.
	if DisplayServer.get_name() == "X11" and not RenderingServer.render_loop_enabled:
		get_window().mode = Window.MODE_FULLSCREEN
	if game.mode is Hub:
		begin("enter the arch", 20.0)
		var arch := game.mode.entity("portal_" + _mode_name).global_transform
		await run_to(arch * (Vector3.FORWARD * 3.0))
		while player.blackout == 0.0:
			await steer(arch * Vector3.BACK)
		body.wish = Vector3.ZERO
		begin("load", INF)
		await game.mode_entered
	player.teleported.connect(end.bind(false, "the player was teleported or respawned"))
	_play()


func _physics_process(_delta: float) -> void:
	# Loading takes real time, of which game time says nothing.
	var has_stalled := _deadline == INF and Time.get_ticks_msec() > LOAD_MILLISECONDS
	if body.seconds > _deadline or has_stalled:
		end(false, "it ran out of time")


## Plays the mode, and calls `end`.
func _play() -> void:
	pass


## Names what is being done, and fails the run if it takes longer than `seconds`.
func begin(task: String, seconds: float) -> void:
	_task = task
	_deadline = body.seconds + seconds


func end(won: bool, result: String) -> void:
	if _has_ended:
		return
	_has_ended = true
	if won:
		print("Autopilot won %s: %s" % [_mode_name, result])
	else:
		var details := [_mode_name, result, _task, player.get_state(), here]
		print("Autopilot failed %s: %s (trying to %s, %s at %v)" % details)
	get_tree().quit(0 if won else 1)


func tick() -> void:
	await get_tree().physics_frame


func wait(seconds: float) -> void:
	var until := body.seconds + seconds
	while body.seconds < until:
		await tick()


func is_grounded() -> bool:
	return player.get_state() == &"grounded"


## The way to `point` over the ground.
func towards(point: Vector3) -> Vector3:
	return (point - here).slide(player.global_basis.y.normalized())


## Heads for `point` for one tick.
func steer(point: Vector3, effort: float = 1.0) -> void:
	body.wish = towards(point).normalized() * effort
	if towards(point).length() > 1.0:
		body.facing = body.wish
	await tick()


func run_to(point: Vector3, effort: float = 1.0) -> void:
	while towards(point).length() > 0.35:
		await steer(point, effort)
	body.wish = Vector3.ZERO


## Presses a button of the right controller, and lets go shortly after.
func tap(input: String) -> void:
	body.press(RIGHT, input, true)
	await wait(0.05)
	body.press(RIGHT, input, false)


func let_go(side: int) -> void:
	body.press(side, "trigger", false)
	body.press(side, "grip", false)
	body.aims[side] = null


## Whether nothing solid lies between two points.
func is_clear(from: Vector3, to: Vector3) -> bool:
	var own: Array[RID] = [player.get_rid(), player.get_feet_rid()]
	own.append_array([player.get_hand(LEFT).get_rid(), player.get_hand(RIGHT).get_rid()])
	var ray := PhysicsRayQueryParameters3D.create(from, to, 1, own)
	return player.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


## The nearest direction to `direction` in which the way is open for a few metres.
func open_way(direction: Vector3) -> Vector3:
	for turn: float in [0.0, 0.3, -0.3, 0.6, -0.6, 1.0, -1.0, 1.5, -1.5]:
		var way := direction.normalized().rotated(Vector3.UP, turn)
		var left := here + Vector3.UP * 0.6 + way.cross(Vector3.DOWN) * 0.45
		var right := here + Vector3.UP * 0.6 + way.cross(Vector3.UP) * 0.45
		if is_clear(left, left + way * 3.0) and is_clear(right, right + way * 3.0):
			return way
	return -direction.normalized()
