// The `ModelMaterial` shader of a block entity. `block_shading.wgsl` is appended.
// values[0]: `BlockInstance::color`. values[1]: its glow. values[2]: its contacts (x) and opacity (y).

@vertex
fn vertex(
    @builtin(instance_index) instance_index: u32,
    @builtin(vertex_index) buffer_index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
) -> VertexOutput {
    // Bevy packs many meshes into one vertex buffer.
    let index = buffer_index - mesh_bindings::mesh[instance_index].first_vertex_index;
    let instance = load_instance(instance_index);
    let values = instance.values;
    // A picture that is not yet in the atlas is left out.
    let color = vec4f(values[0].rgb, select(0.0, values[0].a, instance.uv_rect.z > 0.0));
    let block = BlockInstance(instance.uv_rect, color, values[1], u32(values[2].x), values[2].y);
    let world_from_local = instance.world_from_local;
    let axes = mat3x3f(world_from_local[0], world_from_local[1], world_from_local[2]);
    let scale = length(axes[0]);

    let world_position = world_from_local * vec4f(collapse_covered_face(position, index, block.contacts), 1.0);
    let clip_position = view.clip_from_world * vec4f(world_position, 1.0);
    let view_ray = (world_position - view.world_position) * axes / scale;
    let view_normal = (view.view_from_world * vec4f(axes * normal / scale, 0.0)).xyz;
    let size_in_pixels = 0.5 * view.viewport.w * view.clip_from_view[1][1] * scale / clip_position.w;
    return create_vertex_output(
        block, index, position, normal, uv, view_ray, view_normal, clip_position, size_in_pixels,
    );
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let color = shade_block(in);
    // The mesh is slightly larger than the outline, and that fringe must not write depth.
    if color.a < 0.004 {
        discard;
    }
    return color;
}
