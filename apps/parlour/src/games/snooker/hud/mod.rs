//! The panel under the table, the tools beside it, and the game's dialogs.

mod cue_controls;
mod referee;
mod report;
mod scoreboard;
mod tools;

use bevy::prelude::*;
use parlour_ui::layout::{NodeExt, row};
use snooker_core::Action;

use super::{SCHEDULE, announcements::get_question, input::Controls, reset_on_open};
use crate::{screens::Hud, session::GameSystems};

/// The height of the panel's contents.
const PANEL_HEIGHT: f32 = 74.0;

#[derive(Resource, Default)]
struct HudState {
    /// The cursor of the position whose question has taken the focus.
    focused_question: Option<usize>,
    /// The concession that awaits confirmation.
    pending_concession: Option<Action>,
    /// The surface on which the left button is held, and the pointer's last position on it.
    drag: Option<(&'static str, Vec2)>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((reset_on_open::<HudState>, reset_on_open::<report::Report>)).add_systems(
        SCHEDULE,
        (show_panel, report::update_report, tools::show_tools, referee::show_menu_entries)
            .chain()
            .in_set(GameSystems::Present),
    );
}

fn show_panel(
    mut controls: Controls,
    mut hud: Hud,
    mut state: ResMut<HudState>,
    advice: Res<super::coach::Advice>,
    bests: Res<super::drills::PersonalBests>,
) {
    let view = controls.animation.get_displayed_view(&controls.context).clone();
    let is_settled = !controls.animation.is_rolling() && !controls.animation.has_just_stopped();
    let question =
        get_question(&controls.context).filter(|_| controls.context.can_act() && is_settled);
    let cursor = question.as_ref().map(|_| controls.context.cursor());
    let is_new_question = std::mem::replace(&mut state.focused_question, cursor) != cursor;
    hud.fill_panel(|ui| {
        ui.add_container(Node { height: px(PANEL_HEIGHT), ..row(10.0).fill_remaining() }, |ui| {
            scoreboard::add_scoreboard(ui, &mut controls, &view, &bests);
            if let Some(question) = question {
                referee::add_question(ui, &mut controls.context, &question, is_new_question);
            } else {
                scoreboard::add_ball_on(ui, &mut controls, &view);
                cue_controls::add_cue_controls(ui, &mut controls, &mut state, &advice);
            }
        });
        referee::add_concession_dialog(ui, &mut controls.context, &mut state);
    });
}
