extends Autopilot
## Rings the bell, swings up the High Street and back, then holds the square: it hooks each giant
## that comes into sight, reels in and cuts.

const POST := Vector3(0.0, 0.0, -13.0)
const HOOK_DISTANCE := 18.0
const CHEST := Vector3.UP * 3.6

var _gate: Gate
var _has_won := false


func _play() -> void:
	_gate = game.mode
	_gate.ended.connect(func(won: bool) -> void: _has_won = won)
	begin("ring the bell", 15.0)
	var bell := _gate.entity("bell").global_transform
	await run_to(bell * Vector3(0.0, 0.0, -1.4))
	body.facing = towards(bell.origin)
	body.is_slashing = true
	while not _gate.waves.is_running():
		await tick()
	body.is_slashing = false
	begin("swing up the High Street", 20.0)
	await run_to(POST)
	await _swing_from(Vector3(1.5, 20.3, -31.2))
	await _swing_from(Vector3(-1.5, 21.3, -50.7))
	begin("defend the gate", 600.0)
	while _gate.waves.is_running():
		var giant := _choose_giant()
		if giant != 0:
			await _attack(giant)
		else:
			await _hold_post()
	var score := _gate.score
	var figures := [score.kills, score.air_kills, _gate.health, _gate.lives, score.points]
	var result := "%d giants, %d from the air, gate %d%%, %d lives, score %d" % figures
	end(_has_won and score.air_kills > 0, result)


func _swing_from(beam: Vector3) -> void:
	var side := RIGHT if beam.x > 0.0 else LEFT
	body.aims[side] = beam
	await tick()
	body.press(side, "trigger", true)
	while here.z > beam.z - 4.0:
		body.wish = Vector3(-here.x * 0.3, 0.0, -1.0).normalized()
		body.facing = Vector3(0.0, 0.15, -1.0)
		body.press(side, "grip", player.get_grapple(side).rope_length > 13.0)
		await tick()
	let_go(side)


## The giant in sight and in range that is nearest the gate, or 0.
func _choose_giant() -> int:
	var chosen := 0
	var nearest := INF
	var ids := _gate.giants.get_ids()
	var places := _gate.giants.get_positions()
	for index: int in ids.size():
		var feet := places[index]
		if feet.length() < nearest and feet.distance_to(POST) < HOOK_DISTANCE:
			if is_clear(here + Vector3.UP * 1.4, feet + CHEST):
				chosen = ids[index]
				nearest = feet.length()
	return chosen


func _hold_post() -> void:
	var way := towards(POST)
	body.wish = open_way(way) if way.length() > 1.0 else Vector3.ZERO
	body.facing = way if way.length() > 4.0 else Vector3.FORWARD
	await wait(0.1)


func _attack(giant: int) -> void:
	var give_up := body.seconds + 3.0
	var has_jumped := false
	while _gate.giants.has_enemy(giant) and body.seconds < give_up:
		var chest: Vector3 = _gate.giants.get_enemy(giant).position + CHEST
		var is_hooked := player.get_grapple(LEFT).is_attached()
		body.press(LEFT, "trigger", body.aims[LEFT] != null)
		body.aims[LEFT] = chest
		body.facing = towards(chest)
		body.wish = towards(chest).limit_length(1.0)
		body.press(LEFT, "grip", is_hooked)
		body.is_slashing = towards(chest).length() < 6.0
		if is_hooked and not has_jumped:
			has_jumped = true
			tap("ax_button")
		await tick()
	let_go(LEFT)
	body.is_slashing = false
	await wait(0.1)
