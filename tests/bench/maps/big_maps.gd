extends RefCounted
## Writes large synthetic maps, and returns their paths.

const MapText := preload("res://tests/fixtures/map/map_text.gd")
const PLAIN := "__TB_empty"


static func town(brushes: int) -> String:
	return MapText.save("user://town_%d.map" % brushes, MapText.world("".join(_tiles(brushes))))


static func details(count: int) -> String:
	var detail := func(brush: String) -> String: return MapText.entity("func_detail", {}, brush)
	return MapText.save("user://details.map", "".join(_tiles(count).map(detail)))


## Nearly as many control points as can be read, curved both ways everywhere.
static func patches() -> String:
	var parts := PackedStringArray()
	for patch in 7:
		parts.append("{\npatchDef2\n{\n%s\n( 255 255 0 0 0 )\n(\n" % PLAIN)
		for row in 255:
			parts.append("( ")
			for column in 255:
				var height := (row % 2 + column % 2) * 8
				parts.append("( %d %d %d 0 0 ) " % [(patch * 254 + row) * 8, column * 8, height])
			parts.append(")\n")
		parts.append(")\n}\n}\n")
	return MapText.save("user://patches.map", MapText.world("".join(parts)))


## Touching tiles, no two of the same height, so that none shares a hull.
static func _tiles(count: int) -> Array:
	var side := ceili(sqrt(count))
	var tile := func(index: int) -> String:
		var low := Vector3(index % side, floorf(float(index) / side), 0) * 64
		var size := Vector3(64, 64, 16 + index % 7 * 32 + float(index) / count)
		return MapText.box(low, low + size, PLAIN)
	return range(count).map(tile)
