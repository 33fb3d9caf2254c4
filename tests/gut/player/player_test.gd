extends GutTest
## A floor with a player on it, and the helpers that the player's suites share.

const Extremes = preload("res://tests/fixtures/extremes.gd")
const PLAYER = preload("res://addons/freerun/player.tscn")

var level: Node3D
var player: FreerunPlayer


func before_each():
	level = add_child_autofree(Node3D.new())
	add_box(Vector3(0, -0.5, 0), Vector3(200, 1, 200))
	player = add_player()
	await ticks(3)


func add_player(at = Vector3.ZERO):
	var added = PLAYER.instantiate()
	added.settings = FreerunSettings.new()
	added.position = at
	level.add_child(added)
	return added


func add_box(center, size, body = StaticBody3D.new()):
	var collider = CollisionShape3D.new()
	collider.shape = BoxShape3D.new()
	collider.shape.size = size
	body.add_child(collider)
	body.position = center
	level.add_child(body)
	return body


func ticks(count):
	for tick in count:
		await get_tree().physics_frame


func seconds(duration):
	await ticks(roundi(duration * Engine.physics_ticks_per_second))


func assert_near(got, wanted, tolerance, text = ""):
	assert_almost_eq(got, wanted, Vector3.ONE * tolerance, text)
