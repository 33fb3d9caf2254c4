extends "demo_test.gd"
## The Workshop's rules, and the whole of it played with keyboard and mouse.

var workshop: Workshop


func before_each():
	workshop = await enter("workshop")


func after_each():
	key(KEY_SHIFT, false)
	player.inject_input({})


## Turns the view with the mouse, over `duration` seconds.
func look_at(point: Vector3, duration := 0.1):
	var ticks := maxi(roundi(duration * 90), 1)
	var eyes := player.get_head_transform()
	var turn := turn_between(-eyes.basis.z, point - eyes.origin)
	for tick in ticks:
		await move_mouse(turn / ticks)
	await seconds(0.03)


## Right and down, in radians.
func turn_between(from: Vector3, to: Vector3) -> Vector2:
	var before := Basis.looking_at(from).get_euler()
	var after := Basis.looking_at(to).get_euler()
	return Vector2(angle_difference(after.y, before.y), before.x - after.x)


func move_mouse(turn: Vector2):
	var event := InputEventMouseMotion.new()
	event.screen_relative = turn / 0.0025
	Input.parse_input_event(event)
	await get_tree().physics_frame


func place_of(targetname: String) -> Vector3:
	return workshop.entity(targetname).global_position


## The player is put at each station, and does the rest with the keys and the mouse.
func take(point: Vector3, from: Vector3, body: RigidBody3D):
	await put(from)
	await look_at(point)
	await grip(true)
	assert_eq(player.get_hand(1).get_grabbed(), body)


func grip(is_down: bool):
	key(KEY_SHIFT, is_down)
	await seconds(0.35)


func tap(code: Key, duration := 0.05):
	key(code, true)
	await seconds(duration)
	key(code, false)
	await seconds(0.2)


func click():
	for is_down in [true, false]:
		var event := InputEventMouseButton.new()
		event.button_index = MOUSE_BUTTON_RIGHT
		event.pressed = is_down
		Input.parse_input_event(event)
		Input.flush_buffered_events()
		await seconds(0.05)


func holster_and_shoot():
	var drawer: FreerunSlider = workshop.entity("drawer")
	await take(place_of("drawer") + Vector3(0.31, 0, 0), Vector3(-4.8, 0, -3.4), drawer.get_body())
	await tap(KEY_S, 0.17)
	await grip(false)
	assert_gt(drawer.get_ratio(), 0.7)
	var barrel: Vector3 = workshop.pistol.get_node("Barrel").global_position
	await take(barrel, Vector3(-4.9, 0, -3.4), workshop.pistol)
	await put(Vector3(-4, 0, -3.4))
	await look_at(
		player.get_head_transform() * Vector3.FORWARD * Vector3(1, 0, 1) + Vector3.DOWN * 9
	)
	await grip(false)
	assert_does_not_have(workshop.jobs_left, "Holster")

	var lever: FreerunHinge = workshop.entity("lever")
	await take(place_of("lever") + Vector3(-0.18, 0.38, 0), Vector3(-6, 0, -7.8), lever.get_body())
	await tap(KEY_S, 0.17)
	await grip(false)
	await put(Vector3(-6, 0, -9))
	await look_at(Vector3(-7, -9, -9))
	await grip(true)
	for target in workshop.targets:
		await look_at(target.global_position + Vector3.UP * 0.38, 0.3)
		await click()
	await look_at(Vector3(-7, -9, -9), 0.3)
	await grip(false)
	assert_does_not_have(workshop.jobs_left, "Shoot")


func throw_and_carry():
	await put(Vector3(2.3, 0, -3.4))
	await look_at(place_of("button"))
	await tap(KEY_SHIFT)
	await take(place_of("ball_1"), Vector3(2.3, 0, -3.4), workshop.entity("ball_1"))
	await look_at(place_of("tub") + Vector3.UP * 1.2, 0.4)
	await tap(KEY_Q)
	await grip(false)
	assert_true(await until(func(): return "Throw" not in workshop.jobs_left, 2))

	await take(place_of("anvil"), Vector3(4.3, 0, -8.4), workshop.entity("anvil"))
	await look_at(Vector3(9, 1.65, -8.4), 0.6)
	player.teleport(Transform3D(Basis(Vector3.DOWN, PI / 2), Vector3(4.5, 0, -10.6)))
	await seconds(0.3)
	await grip(false)
	assert_true(await until(func(): return "Carry" not in workshop.jobs_left, 2))


func test_it_is_won_with_keyboard_and_mouse():
	await holster_and_shoot()
	await throw_and_carry()
	var wheel: FreerunHinge = workshop.entity("wheel")
	var crank := Vector3(0, 0.265, 0.1)
	await take(wheel.global_position + crank, Vector3(1.5, 0, -11.6), wheel.get_body())
	var eyes := player.get_head_transform().origin
	for step in 400:
		var at := func(count):
			return wheel.global_position + crank.rotated(wheel.axis, count * 0.035)
		await move_mouse(turn_between(at.call(step) - eyes, at.call(step + 1) - eyes))
	await grip(false)
	assert_gt(wheel.get_ratio(), 0.95)
	await put(Vector3(0, 0, -12))
	await look_at(Vector3(0, 1.65, -20))
	await tap(KEY_W, 0.7)
	assert_lt(player.position.z, -14.0)
	await take(place_of("cup"), Vector3(0, 0, -14.9), workshop.entity("cup"))
	await put(Vector3(0, 0, -4.8))
	await look_at(place_of("plinth"), 0.3)
	await grip(false)
	assert_true(workshop.has_won)


func test_shortcuts_do_no_job_and_lost_things_come_back():
	var ball: RigidBody3D = workshop.entity("ball_1")
	workshop.entity("lid").value = 90
	ball.global_position = place_of("tub")
	workshop.entity("scales").press()
	workshop.entity("plinth").insert(workshop.entity("cup"))
	var anvil_home := place_of("anvil")
	workshop.entity("anvil").global_position = Vector3(-30, -8.9, 0)
	await seconds(0.4)
	assert_eq([workshop.jobs_left.size(), workshop.has_won], [4, false])
	assert_true(workshop.entity("wheel").locked)
	assert_almost_eq(place_of("anvil"), anvil_home, Vector3.ONE * 0.02)


func test_the_player_leaves_with_swords_and_nothing_else():
	workshop.belt.get_node("Right").insert(workshop.pistol)
	player.get_hand(0).grab(workshop.entity("mallet"))
	await seconds(0.1)
	assert_null(player.get_hand(0).held_scene)
	await enter("hub")
	assert_eq(player.get_node("%Torso").find_children("*", "FreerunSocket", true, false), [])
	assert_null(player.get_hand(0).get_grabbed())
	assert_not_null(player.get_hand(0).get_held())
