extends "route_test.gd"

var spawner: FreerunWaveSpawner
var story: Array


func before_each():
	super()
	diamond()
	story = []
	spawner = FreerunWaveSpawner.new()
	spawner.autostart = true
	spawner.difficulty = FreerunDifficulty.new()
	spawner.difficulty.waves = 2
	spawner.difficulty.first_wave_size = 2
	spawner.difficulty.size_growth = 1
	spawner.difficulty.spawn_interval = 0.1
	spawner.difficulty.rest_seconds = 0.1
	spawner.difficulty.speed_growth_percent = 50.0
	spawner.difficulty.health_growth_percent = 100.0
	spawner.wave_started.connect(func(wave, size): story.append("wave %d of %d" % [wave, size]))
	spawner.wave_cleared.connect(func(wave): story.append("cleared %d" % wave))
	spawner.finished.connect(func(): story.append("finished"))


func note(velocity: Vector3, health: float) -> void:
	story.append([roundi(velocity.length()), roundi(health)])


func whole_story() -> Array:
	var first := ["wave 1 of 2", [40, 1], [40, 1], "cleared 1"]
	return first + ["wave 2 of 3", [60, 2], [60, 2], [60, 2], "cleared 2", "finished"]


func scene_of(root: Node) -> PackedScene:
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


func test_waves_of_a_crowd_grow():
	var crowd := add_crowd(40.0)
	crowd.spawned.connect(func(id): note(crowd.get_enemy(id).velocity, crowd.get_enemy(id).health))
	spawner.crowd = crowd
	world.add_child(spawner)
	await seconds(1.5)
	assert_eq(story, whole_story())
	assert_false(spawner.is_running())
	assert_eq(spawner.get_wave(), 2)


func test_waves_of_walkers_grow():
	var walker := FreerunWalker.new()
	walker.fixed_speed = 40.0
	spawner.walker_scene = scene_of(walker)
	spawner.walker_spawned.connect(func(copy): note(copy.get_velocity(), copy.health))
	world.add_child(spawner)
	await seconds(1.5)
	assert_eq(story, whole_story())
	assert_eq(spawner.get_child_count(), 0)


func test_a_wave_waits_for_a_closed_route():
	spawner.crowd = add_crowd(1.0)
	graph.set_edge_open("start", "fork", false)
	world.add_child(spawner)
	await seconds(0.3)
	assert_eq(spawner.crowd.get_count(), 0)
	graph.set_edge_open("start", "fork", true)
	await seconds(0.5)
	assert_eq(spawner.crowd.get_count(), 2)
	assert_eq(story, ["wave 1 of 2"])


func test_a_handler_can_stop_it():
	spawner.crowd = add_crowd(1.0)
	spawner.wave_started.connect(func(_wave, _size): spawner.stop())
	world.add_child(spawner)
	await seconds(0.3)
	assert_eq(spawner.crowd.get_count(), 0)


func test_a_wrong_set_up_gives_one_error_and_stops():
	world.add_child(spawner)
	await ticks(5)
	assert_engine_error("neither")
	spawner.walker_scene = scene_of(Node3D.new())
	spawner.start()
	await ticks(5)
	assert_engine_error("not a FreerunWalker")
	assert_false(spawner.is_running())


func test_a_walker_that_is_stopped_still_counts_until_it_dies():
	spawner.autostart = false
	spawner.walker_scene = PackedScene.new()
	spawner.walker_scene.pack(autofree(FreerunWalker.new()))
	spawner.difficulty.first_wave_size = 1
	spawner.walker_spawned.connect(func(walker): walker.stop())
	world.add_child(spawner)
	watch_signals(spawner)
	spawner.start()
	await ticks(10)
	assert_signal_not_emitted(spawner, "wave_cleared")
	spawner.get_child(0).damage(9.0)
	await ticks(3)
	assert_signal_emit_count(spawner, "wave_cleared", 1)
