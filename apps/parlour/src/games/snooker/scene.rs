//! The entities of the overhead view, and the systems that update their meshes and painted layers.

use bevy::prelude::*;
use parlour_ui::{
    Ui,
    paint::Painter,
    scene::{BoardClip, BoardLayer, BoardRoot, BoardViewport, ShapeMesh},
    theme,
};
use snooker_core::{Ball, BallSet, Phase, View};

use super::{
    OPEN_STATE, SCHEDULE, Snooker,
    animation::TableAnimation,
    art::{self, BallPart, BallPose, CuePart, CuePose, TablePart, to_scene_position},
    ball_return::{self, BallReturnFrame, ReturnedBall},
    coach::Advice,
    cue::{self, Cue},
    cue_view,
    forms::{CueViewMode, GuideLevel},
    guides::{AimPrediction, get_guide_level},
    input::{HeldBall, InputState},
    layout::BoardLayout,
    notices::{Notice, get_headline_position},
};
use crate::session::{BOARD_SURFACE, GameContext, GameSystems};

const BALL_Z: f32 = 10.0;
const CUE_Z: f32 = 20.0;
const CUE_VIEW_OVERLAY_Z: f32 = 45.0;

#[derive(Component)]
#[require(BallPose, Transform, Visibility)]
pub(super) struct BallPiece(pub Ball);

/// The painted layers. Each value is the layer's z.
#[derive(Component, Clone, Copy)]
#[require(BoardLayer)]
enum Layer {
    Backdrop = -1,
    /// The wooden frame and the ball return's rails.
    Woodwork = 0,
    Markings = 2,
    Guides = 5,
    BallValues = 15,
    /// The held ball, labels and notices.
    Overlay = 50,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(OPEN_STATE), spawn_scene).add_systems(
        SCHEDULE,
        (update_table_meshes, update_ball_meshes, update_cue_meshes, paint_layers)
            .in_set(GameSystems::Present),
    );
}

fn create_placeholder(z: f32) -> impl Bundle {
    (ShapeMesh::from_ball(0.0, Color::NONE), Transform::from_xyz(0.0, 0.0, z))
}

fn spawn_scene(mut commands: Commands) {
    let root = commands
        .spawn((
            Name::new("Snooker"),
            BoardRoot::new(BOARD_SURFACE),
            DespawnOnExit(OPEN_STATE),
            children![
                BallReturnFrame,
                (cue_view::CueViewOverlay, Transform::from_xyz(0.0, 0.0, CUE_VIEW_OVERLAY_Z))
            ],
        ))
        .id();
    for layer in [
        Layer::Backdrop,
        Layer::Woodwork,
        Layer::Markings,
        Layer::Guides,
        Layer::BallValues,
        Layer::Overlay,
    ] {
        commands.spawn((
            layer,
            Transform::from_xyz(0.0, 0.0, f32::from(layer as i8)),
            ChildOf(root),
        ));
    }
    let table =
        (Name::new("Table"), BoardViewport::default(), BoardClip(Rect::default()), ChildOf(root));
    commands.spawn(table).with_children(|table| {
        for part in TablePart::iter_all() {
            table.spawn((part, create_placeholder(part.get_z())));
        }
        for ball in BallSet::ALL {
            let parts = [BallPart::Shadow, BallPart::Sphere]
                .map(|part| (part, create_placeholder(BALL_Z + f32::from(part as u8))));
            table.spawn((
                Name::new(ball.colour().name()),
                BallPiece(ball),
                Children::spawn(SpawnIter(parts.into_iter())),
            ));
        }
        let parts = [CuePart::Shadow, CuePart::Shaft].map(|part| (part, create_placeholder(0.0)));
        table.spawn((
            Name::new("Cue"),
            CuePose::default(),
            Transform::default(),
            Visibility::default(),
            Children::spawn(SpawnIter(parts.into_iter())),
        ));
    });
}

fn update_table_meshes(
    context: GameContext<Snooker>,
    ui: Res<Ui>,
    layout: Res<BoardLayout>,
    mut clip: Single<&mut BoardClip, With<BoardViewport>>,
    mut parts: Query<(&TablePart, &mut ShapeMesh)>,
) {
    clip.set_if_neq(BoardClip(layout.table));
    for (part, mut mesh) in &mut parts {
        *mesh = part.create_mesh(&context.view().table, &ui.theme);
    }
}

