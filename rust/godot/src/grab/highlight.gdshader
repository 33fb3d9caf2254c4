// Laid over a prop that a squeeze would pick up. It moves no vertex, so it suits any mesh.
shader_type spatial;
render_mode unshaded, depth_draw_never, fog_disabled;

void fragment() {
	float rim = 1.0 - abs(dot(normalize(NORMAL), normalize(VIEW)));
	ALBEDO = vec3(1.0, 0.72, 0.12);
	ALPHA = 0.22 + 0.6 * rim * rim;
}
