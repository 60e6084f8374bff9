//! Turns the entries of a match file, in any format, into validated events.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::iter;

use game_core::{BySeat, Rules, Seat};

use crate::{
    BAR, Checkers, Date, Dice, Event, Illegal, MatError, MatErrorKind, MatFile, Match, OFF, Phase,
    Position, Resignation, Setup, Step, Win,
};

/// The number of warnings that are kept for one file.
const MAX_WARNING_COUNT: usize = 100;

/// How a reader treats entries that break the rules.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Return an error.
    Strict,
    /// Record what the file states, and add a warning.
    Lenient,
}

pub struct MatchBuilder {
    pub file: MatFile,
    pub warnings: Vec<MatError>,
    /// The game number and line of the current entry.
    pub location: (Option<u32>, usize),
    strictness: Strictness,
    /// The last roll was written without its move, so only a result or the end may follow.
    has_unplayed_roll: bool,
}

impl MatchBuilder {
    pub fn new(
        names: BySeat<String>,
        date: Option<Date>,
        setup: Setup,
        strictness: Strictness,
    ) -> Result<Self, MatErrorKind> {
        Ok(Self {
            file: MatFile { date, ..MatFile::new(names, Match::new(setup)?, Vec::new())? },
            warnings: Vec::new(),
            location: (None, 0),
            strictness,
            has_unplayed_roll: false,
        })
    }

    pub fn now(&self) -> Setup {
        *self.file.final_state.now()
    }

    pub fn has_unplayed_roll(&self) -> bool {
        self.has_unplayed_roll
    }

    /// Returns `kind` as an error in strict mode, and records it as a warning in lenient mode.
    pub fn warn_or_reject(&mut self, kind: impl Into<MatErrorKind>) -> Result<(), MatErrorKind> {
        if self.strictness == Strictness::Strict {
            return Err(kind.into());
        }
        if self.warnings.len() < MAX_WARNING_COUNT {
            let (game, line) = self.location;
            self.warnings.push(MatError { game, line, kind: kind.into() });
        }
        Ok(())
    }

    pub fn push(&mut self, event: Event) -> Result<(), MatErrorKind> {
        self.file.final_state.apply(&event)?;
        self.file.events.push(event);
        self.has_unplayed_roll = false;
        Ok(())
    }

    /// Replaces the current position. Before the first event, this changes the initial state.
    pub fn edit(&mut self, setup: Setup) -> Result<(), MatErrorKind> {
        if self.file.events.is_empty() {
            self.file.initial_state = Match::new(setup)?;
            self.file.final_state = self.file.initial_state.clone();
        } else if setup != self.now() {
            self.push(Event::Edited(Box::new(setup)))?;
        }
        Ok(())
    }

    /// Starts any game after the first, at the stated `score`.
    pub fn begin_next_game(&mut self, score: BySeat<u32>) -> Result<(), MatErrorKind> {
        let Setup { phase, score: mut previous_score, .. } = self.now();
        match phase {
            Phase::Ended(_) if previous_score == score => return self.push(Event::NextGame),
            Phase::Ended(result) => {
                self.warn_or_reject(MatErrorKind::Score(previous_score))?;
                previous_score[result.winner] -= result.points;
            }
            _ => self.warn_or_reject(MatErrorKind::Unfinished)?,
        }
        let get_gain = |seat| score[seat].saturating_sub(previous_score[seat]);
        let winner = if get_gain(Seat::First) > 0 { Seat::First } else { Seat::Second };
        self.push(Event::Awarded { winner, points: get_gain(winner) })?;
        self.push(Event::NextGame)?;
        let mut setup = Setup { score, ..self.now() };
        setup.crawford_game &= setup.count_at_match_point() == 1;
        self.edit(setup)
    }

    /// Completes what the previous entries implied, before `seat` rolls or doubles.
    fn prepare_turn(&mut self, seat: Seat) -> Result<(), MatErrorKind> {
        let now = self.now();
        if self.has_unplayed_roll {
            self.warn_or_reject(MatErrorKind::NoMove)?;
            self.push(Event::MovedIllegally(Vec::new()))?;
        } else if now.phase == Phase::Opening && !now.has_initial_checkers() {
            self.edit(Setup { phase: Phase::Roll(seat), ..now })?;
        }
        Ok(())
    }

