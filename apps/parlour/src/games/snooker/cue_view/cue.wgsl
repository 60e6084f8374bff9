// The cue, with its tip at the origin and its axis along y. first: the brass color, and the opacity.
const IGNORES_TRANSFORM = false;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let along = in.local_position.y;
    let normal = normalize(in.normal);
    let across = in.local_position.x / max(length(in.local_position.xz), 1e-5);
    let color = get_cue_color(along, across, 0.5 + 0.5 * sin(along * 17.0), in.first.rgb, max(fwidth(along), 1e-5));
    let rgb = color * (0.25 + 0.8 * saturate(normal.y) + 0.3 * saturate(dot(normal, normalize(view.world_position - in.world_position))));
    // The part nearest to the eye fades out, so that it cannot hide the table.
    let alpha = in.first.a * smoothstep(0.12, 0.22, distance(view.world_position, in.world_position));
    if 0.004 > alpha {
        discard;
    }
    return vec4f(rgb * alpha, alpha);
}
