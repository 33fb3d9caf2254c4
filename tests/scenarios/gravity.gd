extends Area3D
## Fills a scenario's world with gravity, as a game would.

const Wire = preload("wire.gd")

var player
## Of a cylinder, whose gravity pushes out from the point of its axis that is beside the player.
var axis = Vector3.ZERO


func _init(whom):
	player = whom
	name = "Gravity"
	gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	var everywhere = CollisionShape3D.new()
	everywhere.shape = BoxShape3D.new()
	everywhere.shape.size = Vector3.ONE * 400.0
	add_child(everywhere)


func set_field(strength, down):
	gravity = -strength if down.has("outward") else strength
	gravity_point = not down.has("along")
	axis = Wire.vector(down.outward.axis) if down.has("outward") else Vector3.ZERO
	if down.has("along"):
		gravity_direction = Wire.vector(down.along).normalized()
	else:
		gravity_point_center = Wire.vector(
			down.towards if down.has("towards") else down.outward.point
		)


func _physics_process(_delta):
	gravity_point_center += axis * axis.dot(player.global_position - gravity_point_center)
