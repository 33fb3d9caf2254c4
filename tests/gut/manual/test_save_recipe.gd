extends "res://tests/gut/manual/recipe_test.gd"
## Plays the save and load of docs/recipes.md.

const PATH = "user://recipe.save"

var saver


func before_each():
	await super()
	DirAccess.remove_absolute(PATH)
	add_saver()


func add_saver():
	saver = recipe("## Save and load")
	saver.path = PATH
	player.add_child(saver)


## A new player, as after the game has been quit and started again.
func restart(ticks_played = 3):
	player.free()
	player = add_player(Vector3(30, 0, 30))
	hand = player.get_hand(1)
	add_saver()
	await ticks(ticks_played)


func add_saved_prop(at):
	var prop = add_prop(at)
	prop.name = "Crate"
	prop.add_to_group("saved")
	return prop


func look(yaw, pitch):
	put(devices.head, Transform3D(Basis.from_euler(Vector3(pitch, yaw, 0)), Vector3(0, 1.65, -0.2)))
	await ticks(3)


func heading():
	return player.get_head_transform().basis.get_euler().y


func test_the_place_and_facing_come_back_however_the_player_stands_in_their_room():
	player.teleport(Transform3D(Basis(Vector3.UP, 2.0), Vector3(4, 0, -7)))
	await look(0.5, -1.2)
	assert_true(saver.save_game())
	await restart()
	await look(-1.0, 0.2)
	assert_true(saver.load_game())
	await seconds(0.3)
	assert_almost_eq(heading(), 2.5, 0.01)
	assert_near(player.global_position, Vector3(4, 0, -7), 0.01)


func test_a_game_loads_as_it_starts_and_from_a_pause_menu():
	var crate = add_saved_prop(GRASP)
	player.teleport(Transform3D(Basis(Vector3.UP, 2.0), Vector3(4, 9, -7)))
	await ticks(2)
	hand.grab(crate)
	player.get_grapple(0).attach(Vector3(4, 19, -7), null)
	await ticks(5)
	assert_true(saver.save_game())
	await look(-1.0, 0.2)
	for is_paused in [false, true]:
		await restart(3 if is_paused else 0)
		get_tree().paused = is_paused
		assert_true(saver.load_game())
		await ticks(3)
		get_tree().paused = false
		await seconds(0.3)
		# Until the head has been seen, its turn in the room is added, as the page says.
		assert_almost_eq(heading(), 2.0 if is_paused else 1.0, 0.01)
		assert_near(player.global_position, Vector3(4, 9, -7), 0.2)
		assert_eq([player.get_state(), hand.get_grabbed()], [&"swing", crate])


func test_a_swing_goes_on_as_it_would_have():
	player.teleport(Transform3D(Basis(), Vector3(0, 10, 0)))
	await ticks(2)
	player.get_grapple(1).attach(Vector3(0, 16, -8), null)
	await seconds(0.8)
	assert_true(saver.save_game())
	await seconds(1.0)
	var later = player.global_position
	await restart()
	assert_true(saver.load_game())
	await seconds(1.0)
	assert_eq(player.get_state(), &"swing")
	assert_near(player.global_position, later, 0.15)
	await press(1, "trigger", 1.0)
	await press(1, "trigger", 0.0)
	assert_false(player.get_grapple(1).is_attached())


func test_a_held_prop_comes_back_to_the_hand_and_a_loose_one_leaves_it():
	var crate = add_saved_prop(GRASP)
	await ticks(2)
	await squeeze(1.0)
	assert_true(saver.save_game())
	await squeeze(0.0)
	crate.position = Vector3(-9, 1, 0)
	await restart()
	assert_true(saver.load_game())
	await move_hand(GRASP + Vector3.UP * 0.3, 0.3)
	assert_true(hand.get_grabbed() == crate)
	assert_near(crate.global_position, hand.global_position, 0.15)

	await squeeze(1.0)
	await squeeze(0.0)
	crate.position = Vector3(-9, 1, 0)
	crate.linear_velocity = Vector3.ZERO
	await ticks(2)
	assert_true(saver.save_game())
	hand.grab(crate)
	await squeeze(1.0)
	await move_hand(GRASP, 0.3)
	assert_true(saver.load_game())
	await seconds(0.3)
	assert_null(hand.get_grabbed())
	assert_near(crate.global_position, Vector3(-9, 1, 0), 0.02)


func test_the_gun_goes_back_to_the_holster_or_the_hand():
	var gun = await add_gun()
	gun.add_to_group("saved")
	var holster = gun.get_parent()
	assert_true(saver.save_game())
	await draw_gun()
	assert_true(saver.load_game())
	await squeeze(0.0)
	assert_true(holster.get_item() == gun)

	await draw_gun()
	assert_true(saver.save_game())
	await move_hand(hip(), 0.3)
	await squeeze(0.0)
	assert_true(holster.get_item() == gun)
	assert_true(saver.load_game())
	await seconds(0.3)
	assert_true(hand.get_grabbed() == gun)


func test_a_missing_or_damaged_file_changes_nothing():
	assert_false(saver.load_game())
	assert_true(saver.save_game())
	var good = FileAccess.get_file_as_string(PATH)
	player.teleport(Transform3D(Basis(), Vector3(5, 0, 5)))
	for text in ["", "{}", good.left(-9), good.replace("1.0", "7.0"), good.substr(32)]:
		FileAccess.open(PATH, FileAccess.WRITE).store_string(text)
		assert_false(saver.load_game(), text)
	await ticks(2)
	assert_near(player.global_position, Vector3(5, 0, 5), 0.01)


func test_a_save_that_fails_keeps_the_last_one():
	assert_true(saver.save_game())
	var good = FileAccess.get_file_as_string(PATH)
	player.teleport(Transform3D(Basis(), Vector3(5, 0, 5)))
	DirAccess.make_dir_absolute(PATH + ".new")
	assert_false(saver.save_game())
	DirAccess.remove_absolute(PATH + ".new")
	assert_eq(FileAccess.get_file_as_string(PATH), good)
