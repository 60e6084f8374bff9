//! One saved game: its board, players, score and date.

use bevy::prelude::*;
use parlour_storage::{PlayerKind, SaveSummary, get_daily_date};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    paint::Painter,
    theme,
};

use super::SaveEntry;
use crate::{
    screens::ScreenContext,
    session::{CatalogEntry, remote::SavedSeat},
    text_format::{format_duration, format_sentence, format_timestamp},
};

const PICTURE_SIZE: Vec2 = vec2(176.0, 132.0);
const DIMMED_OPACITY: f32 = 0.2;

pub(super) enum CardAction {
    Continue,
    ToggleDeleted,
}

/// Returns the name of the save's preset or options, with the date of a daily challenge.
pub fn describe_variant(save: &SaveSummary) -> String {
    match get_daily_date(save.seed).filter(|_| save.config.is_daily()) {
        Some(date) => format!("Daily challenge of {}", date.strftime("%-d %B")),
        None => save.config.variant.clone(),
    }
}

pub(super) fn add_save_card(
    ui: &mut Ui,
    context: &ScreenContext,
    entry: &SaveEntry,
) -> Option<CardAction> {
    let title = format!("{} · {}", entry.game.title, describe_variant(&entry.summary));
    let mut is_toggled = false;
    let is_continued = add_card(
        ui,
        &title,
        !entry.is_deleted,
        |painter| draw_save_picture(painter, entry),
        |ui| add_details(ui, context, entry),
        |ui| is_toggled = add_delete_button(ui, entry.is_deleted),
    );
    is_continued.then_some(CardAction::Continue).or(is_toggled.then_some(CardAction::ToggleDeleted))
}

/// Adds the card of a network game, whose position only its server has. Returns whether to
/// continue it.
pub(super) fn add_seat_card(ui: &mut Ui, game: CatalogEntry, seat: &SavedSeat) -> bool {
    let draw_picture = |painter: &mut Painter| {
        painter.with_opacity(DIMMED_OPACITY, game.paint_cover);
        draw_symbol(painter, "network");
    };
    let add_details = |ui: &mut Ui| {
        let opponent = seat.opponent.as_ref().map(|name| format!("Against {name}"));
        ui.add_text(TextStyle::Body, opponent.unwrap_or_else(|| "Nobody has joined yet".into()));
        ui.add_text(TextStyle::Caption, format!("Network game in room {}", seat.ticket.code));
    };
    let title = format!("{} · {}", game.title, seat.variant);
    add_card(ui, &title, true, draw_picture, add_details, |_| {})
}

/// Returns whether the picture or the Continue button was activated.
fn add_card(
    ui: &mut Ui,
    title: &str,
    can_continue: bool,
    draw_picture: impl FnOnce(&mut Painter),
    add_details: impl FnOnce(&mut Ui),
    add_buttons: impl FnOnce(&mut Ui),
) -> bool {
    let mut is_continued = false;
    let card = Node { min_width: px(0), ..row(8.0).stretch_children().with_padding(8.0) };
    ui.add_card(card, |ui| {
        let picture = Button::new(title).flat(true).without_tab_stop().enabled(can_continue);
        is_continued =
            ui.add_custom_button(picture.with_node(row(0.0).with_padding(4.0)), |ui, _| {
                ui.add_canvas(fixed_size(PICTURE_SIZE.x, PICTURE_SIZE.y), draw_picture);
            });
        ui.add_container(column(3.0).fill_remaining().with_padding(4.0), |ui| {
            ui.add_text(TextStyle::Strong, title);
            add_details(ui);
            ui.add_spacer();
            ui.add_container(row(6.0), |ui| {
                let label = format!("Continue {title}");
                let button = Button::new(&label).with_id("continue").enabled(can_continue);
                is_continued |= ui.add_custom_button(button.fill_remaining(), |ui, color| {
                    ui.add_icon("play", 18.0, color);
                    ui.add_colored_text(TextStyle::Strong, "Continue", color);
                });
                ui.set_initial_focus();
                add_buttons(ui);
            });
        });
    });
    is_continued
}

fn draw_save_picture(painter: &mut Painter, entry: &SaveEntry) {
    if let Some(preview) = entry.preview() {
        let opacity = if entry.is_deleted { DIMMED_OPACITY } else { 1.0 };
        painter.with_opacity(opacity, |painter| (preview.draw)(painter));
    }
    if entry.is_deleted || entry.error().is_some() {
        draw_symbol(painter, if entry.is_deleted { "trash" } else { "warning" });
    }
}

fn draw_symbol(painter: &mut Painter, icon: &str) {
    painter.draw_icon(icon, painter.bounds().center(), 48.0, painter.theme[theme::TEXT]);
}

fn add_details(ui: &mut Ui, context: &ScreenContext, entry: &SaveEntry) {
    if entry.is_deleted {
        return ui.add_text(TextStyle::Body, "Deleted.");
    }
    if let Some(error) = entry.error() {
        return ui.add_error_text(format_sentence(error));
    }
    let preview = entry.preview();
    ui.add_text(TextStyle::Body, preview.map_or(" ", |preview| &preview.progress));
    let get_name = |player: &PlayerKind| {
        let profile = player.get_profile_id().and_then(|id| context.profiles.get(id));
        profile.map_or_else(|| player.get_stored_name(), |profile| profile.get_display_name())
    };
    let seats = &entry.summary.config.seats;
    let get_side_name =
        |index| Vec::from_iter(seats[index..].iter().step_by(2).map(get_name)).join(" & ");
    let side_count = if preview.is_some_and(|preview| preview.is_solo) { 1 } else { 2 };
    let names: Vec<_> = (0..seats.len().min(side_count)).map(get_side_name).collect();
    let help = if preview.is_some_and(|preview| preview.is_assisted) { ", with help" } else { "" };
    ui.add_text(TextStyle::Caption, names.join(" and ") + help);
    let duration = preview.map(|preview| format!(" · {} played", format_duration(preview.millis)));
    let time = format_timestamp(entry.summary.modified, &jiff::Zoned::now());
    ui.add_text(TextStyle::Caption, time + &duration.unwrap_or_default());
}

fn add_delete_button(ui: &mut Ui, is_deleted: bool) -> bool {
    let button = match is_deleted {
        true => Button::new("Undo").with_icon("undo").primary(true),
        false => Button::from_icon("trash", "Delete").flat(false),
    };
    // Both have one id, so that the focus stays on the button that reverses the last action.
    ui.add_button(button.with_id("delete"))
}
