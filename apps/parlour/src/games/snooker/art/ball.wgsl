// params_a: the ball's orientation, in the table's frame. `secondary_color`: its six spots.
// params_b: the offsets of the ball (xy) and of one lamp (zw) from the table's center, divided by the lamp height.
fn shade_fragment(shape: Shape) -> vec4f {
    let unit_position = shape.position / shape.half_size.x;
    let blur = shape.pixel_size / shape.half_size.x;
    let center_distance = length(unit_position);
    let normal = vec3f(unit_position, sqrt(max(1.0 - center_distance * center_distance, 0.0)));

    let table_normal = normal.yxz;
    let local_normal = abs(table_normal + 2.0 * cross(shape.params_a.xyz, cross(shape.params_a.xyz, table_normal) - shape.params_a.w * table_normal));
    let pole = max(local_normal.x, max(local_normal.y, local_normal.z));
    let spot = compute_coverage(sqrt(max(1.0 - pole * pole, 0.0)) - 0.17, 1.3 * blur);
    let albedo = mix(shape.color.rgb, shape.secondary_color.rgb, spot * shape.secondary_color.a);

    let diffuse = saturate(dot(normal, normalize(LIGHT_DIRECTION + vec3f(0.0, 0.0, 0.9))));
    var rgb = albedo * (0.14 + 0.98 * diffuse * diffuse);
    let rim = 1.0 - normal.z;
    rgb += rim * rim * vec3f(0.006, 0.03, 0.014);
    for (var lamp = 0u; 4u > lamp; lamp++) {
        let corner = vec2f(f32(lamp & 1u), f32(lamp >> 1u)) * 2.0 - 1.0;
        let to_lamp = normalize(vec3f(corner * shape.params_b.zw - shape.params_b.xy, 1.0));
        let half_vector = normalize(to_lamp + vec3f(0.0, 0.0, 1.0)).xy;
        // Four equal highlights would look like holes, so one is stronger.
        let size = select(0.035, 0.11, lamp == 0u);
        let glint_distance = length((unit_position - 1.25 * half_vector) * vec2f(0.85, 1.15));
        let glint = compute_coverage(glint_distance - size, max(1.3 * blur, 0.7 * size));
        let halo = 1.0 - smoothstep(0.0, 6.0 * size, glint_distance);
        rgb += (glint + 0.16 * halo * halo) * select(0.16, 0.85, lamp == 0u);
    }
    return premultiply_alpha(rgb, shape.color.a * compute_coverage(center_distance - 1.0, blur));
}
