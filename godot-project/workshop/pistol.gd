class_name Pistol
extends RigidBody3D
## Shoots along its barrel when the hand on its grip pulls the trigger.

## `target` is null for a miss.
signal fired(target: Node3D, point: Vector3)

## In newton-seconds.
const PUNCH := 6.0
const TRACER_SECONDS := 0.05

@onready var _muzzle: RayCast3D = $Muzzle
@onready var _tracer: MeshInstance3D = $Tracer


func _ready() -> void:
	($Grip as FreerunGrabPoint).use_pressed.connect(_fire)


func _fire(hand: FreerunHand) -> void:
	hand.vibrate(1.0, 0.08)
	_muzzle.force_raycast_update()
	var target := _muzzle.get_collider() as Node3D
	var point := (
		_muzzle.get_collision_point() if target else _muzzle.to_global(_muzzle.target_position)
	)
	_show_tracer(point)
	fired.emit(target, point)
	if target is RigidBody3D:
		var push := -_muzzle.global_basis.z * minf(PUNCH, 5.0 * target.mass)
		target.apply_impulse(push, point - target.global_position)


func _show_tracer(end: Vector3) -> void:
	var start := _muzzle.global_position
	var stretch := Basis.from_scale(Vector3(1.0, 1.0, maxf(start.distance_to(end), 0.01)))
	_tracer.global_transform = Transform3D(_muzzle.global_basis * stretch, start.lerp(end, 0.5))
	_tracer.show()
	get_tree().create_timer(TRACER_SECONDS).timeout.connect(_tracer.hide)
