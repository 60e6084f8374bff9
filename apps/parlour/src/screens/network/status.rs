//! The connection's state and the room's prompts, around the board.

use std::time::Duration;

use bevy::prelude::*;
use game_core::Seat;
use parlour_net::{ConnectionState, protocol::SeatStatus};
use parlour_storage::sanitize_text;
use parlour_ui::{Button, TextStyle, Ui, layout::row, theme};

use crate::{
    screens::{Hud, PlaySlot},
    session::{
        AnimationStatus, BoardStatus, Game, Session, StatusMessage,
        remote::{RemoteSession, SavedSeats},
    },
    text_format::{format_duration, format_sentence},
};

/// How long, and how much of, an unread chat message the bar shows.
const PREVIEW_DURATION: Duration = Duration::from_secs(15);
const MAX_PREVIEW_CHARS: usize = 36;

pub(super) fn update_notice<G: Game>(
    mut session: ResMut<Session<G>>,
    remote: Res<RemoteSession<G>>,
    board: Res<BoardStatus>,
) {
    let problem =
        describe_connection_problem(&session, &remote).filter(|_| session.ending().is_none());
    let is_turn_shown = remote.is_board_current()
        && !board.is_turn_hidden
        && session.animation_status() != AnimationStatus::Blocking;
    let notice = match problem {
        Some(text) => Some(StatusMessage { text, is_error: true }),
        None => describe_turn(&session, &remote)
            .filter(|_| is_turn_shown)
            .map(|text| StatusMessage { text, is_error: false }),
    };
    session.set_network_notice(notice);
}

fn describe_connection_problem<G: Game>(
    session: &Session<G>,
    remote: &RemoteSession<G>,
) -> Option<String> {
    let client = remote.client();
    match client.connection_state() {
        ConnectionState::Closed(error) => Some(format_sentence(sanitize_text(&error.message))),
        ConnectionState::Retrying(_) => {
            let subject = if client.has_pending_action() { "your move" } else { "the game" };
            Some(format!("No connection. Trying again; {subject} is kept."))
        }
        ConnectionState::Connecting | ConnectionState::Online => {
            let statuses = client.room()?.presence.seats;
            match Seat::BOTH.into_iter().find(|seat| statuses[*seat] == SeatStatus::Disconnected) {
                Some(seat) => Some(format!("{} is away.", session.get_name(seat))),
                // The server's own error says more.
                None if session.has_error_message() => None,
                None => remote
                    .is_response_overdue()
                    .then(|| "No answer yet. Still waiting; your move is kept.".into()),
            }
        }
    }
}

/// Without this, the two players' screens would look alike.
fn describe_turn<G: Game>(session: &Session<G>, remote: &RemoteSession<G>) -> Option<String> {
    if session.is_replay() {
        // A replay hides the result card, which shows the offer otherwise.
        let opponent = session.get_own_seat()?.other();
        let has_offer = remote.client().room()?.presence.ready[opponent];
        return has_offer.then(|| format!("{} offers a rematch.", session.get_name(opponent)));
    }
    let seat = session.status().turn()?;
    Some(if session.is_person(seat) {
        "Your turn.".into()
    } else {
        format!("{} to play.", session.get_name(seat))
    })
}

pub(super) fn show_connection_state<G: Game>(mut hud: Hud, remote: Res<RemoteSession<G>>) {
    let client = remote.client();
    let text =
        match (client.connection_state(), client.room().map_or(0, |room| room.presence.watchers)) {
            (ConnectionState::Closed(_), _) => "Disconnected".into(),
            (ConnectionState::Retrying(_) | ConnectionState::Connecting, _) => {
                "Reconnecting…".into()
            }
            _ if client.seat().is_none() => "Watching".into(),
            (_, 0) => "Connected".into(),
            (_, watcher_count) => format!("{watcher_count} watching"),
        };
    hud.ui.fill_slot(PlaySlot::Toolbar, |ui| {
        let is_online = *client.connection_state() == ConnectionState::Online;
        let color = if is_online { ui.theme.get_muted_color() } else { ui.theme[theme::WARNING] };
        ui.add_container(Node { margin: UiRect::horizontal(px(8)), ..row(6.0) }, |ui| {
            ui.add_icon("network", 18.0, color);
            ui.add_colored_text(TextStyle::Caption, text, color);
        });
    });
}

