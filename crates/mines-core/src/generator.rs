//! Mine generation: uniformly random, or solvable without guessing.
//!
//! Up to about expert density, no-guess boards come from rejection sampling, which makes every
//! solvable board equally likely. Where that would take too long, one random board is repaired:
//! wherever the solver is stuck, a mine is added or removed, whichever restores the total. Mines
//! are never moved into the unsolved area, so they do not accumulate where the solver finishes.
//!
//! Game codes depend on every constant and on the order of every deduction here. Test vectors pin
//! the results.

use alloc::{vec, vec::Vec};

use game_core::sampling;
use rand::Rng;

use crate::{
    BoardError, Budget, Cell, Field, Size,
    solver::{Analysis, CellKind, Deducer},
};

/// The maximum density of a no-guess board of any size, in percent.
const MAX_DENSITY_PERCENT: usize = 40;
/// Up to this mine count, a no-guess board may have a density of 50%.
const MAX_MINES_AT_HALF_DENSITY: usize = 240;
/// Rejection sampling is skipped above this density, where almost no random board is solvable.
const MAX_SAMPLED_DENSITY_PERCENT: usize = 22;
/// The total area of the boards that rejection sampling tries before repair starts.
const MAX_SAMPLED_CELLS: usize = 60_000;
/// The total number of cells that repair solves before it fails.
const MAX_REPAIRED_CELLS: usize = 10_000_000;
/// With at most this many undecided cells, deductions may use the total mine count.
const MAX_ENDGAME_CELLS: usize = 20;
/// The maximum number of rounds that restore the 3BV of a repaired board.
const MAX_RESTORE_ROUNDS: usize = 8;
/// The total area of the boards that are generated in search of one that the first click does not
/// clear. It allows 400 attempts on the largest board, where one mine needs 25 on average.
const MAX_REGENERATED_CELLS: usize = 4_000_000;
/// The maximum number of such attempts on a small board.
const MAX_REGENERATIONS: usize = 2_000;

/// The guarantee about the mines, which are generated after the first click.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Deal {
    /// The first click opens an area, and logic alone clears the rest.
    #[default]
    NoGuess,
    /// The first click opens an area. The rest is random.
    Opening,
    /// The first click is safe. The rest is random.
    Safe,
    /// The first click opens an area, and the rest is random. Mines then move, consistently with
    /// every open number, so that a guess is always safe if no cell is proven safe, and always
    /// loses if one is.
    FairGuess,
}

impl Deal {
    /// Returns the maximum mine count for a board of `size`.
    pub fn max_mine_count(self, size: Size) -> usize {
        match self {
            Deal::Safe => size.area() - 1,
            Deal::Opening | Deal::FairGuess => {
                size.area() - size.width().min(3) * size.height().min(3)
            }
            Deal::NoGuess => {
                let half_density_count = (size.area() / 2).min(MAX_MINES_AT_HALF_DENSITY);
                half_density_count
                    .max(size.area() * MAX_DENSITY_PERCENT / 100)
                    .min(Deal::Opening.max_mine_count(size))
            }
        }
    }

    pub(crate) fn check_mine_count(self, size: Size, mines: usize) -> Result<(), BoardError> {
        let max_mine_count = self.max_mine_count(size);
        match mines {
            0 => Err(BoardError::NoMines),
            _ if mines <= max_mine_count => Ok(()),
            _ if self == Deal::NoGuess => Err(BoardError::TooDense { max_mine_count }),
            _ => Err(BoardError::TooManyMines { max_mine_count }),
        }
    }

