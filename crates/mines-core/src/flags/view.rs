use alloc::vec::Vec;
use core::{fmt, mem};

use game_core::{BySeat, Outcome, Seat, Status};

use super::{Action, BOMB_RADIUS, Event, Illegal, Options};
use crate::{BoardError, Cell, Clue, Deal, Grid, Position, Size, position::to_digit};

/// The visible state of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Tile {
    /// Closed.
    Closed,
    /// Open, with this many mines around it, found or not.
    Open(u8),
    /// A mine that this player found.
    Flag(Seat),
}

/// The information that is visible to both players. It never holds a hidden mine, even after the
/// game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    /// The board.
    pub tiles: Grid<Tile>,
    /// The mines on the whole board, found or not.
    pub mines: usize,
    /// The mines that each player has found.
    pub scores: BySeat<usize>,
    /// Who still has a bomb, if the game has any.
    pub bombs: Option<BySeat<bool>>,
    /// Each player's latest move.
    #[cfg_attr(feature = "serde", serde(rename = "last"))]
    pub last_actions: BySeat<Option<Action>>,
    /// Whose turn it is, or how the game ended.
    pub status: Status,
}

impl View {
    /// Returns the view before the first move of a game with `options`.
    ///
    /// # Errors
    /// If `width`, `height` or `mines` is out of range.
    pub fn new(options: &Options) -> Result<Self, BoardError> {
        let size = Size::new(options.width, options.height)?;
        Deal::Safe.check_mine_count(size, options.mines)?;
        Ok(Self {
            tiles: Grid::filled(size, Tile::Closed),
            mines: options.mines,
            scores: BySeat::default(),
            bombs: options.bombs.then_some(BySeat::new(true, true)),
            last_actions: BySeat::default(),
            status: Status::Turn(Seat::First),
        })
    }

    /// Applies `event` after checking all that can be checked without the mines, for a program
    /// that follows a game whose field it does not have. The view must be
    /// [consistent](Self::is_consistent), and then stays so.
    ///
    /// # Errors
    /// If the action is illegal, or no field could give this result. The view is then unchanged.
    pub fn apply(&mut self, event: &Event) -> Result<(), Illegal> {
        let targets = self.list_targets(event.seat, event.action)?;
        let opened = event.cells.iter().map(|&(cell, _)| cell);
        let mut changed = Grid::filled(self.tiles.size(), false);
        let is_new = |cell| {
            self.tiles.get(cell) == Some(&Tile::Closed) && !mem::replace(&mut changed[cell], true)
        };
        let closed_count = self.tiles.iter().filter(|(_, tile)| **tile == Tile::Closed).count();
        let is_possible = event.mines.iter().copied().chain(opened).all(is_new)
            && targets.iter().all(|&cell| changed[cell])
            && event.mines.iter().all(|mine| targets.contains(mine))
            && event.cells.iter().all(|&(_, number)| number <= 8)
            && (event.mines.len()..=closed_count - event.cells.len())
                .contains(&self.remaining_mine_count());
        if !is_possible {
            return Err(Illegal::EventMismatch);
        }
        self.apply_unchecked(event);
        Ok(())
    }

    /// Checks `action`, and returns the closed cells that it opens directly.
    pub(super) fn list_targets(&self, seat: Seat, action: Action) -> Result<Vec<Cell>, Illegal> {
        if self.status.turn().ok_or(Illegal::GameOver)? != seat {
            return Err(Illegal::OutOfTurn);
        }
        self.tiles.get(action.cell()).ok_or(Illegal::OutOfBounds)?;
        let no_target_error = match action {
            Action::Open(_) => Illegal::AlreadyOpen,
            Action::Bomb(_) => self.check_bomb_allowed(seat).map(|()| Illegal::NothingToBomb)?,
        };
        let targets: Vec<_> = self.target_cells(action).collect();
        if targets.is_empty() { Err(no_target_error) } else { Ok(targets) }
    }

