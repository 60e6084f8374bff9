//! The page that draws a knockout, shows its bracket and starts the person's matches.

use bevy::prelude::*;
use game_core::{Seat, Seed};
use parlour_storage::{ComputerLevel, GameResult, PlayerKind, Reply, generate_game_id};
use parlour_ui::{
    Button, LayerDepth, TextStyle, Ui,
    layout::{NodeExt, column, row},
    paint::Painter,
    theme::{self, mix_colors},
};
use snooker_core::Options;

use super::{
    Knockouts, SCREEN, apply_own_result,
    bracket::{Bracket, ENTRANT_COUNTS, Progress},
};
use crate::{
    games::snooker::Snooker,
    screens::{ScreenContext, ScreenSystems},
    session::{DealRequest, Game, Launch, PendingDeal},
    text_format::{capitalize_first, format_sentence},
};

const PLAYER_ROW_HEIGHT: f32 = 23.0;

struct KnockoutPage {
    entrant_count: usize,
    level: ComputerLevel,
    options: Options,
    /// Whether the dialog that confirms the end of an unfinished knockout is open.
    is_abandoning: bool,
    /// The search for the match that the person has started.
    lookup: Option<Reply<StoredMatch>>,
}

enum StoredMatch {
    Missing,
    Saved(String),
    Finished(Box<GameResult>),
}

impl Default for KnockoutPage {
    fn default() -> Self {
        Self {
            entrant_count: 8,
            level: default(),
            options: default(),
            is_abandoning: false,
            lookup: None,
        }
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_page.run_if(in_state(SCREEN)).in_set(ScreenSystems::Describe));
}

fn show_page(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut knockouts: ResMut<Knockouts>,
    mut deal: ResMut<PendingDeal<Snooker>>,
    mut page: Local<KnockoutPage>,
) {
    let profile = context.profiles.get_active().clone();
    if let Some(stored) = Reply::take_if_ready(&mut page.lookup)
        && let Some(bracket) = knockouts.get_mut(&profile.id)
    {
        match stored {
            StoredMatch::Missing => start_match(bracket, &mut deal),
            StoredMatch::Saved(id) => context.launch.set(Snooker::INFO.id, Launch::Save(id)),
            StoredMatch::Finished(result) => apply_own_result(bracket, &result),
        }
    }
    let name = profile.get_display_name();
    let is_closed =
        ui.add_page(SCREEN, "Snooker knockout", |ui| match knockouts.get(&profile.id) {
            Some(bracket) => {
                ui.add_card(
                    row(0.0).fill_remaining().stretch_children().with_padding(14.0),
                    |ui| add_bracket(ui, bracket, &name),
                );
                if page.add_footer(ui, &context, bracket, &name) {
                    knockouts.remove(&profile.id);
                }
            }
            None => {
                if page.add_draw_form(ui, &name) {
                    let bracket = Bracket::new(
                        profile.to_player(),
                        page.entrant_count,
                        page.level,
                        page.options,
                        Seed(rand::random()),
                    );
                    knockouts.insert(profile.id, bracket);
                }
            }
        });
    if page.lookup.is_some() {
        ui.defer_input();
    }
    if is_closed {
        context.navigation.go_back();
    }
}

fn start_match(bracket: &mut Bracket, deal: &mut PendingDeal<Snooker>) {
    let Progress::Next(index) = bracket.get_progress() else { return };
    let Some(players) = bracket.get_players(index) else { return };
    let (id, seats) = (generate_game_id(), vec![players.first.clone(), players.second.clone()]);
    bracket.game_id = Some(id.clone());
    deal.set(DealRequest { id, options: bracket.options, seats, variant: None });
}

