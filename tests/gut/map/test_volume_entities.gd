extends "map_test.gd"


func test_water_is_drawn_from_both_sides_and_is_not_solid() -> void:
	var halves := MapText.cube(PLAIN) + MapText.box(Vector3(64, 0, 0), Vector3(128, 64, 64), PLAIN)
	var keys := {"current": "32 0 0", "density": "1200"}
	var level := await build_in_tree(MapText.entity("freerun_water", keys, halves))
	var water: FreerunWater = level.get_node("freerun_water")
	assert_eq([water.current, water.density], [Vector3(0, 0, 1), 1200.0])
	assert_eq(all_of("CollisionShape3D", water).size(), 2)
	assert_eq(triangle_count(level), 10 * 2 * 2, "none between the two brushes")
	assert_eq(ray(Vector3(1, 5, 1), Vector3(1, -5, 1)), {})
	assert_problems([])


func test_wind_and_pads_take_their_keys_and_are_not_drawn() -> void:
	var level := build(
		(
			MapText.entity("freerun_wind", {"direction": "0 2 0", "speed": "320"}, MapText.cube())
			+ MapText.entity("freerun_pad", {"target": "roof", "height": "96"}, MapText.cube())
			+ MapText.entity("info_target", {"targetname": "roof", "origin": "0 0 320"})
		)
	)
	var wind: FreerunWind = level.get_node("freerun_wind")
	var pad: FreerunPad = level.get_node("freerun_pad")
	assert_eq([wind.direction, wind.speed], [Vector3.RIGHT, 10.0])
	assert_eq([pad.get_node(pad.target), pad.arc_height], [level.get_node("roof"), 3.0])
	assert_eq(triangle_count(level), 0)
	assert_problems([])


func test_a_key_that_makes_no_sense_is_named_and_left_at_its_default() -> void:
	var keys := {"direction": "0 0 0", "speed": "-5"}
	var pad: FreerunPad = build(MapText.entity("freerun_pad", keys, MapText.cube())).get_node(
		"freerun_pad"
	)
	assert_eq([pad.direction, pad.speed], [Vector3.UP, 12.0])
	assert_problems(["it has no direction", "it must be from 0 to a million"])
