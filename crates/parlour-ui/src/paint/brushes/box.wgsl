// params_a: corner radius, stroke width (0 fills), blur.
fn shade_fragment(shape: Shape) -> vec4f {
    let blur = shape.params_a.z;
    var edge = compute_box_distance(shape.position, shape.half_size - blur, shape.params_a.x);
    edge = select(edge, abs(edge + 0.5 * shape.params_a.y) - 0.5 * shape.params_a.y, shape.params_a.y > 0.0);
    let edge_coverage = compute_coverage(edge, max(shape.pixel_size, 2.0 * blur));
    let alpha = select(edge_coverage, edge_coverage * edge_coverage * (3.0 - 2.0 * edge_coverage), blur > 0.0);
    let color = mix(shape.color, shape.secondary_color, saturate(0.5 + 0.5 * shape.position.y / shape.half_size.y));
    return premultiply_alpha(color.rgb, color.a * alpha);
}
