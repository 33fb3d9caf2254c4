extends SceneTree
## The worst frame while long work is spread, against the same work done in one call.

const Clock = preload("rig/clock.gd")
## Metres between the nodes of a square grid.
const BLOCK = 10.0
## Milliseconds of one frame.
const LIMIT = 2.0

var graph: FreerunRouteGraph
var crowd: FreerunCrowd


func _initialize():
	var ground := StaticBody3D.new()
	ground.add_child(CollisionShape3D.new())
	ground.get_child(0).shape = BoxShape3D.new()
	ground.get_child(0).shape.size = Vector3(1600, 1, 1600)
	ground.position.y = -0.5
	root.add_child(ground)
	await process_frame
	await measure("nothing, for comparison", func(): pass, count_down(9000))
	for side in [32, 71]:
		if graph:
			graph.free()
		var built := blocking(build_grid.bind(side))
		print("building %d nodes from code: %.0f ms" % [side * side, built])
		await process_frame
		await measure("fitting %d nodes" % (side * side), func(): pass, is_fitted)
		print("  at once: %.0f ms" % blocking(graph.rebuild))

	crowd = FreerunCrowd.new()
	crowd.fixed_speed = speed()
	crowd.spawned.connect(func(_id): pass)
	crowd.reached_goal.connect(func(_id, _at): crowd.queue_spawn(1))
	await measure("adding an empty crowd", root.add_child.bind(crowd), count_down(3), false)
	var is_full := func(): return crowd.get_count() >= 9990
	await measure("spawning 10,000", crowd.queue_spawn.bind(10000, 1.0), is_full)
	await measure("10,000 that only walk", func(): pass, count_down(900))
	var move := func(): graph.get_node("35_35").position.x += 1.0
	await measure("moving a node under 10,000", move, count_down(900))
	if not is_fitted():
		push_error("the node's move was not finished")
	for edge in [["69_70", "70_70", false], ["70_69", "70_70", false], ["70_69", "70_70", true]]:
		var what := (
			"%s %s to %s under 10,000" % ["opening" if edge[2] else "closing", edge[0], edge[1]]
		)
		await measure(what, graph.set_edge_open.bindv(edge), count_down(900))
	await measure("fitting again under 10,000", graph.queue_rebuild, is_fitted)
	await measure("  and moving them over", func(): pass, count_down(900))
	if crowd.get_count() < 9900:
		push_error("the crowd has shrunk to %d" % crowd.get_count())
	crowd.clear()
	print("spawning 10,000 at once: %.0f ms" % blocking(crowd.spawn.bind(10000, 1.0)))
	crowd.free()

	var settings := FreerunSettings.new()
	settings.save_path = "user://stalls.json"
	print("saving the settings at once: %.2f ms" % blocking(settings.choose.bind("vignette", 0.1)))
	settings.save_in_background = true
	var frames := [0]
	var keep_saving := func():
		frames[0] += 1
		if frames[0] % 20 == 0:
			settings.choose("vignette", randf())
		return frames[0] == 2000
	await measure("saving the settings 100 times", func(): pass, keep_saving)
	quit()


func build_grid(side: int):
	graph = FreerunRouteGraph.new()
	root.add_child(graph)
	for x in side:
		for z in side:
			graph.add_node("%d_%d" % [x, z], Vector3(x, 0, z) * BLOCK)
			for from in [Vector2i(x - 1, z), Vector2i(x, z - 1)]:
				if from.x >= 0 and from.y >= 0:
					graph.link("%d_%d" % [from.x, from.y], "%d_%d" % [x, z])
	graph.get_child(0).role = FreerunRouteNode.ROLE_SPAWN
	graph.get_child(-1).role = FreerunRouteNode.ROLE_GOAL


## The enemies', in m/s: a walk, or the script's argument.
func speed() -> float:
	var arguments := OS.get_cmdline_user_args()
	return 1.7 if arguments.is_empty() else float(arguments[0])


func is_fitted() -> bool:
	return not graph.is_fitting()


func count_down(frames: int) -> Callable:
	var counter := [0]
	return func():
		counter[0] += 1
		return counter[0] >= frames


## In milliseconds.
func blocking(action: Callable) -> float:
	var start := Time.get_ticks_usec()
	action.call()
	return (Time.get_ticks_usec() - start) / 1000.0


## Times whole frames by the clock, and in CPU time, which leaves out other programs' turns.
func measure(what: String, begin: Callable, is_done: Callable, is_in_play := true):
	var by_clock := []
	var by_cpu := []
	var is_over := false
	while not is_over:
		var cpu := Clock.main_thread()
		var start := Time.get_ticks_usec()
		if by_clock.is_empty():
			begin.call()
		await process_frame
		is_over = by_clock.size() > 2 and is_done.call()
		by_clock.append((Time.get_ticks_usec() - start) / 1000.0)
		by_cpu.append(minf((Clock.main_thread() - cpu) / 1000.0, by_clock[-1]))
	var worst_at := by_cpu.find(by_cpu.max())
	var over := by_cpu.filter(func(time): return time > LIMIT).size()
	var figures := [what, by_clock.size(), by_cpu.max(), worst_at, over, by_clock.max()]
	print("%s: %d frames, worst %.2f ms (frame %d; %d over), %.2f ms by the clock" % figures)
	if over > 0 and is_in_play:
		push_error("missed the target for " + what)