/// Between the players, shows the most urgent of a claim, a takeback, unread chat and the series score.
pub(super) fn show_prompt<G: Game>(
    mut hud: Hud,
    mut remote: ResMut<RemoteSession<G>>,
    session: Res<Session<G>>,
    seats: Res<SavedSeats>,
) {
    hud.ui.fill_slot(PlaySlot::PlayerBarCenter, |ui| {
        if add_claim_prompt(ui, &remote) || add_takeback_prompt(ui, &mut remote, &session) {
            return;
        }
        let Some(room) = remote.client().room() else { return };
        let preview_time =
            remote.unread_chat_time.and_then(|time| PREVIEW_DURATION.checked_sub(time.elapsed()));
        let message = room
            .chat
            .iter()
            .rfind(|message| !session.is_person(message.seat) && !seats.is_chat_muted);
        match message.zip(preview_time) {
            Some((message, remaining_time)) => {
                ui.request_redraw_after(remaining_time.as_secs_f32());
                ui.add_icon("chat", 16.0, ui.theme[theme::ACCENT]);
                ui.add_text(
                    TextStyle::Body,
                    truncate_text(&sanitize_text(&message.text), MAX_PREVIEW_CHARS),
                );
            }
            None => ui.add_text(
                TextStyle::Caption,
                format!("Series {}–{}", room.presence.wins.first, room.presence.wins.second),
            ),
        }
    });
}

fn add_claim_prompt<G: Game>(ui: &mut Ui, remote: &RemoteSession<G>) -> bool {
    let client = remote.client();
    let Some(((wait, room), seat)) = client.get_claim_wait().zip(client.room()).zip(client.seat())
    else {
        return false;
    };
    if wait.is_zero() {
        if ui.add_button(create_bar_button("Claim the win").primary(true)) {
            client.claim_win();
        }
        return true;
    }
    // A connected opponent normally sends its share of a roll at once.
    let is_shown = room.presence.seats[seat.other()] == SeatStatus::Disconnected;
    ui.request_redraw_after(if is_shown {
        wait.subsec_millis() as f32 / 1000.0 + 0.01
    } else {
        wait.as_secs_f32()
    });
    if is_shown {
        ui.add_text(
            TextStyle::Caption,
            format!("You can claim the win in {}", format_duration(wait.as_millis() as u64 + 999)),
        );
    }
    is_shown
}

fn add_takeback_prompt<G: Game>(
    ui: &mut Ui,
    remote: &mut RemoteSession<G>,
    session: &Session<G>,
) -> bool {
    let Some(requester) = remote.client().room().and_then(|room| room.presence.takeback) else {
        return false;
    };
    if session.get_own_seat() != Some(requester.other()) {
        ui.add_text(TextStyle::Caption, "Takeback requested…");
        return true;
    }
    ui.add_text(TextStyle::Body, "Allow a takeback?");
    for (label, accept) in [("Allow", true), ("Decline", false)] {
        if ui.add_button(create_bar_button(label).primary(accept)) {
            remote.client_mut().answer_takeback(accept);
        }
    }
    true
}

fn create_bar_button(label: &str) -> Button<'_> {
    Button::new(label).with_node(Node {
        height: px(30),
        padding: UiRect::horizontal(px(10)),
        ..row(6.0)
    })
}

fn truncate_text(text: &str, max_chars: usize) -> String {
    if text.chars().count() > max_chars {
        format!("{text:.0$}…", max_chars - 1)
    } else {
        text.into()
    }
}
