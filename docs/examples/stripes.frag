#version 450
layout(location = 0) out vec4 colour;

void main() {
    uint stripe = uint(gl_FragCoord.x) / 10u;
    colour = vec4(float(stripe & 1u), 0.4, 0.8, 1.0);
}
