extends "reliability_test.gd"
## Loading screens load scenes, and often instantiate them, on other threads.

const PLAYER = "res://addons/freerun/player.tscn"
## Enough for two threads to collide many times, even on one core.
const ACCESSES = 100_000


func test_scenes_load_on_a_thread_while_the_game_plays():
	await stage()
	# With no window, the renderer can't make things on two threads at once, so let the scene settle.
	await ticks(10)
	for path in [PLAYER, "res://godot-project/levels/hub.map"]:
		assert_true(autofree((await load_on_a_thread(path)).instantiate()) is Node3D, path)
	var loaded = autofree((await load_on_a_thread(SCENE)).instantiate()).get_node("Player")
	assert_ne(loaded.tuning, player.tuning)
	assert_eq([loaded.tuning.run_speed, loaded.settings.wall_run_style], [6.0, "press"])
	assert_eq(player.get_state(), &"swing")


func test_each_resource_loads_on_a_thread():
	for name in subjects(&"Resource"):
		var path = "user://%s.tres" % name
		var resource = ClassDB.instantiate(name)
		if resource is FreerunSettings:
			resource.save_path = "user://threaded_settings.json"
		ResourceSaver.save(resource, path)
		assert_eq((await load_on_a_thread(path)).get_class(), name)


func test_a_scene_instantiated_on_a_thread_plays():
	var thread = Thread.new()
	thread.start(
		func():
			return ResourceLoader.load(SCENE, "", ResourceLoader.CACHE_MODE_IGNORE).instantiate()
	)
	await until(func(): return not thread.is_alive())
	scene = thread.wait_to_finish()
	add_child(scene)
	player = scene.get_node("Player")
	await ticks(1)
	swing()
	await ticks(2)
	assert_eq(player.get_state(), &"swing")


func test_every_class_can_be_made_and_freed_on_a_thread():
	var made = []
	var task = WorkerThreadPool.add_task(
		func():
			for name in subjects():
				var object = ClassDB.instantiate(name)
				made.append(object.get_class())
				if object is Node:
					object.free()
	)
	await until(WorkerThreadPool.is_task_completed.bind(task))
	WorkerThreadPool.wait_for_task_completion(task)
	assert_eq(made, subjects())


func test_two_threads_read_one_resource():
	for subject in shared_properties():
		var resource = subject.resource
		resource.set(subject.property, 2.0)
		var read = count_reads.bind(resource, subject.property, [2.0])
		assert_eq(side_by_side(read, read), [ACCESSES, ACCESSES], subject.property)
		resource.set(subject.property, 3.0)
		assert_eq(resource.get(subject.property), 3.0, "it can be written afterwards")


func test_one_thread_writes_a_resource_while_another_reads_it():
	for subject in shared_properties():
		var resource = subject.resource
		resource.set(subject.property, 2.0)
		var read = count_reads.bind(resource, subject.property, [2.0, 3.0])
		var write = func():
			for index in ACCESSES:
				resource.set(subject.property, 2.0 + index % 2)
		assert_eq(side_by_side(read, write)[0], ACCESSES, "the main thread writes")
		assert_eq(side_by_side(write, read)[1], ACCESSES, "the main thread reads")
		assert_eq(resource.get(subject.property), 3.0)


func test_one_thread_adds_to_a_tuning_while_another_reads_it():
	var tuning = FreerunTuning.new()
	var add = func():
		for index in ACCESSES:
			tuning.wall_jump_limit += 1
	var read = func():
		for index in ACCESSES:
			tuning.get_run_speed()
	side_by_side(add, read)
	assert_eq(tuning.wall_jump_limit, ACCESSES - 1)


func test_a_walker_that_is_hit_on_a_thread_signals_there():
	var walker = autofree(FreerunWalker.new())
	var hits = []
	walker.health = 2.0
	var hit = func():
		walker.hit.connect(func(_point, _normal, damage): hits.append(damage))
		walker.damage(0.5)
	side_by_side(hit, func(): pass)
	await ticks(2)
	assert_eq([hits, walker.health], [[0.5], 1.5])


func shared_properties():
	return [
		{resource = FreerunTuning.new(), property = "run_speed"},
		{resource = FreerunSettings.new(), property = "walk_gain"},
	]


## How many reads gave one of the `expected` values.
func count_reads(resource, property, expected):
	var count = 0
	for index in ACCESSES:
		count += int(resource.get(property) in expected)
	return count


## Calls the first on a new thread and the second on this one, and returns their results.
func side_by_side(on_thread, on_main):
	var thread = Thread.new()
	thread.start(on_thread)
	var result = on_main.call()
	return [thread.wait_to_finish(), result]


func load_on_a_thread(path):
	assert_eq(
		ResourceLoader.load_threaded_request(path, "", false, ResourceLoader.CACHE_MODE_IGNORE), OK
	)
	await until(
		func():
			return (
				ResourceLoader.load_threaded_get_status(path)
				!= ResourceLoader.THREAD_LOAD_IN_PROGRESS
			)
	)
	return ResourceLoader.load_threaded_get(path)


## Frames come as fast as they can here, so this sleeps to keep the game from running far ahead.
func until(is_done):
	for attempt in 600:
		if is_done.call():
			return
		OS.delay_msec(50)
		await ticks(1)
	fail_test("the thread took more than 30 seconds")
