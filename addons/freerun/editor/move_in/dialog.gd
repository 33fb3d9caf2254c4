@tool
extends ConfirmationDialog
## Asks which maps to move in from func_godot or Qodot, and then shows the report.

const Move := preload("move.gd")
const Survey := preload("survey.gd")

const INTRODUCTION := (
	"Freerun will import the ticked maps, with settings and entity definitions made from theirs."
	+ " New files go in %s. Your scenes, maps and resources stay as they are."
)
const NO_MAPS := "No map in this project is imported or built by func_godot or Qodot."

var _survey := Survey.new()
var _label := Label.new()
var _maps := Tree.new()
var _report := TextEdit.new()


func _init() -> void:
	title = "Move In from func_godot or Qodot"
	ok_button_text = "Move In"
	dialog_hide_on_ok = false
	var column := VBoxContainer.new()
	add_child(column)
	for control: Control in [_label, _maps, _report]:
		column.add_child(control)
	_label.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_label.custom_minimum_size.x = 640 * EditorInterface.get_editor_scale()
	_maps.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_maps.hide_root = true
	_report.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_report.editable = false
	_report.wrap_mode = TextEdit.LINE_WRAPPING_BOUNDARY
	_report.hide()
	_list_maps()
	_maps.item_edited.connect(_update_button)
	confirmed.connect(_confirm)
	canceled.connect(queue_free)


func _list_maps() -> void:
	var root := _maps.create_item()
	for map: String in _survey.movable_maps():
		var item := root.create_child()
		item.set_cell_mode(0, TreeItem.CELL_MODE_CHECK)
		item.set_editable(0, true)
		item.set_text(0, map)
		item.set_checked(0, not map.begins_with("res://addons/") and not map.contains("/autosave/"))
	_label.text = INTRODUCTION % Move.FOLDER if root.get_child_count() > 0 else NO_MAPS
	_update_button()


func _chosen() -> PackedStringArray:
	var chosen := PackedStringArray()
	for item: TreeItem in _maps.get_root().get_children():
		if item.is_checked(0):
			chosen.append(item.get_text(0))
	return chosen


func _update_button() -> void:
	get_ok_button().disabled = _chosen().is_empty()


func _confirm() -> void:
	# The import's progress is a dialog too, and only one may be open.
	hide()
	if _report.visible:
		queue_free()
		return
	_report.text = Move.new(_survey).run(_chosen())
	_report.add_theme_color_override("font_readonly_color", _label.get_theme_color("font_color"))
	_label.text = "This report is saved in %s." % Move.FOLDER
	_maps.hide()
	_report.show()
	ok_button_text = "Close"
	get_cancel_button().hide()
	popup_centered()
