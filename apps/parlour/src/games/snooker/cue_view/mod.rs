//! The 3D view down the cue, as an inset or at full size.
//!
//! World coordinates are metres: x along the table, y up, and z across it.

mod table_mesh;

use bevy::{camera::visibility::NoFrustumCulling, prelude::*};
use parlour_ui::{
    Ui,
    paint::{Brush, Painter},
    scene::{BoardCamera3d, BoardLayer, ModelMaterial, ModelParams},
    theme::{self, mix_colors},
};
use snooker_core::{Ball, BallSet};

use super::{
    AnimateSystems, OPEN_STATE, SCHEDULE, Snooker,
    animation::TableAnimation,
    art::{self, BallPose, CUE_LENGTH, CuePose, Point, TableGeometry, to_scene_position},
    cue::get_angle_difference,
    forms::{CueViewMode, GuideLevel},
    guides::{AimPrediction, StrokePrediction, get_guide_level},
    layout::BoardLayout,
    scene::BallPiece,
};
use crate::session::{AnimationStatus, BOARD_SURFACE, GameContext, GameSystems};

/// The name of the UI surface that holds the view.
pub(super) const SURFACE: &str = "snooker-cue-view";

static TABLE_SHADER: Brush = Brush {
    name: "snooker-table-3d",
    wgsl: concat!(include_str!("vertex.wgsl"), include_str!("table.wgsl")),
};
static BALL_SHADER: Brush = Brush {
    name: "snooker-ball-3d",
    wgsl: concat!(include_str!("vertex.wgsl"), include_str!("ball.wgsl")),
};
static SHADOW_SHADER: Brush = Brush {
    name: "snooker-shadow-3d",
    wgsl: concat!(include_str!("vertex.wgsl"), include_str!("shadow.wgsl")),
};
static CUE_SHADER: Brush = Brush {
    name: "snooker-cue-3d",
    wgsl: concat!(
        include_str!("vertex.wgsl"),
        include_str!("../art/cue_color.wgsl"),
        include_str!("cue.wgsl")
    ),
};

/// The exponential decay rate of the camera's distance from its target, per second.
const DECAY_RATE: f32 = 4.5;

/// The camera's state. It looks along `aim` from behind `anchor`, which is in scene coordinates.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct CameraRig {
    anchor: Vec2,
    aim: f64,
    elevation: f32,
    /// 0 down on the shot, and 1 standing back to watch it.
    distance_factor: f32,
}

#[derive(Component, Clone, Copy)]
#[require(ModelParams)]
enum Model {
    Table,
    Ball(Ball),
    Shadow(Ball),
    Cue,
}

/// The painted layer above the 3D view, with its guides and border.
#[derive(Component)]
#[require(BoardLayer)]
pub(super) struct CueViewOverlay;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        SCHEDULE,
        (
            (spawn_or_despawn, move_camera)
                .chain()
                .after(super::animation::update_cue_pose)
                .in_set(AnimateSystems::Pose),
            (update_models, paint_overlay).in_set(GameSystems::Present),
        ),
    );
}

/// Converts scene coordinates, with the height as z, to world coordinates.
fn to_world(position: Vec3) -> Vec3 {
    position.xzy()
}

