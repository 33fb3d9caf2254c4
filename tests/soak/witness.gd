extends RefCounted
## Tells the tally what the player and the enemies are seen to do.

const Furniture = preload("furniture.gd")
const Tally = preload("tally.gd")

## Looking in every tick would cost more than it tells.
const TICKS_A_LOOK := 9
## Relative to the player, in m/s. Anything slower is only dropped.
const THROW_SPEED := 2.0

var _player: FreerunPlayer
var _tally: Tally


func _init(player: FreerunPlayer, furniture: Furniture, tally: Tally) -> void:
	_player = player
	_tally = tally
	for side in 2:
		player.get_hand(side).grabbed.connect(tally.add.bind(&"grabs").unbind(1))
		player.get_hand(side).dropped.connect(_on_dropped)
	if furniture.crowd:
		furniture.crowd.struck.connect(_on_crowd_struck)
		furniture.crowd.hit.connect(tally.add.bind(&"crowd_hit").unbind(4))
	if furniture.guard:
		furniture.guard.struck.connect(_on_struck.bind(&"walker_strikes").unbind(1))
		furniture.guard.hit.connect(tally.add.bind(&"walker_hit").unbind(3))


## Call it every TICKS_A_LOOK ticks.
func look() -> void:
	var state := _player.get_state()
	_note(state, true)
	if state == &"climb":
		_note(
			&"mantle", not (_player.get_hand(0).is_gripping() or _player.get_hand(1).is_gripping())
		)
	elif state == &"grounded":
		var ground := _player.get_ground_body() as FreerunPlatform
		_note(&"on_platform", ground and _is_moving(ground, Vector3.ZERO, 0.1))
	_note(&"tilted", _player.global_basis.y.y < 0.7)
	_note(&"weightless", _player.get_gravity() == Vector3.ZERO and _player.align_to_gravity)
	var pace := _player.get_physics_process_delta_time() * Engine.physics_ticks_per_second
	if not is_equal_approx(pace, 1.0):
		_note(
			&"time_stopped" if pace < 0.001 else &"time_slow" if pace < 1.0 else &"time_fast", true
		)


func _note(what: StringName, is_so: bool) -> void:
	if is_so:
		_tally.add(what, TICKS_A_LOOK)


func _on_dropped(body: RigidBody3D) -> void:
	if body and _is_moving(body, _player.linear_velocity, THROW_SPEED):
		_tally.add(&"throws")


func _is_moving(body: PhysicsBody3D, frame: Vector3, speed: float) -> bool:
	var velocity := PhysicsServer3D.body_get_direct_state(body.get_rid()).linear_velocity
	return velocity.distance_to(frame) > speed


func _on_crowd_struck(_id: int, outcome: StringName, _point: Vector3) -> void:
	_on_struck(outcome, &"crowd_strikes")


func _on_struck(outcome: StringName, what: StringName) -> void:
	if outcome in [&"head", &"torso"]:
		_tally.add(what)
