extends "res://tests/gut/player/player_test.gd"
## A player in a synthetic headset, and measurements of the hands' bones.

const Headset = preload("res://tests/gut/comfort/headset.gd")
const FINGERS = ["Index", "Middle", "Ring", "Little"]
const FINGER_RADIUS = 0.009

var headset: Headset


func before_each():
	headset = Headset.new()
	await super()


func after_each():
	get_tree().paused = false
	headset.unplug()


## GUT's own waits stop while the tree is paused.
func frames(count = 25):
	for frame in count:
		await get_tree().process_frame


func mount(side = 1):
	return player.get_hand(side).get_mount_node()


func skeleton(side = 1):
	return mount(side).find_children("*", "Skeleton3D", true, false)[-1]


## Where a bone starts, in the world.
func bone(bone_name, side = 1):
	var bones = skeleton(side)
	var index = max(bones.find_bone("Left" + bone_name), bones.find_bone("Right" + bone_name))
	return bones.global_transform * bones.get_bone_global_pose(index).origin


## The same, in the grip's space.
func in_grip(bone_name, side = 1):
	return mount(side).to_local(bone(bone_name, side))


## The angle in degrees from the palm's line to a finger's middle bone.
func curl(finger, side = 1):
	var palm = bone("MiddleProximal", side) - bone("Hand", side)
	var middle = bone(finger + "Distal", side) - bone(finger + "Intermediate", side)
	return rad_to_deg(palm.angle_to(middle))


## The least gap between a finger's skin and the surface whose `distance` from a point is given.
func gap(finger, distance, side = 1):
	var parts = ["Proximal", "Distal", "Tip"]
	if finger != "Thumb":
		parts.insert(1, "Intermediate")
	var points = parts.map(func(part): return bone(finger + part, side))
	var least = INF
	for index in points.size() - 1:
		for step in 9:
			least = Extremes.smallest(
				[least, distance.call(points[index].lerp(points[index + 1], step / 8.0))]
			)
	return least - FINGER_RADIUS


func tracking_space():
	return player.get_node("XROrigin3D").global_transform


func squeeze(trigger, grip, side = 1):
	headset.hands[side].set_input("trigger", trigger)
	headset.hands[side].set_input("grip", grip)
	await frames()


## Opens the menu at a tab with one button, and gives that button.
func open_menu():
	var menu = player.get_node("%Menu")
	var button = menu.add_button("Test", "Press")
	button.toggle_mode = true
	menu.show_tab("Test")
	menu.open()
	await frames(5)
	return button


## The middle of a control on the menu, with +Z in front of it.
func pose_on(control):
	var point = func(x, y): return player.get_node("%Menu").get_point_on(control, Vector2(x, y))
	var right = point.call(0, 0).direction_to(point.call(1, 0))
	var up = point.call(0, 1).direction_to(point.call(0, 0))
	return Transform3D(Basis(right, up, right.cross(up)), point.call(0.5, 0.5))
