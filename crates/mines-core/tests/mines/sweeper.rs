use game_core::testing::{check_computer_player, check_playable, play_out};
use mines_core::{
    Cell, Deal, Field, Hint, Level, Minesweeper, Outcome, Playable, Rules, Seat, Seed, Size,
    sweeper::{Action, Event, Illegal, Mark, Options, Setup, Tile},
};
use rand::RngExt;

fn create_game(rows: &[&str]) -> Minesweeper {
    Minesweeper::start(&Field::from_rows(rows).unwrap().into()).unwrap()
}

fn play_action(game: &mut Minesweeper, action: Action) -> Result<Event, Illegal> {
    game.play(action, &mut Seed(0).rng())
}

#[test]
fn random_games_satisfy_the_rules_invariants() {
    for (seed, deal) in
        (0..30).zip([Deal::NoGuess, Deal::Opening, Deal::Safe, Deal::FairGuess].into_iter().cycle())
    {
        let choose = |game: &Minesweeper, rng: &mut game_core::GameRng| {
            let cell = Cell::new(rng.random_range(0..10), rng.random_range(0..9));
            let mark = [Mark::Clear, Mark::Flag, Mark::Question][rng.random_range(0..3)];
            match rng.random_range(0..20) {
                0 => Action::Open(cell),
                1..8 => Action::Open(game.view(Seat::First).find_best_moves()[0]),
                8..14 => Action::Chord(cell),
                _ => Action::Mark(cell, mark),
            }
        };
        play_out::<Minesweeper>(
            &Options { deal, ..Options::default() },
            Seed(seed),
            300,
            choose,
            |game| {
                let view = game.view(Seat::First);
                let text = ron::to_string(game).unwrap();
                assert_eq!(&ron::from_str::<Minesweeper>(&text).unwrap(), game);
                let shown = view.tiles.iter().filter(|(_, tile)| !matches!(tile, Tile::Closed(_)));
                if view.status.turn().is_some() {
                    assert_eq!((shown.count(), &view.field), (view.open_count, &None));
                } else {
                    assert!(view.open_count > 0, "the first click is safe");
                }
            },
        );
    }
}

#[test]
fn one_click_floods_the_largest_board() {
    let field = Field::new(Size::new(100, 100).unwrap(), [Cell::new(99, 99)]).unwrap();
    let mut game = Minesweeper::start(&field.into()).unwrap();
    play_action(&mut game, Action::Mark(Cell::new(50, 50), Mark::Flag)).unwrap();
    let Ok(Event::Opened { cells, .. }) = play_action(&mut game, Action::Open(Cell::new(0, 0)))
    else {
        panic!()
    };
    assert_eq!(cells.len(), 9999);
    let view = game.view(Seat::First);
    assert_eq!(
        (view.status.outcome(), view.remaining_mine_count()),
        (Some(Outcome::Won(Seat::First)), 0)
    );
}

#[test]
fn a_chord_needs_exactly_as_many_flags() {
    let mut game = create_game(&["*..*", "...."]);
    play_action(&mut game, Action::Open(Cell::new(0, 1))).unwrap();
    let chord = Action::Chord(Cell::new(0, 1));
    play_action(&mut game, Action::Mark(Cell::new(1, 0), Mark::Question)).unwrap();
    assert_eq!(play_action(&mut game, chord), Err(Illegal::FlagCount { number: 1, flag_count: 0 }));
    play_action(&mut game, Action::Mark(Cell::new(0, 0), Mark::Flag)).unwrap();
    play_action(&mut game, Action::Mark(Cell::new(1, 1), Mark::Flag)).unwrap();
    assert_eq!(play_action(&mut game, chord), Err(Illegal::FlagCount { number: 1, flag_count: 2 }));
    assert_eq!(play_action(&mut game, Action::Open(Cell::new(1, 1))), Err(Illegal::Flagged));
    play_action(&mut game, Action::Mark(Cell::new(1, 1), Mark::Clear)).unwrap();
    let cells = vec![(Cell::new(1, 0), 1), (Cell::new(1, 1), 1)];
    assert_eq!(
        play_action(&mut game, chord),
        Ok(Event::Opened { clicked: Cell::new(0, 1), cells, new_field: None })
    );
    assert_eq!(play_action(&mut game, chord), Err(Illegal::NothingToOpen));
}

#[test]
fn a_loss_shows_the_mines_the_wrong_flags_and_the_odds() {
    let mut game = create_game(&["*..*", "...*"]);
    play_action(&mut game, Action::Open(Cell::new(0, 1))).unwrap();
    play_action(&mut game, Action::Mark(Cell::new(1, 0), Mark::Flag)).unwrap();
    play_action(&mut game, Action::Mark(Cell::new(3, 0), Mark::Flag)).unwrap();
    play_action(&mut game, Action::Chord(Cell::new(0, 1))).unwrap();
    let view = game.view(Seat::First);
    let tiles = [Cell::new(0, 0), Cell::new(1, 0), Cell::new(3, 0), Cell::new(3, 1)]
        .map(|cell| view.tiles[cell]);
    assert_eq!(tiles, [Tile::Exploded, Tile::WrongFlag, Tile::Closed(Mark::Flag), Tile::Mine]);
    assert!((view.review_loss().unwrap().mine_probability - 1.0 / 3.0).abs() < 1e-12);
}

