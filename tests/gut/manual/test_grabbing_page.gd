extends "res://tests/gut/player/grab_fixture.gd"
## Runs the manual's pistol as it stands on the page.


func test_the_pistol_is_drawn_shot_and_holstered():
	var page = FileAccess.get_file_as_string("res://docs/grabbing.md")
	var script = GDScript.new()
	script.source_code = page.get_slice("```gdscript\n", 1).get_slice("```", 0)
	assert_lt(script.source_code.count("\n"), 30)
	assert_eq(script.reload(), OK)
	var pistol = script.new()
	pistol.player = player
	var parts = {"Handle": FreerunGrabPoint.new(), "Muzzle": RayCast3D.new()}
	parts.Handle.follows_aim = true
	parts.Muzzle.target_position = Vector3.FORWARD * 50.0
	for part in parts:
		parts[part].name = part
		pistol.add_child(parts[part])
	add_box(Vector3.UP, Vector3(0.03, 0.1, 0.2), pistol)
	await ticks(2)
	var holster = pistol.get_parent()
	var hip = player.get_node("XROrigin3D").to_local(holster.global_position)

	await move_hand(hip, 0.3)
	await squeeze(1.0)
	await move_hand(GRASP, 0.3)
	var can = add_prop(parts.Muzzle.global_transform * Vector3(0, 0, -4))
	await ticks(2)
	await press(1, "trigger", 1.0)
	assert_near(can.linear_velocity, -parts.Muzzle.global_basis.z * 5.0, 0.2)
	await move_hand(hip, 0.3)
	await squeeze(0.0)
	assert_true(holster.get_item() == pistol)
