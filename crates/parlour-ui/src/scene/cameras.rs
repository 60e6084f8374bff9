//! The main camera, which draws 2D boards and the interface, and the cameras of 3D boards.

use bevy::{
    camera::{CameraOutputMode, Viewport},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::cluster::ClusterConfig,
    prelude::*,
    render::render_resource::BlendState,
};

use super::board::SurfaceRects;
use crate::{context::Ui, element::ElementId, paint::Drawing};

/// The window background. This component also marks the main camera.
#[derive(Component, Default)]
pub(crate) struct Background(pub Drawing);

/// A `Camera3d` whose viewport follows a surface, and which is inactive in a frame that lacks it.
///
/// It renders into the main camera's texture before that camera does, without MSAA, tonemapping
/// or an output pass. Its `Transform` and `Projection` are the game's to set.
#[derive(Component)]
#[require(
    Camera3d,
    Camera {
        order: -1,
        is_active: false,
        clear_color: ClearColorConfig::None,
        output_mode: CameraOutputMode::Skip,
        ..default()
    },
    Msaa::Off,
    Tonemapping::None,
    DebandDither::Disabled,
    ClusterConfig::Single
)]
pub struct BoardCamera3d {
    surface_id: ElementId,
    /// In UI units.
    surface_size: Vec2,
    clip_from_view: Mat4,
}

impl BoardCamera3d {
    /// `surface_name` is the name that is passed to [`Ui::add_surface`].
    pub fn new(surface_name: &str) -> Self {
        let surface_id = ElementId::from_surface_name(surface_name);
        Self { surface_id, surface_size: Vec2::ZERO, clip_from_view: Mat4::IDENTITY }
    }

    /// Returns the ray through `position`, in surface coordinates, for `MeshRayCast`. `transform`
    /// is this camera's. Returns `None` while the camera is inactive.
    pub fn compute_ray(&self, transform: &Transform, position: Vec2) -> Option<Ray3d> {
        let ndc = (2.0 * position / self.surface_size - 1.0) * vec2(1.0, -1.0);
        let view_from_clip = self.clip_from_view.inverse();
        // Depth is reversed: 1 is the near plane.
        let [near, far] = [1.0, 0.5].map(|depth| view_from_clip.project_point3(ndc.extend(depth)));
        let direction = Dir3::new(transform.rotation * (far - near)).ok()?;
        Some(Ray3d::new(transform.transform_point(near), direction))
    }

    /// Returns the surface coordinates of the world position `point`. `transform` is this camera's.
    pub fn project_point(&self, transform: &Transform, point: Vec3) -> Vec2 {
        let view_point = transform.compute_affine().inverse().transform_point3(point);
        let ndc = self.clip_from_view.project_point3(view_point).xy();
        (ndc * vec2(1.0, -1.0) + 1.0) / 2.0 * self.surface_size
    }
}

pub(super) fn spawn_main_camera(mut commands: Commands) {
    commands.spawn((Camera2d, Msaa::Off, IsDefaultUiCamera, Background::default()));
}

pub(super) fn update_cameras_3d(
    mut cameras: Query<(&mut BoardCamera3d, &mut Camera, &mut Projection)>,
    surfaces: SurfaceRects,
    window: Single<&Window>,
    ui: Res<Ui>,
) {
    let window_rect = URect::from_corners(UVec2::ZERO, window.physical_size());
    for (mut board_camera, mut camera, mut projection) in &mut cameras {
        let rect =
            surfaces.get_pixel_rect(board_camera.surface_id).as_urect().intersect(window_rect);
        board_camera.surface_size = rect.size().as_vec2() / ui.scale_factor;
        camera.is_active = !rect.is_empty();
        if camera.is_active {
            camera.viewport = Some(Viewport {
                physical_position: rect.min,
                physical_size: rect.size(),
                ..default()
            });
            // Bevy updates projections before the UI layout, which would be one frame late.
            let size = rect.size().as_vec2() / window.scale_factor();
            projection.update(size.x, size.y);
            camera.computed.clip_from_view = projection.get_clip_from_view();
            board_camera.clip_from_view = camera.computed.clip_from_view;
        }
    }
}

/// Paints the background, and preserves the output of any active 3D camera.
pub(super) fn update_main_camera(
    main_camera: Single<(&mut Camera, &mut Background), Without<BoardCamera3d>>,
    cameras_3d: Query<&Camera, With<BoardCamera3d>>,
    mut ui: ResMut<Ui>,
) {
    let (mut camera, mut background) = main_camera.into_inner();
    let size = ui.window_size;
    background.0 = ui.create_drawing(size, |painter| painter.draw_background());
    (camera.clear_color, camera.output_mode) = if cameras_3d.iter().any(|camera| camera.is_active) {
        // By default Bevy alpha-blends the output of every camera but the first.
        let blend_state = Some(BlendState::REPLACE);
        (ClearColorConfig::None, CameraOutputMode::Write { blend_state, clear_color: default() })
    } else {
        default()
    };
}

#[cfg(test)]
mod tests {
    use bevy::camera::CameraProjection;

    use super::*;

    #[test]
    fn rays_and_projection_agree_with_the_field_of_view() {
        let projection =
            PerspectiveProjection { fov: 90_f32.to_radians(), aspect_ratio: 2.0, ..default() };
        let camera = BoardCamera3d {
            surface_size: vec2(400.0, 200.0),
            clip_from_view: projection.get_clip_from_view(),
            ..BoardCamera3d::new("board")
        };
        let transform = Transform::from_xyz(0.0, 0.0, 5.0);
        let top_right = vec3(10.0, 5.0, 0.0);
        assert!(camera.project_point(&transform, top_right).abs_diff_eq(vec2(400.0, 0.0), 1e-2));
        let ray = camera.compute_ray(&transform, vec2(400.0, 0.0)).unwrap();
        assert!(ray.direction.abs_diff_eq(vec3(10.0, 5.0, -5.0).normalize(), 1e-4));
        assert!(BoardCamera3d::new("board").compute_ray(&transform, Vec2::ONE).is_none());
    }
}
