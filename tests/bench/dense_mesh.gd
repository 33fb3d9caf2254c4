extends SceneTree
## The worst frame on a mesh of 5 cm triangles, beside a CharacterBody3D on the same course.

const Clock = preload("rig/clock.gd")
const Terrain = preload("dense_mesh/terrain.gd")
const Trackers = preload("rig/trackers.gd")

## Each frame's time is its least in these rounds, which leaves out what other programs add.
const ROUNDS = 3
const SETTLING_FRAMES = 45
const LIMIT = 2.0
const AHEAD = Vector2(0, 1)
const ASKEW = Vector2(0.8, 0.6)
## Each leg is its frames, the stick, and whether it starts with a jump. The hands aim level,
## turned by `aim` radians. A course must end within `goal`.
const COURSES = {
	"open ground":
	{
		start = Vector3(-21, 0.3, 11),
		aim = 0.6,
		legs = [[45, Vector2.ZERO, false], [90, AHEAD, false], [120, AHEAD, true]],
		goal = AABB(Vector3(-22, -1, -3), Vector3(2, 2, 5)),
	},
	"along a cliff":
	{
		start = Vector3(2, 0.3, 4),
		aim = -1.5,
		legs = [[110, AHEAD, false], [60, ASKEW, false], [120, ASKEW, true]],
		goal = AABB(Vector3(5, -1, 0), Vector3(12, 4, 1)),
	},
}


class Character:
	extends CharacterBody3D
	var trackers: Trackers

	func _init():
		var collider := CollisionShape3D.new()
		collider.shape = CapsuleShape3D.new()
		collider.shape.radius = 0.3
		collider.shape.height = 1.8
		collider.position.y = 0.9
		add_child(collider)

	func _physics_process(delta: float):
		var stick: Vector2 = trackers.hands[0].get_input("primary")
		velocity = Vector3(stick.x * 5, velocity.y - 9.8 * delta, stick.y * -5)
		if is_on_floor() and trackers.hands[1].get_input("ax_button"):
			velocity.y = 4.85
		move_and_slide()


func _initialize():
	await process_frame
	root.add_child(Terrain.build())
	for title in COURSES:
		var worst := {}
		for rig in ["character", "freerun"]:
			var times: Array = await least_of_rounds(rig, COURSES[title])
			var mean: float = times.reduce(func(sum, time): return sum + time) / times.size()
			worst[rig] = times.max()
			print("%s, %s: mean %.2f ms, worst %.2f ms" % [title, rig, mean, worst[rig]])
		var ratio: float = worst.freerun / worst.character
		print("%s, worst over the character's: %.2f (at most %.2f)" % [title, ratio, LIMIT])
		if not ratio <= LIMIT:
			push_error("missed the target for " + title)
	quit()


func least_of_rounds(rig: String, course: Dictionary) -> Array:
	var least: Array = await play(rig, course)
	for _round in ROUNDS - 1:
		var times: Array = await play(rig, course)
		for frame in times.size():
			least[frame] = minf(least[frame], times[frame])
	return least


## Each frame's CPU time on all threads, in milliseconds.
func play(rig: String, course: Dictionary) -> Array:
	var trackers := Trackers.new()
	trackers.hold(Vector2.ZERO, false)
	trackers.aim = Basis(Vector3.UP, course.aim)
	trackers.sway(0)
	var body: Node3D
	if rig == "freerun":
		body = load("res://addons/freerun/player.tscn").instantiate()
	else:
		body = Character.new()
		body.trackers = trackers
	body.position = course.start
	root.add_child(body)
	for frame in SETTLING_FRAMES:
		await process_frame
	var times := []
	var highest := 0.0
	for leg in course.legs:
		trackers.hold(leg[1], false)
		for frame in leg[0]:
			trackers.hands[1].set_input("ax_button", leg[2] and frame < 20)
			trackers.sway(times.size())
			var before := Clock.all_threads()
			await process_frame
			times.append((Clock.all_threads() - before) / 1000)
			highest = maxf(highest, body.position.y)
	if not (highest > 0.8 and course.goal.has_point(body.position)):
		push_error(
			"%s left the course: it rose %.1f m and ended at %s" % [rig, highest, body.position]
		)
	body.free()
	trackers.remove()
	return times
