extends "res://tests/gut/player/player_test.gd"
## A player with synthetic trackers, whose right hand is held out, and weightless props to give it.

const Devices = preload("res://tests/fixtures/xr/devices.gd")
const GRASP = Vector3(0.2, 1.2, -0.55)
## Swords upright, and so out of the way.
const UPRIGHT = Basis(Vector3.RIGHT, PI / 2)

var devices
var hand: FreerunHand
var mount: Node3D


func before_each():
	devices = Devices.new()
	put(devices.head, Transform3D(Basis(), Vector3(0, 1.65, -0.2)))
	put_hand(0, Vector3(-0.4, 1.0, -0.1))
	put_hand(1, GRASP)
	await super()
	hand = player.get_hand(1)
	mount = hand.get_mount_node()


func after_each():
	get_tree().paused = false
	XRServer.world_scale = 1.0
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 90
	if devices:
		devices.remove()


func go_to_the_desktop():
	devices.remove()
	devices = null
	await ticks(5)


func put(tracker, pose):
	tracker.set_pose("default", pose, Vector3(), Vector3(), XRPose.XR_TRACKING_CONFIDENCE_HIGH)


func put_hand(side, at, turn = Basis()):
	put(devices.hands[side], Transform3D(turn * UPRIGHT, at))


func move_hand(to, duration):
	var from = devices.hands[1].get_pose("default").transform.origin
	var count = roundi(duration * Engine.physics_ticks_per_second)
	for tick in count:
		put_hand(1, from.lerp(to, smoothstep(0.0, count, tick + 1)))
		await ticks(1)
	await seconds(0.15)


func press(side, input, value, duration = 0.1):
	devices.hands[side].set_input(input, value)
	await seconds(duration)


func squeeze(value, duration = 0.1):
	await press(1, "grip", value, duration)


func add_prop(at, size = Vector3.ONE * 0.1):
	var prop = add_box(at, size, RigidBody3D.new())
	prop.gravity_scale = 0.0
	return prop


## Flies at 40 m/s, and calls `measure` once each of the next frames has been drawn.
func fly(measure):
	player.take_control()
	player.global_position.y = 50.0
	player.linear_velocity = Vector3(40, 0, 0)
	var values = []
	for frame in 30:
		await get_tree().process_frame
		values.append(measure.call())
	return values


func spread(points):
	return Extremes.largest(points.map(func(point): return point.distance_to(points[0])))
