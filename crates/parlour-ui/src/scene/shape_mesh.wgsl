// The shader stages of a `ShapeMesh`. Appended to the prelude and a brush.

@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage> instance_data: array<vec4f>;

struct VertexOutput {
    @builtin(position) clip_position: vec4f,
    @location(0) position: vec2f,
    // half_size (xy), pixel_size (z), opacity (w).
    @location(1) @interpolate(flat) sizes_and_opacity: vec4f,
    @location(2) @interpolate(flat) color: vec4f,
    @location(3) @interpolate(flat) secondary_color: vec4f,
    @location(4) @interpolate(flat) params_a: vec4f,
    @location(5) @interpolate(flat) params_b: vec4f,
    @location(6) @interpolate(flat) clip_rect: vec4f,
}

@vertex
fn vertex(@builtin(instance_index) instance_index: u32, @location(0) corner: vec3f) -> VertexOutput {
    let index = mesh2d_bindings::mesh[instance_index].tag;
    let center_and_half_size = instance_data[index];
    // cos(angle) (x), sin(angle) (y), pixel_size (z), opacity (w).
    let extra = instance_data[index + 1u];
    // The quad is one pixel larger than the shape, for the anti-aliased edge.
    let position = corner.xy * (center_and_half_size.zw + extra.z);
    let local_position = center_and_half_size.xy + mat2x2f(extra.x, extra.y, -extra.y, extra.x) * position;
    let world_position = vec4f(local_position, 0.0, 1.0) * mesh2d_bindings::mesh[instance_index].world_from_local;
    return VertexOutput(
        mesh2d_view_bindings::view.clip_from_world * vec4f(world_position, 1.0),
        position,
        vec4f(center_and_half_size.zw, extra.zw),
        instance_data[index + 2u],
        instance_data[index + 3u],
        instance_data[index + 4u],
        instance_data[index + 5u],
        instance_data[index + 6u],
    );
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let sizes = in.sizes_and_opacity;
    let shape = Shape(in.position, sizes.xy, in.color, in.secondary_color, in.params_a, in.params_b, sizes.z);
    let is_inside = all(clamp(in.clip_position.xy, in.clip_rect.xy, in.clip_rect.zw) == in.clip_position.xy);
    return shade_fragment(shape) * select(0.0, sizes.w, is_inside);
}
