// A night sky with two soft lights. color: the sky. secondary_color: the warm light.
// params_a: the positions of the lights, from -1 to 1.
fn compute_falloff(offset: vec2f) -> f32 {
    let proximity = saturate(1.0 - 0.55 * dot(offset, offset));
    return proximity * proximity;
}

fn shade_fragment(shape: Shape) -> vec4f {
    let position = shape.position / shape.half_size;
    let sky = shape.color.rgb * (0.16 + 0.75 * compute_falloff(position) + 1.1 * compute_falloff(1.2 * (position - shape.params_a.xy)));
    let rgb = sky + 0.06 * shape.secondary_color.rgb * compute_falloff(1.4 * (position - shape.params_a.zw));
    // Dithering hides the banding of a dark gradient.
    let dither = 0.96 + 0.08 * fract(dot(shape.position / shape.pixel_size, vec2f(0.7549, 0.5698)));
    return premultiply_alpha(rgb * dither, compute_coverage(compute_box_distance(shape.position, shape.half_size, 12.0), shape.pixel_size));
}
