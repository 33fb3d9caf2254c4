extends "res://tests/gut/comfort/player_fixture.gd"
## What is drawn is what cuts: every clean cut through an enemy hits, and each hits once.

const RADIUS := 0.25
const HEIGHT := 1.8

var crowd: FreerunCrowd


func stand_an_enemy_at(feet: Vector3):
	var graph := FreerunRouteGraph.new()
	graph.spread = 0
	level.add_child(graph)
	graph.add_node("here", feet, FreerunRouteNode.ROLE_SPAWN)
	graph.add_node("away", feet + Vector3.FORWARD * 9, FreerunRouteNode.ROLE_GOAL)
	graph.link("here", "away")
	crowd = FreerunCrowd.new()
	crowd.health = 1e6
	crowd.fixed_speed = 0.0001
	crowd.alert_seconds = 0
	crowd.hit_radius = RADIUS
	crowd.hit_height = HEIGHT
	level.add_child(crowd)
	await seconds(0.2)
	crowd.spawn(1)
	await seconds(0.2)


## Plays `count` ticks, and sorts each entry of the drawn blade into the enemy by how often it hit.
func play(count: int, move: Callable) -> Dictionary:
	var blade: FreerunBlade = player.get_hand(1).get_held().get_node("Blade")
	var found := {"clean": 0, "missed": 0, "doubled": 0}
	var visit := {"hits": 0, "is_clean": false, "ticks": 0}
	crowd.hit.connect(func(_id, _point, _normal, _damage): visit.hits += 1)
	var last_tip := Vector3.ZERO
	for tick in count:
		move.call(tick)
		await get_tree().physics_frame
		var feet := crowd.get_positions()[0]
		var tip := blade.to_global(Vector3.FORWARD * blade.length)
		var nearest := Geometry3D.get_closest_points_between_segments(
			blade.global_position, tip, feet + Vector3.UP * RADIUS, feet + Vector3.UP * 1.55
		)
		var gap := nearest[0].distance_to(nearest[1]) - RADIUS
		visit.ticks += 1
		if gap < -0.1 and visit.ticks < 14 and tip.distance_to(last_tip) * 90 > 4:
			visit.is_clean = true
		if gap < 0.03 and visit.get("was_out", false):
			visit.entries = visit.get("entries", 0) + 1
		visit.was_out = gap > 0.1 or (gap >= 0.03 and visit.get("was_out", false))
		if gap > 0.25:
			found.clean += int(visit.is_clean)
			found.missed += int(visit.is_clean and visit.hits == 0)
			found.doubled += int(visit.is_clean and visit.hits > visit.get("entries", 1))
			visit.merge({"hits": 0, "is_clean": false, "ticks": 0, "entries": 0}, true)
		last_tip = tip
	return found


func test_quick_back_cuts_through_an_enemy(hertz = use_parameters([1.5, 3.0, 4.5])):
	var cut := func(tick):
		var time: float = tick / 90.0
		var turn := Basis(Vector3.UP, 0.95 * cos(TAU * hertz * time + 0.3 * sin(time * 5.0)))
		var tremor := Vector3(sin(tick * 98.71), sin(tick * 73.33), 0.0) * 0.002
		headset.put_hand(1, Transform3D(turn, Vector3(0.2, 1.3, 0) + turn.z * -0.5 + tremor))
	cut.call(0)
	await stand_an_enemy_at(eyes().slide(Vector3.UP) + Vector3(0.2, 0, -1.1))
	var found := await play(270, cut)
	assert_gte(found.clean, int(hertz * 6) - 1)
	assert_eq([found.missed, found.doubled], [0, 0])


func test_no_cut_reaches_through_a_wall():
	add_box(eyes() + Vector3(0, 0, -0.35), Vector3(6, 4, 0.05))
	await stand_an_enemy_at(eyes().slide(Vector3.UP) + Vector3(0.2, 0, -1.1))
	watch_signals(crowd)
	var cut := func(time):
		var turn := Basis(Vector3.UP, 0.6 * cos(TAU * 2.0 * time))
		headset.put_hand(1, Transform3D(turn, Vector3(0.2, 1.3, 0) + turn.z * -0.5))
	await act(2.0, cut)
	assert_signal_not_emitted(crowd, "hit")


## `FREERUN_REFERENCE_MOTION` may name a folder of recordings.
func test_reference_sword_play():
	var folder := OS.get_environment("FREERUN_REFERENCE_MOTION")
	if folder.is_empty():
		pending("FREERUN_REFERENCE_MOTION is not set")
		return
	var files := Array(DirAccess.get_files_at(folder))
	var is_swords := func(file):
		return (
			file.ends_with(".labels")
			and ",swords" in FileAccess.get_file_as_string(folder.path_join(file))
		)
	files = files.filter(is_swords)
	assert_false(files.is_empty())
	for file in files:
		var text := FileAccess.get_file_as_string(folder.path_join(file.get_basename() + ".csv"))
		var rows := Array(text.split("\n", false)).map(func(line): return line.split_floats(","))
		var pose := func(row, at):
			var turn := Quaternion(row[at + 3], row[at + 4], row[at + 5], row[at + 6]).normalized()
			return Transform3D(Basis(turn), Vector3(row[at], row[at + 1], row[at + 2]))
		var move := func(tick):
			headset.put_head(pose.call(rows[tick], 1))
			headset.put_hand(1, pose.call(rows[tick], 15))
		move.call(0)
		player.get_hand(0).held_scene = null
		player.recenter()
		await ticks(2)
		await stand_an_enemy_at(eyes().slide(Vector3.UP) + Vector3(0.45, 0, -1.0))
		var found := await play(rows.size(), move)
		gut.p("%s: %s" % [file, found])
		assert_gt(found.clean, 20)
		assert_lte(found.missed + found.doubled, int(0.02 * found.clean))
		crowd.free()