/// The 3D entities exist only while the view is on.
fn spawn_or_despawn(
    mut commands: Commands,
    context: GameContext<Snooker>,
    existing: Query<Entity, Or<(With<CameraRig>, With<Model>)>>,
    pose: Single<&CuePose>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<ModelMaterial>>,
) {
    if context.preferences().cue_view == CueViewMode::Off {
        return existing.iter().for_each(|entity| commands.entity(entity).despawn());
    } else if !existing.is_empty() {
        return;
    }
    let rig = CameraRig {
        anchor: pose.white,
        aim: pose.aim,
        elevation: pose.elevation,
        distance_factor: 0.0,
    };
    commands.spawn((
        Name::new("Cue view"),
        rig,
        BoardCamera3d::new(SURFACE),
        Projection::default(),
        DespawnOnExit(OPEN_STATE),
    ));

    let (geometry, radius) = (&context.view().table, context.view().table.ball_radius() as f32);
    let cue_mesh = ConicalFrustum { radius_top: 0.0145, radius_bottom: 0.005, height: CUE_LENGTH };
    // The ball's shader traces the exact sphere inside this larger mesh.
    let kinds = [
        (vec![Model::Table], table_mesh::build_mesh(geometry), &TABLE_SHADER),
        (
            BallSet::ALL.iter().map(Model::Ball).collect(),
            Sphere::new(1.3 * radius).mesh().uv(10, 6),
            &BALL_SHADER,
        ),
        (
            BallSet::ALL.iter().map(Model::Shadow).collect(),
            Plane3d::new(Vec3::Y, Vec2::splat(1.5 * radius)).into(),
            &SHADOW_SHADER,
        ),
        (
            vec![Model::Cue],
            Mesh::from(cue_mesh).translated_by(Vec3::Y * CUE_LENGTH / 2.0),
            &CUE_SHADER,
        ),
    ];
    for (models, mesh, shader) in kinds {
        let (mesh, material) = (meshes.add(mesh), materials.add(ModelMaterial::new(shader)));
        for model in models {
            commands.spawn((
                model,
                Mesh3d(mesh.clone()),
                MeshMaterial3d(material.clone()),
                NoFrustumCulling,
                DespawnOnExit(OPEN_STATE),
            ));
        }
    }
}

impl CameraRig {
    /// Returns the camera's transform and its horizontal field of view in radians.
    fn compute_view(&self) -> (Transform, f32) {
        let (forward, factor) = (
            to_scene_position(Point::from_angle(self.aim)),
            EaseFunction::SmoothStep.sample_clamped(self.distance_factor),
        );
        // The eye stays above a raised cue.
        let pitch = (0.27 + 0.9 * self.elevation).min(1.25).lerp(0.62, factor);
        let distance = 0.62f32.lerp(1.7, factor);
        let eye = (self.anchor - forward * distance * pitch.cos()).extend(distance * pitch.sin());
        let look_ahead = (0.42 / (1.0 + 4.0 * self.elevation)).lerp(0.75, factor);
        let target = (self.anchor + forward * look_ahead).extend(0.0);
        let field_of_view = (0.62 + 0.7 * self.elevation).min(1.2).lerp(1.15, factor);
        (
            Transform::from_translation(to_world(eye)).looking_at(to_world(target), Vec3::Y),
            field_of_view,
        )
    }
}

fn move_camera(
    mut context: GameContext<Snooker>,
    camera: Single<(&mut CameraRig, &mut Transform, &mut Projection)>,
    pose: Single<&CuePose>,
    animation: Res<TableAnimation>,
    layout: Res<BoardLayout>,
) {
    let (mut rig, mut transform, mut projection) = camera.into_inner();
    let is_watching = animation
        .get_playing_shot()
        .map_or(!animation.is_awaiting_stroke(&context), |(_, time)| time > 0.25);
    let target = CameraRig {
        anchor: pose.white,
        aim: pose.aim,
        elevation: pose.elevation,
        distance_factor: f32::from(is_watching),
    };
    let (seconds, mut aim_lag) =
        (context.delta_seconds(), get_angle_difference(target.aim, rig.aim) as f32);
    rig.distance_factor.smooth_nudge(&target.distance_factor, DECAY_RATE, seconds);
    rig.elevation.smooth_nudge(&target.elevation, 3.0 * DECAY_RATE, seconds);
    // Down on the shot, the camera follows the cue rigidly.
    let rate = DECAY_RATE * 1.5 / rig.distance_factor.max(0.02);
    rig.anchor.smooth_nudge(&target.anchor, rate, seconds);
    aim_lag.smooth_nudge(&0.0, rate, seconds);
    rig.aim = target.aim + f64::from(aim_lag);
    let error = aim_lag.abs()
        + rig.anchor.distance(target.anchor)
        + (rig.elevation - target.elevation).abs()
        + 0.05 * (rig.distance_factor - target.distance_factor).abs();
    if error < 1e-3 || context.is_motion_reduced() {
        *rig = target;
    } else {
        context.report_animation(AnimationStatus::NonBlocking);
    }

    let (view_transform, horizontal_angle) = rig.compute_view();
    let size = layout.cue_view.map_or(Vec2::ONE, |area| area.size().max(Vec2::ONE));
    // A wide view keeps the vertical angle of a 16:10 one.
    let fov = 2.0 * ((horizontal_angle / 2.0).tan() * (size.y / size.x).max(0.625)).atan();
    *transform = view_transform;
    *projection = PerspectiveProjection {
        fov,
        near: 0.02,
        near_clip_plane: vec4(0.0, 0.0, -1.0, -0.02),
        aspect_ratio: size.x / size.y,
        ..default()
    }
    .into();
}

