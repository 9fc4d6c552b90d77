// Solids on a floor, with soft shadows and occlusion. Each hit is a struct.
struct Hit { float distance; vec3 albedo; };
Hit nearer(Hit a, Hit b) {
    if (a.distance < b.distance) return a;
    return b;
}
float box(vec3 p, vec3 size) {
    vec3 q = abs(p) - size;
    return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
}
float ring(vec3 p, float radius, float width) { return length(vec2(length(p.xz) - radius, p.y)) - width; }
float rod(vec3 p, vec3 from, vec3 to, float width) {
    vec3 along = to - from;
    return length(p - from - along * clamp(dot(p - from, along) / dot(along, along), 0.0, 1.0)) - width;
}
Hit scene(vec3 p) {
    Hit hit = Hit(p.y, vec3(0.5 + 0.2 * mod(floor(p.x) + floor(p.z), 2.0)));
    hit = nearer(hit, Hit(length(p - vec3(-1.1, 0.5, 0.3)) - 0.5, vec3(0.8, 0.2, 0.2)));
    hit = nearer(hit, Hit(box(p - vec3(0.3, 0.45, 0.9), vec3(0.4)) - 0.05, vec3(0.2, 0.6, 0.3)));
    hit = nearer(hit, Hit(ring(p - vec3(0.7, 0.15, -0.6), 0.45, 0.15), vec3(0.9, 0.7, 0.2)));
    return nearer(hit, Hit(rod(p, vec3(-0.8, 0.1, -1.0), vec3(-0.2, 0.7, -0.3), 0.1), vec3(0.3, 0.4, 0.9)));
}
vec3 normalAt(vec3 p) {
    vec2 e = vec2(0.001, -0.001);
    return normalize(e.xyy * scene(p + e.xyy).distance + e.yyx * scene(p + e.yyx).distance
        + e.yxy * scene(p + e.yxy).distance + e.xxx * scene(p + e.xxx).distance);
}
float shadow(vec3 p, vec3 light) {
    float lit = 1.0, t = 0.02;
    for (int i = 0; i < 24; i++) {
        float d = scene(p + t * light).distance;
        lit = min(lit, 10.0 * d / t);
        t += clamp(d, 0.02, 0.25);
        if (lit < 0.005) break;
    }
    return clamp(lit, 0.0, 1.0);
}
float openness(vec3 p, vec3 n) {
    float blocked = 0.0;
    for (int i = 1; i <= 5; i++) {
        float reach = 0.06 * float(i);
        blocked += (reach - scene(p + reach * n).distance) / float(i);
    }
    return clamp(1.0 - 3.0 * blocked, 0.0, 1.0);
}
mat3 camera(vec3 eye, vec3 target) {
    vec3 ahead = normalize(target - eye), right = normalize(cross(vec3(0.0, 1.0, 0.0), ahead));
    return mat3(right, cross(ahead, right), ahead);
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 eye = vec3(4.0 * sin(0.3 * iTime), 2.2, -4.0 * cos(0.3 * iTime));
    vec3 ray = camera(eye, vec3(0.0, 0.3, 0.0)) * normalize(vec3(at / iResolution.y - 0.5, 1.1));
    float t = 0.0;
    Hit hit;
    for (int i = 0; i < 96; i++) {
        hit = scene(eye + t * ray);
        if (hit.distance < 0.0005 * t || t > 30.0) break;
        t += hit.distance;
    }
    vec3 p = eye + t * ray, n = normalAt(p), light = normalize(vec3(-0.6, 0.7, -0.4));
    vec3 shade = hit.albedo * (0.25 * openness(p, n) + max(dot(n, light), 0.0) * shadow(p, light));
    colour = vec4(pow(mix(vec3(0.6, 0.7, 0.9), shade, exp(-0.002 * t * t)), vec3(0.4545)), 1.0);
}
