extends "mechanism_test.gd"
## Mechanisms among props and moving parents. These run on both physics engines.


func test_a_slammed_door_and_drawer_stop_dead_at_each_end_and_say_so_once():
	level.basis = TILTED
	for add in [add_door, add_drawer]:
		var mechanism = add.call({"friction": 0.0}, Vector3.RIGHT * 3 * level.get_child_count())
		var body = mechanism.get_body()
		body.gravity_scale = 0.0
		await ticks(2)
		heard.clear()
		var way = TILTED * (Vector3.FORWARD if mechanism is FreerunHinge else Vector3.BACK)
		body.apply_central_impulse(way * body.mass * 8.0)
		await seconds(0.4)
		assert_eq(mechanism.value, mechanism.max_value)
		body.apply_central_impulse((body.global_basis * TILTED.inverse() * -way) * body.mass * 8.0)
		await seconds(0.4)
		assert_eq(mechanism.value, 0.0)
		assert_eq(heard, ["max_reached", "min_reached"])
		assert_lt(stray(mechanism), 0.003)


func test_friction_stops_a_drawer_where_the_sums_say_and_then_it_sleeps():
	var drawer = add_drawer({"friction": 2.0})
	await seconds(0.4)
	assert_false(drawer.is_physics_processing_internal())
	drawer.get_body().apply_central_impulse(Vector3.BACK * 4.0)
	await seconds(0.9)
	assert_almost_eq(drawer.value, 0.25, 0.012)
	assert_true(drawer.get_body().sleeping)
	assert_false(drawer.is_physics_processing_internal())


func test_friction_holds_up_a_weight_only_if_it_is_enough():
	var held = add_drawer({"axis": Vector3.UP, "friction": 11.0, "value": 0.3})
	var slipping = add_drawer({"axis": Vector3.UP, "friction": 8.0, "value": 0.3}, Vector3.ONE * 2)
	await seconds(1.0)
	assert_almost_eq(held.value, 0.3, 0.002)
	assert_eq(slipping.value, 0.0)


func test_a_wheel_counts_its_turns_and_stops_after_the_third():
	var wheel = add_wheel({"friction": 0.0, "detent_spacing": 270.0, "detent_strength": 0.0})
	await ticks(2)
	wheel.get_body().angular_velocity = Vector3.BACK * 30.0
	await seconds(0.9)
	assert_eq(wheel.value, 1080.0)
	assert_eq(heard, [270.0, 540.0, 810.0, 1080.0, "max_reached"])
	assert_lt(stray(wheel), 0.005)


func test_a_detent_takes_it_to_the_nearest_and_a_spring_takes_it_home():
	var lever = add_door({"min_value": -45.0, "detent_spacing": 45.0, "value": 30.0})
	var sprung = add_drawer({"spring": 4.0, "rest_value": 0.1, "value": 0.4}, Vector3.ONE * 3)
	var ajar = add_door({"detent_spacing": 360.0, "value": 20.0}, Vector3.LEFT * 3)
	var latched = add_door({"detent_spacing": 360.0, "value": 5.0}, Vector3.LEFT * 6)
	await seconds(1.0)
	assert_almost_eq(lever.value, 45.0, 0.1)
	assert_almost_eq(sprung.value, 0.1, 0.001)
	assert_almost_eq(ajar.value, 20.0, 0.1)
	assert_eq(latched.value, 0.0)
	assert_eq(heard.count(45.0), 1)


func test_a_prop_opens_a_door_but_bounces_off_a_locked_one():
	var free = add_door()
	var locked = add_door({"locked": true, "value": 20.0}, Vector3(3, 0, 0))
	var props = [0.6, 3.6].map(func(x): return add_prop(Vector3(x, 1, 0.4), 10.0))
	for prop in props:
		prop.gravity_scale = 0.0
		prop.linear_velocity = Vector3.FORWARD * 4.0
	await seconds(0.7)
	assert_gt(free.value, 30.0)
	assert_eq(locked.value, 20.0)
	assert_gt(props[1].linear_velocity.z, -1.5)
	assert_lt(stray(locked), 0.01)


func test_the_ends_hold_against_a_heavy_prop():
	var lift = add_drawer({"axis": Vector3.DOWN, "max_value": 0.1, "friction": 12.0})
	var prop = add_prop(Vector3(0, 1.2, 0), 40.0)
	await seconds(1.0)
	assert_eq(lift.value, lift.max_value)
	assert_almost_eq(prop.position.y, 1.075, 0.025)


func test_code_sets_it_at_once_or_drives_it_even_while_locked():
	var door = add_door({"locked": true, "motor_speed": 180.0})
	watch_signals(door)
	door.value = 200.0
	assert_eq([door.value, door.get_ratio()], [90.0, 1.0])
	assert_near(physical(door.get_body()).origin, Vector3(0, 1, -0.45), 0.001)
	await ticks(3)
	assert_signal_emit_count(door, "value_changed", 1)
	assert_eq(heard, [])
	door.trigger()
	await seconds(0.3)
	assert_almost_eq(door.value, 45.0, 4.0)
	await seconds(0.7)
	assert_eq([door.value, door.locked, heard], [0.0, true, ["min_reached"]])
	door.on_trigger = 1
	door.trigger()
	assert_false(door.locked)


func test_it_passes_the_fixed_things_that_it_is_built_into():
	var cabinet = add_box(Vector3(0, 1, -0.05), Vector3(0.6, 0.6, 0.5))
	var drawer = add_drawer({"friction": 0.0})
	await ticks(3)
	drawer.get_body().apply_central_impulse(Vector3.BACK * 4.0)
	await seconds(0.5)
	assert_eq(drawer.value, drawer.max_value)
	cabinet.free()
	assert_eq(drawer.get_body().get_collision_exceptions().size(), 1, "only its anchor is left")


