## Makes a scenario's water, wind and pads.

const Solids = preload("solids.gd")
const Wire = preload("wire.gd")


## Launches of `player` go into `events`.
static func make(volume, player, events):
	var area = new_area(volume.filling)
	area.set_meta("motion", [Wire.vector(volume.velocity), Vector3.ZERO])
	var hear = func(body):
		if body == player:
			events.append({"name": "launched"})
	if area is FreerunPad:
		area.launched.connect(hear)
	for piece in volume.pieces:
		var hull = ConvexPolygonShape3D.new()
		hull.points = piece.points.map(Wire.vector)
		Solids.add_shape(area, hull)
	return area


static func new_area(filling):
	if filling.kind == "water":
		var water = FreerunWater.new()
		water.current = Wire.vector(filling.current)
		return water
	var area = ClassDB.instantiate("FreerunWind" if filling.kind == "wind" else "FreerunPad")
	if filling.kind == "aimed_pad":
		area.add_child(Marker3D.new())
		area.get_child(0).position = Wire.vector(filling.target)
		area.target = area.get_path_to(area.get_child(0))
		area.arc_height = filling.arc_height
	else:
		area.direction = Wire.vector(filling.velocity)
		area.speed = area.direction.length()
	return area
