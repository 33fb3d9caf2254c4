extends FreerunMove
## A script's move, which has control while `is_lit`.

var is_lit := false


func _init() -> void:
	state_name = &"jetpack"


func _wants_control() -> bool:
	return is_lit


func _drive(velocity: Vector3, delta: float) -> Vector3:
	return velocity + player.global_basis.y * 16.0 * delta
