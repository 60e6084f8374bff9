//! Standard move notation, such as `bar/20* 8/5(2)`.

use alloc::{string::String, vec::Vec};
use core::{cmp::Reverse, fmt};

use crate::{BAR, Dice, OFF, Play, Position, Step, generate::iter_points};

/// The reason that a text is not a legal play.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    /// This token is not a move.
    #[error("{0:?} is not a move such as 13/8, bar/20* or 6/off(2)")]
    Syntax(String),
    /// A checker moves from an empty point.
    #[error("there is no checker to move from {}", PointLabel(*.0))]
    NoChecker(u8),
    /// A checker lands on a point that the opponent holds.
    #[error("point {0} is blocked")]
    Blocked(u8),
    /// A hit is marked where there is no blot.
    #[error("there is no checker to hit on point {0}")]
    NoBlot(u8),
    /// No legal play of the roll has that effect.
    #[error("it is not a complete legal play of {0}")]
    Illegal(Dice),
    /// Both routes hit, and the text does not say which is meant.
    #[error("both routes hit, so the intermediate point must be written")]
    Ambiguous,
}

struct PointLabel(u8);

impl fmt::Display for PointLabel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            OFF => f.write_str("off"),
            BAR => f.write_str("bar"),
            point => write!(f, "{point}"),
        }
    }
}

fn parse_point(text: &str) -> Option<u8> {
    let matches_any = |names: [&str; 2]| names.iter().any(|name| name.eq_ignore_ascii_case(text));
    match text {
        _ if matches_any(["bar", "b"]) => Some(BAR),
        _ if matches_any(["off", "o"]) => Some(OFF),
        _ => text.parse().ok().filter(|&point| point <= BAR),
    }
}

/// Displays steps in standard notation, as a [`Play`] does.
#[derive(Clone, Copy, Debug)]
pub struct Notation<'a>(pub &'a [Step]);

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Notation(&self.steps().collect::<Vec<_>>()).fmt(f)
    }
}

impl fmt::Display for Notation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        self.write_moves(&mut text)?;
        f.pad(&text)
    }
}

impl Notation<'_> {
    fn write_moves(&self, f: &mut impl fmt::Write) -> fmt::Result {
        let mut steps = self.0.to_vec();
        steps.sort_by_key(|step| Reverse((step.from, step.to())));
        let mut unmarked_hits: Vec<u8> =
            steps.iter().filter(|step| step.hit).map(|step| step.to()).collect();

        // One checker's steps are merged; an intermediate point is written only for a hit.
        let mut paths = Vec::<Vec<u8>>::new();
        for step in steps {
            match paths.iter_mut().find(|stops| stops.last() == Some(&step.from)) {
                Some(stops) => {
                    stops.pop_if(|stop| !unmarked_hits.contains(stop));
                    stops.push(step.to());
                }
                None => paths.push(alloc::vec![step.from, step.to()]),
            }
        }
        paths.sort_by(|one, other| other.cmp(one));

        for (index, equal_paths) in paths.chunk_by(|one, other| one == other).enumerate() {
            write!(f, "{}{}", if index > 0 { " " } else { "" }, PointLabel(equal_paths[0][0]))?;
            for &stop in &equal_paths[0][1..] {
                write!(
                    f,
                    "/{}{}",
                    PointLabel(stop),
                    if unmarked_hits.contains(&stop) { "*" } else { "" }
                )?;
                unmarked_hits.retain(|&point| point != stop);
            }
            if equal_paths.len() > 1 {
                write!(f, "({})", equal_paths.len())?;
            }
        }
        Ok(())
    }
}

/// The effect of a play, as stated by its notation.
#[derive(Default)]
struct PlayEffect {
    /// The change in the number of the mover's checkers on each point.
    change: [i32; 26],
    /// A bit for each point on which it hits.
    hits: u32,
}

