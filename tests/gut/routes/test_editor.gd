extends GutTest
## Runs the editor once, on a scratch project in which designer.gd draws routes with the mouse.

const FIXTURES = "res://tests/fixtures/routes"
const ADDON = "addons/freerun"
const PROJECT = "user://route_editor"
const WHOLE = "Node1>Node2,Node4*3 Node2>Node3 Node3> Node4>Node3"

var seen := {}
var output := []


func before_all():
	copy(FIXTURES + "/editor_project", PROJECT)
	copy("res://" + ADDON, PROJECT.path_join(ADDON))
	DirAccess.copy_absolute(FIXTURES + "/faults.map", PROJECT + "/faults.map")
	var extension := "/%s/freerun.gdextension" % ADDON
	var libraries := ProjectSettings.globalize_path("res://%s/bin/" % ADDON)
	var text := FileAccess.get_file_as_string("res:/" + extension)
	write(PROJECT + extension, text.replace('"bin/', '"' + libraries))
	write(PROJECT + "/.godot/extension_list.cfg", "res:/%s\n" % extension)
	var arguments := ["--headless", "--editor", "--fixed-fps", "60", "--quit-after", "5000"]
	arguments += ["--path", ProjectSettings.globalize_path(PROJECT)]
	OS.execute(OS.get_executable_path(), arguments, output, true)
	if FileAccess.file_exists(PROJECT + "/seen.json"):
		seen = JSON.parse_string(FileAccess.get_file_as_string(PROJECT + "/seen.json"))


func copy(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	for file in DirAccess.get_files_at(from):
		DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
	for folder in DirAccess.get_directories_at(from):
		if folder != "bin":
			copy(from.path_join(folder), to.path_join(folder))


func write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func test_the_editor_logs_no_error():
	for word in ["ERROR", "panic", "crashed"]:
		assert_false(word in output[0], output[0])
	assert_false(seen.is_empty())


func test_the_toolbar_comes_with_the_graph():
	assert_eq([seen.toolbar_unselected, seen.toolbar_selected], [false, true])


func test_clicks_add_a_chain_on_the_ground():
	assert_eq(seen.added.links, "Node1>Node2 Node2>Node3 Node3>")
	assert_lt(seen.ground_hit, 0.05)
	assert_eq(seen.orphan.links, "Node1>Node2 Node2>Node3 Node3> Node4>")


func test_a_drag_links_once_and_a_split_keeps_the_weight():
	assert_eq(seen.dead_end.links, "Node1>Node2,Node4 Node2>Node3 Node3> Node4>")
	assert_eq(seen.split.links, "Node1>Node2,Node5*3 Node2>Node3 Node3> Node4>Node3 Node5>Node4")


func test_a_handle_is_dragged_and_undone():
	assert_eq(seen.clicked, ["Node2"])
	assert_lt(seen.handle_miss, 0.05)
	assert_gt(seen.handle_turn, 0.98)
	assert_lt(seen.handle_undone_miss, 0.001)


func test_the_ends_of_a_zipline_and_a_bar_are_dragged_and_undone():
	assert_eq(seen.end, str([Vector3(1, -2, -12), Vector3(0, -2, -12)]))
	assert_eq(seen.length, str([4.0, 2.0]))


func test_clicks_unlink_and_delete_and_the_route_stays_whole():
	assert_string_contains(seen.cycle.links, "Node3>Node2")
	assert_eq(seen.unlinked.links, seen.split.links)
	assert_eq(seen.deleted.links, WHOLE)


func test_each_edit_is_one_step_of_undo():
	assert_eq(seen.delete_undone.links, seen.split.links)
	assert_eq(seen.steps, 16.0)
	assert_eq(seen.all_undone.links, "")
	assert_eq(seen.all_redone.links, WHOLE)
	assert_eq(seen.saved, WHOLE)


func test_warnings_come_and_go_and_name_the_node():
	assert_string_contains(seen.empty.warnings.Routes, "has no nodes")
	assert_string_contains(seen.added.warnings.Node1, "`Node1` reaches no goal")
	assert_string_contains(seen.orphan.warnings.Node4, "`Node4` is an orphan")
	assert_eq(seen.orphan.warnings.keys(), ["Node4", "Routes"])
	assert_string_contains(seen.dead_end.warnings.Node4, "`Node4` is a dead end")
	assert_eq(seen.split.warnings, {})
	assert_string_contains(seen.cycle.warnings.Node2, "`Node2`, `Node3` form a cycle")
	assert_eq(seen.all_redone.warnings, {})


func test_moving_a_wall_blocks_and_frees_an_edge():
	assert_string_contains(seen.blocked.warnings.Node4, "from `Node4` to `Node3` is blocked")
	assert_does_not_have(seen.unblocked.warnings, "Node4")


func test_a_maps_routes_are_shown_but_not_edited():
	assert_true(seen.map_tools_disabled)
	assert_eq(seen.map_gizmos, 1.0)
	for fault in ["Duplicate name", "is unreachable", "is blocked"]:
		assert_string_contains(seen.map.warnings.Crowd, fault)
