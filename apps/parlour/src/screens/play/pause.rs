//! The pause menu.

use bevy::{prelude::*, window::WindowFocused};
use parlour_ui::{Button, LayerDepth, Shortcut, layout::column};

use super::{Hud, PlaySlot};
use crate::{
    screens::{Menu, Navigation, Screen, SettingsTab},
    session::{Game, Session},
};

pub(super) fn apply_menu_state<G: Game>(mut session: ResMut<Session<G>>, menu: Res<State<Menu>>) {
    session.set_paused(**menu != Menu::Closed, None);
}

pub(super) fn show_pause_menu<G: Game>(
    mut hud: Hud,
    mut navigation: ResMut<Navigation>,
    session: Res<Session<G>>,
) {
    let id = G::INFO.id;
    let title = if session.is_paused() && session.ending().is_none() { "Paused" } else { "Menu" };
    let mut is_resumed = false;
    let is_closed = hud.ui.add_dialog(LayerDepth::Dialog, title, 340.0, |ui| {
        ui.add_scroll_area(default(), 8.0, |ui| {
            let resume = Button::new("Resume").with_icon("play").primary(true).align_left();
            is_resumed = ui.add_button(resume.shortcut(Shortcut::Pause));
            ui.set_initial_focus();
            for (label, icon, screen) in [
                ("New game…", "restart", Screen::NewGame(id)),
                ("How to play", "help", Screen::Help(id)),
                ("Scores and replays", "trophy", Screen::Scores(id)),
                ("Settings", "settings", Screen::Settings(SettingsTab::Game(id))),
                ("Players", "person", Screen::Profiles),
            ] {
                if ui.add_button(Button::new(label).with_icon(icon).align_left()) {
                    navigation.open_screen(screen);
                }
            }
            use PlaySlot::*;
            for slot in [GameMenu, NetworkMenu, GameCodeMenu, FileMenu] {
                ui.add_slot(slot, column(8.0));
            }
            if ui.add_button(Button::new("Home").with_icon("home").align_left()) {
                navigation.go_home();
            }
        });
    });
    if is_resumed || is_closed {
        hud.close_menu();
    }
}

#[derive(Resource, Default)]
pub(super) struct WindowFocus {
    has_focus: bool,
    /// Whether the window lost the focus in this frame, which pauses a timed game.
    pub was_just_lost: bool,
}

/// A new window reports that it lacks the focus before it first gets it, which is not a loss.
pub(super) fn track_window_focus(
    mut focus: ResMut<WindowFocus>,
    mut changes: MessageReader<WindowFocused>,
) {
    focus.was_just_lost = false;
    for change in changes.read() {
        focus.was_just_lost = !change.focused && (focus.was_just_lost || focus.has_focus);
        focus.has_focus = change.focused;
    }
}
