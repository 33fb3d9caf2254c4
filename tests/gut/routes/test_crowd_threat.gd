extends "threat_cases.gd"


## Each is in a crowd of its own, so keeping apart is tried between crowds.
func add_enemy(speed):
	equip(FreerunCrowd.new(), speed)
	level.add_child(enemy)
	enemy.spawn(1)


func feet_of_all():
	var crowds = level.find_children("*", "FreerunCrowd", false, false)
	return crowds.map(func(crowd): return crowd.get_positions()[0])


func is_alert():
	return enemy.get_enemy(1).alert


func shoot(point, amount, impulse):
	enemy.take_hit(1, point, Vector3.UP, amount, impulse)


func test_a_wind_up_shows_in_the_custom_data():
	behavior.sight_range = 9.0
	behavior.strike_reach = 2.2
	face_player(1.9)
	await until_heard("winding_up", 1)
	await seconds(0.63)
	assert_almost_eq(enemy.get_child(0, true).multimesh.buffer[13], 1.9, 0.05)
	await seconds(0.3)
	assert_eq(enemy.get_child(0, true).multimesh.buffer[13], 1.0)
