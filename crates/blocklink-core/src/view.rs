use crate::{Board, Options, Path};

/// A link within this many milliseconds of the previous one continues a chain.
pub const CHAIN_MILLIS: u64 = 5000;

/// The stage of a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Stage {
    /// The blocks are dealt, and the clock has not started.
    Welcome,
    /// Links can be made. There is always at least one.
    Playing,
    /// No block is left.
    Cleared,
    /// The time ran out.
    GameOver,
}

/// The whole position. Block Link has no hidden state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct View {
    /// The level.
    pub options: Options,
    /// The blocks that are left.
    pub board: Board,
    /// The stage of the level.
    pub stage: Stage,
    /// The score, with [`time_bonus`](Self::time_bonus) included.
    pub score: u32,
    /// The points for the time that was left when the level was cleared.
    pub time_bonus: u32,
    /// The length of the current chain: consecutive links, each within [`CHAIN_MILLIS`] of the last.
    pub chain: u32,
    /// The longest chain so far.
    pub best_chain: u32,
    /// The number of remaining hints, or `None` for no limit.
    pub hints_left: Option<u32>,
    /// The last hint, until the blocks change.
    pub hint: Option<Path>,
    /// The number of reshuffles so far.
    pub reshuffles: u32,
    /// The timestamp of the level's start.
    pub started: u64,
    /// The timestamp of the last event.
    pub millis: u64,
}

impl View {
    /// The milliseconds played at the timestamp `now`. It is constant unless the stage
    /// is [`Stage::Playing`].
    pub fn elapsed(&self, now: u64) -> u64 {
        let now = if self.stage == Stage::Playing { now.max(self.millis) } else { self.millis };
        now.saturating_sub(self.started)
    }

    /// The milliseconds remaining at the timestamp `now`, if the level has a limit.
    pub fn time_left(&self, now: u64) -> Option<u64> {
        Some((u64::from(self.options.seconds?) * 1000).saturating_sub(self.elapsed(now)))
    }

    /// The milliseconds remaining at the timestamp `now` to continue the chain; 0 if there is none.
    pub fn chain_time_left(&self, now: u64) -> u64 {
        if self.chain == 0 || self.stage != Stage::Playing {
            return 0;
        }
        CHAIN_MILLIS.saturating_sub(now.saturating_sub(self.millis))
    }
}
