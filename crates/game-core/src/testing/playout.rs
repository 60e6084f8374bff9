use alloc::{vec, vec::Vec};

use rand::RngExt;

use super::{Serializable, mutate_value};
use crate::{GameRng, History, Record, Rules, Seat, Seed};

/// The number of mutated actions and events tried. Options and setups get a tenth as many.
const MUTATION_COUNT: usize = 80;
/// The number of actions played after a mutated value has been accepted.
const FOLLOW_UP_ACTION_COUNT: usize = 3;

/// Plays up to `max_actions` actions from `choose_action`, legal or not, and returns the game.
///
/// `invariant` is called with every state. This function also checks that an action repeated after
/// an undo gives the same event, that a finished game rejects actions, that seeking restores each
/// state, and that the record round-trips through RON. It then passes [mutated](mutate_value)
/// options, setups, actions and events, none of which may panic, or change the state if rejected.
///
/// # Panics
/// If a check fails, or if no action was legal.
pub fn play_out<R>(
    options: &R::Options,
    seed: Seed,
    max_actions: usize,
    mut choose_action: impl FnMut(&R, &mut GameRng) -> R::Action,
    mut invariant: impl FnMut(&R),
) -> History<R>
where
    R: Rules<Options: Serializable, Setup: Serializable, Action: Serializable, Event: Serializable>,
{
    let mut history = History::<R>::deal(options, seed).expect("`options` is invalid");
    let mut rng = seed.child(u64::MAX).rng();
    let mut states = vec![history.state().clone()];
    let mut actions = Vec::new();
    invariant(history.state());

    for millis in 0..max_actions as u64 {
        let Some(seat) = history.state().status().turn() else { break };
        let action = choose_action(history.state(), &mut rng);
        let Ok(event) = history.act(seat, &action, millis).cloned() else { continue };
        invariant(history.state());
        states.push(history.state().clone());

        history.undo();
        assert_eq!(history.state(), &states[history.cursor()], "undo gives another state");
        let repeated =
            history.act(seat, &action, millis).expect("the action is illegal after an undo");
        assert_eq!(repeated, &event, "the action gives another event after an undo");

        if history.state().status().outcome().is_some() {
            assert!(
                history.act(seat, &action, millis).is_err(),
                "a finished game accepts an action"
            );
        }
        actions.push(action);
    }
    let event_count = history.cursor();
    assert!(event_count > 0, "no action was legal");

    for _ in 0..event_count.min(200) {
        history.seek(rng.random_range(0..=event_count));
        assert_eq!(history.state(), &states[history.cursor()], "seek gives another state");

        let unrelated_event = &history.record().entries[rng.random_range(0..event_count)].event;
        apply_untrusted(&mut history.state().clone(), unrelated_event);
    }
    history.seek(event_count);
    assert_ron_round_trip(&history);

    for _ in 0..MUTATION_COUNT / 10 {
        let dealt =
            mutate_value(options, &mut rng).and_then(|options| R::deal(&options, &mut rng).ok());
        let dealt = dealt.map(|setup| R::start(&setup).expect("start rejects a dealt setup"));
        let mutated_setup = mutate_value(&history.record().setup, &mut rng);
        for state in dealt.into_iter().chain(mutated_setup.and_then(|setup| R::start(&setup).ok()))
        {
            play_follow_up_actions(state, &actions, &mut rng);
        }
    }
    for _ in 0..MUTATION_COUNT {
        let index = rng.random_range(0..event_count);
        let mut state = states[index].clone();
        let accepted = if rng.random() {
            let event = mutate_value(&history.record().entries[index].event, &mut rng);
            event.is_some_and(|event| apply_untrusted(&mut state, &event))
        } else {
            mutate_value(&actions[index], &mut rng)
                .is_some_and(|action| try_action(&mut state, &action, &mut rng))
        };
        if accepted {
            play_follow_up_actions(state, &actions[index + 1..], &mut rng);
        }
    }
    history
}

/// Applies `event`, which may be invalid, and returns whether it was accepted.
///
/// # Panics
/// If `event` is rejected but `state` changes.
pub fn apply_untrusted<R: Rules>(state: &mut R, event: &R::Event) -> bool {
    let before = state.clone();
    let accepted = state.apply(event).is_ok();
    assert!(accepted || *state == before, "{event:?} is rejected but changes the state");
    accepted
}

/// Serializes the record of `history`, whose cursor must be at the end, and replays it.
///
/// # Panics
/// If the record or the final state differs.
pub fn assert_ron_round_trip<R: Rules<Setup: Serializable, Event: Serializable>>(
    history: &History<R>,
) {
    let text = ron::to_string(history.record()).expect("the record does not serialize");
    let record: Record<R> = ron::from_str(&text).expect("the record does not deserialize");
    assert_eq!(&record, history.record(), "the deserialized record differs");
    let replayed = History::replay(record).expect("the deserialized record does not replay");
    assert_eq!(replayed.state(), history.state(), "the replay ends in another state");
}

fn try_action<R: Rules>(state: &mut R, action: &R::Action, rng: &mut GameRng) -> bool {
    let seat = state.status().turn().unwrap_or(Seat::First);
    let Ok(event) = state.resolve(seat, action, rng) else { return false };
    assert!(state.apply(&event).is_ok(), "{action:?} is legal but {event:?} is rejected");
    true
}

fn play_follow_up_actions<R: Rules>(mut state: R, actions: &[R::Action], rng: &mut GameRng) {
    for action in actions.iter().take(FOLLOW_UP_ACTION_COUNT) {
        try_action(&mut state, action, rng);
        state.view(Seat::First);
    }
}
