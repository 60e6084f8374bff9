use game_core::{
    History, Level, Record, Rules, Seat,
    testing::{check_computer_player, check_playable, play_out},
};
use lines_core::{Cell, Colour, Game, Illegal, Move, Options, Seed, SetupError, Turn, View};
use proptest::prelude::*;
use rand::{RngExt, seq::IteratorRandom};

use crate::{arbitrary_options, create_config, create_game, create_move};

/// Looks for a complete line in every window of the board, without the crate's own line search.
fn has_line(View { board, options, .. }: &View) -> bool {
    board.balls().any(|ball| {
        [(1, 0), (0, 1), (1, 1), (-1, 1)].into_iter().any(|(dx, dy)| {
            (0..options.line_length as i8).all(|steps| {
                let Cell { x, y } = ball.cell;
                let cell = (x.wrapping_add_signed(dx * steps), y.wrapping_add_signed(dy * steps));
                board.get(cell.into()) == Some(ball.colour)
            })
        })
    })
}

proptest! {
    #![proptest_config(create_config(40))]

    #[test]
    fn random_games_keep_the_invariants_and_round_trip(options in arbitrary_options(), seed: u64) {
        let choose = |game: &Game, rng: &mut game_core::GameRng| {
            let board = &game.position().board;
            let from = board.balls().choose(rng).unwrap().cell;
            let random_cell = Cell::new(rng.random_range(0..21), rng.random_range(0..21));
            Move { from, to: board.reachable(from).iter().choose(rng).unwrap_or(random_cell) }
        };
        let history = play_out::<Game>(&options, Seed(seed), 150, choose, |game| {
            let view = game.position();
            assert!(!has_line(view));
            assert_eq!(view.legal_moves().next().is_none(), view.is_over());
        });

        let turns = || history.played().iter().map(|entry| &entry.event);
        let arrived: usize = turns().flat_map(|turn| &turn.arrivals).map(|a| a.balls.len()).sum();
        let end = history.state().position();
        prop_assert_eq!(history.record().setup.balls.len(), usize::from(options.starting_balls));
        prop_assert_eq!(
            usize::from(options.starting_balls) + arrived,
            end.board.ball_count() + end.balls_removed as usize
        );
        prop_assert_eq!(turns().map(Turn::total_points).sum::<u64>(), end.score);
    }
}

#[test]
fn a_corrupt_turn_is_rejected_and_changes_nothing() {
    let mut game = create_game("ab... ..... ..... ..... .....", &[('c', 4, 4), ('d', 3, 4)]);
    let turn = game.resolve(Seat::First, &create_move((0, 0), (2, 0)), &mut Seed(1).rng()).unwrap();
    let before = game.clone();
    let corruptions: [(fn(&mut Turn), Illegal); 11] = [
        (|turn| turn.path.clear(), Illegal::BrokenPath),
        (|turn| _ = turn.path.remove(1), Illegal::BrokenPath),
        (|turn| turn.path = [(0, 0), (1, 0), (2, 0)].map(Cell::from).into(), Illegal::BrokenPath),
        (|turn| turn.points += 1, Illegal::WrongResult),
        (|turn| turn.colour = Colour(1), Illegal::WrongResult),
        (|turn| turn.arrivals[0].points = 5, Illegal::WrongResult),
        (|turn| turn.arrivals.clear(), Illegal::WrongNewBalls),
        (|turn| turn.arrivals.push(turn.arrivals[0].clone()), Illegal::WrongNewBalls),
        (|turn| turn.arrivals[0].balls[0].cell = Cell::new(2, 2), Illegal::WrongNewBalls),
        (|turn| turn.arrivals[0].balls[0].colour = Colour(0), Illegal::WrongNewBalls),
        (|turn| turn.next[0].cell = Some(Cell::new(255, 255)), Illegal::WrongNextBalls),
    ];
    for (corrupt, expected) in corruptions {
        let mut corrupted = turn.clone();
        corrupt(&mut corrupted);
        assert_eq!(game.apply(&corrupted), Err(expected));
        assert_eq!(game, before);
    }
}

#[test]
fn a_view_round_trips_through_serde() {
    let game = Game::new(&Options::LINES98, &mut Seed(1).rng()).unwrap();
    let text = ron::to_string(game.position()).unwrap();
    assert_eq!(&ron::from_str::<View>(&text).unwrap(), game.position());
}

#[test]
fn options_default_missing_fields_and_reject_unknown_ones() {
    assert_eq!(ron::from_str("(colours: 7)"), Ok(Options { colours: 7, ..Options::CLASSIC }));
    assert!(ron::from_str::<Options>("(colors: 7)").is_err());
}

/// Pins both the stored format and what a seed deals.
#[test]
fn a_version_1_record_opens_and_its_seed_still_deals_the_same_game() {
    let record: Record<Game> = ron::from_str(include_str!("record-v1.ron")).unwrap();
    let mut history = History::<Game>::deal(&Options::LINES98, record.seed).unwrap();
    for entry in &record.entries {
        let path = &entry.event.path;
        let action = Move { from: path[0], to: path[path.len() - 1] };
        history.act(Seat::First, &action, entry.millis).unwrap();
    }
    assert_eq!(history.record(), &record);
    assert_eq!(History::replay(record).unwrap().state(), history.state());
}

/// The seed and options of the game code `LINES-6DLV7-MXCQH-UAW` from release 0.1.0.
#[test]
fn a_released_game_code_deals_the_same_balls() {
    let setup = Game::deal(&Options::LINES98, &mut Seed(3_170_922_802).rng()).unwrap();
    let balls: Vec<_> = setup.balls.iter().map(|ball| (ball.cell.into(), ball.colour.0)).collect();
    let (green, yellow) = (3, 2);
    assert_eq!(balls, [((8, 2), green), ((1, 4), green), ((1, 5), yellow)]);
}

#[test]
fn generic_players_follow_their_contracts() {
    let small = Options { width: 5, height: 5, ..Options::LINES98 };
    for options in [Options::CLASSIC, small] {
        assert!(check_playable::<Game>(&options, Seed(1), 500).position().is_over());
        assert!(
            check_computer_player::<Game>(&options, Level::Easy, Seed(1), 30).position().moves > 0
        );
    }
}

#[test]
fn a_game_round_trips_through_serde_and_is_validated() {
    let small = Options { width: 5, height: 5, ..Options::LINES98 };
    for step_count in [0, 3, 500] {
        let game = check_playable::<Game>(&small, Seed(2), step_count);
        assert_eq!(ron::from_str::<Game>(&ron::to_string(&game).unwrap()).unwrap(), game);
    }
    let mut view = View::from(Game::new(&small, &mut Seed(2).rng()).unwrap());
    view.options.width = 6;
    assert_eq!(Game::try_from(view), Err(SetupError::BoardSize { width: 5, height: 5 }));
}
