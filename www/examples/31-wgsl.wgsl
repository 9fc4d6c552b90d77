// passes: from_source
// A vertex and a fragment shader in WGSL
struct Corner {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let cell = vec2u(corner.uv * 8.0);
    let is_dark = (cell.x + cell.y) % 2u == 1u;
    return vec4f(select(vec3f(corner.uv, 1.0), vec3f(0.1), is_dark), 1.0);
}

@vertex
fn place(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Corner(vec4f(uv * 2.0 - 1.0, 0.0, 1.0), uv);
}
