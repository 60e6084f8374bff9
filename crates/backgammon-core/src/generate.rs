//! Move generation: legal steps, and every distinct play of a roll.

use alloc::vec::Vec;
use core::iter;

use arrayvec::ArrayVec;

use crate::{BAR, Dice, OFF, Play, Position, Step};

const BOARD_MASK: u32 = (1 << BAR) - 2;

/// A position part of the way through a turn. Masks have a bit for each of the mover's points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub play: Play,
    pub occupied: u32,
    /// The points with at least two, three and four checkers. Each step leaves one mask fewer exact,
    /// which suffices for a turn.
    stacked: [u32; 3],
    pub open: u32,
    pub blots: u32,
}

impl Node {
    #[inline(always)]
    pub fn new(position: Position) -> Self {
        let [opposing, blocked] = position.opponent.compute_mirrored_masks();
        let open = BOARD_MASK & !blocked;
        let blots = opposing & open;
        Self {
            play: Play::pass(position),
            occupied: position.mover.occupied_mask(),
            stacked: position.mover.compute_stack_masks(),
            open,
            blots,
        }
    }

    /// The current position, with the mover still on roll.
    #[inline(always)]
    pub fn position(&self) -> Position {
        self.play.after().swapped()
    }

    /// Returns the mask of points from which a checker can move by `die`.
    #[inline(always)]
    pub fn find_sources(&self, die: u8) -> u32 {
        let movable = self.occupied & self.open << die;
        if self.occupied >= 1 << 7 {
            return if self.occupied >= 1 << BAR { movable & 1 << BAR } else { movable };
        }
        // All are home. A larger die than any checker needs takes the rearmost.
        let rearmost = (self.occupied | 1).ilog2();
        movable | self.occupied & 1 << rearmost.min(die.into())
    }

    /// Moves a checker from one of the [sources](Self::find_sources) of `die`.
    #[inline(always)]
    pub fn with_step(&self, from: u8, die: u8) -> Self {
        let (source, target) = (1 << from, 1 << from >> die & !1);
        let update =
            |fewer: u32, mask: u32, more: u32| mask & !source | more & source | fewer & target;
        let (one, [two, three, four]) = (self.occupied, self.stacked);
        Self {
            play: self.complete_play(from, die),
            occupied: update(!0, one, two),
            stacked: [update(one, two, three), update(two, three, four), four],
            open: self.open,
            blots: self.blots & !target,
        }
    }

    /// Like [`with_step`](Self::with_step), for the last step of a play.
    #[inline(always)]
    fn complete_play(&self, from: u8, die: u8) -> Play {
        self.play.with_step(Step { from, die, hit: self.blots << die & 1 << from != 0 })
    }

    /// Visits each way to play a double of `die`.
    ///
    /// Moving checkers from the rear forwards is always possible, and reaches each position once.
    #[inline(always)]
    fn visit_double(&self, die: u8, visit: &mut impl FnMut(&Node, u8, u8)) {
        let step_count = self.count_playable_steps(die);
        if step_count < 4 {
            return self.visit_repeated_steps(die, step_count, BAR, visit);
        }
        // Nested by hand, because the compiler does not inline recursion.
        let iter_sources = |node: &Node, max_source: u8| {
            let bit = 1 << max_source;
            iter_points(node.find_sources(die) & (bit | (bit - 1)))
        };
        for first in iter_sources(self, BAR) {
            let node = self.with_step(first, die);
            for second in iter_sources(&node, first) {
                let node = node.with_step(second, die);
                for third in iter_sources(&node, second) {
                    let node = node.with_step(third, die);
                    iter_sources(&node, third).for_each(|fourth| visit(&node, fourth, die));
                }
            }
        }
    }

    /// Visits each way to play `die` exactly `step_count` times, from `max_source` forwards.
    fn visit_repeated_steps(
        self,
        die: u8,
        step_count: u8,
        max_source: u8,
        visit: &mut impl FnMut(&Node, u8, u8),
    ) {
        for from in iter_points(self.find_sources(die) & ((2 << max_source) - 1)) {
            if step_count == 1 {
                visit(&self, from, die);
            } else {
                self.with_step(from, die).visit_repeated_steps(die, step_count - 1, from, visit);
            }
        }
    }

    /// Counts how often `die` can be played, up to four times. With equal dice no step ever prevents
    /// another, so any one sequence gives the count.
    #[inline(always)]
    fn count_playable_steps(&self, die: u8) -> u8 {
        let mut node = *self;
        for steps in 0..4 {
            let sources = node.find_sources(die);
            if sources.count_ones() >= u32::from(4 - steps) {
                break;
            }
            let Some(from) = iter_points(sources).next() else { return steps };
            node = node.with_step(from, die);
        }
        4
    }

