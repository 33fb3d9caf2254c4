extends "demo_test.gd"

var skyway: Skyway


func before_all():
	await super()
	skyway = await enter("skyway")


func test_each_gold_line_is_a_place_to_stand_and_a_run_has_a_file_of_its_own():
	await put(skyway.entity("start_line").global_position)
	for line in 6:
		await put(skyway.entity("checkpoint_%d" % (line + 1)).global_position)
		player.respawn()
		await seconds(0.2)
		assert_eq(player.get_state(), &"grounded", "line %d" % (line + 1))
	await put(skyway.entity("finish_line").global_position + Vector3.DOWN)
	assert_almost_eq(RunFile.read(Skyway.best_run_path).seconds, skyway.best.seconds, 0.001)
	assert_false(FileAccess.file_exists(Course.best_run_path))


func test_the_water_is_murky_only_while_the_eyes_are_in_it():
	var clear: float = skyway.get_node("Daylight").environment.fog_depth_end
	await put(skyway.entity("pool").global_position + Vector3.DOWN * 1.5)
	assert_lt(skyway.get_node("Daylight").environment.fog_depth_end, clear)
	skyway.go_to_start()
	await seconds(0.1)
	assert_eq(skyway.get_node("Daylight").environment.fog_depth_end, clear)


func test_leaving_from_under_the_planet_gives_back_the_hubs_own_rules():
	await put(skyway.entity("finish_line").global_position + Vector3(0, -1, 5))
	assert_lt(player.global_basis.y.y, -0.9)
	await enter("hub")
	assert_eq([player.global_basis, player.get_state()], [Basis(), &"grounded"])
	assert_eq(Skyway.SWITCHES.map(player.get), [false, false, false, false])
	assert_false(player.settings.arm_jump)
	assert_has(player.settings.get_binding("keyboard", "grip_right"), "E", "keys move only once")
