//! Opens a session for a room's round, and exchanges its actions and events with the server.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use game_core::{History, Rules, Seat, Seed, Status};
use parlour_net::protocol::EndReason;
use parlour_storage::{PlayerKind, SavedGame};
use parlour_ui::Ui;

use super::{
    Gestures,
    connection::{PendingConnection, RoomConnection, start_connection},
    replica::{BoardUpdate, Position, RemoteSession, SLOW_RESPONSE_TIME},
    seats::SavedSeats,
};
use crate::{
    audio::{self, SoundQueue},
    notifications::Notifications,
    players::portraits::decode_from_network,
    session::{
        Action, Game, GameSystems, GameUpdate, LifecycleSystems, Session, SessionState,
        SessionSystems,
        lifecycle::{InsertSession, Launcher, RemoveSession},
        messages::*,
        state::Authority,
    },
    storage::StorageWorker,
};

const GESTURE_INTERVAL: Duration = Duration::from_millis(50);

/// The [`RemoteSession`] of the session that opens in this frame's state transition.
#[derive(Resource)]
struct NextRemoteSession<G: Game>(Option<RemoteSession<G>>);

pub(super) fn plugin<G: Game>(app: &mut App) {
    let is_remote = resource_exists::<RemoteSession<G>>;
    app.insert_resource(NextRemoteSession::<G>(None))
        .add_systems(
            PreUpdate,
            (receive_updates::<G>.run_if(is_remote), open_round::<G>)
                .chain()
                .after(start_connection::<G>)
                .in_set(LifecycleSystems::StartOptionalLaunch),
        )
        .add_systems(StateTransition, insert_remote_session::<G>.in_set(InsertSession))
        .add_systems(
            OnExit(SessionState::for_game::<G>()),
            close_remote_session::<G>.before(RemoveSession),
        )
        .add_systems(
            GameUpdate::for_game::<G>(),
            (
                update_readiness::<G>.in_set(SessionSystems::Automate),
                (send_actions::<G>, apply_next_update::<G>, update_readiness::<G>)
                    .chain()
                    .in_set(GameSystems::Resolve),
                send_gesture::<G>.in_set(SessionSystems::EndFrame),
            )
                .run_if(is_remote),
        );
}

/// Runs on every screen, because each roll needs an answer from this client.
fn receive_updates<G: Game>(
    mut commands: Commands,
    mut remote: ResMut<RemoteSession<G>>,
    mut seats: ResMut<SavedSeats>,
    mut gestures: ResMut<Gestures>,
    mut sounds: ResMut<SoundQueue>,
) {
    let received = remote.receive_updates(&mut seats, &mut gestures);
    if received.needs_attention {
        sounds.play(&audio::HINT);
    }
    if received.has_new_round {
        commands.queue(|world: &mut World| {
            let connection =
                world.remove_resource::<RemoteSession<G>>().map(|remote| remote.connection);
            world.insert_resource(PendingConnection(connection));
        });
    }
}

fn open_round<G: Game>(
    mut launcher: Launcher<G>,
    mut pending: ResMut<PendingConnection<G>>,
    mut next_remote: ResMut<NextRemoteSession<G>>,
    mut seats: ResMut<SavedSeats>,
    mut notifications: ResMut<Notifications>,
) {
    let Some(connection) = &mut pending.0 else { return };
    while connection.poll_update(&mut seats).is_some() {}
    let Some(connection) = pending.0.take_if(|connection| connection.client.game().is_some())
    else {
        return;
    };
    match create_session(&connection, &launcher) {
        Some(session) => {
            launcher.open_session(session);
            next_remote.0 = RemoteSession::new(connection);
        }
        None => notifications.show_launch_error("The server's options make no game."),
    }
}

