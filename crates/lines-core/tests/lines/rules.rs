use game_core::{Outcome, Rules, Status};
use lines_core::{Board, Cell, Colour, Game, Illegal, Options, Preview, Seed, SetupError};

use crate::{create_game, create_move, create_setup, play_move};

/// A cell for a next ball that has no empty cell.
const OFF_BOARD: u8 = 99;

fn assert_board(game: &Game, rows: &str) {
    assert_eq!(game.position().board, rows.parse::<Board>().unwrap());
}

#[test]
fn a_classic_game_starts_with_three_balls_and_three_previewed_colours() {
    let game = Game::new(&Options::default(), &mut Seed(3).rng()).unwrap();
    let view = game.position();
    assert_eq!((view.board.width(), view.board.height(), view.board.ball_count()), (9, 9, 3));
    assert_eq!(view.next.len(), 3);
    assert!(view.next.iter().all(|ball| ball.cell.is_none()));
}

#[test]
fn points_follow_the_two_scoring_rules() {
    let get_points =
        |options: Options| [4, 5, 6, 7, 8, 9].map(|balls| options.removal_points(balls));
    assert_eq!(get_points(Options::CLASSIC), [0, 5, 7, 11, 17, 25]);
    assert_eq!(get_points(Options::LINES98), [0, 5, 12, 21, 32, 45]);
    assert_eq!((Options::CLASSIC.move_points(), Options::LINES98.move_points()), (1, 0));
}

#[test]
fn a_move_that_removes_nothing_spawns_the_next_balls() {
    let mut game =
        create_game("aaa.. ..... ..... ..... a....", &[('b', 4, 4), ('c', 3, 3), ('d', 2, 2)]);
    let turn = play_move(&mut game, (0, 4), (3, 0));
    assert_eq!((turn.path.len(), turn.removed.len(), turn.total_points()), (8, 0, 1));
    assert_board(&game, "aaaa. ..... ..d.. ...c. ....b");
    assert_eq!(game.position().next.len(), 3);
}

#[test]
fn a_line_in_any_direction_is_removed_and_postpones_the_next_balls() {
    let lines = [
        "...a. b.... aa.aa ..... .....",
        "..aa. b.a.. ..... ..a.. ..a..",
        "a..a. ba... ..... ...a. ....a",
        "...aa b..a. ..... .a... a....",
    ];
    for rows in lines {
        let mut game = create_game(rows, &[('c', 3, 4)]);
        let before = game.position().next.clone();
        let turn = play_move(&mut game, (3, 0), (2, 2));
        assert_eq!((turn.removed.len(), turn.points), (5, 6), "{rows}");
        assert_eq!((turn.arrivals, turn.next), (vec![], before));
        assert_board(&game, "..... b.... ..... ..... .....");
    }
}

#[test]
fn lines_that_meet_at_a_corner_are_removed_together_and_share_a_ball() {
    let mut game = create_game("ba.... ..aaaa .a.... .a.... .a.... .a....", &[('c', 5, 5)]);
    let turn = play_move(&mut game, (1, 0), (1, 1));
    assert_eq!((turn.removed.len(), turn.points), (9, 1 + 25));
    assert_eq!(game.position().board.ball_count(), 1);
}

#[test]
fn a_short_run_that_crosses_a_line_is_not_removed() {
    let mut game = create_game("a.... .aaaa a.... a.... a....", &[('c', 4, 4)]);
    assert_eq!(play_move(&mut game, (0, 0), (0, 1)).removed.len(), 5);
    assert_board(&game, "..... ..... a.... a.... a....");
}

#[test]
fn a_line_does_not_wrap_round_the_edge() {
    let mut game = create_game("...aa aa... ..... ..... ....a", &[('c', 0, 4)]);
    assert!(play_move(&mut game, (4, 4), (2, 0)).removed.is_empty());
}

#[test]
fn a_ball_does_not_count_in_the_line_that_it_left() {
    let mut game = create_game("aaaa. ..... ..... ..... .....", &[('c', 0, 4)]);
    assert!(play_move(&mut game, (0, 0), (4, 0)).removed.is_empty());
}

#[test]
fn new_balls_complete_lines_and_score() {
    let mut game =
        create_game("aaa.. ..... bbbb. ..... c....", &[('a', 3, 0), ('b', 4, 2), ('a', 4, 0)]);
    let turn = play_move(&mut game, (0, 4), (1, 4));
    assert_eq!((turn.arrivals[0].removed.len(), turn.arrivals[0].points), (10, 35));
    assert_eq!((game.position().score, game.position().balls_removed), (36, 10));
    assert_board(&game, "..... ..... ..... ..... .c...");
}

#[test]
fn the_ball_that_fills_the_board_can_save_the_game() {
    let next = |letter| [(letter, 4, 1), ('b', OFF_BOARD, 0), ('c', OFF_BOARD, 0)];
    let rows = "aaaab cdcd. efefe cdcdc efefe";

    let mut saved = create_game(rows, &next('a'));
    let turn = play_move(&mut saved, (4, 0), (4, 1));
    assert_eq!((turn.arrivals[0].balls.len(), turn.arrivals[0].removed.len()), (1, 5));
    assert!(!saved.position().is_over());

    let mut lost = create_game(rows, &next('b'));
    play_move(&mut lost, (4, 0), (4, 1));
    assert_eq!(lost.status(), Status::Over(Outcome::Finished));
    assert_eq!(lost.position().check_move(create_move((0, 0), (4, 0))), Err(Illegal::GameOver));
}

