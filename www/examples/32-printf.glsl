// passes: from_source
// debugPrintfEXT, for lower_printf
#version 450
#extension GL_EXT_debug_printf : require
layout(local_size_x = 4) in;

void report(uint id) {
    debugPrintfEXT("invocation %u has %f\n", id, 0.5 * id);
}

void main() {
    report(gl_LocalInvocationIndex);
}
