// Endless towers whose heights come from an integer hash, with four samples a pixel.
float scatter(ivec2 cell) {
    uint n = uint(cell.x) * 2654435761u ^ uint(cell.y) * 40503u;
    n = (n ^ n >> 15) * 2246822519u;
    return float(n >> 8) / 16777216.0;
}
float block(vec3 p, vec3 size) { return length(max(abs(p) - size, 0.0)); }
vec2 scene(vec3 p) {
    float kind = scatter(ivec2(floor(p.xz)));
    vec3 q = vec3(fract(p.x) - 0.5, p.y, fract(p.z) - 0.5);
    float tower = block(q, vec3(0.28, 0.3 + 1.5 * kind * kind, 0.28));
    return tower < p.y ? vec2(min(tower, 0.3), kind) : vec2(min(p.y, 0.3), -1.0);
}
vec3 look(vec2 at) {
    vec3 eye = vec3(0.3 * iTime, 3.0, 0.0), ray = normalize(vec3(at / iResolution.y - vec2(0.2, 1.1), 0.9));
    float t = 1.0;
    vec2 hit;
    for (int i = 0; i < 64; i++) {
        hit = scene(eye + t * ray);
        if (hit.x < 0.002) break;
        t += hit.x;
    }
    vec3 p = eye + t * ray;
    vec3 wall = mix(vec3(0.3, 0.4, 0.6), vec3(0.9, 0.7, 0.5), hit.y) * (0.4 + 0.3 * p.y + 0.2 * step(0.5, fract(8.0 * p.y)));
    return mix(vec3(0.7, 0.75, 0.85), hit.y < 0.0 ? vec3(0.15) : wall, exp(-0.008 * t * t));
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) sum += look(at + 0.5 * vec2(i % 2, i / 2) - 0.25);
    colour = vec4(0.25 * sum, 1.0);
}
