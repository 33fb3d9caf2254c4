extends GutTest
## A playing scene that holds every class, and the judging of what is logged while it is mistreated.

const SCENE = "res://tests/fixtures/compatibility/every_class_v1.tscn"
const PUBLIC = preload("public.gd")

var scene: Node3D
var player: FreerunPlayer

var _judged = 0
var _packed: PackedScene


func before_each():
	_judged = 0


func after_each():
	clear()


## The classes to mistreat. $FREERUN_CLASS narrows them, and has each step named as it is taken.
func subjects(base = &"Object"):
	var only = OS.get_environment("FREERUN_CLASS")
	return PUBLIC.classes().filter(
		func(name):
			return ClassDB.is_parent_class(name, base) and name.matchn(only if only else "*")
	)


func trace(step):
	if OS.has_environment("FREERUN_CLASS"):
		printerr("step: ", step)


## Starts the scene afresh, with the player swinging.
func stage(prepare = func(): pass):
	clear()
	_packed = _packed if _packed else load(SCENE)
	scene = _packed.instantiate()
	player = scene.get_node("Player")
	# Resources are shared between instances, and tests spoil them.
	player.tuning = player.tuning.duplicate()
	player.settings = player.settings.duplicate()
	scene.get_node("Waves").difficulty = scene.get_node("Waves").difficulty.duplicate()
	prepare.call()
	add_child(scene)
	await ticks(1)
	swing()
	await ticks(1)


func swing():
	player.teleport(Transform3D(Basis(), Vector3(0, 3, 0)))
	player.launch(Vector3(0, 0, 3))
	for hand in 2:
		if player.get_grapple(hand):
			player.get_grapple(hand).attach(Vector3(0, 8.5, -3), scene.get_node("Shift/Beam"))


func assert_a_new_scene_plays():
	await stage()
	await ticks(2)
	assert_eq(player.get_state(), &"swing")


func clear():
	if is_instance_valid(scene):
		scene.free()
	get_tree().paused = false


## The scene's instance of a class. A class that the scene lacks gets one.
func find(name):
	if ClassDB.is_parent_class(name, &"Node"):
		if scene.find_children("*", name, true, false).is_empty():
			(player if name == &"FreerunMove" else scene).add_child(_new_node(name))
		return scene.find_children("*", name, true, false)[0]
	var held = [player.tuning, player.settings, scene.get_node("Waves").difficulty]
	held = held.filter(func(resource): return resource.is_class(name))
	return held[0] if held else ClassDB.instantiate(name)


## A mechanism gets its body, clear of everything else.
func _new_node(name):
	var node = ClassDB.instantiate(name)
	if node.has_method("get_ratio"):
		var body = RigidBody3D.new()
		body.add_child(CollisionShape3D.new())
		body.get_child(0).shape = SphereShape3D.new()
		node.add_child(body)
		node.position = Vector3(2 * scene.get_child_count(), 20, 0)
	return node


func ticks(count):
	for tick in count:
		await get_tree().physics_frame


## Excuses Freerun's own errors since the last call, and fails on any other: a panic, or an engine
## error at what Freerun passed on to it. `excused` are parts of the engine's messages.
func judge(step, excused = []):
	var errors = get_errors()
	var unclear = []
	for error in errors.slice(_judged):
		error.handled = true
		var text = error.rationale if error.rationale else error.code
		var is_ours = "rust/godot/" in error.file.replace("\\", "/") and not "panic" in text
		if not is_ours and not excused.any(func(part): return part in text):
			unclear.append("%s (%s:%d)" % [text, error.file.get_file(), error.line])
	_judged = errors.size()
	if unclear:
		fail_test("%s: %s" % [step, unclear[0]])


## Fails if any node of the scene has been put at no place.
func judge_places(step):
	for node in scene.find_children("*", "Node3D", true, false):
		if not node.transform.is_finite():
			fail_test("%s: %s is not finite" % [step, node.name])
			return false
	return true
