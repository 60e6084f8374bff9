//! The screen that lists, continues and deletes unfinished games.

mod card;
mod list;

use bevy::{prelude::*, window::WindowFocused};
pub(super) use card::describe_variant;
pub(super) use list::{SaveEntry, SaveList};
use parlour_storage::{FileError, ProfileId, Reply};
use parlour_ui::{
    Button, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
};

use self::card::CardAction;
use super::{Screen, ScreenContext, ScreenSystems, is_on_screen, pagination::add_page_buttons};
use crate::session::{
    CatalogEntry, GameId, Launch,
    remote::{RoomRequest, SavedSeat, SavedSeats},
};

const PAGE_LENGTH: usize = 12;

#[derive(Default)]
struct SavedGamesPage {
    saves: SaveList,
    game_filter: Option<GameId>,
    shows_all_profiles: bool,
    page_index: usize,
    /// The indices in `saves` of the deleted games, in the order of deletion.
    deleted_indices: Vec<usize>,
    /// The index in `saves` of the game that is being deleted or restored.
    pending_move: Option<Reply<(usize, Result<(), FileError>)>>,
}

struct Card<'a> {
    game: CatalogEntry,
    /// Whether it belongs to the active profile.
    is_own: bool,
    source: CardSource<'a>,
}

enum CardSource<'a> {
    Seat(&'a SavedSeat),
    /// `index` is in [`SavedGamesPage::saves`].
    Save {
        index: usize,
    },
}

pub(super) fn plugin(app: &mut App) {
    let is_shown = is_on_screen(|screen| matches!(screen, Screen::SavedGames(_)));
    app.add_systems(Update, show_saved_games.run_if(is_shown).in_set(ScreenSystems::Describe));
}

fn show_saved_games(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut focus_changes: MessageReader<WindowFocused>,
    seats: Res<SavedSeats>,
    mut page: Local<SavedGamesPage>,
) {
    let screen @ Screen::SavedGames(game_filter) = **context.screen else { return };
    if context.screen.is_changed() {
        *page = SavedGamesPage { game_filter, ..default() };
    }
    // Another window may have changed the saves. A reload would discard the undo history.
    let has_gained_focus = focus_changes.read().any(|change| change.focused);
    let can_reload = page.deleted_indices.is_empty() && page.pending_move.is_none();
    if context.screen.is_changed() || has_gained_focus && can_reload {
        page.saves.reload(&context.catalog, &context.storage);
    }
    page.finish_move(&mut context);
    let is_current = page.saves.poll();
    if !is_current || page.pending_move.is_some() {
        ui.defer_input();
    }
    if !is_current && page.saves.is_empty() {
        return;
    }
    if ui.add_page(screen, "Saved games", |ui| page.add_contents(ui, &mut context, &seats.seats)) {
        context.navigation.go_back();
    }
}

impl SavedGamesPage {
    fn add_contents(&mut self, ui: &mut Ui, context: &mut ScreenContext, seats: &[SavedSeat]) {
        let profile = context.profiles.get_active().id;
        let mut cards = self.list_cards(context, seats, profile);
        self.add_filters(ui, context, &cards);
        cards.retain(|card| {
            self.game_filter.is_none_or(|id| id == card.game.id)
                && (self.shows_all_profiles || card.is_own)
        });
        if cards.is_empty() {
            return add_empty_state(ui, &context.profiles.get_active().get_display_name());
        }
        let page_count = cards.len().div_ceil(PAGE_LENGTH);
        self.page_index = self.page_index.min(page_count - 1);
        let grid = Node {
            display: Display::Grid,
            grid_template_columns: RepeatedGridTrack::flex(2, 1.0),
            ..row(12.0).stretch_children()
        };
        // A new scope starts each page at the top.
        ui.with_id_scope((self.page_index, self.game_filter), |ui| {
            ui.add_scroll_area(Node::default().fill_remaining(), 0.0, |ui| {
                ui.add_container(grid, |ui| {
                    for card in cards.iter().skip(self.page_index * PAGE_LENGTH).take(PAGE_LENGTH) {
                        match card.source {
                            CardSource::Seat(seat) => add_seat(ui, context, card.game, seat),
                            CardSource::Save { index } => self.add_save(ui, context, index),
                        }
                    }
                });
            });
        });
        add_page_buttons(ui, &mut self.page_index, page_count);
        if ui.take_shortcut(Shortcut::Undo)
            && let Some(&index) = self.deleted_indices.last()
        {
            self.start_move(context, index);
        }
    }

