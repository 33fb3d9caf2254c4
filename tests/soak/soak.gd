extends SceneTree
## Plays random input in a level, in rounds that each have a seed, a new player and a recording.
## Arguments: MAP FIRST_SEED SECONDS ROUND_SECONDS REPLAY_FOLDER. `cargo xtask soak` runs it.

const Monkey = preload("monkey.gd")
const SpeedWatch = preload("speed_watch.gd")
const Watch = preload("watch.gd")
const PLAYER = preload("res://addons/freerun/player.tscn")

const ROUNDS_A_REPORT = 20
## Caches and pools fill in the first rounds.
const WARM_UP_ROUNDS = 4
const MOST_GROWTH_KB = 8192

var _errors = Errors.new()
var _folder: String
var _round_seconds: int
var _spots = []
var _ticks = 0
var _failures = 0
var _ticks_by_state = {}
var _top_speed = 0.0


class Errors:
	extends Logger
	var first = ""

	func _log_error(_function, _file, _line, code, rationale, _notify, type, _backtraces):
		var text = rationale if rationale else code
		if type != ERROR_TYPE_WARNING and not first and not "Jolt Physics job system" in text:
			first = text


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	_round_seconds = int(arguments[3])
	_folder = arguments[4]
	_soak.call_deferred(arguments[0], int(arguments[1]), float(arguments[2]))


func _soak(map, first_seed, seconds):
	var level = FreerunMapBuilder.new().build(map)
	root.add_child(level)
	for node in level.find_children("*", "FreerunRouteNode", true, false):
		_spots.append(node.global_position)
	# The engine makes this object when a body is first asked about, which would look like a leak.
	for body in level.find_children("*", "PhysicsBody3D", true, false):
		PhysicsServer3D.body_get_direct_state(body.get_rid())
	OS.add_logger(_errors)
	var rounds = 0
	var warm = _memory()
	while _ticks < seconds * Engine.physics_ticks_per_second:
		await _play_round(first_seed + rounds)
		rounds += 1
		if rounds <= WARM_UP_ROUNDS:
			warm = _memory()
		if rounds % ROUNDS_A_REPORT == 0:
			_report(rounds, warm)
	_report(rounds, warm)
	var now = _memory()
	if now.objects > warm.objects or now.kb > warm.kb + MOST_GROWTH_KB:
		_fail("memory grew from %s to %s" % [warm, now])
	print("soak done: ticks by state %s, top speed %.1f m/s" % [_ticks_by_state, _top_speed])
	OS.remove_logger(_errors)
	quit(1 if _failures else 0)


func _play_round(round_seed):
	var random = RandomNumberGenerator.new()
	random.seed = hash(round_seed)
	var player = PLAYER.instantiate()
	player.settings = _settings(random)
	player.use_player_start = false
	player.start_xr = false
	await physics_frame
	root.add_child(player)
	var watch = Watch.new(player)
	var speed_watch = SpeedWatch.new(player)
	var monkey = Monkey.new(random)
	player.teleport(Transform3D(Basis(), _start(random, watch)))
	# Named for its seed from the start, so that even a crash leaves it.
	var replay = _folder.path_join("seed-%d.replay" % round_seed)
	player.start_recording(replay)
	var fault = ""
	for tick in _round_seconds * Engine.physics_ticks_per_second:
		var input = monkey.next()
		player.inject_input(input)
		await physics_frame
		_ticks += 1
		_ticks_by_state[player.get_state()] = _ticks_by_state.get(player.get_state(), 0) + 1
		_top_speed = maxf(_top_speed, player.linear_velocity.length())
		fault = _errors.first if _errors.first else watch.fault()
		fault = fault if fault else speed_watch.fault(input)
		if fault:
			_fail(
				(
					"seed %d, tick %d, %s: %s; see %s"
					% [round_seed, tick, player.get_state(), fault, replay]
				)
			)
		if fault or watch.is_outside:
			break
	player.stop_recording()
	player.free()
	_errors.first = ""
	if not fault:
		DirAccess.remove_absolute(replay)


## One round in four has every switch and choice set at random.
func _settings(random):
	var settings = FreerunSettings.new()
	if random.randf() < 0.25:
		for property in settings.get_property_list():
			if property.type == TYPE_BOOL:
				settings.set(property.name, random.randf() < 0.5)
			elif property.hint == PROPERTY_HINT_ENUM:
				var choices = property.hint_string.split(",")
				settings.set(property.name, choices[random.randi() % choices.size()])
	return settings


## Over a street or a roof near one of the enemies' routes.
func _start(random, watch):
	var offset = Vector3(random.randf_range(-20, 20), 0, random.randf_range(-20, 20))
	var spot = _spots[random.randi() % _spots.size()] + offset
	var highest = -INF
	for x in [-0.6, -0.3, 0.0, 0.3, 0.6]:
		for z in [-0.6, -0.3, 0.0, 0.3, 0.6]:
			var column = spot + Vector3(x, 0, z)
			var hit = watch.cast(column + Vector3.UP * 200, column + Vector3.DOWN * 50)
			highest = maxf(highest, hit.position.y if hit else spot.y)
	return Vector3(spot.x, highest + 0.5, spot.z)


## Rust's heap shows only in the size of the process, which Linux tells.
func _memory():
	var kb = OS.get_static_memory_usage() / 1024
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line = status.get_line()
		if line.begins_with("RssAnon:"):
			kb = line.to_int()
	status = null
	return {"kb": kb, "objects": int(Performance.get_monitor(Performance.OBJECT_COUNT))}


func _report(rounds, warm):
	var hours = _ticks / 3600.0 / Engine.physics_ticks_per_second
	var text = "soak: %.3f hours, %d rounds, %d failures, memory %s, when warm %s"
	print(text % [hours, rounds, _failures, _memory(), warm])


func _fail(why):
	_failures += 1
	print("soak failed: ", why)
