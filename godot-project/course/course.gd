class_name Course
extends TimeTrial
## A time trial that teaches one move at each checkpoint.

## Time for the noise of the drop through the hatch to pass, before the sleeper listens.
const SNEAK_GRACE_SECONDS := 0.5

static var best_run_path := "user://course_best_run.json"

@onready var sleeper: Sleeper = $Sleeper


func _ready() -> void:
	super()
	player.landed.connect(_on_landed)
	sleeper.lie_down_at(entity("sleeper").global_transform)
	sleeper.woke.connect(game.hud.announce.bind("You woke the giant!"))
	sleeper.caught.connect(_on_caught)


func _get_best_run_path() -> String:
	return best_run_path


func _reset_obstacles() -> void:
	sleeper.is_listening = false
	_set_hatch_whole(true)


func _on_checkpoint(checkpoint: FreerunTrigger) -> void:
	super(checkpoint)
	if checkpoint == _checkpoints[-1]:
		create_tween().tween_property(sleeper, "is_listening", true, 0.0).set_delay(
			SNEAK_GRACE_SECONDS
		)


func _on_landed(_speed: float, stomped: bool) -> void:
	var hatch := entity("hatch")
	var offset := (player.global_position - hatch.global_position).abs()
	if stomped and hatch.visible and offset.y < 0.5 and maxf(offset.x, offset.z) < 1.7:
		_set_hatch_whole(false)
		Rubble.burst(self, hatch.global_position, Color("c95b3f"), Color("f3e5c8"))


func _set_hatch_whole(is_whole: bool) -> void:
	var hatch: StaticBody3D = entity("hatch")
	hatch.visible = is_whole
	hatch.collision_layer = int(is_whole)
	hatch.collision_mask = int(is_whole)


func _on_caught() -> void:
	if sleeper.is_listening:
		player.respawn()


func _finish() -> void:
	if run != null and not sleeper.is_awake:
		sleeper.is_listening = false
		super()
