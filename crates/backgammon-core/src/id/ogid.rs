//! OpenGammon's IDs: `white:black:cube:dice:last actor:state:score:score:length:move:checkers`.
//! Only the first three fields are required.

use alloc::vec::Vec;

use game_core::{BySeat, Seat};

use super::{parse_cube_exponent, parse_field, strip_label};
use crate::{BAR, Checkers, Cube, IdError, Length, OFF, Options, Phase, Setup, SetupError};

const BLACK: Seat = Seat::First;
const WHITE: Seat = Seat::Second;

/// Returns the fields of `token` if it is labelled as an OpenGammon ID or has the form of one.
pub(super) fn find_ogid(token: &str) -> Option<&str> {
    let is_cube = |field: &str| {
        matches!(
            field.as_bytes(),
            [b'N' | b'W' | b'B' | b'D' | b'?', b'0'..=b'9', b'N' | b'O' | b'T' | b'P']
        )
    };
    strip_label(token, "OGID").filter(|fields| !fields.is_empty()).or(token
        .split(':')
        .nth(2)
        .is_some_and(is_cube)
        .then_some(token))
}

pub(super) fn parse_ogid(text: &str, mut options: Options) -> Result<Setup, IdError> {
    let fields: Vec<&str> = text.split(':').take(11).collect();
    let get_field = |index: usize, default| {
        fields.get(index).copied().filter(|field| !field.is_empty()).unwrap_or(default)
    };
    if get_field(10, "15") != "15" {
        return Err(IdError::Field("checker count"));
    }
    let &[owner, _, action] = get_field(2, "").as_bytes() else {
        return Err(IdError::Field("cube"));
    };
    let state = get_field(5, "");
    if action == b'P' || ["G", "M", "RG", "RM", "P"].contains(&state) {
        return Err(SetupError::GameOver.into());
    }
    let last_actor = match get_field(4, "W") {
        "W" => WHITE,
        "B" => BLACK,
        _ => return Err(IdError::Field("turn")),
    };
    let length = get_field(8, "0");
    options.length = match length.split_once('G') {
        Some((_, game_count)) => Length::Games(parse_field(game_count, "game count")?),
        None => {
            Length::from_points(parse_field(length.trim_end_matches(['C', 'L']), "match length")?)
        }
    };
    options.cube = owner != b'D';
    Ok(Setup {
        checkers: BySeat::new(
            parse_side(get_field(1, ""), BLACK)?,
            parse_side(get_field(0, ""), WHITE)?,
        ),
        score: BySeat::new(
            parse_field(get_field(7, "0"), "score")?,
            parse_field(get_field(6, "0"), "score")?,
        ),
        cube: Cube {
            value: parse_cube_exponent(&fields[2][1..2], "cube")?,
            owner: match owner {
                b'W' => Some(WHITE),
                b'B' => Some(BLACK),
                _ => None,
            },
        },
        crawford_game: length.ends_with('C'),
        phase: match get_field(3, "00") {
            "00" if action == b'O' || state == "D" => Phase::Doubled(last_actor),
            "00" => Phase::Roll(last_actor.other()),
            dice => Phase::Move(last_actor.other(), parse_field(dice, "roll")?),
        },
        ..options.into()
    })
}

/// Parses one base-26 digit per checker, in Black's numbering. White's bar is 0.
fn parse_side(digits: &str, seat: Seat) -> Result<Checkers, IdError> {
    let parse_point = |digit: char| {
        let value = digit.to_digit(26)? as u8;
        Some((if seat == BLACK { value } else { BAR - value }, 1))
            .filter(|&(point, _)| point != OFF)
    };
    let stacks: Option<Vec<_>> = digits.chars().map(parse_point).collect();
    Ok(Checkers::new(stacks.ok_or(IdError::Field("board"))?)?)
}