    /// Generates a field of `size` with `mines` mines, for a first click on `start`. The same
    /// arguments and generator state give the same field in every release.
    ///
    /// ```
    /// use mines_core::{Cell, Deal, Seed, Size};
    ///
    /// let start = Cell::new(0, 0);
    /// let field = Deal::NoGuess.lay(Size::new(16, 16)?, 40, start, &mut Seed(1).rng())?;
    /// assert!(field.is_no_guess(start));
    /// # Ok::<(), mines_core::BoardError>(())
    /// ```
    ///
    /// # Errors
    /// If `mines` is zero or above [`max_mine_count`](Self::max_mine_count), `start` is out of
    /// bounds, or no no-guess board was found.
    pub fn lay(
        self,
        size: Size,
        mines: usize,
        start: Cell,
        rng: &mut impl Rng,
    ) -> Result<Field, BoardError> {
        self.check_mine_count(size, mines)?;
        if !size.contains(start) {
            return Err(BoardError::OutOfBounds(start));
        }
        let mut builder = BoardBuilder::new(size, start);
        let candidates = size.cells().filter(|cell| cell.distance(start) > self.safe_radius());
        let mut candidates: Vec<_> =
            candidates.map(|cell| builder.empty_deducer.to_index(cell)).collect();

        builder.randomize_mines(&mut candidates, mines, rng);
        if self == Deal::NoGuess {
            let is_sparse = mines * 100 <= size.area() * MAX_SAMPLED_DENSITY_PERCENT;
            let mut remaining_attempts =
                if is_sparse { MAX_SAMPLED_CELLS / size.area() } else { 0 };
            while !builder.solve_from_start().0 {
                if remaining_attempts == 0 {
                    builder.repair_preserving_bbbv(&candidates, rng)?;
                    break;
                }
                remaining_attempts -= 1;
                builder.randomize_mines(&mut candidates, mines, rng);
            }
        }
        Field::new(
            size,
            size.cells().filter(|&cell| builder.is_mine[builder.empty_deducer.to_index(cell)]),
        )
    }

    /// Like [`lay`](Self::lay), but generates again while a click on `start` would clear the whole
    /// board. This is what a game uses. If the arguments allow no longer game, or the attempts run
    /// out, the last field is returned.
    ///
    /// # Errors
    /// As for [`lay`](Self::lay).
    pub fn lay_without_instant_win(
        self,
        size: Size,
        mines: usize,
        start: Cell,
        rng: &mut impl Rng,
    ) -> Result<Field, BoardError> {
        let mut field = self.lay(size, mines, start, rng)?;
        let safe_count = size.area() - mines;
        if safe_count == size.cells_within(start, self.safe_radius()).count() {
            return Ok(field);
        }
        for _ in 0..MAX_REGENERATIONS.min(MAX_REGENERATED_CELLS / size.area()) {
            if field.flood_fill(vec![start], |_| true).len() < safe_count {
                break;
            }
            let Ok(next_field) = self.lay(size, mines, start, rng) else { break };
            field = next_field;
        }
        Ok(field)
    }

    /// The radius of the square around the first click that has no mine.
    fn safe_radius(self) -> u8 {
        u8::from(self != Deal::Safe)
    }
}

impl Field {
    /// Generates a uniformly random field of `size` with `mines` mines and no guaranteed safe cell.
    ///
    /// # Errors
    /// If `mines` is zero or leaves no safe cell.
    pub fn random(size: Size, mines: usize, rng: &mut impl Rng) -> Result<Self, BoardError> {
        Deal::Safe.check_mine_count(size, mines)?;
        let mut cells: Vec<_> = size.cells().collect();
        Self::new(size, sampling::partial_shuffle(&mut cells, mines, rng).iter().copied())
    }

    /// Whether the board can be solved from a first click on `start` with the deductions that
    /// [`Deal::NoGuess`] allows: from one number, from two overlapping numbers, and from all
    /// numbers with the mine count once 20 cells or no mines are left.
    pub fn is_no_guess(&self, start: Cell) -> bool {
        self.number(start).is_some() && {
            let mut builder = BoardBuilder::new(self.size(), start);
            self.mines().for_each(|mine| builder.toggle_mine(builder.empty_deducer.to_index(mine)));
            builder.solve_from_start().0
        }
    }
}

/// A board under construction, indexed like its [`Deducer`].
#[derive(Clone)]
struct BoardBuilder {
    empty_deducer: Deducer,
    start: usize,
    is_mine: Vec<bool>,
    numbers: Vec<u8>,
    mine_count: usize,
}

