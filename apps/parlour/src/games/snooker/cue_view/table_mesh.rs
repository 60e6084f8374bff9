//! The 3D mesh of the table, and the parameters of its shader.

use bevy::{asset::RenderAssetUsages, mesh::PrimitiveTopology, prelude::*};
use parlour_ui::theme::{self, Theme};
use snooker_core::Jaw;

use super::to_world;
use crate::games::snooker::art::{
    CLOTH, CUSHION_DEPTH, TableGeometry, compute_outline, to_scene_position,
};

/// The height of the wood above the cloth, and the depth of its outer face, in metres.
const RAIL_HEIGHT: f32 = 0.042;
const APRON_DEPTH: f32 = 0.2;
const JAW_SEGMENT_COUNT: u8 = 8;

/// The shader reads it from the first UV coordinate.
#[derive(Clone, Copy)]
enum Surface {
    Bed,
    Cushion,
    Wood,
}

#[derive(Default)]
struct MeshBuilder {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
}

impl MeshBuilder {
    /// Adds a quad that is visible from both sides. `corners` are scene coordinates with a height,
    /// each with a brightness.
    fn add_quad(&mut self, surface: Surface, corners: [(Vec3, f32); 4]) {
        for index in [0, 1, 2, 0, 2, 3, 2, 1, 0, 3, 2, 0] {
            self.positions.push(to_world(corners[index].0));
            self.normals.push(Vec3::Y);
            self.uvs.push(vec2(f32::from(surface as u8), corners[index].1));
        }
    }

    /// Adds a strip between two polylines of equal length, each at a height and with a brightness.
    fn add_strip(&mut self, surface: Surface, edges: [(&[Vec2], f32, f32); 2]) {
        for index in 1..edges[0].0.len() {
            let corners = [(0, index - 1), (0, index), (1, index), (1, index - 1)].map(
                |(edge_index, index)| {
                    let (points, height, brightness) = edges[edge_index];
                    (points[index].extend(height), brightness)
                },
            );
            self.add_quad(surface, corners);
        }
    }
}

/// Returns the closed polyline of `rect`.
fn list_corners(rect: Rect) -> [Vec2; 5] {
    [rect.min, vec2(rect.max.x, rect.min.y), rect.max, vec2(rect.min.x, rect.max.y), rect.min]
}

/// Iterates over the points of `jaw` from its nose to its end.
fn iter_jaw_points(jaw: Jaw) -> impl DoubleEndedIterator<Item = Vec2> {
    let [center, nose, end] = [jaw.centre, jaw.nose, jaw.end].map(to_scene_position);
    let get_direction = move |step| {
        (nose.lerp(end, f32::from(step) / f32::from(JAW_SEGMENT_COUNT)) - center).normalize()
    };
    (0..=JAW_SEGMENT_COUNT).map(move |step| center + get_direction(step) * jaw.radius as f32)
}

pub(super) fn build_mesh(geometry: &TableGeometry) -> Mesh {
    let mut builder = MeshBuilder::default();
    let outline = list_corners(compute_outline(geometry));
    let inner = list_corners(
        Rect::from_corners(Vec2::ZERO, to_scene_position(geometry.size())).inflate(CUSHION_DEPTH),
    );
    builder.add_quad(Surface::Bed, [0, 1, 2, 3].map(|index| (outline[index].extend(0.0), 1.0)));
    builder.add_strip(Surface::Wood, [(&inner, RAIL_HEIGHT, 1.0), (&outline, RAIL_HEIGHT, 0.8)]);
    builder
        .add_strip(Surface::Wood, [(&outline, RAIL_HEIGHT, 0.03), (&outline, -APRON_DEPTH, 0.0)]);

    let (pockets, nose_height) =
        (geometry.pockets(), (geometry.ball_radius() * geometry.spec().nose_height) as f32);
    for (index, cushion) in geometry.cushions().into_iter().enumerate() {
        let [start, outward] =
            [cushion.from, -(cushion.to - cushion.from).normalize().perp()].map(to_scene_position);
        let nose: Vec<_> = iter_jaw_points(pockets[index].jaws[1])
            .rev()
            .chain(iter_jaw_points(pockets[(index + 1) % 6].jaws[0]))
            .collect();
        let back: Vec<_> = nose
            .iter()
            .map(|point| point + outward * (CUSHION_DEPTH - outward.dot(point - start)).max(0.0))
            .collect();
        builder
            .add_strip(Surface::Cushion, [(&nose, 0.0, 0.12), (&nose, nose_height - 0.008, 0.5)]);
        builder.add_strip(
            Surface::Cushion,
            [(&nose, nose_height - 0.008, 0.5), (&nose, nose_height, 1.15)],
        );
        builder
            .add_strip(Surface::Cushion, [(&nose, nose_height, 1.15), (&back, RAIL_HEIGHT, 0.85)]);
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, builder.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, builder.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, builder.uvs)
}

/// Returns the values that `table.wgsl` describes.
pub(super) fn get_shader_values(geometry: &TableGeometry, theme: &Theme) -> [Vec4; 4] {
    let (spec, corner, middle) = (geometry.spec(), geometry.pockets()[0], geometry.pockets()[5]);
    [
        theme[CLOTH].to_linear().to_vec4().with_w(spec.baulk_line as f32),
        theme[theme::WOOD].to_linear().to_vec4().with_w(spec.d_radius as f32),
        Vec4::from((
            to_scene_position(geometry.size()) / 2.0,
            CUSHION_DEPTH,
            spec.black_spot as f32,
        )),
        Vec4::from_array(
            [-corner.centre.x, corner.radius, -middle.centre.x, middle.radius]
                .map(|value| value as f32),
        ),
    ]
}
