extends SceneTree
## What idle panels add to a frame, without their drawing: far away, and in the player's range.

const FRAMES := 300
const ROUNDS := 5


func _initialize():
	root.add_child(load("res://addons/freerun/player.tscn").instantiate())
	root.get_child(-1).gravity_scale = 0.0
	await frame_time(0, 0.0)
	var empty: float = await frame_time(0, 0.0)
	for case in [[1, 50.0], [100, 50.0], [1, 2.0], [10, 2.0]]:
		print("%d at %d m: %.1f µs" % (case + [await frame_time(case[0], case[1]) - empty]))
	quit()


## The median, in microseconds. The panels are behind the player.
func frame_time(count: int, distance: float) -> float:
	var level := Node3D.new()
	for copy in count:
		var panel := FreerunPanel.new()
		panel.scene = load("res://tests/fixtures/panels/form.tscn")
		panel.position = Vector3(0, 1.5, distance)
		level.add_child(panel)
	root.add_child(level)
	var times := []
	for attempt in ROUNDS:
		var start := Time.get_ticks_usec()
		for frame in FRAMES:
			await process_frame
		times.append(float(Time.get_ticks_usec() - start) / FRAMES)
	level.free()
	times.sort()
	return times[ROUNDS / 2]
