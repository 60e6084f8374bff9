//! Game clocks for two players. The caller supplies all times, in milliseconds.

use core::fmt;

use crate::{BySeat, Seat};

/// How much time each player has. A player whose reserve reaches zero has lost on time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum TimeControl {
    /// The reserve grows by `increment_seconds` whenever a player's turn ends.
    Increment {
        /// The initial reserve.
        reserve_seconds: u16,
        /// Added after each turn.
        increment_seconds: u16,
    },
    /// Backgammon's delay clock: the first `delay_seconds` of each turn are free, and do not accumulate.
    Delay {
        /// The initial reserve.
        reserve_seconds: u16,
        /// Shared by all actions of one turn, such as a roll and its move.
        delay_seconds: u16,
    },
    /// A shot clock: the first `shot_seconds` of each action are free, and do not accumulate.
    Shot {
        /// The initial reserve.
        reserve_seconds: u16,
        /// Renewed after every action, also within a turn.
        shot_seconds: u16,
    },
}

impl TimeControl {
    /// Whether a turn starts with any time at all.
    pub const fn is_valid(self) -> bool {
        self.get_reserve_millis() + self.get_delay_millis() > 0
    }

    const fn get_reserve_millis(self) -> u64 {
        let (Self::Increment { reserve_seconds, .. }
        | Self::Delay { reserve_seconds, .. }
        | Self::Shot { reserve_seconds, .. }) = self;
        reserve_seconds as u64 * 1000
    }

    const fn get_delay_millis(self) -> u64 {
        match self {
            Self::Increment { .. } => 0,
            Self::Delay { delay_seconds: seconds, .. }
            | Self::Shot { shot_seconds: seconds, .. } => seconds as u64 * 1000,
        }
    }
}

/// Formats as `5 min + 3 s`, `10 min, 12 s delay` or `30 s a shot + 2 min`.
impl fmt::Display for TimeControl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reserve = match self.get_reserve_millis() / 1000 {
            seconds if seconds > 0 && seconds % 60 == 0 => alloc::format!("{} min", seconds / 60),
            seconds => alloc::format!("{seconds} s"),
        };
        formatter.pad(&match *self {
            Self::Increment { increment_seconds, .. } => {
                alloc::format!("{reserve} + {increment_seconds} s")
            }
            Self::Delay { delay_seconds, .. } => {
                alloc::format!("{reserve}, {delay_seconds} s delay")
            }
            Self::Shot { shot_seconds, .. } => {
                alloc::format!("{shot_seconds} s a shot + {reserve}")
            }
        })
    }
}

/// Both players' clocks after the last action. The first action of a game is not timed.
///
/// ```
/// use game_core::{Clock, Seat, TimeControl};
///
/// let mut clock = Clock::new(TimeControl::Increment { reserve_seconds: 60, increment_seconds: 2 });
/// clock.record_action(9_000, Some(Seat::Second));
/// clock.record_action(14_000, Some(Seat::First));
/// assert_eq!(clock.read_after(1_000).reserve_millis.second, 57_000);
/// assert_eq!(clock.find_expired_seat(60_000), Some(Seat::First));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clock {
    control: TimeControl,
    reading: ClockReading,
    last_action_millis: u64,
}

/// What a [`Clock`] shows at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClockReading {
    /// Each player's reserve.
    pub reserve_millis: BySeat<u64>,
    /// The free time that `running_seat` has left before its reserve is used.
    pub delay_millis: u64,
    /// Whose clock runs: `None` before the first action and after the last.
    pub running_seat: Option<Seat>,
}

impl Clock {
    /// Creates a clock that starts with the first [`record_action`](Self::record_action).
    pub const fn new(control: TimeControl) -> Self {
        let reserve = control.get_reserve_millis();
        let reading = ClockReading {
            reserve_millis: BySeat::new(reserve, reserve),
            delay_millis: control.get_delay_millis(),
            running_seat: None,
        };
        Self { control, reading, last_action_millis: 0 }
    }

    /// The time control.
    pub const fn control(&self) -> TimeControl {
        self.control
    }

    /// Charges the running seat for an action, and starts the clock of `next_seat`.
    ///
    /// `playing_millis` is the playing time since the start of the game, as in [`Entry::millis`](crate::Entry::millis).
    pub fn record_action(&mut self, playing_millis: u64, next_seat: Option<Seat>) {
        self.reading = self.read_after(playing_millis.saturating_sub(self.last_action_millis));
        self.last_action_millis = playing_millis;
        let previous_seat = core::mem::replace(&mut self.reading.running_seat, next_seat);
        let is_new_turn = previous_seat != next_seat;
        if is_new_turn || matches!(self.control, TimeControl::Shot { .. }) {
            self.reading.delay_millis = self.control.get_delay_millis();
        }
        if let TimeControl::Increment { increment_seconds, .. } = self.control
            && let Some(seat) = previous_seat.filter(|_| is_new_turn)
        {
            self.reading.reserve_millis[seat] += u64::from(increment_seconds) * 1000;
        }
    }

    /// Returns the reading `elapsed_millis` after the last action.
    pub fn read_after(&self, elapsed_millis: u64) -> ClockReading {
        let mut reading = self.reading;
        if let Some(seat) = reading.running_seat {
            let charged_millis = elapsed_millis.saturating_sub(reading.delay_millis);
            reading.delay_millis = reading.delay_millis.saturating_sub(elapsed_millis);
            reading.reserve_millis[seat] =
                reading.reserve_millis[seat].saturating_sub(charged_millis);
        }
        reading
    }

    /// Returns how long after the last action the running seat's time expires.
    pub fn get_allowance_millis(&self) -> Option<u64> {
        Some(self.reading.reserve_millis[self.reading.running_seat?] + self.reading.delay_millis)
    }

    /// Returns the seat that has no time left `elapsed_millis` after the last action.
    pub fn find_expired_seat(&self, elapsed_millis: u64) -> Option<Seat> {
        (elapsed_millis >= self.get_allowance_millis()?).then_some(self.reading.running_seat?)
    }
}
