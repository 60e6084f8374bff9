//! Animates the checkers, the cube and the cup, and paces automatic and computer moves.

use backgammon_core::{Action, Event, Phase};
use bevy::prelude::*;

use super::{
    AnimationSystems, OPEN, PlayBoard, SCHEDULE,
    dice::DisplayedRoll,
    input::PointerState,
    prompts::can_stop_session,
    scene::{DoublingCube, get_layout},
    turn::{AUTO_PASS_DELAY_SECONDS, AUTO_PLAY_DELAY_SECONDS, TurnController, TurnPhase},
};
use crate::{
    games::backgammon::{
        Backgammon,
        board::{BoardScene, DraggedChecker, SKIP_SECONDS, create_playback_options},
        descriptions::{describe_situation, describe_task},
        pending_turn::TurnEffect,
        sounds,
    },
    session::{
        AiActionPlanned, AnimationStatus, BoardStatus, EventApplied, GameContext, StateReset,
    },
};

/// The time for reading a game's result before a computer starts the next game.
const RESULT_DELAY_SECONDS: f32 = 2.5;
const CUBE_DECAY_RATE: f32 = 12.0;

#[derive(Resource, Default)]
struct Pacing {
    /// The time for which a computer's planned action still waits, so that people can follow.
    ai_delay_seconds: f32,
    /// Whether the position's status message has been shown. It waits for the dice to stop.
    is_announced: bool,
}

pub(super) fn plugin(app: &mut App) {
    let systems = (
        animate_events,
        animate_pending_turn,
        pace_actions,
        animate_cup_and_cube,
        update_board_status,
    );
    app.add_systems(OnEnter(OPEN), |mut commands: Commands| {
        commands.insert_resource(Pacing::default())
    })
    .add_systems(SCHEDULE, systems.chain().in_set(AnimationSystems::Checkers));
}

fn get_animation_seconds(context: &GameContext<Backgammon>) -> f32 {
    if context.is_motion_reduced() { SKIP_SECONDS } else { context.delta_seconds() }
}

fn animate_events(
    mut context: GameContext<Backgammon>,
    mut scene: BoardScene<PlayBoard>,
    mut events: MessageReader<EventApplied<Backgammon>>,
    mut resets: MessageReader<StateReset<Backgammon>>,
    mut pacing: ResMut<Pacing>,
) {
    scene.set_layout(get_layout(&context), context.surface.size);
    if resets.read().count() > 0 || !events.is_empty() {
        *pacing = Pacing::default();
    }
    for EventApplied { before, event, after, .. } in events.read() {
        match (event, before.now().phase) {
            (Event::Moved(steps) | Event::MovedIllegally(steps), Phase::Move(seat, dice)) => {
                if steps.is_empty() {
                    let message = format!("{} could not move with {dice}", context.get_name(seat));
                    context.show_status_message(message);
                } else if scene.is_showing(after.now().checkers) {
                    context.sounds.play(&sounds::PICK);
                } else {
                    scene.place_checkers(before.now().checkers);
                    scene.play_steps(seat, steps, None);
                }
            }
            (
                Event::Doubled
                | Event::Took
                | Event::Beavered
                | Event::Raccooned
                | Event::Resigned(_),
                _,
            ) => {
                context.sounds.play(&sounds::CUBE);
            }
            _ => {}
        }
        if matches!(after.now().phase, Phase::Ended(_)) && context.status().turn().is_some() {
            context.sounds.play(&sounds::GAME_WON);
        }
    }
}

/// Shows the effects of input, and brings the checkers to the displayed position.
fn animate_pending_turn(
    mut context: GameContext<Backgammon>,
    mut scene: BoardScene<PlayBoard>,
    mut phase: ResMut<TurnPhase>,
) {
    let mut checkers = context.view().now().checkers;
    scene.set_dragged(phase.get_pending_turn().and_then(|pending| pending.get_dragged()));
    if let Some(pending) = phase.get_pending_turn_mut() {
        let seat = pending.seat;
        for effect in pending.take_effects() {
            match effect {
                TurnEffect::Selected => context.sounds.play(&sounds::PICK),
                TurnEffect::Moved { steps, drop_position } => {
                    scene.play_steps(seat, &steps, drop_position);
                    if !steps.is_empty() {
                        context.clear_status_message();
                    }
                }
                TurnEffect::DragCancelled(point, position) => {
                    scene.return_checker(DraggedChecker { seat, point, position })
                }
                TurnEffect::RouteRequired(message) => context.show_status_message(message),
                TurnEffect::Rejected(error) => context.show_error(error),
            }
        }
        checkers = pending.get_checkers();
    }
    scene.arrange_checkers(checkers);
    scene.advance_flights(get_animation_seconds(&context), &mut context.sounds);
}

