// passes: from_source
// A small table and a large buffer, for lower_amul
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) uniform Table { vec4 weights[16]; };
layout(binding = 1) buffer Data { vec4 values[]; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    values[i] *= weights[i % 16];
}
