// params_a: corner radius, frame width (0 fills the whole shape).
fn shade_fragment(shape: Shape) -> vec4f {
    let frame_width = shape.params_a.y;
    let inset = shape.half_size - abs(shape.position);
    let is_vertical = select(shape.half_size.y > shape.half_size.x, inset.y > inset.x, frame_width > 0.0);
    let unit = select(0.05 * max(shape.half_size.x, shape.half_size.y), frame_width, frame_width > 0.0);
    let grain_position = select(shape.position, shape.position.yx + 37.0 * unit, is_vertical) / unit;

    let distortion = sample_noise(grain_position * vec2f(0.13, 1.1));
    let rings = 0.5 + 0.5 * sin(grain_position.y * 13.0 + distortion * 15.0);
    let pores = sample_noise(vec2f(grain_position.x * 0.9, grain_position.y * min(26.0, 0.7 * unit / shape.pixel_size)));
    var rgb = shape.color.rgb * (0.6 + 0.3 * distortion + 0.26 * rings * rings + 0.3 * pores);

    let edge = compute_box_distance(shape.position, shape.half_size, shape.params_a.x);
    let slope = saturate(1.0 + edge / (0.3 * unit));
    let facing = dot(compute_box_normal(shape.position, shape.half_size, max(shape.params_a.x, 0.3 * unit)), LIGHT_DIRECTION.xy);
    rgb *= 1.0 + slope * slope * (1.4 * facing - 0.2);
    var alpha = compute_coverage(edge, shape.pixel_size);
    if frame_width > 0.0 {
        rgb *= 1.0 - 0.45 * compute_coverage(abs(inset.x - inset.y) - 0.3 * shape.pixel_size, shape.pixel_size);
        alpha *= compute_coverage(min(inset.x, inset.y) - frame_width, shape.pixel_size);
    }
    return premultiply_alpha(max(rgb, vec3f(0.0)), shape.color.a * alpha);
}
