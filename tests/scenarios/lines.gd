## Makes a scenario's ziplines and bars.

const Wire = preload("wire.gd")


static func add(cable, stage):
	var points = cable.points.map(Wire.vector)
	var line = FreerunBar.new() if cable.is_bar else FreerunZipline.new()
	line.friction = cable.friction
	if cable.is_bar:
		line.length = points[0].distance_to(points[1])
		line.position = points[0].lerp(points[1], 0.5)
		line.quaternion = Quaternion(Vector3.RIGHT, points[0].direction_to(points[1]))
		line.swing_length = cable.swing_length
	else:
		line.curve = Curve3D.new()
		for point in points:
			line.curve.add_point(point)
		for property in ["motor_speed", "max_speed", "stops_at_ends"]:
			line[property] = cable[property]
	(stage if cable.body == null else stage.bodies[cable.body]).add_child(line)
