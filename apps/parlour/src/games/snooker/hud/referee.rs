//! The referee's questions, and the menu entries for a re-rack and for conceding.

use bevy::prelude::*;
use game_core::Seat;
use parlour_ui::{
    Button, LayerDepth, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};
use snooker_core::{Action, Phase};

use super::HudState;
use crate::{
    games::snooker::Snooker,
    screens::Hud,
    session::{GameContext, Session},
};

/// Adds `question` and its answers. If `is_new`, the first answer takes the focus.
pub(super) fn add_question(
    ui: &mut Ui,
    context: &mut GameContext<Snooker>,
    question: &str,
    is_new: bool,
) {
    let view = context.view();
    let mut answers: Vec<_> =
        view.choices().iter().map(|choice| (choice.to_string(), Action::Choose(*choice))).collect();
    if answers.is_empty() {
        answers.push(("Next frame".into(), Action::Rack));
    }
    let color = ui.theme[if view.phase == Phase::AfterFoul { theme::WARNING } else { theme::TEXT }];
    ui.add_container(
        Node {
            flex_grow: 2.6,
            justify_content: JustifyContent::Center,
            ..column(3.0).fill_remaining()
        },
        |ui| {
            // The smaller style fits two lines above the answers.
            let is_long = question.len() as f32 > (ui.window_size.x - 330.0) / 9.0;
            ui.add_colored_text(
                if is_long { TextStyle::Caption } else { TextStyle::Strong },
                context.format_sentence(question),
                color,
            );
            ui.add_container(row(8.0), |ui| {
                for (index, (label, action)) in answers.into_iter().enumerate() {
                    if ui.add_button(Button::new(&label).primary(index == 0)) {
                        context.request_action(action);
                    }
                    if index == 0 && is_new {
                        ui.request_focus();
                    }
                }
            });
        },
    );
}

/// Finds the seat of the person at this computer who could concede.
fn find_conceding_seat(session: &Session<Snooker>) -> Option<Seat> {
    let turn =
        session.status().turn().filter(|_| !session.is_replay() && !session.options().is_solo())?;
    [turn, turn.other()].into_iter().find(|seat| session.has_person(*seat))
}

pub(super) fn show_menu_entries(
    mut context: GameContext<Snooker>,
    mut hud: Hud,
    mut state: ResMut<HudState>,
) {
    if find_conceding_seat(&context).is_none() {
        return;
    }
    hud.fill_menu(|ui| {
        let view = context.view();
        let (is_in_play, has_frames) =
            (!matches!(view.phase, Phase::FrameOver(..)), view.options.best_of > 1);
        let create_entry = |label, icon| Button::new(label).with_icon(icon).align_left();
        if ui.add_button(
            create_entry("Offer a re-rack", "rack")
                .enabled(context.can_act() && view.phase == Phase::Stroke),
        ) {
            context.request_action(Action::OfferRerack);
            return true;
        }
        // A network game's menu has its own entry for resigning the match.
        let is_local = context.can_restart();
        if is_in_play
            && (has_frames || is_local)
            && ui.add_button(create_entry("Concede the frame…", "concede"))
        {
            state.pending_concession = Some(Action::ConcedeFrame);
        }
        if has_frames && is_local && ui.add_button(create_entry("Concede the match…", "concede"))
        {
            state.pending_concession = Some(Action::ConcedeMatch);
        }
        state.pending_concession.is_some()
    });
}

pub(super) fn add_concession_dialog(
    ui: &mut Ui,
    context: &mut GameContext<Snooker>,
    state: &mut HudState,
) {
    let Some((action, seat)) = state.pending_concession.take().zip(find_conceding_seat(context))
    else {
        return;
    };
    let noun = if action == Action::ConcedeFrame { "frame" } else { "match" };
    let text = format!("The {noun} goes to {}.", context.get_side_name(seat.other()));
    match ui.add_confirmation_dialog(
        LayerDepth::Dialog,
        &format!("Concede the {noun}?"),
        &text,
        "Concede",
    ) {
        Some(true) => context.request_action_as(seat, action),
        Some(false) => {}
        None => state.pending_concession = Some(action),
    }
}
