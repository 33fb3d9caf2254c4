## Vectors and poses as JSON has them. A number that is not finite arrives as null.

static func number(value):
	return NAN if value == null else value


static func vector(list):
	return Vector3(number(list[0]), number(list[1]), number(list[2]))


static func basis(turn):
	return Basis(Quaternion(number(turn[0]), number(turn[1]), number(turn[2]), number(turn[3])))


static func transform(pose):
	return Transform3D(basis(pose.rotation), vector(pose.position))


static func list(value: Vector3):
	return [value.x, value.y, value.z]


static func pose(value: Transform3D):
	var turn = value.basis.get_rotation_quaternion()
	return {"position": list(value.origin), "rotation": [turn.x, turn.y, turn.z, turn.w]}