impl KnockoutPage {
    /// Returns whether to make the draw.
    fn add_draw_form(&mut self, ui: &mut Ui, name: &str) -> bool {
        let mut is_submitted = false;
        ui.add_container(column(0.0).fill_remaining().center_children(), |ui| {
            ui.add_card(column(14.0).with_width(540.0).with_padding(24.0), |ui| {
                ui.add_text(TextStyle::Body, format!("{name} against computer players with attacking, safe and balanced styles. The bracket is saved between matches."));
                let labels = ENTRANT_COUNTS.map(|count| count.to_string());
                let counts: Vec<_> = ENTRANT_COUNTS.into_iter().zip(labels.iter().map(String::as_str)).collect();
                ui.add_radio_group("Players", &mut self.entrant_count, &counts);
                let labels = ComputerLevel::STANDARD.map(|level| capitalize_first(level.name()));
                let levels: Vec<_> = ComputerLevel::STANDARD.into_iter().zip(labels.iter().map(String::as_str)).collect();
                ui.add_radio_group("Strongest opponents", &mut self.level, &levels);
                ui.add_radio_group("Reds", &mut self.options.reds, &[(15, "15"), (10, "10"), (6, "6")]);
                self.options.six_red_rules = self.options.reds == 6;
                ui.add_radio_group("Best of this many frames", &mut self.options.best_of, &[(1, "1"), (3, "3"), (5, "5"), (7, "7")]);
                is_submitted = ui.add_button(Button::new("Make the draw").with_icon("trophy").primary(true));
                ui.set_initial_focus();
            });
        });
        is_submitted
    }

    /// Adds the person's progress and the buttons. Returns whether to discard the bracket.
    fn add_footer(
        &mut self,
        ui: &mut Ui,
        context: &ScreenContext,
        bracket: &Bracket,
        name: &str,
    ) -> bool {
        let mut should_discard = false;
        let padding = UiRect::axes(px(16), px(10));
        ui.add_card(Node { padding, margin: UiRect::top(px(12)), ..row(10.0) }, |ui| {
            ui.add_container(column(0.0).fill_remaining(), |ui| {
                ui.add_colored_text(
                    TextStyle::Strong,
                    describe_progress(bracket, name),
                    ui.theme[theme::ACCENT],
                );
                ui.add_text(
                    TextStyle::Caption,
                    format_sentence(Snooker::describe_options(&bracket.options)),
                );
            });
            if let Progress::Next(index) = bracket.get_progress() {
                self.is_abandoning |= ui.add_text_button("Abandon…");
                let label =
                    if bracket.game_id.is_some() { "Continue the match" } else { "Play the match" };
                let button = Button::new(label).with_icon("play").primary(true);
                if ui.add_button(button.enabled(bracket.get_players(index).is_some())) {
                    self.lookup = Some(find_stored_match(context, bracket.game_id.clone()));
                }
            } else {
                should_discard =
                    ui.add_button(Button::new("New knockout").with_icon("trophy").primary(true));
            }
            ui.set_initial_focus();
        });
        if self.is_abandoning
            && let Some(is_confirmed) = ui.add_confirmation_dialog(
                LayerDepth::Dialog,
                "Abandon the knockout?",
                "Its bracket is deleted. The matches stay among the past games.",
                "Abandon",
            )
        {
            (self.is_abandoning, should_discard) = (false, is_confirmed);
        }
        should_discard
    }
}

fn find_stored_match(context: &ScreenContext, game_id: Option<String>) -> Reply<StoredMatch> {
    context.storage.enqueue_task_with_result(move |storage| {
        let (kind, Some(id)) = (Snooker::INFO.to_kind(), game_id) else {
            return StoredMatch::Missing;
        };
        match storage.load_results(kind).get(&id).filter(|result| result.is_win()).cloned() {
            Some(result) => StoredMatch::Finished(Box::new(result)),
            None if storage.get_save_path(kind, &id).exists() => StoredMatch::Saved(id),
            None => StoredMatch::Missing,
        }
    })
}

fn describe_progress(bracket: &Bracket, name: &str) -> String {
    match bracket.get_progress() {
        Progress::Champion => format!("{name} is the champion!"),
        Progress::Next(index) => {
            let players = Seat::BOTH.into_iter().filter_map(|seat| bracket.get_player(index, seat));
            let opponent = players
                .filter(|player| player.get_profile_id().is_none())
                .map(PlayerKind::get_stored_name)
                .next();
            let opponent = opponent.unwrap_or_else(|| "the winner of a match in progress".into());
            format!("{}: {name} plays {opponent}", capitalize_first(bracket.get_round_name(index)))
        }
        Progress::Eliminated(index) => {
            let champion = bracket
                .get_champion()
                .map(|champion| format!(" {} is the champion.", champion.get_stored_name()));
            format!(
                "{name} lost in the {}.{}",
                bracket.get_round_name(index),
                champion.unwrap_or_default()
            )
        }
    }
}

