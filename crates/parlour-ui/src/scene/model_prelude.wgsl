// Prepended to the shader of a `ModelMaterial`, which defines a vertex and a fragment stage.
// The mesh's position, normal and UV are at locations 0, 1 and 2. The fragment stage returns a
// linear color with premultiplied alpha.

#import bevy_pbr::mesh_bindings
#import bevy_render::view::View

@group(0) @binding(0) var<uniform> view: View;
// Premultiplied sRGB.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage> instance_data: array<vec4f>;

// The transform and `ModelParams` of one entity.
struct Instance {
    world_from_local: mat4x3f,
    // The image's (min_u, min_v, max_u, max_v) in `atlas`, or zero if there is none.
    uv_rect: vec4f,
    values: array<vec4f, 4>,
}

// `instance_index` is the vertex stage's `@builtin(instance_index)`.
fn load_instance(instance_index: u32) -> Instance {
    let index = mesh_bindings::mesh[instance_index].tag;
    return Instance(
        transpose(mesh_bindings::mesh[instance_index].world_from_local),
        instance_data[index],
        array(instance_data[index + 1u], instance_data[index + 2u], instance_data[index + 3u], instance_data[index + 4u]),
    );
}

