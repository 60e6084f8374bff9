use alloc::{vec, vec::Vec};
use core::fmt;

use game_core::{Outcome, Seat, Status};

use super::Mark;
use crate::{
    Cell, Clue, Deal, Field, Grid, Hint, Position, Reason, Review, Size, hint::scan,
    position::to_digit,
};

/// The visible state of a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Tile {
    /// Closed, with the player's mark. A win flags every mine.
    Closed(Mark),
    /// Open, with this many mines around it.
    Open(u8),
    /// After a loss: a mine that had no flag.
    Mine,
    /// After a loss: a mine that was opened.
    Exploded,
    /// After a loss: a flag on a safe cell.
    WrongFlag,
}

/// The information that is visible to the player.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    /// The board.
    pub tiles: Grid<Tile>,
    /// The mines on the whole board.
    #[cfg_attr(feature = "serde", serde(rename = "mines"))]
    pub mine_count: usize,
    /// The number of flags, correct or not.
    #[cfg_attr(feature = "serde", serde(rename = "flags"))]
    pub flag_count: usize,
    /// How many cells are open.
    #[cfg_attr(feature = "serde", serde(rename = "opened"))]
    pub open_count: usize,
    /// The cell of the latest click or chord that opened cells.
    #[cfg_attr(feature = "serde", serde(rename = "last"))]
    pub last_cell: Option<Cell>,
    /// The guarantee about the mines.
    pub deal: Deal,
    /// On a fixed board, the first click for which `deal` holds. Any other cell may be a mine.
    pub start: Option<Cell>,
    /// Whether the game is in progress, or its outcome.
    pub status: Status,
    /// The mines, once the game is over.
    pub field: Option<Field>,
}

impl View {
    pub(super) fn with_all_closed(size: Size, mine_count: usize, deal: Deal) -> Self {
        Self {
            tiles: Grid::filled(size, Tile::Closed(Mark::Clear)),
            mine_count,
            flag_count: 0,
            open_count: 0,
            last_cell: None,
            deal,
            start: None,
            status: Status::Turn(Seat::First),
            field: None,
        }
    }

    /// Sets the tile of `cell`, and updates `flag_count` and `open_count`.
    pub(super) fn set_tile(&mut self, cell: Cell, tile: Tile) {
        let is_flag = |tile| matches!(tile, Tile::Closed(Mark::Flag) | Tile::WrongFlag);
        let old = core::mem::replace(&mut self.tiles[cell], tile);
        self.flag_count = self.flag_count + usize::from(is_flag(tile)) - usize::from(is_flag(old));
        self.open_count += usize::from(matches!(tile, Tile::Open(_)));
    }

    /// Ends the game and reveals `field`, if `exploded` is not empty or every safe cell is open.
    pub(super) fn update_status(&mut self, field: &Field, exploded: &[Cell]) {
        let is_won = exploded.is_empty();
        if is_won && self.open_count + self.mine_count < field.size().area() {
            return;
        }
        for cell in field.size().cells() {
            let tile = match (self.tiles[cell], field.is_mine(cell)) {
                (_, true) if is_won => Tile::Closed(Mark::Flag),
                (Tile::Closed(Mark::Flag), false) => Tile::WrongFlag,
                (Tile::Closed(Mark::Flag), true) | (_, false) => continue,
                (_, true) if exploded.contains(&cell) => Tile::Exploded,
                (_, true) => Tile::Mine,
            };
            self.set_tile(cell, tile);
        }
        self.status = Status::Over(if is_won { Outcome::Won(Seat::First) } else { Outcome::Lost });
        self.field = Some(field.clone());
    }

    /// The mine count minus the flag count, which may be negative.
    pub fn remaining_mine_count(&self) -> isize {
        self.mine_count as isize - self.flag_count as isize
    }

