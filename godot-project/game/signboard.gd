class_name Signboard
extends StaticBody3D
## A wooden sign. In a map it is an info_target with `title`, `headset` and `keyboard` keys.

var title := ""
var settings: FreerunSettings

var _for_headset := ""
var _for_keyboard := ""


func _ready() -> void:
	($Title as Label3D).text = title
	Controls.watch(settings, _write)


## In both texts, `|` starts a line and `{jump}` stands for that action's button.
func explain(for_headset: String, for_keyboard: String = for_headset) -> void:
	_for_headset = for_headset
	_for_keyboard = for_keyboard
	_write()


func _write() -> void:
	var text := _for_headset if Controls.is_headset() else _for_keyboard
	($Text as Label3D).text = Controls.fill_in(settings, text).replace("|", "\n")
