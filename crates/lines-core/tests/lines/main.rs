//! The rules, paths and hints, through the public interface.

mod board;
mod hint;
mod records;
mod rules;

use lines_core::{Board, Cell, Colour, Game, Move, NextBall, Options, Preview, Seed, Setup, Turn};
use proptest::{prelude::*, test_runner::RngSeed};

/// Classic rules on the board in `rows`. The next balls spawn on the given cells.
fn create_game(rows: &str, next: &[(char, u8, u8)]) -> Game {
    Game::from_setup(&create_setup(rows, next)).unwrap()
}

fn create_setup(rows: &str, next: &[(char, u8, u8)]) -> Setup {
    let board: Board = rows.parse().unwrap();
    let options = Options {
        width: board.width(),
        height: board.height(),
        balls_per_turn: next.len() as u8,
        preview: Preview::ColoursAndCells,
        ..Options::CLASSIC
    };
    let next = next.iter().map(|&(letter, x, y)| NextBall {
        colour: Colour(letter as u8 - b'a'),
        cell: Some(Cell::new(x, y)).filter(|&cell| board.contains(cell)),
    });
    Setup { options, balls: board.balls().collect(), next: next.collect() }
}

fn create_move(from: (u8, u8), to: (u8, u8)) -> Move {
    Move { from: from.into(), to: to.into() }
}

fn play_move(game: &mut Game, from: (u8, u8), to: (u8, u8)) -> Turn {
    use game_core::Rules;
    let mut replica = game.clone();
    let turn = game.play(create_move(from, to), &mut Seed(1).rng()).unwrap();
    replica.apply(&turn).unwrap();
    assert_eq!(&replica, game, "applying the turn gives another state");
    turn
}

fn create_config(case_count: u32) -> ProptestConfig {
    ProptestConfig {
        cases: case_count,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

prop_compose! {
    fn arbitrary_options()(
        width in Options::SIDES,
        height in Options::SIDES,
        colours in Options::COLOURS,
        line_length in 3..=10_u8,
        starting_balls in 1..=200_u8,
        balls_per_turn in Options::BALLS_PER_TURN,
        scoring in prop::sample::select(vec![lines_core::Scoring::Classic, lines_core::Scoring::Lines98]),
        preview in prop::sample::select(vec![Preview::Hidden, Preview::Colours, Preview::ColoursAndCells]),
    ) -> Options {
        let sized = Options { width, height, colours, balls_per_turn, scoring, preview, ..Options::CLASSIC };
        Options {
            line_length: line_length.min(*sized.line_lengths().end()),
            starting_balls: starting_balls.min(*sized.starting_ball_counts().end()),
            ..sized
        }
    }
}
