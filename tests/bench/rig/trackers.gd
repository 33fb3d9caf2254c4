extends "res://tests/fixtures/xr/devices.gd"
## A synthetic headset and two controllers that sway slightly, as a person's do.

const HEAD = Vector3(0, 1.65, 0)
## XR Tools can't tell which way the body faces if the hands mirror each other exactly.
const HANDS = [Vector3(-0.22, 1.25, -0.3), Vector3(0.2, 1.2, -0.35)]
## How far the hands go down once they have gripped: into the table, were nothing to stop them.
const PRESS = 0.05

var aim := Basis()
var lowered := 0.0


func hold(stick: Vector2, triggers: bool):
	hands[0].set_input("primary", stick)
	for hand in hands:
		hand.set_input("trigger", float(triggers))
		hand.set_input("trigger_click", triggers)


## Grips what is at the hands, and then presses it down.
func press_down(frame: int):
	for hand in hands:
		hand.set_input("grip", float(frame > 30))
	lowered = PRESS * smoothstep(45, 75, frame)


func sway(frame: int):
	var offset := Vector3(sin(frame * 0.031), sin(frame * 0.043), sin(frame * 0.023)) * 0.01
	var turn := Basis(Vector3.UP, offset.x)
	_set_pose(head, &"default", Transform3D(turn, HEAD + offset))
	for side in 2:
		var pose := Transform3D(turn * aim, HANDS[side] - offset + Vector3.DOWN * lowered)
		for pose_name in [&"default", &"aim", &"grip"]:
			_set_pose(hands[side], pose_name, pose)


func _set_pose(tracker: XRPositionalTracker, pose_name: StringName, pose: Transform3D):
	tracker.set_pose(pose_name, pose, Vector3(), Vector3(), XRPose.XR_TRACKING_CONFIDENCE_HIGH)
