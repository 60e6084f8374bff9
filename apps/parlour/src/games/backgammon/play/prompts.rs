//! The questions and buttons that lie on the board.

use backgammon_core::{Action, GameResult, Phase};
use bevy::prelude::*;
use game_core::{Playable, Seat};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    theme,
};

use super::{
    PlayBoard, SCHEDULE,
    input::PointerState,
    turn::{TurnController, TurnPhase},
};
use crate::{
    games::backgammon::{
        Backgammon,
        board::{BoardScene, art, layout::BoardLayout},
        descriptions::describe_game_result,
    },
    screens::Hud,
    session::{GameSystems, Session},
    text_format::format_count,
};

const DOUBLE_CLICK_SECONDS: f32 = 0.45;
const TURN_BUTTONS_SIZE: Vec2 = vec2(180.0, 40.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(SCHEDULE, show_prompt.in_set(GameSystems::Present));
}

/// Whether a person at this computer can end the session between two games.
pub fn can_stop_session(session: &Session<Backgammon>) -> bool {
    session.view().now().options.is_money()
        && Seat::BOTH.iter().any(|seat| session.is_person(*seat))
}

fn show_prompt(
    mut controller: TurnController,
    mut hud: Hud,
    mut pointer: ResMut<PointerState>,
    scene: BoardScene<PlayBoard>,
) {
    let context = &controller.context;
    let Some(seat) = context.status().turn().filter(|_| !context.is_replay()) else { return };
    let (now, name, can_act) =
        (*context.view().now(), context.get_name(seat).to_owned(), context.can_act());
    hud.fill_overlay(|ui| match (&*controller.phase, now.resignation, now.phase) {
        (.., Phase::Ended(_)) if scene.is_moving() => {}
        (.., Phase::Ended(result)) => add_result_card(ui, &mut controller, result, seat),
        _ if !can_act => {}
        (TurnPhase::Moving(_), ..) => {
            add_turn_buttons(ui, &mut controller, &mut pointer, scene.layout())
        }
        (TurnPhase::Prompting, Some(offer), _) => {
            add_prompt_card(ui, row(8.0).with_padding(8.0), |ui| {
                let points = format_count(
                    controller.context.view().get_win_points(offer.win).into(),
                    "point",
                );
                add_question(ui, format!("{name}, accept {points}?"));
                let mut answers = [("Accept", Action::Accept), ("Play on", Action::Reject)];
                // A remote offer interrupts a turn, and an Enter meant for a checker must not end the game.
                if controller.context.get_own_seat().is_some() && now.phase.on_roll() == Some(seat)
                {
                    answers.reverse();
                }
                add_answers(ui, &mut controller, &answers);
            })
        }
        (TurnPhase::Prompting, ..) if now.count_pending_doubles() > 0 => {
            add_prompt_card(ui, row(8.0).with_padding(8.0), |ui| {
                ui.add_canvas(fixed_size(42.0, 42.0), |painter| {
                    art::draw_cube(painter, Vec2::splat(20.0), 34.0, now.get_offered_cube_value());
                });
                add_question(ui, format!("{name}, play on?"));
                let legal_actions = controller.context.view().legal_actions().unwrap_or_default();
                let mut answers = vec![
                    ("Take", Action::Take),
                    ("Drop", Action::Drop),
                    ("Beaver", Action::Beaver),
                    ("Raccoon", Action::Raccoon),
                ];
                answers.retain(|(_, action)| legal_actions.contains(action));
                add_answers(ui, &mut controller, &answers);
            })
        }
        _ => {}
    });
}

/// `starter` is the seat that starts the next game.
fn add_result_card(
    ui: &mut Ui,
    controller: &mut TurnController,
    result: GameResult,
    starter: Seat,
) {
    add_prompt_card(ui, column(8.0).with_width(330.0).with_padding(18.0), |ui| {
        let context = &controller.context;
        let headline = format!(
            "{} wins {}",
            context.get_name(result.winner),
            format_count(result.points.into(), "point")
        );
        ui.add_colored_text(TextStyle::Title, headline, ui.theme[theme::ACCENT]);
        ui.add_text(TextStyle::Body, describe_game_result(context, result) + ".");
        for seat in [result.winner, result.winner.other()] {
            ui.add_labeled_value(context.get_name(seat), context.view().now().score[seat]);
        }
        let can_stop = can_stop_session(context);
        if context.is_person(starter) {
            let answers = [("Next game", Action::NextGame), ("Stop here", Action::Stop)];
            ui.add_container(row(8.0), |ui| {
                add_answers(ui, controller, &answers[..1 + usize::from(can_stop)])
            });
        } else {
            ui.add_text(
                TextStyle::Caption,
                format!("{} starts the next game.", context.get_name(starter)),
            );
            if can_stop && ui.add_text_button("Stop here") {
                controller.context.request_action_as(starter.other(), Action::Stop);
            }
        }
    });
}

/// The first answer takes the focus when the question appears.
fn add_answers(ui: &mut Ui, controller: &mut TurnController, answers: &[(&str, Action)]) {
    for (index, (label, action)) in answers.iter().enumerate() {
        if ui.add_button(Button::new(label).primary(index == 0).fill_remaining()) {
            controller.submit_action(action.clone());
        }
        if std::mem::take(&mut controller.focus_request.0) {
            ui.request_focus();
        }
    }
}

/// Adds Take back and Done in the half of the board that has no dice.
fn add_turn_buttons(
    ui: &mut Ui,
    controller: &mut TurnController,
    pointer: &mut PointerState,
    layout: BoardLayout,
) {
    let Some(pending) = controller.phase.get_pending_turn() else { return };
    let (has_steps, is_complete) = (pending.has_steps(), pending.is_complete());
    let to_surface = layout.to_surface(controller.context.surface.size);
    let corner = to_surface.transform_point2(layout.get_cup_center(pending.seat.other()))
        - TURN_BUTTONS_SIZE / 2.0;
    let node = Node {
        position_type: PositionType::Absolute,
        left: px(corner.x),
        top: px(corner.y),
        column_gap: px(8),
        ..fixed_size(TURN_BUTTONS_SIZE.x, TURN_BUTTONS_SIZE.y).center_children()
    };
    ui.add_passthrough_container(node, |ui| {
        if has_steps
            && ui.add_button(
                Button::from_icon("undo", "Take back (Backspace)").flat(false).without_tab_stop(),
            )
        {
            controller.undo_step();
            ui.request_redraw();
        }
        let done =
            Button::new(if has_steps { "Done" } else { "Pass" }).with_icon("check").primary(true);
        if (has_steps || is_complete) && ui.add_button(done.enabled(is_complete).without_tab_stop())
        {
            pointer.cup_delay_seconds = DOUBLE_CLICK_SECONDS;
            controller.confirm_turn();
        }
    });
}

fn add_prompt_card(ui: &mut Ui, node: Node, build: impl FnOnce(&mut Ui)) {
    ui.add_passthrough_container(column(0.0).cover_parent().center_children(), |ui| {
        ui.add_panel(
            Node { max_width: percent(94), ..node },
            ui.theme[theme::PANEL],
            ui.theme[theme::ACCENT],
            build,
        );
    });
}

fn add_question(ui: &mut Ui, text: String) {
    let node = Node { padding: UiRect::horizontal(px(6)), flex_shrink: 1.0, ..row(0.0) };
    ui.add_container(node, |ui| ui.add_text(TextStyle::Strong, text));
}
