//! Minesweeper Clone's `.mvf`.
//!
//! Each event is a snapshot of the buttons, the position and the time. From version 0.97, the bits
//! of an event are permuted by a key that is stored before the events.

use alloc::{string::String, vec::Vec};

use libm::{cos, round, sin, sqrt};

use super::{
    ReplayFormatError::{InvalidPart, Truncated, UnsupportedVersion},
    mouse::{Button, MouseAction, MouseEvent, Recording},
    reader::{Reader, Result},
};

const SIGNATURE: &[u8] = b"\x11Minesweeper Clone";

/// The differences between the versions with permuted events.
struct Encoding {
    /// The bytes of statistics between the time and the question mark setting.
    statistics_bytes: usize,
    event_bytes: usize,
    coordinate_bits: u32,
    /// The position of the board's corner on both axes.
    origin: i32,
    decode_millis: fn(u64) -> u64,
}

const VERSION_0_97: Encoding = Encoding {
    statistics_bytes: 10,
    event_bytes: 5,
    coordinate_bits: 9,
    origin: 0,
    decode_millis: |bits| 10 * (bits & 0x7f) + 1000 * (bits >> 7 & 0x3ff),
};
const VERSION_2006: Encoding = Encoding {
    statistics_bytes: 0,
    event_bytes: 6,
    coordinate_bits: 11,
    origin: 32,
    decode_millis: |bits| bits & 0x3f_ffff,
};

/// The state of the mouse at one time.
#[derive(Clone, Copy, Default)]
struct Snapshot {
    millis: i64,
    position: (i32, i32),
    /// The left, right and middle buttons.
    is_down: [bool; 3],
}

pub fn parse(bytes: &[u8]) -> Result<Recording> {
    let (body_offset, encoding) = if bytes.starts_with(SIGNATURE) {
        // The last year of the copyright notice identifies the version.
        match bytes.get(24..28).ok_or(Truncated)? {
            [.., b'5' | b'8'] => (74, VERSION_0_97),
            [.., b'6' | b'7'] => (71, VERSION_2006),
            year => return Err(UnsupportedVersion(String::from_utf8_lossy(year).into())),
        }
    } else if bytes.starts_with(&[0, 0]) {
        (7, VERSION_0_97)
    } else {
        return parse_headerless(bytes);
    };
    let mut reader = Reader(bytes);
    // The date (7 bytes), the level, the mode and the time (3 bytes) precede the statistics.
    reader.read_bytes(body_offset + 12 + encoding.statistics_bytes)?;
    let has_question_marks = reader.read_u8()? != 0;
    let field = reader.read_field(1)?;
    let mut recording = Recording::new(field, reader.read_short_string()?);
    recording.has_question_marks = has_question_marks;

    let bit_order = compute_bit_order(reader.read_u16()?, encoding.event_bytes);
    let event_count = reader.read_u24()? as usize;
    let events = reader.read_bytes(event_count * encoding.event_bytes)?;
    let decode = |event: &[u8]| {
        let get_bit = |source: usize| u64::from(event[source / 8] >> (source % 8) & 1);
        let bits = bit_order.iter().rev().fold(0, |bits, &source| bits << 1 | get_bit(source));
        let width = encoding.coordinate_bits;
        let get_coordinate = |shift| (bits >> shift & ((1 << width) - 1)) as i32 - encoding.origin;
        Snapshot {
            millis: (encoding.decode_millis)(bits >> (3 + 2 * width)) as i64,
            position: (get_coordinate(3 + width), get_coordinate(3)),
            is_down: [4, 1, 2].map(|mask| bits & mask != 0),
        }
    };
    recording.events = to_events(events.chunks(encoding.event_bytes).map(decode));
    Ok(recording)
}

