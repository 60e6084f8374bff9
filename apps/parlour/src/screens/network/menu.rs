//! The network entries of the pause menu.

use bevy::prelude::*;
use parlour_net::ConnectionState;
use parlour_ui::{Button, LayerDepth};

use crate::{
    screens::{Hud, PlaySlot},
    session::{Game, GameContext, remote::RemoteSession},
};

pub(super) fn show_menu_entries<G: Game>(
    mut context: GameContext<G>,
    mut hud: Hud,
    mut remote: ResMut<RemoteSession<G>>,
    mut is_confirming_resignation: Local<bool>,
) {
    let Some(seat) = context
        .get_own_seat()
        .filter(|_| context.status().turn().is_some() && !context.is_replay())
    else {
        *is_confirming_resignation = false;
        return;
    };
    hud.fill_menu_slot(PlaySlot::NetworkMenu, |ui| {
        let is_online = *remote.client().connection_state() == ConnectionState::Online;
        let moves = remote.client().game().map_or(&[][..], |game| game.moves());
        let (is_unplayed, has_moved) =
            (moves.is_empty(), moves.iter().any(|played| played.seat == seat));
        let mut add_entry = |label: &str, icon, is_enabled| {
            ui.add_button(Button::new(label).with_icon(icon).enabled(is_enabled).align_left())
        };
        let is_aborted =
            is_unplayed && add_entry(&format!("Abort the {}", G::NOUN), "close", is_online);
        let is_takeback_requested =
            !is_unplayed && add_entry("Ask for a takeback", "undo", is_online && has_moved);
        *is_confirming_resignation =
            add_entry(&format!("Resign the {}…", G::NOUN), "concede", true);
        let is_invitation_copied = add_entry("Invite a watcher", "copy", true);
        if is_aborted {
            remote.client().abort_game();
        }
        if is_takeback_requested {
            remote.client_mut().request_takeback();
        }
        if is_invitation_copied && context.copy_text(remote.connection.format_invitation()) {
            context.show_status_message("copied the invitation for a watcher");
        }
        is_aborted || is_takeback_requested || is_invitation_copied || *is_confirming_resignation
    });
    if *is_confirming_resignation {
        let text = format!("Play ends here, and {} wins.", context.get_name(seat.other()));
        let answer =
            hud.ui.add_confirmation_dialog(LayerDepth::NestedDialog, "Resign?", &text, "Resign");
        if answer == Some(true) {
            remote.client_mut().resign();
        }
        *is_confirming_resignation = answer.is_none();
    }
}
