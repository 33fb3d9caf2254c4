extends "res://tests/gut/player/player_test.gd"
## A player in front of a wall with a panel on it, and synthetic hands that tremble.

const Headset := preload("res://tests/gut/comfort/headset.gd")
const FORM := preload("res://tests/fixtures/panels/form.tscn")
const MIDDLE := Vector2(0.5, 0.5)
const CHEST := Vector3(0.2, 1.3, -0.1)

var headset: Headset
var panel: FreerunPanel
var wall: StaticBody3D
var heard := []
var noise := RandomNumberGenerator.new()


func before_each():
	heard = []
	noise.seed = 1
	await super()
	wall = add_box(Vector3(0, 2, -1.1), Vector3(8, 4, 1))
	panel = add_panel(Vector3(0, 1.45, -0.599))
	for side in 2:
		player.get_grapple(side).fired.connect(func(): heard.append("fired"))
	await frames(3)


func after_each():
	get_tree().paused = false
	if headset:
		headset.unplug()
		headset = null


func frames(count := 2):
	for frame in count:
		await get_tree().process_frame


func add_panel(at: Vector3, says := "go", parent: Node = level) -> FreerunPanel:
	var added := FreerunPanel.new()
	added.scene = FORM
	added.position = at
	parent.add_child(added)
	part("Go", added).pressed.connect(func(): heard.append(says))
	return added


func add_prop(at: Vector3) -> RigidBody3D:
	var prop = add_box(at, Vector3.ONE * 0.05, RigidBody3D.new())
	prop.gravity_scale = 0.0
	return prop


func part(part_name: String, of := panel) -> Control:
	return of.get_control().get_node("%" + part_name)


func spot(part_name: String, where := MIDDLE, of := panel) -> Vector3:
	return of.get_point_on(part(part_name, of), where)


func tracking() -> Transform3D:
	return player.get_node("XROrigin3D").global_transform


func put_hand(pose: Transform3D, side := 1):
	pose.origin += Vector3(noise.randfn(), noise.randfn(), noise.randfn()) * 0.0005
	headset.put_hand(side, tracking().affine_inverse() * pose)


## Aims from `from`, relative to the feet, for long enough that a panel takes the hand.
func point_at(point: Vector3, side := 1, from := CHEST, count := 14):
	for frame in count:
		var start := player.global_position + from
		put_hand(Transform3D(Basis.looking_at(point - start), start), side)
		await frames(1)


func squeeze(input: String, value: float, side := 1):
	headset.hands[side].set_input(input, value)
	await frames(3)


func click(side := 1):
	await squeeze("trigger", 1.0, side)
	await squeeze("trigger", 0.0, side)


## Moves the fingertip through `gaps` in front of a point. `facing.z` is the front.
func poke(point: Vector3, facing := panel.global_basis, side := 1, gaps := []):
	facing = facing.orthonormalized()
	for gap in gaps if gaps else [0.08, 0.07, 0.05, 0.03, 0.01, -0.01, -0.015, 0.01, 0.04]:
		put_hand(Transform3D(facing, point + facing.z * (gap + 0.02)), side)
		await frames(1)


func is_taken(side := 1) -> bool:
	return not player.get_hand(side).get_held().visible


func key(code: Key, pressed: bool, character := ""):
	var event := InputEventKey.new()
	event.physical_keycode = code
	event.keycode = code
	event.unicode = character.unicode_at(0) if character else 0
	event.pressed = pressed
	Input.parse_input_event(event)
	await frames(3)
