// Returns the cue's color `along` metres from the tip. `across` is from -1 to 1, `grain` is noise
// from 0 to 1, and `pixel_size` is in metres along the cue.
fn get_cue_color(along: f32, across: f32, grain: f32, brass: vec3f, pixel_size: f32) -> vec3f {
    let chevrons = sin((along + 0.05 * across * across) * 62.0 + 4.0 * grain);
    var rgb = vec3f(0.74, 0.5, 0.24) * (1.0 - 0.3 * smoothstep(0.7, 1.0, chevrons) * saturate(4.0 * along));
    let splice_distance = along - 0.86 - 0.17 * abs(across);
    rgb = mix(rgb, vec3f(0.02, 0.014, 0.012), saturate(0.5 + splice_distance / (12.0 * pixel_size)));
    rgb = mix(rgb, vec3f(0.2, 0.036, 0.018), saturate(0.5 + (splice_distance - 0.06) / (12.0 * pixel_size)));
    let ferrule_distance = min(along - 0.021, abs(along - 1.24) - 0.005);
    rgb = mix(rgb, brass * 1.4, saturate(0.5 - ferrule_distance / pixel_size));
    return mix(rgb, vec3f(0.1, 0.32, 0.62), saturate(0.5 - (along - 0.008) / pixel_size));
}

