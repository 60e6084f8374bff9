//! Minesweeper Arbiter's `.avf`.
//!
//! A version byte, 4 unused bytes, the level, the mines as one-based (row, column) pairs, a
//! checksum, a text header in brackets, a checksum, 8-byte events, and a trailer of text lines.

use super::{
    ReplayFormatError::{InvalidPart, UnknownEvent},
    mouse::{Button, DEFAULT_CELL_SIZE, MouseAction, MouseEvent, Recording},
    rawvf::parse_millis,
    reader::{Reader, Result},
};
use crate::{Cell, Field, Size};

/// The byte two before the text header, if question marks are on.
const QUESTION_MARKS_ON: u8 = 17;
/// Arbiter's clock starts at one second.
const CLOCK_START_MILLIS: i64 = 1000;

pub fn parse(bytes: &[u8]) -> Result<Recording> {
    let mut reader = Reader(bytes);
    let [.., level] = reader.read_array::<6>()?;
    let (width, height, mine_count) = match level {
        3 => (8, 8, 10),
        4 => (16, 16, 40),
        5 => (30, 16, 99),
        6 => {
            let [width, height] = reader.read_array()?.map(|side| usize::from(side) + 1);
            (width, height, reader.read_u16()?)
        }
        _ => return Err(InvalidPart("level")),
    };
    let size = Size::new(width, height)?;
    let mines = reader.read_cells(mine_count, 1)?.into_iter().map(|Cell { x, y }| Cell::new(y, x));
    let player = bytes.rsplit(|&byte| byte == b'\r').nth(1).unwrap_or_default();
    let mut recording = Recording::new(Field::new(size, mines)?, player);

    // The header looks like `[0|start time|end time|B24T3.61]`. The checksum may contain a `[`.
    let is_header = |window: &[u8]| matches!(window, [_, _, b'[', b'0'..=b'9', b'|']);
    reader.read_bytes(reader.0.windows(5).position(is_header).ok_or(InvalidPart("header"))?)?;
    recording.has_question_marks = reader.read_array::<2>()?[0] == QUESTION_MARKS_ON;
    let header = reader.read_until(b']')?;
    let time =
        header.rsplit(|&byte| byte == b'T').next().and_then(|text| str::from_utf8(text).ok());
    let stated_millis = time.and_then(parse_millis).map(|millis| millis - CLOCK_START_MILLIS);

    // The first event is in the clock's first second, and on the board.
    let max_x_high = ((width * usize::from(DEFAULT_CELL_SIZE)) >> 8).max(1);
    let is_first_event = |window: &[u8]| window[2] == 1 && usize::from(window[1]) <= max_x_high;
    let offset = reader.0.windows(3).position(is_first_event).ok_or(InvalidPart("first event"))?;
    reader.read_bytes(offset)?;
    loop {
        let [code, x_high, seconds_low, x_low, hundredths, y_high, seconds_high, y_low] =
            reader.read_array()?;
        let seconds = i64::from(u16::from_be_bytes([seconds_high, seconds_low]));
        if seconds == 0 {
            break;
        }
        let [x, y] = [[x_high, x_low], [y_high, y_low]].map(i16::from_be_bytes);
        recording.events.push(MouseEvent {
            millis: 1000 * seconds + 10 * i64::from(hundredths) - CLOCK_START_MILLIS,
            position: (x.into(), y.into()),
            action: decode_action(code)?,
        });
    }
    // Some files state a time that is earlier than their last event.
    let end_millis = recording.events.last().map_or(0, |event| event.millis);
    recording.stated_millis =
        stated_millis.filter(|&millis| millis >= end_millis).map(i64::unsigned_abs);
    Ok(recording)
}

fn decode_action(code: u8) -> Result<MouseAction> {
    Ok(match code {
        1 => MouseAction::Move,
        3 => MouseAction::Press(Button::Left),
        5 | 21 => MouseAction::Release(Button::Left),
        9 => MouseAction::Press(Button::Right),
        11 => MouseAction::PressWithShift,
        17 | 145 => MouseAction::Release(Button::Right),
        33 => MouseAction::Press(Button::Middle),
        65 | 193 => MouseAction::Release(Button::Middle),
        _ => return Err(UnknownEvent(code)),
    })
}
