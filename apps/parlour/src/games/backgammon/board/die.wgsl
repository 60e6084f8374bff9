// A rounded cube. params_a: the quaternion from the screen's axes to its own. params_b: half its edge.
// Faces 1, 2 and 3 look along its z, x and y.

const ROUNDING = 0.27;

fn rotate_vector(q: vec4f, v: vec3f) -> vec3f {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

fn get_core_offset(p: vec3f) -> vec3f {
    return max(abs(p) - (1.0 - ROUNDING), vec3f(0.0));
}

fn get_pip_distance(position: vec2f, pip_count: i32) -> f32 {
    var nearest = select(9.0, length(position), pip_count % 2 == 1);
    let folded = abs(position);
    if pip_count >= 4 || (pip_count >= 2 && 0.0 > position.x * position.y) {
        nearest = min(nearest, length(folded - 0.47));
    }
    return select(nearest, min(nearest, length(folded - vec2f(0.47, 0.0))), pip_count == 6);
}

fn shade_fragment(shape: Shape) -> vec4f {
    let px = shape.pixel_size / shape.params_b.x;
    let eye = rotate_vector(shape.params_a, vec3f(shape.position / shape.params_b.x, 0.0));
    let ray = rotate_vector(shape.params_a, vec3f(0.0, 0.0, -1.0)) + 1e-5;

    // Start where the ray meets a sharp cube, or passes closest, and walk in to the rounded one.
    let entering = -eye / ray - abs(1.0 / ray);
    let leaving = -eye / ray + abs(1.0 / ray);
    let near = max(max(entering.x, entering.y), entering.z);
    let far = min(min(leaving.x, leaving.y), leaving.z);
    var ray_distance = clamp(min(near, 0.5 * (near + far)), -1.8, 1.8);
    var min_distance = 9.0;
    var p = eye;
    for (var i = 0; i < 10; i++) {
        let sample_position = eye + ray * ray_distance;
        let surface_distance = length(get_core_offset(sample_position)) - ROUNDING;
        if surface_distance < min_distance {
            min_distance = surface_distance;
            p = sample_position;
        }
        ray_distance += surface_distance;
    }

    let size = abs(p);
    var face = vec3f(p.xy, select(6.0, 1.0, p.z > 0.0));
    if size.x > size.y && size.x > size.z {
        face = vec3f(p.zy, select(5.0, 2.0, p.x > 0.0));
    } else if size.y > size.z {
        face = vec3f(p.xz, select(4.0, 3.0, p.y > 0.0));
    }
    let normal = normalize(get_core_offset(p) * sign(p));
    // Pips that are seen edge on would only be specks.
    let facing = smoothstep(0.25, 0.5, -dot(normal, ray));
    let pip = facing * compute_coverage(get_pip_distance(face.xy, i32(face.z)) - 0.185, px);

    let light = rotate_vector(shape.params_a, LIGHT_DIRECTION);
    let gloss = pow(saturate(dot(normal, normalize(light - ray))), 50.0);
    let color = mix(shape.color.rgb, shape.secondary_color.rgb, pip);
    let rgb = color * (0.25 + 0.9 * saturate(dot(normal, light))) + 0.1 * gloss;
    return premultiply_alpha(rgb, shape.color.a * saturate(1.0 - min_distance / px));
}
