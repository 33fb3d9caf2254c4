class_name Forest
extends Mode
## An endless wood for jogging in place and walk gain. The scene's fields do the work.

const CHIME := preload("../sounds/chime.ogg")

var _kilometres := 0

@onready var world: FreerunOriginShift = $World


func _ready() -> void:
	super()
	add_child(LentSetting.new(player.settings, &"jog_in_place"))
	game.add_menu_button("Back to the clearing", go_to_start)


func _physics_process(_delta: float) -> void:
	var metres := get_distance()
	game.hud.status = "%d m from the clearing" % metres
	if metres >= (_kilometres + 1) * 1000.0:
		_kilometres = floori(metres / 1000.0)
		game.sounds.play(CHIME)
		game.hud.announce("%d km" % _kilometres)


## In metres, as the crow flies from the start.
func get_distance() -> float:
	return (player.global_position - world.get_offset()).slide(Vector3.UP).length()


func go_to_start() -> void:
	world.shift(-world.get_offset())
	_kilometres = 0
	super()
