class_name ControlLabel
extends Label3D
## Lists beside one hand what its buttons do, as they are bound now.

const ACTIONS: Dictionary[String, String] = {
	"fire_left": "Hook",
	"fire_right": "Hook",
	"grip_left": "Grab, reel",
	"grip_right": "Grab, reel",
	"jump": "Jump",
	"stomp": "Stomp",
	"menu": "Menu",
}
## A keyboard has no sides, so its actions are shared out.
const KEYBOARD_SIDES: Array[String] = [
	"W A S D: Move|{fire_left}: Hook|{grip_left}: Grab, reel|{menu}: Menu",
	"{jump}: Jump|{fire_right}: Hook|{slash}: Cut|{stomp}: Stomp",
]

var _player: FreerunPlayer
var _side: int


func _init(player: FreerunPlayer, side: int) -> void:
	_player = player
	_side = side
	# After the player has drawn its hands for this frame.
	process_priority = 1000
	billboard = BaseMaterial3D.BILLBOARD_ENABLED
	pixel_size = 0.00032
	font_size = 48
	outline_size = 14
	modulate = Color("fff5de")
	outline_modulate = Color("2b2440")
	vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
	horizontal_alignment = HORIZONTAL_ALIGNMENT_LEFT if side == 0 else HORIZONTAL_ALIGNMENT_RIGHT


func _ready() -> void:
	Controls.watch(_player.settings, _write)
	_write()


func _process(_delta: float) -> void:
	var hand := _player.get_hand(_side)
	var mount: Node3D = hand.get_node(hand.mount)
	var eyes := _player.get_head_transform().basis
	visible = mount.visible
	global_position = mount.global_position + eyes * Vector3(0.06 - 0.12 * _side, 0.02, 0.0)


func _write() -> void:
	var settings := _player.settings
	if not Controls.is_headset():
		text = Controls.fill_in(settings, KEYBOARD_SIDES[_side]).replace("|", "\n")
		return
	var moves := (_side == 1) == settings.swap_sticks
	var hand: String = ["left/", "right/"][_side]
	var stick := Controls.short_name(settings, hand + "primary")
	var lines: PackedStringArray = [stick + (": Move" if moves else ": Turn")]
	for action: String in ACTIONS:
		for input: String in Controls.inputs(settings, action):
			if input.begins_with(hand):
				lines.append("%s: %s" % [Controls.short_name(settings, input), ACTIONS[action]])
				break
	text = "\n".join(lines)