    /// Records a roll. `seat` decides who opens, if this is the first roll of a game.
    pub fn roll(&mut self, seat: Seat, dice: Dice) -> Result<(), MatErrorKind> {
        self.prepare_turn(seat)?;
        if self.now().is_raccooned() {
            self.push(Event::Took)?;
        }
        match self.now().phase {
            Phase::Opening if dice.is_double() => {
                self.warn_or_reject(Illegal::OpeningTie)?;
                self.edit(Setup { phase: Phase::Move(seat, dice), ..self.now() })
            }
            Phase::Opening => {
                let get_face = |roller| if roller == seat { dice.high() } else { dice.low() };
                self.push(Event::Opened(BySeat::from_fn(get_face)))
            }
            // A position that the file sets up can already include these dice.
            Phase::Move(_, rolled) if rolled == dice => Ok(()),
            _ => self.push(Event::Rolled(dice)),
        }
    }

    /// The seat, position and dice of the play that is due.
    pub fn get_pending_turn(&self) -> Result<(Seat, Position, Dice), MatErrorKind> {
        match self.now().phase {
            Phase::Move(seat, dice) => Ok((seat, self.now().get_position(seat), dice)),
            phase => Err(Illegal::OutOfPhase(phase).into()),
        }
    }

    /// Records that the file gives no move for the roll: a pass, or a turn that was never played.
    pub fn skip_move(&mut self) -> Result<(), MatErrorKind> {
        let (_, position, dice) = self.get_pending_turn()?;
        if position.plays(dice).is_empty() {
            return self.push(Event::Moved(Vec::new()));
        }
        self.has_unplayed_roll = true;
        Ok(())
    }

    /// Records a play in standard notation.
    pub fn play_notation(&mut self, text: &str) -> Result<(), MatErrorKind> {
        let (_, position, dice) = self.get_pending_turn()?;
        let error = match position.parse_play(dice, text) {
            Ok(play) => return self.push(Event::Moved(play.steps().collect())),
            Err(error) => MatErrorKind::Play { text: super::error::truncate_text(text), error },
        };
        let Some(after) = position.apply_notation(text) else { return Err(error) };
        self.warn_or_reject(error)?;
        self.push_play(after)
    }

    /// Records the play that leads to `after`, which has the opponent on roll.
    pub fn play_to_position(&mut self, after: Position) -> Result<(), MatErrorKind> {
        let (_, position, dice) = self.get_pending_turn()?;
        if find_legal_steps(position, dice, after).is_none() {
            self.warn_or_reject(MatErrorKind::IllegalPlay(dice))?;
        }
        self.push_play(after)
    }

    fn push_play(&mut self, after: Position) -> Result<(), MatErrorKind> {
        let (seat, position, dice) = self.get_pending_turn()?;
        let event = (find_legal_steps(position, dice, after).map(Event::Moved))
            .or_else(|| find_forward_steps(position, after).map(Event::MovedIllegally));
        self.push(event.unwrap_or_else(|| {
            let mut setup = Setup { phase: Phase::Roll(seat.other()), ..self.now() };
            setup.set_position(seat.other(), after);
            Event::Edited(Box::new(setup))
        }))
    }

    /// Records a double by `seat`, or the beaver or raccoon that a further double stands for.
    pub fn double(&mut self, seat: Seat) -> Result<(), MatErrorKind> {
        self.prepare_turn(seat)?;
        if self.now().crawford_game {
            self.warn_or_reject(Illegal::Crawford)?;
            self.edit(Setup { crawford_game: false, ..self.now() })?;
        }
        self.push(match self.now().count_pending_doubles() {
            0 => Event::Doubled,
            2 => Event::Raccooned,
            _ => Event::Beavered,
        })
    }

