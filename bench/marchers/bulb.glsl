// A Mandelbulb, which is mostly powers, logarithms and angles.
float bulb(vec3 c, out float trap) {
    vec3 z = c;
    float slope = 1.0, radius = length(z);
    trap = radius;
    for (int i = 0; i < 6; i++) {
        float polar = 8.0 * acos(clamp(z.y / radius, -1.0, 1.0)), around = 8.0 * atan(z.x, z.z);
        slope = 8.0 * pow(radius, 7.0) * slope + 1.0;
        z = c + pow(radius, 8.0) * vec3(sin(polar) * sin(around), cos(polar), sin(polar) * cos(around));
        radius = length(z);
        trap = min(trap, radius);
        if (radius > 2.0) break;
    }
    return 0.5 * log(radius) * radius / slope;
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 eye = vec3(0.3, 0.5, -2.3), ray = normalize(vec3(at / iResolution.y - vec2(0.63, 0.72), 1.0));
    float t = 1.0, trap, steps = 0.0;
    for (int i = 0; i < 90; i++) {
        float d = bulb(eye + t * ray, trap);
        if (d < 0.001 || t > 4.0) break;
        t += d;
        steps += 1.0;
    }
    vec3 surface = (0.55 + 0.45 * cos(6.0 * trap + iTime + vec3(0.0, 0.7, 1.4))) * exp(-0.025 * steps);
    colour = vec4(t > 4.0 ? vec3(0.05 + 0.006 * steps) : surface, 1.0);
}
