extends StaticBody3D
## Publishes jog commands for the robot arm's gateway, and shows what that reports.
## It connects when its Link key is pressed, or with `-- --broker[=HOST[:PORT]]`.

const Arguments := preload("arguments.gd")
const ModelArm := preload("model_arm.gd")
const SILENCE_SECONDS := 1.0
const NOTE_SECONDS := 3.0
const LONGEST_NOTE := 84

## The gateway's `--topic`.
@export var topic := "freerun/arm"

var _pose_text := ""
var _pose_age := INF
var _note := ""
var _note_age := INF

@onready var _mqtt: FreerunMqtt = $Mqtt
@onready var _arm: ModelArm = $Arm
@onready var _screen: Label3D = $Screen/Text


func _ready() -> void:
	var broker := Arguments.value_of("broker", _mqtt.host)
	if broker:
		_mqtt.host = Arguments.host_in(broker)
		_mqtt.port = Arguments.port_in(broker, _mqtt.port)
		_mqtt.enabled = true
	_mqtt.subscribe(topic + "/pose")
	_mqtt.subscribe(topic + "/refused")
	_mqtt.subscribe(topic + "/message")


func _process(delta: float) -> void:
	_pose_age += delta
	_note_age += delta
	_screen.text = _status() + ("\n" + _note if _note_age < NOTE_SECONDS else "")


func _status() -> String:
	if not _mqtt.enabled:
		return "Robot arm\nPress Link to connect"
	if not _mqtt.is_connected_to_broker():
		return "No MQTT broker at %s" % _mqtt.host
	return _pose_text if _pose_age < SILENCE_SECONDS else "No word from the arm's gateway"


func _on_key_pressed(key: String) -> void:
	if key == "link":
		_mqtt.enabled = not _mqtt.enabled
	elif not _mqtt.publish(topic + "/jog", key):
		_show_note("Not sent")


func _on_message_received(from: String, payload: PackedByteArray, retained: bool) -> void:
	var json := JSON.new()
	if retained or json.parse(payload.get_string_from_utf8()) != OK or json.data is not Dictionary:
		return
	var news: Dictionary = json.data
	if from == topic + "/pose":
		_show_pose(news)
	elif from == topic + "/refused":
		_show_note("Refused: %s" % [news.get("reason", "")])
	elif from == topic + "/message" and not is_same(news.get("level"), "info"):
		var words := [news.get("code"), news.get("text")].filter(_is_text)
		_show_note("Arm: " + " ".join(words))


func _show_pose(pose: Dictionary) -> void:
	var at: Array = pose.position if pose.get("position") is Array else []
	if at.size() != 3 or not at.all(_is_coordinate):
		return
	_arm.target = ModelArm.from_base_frame(at[0], at[1], at[2])
	_arm.closed = is_same(pose.get("closed"), true)
	var mode := "Dry run" if is_same(pose.get("dry_run"), true) else "LIVE ARM"
	_pose_text = "%s\nx %.2f   y %.2f   z %.2f" % ([mode] + at)
	_pose_age = 0.0


func _is_coordinate(value: Variant) -> bool:
	return value is float and absf(value) < 2.0


func _is_text(value: Variant) -> bool:
	return value is String


func _show_note(text: String) -> void:
	_note = text.left(LONGEST_NOTE)
	_note_age = 0.0
