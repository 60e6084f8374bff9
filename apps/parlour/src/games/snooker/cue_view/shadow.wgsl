// A ball's shadow on the cloth. first.x: its strength.
const IGNORES_TRANSFORM = false;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let alpha = 0.8 * in.first.x * (1.0 - smoothstep(0.3, 1.0, length(2.0 * in.uv - 1.0)));
    if 0.004 > alpha {
        discard;
    }
    return vec4f(0.0, 0.0, 0.0, alpha);
}
