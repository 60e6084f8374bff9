use alloc::{collections::BTreeSet, format, string::String};
use core::{cell::Cell, fmt::Debug};

use crate::{ComputerPlayer, GameRng, Level, Playable, Rules, Seat, Seed, sampling};

/// The number of listed actions that are resolved in each state.
const RESOLVED_ACTION_COUNT: usize = 8;
/// The whole action list is compared in one state of this many, because it can be long.
const FULL_CHECK_INTERVAL: usize = 16;

/// Plays up to `max_steps` sampled actions, checks the contract of [`Playable`] in every state,
/// and returns the last state.
///
/// # Panics
/// If `options` is invalid or a check fails.
pub fn check_playable<R: Playable>(options: &R::Options, seed: Seed, max_steps: usize) -> R {
    let mut rng = seed.rng();
    let mut state = start_game::<R>(options, &mut rng);
    let player_count = state.player_count();
    assert!((1..=2).contains(&player_count), "player_count is {player_count}, expected 1 or 2");
    let seats = &Seat::BOTH[..player_count];

    for step_index in 0..max_steps {
        let Some(seat) = state.status().turn() else { break };
        assert!(seats.contains(&seat), "{seat:?} is to act, but player_count is {player_count}");
        let action = state.sample_action(&mut rng).expect("sample_action is None before the end");
        if let Some(actions) = state.legal_actions() {
            assert!(!actions.is_empty(), "legal_actions is empty before the end");
            for _ in 0..RESOLVED_ACTION_COUNT.min(actions.len()) {
                let listed = &actions[sampling::sample_index(actions.len(), &mut rng)];
                assert_legal(&state, seat, listed, &mut rng);
            }
            if step_index.is_multiple_of(FULL_CHECK_INTERVAL) {
                let distinct: BTreeSet<String> = actions.iter().map(format_debug).collect();
                assert_eq!(distinct.len(), actions.len(), "legal_actions has duplicates");
                assert!(distinct.contains(&format_debug(&action)), "{action:?} is not listed");
                let repeated = format_debug(&state.legal_actions());
                assert_eq!(repeated, format_debug(&Some(actions)), "legal_actions changes order");
            }
        }

        let expected_event = assert_legal(&state, seat, &action, &mut rng.clone());
        let mut expected_state = state.clone();
        expected_state.apply(&expected_event).expect("apply rejects a resolved event");
        let event = state.step(&action, &mut rng).expect("step rejects a sampled action");
        assert_eq!(event, expected_event, "step and resolve return different events");
        assert_eq!(state, expected_state, "step and apply produce different states");
        for &seat in seats {
            assert_eq!(state.score(seat), expected_state.score(seat), "equal states score alike");
        }

        if state.status().outcome().is_some() {
            assert!(state.sample_action(&mut rng).is_none(), "sample_action is Some after the end");
            let is_empty = state.legal_actions().is_none_or(|actions| actions.is_empty());
            assert!(is_empty, "legal_actions is not empty after the end");
            assert!(state.step(&action, &mut rng).is_err(), "step succeeds after the end");
            assert_eq!(state, expected_state, "a rejected step changes the state");
        }
    }
    state
}

/// Lets the computer play every seat at `level` for up to `max_steps` actions, checks the contract
/// of [`ComputerPlayer`] in every state, and returns the last state.
///
/// # Panics
/// If `options` is invalid or a check fails.
pub fn check_computer_player<R: ComputerPlayer>(
    options: &R::Options,
    level: Level,
    seed: Seed,
    max_steps: usize,
) -> R {
    let mut rng = seed.rng();
    let mut state = start_game::<R>(options, &mut rng);
    for step_index in 0..max_steps {
        let Some(seat) = state.status().turn() else { break };
        let view = state.view(seat);

        let was_polled = Cell::new(false);
        let is_cancelled = || {
            was_polled.set(true);
            true
        };
        let cancelled = R::choose_action(&view, level, &mut rng.clone(), &is_cancelled);
        assert_eq!(cancelled.is_none(), was_polled.get(), "None must mean a cancelled search");

        let choose_action = |rng: &mut GameRng| R::choose_action(&view, level, rng, &|| false);
        let repeated = (step_index == 0).then(|| choose_action(&mut rng.clone()));
        let action = choose_action(&mut rng);
        if let Some(repeated) = repeated {
            assert_eq!(format_debug(&repeated), format_debug(&action), "one seed, two actions");
        }
        let action = action.expect("choose_action is None before the end");
        let event = assert_legal(&state, seat, &action, &mut rng);
        state.apply(&event).expect("apply rejects a resolved event");
    }
    if state.status().outcome().is_some() {
        let action = R::choose_action(&state.view(Seat::First), level, &mut rng, &|| false);
        assert!(action.is_none(), "choose_action is {action:?} after the end");
    }
    state
}

fn start_game<R: Rules>(options: &R::Options, rng: &mut GameRng) -> R {
    let setup = R::deal(options, rng).expect("`options` is invalid");
    R::start(&setup).expect("start rejects a dealt setup")
}

fn assert_legal<R: Rules>(
    state: &R,
    seat: Seat,
    action: &R::Action,
    rng: &mut GameRng,
) -> R::Event {
    state
        .resolve(seat, action, rng)
        .unwrap_or_else(|error| panic!("{action:?} is illegal: {error}"))
}

/// Actions need not implement `PartialEq`, so they are compared by their `Debug` output.
fn format_debug(value: &impl Debug) -> String {
    format!("{value:?}")
}
