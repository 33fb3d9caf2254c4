class_name Score
## The Gate's points. Kills in quick succession make a combo, which multiplies them.

const KILL_POINTS := 100
const AIR_FACTOR := 2
const NAPE_FACTOR := 3
const COMBO_SECONDS := 8.0
const LONGEST_COMBO := 5

var points := 0
var combo := 0
var kills := 0
var air_kills := 0

var _combo_seconds_left := 0.0


func advance(seconds: float) -> void:
	_combo_seconds_left -= seconds
	if _combo_seconds_left <= 0.0:
		combo = 0


## Returns the points that the kill earned.
func add_kill(from_the_air: bool, at_the_nape: bool = false) -> int:
	kills += 1
	air_kills += int(from_the_air)
	combo = mini(combo + 1, LONGEST_COMBO)
	_combo_seconds_left = COMBO_SECONDS
	var earned := KILL_POINTS * combo * (AIR_FACTOR if from_the_air else 1)
	earned *= NAPE_FACTOR if at_the_nape else 1
	points += earned
	return earned
