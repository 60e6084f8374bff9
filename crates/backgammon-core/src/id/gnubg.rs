//! GNU Backgammon's position and match IDs, as its manual describes them.

use alloc::{format, string::String};
use core::{fmt, str::FromStr};

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use game_core::{BySeat, Seat};

use crate::{
    BAR, Checkers, Cube, Dice, Ending, IdError, Length, MAX_LENGTH, Options, Phase, Position,
    PositionError, Resignation, Setup, SetupError, Win,
};

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

const POSITION_BYTES: usize = 10;
const MATCH_BYTES: usize = 9;
const MATCH_BITS: u32 = 67;

/// GNU Backgammon's player 0 is at the top of the board.
const PLAYERS: [Seat; 2] = [Seat::Second, Seat::First];

/// Fields packed from the lowest bit up.
#[derive(Default)]
struct BitKey {
    bits: u128,
    bit_count: u32,
}

impl BitKey {
    fn decode(text: &str, byte_count: usize) -> Option<Self> {
        let mut buffer = [0; 16];
        (BASE64.decode_slice(text, &mut buffer) == Ok(byte_count))
            .then(|| Self { bits: u128::from_le_bytes(buffer), bit_count: 0 })
    }

    fn encode(&self, byte_count: usize) -> String {
        BASE64.encode(&self.bits.to_le_bytes()[..byte_count])
    }

    fn write_bits(&mut self, width: u32, value: impl Into<u128>) {
        self.bits |= value.into() << self.bit_count;
        self.bit_count += width;
    }

    fn read_bits(&mut self, width: u32) -> u16 {
        let value = self.bits & ((1 << width) - 1);
        self.bits >>= width;
        value as u16
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut key = BitKey::default();
        for side in [self.opponent, self.mover] {
            for count in (1..=BAR).map(|point| side.count_on(point)) {
                key.write_bits(u32::from(count) + 1, (1_u32 << count) - 1);
            }
        }
        f.pad(&key.encode(POSITION_BYTES))
    }
}

impl FromStr for Position {
    type Err = IdError;

    fn from_str(text: &str) -> Result<Self, IdError> {
        let mut key = BitKey::decode(text.trim(), POSITION_BYTES).ok_or(IdError::PositionId)?;
        let mut read_side = || {
            Checkers::new((1..=BAR).map(|point| {
                let count = key.bits.trailing_ones();
                key.bits >>= count + 1;
                (point, count as u8)
            }))
        };
        let (opponent, mover) = (read_side()?, read_side()?);
        if key.bits != 0 {
            return Err(PositionError::TooManyCheckers.into());
        }
        Ok(Position::new(mover, opponent)?)
    }
}

#[cfg(feature = "serde")]
impl TryFrom<String> for Position {
    type Error = IdError;

    fn try_from(text: String) -> Result<Self, IdError> {
        text.parse()
    }
}

#[cfg(feature = "serde")]
impl From<Position> for String {
    fn from(position: Position) -> Self {
        format!("{position}")
    }
}

/// Whether `token` has the form of a match ID. Its unused high bits are zero, which excludes
/// ordinary words of 12 letters.
fn is_match_id(token: &str) -> bool {
    BitKey::decode(token, MATCH_BYTES).is_some_and(|key| key.bits >> MATCH_BITS == 0)
}

/// Finds a position ID in `text`, and the match ID that goes with it. Labels may be in any language.
pub(super) fn find_ids(text: &str) -> Result<(Position, Option<&str>), IdError> {
    let split_tokens =
        |text| str::split(text, |c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c));
    let mut candidates = split_tokens(text).filter(|token| token.len() == 14);
    let valid_id = candidates.clone().find(|token| token.parse::<Position>().is_ok());
    // Among other text, a word of 14 letters is not reported as a damaged ID.
    let is_id_expected = split_tokens(text).any(is_match_id) || text.trim().len() == 14;
    let position_id =
        valid_id.or(candidates.next().filter(|_| is_id_expected)).ok_or(IdError::Missing)?;
    let (before, after) = text.split_once(position_id).ok_or(IdError::Missing)?;
    let match_id =
        split_tokens(after).chain(split_tokens(before).rev()).find(|token| is_match_id(token));

    // A board that GNU Backgammon prints has "label: ID" on two consecutive lines.
    let has_second_label = before.trim_end().ends_with([':', '：'])
        && (after.lines().nth(1).and_then(|line| line.rsplit_once([':', '：'])))
            .is_some_and(|(label, _)| label.contains("ID") || before.contains("GNU Backgammon"));
    let follows_colon =
        after.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace()));
    if match_id.is_none() && (has_second_label || follows_colon) {
        return Err(IdError::MatchId);
    }
    Ok((position_id.parse()?, match_id))
}

