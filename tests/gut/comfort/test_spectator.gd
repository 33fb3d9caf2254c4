extends GutTest

const EFFECTS := ["vignette", "speed_lines"]

var stage: Node3D


func start(effect: String):
	stage = add_child_autofree(
		load("res://tests/fixtures/comfort/%s_alone.tscn" % effect).instantiate()
	)
	stage.velocity = Vector3(20, 0, 0)
	await wait_seconds(0.2)


func sees(camera: Camera3D) -> bool:
	var mesh: MeshInstance3D = stage.subject.get_child(0, true)
	return mesh.visible and mesh.layers & camera.cull_mask != 0


func add_camera(parent: Node) -> Camera3D:
	var camera := Camera3D.new()
	parent.add_child(camera)
	camera.make_current()
	return camera


func test_only_the_players_camera_sees_it_until_another_opts_in(effect = use_parameters(EFFECTS)):
	await start(effect)
	var viewport := SubViewport.new()
	stage.origin.add_child(viewport)
	var spectator := add_camera(viewport)
	var chase := add_camera(stage)
	stage.camera.cull_mask = 0b101
	await wait_process_frames(2)
	assert_eq([stage.camera, spectator, chase].map(sees), [true, false, false])
	assert_eq(stage.camera.cull_mask & 0xFFFFF, 0b101)
	spectator.cull_mask |= stage.subject.layers
	assert_true(sees(spectator))


func test_with_no_xr_camera_it_follows_the_current_one(effect = use_parameters(EFFECTS)):
	await start(effect)
	stage.camera.free()
	var first := add_camera(stage.origin)
	await wait_process_frames(2)
	assert_true(sees(first))
	var second := add_camera(stage)
	await wait_process_frames(2)
	assert_eq([first, second].map(sees), [false, true])