impl BoardBuilder {
    fn new(size: Size, start: Cell) -> Self {
        let empty_deducer = Deducer::new(size);
        let len = empty_deducer.states.len();
        Self {
            start: empty_deducer.to_index(start),
            empty_deducer,
            is_mine: vec![false; len],
            numbers: vec![0; len],
            mine_count: 0,
        }
    }

    fn randomize_mines(&mut self, candidates: &mut [usize], mines: usize, rng: &mut impl Rng) {
        self.is_mine.fill(false);
        self.numbers.fill(0);
        self.mine_count = 0;
        sampling::partial_shuffle(candidates, mines, rng)
            .iter()
            .for_each(|&index| self.toggle_mine(index));
    }

    /// Adds or removes the mine at `index`.
    fn toggle_mine(&mut self, index: usize) {
        self.is_mine[index] ^= true;
        let delta: i8 = if self.is_mine[index] { 1 } else { -1 };
        self.mine_count = self.mine_count.wrapping_add_signed(delta.into());
        for neighbour in self.empty_deducer.neighbours(index) {
            self.numbers[neighbour] = self.numbers[neighbour].wrapping_add_signed(delta);
        }
    }

    /// Solves from `start`. Returns whether the board was cleared, and the final deductions.
    fn solve_from_start(&self) -> (bool, Deducer) {
        let mut deducer = self.empty_deducer.clone();
        deducer.assign_cell(self.start, false, &self.numbers);
        (self.continue_solving(&mut deducer), deducer)
    }

    /// Continues `deducer` until the board is cleared (`true`) or needs a guess (`false`).
    fn continue_solving(&self, deducer: &mut Deducer) -> bool {
        loop {
            deducer
                .propagate(&self.numbers)
                .expect("numbers computed from a mine layout are consistent");
            let remaining_mines = self.mine_count - deducer.found_mine_count;
            if remaining_mines == 0 || remaining_mines == deducer.undecided_count {
                return true;
            }
            if deducer.undecided_count > MAX_ENDGAME_CELLS {
                return false;
            }
            let analysis =
                Analysis::compute(deducer, Some(self.mine_count), &mut Budget::default());
            let safe: Vec<_> = analysis
                .expect("numbers computed from a mine layout are consistent")
                .safe_indices(deducer)
                .collect();
            if safe.is_empty() {
                return false;
            }
            safe.into_iter().for_each(|index| deducer.assign_cell(index, false, &self.numbers));
        }
    }

    /// Repairs the board. Repair tends to cluster mines and enlarge openings, so mines are then
    /// moved into openings until the 3BV is about that of the original board.
    fn repair_preserving_bbbv(
        &mut self,
        candidates: &[usize],
        rng: &mut impl Rng,
    ) -> Result<(), BoardError> {
        let (mines, target_count) = (self.mine_count, self.count_isolated_numbers(candidates));
        self.repair_until_solvable(candidates, mines, rng)?;
        for _ in 0..MAX_RESTORE_ROUNDS {
            let deficit = target_count.saturating_sub(self.count_isolated_numbers(candidates));
            if deficit <= target_count / 50 {
                break;
            }
            let mut trial = self.clone();
            trial.move_mines_into_openings(candidates, deficit.div_ceil(3), rng);
            if trial.repair_until_solvable(candidates, mines, rng).is_err() {
                break;
            }
            if trial.count_isolated_numbers(candidates) > self.count_isolated_numbers(candidates) {
                *self = trial;
            }
        }
        Ok(())
    }

