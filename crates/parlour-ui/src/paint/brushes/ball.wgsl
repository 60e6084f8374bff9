fn shade_fragment(shape: Shape) -> vec4f {
    let unit_position = shape.position / shape.half_size;
    let radial_distance = length(unit_position);
    let normal = vec3f(unit_position, sqrt(max(1.0 - radial_distance * radial_distance, 0.0)));
    let diffuse = saturate(dot(normal, LIGHT_DIRECTION));
    let rim = 1.0 - normal.z;
    // Light reflected by the table brightens the side that faces away from the light.
    let bounce = saturate(dot(normal, vec3f(0.35, 0.85, -0.1))) * rim;
    var rgb = shape.color.rgb * (0.1 + 1.0 * diffuse * diffuse + 0.55 * bounce);

    let highlight_distance = length((unit_position - vec2f(-0.3, -0.46)) * vec2f(1.0, 1.3));
    rgb += 0.75 * (1.0 - smoothstep(0.06, 0.2, highlight_distance)) + 0.12 * (1.0 - smoothstep(0.0, 0.62, highlight_distance));
    rgb += 0.06 * rim * rim * rim * saturate(-unit_position.y);
    let edge = (radial_distance - 1.0) * min(shape.half_size.x, shape.half_size.y);
    return premultiply_alpha(rgb, shape.color.a * compute_coverage(edge, shape.pixel_size));
}
