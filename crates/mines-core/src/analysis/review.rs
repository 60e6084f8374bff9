use alloc::vec::Vec;

use crate::{
    Budget, Cell, History, Minesweeper, Review, Rules,
    solver::{Analysis, CellKind, Deducer, find_best_guess},
    sweeper::{Event, View},
};

/// Mine probabilities that differ by less than this are equal.
const TOLERANCE: f64 = 1e-9;

/// How a click compares with what the open numbers and the mine count allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Grade {
    /// The cell could not be a mine. A first click that the rules make safe has this grade.
    ProvedSafe,
    /// No cell was safe, and this one was among the safest or was the hint's guess.
    ForcedGuess,
    /// The cell could be a mine, although another was proven safe.
    NeedlessGuess,
    /// No cell was safe, but another was a better guess.
    WorseGuess,
}

/// The grade of one click or chord. A chord is graded by the riskiest cell that it opens.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ClickReview {
    /// The index of the click in the record's `entries`.
    pub entry_index: usize,
    /// The cell that was graded.
    pub cell: Cell,
    /// The grade.
    pub grade: Grade,
    /// The mine probabilities just before the click.
    pub review: Review,
}

/// Grades, in order, every click and chord in the record of `history` that opened a cell or a mine.
/// The cursor is ignored.
pub fn review_clicks(history: &History<Minesweeper>) -> Vec<ClickReview> {
    let record = history.record();
    let mut game = Minesweeper::start(&record.setup).expect("`history` has started");
    // Updated after each event, so that a click with a local proof needs no count of layouts.
    let mut deducer = Deducer::new(game.view.tiles.size());
    let mut reviews = Vec::new();
    for (entry_index, entry) in record.entries.iter().enumerate() {
        let targets = game.list_targets(entry.event.action()).unwrap_or_default();
        if let Some((cell, grade, review)) = grade_click(&game.view, &deducer, &targets) {
            reviews.push(ClickReview { entry_index, cell, grade, review });
        }
        game.reapply(&entry.event);
        if let Event::Opened { cells, .. } = &entry.event {
            for &(cell, number) in cells {
                let index = deducer.to_index(cell);
                if deducer.kind(index) == CellKind::Undecided {
                    deducer.assign_cell(index, false, &[]);
                }
                deducer.add_number(index, number);
            }
            deducer.propagate(&[]).expect("the numbers of a valid game are consistent");
        }
    }
    reviews
}

/// Grades opening `targets` in `view`. Returns the riskiest target, or `None` if there is none.
fn grade_click(view: &View, deducer: &Deducer, targets: &[Cell]) -> Option<(Cell, Grade, Review)> {
    let first = *targets.first()?;
    let is_safe = |&cell: &Cell| {
        deducer.kind(deducer.to_index(cell)) == CellKind::Safe
            || view.start.map_or(view.open_count == 0, |start| start == cell)
    };
    if targets.iter().all(is_safe) {
        let review =
            Review { mine_probability: 0.0, safest_cell: first, min_probability: 0.0, exact: true };
        return Some((first, Grade::ProvedSafe, review));
    }

    let analysis =
        Analysis::compute(deducer, Some(view.mine_count), &mut Budget::default()).ok()?;
    let get_probability = |cell: Cell| analysis.probabilities[deducer.to_index(cell)];
    let cell =
        *targets.iter().max_by(|&&a, &&b| get_probability(a).total_cmp(&get_probability(b)))?;
    let closed = view.iter_closed_cells().map(|cell| (cell, get_probability(cell)));
    let review = view.credit_start(Review::from_probabilities(cell, closed, analysis.exact)?);
    let grade = if review.mine_probability == 0.0 {
        Grade::ProvedSafe
    } else if review.min_probability == 0.0 {
        Grade::NeedlessGuess
    } else if review.mine_probability < review.min_probability + TOLERANCE
        || find_best_guess(deducer, view.mine_count, &analysis) == Some(deducer.to_index(cell))
    {
        Grade::ForcedGuess
    } else {
        Grade::WorseGuess
    };
    Some((cell, grade, review))
}
