// The vertex stage of every model in the cue view. The fragment shader defines IGNORES_TRANSFORM.

struct VertexOutput {
    @builtin(position) clip_position: vec4f,
    @location(0) world_position: vec3f,
    @location(1) local_position: vec3f,
    @location(2) normal: vec3f,
    @location(3) uv: vec2f,
    @location(4) @interpolate(flat) origin: vec3f,
    @location(5) @interpolate(flat) first: vec4f,
    @location(6) @interpolate(flat) second: vec4f,
    @location(7) @interpolate(flat) third: vec4f,
    @location(8) @interpolate(flat) fourth: vec4f,
}

@vertex
fn vertex(
    @builtin(instance_index) instance_index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
) -> VertexOutput {
    let instance = load_instance(instance_index);
    let world_position = select(instance.world_from_local * vec4f(position, 1.0), position, IGNORES_TRANSFORM);
    return VertexOutput(
        view.clip_from_world * vec4f(world_position, 1.0),
        world_position,
        position,
        instance.world_from_local * vec4f(normal, 0.0),
        uv,
        instance.world_from_local[3],
        instance.values[0],
        instance.values[1],
        instance.values[2],
        instance.values[3],
    );
}

