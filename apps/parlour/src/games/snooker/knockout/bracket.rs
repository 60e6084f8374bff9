//! The draw and the results of a knockout tournament.
//!
//! Matches are numbered round by round. Slots `0..n` hold the `n` entrants, and slot `n + m` holds
//! the winner of match `m`, which is between slots `2m` and `2m + 1`.

use std::{collections::BTreeMap, ops::Range};

use game_core::{BySeat, Outcome, Rules, Seat, Seed};
use parlour_storage::{ComputerLevel, PlayStyle, PlayerKind};
use rand::seq::SliceRandom;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use snooker_core::{Options, Snooker};

use crate::{
    games::snooker::{create_computer, statistics::get_match_score},
    tasks::CancellationToken,
};

pub(super) const ENTRANT_COUNTS: [usize; 3] = [4, 8, 16];
const OPPONENT_NAMES: [(PlayStyle, [&str; 5]); 3] = [
    (PlayStyle::Attacking, ["Falcon", "Hornet", "Tiger", "Viper", "Wolf"]),
    (PlayStyle::Safe, ["Badger", "Heron", "Limpet", "Owl", "Tortoise"]),
    (PlayStyle::Balanced, ["Fox", "Lynx", "Otter", "Raven", "Stag"]),
];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bracket {
    pub seed: Seed,
    #[serde(deserialize_with = "deserialize_options")]
    pub options: Options,
    #[serde(deserialize_with = "deserialize_entrants")]
    entrants: Vec<PlayerKind>,
    /// By match index.
    results: BTreeMap<usize, MatchResult>,
    /// The id of the person's match, from its start until its result is recorded.
    pub game_id: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct MatchResult {
    pub winner: Seat,
    /// Frames won or, in a match of one frame, points.
    pub scores: BySeat<u32>,
}

/// How far the person has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Progress {
    /// The index of the person's next match.
    Next(usize),
    /// The index of the match that the person lost.
    Eliminated(usize),
    Champion,
}

fn deserialize_options<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Options, D::Error> {
    let options = Options::deserialize(deserializer)?;
    Snooker::new(&options, &mut Seed(0).rng()).map_err(D::Error::custom)?;
    if options.is_solo() || options.doubles {
        return Err(D::Error::custom("`options` must describe a singles match"));
    }
    Ok(options)
}

fn deserialize_entrants<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<PlayerKind>, D::Error> {
    let entrants = Vec::<PlayerKind>::deserialize(deserializer)?;
    let person_count =
        entrants.iter().filter(|entrant| entrant.get_computer_level().is_none()).count();
    if !ENTRANT_COUNTS.contains(&entrants.len()) || person_count != 1 {
        return Err(D::Error::custom(
            "`entrants` must have 4, 8 or 16 players, of whom one is a person",
        ));
    }
    Ok(entrants)
}

impl Bracket {
    /// Draws `person` and `entrant_count - 1` computer players. Half of them play at `level`, and
    /// the others one level below.
    pub fn new(
        person: PlayerKind,
        entrant_count: usize,
        level: ComputerLevel,
        options: Options,
        seed: Seed,
    ) -> Self {
        let mut rng = seed.rng();
        let mut names = OPPONENT_NAMES;
        names.iter_mut().for_each(|(_, names)| names.shuffle(&mut rng));
        let levels = [level, ComputerLevel::STANDARD[(level as usize).saturating_sub(1)]];
        let create_opponent = |index: usize| {
            let (style, names) = names[index % names.len()];
            let name = names[index / OPPONENT_NAMES.len()].into();
            PlayerKind::NamedComputer { name, level: levels[index % 2], style }
        };
        let mut entrants: Vec<_> =
            (0..entrant_count - 1).map(create_opponent).chain([person]).collect();
        entrants.shuffle(&mut rng);
        Self { seed, options, entrants, results: BTreeMap::new(), game_id: None }
    }

    /// Iterates over the match indices of each round, from the first to the final.
    pub fn iter_rounds(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let count = self.entrants.len();
        (0..count.ilog2())
            .map(move |round| count - (count >> round)..count - (count >> (round + 1)))
    }

    fn find_round(&self, match_index: usize) -> Range<usize> {
        self.iter_rounds()
            .find(|round| round.contains(&match_index))
            .expect("`match_index` is in range")
    }

