//! Random starting positions of the kinds that self-play from the opening seldom reaches.

use rand::{Rng, RngExt};

use crate::{BAR, CHECKER_COUNT, Checkers, OFF, Position, checkers::pack_checker};

const EMPTY: Checkers = Checkers(CHECKER_COUNT as u128);
const MAX_SCATTER_ATTEMPTS: usize = 100;

/// Returns the opening position, or in 23% of calls a backgame, a containment game or a scattered
/// position.
pub fn sample_start(rng: &mut impl Rng) -> Position {
    let mut builder = StartBuilder { sides: [EMPTY; 2], rng };
    match builder.sample_range(0, 99) {
        0..12 => builder.build_backgame(),
        12..18 => builder.build_containment(),
        18..23 => builder.build_scattered(),
        _ => {}
    }
    match builder.sides {
        sides if sides.contains(&EMPTY) => Position::START,
        [mover, opponent] if builder.rng.random() => Position { mover, opponent },
        [opponent, mover] => Position { mover, opponent },
    }
}

struct StartBuilder<'a, R> {
    sides: [Checkers; 2],
    rng: &'a mut R,
}

impl<R: Rng> StartBuilder<'_, R> {
    /// Returns a number from `min` to `max` inclusive. Negative numbers become 0.
    fn sample_range(&mut self, min: i8, max: u8) -> u8 {
        self.rng.random_range(min..=max.cast_signed()).max(0).cast_unsigned()
    }

    /// Moves up to `count` checkers of `side` from off to `point`, unless the other side is there.
    fn add_stack(&mut self, side: usize, point: u8, count: u8) {
        if point == BAR || self.sides[1 - side].count_on(BAR - point) == 0 {
            let count = count.min(self.sides[side].count_on(OFF));
            self.sides[side].0 += u128::from(count) * (pack_checker(point) - pack_checker(OFF));
        }
    }

    /// Adds a stack of `count` on a random point from `min` to `max`.
    fn add_random_stack(&mut self, side: usize, min: u8, max: u8, count: u8) {
        let point = self.rng.random_range(min..=max);
        self.add_stack(side, point, count);
    }

    /// Adds stacks of one or two on points from `min` to `max` until `off_count` checkers remain.
    fn scatter_checkers(&mut self, side: usize, min: u8, max: u8, off_count: u8) {
        for _ in 0..MAX_SCATTER_ATTEMPTS {
            if self.sides[side].count_on(OFF) > off_count {
                let count = self.sample_range(1, 2);
                self.add_random_stack(side, min, max, count);
            }
        }
    }

    fn build_backgame(&mut self) {
        for _ in 0..self.sample_range(2, 4) {
            let point = self.sample_range(20, 24);
            self.add_stack(0, point, if self.sides[0].count_on(point) > 0 { 1 } else { 2 });
        }
        for (side, point, count) in [(1, 6, 3), (1, 8, 2), (0, 6, 2)] {
            self.add_stack(side, point, count);
        }
        for _ in 0..self.sample_range(-2, 3) {
            self.add_random_stack(0, 18, BAR, 1);
        }
        let back_count = self.sample_range(-3, 2);
        self.add_random_stack(1, 20, BAR, back_count);
        for (side, max) in [(1, 11), (0, self.sample_range(8, 16))] {
            let midpoint_count = self.sample_range(0, 4);
            self.add_stack(side, 13, midpoint_count);
            self.scatter_checkers(side, 3, max, 0);
        }
    }

    fn build_containment(&mut self) {
        for _ in 0..self.sample_range(1, 2) {
            self.add_random_stack(1, 22, BAR, 1);
        }
        let (max, off_count) = (self.sample_range(2, 6), self.sample_range(-4, 12));
        self.scatter_checkers(1, 1, max, off_count);
        let max_front = self.sample_range(4, 16);
        let front = self.sample_range(2, max_front);
        for offset in 0..=self.sample_range(1, 5) {
            self.add_stack(0, front + offset, 2);
        }
        self.scatter_checkers(0, front, 24, 0);
    }

    fn build_scattered(&mut self) {
        for side in 0..2 {
            let max = self.sample_range(4, BAR);
            let has_borne_off = max <= 6 || self.sample_range(0, 7) == 0;
            let off_count = if has_borne_off { self.sample_range(0, 12) } else { 0 };
            self.scatter_checkers(side, 1, max, off_count);
        }
    }
}

#[cfg(test)]
mod tests {
    use game_core::Seed;

    use super::*;

    #[test]
    fn starts_are_valid_and_include_backgames() {
        let (mut rng, mut backgame_count) = (Seed(1).rng(), 0);
        for _ in 0..2000 {
            let Position { mover, opponent } = sample_start(&mut rng);
            assert!(Position::new(mover, opponent).is_ok());
            let has_two_anchors = |side: Checkers| (side.made_mask() >> 19).count_ones() >= 2;
            backgame_count += u32::from(has_two_anchors(mover) || has_two_anchors(opponent));
        }
        assert!((150..350).contains(&backgame_count), "{backgame_count}");
    }
}
