//! Minesweeper's counters and buttons, beside the board or under it.

use bevy::prelude::*;
use game_core::{Outcome, Seat};
use mines_core::{Deal, sweeper::View};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, row},
};

use super::{
    Mines,
    files::seek_replay_end,
    hints::OddsOverlay,
    input::FlagMode,
    review::GameReview,
    statistics::{add_statistics, compute_cleared_percent, format_time},
};
use crate::{
    games::mines::board::{Board, BoardItem, viewport::to_vector},
    screens::{Hud, PlaySlot},
    session::{
        BoardStatus, GameContext, GameSystems, GameUpdate, HistoryCommand, ImportedGame,
        PanelPlacement, PendingImport, Session,
    },
    text_format::format_duration,
};

/// About how much of the window is not available to cells, with each placement of the panel.
const SIDE_OVERHEAD: Vec2 = vec2(340.0, 122.0);
const STRIP_OVERHEAD: Vec2 = vec2(72.0, 210.0);
/// The panel goes under the board only if that enlarges the cells by this factor.
const MIN_STRIP_GAIN: f32 = 1.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<Mines>(),
        (
            choose_panel_placement.in_set(GameSystems::Animate),
            (show_panel, show_menu).chain().in_set(GameSystems::Present),
        ),
    );
}

fn choose_panel_placement(
    mut context: GameContext<Mines>,
    mut status: ResMut<BoardStatus>,
    review: Res<GameReview>,
    ui: Res<Ui>,
) {
    let cell_counts = to_vector(context.view().tiles.size());
    let [side_size, strip_size] = [SIDE_OVERHEAD, STRIP_OVERHEAD]
        .map(|overhead| ((ui.window_size - overhead) / cell_counts).min_element());
    // A replay's controls take the space under the board.
    let is_strip = strip_size > MIN_STRIP_GAIN * side_size && !context.is_replay();
    status.panel_placement = if is_strip { PanelPlacement::Strip } else { PanelPlacement::Side };
    // The strip has no room for the explanation of a loss.
    if is_strip
        && context.status_message().is_none()
        && let Some(explanation) = review.describe_current_click(&context)
    {
        context.show_status_message(explanation);
    }
}

fn show_panel(
    context: GameContext<Mines>,
    mut hud: Hud,
    mut board: Single<Board>,
    mut flag_mode: ResMut<FlagMode>,
    mut odds: ResMut<OddsOverlay>,
    mut commands: MessageWriter<HistoryCommand>,
    mut pending_import: ResMut<PendingImport<Mines>>,
    review: Res<GameReview>,
    status: Res<BoardStatus>,
) {
    let mut add_buttons = |ui: &mut Ui, session: &Session<Mines>, board: &mut BoardItem| {
        if session.status().turn().is_some() && !session.is_replay() {
            let button =
                Button::new("Flag mode (M)").with_icon("flag").selected(flag_mode.is_enabled);
            flag_mode.is_enabled ^= ui.add_button(button.align_left());
        }
        if session.is_replay() || !matches!(session.status().outcome(), Some(Outcome::Won(_))) {
            odds.add_button(ui);
        }
        if session.is_replay()
            && ui.add_button(Button::new("Play this board").with_icon("play").align_left())
        {
            restart_on_same_board(session, &mut pending_import);
        }
        board.add_zoom_buttons(ui);
    };
    if status.panel_placement == PanelPlacement::Strip {
        hud.fill_panel(|ui| {
            add_counters(ui, &context);
            ui.add_container(column(0.0).fill_remaining(), |ui| {
                ui.add_text(TextStyle::Caption, "Guessing");
                ui.add_text(TextStyle::Strong, describe_guessing(context.view()));
            });
            ui.add_container(row(8.0), |ui| add_buttons(ui, &context, &mut board));
        });
        hud.ui.fill_slot(PlaySlot::ResultButtons, |ui| {
            if ui.add_button(Button::from_icon("zoom-in", "Review the clicks").flat(false)) {
                commands.write(review.create_open_command());
            }
        });
        return;
    }
    hud.fill_panel(|ui| {
        if context.is_replay() {
            ui.add_text(TextStyle::Strong, context.get_name(Seat::First));
        }
        // The result card of a finished game shows its time.
        if context.ending().is_none() || context.is_replay() {
            add_counters(ui, &context);
        }
        let explanation = review.describe_current_click(&context);
        let add_explanation =
            |ui: &mut Ui| explanation.iter().for_each(|text| ui.add_text(TextStyle::Body, text));
        match &review.statistics {
            // In a replay the text changes at each click, and must not move the buttons.
            Some(statistics) if context.is_replay() => {
                commands.write_batch(review.add_summary(ui, &context));
                add_explanation(ui);
                add_statistics(ui, statistics);
            }
            Some(statistics) => {
                add_explanation(ui);
                add_statistics(ui, statistics);
                commands.write_batch(review.add_summary(ui, &context));
            }
            None => add_progress(ui, &context),
        }
        ui.add_container(column(8.0), |ui| add_buttons(ui, &context, &mut board));
        if context.can_act() && !context.is_assisted() {
            ui.add_text(
                TextStyle::Caption,
                "Odds, hints and undo keep a game out of the best times.",
            );
        }
    });
}

fn describe_guessing(view: &View) -> &'static str {
    match view.deal {
        Deal::NoGuess => "Never needed",
        Deal::FairGuess => "Safe if forced",
        Deal::Opening | Deal::Safe => "May be needed",
    }
}

fn add_counters(ui: &mut Ui, session: &Session<Mines>) {
    ui.add_container(row(4.0), |ui| {
        ui.add_container(column(0.0).with_width(100.0), |ui| {
            ui.add_statistic("Mines left", session.view().remaining_mine_count());
        });
        ui.add_container(column(0.0).with_width(112.0), |ui| {
            let millis = session.millis();
            let time = match session.is_replay() && millis < 100_000 {
                true => format!("{}.{:02}", millis / 1000, millis % 1000 / 10),
                false => format_duration(millis),
            };
            ui.add_statistic("Time", time);
        });
    });
}

fn add_progress(ui: &mut Ui, session: &Session<Mines>) {
    ui.add_container(column(8.0), |ui| {
        if let Some(best) = session.best_result() {
            ui.add_labeled_value("Time to beat", format_time(best.millis));
        }
        ui.add_labeled_value("Cleared", format!("{}%", compute_cleared_percent(session.view())));
        ui.add_labeled_value("Guessing", describe_guessing(session.view()));
    });
}

fn show_menu(
    session: Res<Session<Mines>>,
    mut hud: Hud,
    mut pending_import: ResMut<PendingImport<Mines>>,
) {
    hud.fill_menu(|ui| {
        let button = Button::new("Try this board again").with_icon("undo").align_left();
        let is_clicked = session.view().field.is_some() && ui.add_button(button);
        if is_clicked {
            restart_on_same_board(&session, &mut pending_import);
        }
        is_clicked
    });
}

/// Starts a game on the mines of the finished game or replay in `session`.
fn restart_on_same_board(session: &Session<Mines>, pending_import: &mut PendingImport<Mines>) {
    let Some(history) = session.finished_history() else { return };
    if let Some(field) = seek_replay_end(session, history).state().field() {
        pending_import.set(ImportedGame::from_setup(*session.options(), field.clone().into()));
    }
}
