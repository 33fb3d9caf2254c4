extends GutTest
## Every class's icon, units and ranges. The `help` suite sees its help and warnings in the editor.

const PUBLIC = preload("public.gd")
const FREE_NUMBERS = ["seed"]
const NUMBER_HINTS = [
	PROPERTY_HINT_RANGE,
	PROPERTY_HINT_ENUM,
	PROPERTY_HINT_LAYERS_3D_PHYSICS,
	PROPERTY_HINT_LAYERS_3D_RENDER,
]
## Factors, shares and hit points. A number that goes up to exactly 1 is taken for a share.
const NO_UNIT = [
	"blade_damage",
	"damage_factor",
	"health",
	"hurry",
	"look_sensitivity",
	"move_dead_zone",
	"prop_damage",
	"size_variation",
	"throw_gain",
	"tug_gain",
	"turn_dead_zone",
	"units_per_metre",
	"walk_gain",
]


func test_every_class_has_an_icon_of_its_own():
	var extension = ConfigFile.new()
	extension.load("res://addons/freerun/freerun.gdextension")
	var drawings = {}
	for name in PUBLIC.classes():
		var path = extension.get_value("icons", name, "")
		assert_true(path and load(path).get_size() == Vector2(16, 16), name)
		drawings[FileAccess.get_file_as_string(path)] = true
	assert_eq(drawings.size(), PUBLIC.classes().size())


func test_every_exported_number_has_a_range_that_holds_its_default_and_a_unit():
	for name in PUBLIC.classes():
		var instance = autofree(ClassDB.instantiate(name))
		for property in PUBLIC.properties(name):
			var is_exported = property.usage & PROPERTY_USAGE_EDITOR
			if (
				is_exported
				and property.type in [TYPE_INT, TYPE_FLOAT]
				and not property.name in FREE_NUMBERS
			):
				check_number("%s.%s" % [name, property.name], property, instance.get(property.name))


func check_number(what, property, default):
	assert_has(NUMBER_HINTS, property.hint, what)
	if property.hint == PROPERTY_HINT_RANGE:
		var ends = property.hint_string.split_floats(",")
		assert_between(float(default), ends[0] - 1e-6, ends[1] + 1e-6, what)
		if property.type == TYPE_FLOAT and ends[1] != 1.0 and not property.name in NO_UNIT:
			assert_true("suffix:" in property.hint_string, what + " has a unit")
