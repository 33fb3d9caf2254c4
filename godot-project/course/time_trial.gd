class_name TimeTrial
extends Mode
## A race against the clock and a ghost, from the map's `start_line` over each `checkpoint_N` to its
## `finish_line`.

signal finished(seconds: float)

const CHIME := preload("../sounds/chime.ogg")
const WIN := preload("../sounds/win.ogg")

## Null if it has never been finished.
var best: Run
## Null while the clock is stopped.
var run: Run

var _checkpoints: Array[Node] = []
var _unreached: Array[Node] = []
var _records: Signboard
var _result: Signboard

@onready var ghost: Ghost = $Ghost


func _ready() -> void:
	super()
	best = RunFile.read(_get_best_run_path())
	_checkpoints = level.find_children("checkpoint_*", "FreerunTrigger", false)
	for checkpoint: FreerunTrigger in _checkpoints:
		checkpoint.triggered.connect(_on_checkpoint.bind(checkpoint).unbind(1))
	(entity("start_line") as FreerunTrigger).triggered.connect(_start.unbind(1))
	(entity("finish_line") as FreerunTrigger).triggered.connect(_finish.unbind(1))
	_records = add_signboard(entity("records"), "Best time")
	_result = add_signboard(entity("result"), "Finish")
	_write_signs("")
	add_bell(entity("bell"), go_to_start)
	game.add_menu_button("Restart", go_to_start)
	game.add_menu_button("Back to the last checkpoint", player.respawn)


func _physics_process(delta: float) -> void:
	if run == null:
		return
	run.record(delta, player)
	ghost.seconds = run.seconds
	var reached := _checkpoints.size() - _unreached.size()
	game.hud.status = "%.1f s    Line %d of %d" % [run.seconds, reached, _checkpoints.size()]


func go_to_start() -> void:
	super()
	run = null
	ghost.run = null
	game.hud.clear()
	_reset_obstacles()


## Each trial keeps its best run in a file of its own.
func _get_best_run_path() -> String:
	return ""


func _reset_obstacles() -> void:
	pass


func _start() -> void:
	run = Run.new()
	ghost.run = best
	_unreached = _checkpoints.duplicate()
	player.set_respawn_point(entity("info_player_start").global_transform)
	_reset_obstacles()
	game.sounds.play(CHIME)
	game.hud.announce("Go!", 1.0)


func _on_checkpoint(checkpoint: FreerunTrigger) -> void:
	if checkpoint in _unreached:
		_unreached.erase(checkpoint)
		game.sounds.play(CHIME)


func _finish() -> void:
	if run == null:
		return
	var done := run
	run = null
	ghost.run = null
	var verdict := "%.2f s" % done.seconds
	if not _unreached.is_empty():
		verdict = "No time: you missed %d of the gold lines" % _unreached.size()
	elif best == null or done.seconds < best.seconds:
		best = done
		var is_saved := RunFile.write(_get_best_run_path(), done)
		verdict += ", a new best!" if is_saved else ", but not saved"
	game.sounds.play(WIN if _unreached.is_empty() else CHIME)
	game.hud.status = ""
	game.hud.announce(verdict, 5.0)
	_write_signs(verdict)
	if _unreached.is_empty():
		finished.emit(done.seconds)


func _write_signs(verdict: String) -> void:
	_records.explain("%.2f s|Race its ghost." % best.seconds if best else "None yet.")
	_result.explain(verdict + "|Strike the bell to run again.")
