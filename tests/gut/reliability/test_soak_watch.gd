extends "res://tests/gut/player/player_test.gd"
## The soak's judge sees each fault that is planted for it.

const SpeedWatch = preload("res://tests/soak/speed_watch.gd")
const Watch = preload("res://tests/soak/watch.gd")

var watch


func before_each():
	await super()
	add_box(Vector3(5, 2, 0), Vector3(2, 4, 8))
	player.take_control()
	await ticks(2)
	watch = Watch.new(player)
	assert_eq(watch.fault(), "")


func test_inside_a_wall():
	player.position.x = 5
	assert_string_starts_with(watch.fault(), "inside")


func test_through_a_wall():
	player.position.x = 8
	assert_string_starts_with(watch.fault(), "passed through")


func test_under_the_floor():
	player.position.y = -9
	watch.forget_path()
	assert_string_starts_with(watch.fault(), "under")


func test_off_the_edge_is_no_fault():
	player.position.x = -150
	assert_eq([watch.fault(), watch.is_outside], ["", true])


func test_speed_from_nothing_in_a_swing():
	var input = {"left_hand": Transform3D(), "right_hand": Transform3D()}
	var speed_watch = SpeedWatch.new(player)
	player.return_control()
	player.position.y = 20
	player.get_grapple(1).attach(Vector3(-8, 26, 0), null)
	for tick in 60:
		await ticks(1)
		assert_eq(speed_watch.fault(input), "")
	player.linear_velocity *= 1.05
	await ticks(1)
	assert_string_starts_with(speed_watch.fault(input), "gained")
