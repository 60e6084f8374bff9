// params_a: corner radius.
fn shade_fragment(shape: Shape) -> vec4f {
    let unit_position = shape.position / shape.half_size - vec2f(0.0, -0.12);
    let brightness = 1.15 - 0.27 * dot(unit_position, unit_position);
    let grain = 0.94 + 0.12 * hash_cell(shape.position / shape.pixel_size + 0.25);
    let edge = compute_box_distance(shape.position, shape.half_size, shape.params_a.x);
    let shadow = 1.0 - 0.45 * saturate(1.0 + edge / (0.03 * min(shape.half_size.x, shape.half_size.y)));
    return premultiply_alpha(shape.color.rgb * brightness * grain * shadow, shape.color.a * compute_coverage(edge, shape.pixel_size));
}
