extends "res://tests/gut/player/grab_fixture.gd"
## Near a mesh of very small triangles, aim assist searches with rays.

const RANGE = 25.0

var grapple: FreerunGrapple
var mat: StaticBody3D


func before_each():
	await super()
	grapple = player.get_grapple(1)
	mat = StaticBody3D.new()
	mat.add_child(CollisionShape3D.new())
	mat.position.y = 0.05
	level.add_child(mat)


## Lays triangles of `cell` metres under the player.
func lay(cell, as_height_map = false):
	var shape
	if as_height_map:
		shape = HeightMapShape3D.new()
		shape.map_width = 50
		shape.map_depth = 50
		mat.get_child(0).scale = Vector3.ONE * cell
	else:
		var faces = PackedVector3Array()
		for index in 2500:
			for corner in [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]:
				faces.append(
					Vector3(index % 50 - 25 + corner[0], 0, index / 50 - 25 + corner[1]) * cell
				)
		shape = ConcavePolygonShape3D.new()
		shape.set_faces(faces)
	mat.get_child(0).shape = shape
	await ticks(3)


## Aims level, `degrees` to the left of -Z, with a synthetic tremor.
func aim(degrees, duration = 0.25):
	for tick in roundi(duration * 90):
		var turn = Basis(Vector3.UP, deg_to_rad(degrees + 0.05 * sin(tick * 0.7)))
		put(devices.hands[1], Transform3D(turn, GRASP))
		await ticks(1)


func add_pole(width):
	return add_box(GRASP + Vector3(0, 4, -RANGE), Vector3(width, 10, width))


func test_a_thin_pole_in_the_cone_is_shown_steadily_and_hooked(
	is_height_map = use_parameters([false, true])
):
	await lay(0.05, is_height_map)
	var pole = add_pole(0.06)
	for degrees in [-3.0, 1.0, 2.0]:
		await aim(degrees, 0.5)
		for tick in 10:
			await aim(degrees, 0.011)
			assert_almost_eq(grapple.get_target().z, pole.position.z, 0.04, "%s°" % degrees)
	await press(1, "trigger", 1.0, 0.4)
	assert_eq(grapple.get_anchor_body(), pole)


func test_what_is_outside_the_cone_or_a_floor_is_not_offered():
	await lay(0.05)
	add_pole(0.06)
	await aim(4.6)
	assert_null(grapple.get_target())


func test_a_shot_with_nothing_shown_searches_the_whole_cone():
	await lay(0.05)
	var pole = add_pole(0.1)
	await aim(8.0)
	put(devices.hands[1], Transform3D(Basis(Vector3.UP, deg_to_rad(3.0)), GRASP))
	await press(1, "trigger", 1.0, 0.4)
	assert_eq(grapple.get_anchor_body(), pole)


func test_the_mesh_may_be_freed():
	await lay(0.05)
	mat.free()
	var pole = add_pole(0.06)
	await aim(2.0)
	assert_almost_eq(grapple.get_target().z, pole.position.z, 0.04)


## The capsules find this speck at once and the rays do not, which shows which search is in use.
func test_only_small_triangles_call_for_rays(
	case = use_parameters([[0.5, false], [0.05, false], [1.0, true], [0.1, true]])
):
	await lay(case[0], case[1])
	var speck = add_box(GRASP + Vector3(0.3, 0.7, -RANGE), Vector3.ONE).get_child(0)
	speck.shape = SphereShape3D.new()
	speck.shape.radius = 0.035
	await aim(0.0, 0.12)
	assert_eq(grapple.get_target() == null, case[0] < 0.25)
