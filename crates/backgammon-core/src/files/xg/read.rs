//! Replays the records of an XG file. Offsets are in bytes from the start of a record.

use alloc::{string::String, vec::Vec};

use game_core::{BySeat, Seat};

use super::{archive, read_i32, read_short_string};
use crate::{
    Cube, Date, Dice, Event, Length, MatError, MatErrorKind, Options, Phase, Position, Setup,
    SetupError, Variant,
    files::builder::{MatchBuilder, Strictness, parse_signed_board},
};

const RECORD_BYTES: usize = 2560;
/// The match length that stands for money play.
const UNLIMITED_LENGTH: i32 = 99_999;

const MATCH_HEADER: u8 = 0;
const GAME_HEADER: u8 = 1;
const CUBE_RECORD: u8 = 2;
const MOVE_RECORD: u8 = 3;
const GAME_FOOTER: u8 = 4;

/// The first format versions with a cube limit, Unicode names and automatic doubles.
const CUBE_LIMIT_VERSION: i32 = 8;
const UNICODE_VERSION: i32 = 24;
const AUTOMATIC_DOUBLE_VERSION: i32 = 26;

type Record = [u8; RECORD_BYTES];

pub fn parse_xg(bytes: &[u8]) -> Result<MatchBuilder, MatError> {
    let contents = archive::extract_records(bytes).ok_or(MatErrorKind::Damaged("XG archive"))?;
    let (records, _) = contents.as_chunks::<RECORD_BYTES>();
    let [match_header, game_header, game_records @ ..] = records else {
        return Err(MatErrorKind::NoGame.into());
    };
    if [match_header, game_header].map(get_record_type) != [MATCH_HEADER, GAME_HEADER] {
        return Err(MatErrorKind::Damaged("XG header").into());
    }
    let version = read_i32(match_header, 552);
    let mut reader = Reader {
        builder: create_builder(match_header, game_header, version)?,
        version,
        cube_factor: 1,
    };
    if is_position_file(game_records) {
        reader.read_position(game_records)?;
        return Ok(reader.builder);
    }
    let mut game_number = 0;
    for record in &records[1..] {
        game_number += u32::from(get_record_type(record) == GAME_HEADER);
        reader.builder.location = (Some(game_number), 0);
        reader.read_record(record, game_number).map_err(|kind| MatError {
            game: Some(game_number),
            line: 0,
            kind,
        })?;
    }
    Ok(reader.builder)
}

/// Whether the records after the headers describe one decision, as those of an `.xgp` file do.
fn is_position_file(records: &[Record]) -> bool {
    let types: Vec<u8> = records.iter().take(3).map(get_record_type).collect();
    matches!(types[..], [CUBE_RECORD] | [MOVE_RECORD] | [CUBE_RECORD, MOVE_RECORD])
}

fn create_builder(
    match_header: &Record,
    game_header: &Record,
    version: i32,
) -> Result<MatchBuilder, MatErrorKind> {
    let mut options = Options {
        length: match read_i32(match_header, 92) {
            UNLIMITED_LENGTH => Length::Unlimited,
            points => Length::from_points(points.try_into().or(Err(SetupError::Length))?),
        },
        variant: match read_i32(match_header, 96) {
            0 => Variant::Standard,
            1 => Variant::Nackgammon,
            2 => return Err(MatErrorKind::Variation("Hypergammon".into())),
            _ => return Err(MatErrorKind::Variation("Longgammon".into())),
        },
        crawford: match_header[100] != 0,
        jacoby: match_header[101] != 0,
        beavers: match_header[102] != 0,
        raccoons: match_header[102] != 0,
        ..Options::default()
    };
    if let (CUBE_LIMIT_VERSION.., exponent @ 1..=16) = (version, read_i32(match_header, 612)) {
        options.set_cube_limit(1 << exponent);
    }
    let setup = Setup {
        score: read_score(game_header)?,
        crawford_game: game_header[20] != 0 && !options.is_money(),
        ..options.without_inapplicable_rules().into()
    };
    let names = BySeat::new((9, 880), (50, 1138)).map(|(ansi_offset, unicode_offset)| {
        let (units, _) = match_header[unicode_offset..][..258].as_chunks();
        let units: Vec<u16> =
            units.iter().copied().map(u16::from_le_bytes).take_while(|&unit| unit != 0).collect();
        if version >= UNICODE_VERSION && !units.is_empty() {
            return String::from_utf16_lossy(&units);
        }
        encoding_rs::WINDOWS_1252
            .decode(read_short_string(&match_header[ansi_offset..][..41]))
            .0
            .into()
    });
    let day_count = match_header[128..].first_chunk().copied().map_or(0.0, f64::from_le_bytes);
    let date = Date::from_day_count(day_count as u16);
    MatchBuilder::new(names, date, setup.normalize_imported()?, Strictness::Lenient)
}

