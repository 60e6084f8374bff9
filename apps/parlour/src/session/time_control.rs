//! The game clocks of a local game for two. In a network game the server keeps them.

use bevy::prelude::*;
use game_core::{Clock, ClockReading, Outcome, Rules, Status, TimeControl};
use parlour_net::protocol::EndReason;

use super::{
    game::Game,
    messages::{EventApplied, GameEnded, StateReset},
    schedule::{GameSystems, GameUpdate},
    state::{Authority, Session},
};

/// The default of [`Game::TIME_CONTROLS`].
pub(super) const INCREMENT_CONTROLS: &[TimeControl] = &[
    TimeControl::Increment { reserve_seconds: 60, increment_seconds: 2 },
    TimeControl::Increment { reserve_seconds: 180, increment_seconds: 3 },
    TimeControl::Increment { reserve_seconds: 600, increment_seconds: 5 },
];

/// The clocks at the history's cursor, and the playing time of the event before it.
pub(super) struct LocalClocks {
    clock: Clock,
    last_event_millis: u64,
}

pub(super) fn plugin<G: Game>(app: &mut App) {
    let has_local_clocks = |session: Res<Session<G>>| {
        session.config.time_control.is_some() && session.authority == Authority::Local
    };
    app.add_systems(
        GameUpdate::for_game::<G>(),
        (
            end_on_timeout::<G>.after(GameSystems::Input).before(super::SessionSystems::Navigate),
            update_clocks::<G>.in_set(GameSystems::Persist),
        )
            .run_if(has_local_clocks),
    );
}

impl<G: Game> Session<G> {
    /// Returns the clocks of a local game or a replay that has a time control.
    pub fn read_local_clocks(&self) -> Option<ClockReading> {
        let LocalClocks { clock, last_event_millis } = self.local_clocks.as_ref()?;
        let mut reading = clock.read_after(self.millis().saturating_sub(*last_event_millis));
        reading.running_seat.take_if(|_| self.status.turn().is_none());
        Some(reading)
    }

    /// Replays the history to find whose turn each event started.
    fn compute_local_clocks(&self) -> Option<LocalClocks> {
        let mut clock = Clock::new(self.config.time_control?);
        let mut state = G::Rules::start(&self.history.record().setup).ok()?;
        for entry in self.history.played() {
            state.apply(&entry.event).ok()?;
            clock.record_action(entry.millis, state.status().turn());
        }
        Some(LocalClocks {
            clock,
            last_event_millis: self.history.played().last().map_or(0, |entry| entry.millis),
        })
    }
}

fn update_clocks<G: Game>(
    mut session: ResMut<Session<G>>,
    mut events: MessageReader<EventApplied<G>>,
    mut resets: MessageReader<StateReset<G>>,
) {
    let (has_reset, turn) = (resets.read().count() > 0, session.status.turn());
    let event_times: Vec<_> = events.read().map(|applied| applied.millis).collect();
    match (&mut session.local_clocks, &event_times[..]) {
        (Some(_), []) if !has_reset => {}
        (Some(clocks), &[millis]) if !has_reset => {
            clocks.clock.record_action(millis, turn);
            clocks.last_event_millis = millis;
        }
        _ => session.local_clocks = session.compute_local_clocks(),
    }
}

/// Runs before actions are resolved, so that a late action is not applied.
fn end_on_timeout<G: Game>(mut session: ResMut<Session<G>>, mut endings: MessageWriter<GameEnded>) {
    let Some(clocks) = session
        .local_clocks
        .as_ref()
        .filter(|_| !session.is_replay() && session.status.turn().is_some())
    else {
        return;
    };
    if let Some(seat) =
        clocks.clock.find_expired_seat(session.millis().saturating_sub(clocks.last_event_millis))
    {
        let (outcome, view) = (Outcome::Won(seat.other()), session.view.clone());
        session.replace_view(view, Status::Over(outcome));
        endings.write(GameEnded { outcome, reason: EndReason::Timeout });
    }
}
