// What three.js's most used chunks provide, for a material with its default settings.

// included file: common
#define PI 3.14159265358979
#define PI2 6.28318530717959
#define PI_HALF 1.5707963267949
#define RECIPROCAL_PI 0.318309886183791
#define RECIPROCAL_PI2 0.159154943091895
#define EPSILON 1e-6
#ifndef saturate
#define saturate(x) clamp(x, 0.0, 1.0)
#endif
float pow2(float base) { return base * base; }
vec3 pow2(vec3 base) { return base * base; }
float pow3(float base) { return pow2(base) * base; }
float pow4(float base) { return pow2(pow2(base)); }
float max3(vec3 parts) { return max(parts.z, max(parts.x, parts.y)); }
float average(vec3 parts) { return (parts.x + parts.y + parts.z) / 3.0; }
float rand(vec2 seed) { return fract(43758.5453 * sin(mod(dot(seed, vec2(12.9898, 78.233)), PI))); }
vec3 transformDirection(vec3 direction, mat4 by) { return normalize(mat3(by) * direction); }

// included file: packing
vec3 packNormalToRGB(vec3 direction) { return 0.5 + 0.5 * normalize(direction); }
vec3 unpackRGBToNormal(vec3 colour) { return colour + colour - 1.0; }
float viewZToOrthographicDepth(float z, float n, float f) { return (-z - n) / (f - n); }
float orthographicDepthToViewZ(float depth, float n, float f) { return -mix(n, f, depth); }
float viewZToPerspectiveDepth(float z, float n, float f) { return f / (f - n) * (1.0 + n / z); }
float perspectiveDepthToViewZ(float depth, float n, float f) { return -n * f / mix(f, n, depth); }

// included file: begin_vertex
vec3 transformed = position;

// included file: beginnormal_vertex
vec3 objectNormal = normal;

// included file: defaultnormal_vertex
vec3 transformedNormal = normalMatrix * objectNormal;

// included file: project_vertex
vec4 mvPosition = modelViewMatrix * vec4(transformed, 1.0);
gl_Position = projectionMatrix * mvPosition;

// included file: worldpos_vertex

// included file: colorspace_fragment
gl_FragColor = linearToOutputTexel(gl_FragColor);