    /// Counts the flags adjacent to `cell`.
    pub fn count_adjacent_flags(&self, cell: Cell) -> usize {
        let neighbours = self.tiles.size().neighbours(cell);
        neighbours.filter(|&neighbour| self.tiles[neighbour] == Tile::Closed(Mark::Flag)).count()
    }

    /// The cells that a chord on `cell` would open, if its flags matched.
    pub fn chord_targets(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let neighbours = self.tiles.size().neighbours(cell);
        neighbours.filter(
            |&neighbour| matches!(self.tiles[neighbour], Tile::Closed(mark) if mark != Mark::Flag),
        )
    }

    /// Returns the solver's input. It has no flags, and after a loss no revealed mines.
    pub fn position(&self) -> Position {
        let clue = |tile: &Tile| {
            if let Tile::Open(number) = *tile { Clue::Open(number) } else { Clue::Closed }
        };
        Position { clues: self.tiles.map(clue), mine_count: self.mine_count }
    }

    /// Returns a hint, close to `near` if there is a choice, or `None` once the game is over.
    pub fn hint(&self, near: Cell) -> Option<Hint> {
        self.status.turn()?;
        match self.choose_first_click() {
            Some(cell) => Some(Hint::Safe { cell, reason: Reason::FirstClick }),
            None => {
                // A game's clues are consistent, so the usual case skips the solver's validation.
                let position = self.position();
                scan::find_hint(&position, near).or_else(|| position.hint(near).ok()?)
            }
        }
    }

    /// Like [`Position::find_best_moves`], and with the best first click.
    pub fn find_best_moves(&self) -> Vec<Cell> {
        match self.choose_first_click() {
            _ if self.status.turn().is_none() => Vec::new(),
            Some(cell) => vec![cell],
            None => self.position().find_best_moves().unwrap_or_default(),
        }
    }

    /// After a loss, evaluates the click on the mine that exploded.
    pub fn review_loss(&self) -> Option<Review> {
        let (cell, _) = self.tiles.iter().find(|(_, tile)| **tile == Tile::Exploded)?;
        Some(self.credit_start(self.position().review_click(cell).ok()??))
    }

    /// Makes a closed starting cell the safest cell of `review`, since the rules make it safe.
    pub(crate) fn credit_start(&self, review: Review) -> Review {
        let start = self.choose_first_click();
        start.map_or(review, |safest_cell| Review { safest_cell, min_probability: 0.0, ..review })
    }

    pub(crate) fn iter_closed_cells(&self) -> impl Iterator<Item = Cell> {
        self.tiles.iter().filter(|(_, tile)| matches!(tile, Tile::Closed(_))).map(|(cell, _)| cell)
    }

    /// Returns the best cell that the rules make safe, until the first click has been made.
    fn choose_first_click(&self) -> Option<Cell> {
        let size = self.tiles.size();
        let inset = if size.width().min(size.height()) > 9 { 3 } else { 2 };
        let best = match self.deal {
            Deal::NoGuess => size.centre(),
            Deal::Opening | Deal::FairGuess => size.clamp(inset, inset),
            // A corner is the likeliest cell to open an area.
            Deal::Safe => Cell::new(0, 0),
        };
        match self.start {
            Some(start) => matches!(self.tiles.get(start), Some(Tile::Closed(_))).then_some(start),
            None => (self.open_count == 0).then_some(best),
        }
    }
}

/// Writes one row on each line: `?` is closed, `F` a flag, `Q` a question mark and a digit open.
/// After a loss, `*` is a mine, `X` an exploded mine and `W` a wrong flag.
impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tiles.write_symbols(f, |tile| match *tile {
            Tile::Closed(Mark::Clear) => '?',
            Tile::Closed(Mark::Flag) => 'F',
            Tile::Closed(Mark::Question) => 'Q',
            Tile::Open(number) => to_digit(number),
            Tile::Mine => '*',
            Tile::Exploded => 'X',
            Tile::WrongFlag => 'W',
        })
    }
}
