extends Logger
## Notices the first error in the log, a panic included, so that its round and tick can be named.

var first := ""


func _log_error(
	_function: String,
	_file: String,
	_line: int,
	code: String,
	rationale: String,
	_notify: bool,
	type: int,
	_backtraces: Array[ScriptBacktrace]
) -> void:
	var text := rationale if rationale else code
	if type != ERROR_TYPE_WARNING and not first and not "Jolt Physics job system" in text:
		first = text
