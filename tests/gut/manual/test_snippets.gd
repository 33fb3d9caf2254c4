extends "res://tests/gut/player/player_test.gd"
## Runs the manual's GDScript as it stands on the page.

const MapText = preload("res://tests/fixtures/map/map_text.gd")

## How many snippets each page has. A new one needs a test here.
const PAGES = {
	comfort = 2,
	connected = 2,
	enemies = 3,
	extending = 5,
	input = 2,
	grapple = 1,
	gravity = 1,
	levels = 2,
	mechanisms = 1,
	menu = 1,
	panels = 1,
	recipes = 5,
	routes = 1,
	threats = 1
}
## What loose statements may take for granted.
const SURROUNDINGS = "var player: FreerunPlayer\nvar score := 0\nfunc _ready() -> void:\n"


func snippets(page):
	var parts = FileAccess.get_file_as_string("res://docs/%s.md" % page).split("```gdscript\n")
	return Array(parts.slice(1)).map(func(part): return part.get_slice("```", 0))


## A node with the snippet as its script, not yet in the tree.
func make(page, index = 0):
	var code = snippets(page)[index]
	if not code.begins_with("extends"):
		code = "extends Node3D\n" + (code if "\n\t" in code and "func _" in code else wrap_up(code))
	var script = GDScript.new()
	script.source_code = code
	assert_eq(script.reload(), OK)
	var node = script.new()
	if "var player: FreerunPlayer\n" in code:
		node.player = player
	return node


func wrap_up(statements):
	return SURROUNDINGS + statements.indent("\t")


func play(node):
	level.add_child(node)
	await ticks(3)
	return node


func test_no_snippet_is_left_out():
	var found = {}
	for file in DirAccess.get_files_at("res://docs"):
		if file.ends_with(".md") and snippets(file.get_basename()):
			found[StringName(file.get_basename())] = snippets(file.get_basename()).size()
	assert_eq_deep(found, PAGES)


func test_gravity_in_a_cylinder():
	var drum = make("gravity")
	add_box(Vector3(0, 9, 0), Vector3(40, 40, 40), drum)
	drum.get_child(0).position.y = -9
	player.align_to_gravity = true
	player.teleport(Transform3D(Basis(), Vector3(5, 9, 7)))
	await seconds(0.3)
	assert_near(player.global_basis.y, Vector3.LEFT, 0.01)
	assert_gt(player.linear_velocity.x, 2.0)


func test_settings_and_bindings():
	var shared := FreerunSettings.shared()
	var stomp := shared.get_binding("headset", "stomp")
	await play(make("comfort", 0))
	await play(make("comfort", 1))
	assert_eq([shared.jog_in_place, shared.get_preset()], [true, "standard"])
	assert_has(shared.get_binding("headset", "stomp"), "left/ax_button")
	shared.changed.disconnect(shared.changed.get_connections()[-1].callable)
	shared.jog_in_place = false
	shared.set_binding("headset", "stomp", stomp)


func test_a_menu_tab():
	var game = make("menu")
	player.reparent(game, false)
	await play(game)
	var menu = player.get_node("%Menu")
	assert_eq(menu.get_tab("Game").get_child_count(), 5)
	assert_null(menu.get_tab("Buttons"))


func test_an_event():
	var game = make("extending", 4)
	game.game_started = FreerunEvent.new()
	watch_signals(game.game_started)
	await play(game)
	assert_signal_emitted_with_parameters(game.game_started, "fired", ["hard"])


func test_avatars():
	var party = await play(make("connected", 0))
	assert_true(party.get_node("1") is FreerunAvatar)


func test_mqtt():
	var broker := TCPServer.new()
	assert_eq(broker.listen(0, "127.0.0.1"), OK)
	var client = make("connected", 1)
	client.host = "127.0.0.1"
	client.port = broker.get_local_port()
	await play(client)
	var deadline := Time.get_ticks_msec() + 10000
	while not broker.is_connection_available() and Time.get_ticks_msec() < deadline:
		await ticks(1)
	assert_true(broker.is_connection_available())
	client.free()


func test_a_graph_and_a_crowd_that_hears_a_noise():
	var graph = (await play(make("routes"))).get_child(0)
	assert_eq(graph.get_problems(), [])
	var game = await play(make("enemies", 0))
	var crowd = game.get_child(0)
	assert_eq(crowd.get_count(), 100)
	var noise = make("enemies", 1)
	noise.position = Vector3(0, 0, 30)
	watch_signals(crowd)
	await play(noise)
	assert_signal_emit_count(crowd, "alerted", 100)
	crowd.damage(crowd.get_ids()[0], 100.0)
	await ticks(2)
	assert_eq(game.score, 1)