fn create_session<G: Game>(
    connection: &RoomConnection<G>,
    launcher: &Launcher<G>,
) -> Option<Session<G>> {
    let (room, round) = (connection.client.room()?, connection.client.game()?.round());
    let Position { history, view, status, millis } =
        Position::<G>::from_client(&connection.client)?;
    let create_player = |seat| {
        let name = connection.get_name(seat).unwrap_or_default();
        if room.seat == Some(seat) {
            PlayerKind::Person { profile: None, name }
        } else {
            PlayerKind::Remote { name }
        }
    };
    let mut config = launcher.create_loader().create_config(room.options.clone());
    config.seats = Seat::BOTH.map(create_player).into();

    (config.time_control, config.owner) = (room.time_control, connection.saved_seat.owner);

    let id = format!("{}-{round}", connection.saved_seat.id);
    let mut session = Session::new(SavedGame { id, millis, ..SavedGame::new(config, history) });
    session.authority = Authority::Remote { is_ready: false };
    session.has_placeholder_history = connection.client.game()?.setup().is_none();
    session.replace_view(view, status);
    for seat in Seat::BOTH {
        let jpeg = room.players[seat].as_ref().and_then(|player| player.portrait.as_ref());
        session.players[seat as usize].portrait =
            jpeg.and_then(|jpeg| decode_from_network(&jpeg.0));
    }
    Some(session)
}

fn insert_remote_session<G: Game>(world: &mut World) {
    let remote = world.resource_mut::<NextRemoteSession<G>>().0.take();
    let is_open = *world.resource::<State<SessionState>>() == SessionState::for_game::<G>();
    if let Some(remote) = remote.filter(|_| is_open) {
        world.insert_resource(Gestures::default());
        world.insert_resource(remote);
    }
}

/// Leaves the room if its round has ended on this board. Otherwise the seat is kept.
fn close_remote_session<G: Game>(world: &mut World) {
    let Some(mut remote) = world.remove_resource::<RemoteSession<G>>() else { return };
    world.insert_resource(Gestures::default());
    if remote.verification.is_some() {
        remote.connection.leave_room(&mut world.resource_mut::<SavedSeats>());
    }
}

fn update_readiness<G: Game>(
    mut session: ResMut<Session<G>>,
    remote: Res<RemoteSession<G>>,
    mut gestures: ResMut<Gestures>,
) {
    session.authority = Authority::Remote { is_ready: remote.is_ready() };
    if remote.is_board_current() && gestures.withheld.is_some() {
        gestures.incoming = gestures.withheld.take();
    }
}

fn send_actions<G: Game>(
    session: Res<Session<G>>,
    mut remote: ResMut<RemoteSession<G>>,
    mut requests: ResMut<Messages<ActionRequested<G>>>,
    mut rejections: MessageWriter<ActionRejected<G>>,
) {
    for ActionRequested { seat, action } in requests.drain() {
        let result = session.select_acting_seat(seat).and_then(|seat| match seat {
            Some(seat) => send_action(&session, &mut remote, seat, &action),
            None => Ok(()),
        });
        rejections.write_batch(result.err().map(ActionRejected));
    }
}

fn send_action<G: Game>(
    session: &Session<G>,
    remote: &mut RemoteSession<G>,
    seat: Seat,
    action: &Action<G>,
) -> Result<(), Rejection<G>> {
    if remote.client().has_pending_action() || !remote.is_board_current() {
        return Err(Rejection::MovePending);
    }
    if remote.client().seat() != Some(seat) {
        return Err(Rejection::WrongSeat);
    }
    // Rules without hidden state can reject an action without a round trip.
    if !session.has_placeholder_history && !G::is_slow_action(&session.view, action) {
        session
            .history
            .state()
            .resolve(seat, action, &mut Seed(0).rng())
            .map_err(Rejection::Illegal)?;
    }
    remote.client_mut().send_action(action);
    remote.action_sent_at = Instant::now();
    Ok(())
}

