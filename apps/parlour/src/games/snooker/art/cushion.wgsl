// The nose runs along y = 0, with the cloth above it.
// params_a: half the straight length, the left jaw's radius, the right jaw's.
fn shade_fragment(shape: Shape) -> vec4f {
    let jaw_radius = select(shape.params_a.z, shape.params_a.y, 0.0 > shape.position.x);
    let overhang = max(abs(shape.position.x) - shape.params_a.x, 0.0);
    let edge = length(vec2f(overhang, max(jaw_radius - shape.position.y, 0.0))) - jaw_radius;
    let depth = saturate(-edge / shape.half_size.y);

    let nose = 0.62 + 0.62 * smoothstep(0.0, 0.16, depth);
    let slope = 1.0 - 0.3 * depth - 0.35 * smoothstep(0.8, 1.0, shape.position.y / shape.half_size.y);
    let nap = 0.95 + 0.1 * hash_cell(shape.position / shape.pixel_size + 0.25);
    let rubber = premultiply_alpha(shape.color.rgb * nose * slope * nap, compute_coverage(edge, shape.pixel_size));
    let proximity = 1.0 - saturate(edge / (0.6 * shape.half_size.y));
    return rubber + vec4f(0.0, 0.0, 0.0, 0.72 * proximity * proximity * (1.0 - rubber.a));
}
