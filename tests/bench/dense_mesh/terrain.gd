## Rolling ground with a rough cliff on it, in tiles of 5 cm triangles, like a scan or a sculpt.
## The cliff faces +Z, from X = 0 onwards.

const CELL = 0.05
const TILE = 8.0
## The ground reaches this many tiles each way, which is further than a hook does.
const TILES = 9


static func build() -> Node3D:
	var terrain := Node3D.new()
	var shape := _tile()
	for x in range(-TILES, TILES):
		for z in range(-TILES, TILES):
			_put(terrain, shape, Transform3D(Basis(), Vector3(x, 0, z) * TILE))
	for x in 3:
		_put(terrain, shape, Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3(x * TILE, 6, 0)))
	return terrain


static func _put(terrain: Node3D, shape: Shape3D, place: Transform3D):
	var body := StaticBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = shape
	body.transform = place
	terrain.add_child(body)


static func _tile() -> ConcavePolygonShape3D:
	var faces := PackedVector3Array()
	for row in roundi(TILE / CELL):
		for column in roundi(TILE / CELL):
			for corner in [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]:
				var at := Vector2(column + corner[0], row + corner[1]) * CELL
				var turn := at * TAU / TILE
				var relief := sin(turn.x) * sin(turn.y) * 12 + sin(turn.x * 16) * sin(turn.y * 14)
				faces.append(Vector3(at.x, relief / 100, at.y))
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	return shape
