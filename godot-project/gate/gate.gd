class_name Gate
extends Mode
## Giants walk from the breach to the gate in waves. The player must cut them down first,
## and not be caught.

signal ended(won: bool)

const HORN := preload("../sounds/horn.ogg")
const GATE_HIT := preload("../sounds/gate_hit.ogg")
const ROAR := preload("../sounds/roar.ogg")
const PARRY := preload("../sounds/blade_hit.ogg")
const WIN := preload("../sounds/win.ogg")
const LOSE := preload("../sounds/lose.ogg")
const FULL_HEALTH := 100
const GIANT_DAMAGE := 20
const LIVES := 3
## After a grab, no other counts for this long.
const SAFE_SECONDS := 2.0
## Each sets these properties of a FreerunDifficulty.
const DIFFICULTIES: Dictionary[String, Dictionary] = {
	"Easy": {"waves": 2, "first_wave_size": 2, "size_growth": 1, "spawn_interval": 6.0},
	"Normal": {"waves": 3, "first_wave_size": 3, "size_growth": 2, "spawn_interval": 3.5},
	"Hard": {"waves": 5, "first_wave_size": 5, "size_growth": 2, "spawn_interval": 2.0},
}

## The menu's choices outlast the scene.
static var difficulty := 1
static var walk_seconds := 60.0

var health := FULL_HEALTH
var lives := LIVES
var score := Score.new()

var _safe_seconds_left := 0.0
var _cut_at_the_nape := 0

@onready var giants: FreerunCrowd = $Giants
@onready var waves: FreerunWaveSpawner = $Waves


func _ready() -> void:
	super()
	var routes: FreerunRouteGraph = entity("Routes")
	routes.walker_radius = 1.5
	routes.walker_height = giants.hit_height
	routes.spread = 2.0
	routes.smoothing = 7.0
	giants.spawned.connect(_on_giant_spawned)
	giants.died.connect(_on_giant_died)
	giants.weak_point_hit.connect(_on_nape_cut.unbind(3))
	giants.winding_up.connect(_on_giant_winding_up)
	giants.struck.connect(_on_giant_struck)
	giants.reached_goal.connect(_on_giant_reached_gate)
	waves.wave_started.connect(_on_wave_started)
	waves.finished.connect(_end.bind(true))
	add_bell(entity("bell"), _on_bell_rung)
	_fill_menu()
	_set_health(FULL_HEALTH)


func _physics_process(delta: float) -> void:
	score.advance(delta)
	_safe_seconds_left -= delta
	if waves.is_running():
		var figures := [waves.get_wave(), waves.difficulty.waves, health, lives, score.points]
		var combo := "    Combo ×%d" % score.combo if score.combo > 1 else ""
		game.hud.status = "Wave %d of %d    Gate %d%%    Lives %d    Score %d" % figures + combo


## Begins a new game, in place of any that is running.
func start() -> void:
	giants.clear()
	giants.walk_seconds = walk_seconds
	score = Score.new()
	lives = LIVES
	_set_health(FULL_HEALTH)
	waves.difficulty = FreerunDifficulty.new()
	waves.difficulty.health_growth_percent = 0.0
	var chosen: Dictionary = DIFFICULTIES.values()[difficulty]
	for property: String in chosen:
		waves.difficulty.set(property, chosen[property])
	waves.start()


func _fill_menu() -> void:
	game.add_menu_button("Start a new game", start)
	var names := PackedStringArray(DIFFICULTIES.keys())
	var choice: TabBar = game.menu.add_choice(TAB, "Difficulty", names, difficulty)
	choice.tab_changed.connect(func(index: int) -> void: difficulty = index)
	var slider: HSlider = game.menu.add_slider(TAB, "Giants' walk (s)", 30, 180, 5, walk_seconds)
	slider.value_changed.connect(_on_walk_seconds_changed)


func _on_walk_seconds_changed(seconds: float) -> void:
	walk_seconds = seconds
	giants.walk_seconds = seconds


func _on_bell_rung() -> void:
	if not waves.is_running():
		start()


func _on_wave_started(wave: int, size: int) -> void:
	game.sounds.play(HORN)
	game.hud.announce("Wave %d\n%d giants" % [wave, size])


func _on_giant_spawned(id: int) -> void:
	var feet: Vector3 = giants.get_enemy(id).position
	Rubble.burst(self, feet + Vector3.UP * 2.5, Color("4a3f7a"), Color("8fb35a"))


func _on_nape_cut(id: int) -> void:
	_cut_at_the_nape = id


func _on_giant_winding_up(_id: int, aim: Vector3) -> void:
	game.sounds.play_at(ROAR, aim + Vector3.UP * 2.0, 12.0)


func _on_giant_struck(_id: int, outcome: StringName, point: Vector3) -> void:
	if outcome == &"parried":
		game.sounds.play_at(PARRY, point)
	elif outcome != &"missed" and waves.is_running() and _safe_seconds_left <= 0.0:
		_grab_player(point)


## The player is not shaken or thrown: that would make many sick.
func _grab_player(point: Vector3) -> void:
	lives -= 1
	_safe_seconds_left = SAFE_SECONDS
	game.sounds.play_at(GATE_HIT, point)
	game.hud.announce("Grabbed!\nDuck, step aside or parry")
	for side: int in 2:
		player.get_hand(side).vibrate(1.0, 0.4)
	if lives == 0:
		_end(false)


func _on_giant_died(id: int, feet: Vector3) -> void:
	var from_the_air := player.get_state() != &"grounded"
	var earned := score.add_kill(from_the_air, id == _cut_at_the_nape)
	var where := " at the nape" if id == _cut_at_the_nape else ""
	game.hud.announce("+%d%s%s" % [earned, where, " from the air" if from_the_air else ""], 1.2)
	Rubble.burst(self, feet + Vector3.UP * 2.5, Color("4a3f7a"), Color("ff7a3c"))


func _on_giant_reached_gate(_id: int, feet: Vector3) -> void:
	if not waves.is_running():
		return
	Rubble.burst(self, feet + Vector3.UP * 2.5, Color("4a3f7a"), Color("c9975a"))
	game.sounds.play_at(GATE_HIT, feet, 80.0)
	game.hud.announce("The gate is hit!")
	_set_health(health - GIANT_DAMAGE)
	if health == 0:
		_end(false)


func _set_health(value: int) -> void:
	health = maxi(value, 0)
	($Health as Label3D).text = "%d%%" % health
	entity("gate").visible = health > 0


func _end(won: bool) -> void:
	waves.stop()
	giants.clear()
	game.sounds.play(WIN if won else LOSE)
	var defeat := "The giants have caught you" if lives == 0 else "The gate has fallen"
	var verdict := "The gate holds!" if won else defeat
	game.hud.announce("%s\nScore %d" % [verdict, score.points], 6.0)
	game.hud.status = "Score %d    Strike the bell to play again" % score.points
	ended.emit(won)