fn pace_actions(
    mut controller: TurnController,
    mut pacing: ResMut<Pacing>,
    mut plans: MessageReader<AiActionPlanned<Backgammon>>,
    roll: Res<DisplayedRoll>,
    scene: BoardScene<PlayBoard>,
) {
    let seconds = controller.context.delta_seconds();
    pacing.ai_delay_seconds -= seconds;
    if let Some(plan) = plans.read().last() {
        pacing.ai_delay_seconds = match &plan.action {
            Action::Roll => 0.0,
            // The opponent may want to stop instead.
            Action::NextGame if can_stop_session(&controller.context) => 2.0 * RESULT_DELAY_SECONDS,
            Action::NextGame => RESULT_DELAY_SECONDS,
            Action::Move(steps) if !steps.is_empty() => 2.0 * AUTO_PLAY_DELAY_SECONDS,
            _ => AUTO_PASS_DELAY_SECONDS,
        };
    }
    let is_moving = roll.is_moving() || scene.is_moving();
    let is_automatic = matches!(*controller.phase, TurnPhase::Automatic { .. });
    if is_moving || is_automatic || pacing.ai_delay_seconds > 0.0 {
        controller.context.report_animation(AnimationStatus::Blocking);
    }
    if is_moving {
        return;
    }
    // A message about the player's own input takes precedence.
    if !std::mem::replace(&mut pacing.is_announced, true)
        && controller.context.status_message().is_none()
        && !controller.phase.has_partial_move()
        && let Some(message) = describe_situation(&controller.context)
    {
        controller.context.show_status_message(message);
    }
    let can_act = controller.context.can_act();
    if let TurnPhase::Automatic { turn, unplayed, delay_seconds } = &mut *controller.phase {
        *delay_seconds -= seconds;
        if *delay_seconds <= 0.0 {
            match unplayed.take() {
                Some(play) => turn.take_steps(&play.steps().collect::<Vec<_>>(), None),
                None if can_act => controller.confirm_turn(),
                None => {}
            }
        }
    }
}

fn animate_cup_and_cube(
    mut context: GameContext<Backgammon>,
    mut phase: ResMut<TurnPhase>,
    mut pointer: ResMut<PointerState>,
    mut cube: Single<&mut DoublingCube>,
) {
    let seconds = context.delta_seconds();
    pointer.cup_delay_seconds -= seconds / context.animation_speed();
    let mut is_cup_active = pointer.cup_delay_seconds > 0.0;
    if let TurnPhase::Rolling { cup: Some(cup), .. } = &mut *phase {
        if seconds > 0.0
            && let Some(volume) = cup.advance(seconds)
        {
            context.sounds.play_with_options(
                &sounds::RATTLE,
                create_playback_options(cup.position(), volume),
            );
        }
        is_cup_active |= cup.is_moving();
    }
    if is_cup_active {
        context.report_animation(AnimationStatus::NonBlocking);
    }

    let owner = context.view().now().cube.owner;
    let target = owner.map_or(0.0, |seat| get_layout(&context).get_side_sign(seat));
    let offset = cube.offset.get_or_insert(target);
    offset.smooth_nudge(&target, CUBE_DECAY_RATE, get_animation_seconds(&context));
    if (*offset - target).abs() < 0.005 {
        *offset = target;
    } else {
        context.report_animation(AnimationStatus::Blocking);
    }
}

fn update_board_status(
    context: GameContext<Backgammon>,
    phase: Res<TurnPhase>,
    roll: Res<DisplayedRoll>,
    mut status: ResMut<BoardStatus>,
) {
    status.has_partial_move = phase.has_partial_move();
    status.is_turn_hidden = roll.is_opening_undecided();
    status.accessible_label = match context.status().turn() {
        Some(seat) => {
            let cursor = phase
                .get_pending_turn()
                .map_or(".".into(), |turn| format!(" {}", turn.describe_cursor()));
            format!(
                "Backgammon board. {} {}{cursor}",
                context.get_name(seat),
                describe_task(context.view().now())
            )
        }
        None => "Backgammon board. The match is over.".into(),
    };
}
