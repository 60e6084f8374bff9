//! The controls that copy a game code.

use std::marker::PhantomData;

use bevy::prelude::*;
use parlour_ui::{Button, Shortcut};

use super::{Hud, PlaySlot};
use crate::session::{self, GameContext, GameUpdate, SessionSystems, SharedDeal};

/// The longest code that fits the status line.
const MAX_SHOWN_LENGTH: usize = 44;

/// Gives game `G` game codes and a daily challenge.
pub struct GameCodePlugin<G>(PhantomData<G>);

impl<G> Default for GameCodePlugin<G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<G: SharedDeal> Plugin for GameCodePlugin<G> {
    fn build(&self, app: &mut App) {
        app.add_plugins(session::game_code_plugin::<G>).add_systems(
            GameUpdate::for_game::<G>(),
            copy_game_code::<G>.in_set(SessionSystems::Extensions),
        );
    }
}

fn copy_game_code<G: SharedDeal>(mut context: GameContext<G>, mut hud: Hud) {
    const LABEL: &str = "Copy the game code";
    let mut is_requested = false;
    hud.ui.fill_slot(PlaySlot::Toolbar, |ui| is_requested |= ui.take_shortcut(Shortcut::Copy));
    hud.ui.fill_slot(PlaySlot::ResultButtons, |ui| {
        is_requested |= ui.add_button(Button::from_icon("copy", LABEL).flat(false));
    });
    hud.fill_menu_slot(PlaySlot::GameCodeMenu, |ui| {
        let button = Button::new(LABEL).with_icon("copy").shortcut(Shortcut::Copy);
        is_requested |= ui.add_button(button.align_left());
        is_requested
    });
    if !is_requested {
        return;
    }
    match context.create_game_code() {
        Ok(code) if context.copy_text(code.clone()) => {
            let shown_code = if code.len() <= MAX_SHOWN_LENGTH { &code } else { "" };
            context.show_status_message(format!("copied the game code {shown_code}").trim_end());
        }
        Ok(_) => {}
        Err(error) => context.show_error(error),
    }
}
