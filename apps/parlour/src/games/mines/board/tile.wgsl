// An enamelled tile in its dark base. params_a: height (negative when pressed), the base's opacity.
fn shade_fragment(shape: Shape) -> vec4f {
    let size = 2.0 * shape.half_size.x;
    let half = shape.half_size - max(0.028 * size, 0.4 * shape.pixel_size);
    let edge = compute_box_distance(shape.position, half, 0.13 * size);
    let slope = saturate(1.0 + edge / (0.13 * size));
    let facing = dot(compute_box_normal(shape.position, half, 0.16 * size), LIGHT_DIRECTION.xy) * shape.params_a.x;
    let sheen = 1.0 - 0.16 * shape.params_a.x * (shape.position.y + 0.4 * shape.position.x) / shape.half_size.y;
    let lit = max(sheen + slope * slope * (1.15 * facing - 0.12), 0.2);
    let glint = 0.16 * slope * slope * max(facing, 0.0);
    let face = premultiply_alpha(shape.color.rgb * lit + glint, compute_coverage(edge, shape.pixel_size));
    let base = shape.params_a.y * compute_coverage(compute_box_distance(shape.position, shape.half_size, 0.0) - 0.25 * shape.pixel_size, shape.pixel_size);
    let detailed = face + premultiply_alpha(shape.color.rgb * 0.13, base) * (1.0 - face.a);
    // A tile of a few pixels is one color with hard edges, since its bevel would alias.
    let is_inside = all(abs(shape.position) <= shape.half_size * 1.001);
    let plain = premultiply_alpha(shape.color.rgb * 0.85, f32(is_inside));
    return mix(plain, detailed, smoothstep(2.5, 4.5, size / shape.pixel_size)) * shape.color.a;
}
