extends "res://tests/gut/player/player_test.gd"
## Runs the GDScript of docs/input.md as it stands on the page.

const Snippets = preload("test_snippets.gd")


func make(index):
	var manual = autofree(Snippets.new())
	var code = manual.snippets("input")[index]
	var script = GDScript.new()
	script.source_code = (
		code if code.begins_with("extends") else "extends Node\n" + manual.wrap_up(code)
	)
	assert_eq(script.reload(), OK)
	return script.new()


func test_the_lamp():
	var node = make(0)
	player.add_child(node)
	player.inject_input({"lamp": true, "left_grip": 0.5})
	await ticks(4)
	assert_eq([node.lamp.visible, node.lamp.light_energy], [true, 3.0])


func test_the_cutscene():
	var node = make(1)
	node.player = player
	level.add_child(node)
	await seconds(1.5)
	assert_almost_eq(player.position.z, -5.0, 0.3)
	assert_true(player.input_enabled)
