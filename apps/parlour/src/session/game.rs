//! The [`Game`] trait: a game's associated types, metadata and pure functions.

use std::collections::BTreeMap;

use game_core::{GameRng, Rules, Seat, TimeControl};
use parlour_storage::{ComputerLevel, PlayStyle, StoredValue};
use parlour_ui::paint::Painter;
use serde::{Serialize, de::DeserializeOwned};

use super::{catalog::GameInfo, state::Session};
use crate::tasks::CancellationToken;

pub type Options<G> = <<G as Game>::Rules as Rules>::Options;
pub type Setup<G> = <<G as Game>::Rules as Rules>::Setup;
pub type Action<G> = <<G as Game>::Rules as Rules>::Action;
pub type Event<G> = <<G as Game>::Rules as Rules>::Event;
pub type View<G> = <<G as Game>::Rules as Rules>::View;
pub type Illegal<G> = <<G as Game>::Rules as Rules>::Illegal;

/// An event, and the [`Game::Playback`] that resolving it produced.
pub(super) type Resolution<G> = (Event<G>, Option<<G as Game>::Playback>);

/// Rules whose games can be stored, sent over a network and moved between threads.
pub trait GameRules:
    Send
    + Sync
    + 'static
    + Rules<
        Options: StoredValue,
        Setup: Serialize + DeserializeOwned + Send + Sync,
        Event: Serialize + DeserializeOwned + Send + Sync,
        Action: Serialize + DeserializeOwned + Send + Sync,
        View: Send + Sync,
        SetupError: Send + Sync,
        Illegal: Send + Sync,
    >
{
}

impl<R> GameRules for R where
    R: Send
        + Sync
        + 'static
        + Rules<
            Options: StoredValue,
            Setup: Serialize + DeserializeOwned + Send + Sync,
            Event: Serialize + DeserializeOwned + Send + Sync,
            Action: Serialize + DeserializeOwned + Send + Sync,
            View: Send + Sync,
            SetupError: Send + Sync,
            Illegal: Send + Sync,
        >
{
}

/// Describes a game to the generic plugins. Implement it on a unit struct.
#[expect(unused_variables, reason = "the parameter names document the provided methods")]
pub trait Game: Sized + Send + Sync + 'static {
    type Rules: GameRules;
    /// The result of [`compute_hint`](Self::compute_hint).
    type Hint: Send + Sync + 'static;
    /// Animation data that [`resolve_action`](Self::resolve_action) computes and no save stores.
    type Playback: Send + Sync + 'static;
    /// Stored settings that affect no rule.
    type Preferences: StoredValue;

    const INFO: &'static GameInfo;
    /// Whether a replay shows each event at its playing time, and not after the previous animation.
    const HAS_REAL_TIME_REPLAY: bool = false;
    /// What a resignation or a timeout ends: "game" or "match".
    const NOUN: &'static str = "game";
    /// The clocks that the new-game screen offers for a game for two.
    const TIME_CONTROLS: &'static [TimeControl] = super::time_control::INCREMENT_CONTROLS;

    /// Describes `options` in a few words. The text names the high-score table of a custom game,
    /// so different options must produce different text.
    fn describe_options(options: &Options<Self>) -> String;

    /// Describes the score or progress in `view` in a few words, for the list of saved games.
    fn describe_progress(view: &View<Self>) -> String;

    /// Paints `view` as a small static picture, at an aspect ratio near 4:3. The picture of a
    /// timed game must not help to solve it, because its clock is stopped.
    fn draw_preview(view: &View<Self>, painter: &mut Painter);

    /// Summarizes the finished game in `session`.
    fn summarize_result(session: &Session<Self>) -> ResultSummary;

    /// Whether `options` leave the second seat of a two-player game empty.
    fn is_solo(options: &Options<Self>) -> bool {
        false
    }

    /// Whether `options` give each seat two players, who take its turns alternately.
    fn has_partners(options: &Options<Self>) -> bool {
        false
    }

    /// Returns which partner of `seat`, 0 or 1, plays its current or next turn.
    fn get_partner_index(view: &View<Self>, seat: Seat) -> usize {
        0
    }

    /// Whether a win with `options` leads to the next level of the campaign.
    fn is_campaign_level(options: &Options<Self>) -> bool {
        Self::INFO.is_campaign
    }

    /// Whether playing time advances in `view`.
    fn is_clock_running(view: &View<Self>) -> bool {
        true
    }

    /// If `event` begins a segment of a match, returns its noun, such as "frame". A replay can
    /// seek to each segment.
    fn get_segment_noun(event: &Event<Self>) -> Option<&'static str> {
        None
    }

    /// Whether resolving `action` can take longer than a frame, and so runs on another thread.
    fn is_slow_action(view: &View<Self>, action: &Action<Self>) -> bool {
        false
    }

    /// Resolves `action` in a local game.
    ///
    /// # Errors
    /// As [`Rules::resolve`].
    fn resolve_action(
        state: &Self::Rules,
        seat: Seat,
        action: &Action<Self>,
        rng: &mut GameRng,
    ) -> Result<(Event<Self>, Option<Self::Playback>), Illegal<Self>> {
        state.resolve(seat, action, rng).map(|event| (event, None))
    }

    /// Computes a [`HintKind::Computed`](super::HintKind::Computed) hint, on another thread.
    fn compute_hint(
        view: &View<Self>,
        rng: &mut GameRng,
        token: &CancellationToken,
    ) -> Option<Self::Hint> {
        None
    }

    /// Computes a computer player's action and, optionally, its analysis, on another thread.
    fn compute_ai_action(
        view: &View<Self>,
        level: ComputerLevel,
        rng: &mut GameRng,
        token: &CancellationToken,
    ) -> Option<(Action<Self>, Option<Self::Hint>)> {
        None
    }

    /// Like [`compute_ai_action`](Self::compute_ai_action), for a game whose computer players have
    /// styles.
    fn compute_styled_ai_action(
        view: &View<Self>,
        level: ComputerLevel,
        style: PlayStyle,
        rng: &mut GameRng,
        token: &CancellationToken,
    ) -> Option<(Action<Self>, Option<Self::Hint>)> {
        Self::compute_ai_action(view, level, rng, token)
    }
}

#[derive(Default)]
pub struct ResultSummary {
    pub headline: String,
    /// One sentence, stored in the list of past games.
    pub summary: String,
    pub score: Option<u64>,
    /// See [`GameResult::statistics`](parlour_storage::GameResult::statistics).
    pub statistics: BTreeMap<String, f64>,
}
