extends RefCounted
## Judges whether a swinging player gains speed that nothing accounts for.

## A rope takes up a moving hand's slack this fast, and a reel gives this multiple of its speed.
const TAKE_UP := 2.0
const REEL_SHARE := 1.25
const ROUNDING := 0.02
## A hand may be tugging for this many ticks after it was last seen to move fast enough.
const TUG_TICKS := 6
## A body within this many metres of the capsule, or of the legs below it, may have pushed it.
const TOUCH := 0.15
## With no gravity, a palm within this many metres of the level pushes off it, into it and along it.
const PALM_REACH := 0.4
const PALM_SHARE := sqrt(2.0)

var _player: FreerunPlayer
var _grapples: Array[FreerunGrapple]
var _winds: Array[Node]
var _crowds: Array[Node]
var _was_swinging := false
var _last_velocity: Vector3
var _last_gravity: Vector3
var _last_hooks: Array[Vector3] = [Vector3.INF, Vector3.INF]
var _is_excused := false
var _tug_ticks := 0
## Those of the last `TUG_TICKS`.
var _hand_speeds := PackedFloat32Array()
## The speed that tugs have in hand. It is earned back as theirs is.
var _tug_left: float
var _tug_speed: float
var _tug_threshold: float


func _init(player: FreerunPlayer) -> void:
	_player = player
	_grapples = [player.get_grapple(0), player.get_grapple(1)]
	_tug_speed = player.tuning.tug_max_speed
	_tug_left = 2.0 * _tug_speed
	_tug_threshold = player.tuning.tug_threshold
	_winds = player.get_parent().find_children("*", "FreerunWind", true, false)
	_crowds = player.get_parent().find_children("*", "FreerunCrowd", true, false)
	player.jumped.connect(excuse.unbind(1))
	for pad: FreerunPad in player.get_parent().find_children("*", "FreerunPad", true, false):
		pad.launched.connect(_on_pad_launched)


## Something has rightly set the velocity in this tick.
func excuse() -> void:
	_is_excused = true


func _on_pad_launched(body: Node3D) -> void:
	_is_excused = _is_excused or body == _player


## What is wrong after a tick of `delta` seconds, or "". `hand_speed` is the faster hand's true one.
func fault(delta: float, hand_speed: float) -> String:
	_tug_ticks = TUG_TICKS if hand_speed > 0.8 * _tug_threshold else _tug_ticks - 1
	_tug_left = minf(_tug_left + _tug_speed * 4.0 * delta, 2.0 * _tug_speed)
	_hand_speeds.append(hand_speed)
	if _hand_speeds.size() > TUG_TICKS:
		_hand_speeds.remove_at(0)
	var is_judged := _was_swinging and not _is_excused
	_is_excused = false
	_was_swinging = _player.get_state() == &"swing"
	if not _was_swinging:
		return ""
	var velocity := _player.linear_velocity
	var gravity := _player.get_gravity()
	var falling := (_last_velocity + _last_gravity * delta).length()
	# In the tick that gravity changes, the player reckons with the old and the engine with the new.
	var changed := gravity.distance_to(_last_gravity) * delta
	var dragged := _follow_hooks(delta)
	_last_velocity = velocity
	_last_gravity = gravity
	if not is_judged or velocity.length() <= falling:
		return ""

	var earned := maxf(falling + _player.tuning.swing_acceleration * delta, TAKE_UP)
	if _grapples[0].is_reeling() or _grapples[1].is_reeling():
		earned = maxf(earned, _player.tuning.reel_speed * REEL_SHARE)
	var excess := velocity.length() - earned - dragged - changed - ROUNDING
	if excess > 0.0:
		excess -= _blown(delta) + _pushed() + _pushed_off()
	if excess > 0.0 and _tug_ticks > 0 and _player.settings.tug and excess <= _tug_left:
		_tug_left -= excess
	elif excess > 0.0:
		return "gained %.2f m/s from nothing, at %.2f m/s" % [excess, velocity.length()]
	return ""


## The most speed that the anchors' motion can have given.
func _follow_hooks(delta: float) -> float:
	var dragged := 0.0
	for side in 2:
		var grapple := _grapples[side]
		var hook := grapple.get_rope_path()[0] if grapple.is_attached() else Vector3.INF
		if delta > 0.0 and hook.is_finite() and _last_hooks[side].is_finite():
			dragged += 2.0 * _last_hooks[side].distance_to(hook) / delta
		_last_hooks[side] = hook
	return dragged


## The most speed that wind can have given. A level's is on no layer, so no query would find it.
func _blown(delta: float) -> float:
	var blown := 0.0
	for wind: FreerunWind in _winds:
		if wind.overlaps_body(_player):
			blown += wind.speed * _player.tuning.wind_drag * delta
	return blown


## The most speed that moving bodies and solid enemies that touch the player can have given.
func _pushed() -> float:
	var capsule: CollisionShape3D = _player.get_node("Capsule")
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = CapsuleShape3D.new()
	query.shape.radius = capsule.shape.radius + TOUCH
	var top: float = capsule.position.y + capsule.shape.height / 2.0
	query.shape.height = top + 2.0 * TOUCH
	query.transform = _player.global_transform.translated_local(Vector3.UP * top / 2.0)
	var own: Array[Node] = [_player]
	for side in 2:
		own.append_array([_player.get_hand(side), _player.get_hand(side).get_grabbed()])
	var pushed := 0.0
	for hit in _player.get_world_3d().direct_space_state.intersect_shape(query):
		if hit.collider is PhysicsBody3D and hit.collider not in own:
			pushed += PhysicsServer3D.body_get_direct_state(hit.rid).linear_velocity.length()
	for crowd: FreerunCrowd in _crowds:
		if crowd.behavior.solid:
			for id in crowd.intersect_sphere(capsule.global_position, query.shape.radius):
				pushed += crowd.get_enemy(id).velocity.length()
	return pushed


## The most speed that a weightless player can have got by pushing on a surface.
func _pushed_off() -> float:
	if not (_player.align_to_gravity and _player.get_gravity().is_zero_approx()):
		return 0.0
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = SphereShape3D.new()
	query.shape.radius = PALM_REACH
	query.exclude = [
		_player.get_rid(), _player.get_hand(0).get_rid(), _player.get_hand(1).get_rid()
	]
	for side in 2:
		query.transform.origin = _player.get_hand(side).get_mount_node().global_position
		for hit in _player.get_world_3d().direct_space_state.intersect_shape(query):
			if hit.collider != _player:
				return PALM_SHARE * Array(_hand_speeds).max()
	return 0.0
