extends Autopilot
## Does the four jobs with shaking hands, opens the strongroom, and carries its cup to the plinth.

const REST := SyntheticPlayer.HAND_AT_REST
const GRAVITY := Vector3.DOWN * 9.8
## How long a ball is to fly, and how long the arm swings to throw it.
const FLIGHT_SECONDS := 0.75
const SWING_SECONDS := 0.26

var _workshop: Workshop
var _shots := 0
var _throws := 0


func _play() -> void:
	_workshop = game.mode
	body.has_stiff_wrists = true
	body.tremor = 0.001
	for stage: Callable in [_holster, _shoot, _throw, _carry, _wind, _open, _fetch]:
		begin(stage.get_method().trim_prefix("_"), 25.0)
		await stage.call()
	var figures := [_workshop.seconds, _shots, _throws]
	end(_workshop.has_won, "the cup placed after %.0f s, with %d shots and %d throws" % figures)


func _holster() -> void:
	var drawer: FreerunSlider = _workshop.entity("drawer")
	var handle := drawer.global_position + Vector3(0.34, 0.0, 0.0)
	await _walk(Vector3(-2.0, 0.0, -2.0), Vector3.LEFT)
	await _walk(handle + Vector3.RIGHT * 0.8, Vector3.LEFT)
	await _take(RIGHT, handle, drawer.get_body())
	await _move(RIGHT, handle + drawer.axis * drawer.max_value, 0.6)
	await _release(RIGHT)
	await _take(RIGHT, _workshop.pistol.global_position + Vector3.UP * 0.04, _workshop.pistol)
	await _move(RIGHT, _workshop.pistol.global_position + Vector3.UP * 0.35, 0.3)
	await _walk(here + Vector3.RIGHT * 0.6, Vector3.LEFT)
	await _move(RIGHT, _holster_place(), 0.5)
	await _release(RIGHT)
	await _until_done("Holster")


func _shoot() -> void:
	var lever: FreerunHinge = _workshop.entity("lever")
	var arm := Vector3(-0.18, 0.38, 0.0)
	await _walk(Vector3(-5.0, 0.0, -6.5), Vector3.FORWARD)
	await _walk(lever.global_position + Vector3(0.7, 0.0, -0.2), Vector3.LEFT)
	await _take(LEFT, lever.global_position + arm, lever.get_body())
	await _turn(LEFT, lever, arm, lever.max_value + 5.0, 0.6)
	await _release(LEFT)
	await _walk(here + Vector3.FORWARD * 1.2, Vector3.LEFT)
	await _take(RIGHT, _holster_place(), _workshop.pistol)
	await _rest(RIGHT)
	for target: FreerunHinge in _workshop.targets:
		while target.get_ratio() < 0.5:
			body.aims[RIGHT] = target.global_position + Vector3.UP * 0.3
			await wait(0.4)
			_shots += 1
			await tap("trigger")
			await wait(0.4)
	body.aims[RIGHT] = null
	await _move(RIGHT, _holster_place(), 0.5)
	await _release(RIGHT)
	await _until_done("Shoot")


func _throw() -> void:
	var button := _workshop.entity("button").global_position
	await _walk(Vector3(0.0, 0.0, -8.0), Vector3.RIGHT)
	await _walk(Vector3(2.0, 0.0, -6.0), Vector3.RIGHT)
	await _walk(Vector3(2.5, 0.0, -3.3), Vector3.RIGHT)
	for height: float in [0.2, 0.02, 0.2]:
		await _move(RIGHT, button + Vector3.UP * height, 0.3)
	var tub := _workshop.entity("tub").global_position + Vector3.UP * 0.5
	while "Throw" in _workshop.jobs_left:
		var ball: RigidBody3D = _workshop.entity("ball_%d" % (_throws % 3 + 1))
		await _move(RIGHT, ball.global_position + Vector3.UP * 0.25, 0.3)
		await _take(RIGHT, ball.global_position + Vector3.UP * 0.08, ball)
		var from := here + Vector3(0.45, 1.55, 0.25)
		var velocity := (tub - from) / FLIGHT_SECONDS - GRAVITY * FLIGHT_SECONDS / 2.0
		var swing := velocity * SWING_SECONDS / PI
		await _move(RIGHT, ball.global_position + Vector3.UP * 0.3, 0.2)
		await _move(RIGHT, from - swing, 0.4)
		get_tree().create_timer(SWING_SECONDS / 2.0).timeout.connect(let_go.bind(RIGHT))
		await _move(RIGHT, from + swing, SWING_SECONDS)
		_throws += 1
		await _rest(RIGHT)
		await wait(FLIGHT_SECONDS)


