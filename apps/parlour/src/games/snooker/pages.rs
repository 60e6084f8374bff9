//! The links from the new-game screen to the knockout, the drills and the statistics.

use bevy::prelude::*;
use parlour_ui::{Button, Ui, layout::row};

use super::{Snooker, drills, knockout, statistics};
use crate::{
    screens::{Navigation, NewGameSlot, Screen, ScreenSystems},
    session::Game,
};

pub(super) const NEW_GAME_SCREEN: Screen = Screen::NewGame(Snooker::INFO.id);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((drills::plugin, knockout::plugin, statistics::plugin)).add_systems(
        Update,
        show_links.run_if(in_state(NEW_GAME_SCREEN)).in_set(ScreenSystems::FillSlots),
    );
}

pub(super) fn show_links(mut ui: ResMut<Ui>, mut navigation: ResMut<Navigation>) {
    let links = [
        ("Knockout", knockout::SCREEN),
        ("Drills", drills::SCREEN),
        ("Statistics", statistics::SCREEN),
    ];
    ui.fill_slot(NewGameSlot::GameLinks, |ui| {
        ui.add_container(row(8.0), |ui| {
            for (label, screen) in links {
                if ui.add_button(Button::new(label).fill_remaining()) {
                    navigation.open_screen(screen);
                }
            }
        });
    });
}

/// Closes the session, and opens `screen` above the new-game screen.
pub(super) fn leave_game_for(navigation: &mut Navigation, screen: Screen) {
    navigation.reset_to(NEW_GAME_SCREEN);
    navigation.open_screen(screen);
}
