class_name Sounds
extends Node3D
## Plays short sounds on a fixed number of voices.

const VOICES := 12
const MIXER_MILLISECONDS := 250

var _voices: Array[AudioStreamPlayer3D] = []
var _next := 0
var _everywhere := AudioStreamPlayer.new()


func _ready() -> void:
	add_child(_everywhere)
	_everywhere.volume_db = -5.0
	for index: int in VOICES:
		var voice := AudioStreamPlayer3D.new()
		voice.max_db = 0.0
		_voices.append(voice)
		add_child(voice)
	# Only runs without a sound device, such as tests, go fast enough to need it.
	set_process(AudioServer.get_driver_name() == "Dummy")


## Waits for a mix that is under way. Godot frees a sound's old volumes two frames after they
## change, and crashes if the mixer's thread has not finished reading them by then.
func _process(_delta: float) -> void:
	AudioServer.lock()
	AudioServer.unlock()


## Godot reports sounds that still play at exit as leaks, so each is stopped, and the mixer is given
## time to drop it.
func _exit_tree() -> void:
	for voice: Node in get_parent().find_children("*", "", true, false):
		if voice is AudioStreamPlayer or voice is AudioStreamPlayer3D:
			voice.stop()
	OS.delay_msec(MIXER_MILLISECONDS)


## Plays a fanfare or a chime, which comes from no place.
func play(stream: AudioStream) -> void:
	_everywhere.stream = stream
	_everywhere.play()


## `reach` is the distance in metres at which the sound is still at full volume.
func play_at(stream: AudioStream, place: Vector3, reach: float = 3.0) -> void:
	var voice := _voices[_next]
	_next = (_next + 1) % VOICES
	voice.stream = stream
	voice.global_position = place
	voice.unit_size = reach
	voice.pitch_scale = randf_range(0.9, 1.1)
	voice.play()
