//! The card that shows the result of a game.

use bevy::prelude::*;
use parlour_storage::{MAX_NAME_LENGTH, sanitize_name};
use parlour_ui::{
    Button, LayerDepth, SurfaceInput, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::{PlaySlot, create_strip_node};
use crate::{
    screens::{Screen, ScreenContext, on_screen_keyboard::add_on_screen_keyboard},
    session::{
        BOARD_SURFACE, BoardStatus, Ending, Game, GameChoices, HistoryCommand, Launch,
        PanelPlacement, Presets, Session,
    },
};

#[derive(Default)]
pub(super) struct ResultCard {
    /// Identifies the result that the other fields belong to.
    end_time: Option<jiff::Timestamp>,
    has_been_shown: bool,
    should_take_focus: bool,
    has_next_level: bool,
    /// The name being entered for a high score.
    draft_name: Option<String>,
}

pub(super) fn show_result_card<G: Game>(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut session: ResMut<Session<G>>,
    mut choices: ResMut<GameChoices<G>>,
    mut commands: MessageWriter<HistoryCommand>,
    presets: Res<Presets<G>>,
    board: Res<BoardStatus>,
    mut card: Local<ResultCard>,
) {
    let Some(ending) = session.ending() else { return };
    if card.end_time != Some(ending.result.ended) {
        let has_next_level = advance_campaign(ending, &mut choices, &presets);
        *card = ResultCard { end_time: Some(ending.result.ended), has_next_level, ..default() };
    }
    // Enter on a finished board moves the focus to the card.
    let is_confirm = |input| matches!(input, SurfaceInput::KeyPressed(key) if key.is_confirm());
    card.should_take_focus |=
        session.is_replay() || ui.get_surface_input(BOARD_SURFACE).into_iter().any(is_confirm);

    let node = match board.panel_placement {
        PanelPlacement::Side => column(8.0).with_padding(16.0),
        PanelPlacement::Below => column(8.0).with_width(340.0).with_padding(16.0),
        PanelPlacement::Strip => {
            Node { padding: UiRect::axes(px(16), px(8)), ..create_strip_node() }
        }
    };
    let is_shown = ui.fill_slot(PlaySlot::ResultCard, |ui| {
        if !std::mem::replace(&mut card.has_been_shown, true) {
            let needs_name = ending.rank.is_some() && context.profiles.get_active().name.is_empty();
            (card.draft_name, card.should_take_focus) = (needs_name.then(String::new), true);
        }
        let is_row = board.panel_placement == PanelPlacement::Strip;
        ui.add_panel(node, ui.theme[theme::PANEL], ui.theme[theme::ACCENT], |ui| {
            card.add_summary(ui, ending, is_row);
            if board.has_result_actions || !session.can_restart() {
                ui.add_slot(PlaySlot::ResultActions, column(8.0));
            } else {
                card.add_primary_button(ui, &mut context, &session);
            }
            ui.add_container(row(6.0), |ui| {
                let replay = Button::new("Replay").enabled(session.cursor() > 0);
                if ui.add_button(replay.fill_remaining()) {
                    commands.write(HistoryCommand::SeekReplay { cursor: 0, is_playing: true });
                }
                if ui.add_button(Button::new("Scores").fill_remaining()) {
                    context.navigation.open_screen(Screen::Scores(G::INFO.id));
                }
                ui.add_slot(PlaySlot::ResultButtons, row(6.0));
            });
        });
    });
    if is_shown && let Some(name) = card.add_name_dialog(&mut ui, &ending.result.summary) {
        let profile = context.profiles.get_active().clone();
        if profile.name.is_empty() {
            context.profiles.rename_profile(profile.id, &name);
        }
        session.rename_result(name, &context.storage);
    }
}

/// After a win in a campaign, chooses the next level. Returns whether there is one.
fn advance_campaign<G: Game>(
    ending: &Ending,
    choices: &mut GameChoices<G>,
    presets: &Presets<G>,
) -> bool {
    let ids = (presets.list_items().into_iter())
        .filter(|(_, preset)| G::is_campaign_level(&preset.options))
        .map(|(id, _)| id);
    let next_id = ids.skip_while(|id| Some(*id) != ending.result.preset.as_deref()).nth(1);
    let Some(id) = next_id.filter(|_| ending.result.is_win()) else {
        return false;
    };
    (choices.preset, choices.custom) = (id.to_owned(), None);
    true
}

impl ResultCard {
    fn add_summary(&mut self, ui: &mut Ui, ending: &Ending, is_row: bool) {
        let Ending { headline, result, rank, .. } = ending;
        ui.add_container(if is_row { column(0.0).fill_remaining() } else { column(8.0) }, |ui| {
            ui.add_colored_text(TextStyle::Title, headline, ui.theme[theme::ACCENT]);
            ui.add_text(TextStyle::Body, &result.summary);
            ui.add_slot(PlaySlot::ResultNotes, column(if is_row { 0.0 } else { 8.0 }));
        });
        let could_rank = result.names.len() == 1 && (result.is_win() || result.score.is_some());
        if let Some(rank) = rank {
            let label = match rank {
                0 => format!("Best yet: {}", result.names[0]),
                _ => format!("Number {}: {}", rank + 1, result.names[0]),
            };
            if ui.add_button(Button::new(&label).with_id("name").with_icon("trophy").align_left()) {
                self.draft_name = Some(result.names[0].clone());
            }
        } else if result.assisted && could_rank && !is_row {
            ui.add_text(TextStyle::Caption, "Played with help, so not among the high scores.");
        }
    }

    fn add_primary_button<G: Game>(
        &mut self,
        ui: &mut Ui,
        context: &mut ScreenContext,
        session: &Session<G>,
    ) {
        let (label, icon, launch) = match (session.config().is_daily(), self.has_next_level) {
            (true, _) => ("Daily challenges", "calendar", None),
            (false, true) => ("Next level", "play", Some(Launch::New(None))),
            (false, false) => ("Play again", "play", Some(Launch::Restart)),
        };
        if ui.add_button(Button::new(label).with_icon(icon).primary(true)) {
            match launch {
                Some(launch) => context.launch.set(G::INFO.id, launch),
                None => context.navigation.reset_to(Screen::Daily),
            }
        }
        if std::mem::take(&mut self.should_take_focus) {
            ui.request_focus();
        }
    }

    /// Shows the dialog while there is a draft. Returns the name once the player has confirmed it.
    fn add_name_dialog(&mut self, ui: &mut Ui, summary: &str) -> Option<String> {
        let name = self.draft_name.as_mut()?;
        let mut is_confirmed = false;
        let is_closed = ui.add_dialog(LayerDepth::Dialog, "A high score", 520.0, |ui| {
            ui.add_text(TextStyle::Body, summary);
            ui.add_text(TextStyle::Caption, "Your name");
            ui.add_text_field("Your name", name, MAX_NAME_LENGTH, row(0.0));
            ui.set_initial_focus();
            add_on_screen_keyboard(ui, name, MAX_NAME_LENGTH);
            is_confirmed = ui.add_button(Button::new("Keep").primary(true)) || ui.take_submit();
        });
        let name = sanitize_name(&self.draft_name.take_if(|_| is_closed || is_confirmed)?);
        self.should_take_focus = true;
        Some(name.trim().to_owned()).filter(|name| is_confirmed && !name.is_empty())
    }
}
