use mines_core::{BoardError, Budget, Cell, Clue, Field, InconsistencyError, Position, Seed, Size};
use rand::RngExt;

use crate::{create_position, list_layouts, list_numbers};

/// The answers in `odds.jsonl` come from a big-integer count, and ms_toollib 1.5.16 agrees.
#[test]
fn odds_match_an_independent_count() {
    #[derive(serde::Deserialize)]
    struct Row {
        rows: Vec<String>,
        mines: usize,
        probabilities: Vec<Vec<Option<f64>>>,
    }
    for line in include_str!("odds.jsonl").lines() {
        let row: Row = serde_json::from_str(line).unwrap();
        let odds = Position::from_rows(row.rows, row.mines).unwrap().odds().unwrap();
        assert!(odds.exact);
        for (actual, expected) in
            odds.probabilities.rows().flatten().zip(row.probabilities.concat())
        {
            assert!((actual.unwrap_or(-1.0) - expected.unwrap_or(-1.0)).abs() < 1e-9);
        }
    }
}

#[test]
fn odds_and_contradictions_match_brute_force() {
    let mut rng = Seed(1).rng();
    let (mut possible, mut impossible) = (0, 0);
    for round in 0..1500 {
        let size = Size::new(rng.random_range(2..=5), rng.random_range(1..=3)).unwrap();
        let field = Field::random(size, rng.random_range(1..=size.area() / 2), &mut rng).unwrap();
        let mut position = create_position(&field, |_| rng.random_bool(0.5));
        match round % 3 {
            0 => position.mine_count = rng.random_range(0..=size.area()),
            1 => position.clues[size.centre()] = Clue::Open(rng.random_range(0..4)),
            _ => {}
        }
        let mut layouts = list_layouts(&position, &list_numbers(&position));
        layouts.retain(|layout| layout.len() == position.mine_count);
        let Ok(odds) = position.odds() else {
            assert!(layouts.is_empty(), "{position:?}");
            impossible += 1;
            continue;
        };
        assert!(!layouts.is_empty(), "{position:?}");
        possible += 1;
        for (cell, probability) in odds.closed_cells() {
            let mined = layouts.iter().filter(|layout| layout.contains(&cell)).count();
            assert!(
                (probability - mined as f64 / layouts.len() as f64).abs() < 1e-12,
                "{position:?}"
            );
            assert_eq!(
                (probability == 0.0, probability == 1.0),
                (mined == 0, mined == layouts.len())
            );
        }
    }
    assert!(possible > 300 && impossible > 300);
}

#[test]
fn contradictions_name_their_cause() {
    let odds = |rows: &[&str], mines| Position::from_rows(rows, mines).unwrap().odds();
    assert_eq!(odds(&["2?"], 1), Err(InconsistencyError::Numbers(Cell::new(0, 0))));
    assert_eq!(odds(&["1?", "??"], 2), Err(InconsistencyError::MineCount(2)));
    assert_eq!(odds(&["1?", "??"], usize::MAX), Err(InconsistencyError::MineCount(usize::MAX)));
    assert_eq!(Position::from_rows(["9?"], 1), Err(BoardError::InvalidSymbol('9')));
    assert_eq!(Position::from_rows(["1?", "?"], 1), Err(BoardError::RowLength { row: 1 }));
}

#[test]
fn found_mines_count_towards_numbers_and_the_total() {
    let odds = Position::from_rows(["*1???"], 2).unwrap().odds().unwrap();
    assert_eq!(
        odds.closed_cells().map(|(_, probability)| probability).collect::<Vec<_>>(),
        [0.0, 0.5, 0.5]
    );
}

/// Returns the largest error in the sums of the probabilities, which must equal each number and the
/// mine count.
fn compute_max_error(position: &Position, budget: Budget, field: &Field, exact: bool) -> f64 {
    let odds = position.odds_with_budget(budget).unwrap();
    assert_eq!(odds.exact, exact);
    for (cell, probability) in odds.closed_cells() {
        assert!((0.0..=1.0).contains(&probability));
        assert_ne!(probability, f64::from(!field.is_mine(cell)), "a certainty is never wrong");
    }
    let total: f64 = odds.closed_cells().map(|(_, probability)| probability).sum();
    let sum_neighbours = |cell| {
        field.size().neighbours(cell).filter_map(|next| odds.probabilities[next]).sum::<f64>()
    };
    let errors = list_numbers(position)
        .into_iter()
        .map(|cell| sum_neighbours(cell) - f64::from(field.number(cell).unwrap()));
    errors.fold((total / field.mine_count() as f64 - 1.0).abs(), |max_error, error| {
        max_error.max(error.abs())
    })
}

#[test]
fn the_largest_board_is_counted_without_overflow() {
    let mut rng = Seed(2).rng();
    for mines in [300, 2000, 8000] {
        let field = Field::random(Size::new(100, 100).unwrap(), mines, &mut rng).unwrap();
        let position = create_position(&field, |_| rng.random_bool(0.06));
        assert!(compute_max_error(&position, Budget::default(), &field, true) < 1e-9);
    }
}

#[test]
fn a_frontier_over_the_budget_gets_an_inexact_estimate() {
    let field = Field::random(Size::new(100, 100).unwrap(), 3000, &mut Seed(3).rng()).unwrap();
    let lattice = create_position(&field, |cell| cell.x % 2 == 1 && cell.y % 2 == 1);
    assert!(compute_max_error(&lattice, Budget::default(), &field, false) < 0.05);
    assert!(lattice.hint(Cell::new(0, 0)).unwrap().is_some());

    let field = Field::random(Size::new(16, 16).unwrap(), 50, &mut Seed(3).rng()).unwrap();
    let position = create_position(&field, |cell| cell.x % 3 == 1 && cell.y % 2 == 1);
    assert!(compute_max_error(&position, Budget(0), &field, false) < 0.05);
}
