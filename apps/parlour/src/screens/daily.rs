//! The screen of the daily challenges, with the field for a game code.

use bevy::prelude::*;
use game_core::Outcome;
use jiff::civil::Date;
use parlour_storage::{DailyStatus, MAX_CODE_LENGTH, Reply, sanitize_text};
use parlour_ui::{
    Button, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
};

use super::{Screen, ScreenContext, ScreenSystems};
use crate::{
    session::{CatalogEntry, Launch},
    text_format::{format_count, format_sentence},
};

const INTRODUCTION: &str =
    "Everyone gets the same deals today. Your first try counts for the high scores.";
const CODE_ADVICE: &str = "To share a deal of your own, copy its code from the pause menu.";

#[derive(Default)]
struct DailyPage {
    date: Date,
    challenges: Vec<(CatalogEntry, DailyStatus)>,
    loading: Option<Reply<Vec<(CatalogEntry, DailyStatus)>>>,
    code: String,
    error: Option<String>,
}

pub(super) fn plugin(app: &mut App) {
    let system = show_daily.run_if(in_state(Screen::Daily));
    app.add_systems(Update, system.in_set(ScreenSystems::Describe));
}

fn show_daily(mut ui: ResMut<Ui>, mut context: ScreenContext, mut page: Local<DailyPage>) {
    let today = jiff::Zoned::now().date();
    if context.screen.is_changed() {
        *page = default();
    }
    if page.date != today {
        page.load_challenges(&context, today);
    }
    if let Some(challenges) = Reply::take_if_ready(&mut page.loading) {
        page.challenges = challenges;
    }
    // The error is shown under the field, because a notification would cover the buttons.
    page.error = context.notifications.take_launch_error().or(page.error.take());

    let title = format!("Daily challenge · {}", today.strftime("%A %-d %B"));
    let is_closed = ui.add_page(Screen::Daily, &title, |ui| {
        ui.add_text(TextStyle::Body, INTRODUCTION);
        ui.add_container(row(16.0).stretch_children(), |ui| {
            for (game, status) in &page.challenges {
                ui.with_id_scope(game.id, |ui| {
                    add_challenge(ui, &mut context, *game, status, today)
                });
            }
        });
        ui.add_card(column(8.0).with_padding(16.0), |ui| page.add_code_form(ui, &mut context));
    });
    if is_closed {
        context.navigation.go_back();
    }
}

impl DailyPage {
    fn load_challenges(&mut self, context: &ScreenContext, date: Date) {
        let games = context.catalog.iter().filter(|game| game.has_game_codes);
        (self.date, self.challenges) = (date, games.map(|game| (*game, default())).collect());
        let (mut challenges, profile) = (self.challenges.clone(), context.profiles.get_active().id);
        self.loading = Some(context.storage.enqueue_task_with_result(move |storage| {
            for (game, status) in &mut challenges {
                *status = storage.load_daily_status(game.to_kind(), profile, date);
            }
            challenges
        }));
    }

    fn add_code_form(&mut self, ui: &mut Ui, context: &mut ScreenContext) {
        ui.add_heading("Play a friend's deal");
        ui.add_container(row(8.0), |ui| {
            ui.add_text(TextStyle::Body, "Game code");
            let field = Node::default().fill_remaining();
            if ui.add_text_field("Game code", &mut self.code, MAX_CODE_LENGTH, field) {
                self.error = None;
            }
            if ui.add_button(Button::new("Paste").with_icon("paste").shortcut(Shortcut::Paste))
                && let Some(text) = context.paste_code()
            {
                // The player can then correct a typo in it.
                self.code = sanitize_text(text.trim()).chars().take(MAX_CODE_LENGTH).collect();
            }
            let has_code = !self.code.trim().is_empty();
            let button = Button::new("Deal it").with_icon("play").enabled(has_code);
            if ui.add_button(button) || ui.take_submit() && has_code {
                context.launch_code(&self.code);
            }
        });
        ui.add_container(Node { min_height: px(20), ..column(0.0) }, |ui| match &self.error {
            Some(error) => ui.add_error_text(error),
            None => ui.add_text(TextStyle::Caption, CODE_ADVICE),
        });
    }
}

