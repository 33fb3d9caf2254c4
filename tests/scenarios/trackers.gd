extends "res://tests/fixtures/xr/devices.gd"
## A headset and two controllers, fed as OpenXR would feed them.

const Wire = preload("wire.gd")


## `input` is the core's InputFrame, or null to hold the last one.
func apply(input, player):
	if input == null:
		return
	XRServer.world_scale = input.world_scale
	set_pose(head, "default", input.head, input.head_guessed)
	var sticks = [input.move_stick, input.turn_stick]
	for side in 2:
		var hand = input.hands[side]
		set_pose(hands[side], "grip", hand.grip_pose, hand.guessed)
		set_pose(hands[side], "aim", hand.aim_pose, hand.guessed)
		hands[side].set_input("trigger", float(hand.trigger))
		hands[side].set_input("grip", float(hand.grip))
		var stick = Vector2(Wire.number(sticks[side][0]), Wire.number(sticks[side][1]))
		hands[side].set_input("primary", stick)
	hands[1].set_input("ax_button", input.jump)
	hands[1].set_input("by_button", input.stomp)
	hands[0].set_input("primary_click", input.get("actions", {}).has("sprint"))
	if input.recenter and input.face_forward:
		XRServer.find_interface("OpenXR").emit_signal("pose_recentered")
	elif input.recenter:
		player.recenter()


func set_pose(tracker, pose_name, pose, guessed):
	if pose != null:
		var confidence = XRPose.XR_TRACKING_CONFIDENCE_HIGH
		if guessed:
			confidence = XRPose.XR_TRACKING_CONFIDENCE_LOW
		tracker.set_pose(pose_name, Wire.transform(pose), Vector3(), Vector3(), confidence)
	elif tracker.has_pose(pose_name):
		tracker.invalidate_pose(pose_name)
