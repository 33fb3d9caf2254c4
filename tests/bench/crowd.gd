extends SceneTree
## What a frame costs with a crowd, against enemies built the usual way from nodes.

const ROUNDS = 5
## Each measurement lasts at least this many microseconds, since the clock moves in coarse steps.
const SPAN = 300000
const Clock = preload("rig/clock.gd")
const PLAYER = preload("res://addons/freerun/player.tscn")
## Streets each way, and the metres between them.
const STREETS = 6
const BLOCK = 20.0
const WALK_SECONDS = 120.0

var graph := FreerunRouteGraph.new()


## PathFollow3D nodes that each carry a body and a mesh, all moved by one loop.
class NodeEnemies:
	extends Path3D
	var followers: Array[PathFollow3D] = []
	var speed := 0.0

	func _init(count: int):
		curve = Curve3D.new()
		for i in 2 * STREETS - 1:
			var handle := Vector3(2, 0, 2)
			curve.add_point(Vector3((i + 1) / 2, 0, i / 2) * BLOCK, -handle, handle)
		speed = curve.get_baked_length() / WALK_SECONDS
		var shape := CapsuleShape3D.new()
		var mesh := CapsuleMesh.new()
		for i in count:
			var body := AnimatableBody3D.new()
			body.sync_to_physics = false
			body.add_child(CollisionShape3D.new())
			body.get_child(0).shape = shape
			body.add_child(MeshInstance3D.new())
			body.get_child(1).mesh = mesh
			followers.append(PathFollow3D.new())
			followers[i].add_child(body)
			followers[i].progress = randf() * speed * WALK_SECONDS
			add_child(followers[i])

	func _physics_process(delta: float):
		for follower in followers:
			follower.progress += speed * delta


func _initialize():
	seed(1)
	build_town()
	for i in 5:
		await process_frame
	if not graph.get_problems().is_empty():
		push_error("the town's routes are faulty: %s" % [graph.get_problems()])

	var cases := {
		"empty": func(): return Node.new(), "1000 nodes": func(): return NodeEnemies.new(1000)
	}
	for count in [1000, 10000, 30000, 100000]:
		cases["%d in a crowd" % count] = new_crowd.bind(count)
	cases["10000 culled, all in view"] = watched_crowd.bind(Vector3(50, 90, 50), Vector3(50, 0, 49))
	cases["10000 culled, from a street"] = watched_crowd.bind(
		Vector3(40, 2, 40), Vector3(99, 2, 40)
	)
	cases["player"] = new_player
	cases["10000 hunting and keeping apart"] = hunting_crowd
	var times := {}
	for i in ROUNDS:
		for case in cases:
			times.get_or_add(case, []).append(await frame_time(cases[case].call()))
	var cost := {}
	for case in cases:
		cost[case] = (
			median(times[case]) - median(times.player if "hunting" in case else times.empty)
		)
		if case.to_int() > 0:
			print(
				(
					"%s: %.0f us a frame, %.1f ns each"
					% [case, cost[case], cost[case] * 1000 / case.to_int()]
				)
			)
	for case in ["10000 in a crowd", "10000 culled, all in view"]:
		judge(
			"each of %s, over a 200th of a node" % case, cost[case] / cost["1000 nodes"] * 20, 1.0
		)
	var hunting: float = cost["10000 hunting and keeping apart"]
	judge("10,000 that hunt and keep apart over 1,000 nodes", hunting / cost["1000 nodes"], 1.0)
	judge(
		"each of 100,000 over each of 10,000",
		cost["100000 in a crowd"] / cost["10000 in a crowd"] / 10,
		1.5
	)
	time_calls()
	quit()


## A grid of streets between buildings, walked from one corner to the opposite one.
func build_town():
	root.add_child(graph)
	add_box(Vector3(0, -0.5, 0), Vector3(400, 1, 400))
	for x in STREETS:
		for z in STREETS:
			add_box(Vector3(x + 0.5, 0.25, z + 0.5) * BLOCK, Vector3(14, 10, 14))
			graph.add_node("%d_%d" % [x, z], Vector3(x, 0, z) * BLOCK)
			for from in [Vector2i(x - 1, z), Vector2i(x, z - 1)]:
				if from.x >= 0 and from.y >= 0:
					graph.link("%d_%d" % [from.x, from.y], "%d_%d" % [x, z])
	graph.get_child(0).role = FreerunRouteNode.ROLE_SPAWN
	graph.get_child(-1).role = FreerunRouteNode.ROLE_GOAL


