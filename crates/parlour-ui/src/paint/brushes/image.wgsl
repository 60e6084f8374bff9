// params_a: the UV rectangle in the atlas. params_b: corner radius.
fn shade_fragment(shape: Shape) -> vec4f {
    let margin = 0.5 / vec2f(textureDimensions(atlas));
    let uv = mix(shape.params_a.xy, shape.params_a.zw, 0.5 + 0.5 * shape.position / shape.half_size);
    let texel = textureSampleLevel(atlas, atlas_sampler, clamp(uv, shape.params_a.xy + margin, shape.params_a.zw - margin), 0.0);
    // The atlas holds premultiplied sRGB; this cubic approximates the transfer function.
    let srgb = texel.rgb / max(texel.a, 0.001);
    let rgb = srgb * (0.0125 + srgb * (0.6822 + srgb * 0.3053));
    let inside = compute_coverage(compute_box_distance(shape.position, shape.half_size, shape.params_b.x), shape.pixel_size);
    return premultiply_alpha(rgb * shape.color.rgb, texel.a * shape.color.a * inside);
}
