// A turned checker from above: a rounded rim, a groove and a shallow dish.
// secondary_color: a thin edge.
fn shade_fragment(shape: Shape) -> vec4f {
    let q = shape.position / shape.half_size;
    let radius = length(q);
    let rim = saturate((radius - 0.8) / 0.2);
    let groove_offset = (radius - 0.62) / 0.075;
    let groove = saturate(1.0 - groove_offset * groove_offset);
    let dish = 0.4 * radius * (1.0 - smoothstep(0.44, 0.55, radius));
    let slope = 1.7 * rim * rim - 1.5 * groove_offset * groove - dish;
    let normal = normalize(vec3f(q / max(radius, 0.001) * slope, 1.0));

    let diffuse = saturate(dot(normal, LIGHT_DIRECTION));
    let gloss = pow(saturate(dot(normal, normalize(LIGHT_DIRECTION + vec3f(0.0, 0.0, 1.0)))), 40.0);
    let rgb = shape.color.rgb * (0.2 + 0.98 * diffuse) * (1.0 - 0.2 * groove) + 0.13 * gloss + 0.045 * rim * diffuse;
    let edge = compute_coverage((0.965 - radius) * shape.half_size.x, shape.pixel_size);
    return premultiply_alpha(mix(rgb, shape.secondary_color.rgb, edge), shape.color.a * compute_coverage((radius - 1.0) * shape.half_size.x, shape.pixel_size));
}
