extends "res://tests/gut/player/grab_fixture.gd"
## Makes nodes from docs/recipes.md, for a player whose synthetic right hand shakes.

const TREMOR = 0.001

var noise := RandomNumberGenerator.new()


func before_each():
	noise.seed = 1
	await super()


func put_hand(side, at, turn = Basis()):
	super(side, at + Vector3(noise.randfn(), noise.randfn(), noise.randfn()) * TREMOR, turn)


## A node with the script that stands under this heading, not yet in the tree.
func recipe(heading):
	var section = FileAccess.get_file_as_string("res://docs/recipes.md").get_slice(
		heading + "\n", 1
	)
	var script = GDScript.new()
	script.source_code = section.get_slice("```gdscript\n", 1).get_slice("```", 0)
	assert_eq(script.reload(), OK)
	return script.new()


func add_gun():
	var gun = recipe("## A gun")
	gun.name = "Gun"
	gun.player = player
	var parts = {"Handle": FreerunGrabPoint.new(), "Muzzle": RayCast3D.new()}
	parts.Handle.follows_aim = true
	for part in parts:
		parts[part].name = part
		gun.add_child(parts[part])
	add_box(Vector3.UP, Vector3(0.03, 0.1, 0.2), gun)
	await ticks(2)
	return gun


func hip():
	return player.get_node("XROrigin3D").to_local(player.get_node("%Torso/Holster").global_position)


func draw_gun():
	await move_hand(hip(), 0.3)
	await squeeze(1.0)
	await move_hand(GRASP, 0.3)
