// A glowing gyroid. Every pixel takes every step, and the glow is a global.
vec3 glow = vec3(0.0);
vec2 path(float z) { return 0.6 * vec2(sin(0.4 * z), cos(0.3 * z)); }
float gyroid(vec3 p, float scale) {
    p *= scale;
    return abs(dot(sin(p), cos(p.zxy))) / scale;
}
float scene(vec3 p) {
    float wall = 1.0 - length(p.xy - path(p.z)), d = max(wall, gyroid(p, 3.0) - 0.05);
    glow += (0.5 + 0.5 * cos(p.z + vec3(0.0, 2.0, 4.0))) * exp(-25.0 * abs(d));
    return d;
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 eye = vec3(path(iTime), iTime), ray = normalize(vec3(at / iResolution.y - 0.5, 0.6));
    float t = 0.0;
    for (int i = 0; i < 70; i++) t += max(0.5 * abs(scene(eye + t * ray)), 0.02);
    colour = vec4(1.0 - exp(-0.06 * glow), 1.0);
}