fn add_bracket(ui: &mut Ui, bracket: &Bracket, name: &str) {
    const HEADING_HEIGHT: f32 = 26.0;
    for round in bracket.iter_rounds() {
        ui.add_container(column(0.0).fill_remaining(), |ui| {
            ui.add_container(
                Node { height: px(HEADING_HEIGHT), ..row(0.0).center_children() },
                |ui| {
                    ui.add_heading(&capitalize_first(bracket.get_round_name(round.start)));
                },
            );
            for index in round.clone() {
                let cell = Node {
                    justify_content: JustifyContent::Center,
                    ..column(0.0).fill_remaining()
                };
                ui.add_container(cell, |ui| add_match(ui, bracket, index, name));
            }
        });
        if round.len() > 1 {
            let node = Node { width: px(26), margin: UiRect::top(px(HEADING_HEIGHT)), ..default() };
            ui.add_canvas(node, |painter| draw_connectors(painter, round.len()));
        }
    }
}

/// Joins each of `match_count` evenly spaced matches on the left to its successor on the right.
fn draw_connectors(painter: &mut Painter, match_count: usize) {
    let (bounds, color) = (painter.bounds(), painter.theme.get_neutral_color(0.35));
    let (x, spacing) = (bounds.center().x, bounds.height() / match_count as f32);
    for index in 0..match_count {
        let [y, next_y] =
            [index as f32 + 0.5, (index | 1) as f32].map(|offset| bounds.min.y + offset * spacing);
        let points =
            [vec2(bounds.min.x, y), vec2(x, y), vec2(x, next_y), vec2(bounds.max.x, next_y)];
        points.windows(2).for_each(|pair| painter.draw_line(pair[0], pair[1], 1.5, color));
    }
}

fn add_match(ui: &mut Ui, bracket: &Bracket, index: usize, name: &str) {
    let (result, accent) = (bracket.get_result(index), ui.theme[theme::ACCENT]);
    let is_next = bracket.get_progress() == Progress::Next(index);
    let (fill, border) = match (ui.theme.get_neutral_color(0.09), is_next) {
        (fill, true) => (mix_colors(fill, accent, 0.12), accent),
        (fill, false) => (fill, ui.theme.get_neutral_color(0.2)),
    };
    let node = Node { padding: UiRect::axes(px(9), px(2)), ..column(0.0) };
    ui.add_panel(node, fill, border, |ui| {
        for seat in Seat::BOTH {
            let player = bracket.get_player(index, seat);
            let color = match player {
                _ if result.is_some_and(|result| result.winner != seat) => {
                    ui.theme.get_muted_color()
                }
                Some(PlayerKind::Person { .. }) => accent,
                _ => ui.theme[theme::TEXT],
            };
            ui.add_container(Node { height: px(PLAYER_ROW_HEIGHT), ..row(6.0) }, |ui| {
                ui.add_container(
                    Node { overflow: Overflow::clip_x(), ..row(0.0).fill_remaining() },
                    |ui| {
                        // The extra width keeps a long name on one line.
                        ui.add_container(
                            Node { flex_shrink: 0.0, ..row(6.0).with_width(600.0) },
                            |ui| match player {
                                Some(PlayerKind::NamedComputer { name, level, style }) => {
                                    ui.add_colored_text(TextStyle::Strong, name, color);
                                    ui.add_text(
                                        TextStyle::Caption,
                                        format!("{}, {level}", style.name()),
                                    );
                                }
                                Some(_) => ui.add_colored_text(TextStyle::Strong, name, color),
                                None => ui.add_text(TextStyle::Caption, "–"),
                            },
                        );
                    },
                );
                if let Some(result) = result {
                    ui.add_colored_text(TextStyle::Strong, result.scores[seat].to_string(), color);
                }
            });
        }
    });
}
