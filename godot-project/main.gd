class_name Game
extends Node3D
## Keeps one player and one menu, and swaps the mode around them behind a fade.
## After `--` on the command line, `--mode=NAME` starts in a mode, and `--autopilot=NAME` plays one.

signal mode_entered

const MODES: Array[String] = ["hub", "gate", "course", "forest", "workshop", "skyway"]
const FADE_SECONDS := 0.35
## A mode's first ticks bake routes and fill fields. That is slow, so the view stays black.
const SETTLE_SECONDS := 0.07

## Null while it is being changed.
var mode: Mode

var _is_changing := false
## The scene that another thread is loading, or "".
var _loading := ""
var _cached: Resource

@onready var player: FreerunPlayer = $Player
@onready var hud: Hud = $Hud
@onready var sounds: Sounds = $Sounds
@onready var menu: FreerunMenu = player.get_node("%Menu")


func _ready() -> void:
	player.blackout = 1.0
	var flown := _argument("autopilot", "")
	var first := _argument("mode", "hub")
	if first not in MODES or (flown != "" and flown not in MODES.slice(1)):
		printerr("--autopilot takes %s; --mode takes those or hub." % ", ".join(MODES.slice(1)))
		get_tree().quit(2)
		return
	if flown != "":
		var pilot: GDScript = load("res://godot-project/autopilot/%s_pilot.gd" % flown)
		add_child(pilot.new(self, flown))
	# The menu lists a game's tabs in the order that they are made.
	add_menu_button("Back to the hub", go_to.bind("hub"))
	go_to(first)


func _process(_delta: float) -> void:
	if not _loading.is_empty() and player.blackout == 1.0 and not _is_loading():
		_fade_into(ResourceLoader.load_threaded_get(_loading) as PackedScene)
		_loading = ""


## Quitting under a load that is still running would make it fail noisily.
func _exit_tree() -> void:
	if not _loading.is_empty():
		ResourceLoader.load_threaded_get(_loading)


## Fades out, loads one of MODES on another thread, and fades in at its start.
func go_to(mode_name: String) -> void:
	if _is_changing:
		return
	_is_changing = true
	_loading = "res://godot-project/{0}/{0}.tscn".format([mode_name])
	# Godot's headless renderer is not thread-safe, and has no view to freeze. There the scene is
	# loaded first, and the thread finds it in the cache.
	if DisplayServer.get_name() == "headless":
		_cached = load(_loading)
	ResourceLoader.load_threaded_request(_loading)
	if player.blackout < 1.0:
		create_tween().tween_property(player, "blackout", 1.0, FADE_SECONDS)


func _is_loading() -> bool:
	var status := ResourceLoader.load_threaded_get_status(_loading)
	return status == ResourceLoader.THREAD_LOAD_IN_PROGRESS


## With no scene, because it failed to load, the old mode comes back.
func _fade_into(scene: PackedScene) -> void:
	var steps := create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	if scene:
		steps.tween_callback(_leave_mode)
		steps.tween_callback(_enter_mode.bind(scene)).set_delay(SETTLE_SECONDS)
	steps.tween_property(player, "blackout", 0.0, FADE_SECONDS).set_delay(SETTLE_SECONDS)
	steps.tween_callback(_end_change)


func _end_change() -> void:
	_is_changing = false
	mode_entered.emit()


func _leave_mode() -> void:
	# There is nothing to stand on until the next mode is in.
	player.take_control()
	player.linear_velocity = Vector3.ZERO
	if mode:
		mode.queue_free()
		mode = null
	hud.clear()


func _enter_mode(scene: PackedScene) -> void:
	var next: Mode = scene.instantiate()
	next.game = self
	_clear_game_tab()
	if next is not Hub:
		add_menu_button("Back to the hub", go_to.bind("hub"))
	add_child(next)
	mode = next
	player.return_control()
	mode.go_to_start()
	menu.show_tab(Mode.TAB)


func _clear_game_tab() -> void:
	var rows: Control = menu.get_tab(Mode.TAB)
	for row: Node in rows.get_children():
		rows.remove_child(row)
		row.queue_free()


## Adds a button to the game's tab. It closes the menu, then calls `action`.
func add_menu_button(text: String, action: Callable) -> void:
	var button: Button = menu.add_button(Mode.TAB, text)
	button.pressed.connect(menu.close)
	button.pressed.connect(action)


func _argument(option: String, default: String) -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % option):
			return argument.get_slice("=", 1)
	return default
