//! Flags: two players race to find the mines.

mod play;
#[cfg(feature = "ai")]
mod player;
mod view;

use alloc::vec::Vec;

use game_core::{Rules, Seat, Status};
use rand::Rng;

#[cfg(feature = "ai")]
pub use self::player::{ParsePlayerError, Player};
pub use self::view::{Tile, View};
use crate::{BoardError, Cell, Field, Size};

/// The Chebyshev radius of a bomb, which therefore covers 5x5 cells.
pub const BOMB_RADIUS: u8 = 2;

/// What the players choose before a game. The default is 16x16 with 51 mines and no bombs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Options {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
    /// The number of mines. An even number allows a draw.
    pub mines: usize,
    /// Whether each player has one bomb.
    pub bombs: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { width: 16, height: 16, mines: 51, bombs: false }
    }
}

/// A starting position. [`Seat::First`] is Red and moves first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Setup {
    /// The mine layout.
    pub field: Field,
    /// Whether each player has one bomb.
    pub bombs: bool,
}

/// A player's request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Action {
    /// Open a closed cell. A mine scores and keeps the turn.
    Open(Cell),
    /// Open the 5x5 cells around this one, score their mines and end the turn. Only a player who
    /// is behind may do it, once.
    Bomb(Cell),
}

impl Action {
    /// The target cell.
    pub const fn cell(self) -> Cell {
        let (Action::Open(cell) | Action::Bomb(cell)) = self;
        cell
    }
}

/// The result of an [`Action`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Event {
    /// Who moved.
    pub seat: Seat,
    /// The move.
    pub action: Action,
    /// The mines that it scored, in row-major order.
    pub mines: Vec<Cell>,
    /// The safe cells that it opened, with their numbers, in row-major order.
    pub cells: Vec<(Cell, u8)>,
}

/// The error for an illegal action or an impossible event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Illegal {
    /// The game has ended.
    #[error("the game is over")]
    GameOver,
    /// The other player is to move.
    #[error("it is not your turn")]
    OutOfTurn,
    /// The cell is not on the board.
    #[error("that cell is off the board")]
    OutOfBounds,
    /// The cell is not closed.
    #[error("that cell is already open")]
    AlreadyOpen,
    /// The game has no bombs.
    #[error("this game is played without bombs")]
    NoBombs,
    /// The player has already used their bomb.
    #[error("you have used your bomb")]
    BombUsed,
    /// The player is level or ahead.
    #[error("you may use your bomb only while you are behind")]
    NotBehind,
    /// The bomb would open nothing.
    #[error("everything there is already open")]
    NothingToBomb,
    /// An event is inconsistent with the mine layout.
    #[error("the event does not match the mine layout")]
    EventMismatch,
}

/// A game of Flags, hidden mines included. Deserialization validates it.
///
/// ```
/// use mines_core::flags::{Action, Setup};
/// use mines_core::{Cell, Field, Flags, Rules};
///
/// let mut game = Flags::start(&Setup { field: Field::from_rows(["*.*.*"])?, bombs: false })?;
/// game.play(Action::Open(Cell::new(0, 0)))?;
/// game.play(Action::Open(Cell::new(1, 0)))?;
/// assert_eq!(game.table().to_string(), "R2???");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Flags {
    field: Field,
    view: View,
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Flags {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(serde::Deserialize)]
        #[serde(rename = "Flags")]
        struct Unchecked {
            field: Field,
            view: View,
        }
        let Unchecked { field, view } = Unchecked::deserialize(deserializer)?;
        let matches_field = |(cell, tile): (Cell, &Tile)| match *tile {
            Tile::Closed => true,
            Tile::Open(number) => field.number(cell) == Some(number),
            Tile::Flag(_) => field.is_mine(cell),
        };
        let is_valid = (field.size(), field.mine_count()) == (view.tiles.size(), view.mines)
            && view.is_consistent()
            && view.tiles.iter().all(matches_field)
            && view.status.outcome() == view.compute_outcome();
        (is_valid.then_some(Self { field, view }))
            .ok_or_else(|| serde::de::Error::custom("`view` is inconsistent with `field`"))
    }
}

impl Flags {
    /// Deals a game.
    ///
    /// # Errors
    /// If `width`, `height` or `mines` is out of range.
    pub fn new(options: Options, rng: &mut impl Rng) -> Result<Self, BoardError> {
        Self::start(&Self::deal(&options, rng)?)
    }

    /// Makes a move for the player whose turn it is.
    ///
    /// # Errors
    /// If `action` is illegal. The state is then unchanged.
    pub fn play(&mut self, action: Action) -> Result<Event, Illegal> {
        let event = self.resolve_action(self.status().turn().ok_or(Illegal::GameOver)?, action)?;
        self.reapply(&event);
        Ok(event)
    }

    /// The view that both players share.
    pub const fn table(&self) -> &View {
        &self.view
    }

    fn resolve_action(&self, seat: Seat, action: Action) -> Result<Event, Illegal> {
        let view = &self.view;
        let (mines, safe): (Vec<_>, Vec<_>) = view
            .list_targets(seat, action)?
            .into_iter()
            .partition(|&cell| self.field.is_mine(cell));
        let cells = self.field.flood_fill(safe, |cell| view.tiles[cell] == Tile::Closed);
        Ok(Event { seat, action, mines, cells })
    }
}

impl Rules for Flags {
    type Options = Options;
    type Setup = Setup;
    type Action = Action;
    type Event = Event;
    type View = View;
    type SetupError = BoardError;
    type Illegal = Illegal;

    fn deal(options: &Options, rng: &mut impl Rng) -> Result<Setup, BoardError> {
        let field = Field::random(Size::new(options.width, options.height)?, options.mines, rng)?;
        Ok(Setup { field, bombs: options.bombs })
    }

    fn start(setup: &Setup) -> Result<Self, BoardError> {
        let (size, mines) = (setup.field.size(), setup.field.mine_count());
        let (width, height) = (size.width(), size.height());
        let view = View::new(&Options { width, height, mines, bombs: setup.bombs })?;
        Ok(Self { field: setup.field.clone(), view })
    }

    fn resolve(&self, seat: Seat, action: &Action, _: &mut impl Rng) -> Result<Event, Illegal> {
        self.resolve_action(seat, *action)
    }

    fn apply(&mut self, event: &Event) -> Result<(), Illegal> {
        if self.resolve_action(event.seat, event.action)? != *event {
            return Err(Illegal::EventMismatch);
        }
        self.reapply(event);
        Ok(())
    }

    fn reapply(&mut self, event: &Event) {
        self.view.apply_unchecked(event);
    }

    fn view(&self, _: Seat) -> View {
        self.view.clone()
    }

    fn status(&self) -> Status {
        self.view.status
    }
}