func add_box(centre: Vector3, size: Vector3):
	var body := StaticBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = BoxShape3D.new()
	body.get_child(0).shape.size = size
	body.position = centre
	root.add_child(body)


## Spread over their whole routes. Each that arrives is replaced, so the count holds.
func new_crowd(count: int) -> FreerunCrowd:
	var crowd := FreerunCrowd.new()
	crowd.graph = graph
	crowd.walk_seconds = WALK_SECONDS
	crowd.spawn(count, 1.0)
	crowd.reached_goal.connect(func(_id, _at): crowd.spawn(1))
	return crowd


func watched_crowd(eye: Vector3, target: Vector3) -> FreerunCrowd:
	var crowd := new_crowd(10000)
	crowd.cull_to_view = true
	crowd.far_distance = 30.0
	var camera := Camera3D.new()
	camera.look_at_from_position(eye, target)
	crowd.add_child(camera)
	return crowd


## It runs up and down a street, so that the ways to it keep changing.
func new_player() -> Node:
	var player: FreerunPlayer = PLAYER.instantiate()
	player.settings = FreerunSettings.new()
	player.position = Vector3(42, 0, 60)
	var run := player.create_tween().set_loops()
	for way in [1, -1]:
		run.tween_callback(player.inject_input.bind({"move": Vector2(0, way)}))
		run.tween_interval(3.0)
	return player


## They see, hunt, strike, keep apart and are solid, and none ever gives up.
func hunting_crowd() -> FreerunCrowd:
	var crowd := new_crowd(10000)
	crowd.behavior = FreerunBehavior.new()
	crowd.behavior.sight_range = 20.0
	crowd.behavior.hunt_speed = 3.0
	crowd.behavior.strike_reach = 1.5
	crowd.behavior.spacing = 0.6
	crowd.behavior.solid = true
	crowd.alert_seconds = 1e6
	crowd.hear_noise(Vector3.ZERO, 1e3)
	crowd.add_child(new_player())
	return crowd


## The mean frame, in microseconds, with `node` in the scene.
func frame_time(node: Node) -> float:
	root.add_child(node)
	for i in 270 if node.get("behavior") else 10:
		await process_frame
	var start := now()
	var frames := 0
	while now() - start < SPAN:
		for i in 30:
			await process_frame
		frames += 30
	var time := (now() - start) / frames
	node.free()
	return time


func time_calls():
	print("fitting 1,200 m of edges: %.0f ms" % (call_time(graph.rebuild) / 1000))
	print("spawning 10,000: %.1f ms" % (call_time(func(): new_crowd(10000).free()) / 1000))
	var crowd := new_crowd(10000)
	var places := crowd.get_positions()
	var cast := func(from: Vector3, radius: float):
		for at in places:
			crowd.intersect_ray(at + Vector3.UP + from, at + Vector3.UP, radius)
	print("a 1 m sphere cast: %.1f us" % (call_time(cast.bind(Vector3.RIGHT, 0.05)) / 10000))
	print("a 40 m ray: %.1f us" % (call_time(cast.bind(Vector3(-28, 6, 28), 0.0)) / 10000))
	crowd.free()


func call_time(action: Callable) -> float:
	var start := now()
	var calls := 0
	while now() - start < SPAN:
		action.call()
		calls += 1
	return (now() - start) / calls


func judge(what: String, ratio: float, limit: float):
	print("%s: %.2f (at most %.2f)" % [what, ratio, limit])
	if ratio > limit:
		push_error("missed the target for " + what)


## Microseconds. On Linux it is the main thread's CPU time, which other programs hardly disturb.
func now() -> float:
	var cpu := Clock.main_thread()
	return Time.get_ticks_usec() if is_nan(cpu) else cpu


func median(values: Array) -> float:
	var sorted := values.duplicate()
	sorted.sort()
	return sorted[sorted.size() / 2]
