extends RefCounted
## Judges whether the process has grown since this was made.

const MOST_GROWTH_KB := 8192

var _kb := _kb_in_use()
var _objects := _object_count()


## What is wrong, or "".
func fault() -> String:
	var has_grown := _object_count() > _objects or _kb_in_use() > _kb + MOST_GROWTH_KB
	return "memory grew: %s" % self if has_grown else ""


func _to_string() -> String:
	return "%d kB (was %d), %d objects (was %d)" % [_kb_in_use(), _kb, _object_count(), _objects]


## Rust's heap shows only in the size of the process, which Linux tells.
static func _kb_in_use() -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("RssAnon:"):
			return line.to_int()
	return OS.get_static_memory_usage() >> 10


static func _object_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))
