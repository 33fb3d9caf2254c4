extends GutTest
## Small worlds for the route tests.

const Extremes = preload("res://tests/fixtures/extremes.gd")

const SPAWN = FreerunRouteNode.ROLE_SPAWN
const GOAL = FreerunRouteNode.ROLE_GOAL

var world: Node3D
var graph: FreerunRouteGraph
var tick := 1.0 / Engine.physics_ticks_per_second


func before_each():
	world = add_child_autofree(Node3D.new())
	graph = FreerunRouteGraph.new()
	world.add_child(graph)


## Nodes called n0, n1 and so on, from a spawn to a goal.
func chain(points: Array) -> void:
	for i in points.size():
		graph.add_node(
			"n%d" % i, points[i], SPAWN if i == 0 else GOAL * int(i == points.size() - 1)
		)
		if i > 0:
			graph.link("n%d" % (i - 1), "n%d" % i)


## One way from start to fork, then by left or right to the gate.
func diamond() -> void:
	graph.add_node("start", Vector3(0, 0, 4), SPAWN)
	graph.add_node("fork", Vector3.ZERO)
	graph.add_node("left", Vector3(-5, 0, -5))
	graph.add_node("right", Vector3(5, 0, -5))
	graph.add_node("gate", Vector3(0, 0, -10), GOAL)
	graph.link("start", "fork")
	for side in ["left", "right"]:
		graph.link("fork", side)
		graph.link(side, "gate")


func box(centre: Vector3, size: Vector3, body: PhysicsBody3D = null) -> PhysicsBody3D:
	body = body if body else StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = size
	body.add_child(shape)
	body.position = centre
	world.add_child(body)
	return body


func ground() -> void:
	box(Vector3(0, -0.5, 0), Vector3(100, 1, 100))


func add_crowd(speed := 0.0) -> FreerunCrowd:
	var crowd := FreerunCrowd.new()
	crowd.graph = graph
	crowd.fixed_speed = speed
	world.add_child(crowd)
	return crowd


func kinds() -> Array:
	return graph.get_problems().map(func(problem): return problem.kind)


func ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame


func seconds(duration: float) -> void:
	await ticks(roundi(duration / tick))
