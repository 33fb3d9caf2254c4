extends "threat_cases.gd"


func add_enemy(speed):
	add_guard(speed)
	enemy.start()


func add_guard(speed = 0.0):
	equip(FreerunWalker.new(), speed)
	enemy.autostart = false
	var collider = CollisionShape3D.new()
	collider.shape = CapsuleShape3D.new()
	collider.shape.radius = 0.4
	collider.shape.height = 1.8
	collider.position.y = 0.9
	enemy.add_child(collider)
	enemy.position = Vector3(0, 0, -5)
	level.add_child(enemy)


func feet_of_all():
	var walkers = level.find_children("*", "FreerunWalker", false, false)
	return walkers.map(func(walker): return walker.global_position)


func is_alert():
	return enemy.is_alert()


func shoot(point, amount, impulse):
	enemy.take_hit(point, Vector3.UP, amount, impulse)


func test_a_guard_needs_no_graph_to_hunt_and_goes_back_to_its_post():
	behavior.hunt_speed = 4.0
	behavior.sight_range = 9.0
	behavior.strike_reach = 1.6
	add_guard()
	enemy.alert_seconds = 0.5
	await seconds(0.5)
	assert_false(is_alert(), "its back is turned")
	enemy.rotation.y = 2.5
	await until_heard("struck", 4)
	assert_eq(all_heard("struck").size(), 1)
	player.teleport(Transform3D(Basis(), Vector3(50, 0, 0)))
	await seconds(8.0)
	assert_near(feet(), Vector3(0, 0, -5), 0.002)
	assert_almost_eq(enemy.rotation.y, 2.5, 0.001)
