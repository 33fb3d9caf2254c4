extends "reliability_test.gd"
## A way to make every signal fire.

const REPLAY = "user://lifecycle.replay"

## What makes each signal fire, in a scene where the player swings.
var causes = {
	"FreerunGrapple.attached": swing,
	"FreerunGrapple.released": func(): player.get_grapple(0).release(),
	"FreerunGrapple.fired": fire_at_the_sky,
	"FreerunGrapple.missed": fire_at_the_sky,
	"FreerunHand.vibrated": func(): player.get_hand(0).vibrate(1.0, 0.1),
	"FreerunHand.gripped": grip_and_let_go,
	"FreerunHand.let_go": grip_and_let_go,
	"FreerunHand.hit": slash,
	"FreerunHand.struck": slash,
	"FreerunHand.grab_target_changed": use_a_prop,
	"FreerunHand.grabbed": use_a_prop,
	"FreerunHand.dropped": use_a_prop,
	"FreerunHand.used": use_a_prop,
	"FreerunHand.use_pressed": use_a_prop,
	"FreerunGrabPoint.grabbed": use_a_prop,
	"FreerunGrabPoint.dropped": use_a_prop,
	"FreerunGrabPoint.used": use_a_prop,
	"FreerunGrabPoint.use_pressed": use_a_prop,
	"FreerunSocket.inserted": fill_and_empty_a_socket,
	"FreerunSocket.removed": fill_and_empty_a_socket,
	"FreerunHand.button_pressed": click_a_claimed_trigger,
	"FreerunHand.button_released": click_a_claimed_trigger,
	"FreerunButton.pressed": func(): find(&"FreerunButton").press(),
	"FreerunButton.released": func(): find(&"FreerunButton").press(),
	"FreerunHinge.value_changed": work.bind(&"FreerunHinge", 0.5, 1.0),
	"FreerunHinge.min_reached": work.bind(&"FreerunHinge", 0.1, 0.0),
	"FreerunHinge.max_reached": work.bind(&"FreerunHinge", 0.9, 1.0),
	"FreerunHinge.detent_reached": work.bind(&"FreerunHinge", 0.1, 0.0),
	"FreerunSlider.value_changed": work.bind(&"FreerunSlider", 0.5, 1.0),
	"FreerunSlider.min_reached": work.bind(&"FreerunSlider", 0.1, 0.0),
	"FreerunSlider.max_reached": work.bind(&"FreerunSlider", 0.9, 1.0),
	"FreerunSlider.detent_reached": work.bind(&"FreerunSlider", 0.1, 0.0),
	"FreerunZipline.gripped": hang.bind(&"FreerunZipline"),
	"FreerunZipline.let_go": hang.bind(&"FreerunZipline"),
	"FreerunZipline.slid": hang.bind(&"FreerunZipline"),
	"FreerunZipline.end_reached": hang.bind(&"FreerunZipline"),
	"FreerunBar.gripped": hang.bind(&"FreerunBar"),
	"FreerunBar.let_go": hang.bind(&"FreerunBar"),
	"FreerunBar.swung": hang.bind(&"FreerunBar"),
	"FreerunMenu.opened": open_and_close,
	"FreerunMenu.closed": open_and_close,
	"FreerunOriginShift.shifted": func(): find(&"FreerunOriginShift").shift(Vector3.RIGHT),
	"FreerunTrigger.triggered": func(): stand(Vector3(-12, 0, 0)),
	"FreerunPad.launched": func(): surround(find(&"FreerunPad")),
	"FreerunPlayer.submerged": dip,
	"FreerunPlayer.surfaced": dip,
	"FreerunPlayer.state_changed": jump,
	"FreerunPlayer.jumped": jump,
	"FreerunPlayer.landed": fall,
	"FreerunPlayer.collided": fly_at_a_ceiling,
	"FreerunPlayer.crushed": lower_a_ceiling,
	"FreerunPlayer.noise_made": fall,
	"FreerunPlayer.teleported": func(): player.respawn(),
	"FreerunPlayer.presence_changed": func(): player._on_presence(false),
	"FreerunPlayer.replay_finished": replay,
	"FreerunWalker.spawned": func(): find(&"FreerunWalker").start(),
	"FreerunWalker.hit": func(): find(&"FreerunWalker").damage(1.0),
	"FreerunWalker.died": func(): find(&"FreerunWalker").damage(9.0),
	"FreerunWalker.alerted": make_noise,
	"FreerunWalker.calmed": make_noise,
	"FreerunWalker.reached_goal": hurry,
	"FreerunCrowd.spawned": func(): find(&"FreerunCrowd").spawn(3),
	"FreerunCrowd.hit": kill_the_crowd,
	"FreerunCrowd.died": kill_the_crowd,
	"FreerunCrowd.alerted": make_noise,
	"FreerunCrowd.reached_goal": hurry,
	"FreerunWalker.winding_up": provoke.bind(&"FreerunWalker"),
	"FreerunWalker.struck": provoke.bind(&"FreerunWalker"),
	"FreerunWalker.weak_point_hit": throw_at.bind(&"FreerunWalker"),
	"FreerunWalker.prop_hit": throw_at.bind(&"FreerunWalker"),
	"FreerunCrowd.winding_up": provoke.bind(&"FreerunCrowd"),
	"FreerunCrowd.struck": provoke.bind(&"FreerunCrowd"),
	"FreerunCrowd.weak_point_hit": throw_at.bind(&"FreerunCrowd"),
	"FreerunCrowd.prop_hit": throw_at.bind(&"FreerunCrowd"),
	"FreerunRouteGraph.fitted": func(): find(&"FreerunRouteGraph").queue_rebuild(),
	"FreerunWaveSpawner.wave_started": func(): find(&"FreerunWaveSpawner").start(),
	"FreerunWaveSpawner.wave_cleared": kill_the_crowd,
	"FreerunWaveSpawner.finished": kill_the_crowd,
	"FreerunWaveSpawner.walker_spawned": send_walkers,
}


