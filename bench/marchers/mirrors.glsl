// Balls that reflect each other. They are an array of structs, and the ray is a struct too.
struct Ball { vec3 centre; float radius; vec3 tint; };
struct Ray { vec3 from; vec3 along; };
Ball balls[5];
float scene(vec3 p, out int nearest) {
    float d = p.y + 0.6;
    nearest = -1;
    for (int i = 0; i < 5; i++) {
        float own = distance(p, balls[i].centre) - balls[i].radius;
        if (own < d) {
            d = own;
            nearest = i;
        }
    }
    return d;
}
bool bounce(inout Ray ray, out vec3 tint) {
    float t = 0.02;
    int nearest;
    for (int i = 0; i < 48; i++) {
        float d = scene(ray.from + t * ray.along, nearest);
        if (d < 0.001) break;
        t += d;
        if (t > 20.0) return false;
    }
    vec3 p = ray.from + t * ray.along, n = vec3(0.0, 1.0, 0.0);
    tint = vec3(0.45 + 0.2 * sin(3.0 * p.x) * sin(3.0 * p.z));
    if (nearest >= 0) {
        n = normalize(p - balls[nearest].centre);
        tint = balls[nearest].tint;
    }
    ray = Ray(p, reflect(ray.along, n));
    return true;
}
void mainImage(out vec4 colour, in vec2 at) {
    for (int i = 0; i < 5; i++) {
        float angle = 1.2566 * float(i) + 0.3 * iTime;
        balls[i] = Ball(vec3(sin(angle), -0.1, cos(angle)), 0.5, 0.7 + 0.3 * cos(angle + vec3(0.0, 2.0, 4.0)));
    }
    Ray ray = Ray(vec3(0.0, 1.4, -3.4), normalize(vec3(at / iResolution.y - vec2(0.5, 0.95), 1.0)));
    vec3 carried = vec3(1.0), tint;
    for (int i = 0; i < 3; i++) {
        if (!bounce(ray, tint)) break;
        carried *= tint;
    }
    colour = vec4(carried * (0.9 + 0.4 * ray.along.y), 1.0);
}
