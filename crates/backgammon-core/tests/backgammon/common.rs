use backgammon_core::*;
use game_core::{GameRng, History, testing::play_out};
use proptest::prelude::*;
use rand::{RngExt, seq::IndexedRandom};

pub fn dice(text: &str) -> Dice {
    text.parse().unwrap()
}

/// Both sides' `(point, count)`, each in its own numbering.
pub fn position(mover: &[(u8, u8)], opponent: &[(u8, u8)]) -> Position {
    let side = |stacks: &[(u8, u8)]| Checkers::new(stacks.iter().copied()).unwrap();
    Position::new(side(mover), side(opponent)).unwrap()
}

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(6);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Scattered positions, many of them near the bear-off, on the bar or among blots.
pub fn positions() -> impl Strategy<Value = Position> {
    let generate_points = |max_point| prop::collection::vec(1..=max_point, 1..=15);
    let mover = (
        prop_oneof![3..=9_u8, Just(25_u8)].prop_flat_map(generate_points),
        prop::option::weighted(0.3, 7..=25_u8),
    );
    (mover, generate_points(25)).prop_map(|((mut mover, straggler), mut opponent)| {
        mover[0] = straggler.unwrap_or(mover[0]);
        for point in opponent.iter_mut().filter(|point| mover.contains(&(25 - **point))) {
            *point = BAR;
        }
        let side = |points: Vec<u8>| points.into_iter().map(|point| (point, 1)).collect::<Vec<_>>();
        position(&side(mover), &side(opponent))
    })
}

pub fn rolls() -> impl Strategy<Value = Dice> {
    prop::sample::select(&Dice::ALL[..])
}

/// Chooses among every kind of action. A few of the choices are illegal.
fn choose_random_action(game: &Match, rng: &mut GameRng) -> Action {
    if game.now().resignation.is_some() {
        return if rng.random() { Action::Accept } else { Action::Reject };
    }
    if rng.random_ratio(1, 300) {
        return Action::Resign(*Win::ALL.choose(rng).unwrap());
    }
    match game.now().phase {
        Phase::Roll(_) if game.now().is_beavered => {
            [Action::Roll, Action::Take, Action::Drop, Action::Raccoon].choose(rng).unwrap().clone()
        }
        Phase::Roll(_) if rng.random_ratio(1, 30) => Action::Double,
        Phase::Opening | Phase::Roll(_) => Action::Roll,
        Phase::Doubled(_) => {
            [Action::Take, Action::Drop, Action::Beaver].choose(rng).unwrap().clone()
        }
        Phase::Ended(_) => Action::NextGame,
        Phase::Move(seat, dice) => game
            .position(seat)
            .plays(dice)
            .choose(rng)
            .map_or(Action::Move(vec![]), |&play| play.into()),
    }
}

/// A full_history random match, under rules that vary with the seed.
pub fn random_match(seed: u64, invariant: impl FnMut(&Match)) -> History<Match> {
    let defaults = Options::default();
    let money = Options { length: Length::Games(4), beavers: true, ..defaults };
    let options = [
        defaults,
        Options { length: Length::Points(11), ..defaults },
        Options { length: Length::Points(3), crawford: false, ..defaults },
        Options { length: Length::Points(3), cube: false, ..defaults },
        money,
        Options { jacoby: true, ..money },
        Options { raccoons: true, cube_limit: Some(64), ..money },
        Options { variant: Variant::Nackgammon, ..defaults },
    ][seed as usize % 8];
    let history = play_out(&options, Seed(seed), 20_000, choose_random_action, invariant);
    assert!(history.state().status().outcome().is_some());
    history
}

/// A random match, that starts from the position a third of the way through.
pub fn create_match_from_midpoint(seed: u64) -> History<Match> {
    let mut full_history = random_match(seed, |_| {});
    full_history.seek(full_history.cursor() / 3);
    while full_history.state().now().phase.on_roll().is_none()
        || full_history.state().now().resignation.is_some()
    {
        full_history.undo();
    }
    let mut partial_history = History::start(*full_history.state().now(), Seed(0)).unwrap();
    for entry in full_history.undone() {
        partial_history.push(entry.clone()).unwrap();
    }
    partial_history
}

pub fn create_mat_file(history: &History<Match>, names: [&str; 2]) -> MatFile {
    let events = history.played().iter().map(|entry| entry.event.clone()).collect();
    let start = Match::new(history.record().setup).unwrap();
    MatFile::new(BySeat::new(names[0].into(), names[1].into()), start, events).unwrap()
}
