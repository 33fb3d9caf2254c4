extends Node3D
## A table with a prop on it at each hand, and 200 more at rest on it and on the floor.

const Trackers = preload("trackers.gd")
const SIZE = 0.1
const TABLE_TOP = 1.17
const ON_THE_TABLE = 20
const ON_THE_FLOOR = 180


func _init(new_prop: Callable):
	var table := StaticBody3D.new()
	table.add_child(CollisionShape3D.new())
	_put(table, Vector3(2, 0.1, 0.9), Vector3(0, TABLE_TOP - 0.05, -0.85))
	var places: Array = Trackers.HANDS.map(func(hand): return Vector3(hand.x, TABLE_TOP, -0.42))
	for index in ON_THE_TABLE:
		places.append(Vector3(index % 10 * 0.2 - 0.9, TABLE_TOP, -0.8 - index / 10 * 0.3))
	# A spiral from 0.7 to 4 m.
	for index in ON_THE_FLOOR:
		places.append(Vector3.RIGHT.rotated(Vector3.UP, index * 2.4) * sqrt(0.49 + index * 0.086))
	for place in places:
		_put(new_prop.call(), Vector3.ONE * SIZE, place + Vector3.UP * SIZE / 2)


## Whether each of `held` is a prop that the table keeps from following its hand down.
func are_pressed(held: Array) -> bool:
	var rests := func(prop):
		return prop and absf(prop.global_position.y - TABLE_TOP - SIZE / 2) < 0.02
	return held.all(rests)


func _put(body: PhysicsBody3D, size: Vector3, place: Vector3):
	body.get_child(0).shape = BoxShape3D.new()
	body.get_child(0).shape.size = size
	body.position = place
	add_child(body)
