//! Options, setups, actions and events of all six games, through `History`.
//!
//! They are read from postcard, in which a few bytes make a whole value. That runs the same
//! `Deserialize` code as RON and JSON do, and wastes no time on their syntax.

#![no_main]

use game_core::{
    Entry, GameRng, History, Rules, Seat, Seed,
    rand::seq::{IndexedRandom, IteratorRandom},
    testing::{Serializable, apply_untrusted, assert_ron_round_trip, mutate_value},
};
use parlour_net::bot::Bot;
use serde::Deserialize;

const MAX_STEP_COUNT: usize = 60;

#[derive(Deserialize)]
enum ScriptStep<Options, Setup, Action, Event> {
    /// This many legal actions.
    Play(u8),
    Act(Seat, Action),
    Push(Event),
    MutateAction(u16),
    MutateEvent(u16),
    Seek(u8),
    Deal(Options),
    Start(Setup),
    MutateOptions(u16),
    MutateSetup(u16),
}

fn run_script<R>(mut bytes: &[u8], choose: fn(&R::View, &mut GameRng) -> Option<R::Action>)
where
    R: Rules<
            Options: Serializable + Default,
            Setup: Serializable,
            Action: Serializable,
            Event: Serializable,
        >,
{
    let mut options = R::Options::default();
    let mut game = History::<R>::deal(&options, Seed(0)).unwrap();
    let create_rng = |seed: u16| Seed(seed.into()).rng();
    let choose_legal_action = |game: &History<R>| {
        let seat = game.state().status().turn()?;
        Some((seat, choose(&game.state().view(seat), &mut game.next_seed().rng())?))
    };
    for _ in 0..MAX_STEP_COUNT {
        let Ok((step, remaining)) = postcard::take_from_bytes(bytes) else { break };
        bytes = remaining;
        let (mut action, mut event, mut new_options, mut setup) = (None, None, None, None);
        match step {
            ScriptStep::Play(count) => {
                for _ in 0..=count % 16 {
                    choose_legal_action(&game)
                        .inspect(|(seat, action)| try_action(&mut game, *seat, action));
                }
            }
            ScriptStep::Act(seat, value) => action = Some((seat, value)),
            ScriptStep::Push(value) => event = Some(value),
            ScriptStep::MutateAction(seed) => {
                action = choose_legal_action(&game).and_then(|(seat, action)| {
                    Some((seat, mutate_value(&action, &mut create_rng(seed))?))
                });
            }
            ScriptStep::MutateEvent(seed) => {
                event = game.undo().and_then(|event| mutate_value(event, &mut create_rng(seed)));
            }
            ScriptStep::Seek(cursor) => game.seek(cursor.into()),
            ScriptStep::Deal(value) => new_options = Some(value),
            ScriptStep::Start(value) => setup = Some(value),
            ScriptStep::MutateOptions(seed) => {
                new_options = mutate_value(&options, &mut create_rng(seed))
            }
            ScriptStep::MutateSetup(seed) => {
                setup = mutate_value(&game.record().setup, &mut create_rng(seed))
            }
        }

        if let Some((seat, action)) = action {
            try_action(&mut game, seat, &action);
        }
        if let Some(event) = event
            && apply_untrusted(&mut game.state().clone(), &event)
        {
            game.push(Entry { millis: 0, event }).unwrap();
        }
        if let Some(value) = new_options
            && let Ok(dealt) = R::deal(&value, &mut create_rng(0))
        {
            (options, game) =
                (value, History::start(dealt, Seed(0)).expect("start rejects a dealt setup"));
        }
        if let Some(started) = setup.and_then(|setup| History::start(setup, Seed(0)).ok()) {
            game = started;
        }
    }
    choose_legal_action(&game);
    game.seek(usize::MAX);
    assert_ron_round_trip(&game);
}

fn try_action<R: Rules>(game: &mut History<R>, seat: Seat, action: &R::Action) {
    if let Ok(event) = game.state().resolve(seat, action, &mut game.next_seed().rng()) {
        game.push(Entry { millis: 0, event }).expect("apply rejects a resolved event");
    }
}

fn choose_bot_action<R: Bot>(view: &R::View, rng: &mut GameRng) -> Option<R::Action> {
    Some(R::choose_quick_action(view, rng))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((game, bytes)) = bytes.split_first() else { return };
    match game % 6 {
        0 => run_script::<lines_core::Game>(bytes, |view, rng| match view.moves % 8 {
            0 => view.hint(),
            _ => view.legal_moves().take(100).choose(rng),
        }),
        1 => run_script::<mines_core::Minesweeper>(bytes, |view, rng| {
            view.find_best_moves().choose(rng).copied().map(mines_core::sweeper::Action::Open)
        }),
        2 => run_script::<blocklink_core::Game>(bytes, |view, rng| {
            use blocklink_core::{Action, Stage};
            let [from, to] = view.board.links().take(4).choose(rng)?.ends();
            let millis = view.millis.saturating_add(1000);
            Some(match view.stage {
                Stage::Welcome => Action::Start { relaxed: false, millis },
                _ => Action::Link { from, to, millis },
            })
        }),
        3 => run_script::<mines_core::Flags>(bytes, choose_bot_action::<mines_core::Flags>),
        4 => run_script::<snooker_core::Snooker>(bytes, choose_bot_action::<snooker_core::Snooker>),
        _ => {
            run_script::<backgammon_core::Match>(bytes, choose_bot_action::<backgammon_core::Match>)
        }
    }
});
