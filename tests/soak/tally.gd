extends RefCounted
## Counts what really happens, since a soak that never swims says nothing of swimming.

const Headset = preload("headset.gd")

## A run of this many seconds must have seen everything.
const LONG_RUN := 3600.0
const STATES: Array[StringName] = [
	&"grounded",
	&"airborne",
	&"wall_run",
	&"wall_slide",
	&"stomp",
	&"swing",
	&"climb",
	&"slide",
	&"zipline",
	&"swim",
	&"glide",
	&"seated",
	&"external",
	&"jetpack",
]
## Each of these counts ticks, as the states and levels do.
const SITUATIONS: Array[StringName] = [
	&"mantle", &"tilted", &"weightless", &"on_platform", &"time_stopped", &"time_slow", &"time_fast"
]
## Each of these counts times, as the tracking faults do.
const EVENTS: Array[StringName] = [
	&"grabs", &"throws", &"crowd_strikes", &"walker_strikes", &"crowd_hit", &"walker_hit"
]

var _counts: Dictionary[StringName, int] = {}


func _init(levels: Array[StringName]) -> void:
	for what: StringName in levels + STATES + SITUATIONS + EVENTS + Headset.FAULTS:
		_counts[what] = 0


func add(what: StringName, count := 1) -> void:
	_counts[what] += count


## What is wrong with a run of `seconds`, or "".
func fault(seconds: float) -> String:
	var never := PackedStringArray()
	for what in _counts:
		if _counts[what] == 0:
			never.append(what)
	return "never saw " + ", ".join(never) if never and seconds >= LONG_RUN else ""


func _to_string() -> String:
	var parts := PackedStringArray()
	for what in _counts:
		var is_timed := what not in EVENTS and what not in Headset.FAULTS
		var seconds := float(_counts[what]) / Engine.physics_ticks_per_second
		parts.append("%s %.1f s" % [what, seconds] if is_timed else "%s %d" % [what, _counts[what]])
	return ", ".join(parts)
