//! The rule of [`Deal::FairGuess`](crate::Deal::FairGuess).

use rand::Rng;

use crate::{
    Budget, Cell, Field, Position,
    solver::{Analysis, CellKind, Deducer, sample_layout},
};

/// Returns the layout under which opening `targets` has the result that the rule demands: a loss if
/// it is a guess while some cell is proven safe, and survival if no cell is.
///
/// Returns `None` if `field` already gives that result, if no layout that fits `position` does, or
/// if the position is too complex to count.
pub fn move_mines(
    position: &Position,
    field: &Field,
    targets: &[Cell],
    rng: &mut impl Rng,
) -> Option<Field> {
    let mut deducer = Deducer::from_position(position).ok()?;
    if targets.iter().all(|&cell| deducer.kind(deducer.to_index(cell)) == CellKind::Safe) {
        return None;
    }
    let mine_count = position.mine_count;
    let analysis = Analysis::compute(&deducer, Some(mine_count), &mut Budget::default()).ok()?;
    let must_explode = analysis.safe_indices(&deducer).next().is_some();
    if must_explode == targets.iter().any(|&cell| field.is_mine(cell)) {
        return None;
    }
    for &cell in targets {
        let index = deducer.to_index(cell);
        match analysis.probabilities[index] {
            0.0 => {}
            1.0 => return None,
            _ if must_explode => {
                deducer.assign_cell(index, true, &[]);
                break;
            }
            _ => deducer.assign_cell(index, false, &[]),
        }
    }
    deducer.propagate(&[]).ok()?;
    let mines = sample_layout(&deducer, mine_count, &mut Budget::default(), rng)?;
    let moved = Field::new(field.size(), mines.into_iter().map(|index| deducer.to_cell(index)));
    moved.ok().filter(|moved| targets.iter().any(|&cell| moved.is_mine(cell)) == must_explode)
}
