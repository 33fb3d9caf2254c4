shader_type spatial;
#ifdef THROUGH_WALLS
render_mode unshaded, fog_disabled, depth_test_disabled, depth_draw_never;
#else
render_mode unshaded, fog_disabled, depth_draw_never;
#endif

uniform sampler2D page : source_color, filter_linear, repeat_disable;
uniform float opacity = 1.0;

void fragment() {
	// A viewport has no mipmaps. Four taps on a turned grid keep small text from shimmering.
	vec2 a = 0.125 * dFdx(UV) + 0.375 * dFdy(UV);
	vec2 b = 0.375 * dFdx(UV) - 0.125 * dFdy(UV);
	vec4 color = 0.25 * (texture(page, UV + a) + texture(page, UV - a) + texture(page, UV + b) + texture(page, UV - b));
	ALBEDO = color.rgb;
	ALPHA = color.a * opacity;
}
