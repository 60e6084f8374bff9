// uv: the surface (0 bed, 1 cushion, 2 wood) and its brightness.
// first: the cloth's color, the baulk line. second: the wood's color, the radius of the D.
// third: half the playing area, the cushions' depth, the black's distance from the top cushion.
// fourth: a corner pocket's offset behind the cushion lines and its radius, then a middle pocket's.
const IGNORES_TRANSFORM = true;

// Returns the coverage of a line of `half_width` at `distance`, fading as it gets thinner than a pixel.
fn cover_line(distance: f32, half_width: f32) -> f32 {
    let pixel_size = max(fwidth(distance), 1e-6);
    return saturate((half_width - abs(distance)) / pixel_size + 0.5) * min(1.0, 3.0 * half_width / pixel_size);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let position = in.world_position.xz;
    let half_size = in.third.xy;
    let folded = abs(position - half_size);
    let hole_distance = min(
        distance(folded, half_size + in.fourth.x) - in.fourth.y,
        distance(folded, vec2f(0.0, half_size.y + in.fourth.z)) - in.fourth.w,
    );
    let hole_edge = hole_distance / max(fwidth(hole_distance), 1e-6);
    let squared = folded * folded / (half_size * half_size);
    let lighting = in.uv.y * (1.14 - 0.3 * squared.x - 0.18 * squared.y);

    let from_d_center = position - vec2f(in.first.w, half_size.y);
    let d_line = cover_line(length(from_d_center) - in.second.w, 0.0015) * step(from_d_center.x, 0.0);
    let spot_x = min(min(folded.x, abs(position.x - 1.5 * half_size.x)), abs(position.x - 2.0 * half_size.x + in.third.w));
    let chalk = max(max(cover_line(from_d_center.x, 0.0015), d_line), cover_line(length(vec2f(spot_x, folded.y)), 0.004));
    let outside = max(folded.x - half_size.x, folded.y - half_size.y);
    let along_rail = select(position.x, position.y, folded.x - half_size.x > folded.y - half_size.y);
    let grain_phase = outside * 420.0 + 3.0 * sin(along_rail * 5.0);
    let grain = sin(grain_phase) * saturate(1.5 - fwidth(grain_phase));

    var rgb = in.first.rgb * lighting;
    if in.uv.x > 1.5 {
        if -0.5 > hole_edge && in.world_position.y > 0.04 {
            discard;
        }
        let plate = 1.0 - smoothstep(0.011, 0.014, hole_distance);
        rgb = mix(in.second.rgb * (0.9 + 0.1 * grain), vec3f(0.55, 0.38, 0.12), plate * step(0.04, in.world_position.y)) * lighting;
    } else if 0.5 > in.uv.x {
        let cushion_shadow = 1.0 - 0.45 * smoothstep(-0.04, 0.0, outside);
        rgb = mix(rgb, vec3f(0.5, 0.6, 0.5), 0.45 * chalk) * cushion_shadow;
        rgb = mix(vec3f(0.002), rgb, saturate(hole_edge + 0.5) * step(outside, in.third.z));
    }
    return vec4f(rgb, 1.0);
}
