//! Guess selection for positions with no safe cell.
//!
//! The weights here and in the position evaluation are a least-squares fit to the results of expert
//! games that were continued after each of several guesses in one position.

use alloc::{vec, vec::Vec};

use super::{
    Analysis, Branch, CellKind, Deducer, endgame,
    evaluation::PositionEvaluation,
    fifty_fifty::{self, FiftyFifty},
};
use crate::Budget;

/// The minimum safety of a candidate, as a fraction of that of the safest cell.
const MIN_RELATIVE_SAFETY: f64 = 0.8;
/// The maximum number of candidates that are adjacent to a number.
const MAX_FRONTIER_CANDIDATES: usize = 12;
/// The maximum number of unconstrained candidates.
const MAX_UNCONSTRAINED_CANDIDATES: usize = 10;
/// The maximum number of candidates that are searched to a second move.
const MAX_FINALISTS: usize = 4;
/// The maximum difference between a finalist's score and the best score.
const MAX_SCORE_GAP: f64 = 0.014;
/// A cell's least probable numbers are skipped if their total probability is below this.
const NEGLIGIBLE_PROBABILITY: f64 = 0.005;
/// A number with a lower probability is not searched to a second move.
const MIN_SEARCHED_PROBABILITY: f64 = 0.03;

/// The fraction by which the 50/50 correction is reduced when it equals a cell's whole mine
/// probability, since overlapping 50/50s are counted twice.
const FIFTY_FIFTY_OVERLAP: f64 = 0.42;
/// The bonus per nat of entropy in the revealed number, up to `MAX_INFORMATION`.
const INFORMATION_WEIGHT: f64 = 0.015;
const MAX_INFORMATION: f64 = 1.6;
/// The penalty per undecided neighbour. Cells with few neighbours are hard to decide in any other
/// way.
const NEIGHBOUR_COST: f64 = 0.003;
/// The penalty for a cell that is adjacent to no number.
const UNCONSTRAINED_COST: f64 = 0.007;
/// The weight of the second-move search against the static evaluation that it refines.
const SECOND_MOVE_WEIGHT: f64 = 0.68;

/// Returns the guess most likely to lead to a win, or `None` if every closed cell is a mine.
pub fn find_best_guess(deducer: &Deducer, mine_count: usize, analysis: &Analysis) -> Option<usize> {
    let probabilities = &analysis.probabilities;
    let mut deducer = deducer.clone();
    let (certain, uncertain): (Vec<_>, Vec<_>) =
        deducer.indices_of(CellKind::Undecided).partition(|&index| probabilities[index] == 1.0);
    certain.into_iter().for_each(|index| deducer.assign_cell(index, true, &[]));
    deducer.propagate(&[]).ok()?;
    let safest =
        uncertain.iter().copied().min_by(|&a, &b| probabilities[a].total_cmp(&probabilities[b]))?;
    if !analysis.exact {
        return Some(safest);
    }
    let fifty_fifties = fifty_fifty::find_fifty_fifties(&deducer, probabilities);
    let create_selector = || GuessSelector {
        deducer: &deducer,
        mine_count,
        analysis,
        component: find_largest_component(&deducer),
    };
    endgame::find_best_move(&deducer, mine_count, analysis, &fifty_fifties)
        .or_else(|| create_selector().choose_cell(&fifty_fifties))
        .or(Some(safest))
}

/// Returns the largest set of undecided cells that are connected by adjacency or by a shared
/// number.
///
/// A guess in any other component is deferred: it gives no information about this one, and the mine
/// count may later make it unnecessary.
fn find_largest_component(deducer: &Deducer) -> Vec<usize> {
    let mut visited = vec![false; deducer.states.len()];
    let components = deducer.indices_of(CellKind::Undecided).map(|first| {
        let (mut component, mut stack) = (Vec::new(), Vec::new());
        let mut is_new = |index: &usize| !core::mem::replace(&mut visited[*index], true);
        stack.extend(Some(first).filter(&mut is_new));
        while let Some(index) = stack.pop() {
            stack.extend(deducer.undecided_neighbours(index).filter(&mut is_new));
            if deducer.kind(index) == CellKind::Undecided {
                component.push(index);
                let numbers = deducer.neighbours(index).into_iter();
                stack.extend(numbers.filter(|n| deducer.kind(*n) == CellKind::Number && is_new(n)));
            }
        }
        component
    });
    let mut component = components.max_by_key(Vec::len).unwrap_or_default();
    component.sort_unstable();
    component
}

