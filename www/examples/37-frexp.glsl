// passes: from_source
// Rings from an exponent, for lower_frexp
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    float r = distance(uv, vec2(0.5));
    int ring;
    float shade = frexp(r, ring);
    color = vec4(-0.2 * ring, shade * shade, shade, 1);
}
// stage: fragment
