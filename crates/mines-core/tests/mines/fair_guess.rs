use std::collections::BTreeMap;

use mines_core::{
    Cell, Deal, Field, Minesweeper, Outcome, Rules, Seat, Seed,
    sweeper::{Action, Event, Illegal, Mark, Options},
};
use rand::{RngExt, seq::IndexedRandom};

use crate::{list_layouts, list_numbers};

/// Starts a game on `rows` with a click on (0, 0), which must open only the first two columns.
fn start_game(rows: &[&str], deal: Deal) -> Minesweeper {
    let field = Field::from_rows(rows).unwrap();
    let size = field.size();
    let options =
        Options { width: size.width(), height: size.height(), mines: field.mine_count(), deal };
    let opened = size.cells().filter(|cell| cell.x < 2);
    let cells = opened.map(|cell| (cell, field.number(cell).unwrap())).collect();
    let mut game = Minesweeper::new(options).unwrap();
    game.apply(&Event::Opened { clicked: Cell::new(0, 0), cells, new_field: Some(field) }).unwrap();
    game
}

#[test]
fn a_guess_survives_exactly_if_it_is_forced() {
    let options = Options { width: 5, height: 4, mines: 6, deal: Deal::FairGuess };
    let mut case_counts = [0; 2];
    for seed in 0..150 {
        let mut rng = Seed(seed).rng();
        let mut game = Minesweeper::new(options).unwrap();
        game.play(Action::Open(Cell::new(1, 1)), &mut rng).unwrap();
        while game.status().turn().is_some() {
            let position = game.view(Seat::First).position();
            let numbers = list_numbers(&position);
            let mut layouts = list_layouts(&position, &numbers);
            layouts.retain(|layout| layout.len() == options.mines);
            let count_mined = |cell| layouts.iter().filter(|layout| layout.contains(&cell)).count();
            let mut closed: Vec<_> = position.clues.size().cells().collect();
            closed.retain(|cell| !numbers.contains(cell));
            let safe_cell = closed.iter().copied().find(|&cell| count_mined(cell) == 0);
            let cell = safe_cell.filter(|_| rng.random_bool(0.7));
            let cell = cell.unwrap_or(*closed.choose(&mut rng).unwrap());

            game.play(Action::Open(cell), &mut rng).unwrap();
            let is_guess = (1..layouts.len()).contains(&count_mined(cell));
            let must_lose = count_mined(cell) == layouts.len() || is_guess && safe_cell.is_some();
            assert_eq!(game.status().outcome() == Some(Outcome::Lost), must_lose, "{position}");
            assert!(layouts.contains(&game.field().unwrap().mines().collect()));
            case_counts[usize::from(must_lose)] += usize::from(is_guess);
        }
    }
    assert!(case_counts.iter().all(|&count| count > 15), "{case_counts:?}");
}

#[test]
fn moved_mines_are_uniform_over_the_layouts_that_fit() {
    let clicked = Cell::new(4, 0);
    // A needless guess on a safe cell, and a forced guess on a mine.
    let cases: [(&[&str], _); 2] =
        [(&["..*..", "....*", "...*.", "..*.."], true), (&["..*.*", "...*."], false)];
    for (rows, must_explode) in cases {
        let game = start_game(rows, Deal::FairGuess);
        let position = game.view(Seat::First).position();
        let mut expected = list_layouts(&position, &list_numbers(&position));
        expected.retain(|layout| {
            layout.len() == position.mine_count && layout.contains(&clicked) == must_explode
        });
        let (mut rng, mut counts) = (Seed(3).rng(), BTreeMap::<Vec<Cell>, usize>::new());
        for _ in 0..400 * expected.len() {
            let mut copy = game.clone();
            copy.play(Action::Open(clicked), &mut rng).unwrap();
            *counts.entry(copy.field().unwrap().mines().collect()).or_default() += 1;
        }
        assert_eq!(counts.len(), expected.len());
        let is_near_mean = |layout| counts.get(layout).is_some_and(|n| (320..480).contains(n));
        assert!(expected.iter().all(is_near_mean), "{counts:?}");
    }
}

#[test]
fn a_chord_on_a_guessed_flag_is_a_guess() {
    let mut game = start_game(&["..*.*", "...*."], Deal::FairGuess);
    let mut rng = Seed(0).rng();
    game.play(Action::Mark(Cell::new(2, 1), Mark::Flag), &mut rng).unwrap();
    game.play(Action::Chord(Cell::new(1, 0)), &mut rng).unwrap();
    assert!(game.status().turn().is_some() && game.field().unwrap().is_mine(Cell::new(2, 1)));
}

#[test]
fn mines_move_only_in_this_mode_and_only_where_the_numbers_allow() {
    let create_event = |rows| Event::Exploded {
        clicked: Cell::new(4, 1),
        mines: vec![Cell::new(4, 1)],
        new_field: Some(Field::from_rows(rows).unwrap()),
    };
    let apply = |deal, rows| start_game(&["..*.*", "...*."], deal).apply(&create_event(rows));
    assert_eq!(apply(Deal::FairGuess, ["..*.*", "....*"]), Ok(()));
    assert_eq!(apply(Deal::Opening, ["..*.*", "....*"]), Err(Illegal::EventMismatch));
    assert_eq!(apply(Deal::FairGuess, ["...**", "....*"]), Err(Illegal::EventMismatch));
}