fn update_models(
    context: GameContext<Snooker>,
    ui: Res<Ui>,
    mut models: Query<(&Model, &mut ModelParams, &mut Transform, &mut Visibility)>,
    camera: Single<&Transform, (With<CameraRig>, Without<Model>)>,
    balls: Query<(&BallPiece, &BallPose)>,
    cue: Single<&CuePose>,
) {
    let (geometry, mut poses) = (&context.view().table, [BallPose::default(); Ball::COUNT]);
    balls.iter().for_each(|(BallPiece(ball), pose)| poses[ball.index()] = *pose);
    let (radius, to_vector) =
        (geometry.ball_radius() as f32, |color: Color| color.to_linear().to_vec4());
    for (model, mut params, mut transform, mut visibility) in &mut models {
        let opacity;
        (*transform, params.values, opacity) = match *model {
            // Models are blended from far to near. The table's shader ignores this transform, which
            // only makes it the first.
            Model::Table => (
                Transform::from_translation(camera.translation + camera.forward() * 50.0),
                table_mesh::get_shader_values(geometry, &ui.theme),
                1.0,
            ),
            Model::Ball(ball) => {
                let pose = &poses[ball.index()];
                let (color, spot_color) = pose.get_colors(&ui.theme, ball.colour());
                let center = to_world(pose.position.extend(radius * (1.0 + 2.5 * pose.height)));
                (
                    Transform::from_translation(center),
                    [
                        to_vector(color),
                        to_vector(spot_color),
                        pose.rotation.into(),
                        to_vector(ui.theme[art::CLOTH]).with_w(radius),
                    ],
                    pose.opacity,
                )
            }
            Model::Shadow(ball) => {
                let pose = &poses[ball.index()];
                let (strength, height) =
                    (pose.get_shadow_strength(), 2e-4 + 1e-5 * ball.index() as f32);
                (
                    Transform::from_translation(to_world(pose.position.extend(height))),
                    [Vec4::splat(strength); 4],
                    strength,
                )
            }
            Model::Cue => {
                let (tip, backward) = cue.get_axis(geometry);
                let transform = Transform::from_translation(to_world(tip))
                    .with_rotation(Quat::from_rotation_arc(Vec3::Y, to_world(backward)));
                (transform, [to_vector(ui.theme[theme::BRASS]).with_w(cue.opacity); 4], cue.opacity)
            }
        };
        visibility.set_if_neq(if opacity > 0.0 {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}

/// Paints the room behind the 3D table.
pub(super) fn draw_backdrop(painter: &mut Painter, area: Rect) {
    let background = painter.theme[theme::BACKGROUND];
    painter.fill_gradient(
        area,
        0.0,
        mix_colors(background, Color::BLACK, 0.6),
        mix_colors(background, Color::BLACK, 0.2),
    );
}

fn paint_overlay(
    context: GameContext<Snooker>,
    mut ui: ResMut<Ui>,
    mut layer: Single<&mut BoardLayer, With<CueViewOverlay>>,
    cameras: Query<(&BoardCamera3d, &Transform, &CameraRig)>,
    layout: Res<BoardLayout>,
    prediction: Res<AimPrediction>,
    cue: Single<&CuePose>,
) {
    layer.paint(&mut ui, BOARD_SURFACE, |painter| {
        let (Some(area), Ok((camera, transform, rig))) = (layout.cue_view, cameras.single()) else {
            return;
        };
        if let Some(prediction) = Option::as_ref(&prediction).filter(|_| context.can_act()) {
            let project = |position: Vec3| {
                let point = to_world(position);
                let is_in_front = (point - transform.translation).dot(*transform.forward()) > 0.05;
                is_in_front.then(|| area.min + camera.project_point(transform, point))
            };
            painter.with_clip(area, |painter| {
                painter.with_opacity(cue.opacity * (1.0 - rig.distance_factor), |painter| {
                    draw_guides(
                        painter,
                        &context.view().table,
                        prediction,
                        get_guide_level(&context),
                        project,
                    );
                });
            });
        }
        painter.stroke_rect(area, 0.0, 1.5, painter.theme[theme::BRASS].with_alpha(0.55));
    });
}

/// `project` converts scene coordinates with a height to the surface, unless they are behind the camera.
fn draw_guides(
    painter: &mut Painter,
    geometry: &TableGeometry,
    prediction: &StrokePrediction,
    level: GuideLevel,
    project: impl Fn(Vec3) -> Option<Vec2>,
) {
    let Some(ghost) = prediction.get_ghost_position().filter(|_| level != GuideLevel::Off) else {
        return;
    };
    let radius = geometry.ball_radius() as f32;
    let color = if prediction.is_wrong_ball { painter.theme[theme::WARNING] } else { Color::WHITE };
    let project_center = |position: Vec2| project(position.extend(radius));
    // Returns a ball's center and radius on the surface.
    let project_ball = |position: Vec2| {
        let center = project_center(position)?;
        let offsets = [Vec2::X, Vec2::Y].map(|axis| {
            project_center(position + axis * radius).map_or(0.0, |edge| edge.x - center.x)
        });
        Some((center, Vec2::from(offsets).length()))
    };
    // Each path is dotted, and leaves out the balls at its ends.
    let mut draw_path = |points: &[Point], max_length: f32| {
        let ends: Vec<_> = [points.first(), Some(&ghost)]
            .into_iter()
            .flatten()
            .filter_map(|point| project_ball(to_scene_position(*point)))
            .collect();
        for position in iter_path_samples(points, 0.025).take((max_length / 0.025) as usize) {
            let dot = project(position.extend(0.0))
                .filter(|dot| ends.iter().all(|(center, radius)| dot.distance(*center) > *radius));
            dot.into_iter().for_each(|dot| painter.fill_circle(dot, 1.1, color.with_alpha(0.6)));
        }
    };
    draw_path(&prediction.approach_path, 5.0);
    if level != GuideLevel::GhostBall && !prediction.is_wrong_ball {
        draw_path(
            &prediction.object_path,
            if level == GuideLevel::FullPaths { 5.0 } else { art::OBJECT_GUIDE_LENGTH },
        );
    }
    if let Some((center, radius)) = project_ball(to_scene_position(ghost)) {
        painter.fill_circle(center, radius, color.with_alpha(0.08));
        painter.stroke_circle(center, radius, 1.3, color.with_alpha(0.85));
    }
}

/// Iterates over the positions at each multiple of `spacing` along a path, in scene coordinates.
fn iter_path_samples(points: &[Point], spacing: f32) -> impl Iterator<Item = Vec2> {
    let mut length = 0.0;
    points.windows(2).flat_map(move |segment| {
        let (from, to, start) =
            (to_scene_position(segment[0]), to_scene_position(segment[1]), length);
        length += from.distance(to);
        let indices = (start / spacing) as u32 + 1..=(length / spacing) as u32;
        indices.map(move |index| from.move_towards(to, index as f32 * spacing - start))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_player_sees_right_hand_side_on_the_right() {
        for aim in [0.0, 1.0, 4.0] {
            let rig = CameraRig { anchor: Vec2::ONE, aim, elevation: 0.3, distance_factor: 0.0 };
            let pose = CuePose { white: Vec2::ONE, aim, tip: Point::new(0.4, 0.0), ..default() };
            let tip = to_world(pose.get_axis(&TableGeometry::tournament()).0);
            let in_view = rig.compute_view().0.compute_affine().inverse().transform_point3(tip);
            assert!((in_view.x - 0.4 * 0.02625).abs() < 1e-5 && in_view.z < 0.0, "{in_view}");
        }
    }

    #[test]
    fn path_samples_are_evenly_spaced_round_a_corner() {
        let points = [Point::ZERO, Point::new(0.0, 1.5), Point::new(2.0, 1.5)];
        let samples: Vec<_> = iter_path_samples(&points, 1.0).collect();
        assert_eq!(samples, [vec2(1.0, 0.0), vec2(1.5, 0.5), vec2(1.5, 1.5)]);
    }
}
