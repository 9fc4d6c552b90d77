// A landscape of value noise in five octaves.
float scatter(vec2 cell) {
    vec2 q = 17.0 * fract(cell * vec2(0.3713, 0.2931) + 0.19);
    return fract(q.x * q.y * (q.x + q.y));
}
float noise(vec2 p) {
    vec2 cell = floor(p), f = smoothstep(0.0, 1.0, fract(p)), e = vec2(1.0, 0.0);
    return mix(mix(scatter(cell), scatter(cell + e), f.x), mix(scatter(cell + e.yx), scatter(cell + 1.0), f.x), f.y);
}
float height(vec2 p) {
    float sum = 0.0, weight = 1.0;
    for (int octave = 0; octave < 5; octave++) {
        sum += weight * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p;
        weight *= 0.42;
    }
    return sum;
}
bool land(vec3 eye, vec3 ray, out float t) {
    t = 0.1;
    for (int i = 0; i < 80; i++) {
        vec3 p = eye + t * ray;
        float above = p.y - height(0.6 * p.xz);
        if (above < 0.002 * t) return true;
        if (t > 25.0) return false;
        t += 0.5 * above;
    }
    return true;
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 eye = vec3(0.0, 2.1, iTime), ray = normalize(vec3(at / iResolution.y - vec2(0.5, 0.75), 1.0));
    vec3 sky = vec3(0.65, 0.75, 0.9) - 0.6 * ray.y, shade = sky;
    float t;
    if (land(eye, ray, t)) {
        vec2 p = 0.6 * (eye + t * ray).xz, e = vec2(0.01, 0.0);
        float h = height(p);
        vec3 n = normalize(vec3(h - height(p + e), e.x / 0.6, h - height(p + e.yx)));
        vec3 ground = mix(vec3(0.4, 0.33, 0.27), vec3(0.25, 0.42, 0.17), smoothstep(0.7, 0.9, n.y));
        shade = mix(sky, ground * (0.3 + max(dot(n, vec3(0.6, 0.6, -0.3)), 0.0)), exp(-0.08 * t));
    }
    colour = vec4(shade, 1.0);
}
