use mines_core::{Cell, Clue, Field, Grid, Hint, Position, Seed, Size};
use rand::RngExt;

use crate::{create_position, list_layouts, list_numbers};

/// Counts by brute force the `layouts` that optimal play wins if it starts with `cell`.
fn count_wins_from(cell: Cell, closed: &[Cell], layouts: &[&Vec<Cell>]) -> usize {
    let rest: Vec<_> = closed.iter().copied().filter(|&other| other != cell).collect();
    let count_wins_with_number = |number: usize| {
        let shows = |mines: &&Vec<Cell>| {
            !mines.contains(&cell)
                && mines.iter().filter(|mine| mine.distance(cell) == 1).count() == number
        };
        count_wins(&rest, &layouts.iter().copied().filter(shows).collect::<Vec<_>>())
    };
    (0..=8).map(count_wins_with_number).sum()
}

fn count_wins(closed: &[Cell], layouts: &[&Vec<Cell>]) -> usize {
    if layouts.len() <= 1 {
        return layouts.len();
    }
    match closed.iter().find(|cell| layouts.iter().all(|mines| !mines.contains(cell))) {
        Some(&safe) => count_wins_from(safe, closed, layouts),
        None => closed.iter().map(|&cell| count_wins_from(cell, closed, layouts)).max().unwrap(),
    }
}

#[test]
fn in_small_endgames_no_guess_wins_more_often_than_the_hint() {
    let mut rng = Seed(11).rng();
    let mut guesses = 0;
    while guesses < 150 {
        let size = Size::new(4, 3).unwrap();
        let field = Field::random(size, rng.random_range(2..6), &mut rng).unwrap();
        let position = create_position(&field, |_| rng.random_bool(0.4));
        let closed: Vec<_> = size.cells().filter(|&c| position.clues[c] == Clue::Closed).collect();
        if let (..=9, Some(Hint::Guess { cell, .. })) =
            (closed.len(), position.hint(Cell::new(0, 0)).unwrap())
        {
            let all = list_layouts(&position, &list_numbers(&position));
            let consistent: Vec<_> =
                all.iter().filter(|mines| mines.len() == position.mine_count).collect();
            assert_eq!(
                count_wins_from(cell, &closed, &consistent),
                count_wins(&closed, &consistent),
                "{position:?}"
            );
            guesses += 1;
        }
    }
}

/// Returns the guess on a board of `rows`, extended with about 90 closed and much safer cells.
fn find_guess_on_extended_board(rows: &[&str], mines: usize) -> Cell {
    let rows = rows.iter().map(|row| format!("{row}{}", "?".repeat(90 / rows.len())));
    match Position::from_rows(rows, mines + 9).unwrap().hint(Cell::new(0, 0)).unwrap() {
        Some(Hint::Guess { cell, mine_probability, .. }) if mine_probability > 0.2 => cell,
        other => panic!("{other:?} does not resolve the 50/50"),
    }
}

#[test]
fn unavoidable_fifty_fifties_are_guessed_first() {
    // A pair, and a square of four.
    assert_eq!(find_guess_on_extended_board(&["?3*", "?6*", "***"], 6).x, 0);
    assert!(find_guess_on_extended_board(&["*22**", "2??5*", "2??5*", "*22**"], 10).x < 3);
}

fn find_guess(position: &Position) -> (Cell, f64) {
    match position.hint(Cell::new(0, 0)).unwrap() {
        Some(Hint::Guess { cell, mine_probability, .. }) => (cell, mine_probability),
        other => panic!("{other:?} is not a guess"),
    }
}

#[test]
fn an_enclosed_region_is_deferred_even_if_it_is_safer() {
    // The mine count may later resolve the enclosed region, and a guess there reveals nothing
    // outside it.
    let enclosed = ["???*", "???*", "?4?*", "****"];
    let rows = enclosed.iter().map(|row| format!("{row}{}", "?".repeat(25)));
    let position = Position::from_rows(rows, 7 + 40).unwrap();
    let (cell, mine_probability) = find_guess(&position);
    let enclosed_probability = position.odds().unwrap().probabilities[Cell::new(0, 2)].unwrap();
    assert!(
        cell.x > 3 && enclosed_probability < mine_probability,
        "{cell:?}: {mine_probability} against {enclosed_probability}"
    );
}

#[test]
fn after_a_two_in_the_corner_the_guess_is_another_corner() {
    // Nearly all cells are equally risky, and one with three neighbours is the likeliest to be 0.
    let mut clues = Grid::filled(Size::new(30, 16).unwrap(), Clue::Closed);
    clues[Cell::new(0, 0)] = Clue::Open(2);
    let (cell, _) = find_guess(&Position { clues, mine_count: 99 });
    assert!([Cell::new(29, 0), Cell::new(0, 15), Cell::new(29, 15)].contains(&cell), "{cell:?}");
}

/// Plays `field` from a safe cell and returns whether it is won. Guesses are the safest cells if
/// `use_safest`, and otherwise the solver's.
fn is_won(field: &Field, use_safest: bool) -> bool {
    let start = field.size().cells().find(|&cell| field.number(cell).is_some());
    let mut position = create_position(field, |cell| Some(cell) == start);
    loop {
        let mut moves = position.find_best_moves().unwrap();
        if moves.is_empty() {
            return true;
        }
        if use_safest {
            let odds = position.odds().unwrap();
            if odds.safe_cells().next().is_none() {
                moves = vec![odds.closed_cells().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0];
            }
        }
        for cell in moves {
            let Some(number) = field.number(cell) else { return false };
            position.clues[cell] = Clue::Open(number);
        }
    }
}

#[test]
fn the_guesses_win_more_games_than_the_safest_cells_do() {
    let mut rng = Seed(12).rng();
    let size = Size::new(10, 10).unwrap();
    let fields: Vec<_> = (0..600).map(|_| Field::random(size, 22, &mut rng).unwrap()).collect();
    let count_wins = |use_safest| fields.iter().filter(|field| is_won(field, use_safest)).count();
    let (solver_wins, safest_wins) = (count_wins(false), count_wins(true));
    assert!(solver_wins > safest_wins, "{solver_wins} against {safest_wins}");
}
