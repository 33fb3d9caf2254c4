class_name WorkshopSounds
extends Node
## Gives the Workshop's mechanisms, sockets and props a voice, from their signals alone.

const TICK := preload("../sounds/step.ogg")
const KNOCK := preload("../sounds/land.ogg")
const CLICK := preload("../sounds/rope_catch.ogg")
const CLANG := preload("../sounds/blade_hit.ogg")
const BANG := preload("../sounds/gate_hit.ogg")
## Props settle for this long at the start, unheard.
const SETTLE_SECONDS := 1.0

var _workshop: Workshop


func _init(workshop: Workshop) -> void:
	_workshop = workshop


func _ready() -> void:
	for node: Node in _workshop.level.get_children() + _workshop.belt.get_children():
		if node is FreerunButton:
			node.pressed.connect(_play.bind(CLICK, node))
			node.released.connect(_play.bind(TICK, node))
		elif node is FreerunHinge or node is FreerunSlider:
			node.min_reached.connect(_play.bind(KNOCK, node))
			node.max_reached.connect(_play.bind(KNOCK, node))
			node.detent_reached.connect(_play.bind(CLICK, node).unbind(1))
		elif node is FreerunSocket:
			node.inserted.connect(_play.bind(CLICK, node).unbind(1))
			node.removed.connect(_play.bind(TICK, node).unbind(1))
		elif node is RigidBody3D:
			node.contact_monitor = true
			node.max_contacts_reported = 1
			node.body_entered.connect(
				_play.bind(CLANG if node.mass > 10.0 else TICK, node).unbind(1)
			)
	_workshop.pistol.fired.connect(_on_shot)


func _play(sound: AudioStream, source: Node3D) -> void:
	if _workshop.seconds > SETTLE_SECONDS and source.is_inside_tree():
		_workshop.game.sounds.play_at(sound, source.global_position, 1.5)


func _on_shot(target: Node3D, point: Vector3) -> void:
	_play(BANG, _workshop.pistol)
	if target:
		_workshop.game.sounds.play_at(CLANG if target is RigidBody3D else TICK, point)
