use mines_core::{
    Cell, Deal, Field, Hint, History, Minesweeper, Rules, Seat, Seed,
    analysis::{ClickKind, Grade, PointerSample, Statistics, review_clicks},
    sweeper::{Action, Mark, Options, Setup},
};
use rand::{RngExt, seq::IndexedRandom};

use crate::{list_layouts, list_numbers};

/// Plays `actions` on `rows`, one each second.
fn play_actions(rows: &[&str], actions: &[Action]) -> History<Minesweeper> {
    let setup = Setup::Fixed { field: Field::from_rows(rows).unwrap(), start: actions[0].cell() };
    let mut history = History::start(setup, Seed(0)).unwrap();
    for (action, second) in actions.iter().zip(0..) {
        history.act(Seat::First, action, 1000 * second).unwrap();
    }
    history
}

#[test]
fn a_loss_has_solved_bbbv_and_an_estimated_time() {
    // One opening on the left, and six numbers outside it.
    let actions = [
        Action::Open(Cell::new(0, 0)),
        Action::Mark(Cell::new(2, 0), Mark::Flag),
        Action::Chord(Cell::new(1, 0)),
        Action::Open(Cell::new(4, 1)),
    ];
    let history = play_actions(&["..*...", "....*."], &actions);
    let create_sample = |millis, wasted_click| PointerSample { millis, x: 0, y: 0, wasted_click };
    let trace = [
        create_sample(10, None),
        create_sample(20, Some(ClickKind::Chord)),
        create_sample(3001, Some(ClickKind::Left)),
    ];
    let statistics = Statistics::compute(&history, &trace);
    let expected = Statistics {
        millis: 3000,
        bbbv: 7,
        solved_bbbv: 2,
        left_clicks: 2,
        right_clicks: 1,
        chords: 2,
        wasted_clicks: 1,
        is_no_flag: false,
    };
    assert_eq!(statistics, expected);
    assert_eq!(statistics.efficiency(), Some(0.4));
    assert_eq!(statistics.estimate_total_millis(), Some(10_500));
}

#[test]
fn a_win_solves_all_bbbv() {
    for seed in 0..20 {
        let mut history = History::<Minesweeper>::deal(&Options::default(), Seed(seed)).unwrap();
        while let Some(hint) = history.state().view(Seat::First).hint(Cell::default()) {
            history.act(Seat::First, &Action::Open(hint.cell()), 0).unwrap();
        }
        let statistics = Statistics::compute(&history, &[]);
        assert_eq!(statistics.solved_bbbv, statistics.bbbv);
        assert!(statistics.is_no_flag && statistics.left_clicks >= statistics.bbbv);
        assert_eq!(statistics.bbbv_per_second(), None);
    }
}

#[test]
fn grades_match_brute_force() {
    let options = Options { width: 4, height: 3, mines: 3, deal: Deal::Safe };
    let mut grade_counts = [0; 4];
    for seed in 0..300 {
        let mut rng = Seed(seed).rng();
        let mut history = History::<Minesweeper>::deal(&options, Seed(seed)).unwrap();
        history.act(Seat::First, &Action::Open(Cell::new(0, 0)), 0).unwrap();
        let mut expected = vec![(Grade::ProvedSafe, 0.0)];
        while let Some(hint) = history.state().view(Seat::First).hint(Cell::default()) {
            let position = history.state().view(Seat::First).position();
            let numbers = list_numbers(&position);
            let mut layouts = list_layouts(&position, &numbers);
            layouts.retain(|layout| layout.len() == options.mines);
            let count_mined = |cell| layouts.iter().filter(|layout| layout.contains(&cell)).count();
            let mut closed: Vec<_> = position.clues.size().cells().collect();
            closed.retain(|cell| !numbers.contains(cell));
            let min_count = closed.iter().map(|&cell| count_mined(cell)).min().unwrap();
            let cell = if rng.random() { hint.cell() } else { *closed.choose(&mut rng).unwrap() };
            let grade = match count_mined(cell) {
                0 => Grade::ProvedSafe,
                _ if min_count == 0 => Grade::NeedlessGuess,
                count if count == min_count => Grade::ForcedGuess,
                _ if matches!(hint, Hint::Guess { cell: best, .. } if best == cell) => {
                    Grade::ForcedGuess
                }
                _ => Grade::WorseGuess,
            };
            expected.push((grade, count_mined(cell) as f64 / layouts.len() as f64));
            grade_counts[grade as usize] += 1;
            history.act(Seat::First, &Action::Open(cell), 0).unwrap();
        }
        let reviews = review_clicks(&history);
        assert_eq!(reviews.len(), expected.len());
        for (click, (grade, probability)) in reviews.iter().zip(expected) {
            assert_eq!(click.grade, grade, "seed {seed}: {click:?}");
            assert!((click.review.mine_probability - probability).abs() < 1e-12);
        }
    }
    assert!(grade_counts.iter().all(|&count| count > 20), "{grade_counts:?}");
}

#[test]
fn a_chord_is_graded_by_its_riskiest_cell_and_marks_are_not_graded() {
    let actions = [
        Action::Open(Cell::new(0, 0)),
        Action::Mark(Cell::new(2, 0), Mark::Flag),
        Action::Chord(Cell::new(1, 0)),
    ];
    let reviews = review_clicks(&play_actions(&["..*...", "....*."], &actions));
    let grades: Vec<_> = reviews.iter().map(|click| (click.entry_index, click.grade)).collect();
    assert_eq!(grades, [(0, Grade::ProvedSafe), (2, Grade::WorseGuess)]);
    assert_eq!((reviews[1].cell, reviews[1].review.mine_probability), (Cell::new(2, 1), 0.5));
}
