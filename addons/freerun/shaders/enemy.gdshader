// FreerunCrowd's plain figure: it walks, reddens when alert and flashes when hit.
shader_type spatial;

#include "enemy.gdshaderinc"

uniform vec3 calm_color : source_color = vec3(0.36, 0.27, 0.55);
uniform vec3 alert_color : source_color = vec3(0.85, 0.2, 0.15);

varying flat vec4 custom;

void vertex() {
	custom = INSTANCE_CUSTOM;
	NORMAL = enemy_normal(VERTEX, NORMAL, INSTANCE_CUSTOM);
	VERTEX = enemy_walk(VERTEX, INSTANCE_CUSTOM);
}

void fragment() {
	ALBEDO = mix(calm_color, alert_color, min(custom.y, 1.0)) * mix(0.7, 1.2, custom.w);
	EMISSION = vec3(custom.z);
	ROUGHNESS = 0.8;
}