/// Applies the first queued update, if the board is ready for it.
fn apply_next_update<G: Game>(
    mut session: ResMut<Session<G>>,
    mut remote: ResMut<RemoteSession<G>>,
    mut events: MessageWriter<EventApplied<G>>,
    mut resets: MessageWriter<StateReset<G>>,
    mut rejections: MessageWriter<ActionRejected<G>>,
    mut endings: MessageWriter<GameEnded>,
    mut ui: ResMut<Ui>,
    storage: Res<StorageWorker>,
) {
    if session.is_replay() {
        return;
    }
    let (own_seat, is_blocking) = (remote.client().seat(), session.is_animation_blocking());
    let update = remote.updates.pop_front_if(|update| match update {
        BoardUpdate::Moved { seat, .. } => !is_blocking || Some(*seat) == own_seat,
        BoardUpdate::Reset(_) => !is_blocking,
        BoardUpdate::Ended | BoardUpdate::Rejected(_) => true,
    });
    if update.is_some() || !remote.is_board_current() {
        ui.request_redraw();
    } else if remote.client().has_pending_action() && !remote.is_response_overdue() {
        ui.request_redraw_after(SLOW_RESPONSE_TIME.as_secs_f32() / 4.0);
    }
    match update {
        Some(BoardUpdate::Moved { entry, after, status, .. }) => {
            session.clock.set_elapsed(Duration::from_millis(entry.millis));
            if !session.has_placeholder_history {
                session
                    .history
                    .push(entry.clone())
                    .expect("the client has applied this event to the same state");
            }
            let before = session.replace_view(after.clone(), status);
            let (event, millis, origin) = (entry.event, entry.millis, EventOrigin::Action);
            events.write(EventApplied { before, event, after, millis, origin, playback: None });
        }
        Some(BoardUpdate::Reset(position)) => {
            let Position { history, view, status, millis } = *position;
            session.history = history;
            session.has_placeholder_history =
                remote.client().game().is_some_and(|game| game.setup().is_none());
            session.clock.set_elapsed(Duration::from_millis(millis));
            resets.write(StateReset { before: Some(session.replace_view(view, status)) });
        }
        Some(BoardUpdate::Ended) => {
            _ = endings.write_batch(finish_round(&mut session, &mut remote, &storage))
        }
        Some(BoardUpdate::Rejected(message)) => {
            _ = rejections.write(ActionRejected(Rejection::Server(message)))
        }
        None => {}
    }
}

/// Verifies the round, reveals its hidden state, and stores its replay.
fn finish_round<G: Game>(
    session: &mut Session<G>,
    remote: &mut RemoteSession<G>,
    storage: &StorageWorker,
) -> Option<GameEnded> {
    let end = *remote.client().game()?.end()?;
    session.status = Status::Over(end.outcome);
    session.status_message.take_if(|_| end.reason != EndReason::Rules);
    let verification = remote.client().verify().map(|record| {
        session.history = History::replay(record).expect("verification has replayed this record");
    });
    session.has_placeholder_history &= verification.is_err();
    if !session.has_placeholder_history
        && end.reason != EndReason::Abort
        && remote.client().seat().is_some()
    {
        let saved = session.to_saved_game();
        storage.enqueue_task(move |storage| storage.write_replay(G::INFO.to_kind(), &saved));
    }
    remote.verification = Some(verification);
    Some(GameEnded { outcome: end.outcome, reason: end.reason })
}

fn send_gesture<G: Game>(
    mut remote: ResMut<RemoteSession<G>>,
    mut gestures: ResMut<Gestures>,
    mut ui: ResMut<Ui>,
) {
    let Some(gesture) = gestures.outgoing.as_ref().filter(|_| !gestures.is_sent) else { return };
    match remote.gesture_sent_at.and_then(|time| GESTURE_INTERVAL.checked_sub(time.elapsed())) {
        Some(delay) => ui.request_redraw_after(delay.as_secs_f32()),
        None => {
            // The server would reject a watcher's gesture.
            if remote.client().seat().is_some() {
                remote.client().send_gesture(gesture);
            }
            (gestures.is_sent, remote.gesture_sent_at) = (true, Some(Instant::now()));
        }
    }
}
