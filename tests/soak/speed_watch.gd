extends RefCounted
## Judges whether a swinging player gains speed that nothing accounts for.

## A rope takes up a moving hand's slack this fast, and a reel gives this multiple of its speed.
const TAKE_UP = 2.0
const REEL_SHARE = 1.25
const ROUNDING = 0.02
## A hand may be tugging for this many ticks after it was last seen to move fast enough.
const TUG_TICKS = 6

var _player: FreerunPlayer
var _last = {}
var _has_jumped = false
var _tug_ticks = [0, 0]
## The speed that tugs have in hand. It is earned back as theirs is.
var _tug_left = 0.0


func _init(player):
	_player = player
	player.jumped.connect(_on_jumped)


func _on_jumped(_off_wall):
	_has_jumped = true


## What is wrong after a tick that was played with this injected `input`, or "".
func fault(input):
	var last = _last
	var now = {
		"velocity": _player.linear_velocity,
		"is_swinging": _player.get_state() == &"swing" and not _has_jumped,
		"hands": [input.left_hand.origin, input.right_hand.origin],
		"hooks": [0, 1].map(_hook),
	}
	_last = now
	_has_jumped = false
	if last.is_empty():
		return ""
	var delta = _player.get_physics_process_delta_time()
	var tuning = _player.tuning
	var may_tug = _may_tug(last, now, delta)
	_tug_left = minf(_tug_left + tuning.tug_max_speed * 4.0 * delta, 2.0 * tuning.tug_max_speed)
	if not (last.is_swinging and now.is_swinging):
		return ""

	var falling = (last.velocity + _player.get_gravity() * delta).length()
	var earned = maxf(falling + tuning.swing_acceleration * delta, TAKE_UP)
	var dragged = 0.0
	for side in 2:
		if _player.get_grapple(side).is_reeling():
			earned = maxf(earned, tuning.reel_speed * REEL_SHARE)
		if last.hooks[side] != null and now.hooks[side] != null:
			dragged += 2.0 * last.hooks[side].distance_to(now.hooks[side]) / delta
	var excess = now.velocity.length() - earned - dragged - ROUNDING
	if excess > 0.0 and may_tug and excess <= _tug_left:
		_tug_left -= excess
	elif excess > 0.0:
		return "gained %.2f m/s from nothing, at %.2f m/s" % [excess, now.velocity.length()]
	return ""


func _hook(side):
	var grapple = _player.get_grapple(side)
	return grapple.get_rope_path()[0] if grapple.is_attached() else null


func _may_tug(last, now, delta):
	for side in 2:
		var speed = last.hands[side].distance_to(now.hands[side]) / delta
		var is_fast = speed > 0.8 * _player.tuning.tug_threshold and now.hooks[side] != null
		_tug_ticks[side] = TUG_TICKS if is_fast else _tug_ticks[side] - 1
	return _player.settings.tug and _tug_ticks.max() > 0
