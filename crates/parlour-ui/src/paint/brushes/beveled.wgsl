// params_a: corner radius, bevel width (negative for an inset tile).
fn shade_fragment(shape: Shape) -> vec4f {
    let bevel = max(abs(shape.params_a.y), 1e-6);
    let edge = compute_box_distance(shape.position, shape.half_size, shape.params_a.x);
    let slope = saturate(1.0 + edge / bevel);
    let facing = dot(compute_box_normal(shape.position, shape.half_size, max(shape.params_a.x, bevel)), LIGHT_DIRECTION.xy) * sign(shape.params_a.y);
    let sheen = 1.0 - 0.12 * sign(shape.params_a.y) * shape.position.y / shape.half_size.y;
    let rgb = shape.color.rgb * max(sheen + slope * slope * (1.3 * facing - 0.15), 0.15);
    return premultiply_alpha(rgb, shape.color.a * compute_coverage(edge, shape.pixel_size));
}
