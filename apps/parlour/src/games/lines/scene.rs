//! The board's entities, and the systems that update their meshes and painted layers.

use bevy::prelude::*;
use lines_core::Move;
use parlour_ui::{
    Ui,
    paint::Painter,
    scene::{BoardLayer, BoardRoot, ShapeMesh},
};

use super::{
    Lines,
    animation::{BURST_SECONDS, BallPiece, Burst, Timeline},
    art::{self, BallPart, BallPose},
    input::Selection,
    layout::GridLayout,
};
use crate::session::{BOARD_SURFACE, GameContext, GameSystems, GameUpdate, SessionState};

const PREVIEW_Z: f32 = 10.0;
const BALL_Z: f32 = 20.0;
const EFFECTS_Z: f32 = 30.0;

/// The parent of the balls. Its children use grid coordinates.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(super) struct Grid;

#[derive(Component)]
#[require(BoardLayer)]
enum Layer {
    /// The board, with the selection, path and cursor.
    Board,
    Effects,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Lines>()), spawn_scene).add_systems(
        GameUpdate::for_game::<Lines>(),
        (fit_grid, update_ball_meshes, paint_layers).in_set(GameSystems::Present),
    );
}

fn spawn_scene(mut commands: Commands) {
    commands.spawn((
        Name::new("Color Lines"),
        BoardRoot::new(BOARD_SURFACE),
        DespawnOnExit(SessionState::for_game::<Lines>()),
        children![Layer::Board, Grid, (Layer::Effects, Transform::from_xyz(0.0, 0.0, EFFECTS_Z))],
    ));
}

/// Returns the children of a ball. Equal parts of all balls share a z, and so a draw call.
pub(super) fn create_ball_parts(is_preview: bool) -> impl Bundle {
    let base_z = if is_preview { PREVIEW_Z } else { BALL_Z };
    Children::spawn(SpawnIter(BallPart::ALL.into_iter().map(move |part| {
        let transform = Transform::from_xyz(0.0, 0.0, base_z + f32::from(part as u8));
        (part, ShapeMesh::from_ball(0.0, Color::NONE), transform)
    })))
}

fn fit_grid(context: GameContext<Lines>, mut transform: Single<&mut Transform, With<Grid>>) {
    let affine = GridLayout::new(&context.view().board, context.surface.size).grid_to_surface;
    let scale = vec3(affine.x_axis.x, affine.y_axis.y, 1.0);
    transform
        .set_if_neq(Transform::from_translation(affine.translation.extend(0.0)).with_scale(scale));
}

fn update_ball_meshes(
    context: GameContext<Lines>,
    ui: Res<Ui>,
    balls: Query<(&BallPiece, &BallPose)>,
    mut parts: Query<(&BallPart, &ChildOf, &mut ShapeMesh, &mut Visibility)>,
) {
    for (part, child_of, mut mesh, mut visibility) in &mut parts {
        let Ok((piece, pose)) = balls.get(child_of.parent()) else { continue };
        let is_visible = part.is_visible(pose, context.preferences().symbols);
        visibility.set_if_neq(if is_visible { Visibility::Inherited } else { Visibility::Hidden });
        *mesh = part.create_mesh(pose, piece.colour, &ui.theme);
    }
}

fn paint_layers(
    context: GameContext<Lines>,
    mut ui: ResMut<Ui>,
    mut layers: Query<(&Layer, &mut BoardLayer)>,
    selection: Res<Selection>,
    timeline: Res<Timeline>,
    bursts: Query<&Burst>,
) {
    let layout = GridLayout::new(&context.view().board, context.surface.size);
    for (kind, mut layer) in &mut layers {
        layer.paint(&mut ui, BOARD_SURFACE, |painter| {
            painter.with_transform(layout.grid_to_surface, |painter| match kind {
                Layer::Board => {
                    art::draw_board(painter, &context.view().board);
                    draw_guides(painter, &context, &selection);
                }
                Layer::Effects => {
                    for burst in bursts.iter().filter(|burst| timeline.now >= burst.start_time) {
                        let progress = (timeline.now - burst.start_time) / BURST_SECONDS;
                        let is_animated = !context.is_motion_reduced();
                        art::draw_burst(painter, &burst.balls, burst.points, progress, is_animated);
                    }
                }
            });
        });
    }
}

fn draw_guides(painter: &mut Painter, context: &GameContext<Lines>, selection: &Selection) {
    let (board, preferences) = (&context.view().board, context.preferences());
    if let Some(from) = selection.selected_cell {
        if preferences.mark_unreachable {
            let reachable = board.reachable(from);
            for cell in
                board.cells().filter(|cell| board.is_free(*cell) && !reachable.contains(*cell))
            {
                art::draw_unreachable(painter, cell);
            }
        }
        art::draw_selection(painter, from);
        if let Some(to) =
            selection.hovered_cell.filter(|to| preferences.path_preview && *to != from)
        {
            art::draw_path_preview(painter, board, Move { from, to });
        }
    }
    if let Some(&hint) = context.hint() {
        art::draw_hint(painter, board, hint);
    }
    if context.surface.is_focus_visible {
        art::draw_cursor(painter, selection.get_cursor(context.view()));
    } else if let Some(cell) = selection.hovered_cell.filter(|_| context.can_act()) {
        art::draw_hover(painter, cell);
    }
}
