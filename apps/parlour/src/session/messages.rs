//! The messages between the [`GameSystems`](super::GameSystems) sets.

use std::fmt;

use bevy::prelude::*;
use game_core::{Outcome, Seat};
use parlour_net::protocol::EndReason;
use parlour_ui::SurfaceEvent;

use super::game::{Action, Event, Game, Illegal, View};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<BoardInput>()
        .add_message::<HistoryCommand>()
        .add_message::<HintRequested>()
        .add_message::<HintReady>()
        .add_message::<PartialMoveCancelled>()
        .add_message::<GameEnded>();
}

pub(super) fn game_plugin<G: Game>(app: &mut App) {
    app.add_message::<ActionRequested<G>>()
        .add_message::<ActionRejected<G>>()
        .add_message::<EventApplied<G>>()
        .add_message::<StateReset<G>>()
        .add_message::<AiActionPlanned<G>>();
}

/// Discards the requests that were addressed to the previous session.
pub(super) fn clear_requests<G: Game>(world: &mut World) {
    world.resource_mut::<Messages<ActionRequested<G>>>().clear();
    world.resource_mut::<Messages<HistoryCommand>>().clear();
    world.resource_mut::<Messages<HintRequested>>().clear();
    world.resource_mut::<Messages<HintReady>>().clear();
    world.resource_mut::<Messages<PartialMoveCancelled>>().clear();
}

/// Pointer or key input on the board. Key presses are withheld during a replay.
#[derive(Message, Deref)]
pub struct BoardInput(pub SurfaceEvent);

/// Asks the local rules or the server to resolve `action`.
#[derive(Message)]
pub struct ActionRequested<G: Game> {
    /// `None` for the seat whose turn it is, which must belong to a person at this computer.
    pub seat: Option<Seat>,
    pub action: Action<G>,
}

/// Moves the cursor of the session's history.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
pub enum HistoryCommand {
    /// Goes back to the previous position in which a person was to act.
    Undo,
    /// Repeats undone events until a person is to act.
    Redo,
    /// Shows the replay after `cursor` events. Ignored while the game is in progress.
    SeekReplay { cursor: usize, is_playing: bool },
    /// Returns from the replay of a game that ended in this session to its result.
    CloseReplay,
}

/// The position changed from `before` to `after`. It can arrive during the previous animation.
#[derive(Message)]
pub struct EventApplied<G: Game> {
    pub before: View<G>,
    pub event: Event<G>,
    pub after: View<G>,
    /// The playing time of the event.
    pub millis: u64,
    pub origin: EventOrigin,
    /// `None` unless [`Game::resolve_action`] has just produced one.
    pub playback: Option<G::Playback>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EventOrigin {
    /// An action was resolved, locally or by a server.
    Action,
    /// A recorded event was repeated, by redo or in a replay.
    Record,
}

/// The position changed without an event: the session opened, or its history cursor moved. In a
/// pass that has both, it precedes every [`EventApplied`].
#[derive(Message)]
pub struct StateReset<G: Game> {
    /// `None` if the session has just opened.
    pub before: Option<View<G>>,
}

/// The session shows the reason in the status line.
#[derive(Message)]
pub struct ActionRejected<G: Game>(pub Rejection<G>);

pub enum Rejection<G: Game> {
    Illegal(Illegal<G>),
    ComputerTurn,
    /// It is the turn of the remote player with this name.
    OpponentTurn(String),
    /// The board is behind the server's position.
    MovePending,
    /// The action was for a remote player's seat.
    WrongSeat,
    /// The server's error message.
    Server(String),
}

impl<G: Game> fmt::Display for Rejection<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Illegal(error) => fmt::Display::fmt(error, formatter),
            Self::ComputerTurn => formatter.write_str("it is the computer's turn"),
            Self::OpponentTurn(name) => write!(formatter, "it is {name}'s turn"),
            Self::MovePending => formatter.write_str("the last move has yet to be shown"),
            Self::WrongSeat => formatter.write_str("you can act only for yourself"),
            Self::Server(message) => formatter.write_str(message),
        }
    }
}

/// A computer player will request `action` once the game reports no blocking animation.
#[derive(Message)]
pub struct AiActionPlanned<G: Game> {
    pub action: Action<G>,
    pub analysis: Option<G::Hint>,
}

/// The player pressed Hint.
#[derive(Message, Default)]
pub struct HintRequested;

/// Answers [`HintRequested`]: [`Session::hint`](super::Session::hint) is `Some` until the
/// position changes.
#[derive(Message, Default)]
pub struct HintReady;

/// The player pressed Undo while
/// [`BoardStatus::has_partial_move`](super::BoardStatus::has_partial_move) was set.
#[derive(Message, Default)]
pub struct PartialMoveCancelled;

/// The result is final and can be recorded.
#[derive(Message)]
pub(super) struct GameEnded {
    pub outcome: Outcome,
    pub reason: EndReason,
}
