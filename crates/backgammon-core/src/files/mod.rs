//! Match files: `.mat` text, GNU Backgammon's SGF and eXtreme Gammon's binary format.

mod builder;
mod error;
mod import;
mod mat;
mod sgf;
mod xg;

use alloc::{format, string::String, vec::Vec};
use core::fmt;

pub use error::{MatError, MatErrorKind};
use game_core::{BySeat, Rules};
pub use import::{FileFormat, Import};

use crate::{Event, Illegal, Match, Setup};

/// The size limit of a match file: enough for some thousands of games.
pub const MAX_MAT_BYTES: usize = 8 << 20;

/// A validated match, with its players' names.
///
/// It parses from, and displays as, the text of a `.mat` file. The first seat has the left column.
/// Parsing rejects any departure from the rules; [`Import`] tolerates them, and reads other formats.
///
/// ```
/// use backgammon_core::MatFile;
///
/// let file: MatFile = " 3 point match\n Game 1\n Ann : 0    Bo : 0\n  1) 31: 8/5 6/5".parse()?;
/// assert_eq!((file.names.first.as_str(), file.events().len()), ("Ann", 2));
/// assert!(file.to_sgf().contains(";W[31hefe]"));
/// # Ok::<(), backgammon_core::MatError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatFile {
    /// The players. Colons, commas and control characters, which the format cannot hold, are
    /// written as spaces.
    pub names: BySeat<String>,
    /// The date of the match, if known.
    pub date: Option<Date>,
    initial_state: Match,
    events: Vec<Event>,
    final_state: Match,
}

impl MatFile {
    /// Validates a match, finished or not, so that it can be written.
    ///
    /// # Errors
    /// If an event is illegal.
    pub fn new(names: BySeat<String>, start: Match, events: Vec<Event>) -> Result<Self, Illegal> {
        let mut end = start.clone();
        events.iter().try_for_each(|event| end.apply(event))?;
        Ok(Self { names, date: None, initial_state: start, events, final_state: end })
    }

    /// The initial position, score and rules.
    pub fn setup(&self) -> &Setup {
        self.initial_state.now()
    }

    /// The events, in order.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Iterates over the events, each with the state before it.
    pub fn transitions(&self) -> impl Iterator<Item = (Match, &Event)> {
        self.events.iter().scan(self.initial_state.clone(), |state, event| {
            let before = state.clone();
            state.apply(event).expect("the events were validated");
            Some((before, event))
        })
    }

    /// The state after the last event.
    pub fn final_state(&self) -> &Match {
        &self.final_state
    }
}

/// A calendar date, as a match file states it. It displays as `2027-01-31`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Date {
    /// The year.
    pub year: u16,
    /// The month, from 1.
    pub month: u8,
    /// The day of the month, from 1.
    pub day: u8,
}

impl Date {
    /// Parses a year, month and day, in that order, separated by `-`, `.` or `/`.
    fn parse(text: &str) -> Option<Self> {
        let mut fields = text.trim().split(['-', '.', '/']);
        let date = Self {
            year: fields.next()?.parse().ok()?,
            month: fields.next()?.parse().ok()?,
            day: fields.next()?.parse().ok()?,
        };
        let is_valid = (1900..=9999).contains(&date.year)
            && (1..=12).contains(&date.month)
            && (1..=Self::count_days(date.year, date.month)).contains(&date.day);
        is_valid.then_some(date)
    }

    /// Converts a count of days since 1899-12-30, the epoch of eXtreme Gammon's dates.
    fn from_day_count(day_count: u16) -> Option<Self> {
        let mut remaining_days = day_count.checked_sub(2)?;
        (1900..).flat_map(|year| (1..=12).map(move |month| (year, month))).find_map(
            |(year, month)| {
                match remaining_days.checked_sub(Self::count_days(year, month).into()) {
                    Some(days) => remaining_days = days,
                    None => return Some(Self { year, month, day: remaining_days as u8 + 1 }),
                }
                None
            },
        )
    }

    fn count_days(year: u16, month: u8) -> u8 {
        let is_leap_year = year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 });
        match month {
            2 => 28 + u8::from(is_leap_year),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:04}-{:02}-{:02}", self.year, self.month, self.day))
    }
}
