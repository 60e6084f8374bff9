use blocklink_core::{
    Action, Board, Cell, Event, Game, Illegal, Kind, LinkError, Options, PICTURE_COUNT, Path, Seed,
    Setup, SetupError, Shape, Stage,
};
use game_core::{
    GameRng, Level, Outcome, Rules, Seat, Status,
    testing::{check_computer_player, check_playable, play_out},
};
use rand::{RngExt, seq::IteratorRandom};

/// A flat board with a letter for each block; the first row is `y = 0`.
fn create_setup(rows: &[&str], options: Options) -> Setup {
    let mut blocks = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, letter) in row.bytes().enumerate().filter(|&(_, letter)| letter != b'.') {
            blocks.push((create_cell(x as i8, y as i8), Kind((letter - b'a').into())));
        }
    }
    let board = Board::new([rows[0].len() as u8, rows.len() as u8, 1], &blocks).unwrap();
    Setup { options, board }
}

fn start_game(rows: &[&str], options: Options) -> Game {
    let mut game = Game::start(&create_setup(rows, options)).unwrap();
    play_action(&mut game, Action::Start { relaxed: false, millis: 1000 }).unwrap();
    game
}

fn create_cell(x: i8, y: i8) -> Cell {
    Cell::new(x, y, 0)
}

fn play_action(game: &mut Game, action: Action) -> Result<Event, Illegal> {
    game.play(action, &mut Seed(5).rng())
}

fn play_link(game: &mut Game, from: Cell, to: Cell, millis: u64) -> Result<Event, Illegal> {
    play_action(game, Action::Link { from, to, millis })
}

fn create_timed_options(seconds: u32) -> Options {
    Options { seconds: Some(seconds), ..Options::default() }
}

#[test]
fn actions_are_rejected_before_the_start() {
    let mut game = Game::start(&create_setup(&["aa"], create_timed_options(10))).unwrap();
    assert_eq!(game.state().time_left(99_000), Some(10_000));
    assert_eq!(
        play_link(&mut game, create_cell(0, 0), create_cell(1, 0), 0),
        Err(Illegal::NotStarted)
    );
    play_action(&mut game, Action::Start { relaxed: false, millis: 99_000 }).unwrap();
    assert_eq!(game.state().time_left(100_000), Some(9000));
    assert_eq!(
        play_action(&mut game, Action::Start { relaxed: false, millis: 0 }),
        Err(Illegal::AlreadyStarted)
    );
}

#[test]
fn any_level_can_be_started_relaxed() {
    let strict = Options { penalty: true, hints: Some(0), ..create_timed_options(10) };
    let mut game = Game::start(&create_setup(&["aa", "bb"], strict)).unwrap();
    play_action(&mut game, Action::Start { relaxed: true, millis: 0 }).unwrap();
    assert_eq!(
        play_link(&mut game, create_cell(0, 0), create_cell(0, 1), 99_000),
        Err(LinkError::DifferentKinds.into())
    );
    assert!(matches!(
        play_action(&mut game, Action::Hint { millis: 99_000 }),
        Ok(Event::Hinted { .. })
    ));
}

#[test]
fn quick_links_chain_and_time_left_is_a_bonus() {
    let mut game = start_game(&["aa"; 9], create_timed_options(60));
    let times = [2000, 3000, 4000, 5000, 6000, 7000, 11_999, 16_999, 20_500];
    let mut scores = vec![0];
    for (y, millis) in (0..).zip(times) {
        play_link(&mut game, create_cell(0, y), create_cell(1, y), millis).unwrap();
        scores.push(game.state().score);
    }
    let points: Vec<u32> = scores.windows(2).map(|pair| pair[1] - pair[0]).collect();
    assert_eq!(points, [100, 120, 140, 160, 180, 200, 200, 100, 120 + 41 * 10]);
    assert_eq!((game.state().best_chain, game.state().stage), (7, Stage::Cleared));
    assert_eq!(game.state().elapsed(1_000_000), 19_500);
    assert_eq!(game.status(), Status::Over(Outcome::Won(Seat::First)));
}

