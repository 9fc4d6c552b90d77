// passes: from_source
// A Shadertoy image, with time on a slider
float wave(vec2 p, vec2 centre) {
    return sin(40.0 * distance(p, centre) - 4.0 * iTime);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 p = fragCoord / iResolution.xy;
    float height = wave(p, vec2(0.3, 0.5)) + wave(p, vec2(0.7, 0.5));
    fragColor = vec4(0.5 + 0.25 * height * vec3(0.6, 0.9, 1.0), 1.0);
}
