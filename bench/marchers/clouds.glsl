// A volume, with the sine hash that so many shaders use.
float scatter(float n) { return fract(sin(n) * 437.585); }
float noise(vec3 p) {
    vec3 cell = floor(p), f = fract(p);
    f = f * f * (3.0 - 2.0 * f);
    float n = dot(cell, vec3(1.0, 19.0, 47.0));
    float near = mix(mix(scatter(n), scatter(n + 1.0), f.x), mix(scatter(n + 19.0), scatter(n + 20.0), f.x), f.y);
    float far = mix(mix(scatter(n + 47.0), scatter(n + 48.0), f.x), mix(scatter(n + 66.0), scatter(n + 67.0), f.x), f.y);
    return mix(near, far, f.z);
}
float density(vec3 p) {
    vec3 q = p + vec3(0.2 * iTime, 0.0, 0.0);
    return clamp(1.4 * noise(q) + 0.6 * noise(2.7 * q) - 1.1 - 0.7 * p.y, 0.0, 1.0);
}
void gather(inout vec4 sum, vec3 p) {
    float here = density(p);
    vec3 tint = mix(vec3(1.0, 0.95, 0.9), vec3(0.35, 0.4, 0.5), here);
    sum += vec4(tint, 1.0) * 0.35 * here * (1.0 - sum.a);
}
void mainImage(out vec4 colour, in vec2 at) {
    vec3 ray = normalize(vec3(at / iResolution.y - vec2(0.5, 0.7), 1.0));
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 40; i++) {
        gather(sum, vec3(0.0, 1.2, 0.0) + (1.0 + 0.2 * float(i)) * ray);
        if (sum.a > 0.98) break;
    }
    colour = vec4(sum.rgb + (1.0 - sum.a) * (vec3(0.45, 0.6, 0.85) - 0.4 * ray.y), 1.0);
}
