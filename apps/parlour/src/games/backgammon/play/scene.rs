//! Spawns the session's board, and paints its layers.

use backgammon_core::{Play, Setup, Step, ai::Advice};
use bevy::prelude::*;
use parlour_ui::{Ui, paint::Painter, scene::BoardLayer, theme};

use super::{
    OPEN, PlayBoard, SCHEDULE,
    dice::{Die, DisplayedRoll},
    input::PointerState,
    panel::SelectedHint,
    turn::TurnPhase,
};
use crate::{
    games::backgammon::{
        Backgammon,
        board::{
            BoardScene, CUBE_Z, Layer,
            art::{self, CUBE_EDGE},
            create_piece_parts,
            layout::BoardLayout,
            spawn_board,
        },
    },
    session::{BOARD_SURFACE, GameContext, GameSystems},
};

#[derive(Component, Default)]
#[require(BoardLayer)]
pub struct DoublingCube {
    /// The position along the bar, from -1 at the top to 1 at the bottom. `None` until it is placed.
    pub offset: Option<f32>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(OPEN), spawn_scene)
        .add_systems(SCHEDULE, (paint_layers, paint_cube).in_set(GameSystems::Present));
}

fn spawn_scene(mut commands: Commands) {
    let (root, field) = spawn_board(&mut commands, PlayBoard, BOARD_SURFACE);
    commands.entity(root).insert(DespawnOnExit(OPEN));
    commands.spawn((DoublingCube::default(), Transform::from_xyz(0.0, 0.0, CUBE_Z), ChildOf(root)));
    for index in 0..4 {
        commands.spawn((Die::new(index), create_piece_parts(), ChildOf(field)));
    }
}

/// In a network game, each player has their own side at the bottom.
pub fn get_layout(context: &GameContext<Backgammon>) -> BoardLayout {
    let mut layout =
        BoardLayout::from_preferences(context.preferences()).fitted_to(context.surface.size);
    layout.near_seat = context.get_own_seat().unwrap_or(layout.near_seat);
    layout
}

/// The cup stands by the seat on roll, or by the near seat for the opening roll.
pub fn get_cup_center(layout: BoardLayout, setup: &Setup) -> Vec2 {
    layout.get_cup_center(setup.phase.on_roll().unwrap_or(layout.near_seat))
}

fn paint_layers(
    context: GameContext<Backgammon>,
    mut ui: ResMut<Ui>,
    mut scene: BoardScene<PlayBoard>,
    phase: Res<TurnPhase>,
    pointer: Res<PointerState>,
    roll: Res<DisplayedRoll>,
    selected_hint: Res<SelectedHint>,
) {
    let (layout, now) = (scene.layout(), context.view().now());
    let uses_keyboard = context.surface.is_focus_visible || pointer.is_keyboard_active;
    let are_checkers_moving = scene.is_moving();
    let numbering_seat = context.preferences().get_numbering_seat(layout, now);
    scene.paint_layers(&mut ui, BOARD_SURFACE, numbering_seat, |painter, layer| match &*phase {
        // Guides would reveal the roll while the dice are in the air.
        _ if !context.can_act() || roll.is_moving() => {}
        TurnPhase::Moving(pending) => {
            if pending.has_selection() || uses_keyboard || !are_checkers_moving {
                pending.draw_guides(
                    painter,
                    layer,
                    layout,
                    (!uses_keyboard).then_some(pointer.position),
                );
            }
            if let Some(Advice::Plays(plays)) =
                context.hint().filter(|_| layer == Layer::Marks && !are_checkers_moving)
                && let Some(candidate) = plays.get(selected_hint.0)
                && let Some(steps) = list_remaining_steps(candidate.play, pending.turn.steps())
            {
                art::draw_step_arrows(
                    painter,
                    layout,
                    pending.seat,
                    pending.turn.position().mover(),
                    &steps,
                );
            }
        }
        _ if layer != Layer::Marks => {}
        TurnPhase::Rolling { cup: Some(cup), .. } => cup.draw(painter),
        TurnPhase::Rolling { .. } => {
            draw_resting_cup(painter, get_cup_center(layout, now), pointer.position)
        }
        _ => {}
    });
}

fn draw_resting_cup(painter: &mut Painter, center: Vec2, pointer: Option<Vec2>) {
    let is_hovered = pointer.is_some_and(|position| position.distance(center) < 0.9);
    let glow_color = painter.theme[theme::ACCENT].with_alpha(if is_hovered { 0.13 } else { 0.06 });
    painter.fill_blurred_circle(center, 0.95, 0.5, glow_color);
    art::draw_cup(painter, center, if is_hovered { -0.1 * center.x.signum() } else { 0.0 });
}

/// Returns the steps of `play` that are not among `taken_steps`, or `None` if those deviate from it.
fn list_remaining_steps(
    play: Play,
    mut taken_steps: impl Iterator<Item = Step>,
) -> Option<Vec<Step>> {
    taken_steps.try_fold(play.steps().collect::<Vec<_>>(), |mut remaining, taken| {
        remaining.remove(
            remaining.iter().position(|step| (step.from, step.to()) == (taken.from, taken.to()))?,
        );
        Some(remaining)
    })
}

fn paint_cube(
    context: GameContext<Backgammon>,
    mut ui: ResMut<Ui>,
    cube: Single<(&DoublingCube, &mut BoardLayer)>,
) {
    let (layout, now, (cube, mut layer)) =
        (get_layout(&context), context.view().now(), cube.into_inner());
    let center = layout.get_cube_center(Some(layout.near_seat)) * cube.offset.unwrap_or(0.0);
    layer.paint(&mut ui, BOARD_SURFACE, |painter| {
        if now.options.cube && !now.crawford_game {
            painter.with_transform(layout.to_surface(context.surface.size), |painter| {
                art::draw_cube(painter, center, CUBE_EDGE, now.cube.value);
            });
        }
    });
}
