// A folded fractal that turns, with matrices and `inout` parameters.
mat2 turn(float angle) { return mat2(cos(angle), sin(angle), -sin(angle), cos(angle)); }
void sort(inout float large, inout float small) {
    if (large < small) {
        float spare = large;
        large = small;
        small = spare;
    }
}
void fold(inout vec3 p) {
    p = abs(p);
    sort(p.x, p.y);
    sort(p.x, p.z);
    sort(p.y, p.z);
    p = 3.0 * p - vec3(2.0, 2.0, 0.0);
    if (p.z > 1.0) p.z -= 2.0;
}
float scene(vec3 p) {
    p.xz *= turn(0.6 + 0.2 * iTime);
    p.yz *= turn(0.5);
    for (int i = 0; i < 4; i++) fold(p);
    vec3 q = abs(p) - 1.0;
    return max(q.x, max(q.y, q.z)) / 81.0;
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 eye = vec3(0.0, 0.0, -3.6), ray = normalize(vec3(at / iResolution.y - 0.5, 1.0));
    float t = 1.5;
    int steps = 0;
    for (; steps < 80 && t < 6.0; steps++) {
        float d = scene(eye + t * ray);
        if (d < 0.001) break;
        t += d;
    }
    vec3 p = eye + t * ray, shade = vec3(0.12, 0.1, 0.14);
    if (t < 6.0) {
        vec3 n;
        for (int axis = 0; axis < 3; axis++) {
            vec3 aside = p;
            aside[axis] += 0.001;
            n[axis] = scene(aside) - scene(p);
        }
        shade = (0.6 + 0.4 * normalize(n)) * (1.0 - float(steps) / 50.0);
    }
    colour = vec4(shade, 1.0);
}
