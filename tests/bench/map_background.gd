extends SceneTree
## Times every frame of builds in the background, beside the one frame of a blocking build.

const BigMaps := preload("res://tests/bench/maps/big_maps.gd")
const LIMIT := 2.0
const ROUNDS := 3


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var maps := {
		"the demo's Course": "res://godot-project/levels/course.map",
		"the demo's Gate": "res://godot-project/levels/gate.map",
		"50,000 brushes": BigMaps.town(50000),
		"20,000 func_details": BigMaps.details(20000),
		"10 MB of patches": BigMaps.patches(),
	}
	var real := OS.get_environment("FREERUN_REFERENCE_MAPS").path_join("real/lq_e3m4.map")
	if FileAccess.file_exists(real):
		maps["lq_e3m4.map"] = real
	var only := "".join(OS.get_cmdline_user_args())
	for title: String in maps.keys().filter(
		func(key: String) -> bool: return not only or only in key
	):
		print(title)
		for parent: Node in [null, root]:
			for _round in ROUNDS:
				await _spread(maps[title], parent)
		var start := Time.get_ticks_usec()
		var level := _quietly(FreerunMapBuilder.new().build.bind(maps[title])) as Node
		root.add_child(level)
		print("  blocking, into the tree: %.0f ms" % ((Time.get_ticks_usec() - start) / 1000.0))
		level.free()
	quit()


## Times whole frames, so what the engine does about the new nodes counts too.
func _spread(map: String, parent: Node) -> void:
	var builder := FreerunMapBuilder.new()
	var levels := []
	builder.finished.connect(levels.append)
	# The engine may still be clearing the last level away.
	await create_timer(0.1).timeout
	Engine.print_error_messages = false
	var start := _clocks()
	builder.build_in_background(map, parent)
	var times: Array[float] = []
	var worst_by_clock := 0.0
	while levels.is_empty():
		await process_frame
		var now := _clocks()
		worst_by_clock = maxf(worst_by_clock, (now[0] - start[0]) / 1000.0)
		times.append((now[0] - start[0] - now[1] + start[1]) / 1000.0)
		# A game would now be waiting for its next frame, and the build's threads would run.
		OS.delay_msec(1)
		start = _clocks()
	Engine.print_error_messages = true
	levels[0].free()
	times.sort()
	var over := times.size() - times.bsearch(LIMIT)
	var figures := ["into the tree" if parent else "detached", times.size(), times[-1], over, LIMIT]
	figures.append(worst_by_clock)
	print("  %s: %d frames, the worst %.2f ms, %d over %.0f ms; by the clock %.2f ms" % figures)


## In microseconds: the clock, and how long Linux has kept this thread waiting for a core.
func _clocks() -> Array[int]:
	var waited := _waited()
	var now := Time.get_ticks_usec()
	return ([now, waited] as Array[int]) if _waited() == waited else _clocks()


func _waited() -> int:
	var counts := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ)
	return roundi(counts.get_line().get_slice(" ", 1).to_int() / 1000.0) if counts else 0


func _quietly(work: Callable) -> Variant:
	Engine.print_error_messages = false
	var result: Variant = work.call()
	Engine.print_error_messages = true
	return result
