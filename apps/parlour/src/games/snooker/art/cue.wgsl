// The tip is at the left. In metres, params_a: the visible length (x), and the blur of a shadow or 0 (y).
fn shade_fragment(shape: Shape) -> vec4f {
    let along = shape.position.x + shape.half_size.x;
    let fraction = along / (2.0 * shape.half_size.x);
    let radius = mix(0.0062, 0.0165, fraction);
    let edge_distance = compute_box_distance(shape.position, vec2f(shape.half_size.x, radius), 0.005);
    let fade = smoothstep(0.0, 0.1, shape.params_a.x - along);
    if shape.params_a.y > 0.0 {
        let coverage = compute_coverage(edge_distance, shape.params_a.y * (0.35 + fraction));
        return vec4f(0.0, 0.0, 0.0, shape.color.a * coverage * fade);
    }

    let across = clamp(shape.position.y / radius, -1.0, 1.0);
    let color = get_cue_color(along, across, sample_noise(vec2f(along * 9.0, 0.0)), shape.secondary_color.rgb, shape.pixel_size);
    let highlight = 0.1 * (1.0 - smoothstep(0.0, 0.4, abs(across + 0.25)));
    let rgb = color * (0.35 + 0.75 * sqrt(1.0 - across * across)) + highlight;
    return premultiply_alpha(rgb, compute_coverage(edge_distance, shape.pixel_size) * fade);
}
