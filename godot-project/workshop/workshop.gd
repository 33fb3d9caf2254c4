class_name Workshop
extends Mode
## Four jobs for the hands unlock a strongroom, whose cup belongs on the plinth.

signal won

const BELT := preload("belt.tscn")
const CHIME := preload("../sounds/chime.ogg")
const PEAL := preload("../sounds/bell.ogg")
const WIN := preload("../sounds/win.ogg")
const JOBS: Array[String] = ["Holster", "Shoot", "Throw", "Carry"]
## A ball counts if it leaves the hand this many metres from the tub.
const SHORTEST_THROW := 2.0
## A ball that has been let go is back on its table after this long.
const BALL_SECONDS := 4.0
## A prop that has fallen below this height is lost, and is put back.
const SEA_LEVEL := -9.0

var belt: Node3D
var jobs_left := JOBS.duplicate()
var has_won := false
var seconds := 0.0

var _homes: Dictionary[RigidBody3D, Transform3D] = {}
## The seconds since each ball was let go, and the balls that were far enough from the tub then.
var _flights: Dictionary[RigidBody3D, float] = {}
var _fair_throws: Array[RigidBody3D] = []
var _unhit: Array[Node] = []
var _swords: Array[PackedScene] = []

@onready var pistol: Pistol = $Pistol
@onready var targets := level.find_children("target_*", "FreerunHinge", false)


func _ready() -> void:
	super()
	# It lies on its side in the drawer.
	pistol.global_transform = entity("pistol").global_transform
	pistol.rotate_object_local(Vector3.UP, PI / 2.0)
	pistol.rotate_object_local(Vector3.FORWARD, PI / 2.0)
	for prop: RigidBody3D in level.find_children("*", "RigidBody3D", false) + [pistol]:
		_homes[prop] = prop.global_transform
	belt = BELT.instantiate()
	player.get_node("%Torso").add_child(belt)
	for side: int in 2:
		_swords.append(player.get_hand(side).held_scene)
		player.get_hand(side).held_scene = null
	_connect_jobs()
	_connect_strongroom()
	add_child(WorkshopSounds.new(self))
	game.add_menu_button("Restart", game.go_to.bind("workshop"))
	_show_progress()


## The player goes on to the next mode, with swords and with no belt.
func _exit_tree() -> void:
	belt.queue_free()
	for side: int in 2:
		if player.get_hand(side):
			player.get_hand(side).held_scene = _swords[side]


func _physics_process(delta: float) -> void:
	seconds += delta
	for ball: RigidBody3D in _flights.keys():
		_flights[ball] += delta
		if _flights[ball] > BALL_SECONDS:
			_put_back(ball)
	for prop: RigidBody3D in _homes:
		if prop.global_position.y < SEA_LEVEL and not _is_on_the_player(prop):
			_put_back(prop)


func _connect_jobs() -> void:
	for holster: FreerunSocket in belt.find_children("*", "FreerunSocket"):
		holster.inserted.connect(_on_holstered)
	_unhit = targets.duplicate()
	(entity("lever") as FreerunHinge).max_reached.connect(_raise_targets)
	pistol.fired.connect(_on_shot.unbind(1))
	for side: int in 2:
		player.get_hand(side).grabbed.connect(_on_grabbed)
		player.get_hand(side).dropped.connect(_on_dropped)
	(entity("tub") as Area3D).body_entered.connect(_on_tub_entered)
	(entity("scales") as FreerunButton).pressed.connect(_on_scales_pressed)


func _connect_strongroom() -> void:
	var wheel: FreerunHinge = entity("wheel")
	wheel.value_changed.connect(_wind_portcullis.unbind(1))
	(entity("plinth") as FreerunSocket).inserted.connect(_win.unbind(1))


func _on_holstered(item: RigidBody3D) -> void:
	if item == pistol:
		_finish("Holster")


func _raise_targets() -> void:
	for target: FreerunHinge in targets:
		target.move_to(0.0)


func _on_shot(body: Node3D) -> void:
	var target := body.get_parent() as FreerunHinge if body else null
	if target in targets and target.get_ratio() < 0.5:
		target.move_to(target.max_value)
		_unhit.erase(target)
		if _unhit.is_empty():
			_finish("Shoot")


func _on_grabbed(body: RigidBody3D) -> void:
	_flights.erase(body)
	_fair_throws.erase(body)


func _on_dropped(body: RigidBody3D) -> void:
	if body and body.name.begins_with("ball_") and not _is_on_the_player(body):
		_flights[body] = 0.0
		if body.global_position.distance_to(entity("tub").global_position) > SHORTEST_THROW:
			_fair_throws.append(body)


func _on_tub_entered(body: Node3D) -> void:
	if body is RigidBody3D and body in _fair_throws:
		_finish("Throw")
	elif body.name.begins_with("ball_") and "Throw" in jobs_left:
		game.hud.announce("Throw it from the table")


## A hand can push harder than the anvil weighs.
func _on_scales_pressed() -> void:
	if entity("anvil").global_position.distance_to(entity("scales").global_position) < 0.7:
		_finish("Carry")


func _finish(job: String) -> void:
	if job not in jobs_left:
		return
	jobs_left.erase(job)
	_show_progress()
	game.sounds.play(CHIME if jobs_left else PEAL)
	game.hud.announce(job + ": done" if jobs_left else "The strongroom is unlocked")
	for lock: String in ["wheel", "door"]:
		(entity(lock) as FreerunHinge).locked = not jobs_left.is_empty()


func _show_progress() -> void:
	for index: int in JOBS.size():
		entity("lamp_%d" % (index + 1)).visible = JOBS[index] not in jobs_left
	game.hud.status = "To do:    " + "    ".join(jobs_left) if jobs_left else "Fetch the cup"


func _wind_portcullis() -> void:
	var portcullis: FreerunSlider = entity("portcullis")
	portcullis.move_to((entity("wheel") as FreerunHinge).get_ratio() * portcullis.max_value)


func _win() -> void:
	if has_won or jobs_left:
		return
	has_won = true
	game.sounds.play(WIN)
	game.hud.status = "Won in %d s" % seconds
	game.hud.announce("The cup is yours!", 5.0)
	Rubble.burst(self, entity("plinth").global_position + Vector3.UP * 6.0, Color.GOLD, Color.WHITE)
	won.emit()


func _is_on_the_player(prop: RigidBody3D) -> bool:
	var held := [player.get_hand(0).get_grabbed(), player.get_hand(1).get_grabbed()]
	return prop in held or belt.is_ancestor_of(prop)


func _put_back(prop: RigidBody3D) -> void:
	_on_grabbed(prop)
	prop.global_transform = _homes[prop]
	prop.linear_velocity = Vector3.ZERO
	prop.angular_velocity = Vector3.ZERO
