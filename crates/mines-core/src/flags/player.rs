use alloc::vec::Vec;
use core::str::FromStr;

use game_core::{Level, Seat};
use rand::{Rng, RngExt, seq::SliceRandom};

use super::{Action, Tile, View};
use crate::{
    Budget, Cell,
    solver::{Analysis, Branch, Deducer},
};

/// The value of having the turn, in mines, per unit of the highest mine probability on the board.
const TURN_VALUE: f64 = 1.5;
/// The mines that the opponent gains per unconstrained neighbour of a zero cell that is opened.
const FLOOD_COST_PER_CELL: f64 = 0.5;
/// The master level searches this many cells with the highest static score.
const MAX_SCORED_CANDIDATES: usize = 14;
/// It also searches this many of the remaining cells, those that reveal the least.
const MAX_QUIET_CANDIDATES: usize = 10;

/// A computer player. It sees only the [`View`].
///
/// ```
/// use mines_core::flags::{Options, Player};
/// use mines_core::{Flags, Seed};
///
/// let mut rng = Seed(1).rng();
/// let mut game = Flags::new(Options::default(), &mut rng)?;
/// let player: Player = "master".parse()?;
/// game.play(player.choose(game.table(), &mut rng).expect("the game is in progress"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Easy and normal add a large and a small error to the probabilities. Hard uses the exact
    /// probabilities and avoids zero cells. Master also searches the outcomes of one move.
    Level(Level),
    /// The baseline: always opens the most probable mine, and never uses a bomb.
    Greedy,
}

impl From<Level> for Player {
    fn from(level: Level) -> Self {
        Player::Level(level)
    }
}

/// The error for text that is not the name of a [`Player`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the player must be easy, normal, hard, master or greedy")]
pub struct ParsePlayerError;

impl FromStr for Player {
    type Err = ParsePlayerError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.eq_ignore_ascii_case("greedy") {
            return Ok(Player::Greedy);
        }
        text.parse().map(Player::Level).map_err(|_| ParsePlayerError)
    }
}

impl Player {
    /// Chooses a legal action for the seat to act. Returns `None` if the game is over or `view` is
    /// inconsistent.
    pub fn choose(self, view: &View, rng: &mut impl Rng) -> Option<Action> {
        let seat = view.status.turn()?;
        let deducer = Deducer::from_position(&view.position()).ok()?;
        let analysis =
            Analysis::compute(&deducer, Some(view.mines), &mut Budget::default()).ok()?;
        let closed = view.tiles.iter().filter(|(_, tile)| **tile == Tile::Closed);
        let mut closed: Vec<_> = closed.map(|(cell, _)| deducer.to_index(cell)).collect();
        // Shuffling breaks ties at random.
        closed.shuffle(rng);
        let selector = MoveSelector { view, deducer, analysis, closed };

        let probability = |index: usize| selector.analysis.probabilities[index];
        let most_probable = select_max(&selector.closed, probability)?;
        if self != Player::Greedy
            && let Some(cell) = selector.choose_bomb_cell(seat)
        {
            return Some(Action::Bomb(cell));
        }
        let mut choose_with_error = |max_error: f64| {
            // One error per move: with one per cell, the many poor cells would always win.
            let threshold = probability(most_probable) - max_error * rng.random::<f64>();
            selector
                .closed
                .iter()
                .copied()
                .find(|&index| probability(index) >= threshold && probability(index) > 0.0)
        };
        let index = match self {
            Player::Level(Level::Easy) => choose_with_error(1.0),
            Player::Level(Level::Normal) => choose_with_error(0.4),
            Player::Greedy => None,
            _ if probability(most_probable) == 1.0 => selector.find_nearest_mine(seat),
            Player::Level(Level::Master) if selector.analysis.exact => {
                selector.select_by_lookahead()
            }
            Player::Level(_) => {
                select_max(&selector.closed, |index| selector.compute_static_score(index))
            }
        };
        Some(Action::Open(selector.deducer.to_cell(index.unwrap_or(most_probable))))
    }
}

fn select_max<T: Copy>(choices: &[T], mut value: impl FnMut(T) -> f64) -> Option<T> {
    let scored = choices.iter().map(|&choice| (value(choice), choice));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, choice)| choice)
}

struct MoveSelector<'a> {
    view: &'a View,
    deducer: Deducer,
    analysis: Analysis,
    closed: Vec<usize>,
}

