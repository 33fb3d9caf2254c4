extends GutTest
## The scene that the package gives a new user.

const EXAMPLE := "res://addons/freerun/example.tscn"


func test_it_needs_nothing_outside_the_addon():
	for dependency in ResourceLoader.get_dependencies(EXAMPLE):
		assert_string_contains(dependency, "res://addons/freerun/")


func test_the_player_stands_and_the_crate_can_be_picked_up():
	var example = add_child_autofree(load(EXAMPLE).instantiate())
	var player: FreerunPlayer = example.get_node("Player")
	await wait_physics_frames(45)
	assert_eq(player.get_state(), &"grounded")
	assert_almost_eq(example.get_node("Crate").position.y, 1.1, 0.03)
	assert_true(player.get_hand(1).grab(example.get_node("Crate")))


func test_a_running_game_packs_with_no_warning():
	var example = add_child_autofree(load(EXAMPLE).instantiate())
	await wait_physics_frames(20)
	example.get_node("Player").tuning.run_speed = 7.0
	var saved := PackedScene.new()
	for root in [example, example.get_node("Player")]:
		assert_eq(saved.pack(root), OK)
	assert_engine_error_count(0)
	var state := saved.get_state()
	var names = range(state.get_node_property_count(0)).map(
		func(index): return state.get_node_property_name(0, index)
	)
	assert_does_not_have(names, &"settings")
	assert_eq(autofree(saved.instantiate()).tuning.run_speed, 7.0)
