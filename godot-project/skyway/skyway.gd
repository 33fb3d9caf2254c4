class_name Skyway
extends TimeTrial
## A time trial that chains the moves which a game has to switch on, and ends on a small planet.

const SWITCHES: Array[String] = ["can_sprint", "can_slide", "can_glide", "align_to_gravity"]
const UNDERWATER := Color("1f7f99")
const UNDERWATER_SIGHT := 22.0

static var best_run_path := "user://skyway_best_run.json"

var _air: Environment
var _water: Environment

@onready var _daylight: WorldEnvironment = $Daylight
@onready var _planet: Area3D = $Planet/Gravity
@onready var _gallery: Area3D = $GalleryGravity


func _ready() -> void:
	super()
	for switch: String in SWITCHES:
		player.set(switch, true)
	add_child(LentSetting.new(player.settings, &"arm_jump"))
	add_bell(entity("bell_again"), go_to_start)
	ghost.up_at = _up_at

	_air = _daylight.environment
	_water = _air.duplicate()
	_water.fog_light_color = UNDERWATER
	_water.fog_sky_affect = 1.0
	_water.fog_depth_begin = 0.0
	_water.fog_depth_end = UNDERWATER_SIGHT
	player.submerged.connect(_daylight.set_environment.bind(_water))
	player.surfaced.connect(_daylight.set_environment.bind(_air))


func _exit_tree() -> void:
	for switch: String in SWITCHES:
		player.set(switch, false)


func _get_best_run_path() -> String:
	return best_run_path


## A saved run has no body, so the ghost's is stood up by the gravity where it is.
func _up_at(point: Vector3) -> Vector3:
	var planet: SphereShape3D = _planet.get_node("Shape").shape
	if point.distance_to(_planet.global_position) < planet.radius:
		return _planet.global_position.direction_to(point)
	var size: Vector3 = _gallery.get_node("Shape").shape.size
	var is_in_gallery := AABB(_gallery.global_position - size / 2.0, size).has_point(point)
	return Vector3.DOWN if is_in_gallery else Vector3.UP
