extends "reliability_test.gd"
## Every method and property of every class is given null, NaN and values far out of range.

const NOT_A_VECTOR = Vector3(NAN, INF, 0)
const HUGE = Vector3(1e30, -1e30, 1e30)
const TEXT = "user://no such folder/%s {0} \n[b]é"

## For each type a plain value, and then the bad ones.
var values = {
	TYPE_NIL: ["text", null, NAN, [], {}],
	TYPE_BOOL: [false, true],
	TYPE_INT: [1, 0, -1, 2147483647, 9223372036854775807, -9223372036854775807],
	TYPE_FLOAT: [1.0, 0.0, -1.0, 1e-30, 1e30, INF, NAN],
	TYPE_STRING: ["Spawn", "", TEXT],
	TYPE_STRING_NAME: [&"Spawn", &""],
	TYPE_NODE_PATH: [^"..", ^"", ^".", ^"No/Such:node", ^"/root"],
	TYPE_VECTOR2: [Vector2.ONE, Vector2(NAN, INF), Vector2(1e30, -1e30)],
	TYPE_VECTOR3: [Vector3(10, 1, 0), Vector3.ZERO, NOT_A_VECTOR, HUGE],
	TYPE_AABB: [AABB(Vector3.ZERO, Vector3.ONE), AABB(), AABB(NOT_A_VECTOR, -HUGE)],
	TYPE_COLOR: [Color.RED, Color(NAN, INF, -1, NAN)],
	TYPE_TRANSFORM3D:
	[
		Transform3D(),
		Transform3D(Basis.from_scale(Vector3.ZERO)),
		Transform3D(Basis.from_scale(NOT_A_VECTOR)),
		Transform3D(Basis(), NOT_A_VECTOR),
		Transform3D(Basis(), HUGE),
	],
	TYPE_DICTIONARY:
	[
		{},
		{null: null},
		{"move": Vector2(NAN, 1e30), "head": Transform3D(Basis(), NOT_A_VECTOR)},
		{"left_hand": Transform3D(Basis.from_scale(Vector3.ZERO), HUGE), "left_trigger": true},
	],
	TYPE_ARRAY: [[], [null], [^"", ^".", ^"No/Such"]],
	TYPE_PACKED_BYTE_ARRAY: [PackedByteArray(), PackedByteArray(range(255, 0, -1))],
	TYPE_PACKED_STRING_ARRAY: [PackedStringArray(["a"]), PackedStringArray(), ["", TEXT]],
	TYPE_PACKED_FLOAT32_ARRAY: [PackedFloat32Array(), [NAN], [-1, INF, 0]],
	TYPE_PACKED_VECTOR3_ARRAY:
	[PackedVector3Array(), [Vector3.ZERO], [Vector3.ZERO, NOT_A_VECTOR], [HUGE, -HUGE]],
}

## How Godot and gdext refuse an argument of the wrong type, before Freerun sees it.
var wrong_type = ["Error calling method", "godot-rust function call failed"]


func test_methods_in_a_playing_scene():
	for name in subjects():
		await stage()
		var subject = find(name)
		for method in PUBLIC.methods(name):
			call_badly(subject, method)
			await ticks(2)
			judge("after %s.%s" % [name, method.name])
			judge_places("%s.%s" % [name, method.name])
	await assert_a_new_scene_plays()


func test_methods_and_properties_outside_the_tree():
	for name in subjects():
		var subject = ClassDB.instantiate(name)
		for method in PUBLIC.methods(name):
			call_badly(subject, method)
		for property in PUBLIC.properties(name):
			for value in choices(property):
				subject.set(property.name, value)
				subject.get(property.name)
			judge("%s.%s" % [name, property.name], wrong_type)
		if subject is Node:
			subject.free()
	await assert_a_new_scene_plays()


func test_properties_of_nodes_in_a_playing_scene():
	for name in subjects(&"Node"):
		await stage()
		for property in PUBLIC.properties(name).filter(is_safe_to_set.bind(name)):
			var subject = find(name)
			var before = subject.get(property.name)
			var step = "%s.%s" % [name, property.name]
			for value in choices(property).slice(1):
				trace("%s = %s" % [step, value])
				subject.set(property.name, value)
				await ticks(1)
				judge("%s = %s" % [step, value], wrong_type)
			subject.set(property.name, before)
			if not judge_places(step):
				await stage()
				judge(step, [""])
	await assert_a_new_scene_plays()


## They have many, and nodes read them all at once.
func test_properties_of_resources_in_a_playing_scene():
	for name in subjects(&"Resource"):
		await stage()
		var subject = find(name)
		for turn in values[TYPE_FLOAT].size():
			for property in PUBLIC.properties(name):
				subject.set(property.name, choices(property)[turn % choices(property).size()])
			await ticks(2)
			judge("%s in turn %d" % [name, turn], wrong_type)
			judge_places(name)
	await assert_a_new_scene_plays()


## Some values are read only as a node starts, or as it spawns something.
func test_properties_from_the_start_of_a_scene():
	for name in subjects():
		var properties = PUBLIC.properties(name).filter(is_safe_to_set.bind(name))
		properties = properties.filter(func(it): return it.type in [TYPE_INT, TYPE_FLOAT])
		for numbers in [[0, 0.0], [-1, NAN], [2147483647, 1e30]] if properties else []:
			var step = "%s with each number at %s" % [name, numbers]
			trace(step)
			await stage(
				func():
					for property in properties:
						find(name).set(property.name, numbers[int(property.type == TYPE_FLOAT)])
			)
			await ticks(2)
			judge(step, wrong_type)
			judge_places(step)
	await assert_a_new_scene_plays()


## Tests open no socket but their own.
func is_safe_to_set(property, name):
	return not (name in ["FreerunMqtt", "FreerunOperator"] and property.name == "enabled")


func call_badly(subject, method):
	var step = "%s.%s" % [subject.get_class(), method.name]
	var calls = [] if method.args else [[]]
	for index in method.args.size():
		for value in choices(method.args[index]):
			calls.append(method.args.map(func(argument): return choices(argument)[0]))
			calls[-1][index] = value
	for arguments in calls:
		trace("%s%s" % [step, arguments])
		var result = subject.callv(method.name, arguments)
		if result is Node and not result.get_parent():
			autofree(result)
		judge("%s%s" % [step, arguments], wrong_type)


func choices(slot):
	# A bare name would be a file in the project.
	if slot.type == TYPE_STRING and slot.name.ends_with("path"):
		return ["user://plain", "", TEXT]
	if slot.type != TYPE_OBJECT:
		return values[slot.type].map(
			func(value): return type_convert(value, slot.type) if slot.type else value
		)
	var name = slot.class_name if slot.class_name else slot.hint_string
	var blank = ClassDB.instantiate(name) if ClassDB.can_instantiate(name) else null
	if blank is PackedScene:
		blank.pack(autofree(Node.new()))
	elif blank is Mesh:
		blank = ArrayMesh.new()
	return [autofree(blank) if blank is Node else blank, null, blank]
