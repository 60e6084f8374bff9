//! Viennasweeper's `.rmv`: a table of section lengths, and then the sections.

use alloc::string::ToString;

use super::{
    ReplayFormatError::{InvalidPart, UnknownEvent, UnsupportedVersion},
    mouse::{MouseAction, MouseEvent, Recording},
    reader::{Reader, Result},
};

/// In version 1, positions are relative to the window, in which the board starts here.
const VERSION_1_ORIGIN: (i32, i32) = (12, 56);

pub fn parse(bytes: &[u8]) -> Result<Recording> {
    let mut reader = Reader(bytes.strip_prefix(b"*rmv").ok_or(InvalidPart("signature"))?);
    let version = reader.read_u16()?;
    if !(1..=2).contains(&version) {
        return Err(UnsupportedVersion(version.to_string()));
    }
    // The program's ID and version (from version 2), and the file's length.
    reader.read_bytes(if version == 1 { 4 } else { 6 })?;
    // Version 1 starts with a result string, and version 2 ends with extension properties.
    let mut lengths = Reader(reader.read_bytes(12)?);
    reader.read_bytes(6)?;
    let mut read_section = || reader.read_bytes(lengths.read_u16()?.into()).map(Reader);
    if version == 1 {
        read_section()?;
    }
    let (_program, mut player, mut board) = (read_section()?, read_section()?, read_section()?);
    let (mut flags, properties) = (read_section()?, read_section()?);
    if version == 2 {
        read_section()?;
    }

    let name = if player.read_u16()? > 0 { player.read_short_string()? } else { &[] };
    let _timestamp = board.read_u32()?;
    let mut recording = Recording::new(board.read_field(0)?, name);
    recording.has_question_marks = properties.0.first() == Some(&1);
    if version == 2 {
        recording.cell_size = (*properties.0.get(6).ok_or(InvalidPart("cell size"))?).into();
    }
    let flag_count = flags.read_u16().unwrap_or(0);
    let to_pixels = |coordinate: u8| i32::from(coordinate) * i32::from(recording.cell_size);
    recording.events.extend(flags.read_cells(flag_count, 0)?.iter().map(|cell| MouseEvent {
        millis: 0,
        position: (to_pixels(cell.x), to_pixels(cell.y)),
        action: MouseAction::PlaceFlag,
    }));
    read_events(reader, version, &mut recording)?;
    Ok(recording)
}

fn read_events(mut reader: Reader, version: u16, recording: &mut Recording) -> Result<()> {
    let origin = if version == 1 { VERSION_1_ORIGIN } else { (0, 0) };
    let mut event = MouseEvent { millis: 0, position: (0, 0), action: MouseAction::Move };
    loop {
        let code = reader.read_u8()?;
        match (code, MouseAction::from_code(code)) {
            (_, Some(action)) => {
                let (millis, _button_state) = (reader.read_u24()?.into(), reader.read_u8()?);
                let (x, y) = (i32::from(reader.read_i16()?), i32::from(reader.read_i16()?));
                event = MouseEvent { millis, position: (x - origin.0, y - origin.1), action };
                recording.events.push(event);
            }
            // A relative move: a time step, and two signed 4-bit offsets.
            (28, _) if version == 2 => {
                let [step, offsets] = reader.read_array()?;
                event.millis += i64::from(step);
                event.position.0 += i32::from(offsets.cast_signed() >> 4);
                event.position.1 += i32::from((offsets << 4).cast_signed() >> 4);
                event.action = MouseAction::Move;
                recording.events.push(event);
            }
            // A change of timestamp, and changes of a cell, which the clicks imply.
            (0, _) if version == 1 => _ = reader.read_bytes(4)?,
            (9..=14 | 18..=27, _) => _ = reader.read_bytes(2)?,
            // A loss, a win, or another end.
            (15..=17, _) => {
                recording.stated_millis = Some(event.millis.unsigned_abs());
                return Ok(());
            }
            _ => return Err(UnknownEvent(code)),
        }
    }
}
