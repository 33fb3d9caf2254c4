class_name SyntheticPlayer
extends Node
## A synthetic headset and controllers. It sees the game, and acts only through XR trackers.

const LEFT := 0
const RIGHT := 1
const EYE_HEIGHT := 1.65
const TURN_RATE := 5.0
## Where the right hand rests, from the eyes. The left mirrors it.
const HAND_AT_REST := Vector3(0.27, -0.27, -0.42)

## Where to go, in the world. Its length is how far the stick is pushed.
var wish := Vector3.ZERO
## The direction that the head and body turn to, in the world.
var facing := Vector3.FORWARD
## Moves the head up or down, to crouch or jog.
var head_lift := 0.0
## For each hand, a point of the world to aim at, or null.
var aims: Array = [null, null]
## For each hand, its place from the eyes, as HAND_AT_REST is.
var reaches: Array[Vector3] = [HAND_AT_REST, HAND_AT_REST]
## The right arm cuts from side to side.
var is_slashing := false
## A hand turns as a whole to what it aims at, as it must to aim something that it holds.
var has_stiff_wrists := false
## How far the hands shake, in metres.
var tremor := 0.0
var seconds := 0.0

var _player: FreerunPlayer
var _head := XRPositionalTracker.new()
var _hands: Array[XRControllerTracker] = [XRControllerTracker.new(), XRControllerTracker.new()]
var _eyes := Transform3D(Basis(), Vector3.UP * EYE_HEIGHT)
var _look := Vector2.ZERO
var _slash := 0.0
var _wrists: Array[Basis] = [Basis(), Basis()]


func _init(player: FreerunPlayer) -> void:
	_player = player
	_head.type = XRServer.TRACKER_HEAD
	_head.name = "head"
	_hands[LEFT].name = "left_hand"
	_hands[RIGHT].name = "right_hand"


func _enter_tree() -> void:
	for tracker: XRTracker in [_head, _hands[LEFT], _hands[RIGHT]]:
		XRServer.add_tracker(tracker)
	_put(_head, "default", _eyes)


func _exit_tree() -> void:
	for tracker: XRTracker in [_head, _hands[LEFT], _hands[RIGHT]]:
		XRServer.remove_tracker(tracker)


func _physics_process(delta: float) -> void:
	seconds += delta
	var to_room := _eyes * _player.get_head_transform().affine_inverse()
	var ahead := (to_room.basis * facing).normalized()
	var follow := 1.0 - exp(-TURN_RATE * delta)
	_look.x = lerpf(_look.x, asin(clampf(ahead.y, -0.9, 0.9)), follow)
	_look.y = lerp_angle(_look.y, atan2(-ahead.x, -ahead.z), follow)
	_eyes.basis = Basis.from_euler(Vector3(_look.x, _look.y, 0.0))
	_eyes.origin.y = move_toward(_eyes.origin.y, EYE_HEIGHT + head_lift, 1.5 * delta)
	_put(_head, "default", _eyes)

	var body := Transform3D(Basis(Vector3.UP, _look.y), _eyes.origin)
	var push := (to_room.basis * wish) * body.basis
	_hands[LEFT].set_input("primary", Vector2(push.x, -push.z))
	_slash = move_toward(_slash, float(is_slashing), 6.0 * delta)
	for side: int in [LEFT, RIGHT]:
		var grip := body * _grip_pose(side)
		var phase := seconds + side
		grip.origin += Vector3(sin(phase * 53.0), sin(phase * 61.0), sin(phase * 47.0)) * tremor
		if has_stiff_wrists:
			var wanted := body.basis
			if aims[side] != null:
				wanted = Basis.looking_at(to_room * (aims[side] as Vector3) - grip.origin)
			_wrists[side] = _wrists[side].slerp(wanted, 2.0 * follow).orthonormalized()
			grip.basis = _wrists[side]
		_put(_hands[side], "grip", grip)
		if has_stiff_wrists:
			_put(_hands[side], "aim", grip)
		elif aims[side] == null:
			_put(_hands[side], "aim", Transform3D(_eyes.basis, grip.origin))
		else:
			_put(_hands[side], "aim", grip.looking_at(to_room * (aims[side] as Vector3)))


## What `reaches` must be for that hand to be at a point of the world.
func reach_to(side: int, point: Vector3) -> Vector3:
	var in_room := _eyes * (_player.get_head_transform().affine_inverse() * point)
	var from_eyes := (in_room - _eyes.origin) * Basis(Vector3.UP, _look.y)
	return from_eyes * Vector3(1.0 if side == RIGHT else -1.0, 1.0, 1.0)


## `input` is an action of Godot's default OpenXR map.
func press(side: int, input: String, is_down: bool) -> void:
	if input in ["trigger", "grip"]:
		_hands[side].set_input(input, float(is_down))
	else:
		_hands[side].set_input(input, is_down)


func _grip_pose(side: int) -> Transform3D:
	var outwards := 1.0 if side == RIGHT else -1.0
	var rest := Basis.from_euler(Vector3(0.7, -0.2 * outwards, 0.0))
	var pose := Transform3D(rest, reaches[side] * Vector3(outwards, 1.0, 1.0))
	if side == LEFT:
		return pose
	var arm := Basis(Vector3.UP, 0.9 * sin(seconds * TAU * 2.5))
	var cut := Transform3D(arm, Vector3(0.15, -0.2, 0.0) + arm * Vector3.FORWARD * 0.55)
	return pose.interpolate_with(cut, _slash)


func _put(tracker: XRPositionalTracker, pose: String, to: Transform3D) -> void:
	tracker.set_pose(pose, to, Vector3.ZERO, Vector3.ZERO, XRPose.XR_TRACKING_CONFIDENCE_HIGH)
