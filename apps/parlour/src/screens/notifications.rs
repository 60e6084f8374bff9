//! Shows the [`Notifications`] at the top of the window, clear of each screen's main button.

use bevy::prelude::*;
use parlour_ui::{
    Button, LayerDepth, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::ScreenSystems;
use crate::{notifications::Notifications, storage::StorageWorker};

const MAX_VISIBLE_COUNT: usize = 3;
/// In characters. An error can quote a whole line of a file.
const MAX_TEXT_LENGTH: usize = 400;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Notifications>().add_systems(
        Update,
        (
            dismiss_on_escape.in_set(ScreenSystems::Prepare),
            show_notifications.in_set(ScreenSystems::Overlays),
        ),
    );
}

/// Runs before the screens, which would take the key as Back.
fn dismiss_on_escape(mut notifications: ResMut<Notifications>, mut ui: ResMut<Ui>) {
    if notifications.iter_visible().next().is_some() && ui.take_global_shortcut(Shortcut::Back) {
        (0..MAX_VISIBLE_COUNT).for_each(|_| notifications.dismiss(0));
    }
}

fn show_notifications(
    mut notifications: ResMut<Notifications>,
    mut ui: ResMut<Ui>,
    storage: Res<StorageWorker>,
) {
    storage.take_notices().into_iter().for_each(|notice| notifications.apply_file_notice(notice));
    if notifications.iter_visible().next().is_none() {
        return;
    }
    let node =
        Node { align_items: AlignItems::Center, ..column(8.0).fill_remaining().with_padding(8.0) };
    let mut dismissed_index = None;
    ui.add_layer(LayerDepth::Notifications, "notifications", |ui| {
        ui.add_passthrough_container(node, |ui| {
            for (index, text) in notifications.iter_visible().take(MAX_VISIBLE_COUNT).enumerate() {
                if add_notification(ui, text) {
                    dismissed_index = Some(index);
                }
            }
        });
    });
    dismissed_index.into_iter().for_each(|index| notifications.dismiss(index));
}

/// Returns whether the player dismissed it.
fn add_notification(ui: &mut Ui, text: &str) -> bool {
    let (fill_color, warning_color) = (ui.theme.get_neutral_color(0.06), ui.theme[theme::WARNING]);
    let mut is_dismissed = false;
    ui.add_panel(row(12.0).with_width(420.0).with_padding(12.0), fill_color, warning_color, |ui| {
        ui.add_icon("warning", 22.0, warning_color);
        let text: String = text.chars().take(MAX_TEXT_LENGTH).collect();
        ui.add_container(row(0.0).fill_remaining(), |ui| ui.add_text(TextStyle::Body, text));
        is_dismissed = ui.add_button(Button::from_icon("close", "Dismiss"));
    });
    is_dismissed
}
