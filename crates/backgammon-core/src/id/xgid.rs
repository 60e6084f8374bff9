//! eXtreme Gammon's IDs: `board:cube:owner:turn:dice:score:score:rules:length:cube limit`.

use alloc::{format, string::String, vec::Vec};

use game_core::{BySeat, Seat};

use super::{parse_cube_exponent, parse_field, strip_label};
use crate::{BAR, Checkers, Cube, IdError, Length, Options, Phase, Setup};

const JACOBY: u8 = 1;
const BEAVERS: u8 = 2;
const BOARD_LENGTH: usize = 26;
/// eXtreme Gammon's default cube limit, written for a match that sets none.
const DEFAULT_CUBE_LIMIT: u32 = 1024;

/// Returns the fields of `token` if it is labelled as an XGID or has the form of one.
pub(super) fn find_xgid(token: &str) -> Option<&str> {
    let is_board = |field: &str| field.len() == BOARD_LENGTH && field.contains('-');
    strip_label(token, "XGID")
        .filter(|fields| !fields.is_empty())
        .or(token.split_once(':').is_some_and(|(board, _)| is_board(board)).then_some(token))
}

pub(super) fn parse_xgid(text: &str, mut options: Options) -> Result<Setup, IdError> {
    let fields: Vec<&str> = text.split(':').collect();
    let ([board, cube, owner, turn, dice, first, second, rules, length]
    | [board, cube, owner, turn, dice, first, second, rules, length, _]) = fields[..]
    else {
        return Err(IdError::XgidFields(fields.len()));
    };
    let parse_seat = |text, name| match text {
        "1" => Ok(Some(Seat::First)),
        "-1" => Ok(Some(Seat::Second)),
        "0" => Ok(None),
        _ => Err(IdError::Field(name)),
    };
    let on_roll = parse_seat(turn, "turn")?.unwrap_or(Seat::First);
    let rules: u8 = parse_field(rules, "Crawford or Jacoby field")?;
    options.length = Length::from_points(parse_field(length, "match length")?);
    if options.is_money() {
        (options.jacoby, options.beavers) = (rules & JACOBY != 0, rules & BEAVERS != 0);
    }
    if let Some(limit) = fields.get(9) {
        options.set_cube_limit(parse_cube_exponent(limit, "cube limit")?);
    }
    let mut cube =
        Cube { value: parse_cube_exponent(cube, "cube")?, owner: parse_seat(owner, "cube owner")? };
    let dice = dice.to_ascii_uppercase();
    // After a beaver or a raccoon, the cube fields still hold the state before the double.
    if dice.starts_with(['B', 'R']) {
        cube = Cube { value: 4 * cube.value, owner: Some(on_roll.other()) };
    }
    Ok(Setup {
        options,
        checkers: parse_board(board)?,
        score: BySeat::new(parse_field(first, "score")?, parse_field(second, "score")?),
        cube,
        crawford_game: !options.is_money() && rules == 1,
        phase: match &*dice {
            "00" | "B" | "BB" => Phase::Roll(on_roll),
            "D" | "DD" | "R" | "RR" => Phase::Doubled(on_roll),
            _ => Phase::Move(on_roll, parse_field(&dice, "roll")?),
        },
        resignation: None,
        is_beavered: dice.starts_with('B'),
    })
}

/// Parses one letter per point in the first seat's numbering: upper case counts its checkers and
/// lower case the other's, whose bar comes first.
pub(crate) fn parse_board(board: &str) -> Result<BySeat<Checkers>, IdError> {
    let mut counts = BySeat::new([0; 26], [0; 26]);
    if board.len() != BOARD_LENGTH {
        return Err(IdError::Field("board"));
    }
    for (index, letter) in board.bytes().enumerate() {
        match letter {
            b'-' => {}
            b'A'..=b'Z' if index > 0 => counts.first[index] = letter - b'A' + 1,
            b'a'..=b'z' if index < 25 => counts.second[25 - index] = letter - b'a' + 1,
            _ => return Err(IdError::Field("board")),
        }
    }
    Ok(BySeat::new(counts.first.try_into()?, counts.second.try_into()?))
}

impl Setup {
    pub(crate) fn format_xgid_board(&self) -> String {
        let BySeat { first, second } = self.checkers;
        let letter = |point: u8| match (first.count_on(point), second.count_on(BAR - point)) {
            (count @ 1.., _) if point > 0 => char::from(b'A' + count - 1),
            (_, count @ 1..) if point < BAR => char::from(b'a' + count - 1),
            _ => '-',
        };
        (0..=BAR).map(letter).collect()
    }

    /// The XGID, with its `XGID=` label. It cannot hold an offer to resign.
    pub fn xgid(&self) -> String {
        let sign = |seat| if seat == Seat::First { 1 } else { -1 };
        let dice = match self.phase {
            Phase::Move(_, dice) => format!("{}{}", dice.high(), dice.low()),
            _ => ["00", "D", "B", "R"][self.count_pending_doubles() as usize].into(),
        };
        let cube = self.get_cube_before_offers();
        let cube_limit = match self.options.cube_limit {
            _ if !self.options.cube => 1,
            Some(limit) => limit,
            None if self.cube.value < DEFAULT_CUBE_LIMIT => DEFAULT_CUBE_LIMIT,
            None => self.options.max_cube(),
        };
        let rules = u8::from(self.crawford_game)
            | (u8::from(self.options.uses_jacoby()) * JACOBY)
            | (u8::from(self.options.uses_beavers()) * BEAVERS);
        format!(
            "XGID={}:{}:{}:{}:{dice}:{}:{}:{rules}:{}:{}",
            self.format_xgid_board(),
            cube.value.trailing_zeros(),
            cube.owner.map_or(0, sign),
            sign(self.id_seat()),
            self.score.first,
            self.score.second,
            self.options.length.points().unwrap_or(0),
            cube_limit.trailing_zeros(),
        )
    }
}