#[test]
fn hints_clear_no_guess_boards_whatever_is_flagged() {
    for (seed, mines) in (0..6).zip([99, 170].into_iter().cycle()) {
        let mut rng = Seed(seed).rng();
        let mut game =
            Minesweeper::new(Options { width: 30, height: 16, mines, deal: Deal::NoGuess })
                .unwrap();
        let mut last = Cell::default();
        while let Some(hint) = game.view(Seat::First).hint(last) {
            assert!(matches!(hint, Hint::Safe { .. }));
            last = hint.cell();
            let _ = play_action(&mut game, Action::Mark(last, Mark::Clear));
            game.play(Action::Open(last), &mut rng).unwrap();
            let _ = play_action(
                &mut game,
                Action::Mark(
                    Cell::new(rng.random_range(0..30), rng.random_range(0..16)),
                    Mark::Flag,
                ),
            );
        }
        assert_eq!(game.status().outcome(), Some(Outcome::Won(Seat::First)));
    }
}

#[test]
fn a_fixed_board_reports_its_start_and_whether_it_needs_a_guess() {
    let no_guess = create_game(&["*...", "....", "...."]).view(Seat::First);
    assert_eq!((no_guess.deal, no_guess.start), (Deal::NoGuess, Some(Cell::new(2, 0))));
    assert_eq!(create_game(&["*...", "...."]).view(Seat::First).deal, Deal::Safe);
    let field = Field::from_rows(["*."]).unwrap();
    assert!(Minesweeper::start(&Setup::Fixed { field, start: Cell::new(0, 0) }).is_err());
}

#[test]
fn events_that_disagree_with_the_board_are_refused() {
    let mut game = create_game(&["*..*", "...."]);
    let opened = |cell, number| Event::Opened {
        clicked: cell,
        cells: vec![(cell, number)],
        new_field: None,
    };
    assert_eq!(game.apply(&opened(Cell::new(1, 0), 2)), Err(Illegal::EventMismatch));
    assert_eq!(game.apply(&opened(Cell::new(0, 0), 0)), Err(Illegal::EventMismatch));
    assert_eq!(game.apply(&opened(Cell::new(9, 9), 0)), Err(Illegal::OutOfBounds));
    assert_eq!(game.apply(&opened(Cell::new(1, 0), 1)), Ok(()));
}

#[test]
fn the_first_click_clears_the_board_only_if_no_longer_game_exists() {
    let is_cleared = |(width, height, mines), deal, seed| {
        let mut game = Minesweeper::new(Options { width, height, mines, deal }).unwrap();
        let start = Size::new(width, height).unwrap().centre();
        game.play(Action::Open(start), &mut Seed(seed).rng()).unwrap();
        game.status().outcome().is_some()
    };
    for deal in [Deal::NoGuess, Deal::Opening, Deal::Safe, Deal::FairGuess] {
        for (board, seed_count) in [((9, 9, 5), 500), ((9, 9, 1), 50), ((100, 100, 1), 1)] {
            assert!(
                (0..seed_count).all(|seed| !is_cleared(board, deal, seed)),
                "{deal:?} {board:?}"
            );
        }
    }
    assert!(is_cleared((9, 9, 80), Deal::Safe, 0));
    assert!(is_cleared((4, 1, 1), Deal::NoGuess, 0));
}

#[test]
fn the_generic_interfaces_keep_their_contracts() {
    for (seed, deal) in (0..).zip([Deal::NoGuess, Deal::Opening, Deal::Safe, Deal::FairGuess]) {
        let options = Options { deal, ..Options::default() };
        check_playable::<Minesweeper>(&options, Seed(seed), 100);
        let game = check_computer_player::<Minesweeper>(&options, Level::Easy, Seed(seed), 100);
        if matches!(deal, Deal::NoGuess | Deal::FairGuess) {
            assert_eq!(game.score(Seat::First), 71);
        }
    }
}

#[test]
fn legal_actions_do_not_depend_on_hidden_mines() {
    let list_actions = |rows| {
        let mut game = create_game(rows);
        play_action(&mut game, Action::Open(Cell::new(0, 0))).unwrap();
        play_action(&mut game, Action::Mark(Cell::new(2, 0), Mark::Flag)).unwrap();
        game.legal_actions().unwrap()
    };
    let expected = [
        Action::Mark(Cell::new(2, 0), Mark::Clear),
        Action::Open(Cell::new(3, 0)),
        Action::Open(Cell::new(4, 0)),
    ];
    assert_eq!(list_actions(&["..**."]), expected);
    assert_eq!(list_actions(&["..*.*"]), expected);
}

#[test]
fn a_serialized_game_whose_view_contradicts_its_field_is_rejected() {
    let mut game = create_game(&["..*.*"]);
    play_action(&mut game, Action::Open(Cell::new(0, 0))).unwrap();
    let text = ron::to_string(&game).unwrap();
    let edits =
        [("Open(1)", "Open(2)"), ("opened:2", "opened:3"), ("Turn(First)", "Over(Won(First))")];
    for (old, new) in edits {
        assert!(ron::from_str::<Minesweeper>(&text.replace(old, new)).is_err(), "{new}");
    }
}
