// The outline of FreerunCrowd's plain figure, which walks with it.
shader_type spatial;
render_mode unshaded, cull_front;

#include "enemy.gdshaderinc"
#include "outline.gdshaderinc"

void vertex() {
	NORMAL = enemy_normal(VERTEX, NORMAL, INSTANCE_CUSTOM);
	VERTEX = enemy_walk(VERTEX, INSTANCE_CUSTOM);
	if (!IN_SHADOW_PASS) {
		VERTEX = outline_vertex(VERTEX, NORMAL, MODEL_MATRIX, CAMERA_POSITION_WORLD);
	}
}

void fragment() {
	ALBEDO = outline_color;
}
