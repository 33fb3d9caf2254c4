// One piece of a FreerunRope: a tube along Y, coloured by its instance and shaded as three twisted strands.
shader_type spatial;
render_mode diffuse_lambert_wrap;

// Past this many metres the rope keeps its width on screen, since a thinner line shimmers.
uniform float widen_from = 2.5;
// The share of its colour that it keeps in the dark, so that the player can always find it.
uniform float glow : hint_range(0.0, 1.0) = 0.2;

// The pattern repeats after this many radii, as in FreerunRope, and has this many twists and one mark.
const float PATTERN_RADII = 96.0;
const float TWISTS = 10.0;
const float STRANDS = 3.0;
// The yarns across one strand.
const float YARNS = 4.0;

// In repeats of the pattern.
varying float along;
varying vec2 around;
varying vec3 axis;

void vertex() {
	float radii = length(MODEL_MATRIX[1].xyz) / length(MODEL_MATRIX[0].xyz);
	along = INSTANCE_CUSTOM.x + VERTEX.y * radii / PATTERN_RADII;
	around = VERTEX.xz;
	axis = MODELVIEW_MATRIX[1].xyz;
	// In a headset this is the distance from between the eyes, so both see the same rope.
	VERTEX.xz *= max(1.0, length((MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz) / widen_from);
}

// 1 for a wave that changes by little in a pixel, falling to 0 before it would shimmer.
float sharpness(float cycles_per_pixel) {
	return 1.0 - smoothstep(0.2, 0.5, cycles_per_pixel);
}

void fragment() {
	float turn = atan(around.y, around.x + 1e-6) / TAU;
	float twist = along * TWISTS + turn;
	// The angle jumps once round the tube, so its own slope is of no use.
	float blur = fwidth(along) * TWISTS + length(fwidth(around)) / TAU;
	float near = sharpness(blur * STRANDS);

	// From -1 to 1 across a strand, whose section is round.
	float across = fract(twist * STRANDS) * 2.0 - 1.0;
	float crown = sqrt(1.0 - across * across);
	float yarn = sin((twist * STRANDS * YARNS - turn * 14.0) * TAU) * sharpness(blur * STRANDS * YARNS);
	vec3 outward = normalize(NORMAL);
	vec3 lengthwise = normalize(axis);
	vec3 over_strand = normalize(lengthwise * 0.55 + cross(outward, lengthwise) * 0.85);
	NORMAL = normalize(outward + over_strand * across * crown * 1.5 * near);

	// One pale strand shows the twist from further off, and a dark mark shows the rope running from further still.
	float pale = mix(0.3, smoothstep(0.3, 0.7, cos((twist - 0.5 / STRANDS) * TAU)), sharpness(blur));
	float mark = mix(0.1, smoothstep(0.9, 0.96, cos(along * TAU)), sharpness(fwidth(along) * 3.0));
	vec3 color = clamp(COLOR.rgb, 0.0, 1.0);
	color = mix(color * 0.65, mix(color, vec3(1.0, 0.85, 0.65), 0.08), pale) * (1.0 - 0.6 * mark);
	color *= mix(0.7, 0.1 + 0.9 * crown * crown, near) * (1.0 + 0.14 * yarn);
	// Darker towards its edges, which keeps it round in flat light.
	color *= mix(0.35, 1.0, abs(dot(outward, VIEW)) / max(length(cross(lengthwise, VIEW)), 0.02) * 0.9);

	// The Compatibility renderer takes these two in sRGB.
	vec3 gamma = vec3(OUTPUT_IS_SRGB ? 1.0 / 2.2 : 1.0);
	color = clamp(color, 1e-5, 1.0);
	ALBEDO = pow(color, gamma);
	EMISSION = pow(color * glow + 1e-5, gamma);
	ROUGHNESS = 0.75;
	SPECULAR = 0.15;
}