func test_a_plate_is_pressed_by_enough_weight_and_no_less():
	var plates = [0, 2].map(func(x): return add_button({"force": 50.0}, Vector3(x, 1, 0)))
	for plate in plates:
		plate.get_body().mass = 2.0
	add_prop(Vector3(0, 1.081, 0), 3.0, 0.1)
	var heavy = add_prop(Vector3(2, 1.081, 0), 6.5, 0.1)
	await seconds(1.2)
	assert_eq(plates.map(func(plate): return plate.is_pressed()), [false, true])
	assert_true(plates[0].get_body().is_in_group("freerun_no_grab"))
	heavy.free()
	await seconds(0.3)
	assert_eq(heard, ["pressed", "released"])


func test_a_button_triggers_its_targets_unless_it_is_locked():
	var drawer = add_drawer({"motor_speed": 2.0}, Vector3(3, 1, 0))
	var button = add_button({"locked": true})
	button.targets = [button.get_path_to(drawer)] as Array[NodePath]
	button.press()
	await seconds(0.1)
	assert_eq(heard, [])
	button.trigger()
	button.press()
	await seconds(0.7)
	assert_eq_deep(heard.filter(func(it): return it != "max_reached"), ["pressed", "released"])
	assert_eq(drawer.value, drawer.max_value)


func test_they_keep_their_values_on_any_parent_that_starts_turns_and_stops():
	var synced = AnimatableBody3D.new()
	var parents = [Node3D.new(), AnimatableBody3D.new(), synced]
	parents[1].sync_to_physics = false
	var mounted = []
	for index in parents.size():
		var parent = parents[index]
		parent.position.y = 5.0 * index
		level.add_child(parent)
		mounted.append(add_door({"value": 30.0}, Vector3(2, 0, 0), parent))
		mounted.append(add_drawer({"value": 0.2}, Vector3(-2, 0, 0), parent))
		add_button({"axis": Vector3.FORWARD}, Vector3(0, 0, 2), parent)
	await seconds(0.4)
	var fastest = 0.0
	for tick in 60:
		for parent in parents:
			var turned = parent.transform.rotated_local(Vector3.UP, 1.0 / 90)
			parent.transform = turned.translated(Vector3.BACK * 20.0 / 90)
		await ticks(1)
		fastest = Extremes.largest([fastest, mounted[1].get_body().linear_velocity.z])
	for index in parents.size():
		var place = physical(parents[index]) if index > 0 else parents[0].transform
		var body = physical(mounted[2 * index + 1].get_body())
		assert_near(body.origin, place * Vector3(-2, 0, 0.2), 0.01, "parent %d" % index)
	await seconds(0.2)
	assert_almost_eq(fastest, 22.0, 0.5)
	for mechanism in mounted:
		var wanted = 1.0 / 3 if mechanism is FreerunHinge else 0.5
		assert_almost_eq(mechanism.get_ratio(), wanted, 0.01, mechanism.get_parent().get_class())
		assert_lt(stray(mechanism), 0.003)
	assert_eq(heard, [])


func test_a_drawer_in_a_loose_chest_falls_and_is_teleported_with_it():
	add_box(Vector3(0, -0.5, 0), Vector3(50, 1, 50))
	var chest = add_prop(Vector3(0, 0.6, 0), 20.0, 0.6)
	var drawer = add_drawer({"value": 0.1}, Vector3.ZERO, chest)
	await seconds(0.5)
	chest.position.x += 10.0
	await ticks(3)
	drawer.move_to(0.2)
	await seconds(0.6)
	assert_almost_eq(drawer.value, 0.2, 0.003)
	assert_near(physical(drawer.get_body()).origin, Vector3(10, 0.3, 0.2), 0.025)


func test_a_swinging_door_swings_on_through_origin_shifts_and_teleports():
	var shift = FreerunOriginShift.new()
	level.add_child(shift)
	var doors = [
		add_door({"friction": 0.0}, Vector3.UP * 3),
		add_door({"friction": 0.0}, Vector3.ZERO, shift)
	]
	var asleep = add_button({}, Vector3.LEFT, shift)
	await seconds(0.4)
	for door in doors:
		door.get_body().apply_central_impulse(Vector3.FORWARD * 12.0)
	for by in [Vector3(64, 0, 0), Vector3(0, 0, 0.2), Vector3(0, 0, -256)]:
		await ticks(10)
		shift.shift.call_deferred(by)
	await ticks(10)
	shift.position.y += 30.0
	await ticks(10)
	assert_gt(doors[0].value, 25.0)
	assert_almost_eq(doors[1].value, doors[0].value, 1.0)
	assert_near(physical(asleep.get_body()).origin, Vector3(63, 30, -255.8), 0.001)
	assert_eq(heard, [])


func test_a_copy_a_move_and_a_new_body_keep_the_value():
	var door = add_door({"value": 90.0})
	await ticks(2)
	var twin = door.duplicate()
	twin.position.x = 4.0
	level.add_child(twin)
	door.reparent(twin.get_parent().get_parent())
	autofree(door)
	await ticks(3)
	assert_near(physical(twin.get_body()).origin, Vector3(4, 1, -0.45), 0.002)
	assert_near(physical(door.get_body()).origin, Vector3(0, 1, -0.45), 0.002)
	var loose = door.get_body()
	loose.reparent(level)
	await seconds(0.3)
	assert_lt(loose.position.y, 0.7, "a body that is taken out falls")
	loose.transform = Transform3D(Basis(), Vector3(1, 0, 0))
	loose.reparent(door, false)
	await ticks(3)
	assert_near(physical(loose).origin, Vector3(0, 0, -1), 0.005)