    /// Visits each distinct way to play two different dice, and returns whether there is one.
    #[inline(always)]
    fn visit_mixed_roll(&self, high: u8, low: u8, visit: &mut impl FnMut(&Node, u8, u8)) -> bool {
        let outside_home = self.occupied >> 7;
        if outside_home & outside_home.wrapping_sub(1) != 0 {
            // Starting low adds only the high steps that were not possible at first. Away from the
            // bar and the bear-off, those are of the checker just moved.
            let low_starts = if self.occupied < 1 << BAR {
                self.open << high << low & !self.find_commuting_sources(high, low)
            } else {
                !0
            };
            return self.visit_step_pairs(high, low, low_starts, visit);
        }
        // Bearing off wastes pips, so there different steps can coincide. For each order of the
        // dice, at most 6 + 7 plays bear off.
        let mut borne_off = ArrayVec::<Position, 26>::new();
        self.visit_step_pairs(high, low, !0, &mut |node: &Node, from, die| {
            let play = node.complete_play(from, die);
            if play.after().opponent.count_on(OFF) != self.position().mover.count_on(OFF) {
                if borne_off.contains(&play.after()) {
                    return;
                }
                borne_off.push(play.after());
            }
            visit(node, from, die);
        })
    }

    /// The points from which one checker that stays on the board and takes the low die first ends
    /// as if it had taken the high die first.
    #[inline(always)]
    fn find_commuting_sources(&self, high: u8, low: u8) -> u32 {
        self.find_sources(high) & !(self.blots << high | self.blots << low) & !0 << (high + low + 1)
    }

    /// Visits pairs of steps, trying the low die first only from `low_starts`. No position comes
    /// twice unless a checker is borne off.
    #[inline(always)]
    fn visit_step_pairs(
        &self,
        high: u8,
        low: u8,
        low_starts: u32,
        visit: &mut impl FnMut(&Node, u8, u8),
    ) -> bool {
        let (high_sources, commuting_sources) =
            (self.find_sources(high), self.find_commuting_sources(high, low));
        let mut found = 0;
        for first in iter_points(high_sources) {
            let node = self.with_step(first, high);
            let seconds = node.find_sources(low) & !(commuting_sources & 1 << (first + low));
            found |= seconds;
            iter_points(seconds).for_each(|second| visit(&node, second, low));
        }
        for first in iter_points(self.find_sources(low) & low_starts) {
            let node = self.with_step(first, low);
            let seconds = node.find_sources(high)
                & !high_sources
                & !((commuting_sources & 1 << first) >> low);
            found |= seconds;
            iter_points(seconds).for_each(|second| visit(&node, second, high));
        }
        found != 0
    }
}

/// Iterates over the points in `mask`, lowest first.
#[inline(always)]
pub(crate) fn iter_points(mut mask: u32) -> impl Iterator<Item = u8> {
    iter::from_fn(move || {
        let point = (mask != 0).then(|| mask.trailing_zeros() as u8);
        mask &= mask.wrapping_sub(1);
        point
    })
}

impl Position {
    /// Calls `visit` once for each position that `dice` can legally lead to, in a fixed order and
    /// without allocating. If no checker can move, it is not called.
    #[inline]
    pub fn for_each_play(self, dice: Dice, mut visit: impl FnMut(Play)) {
        self.visit_last_steps(dice, |node, from, die| visit(node.complete_play(from, die)));
    }

    /// Calls `visit` with the node before each play's last step, and with that step's source and die.
    #[inline(always)]
    fn visit_last_steps(self, dice: Dice, mut visit: impl FnMut(&Node, u8, u8)) {
        let (high, low) = (dice.high(), dice.low());
        if dice.is_double() {
            return Node::new(self).visit_double(high, &mut visit);
        }
        let node = Node::new(self);
        if !node.visit_mixed_roll(high, low, &mut visit) {
            let die = if node.find_sources(high) != 0 { high } else { low };
            iter_points(node.find_sources(die)).for_each(|from| visit(&node, from, die));
        }
    }

    /// The plays of [`for_each_play`](Self::for_each_play) in a list, empty if the turn must pass.
    pub fn plays(self, dice: Dice) -> Vec<Play> {
        let mut plays = Vec::with_capacity(if dice.is_double() { 128 } else { 32 });
        // Unlike `push`, this checks the capacity first, so the play is computed in vector registers.
        self.visit_last_steps(
            dice,
            #[inline(always)]
            |node, from, die| plays.extend(iter::once_with(|| node.complete_play(from, die))),
        );
        plays
    }
}
