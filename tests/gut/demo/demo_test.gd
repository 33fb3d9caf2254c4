extends GutTest
## Runs the demo's main scene.

var game: Game
var player: FreerunPlayer


func before_all():
	Course.best_run_path = "user://test_course.json"
	Skyway.best_run_path = "user://test_skyway.json"
	game = load("res://godot-project/main.tscn").instantiate()
	player = game.get_node("Player")
	player.settings = FreerunSettings.new()
	add_child(game)
	await game.mode_entered


func after_all():
	# With a filter that leaves this file no test, GUT skips before_all but still calls this.
	if game:
		# A test that ends on `await enter()` ends inside the game's signal, where it can't be freed.
		await get_tree().process_frame
		game.free()
	DirAccess.remove_absolute(Course.best_run_path)
	DirAccess.remove_absolute(Skyway.best_run_path)


func enter(mode_name: String) -> Mode:
	game.go_to(mode_name)
	await game.mode_entered
	return game.mode


func seconds(count: float):
	for tick in ceili(count * Engine.physics_ticks_per_second):
		await get_tree().physics_frame


## Waits in game time, and returns whether the condition came true.
func until(condition: Callable, limit: float) -> bool:
	for tick in ceili(limit * Engine.physics_ticks_per_second):
		if condition.call():
			return true
		await get_tree().physics_frame
	return false


func put(feet: Vector3):
	player.teleport(Transform3D(Basis(), feet))
	await seconds(0.1)


func key(code: Key, is_down: bool):
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.pressed = is_down
	get_viewport().push_input(event)


func control(type: String, text := "") -> Control:
	for found in game.menu.get_tab(Mode.TAB).find_children("*", type, true, false):
		if text.is_empty() or found.text == text:
			return found
	return null