pub(super) fn parse_gnubg_id(
    position: Position,
    match_id: Option<&str>,
    options: Options,
) -> Result<Setup, IdError> {
    let mut setup = Setup { phase: Phase::Roll(Seat::First), ..options.into() };
    if let Some(id) = match_id {
        read_match_key(BitKey::decode(id, MATCH_BYTES).ok_or(IdError::MatchId)?, &mut setup)?;
    }
    setup.set_position(setup.id_seat(), position);
    Ok(setup)
}

fn read_match_key(mut key: BitKey, setup: &mut Setup) -> Result<(), IdError> {
    let player = |number: u16| PLAYERS.get(usize::from(number)).copied();
    setup.cube = Cube { value: 1 << key.read_bits(4), owner: player(key.read_bits(2)) };
    let on_roll = PLAYERS[usize::from(key.read_bits(1))];
    setup.crawford_game = key.read_bits(1) == 1;
    if key.read_bits(3) > 1 {
        return Err(SetupError::GameOver.into());
    }
    let to_act = PLAYERS[usize::from(key.read_bits(1))];
    let doubled = key.read_bits(1) == 1;
    let resigned = key.read_bits(2).checked_sub(1).map(|kind| Win::ALL[usize::from(kind)]);
    setup.resignation = resigned.map(|win| Resignation { seat: to_act.other(), win });
    setup.phase = match (key.read_bits(3) as u8, key.read_bits(3) as u8) {
        // A beaver is a second double, made while the first is taken.
        (0, 0)
            if doubled
                && (to_act == on_roll && resigned.is_none())
                && setup.cube.owner == Some(on_roll.other()) =>
        {
            setup.cube.value *= 2;
            setup.is_beavered = true;
            Phase::Roll(on_roll)
        }
        (0, 0) if doubled => Phase::Doubled(on_roll),
        (0, 0) => Phase::Roll(on_roll),
        (one, other) => {
            Phase::Move(on_roll, Dice::new(one, other).or(Err(IdError::Field("roll")))?)
        }
    };
    setup.options.length = Length::from_points(key.read_bits(15));
    for seat in PLAYERS {
        setup.score[seat] = key.read_bits(15).into();
    }
    // The manual ends here, but GNU Backgammon 1.07 sets one more bit when the Jacoby rule is off.
    if setup.options.is_money() {
        setup.options.jacoby = key.read_bits(1) == 0;
    }
    Ok(())
}

impl Setup {
    /// The GNU Backgammon position ID.
    pub fn position_id(&self) -> String {
        format!("{}", self.get_position(self.id_seat()))
    }

    /// The GNU Backgammon match ID: the cube, the dice, the turn and the score.
    pub fn match_id(&self) -> String {
        let player = |seat: Seat| u8::from(seat == PLAYERS[1]);
        let doubled = matches!(self.phase, Phase::Doubled(_));
        let to_act = match self.resignation {
            Some(offer) => offer.seat.other(),
            None if doubled => self.id_seat().other(),
            None => self.id_seat(),
        };
        let is_beavered = self.is_beavered && self.resignation.is_none();
        let state: u8 = match self.phase {
            Phase::Ended(result) => match result.ending {
                Ending::BorneOff => 2,
                Ending::Resigned | Ending::Awarded => 3,
                Ending::Dropped => 4,
            },
            _ => 1,
        };
        let faces = if let Phase::Move(_, dice) = self.phase { dice.into() } else { [0, 0] };
        let capped = |number: u32| number.min(MAX_LENGTH.into());
        let score: BySeat<u32> = self.score.map(capped);

        let mut key = BitKey::default();
        key.write_bits(4, (self.cube.value >> u8::from(is_beavered)).trailing_zeros().min(15));
        key.write_bits(2, self.cube.owner.map_or(3, player));
        key.write_bits(1, player(self.id_seat()));
        key.write_bits(1, self.crawford_game);
        key.write_bits(3, state);
        key.write_bits(1, player(to_act));
        key.write_bits(1, doubled || is_beavered);
        key.write_bits(2, self.resignation.map_or(0, |offer| offer.win.multiplier()));
        faces.into_iter().for_each(|face| key.write_bits(3, face));
        key.write_bits(15, capped(self.options.length.points().unwrap_or(0)));
        PLAYERS.into_iter().for_each(|seat| key.write_bits(15, score[seat]));
        key.write_bits(1, !self.options.uses_jacoby());
        key.encode(MATCH_BYTES)
    }

    /// Both IDs, as `position:match`, which is what GNU Backgammon copies and pastes.
    pub fn gnubg_id(&self) -> String {
        format!("{}:{}", self.position_id(), self.match_id())
    }
}
