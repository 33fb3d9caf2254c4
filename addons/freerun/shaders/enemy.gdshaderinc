// The walk of FreerunCrowd's plain figure. INSTANCE_CUSTOM holds, each from 0 to 1:
// x the walk cycle, y alertness, z the hit flash, w a random number. In a wind-up, y rises on to 2.

const float HIP = 0.8;
const float SHOULDER = 1.35;
const float ARM_SIDE = 0.245;

// Turns the Y and Z of part of an arm.
vec2 enemy_raise(vec2 arm, float windup) {
	float angle = 2.7 * sqrt(windup);
	return arm * cos(angle) + vec2(-arm.y, arm.x) * sin(angle);
}

// The normal at a vertex that has yet to be moved. Only a raised arm turns far enough to matter.
vec3 enemy_normal(vec3 vertex, vec3 normal, vec4 custom) {
	return vec3(normal.x, enemy_raise(normal.yz, abs(vertex.x) > ARM_SIDE ? max(custom.y - 1.0, 0.0) : 0.0));
}

// Swings each leg from the hip, and each arm the other way from the shoulder.
vec3 enemy_walk(vec3 vertex, vec4 custom) {
	float alertness = min(custom.y, 1.0);
	float windup = custom.y - alertness;
	float swing = sin(custom.x * TAU) * mix(0.4, 0.6, alertness) * sign(vertex.x);
	if (abs(vertex.x) > ARM_SIDE) {
		vertex.z -= swing * (SHOULDER - vertex.y) * (1.0 - windup);
		vertex.yz = vec2(SHOULDER, 0.0) + enemy_raise(vertex.yz - vec2(SHOULDER, 0.0), windup);
	} else {
		vertex.z += swing * max(HIP - vertex.y, 0.0);
	}
	vertex.z -= (0.25 * alertness - 0.4 * windup) * max(vertex.y - HIP, 0.0);
	return vertex;
}
