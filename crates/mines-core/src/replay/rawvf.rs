//! The text format `.rawvf`: `Name: value` lines, `Board:` and its rows, `Events:` and their lines.

use alloc::{borrow::Cow, string::String, vec::Vec};

use super::{
    ReplayFormatError::{HeaderMismatch, InvalidLine, InvalidPart},
    mouse::{Button, DEFAULT_CELL_SIZE, MouseAction, MouseEvent, Recording},
    reader::Result,
};
use crate::{Field, Grid};

/// The maximum number of lines that are read as the header, and as the board.
const MAX_SECTION_LINES: usize = 1000;

pub fn parse(bytes: &[u8]) -> Result<Recording> {
    let text = decode_text(bytes);
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).zip(1..);
    let mut lines = lines.filter(|(line, _)| !line.is_empty());

    // Returns the lines before the line `end`, and whether that was found.
    let mut read_section = |end: &str| {
        let mut section = Vec::new();
        for (line, _) in lines.by_ref().take(MAX_SECTION_LINES) {
            if line.eq_ignore_ascii_case(end) {
                return (section, true);
            }
            section.push(line);
        }
        (section, false)
    };
    let (header, true) = read_section("Board:") else {
        return Err(InvalidPart("line \"Board:\""));
    };
    let get_value = |name: &str| {
        let mut pairs = header.iter().filter_map(|line| line.split_once(':'));
        pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    };
    let is_on = |name| get_value(name).is_some_and(|value| value.eq_ignore_ascii_case("on"));

    let (rows, _) = read_section("Events:");
    let is_mine =
        Grid::parse(rows, |symbol| "*.012345678".contains(symbol).then_some(symbol == '*'))?;
    let size = is_mine.size();
    let field = Field::new(size, size.cells().filter(|&cell| is_mine[cell]))?;
    let counts =
        [("Width", size.width()), ("Height", size.height()), ("Mines", field.mine_count())];
    for (name, actual) in counts {
        let stated = get_value(name).map_or(Ok(actual), str::parse).or(Err(InvalidPart(name)))?;
        if stated != actual {
            return Err(HeaderMismatch { name, stated, actual });
        }
    }

    let player = get_value("Player").filter(|name| !name.contains(char::REPLACEMENT_CHARACTER));
    let mut recording = Recording::new(field, player.unwrap_or_default().as_bytes());
    recording.has_question_marks = is_on("Marks") || is_on("QuestionMarks");
    recording.has_left_click_chords = is_on("SuperClick");
    recording.cell_size = (get_value("SquareSize").map_or(Ok(DEFAULT_CELL_SIZE), str::parse))
        .or(Err(InvalidPart("SquareSize")))?;
    recording.stated_millis =
        get_value("Time").and_then(parse_millis).and_then(|millis| millis.try_into().ok());
    let mut position = (0, 0);
    for (line, line_number) in lines {
        let mut words = line.split_whitespace();
        // Other lines describe changes of the board, which the clicks imply.
        let (Some(time), Some(action)) = (words.next(), words.next().and_then(parse_action)) else {
            continue;
        };
        let millis = parse_millis(time).ok_or(InvalidLine(line_number))?;
        if action != MouseAction::ToggleQuestionMarks {
            position = parse_position(line, recording.cell_size).ok_or(InvalidLine(line_number))?;
        }
        recording.events.push(MouseEvent { millis, position, action });
    }
    Ok(recording)
}

/// Decodes UTF-16 if a byte-order mark says so, as after output redirection in PowerShell.
fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let to_unit = match bytes {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => return String::from_utf8_lossy(bytes),
    };
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(to_unit).collect();
    String::from_utf16_lossy(&units).into()
}

/// Parses seconds, with a decimal point or comma.
pub fn parse_millis(text: &str) -> Option<i64> {
    let seconds: f64 = text.replace(',', ".").parse().ok()?;
    (seconds.abs() < 1e9).then(|| libm::round(1000.0 * seconds) as i64)
}

fn parse_action(word: &str) -> Option<MouseAction> {
    Some(match &<[u8; 2]>::try_from(word.as_bytes()).ok()?.map(|byte| byte.to_ascii_lowercase()) {
        b"mv" => MouseAction::Move,
        b"lc" => MouseAction::Press(Button::Left),
        b"lr" => MouseAction::Release(Button::Left),
        b"rc" => MouseAction::Press(Button::Right),
        b"rr" => MouseAction::Release(Button::Right),
        b"mc" => MouseAction::Press(Button::Middle),
        b"mr" => MouseAction::Release(Button::Middle),
        b"sc" => MouseAction::PressWithShift,
        b"mt" => MouseAction::ToggleQuestionMarks,
        _ => return None,
    })
}

/// Parses the position in `TIME ACTION [COLUMN ROW] (X Y)`. Without pixels, it is the centre of the
/// one-based column and row.
fn parse_position(line: &str, cell_size: u16) -> Option<(i32, i32)> {
    let parse_pair = |text: &str, skip_count: usize| {
        let mut numbers = text.split_whitespace().skip(skip_count).map(str::parse::<i32>);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    };
    match line.split(['(', ')']).nth(1) {
        Some(pixels) => parse_pair(pixels, 0),
        None => {
            let (size, (column, row)) = (i32::from(cell_size), parse_pair(line, 2)?);
            let to_pixels = |index: i32| index.checked_mul(size)?.checked_sub(size - size / 2);
            Some((to_pixels(column)?, to_pixels(row)?))
        }
    }
}
