class_name Mode
extends Node3D
## What the hub and the modes share. A map's entities are children of `level`, by targetname.

## The title of the game's own tab in the menu.
const TAB := "Game"
const SIGNBOARD := preload("signboard.tscn")
const BELL := preload("bell.tscn")

@export var level: Node3D

## Set before the mode enters the tree.
var game: Game
var player: FreerunPlayer:
	get:
		return game.player


func _ready() -> void:
	for marker: Node in level.get_children():
		if marker.has_meta("title"):
			var board := add_signboard(marker, marker.get_meta("title"))
			board.explain(marker.get_meta("headset", ""), marker.get_meta("keyboard", ""))


func go_to_start() -> void:
	var start: Node3D = get_tree().get_first_node_in_group("freerun_player_starts")
	player.set_respawn_point(start.global_transform)
	player.respawn()


func entity(targetname: String) -> Node3D:
	return level.get_node(targetname)


func add_signboard(marker: Node3D, title: String) -> Signboard:
	var board: Signboard = SIGNBOARD.instantiate()
	board.title = title
	board.settings = player.settings
	marker.add_child(board)
	return board


func add_bell(marker: Node3D, action: Callable) -> void:
	var bell: Bell = BELL.instantiate()
	bell.rung.connect(action)
	marker.add_child(bell)
