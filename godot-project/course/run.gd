class_name Run
## One attempt at a time trial: its time, and where the head and hands were.

const SAMPLES_PER_SECOND := 15.0
## Samples stop after ten minutes, so that an idle player does not fill the memory.
const MOST_SAMPLES := 9000
## The head, the left hand and the right.
const PARTS := 3
## Further apart than this many metres, two samples are either side of a respawn.
const LONGEST_STRIDE := 4.0

var seconds := 0.0
## PARTS poses for each sample.
var poses: Array[Transform3D] = []


func record(delta: float, player: FreerunPlayer) -> void:
	seconds += delta
	while _sample_count() <= seconds * SAMPLES_PER_SECOND and _sample_count() < MOST_SAMPLES:
		poses.append(player.get_head_transform())
		poses.append(player.get_hand(0).global_transform)
		poses.append(player.get_hand(1).global_transform)


func pose_at(time: float, part: int) -> Transform3D:
	var last := _sample_count() - 1
	var sample := clampf(time * SAMPLES_PER_SECOND, 0.0, last)
	var from := poses[floori(sample) * PARTS + part]
	var to := poses[ceili(sample) * PARTS + part]
	if from.origin.distance_to(to.origin) > LONGEST_STRIDE:
		return from
	return from.interpolate_with(to, sample - floorf(sample))


func _sample_count() -> int:
	@warning_ignore("integer_division")
	return poses.size() / PARTS
