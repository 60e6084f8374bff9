// A ball's four shadows. params_a.x: its radius. params_b: as for the ball.
fn shade_fragment(shape: Shape) -> vec4f {
    let unit_position = shape.position / shape.params_a.x;
    var light = 1.0 - 0.75 * (1.0 - smoothstep(0.8, 1.35, length(unit_position)));
    for (var lamp = 0u; 4u > lamp; lamp++) {
        let corner = vec2f(f32(lamp & 1u), f32(lamp >> 1u)) * 2.0 - 1.0;
        let from_lamp = shape.params_b.xy - corner * shape.params_b.zw;
        let steepness = inverseSqrt(1.0 + dot(from_lamp, from_lamp));
        // The distance from the ball's center to the ray that lights this point.
        let center = vec3f(-unit_position, 1.0);
        let ray_distance = length(cross(center, vec3f(-from_lamp, 1.0) * steepness));
        light *= 1.0 - 0.42 * steepness * (1.0 - smoothstep(0.72, 1.22, ray_distance));
    }
    return vec4f(0.0, 0.0, 0.0, (1.0 - light) * shape.color.a);
}
