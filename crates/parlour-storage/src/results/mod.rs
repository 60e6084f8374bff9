//! The results of past games. High scores and statistics are derived from them.

mod log;
mod statistics;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use game_core::{Outcome, Seed};
use jiff::Timestamp;
pub(crate) use log::ResultLog;
use serde::{Deserialize, Serialize};
pub use statistics::{Standing, Statistics};

use crate::{GameConfig, PlayerKind, name};

/// How the results of a game are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranking {
    /// By [`GameResult::score`].
    HighestScore,
    /// Wins only, by [`GameResult::millis`].
    FastestWin,
    /// A game for two, which has standings instead of high scores.
    Wins,
}

/// One past game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GameResult {
    /// The id of the game, which names its replay.
    pub id: String,
    /// When it ended.
    pub ended: Timestamp,
    /// See [`GameConfig::preset`].
    pub preset: Option<String>,
    /// Only results of one variant are compared.
    #[serde(deserialize_with = "name::deserialize_text")]
    pub variant: String,
    /// The players' names, by seat.
    #[serde(deserialize_with = "name::deserialize_texts")]
    pub names: Vec<String>,
    /// [`Outcome::Lost`] if the game is [`unfinished`](Self::unfinished).
    pub outcome: Outcome,
    /// The score, in a game that has one.
    pub score: Option<u64>,
    /// The playing time.
    pub millis: u64,
    /// Whether a hint, an undo or a known deal was used. Such a game counts only as played.
    pub assisted: bool,
    /// One sentence for the list of past games.
    #[serde(deserialize_with = "name::deserialize_text")]
    pub summary: String,
    /// The game's seed, which tells whether a deal has been played before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    /// Whether the player restarted before the end. Such a game counts as played but not won.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unfinished: bool,
    /// The game's own measurements, such as `3bv_per_second`, by a key that the game defines.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub statistics: BTreeMap<String, f64>,
}

impl GameResult {
    /// Creates the result of a game that ends now. Set the remaining fields with struct update
    /// syntax.
    pub fn new<O>(id: &str, config: &GameConfig<O>, seed: Seed, outcome: Outcome) -> Self {
        Self {
            id: id.to_owned(),
            ended: Timestamp::now(),
            preset: config.preset.clone(),
            variant: config.variant.clone(),
            names: config.seats.iter().map(PlayerKind::get_stored_name).collect(),
            outcome,
            score: None,
            millis: 0,
            assisted: false,
            summary: String::new(),
            seed: Some(seed),
            unfinished: false,
            statistics: BTreeMap::new(),
        }
    }

    /// Whether either seat won.
    pub fn is_win(&self) -> bool {
        matches!(self.outcome, Outcome::Won(_))
    }

    /// Returns the sort key among high scores, lowest first, or `None` if the result is ineligible.
    pub fn get_rank_key(&self, ranking: Ranking) -> Option<u64> {
        match ranking {
            _ if self.assisted || self.unfinished => None,
            Ranking::HighestScore => self.score.map(|score| u64::MAX - score),
            Ranking::FastestWin => self.is_win().then_some(self.millis),
            Ranking::Wins => None,
        }
    }
}

/// All results of one game, indexed so that adding one and finding its rank take logarithmic time.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    ranking: Ranking,
    results: Vec<GameResult>,
    index_by_id: HashMap<String, usize>,
    /// The rank key and the index of each eligible result, by variant.
    ranked: HashMap<String, BTreeSet<(u64, usize)>>,
    won_presets: BTreeSet<String>,
    seeds: HashSet<Seed>,
}

impl Results {
    /// The length of a high-score table.
    pub const HIGH_SCORE_COUNT: usize = 10;

    /// Creates an empty list.
    pub fn new(ranking: Ranking) -> Self {
        Self {
            ranking,
            results: Vec::new(),
            index_by_id: HashMap::new(),
            ranked: HashMap::new(),
            won_presets: BTreeSet::new(),
            seeds: HashSet::new(),
        }
    }

    /// Every result, oldest first.
    pub fn as_slice(&self) -> &[GameResult] {
        &self.results
    }

    /// Returns the result of the game with this `id`.
    pub fn get(&self, id: &str) -> Option<&GameResult> {
        self.index_by_id.get(id).map(|index| &self.results[*index])
    }

    /// Iterates over the results of `variant`, oldest first.
    pub fn iter_variant(&self, variant: &str) -> impl DoubleEndedIterator<Item = &GameResult> {
        self.results.iter().filter(move |result| result.variant == variant)
    }

    /// Lists the variants that have a result, most recently played first.
    pub fn list_variants(&self) -> Vec<&str> {
        let mut seen = HashSet::new();
        let variants = self.results.iter().rev().map(|result| result.variant.as_str());
        variants.filter(|variant| seen.insert(*variant)).collect()
    }

    /// Lists the high scores of `variant`, best first. The earlier game wins a tie.
    pub fn list_high_scores(&self, variant: &str) -> Vec<&GameResult> {
        let ranked = self.ranked.get(variant).into_iter().flatten();
        ranked.take(Self::HIGH_SCORE_COUNT).map(|(_, index)| &self.results[*index]).collect()
    }

    /// Returns the index of result `id` among the high scores of its variant.
    pub fn find_rank(&self, id: &str) -> Option<usize> {
        self.list_high_scores(&self.get(id)?.variant).iter().position(|result| result.id == id)
    }

    /// The ids of the presets with which a game has been won.
    pub fn won_presets(&self) -> &BTreeSet<String> {
        &self.won_presets
    }

    pub(crate) fn contains_seed(&self, seed: Seed) -> bool {
        self.seeds.contains(&seed)
    }

    /// Adds `result`, or replaces the result with its id.
    pub(crate) fn insert(&mut self, mut result: GameResult) {
        // Format version 1 stored snooker's `tournament` preset under its former display name.
        if result.preset.as_deref() == Some("tournament") && result.variant == "Tournament" {
            result.variant = "Single frame".into();
        }
        let index = *self.index_by_id.entry(result.id.clone()).or_insert(self.results.len());
        if let Some(previous) = self.results.get(index)
            && let Some(key) = previous.get_rank_key(self.ranking)
            && let Some(ranked) = self.ranked.get_mut(&previous.variant)
        {
            ranked.remove(&(key, index));
        }
        if let Some(key) = result.get_rank_key(self.ranking) {
            self.ranked.entry(result.variant.clone()).or_default().insert((key, index));
        }
        self.won_presets.extend(result.preset.clone().filter(|_| result.is_win()));
        self.seeds.extend(result.seed);
        match self.results.get_mut(index) {
            Some(previous) => *previous = result,
            None => self.results.push(result),
        }
    }
}
