//! Two players take turns to guess a secret number, and each miss narrows the range for both.

use std::{cmp::Ordering, ops::RangeInclusive};

use game_core::{Outcome, Playable, Rules, Seat, Status};
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    secret: u32,
    possible: RangeInclusive<u32>,
    status: Status,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    pub highest: u32,
    pub secret: u32,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the secret is above the highest number")]
pub struct SecretTooHigh;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Illegal {
    #[error("it is not your turn")]
    OutOfTurn,
    #[error("{0} has been ruled out")]
    RuledOut(u32),
}

impl Rules for Guess {
    /// The highest number.
    type Options = u32;
    type Setup = Setup;
    type Action = u32;
    type Event = u32;
    /// The numbers that are still possible.
    type View = RangeInclusive<u32>;
    type SetupError = SecretTooHigh;
    type Illegal = Illegal;

    fn deal(&highest: &u32, rng: &mut impl Rng) -> Result<Setup, SecretTooHigh> {
        Ok(Setup { highest, secret: rng.random_range(0..=highest) })
    }

    fn start(&Setup { highest, secret }: &Setup) -> Result<Self, SecretTooHigh> {
        let game = Self { secret, possible: 0..=highest, status: Status::Turn(Seat::First) };
        if secret <= highest { Ok(game) } else { Err(SecretTooHigh) }
    }

    fn resolve(&self, seat: Seat, guess: &u32, _: &mut impl Rng) -> Result<u32, Illegal> {
        if self.status != Status::Turn(seat) {
            return Err(Illegal::OutOfTurn);
        }
        self.clone().apply(guess).map(|()| *guess)
    }

    fn apply(&mut self, &guess: &u32) -> Result<(), Illegal> {
        let seat = self.status.turn().ok_or(Illegal::OutOfTurn)?;
        if !self.possible.contains(&guess) {
            return Err(Illegal::RuledOut(guess));
        }
        let next_turn = Status::Turn(seat.other());
        (self.possible, self.status) = match guess.cmp(&self.secret) {
            Ordering::Less => (guess + 1..=*self.possible.end(), next_turn),
            Ordering::Greater => (*self.possible.start()..=guess - 1, next_turn),
            Ordering::Equal => (guess..=guess, Status::Over(Outcome::Won(seat))),
        };
        Ok(())
    }

    fn view(&self, _: Seat) -> RangeInclusive<u32> {
        self.possible.clone()
    }

    fn status(&self) -> Status {
        self.status
    }
}

impl Playable for Guess {
    fn player_count(&self) -> usize {
        2
    }

    fn score(&self, seat: Seat) -> i64 {
        i64::from(self.status == Status::Over(Outcome::Won(seat)))
    }

    fn legal_actions(&self) -> Option<Vec<u32>> {
        Some(self.status.turn().map_or_else(Vec::new, |_| self.possible.clone().collect()))
    }
}
