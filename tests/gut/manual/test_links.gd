extends GutTest
## Every link of the manual leads to a file and a heading that exist.

var code := RegEx.create_from_string("(?s)```.*?```")
var link := RegEx.create_from_string('(?:\\]\\(|src=")(?!https?:)([^)"]+)')
var heading := RegEx.create_from_string("(?m)^#+ (.+)$")
var punctuation := RegEx.create_from_string("[^\\w -]")


func pages():
	var files = Array(DirAccess.get_files_at("res://docs"))
	files = files.filter(func(file): return file.ends_with(".md"))
	return files.map(func(file): return "res://docs/" + file)


func find_all(pattern, page):
	var prose = code.sub(FileAccess.get_file_as_string(page).replace("\r", ""), "", true)
	return pattern.search_all(prose).map(func(found): return found.get_string(1))


## As GitHub names them.
func anchors(page):
	return find_all(heading, page).map(
		func(title): return punctuation.sub(title.to_lower(), "", true).replace(" ", "-")
	)


func leads_somewhere(page, target):
	var parts = target.split("#")
	var file = page.get_base_dir().path_join(parts[0]).simplify_path() if parts[0] else page
	return FileAccess.file_exists(file) and (parts.size() == 1 or parts[1] in anchors(file))


func test_no_link_is_broken():
	var broken = []
	for page in pages() + ["res://README.md", "res://addons/freerun/README.md"]:
		for target in find_all(link, page):
			if not leads_somewhere(page, target):
				broken.append("%s: %s" % [page, target])
	assert_eq(broken, [])


func test_the_readme_lists_every_page():
	var listed = find_all(link, "res://README.md")
	assert_eq(pages().filter(func(page): return page.trim_prefix("res://") not in listed), [])