    pub(super) fn apply_unchecked(&mut self, event: &Event) {
        let seat = event.seat;
        event.mines.iter().for_each(|&cell| self.tiles[cell] = Tile::Flag(seat));
        event.cells.iter().for_each(|&(cell, number)| self.tiles[cell] = Tile::Open(number));
        self.scores[seat] += event.mines.len();
        self.last_actions[seat] = Some(event.action);
        let is_bomb = matches!(event.action, Action::Bomb(_));
        if let Some(bombs) = &mut self.bombs {
            bombs[seat] &= !is_bomb;
        }
        self.status = if let Some(outcome) = self.compute_outcome() {
            Status::Over(outcome)
        } else if is_bomb || event.mines.is_empty() {
            Status::Turn(seat.other())
        } else {
            Status::Turn(seat)
        };
    }

    /// The winning score: the lowest that is more than half of the mine count.
    pub const fn target_score(&self) -> usize {
        self.mines / 2 + 1
    }

    /// The number of mines that have not been found.
    pub const fn remaining_mine_count(&self) -> usize {
        self.mines.saturating_sub(self.scores.first).saturating_sub(self.scores.second)
    }

    /// Whether the fields are consistent with each other, which a deserialized view does not
    /// guarantee.
    pub fn is_consistent(&self) -> bool {
        let (size, tiles) = (self.tiles.size(), || self.tiles.rows().flatten());
        let count_flags = |seat| tiles().filter(|&&tile| tile == Tile::Flag(seat)).count();
        let closed_count = tiles().filter(|&&tile| tile == Tile::Closed).count();
        let found_count = count_flags(Seat::First) + count_flags(Seat::Second);
        self.scores == BySeat::from_fn(count_flags)
            && (found_count.max(1)..=found_count + closed_count).contains(&self.mines)
            && !tiles().any(|tile| matches!(tile, Tile::Open(9..)))
            && Seat::BOTH
                .iter()
                .filter_map(|&seat| self.last_actions[seat])
                .all(|action| size.contains(action.cell()))
    }

    /// Checks that `seat` may use a bomb on its turn.
    ///
    /// # Errors
    /// If the game has no bombs, `seat` has used its bomb, or `seat` is not behind.
    pub fn check_bomb_allowed(&self, seat: Seat) -> Result<(), Illegal> {
        if !self.bombs.ok_or(Illegal::NoBombs)?[seat] {
            Err(Illegal::BombUsed)
        } else if self.scores[seat] >= self.scores[seat.other()] {
            Err(Illegal::NotBehind)
        } else {
            Ok(())
        }
    }

    /// Iterates over the closed cells that `action` opens directly, before any flood fill.
    pub fn target_cells(&self, action: Action) -> impl Iterator<Item = Cell> {
        let radius = if let Action::Bomb(_) = action { BOMB_RADIUS } else { 0 };
        self.tiles
            .size()
            .cells_within(action.cell(), radius)
            .filter(|&cell| self.tiles[cell] == Tile::Closed)
    }

    /// Returns the outcome that the scores imply, or `None` if the game is undecided.
    pub(super) fn compute_outcome(&self) -> Option<Outcome> {
        let winner = Seat::BOTH.into_iter().find(|&seat| self.scores[seat] >= self.target_score());
        winner.map(Outcome::Won).or((self.remaining_mine_count() == 0).then_some(Outcome::Draw))
    }

    /// Returns the solver's input.
    pub fn position(&self) -> Position {
        let clues = self.tiles.map(|tile| match *tile {
            Tile::Closed => Clue::Closed,
            Tile::Open(number) => Clue::Open(number),
            Tile::Flag(_) => Clue::Mine,
        });
        Position { clues, mine_count: self.mines }
    }
}

/// Writes one row on each line: `?` is closed, a digit is open, and `R` and `B` are the mines that
/// the first and the second seat have found.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tiles.write_symbols(f, |tile| match *tile {
            Tile::Closed => '?',
            Tile::Open(number) => to_digit(number),
            Tile::Flag(Seat::First) => 'R',
            Tile::Flag(Seat::Second) => 'B',
        })
    }
}
