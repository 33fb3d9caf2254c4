class_name Hud
extends Node3D
## A line of status and passing announcements: on the screen, or in a headset on the left wrist and
## afloat ahead of the player. Nothing is fixed to the head.

const BANNER_DISTANCE := 2.5
const ABOVE_CUFF := 0.12

@export var player: FreerunPlayer

var status := "":
	set(text):
		if text != status:
			status = text
			_status.text = text
			_wrist.text = text.replace("    ", "\n")

var _seconds_left := 0.0
var _heading := Vector3.FORWARD

@onready var _screen: CanvasLayer = $Screen
@onready var _status: Label = $Screen/Status
@onready var _announcement: Label = $Screen/Announcement
@onready var _wrist: Label3D = $Wrist
@onready var _banner: Label3D = $Banner


func _process(delta: float) -> void:
	visible = get_viewport().use_xr
	_screen.visible = not visible
	_seconds_left = maxf(_seconds_left - delta, 0.0)
	var opacity := minf(_seconds_left * 3.0, 1.0)
	_announcement.modulate.a = opacity
	_banner.visible = opacity > 0.0
	if not visible:
		return
	var eyes := get_viewport().get_camera_3d().global_transform
	var up := player.global_basis.y.normalized()
	var ahead := (-eyes.basis.z).slide(up).normalized()
	_heading = _heading.lerp(ahead, 1.0 - exp(-3.0 * delta)).normalized()
	_banner.global_position = eyes.origin + _heading * BANNER_DISTANCE + up * 0.4
	_banner.modulate.a = opacity
	_banner.outline_modulate.a = opacity
	var mount := player.get_hand(0).get_mount_node()
	_wrist.global_position = mount.global_position + up * ABOVE_CUFF


func announce(text: String, seconds: float = 2.5) -> void:
	_announcement.text = text
	_banner.text = text
	_seconds_left = seconds


func clear() -> void:
	status = ""
	announce("", 0.0)
