use mines_core::{Cell, Field, Hint, Position, Reason, Seed, Size};
use rand::RngExt;

use crate::{create_position, list_layouts, list_numbers};

#[test]
fn proofs_are_sufficient_and_minimal() {
    let mut rng = Seed(4).rng();
    let mut case_counts = [0; 3];
    for _ in 0..600 {
        let field =
            Field::random(Size::new(5, 3).unwrap(), rng.random_range(2..6), &mut rng).unwrap();
        let position = create_position(&field, |_| rng.random_bool(0.45));
        let proves_safe = |numbers: &[Cell], cell| {
            list_layouts(&position, numbers).iter().all(|l| !l.contains(&cell))
        };
        let all = list_numbers(&position);
        let mut consistent = list_layouts(&position, &all);
        consistent.retain(|layout| layout.len() == position.mine_count);
        let compute_probability = |cell| {
            consistent.iter().filter(|l| l.contains(&cell)).count() as f64 / consistent.len() as f64
        };

        match position.hint(Cell::new(0, 0)).unwrap() {
            Some(Hint::Safe { cell, reason: Reason::Numbers { numbers, mines } }) => {
                let layouts = list_layouts(&position, &numbers);
                let is_proven = |cell: &Cell| layouts.iter().all(|layout| layout.contains(cell));
                assert_eq!(mines, field.size().cells().filter(is_proven).collect::<Vec<_>>());
                assert!(proves_safe(&numbers, cell));
                for omitted in 0..numbers.len() {
                    assert!(!proves_safe(
                        &[&numbers[..omitted], &numbers[omitted + 1..]].concat(),
                        cell
                    ));
                }
                assert!(mines.iter().all(|&mine| compute_probability(mine) == 1.0));
                case_counts[0] += 1;
            }
            Some(Hint::Safe { cell, reason }) => {
                assert!(matches!(reason, Reason::MineCount { .. }));
                assert!(compute_probability(cell) == 0.0 && !proves_safe(&all, cell));
                case_counts[1] += 1;
            }
            Some(Hint::Guess { cell, mine_probability, exact }) => {
                assert!(
                    exact
                        && mine_probability < 1.0
                        && (mine_probability - compute_probability(cell)).abs() < 1e-12
                );
                assert!(
                    field
                        .size()
                        .cells()
                        .all(|cell| all.contains(&cell) || compute_probability(cell) > 0.0)
                );
                case_counts[2] += 1;
            }
            None => assert_eq!(all.len() + position.mine_count, 15),
        }
    }
    assert!(case_counts.iter().all(|&count| count > 10), "{case_counts:?}");
}

#[test]
fn the_mine_count_is_named_when_it_decides() {
    let hint = Position::from_rows(["?1??"], 1).unwrap().hint(Cell::new(0, 0)).unwrap();
    let reason = Reason::MineCount { left: 1, numbers: vec![Cell::new(1, 0)], mines: vec![] };
    assert_eq!(hint, Some(Hint::Safe { cell: Cell::new(3, 0), reason }));
}

#[test]
fn a_guess_prefers_an_informative_cell() {
    // All three are equally risky, but the middle one would show 1 wherever the mine is.
    let hint = Position::from_rows(["???"], 1).unwrap().hint(Cell::new(1, 0)).unwrap().unwrap();
    assert_ne!(hint.cell(), Cell::new(1, 0));
}

#[test]
fn a_review_gives_the_risk_and_the_safest_cell() {
    let position = Position::from_rows(["?1??"], 1).unwrap();
    let review = position.review_click(Cell::new(0, 0)).unwrap().unwrap();
    assert_eq!(
        (review.mine_probability, review.safest_cell, review.min_probability),
        (0.5, Cell::new(3, 0), 0.0)
    );
    assert_eq!(position.review_click(Cell::new(1, 0)), Ok(None));
}
