// params_a: the base's two corners. params_b: the tip.

// Returns the signed distance to the line from `start` to `end`, negative on the side of `inside`.
fn compute_edge_distance(position: vec2f, start: vec2f, end: vec2f, inside: vec2f) -> f32 {
    let normal = normalize(vec2f(end.y - start.y, start.x - end.x));
    return dot(position - start, normal) * -sign(dot(inside - start, normal));
}

fn shade_fragment(shape: Shape) -> vec4f {
    let tip = shape.params_b.xy;
    let base = compute_edge_distance(shape.position, shape.params_a.xy, shape.params_a.zw, tip);
    let sides = max(compute_edge_distance(shape.position, shape.params_a.zw, tip, shape.params_a.xy), compute_edge_distance(shape.position, tip, shape.params_a.xy, shape.params_a.zw));
    let color = mix(shape.color, shape.secondary_color, saturate(base / compute_edge_distance(tip, shape.params_a.xy, shape.params_a.zw, tip)));
    return premultiply_alpha(color.rgb, color.a * compute_coverage(max(base, sides), shape.pixel_size));
}
