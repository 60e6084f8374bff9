mod prover;
pub(crate) mod scan;

use alloc::vec::Vec;

use self::prover::Proof;
use crate::{
    Budget, Cell, Clue, InconsistencyError, Position,
    solver::{Analysis, Deducer, find_best_guess},
};

/// The maximum number of safe cells whose proofs are compared, if the scan finds none.
const MAX_PROOF_CANDIDATES: usize = 4;

/// A recommended cell to open.
///
/// ```
/// use mines_core::{Cell, Hint, Position, Reason};
///
/// let position = Position::from_rows(["????", "11??"], 2)?;
/// let Some(Hint::Safe { cell, reason }) = position.hint(Cell::new(2, 0))? else { panic!() };
/// assert_eq!(cell, Cell::new(2, 0));
/// assert!(matches!(reason, Reason::Numbers { numbers, .. } if numbers.len() == 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Hint {
    /// This cell cannot be a mine.
    Safe {
        /// The cell to open.
        cell: Cell,
        /// The proof that it is safe.
        reason: Reason,
    },
    /// No cell is proven safe, and this one has the highest estimated probability of a win.
    Guess {
        /// The cell to open.
        cell: Cell,
        /// The probability that it is a mine.
        mine_probability: f64,
        /// False if the solver had to estimate, and so may have missed a safe cell.
        exact: bool,
    },
}

impl Hint {
    /// The cell to open.
    pub const fn cell(&self) -> Cell {
        let (Hint::Safe { cell, .. } | Hint::Guess { cell, .. }) = self;
        *cell
    }
}

/// The proof that a cell is safe.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Reason {
    /// The rules make the first click safe.
    FirstClick,
    /// A subset of the numbers proves it, regardless of the others and of the mine count.
    Numbers {
        /// Those numbers, nearest first.
        numbers: Vec<Cell>,
        /// The closed cells that they prove to be mines.
        mines: Vec<Cell>,
    },
    /// The numbers alone would allow a mine there, but the mine count does not.
    MineCount {
        /// The number of mines whose cells the numbers alone do not determine.
        left: usize,
        /// The numbers adjacent to cells that could hold those mines.
        numbers: Vec<Cell>,
        /// The closed cells that the numbers alone prove to be mines.
        mines: Vec<Cell>,
    },
}

/// The mine probabilities that applied to a click before it was made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Review {
    /// The probability that the clicked cell was a mine.
    pub mine_probability: f64,
    /// The nearest of the cells with the lowest mine probability.
    pub safest_cell: Cell,
    /// The mine probability of `safest_cell`: zero if a safe cell existed.
    pub min_probability: f64,
    /// False if the probabilities are estimates.
    pub exact: bool,
}

impl Review {
    /// Evaluates a click on `cell`, given each closed cell and its mine probability. Returns `None`
    /// if `cell` is not among them.
    pub(crate) fn from_probabilities(
        cell: Cell,
        closed_cells: impl Iterator<Item = (Cell, f64)>,
        exact: bool,
    ) -> Option<Self> {
        let mut mine_probability = None;
        let (safest_cell, min_probability) = closed_cells
            .inspect(|&(other, probability)| {
                if other == cell {
                    mine_probability = Some(probability);
                }
            })
            .min_by(|a, b| a.1.total_cmp(&b.1).then(a.0.distance(cell).cmp(&b.0.distance(cell))))?;
        Some(Self { mine_probability: mine_probability?, safest_cell, min_probability, exact })
    }
}

impl Position {
    /// Returns a safe cell close to `near` with a short proof, or else the best guess. Returns
    /// `None` if every closed cell is a mine.
    ///
    /// # Errors
    /// If no mine layout satisfies the clues.
    pub fn hint(&self, near: Cell) -> Result<Option<Hint>, InconsistencyError> {
        let deducer = Deducer::from_position(self)?;
        let list_nearest_safe_cells = |analysis: &Analysis| {
            let mut safe: Vec<_> =
                analysis.safe_indices(&deducer).map(|index| deducer.to_cell(index)).collect();
            safe.sort_by_key(|cell| cell.distance(near));
            safe
        };

        let local = Analysis::compute(&deducer, None, &mut Budget::default())?;
        if let Some(hint) = scan::find_hint(self, near) {
            return Ok(Some(hint));
        }
        let mut budget = Budget::default();
        let mut shortest: Option<(Cell, Proof)> = None;
        for cell in list_nearest_safe_cells(&local).into_iter().take(MAX_PROOF_CANDIDATES) {
            let proof = Proof::find(self, cell, &mut budget);
            if shortest.as_ref().is_none_or(|(_, best)| proof.numbers.len() < best.numbers.len()) {
                shortest = Some((cell, proof));
            }
            // The scan has found no proof from one number, so two is the minimum.
            if shortest.as_ref().is_some_and(|(_, best)| best.numbers.len() <= 2) {
                break;
            }
        }
        if let Some((cell, proof)) = shortest {
            let reason = Reason::Numbers { mines: proof.list_mines(), numbers: proof.numbers };
            return Ok(Some(Hint::Safe { cell, reason }));
        }

        let analysis = Analysis::compute(&deducer, Some(self.mine_count), &mut Budget::default())?;
        if let Some(&cell) = list_nearest_safe_cells(&analysis).first() {
            let is_unresolved = |&index: &usize| {
                deducer
                    .undecided_neighbours(index)
                    .any(|neighbour| local.probabilities[neighbour] < 1.0)
            };
            let reason = Reason::MineCount {
                left: self.mine_count
                    - local.probabilities.iter().filter(|&&probability| probability == 1.0).count(),
                numbers: deducer
                    .frontier()
                    .filter(is_unresolved)
                    .map(|index| deducer.to_cell(index))
                    .collect(),
                mines: self.list_proven_mines(&deducer, &local.probabilities),
            };
            return Ok(Some(Hint::Safe { cell, reason }));
        }
        Ok(find_best_guess(&deducer, self.mine_count, &analysis).map(|index| Hint::Guess {
            cell: deducer.to_cell(index),
            mine_probability: analysis.probabilities[index],
            exact: analysis.exact,
        }))
    }

    /// Evaluates a click on `cell`. Returns `None` if `cell` is not closed.
    ///
    /// # Errors
    /// If no mine layout satisfies the clues.
    pub fn review_click(&self, cell: Cell) -> Result<Option<Review>, InconsistencyError> {
        let odds = self.odds()?;
        Ok(Review::from_probabilities(cell, odds.closed_cells(), odds.exact))
    }

    fn list_proven_mines(&self, deducer: &Deducer, probabilities: &[f64]) -> Vec<Cell> {
        let is_proven = |&cell: &Cell| {
            self.clues[cell] == Clue::Closed && probabilities[deducer.to_index(cell)] == 1.0
        };
        self.clues.size().cells().filter(is_proven).collect()
    }
}
