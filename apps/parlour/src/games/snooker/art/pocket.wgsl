// A hole with a plate where it cuts into the wood. The plate's color is `color`.
// params_a: the hole's radius, the direction of the table. params_b: the center and half size of the wood's inner edge.
fn shade_fragment(shape: Shape) -> vec4f {
    let center_distance = length(shape.position);
    let across = (center_distance - shape.params_a.x) / (shape.half_size.x - shape.params_a.x);
    let on_wood = compute_coverage(-compute_box_distance(shape.position - shape.params_b.xy, shape.params_b.zw, 0.0), shape.pixel_size);
    let slope = (2.0 * saturate(across) - 1.0) * dot(shape.position / max(center_distance, 1e-6), LIGHT_DIRECTION.xy);
    let metal = shape.color.rgb * (0.45 + 0.75 * sin(3.14 * saturate(across)) + 0.6 * slope);
    let plate = premultiply_alpha(max(metal, vec3f(0.0)), on_wood * compute_coverage(center_distance - shape.half_size.x, shape.pixel_size));
    let fall = 1.0 - saturate(2.0 * across);
    let rim = plate + vec4f(0.0, 0.0, 0.0, 0.6 * fall * fall * (1.0 - on_wood));

    // The leather at the back and the net below it are lit.
    let unit_position = shape.position / shape.params_a.x;
    let leather = smoothstep(0.84, 1.08, length(unit_position - 0.2 * shape.params_a.yz));
    let cords = abs(fract(vec2f(unit_position.x + unit_position.y, unit_position.x - unit_position.y) * 2.2) - 0.5);
    let net = (1.0 - smoothstep(0.04, 0.16, min(cords.x, cords.y))) * dot(unit_position, unit_position);
    let inside = mix(vec3f(0.002 + 0.014 * net), vec3f(0.045, 0.022, 0.011), leather);
    return mix(rim, vec4f(inside, 1.0), compute_coverage(center_distance - shape.params_a.x, shape.pixel_size));
}
