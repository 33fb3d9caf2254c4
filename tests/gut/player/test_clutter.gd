extends "res://tests/gut/player/grab_fixture.gd"
## Blades and props in the hand still meet what flies at them when many props lie about.

const SPEED = 60.0

var clutter = []


func before_each():
	await super()
	clutter = []
	for index in 96:
		var place = Vector3(index % 6 * 0.12, index / 6 % 4 * 0.12 + 1.0, index / 24 * -0.12 - 0.9)
		clutter.append(add_prop(place, Vector3.ONE * 0.06))
	await fall_asleep()


func fall_asleep():
	await ticks(2)
	for prop in clutter:
		prop.sleeping = true
	await ticks(2)


## One of the clutter, which has lain asleep near the hand, is sent through `point` along -X.
func launch_at(point, phase):
	var shot = clutter.pop_back()
	shot.mass = 0.05
	shot.global_position = point + Vector3(0.25 + 0.05 * phase, 0.013, 0.004)
	await ticks(1)
	shot.sleeping = true
	await ticks(2)
	shot.linear_velocity = Vector3.LEFT * SPEED
	await ticks(4)
	var speed = -shot.linear_velocity.x
	shot.free()
	await seconds(0.4)
	return speed


func test_a_blade_stops_a_prop_that_wakes_beside_it():
	for phase in 8:
		assert_lt(await launch_at(GRASP + Vector3.UP * 0.5, phase), SPEED * 0.7)


func test_a_shield_stops_one_too():
	var shield = add_prop(GRASP, Vector3(0.02, 0.3, 0.3))
	shield.mass = 3.0
	await ticks(2)
	await squeeze(1.0, 0.3)
	assert_eq(hand.get_grabbed(), shield)
	for phase in 8:
		assert_lt(await launch_at(shield.global_position, phase), SPEED * 0.7)


func test_sleeping_props_may_be_freed():
	watch_signals(hand)
	for prop in clutter.slice(1):
		prop.free()
	clutter.resize(1)
	await launch_at(GRASP + Vector3.UP * 0.5, 0)
	assert_signal_emit_count(hand, "hit", 1)