#[test]
fn the_level_is_lost_when_the_time_runs_out() {
    let mut game = start_game(&["aa"], create_timed_options(10));
    assert_eq!(play_action(&mut game, Action::TimeUp { millis: 10_999 }), Err(Illegal::TimeLeft));
    assert_eq!(
        play_link(&mut game.clone(), create_cell(0, 0), create_cell(1, 0), 11_000),
        Ok(Event::TimeUp)
    );
    assert_eq!(play_action(&mut game, Action::TimeUp { millis: u64::MAX }), Ok(Event::TimeUp));
    assert_eq!((game.state().stage, game.state().elapsed(0)), (Stage::GameOver, 10_000));
    assert_eq!(game.status(), Status::Over(Outcome::Lost));

    let mut relaxed = start_game(&["aa"], Options::default());
    assert_eq!(
        play_action(&mut relaxed, Action::TimeUp { millis: u64::MAX }),
        Err(Illegal::TimeLeft)
    );
    assert_eq!(relaxed.apply(&Event::TimeUp), Err(Illegal::TimeLeft));
}

#[test]
fn a_repeated_hint_is_not_counted() {
    let mut game = start_game(&["aa", "bb"], Options { hints: Some(1), ..Options::default() });
    let hint = Action::Hint { millis: 2000 };
    play_action(&mut game, hint).unwrap();
    assert_eq!(play_action(&mut game, hint), Err(Illegal::HintShowing));
    let [from, to] = game.state().hint.unwrap().ends();
    play_link(&mut game, from, to, 3000).unwrap();
    assert_eq!((game.state().hint, game.state().hints_left), (None, Some(0)));
    assert_eq!(play_action(&mut game, hint), Err(Illegal::NoHintsLeft));
}

#[test]
fn a_board_without_links_is_reshuffled_in_place() {
    let mut game = start_game(&["abcc", "ba.."], Options::default());
    let event = play_link(&mut game, create_cell(2, 0), create_cell(3, 0), 2000).unwrap();
    assert!(matches!(event, Event::Linked { reshuffle: Some(_), .. }));
    let board = &game.state().board;
    assert_eq!(
        board.grid().blocks().collect::<Vec<_>>(),
        [create_cell(0, 0), create_cell(0, 1), create_cell(1, 0), create_cell(1, 1)]
    );
    assert_eq!((board.count(Kind(0)), board.count(Kind(1)), board.links().count()), (2, 2, 2));

    let dead = create_setup(&["ab", "ba"], Options::default());
    assert_eq!(Game::start(&dead), Err(SetupError::NoLink));
}

#[test]
fn an_invalid_link_adds_a_pair_in_a_level_with_a_penalty() {
    let rows = ["aa", "bb", "cc"];
    let mut lenient = start_game(&rows, Options::default());
    assert_eq!(
        play_link(&mut lenient, create_cell(0, 0), create_cell(0, 1), 0),
        Err(LinkError::DifferentKinds.into())
    );

    let mut game = start_game(&rows, Options { penalty: true, ..Options::default() });
    let without_empty_cells =
        play_link(&mut game, create_cell(0, 0), create_cell(0, 1), 2000).unwrap();
    assert!(matches!(
        without_empty_cells,
        Event::Missed { added: None, error: LinkError::DifferentKinds, .. }
    ));
    play_link(&mut game, create_cell(0, 2), create_cell(1, 2), 3000).unwrap();
    // A second click on a block that has just been removed is not penalised.
    assert_eq!(
        play_link(&mut game, create_cell(0, 2), create_cell(0, 0), 3100),
        Err(LinkError::NoBlock(create_cell(0, 2)).into())
    );
    play_link(&mut game, create_cell(0, 0), create_cell(0, 1), 4000).unwrap();
    assert_eq!((game.state().board.pairs(), game.state().score, game.state().chain), (3, 0, 0));
    assert!(game.state().board.link(create_cell(0, 2), create_cell(1, 2)).is_ok());
}

