//! Asks before the first hint, undo or display of odds excludes a puzzle from the high scores.

use bevy::{ecs::system::SystemParam, prelude::*};
use parlour_ui::{Button, LayerDepth, TextStyle, Ui, layout::row};

use crate::{
    session::{BoardStatus, Game, HintRequested, HistoryCommand, Session},
    storage::AppSettings,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Assistance {
    Hint,
    Undo,
    Odds,
}

/// The game's own plugin is to show the odds.
#[derive(Message, Default)]
pub struct OddsRequested;

/// The request that awaits confirmation. Without this resource, no request is confirmed first.
#[derive(Resource, Default)]
pub struct AssistanceWarning {
    /// The id of its session, and the request.
    pending: Option<(String, Assistance)>,
}

#[derive(SystemParam)]
pub struct AssistanceRequests<'w> {
    pub(super) history_commands: MessageWriter<'w, HistoryCommand>,
    hint_requests: MessageWriter<'w, HintRequested>,
    odds_requests: MessageWriter<'w, OddsRequested>,
    warning: Option<ResMut<'w, AssistanceWarning>>,
    settings: ResMut<'w, AppSettings>,
    board: Res<'w, BoardStatus>,
}

impl AssistanceRequests<'_> {
    /// Sends `assistance`, or opens the warning if it would cost `session` its high score.
    pub fn request<G: Game>(&mut self, assistance: Assistance, session: &Session<G>) {
        let needs_warning = self.settings.assistance_warning
            && G::INFO.get_seats().len() == 1
            && !session.is_assisted()
            && !session.is_replay()
            && session.status().turn().is_some()
            && !(assistance == Assistance::Hint && self.board.is_hint_free);
        match self.warning.as_mut().filter(|_| needs_warning) {
            Some(warning) => warning.pending = Some((session.id().to_owned(), assistance)),
            None => self.send(assistance),
        }
    }

    fn send(&mut self, assistance: Assistance) {
        match assistance {
            Assistance::Hint => _ = self.hint_requests.write_default(),
            Assistance::Undo => _ = self.history_commands.write(HistoryCommand::Undo),
            Assistance::Odds => _ = self.odds_requests.write_default(),
        }
    }
}

pub(super) fn show_assistance_warning<G: Game>(
    mut ui: ResMut<Ui>,
    session: Res<Session<G>>,
    mut requests: AssistanceRequests,
) {
    let Some(warning) = &mut requests.warning else { return };
    let Some((id, assistance)) = warning.pending.take() else { return };
    if id != session.id() || session.is_paused() || session.status().turn().is_none() {
        return;
    }
    let (title, confirm_label) = match assistance {
        Assistance::Hint => ("Take a hint?", "Show the hint"),
        Assistance::Undo => ("Undo the move?", "Undo anyway"),
        Assistance::Odds => ("Show the odds?", "Show them anyway"),
    };
    let (mut is_confirmed, mut is_cancelled) = (false, false);
    is_cancelled |= ui.add_dialog(LayerDepth::Dialog, title, 420.0, |ui| {
        ui.add_text(TextStyle::Body, "This game will then not count for the high scores.");
        ui.add_toggle("Ask in every game", &mut requests.settings.assistance_warning);
        ui.add_container(row(8.0), |ui| {
            is_cancelled = ui.add_button(Button::new("Cancel").fill_remaining());
            is_confirmed = ui.add_button(Button::new(confirm_label).primary(true).fill_remaining());
            ui.set_initial_focus();
        });
    });
    if is_confirmed {
        requests.send(assistance);
    } else if !is_cancelled {
        warning.pending = Some((id, assistance));
    }
}
