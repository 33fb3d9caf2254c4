extends Node
## Does for an exported game what `--script` does for the editor's binary.


func _ready():
	var tree := get_tree()
	tree.set_script(load(ProjectSettings.get_setting("application/run/benchmark")))
	tree._initialize.call_deferred()
