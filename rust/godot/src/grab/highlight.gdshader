// Laid over a prop that a squeeze would pick up. It moves no vertex, so it suits any mesh.
shader_type spatial;
render_mode unshaded, depth_draw_never, fog_disabled;

uniform float strength = 1.0;

void fragment() {
	float rim = 1.0 - abs(dot(normalize(NORMAL), normalize(VIEW)));
	ALBEDO = vec3(1.0, 0.72, 0.12);
	ALPHA = strength * (0.5 + 0.4 * rim * rim);
}
