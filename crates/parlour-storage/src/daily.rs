//! One deal a day for everyone.

use std::collections::BTreeMap;

use game_core::{Outcome, Seed};
use jiff::civil::Date;

use crate::{GameKind, GameResult, ProfileId, Storage};

/// The [variant](crate::GameConfig::variant) of every daily challenge.
pub const DAILY_VARIANT: &str = "Daily challenge";

/// Returns the seed of the challenge of `date`: the date's digits, as in 20270104.
pub fn get_daily_seed(date: Date) -> Seed {
    let [year, month, day] = [date.year(), date.month().into(), date.day().into()].map(i64::from);
    Seed((year * 10_000 + month * 100 + day).unsigned_abs())
}

/// Returns the date whose challenge has `seed`, if there is one.
pub fn get_daily_date(seed: Seed) -> Option<Date> {
    let (month, day) = (seed.0 / 100 % 100, seed.0 % 100);
    Date::new((seed.0 / 10_000).try_into().ok()?, month as i8, day as i8).ok()
}

/// The state of one game's challenge on one date.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct DailyStatus {
    /// The id of the profile's unfinished attempt.
    pub save_id: Option<String>,
    /// Whether the profile has an unfinished challenge of another date.
    pub has_other_save: bool,
    /// The first attempt that was not lost, or else the first attempt.
    pub result: Option<GameResult>,
    /// The number of consecutive days with an attempt that was not lost, up to the date or the day
    /// before it.
    pub streak: usize,
}

impl Storage {
    /// Returns the state of the challenge of `date` for `profile`.
    pub fn load_daily_status(
        &mut self,
        game: GameKind,
        profile: ProfileId,
        date: Date,
    ) -> DailyStatus {
        let mut saves = self.list_saves(game);
        saves.retain(|save| save.config.is_daily() && save.config.belongs_to(profile));
        let seed = get_daily_seed(date);
        let mut attempts = BTreeMap::<u64, &GameResult>::new();
        for result in self.load_results(game).iter_variant(DAILY_VARIANT) {
            let Some(seed) = result.seed else { continue };
            let best = attempts.entry(seed.0).or_insert(result);
            if best.outcome == Outcome::Lost && result.outcome != Outcome::Lost {
                *best = result;
            }
        }
        let get_attempt = |date| attempts.get(&get_daily_seed(date).0).copied();
        let is_completed =
            |date: &Date| get_attempt(*date).is_some_and(|result| result.outcome != Outcome::Lost);
        let dates = std::iter::successors(Some(date), |date| date.yesterday().ok());
        DailyStatus {
            save_id: saves.iter().find(|save| save.seed == seed).map(|save| save.id.clone()),
            has_other_save: saves.iter().any(|save| save.seed != seed),
            result: get_attempt(date).cloned(),
            streak: dates.skip(usize::from(!is_completed(&date))).take_while(is_completed).count(),
        }
    }
}
