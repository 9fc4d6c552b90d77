// passes: from_source
// A neighbour past the edge, for lower_robust_image_access
#version 450
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0, rgba32f) readonly uniform image2D source;
layout(binding = 1, rgba32f) writeonly uniform image2D edges;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    imageStore(edges, p, imageLoad(source, p + ivec2(1, 0)) - imageLoad(source, p));
}
