//! The mesh, pictures and colors of a block.

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use blocklink_core::{Kind, PICTURE_COUNT};
use parlour_ui::theme::color_from_hex;

/// The radius of a block's edges, in cells. `block_shading.wgsl` has the same constant.
const BEVEL: f32 = 0.11;
/// The side of a picture, in cells. `block_shading.wgsl` has the same constant.
const PICTURE_SIZE: f32 = 0.72;

/// The color of a blank block. `block_shading.wgsl` has the same constant.
pub const IVORY: Color = Color::linear_rgb(0.98, 0.93, 0.82);

/// The outward normal of each face, in the order of the mesh's vertices.
pub(super) const FACE_NORMALS: [IVec3; 6] =
    [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

/// The SVG image of each kind.
const IMAGE_NAMES: [&str; PICTURE_COUNT as usize] = [
    "blocklink/01-heart",
    "blocklink/02-anchor",
    "blocklink/03-star",
    "blocklink/04-clover",
    "blocklink/05-grapes",
    "blocklink/06-fish",
    "blocklink/07-flag",
    "blocklink/08-cat",
    "blocklink/09-cherries",
    "blocklink/10-cloud",
    "blocklink/11-key",
    "blocklink/12-fir",
    "blocklink/13-butterfly",
    "blocklink/14-carrot",
    "blocklink/15-teacup",
    "blocklink/16-acorn",
    "blocklink/17-mushroom",
    "blocklink/18-snowflake",
    "blocklink/19-lightning",
    "blocklink/20-cactus",
    "blocklink/21-umbrella",
    "blocklink/22-sun",
    "blocklink/23-sailboat",
    "blocklink/24-notes",
    "blocklink/25-rocket",
    "blocklink/26-moon",
    "blocklink/27-crown",
    "blocklink/28-pear",
    "blocklink/29-tulip",
    "blocklink/30-bell",
    "blocklink/31-hourglass",
    "blocklink/32-house",
    "blocklink/33-magnet",
    "blocklink/34-shirt",
    "blocklink/35-trophy",
    "blocklink/36-turtle",
];

/// Consecutive kinds cycle through these colors.
const HUES: [u32; 8] =
    [0xf2554d, 0x4a93ee, 0xf7cb3a, 0x5cc24e, 0xa76ce8, 0xf78f2e, 0x35cbbf, 0x9a8878];

pub fn get_image_name(kind: Kind) -> &'static str {
    IMAGE_NAMES[usize::from(kind.0)]
}

/// Returns the noun for the picture of `kind`, such as "heart".
pub(super) fn get_label(kind: Kind) -> &'static str {
    get_image_name(kind).rsplit('-').next().unwrap_or_default()
}

pub fn get_hue(kind: Kind) -> Color {
    color_from_hex(HUES[usize::from(kind.0) % HUES.len()])
}

/// Returns the texel size of the pictures of blocks that are `block_size` pixels wide. There are
/// few sizes, so that zooming rarely rasterizes them again, and all 36 fit in the atlas.
pub(super) fn compute_picture_size(block_size: f32) -> UVec2 {
    let texel_count = (1.3 * PICTURE_SIZE * block_size).clamp(24.0, 256.0) as u32;
    UVec2::splat(texel_count.next_power_of_two())
}

/// Creates a unit cube with rounded edges. Each face has 16 vertices for its part of the bevel and
/// then four for its flat part, which the shader collapses if another block covers it.
pub fn create_mesh() -> Mesh {
    const CORE: f32 = 0.5 - BEVEL;
    const GRID_LINES: [f32; 4] = [-0.5, -CORE, CORE, 0.5];
    let (mut positions, mut normals, mut uvs, mut indices) = (vec![], vec![], vec![], vec![]);
    for face_normal in FACE_NORMALS.map(|normal| normal.as_vec3()) {
        let up = if face_normal.y == 0.0 { Vec3::Y } else { Vec3::NEG_Z * face_normal.y };
        let right = up.cross(face_normal);
        let first_index = positions.len() as u16;
        for grid_index in (0..16).chain([5, 6, 9, 10]) {
            let offset = vec2(GRID_LINES[grid_index % 4], GRID_LINES[grid_index / 4]);
            let cube_position = 0.5 * face_normal + offset.x * right + offset.y * up;
            let core_position = cube_position.clamp(Vec3::splat(-CORE), Vec3::splat(CORE));
            let normal = (cube_position - core_position).normalize();
            positions.push(core_position + BEVEL * normal);
            normals.push(normal);
            uvs.push(vec2(0.5 + offset.x, 0.5 - offset.y));
        }
        let bevel_quads =
            [0, 1, 2, 4, 6, 8, 9, 10].map(|corner| [corner, corner + 1, corner + 4, corner + 5]);
        for [a, b, c, d] in bevel_quads.into_iter().chain([[16, 17, 18, 19]]) {
            // A corner quad's diagonal runs to the cube's vertex, which keeps the mesh convex.
            let triangles = if a == 2 || a == 8 { [a, b, c, b, d, c] } else { [a, b, d, a, d, c] };
            indices.extend(triangles.map(|index| first_index + index));
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U16(indices))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_triangle_faces_outward_and_lies_in_the_unit_cube() {
        let mesh = create_mesh();
        assert_eq!(mesh.count_vertices(), 6 * 20);
        for triangle in mesh.triangles().unwrap() {
            assert!(triangle.normal().unwrap().dot(triangle.centroid()) > 0.0, "{triangle:?}");
            assert!(triangle.vertices.iter().all(|vertex| vertex.abs().max_element() <= 0.5001));
        }
    }
}
