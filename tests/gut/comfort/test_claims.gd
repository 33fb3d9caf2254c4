extends "player_fixture.gd"
## Scripts that take a hand's trigger or grip.

var heard = []
var gun: Node


func before_each():
	await super()
	heard = []
	gun = add_child_autofree(Node.new())
	player.get_hand(1).button_pressed.connect(func(button): heard.append("%s down" % button))
	player.get_hand(1).button_released.connect(func(button): heard.append("%s up" % button))
	player.get_grapple(1).fired.connect(func(): heard.append("fired"))


func test_a_claim_lasts_until_it_is_given_back_or_its_node_is_gone():
	var hand = player.get_hand(1)
	assert_true(hand.claim(&"trigger", gun))
	assert_false(hand.claim(&"trigger", level), "it is taken")
	hand.unclaim(&"trigger", level)
	await tap(1, "trigger")
	await tap(1, "grip")
	hand.unclaim(&"trigger", gun)
	await tap(1, "trigger")
	hand.claim(&"trigger", gun)
	await use(1, "trigger", 1.0)
	gun.free()
	await ticks(3)
	await use(1, "trigger", 0.0)
	await tap(1, "trigger")
	assert_eq(heard, ["trigger down", "trigger up", "fired", "trigger down", "trigger up", "fired"])


func test_a_trembling_finger_is_one_press_even_with_toggled_grapples():
	settings.toggle_grapple = true
	player.get_hand(1).claim(&"trigger", gun)
	var noise = RandomNumberGenerator.new()
	noise.seed = 1
	await act(
		1.0,
		func(time):
			headset.hands[1].set_input("trigger", sin(time * PI) + noise.randf_range(-0.06, 0.06))
	)
	assert_eq(heard, ["trigger down", "trigger up"])


func test_a_claimed_grip_does_not_reel():
	await hook_a_ceiling()
	player.get_hand(1).claim(&"grip", gun)
	await use(1, "grip", 1.0, 0.6)
	assert_eq([player.get_grapple(1).is_attached(), player.position.y], [true, 0.0])
	assert_eq(heard, ["fired", "grip down"])


func test_a_click_on_the_menu_never_reaches_it():
	player.get_hand(1).claim(&"trigger", gun)
	var menu = player.get_node("%Menu")
	var button = menu.add_button("Game", "Resume")
	button.pressed.connect(menu.close)
	menu.open()
	menu.show_tab("Game")
	await seconds(0.2)
	var origin = player.get_node("XROrigin3D")
	var at = Vector3(0.2, 1.4, 0.1)
	var towards = origin.to_local(menu.get_point_on(button)) - at
	headset.put_hand(1, Transform3D(Basis.looking_at(towards), at))
	await seconds(0.3)
	await use(1, "trigger", 1.0, 0.3)
	await use(1, "trigger", 0.0, 0.3)
	assert_false(menu.is_open(), "the click closed it")
	assert_eq(heard, [])
	await tap(1, "trigger")
	assert_eq(heard, ["trigger down", "trigger up"])


func test_a_bad_claim_is_refused():
	assert_false(player.get_hand(1).claim(&"thumb", gun))
	assert_engine_error('the buttons are "trigger" and "grip"')
	assert_false(player.get_hand(1).claim(&"grip", null))
	assert_engine_error("the claimant is null")


func test_the_crouch_button_lowers_the_view():
	settings.set_binding("headset", "crouch", ["left/ax_button"])
	await use(0, "ax_button", true, 0.6)
	assert_almost_eq(eyes().y, 1.05, 0.002)
	await use(0, "ax_button", false, 0.6)
	assert_almost_eq(eyes().y, 1.65, 0.002)


func test_switching_input_off_cancels_a_teleport_and_walk_gain():
	settings.teleport = true
	settings.walk_gain = 2.0
	watch_signals(player)
	await use(1, "primary", Vector2(0, 1), 0.2)
	player.input_enabled = false
	await use(1, "primary", Vector2.ZERO, 0.2)
	assert_signal_not_emitted(player, "teleported")
	var before = eyes()
	await act(0.5, func(time): put_head(Vector3.RIGHT * time))
	assert_almost_eq(eyes().x - before.x, 0.5, 0.01)


func test_only_the_players_camera_sees_the_fade():
	player.blackout = 0.5
	await seconds(0.05)
	var camera = player.get_node("XROrigin3D/XRCamera3D")
	var layers = camera.get_node("Fade").layers
	assert_ne(layers & camera.cull_mask, 0)
	assert_eq(layers & autofree(Camera3D.new()).cull_mask, 0)
