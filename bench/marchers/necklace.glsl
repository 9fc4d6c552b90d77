// Twelve beads, and no early way out of either loop.
float bead(vec3 p, vec3 centre, float radius) { return length(p - centre) - radius; }
float scene(vec3 p) {
    float d = 4.0;
    for (int i = 0; i < 12; i++) {
        float along = float(i) / 5.5 - 1.0;
        d = min(d, bead(p, vec3(1.5 * along, along * along - 0.5, 3.5), 0.17));
    }
    return d;
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 ray = normalize(vec3(at / iResolution.y - 0.5, 1.0));
    float t = 0.0, closest = 1.0;
    for (int i = 0; i < 56; i++) {
        float d = scene(t * ray);
        closest = min(closest, d);
        t += d;
    }
    colour = vec4(t < 6.0 ? vec3(1.0, 0.9, 0.7) * (4.1 - t) : vec3(0.1, 0.2, 0.4) * exp(-4.0 * closest), 1.0);
}
