extends RefCounted
## What Freerun offers to scripts, as ClassDB tells it.

## Registered for the extension's own use, and hidden from the editor.
const INTERNAL = ["FreerunDesk", "FreerunPanelDispatcher"]
const NO_VALUE = PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP | PROPERTY_USAGE_CATEGORY


static func classes():
	var names = Array(ClassDB.get_class_list()).filter(
		func(name):
			var is_ours = ClassDB.class_get_api_type(name) == ClassDB.API_EXTENSION
			return is_ours and name.begins_with("Freerun") and not name in INTERNAL
	)
	names.sort()
	return names


## A class's own properties, with the hints that an instance gives them.
static func properties(name):
	var own = ClassDB.class_get_property_list(name, true).map(func(property): return property.name)
	var instance = ClassDB.instantiate(name)
	var found = instance.get_property_list().filter(
		func(property): return property.name in own and not property.usage & NO_VALUE
	)
	if instance is Node:
		instance.free()
	return found


## A class's own methods, internal ones included, but not its properties' accessors.
static func methods(name):
	var accessors = []
	for property in ClassDB.class_get_property_list(name, true):
		accessors.append(ClassDB.class_get_property_getter(name, property.name))
		accessors.append(ClassDB.class_get_property_setter(name, property.name))
	return ClassDB.class_get_method_list(name, true).filter(
		func(method): return not StringName(method.name) in accessors
	)


static func type_of(value):
	if value.class_name:
		return String(value.class_name)
	if value.type == TYPE_NIL:
		return "Variant" if value.usage & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	return type_string(value.type)


## One line for each name that a game's scripts and scenes can depend on.
static func snapshot():
	var lines = []
	for name in classes():
		lines.append("%s extends %s" % [name, ClassDB.get_parent_class(name)])
		for constant in ClassDB.class_get_integer_constant_list(name, true):
			var value = ClassDB.class_get_integer_constant(name, constant)
			lines.append("%s const %s = %d" % [name, constant, value])
		for property in properties(name):
			lines.append("%s var %s: %s" % [name, property.name, type_of(property)])
			if property.hint == PROPERTY_HINT_ENUM:
				for choice in property.hint_string.split(","):
					lines.append("%s var %s may be %s" % [name, property.name, choice])
		for event in ClassDB.class_get_signal_list(name, true):
			lines.append("%s signal %s" % [name, _signature(event)])
		for method in methods(name).filter(func(method): return not method.name.begins_with("_")):
			var kind = "static func" if method.flags & METHOD_FLAG_STATIC else "func"
			lines.append(
				"%s %s %s -> %s" % [name, kind, _signature(method), type_of(method.return)]
			)
	lines.sort()
	return lines


static func _signature(method):
	var arguments = method.args.map(func(it): return "%s: %s" % [it.name, type_of(it)])
	for back in range(1, method.default_args.size() + 1):
		arguments[-back] += " = " + var_to_str(method.default_args[-back])
	return "%s(%s)" % [method.name, ", ".join(arguments)]
