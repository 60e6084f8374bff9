// A glowing line along x, whose halo fills the shape. params_a.x: 1 draws its white core instead.
fn shade_fragment(shape: Shape) -> vec4f {
    let line_distance = length(vec2f(max(abs(shape.position.x) - shape.half_size.x + shape.half_size.y, 0.0), shape.position.y));
    if shape.params_a.x > 0.5 {
        return premultiply_alpha(mix(shape.color.rgb, vec3f(1.0), 0.9), compute_coverage(line_distance - 0.17 * shape.half_size.y, shape.pixel_size));
    }
    // A darker edge gives contrast against light blocks.
    let proximity = saturate(1.0 - line_distance / shape.half_size.y);
    return premultiply_alpha(shape.color.rgb * mix(0.6 * shape.color.rgb, vec3f(1.0), proximity), smoothstep(0.0, 0.62, proximity));
}