#[test]
fn a_removal_gives_cells_to_next_balls_that_had_none() {
    let mut game =
        create_game("aaaa. cdcda efefe cdcdc efefe", &[('b', 4, 0), ('c', OFF_BOARD, 0)]);
    let turn = play_move(&mut game, (4, 1), (4, 0));
    assert_eq!(turn.next[0].cell, Some(Cell::new(4, 0)));
    assert!(turn.next[1].cell.is_some());
}

#[test]
fn a_cleared_board_gets_the_next_balls_at_once() {
    let mut game = create_game("aaaa. ..... ..... ..... ....a", &[('b', 0, 2), ('c', 1, 2)]);
    assert_eq!(play_move(&mut game, (4, 4), (4, 0)).removed.len(), 5);
    assert_board(&game, "..... ..... bc... ..... .....");
}

#[test]
fn balls_spawn_again_if_they_clear_the_board() {
    let line = [0, 1, 2, 3, 4].map(|x| ('b', x, 2));
    let mut game = create_game("aaaa. ..... ..... ..... ....a", &line);
    let turn = play_move(&mut game, (4, 4), (4, 0));
    assert_eq!(turn.arrivals.iter().map(|a| a.removed.len()).collect::<Vec<_>>(), [5, 0]);
    assert_eq!(game.position().board.ball_count(), 5);
}

#[test]
fn a_next_ball_whose_cell_is_occupied_spawns_elsewhere() {
    let mut game = create_game("a.... ..... ..... ..... .....", &[('b', 2, 2), ('c', 3, 3)]);
    let balls = &play_move(&mut game, (0, 0), (2, 2)).arrivals[0].balls;
    assert_eq!((balls[0].colour, balls[1].cell), (Colour(1), Cell::new(3, 3)));
    assert_eq!(game.position().board.get(Cell::new(2, 2)), Some(Colour(0)));
    assert_eq!(game.position().board.ball_count(), 3);
}

#[test]
fn hidden_next_balls_are_not_in_the_view() {
    let options = Options { preview: Preview::Hidden, ..Options::CLASSIC };
    let mut rng = Seed(1).rng();
    let mut game = Game::new(&options, &mut rng).unwrap();
    let first = game.position().legal_moves().next().unwrap();
    let turn = game.play(first, &mut rng).unwrap();
    assert_eq!((turn.arrivals[0].balls.len(), game.position().next.len()), (3, 0));
}

#[test]
fn an_illegal_move_returns_its_error_and_changes_nothing() {
    let mut game = create_game("ab... c.... ..... ..... .....", &[('a', 4, 4)]);
    let before = game.clone();
    for (from, to, expected) in [
        ((0, 0), (1, 1), Illegal::Blocked),
        ((0, 0), (1, 0), Illegal::Occupied),
        ((1, 0), (1, 0), Illegal::Occupied),
        ((2, 2), (3, 3), Illegal::NoBall),
        ((1, 0), (5, 0), Illegal::OffBoard),
    ] {
        assert_eq!(game.play(create_move(from, to), &mut Seed(1).rng()), Err(expected));
    }
    assert_eq!(game, before);
}

#[test]
fn invalid_setups_return_their_errors() {
    let get_error = |rows, next: &[_]| Game::from_setup(&create_setup(rows, next)).unwrap_err();
    let origin = Cell::new(0, 0);
    let next = [('a', 4, 4)];
    assert_eq!(get_error("..... ..... ..... ..... .....", &next), SetupError::NoBalls);
    assert_eq!(get_error("aaaaa ..... ..... ..... .....", &next), SetupError::CompleteLine(origin));
    assert_eq!(
        get_error("g.... ..... ..... ..... .....", &next),
        SetupError::UnknownColour(origin)
    );
    let rows = "a.... ..... ..... ..... .....";
    for next in [&[('a', 0, 0)][..], &[('g', 1, 1)], &[('a', 1, 1), ('b', 1, 1)]] {
        assert_eq!(get_error(rows, next), SetupError::NextBalls);
    }
    let mut duplicated = create_setup(rows, &next);
    duplicated.balls.push(duplicated.balls[0]);
    assert_eq!(Game::from_setup(&duplicated), Err(SetupError::Misplaced(origin)));
}

#[test]
fn options_out_of_range_are_named() {
    let get_message = |options: Options| options.validate().unwrap_err().to_string();
    let classic = Options::CLASSIC;
    assert_eq!(
        get_message(Options { width: 21, ..classic }),
        "the width must be from 5 to 20, not 21"
    );
    assert_eq!(
        get_message(Options { height: 5, line_length: 6, ..classic }),
        "the line length must be from 3 to 5, not 6"
    );
}
