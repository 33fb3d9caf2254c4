extends SubViewport
## A physics space, a level, its furniture and a player, all new and all chosen by one seed.

const Director = preload("director.gd")
const ErrorWatch = preload("error_watch.gd")
const Furniture = preload("furniture.gd")
const Headset = preload("headset.gd")
const Level = preload("level.gd")
const Monkey = preload("monkey.gd")
const SpeedWatch = preload("speed_watch.gd")
const Tally = preload("tally.gd")
const Watch = preload("watch.gd")
const Witness = preload("witness.gd")
const PLAYER = preload("res://addons/freerun/player.tscn")

const SWITCHES: Array[StringName] = [&"can_slide", &"can_sprint", &"can_glide", &"align_to_gravity"]

var player: FreerunPlayer
## How many have been played.
var ticks := 0

var _level: Level
var _random := RandomNumberGenerator.new()
var _furniture := Furniture.new()


func _init(level: Level, round_seed: int) -> void:
	own_world_3d = true
	_level = level
	_random.seed = hash(round_seed)


## Returns what went wrong, or "". It ends early then, or if the player leaves the level.
func play(most_ticks: int, tally: Tally, errors: ErrorWatch) -> String:
	var headset := Headset.new(_random)
	await _set_up()
	headset.went_wrong.connect(tally.add)
	headset.recentered.connect(player.recenter)
	var fault := await _run(most_ticks, headset, Witness.new(player, _furniture, tally), errors)
	tally.add(_level.name, ticks)
	headset.remove()
	Engine.time_scale = 1.0
	return fault


func _set_up() -> void:
	var map := _level.instantiate()
	add_child(map)
	add_child(_furniture)
	await get_tree().physics_frame
	var start := _level.find_start(_random, find_world_3d().direct_space_state)
	_furniture.furnish(map, start, _random)
	player = PLAYER.instantiate()
	player.settings = _settings()
	player.use_player_start = false
	player.start_xr = false
	for switch in SWITCHES:
		player.set(switch, _random.randf() < 0.75)
	add_child(player)
	player.teleport(Transform3D(Basis(), start))


func _run(most_ticks: int, headset: Headset, witness: Witness, errors: ErrorWatch) -> String:
	var monkey := Monkey.new(_random)
	var director := Director.new(player, monkey, _level, _furniture, _random)
	var watch := Watch.new(player, _level.has_floor, _furniture.props)
	var speed_watch := SpeedWatch.new(player)
	monkey.buttons_changed.connect(player.inject_input)
	director.seated.connect(watch.forget_path)
	director.launched.connect(speed_watch.excuse)
	var rate := Engine.physics_ticks_per_second
	var next_tick := get_tree().physics_frame
	var fault := ""
	while ticks < most_ticks and not fault and not watch.is_outside:
		director.advance()
		monkey.advance()
		headset.track(monkey.poses)
		var delta := get_physics_process_delta_time()
		await next_tick
		ticks += 1
		fault = errors.first if errors.first else watch.fault()
		fault = fault if fault else speed_watch.fault(delta, monkey.hand_speed * rate)
		if ticks % Witness.TICKS_A_LOOK == 0 and not fault:
			witness.look()
			fault = Watch.enemy_fault(_furniture.enemy_positions())
	return fault


## One round in four has every switch and choice set at random.
func _settings() -> FreerunSettings:
	var settings := FreerunSettings.new()
	if _random.randf() < 0.25:
		for property in settings.get_property_list():
			if property.type == TYPE_BOOL:
				settings.set(property.name, _random.randf() < 0.5)
			elif property.hint == PROPERTY_HINT_ENUM:
				var choices: PackedStringArray = property.hint_string.split(",")
				settings.set(property.name, choices[_random.randi() % choices.size()])
	return settings
