//! The first screen: one card for each game.

use bevy::{prelude::*, window::WindowFocused};
use parlour_ui::{
    Button, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::{
    Screen, ScreenContext, ScreenSystems, SettingsTab,
    quit::QuitRequested,
    saved_games::{SaveEntry, SaveList, describe_variant},
};
use crate::{
    session::{
        CatalogEntry, Launch,
        remote::{RoomRequest, SavedSeat, SavedSeats},
    },
    text_format::format_timestamp,
};

const COLUMN_COUNT: usize = 3;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_home.run_if(in_state(Screen::Home)).in_set(ScreenSystems::Describe),
    );
}

fn show_home(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut quit_requests: MessageWriter<QuitRequested>,
    mut focus_changes: MessageReader<WindowFocused>,
    seats: Res<SavedSeats>,
    mut saves: Local<SaveList>,
) {
    if focus_changes.read().any(|change| change.focused) || context.screen.is_changed() {
        saves.reload(&context.catalog, &context.storage);
    }
    saves.poll();
    let page = Node {
        max_width: px(1240),
        width: percent(100),
        padding: UiRect { top: px(10), ..UiRect::all(px(24)) },
        align_self: AlignSelf::Center,
        ..column(16.0).fill_remaining()
    };
    let card_row = Node { max_height: px(380), ..row(16.0).fill_remaining().stretch_children() };
    ui.add_screen(Screen::Home, |ui| {
        ui.add_container(page, |ui| {
            ui.add_container(row(2.0), |ui| add_header(ui, &mut context, &mut quit_requests));
            for games in context.catalog.to_vec().chunks(COLUMN_COUNT) {
                ui.add_container(card_row.clone(), |ui| {
                    for &game in games {
                        ui.with_id_scope(game.id, |ui| {
                            add_card(ui, &mut context, game, &mut saves, &seats)
                        });
                    }
                });
            }
        });
    });
}

fn add_header(
    ui: &mut Ui,
    context: &mut ScreenContext,
    quit_requests: &mut MessageWriter<QuitRequested>,
) {
    ui.add_colored_text(TextStyle::Banner, "Parlour", ui.theme[theme::ACCENT]);
    ui.add_spacer();
    for (label, icon, screen) in [
        ("Saved games", "save", Screen::SavedGames(None)),
        ("Daily", "calendar", Screen::Daily),
        ("Network play", "network", Screen::Lobby),
        ("Players", "person", Screen::Profiles),
        ("Settings", "settings", Screen::Settings(SettingsTab::Appearance)),
    ] {
        if ui.add_button(Button::new(label).with_icon(icon).flat(true)) {
            context.navigation.open_screen(screen);
        }
    }
    if ui.add_button(Button::from_icon("quit", "Quit")) {
        quit_requests.write_default();
    }
    if ui.take_shortcut(Shortcut::Paste) {
        context.paste_code();
    }
}

fn add_card(
    ui: &mut Ui,
    context: &mut ScreenContext,
    game: CatalogEntry,
    saves: &mut SaveList,
    seats: &SavedSeats,
) {
    let profile = context.profiles.get_active().id;
    let is_resumable =
        |entry: &&mut SaveEntry| entry.game.id == game.id && entry.summary.is_resumable_by(profile);
    let save = saves.iter_mut().find(is_resumable);
    // Ids sort by the time at which their games began.
    let seat = seats
        .find_newest_seat(game.id, profile)
        .filter(|seat| save.as_ref().is_none_or(|save| save.summary.id < seat.id));
    let caption = seat.map(describe_seat).or(save.map(|entry| {
        entry.poll_preview(&context.storage);
        describe_save(entry)
    }));
    let card = Node { max_width: px(400), ..column(8.0).fill_remaining().with_padding(8.0) };
    let buttons = Node { padding: UiRect { top: px(0), ..UiRect::all(px(6)) }, ..row(6.0) };
    ui.add_card(card, |ui| {
        let mut is_started = add_cover(ui, game, caption.as_deref().unwrap_or(game.tagline));
        ui.add_container(buttons, |ui| {
            is_started |= add_play_button(ui, game, caption.is_some());
            let label = format!("New game of {}", game.title);
            if ui.add_custom_button(Button::new(&label), |ui, color| {
                ui.add_colored_text(TextStyle::Strong, "New…", color);
            }) {
                context.navigation.open_screen(Screen::NewGame(game.id));
            }
            let label = format!("Scores of {}", game.title);
            if ui.add_button(Button::from_icon("trophy", &label).flat(false)) {
                context.navigation.open_screen(Screen::Scores(game.id));
            }
        });
        if is_started {
            let resume_seat =
                |seat: &SavedSeat| Launch::Network(RoomRequest::Resume(seat.clone().into()));
            context.launch.set(game.id, seat.map_or(Launch::Resume, resume_seat));
        }
    });
}

/// Names the game that Continue opens, in two lines.
fn describe_save(entry: &SaveEntry) -> String {
    let progress = entry.preview().map(|preview| format!(" · {}", preview.progress));
    let time = format_timestamp(entry.summary.modified, &jiff::Zoned::now());
    format!("{}{}\n{time}", describe_variant(&entry.summary), progress.unwrap_or_default())
}

fn describe_seat(seat: &SavedSeat) -> String {
    let opponent = seat.opponent.as_ref().map(|name| format!(" against {name}"));
    format!("{}\nNetwork game{}", seat.variant, opponent.unwrap_or_default())
}

fn add_cover(ui: &mut Ui, game: CatalogEntry, caption: &str) -> bool {
    let node = Node { padding: UiRect::axes(px(6), px(5)), ..column(0.0).fill_remaining() };
    let button = Button::new(game.title).flat(true).without_tab_stop().with_node(node);
    ui.add_custom_button(button, |ui, _| {
        let picture = Node { margin: UiRect::bottom(px(6)), ..default() }.fill_remaining();
        ui.add_canvas(picture, game.paint_cover);
        ui.add_text(TextStyle::Title, game.title);
        // Exactly two lines keep the titles of a row level.
        let lines = Node { height: px(34), overflow: Overflow::clip_y(), ..column(0.0) };
        ui.add_container(lines, |ui| ui.add_text(TextStyle::Caption, caption));
    })
}

fn add_play_button(ui: &mut Ui, game: CatalogEntry, has_save: bool) -> bool {
    let verb = if has_save { "Continue" } else { "Play" };
    let label = format!("{verb} {}", game.title);
    let button = Button::new(&label).with_id("play").primary(has_save).fill_remaining();
    let is_activated = ui.add_custom_button(button, |ui, color| {
        ui.add_icon("play", 18.0, color);
        ui.add_colored_text(TextStyle::Strong, verb, color);
    });
    ui.set_initial_focus();
    is_activated
}
