use lines_core::{
    Cell, Colour, Game, Options, Seed, View,
    ai::{Episode, Network, Trainer},
};
use proptest::prelude::*;

use crate::{arbitrary_options, create_config, create_game, create_move};

/// Lets `network` play up to `moves` moves, all of which must be legal.
fn play_hints(network: &Network, options: &Options, seed: u64, moves: u64) -> View {
    let mut rng = Seed(seed).rng();
    let mut game = Game::new(options, &mut rng).unwrap();
    while game.position().moves < moves && !game.position().is_over() {
        game.play(network.best_move(game.position()).unwrap(), &mut rng).unwrap();
    }
    game.position().clone()
}

#[test]
fn the_hint_completes_a_line_on_a_board_that_is_about_to_fill() {
    let game = create_game("aaaa. cdcda efefe cdcdc efef.", &[('b', 4, 4), ('c', 4, 0)]);
    assert_eq!(game.position().hint(), Some(create_move((4, 1), (4, 0))));
}

#[test]
fn the_hint_vacates_a_cell_for_a_next_ball_that_completes_a_line() {
    let game = create_game("aaaab cdcd. efefe cdcdc efefe", &[('a', 4, 1)]);
    assert_eq!(game.position().hint(), Some(create_move((4, 0), (4, 1))));
}

#[test]
fn the_hint_takes_a_line_before_a_next_ball_blocks_it() {
    let rows =
        "......... ......... .aaaa.... ......... ......... ..c...... ......d.. ......... ........a";
    let mut game = create_game(rows, &[('b', 0, 2), ('b', 5, 2), ('e', 4, 4)]);
    let turn = game.play(game.position().hint().unwrap(), &mut Seed(1).rng()).unwrap();
    assert_eq!(turn.removed.len(), 5);
}

#[test]
fn the_hint_survives_500_moves() {
    let large = Options { width: 13, height: 13, colours: 8, ..Options::CLASSIC };
    for options in [Options::CLASSIC, Options::LINES98, large] {
        assert_eq!(play_hints(Network::shipped(), &options, 1, 500).moves, 500, "{options:?}");
    }
}

#[test]
fn an_inconsistent_view_gets_no_hint() {
    let corruptions: [fn(&mut View); 5] = [
        |view| view.options.line_length = 0,
        |view| view.options.width = 20,
        |view| view.board.set(Cell::new(0, 0), Some(Colour(200))),
        |view| view.next[0].cell = view.next[1].cell,
        |view| view.next.extend_from_within(..),
    ];
    for corrupt in corruptions {
        let mut view = play_hints(Network::shipped(), &Options::LINES98, 1, 0);
        corrupt(&mut view);
        assert_eq!(view.hint(), None);
    }
}

#[test]
fn short_training_improves_the_network() {
    let moves_survived = |network: &Network| -> u64 {
        (0..4).map(|seed| play_hints(network, &Options::LINES98, seed, 400).moves).sum()
    };
    let mut trainer = Trainer::new(Seed(1));
    let untrained = moves_survived(trainer.network());
    for round in 0..8 {
        let play = |index| Episode::play(trainer.network(), Seed(round).child(index));
        trainer.learn((0..60).map(play).collect(), round as f32 / 8.0);
    }
    let stored = Network::from_bytes(&trainer.network().to_bytes()).unwrap();
    assert!(moves_survived(&stored) > 2 * untrained);
    assert!(Network::from_bytes(b"not weights").is_none());
}

proptest! {
    #![proptest_config(create_config(40))]

    #[test]
    fn the_hint_is_legal_under_any_options(options in arbitrary_options(), seed: u64) {
        let end = play_hints(Network::shipped(), &options, seed, 15);
        prop_assert_eq!(end.hint().is_none(), end.is_over());
    }

    /// Includes unreachable boards, with complete lines or without a ball.
    #[test]
    fn any_board_gets_a_legal_hint(
        options in arbitrary_options(),
        fill in 0.0..1.0,
        contents in prop::collection::vec((0.0..1.0, 0..2_u8), 400),
    ) {
        let options = Options { preview: lines_core::Preview::Colours, ..options };
        let mut view = play_hints(Network::shipped(), &options, 1, 0);
        for (cell, (sample, colour)) in view.board.cells().zip(contents) {
            view.board.set(cell, (sample < fill).then_some(Colour(colour)));
        }
        let legal = view.hint().map(|hint| view.check_move(hint).is_ok());
        prop_assert_eq!(legal, view.legal_moves().next().map(|_| true));
    }
}