#[test]
fn corrupt_events_are_rejected() {
    let game = start_game(&["abcc", "ba.."], Options { penalty: true, ..create_timed_options(10) });
    let create_path = |points: &[Cell]| Path::try_from(points.to_vec()).unwrap();
    let direct = create_path(&[create_cell(2, 0), create_cell(3, 0)]);
    let linked = |path, kinds: Option<&[u16]>, millis| Event::Linked {
        path,
        reshuffle: kinds.map(|kinds| kinds.iter().copied().map(Kind).collect()),
        millis,
    };
    let missed = |error, added| Event::Missed {
        pair: [create_cell(0, 0), create_cell(1, 0)],
        error,
        added,
        millis: 2000,
    };
    let solvable: Option<&[u16]> = Some(&[0, 0, 1, 1]);
    assert_eq!(game.clone().apply(&linked(direct, solvable, 2000)), Ok(()));
    for event in [
        linked(direct, solvable, 999),
        linked(direct, solvable, 11_000),
        linked(direct, None, 2000),
        linked(direct, Some(&[0, 1, 1, 0]), 2000),
        linked(direct, Some(&[0, 0, 0, 0]), 2000),
        linked(direct, Some(&[0, 0]), 2000),
        linked(direct, Some(&[0, 0, 1, 1, 2, 2]), 2000),
        linked(
            create_path(&[
                create_cell(2, 0),
                create_cell(2, 99),
                create_cell(3, 99),
                create_cell(3, 0),
            ]),
            solvable,
            2000,
        ),
        linked(create_path(&[create_cell(0, 0), create_cell(1, 0), create_cell(1, 1)]), None, 2000),
        missed(LinkError::NoPath, None),
        missed(LinkError::DifferentKinds, Some(([create_cell(2, 1), create_cell(3, 1)], Kind(0)))),
        missed(
            LinkError::DifferentKinds,
            Some(([create_cell(2, 0), create_cell(-128, 127)], Kind(0))),
        ),
        Event::Hinted { path: create_path(&[create_cell(0, 0), create_cell(1, 0)]), millis: 2000 },
        Event::Started { relaxed: false, millis: 0 },
    ] {
        let mut after = game.clone();
        assert!(after.apply(&event).is_err(), "{event:?}");
        assert_eq!(after, game);
    }
}

/// Mostly a valid link, sometimes any two blocks or a hint.
fn sample_action_with_errors(game: &Game, rng: &mut GameRng) -> Action {
    let board = &game.state().board;
    let millis = game.state().millis + rng.random_range(0..1000);
    let [from, to] = match rng.random_range(0..10) {
        _ if game.state().stage == Stage::Welcome => {
            return Action::Start { relaxed: false, millis };
        }
        0 => return Action::Hint { millis },
        1 | 2 => [(); 2].map(|()| board.grid().blocks().choose(rng).unwrap()),
        _ => board.links().take(20).choose(rng).expect("a link is always left").ends(),
    };
    Action::Link { from, to, millis }
}

fn assert_even_counts(game: &Game) {
    let mut counts = [0; PICTURE_COUNT as usize];
    game.state().board.blocks().for_each(|(_, kind)| counts[usize::from(kind.0)] += 1);
    assert!(counts.iter().all(|count| count % 2 == 0));
    assert_eq!(counts.iter().sum::<usize>(), 2 * game.state().board.pairs());
}

#[test]
fn random_play_with_penalties_and_reshuffles_always_finishes() {
    // With one pair of each kind, boards without a link are common.
    let dense_level = Options { kinds: 32, shape: Shape::Cube(4), ..Options::default() };
    let (mut reshuffles, mut penalties) = (0, 0);
    let shapes = [
        Shape::Cube(5),
        Shape::Box(12, 6, 1),
        Shape::HollowCube(6),
        Shape::Pyramid(7),
        Shape::Ball(7),
        Shape::Flat { width: 20, height: 3, gravity: false },
        Shape::Flat { width: 8, height: 7, gravity: true },
        Shape::Flat { width: 2, height: 16, gravity: true },
    ];
    let sparse_levels = shapes.map(|shape| Options { shape, kinds: 12, ..Options::default() });
    for (seed, level) in (0..).zip(sparse_levels.into_iter().chain(vec![dense_level; 40])) {
        let options = Options { penalty: true, ..level };
        let history = play_out::<Game>(
            &options,
            Seed(seed),
            5000,
            sample_action_with_errors,
            assert_even_counts,
        );
        assert_eq!(history.state().state().stage, Stage::Cleared);
        reshuffles += history.state().state().reshuffles;
        let added = |event: &Event| matches!(event, Event::Missed { added: Some(_), .. });
        penalties += history.played().iter().filter(|entry| added(&entry.event)).count();
    }
    assert!(reshuffles > 0 && penalties > 0, "{reshuffles} reshuffles, {penalties} penalties");
}

#[test]
fn a_timed_game_passes_play_out() {
    let history = play_out::<Game>(
        &create_timed_options(5),
        Seed(1),
        100,
        sample_action_with_errors,
        assert_even_counts,
    );
    assert_eq!(history.state().state().stage, Stage::GameOver);
}

#[test]
fn generic_players_clear_a_level() {
    for shape in [Shape::Cube(4), Shape::Flat { width: 8, height: 4, gravity: true }] {
        let options = Options { shape, ..Options::default() };
        assert_eq!(check_playable::<Game>(&options, Seed(1), 33).state().stage, Stage::Cleared);
        let game = check_computer_player::<Game>(&options, Level::Easy, Seed(1), 33);
        assert_eq!(game.state().stage, Stage::Cleared);
    }
}
