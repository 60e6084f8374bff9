use game_core::{
    BySeat,
    testing::{check_computer_player, check_playable, mutate_value, play_out},
};
use mines_core::{
    Cell, Field, Flags, Level, Outcome, Playable, Rules, Seat, Seed, Status,
    flags::{Action, Illegal, Options, Player, Setup, Tile, View},
};
use rand::RngExt;

fn create_game(rows: &[&str], bombs: bool) -> Flags {
    Flags::start(&Setup { field: Field::from_rows(rows).unwrap(), bombs }).unwrap()
}

fn open_columns(game: &mut Flags, columns: &[u8]) -> Status {
    columns.iter().for_each(|&x| drop(game.play(Action::Open(Cell::new(x, 0))).unwrap()));
    game.status()
}

#[test]
fn random_games_satisfy_the_rules_invariants() {
    for seed in 0..10 {
        let choose = |_: &Flags, rng: &mut game_core::GameRng| {
            let cell = Cell::new(rng.random_range(0..11), rng.random_range(0..10));
            if rng.random_bool(0.1) { Action::Bomb(cell) } else { Action::Open(cell) }
        };
        let options = Options { width: 10, height: 10, mines: 20, bombs: true };
        play_out::<Flags>(&options, Seed(seed), 2000, choose, |game| {
            let view = game.table();
            let flags =
                |seat| view.tiles.iter().filter(|(_, tile)| **tile == Tile::Flag(seat)).count();
            assert_eq!(view.scores, BySeat::from_fn(flags));
            assert!(view.is_consistent());
            assert_eq!(&ron::from_str::<Flags>(&ron::to_string(game).unwrap()).unwrap(), game);
        });
    }
}

#[test]
fn a_mine_keeps_the_turn_and_the_first_past_half_wins() {
    let mut game = create_game(&["*.*.*.*.*"], false);
    assert_eq!(open_columns(&mut game, &[0]), Status::Turn(Seat::First));
    assert_eq!(open_columns(&mut game, &[1]), Status::Turn(Seat::Second));
    assert_eq!(
        game.resolve(Seat::First, &Action::Open(Cell::new(2, 0)), &mut Seed(0).rng()),
        Err(Illegal::OutOfTurn)
    );
    assert_eq!(game.play(Action::Open(Cell::new(0, 0))), Err(Illegal::AlreadyOpen));
    assert_eq!(open_columns(&mut game, &[2, 4]), Status::Turn(Seat::Second));
    assert_eq!(open_columns(&mut game, &[6]), Status::Over(Outcome::Won(Seat::Second)));
    assert_eq!(game.table().tiles[Cell::new(8, 0)], Tile::Closed);
}

#[test]
fn an_even_count_can_draw() {
    assert_eq!(
        open_columns(&mut create_game(&["*.*"], false), &[0, 1, 2]),
        Status::Over(Outcome::Draw)
    );
}

#[test]
fn a_bomb_is_for_the_player_who_is_behind_and_ends_the_turn() {
    let rows = ["***.*.*..*.*.*.**"];
    let bomb = Action::Bomb(Cell::new(7, 0));
    assert_eq!(create_game(&rows, false).play(bomb), Err(Illegal::NoBombs));
    let mut game = create_game(&rows, true);
    assert_eq!(game.play(bomb), Err(Illegal::NotBehind));
    open_columns(&mut game, &[0, 1, 2, 3]);
    assert_eq!(game.play(Action::Bomb(Cell::new(1, 0))), Err(Illegal::NothingToBomb));
    let event = game.play(bomb).unwrap();
    assert_eq!(event.mines, [Cell::new(6, 0), Cell::new(9, 0)]);
    assert_eq!(event.cells, [(Cell::new(5, 0), 2), (Cell::new(7, 0), 1), (Cell::new(8, 0), 1)]);
    assert_eq!(game.status(), Status::Turn(Seat::First));
    open_columns(&mut game, &[10]);
    assert_eq!(game.play(Action::Bomb(Cell::new(13, 0))), Err(Illegal::BombUsed));
}

