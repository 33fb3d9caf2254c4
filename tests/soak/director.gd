extends RefCounted
## Does now and then what a game would, and sets up what random input seldom finds by itself.

## It has put the player in a seat, however far off that is.
signal seated
signal launched

const Furniture = preload("furniture.gd")
const Jetpack = preload("jetpack.gd")
const Level = preload("level.gd")
const Monkey = preload("monkey.gd")

const ACTS: Array[StringName] = [
	&"_travel",
	&"_board",
	&"_hang",
	&"_mantle",
	&"_meet_the_crowd",
	&"_throw",
	&"_sit",
	&"_take_control",
	&"_fly",
	&"_launch",
	&"_scale_time",
]
const TIME_SCALES: Array[float] = [0.0, 0.05, 0.25, 0.5, 1.5, 2.0, 3.0]
## At 0, Godot Physics by itself makes NaN of any rigid body that overlaps another.
const ALL_BUT_STOPPED := 1e-6
const OVERHEAD := Vector3(0.1, 0.45, -0.1)
const GRIPS: Array[String] = ["left_grip", "right_grip"]

var _player: FreerunPlayer
var _monkey: Monkey
var _level: Level
var _furniture: Furniture
var _random: RandomNumberGenerator
var _lines: Array[Node]
var _jetpack := Jetpack.new()
var _tick := 0
var _is_about_to_sit := false
## What is to be done, by the tick in which it is due.
var _plans: Dictionary[int, Array] = {}


func _init(
	player: FreerunPlayer,
	monkey: Monkey,
	level: Level,
	furniture: Furniture,
	random: RandomNumberGenerator
) -> void:
	_player = player
	_monkey = monkey
	_level = level
	_furniture = furniture
	_random = random
	for type: String in ["FreerunZipline", "FreerunBar"]:
		_lines += player.get_parent().find_children("*", type, true, false)
	player.add_child(_jetpack)
	_plan(random.randi_range(5, 90), _act)


func advance() -> void:
	_tick += 1
	if _plans.has(_tick):
		for action: Callable in _plans[_tick]:
			action.call()
		_plans.erase(_tick)
	# While time is stopped, the player waits where they are.
	if _is_about_to_sit and _player.get_physics_process_delta_time() > ALL_BUT_STOPPED:
		_is_about_to_sit = false
		seated.emit()


func _plan(ticks: int, action: Callable) -> void:
	_plans.get_or_add(_tick + ticks, []).append(action)


## Acts may overlap, as a game's do.
func _act() -> void:
	call(ACTS[_random.randi() % ACTS.size()])
	_plan(_random.randi_range(1, 400), _act)


func _travel() -> void:
	_teleport(_level.find_place(_random, _space()))


func _board() -> void:
	if _furniture.platform:
		_teleport(_furniture.platform.global_position + Vector3.UP * Furniture.PLATFORM_SIZE.y)
		_monkey.pose(Vector3(0.3, -0.5, -0.3), _random.randi_range(30, 200))


func _hang() -> void:
	if _lines:
		var line: Node3D = _lines[_random.randi() % _lines.size()]
		var along := Vector3.ZERO
		if line is FreerunZipline and not line.curve:
			along = line.end * _random.randf()
		_monkey.pose(OVERHEAD, 20)
		_plan(19, _teleport.bind(line.to_global(along) - Monkey.EYES - OVERHEAD * Vector3(0, 1, 1)))
		_plan(20, _monkey.pose.bind(OVERHEAD, _random.randi_range(30, 200), GRIPS))


func _mantle() -> void:
	if _furniture.ledge_foot.is_finite():
		var top := Vector3(0.2, Furniture.LEDGE_SIZE.y + 0.04 - Monkey.EYES.y, -0.66)
		_monkey.pose(top, 20)
		_plan(19, _teleport.bind(_furniture.ledge_foot))
		_plan(20, _monkey.pose.bind(top, 10))
		_plan(30, _monkey.pose.bind(top, 10, GRIPS))
		_plan(40, _monkey.pose.bind(top + Vector3.DOWN * 0.6, 40, GRIPS))


func _meet_the_crowd() -> void:
	var crowd := _furniture.crowd
	if crowd and crowd.get_count() > 0:
		_teleport(crowd.get_positions()[_random.randi() % crowd.get_count()] + Vector3(1.2, 0.3, 0))


## Drops a prop by a hand, which squeezes, swings forward and lets go.
func _throw() -> void:
	var drawn_back := Vector3(0.3, -0.1, 0.1)
	var pressed := _random.randi_range(10, 90)
	_monkey.pose(drawn_back, 20)
	_plan(19, _offer_prop)
	_plan(20, _monkey.pose.bind(drawn_back, pressed, GRIPS))
	_plan(20 + pressed, _monkey.pose.bind(Vector3(0.3, 0.0, -0.3), 8, GRIPS))
	_plan(28 + pressed, _monkey.pose.bind(Vector3(0.3, 0.05, -0.6), 6))


func _offer_prop() -> void:
	var prop := _furniture.props[_random.randi() % _furniture.props.size()]
	var hands: Array[FreerunHand] = [_player.get_hand(0), _player.get_hand(1)]
	if hands[0].get_grabbed() != prop and hands[1].get_grabbed() != prop:
		prop.global_position = hands[_random.randi() % 2].global_position
		prop.linear_velocity = _player.linear_velocity
		prop.sleeping = false


## A seat takes no notice of walls, so a player whom gravity has turned over would sit in the floor.
func _sit() -> void:
	if _furniture.has_odd_gravity and _player.align_to_gravity:
		return
	_player.sit(_furniture.seat, 1.2, _random.randf() < 0.5)
	_is_about_to_sit = true
	_plan(_random.randi_range(1, 200), _player.stand_up)


func _take_control() -> void:
	_player.take_control()
	_launch()
	_plan(_random.randi_range(1, 90), _player.return_control)


func _fly() -> void:
	_jetpack.is_lit = true
	_plan(_random.randi_range(1, 150), _jetpack.set.bind(&"is_lit", false))


func _launch() -> void:
	var direction := Vector3(_random.randfn(), _random.randfn(0.3), _random.randfn()).normalized()
	_player.launch(direction * _random.randf_range(2.0, 40.0))
	launched.emit()


func _scale_time() -> void:
	Engine.time_scale = TIME_SCALES[_random.randi() % TIME_SCALES.size()]
	if ProjectSettings.get_setting("physics/3d/physics_engine") != "Jolt Physics":
		Engine.time_scale = maxf(Engine.time_scale, ALL_BUT_STOPPED)
	_plan(_random.randi_range(1, 400), Engine.set_time_scale.bind(1.0))


## A game answers for where it puts the player, so this never puts them in anything.
func _teleport(feet: Vector3) -> void:
	if Level.has_room(_space(), Level.room_at(feet)):
		_player.teleport(Transform3D(Basis(), feet))


func _space() -> PhysicsDirectSpaceState3D:
	return _player.get_world_3d().direct_space_state
