extends FreerunOperator
## Serves the operator's page when asked to in the menu, or with `-- --operator[=ADDRESS[:PORT]]`.

const Arguments := preload("arguments.gd")
const AddressCard := preload("address_card.gd")
const THIS_MACHINE := "127.0.0.1"
const EVERY_NETWORK := "0.0.0.0"

var _menu: FreerunMenu
var _in_menu := AddressCard.new()
var _on_desktop := AddressCard.new()
var _window := Window.new()


func _ready() -> void:
	var wanted := Arguments.value_of("operator", address)
	if wanted:
		address = Arguments.host_in(wanted)
		port = Arguments.port_in(wanted, port)
	_add_window()
	_serve(not wanted.is_empty())
	_add_to_menu.call_deferred()


func _add_to_menu() -> void:
	_menu = get_tree().get_first_node_in_group("freerun_menus")
	_menu.add_switch("Remote", "Serve the operator's page", enabled).toggled.connect(_serve)
	var sharing := CheckButton.new()
	sharing.text = "Let phones connect"
	sharing.button_pressed = address != THIS_MACHINE
	sharing.custom_minimum_size.y = 84.0
	sharing.set_meta("help", "Opens the page to this network, unencrypted, at a new address.")
	sharing.toggled.connect(_share)
	_in_menu.beside_code.add_child(sharing)
	_menu.add_control("Remote", "", _in_menu)
	for change: Signal in [_menu.opened, _menu.closed, _in_menu.visibility_changed]:
		change.connect(_update_window)


## A phone can't scan the inside of a headset, and the game's own window draws no 2D during XR.
func _add_window() -> void:
	_window.visible = false
	_window.force_native = true
	_window.title = "Operator's page"
	_window.size = Vector2i(640, 360)
	_window.initial_position = Window.WINDOW_INITIAL_POSITION_CENTER_MAIN_WINDOW_SCREEN
	_window.always_on_top = true
	_window.unfocusable = true
	_window.disable_3d = true
	_window.close_requested.connect(_window.hide)
	_window.add_child(_on_desktop)
	_on_desktop.set_anchors_preset(Control.PRESET_FULL_RECT)
	add_child(_window)


## The address holds the token, so the window shows it only while the menu does.
func _update_window() -> void:
	var is_shown := _in_menu.is_visible_in_tree() and _menu.is_open() and get_url() != ""
	var has_desktop := DisplayServer.has_feature(DisplayServer.FEATURE_SUBWINDOWS)
	_window.visible = is_shown and has_desktop and get_viewport().use_xr


func _share(on: bool) -> void:
	address = EVERY_NETWORK if on else THIS_MACHINE
	_serve(enabled)


func _serve(on: bool) -> void:
	enabled = on
	for card: AddressCard in [_in_menu, _on_desktop]:
		card.show_address(get_url(), get_qr_code())
	_update_window()
