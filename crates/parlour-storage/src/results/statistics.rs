use std::{cmp::Reverse, collections::BTreeMap};

use game_core::{Outcome, Seat};

use super::{GameResult, Ranking, Results};

/// One player's record in a game for two. Assisted games do not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Standing {
    /// The player's name.
    pub name: String,
    /// The number of games won.
    pub win_count: usize,
    /// The number of games played.
    pub game_count: usize,
}

/// Totals over the results of one variant. An assisted game counts only in
/// [`game_count`](Self::game_count), [`assisted_count`](Self::assisted_count) and
/// [`total_millis`](Self::total_millis).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Statistics {
    /// The number of games, unfinished ones included.
    pub game_count: usize,
    /// The number of assisted games.
    pub assisted_count: usize,
    /// The percentage won, rounded down, in a game for one that can be won or lost.
    pub win_percentage: Option<usize>,
    /// The longest run of wins.
    pub best_streak: usize,
    /// By the ranking: the mean score, the mean time of a win or the mean duration of a game.
    pub average: Option<u64>,
    /// The playing time of all games.
    pub total_millis: u64,
}

impl Results {
    /// Computes the standings of `variant`: most wins first, then fewest games.
    pub fn compute_standings(&self, variant: &str) -> Vec<Standing> {
        let mut counts = BTreeMap::<&str, (usize, usize)>::new();
        for result in self.iter_variant(variant).filter(|result| !result.assisted) {
            for (seat, name) in Seat::BOTH.into_iter().zip(&result.names) {
                let (win_count, game_count) = counts.entry(name).or_default();
                *win_count += usize::from(result.outcome == Outcome::Won(seat));
                *game_count += 1;
            }
        }
        let to_standing = |(name, (win_count, game_count)): (&str, _)| Standing {
            name: name.to_owned(),
            win_count,
            game_count,
        };
        let mut standings: Vec<_> = counts.into_iter().map(to_standing).collect();
        standings.sort_by_key(|standing| (Reverse(standing.win_count), standing.game_count));
        standings
    }

    /// Computes the totals of `variant`.
    pub fn compute_statistics(&self, variant: &str) -> Statistics {
        let all: Vec<_> = self.iter_variant(variant).collect();
        let unassisted: Vec<_> = all.iter().copied().filter(|result| !result.assisted).collect();
        let get_averaged_value = |result: &&GameResult| match self.ranking {
            _ if result.unfinished => None,
            Ranking::HighestScore => result.score,
            Ranking::FastestWin => result.is_win().then_some(result.millis),
            Ranking::Wins => Some(result.millis),
        };
        let values: Vec<_> = unassisted.iter().filter_map(get_averaged_value).collect();
        let sum: u128 = values.iter().copied().map(u128::from).sum();
        let can_be_won = self.ranking != Ranking::Wins
            && unassisted.iter().any(|result| result.outcome != Outcome::Finished);
        let win_count = unassisted.iter().filter(|result| result.is_win()).count();
        let streaks = unassisted.split(|result| !result.is_win()).map(<[_]>::len);
        Statistics {
            game_count: all.len(),
            assisted_count: all.len() - unassisted.len(),
            win_percentage: can_be_won.then(|| 100 * win_count / unassisted.len()),
            best_streak: streaks.max().unwrap_or_default(),
            average: sum.checked_div(values.len() as u128).map(|mean| mean as u64),
            total_millis: all.iter().map(|result| result.millis).fold(0, u64::saturating_add),
        }
    }
}