func stand(where):
	player.teleport(Transform3D(Basis(), where))


func surround(volume):
	volume.add_child(CollisionShape3D.new())
	volume.get_child(0).shape = SphereShape3D.new()
	volume.get_child(0).shape.radius = 3.0
	volume.position = player.position


func dip():
	var water = find(&"FreerunWater")
	surround(water)
	await ticks(3)
	if is_instance_valid(water):
		water.queue_free()


func fall():
	stand(Vector3(0, 0.6, 0))
	player.launch(Vector3.DOWN * 12.0)


## Injects each input for two ticks.
func perform(inputs):
	var performer = player
	for input in inputs:
		await ticks(2)
		if is_instance_valid(performer):
			performer.inject_input(input)


func add_prop():
	var prop = RigidBody3D.new()
	var collider = CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = 0.05
	prop.add_child(collider)
	prop.gravity_scale = 0.0
	prop.position = Vector3(-0.3, 1.3, -0.72)
	scene.add_child(prop)
	return prop


func use_a_prop():
	stand(Vector3.ZERO)
	find(&"FreerunGrabPoint").reparent(add_prop(), false)
	var head = Transform3D(Basis(), Vector3(0, 1.65, -0.2))
	var poses = {
		"head": head,
		"left_hand": Transform3D(Basis(Vector3.RIGHT, PI / 2), Vector3(-0.3, 1.3, -0.6))
	}
	var gripping = poses.merged({"left_grip": true})
	perform(
		[
			poses,
			poses,
			poses,
			poses,
			poses,
			gripping,
			gripping,
			gripping.merged({"left_trigger": true}),
			poses
		]
	)


func fill_and_empty_a_socket():
	find(&"FreerunSocket").insert(add_prop())
	find(&"FreerunSocket").eject()


func jump():
	stand(Vector3.ZERO)
	perform([{}, {"jump": true}])


func fire_at_the_sky():
	stand(Vector3.ZERO)
	player.tuning.hook_range = 5.0
	var hand = Transform3D(Basis(Vector3.RIGHT, 2.5), Vector3(0, 1.3, 0))
	perform([{"left_hand": hand}, {"left_hand": hand, "left_trigger": true}])


func click_a_claimed_trigger():
	player.get_hand(0).claim(&"trigger", scene)
	perform([{}, {"left_trigger": true}, {}])


func add_ceiling():
	stand(Vector3.ZERO)
	var ceiling = AnimatableBody3D.new()
	ceiling.add_child(CollisionShape3D.new())
	ceiling.get_child(0).shape = BoxShape3D.new()
	ceiling.position.y = 2.5
	scene.add_child(ceiling)
	return ceiling


func fly_at_a_ceiling():
	add_ceiling()
	player.launch(Vector3.UP * 6.0)


func lower_a_ceiling():
	var ceiling = add_ceiling()
	var tween = ceiling.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(ceiling, "position:y", 1.5, 0.4)