struct Reader {
    builder: MatchBuilder,
    version: i32,
    /// The effect of this game's automatic doubles, which the records' cube values omit.
    cube_factor: u32,
}

impl Reader {
    fn read_position(&mut self, records: &[Record]) -> Result<(), MatErrorKind> {
        let mut setup = self.builder.now();
        for record in records {
            if get_record_type(record) == CUBE_RECORD {
                setup = self.read_cube_state(record)?;
            } else if let Some(dice) = read_dice(record) {
                setup.set_position(Seat::First, read_board(record, 9)?);
                setup.cube = Cube::from_signed_exponent(read_i32(record, 108));
                setup.phase = Phase::Move(read_seat(record, 64), dice);
            }
        }
        self.builder.edit(setup.normalize_imported()?)
    }

    fn read_record(&mut self, record: &Record, game_number: u32) -> Result<(), MatErrorKind> {
        let has_ended = matches!(self.builder.now().phase, Phase::Ended(_));
        match get_record_type(record) {
            GAME_HEADER => {
                let double_count =
                    if self.version >= AUTOMATIC_DOUBLE_VERSION { read_i32(record, 64) } else { 0 };
                self.cube_factor = 1 << double_count.clamp(0, 12);
                if game_number > 1 {
                    self.builder.begin_next_game(read_score(record)?)?;
                }
                Ok(())
            }
            CUBE_RECORD if !has_ended => self.read_cube_record(record),
            MOVE_RECORD if !has_ended => self.read_move_record(record),
            GAME_FOOTER => match u32::try_from(read_i32(record, 28)) {
                Ok(points @ 1..) => self.builder.end_game(Some(read_seat(record, 24)), points),
                _ => Ok(()),
            },
            _ => Ok(()),
        }
    }

    /// Returns the state before the roll that a cube record describes.
    fn read_cube_state(&self, record: &Record) -> Result<Setup, MatErrorKind> {
        let mut cube = Cube::from_signed_exponent(read_i32(record, 32));
        cube.value *= self.cube_factor;
        let mut setup =
            Setup { cube, phase: Phase::Roll(read_seat(record, 12)), ..self.builder.now() };
        setup.set_position(Seat::First, read_board(record, 36)?);
        Ok(setup)
    }

    fn read_cube_record(&mut self, record: &Record) -> Result<(), MatErrorKind> {
        // The record's position differs from ours only where the user edited the match.
        let mut setup = self.read_cube_state(record)?;
        if self.builder.now().phase == Phase::Opening && setup.has_initial_checkers() {
            setup.phase = Phase::Opening;
        }
        self.builder.edit(setup)?;
        if read_i32(record, 16) != 1 {
            return Ok(());
        }
        // The answers to the double, the beaver and the raccoon: drop, take or redouble.
        let mut seat = read_seat(record, 12);
        for offset in [20, 24, 28] {
            self.builder.double(seat)?;
            seat = seat.other();
            match read_i32(record, offset) {
                0 => return self.builder.push(Event::Dropped),
                1 => return self.builder.push(Event::Took),
                2 => {}
                _ => break,
            }
        }
        Ok(())
    }

    fn read_move_record(&mut self, record: &Record) -> Result<(), MatErrorKind> {
        let Some(dice) = read_dice(record) else { return Ok(()) };
        self.builder.roll(read_seat(record, 64), dice)?;
        // The resulting position is from the mover's perspective, and empty if the roll was not played.
        if record[35..61] == [0; 26] {
            return self.builder.skip_move();
        }
        self.builder.play_to_position(read_board(record, 35)?.swapped())
    }
}

fn get_record_type(record: &Record) -> u8 {
    record[8]
}

fn read_seat(record: &Record, offset: usize) -> Seat {
    if read_i32(record, offset) == 1 { Seat::First } else { Seat::Second }
}

fn read_score(game_header: &Record) -> Result<BySeat<u32>, MatErrorKind> {
    let read_points = |offset| {
        u32::try_from(read_i32(game_header, offset)).or(Err(MatErrorKind::Damaged("score")))
    };
    Ok(BySeat::new(read_points(12)?, read_points(16)?))
}

fn read_dice(move_record: &Record) -> Option<Dice> {
    let read_face = |offset| u8::try_from(read_i32(move_record, offset)).ok();
    Dice::new(read_face(100)?, read_face(104)?).ok()
}

fn read_board(record: &Record, offset: usize) -> Result<Position, MatErrorKind> {
    let counts = core::array::from_fn(|index| record[offset + index].cast_signed());
    parse_signed_board(counts).ok_or(MatErrorKind::Damaged("position"))
}
