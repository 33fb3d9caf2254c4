extends SceneTree
## Times map builds: a real level beside func_godot, synthetic towns of two sizes, and patches.
## A build is timed from the file to nodes in the tree, with meshes and convex collision.

const BigMaps := preload("res://tests/bench/maps/big_maps.gd")
const PEER := "res://addons/func_godot/"
const MATERIALS := "res://bench_materials"
const ROUNDS := 7
const TOWN_SIZES: Array[int] = [5000, 50000]


func _initialize() -> void:
	_run.call_deferred()


func _run() -> void:
	var args := OS.get_cmdline_user_args()
	if args.size() == 2 and args[0] == "--cost-of":
		_print_cost_of(args[1])
	else:
		await _compare_with_peer()
		_compare_sizes()
		var cost := _cost_of(BigMaps.patches())
		print("10 MB of patches: %.0f ms of CPU, %.0f MiB" % [cost.x, cost.y])
	quit()


func _compare_with_peer() -> void:
	var map := OS.get_environment("FREERUN_REFERENCE_MAPS").path_join("real/lq_e3m4.map")
	if not FileAccess.file_exists(map):
		print("FREERUN_REFERENCE_MAPS holds no real/lq_e3m4.map, so no real level is measured")
		return
	var held := _write_materials(map)
	var builds: Array[Callable] = [_build.bind(map)]
	if DirAccess.dir_exists_absolute(PEER):
		builds.append(_build_with_peer.bind(map))
	var times := await _median_times(builds)
	print("lq_e3m4.map, %d materials: Freerun %.0f ms" % [held.size(), times[0]])
	if times.size() > 1:
		print("  func_godot %.0f ms: %.1f times as long" % [times[1], times[1] / times[0]])


func _compare_sizes() -> void:
	var maps := TOWN_SIZES.map(BigMaps.town)
	var samples := [[], []]
	for _round in ROUNDS:
		for index in maps.size():
			samples[index].append(_cost_of(maps[index]))
	var costs: Array[Vector2] = []
	for index in maps.size():
		var times: Array = samples[index].map(func(cost: Vector2) -> float: return cost.x)
		var memory: Array = samples[index].map(func(cost: Vector2) -> float: return cost.y)
		var cost := Vector2(_median(times), _median(memory))
		print("%d brushes: %.0f ms of CPU, %.0f MiB" % [TOWN_SIZES[index], cost.x, cost.y])
		costs.append(cost)
	var growth := costs[1] / costs[0]
	print("  %.1f times the time, %.1f the memory" % [growth.x, growth.y])


## Takes the builds in turn, so that a busy moment slows them alike.
func _median_times(builds: Array[Callable]) -> Array:
	var samples := builds.map(func(_build: Callable) -> Array: return [])
	for _round in ROUNDS:
		for index in builds.size():
			var start := Time.get_ticks_usec()
			var level: Node = builds[index].call()
			samples[index].append((Time.get_ticks_usec() - start) / 1000.0)
			level.free()
			await process_frame
	return samples.map(_median)


func _median(values: Array) -> float:
	values.sort()
	return values[values.size() >> 1]


## Linux's count for all threads, in steps of 10 ms. A busy machine delays long builds more surely
## than short ones, so the clock would not compare them fairly.
func _processor_milliseconds() -> float:
	var status := FileAccess.open("/proc/self/stat", FileAccess.READ)
	var fields := (
		status.get_line().rsplit(") ", true, 1)[1].split(" ") if status else PackedStringArray()
	)
	return (fields[11].to_float() + fields[12].to_float()) * 10 if fields else NAN


func _build(map: String) -> Node:
	var builder := FreerunMapBuilder.new()
	builder.settings = FreerunMapSettings.new()
	builder.settings.texture_folders = [MATERIALS]
	Engine.print_error_messages = false
	var level := builder.build(map)
	Engine.print_error_messages = true
	root.add_child(level)
	return level


func _build_with_peer(map: String) -> Node:
	var level: Node = load(PEER + "src/map/func_godot_map.gd").new()
	level.map_settings = level.map_settings.duplicate()
	level.map_settings.base_texture_dir = MATERIALS
	level.map_settings.save_generated_materials = false
	level.global_map_file = map
	root.add_child(level)
	# It logs hundreds of errors for Quake's classes, so neither build's log is counted.
	Engine.print_error_messages = false
	level.build()
	Engine.print_error_messages = true
	return level


## One material for each of the map's textures, held so that no build loads it again.
func _write_materials(map: String) -> Array[Material]:
	var names := {}
	var pattern := RegEx.create_from_string(r"\) \*?([^\s(]+) \[")
	for found in pattern.search_all(FileAccess.get_file_as_string(map)):
		names[found.get_string(1).to_lower()] = true
	DirAccess.make_dir_absolute(MATERIALS)
	var materials: Array[Material] = []
	for name: String in names:
		var material := StandardMaterial3D.new()
		material.albedo_texture = GradientTexture2D.new()
		var path := MATERIALS.path_join(name + ".tres")
		ResourceSaver.save(material, path)
		materials.append(load(path))
	return materials


## Milliseconds and mebibytes. Each build gets a process of its own: peak memory can only be seen
## to grow once, and the heap that one build leaves behind changes the speed of the next.
func _cost_of(map: String) -> Vector2:
	var output := []
	var args := ["--headless", "--xr-mode", "off", "--script", get_script().resource_path]
	args += ["--path", ProjectSettings.globalize_path("res://"), "--", "--cost-of", map]
	OS.execute(OS.get_executable_path(), args, output)
	return str_to_var(str(output[0]).get_slice("cost ", 1).get_slice("\n", 0))


func _print_cost_of(map: String) -> void:
	# What only a first build costs would flatter the larger town.
	_build(BigMaps.town(10))
	var before := Vector2(_processor_milliseconds(), _process_mebibytes("VmRSS"))
	_build(map)
	var after := Vector2(_processor_milliseconds(), _process_mebibytes("VmHWM"))
	print("cost ", var_to_str(after - before))


## Godot's own counter misses what the extension allocates, so this asks Linux.
func _process_mebibytes(field: String) -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status != null and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with(field):
			return line.to_int() / 1024.0
	return NAN
