## Makes a scenario's bodies, and moves each as a game would move that kind.

const Wire = preload("wire.gd")


static func make(solid):
	var body = new_body(solid.kind)
	body.transform = Wire.transform(solid)
	body.set_meta("kind", solid.kind)
	if body is RigidBody3D:
		body.mass = solid.mass
	if solid.friction != 1.0 or solid.bounce != 0.0:
		body.physics_material_override = PhysicsMaterial.new()
		body.physics_material_override.friction = solid.friction
		body.physics_material_override.bounce = solid.bounce
	for group in solid.groups:
		body.add_to_group(group)

	var faces = PackedVector3Array()
	for piece in solid.pieces:
		var points = piece.points.map(Wire.vector)
		if not solid.mesh:
			var hull = ConvexPolygonShape3D.new()
			hull.points = points
			add_shape(body, hull)
			continue
		for corners in piece.triangles:
			faces.append_array([points[corners[0]], points[corners[2]], points[corners[1]]])
	if solid.mesh:
		var mesh = ConcavePolygonShape3D.new()
		mesh.set_faces(faces)
		add_shape(body, mesh)
	return body


static func make_water(damping):
	var water = Area3D.new()
	water.name = "Water"
	water.linear_damp_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	water.linear_damp = damping
	var everywhere = BoxShape3D.new()
	everywhere.size = Vector3.ONE * 400.0
	add_shape(water, everywhere)
	return water


static func new_body(kind):
	match kind:
		"static", "conveyor":
			return StaticBody3D.new()
		"animatable":
			return AnimatableBody3D.new()
		"character":
			return CharacterBody3D.new()
	var body = RigidBody3D.new()
	body.freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC
	body.freeze = kind == "frozen"
	if kind == "floating":
		body.gravity_scale = 0.0
		body.can_sleep = false
	body.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	body.angular_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
	return body


static func add_shape(body, shape):
	var collider = CollisionShape3D.new()
	collider.shape = shape
	body.add_child(collider)


static func set_moving(body, velocity, spin):
	match body.get_meta("kind"):
		"conveyor":
			body.constant_linear_velocity = velocity
			body.constant_angular_velocity = spin
		"floating", "prop":
			body.linear_velocity = velocity
			body.angular_velocity = spin
		_:
			body.set_meta("motion", [velocity, spin])


static func move(body, delta):
	if not body.has_meta("motion"):
		return
	var motion = body.get_meta("motion")
	var next = body.transform.translated(motion[0] * delta)
	if motion[1] != Vector3.ZERO:
		next.basis = next.basis.rotated(motion[1].normalized(), motion[1].length() * delta)
	body.transform = next.orthonormalized()


static func velocity(body):
	if body.has_meta("motion"):
		return body.get_meta("motion")[0]
	return body.linear_velocity if body is RigidBody3D else Vector3.ZERO