func grip_and_let_go():
	player.climb_mask = 1
	stand(Vector3.ZERO)
	var head = Transform3D(Basis(), Vector3(0, 0.7, 0))
	var hand = Transform3D(Basis(), Vector3(-0.2, 0.04, -0.1))
	var reach = {"head": head, "left_hand": hand}
	var grip = reach.merged({"left_grip": true})
	perform([reach, reach, reach, reach, reach, grip, grip, reach])


## Off the end of a zipline, or through the bottom of a bar's swing.
func hang(name):
	stand(Vector3(0, 3, 0))
	var line = find(name)
	line.set("end", Vector3(0, 0, -0.2))
	var head = Transform3D(Basis(), Vector3(0, 1.65, 0))
	var reach = {"head": head, "left_hand": Transform3D(Basis(), Vector3(0, 2, 0))}
	var grip = reach.merged({"left_grip": true})
	player.inject_input(reach)
	await ticks(3)
	if is_instance_valid(line):
		line.global_position = player.get_hand(0).global_position + Vector3.FORWARD * 0.15
		player.inject_input(grip)
		player.launch(Vector3.FORWARD * 6.0)
		perform([grip, grip, grip, reach])


func slash():
	stand(Vector3.ZERO)
	var head = Transform3D(Basis(), Vector3(0, 1, 0))
	var inputs = []
	for height in [1.0, 1.0, 1.0, 1.0, 0.8, 0.6, 0.4, 0.2, 0.1]:
		var hand = Transform3D(Basis(Vector3.RIGHT, -0.8), Vector3(-0.2, height, -0.2))
		inputs.append({"head": head, "left_hand": hand})
	perform(inputs)


func work(name, from, to):
	var mechanism = find(name)
	mechanism.detent_spacing = mechanism.max_value
	mechanism.value = from * mechanism.max_value
	mechanism.move_to(to * mechanism.max_value)


func open_and_close():
	var menu = find(&"FreerunMenu")
	menu.open()
	await ticks(1)
	if is_instance_valid(menu):
		menu.close()


func replay():
	player.start_recording(REPLAY)
	await ticks(2)
	player.stop_recording()
	player.start_replay(REPLAY)


func make_noise():
	find(&"FreerunWalker").alert_seconds = 0.02
	find(&"FreerunWalker").look_seconds = 0.0
	get_tree().call_group(&"freerun_listeners", &"hear_noise", Vector3(10, 0, 2), 50.0)


## Returns the feet of an enemy that hardly moves, and has a behavior and a weak point all over.
func add_brute(name):
	var enemy = find(name)
	enemy.behavior = FreerunBehavior.new()
	enemy.fixed_speed = 0.01
	enemy.add_child(FreerunWeakPoint.new())
	enemy.get_child(-1).radius = 9.0
	if enemy is FreerunCrowd:
		return enemy.get_enemy(enemy.spawn(1)[0]).position
	enemy.add_child(CollisionShape3D.new())
	enemy.get_child(-1).shape = CapsuleShape3D.new()
	enemy.start()
	return enemy.global_position


func provoke(name):
	var feet = add_brute(name)
	stand(feet + Vector3.RIGHT * 1.5)
	find(name).turn_rate = 9000.0
	find(name).behavior.strike_reach = 3.0
	find(name).behavior.windup_seconds = 0.05
	find(name).hear_noise(player.global_position, 9.0)


func throw_at(name):
	var feet = add_brute(name)
	find(name).behavior.prop_mask = 1
	var prop = add_prop()
	prop.global_position = feet + Vector3(0, 3, 0)
	prop.linear_velocity = Vector3.DOWN * 10.0


func hurry():
	find(&"FreerunWalker").fixed_speed = 90.0
	find(&"FreerunCrowd").fixed_speed = 90.0
	find(&"FreerunCrowd").spawn(2)
	find(&"FreerunWalker").start()


func kill_the_crowd():
	var crowd = find(&"FreerunCrowd")
	await ticks(3)
	for id in crowd.get_ids():
		if is_instance_valid(crowd):
			crowd.damage(id, 9.0)


func send_walkers():
	var waves = find(&"FreerunWaveSpawner")
	var walker = autofree(FreerunWalker.new())
	waves.walker_scene = PackedScene.new()
	waves.walker_scene.pack(walker)
	waves.graph = find(&"FreerunRouteGraph")
	waves.crowd = null
	waves.start()