#[derive(Clone, Copy)]
struct Candidate {
    index: usize,
    /// The probability of survival, excluding the losses to 50/50s that are unavoidable.
    safety: f64,
}

/// A candidate that has been searched to a depth of one move.
struct ScoredCandidate {
    candidate: Candidate,
    /// Its safety multiplied by the value of the information that it reveals.
    score: f64,
    /// For each number: its probability given that the cell is safe, the branch and its evaluation.
    outcomes: Vec<(f64, Branch, PositionEvaluation)>,
}

struct GuessSelector<'a> {
    deducer: &'a Deducer,
    mine_count: usize,
    analysis: &'a Analysis,
    /// The undecided cells from which the guess is chosen.
    component: Vec<usize>,
}

impl GuessSelector<'_> {
    fn choose_cell(&self, fifty_fifties: &[FiftyFifty]) -> Option<usize> {
        let probabilities = &self.analysis.probabilities;
        let candidate = |&index: &usize| Candidate { index, safety: 1.0 - probabilities[index] };
        let mut candidates: Vec<_> = self.component.iter().map(candidate).collect();
        if let Some(unavoidable) = self.correct_for_fifty_fifties(fifty_fifties, &mut candidates) {
            return Some(unavoidable);
        }

        let mut budget = Budget::default();
        let mut finalists: Vec<ScoredCandidate> = Vec::new();
        for candidate in self.select_candidates(candidates) {
            let min_score = finalists.first().map_or(0.0, |best| best.score - MAX_SCORE_GAP);
            let Some(scored) = self.score_candidate(candidate, min_score, &mut budget) else {
                continue;
            };
            // Cells with the same score, such as unconstrained corners, are treated as equivalent.
            if finalists.iter().all(|other| (other.score - scored.score).abs() > 1e-9) {
                finalists.push(scored);
                finalists.sort_by(|a, b| b.score.total_cmp(&a.score));
                let min_score = finalists[0].score - MAX_SCORE_GAP;
                finalists.retain(|finalist| finalist.score > min_score);
                finalists.truncate(MAX_FINALISTS);
            }
        }
        let winner = self.select_by_lookahead(&finalists, &mut budget).or(finalists.first())?;
        Some(winner.candidate.index)
    }

    /// Corrects each candidate's safety for 50/50s, one layout of which is always lost. The mine
    /// probability of a guess that resolves a 50/50, or is safe only without it, already includes
    /// that loss; other guesses incur it later.
    ///
    /// Returns a cell whose mine probability is no more than that loss, if there is one.
    fn correct_for_fifty_fifties(
        &self,
        fifty_fifties: &[FiftyFifty],
        candidates: &mut [Candidate],
    ) -> Option<usize> {
        let probabilities = &self.analysis.probabilities;
        let mut budget = Budget(Budget::default().0 / 4);
        for fifty_fifty in fifty_fifties {
            let assumed = self.analysis.analyze_branch(
                self.deducer,
                self.mine_count,
                &mut budget,
                |deducer| {
                    fifty_fifty
                        .first_layout()
                        .for_each(|(index, mine)| deducer.assign_cell(index, mine, &[]));
                    Some(())
                },
            );
            let Some(assumed) = assumed else { continue };
            let cells = || fifty_fifty.cells.iter().map(|&(index, _)| index);
            if let Some(unavoidable) =
                cells().find(|&index| probabilities[index] <= assumed.probability * (1.0 + 1e-9))
            {
                return Some(unavoidable);
            }
            for Candidate { index, safety } in &mut *candidates {
                if cells().all(|cell| cell != *index) {
                    let conditional_safety = 1.0 - assumed.analysis.probabilities[*index];
                    *safety *= 1.0
                        - assumed.probability * conditional_safety / (1.0 - probabilities[*index]);
                }
                *safety /= 1.0 - assumed.probability;
            }
        }
        for Candidate { index, safety } in candidates {
            let mine_probability = probabilities[*index];
            let discount = ((*safety - (1.0 - mine_probability)) / mine_probability).min(1.0);
            *safety = 1.0 - mine_probability
                + mine_probability * discount * (1.0 - FIFTY_FIFTY_OVERLAP * discount.max(0.0));
        }
        None
    }

    /// Returns the candidates that are nearly as safe as the safest, in descending order of safety.
    fn select_candidates(&self, mut candidates: Vec<Candidate>) -> Vec<Candidate> {
        let deducer = self.deducer;
        let safest_first = |a: &Candidate, b: &Candidate| b.safety.total_cmp(&a.safety);
        candidates.retain(|cell| deducer.states[cell.index].undecided != 0);
        // The safest cell may be uninformative, and must not then exclude the informative ones.
        let informative =
            candidates.iter().filter(|cell| self.analysis.may_be_informative(deducer, cell.index));
        let min_safety =
            MIN_RELATIVE_SAFETY * informative.map(|cell| cell.safety).fold(0.0, f64::max);
        candidates.retain(|cell| cell.safety >= min_safety);

        let (mut unconstrained, mut selected): (Vec<_>, Vec<_>) =
            candidates.into_iter().partition(|cell| self.deducer.is_unconstrained(cell.index));
        // An unconstrained cell is more informative if it has fewer unconstrained neighbours.
        unconstrained.sort_by_cached_key(|cell| {
            deducer
                .undecided_neighbours(cell.index)
                .filter(|&neighbour| self.deducer.is_unconstrained(neighbour))
                .count()
        });
        selected.sort_by(safest_first);
        selected.truncate(MAX_FRONTIER_CANDIDATES);
        selected.extend(unconstrained.into_iter().take(MAX_UNCONSTRAINED_CANDIDATES));
        selected.sort_by(safest_first);
        selected
    }

    /// Searches `candidate` to a depth of one move. Returns `None` if its score is below
    /// `min_score` or it is uninformative.
    fn score_candidate(
        &self,
        candidate: Candidate,
        min_score: f64,
        budget: &mut Budget,
    ) -> Option<ScoredCandidate> {
        let Candidate { index, safety } = candidate;
        // `value` starts at its upper bound and decreases, fastest with the most probable numbers
        // first.
        let mut value = 1.0 + INFORMATION_WEIGHT * MAX_INFORMATION
            - NEIGHBOUR_COST * f64::from(self.deducer.states[index].undecided.count_ones())
            - UNCONSTRAINED_COST * f64::from(self.deducer.is_unconstrained(index));
        let (mut outcomes, mut remaining_probability, mut information) = (Vec::new(), 1.0, 0.0);
        let mut branches = self.analysis.branches(self.deducer, self.mine_count, index, budget);
        while remaining_probability > NEGLIGIBLE_PROBABILITY && safety * value > min_score {
            let (probability, branch) = branches.next()?;
            let evaluation = PositionEvaluation::from_branch(&branch, &self.component);
            value -= probability * evaluation.loss;
            information -= probability * libm::log(probability);
            remaining_probability -= probability;
            outcomes.push((probability, branch, evaluation));
        }
        value -= INFORMATION_WEIGHT * (MAX_INFORMATION - information).max(0.0);
        let score = safety * value;
        (score > min_score && outcomes.len() > 1).then_some(ScoredCandidate {
            candidate,
            score,
            outcomes,
        })
    }

    /// Returns the best finalist after a second move, or `None` if there is only one or `budget`
    /// runs out.
    fn select_by_lookahead<'r>(
        &self,
        finalists: &'r [ScoredCandidate],
        budget: &mut Budget,
    ) -> Option<&'r ScoredCandidate> {
        if finalists.len() < 2 {
            return None;
        }
        let mut best = (f64::MIN, None);
        for finalist in finalists {
            let mut gain = 0.0;
            for (probability, branch, evaluation) in &finalist.outcomes {
                if *probability < MIN_SEARCHED_PROBABILITY || evaluation.moves.is_empty() {
                    continue;
                }
                let mut min_loss = f64::MAX;
                for &index in &evaluation.moves {
                    min_loss = min_loss.min(self.compute_expected_loss(branch, index, budget)?);
                }
                gain += probability * (evaluation.loss - min_loss);
            }
            let score = finalist.score + finalist.candidate.safety * SECOND_MOVE_WEIGHT * gain;
            if score > best.0 {
                best = (score, Some(finalist));
            }
        }
        best.1
    }

    /// Returns the expected loss from opening `index` in `parent`, including its own mine
    /// probability.
    fn compute_expected_loss(
        &self,
        parent: &Branch,
        index: usize,
        budget: &mut Budget,
    ) -> Option<f64> {
        let mut branches =
            parent.analysis.branches(&parent.deducer, self.mine_count, index, budget);
        let (mut covered, mut loss) = (0.0, 0.0);
        while covered < 1.0 - MIN_SEARCHED_PROBABILITY {
            let (probability, branch) = branches.next()?;
            covered += probability;
            loss += probability * PositionEvaluation::from_branch(&branch, &self.component).loss;
        }
        Some(1.0 - (1.0 - parent.analysis.probabilities[index]) * (1.0 - loss / covered))
    }
}