    /// Lists the network games first, because an opponent may be waiting.
    fn list_cards<'a>(
        &self,
        context: &ScreenContext,
        seats: &'a [SavedSeat],
        profile: ProfileId,
    ) -> Vec<Card<'a>> {
        let seat_cards = seats.iter().rev().filter_map(|seat| {
            let is_own = seat.owner.is_none_or(|owner| owner == profile);
            Some(Card {
                game: context.catalog.find_game(&seat.game)?,
                is_own,
                source: CardSource::Seat(seat),
            })
        });
        let save_cards = self.saves.iter().enumerate().map(|(index, entry)| {
            let is_own = entry.summary.config.belongs_to(profile);
            Card { game: entry.game, is_own, source: CardSource::Save { index } }
        });
        seat_cards.chain(save_cards).collect()
    }

    fn add_filters(&mut self, ui: &mut Ui, context: &ScreenContext, cards: &[Card]) {
        let has_saves = |id| cards.iter().any(|card| card.game.id == id);
        let games = context.catalog.iter();
        let games = games.filter(|game| has_saves(game.id) || self.game_filter == Some(game.id));
        let games: Vec<_> = games.map(|game| (Some(game.id), game.title)).collect();
        let has_filter = games.len() > 1 || self.game_filter.is_some();
        let has_other_profiles = cards.iter().any(|card| !card.is_own);
        if !has_filter && !has_other_profiles {
            return;
        }
        ui.add_container(row(6.0).wrap_children(), |ui| {
            for (id, title) in [(None, "All")].into_iter().chain(games).filter(|_| has_filter) {
                if ui.add_button(Button::new(title).selected(self.game_filter == id)) {
                    (self.game_filter, self.page_index) = (id, 0);
                }
            }
            ui.add_spacer();
            let button = Button::new("All players").with_icon("person");
            if has_other_profiles && ui.add_button(button.selected(self.shows_all_profiles)) {
                (self.shows_all_profiles, self.page_index) = (!self.shows_all_profiles, 0);
            }
        });
    }

    fn add_save(&mut self, ui: &mut Ui, context: &mut ScreenContext, index: usize) {
        let entry = &mut self.saves[index];
        entry.poll_preview(&context.storage);
        let mut action = None;
        ui.with_id_scope((entry.game.id, &entry.summary.id), |ui| {
            action = card::add_save_card(ui, context, entry);
        });
        match action {
            Some(CardAction::Continue) => {
                context.launch.set(entry.game.id, Launch::Save(entry.summary.id.clone()));
            }
            Some(CardAction::ToggleDeleted) => self.start_move(context, index),
            None => {}
        }
    }

    /// Moves the save at `index` to the trash, or back from it.
    fn start_move(&mut self, context: &ScreenContext, index: usize) {
        let entry = &self.saves[index];
        let (game, summary, is_deleted) =
            (entry.game.to_kind(), entry.summary.clone(), entry.is_deleted);
        self.pending_move =
            Some(context.storage.enqueue_task_with_result(move |storage| match is_deleted {
                true => (index, storage.restore_save(game, &summary)),
                false => (index, storage.delete_save(game, &summary.id)),
            }));
    }

    fn finish_move(&mut self, context: &mut ScreenContext) {
        let Some((index, outcome)) = Reply::take_if_ready(&mut self.pending_move) else { return };
        let is_deleted = self.saves[index].is_deleted;
        if let Err(error) = outcome {
            let verb = if is_deleted { "restored" } else { "deleted" };
            let message = match error {
                FileError::Io(error) => error.to_string(),
                error => error.to_string(),
            };
            return context
                .notifications
                .show_error(format!("That game cannot be {verb}: {message}."));
        }
        self.saves[index].is_deleted = !is_deleted;
        self.deleted_indices.retain(|other| *other != index);
        self.deleted_indices.extend((!is_deleted).then_some(index));
    }
}

fn add_seat(ui: &mut Ui, context: &mut ScreenContext, game: CatalogEntry, seat: &SavedSeat) {
    ui.with_id_scope(&seat.id, |ui| {
        if card::add_seat_card(ui, game, seat) {
            context.launch.set(game.id, Launch::Network(RoomRequest::Resume(seat.clone().into())));
        }
    });
}

fn add_empty_state(ui: &mut Ui, name: &str) {
    ui.add_card(column(10.0).fill_remaining().center_children(), |ui| {
        ui.add_icon("save", 64.0, ui.theme.get_neutral_color(0.3));
        ui.add_text(TextStyle::Title, format!("{name} has no saved games"));
        ui.add_text(TextStyle::Caption, "Every game is saved at each move, until it ends.");
    });
}
