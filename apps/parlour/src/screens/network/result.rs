//! The network part of the result card: what was verified, and the rematch.

use bevy::prelude::*;
use parlour_net::{
    ConnectionState, Kind,
    protocol::{EndReason, SeatStatus},
};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, row},
};

use crate::{
    screens::{Hud, Navigation, PlaySlot, Screen},
    session::{Game, Session, remote::RemoteSession},
};

/// Who could know a round's random outcomes before the players did.
#[derive(Clone, Copy, Debug)]
enum Foreknowledge {
    Nobody,
    /// The server knew the hidden state.
    Mines {
        is_own_server: bool,
    },
    /// The round began under protocol version 1.
    Everything {
        is_own_server: bool,
    },
}

fn describe_verification(foreknowledge: Foreknowledge, server_address: &str) -> String {
    let name_server = |is_own_server| {
        if is_own_server {
            "This computer".into()
        } else {
            format!("The server at {server_address}")
        }
    };
    match foreknowledge {
        Foreknowledge::Nobody => "Checked: every move replays, and all chance came from both players. No machine knew it in advance.".into(),
        Foreknowledge::Mines { is_own_server } => format!(
            "Checked: the mines came from both players and never moved. {} knew them during the game.",
            name_server(is_own_server)
        ),
        Foreknowledge::Everything { is_own_server } => {
            format!("Checked: all chance was fixed before the game. {} knew it in advance.", name_server(is_own_server))
        }
    }
}

pub(super) fn show_result_actions<G: Game>(
    mut hud: Hud,
    mut remote: ResMut<RemoteSession<G>>,
    mut navigation: ResMut<Navigation>,
    session: Res<Session<G>>,
) {
    hud.ui.fill_slot(PlaySlot::ResultNotes, |ui| add_verification(ui, &remote));
    hud.ui.fill_slot(PlaySlot::ResultActions, |ui| {
        if !add_rematch_controls(ui, &mut remote, &session)
            && ui.add_button(Button::new("Back to the lobby").with_icon("network"))
        {
            navigation.reset_to(Screen::Lobby);
        }
    });
    if let Some(note) = describe_rematch(&remote, &session) {
        hud.ui.fill_slot(PlaySlot::ResultNotes, |ui| ui.add_text(TextStyle::Strong, note));
    }
}

fn add_verification<G: Game>(ui: &mut Ui, remote: &RemoteSession<G>) {
    let Some(game) = remote
        .client()
        .game()
        .filter(|game| game.end().is_some_and(|end| end.reason != EndReason::Abort))
    else {
        return;
    };
    let is_own_server = remote.connection.is_hosted();
    let foreknowledge = if game.has_predetermined_chance() {
        Foreknowledge::Everything { is_own_server }
    } else if Kind::<G::Rules>::find().is_some_and(Kind::has_hidden_state) {
        Foreknowledge::Mines { is_own_server }
    } else {
        Foreknowledge::Nobody
    };
    match remote.verification {
        Some(Ok(())) => ui.add_container(row(6.0), |ui| {
            ui.add_icon("check", 16.0, ui.theme.get_muted_color());
            let address = remote.client().ticket().address.without_fingerprint().to_string();
            ui.add_container(row(0.0).fill_remaining(), |ui| {
                ui.add_text(TextStyle::Caption, describe_verification(foreknowledge, &address))
            });
        }),
        Some(Err(error)) if error.is_violation() => {
            ui.add_error_text(format!("This game may not have been fair: {error}."))
        }
        Some(Err(error)) => ui.add_text(TextStyle::Caption, format!("Not checked: {error}.")),
        None => {}
    }
}

fn describe_rematch<G: Game>(remote: &RemoteSession<G>, session: &Session<G>) -> Option<String> {
    let (client, opponent) = (remote.client(), session.get_own_seat()?.other());
    let (presence, name) = (&client.room()?.presence, session.get_name(opponent));
    match presence.seats[opponent] {
        SeatStatus::Left => Some(format!("{name} has left.")),
        _ if *client.connection_state() != ConnectionState::Online => {
            Some("The connection is gone.".into())
        }
        SeatStatus::Disconnected => Some(format!("{name} is away.")),
        _ if client.has_requested_rematch() => Some(format!("Waiting for {name} to agree…")),
        _ => presence.ready[opponent].then(|| format!("{name} offers a rematch.")),
    }
}

/// Returns whether a rematch is possible.
fn add_rematch_controls<G: Game>(
    ui: &mut Ui,
    remote: &mut RemoteSession<G>,
    session: &Session<G>,
) -> bool {
    let client = remote.client_mut();
    let opponent_status = client
        .room()
        .zip(session.get_own_seat())
        .map(|(room, seat)| room.presence.seats[seat.other()]);
    let is_possible = *client.connection_state() == ConnectionState::Online
        && opponent_status.is_some_and(|status| status != SeatStatus::Left);
    let button = Button::new("Rematch")
        .with_icon("play")
        .primary(true)
        .enabled(!client.has_requested_rematch());
    if is_possible && ui.add_button(button) {
        client.request_rematch();
    }
    is_possible
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_result_names_the_machine_that_knew_the_mines() {
        let describe = |is_own_server| {
            describe_verification(Foreknowledge::Mines { is_own_server }, "192.0.2.1")
        };
        assert!(describe(true).ends_with("This computer knew them during the game."));
        assert!(describe(false).ends_with("The server at 192.0.2.1 knew them during the game."));
    }
}