fn add_challenge(
    ui: &mut Ui,
    context: &mut ScreenContext,
    game: CatalogEntry,
    status: &DailyStatus,
    date: Date,
) {
    let (verb, is_primary) = match status {
        DailyStatus { save_id: Some(_), .. } => ("Continue", true),
        DailyStatus { result: Some(_), .. } => ("Practise", false),
        _ => ("Play", true),
    };
    let mut is_started = false;
    ui.add_card(column(8.0).fill_remaining().with_padding(8.0), |ui| {
        let node = Node { padding: UiRect::axes(px(6), px(5)), ..column(4.0) };
        let cover = Button::new(game.title).flat(true).without_tab_stop().with_node(node);
        is_started = ui.add_custom_button(cover.fill_remaining(), |ui, _| {
            let picture =
                Node { width: percent(100), height: vh(26), max_height: px(240), ..default() };
            ui.add_canvas(picture, game.paint_cover);
            ui.add_text(TextStyle::Title, game.title);
            ui.add_container(Node { min_height: px(62), ..column(4.0) }, |ui| {
                add_status(ui, status)
            });
        });
        let buttons = Node { padding: UiRect { top: px(0), ..UiRect::all(px(6)) }, ..row(6.0) };
        ui.add_container(buttons, |ui| {
            let label = format!("{verb}: daily {}", game.title);
            let button = Button::new(&label).with_id("play").primary(is_primary).fill_remaining();
            is_started |= ui.add_custom_button(button, |ui, color| {
                ui.add_icon("play", 18.0, color);
                ui.add_colored_text(TextStyle::Strong, verb, color);
            });
            ui.set_initial_focus();
            let label = format!("Earlier challenges of {}", game.title);
            if status.has_other_save && ui.add_button(Button::from_icon("save", &label).flat(false))
            {
                context.navigation.open_screen(Screen::SavedGames(Some(game.id)));
            }
            let label = format!("Scores of {}", game.title);
            if ui.add_button(Button::from_icon("trophy", &label).flat(false)) {
                context.navigation.open_screen(Screen::Scores(game.id));
            }
        });
    });
    if is_started {
        context.launch.set(game.id, Launch::Daily(date));
    }
}

fn add_status(ui: &mut Ui, status: &DailyStatus) {
    match &status.result {
        Some(result) => {
            let outcome = if result.outcome == Outcome::Lost { "Lost" } else { "Done" };
            let help = if result.assisted { " with help" } else { "" };
            ui.add_text(TextStyle::Body, format!("{outcome}{help}: {}", result.summary));
        }
        None => {
            let text = if status.save_id.is_some() { "In progress." } else { "Not played yet." };
            ui.add_colored_text(TextStyle::Body, text, ui.theme.get_muted_color());
        }
    }
    if status.streak > 0 {
        ui.add_heading(&format!("Streak: {}", format_count(status.streak as u64, "day")));
    }
}

impl ScreenContext<'_> {
    /// Launches the game code on the clipboard, and returns the clipboard's text.
    pub(super) fn paste_code(&mut self) -> Option<String> {
        let text = self.clipboard.fetch_text().poll_result().and_then(Result::ok);
        match &text {
            Some(text) => self.launch_code(text),
            None => self.notifications.show_launch_error("There is no text on the clipboard."),
        }
        text
    }

    fn launch_code(&mut self, text: &str) {
        match self.catalog.find_game_by_code(text) {
            Ok(game) => self.launch.set(game.id, Launch::Code(text.to_owned())),
            Err(error) => self.notifications.show_launch_error(format_sentence(error)),
        }
    }
}
