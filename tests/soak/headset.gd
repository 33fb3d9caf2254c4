extends "res://tests/fixtures/xr/devices.gd"
## Trackers that now and then go wrong, as real ones do.

signal went_wrong(fault: StringName)
signal recentered

const FAULTS: Array[StringName] = [&"lost", &"guessed", &"jumping", &"frozen", &"nan", &"recenter"]
const HIGH := XRPose.XR_TRACKING_CONFIDENCE_HIGH
const LOW := XRPose.XR_TRACKING_CONFIDENCE_LOW
const LONGEST_CALM := 600
## A recentre's jump of poses comes in the middle of this many ticks, and its event in any of them.
const RECENTER_TICKS := 30

var _random: RandomNumberGenerator
var _trackers: Array[XRPositionalTracker] = [head, hands[0], hands[1]]
## Where the runtime has put the room.
var _space := Transform3D()
var _fault := &""
## One bit for each tracker that has the fault.
var _faulty := 0
var _ticks_left := 0
var _event_tick := 0


func _init(random: RandomNumberGenerator) -> void:
	super()
	_random = random
	_ticks_left = random.randi_range(1, LONGEST_CALM)


## Gives this tick's true poses of the head, the left hand and the right.
func track(poses: Array[Transform3D]) -> void:
	_ticks_left -= 1
	if _ticks_left == 0:
		_change_fault()
	if _fault == &"recenter":
		_recenter()
	for part in 3:
		# With no grip or aim pose, the default one serves for both.
		if _faulty & (1 << part):
			_track_badly(_trackers[part], _space * poses[part])
		else:
			_set_pose(_trackers[part], _space * poses[part], HIGH)


func _change_fault() -> void:
	_fault = &"" if _fault else FAULTS[_random.randi() % FAULTS.size()]
	_faulty = 0
	if not _fault:
		_ticks_left = _random.randi_range(1, LONGEST_CALM)
		return
	if _fault == &"recenter":
		_ticks_left = RECENTER_TICKS
		_event_tick = _random.randi_range(1, RECENTER_TICKS)
	else:
		_ticks_left = 1 + int(pow(_random.randf(), 2.0) * 180.0)
		_faulty = _random.randi_range(1, 7)
	went_wrong.emit(_fault)


func _recenter() -> void:
	if _ticks_left * 2 == RECENTER_TICKS:
		_space = Transform3D(
			Basis(Vector3.UP, _random.randf() * TAU), _offset(2.0).slide(Vector3.UP)
		)
	if _ticks_left == _event_tick:
		recentered.emit()


func _track_badly(tracker: XRPositionalTracker, pose: Transform3D) -> void:
	match _fault:
		&"lost":
			if tracker.has_pose(&"default"):
				tracker.invalidate_pose(&"default")
		&"guessed":
			_set_pose(tracker, pose.translated(_offset(0.05)), LOW)
		&"jumping":
			var leap := _offset(0.1 * pow(100.0, _random.randf()))
			_set_pose(tracker, pose.translated(leap) if _random.randf() < 0.2 else pose, HIGH)
		&"nan":
			var number := NAN if _random.randf() < 0.7 else INF
			if _random.randf() < 0.5:
				pose.origin[_random.randi() % 3] = number
			else:
				pose.basis *= number
			_set_pose(tracker, pose, HIGH)


func _set_pose(
	tracker: XRPositionalTracker, pose: Transform3D, confidence: XRPose.TrackingConfidence
) -> void:
	tracker.set_pose(&"default", pose, Vector3.ZERO, Vector3.ZERO, confidence)


func _offset(size: float) -> Vector3:
	return Vector3(_random.randfn(), _random.randfn(), _random.randfn()).normalized() * size
