// Prepended to every brush, which defines `fn shade_fragment(shape: Shape) -> vec4f`.
// Colors are linear. The result has premultiplied alpha, so a zero alpha blends additively.

struct Shape {
    // The fragment's offset from the shape's center, in the shape's units, with y down.
    position: vec2f,
    half_size: vec2f,
    color: vec4f,
    secondary_color: vec4f,
    params_a: vec4f,
    params_b: vec4f,
    // The size of one physical pixel in the shape's units.
    pixel_size: f32,
}

// Premultiplied sRGB. `params_a` holds the UV rectangle of a shape that has an image.
@group(#{MATERIAL_BIND_GROUP}) @binding(0) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas_sampler: sampler;

// The unit vector towards the light.
const LIGHT_DIRECTION = vec3f(-0.38, -0.56, 0.736);

fn premultiply_alpha(rgb: vec3f, alpha: f32) -> vec4f {
    return vec4f(rgb * alpha, alpha);
}

// Returns the fraction of a pixel that is inside an edge at `signed_distance` (negative inside).
fn compute_coverage(signed_distance: f32, pixel_size: f32) -> f32 {
    return saturate(0.5 - signed_distance / pixel_size);
}

// Returns the signed distance from `position` to a rounded box at the origin.
fn compute_box_distance(position: vec2f, half_size: vec2f, radius: f32) -> f32 {
    let corner_radius = min(radius, min(half_size.x, half_size.y));
    let offset = abs(position) - half_size + corner_radius;
    return length(max(offset, vec2f(0.0))) + min(max(offset.x, offset.y), 0.0) - corner_radius;
}

// Returns the outward normal of the nearest edge of a rounded box at the origin.
fn compute_box_normal(position: vec2f, half_size: vec2f, radius: f32) -> vec2f {
    let offset = max(abs(position) - half_size + min(radius, min(half_size.x, half_size.y)), vec2f(1e-6));
    return normalize(offset) * sign(position);
}

// Returns a pseudorandom value in [0, 1) for the integer cell that contains `position`.
fn hash_cell(position: vec2f) -> f32 {
    let cell = bitcast<vec2u>(vec2i(floor(position)));
    var bits = cell.x * 0x9e3779b1u + cell.y * 0x7f4a7c15u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    bits = (bits ^ (bits >> 13u)) * 0xc2b2ae35u;
    return f32(i32(bits >> 8u)) / 16777216.0;
}

// Returns value noise in [0, 1) on a unit lattice.
fn sample_noise(position: vec2f) -> f32 {
    let weight = smoothstep(vec2f(0.0), vec2f(1.0), fract(position));
    let cell = floor(position);
    let top = mix(hash_cell(cell), hash_cell(cell + vec2f(1.0, 0.0)), weight.x);
    return mix(top, mix(hash_cell(cell + vec2f(0.0, 1.0)), hash_cell(cell + 1.0), weight.x), weight.y);
}

