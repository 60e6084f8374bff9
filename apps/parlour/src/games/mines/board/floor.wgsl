// The ground under the tiles, in cells. params_a.xy: the shape's centre on the board.
fn shade_fragment(shape: Shape) -> vec4f {
    let position = shape.position + shape.params_a.xy;
    let within = abs(fract(position) - 0.5);
    let to_edge = 0.5 - max(within.x, within.y);
    let groove = compute_coverage(to_edge - max(0.014, 0.5 * shape.pixel_size), shape.pixel_size) * saturate(0.08 / shape.pixel_size);
    let chequer = 1.0 - 0.09 * fract(0.5 * (floor(position.x) + floor(position.y)));
    let grain = 0.985 + 0.03 * hash_cell(shape.position / shape.pixel_size + 0.25);
    let q = shape.position / shape.half_size;
    let rgb = shape.color.rgb * chequer * grain * (1.0 - 0.09 * dot(q, q)) * (1.0 - 0.24 * groove);
    return premultiply_alpha(rgb, compute_coverage(compute_box_distance(shape.position, shape.half_size, 0.0), shape.pixel_size));
}
