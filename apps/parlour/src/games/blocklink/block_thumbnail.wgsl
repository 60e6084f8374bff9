// A block drawn by the painter, back to front. `block_shading.wgsl` is appended.

@group(0) @binding(0) var atlas: texture_2d<f32>;
@group(0) @binding(1) var atlas_sampler: sampler;

fn rotate_vector(rotation: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

@vertex
fn vertex(
    @builtin(vertex_index) index: u32,
    @location(0) uv_rect: vec4f,
    // The principal point (xy), the focal length (z) and the contact bits (w).
    @location(1) projection: vec4f,
    @location(2) color: vec4f,
    @location(3) glow: vec4f,
    // The block's rotation quaternion, in view space.
    @location(4) rotation: vec4f,
    // The block's position in view space (xyz) and its scale (w).
    @location(5) translation: vec4f,
    // pixel_size (x), opacity (y), target_size (zw).
    @location(6) extra: vec4f,
    @location(7) position: vec3f,
    @location(8) normal: vec3f,
    @location(9) uv: vec2f,
) -> VertexOutput {
    let block = BlockInstance(uv_rect, color, glow, u32(projection.w), extra.y);
    let local_position = collapse_covered_face(position, index, block.contacts) * translation.w;
    let view_position = translation.xyz + rotate_vector(rotation, local_position);
    let pixels_per_unit = projection.z / extra.x / -view_position.z;
    let target_uv = (projection.xy + vec2f(view_position.x, -view_position.y) * pixels_per_unit) / extra.zw;
    let clip_position = vec4f(target_uv.x * 2.0 - 1.0, 1.0 - target_uv.y * 2.0, 0.5, 1.0) * -view_position.z;
    let view_ray = rotate_vector(vec4f(-rotation.xyz, rotation.w), view_position);
    let view_normal = rotate_vector(rotation, normal);
    return create_vertex_output(
        block, index, position, normal, uv, view_ray, view_normal, clip_position, pixels_per_unit * translation.w,
    );
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    return shade_block(in);
}