impl PlayEffect {
    fn add_move(&mut self, token: &str, position: Position) -> Result<(), NotationError> {
        let syntax_error = || NotationError::Syntax(token.chars().take(40).collect());
        let (path, count) = match token.split_once('(') {
            Some((path, rest)) => match rest.trim_end_matches('*').as_bytes() {
                [digit @ b'1'..=b'4', b')'] => (path, i32::from(digit - b'0')),
                _ => return Err(syntax_error()),
            },
            None => (token, 1),
        };
        let (start, stops) = path.split_once('/').ok_or_else(syntax_error)?;
        let mut from = parse_point(start).ok_or_else(syntax_error)?;
        for stop in stops.split('/') {
            let to = parse_point(stop.trim_end_matches('*'))
                .filter(|&to| to < from)
                .ok_or_else(syntax_error)?;
            match position.opponent.count_on(BAR - to) {
                _ if to == OFF => {}
                0 if stop.ends_with('*') => return Err(NotationError::NoBlot(to)),
                0 => {}
                1 => self.hits |= 1 << to,
                _ => return Err(NotationError::Blocked(to)),
            }
            self.change[usize::from(from)] -= count;
            self.change[usize::from(to)] += count;
            from = to;
        }
        Ok(())
    }
}

fn split_moves(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|token| !token.is_empty())
}

impl Position {
    /// Applies the moves in `text` as written, whatever the dice. The result has the opponent on
    /// roll. Returns `None` if `text` is malformed or does not lead to a valid position.
    pub(crate) fn apply_notation(self, text: &str) -> Option<Position> {
        let mut effect = PlayEffect::default();
        for token in split_moves(&text.replace('*', "")) {
            effect.add_move(token, self).ok()?;
        }
        let (mut mover, mut opponent) =
            (<[u8; 26]>::from(self.mover), <[u8; 26]>::from(self.opponent));
        for (count, change) in mover.iter_mut().zip(effect.change) {
            *count = (i32::from(*count) + change).try_into().ok()?;
        }
        for point in iter_points(effect.hits) {
            opponent[usize::from(BAR - point)] -= 1;
            opponent[usize::from(BAR)] += 1;
        }
        Position::new(opponent.try_into().ok()?, mover.try_into().ok()?).ok()
    }

    /// Parses a play in standard notation. An empty text is a turn that passes.
    ///
    /// `bar/20` and `25/20`, `6/off` and `6/0`, `8/5(2)`, `24/18*/13` and `24/13` are all read, in
    /// any order and letter case. The `*` is optional. A move that names no intermediate point takes
    /// the route that does not hit, if there is one.
    ///
    /// # Errors
    /// If the text is not a complete legal play of `dice`.
    pub fn parse_play(self, dice: Dice, text: &str) -> Result<Play, NotationError> {
        let mut effect = PlayEffect::default();
        for (index, token) in split_moves(text).enumerate() {
            effect.add_move(token, self)?;
            if index == 4 {
                return Err(NotationError::Illegal(dice));
            }
        }
        let count_after =
            |point: u8| i32::from(self.mover.count_on(point)) + effect.change[usize::from(point)];
        if let Some(point) = (OFF..=BAR).rev().find(|&point| count_after(point) < 0) {
            return Err(NotationError::NoChecker(point));
        }

        let mut plays = self.plays(dice);
        if plays.is_empty() {
            plays.push(Play::pass(self));
        }
        let get_hit_mask = |play: &Play| {
            play.steps().fold(0, |hits, step| hits | u32::from(step.hit) << step.to())
        };
        plays.retain(|play| {
            (OFF..=BAR)
                .all(|point| i32::from(play.after().opponent.count_on(point)) == count_after(point))
                && get_hit_mask(play) & effect.hits == effect.hits
        });
        match (plays.iter().find(|play| get_hit_mask(play) == effect.hits), &plays[..]) {
            (Some(play), _) | (None, [play]) => Ok(*play),
            (None, []) => Err(NotationError::Illegal(dice)),
            (None, _) => Err(NotationError::Ambiguous),
        }
    }
}
