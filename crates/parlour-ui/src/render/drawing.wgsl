// The shader stages of a `Drawing` batch. Appended to the prelude and a brush.

struct VertexOutput {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec2f,
    // half_size (xy), pixel_size (z), opacity (w).
    @location(1) @interpolate(flat) sizes_and_opacity: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) secondary_color: vec4f,
    @location(4) @interpolate(flat) params_a: vec4f,
    @location(5) @interpolate(flat) params_b: vec4f,
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) axes: vec4f,
    @location(1) center_and_half_size: vec4f,
    @location(2) color: vec4f,
    @location(3) secondary_color: vec4f,
    @location(4) params_a: vec4f,
    @location(5) params_b: vec4f,
    // pixel_size (x), opacity (y), target_size (zw).
    @location(6) extra: vec4f,
) -> VertexOutput {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
    // The quad is one pixel larger than the shape, for the anti-aliased edge.
    let position = corner * (center_and_half_size.zw + extra.x);
    let uv = (center_and_half_size.xy + axes.xy * position.x + axes.zw * position.y) / extra.zw;
    let clip_position = vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0);
    let sizes_and_opacity = vec4f(center_and_half_size.zw, extra.xy);
    return VertexOutput(clip_position, position, sizes_and_opacity, color, secondary_color, params_a, params_b);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let sizes = in.sizes_and_opacity;
    let shape = Shape(in.position, sizes.xy, in.color, in.secondary_color, in.params_a, in.params_b, sizes.z);
    return shade_fragment(shape) * sizes.w;
}
