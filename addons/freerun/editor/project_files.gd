@tool
extends RefCounted
## Lists the edited project's files.


## Those that the editor knows of.
static func with_extensions(extensions: PackedStringArray) -> PackedStringArray:
	var found := PackedStringArray()
	for folder: EditorFileSystemDirectory in _folders():
		for index: int in folder.get_file_count():
			if folder.get_file(index).get_extension().to_lower() in extensions:
				found.append(folder.get_file_path(index))
	return found


## Each WAD and palette, with the time of its last change. The editor does not list these.
static func wad_times() -> Dictionary[String, int]:
	var times: Dictionary[String, int] = {}
	for folder: EditorFileSystemDirectory in _folders():
		# It may have been deleted since the editor's last scan.
		var directory := DirAccess.open(folder.get_path())
		for file: String in directory.get_files() if directory != null else PackedStringArray():
			if file.get_extension().to_lower() in ["wad", "lmp"]:
				var path := folder.get_path().path_join(file)
				times[path] = FileAccess.get_modified_time(path)
	return times


## The text of the `wad` key near the start of a map, where its world is. Empty if there is none.
static func wad_key(map: String) -> String:
	var file := FileAccess.open(map, FileAccess.READ)
	var start := file.get_buffer(1 << 16).get_string_from_ascii() if file != null else ""
	var found := RegEx.create_from_string(r'"_?wad"\s*"([^"]*)"').search(start)
	return found.get_string(1) if found != null else ""


static func _folders() -> Array[EditorFileSystemDirectory]:
	var folders: Array[EditorFileSystemDirectory] = [
		EditorInterface.get_resource_filesystem().get_filesystem()
	]
	var next := 0
	while next < folders.size():
		for index: int in folders[next].get_subdir_count():
			folders.append(folders[next].get_subdir(index))
		next += 1
	return folders