func _carry() -> void:
	var anvil: RigidBody3D = _workshop.entity("anvil")
	await _walk(Vector3(2.2, 0.0, -7.0), Vector3.FORWARD)
	await _walk(anvil.global_position + Vector3.LEFT * 0.8, Vector3.RIGHT)
	await _take(LEFT, anvil.global_position + Vector3(-0.03, 0.17, -0.2), anvil)
	await _take(RIGHT, anvil.global_position + Vector3(-0.03, 0.17, 0.1), anvil)
	await _raise_both(0.3)
	await _walk(
		_workshop.entity("scales").global_position + Vector3.LEFT * 0.85, Vector3.RIGHT, 0.4
	)
	await _raise_both(-0.3)
	let_go(LEFT)
	await _release(RIGHT)
	await _rest(LEFT)
	await _until_done("Carry")


func _wind() -> void:
	var wheel: FreerunHinge = _workshop.entity("wheel")
	var arm := Vector3(0.0, 0.265, 0.12)
	await _walk(wheel.global_position + Vector3.BACK * 0.7, Vector3.FORWARD)
	await _take(RIGHT, wheel.global_position + arm, wheel.get_body())
	await _turn(RIGHT, wheel, arm, wheel.max_value, 3.0)
	await _release(RIGHT)
	while (_workshop.entity("portcullis") as FreerunSlider).get_ratio() < 0.95:
		await tick()


func _open() -> void:
	var door: FreerunHinge = _workshop.entity("door")
	var arm := Vector3(1.09, 0.15, 0.15)
	await _walk(Vector3(0.0, 0.0, -12.4), Vector3.FORWARD)
	await _walk(Vector3(0.0, 0.0, -13.15), Vector3.FORWARD)
	await _take(RIGHT, door.global_position + arm, door.get_body())
	await _turn(RIGHT, door, arm, 25.0, 0.5)
	await _release(RIGHT)


func _fetch() -> void:
	var cup: RigidBody3D = _workshop.entity("cup")
	var plinth := _workshop.entity("plinth").global_position
	await _walk(cup.global_position + Vector3(0.0, 0.0, 0.9), Vector3.FORWARD, 0.5)
	await _take(RIGHT, cup.global_position + Vector3(0.03, -0.04, 0.04), cup)
	await _rest(RIGHT)
	await _walk(Vector3(0.1, 0.0, -14.6), Vector3.BACK, 0.5)
	await _walk(plinth + Vector3.FORWARD * 0.75, Vector3.BACK)
	await _move(RIGHT, plinth + Vector3.UP * 0.05, 0.5)
	await _release(RIGHT)


func _holster_place() -> Vector3:
	return (_workshop.belt.get_node("Right") as Node3D).global_position


## Goes to `point`, slowing as it nears, and ends up facing that way.
func _walk(point: Vector3, facing: Vector3, effort: float = 1.0) -> void:
	body.facing = facing
	while towards(point).length() > 0.1:
		body.wish = towards(point).normalized() * clampf(towards(point).length(), 0.3, effort)
		await tick()
	body.wish = Vector3.ZERO
	await wait(0.4)


## Moves a hand along `path`, which takes 0 to 1 and gives the hand's reach. It eases in and out.
func _follow(side: int, path: Callable, seconds: float) -> void:
	var start := body.seconds
	while body.seconds < start + seconds:
		await tick()
		body.reaches[side] = path.call(
			0.5 - 0.5 * cos(PI * minf((body.seconds - start) / seconds, 1.0))
		)


func _reach(side: int, reach: Vector3, seconds: float) -> void:
	var from := body.reaches[side]
	await _follow(side, func(share: float) -> Vector3: return from.lerp(reach, share), seconds)


func _move(side: int, point: Vector3, seconds: float) -> void:
	await _reach(side, body.reach_to(side, point), seconds)


func _rest(side: int) -> void:
	await _reach(side, REST, 0.35)


## Takes a hand round a hinge's axis. `arm` is from the hinge to where the hand starts.
func _turn(side: int, hinge: FreerunHinge, arm: Vector3, degrees: float, seconds: float) -> void:
	var path := func(share: float) -> Vector3:
		var turned := arm.rotated(hinge.axis, deg_to_rad(degrees * share))
		return body.reach_to(side, hinge.global_position + turned)
	await _follow(side, path, seconds)


func _raise_both(height: float) -> void:
	_reach(LEFT, body.reaches[LEFT] + Vector3.UP * height, 0.7)
	await _reach(RIGHT, body.reaches[RIGHT] + Vector3.UP * height, 0.7)
	await wait(0.2)


func _take(side: int, point: Vector3, wanted: RigidBody3D) -> void:
	await _move(side, point, 0.5)
	body.press(side, "grip", true)
	await wait(0.2)
	if player.get_hand(side).get_grabbed() != wanted:
		end(false, "its hand did not get %s" % wanted.get_path())


func _release(side: int) -> void:
	await wait(0.1)
	let_go(side)
	await wait(0.1)
	await _rest(side)


func _until_done(job: String) -> void:
	while job in _workshop.jobs_left:
		await tick()
