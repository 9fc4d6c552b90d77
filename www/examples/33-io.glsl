// passes: from_source
// A WebGL vertex shader, for lower_io
attribute vec3 position;
attribute vec3 normal;
uniform mat4 transform;
varying float light;

void main() {
    light = max(normal.z, 0.0);
    gl_Position = transform * vec4(position, 1.0);
}