    /// Moves up to `move_count` mines into openings, avoiding the edge, which repair already
    /// favours.
    fn move_mines_into_openings(
        &mut self,
        candidates: &[usize],
        move_count: usize,
        rng: &mut impl Rng,
    ) {
        let is_interior = |index: usize| self.empty_deducer.states[index].undecided == u8::MAX;
        let mut zero_cells: Vec<_> = candidates
            .iter()
            .copied()
            .filter(|&index| is_interior(index) && self.is_zero(index))
            .collect();
        let mut mines: Vec<_> =
            candidates.iter().copied().filter(|&index| self.is_mine[index]).collect();
        for (&from, &to) in sampling::partial_shuffle(&mut mines, move_count, rng)
            .iter()
            .zip(&*sampling::partial_shuffle(&mut zero_cells, move_count, rng))
        {
            self.toggle_mine(from);
            self.toggle_mine(to);
        }
    }

    fn is_zero(&self, index: usize) -> bool {
        self.numbers[index] == 0
            && !self.is_mine[index]
            && self.empty_deducer.kind(index) != CellKind::Outside
    }

    /// Counts the safe cells that no opening uncovers, which make up nearly all of the 3BV.
    fn count_isolated_numbers(&self, candidates: &[usize]) -> usize {
        let is_zero = |index: usize| self.is_zero(index);
        let is_isolated = |index: usize| {
            !is_zero(index) && !self.empty_deducer.neighbours(index).into_iter().any(is_zero)
        };
        candidates.iter().filter(|&&index| !self.is_mine[index] && is_isolated(index)).count()
    }

    /// A change alters numbers that earlier deductions may have used, so passes are repeated
    /// until one needs no change.
    fn repair_until_solvable(
        &mut self,
        candidates: &[usize],
        mines: usize,
        rng: &mut impl Rng,
    ) -> Result<(), BoardError> {
        let area = self.empty_deducer.undecided_count;
        let mut work = 0;
        while work < MAX_REPAIRED_CELLS {
            let (mut is_cleared, mut deducer) = self.solve_from_start();
            if is_cleared && self.mine_count == mines {
                return Ok(());
            }
            work += area;
            let mut change_count = 0;
            while !is_cleared && change_count < area {
                self.perturb_frontier_cell(&mut deducer, mines, rng);
                is_cleared = self.continue_solving(&mut deducer);
                change_count += 1;
                work += 8 + deducer.frontier().len() / 8;
            }
            if change_count == 0 || self.mine_count.abs_diff(mines) > 2 {
                while self.mine_count != mines {
                    let index =
                        *sampling::choose(candidates, rng).expect("candidates is not empty");
                    if self.is_mine[index] == (self.mine_count > mines) {
                        self.toggle_mine(index);
                    }
                }
            }
        }
        Err(BoardError::NoSolvableBoard)
    }

    /// Toggles one mine where `deducer` is stuck, usually moving the total towards `mines`.
    fn perturb_frontier_cell(&mut self, deducer: &mut Deducer, mines: usize, rng: &mut impl Rng) {
        // Strictly alternating additions and removals could cycle for ever.
        let is_random_direction = self.mine_count == mines || sampling::sample_ratio(1, 4, rng);
        let should_add =
            if is_random_direction { sampling::sample_bool(rng) } else { self.mine_count < mines };
        if let Some(number) = sampling::choose_exact(deducer.frontier(), rng) {
            let cells = deducer
                .undecided_neighbours(number)
                .filter(|&index| self.is_mine[index] != should_add);
            let index = sampling::choose_reservoir(cells, rng)
                .expect("an unresolved number has mined and safe neighbours");
            self.toggle_mine(index);
            deducer.adjust_numbers(index, if should_add { 1 } else { -1 });
        } else {
            // Mines enclose the solved area, so one of them is removed.
            let is_on_boundary = |&index: &usize| {
                deducer.states[index].undecided != 0
                    && deducer
                        .neighbours(index)
                        .iter()
                        .any(|&neighbour| deducer.kind(neighbour) == CellKind::Number)
            };
            let boundary: Vec<_> =
                deducer.indices_of(CellKind::Mine).filter(is_on_boundary).collect();
            if let Some(&index) = sampling::choose(&boundary, rng) {
                self.toggle_mine(index);
                deducer.unassign_mine(index);
                deducer.adjust_numbers(index, -1);
            }
        }
    }
}
