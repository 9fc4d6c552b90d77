// passes: from_source
// An index from memory, for lower_robust_buffer_access
#version 450
layout(local_size_x = 4) in;
layout(binding = 0) buffer Order { uint order[]; };
layout(binding = 1) buffer Counts { uint counts[]; };

void main() {
    atomicAdd(counts[order[gl_GlobalInvocationID.x]], 1);
}