impl MoveSelector<'_> {
    /// Returns the certain mine nearest to the last action of `seat`, so that a run is easy to
    /// follow.
    fn find_nearest_mine(&self, seat: Seat) -> Option<usize> {
        let from =
            self.view.last_actions[seat].map_or(self.view.tiles.size().centre(), Action::cell);
        let mines =
            self.closed.iter().copied().filter(|&index| self.analysis.probabilities[index] == 1.0);
        mines.min_by_key(|&index| self.deducer.to_cell(index).distance(from))
    }

    /// A bomb ends the turn and reveals many numbers, so it is used only if it is expected to win
    /// or if the opponent is about to win.
    fn choose_bomb_cell(&self, seat: Seat) -> Option<Cell> {
        let view = self.view;
        view.check_bomb_allowed(seat).ok()?;
        let probability = |cell| self.analysis.probabilities[self.deducer.to_index(cell)];
        let expected_mines =
            |cell| view.target_cells(Action::Bomb(cell)).map(probability).sum::<f64>();
        let cell = select_max(&view.tiles.size().cells().collect::<Vec<_>>(), expected_mines)?;
        let points_needed = |seat: Seat| view.target_score().saturating_sub(view.scores[seat]);
        let certain_count =
            self.closed.iter().filter(|&&index| self.analysis.probabilities[index] == 1.0).count();
        // Certain mines come first, unless taking one more would forfeit the bomb by drawing level.
        let can_wait = certain_count >= points_needed(seat)
            || (certain_count > 0 && points_needed(seat) > points_needed(seat.other()) + 1);
        let is_winning = expected_mines(cell) >= points_needed(seat) as f64;
        let is_last_chance =
            certain_count == 0 && points_needed(seat.other()) <= 2 && expected_mines(cell) > 1.0;
        (!can_wait && (is_winning || is_last_chance)).then_some(cell)
    }

    /// Counts the undecided neighbours of `index` that are adjacent to no number.
    fn count_unconstrained_neighbours(&self, index: usize) -> f64 {
        let is_unconstrained = |&index: &usize| self.deducer.is_unconstrained(index);
        self.deducer.undecided_neighbours(index).filter(is_unconstrained).count() as f64
    }

    /// Estimates the mines that the opponent gains from the flood fill if `index` is a zero cell.
    fn estimate_flood_cost(&self, index: usize) -> f64 {
        FLOOD_COST_PER_CELL
            * (self.count_unconstrained_neighbours(index)
                + 0.5 * self.deducer.undecided_neighbours(index).count() as f64)
    }

    /// Scores a cell without lookahead: its mine probability minus the expected cost of a flood
    /// fill.
    fn compute_static_score(&self, index: usize) -> f64 {
        let probabilities = &self.analysis.probabilities;
        let zero_probability: f64 = self
            .deducer
            .neighbours(index)
            .iter()
            .map(|&neighbour| 1.0 - probabilities[neighbour])
            .product();
        probabilities[index]
            - 0.3
                * (1.0 - probabilities[index])
                * zero_probability
                * self.estimate_flood_cost(index)
    }

    /// Selects the cell with the highest expected gain from a hit minus the opponent's gain from a
    /// miss.
    fn select_by_lookahead(&self) -> Option<usize> {
        let mut cells = self.closed.clone();
        cells.sort_by_cached_key(|&index| (-1e6 * self.compute_static_score(index)) as i64);
        let most_probable = MAX_SCORED_CANDIDATES.min(cells.len());
        cells[most_probable..].sort_by_cached_key(|&index| {
            self.count_unconstrained_neighbours(index) as usize
                + self.deducer.undecided_neighbours(index).count()
        });
        cells.truncate(most_probable + MAX_QUIET_CANDIDATES);

        let mut budget = Budget::default();
        let mut best = (f64::NEG_INFINITY, None);
        for index in cells {
            let mut assume = |number| {
                self.analysis.analyze_with_assumption(
                    &self.deducer,
                    self.view.mines,
                    (index, number),
                    &mut budget,
                )
            };
            let (mut value, mut remaining_probability) = (0.0, 1.0);
            if let Some(hit) = assume(None) {
                value += hit.probability * (1.0 + self.estimate_turn_value(&hit, index));
                remaining_probability -= hit.probability;
            }
            for number in self.analysis.possible_numbers(&self.deducer, index) {
                if value <= best.0 || remaining_probability < 1e-3 {
                    break;
                }
                if let Some(miss) = assume(Some(number)) {
                    let flood_fill =
                        if number == 0 { self.estimate_flood_cost(index) } else { 0.0 };
                    value -=
                        miss.probability * (flood_fill + self.estimate_turn_value(&miss, index));
                    remaining_probability -= miss.probability;
                }
            }
            if value > best.0 && remaining_probability < 1e-3 {
                best = (value, Some(index));
            }
        }
        best.1
    }

    /// Estimates the gain of the player to move in `branch`, in which `opened` is open.
    fn estimate_turn_value(&self, branch: &Branch, opened: usize) -> f64 {
        let (mut certain_count, mut most_probable) = (0.0, 0.0_f64);
        for &index in self.closed.iter().filter(|&&index| index != opened) {
            match branch.analysis.probabilities[index] {
                1.0 => certain_count += 1.0,
                probability => most_probable = most_probable.max(probability),
            }
        }
        certain_count + TURN_VALUE * (most_probable - 0.3).max(0.0)
    }
}
