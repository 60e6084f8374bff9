// The shading of a beveled block, shared by `block_material.wgsl` and `block_thumbnail.wgsl`, which
// declare `atlas` and `atlas_sampler`. A block anti-aliases its own outline, so MSAA is not needed.

const BEVEL = 0.11;
const PICTURE_SIZE = 0.72;
const IVORY = vec3f(0.98, 0.93, 0.82);
// In view space.
const LIGHT_DIRECTION = vec3f(-0.22, 0.46, 0.86);
// Halfway between the directions to the light and to the camera.
const HALF_VECTOR = vec3f(-0.114, 0.239, 0.964);

struct BlockInstance {
    // The picture's rectangle in the atlas.
    uv_rect: vec4f,
    // The hue (rgb) and the opacity of the picture (a).
    color: vec4f,
    // An emissive color (rgb) and its strength (a). Black dims the block.
    glow: vec4f,
    // See `compute_contacts` in visibility.rs.
    contacts: u32,
    opacity: f32,
}

struct VertexOutput {
    @builtin(position) clip_position: vec4f,
    // The view-space normal (xyz) and the ambient occlusion factor (w).
    @location(0) normal_and_occlusion: vec4f,
    // For each axis, the view ray's distance from the block's center line along it (xyz), and u (w).
    @location(1) offsets_and_u: vec4f,
    // For each axis, that distance at the outline of the block without its bevel (xyz), and v (w).
    @location(2) widths_and_v: vec4f,
    @location(3) @interpolate(flat) uv_rect: vec4f,
    @location(4) @interpolate(flat) color: vec4f,
    @location(5) @interpolate(flat) glow: vec4f,
    // The block's size in pixels (x) and its opacity (y).
    @location(6) @interpolate(flat) size_and_opacity: vec2f,
}

fn extract_bits(mask: u32, shifts: vec3u) -> vec3f {
    return vec3f((vec3u(mask) >> shifts) & vec3u(1u));
}

// Collapses the flat part of each face that touches another block, so that it is not rasterized.
fn collapse_covered_face(position: vec3f, vertex_index: u32, contacts: u32) -> vec3f {
    let is_covered = vertex_index % 20u >= 16u && ((contacts >> (vertex_index / 20u)) & 1u) == 1u;
    return select(position, vec3f(0.0), is_covered);
}

// `position`, `normal` and `view_ray` are in the block's space. `vertex_index` is within the mesh.
fn create_vertex_output(
    block: BlockInstance,
    vertex_index: u32,
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    view_ray: vec3f,
    view_normal: vec3f,
    clip_position: vec4f,
    size_in_pixels: f32,
) -> VertexOutput {
    let lengths = sqrt(view_ray.yzx * view_ray.yzx + view_ray.zxy * view_ray.zxy) + 1e-4;
    let offsets = cross(position, view_ray) / lengths;
    let widths = (0.5 - BEVEL) * (abs(view_ray.yzx) + abs(view_ray.zxy)) / lengths;

    // The groove between two blocks is in shadow.
    let groove = dot(max(normal, vec3f(0.0)), extract_bits(block.contacts, vec3u(0u, 2u, 4u)))
        + dot(max(-normal, vec3f(0.0)), extract_bits(block.contacts, vec3u(1u, 3u, 5u)));
    // So is a face that other blocks overhang, which shows its depth.
    let axis = vertex_index / 40u;
    let overhangs = vec4f((vec4u(block.contacts >> (6u + 4u * axis)) >> vec4u(0u, 1u, 2u, 3u)) & vec4u(1u));
    let face_position = select(select(position.xy, position.zx, axis == 1u), position.yz, axis == 0u);
    let proximities = 0.5 + vec4f(face_position.x, -face_position.x, face_position.y, -face_position.y);
    let occlusion = max(1.0 - 0.9 * groove, 0.06) / (1.0 + 0.8 * dot(overhangs, proximities));

    return VertexOutput(
        clip_position,
        vec4f(view_normal, occlusion),
        vec4f(offsets, uv.x - 0.5),
        vec4f(widths, uv.y - 0.5),
        block.uv_rect,
        block.color,
        block.glow,
        vec2f(size_in_pixels, block.opacity),
    );
}

fn sample_picture(uv_rect: vec4f, uv: vec2f) -> vec4f {
    let clamped = clamp(uv, vec2f(0.01), vec2f(0.99));
    return textureSampleLevel(atlas, atlas_sampler, mix(uv_rect.xy, uv_rect.zw, clamped), 0.0);
}

// Returns a linear color with premultiplied alpha.
fn shade_block(in: VertexOutput) -> vec4f {
    let face_position = vec2f(in.offsets_and_u.w, in.widths_and_v.w);
    let uv = 0.5 + face_position / PICTURE_SIZE;
    // Two samples along the foreshortened direction keep a slanted picture from aliasing.
    let dx = dpdx(uv);
    let dy = dpdy(uv);
    let offset = 0.25 * select(dy, dx, dot(dx, dx) > dot(dy, dy));
    let edge = max(abs(face_position.x), abs(face_position.y));
    var picture = 0.5 * (sample_picture(in.uv_rect, uv - offset) + sample_picture(in.uv_rect, uv + offset));
    picture *= in.color.a * step(edge, 0.5 * PICTURE_SIZE);

    let rim = smoothstep(0.375, 0.44, edge);
    let tinted = mix(IVORY, in.color.rgb, (0.24 + 0.7 * rim) * in.color.a);
    let glow = in.glow.a * max(in.glow.r, max(in.glow.g, in.glow.b));
    let base = mix(tinted, in.glow.rgb, glow * (0.7 + 0.3 * rim));
    // The atlas holds premultiplied sRGB, which blending in square roots approximates.
    let albedo_root = sqrt(base) * (1.0 - picture.a) + picture.rgb;

    let normal = normalize(in.normal_and_occlusion.xyz);
    let occlusion = in.normal_and_occlusion.w;
    let diffuse = (0.42 + 0.7 * max(dot(normal, LIGHT_DIRECTION), 0.0)) * occlusion;
    var highlight = max(dot(normal, HALF_VECTOR), 0.0);
    highlight *= highlight;
    highlight *= highlight;
    highlight *= highlight;
    highlight *= highlight;
    let specular = 0.45 * rim * highlight * highlight * occlusion;
    let rgb = (albedo_root * albedo_root * mix(diffuse, 1.1, 0.8 * glow) + specular) * (1.0 - 0.7 * (in.glow.a - glow));

    // The outline is that of the unbeveled core, grown by the bevel, and just inside the mesh's own.
    var excess = max(abs(in.offsets_and_u.xyz) - in.widths_and_v.xyz, vec3f(0.0));
    excess *= excess;
    let signed_distance = sqrt(sqrt(dot(excess, excess))) - 0.88 * BEVEL;
    return vec4f(rgb, 1.0) * saturate(0.3 - signed_distance * in.size_and_opacity.x) * in.size_and_opacity.y;
}
