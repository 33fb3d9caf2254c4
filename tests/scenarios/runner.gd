extends SceneTree
## Plays the scenarios of rust/sim/tests/scenarios. Each message is a list of commands and then a
## request: ticks to run, a query to answer, or the end. Each tick is answered with a sample.

const Stage = preload("stage.gd")
const Trackers = preload("trackers.gd")

var socket = StreamPeerTCP.new()
## Sent together, since each write wakes the other end.
var replies = StreamPeerBuffer.new()
var trackers = Trackers.new()
var stage: Stage
var commands = []
var request = {}
var inputs = []
var has_ticked = false


func _initialize():
	socket.connect_to_host("127.0.0.1", int(OS.get_cmdline_user_args()[0]))
	while socket.get_status() == StreamPeerTCP.STATUS_CONNECTING:
		socket.poll()
	socket.set_no_delay(true)


# This runs before every node, and after the bodies have taken the last step's result.
func _physics_process(delta):
	if has_ticked:
		reply(stage.sample())
		has_ticked = false
	while inputs.is_empty():
		if request.is_empty():
			socket.put_data(replies.data_array)
			replies.clear()
			var message = JSON.parse_string(socket.get_utf8_string())
			if message == null or message[1].has("quit"):
				return true
			commands = message[0]
			request = message[1]
		if not carry_out_commands(delta):
			return false
		if request.has("query"):
			reply(stage.ask(request.query))
		inputs = request.get("ticks", [])
		inputs.reverse()
		request = {}
	trackers.apply(inputs.pop_back(), stage.player)
	stage.move_bodies(delta)
	has_ticked = true
	return false


func _finalize():
	trackers.remove()


## False while waiting for a new tick rate or time scale, which take hold only in the next frame.
func carry_out_commands(delta):
	while not commands.is_empty():
		var command = commands[0]
		if command.do == "begin":
			if stage != null:
				stage.free()
			Engine.physics_ticks_per_second = command.rate
			Engine.time_scale = 1.0
		elif command.do == "time_scale":
			Engine.time_scale = command.scale
		else:
			stage.call("do_" + command.do, command)
		if not is_equal_approx(delta * Engine.physics_ticks_per_second, Engine.time_scale):
			return false
		if commands.pop_front().do == "begin":
			stage = Stage.new(command.tilt)
			root.add_child(stage)
	return true


func reply(value):
	replies.put_utf8_string(JSON.stringify(value, "", false))