/// Returns the stored index of each bit of an event. `key` gives a decimal digit to every index,
/// and the indices are sorted by it.
fn compute_bit_order(key: u16, event_bytes: usize) -> Vec<usize> {
    let (a, b) = (sqrt(key.into()), sqrt(f64::from(key) + 1000.0));
    let (c, d) = (sqrt(a + 1000.0), sqrt(b + 1000.0));
    let values = [cos(c + 1000.0), sin(sqrt(b)), cos(c), sin(sqrt(a) + 1000.0), cos(d), sin(d)];
    let decimals = values.map(|value| round(value.abs() * 1e8) as u32);
    let mut order: Vec<_> = (0..8 * event_bytes).collect();
    order.sort_by_key(|&index| decimals[index / 8] / 10_u32.pow(7 - index as u32 % 8) % 10);
    order
}

/// Parses versions up to 0.96: the board, 8-byte events, and a trailer that starts with the time.
fn parse_headerless(bytes: &[u8]) -> Result<Recording> {
    if !matches!(bytes, [8, 8, ..] | [16, 16, ..] | [30, 16, ..]) {
        return Err(InvalidPart("signature"));
    }
    let mut reader = Reader(bytes);
    let field = reader.read_field(0)?;
    let [question_marks, _] = reader.read_array()?;

    // From 0.76 the trailer has a 100-byte name. From 0.8 its 10 decimal digits are 22 bytes.
    let from_end = |offset: usize| bytes.len().checked_sub(offset).map(|index| bytes[index]);
    let is_digit = |offset| from_end(offset).is_some_and(|byte| byte.is_ascii_digit());
    let (name_bytes, checksum_bytes) = match [11, 12, 13].map(from_end) {
        _ if !is_digit(1) && !is_digit(22) => (100, 22),
        [Some(b' '), Some(b' '), Some(b' ')] => (100, 10),
        _ => (0, 10),
    };
    let events_len =
        reader.0.len().checked_sub(3 + name_bytes + checksum_bytes).ok_or(Truncated)?;
    let events = reader.read_bytes(events_len)?;
    let end_millis = 1000 * i64::from(reader.read_u16()?) + 10 * i64::from(reader.read_u8()?);
    let mut recording = Recording::new(field, reader.read_bytes(name_bytes)?);
    recording.has_question_marks = question_marks != 0;

    let mut snapshots: Vec<Snapshot> = Vec::new();
    for &[seconds, hundredths, buttons, x_high, x_low, y_high, y_low, _] in events.as_chunks().0 {
        let millis = 1000 * i64::from(seconds) + 10 * i64::from(hundredths);
        // Padding follows the last event.
        if millis > end_millis || snapshots.last().is_some_and(|last| millis < last.millis) {
            break;
        }
        let [x, y] = [[x_high, x_low], [y_high, y_low]].map(i16::from_be_bytes);
        let is_down = [1, 4, 2].map(|mask| buttons & mask != 0);
        snapshots.push(Snapshot { millis, position: (x.into(), y.into()), is_down });
    }
    // The release that ends the game is not stored.
    let position = snapshots.last().ok_or(InvalidPart("first event"))?.position;
    snapshots.push(Snapshot { millis: end_millis, position, is_down: [false; 3] });
    recording.events = to_events(snapshots.into_iter());
    Ok(recording)
}

/// Converts each snapshot to a move, then the presses and the releases since the previous one.
fn to_events(snapshots: impl Iterator<Item = Snapshot>) -> Vec<MouseEvent> {
    const BUTTONS: [Button; 3] = [Button::Left, Button::Right, Button::Middle];
    let (mut events, mut was_down) = (Vec::new(), [false; 3]);
    for Snapshot { millis, position, is_down } in snapshots {
        let changed_to = |state: bool| {
            let indices = (0..3).filter(move |&i| is_down[i] == state && was_down[i] != state);
            indices.map(|index| BUTTONS[index])
        };
        let actions = (core::iter::once(MouseAction::Move))
            .chain(changed_to(true).map(MouseAction::Press))
            .chain(changed_to(false).map(MouseAction::Release));
        events.extend(actions.map(|action| MouseEvent { millis, position, action }));
        was_down = is_down;
    }
    events
}
