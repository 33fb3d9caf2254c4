class_name Ghost
extends Node3D
## Shows a Run as a pale figure.

const TILT_RATE := 4.0

## Null hides the ghost.
var run: Run
## The time into the run.
var seconds := 0.0
## Gives the way up at a point.
var up_at := func(_point: Vector3) -> Vector3: return Vector3.UP

var _upright := Quaternion()

@onready var _parts: Array[Node3D] = [$Head, $LeftHand, $RightHand]
@onready var _body: Node3D = $Body


func _process(delta: float) -> void:
	visible = run != null and seconds <= run.seconds
	if not visible:
		return
	var since_tick := Engine.get_physics_interpolation_fraction() / Engine.physics_ticks_per_second
	for part: int in Run.PARTS:
		_parts[part].global_transform = run.pose_at(seconds + since_tick, part)
	var head := _parts[0].global_transform
	var tilt := Quaternion(_upright * Vector3.UP, up_at.call(head.origin))
	_upright = _upright.slerp(tilt * _upright, 1.0 - exp(-TILT_RATE * delta)).normalized()
	var heading := (Basis(_upright.inverse()) * head.basis).get_euler().y
	_body.global_transform = Transform3D(_upright * Quaternion(Vector3.UP, heading), head.origin)
