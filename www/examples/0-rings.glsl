// passes: lower_io
// Rings, from source to slots
#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// A GPU has numbered slots, and no names.
// So lower_io replaces uv and color.
void main() {
    float r = distance(uv, vec2(0.5));
    float wave = 0.5 + 0.5 * cos(50.0 * r);
    color = vec4(1.5 * r, 0.8 * wave, 0.9, 1.0);
}
// stage: fragment
