use game_core::{Entry, History, RECORD_VERSION, Record, Rules, Seat, Seed, testing::play_out};
use proptest::{prelude::*, test_runner::RngSeed};
use rand::RngExt;

use crate::game::{Guess, Illegal, Setup};

const SECRET: u32 = 1_000_000;

/// A game in which each guess was too low, so the lowest possible number identifies the state.
fn create_history(guesses: impl IntoIterator<Item = u32>) -> History<Guess> {
    let mut history = History::start(Setup { highest: SECRET, secret: SECRET }, Seed(1)).unwrap();
    for event in guesses {
        history.push(Entry { millis: 0, event }).unwrap();
    }
    history
}

fn get_lower_bound(history: &History<Guess>) -> u32 {
    *history.state().view(Seat::First).start()
}

#[test]
fn undo_and_redo_stop_at_the_ends() {
    let mut history = create_history([10, 20]);
    assert_eq!(history.redo(), None);
    assert_eq!([(); 3].map(|()| history.undo().copied()), [Some(20), Some(10), None]);
    assert_eq!((get_lower_bound(&history), history.undone().len()), (0, 2));
    assert_eq!([(); 3].map(|()| history.redo().copied()), [Some(10), Some(20), None]);
}

#[test]
fn only_a_legal_action_discards_undone_events() {
    let mut history = create_history([10, 20]);
    history.undo();
    assert_eq!(history.act(Seat::Second, &5, 0), Err(Illegal::RuledOut(5)));
    assert_eq!(history.act(Seat::First, &15, 0), Err(Illegal::OutOfTurn));
    assert_eq!(history.undone().len(), 1);
    history.act(Seat::Second, &15, 900).unwrap();
    assert_eq!(history.record().entries[1..], [Entry { millis: 900, event: 15 }]);
}

#[test]
fn next_seed_depends_only_on_the_cursor() {
    let mut history = create_history([10, 20]);
    assert_eq!(history.next_seed(), create_history([30, 40]).next_seed());
    let third_seed = history.next_seed();
    history.undo();
    assert_ne!(history.next_seed(), third_seed);
}

#[test]
fn an_invalid_record_is_rejected_with_its_error() {
    let get_error_message = |corrupt: fn(&mut Record<Guess>)| {
        let mut record = create_history([10, 20]).record().clone();
        corrupt(&mut record);
        History::replay(record).unwrap_err().to_string()
    };
    assert_eq!(
        get_error_message(|record| record.version = 99),
        format!("it has format version 99, and this release reads up to {RECORD_VERSION}")
    );
    assert_eq!(
        get_error_message(|record| record.setup.highest = 5),
        "its starting position is invalid: the secret is above the highest number"
    );
    assert_eq!(
        get_error_message(|record| record.entries[1].event = 3),
        "move 2 is impossible: 3 has been ruled out"
    );
}

#[test]
fn a_version_1_record_opens() {
    let text = "(version:1,seed:7,setup:(highest:9,secret:4),entries:[(millis:250,event:2)])";
    let history = History::<Guess>::replay(ron::from_str(text).unwrap()).unwrap();
    assert_eq!(history.state().view(Seat::Second), 3..=9);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Long enough to branch and seek across several snapshots.
    #[test]
    fn seeking_and_branching_match_a_vec_model(
        steps in prop::collection::vec((0..400_usize, 0..150_u32, 1..9_u32), 1..12)
    ) {
        let mut history = create_history([]);
        let mut lower_bounds = vec![0];
        for (target, guesses, stride) in steps {
            history.seek(target);
            let cursor = target.min(lower_bounds.len() - 1);
            prop_assert_eq!((history.cursor(), get_lower_bound(&history)), (cursor, lower_bounds[cursor]));
            for _ in 0..guesses {
                lower_bounds.truncate(history.cursor() + 1);
                let event = get_lower_bound(&history) + stride;
                history.push(Entry { millis: 0, event }).unwrap();
                lower_bounds.push(event + 1);
            }
        }
    }

    #[test]
    fn the_example_game_passes_play_out(seed: u64) {
        let choose = |game: &Guess, rng: &mut game_core::GameRng| rng.random_range(game.view(Seat::First));
        let history = play_out::<Guess>(&1000, Seed(seed), 1001, choose, |game| {
            assert!(!game.view(Seat::First).is_empty());
        });
        prop_assert!(history.state().status().outcome().is_some());
    }
}
