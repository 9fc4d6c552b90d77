#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Out { float o[]; };

uint at = 48 * gl_LocalInvocationIndex;
void put(float x) { o[at++] = x; }
void put(vec3 v) { put(v.x); put(v.y); put(v.z); }

void main() {
    float x = -0.9 + 0.55 * gl_LocalInvocationIndex, whole;
    vec3 v = vec3(x, 0.5, 1.0 - x), n = normalize(vec3(0.2, -x, 0.7));
    put(vec3(asin(x), acos(x), atan(7.0 * x)));
    put(vec3(atan(x, -0.3), atan(-0.3, x), tan(x)));
    put(vec3(sinh(x), cosh(x), tanh(90.0 * x)));
    put(vec3(asinh(x), acosh(x + 2.0), atanh(x)));
    put(vec3(exp(x), log(x + 1.0), radians(degrees(x) + 30.0)));
    put(vec3(step(0.0, x), smoothstep(-0.5, 0.5, x), modf(3.0 * x, whole)));
    put(vec3(whole, distance(v, n), mod(x, 0.4)));
    put(cross(v, n));
    put(reflect(v, n));
    put(refract(normalize(v), n, 1.3));
    put(faceforward(n, v, n));
    mat3 m = mat3(v, n, vec3(1, 2, 4));
    put(inverse(m) * v.zxy);
    put(v * transpose(m) * (m * outerProduct(v, n)));
    mat4 big = mat4(vec4(v, 1), vec4(2, n), vec4(1, 0, x, 3), vec4(0, 1, 5, 2));
    put(vec3(determinant(m), determinant(big), inverse(big)[1][2]));
    put(vec3(inverse(mat2(x, 1, 2, 3))[0], clamp(x, -0.5, 0.5)));
    put(vec3(any(lessThan(v, n)), all(greaterThanEqual(v, n)), isinf(1.0 / floor(x))));
}