fn update_ball_meshes(
    context: GameContext<Snooker>,
    ui: Res<Ui>,
    mut balls: Query<(&BallPiece, &BallPose, &Children, &mut Transform, &mut Visibility)>,
    mut parts: Query<(&BallPart, &mut ShapeMesh)>,
) {
    for (BallPiece(ball), pose, children, mut transform, mut visibility) in &mut balls {
        visibility.set_if_neq(if pose.opacity > 0.0 {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
        transform.set_if_neq(Transform::from_translation(pose.position.extend(0.0)));
        let mut children = parts.iter_many_mut(children);
        while let Some((part, mut mesh)) = children.fetch_next() {
            *mesh = part.create_mesh(&context.view().table, &ui.theme, ball.colour(), pose);
        }
    }
}

fn update_cue_meshes(
    context: GameContext<Snooker>,
    ui: Res<Ui>,
    layout: Res<BoardLayout>,
    viewport: Single<&BoardViewport>,
    pose: Single<&CuePose>,
    mut parts: Query<(&CuePart, &mut ShapeMesh, &mut Transform)>,
) {
    let [min, max] =
        [layout.table.min, layout.table.max].map(|corner| viewport.to_content_position(corner));
    for (part, mut mesh, mut transform) in &mut parts {
        let (affine, part_mesh) =
            part.create_mesh(&context.view().table, &ui.theme, &pose, Rect { min, max });
        (*mesh, *transform) =
            (part_mesh, art::to_transform(affine, CUE_Z + f32::from(*part as u8)));
    }
}

fn paint_layers(
    context: GameContext<Snooker>,
    mut ui: ResMut<Ui>,
    mut layers: Query<(&Layer, &mut BoardLayer)>,
    (layout, animation, cue, input): (
        Res<BoardLayout>,
        Res<TableAnimation>,
        Res<Cue>,
        Res<InputState>,
    ),
    (prediction, advice): (Res<AimPrediction>, Res<Advice>),
    viewport: Single<&BoardViewport>,
    balls: Query<(&BallPiece, &BallPose)>,
    returned_balls: Query<(&ReturnedBall, &Transform)>,
    notices: Query<&Notice>,
) {
    let scene = ScenePainter {
        context: &context,
        layout: &layout,
        viewport: &viewport,
        animation: &animation,
        cue: &cue,
        input: &input,
    };
    let (view, shows_values) = (context.view(), context.preferences().shows_values);
    for (layer, mut drawing) in &mut layers {
        drawing.paint(&mut ui, BOARD_SURFACE, |painter| match layer {
            Layer::Backdrop => {
                layout.cue_view.into_iter().for_each(|area| cue_view::draw_backdrop(painter, area))
            }
            Layer::Woodwork => {
                // The shadow of a table that is not zoomed extends beyond its area.
                let clip = layout.table.inflate(if viewport.is_zoomed() { 0.0 } else { 40.0 });
                painter.with_clip(clip, |painter| {
                    painter.with_transform(viewport.to_affine(), |painter| {
                        art::draw_frame(painter, &view.table)
                    })
                });
                // The rails extend only as far as the balls on them, so an empty return is hidden.
                let distances = returned_balls.iter().map(|(_, transform)| transform.translation.x);
                if let Some(distance) = distances.reduce(f32::max) {
                    ball_return::draw_rails(painter, layout.ball_return, distance + 0.6);
                }
            }
            Layer::Markings => {
                scene.with_table(painter, |painter| art::draw_markings(painter, &view.table))
            }
            Layer::Guides => scene
                .with_table(painter, |painter| scene.draw_guides(painter, &prediction, &advice)),
            Layer::BallValues if shows_values => scene.with_table(painter, |painter| {
                for (BallPiece(ball), pose) in &balls {
                    art::draw_posed_value(painter, &view.table, ball.colour(), pose);
                }
            }),
            Layer::BallValues => {}
            Layer::Overlay => {
                painter.with_clip(layout.ball_return, |painter| {
                    for (body, transform) in returned_balls.iter().filter(|_| shows_values) {
                        let (center, radius) = ball_return::get_ball_circle(
                            layout.ball_return,
                            transform.translation.x,
                        );
                        art::draw_value(painter, body.ball.colour(), center, radius);
                    }
                });
                scene.draw_overlay(painter, &advice, &notices);
            }
        });
    }
}

struct ScenePainter<'a, 'w> {
    context: &'a GameContext<'w, Snooker>,
    layout: &'a BoardLayout,
    viewport: &'a BoardViewport,
    animation: &'a TableAnimation,
    cue: &'a Cue,
    input: &'a InputState,
}

impl ScenePainter<'_, '_> {
    /// Calls `paint` in scene coordinates, clipped to the overhead view.
    fn with_table(&self, painter: &mut Painter, paint: impl FnOnce(&mut Painter)) {
        painter.with_clip(self.layout.table, |painter| {
            painter.with_transform(self.viewport.to_affine(), paint)
        });
    }

    fn draw_guides(&self, painter: &mut Painter, prediction: &AimPrediction, advice: &Advice) {
        let (context, view) = (self.context, self.context.view());
        if view.frame.in_hand
            && context.can_act()
            && !view.options.practice
            && self.animation.is_awaiting_stroke(context)
        {
            let white = self
                .input
                .held_ball
                .map_or(cue::get_white_position(view, &self.cue.stroke), |held| held.position);
            art::draw_in_hand_marker(
                painter,
                &view.table,
                to_scene_position(white),
                !view.frame.in_hand_anywhere,
            );
        }
        if !self.input.is_cue_visible(context, self.animation) {
            return;
        }
        if let Some((_, advised)) = &**advice {
            art::draw_prediction(
                painter,
                &view.table,
                advised,
                GuideLevel::FullPaths,
                painter.theme[theme::HINT],
            );
        }
        let Some(prediction) = &**prediction else { return };
        if context.can_act() {
            let color =
                if self.cue.is_locked { painter.theme[theme::HIGHLIGHT] } else { Color::WHITE };
            art::draw_prediction(painter, &view.table, prediction, get_guide_level(context), color);
        } else if self.animation.is_ai_aiming() {
            painter.with_opacity(0.6, |painter| {
                art::draw_prediction(
                    painter,
                    &view.table,
                    prediction,
                    GuideLevel::Directions,
                    Color::WHITE,
                )
            });
        }
    }

    fn draw_overlay(&self, painter: &mut Painter, advice: &Advice, notices: &Query<&Notice>) {
        let (context, view, to_surface) =
            (self.context, self.context.view(), self.viewport.to_affine());
        if context.surface.is_focus_visible {
            let radius =
                if self.viewport.is_zoomed() { 0.0 } else { 0.065 * self.viewport.get_scale() };
            painter.stroke_rect(
                self.viewport.get_covered_frame(),
                radius,
                2.0,
                painter.theme[theme::TEXT].with_alpha(0.6),
            );
        }
        if let Some(held) = self.input.held_ball {
            painter.with_transform(to_surface, |painter| self.draw_held_ball(painter, view, held));
        }
        let is_table_large = context.preferences().cue_view != CueViewMode::Full;
        if is_table_large && self.input.is_cue_visible(context, self.animation) {
            painter
                .with_clip(self.layout.table, |painter| self.draw_advice_labels(painter, advice));
        }
        if self.input.is_cue_pulled() {
            self.draw_power_label(painter);
        }
        if let Some(prompt) = self.get_prompt().filter(|_| is_table_large && advice.is_none()) {
            let frame = self.viewport.get_covered_frame();
            let center = vec2(frame.min.x + 0.27 * frame.width(), frame.max.y - 12.0);
            painter.with_opacity(0.85, |painter| {
                art::draw_label(painter, prompt, center, 11.5, painter.theme.get_muted_color())
            });
        }

        let area = self
            .layout
            .cue_view
            .filter(|_| !is_table_large)
            .unwrap_or(self.viewport.get_covered_frame());
        let accent = painter.theme[theme::ACCENT];
        if self.animation.is_repeat() {
            art::draw_label(painter, "Replay", get_headline_position(area), 15.0, accent);
        } else if let Phase::FrameOver(winner, _) = view.phase
            && !self.animation.is_rolling()
            && !notices.iter().any(Notice::is_headline)
        {
            art::draw_label(
                painter,
                &format!("Frame to {}", context.get_side_name(winner)),
                get_headline_position(area),
                26.0,
                accent,
            );
        }
        for notice in notices {
            notice.draw(painter, area, to_surface, !context.is_motion_reduced());
        }
    }

    fn draw_held_ball(&self, painter: &mut Painter, view: &View, held: HeldBall) {
        let is_valid = held.validate(view).is_ok();
        let pose = BallPose {
            opacity: if is_valid { 1.0 } else { 0.55 },
            ..BallPose::new(held.position, self.animation.get_rotation(held.ball))
        };
        art::draw_balls(painter, &view.table, &[(held.ball.colour(), pose)]);
        if self.context.preferences().shows_values {
            art::draw_posed_value(painter, &view.table, held.ball.colour(), &pose);
        }
        let (radius, width) = (1.45 * view.table.ball_radius() as f32, 2.0 * painter.pixel_size());
        let color = painter.theme[if is_valid { theme::HIGHLIGHT } else { theme::WARNING }];
        painter.stroke_circle(pose.position, radius, width, color);
        if !is_valid {
            painter.draw_line(
                pose.position - 0.65 * radius,
                pose.position + 0.65 * radius,
                width,
                color,
            );
        }
    }

    /// Labels the coach's lines: the pot, the white's final position and the next ball.
    fn draw_advice_labels(&self, painter: &mut Painter, advice: &Advice) {
        let Some((plan, prediction)) = &**advice else { return };
        let (view, to_surface, color) =
            (self.context.view(), self.viewport.to_affine(), painter.theme[theme::HINT]);
        let pots = prediction.guide.paths.iter().filter_map(|path| {
            let pocket = view.table.pockets()[path.pocket?];
            Some((
                format!("Pot the {}", path.ball.colour()),
                pocket.throat + pocket.facing * 0.12,
                false,
            ))
        });
        let next_ball = plan.next_ball.and_then(|ball| {
            let path = prediction.guide.paths.iter().find(|path| path.ball == ball);
            let position = match path {
                Some(path) if path.pocket.is_some() => view.table.spot(ball.colour()),
                Some(path) => path.points.last().copied(),
                None => view.frame.layout.get(ball),
            };
            Some((format!("Next: {}", ball.colour()), position?, true))
        });
        let white = plan.white_rest.map(|position| ("White stops here".to_owned(), position, true));
        let (bounds, radius) = (
            self.viewport.get_covered_frame(),
            view.table.ball_radius() as f32 * self.viewport.get_scale(),
        );
        let labels: Vec<_> = white.into_iter().chain(next_ball).chain(pots).collect();
        // No label may cover a ring or an earlier label.
        let rings = labels.iter().filter(|(.., is_ringed)| *is_ringed);
        let mut occupied: Vec<_> = rings
            .map(|(_, position, _)| to_surface.transform_point2(to_scene_position(*position)))
            .collect();
        for (text, position, is_ringed) in labels {
            let anchor = to_surface.transform_point2(to_scene_position(position));
            if is_ringed {
                painter.stroke_circle(anchor, 1.7 * radius, 2.0, color);
            }
            let margin = vec2(painter.measure_text_width(&text, 12.0) / 2.0 + 12.0, 14.0);
            let candidates = [-1.0, 1.0, -2.0, 2.0].map(|sign| {
                (anchor + Vec2::Y * sign * (1.7 * radius + 14.0).max(25.0))
                    .min(bounds.max - margin)
                    .max(bounds.min + margin)
            });
            let is_free = |center: &Vec2| {
                occupied.iter().all(|other| (*center - *other).abs().cmpgt(vec2(115.0, 24.0)).any())
            };
            let center = candidates.into_iter().find(is_free).unwrap_or(candidates[0]);
            art::draw_label(painter, &text, center, 12.0, color);
            occupied.push(center);
        }
    }

    fn draw_power_label(&self, painter: &mut Painter) {
        let (view, stroke) = (self.context.view(), &self.cue.stroke);
        let white = self
            .viewport
            .to_affine()
            .transform_point2(to_scene_position(cue::get_white_position(view, stroke)));
        let sideways = to_scene_position(art::Point::from_angle(stroke.strike.aim)).perp();
        let margin = vec2(84.0, 24.0);
        let center = white + sideways * -(sideways.abs().dot(margin) + 24.0).copysign(sideways.y);
        let center = center.min(self.layout.table.max - margin).max(self.layout.table.min + margin);
        art::draw_label(
            painter,
            &cue::describe_power(&view.table, &stroke.strike),
            center,
            14.0,
            painter.theme[theme::TEXT],
        );
    }

    /// Returns a short instruction for the person at the table.
    fn get_prompt(&self) -> Option<&'static str> {
        let is_keyboard = self.context.surface.is_focus_visible;
        Some(match () {
            _ if self.input.is_arranging && !is_keyboard => "Drag balls on, off or about",
            _ if !self.input.can_aim(self.context, self.animation) => return None,
            _ if is_keyboard => "Arrow keys aim; Enter strikes",
            _ if self.input.is_cue_pulled() => "Let go to strike; right click stops",
            _ if self.cue.is_locked => {
                "Pull back to strike; click to unlock; right-drag to aim finely"
            }
            _ => "Pull back to strike; click to lock; right-drag to aim finely",
        })
    }
}
