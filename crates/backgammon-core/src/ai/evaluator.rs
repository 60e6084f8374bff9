//! Static evaluation of positions and of the plays of a roll.

use alloc::{borrow::Cow, boxed::Box, vec::Vec};
use core::fmt;

use arrayvec::ArrayVec;
use fearless_simd::dispatch;
use once_cell::race::OnceBox;

use super::{
    Chances, WeightsError,
    bearoff::{is_two_sided, look_up_two_sided},
    evaluation::Evaluation,
    inputs::{RowChange, Stacks},
    network::{Accumulator, PruningNetwork, ValueNetwork, detect_level},
    weights::decode_networks,
};
use crate::{Dice, Play, Position};

/// The pruning network keeps at most this many plays of a roll, within this equity of its best.
const SHORTLIST_LENGTH: usize = 4;
const PRUNING_MARGIN: f32 = 0.05;

/// The computer player and analyzer: neural networks, bear-off tables and search.
///
/// ```
/// use backgammon_core::{Position, ai::Engine};
///
/// let chances = Engine::shipped().evaluate(Position::START);
/// assert!((0.51..0.54).contains(&chances.win));
/// ```
#[derive(Clone)]
pub struct Engine {
    bytes: Cow<'static, [u8]>,
    pruning: PruningNetwork,
    pub(super) contact: ValueNetwork,
    race: ValueNetwork,
}

impl PartialEq for Engine {
    fn eq(&self, other: &Self) -> bool {
        self.bytes == other.bytes
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Engine").finish_non_exhaustive()
    }
}

impl Engine {
    /// The engine with the weights that come with the crate.
    pub fn shipped() -> &'static Self {
        static SHIPPED: OnceBox<Engine> = OnceBox::new();
        SHIPPED.get_or_init(|| {
            let engine = Self::from_cow(Cow::Borrowed(include_bytes!("weights.bin")));
            Box::new(engine.expect("the embedded weights are valid"))
        })
    }

    /// Reads weights from [`to_bytes`](Self::to_bytes) or from a trainer.
    ///
    /// # Errors
    /// If `bytes` are not a complete weights file of a supported shape.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        Self::from_cow(Cow::Owned(bytes.to_vec()))
    }

    fn from_cow(bytes: Cow<'static, [u8]>) -> Result<Self, WeightsError> {
        let [pruning, contact, race] = decode_networks(&bytes)?;
        Ok(Self {
            bytes,
            pruning: PruningNetwork::new(&pruning),
            contact: ValueNetwork::new(&contact),
            race: ValueNetwork::new(&race),
        })
    }

    /// Returns the weights file.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.bytes.to_vec()
    }

    /// Returns the chances of the side on roll before it rolls, without search.
    pub fn evaluate(&self, position: Position) -> Chances {
        self.evaluate_with_cube(position).chances
    }

    pub(super) fn evaluate_with_cube(&self, position: Position) -> Evaluation {
        look_up_exact(position).unwrap_or_else(|| {
            let base = self.get_network(position).accumulate_position(position);
            self.run_network(position, &base, &[])
        })
    }

    fn get_network(&self, position: Position) -> &ValueNetwork {
        if position.is_race() { &self.race } else { &self.contact }
    }

    fn run_network(
        &self,
        position: Position,
        base: &Accumulator,
        changes: &[RowChange],
    ) -> Evaluation {
        let outputs = self.get_network(position).compute_outputs(position, base, changes);
        Evaluation::from_outputs(position, outputs)
    }
}

/// Whether either side has borne off all its checkers.
pub(super) fn is_game_over(position: Position) -> bool {
    position.get_loss().or(position.swapped().get_loss()).is_some()
}

/// Whether the evaluation of `position` is exact, cubeless and for money.
pub(super) fn is_exact(position: Position) -> bool {
    is_game_over(position) || is_two_sided(position)
}

fn look_up_exact(position: Position) -> Option<Evaluation> {
    if let Some(win) = position.get_loss() {
        Some(Evaluation::from_loss(win))
    } else if let Some(win) = position.swapped().get_loss() {
        let loss = Evaluation::from_loss(win);
        let cube_premiums = loss.cube_premiums.map(|premium| -premium);
        Some(Evaluation { chances: loss.chances.swapped(), cube_premiums })
    } else {
        look_up_two_sided(position)
    }
}

pub(super) type Shortlist = ArrayVec<Play, SHORTLIST_LENGTH>;

/// Evaluates the plays of one position. It holds the first layer's sums, of which a play changes
/// only a few rows.
pub(super) struct PlayEvaluator<'a> {
    engine: &'a Engine,
    position: Position,
    stacks: Stacks,
    base: Accumulator,
}

impl<'a> PlayEvaluator<'a> {
    pub fn new(engine: &'a Engine, position: Position) -> Self {
        let base = engine.get_network(position).accumulate_position(position.swapped());
        Self { engine, position, stacks: Stacks::new(position), base }
    }

    /// Returns the evaluation of the position after `play`, for the opponent.
    pub fn evaluate_play(&self, play: &Play) -> Evaluation {
        if play.after().is_race() != self.position.is_race() {
            return self.engine.evaluate_with_cube(play.after());
        }
        look_up_exact(play.after()).unwrap_or_else(|| {
            self.engine.run_network(play.after(), &self.base, &self.stacks.list_changes(play))
        })
    }

    /// Returns, for each of [`Dice::ALL`], the plays that the pruning network keeps, or the pass.
    /// `buffer` is scratch space.
    pub fn shortlist_plays(&self, buffer: &mut Vec<Play>) -> [Shortlist; 21] {
        let base = self.engine.pruning.accumulate_position(self.position.swapped());
        Dice::ALL.map(|dice| {
            list_plays(self.position, dice, buffer);
            match buffer[..] {
                [forced] => Shortlist::from_iter([forced]),
                _ => self.prune_plays(&base, buffer),
            }
        })
    }

    fn prune_plays(&self, base: &Accumulator, plays: &[Play]) -> Shortlist {
        // A key is a fixed-point score above the play's index, so that sorting needs no branches.
        const INDEX_BITS: u32 = 12;
        const SCORE_SCALE: f32 = 8192.0;
        const MAX_SCORE: i32 = i32::MAX >> INDEX_BITS;
        let mut best_keys = [i32::MIN; SHORTLIST_LENGTH];
        dispatch!(detect_level(), simd => for (index, play) in (0..).zip(plays) {
            let score = self.engine.pruning.score_play(simd, base, &self.stacks.list_changes(play));
            let score = if play.after().get_loss().is_some() { f32::MAX } else { score };
            let mut key =
                ((score * SCORE_SCALE) as i32).clamp(-MAX_SCORE, MAX_SCORE) << INDEX_BITS | index;
            for best in &mut best_keys {
                (*best, key) = (key.max(*best), key.min(*best));
            }
        });
        let min_score = (best_keys[0] >> INDEX_BITS) - (PRUNING_MARGIN * SCORE_SCALE) as i32;
        let kept = best_keys.iter().take(plays.len()).filter(|&key| key >> INDEX_BITS >= min_score);
        kept.map(|key| plays[(key & ((1 << INDEX_BITS) - 1)) as usize]).collect()
    }
}

/// Fills `plays` with the legal plays, or with the pass if there is none.
pub(super) fn list_plays(position: Position, dice: Dice, plays: &mut Vec<Play>) {
    plays.clear();
    position.for_each_play(dice, |play| plays.push(play));
    if plays.is_empty() {
        plays.push(Play::pass(position));
    }
}