    /// Returns the name of the round of `match_index`, such as "quarter-final".
    pub fn get_round_name(&self, match_index: usize) -> &'static str {
        match self.find_round(match_index).len() {
            1 => "final",
            2 => "semi-final",
            4 => "quarter-final",
            _ => "first round",
        }
    }

    pub fn get_result(&self, match_index: usize) -> Option<MatchResult> {
        self.results.get(&match_index).copied()
    }

    /// Returns the player in `seat` of a match, or `None` until the previous round has decided it.
    pub fn get_player(&self, match_index: usize, seat: Seat) -> Option<&PlayerKind> {
        let slot = 2 * match_index + seat as usize;
        self.entrants.get(slot).or_else(|| self.get_winner(slot - self.entrants.len()))
    }

    pub fn get_players(&self, match_index: usize) -> Option<BySeat<&PlayerKind>> {
        Some(BySeat::new(
            self.get_player(match_index, Seat::First)?,
            self.get_player(match_index, Seat::Second)?,
        ))
    }

    fn get_winner(&self, match_index: usize) -> Option<&PlayerKind> {
        self.get_player(match_index, self.get_result(match_index)?.winner)
    }

    pub fn get_champion(&self) -> Option<&PlayerKind> {
        self.get_winner(self.entrants.len() - 2)
    }

    pub fn get_progress(&self) -> Progress {
        let count = self.entrants.len();
        let mut slot = self
            .entrants
            .iter()
            .position(|entrant| entrant.get_computer_level().is_none())
            .expect("one entrant is a person");
        while slot / 2 < count - 1 {
            match self.get_result(slot / 2) {
                None => return Progress::Next(slot / 2),
                Some(result) if result.winner as usize != slot % 2 => {
                    return Progress::Eliminated(slot / 2);
                }
                Some(_) => slot = count + slot / 2,
            }
        }
        Progress::Champion
    }

    /// Finds an unplayed match between two computer players, in a round that the person has reached.
    pub fn find_computer_match(&self) -> Option<(usize, BySeat<PlayerKind>)> {
        let (own_index, end) = match self.get_progress() {
            Progress::Next(index) => (Some(index), self.find_round(index).end),
            _ => (None, self.entrants.len() - 1),
        };
        let mut unplayed =
            (0..end).filter(|index| Some(*index) != own_index && !self.results.contains_key(index));
        unplayed.find_map(|index| Some((index, self.get_players(index)?.map(Clone::clone))))
    }

    pub fn set_result(&mut self, match_index: usize, result: MatchResult) {
        self.results.insert(match_index, result);
    }
}

/// Plays a whole match between the computer players `players`. Returns `None` if it is cancelled.
pub(super) fn simulate_match(
    options: &Options,
    players: BySeat<PlayerKind>,
    seed: Seed,
    token: &CancellationToken,
) -> Option<MatchResult> {
    let computers = players.map(|player| {
        create_computer(player.get_computer_level().unwrap_or_default(), player.get_style())
    });
    let mut rng = seed.rng();
    let mut game = Snooker::new(options, &mut rng).expect("a bracket's options are valid");
    while let Some(seat) = game.status().turn() {
        let decision =
            computers[seat].decide_cancellable(game.state(), &mut rng, || token.is_cancelled())?;
        game.play(&decision.action, &mut rng).expect("a computer player's action is legal");
    }
    let is_won_by_first = game.status().outcome() == Some(Outcome::Won(Seat::First));
    Some(MatchResult {
        winner: if is_won_by_first { Seat::First } else { Seat::Second },
        scores: get_match_score(game.state()),
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn create_bracket(entrant_count: usize, seed: u64) -> Bracket {
        let person = PlayerKind::Person { profile: Some(1), name: "Player 1".into() };
        Bracket::new(person, entrant_count, ComputerLevel::Hard, Options::default(), Seed(seed))
    }

    /// Plays the tournament, in which the person wins the first `win_count` matches.
    fn complete_bracket(bracket: &mut Bracket, win_count: usize) {
        let create_result = |winner| MatchResult { winner, scores: BySeat::default() };
        for round_index in 0.. {
            while let Some((index, players)) = bracket.find_computer_match() {
                assert!(
                    players
                        .first
                        .get_computer_level()
                        .and(players.second.get_computer_level())
                        .is_some()
                );
                bracket.set_result(index, create_result(Seat::BOTH[index % 2]));
            }
            let Progress::Next(index) = bracket.get_progress() else { return };
            let players = bracket.get_players(index).expect("the opponent is known");
            let seat =
                if players.first.get_profile_id().is_some() { Seat::First } else { Seat::Second };
            bracket.set_result(
                index,
                create_result(if round_index < win_count { seat } else { seat.other() }),
            );
        }
    }

    #[test]
    fn every_tournament_ends_with_one_champion_after_one_match_for_each_other_entrant() {
        for (entrant_count, round_count) in [(4, 2), (8, 3), (16, 4)] {
            for (seed, win_count) in (0..20).zip((0..=round_count).cycle()) {
                let mut bracket = create_bracket(entrant_count, seed);
                complete_bracket(&mut bracket, win_count);
                assert_eq!(bracket.results.len(), entrant_count - 1);
                let is_champion = bracket.get_champion().unwrap().get_profile_id().is_some();
                assert_eq!(
                    [is_champion, bracket.get_progress() == Progress::Champion],
                    [win_count == round_count; 2]
                );
            }
        }
    }

    #[test]
    fn a_draw_has_distinct_names_and_every_style() {
        for entrant_count in ENTRANT_COUNTS {
            let entrants = create_bracket(entrant_count, 1).entrants;
            assert_eq!(
                entrants.iter().map(PlayerKind::get_stored_name).collect::<BTreeSet<_>>().len(),
                entrant_count
            );
            let opponents = || entrants.iter().filter(|entrant| entrant.get_profile_id().is_none());
            assert!(
                OPPONENT_NAMES
                    .iter()
                    .all(|(style, _)| opponents().any(|opponent| opponent.get_style() == *style))
            );
        }
    }

    #[test]
    fn a_file_with_five_entrants_is_rejected() {
        let mut bracket = create_bracket(4, 1);
        let parse = |bracket: &Bracket| ron::from_str::<Bracket>(&ron::to_string(bracket).unwrap());
        assert_eq!(parse(&bracket).as_ref(), Ok(&bracket));
        bracket.entrants.push(PlayerKind::Computer(ComputerLevel::Easy));
        assert!(parse(&bracket).unwrap_err().to_string().contains("4, 8 or 16"));
    }
}
