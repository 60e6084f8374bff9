//! The summary of one match in a library.

use backgammon_core::{
    MatFile,
    ai::{Assessment, Performance, Severity},
};
use game_core::{BySeat, Outcome, Rules, Seat};
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use parlour_storage::sanitize_text;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct LibraryEntry {
    /// Names the stored match.
    pub id: String,
    /// The date in the file, or else that of `added_time`.
    pub date: Date,
    /// When a played match ended, or an imported one was added.
    pub added_time: Timestamp,
    pub names: BySeat<String>,
    /// The player's seat in a match that was played in the app.
    pub own_seat: Option<Seat>,
    pub is_assisted: bool,
    /// `None` for money play.
    pub length: Option<u32>,
    pub score: BySeat<u32>,
    /// `None` for an unfinished match, or a drawn session.
    pub winner: Option<Seat>,
    pub performance: BySeat<Performance>,
    /// The event indices of each seat's blunders.
    pub blunders: BySeat<Vec<usize>>,
}

impl LibraryEntry {
    pub fn new(
        id: String,
        file: &MatFile,
        assessments: &[Option<Assessment>],
        added_time: Timestamp,
    ) -> Self {
        let now = file.final_state().now();
        let list_blunders = |seat: Seat| {
            let is_blunder = |assessment: &Assessment| {
                assessment.seat == seat
                    && assessment.decision.is_some_and(|decision| {
                        decision.is_counted && decision.severity() == Some(Severity::Blunder)
                    })
            };
            (0..assessments.len())
                .filter(|&index| assessments[index].as_ref().is_some_and(is_blunder))
                .collect()
        };
        let file_date = file
            .date
            .and_then(|date| Date::new(date.year as i16, date.month as i8, date.day as i8).ok());
        let money_leader = Seat::BOTH
            .into_iter()
            .find(|&seat| now.options.is_money() && now.score[seat] > now.score[seat.other()]);
        Self {
            id,
            date: file_date.unwrap_or_else(|| added_time.to_zoned(TimeZone::system()).date()),
            added_time,
            names: file.names.clone().map(|name| sanitize_text(&name)),
            own_seat: None,
            is_assisted: false,
            length: now.options.length.points(),
            score: now.score,
            winner: if let Some(Outcome::Won(seat)) = file.final_state().status().outcome() {
                Some(seat)
            } else {
                money_leader
            },
            performance: Performance::from_assessments(assessments.iter().flatten(), &now.options),
            blunders: BySeat::from_fn(list_blunders),
        }
    }

    pub fn get_sort_key(&self) -> (Date, Timestamp, &str) {
        (self.date, self.added_time, &self.id)
    }
}
