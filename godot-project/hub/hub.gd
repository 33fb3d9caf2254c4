class_name Hub
extends Mode
## The island where the player starts, with an arch to each mode.

const PORTAL := preload("portal.tscn")
## A longer title is shrunk to fit its board.
const TITLE_LETTERS := 10
const DESTINATIONS: Dictionary[String, Color] = {
	"gate": Color("ff7a4d"),
	"course": Color("4cc3e8"),
	"forest": Color("93d15c"),
	"workshop": Color("f2c14e"),
	"skyway": Color("b78cf2"),
}


func _ready() -> void:
	super()
	for destination: String in DESTINATIONS:
		var title := "The " + destination.capitalize()
		_add_portal(entity("portal_" + destination), title, DESTINATIONS[destination])
		var doorway: FreerunTrigger = entity("to_" + destination)
		doorway.triggered.connect(game.go_to.bind(destination).unbind(1))
		game.add_menu_button(title, game.go_to.bind(destination))
	for side: int in 2:
		add_child(ControlLabel.new(player, side))


func _add_portal(marker: Node3D, title: String, color: Color) -> void:
	var portal: Node3D = PORTAL.instantiate()
	var label: Label3D = portal.get_node("Title")
	label.text = title
	label.pixel_size *= minf(float(TITLE_LETTERS) / title.length(), 1.0)
	var swirl: MeshInstance3D = portal.get_node("Swirl")
	var material: ShaderMaterial = swirl.material_override.duplicate()
	material.set_shader_parameter("color", color)
	swirl.material_override = material
	marker.add_child(portal)
