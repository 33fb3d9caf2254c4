// The giant's animation. UV.x names the part that a vertex is on. A FreerunCrowd fills INSTANCE_CUSTOM with the
// walk cycle, alertness, hit flash and a random number. In a wind-up, alertness rises on from 1 to 2.

/** 1 sits the giant down, asleep. */
uniform float asleep : hint_range(0.0, 1.0) = 0.0;
/** 1 raises its arms. */
uniform float rage : hint_range(0.0, 1.0) = 0.0;

const vec2 HIP = vec2(1.9, 0.0);
const vec2 KNEE = vec2(1.1, -0.12);
const vec2 SHOULDER = vec2(3.45, 0.0);
const vec2 NECK = vec2(3.85, -0.35);

// A positive angle swings what hangs below the joint forwards.
void bend(inout vec3 vertex, inout vec3 normal, vec2 joint, float angle) {
	mat2 turn = mat2(vec2(cos(angle), sin(angle)), vec2(-sin(angle), cos(angle)));
	vertex.yz = turn * (vertex.yz - joint) + joint;
	normal.yz = turn * normal.yz;
}

void pose_giant(inout vec3 vertex, inout vec3 normal, float part_mark, vec4 custom, float time) {
	int part = int(round(part_mark * 4.0));
	float cycle = custom.x * TAU;
	float side = sign(vertex.x);
	float swing = sin(cycle) * side;
	float alertness = min(custom.y, 1.0);
	float windup = sqrt(custom.y - alertness);
	float breath = sin(time * TAU / 4.0) * asleep;
	if (part == 1) {
		float lift = max(cos(cycle) * side, 0.0) * step(1e-4, custom.x);
		bend(vertex, normal, KNEE, -0.8 * lift * step(vertex.y, 0.6));
		bend(vertex, normal, HIP, 0.5 * swing + 0.25 * lift + 1.5 * asleep);
	} else {
		if (part == 2) {
			bend(vertex, normal, SHOULDER, -0.45 * swing + 0.7 * alertness + 1.9 * windup + 0.75 * asleep + 2.5 * rage);
		} else if (part == 3) {
			bend(vertex, normal, NECK, 0.06 * sin(cycle * 2.0) - 0.55 * asleep + 0.08 * breath);
		}
		bend(vertex, normal, HIP, -0.08 - 0.15 * alertness + 0.3 * windup + 0.45 * custom.z - 0.15 * asleep + 0.04 * breath);
		vertex.x += 0.05 * cos(cycle) * (vertex.y - HIP.x) * (1.0 - asleep);
	}
	vertex.y -= 0.16 * sin(cycle) * sin(cycle) + 1.55 * asleep;
}
