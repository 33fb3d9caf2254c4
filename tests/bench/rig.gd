extends SceneTree
## What the default rig costs a frame, beside Godot XR Tools and the engine's own floor.
## `-- --only=freerun/wall/3,empty/idle/3` runs only those cases, as for a profiler.

const Clock = preload("rig/clock.gd")
const Props = preload("rig/props.gd")
const Rigs = preload("rig/rigs.gd")
const Street = preload("rig/street.gd")
const Trackers = preload("rig/trackers.gd")

## Many short rounds, so that a busy moment slows every case alike.
const ROUNDS = 11
const FRAMES = 450
const SETTLING_FRAMES = 135
const BARE = 3
const TOWN = 3000
const STARTS = {
	idle = Vector3.ZERO,
	wall = Vector3(Street.WALL_X - 0.45, 8, 0),
	swing = Vector3(0, 10, 0),
	busy = Vector3.ZERO,
}
## The most that Freerun may cost, as a share of XR Tools: by the clock, and in CPU time.
const LIMITS = {idle = [0.4, 0.5], wall = [0.4, 0.5], swing = [0.28, 0.5], busy = [0.5, 0.5]}

var rigs := {
	empty = Rigs.Empty, floor = Rigs.EngineFloor, freerun = Rigs.Freerun, xr_tools = Rigs.XrTools
}
var levels := {}
## By case, for each round: the median frame by the clock, and the mean in CPU time of all threads.
var clock_times := {}
var cpu_times := {}
## By case: the main thread's CPU time in each frame.
var frame_times := {}
## By case: the median of the rounds, by the clock and in CPU time, less an empty scene's.
var costs := {}


func _initialize():
	await process_frame
	for brushes in [BARE, TOWN]:
		levels[brushes] = Street.build(brushes)
	var only := "".join(OS.get_cmdline_user_args()).trim_prefix("--only=")
	var cases := Array(only.split(",")) if only else all_cases()
	for _round in ROUNDS:
		for case in cases:
			await measure(case)
	report(cases)
	if not only:
		judge_all()
	for level in levels.values():
		level.free()
	quit()


## Each is rig/activity/brushes.
func all_cases() -> Array:
	var cases := ["empty/idle/%d" % BARE, "empty/busy/%d" % BARE, "floor/idle/%d" % BARE]
	for activity in STARTS:
		for brushes in [BARE, TOWN]:
			cases.append("freerun/%s/%d" % [activity, brushes])
		if DirAccess.dir_exists_absolute(Rigs.PEER):
			cases.append("xr_tools/%s/%d" % [activity, BARE])
	return cases


func measure(case: String):
	var activity := case.get_slice("/", 1)
	var level: Node = levels[case.get_slice("/", 2).to_int()]
	var trackers := Trackers.new()
	trackers.aim = Basis(Vector3.RIGHT, PI / 4 if activity == "swing" else 0.0)
	trackers.sway(0)
	var rig: Node3D = rigs[case.get_slice("/", 0)].new()
	rig.position = STARTS[activity]
	if activity == "busy":
		rig.equip(Props.new(rig.new_prop))
	root.add_child(level)
	root.add_child(rig)
	var stick := Vector2(0.3, 0.95) if activity == "wall" else Vector2()
	for frame in SETTLING_FRAMES:
		trackers.hold(stick, activity == "swing" and frame > 5)
		if activity == "busy":
			trackers.press_down(frame)
		await step(rig, trackers, activity, frame)

	var times := []
	var start := Clock.all_threads()
	for frame in FRAMES:
		var before := Time.get_ticks_usec()
		await step(rig, trackers, activity, SETTLING_FRAMES + frame)
		times.append(Time.get_ticks_usec() - before)
	cpu_times.get_or_add(case, []).append((Clock.all_threads() - start) / FRAMES)
	clock_times.get_or_add(case, []).append(percentile(times, 0.5))

	# Apart, since reading the count in each frame would show in the mean.
	var strays := 0
	for frame in 0 if OS.get_cmdline_user_args() else FRAMES:
		var before := Clock.main_thread()
		await step(rig, trackers, activity, SETTLING_FRAMES + FRAMES + frame)
		frame_times.get_or_add(case, []).append(Clock.main_thread() - before)
		strays += int(not rig.is_doing(activity))
	if strays > 0:
		push_error("%s was doing something else in %d frames" % [case, strays])
	await rig.let_go()
	rig.free()
	trackers.remove()
	root.remove_child(level)


func step(rig: Node3D, trackers: Trackers, activity: String, frame: int):
	trackers.sway(frame)
	if frame % 90 == 5:
		rig.keep_up(activity)
	await process_frame


func report(cases: Array):
	print("%-20s %8s %8s %8s" % ["µs a frame", "clock", "CPU", "99.9%"])
	for case in cases:
		var cost := Vector2(percentile(clock_times[case], 0.5), percentile(cpu_times[case], 0.5))
		var empty := "empty/%s/%d" % ["busy" if "busy" in case else "idle", BARE]
		costs[case] = cost - costs.get(empty, Vector2())
		print("%-20s %8.0f %8.0f %8.0f" % [case, costs[case].x, costs[case].y, tail(case)])
	print(
		"An empty scene, with its props if any, has been taken from the other rows' clock and CPU times."
	)


func tail(case: String) -> float:
	return percentile(frame_times[case], 0.999) if case in frame_times else NAN


func judge_all():
	for activity in STARTS:
		var ours := "freerun/%s/%d" % [activity, BARE]
		var theirs := "xr_tools/%s/%d" % [activity, BARE]
		var growth: Vector2 = costs["freerun/%s/%d" % [activity, TOWN]] / costs[ours]
		judge(activity + ", the town over the bare street", [growth.x, growth.y], [1.5, 1.5])
		if theirs in costs:
			var share: Vector2 = costs[ours] / costs[theirs]
			judge(activity + ", over XR Tools", [share.x, share.y], LIMITS[activity])
			judge(activity + ", 99.9% over XR Tools", [tail(ours) / tail(theirs)], [1.0])


func judge(what: String, ratios: Array, limits: Array):
	var words := func(values): return " and ".join(values.map(func(value): return "%.2f" % value))
	print("%s: %s (at most %s)" % [what, words.call(ratios), words.call(limits)])
	if range(ratios.size()).any(func(index): return ratios[index] > limits[index]):
		push_error("missed the target for " + what)


func percentile(values: Array, share: float) -> float:
	values.sort()
	return values[int(values.size() * share)]
