// Baize, brightest under the lamps.
fn shade_fragment(shape: Shape) -> vec4f {
    let unit_position = shape.position / shape.half_size;
    let squared = unit_position * unit_position;
    let brightness = 1.12 - 0.14 * squared.x - 0.26 * squared.x * squared.x - 0.22 * squared.y;
    let nap = 0.93 + 0.09 * hash_cell(shape.position / shape.pixel_size + 0.25) + 0.05 * sample_noise(shape.position * vec2f(2.5, 22.0));
    return premultiply_alpha(shape.color.rgb * brightness * nap, shape.color.a);
}
