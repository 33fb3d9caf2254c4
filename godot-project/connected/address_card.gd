extends HBoxContainer
## An address as a QR code, with its text beside it.

var beside_code := VBoxContainer.new()

var _code := TextureRect.new()
var _text := Label.new()


func _init() -> void:
	_code.stretch_mode = TextureRect.STRETCH_KEEP_CENTERED
	_text.autowrap_mode = TextServer.AUTOWRAP_ARBITRARY
	_text.size_flags_vertical = SIZE_EXPAND | SIZE_SHRINK_CENTER
	beside_code.size_flags_horizontal = SIZE_EXPAND_FILL
	beside_code.add_child(_text)
	add_child(_code)
	add_child(beside_code)


func show_address(url: String, code: Texture2D) -> void:
	_text.text = url
	_code.texture = code
	for part: Control in [_text, _code]:
		part.visible = not url.is_empty()