func test_a_crowd_that_fights_back():
	await play(make("routes"))
	player.teleport(Transform3D(Basis(), Vector3(2, 0, 22)))
	var horde = await play(make("threats"))
	await seconds(5.0)
	assert_eq(horde.get_count(), 20)
	assert_lt(horde.lives, 3)


func test_a_sleeper():
	var sleeper = make("enemies", 2)
	sleeper.autostart = false
	sleeper.position.x = 5.0
	var animations := AnimationPlayer.new()
	animations.name = "AnimationPlayer"
	animations.add_animation_library("", AnimationLibrary.new())
	animations.get_animation_library("").add_animation("wake", Animation.new())
	sleeper.add_child(animations)
	await play(sleeper)
	sleeper.hear_noise(Vector3.ZERO, 10.0)
	await ticks(2)
	assert_eq(animations.assigned_animation, &"wake")


func test_the_jetpack():
	assert_lt(snippets("extending")[0].count("\n"), 25)
	var jetpack = make("extending", 0)
	jetpack.name = "Jetpack"
	player.add_child(jetpack)
	player.inject_input({"jetpack": 0.58})
	await seconds(0.5)
	assert_eq([player.get_state(), player.global_position.y], [&"jetpack", 0.0], "too weak to lift")
	for throttle in [0.65, 1.0]:
		player.teleport(Transform3D())
		player.inject_input({"jetpack": throttle, "move": Vector2(0, 1)})
		await seconds(1.0)
		assert_near(player.linear_velocity, Vector3(0, 16.0 * throttle - 9.8, -5), 0.15)


func test_the_level_wall_run():
	add_box(Vector3(0.9, 10, 0), Vector3(1, 20, 100))
	player.add_child(make("extending", 1))
	player.teleport(Transform3D(Basis(), Vector3(0, 10, 0)))
	player.launch(Vector3(0, 0, -6))
	player.inject_input({"move": Vector2(0.5, 0.85)})
	await seconds(2.0)
	assert_eq(player.get_state(), &"wall_run")
	assert_almost_eq(player.global_position.y, 10.0, 0.01)


func test_the_claimed_trigger():
	var gun = make("extending", 3)
	watch_signals(gun)
	watch_signals(player.get_grapple(1))
	player.get_hand(1).get_mount_node().add_child(gun)
	player.inject_input({"right_trigger": true})
	await ticks(3)
	assert_signal_emit_count(gun, "fired", 1)
	assert_signal_not_emitted(player.get_grapple(1), "fired")


func test_the_dash():
	assert_lt(snippets("extending")[2].count("\n"), 30)
	var ability = make("extending", 2)
	player.add_child(ability)
	ability.dash()
	await seconds(0.1)
	assert_eq(player.get_state(), &"external")
	await seconds(0.5)
	assert_eq(player.get_state(), &"grounded")
	assert_almost_eq(player.global_position.z, -4.5, 0.2, "2.25 m of dash, and as much to brake")


func test_a_rope():
	watch_signals(player.get_grapple(1))
	await play(make("grapple"))
	assert_signal_emitted(player.get_grapple(1), "attached")
	assert_signal_emitted(player.get_grapple(1), "released")


func test_a_wheel_that_raises_a_gate():
	var wheel = make("mechanisms")
	wheel.gate = FreerunSlider.new()
	for frame in [wheel, wheel.gate]:
		add_box(Vector3.ZERO, Vector3.ONE, RigidBody3D.new()).reparent(frame, false)
		frame.position = Vector3(3 * level.get_child_count(), 2, 0)
		await play(frame)
	wheel.value = 45.0
	await seconds(0.8)
	assert_almost_eq(wheel.gate.get_ratio(), 0.5, 0.01)


func test_a_level():
	DirAccess.make_dir_absolute("user://levels")
	var tower = MapText.box(Vector3(64, 64, 0), Vector3(128, 128, 256), "__TB_empty")
	MapText.save("user://levels/tower.map", MapText.world(tower))
	var game = await play(make("levels"))
	assert_eq(game.find_children("*", "CollisionShape3D", true, false).size(), 1)
	game = await play(make("levels", 1))
	await wait_until(func(): return game.has_node("tower/worldspawn/Body1/Shape1"), 600)
	await ticks(30)
	assert_eq(game.find_children("*", "CollisionShape3D", true, false).size(), 1)