#[test]
fn the_view_does_not_depend_on_hidden_mines() {
    let (mut one, mut other) = (create_game(&["*.*.*.."], true), create_game(&["*.*...*"], true));
    for columns in [[0], [2]] {
        assert_eq!(open_columns(&mut one, &columns), open_columns(&mut other, &columns));
        assert_eq!(one.view(Seat::Second), other.view(Seat::Second));
        assert_eq!(one.legal_actions(), other.legal_actions());
    }
}

#[test]
fn each_level_moves_legally_and_outscores_the_one_below() {
    for (pair, games) in Level::ALL.windows(2).zip([60, 60, 120]) {
        let mut lead = 0;
        for index in 0..games {
            let mut rng = Seed(7).child(index).rng();
            let stronger = Seat::BOTH[index as usize % 2];
            let options = Options { width: 12, height: 12, mines: 29, bombs: index % 4 < 2 };
            let mut game = Flags::new(options, &mut rng).unwrap();
            while let Some(seat) = game.status().turn() {
                let player = Player::from(pair[usize::from(seat == stronger)]);
                game.play(player.choose(game.table(), &mut rng).unwrap()).unwrap();
            }
            lead +=
                game.table().scores[stronger] as i32 - game.table().scores[stronger.other()] as i32;
        }
        assert!(lead > 0, "{pair:?}: {lead}");
    }
}

#[test]
fn an_inconsistent_view_is_detected() {
    let corruptions: [fn(&mut View); 5] = [
        |view| view.scores = BySeat::new(usize::MAX, 1),
        |view| view.mines = 4,
        |view| view.mines = 0,
        |view| view.tiles[Cell::new(1, 0)] = Tile::Open(9),
        |view| view.last_actions.second = Some(Action::Bomb(Cell::new(3, 0))),
    ];
    for corrupt in corruptions {
        let mut view = create_game(&["*.."], true).table().clone();
        corrupt(&mut view);
        assert!(!view.is_consistent() && view.remaining_mine_count() <= view.mines, "{view:?}");
    }
}

#[test]
fn the_generic_interfaces_keep_their_contracts() {
    let options = Options { width: 8, height: 8, mines: 15, bombs: true };
    for (seed, level) in (0..).zip(Level::ALL) {
        check_playable::<Flags>(&options, Seed(seed), 100);
        check_computer_player::<Flags>(&options, level, Seed(seed), 100);
    }
}

#[test]
fn a_view_follows_a_game_without_the_field_and_stays_consistent() {
    let options = Options { width: 8, height: 8, mines: 14, bombs: true };
    for seed in 0..20 {
        let mut rng = Seed(seed).rng();
        let mut game = Flags::new(options, &mut rng).unwrap();
        let mut view = View::new(&options).unwrap();
        while let Some(action) = game.sample_action(&mut rng) {
            let event = game.play(action).unwrap();
            if let Some(mutated) = mutate_value(&event, &mut rng) {
                let mut copy = view.clone();
                let is_accepted = copy.apply(&mutated).is_ok();
                assert!(copy.is_consistent() && (is_accepted || copy == view), "{mutated:?}");
            }
            view.apply(&event).unwrap();
            assert_eq!(&view, game.table());
        }
    }
}

#[test]
fn a_serialized_game_whose_view_contradicts_its_field_is_rejected() {
    let mut game = create_game(&["*.*.*"], false);
    open_columns(&mut game, &[0, 1]);
    let text = ron::to_string(&game).unwrap();
    for (old, new) in [("Open(2)", "Open(1)"), ("Turn(Second)", "Over(Draw)")] {
        assert!(ron::from_str::<Flags>(&text.replace(old, new)).is_err(), "{new}");
    }
}