    /// Checks the stated result of a game. If the game is not over, the loser resigned.
    pub fn end_game(
        &mut self,
        winner: Option<Seat>,
        stated_points: u32,
    ) -> Result<(), MatErrorKind> {
        let (now, state) = (self.now(), self.file.final_state.clone());
        let wins_match = |previous_score: u32, points: u32| {
            now.options
                .length
                .points()
                .is_some_and(|length| previous_score.saturating_add(points) >= length)
        };
        // GNU Backgammon writes a gammon's points even where the Jacoby rule cancels them.
        let is_exact = |win: Win| {
            [state.get_win_points(win), now.cube.value * win.multiplier()].contains(&stated_points)
        };
        // Some programs write only as many points as the match needed.
        let is_capped = |win: Win, previous_score| {
            wins_match(previous_score, stated_points.min(state.get_win_points(win)))
        };

        if let Phase::Ended(result) = now.phase {
            if is_exact(result.win)
                || is_capped(result.win, now.score[result.winner] - result.points)
            {
                return Ok(());
            }
            self.warn_or_reject(MatErrorKind::Points(stated_points))?;
            return self.push(Event::Awarded { winner: result.winner, points: stated_points });
        }
        let winner = winner.ok_or(MatErrorKind::NoWinner)?;
        let mut win = (Win::ALL.into_iter().find(|&win| is_exact(win)))
            .or_else(|| Win::ALL.into_iter().find(|&win| is_capped(win, now.score[winner])))
            .filter(|_| now.phase != Phase::Opening);
        if win.is_none() {
            self.warn_or_reject(MatErrorKind::Points(stated_points))?;
            // A forfeit of the match scores as stated. A resignation scores at most a backgammon.
            let is_oversized = stated_points > now.cube.value * Win::Backgammon.multiplier()
                && !wins_match(now.score[winner], stated_points);
            win = (is_oversized && now.phase != Phase::Opening).then_some(Win::Backgammon);
        }
        let Some(win) = win else {
            return self.push(Event::Awarded { winner, points: stated_points });
        };
        self.push(Event::Resigned(Resignation { seat: winner.other(), win }))?;
        self.push(Event::Accepted)
    }
}

/// Finds the legal play, or the legal pass, that leads from `before` to `after`.
fn find_legal_steps(before: Position, dice: Dice, after: Position) -> Option<Vec<Step>> {
    let plays = before.plays(dice);
    let play = plays.iter().find(|play| play.after() == after);
    play.map(|play| play.steps().collect())
        .or((plays.is_empty() && after == before.swapped()).then(Vec::new))
}

/// Finds forward moves, of any distance, that lead from `before` to `after`.
fn find_forward_steps(before: Position, after: Position) -> Option<Vec<Step>> {
    let list_surplus = |side: Checkers, other: Checkers| {
        (OFF..=BAR).rev().flat_map(move |point| {
            iter::repeat_n(point, side.count_on(point).saturating_sub(other.count_on(point)).into())
        })
    };
    let sources = list_surplus(before.mover, after.opponent);
    let (mut position, mut steps) = (before, Vec::new());
    for (from, to) in sources.zip(list_surplus(after.opponent, before.mover)) {
        let (next_position, hit) = position.move_checker(from, to).ok()?;
        steps.push(Step { from, die: from - to, hit });
        position = next_position;
    }
    (position.swapped() == after).then_some(steps)
}

/// Converts the opponent's bar, points 1 to 24 and the mover's bar. On the points, the mover's
/// checkers are positive and the opponent's negative.
pub fn parse_signed_board(counts: [i8; 26]) -> Option<Position> {
    let get_count = |point: u8| counts[usize::from(point)];
    let mover = (1..BAR).map(|point| (point, get_count(point).max(0).unsigned_abs()));
    let opponent = (1..BAR).map(|point| (point, get_count(BAR - point).min(0).unsigned_abs()));
    let mover = Checkers::new(mover.chain([(BAR, get_count(BAR).unsigned_abs())])).ok()?;
    let opponent = Checkers::new(opponent.chain([(BAR, get_count(0).unsigned_abs())])).ok()?;
    Position::new(mover, opponent).ok()
}
