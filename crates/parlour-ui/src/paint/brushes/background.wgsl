fn shade_fragment(shape: Shape) -> vec4f {
    let unit_position = shape.position / shape.half_size - vec2f(0.0, -0.45);
    let brightness = 1.0 / (1.0 + 1.1 * dot(unit_position, unit_position));
    // Dithering hides banding in the dark gradient.
    let grain = 0.97 + 0.06 * hash_cell(shape.position / shape.pixel_size + 0.25);
    return vec4f(shape.color.rgb * (0.3 + 1.55 * brightness) * grain, 1.0);
}
