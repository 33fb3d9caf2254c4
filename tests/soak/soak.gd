extends SceneTree
## Plays random input in the demo's levels, in rounds that each have a seed.
## Arguments: MAP_FOLDER FIRST_SEED SECONDS ROUND_SECONDS. `cargo xtask soak` runs it.

const ErrorWatch = preload("error_watch.gd")
const Level = preload("level.gd")
const MemoryWatch = preload("memory_watch.gd")
const Round = preload("round.gd")
const Tally = preload("tally.gd")

const MAPS: Array[StringName] = [&"gate", &"course", &"skyway", &"workshop"]
const ROUNDS_A_REPORT := 60
## Caches and pools fill in the first round of each level.
const WARM_UP_ROUNDS := 4

var _errors := ErrorWatch.new()
var _tally := Tally.new(MAPS)
var _levels: Array[Level] = []
var _ticks := 0
var _failures := 0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	for map in MAPS:
		_levels.append(Level.new(arguments[0].path_join(map + ".map"), map == &"gate"))
	_soak(int(arguments[1]), float(arguments[2]), int(arguments[3]))


func _soak(first_seed: int, seconds: float, round_seconds: int) -> void:
	OS.add_logger(_errors)
	var rounds := 0
	var memory: MemoryWatch
	while _ticks < seconds * Engine.physics_ticks_per_second:
		await _play_round(first_seed + rounds, round_seconds * Engine.physics_ticks_per_second)
		await process_frame
		rounds += 1
		if rounds <= WARM_UP_ROUNDS:
			memory = null
			memory = MemoryWatch.new()
		if rounds % ROUNDS_A_REPORT == 0:
			_report(rounds, memory)
	_report(rounds, memory)
	_fail(memory.fault())
	_fail(_tally.fault(seconds))
	print("soak done: ", _tally)
	OS.remove_logger(_errors)
	quit(1 if _failures else 0)


func _play_round(round_seed: int, ticks: int) -> void:
	# Even a crash then tells which round to play again.
	print("seed ", round_seed)
	# A round owes nothing to those before it: it starts with a frame.
	await process_frame
	var level := _levels[round_seed % _levels.size()]
	var played := Round.new(level, round_seed)
	root.add_child(played)
	var fault := await played.play(ticks, _tally, _errors)
	if fault:
		var details := [round_seed, level.name, played.ticks, played.player.get_state(), fault]
		_fail("seed %d, %s, tick %d, %s: %s" % details)
	_ticks += played.ticks
	played.queue_free()
	_errors.first = ""


func _report(rounds: int, memory: MemoryWatch) -> void:
	var hours := _ticks / 3600.0 / Engine.physics_ticks_per_second
	var figures := [hours, rounds, _failures, Time.get_ticks_usec() / float(_ticks), memory]
	print("soak: %.3f hours, %d rounds, %d failures, %d µs a tick, %s" % figures)


func _fail(why: String) -> void:
	if why:
		_failures += 1
		print("soak failed: ", why)
