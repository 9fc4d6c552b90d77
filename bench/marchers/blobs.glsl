// Three balls that melt into each other. Small functions, and little else.
float ball(vec3 p, vec3 centre, float radius) { return length(p - centre) - radius; }
float melt(float a, float b, float k) {
    float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return mix(b, a, h) - k * h * (1.0 - h);
}
float scene(vec3 p) {
    float d = ball(p, vec3(0.7 * sin(iTime + 1.0), 0.2, 0.0), 0.6);
    d = melt(d, ball(p, vec3(-0.6, 0.4 * cos(iTime), 0.2), 0.5), 0.4);
    return melt(d, ball(p, vec3(0.0, -0.6, -0.2), 0.45), 0.4);
}
vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.002, 0.0);
    return normalize(vec3(scene(p + e.xyy), scene(p + e.yxy), scene(p + e.yyx)) - scene(p));
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 eye = vec3(0.0, 0.0, -3.0), ray = normalize(vec3(at / iResolution.y - 0.5, 0.9));
    float t = 0.0;
    for (int i = 0; i < 64; i++) {
        float d = scene(eye + t * ray);
        if (d < 0.0005 || t > 40.0) break;
        t += 0.7 * d;
    }
    vec3 shade = vec3(0.1, 0.12, 0.2) + 0.2 * ray.y;
    if (t < 10.0) {
        vec3 n = normalAt(eye + t * ray), light = normalize(vec3(0.5, 0.8, -0.6));
        shade = vec3(0.9, 0.4, 0.3) * (0.15 + max(dot(n, light), 0.0));
        shade += pow(max(dot(reflect(ray, n), light), 0.0), 24.0);
    }
    colour = vec4(shade, 1.0);
}
