extends "res://tests/gut/manual/recipe_test.gd"
## Plays the gun, health, zipline and move of docs/recipes.md.


## A slow pull and release, by a finger that wavers about the trigger's threshold.
func pull_trigger():
	for tick in 40:
		var value = sin(PI * tick / 39.0) * 0.8 + noise.randf_range(-0.07, 0.07)
		devices.hands[1].set_input("trigger", clampf(value, 0.0, 1.0))
		put_hand(1, GRASP)
		await ticks(1)


func add_health():
	var health = recipe("## Health")
	player.add_child(health)
	watch_signals(health)
	await ticks(3)
	return health


func test_the_gun_is_drawn_shot_and_holstered():
	var gun = await add_gun()
	var holster = gun.get_parent()
	watch_signals(player.get_grapple(1))
	await draw_gun()
	var can = add_prop(gun.muzzle.global_transform * Vector3(0, 0, -4), Vector3.ONE * 0.3)
	can.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	await pull_trigger()
	assert_near(can.linear_velocity, -gun.muzzle.global_basis.z * 5.0, 0.2, "one pull, one shot")
	can.free()

	var guard = FreerunWalker.new()
	guard.autostart = false
	watch_signals(guard)
	add_box(gun.muzzle.global_transform * Vector3(0, 0, -20), Vector3.ONE, guard)
	var deaths = []
	guard.died.connect(deaths.append.bind(true))
	await pull_trigger()
	assert_eq(deaths, [true])
	assert_signal_not_emitted(player.get_grapple(1), "fired")
	await move_hand(hip(), 0.3)
	await squeeze(0.0)
	assert_true(holster.get_item() == gun)


func test_a_hazard_hurts_once_unless_it_is_ducked():
	var health = await add_health()
	assert_eq(health.health, 100.0, "the player does not hurt themselves")
	# Each bolt: the height of the eyes, its own, and the health that is left.
	for bolt in [[1.65, 1.45, 75.0], [1.0, 1.45, 75.0], [1.0, 0.9, 50.0]]:
		var from = devices.head.get_pose("default").transform.origin
		for tick in 45:
			var eyes = from.lerp(Vector3(0, bolt[0], -0.2), smoothstep(0, 44, tick))
			put(devices.head, Transform3D(Basis(), eyes + Vector3.ONE * noise.randfn() * TREMOR))
			await ticks(1)
		var area = add_box(Vector3(0, bolt[1], -1), Vector3.ONE * 0.3, Area3D.new())
		area.collision_layer = 1 << 7
		for tick in 20:
			area.position.z += 0.1
			await ticks(1)
		area.free()
		assert_eq(health.health, bolt[2], str(bolt))


func test_a_fall_hurts_and_a_jump_or_a_stomp_does_not():
	var health = await add_health()
	# Each fall: its speed from 1.2 m up, whether it is a stomp, and the health that is left.
	for fall in [[0.0, false, 100.0], [15.0, true, 100.0], [15.0, false, 63.0]]:
		player.teleport(Transform3D(Basis(), Vector3(0, 1.2, 0)))
		player.launch(Vector3.DOWN * fall[0])
		player.inject_input({"stomp": fall[1]})
		await seconds(0.6)
		assert_eq(player.get_state(), &"grounded")
		assert_almost_eq(health.health, fall[2], 2.0, str(fall))


func test_each_death_respawns_with_full_health():
	var health = await add_health()
	player.teleport(Transform3D(Basis(), Vector3(9, 0, 0)))
	health.hurt(100.0)
	assert_eq([health.health, player.global_position], [100.0, Vector3.ZERO])
	player.teleport(Transform3D(Basis(), Vector3(500, -99.9, 0)))
	await seconds(0.3)
	assert_signal_emit_count(health, "died", 2)
	player.teleport(Transform3D(Basis(), Vector3(9, 0, 0)))
	var ram = add_box(Vector3(9, 2.6, 0), Vector3(3, 1, 3), AnimatableBody3D.new())
	for tick in 40:
		ram.position.y -= 0.04
		await ticks(1)
	assert_signal_emit_count(health, "died", 3)
	assert_near(player.global_position, Vector3.ZERO, 0.01)


func test_the_zipline_is_ridden_to_its_marker_and_heard():
	add_box(Vector3(0, 2, 0), Vector3(2, 4, 2))
	player.teleport(Transform3D(Basis(), Vector3(0, 4, 0)))
	var line = recipe("## A zipline")
	line.position = Vector3(0.2, 6.1, -0.4)
	line.landing = Marker3D.new()
	line.landing.position = Vector3(0.2, 2.1, -12)
	level.add_child(line.landing)
	var whirr = AudioStreamPlayer3D.new()
	whirr.name = "Whirr"
	whirr.stream = AudioStreamGenerator.new()
	line.add_child(whirr)
	level.add_child(line)
	watch_signals(line)
	var overhead = Vector3(0.2, 2.0, -0.5)
	await move_hand(overhead, 0.4)
	await squeeze(1.0)
	var pitch = 0.0
	for tick in 450:
		put_hand(1, overhead)
		await ticks(1)
		pitch = Extremes.largest([pitch, whirr.pitch_scale if whirr.playing else 0.0])
	assert_signal_emit_count(line, "end_reached", 1)
	assert_between(pitch, 0.8, 0.95, "a drop of 4 m gives under 9 m/s")
	assert_false(whirr.playing)
	await squeeze(0.0, 0.4)
	assert_eq(player.get_state(), &"grounded")
	assert_near(player.global_position, Vector3(0, 0, -11.5), 0.3)


## Presses jump at each of these seconds, and returns how high the player gets.
func jump_at(times):
	var top = 0.0
	for tick in 200:
		var is_down = times.any(func(time): return tick >= time * 90 and tick < time * 90 + 9)
		devices.hands[1].set_input("ax_button", is_down)
		await ticks(1)
		top = Extremes.largest([top, player.global_position.y])
	return top


func test_the_double_jump():
	player.add_child(recipe("## A move of your own"))
	assert_almost_eq(await jump_at([0.0]), 1.2, 0.01, "one press is one jump")
	assert_almost_eq(await jump_at([0.0, 0.5]), 2.5, 0.03)
	assert_almost_eq(await jump_at([0.0, 0.5, 1.0]), 2.5, 0.03, "there is no third")
	watch_signals(player)
	await jump_at([0.0, 0.9])
	assert_signal_emit_count(player, "jumped", 1, "the press does not also wait for the ground")
