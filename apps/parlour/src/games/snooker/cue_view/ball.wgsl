// Traces a sphere at `origin`. first: its color. second: its spots' color. third: its rotation in
// the rules' coordinates. fourth: the cloth's color, and the radius.
const IGNORES_TRANSFORM = false;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let ray = normalize(in.world_position - view.world_position);
    let to_center = in.origin - view.world_position;
    let offset = (ray * dot(ray, to_center) - to_center) / in.fourth.w;
    let center_distance = length(offset);
    let blur = max(length(fwidth(offset)) * 0.6, 1e-5);
    let coverage = saturate((1.0 - center_distance) / blur + 0.5);
    if 0.0 >= coverage {
        discard;
    }
    let normal = normalize(offset - ray * sqrt(max(1.0 - center_distance * center_distance, 0.0)));

    let table_normal = normal.zxy;
    let local_normal = abs(table_normal + 2.0 * cross(in.third.xyz, cross(in.third.xyz, table_normal) - in.third.w * table_normal));
    let pole = max(local_normal.x, max(local_normal.y, local_normal.z));
    let spot = saturate((0.13 - sqrt(max(1.0 - pole * pole, 0.0))) / blur + 0.5);
    let albedo = mix(in.first.rgb, in.second.rgb, spot * in.second.a);

    let diffuse = 0.5 + 0.5 * dot(normal, normalize(vec3f(0.0, 1.0, 0.0) - 0.55 * ray));
    let reflection = reflect(ray, normal);
    let fresnel = 0.06 + 0.6 * pow(1.0 - saturate(-dot(ray, normal)), 3.0);
    let lamp = smoothstep(0.93 - blur, 0.96, reflection.y);
    let rgb = albedo * (0.07 + 0.98 * diffuse * diffuse) + in.fourth.rgb * fresnel * (1.0 - smoothstep(-0.05, 0.05, reflection.y)) + 0.75 * lamp;
    let alpha = in.first.a * coverage;
    return vec4f(rgb * alpha, alpha);
}
