//! Metasweeper's `.evf`: a header, the mines as a bitmap, and events. Versions 0 to 3 store
//! absolute times and positions, and version 4 stores differences.

use alloc::{string::ToString, vec, vec::Vec};

use super::{
    ReplayFormatError::{HeaderMismatch, UnknownEvent, UnsupportedVersion},
    mouse::{Button, DEFAULT_CELL_SIZE, MouseAction, MouseEvent, Recording},
    reader::{Reader, Result},
};
use crate::{
    Cell, Deal, Field, History, Minesweeper, Outcome, Rules, Size,
    analysis::{ClickKind, PointerSample, Statistics, UNITS_PER_CELL},
    sweeper::{Action, Event, Mark, Setup, Tile},
};

const LATEST_VERSION: u8 = 4;
/// Bits of the summary byte.
const IS_WON: u8 = 0x80;
const IS_NO_FLAG: u8 = 0x10;
const IS_CONVERTED: u8 = 0x08;
/// Event codes. A button's release has the code after its press.
const END: u8 = 0;
const MOVE: u8 = 1;
const LEFT_PRESS: u8 = 2;
const RIGHT_PRESS: u8 = 4;
const MIDDLE_PRESS: u8 = 6;
/// In version 4, a delay of 16 bits. Before it, the end of a file that has no checksum.
const DELAY: u8 = 255;

pub fn parse(bytes: &[u8]) -> Result<Recording> {
    let mut reader = Reader(bytes);
    let [version, summary] = reader.read_array()?;
    if version > LATEST_VERSION {
        return Err(UnsupportedVersion(version.to_string()));
    }
    if version >= 3 {
        let _settings = reader.read_u8()?;
    }
    let [height, width] = reader.read_array()?;
    let size = Size::new(width.into(), height.into())?;
    let (mine_count, cell_size) = (reader.read_u16()?, reader.read_u8()?);
    let (_mode, _bbbv) = (reader.read_u16()?, reader.read_u16()?);
    let millis = if version < 4 { reader.read_u24()? } else { reader.read_u32()? };

    let (strings_before, strings_after) = match version {
        0 | 1 => (1, 5),
        2 | 3 => (1, 6),
        _ => {
            let _country_and_timestamps = reader.read_bytes(18)?;
            (if summary & IS_CONVERTED == 0 { 1 } else { 3 }, 2)
        }
    };
    skip_strings(&mut reader, strings_before)?;
    let player = reader.read_until(0)?;
    skip_strings(&mut reader, strings_after)?;
    if version == 4 {
        let device_id_len = reader.read_u16()?;
        reader.read_bytes(device_id_len.into())?;
    }

    let bitmap = reader.read_bytes(size.area().div_ceil(8))?;
    let mines = size.cells().enumerate().filter(|(i, _)| bitmap[i / 8] & 0x80 >> (i % 8) != 0);
    let field = Field::new(size, mines.map(|(_, cell)| cell))?;
    let (stated, actual) = (mine_count.into(), field.mine_count());
    if stated != actual {
        return Err(HeaderMismatch { name: "a mine count of", stated, actual });
    }
    let mut recording = Recording::new(field, player);
    (recording.cell_size, recording.stated_millis) = (cell_size.into(), Some(millis.into()));
    recording.events =
        if version < 4 { read_absolute_events(reader)? } else { read_relative_events(reader)? };
    Ok(recording)
}

fn skip_strings(reader: &mut Reader, count: u16) -> Result<()> {
    (0..count).try_for_each(|_| reader.read_until(0).map(drop))
}

fn decode_action(code: u8) -> Result<MouseAction> {
    match code {
        8 => Ok(MouseAction::PlaceFlag),
        9 => Ok(MouseAction::PressBoth),
        10 => Ok(MouseAction::Toggle(Button::Left)),
        11 => Ok(MouseAction::Toggle(Button::Right)),
        12 => Ok(MouseAction::Toggle(Button::Middle)),
        _ => MouseAction::from_code(code).ok_or(UnknownEvent(code)),
    }
}

fn read_absolute_events(mut reader: Reader) -> Result<Vec<MouseEvent>> {
    let mut events = Vec::new();
    loop {
        let action = match reader.read_u8()? {
            END | DELAY => return Ok(events),
            code => decode_action(code)?,
        };
        let millis = reader.read_u24()?.into();
        let position = (reader.read_u16()?.into(), reader.read_u16()?.into());
        events.push(MouseEvent { millis, position, action });
    }
}

fn read_relative_events(mut reader: Reader) -> Result<Vec<MouseEvent>> {
    let metric_count = reader.read_u16()?;
    skip_strings(&mut reader, metric_count)?;
    let (mut events, mut millis, mut x, mut y) = (Vec::new(), 0, 0_i16, 0_i16);
    loop {
        match reader.read_u8()? {
            END => return Ok(events),
            DELAY => millis += i64::from(reader.read_u16()?),
            // A change of the game's state, which the clicks imply.
            81..=99 => millis += i64::from(reader.read_u8()?),
            code => {
                let action = decode_action(code)?;
                millis += i64::from(reader.read_u8()?);
                (x, y) = (x.wrapping_add(reader.read_i16()?), y.wrapping_add(reader.read_i16()?));
                events.push(MouseEvent { millis, position: (x.into(), y.into()), action });
            }
        }
    }
}

/// Writes `history`, up to its cursor, as an `.evf` file of version 4. `trace` may be empty.
///
/// Returns `None` if the mines have not been generated. The format has no question marks, so they
/// are omitted. The file is not marked as official or fair, and has no checksum.
pub fn write_evf(
    history: &History<Minesweeper>,
    trace: &[PointerSample],
    player: &str,
) -> Option<Vec<u8>> {
    let field = history.state().field()?;
    let (size, statistics) = (field.size(), Statistics::compute(history, trace));
    let is_won = matches!(history.state().status().outcome(), Some(Outcome::Won(_)));
    let summary = u8::from(is_won) * IS_WON + u8::from(statistics.is_no_flag) * IS_NO_FLAG;
    // The format has codes for the rules under which a game was played.
    let mode = match &history.record().setup {
        Setup::Fixed { .. } => 1,
        Setup::Fresh(options) => match options.deal {
            Deal::Safe => 0,
            Deal::Opening => 4,
            Deal::NoGuess => 5,
            Deal::FairGuess => 9,
        },
    };

    let mut bytes = vec![LATEST_VERSION, summary, 0, size.height() as u8, size.width() as u8];
    bytes.extend((field.mine_count() as u16).to_be_bytes());
    bytes.extend([DEFAULT_CELL_SIZE as u8, 0, mode]);
    bytes.extend((statistics.bbbv as u16).to_be_bytes());
    bytes.extend(u32::try_from(statistics.millis).unwrap_or(u32::MAX).to_be_bytes());
    // An unknown country, no timestamps, the program, the player, and three empty identifiers.
    bytes.extend(b"XX".iter().chain(&[0; 16]).chain(b"Parlour\0"));
    bytes.extend(player.bytes().filter(|&byte| byte != 0).chain([0; 5]));
    let mut bitmap = vec![0; size.area().div_ceil(8)];
    for (index, _) in size.cells().enumerate().filter(|&(_, cell)| field.is_mine(cell)) {
        bitmap[index / 8] |= 0x80 >> (index % 8);
    }
    bytes.extend(bitmap.into_iter().chain([0; 2]));

    let mut writer = EventWriter { bytes, size, millis: 0, position: (0, 0) };
    writer.write_game(history, trace);
    writer.bytes.extend([END, 0, 0]);
    Some(writer.bytes)
}

struct EventWriter {
    bytes: Vec<u8>,
    size: Size,
    /// The time and the position of the previous event.
    millis: u64,
    position: (i16, i16),
}

impl EventWriter {
    fn write_game(&mut self, history: &History<Minesweeper>, trace: &[PointerSample]) {
        let mut game = Minesweeper::start(&history.record().setup).expect("`history` has started");
        let first_cell = history.played().first().map(|entry| entry.event.action().cell());
        let mut pointer = PointerSample::from_cell(0, first_cell.unwrap_or_default());
        self.write_event(MOVE, pointer);
        let mut samples = trace.iter().copied().peekable();
        for entry in history.played() {
            while let Some(sample) = samples.next_if(|sample| sample.millis <= entry.millis) {
                pointer = sample;
                match sample.wasted_click.filter(|&kind| self.is_wasted(&game, kind, sample)) {
                    Some(kind) => self.write_click(kind, sample),
                    None => self.write_event(MOVE, sample),
                }
            }
            let action = entry.event.action();
            let to_sample = |cell: Cell| match pointer.to_cell(self.size) == Some(cell) {
                true => PointerSample { millis: entry.millis, ..pointer },
                false => PointerSample::from_cell(entry.millis, cell),
            };
            let is_flagged = |cell: Cell| game.view.tiles[cell] == Tile::Closed(Mark::Flag);
            let click = (action.into(), to_sample(action.cell()));
            // Other programs do not flood through a flag, so such flags are removed after the
            // click, and their cells are opened.
            let clicks: Vec<_> = match &entry.event {
                Event::Marked(cell, mark) if is_flagged(*cell) == (*mark == Mark::Flag) => vec![],
                Event::Opened { cells, .. } => {
                    let flagged = cells.iter().filter(|&&(cell, _)| is_flagged(cell));
                    let corrections = flagged.flat_map(|&(cell, _)| {
                        [ClickKind::Right, ClickKind::Left].map(|kind| (kind, to_sample(cell)))
                    });
                    core::iter::once(click).chain(corrections).collect()
                }
                _ => vec![click],
            };
            clicks.into_iter().for_each(|(kind, sample)| self.write_click(kind, sample));
            game.reapply(&entry.event);
        }
    }

    /// Whether a click still changes nothing in `game`, which an undo may have altered.
    fn is_wasted(&self, game: &Minesweeper, kind: ClickKind, sample: PointerSample) -> bool {
        sample.to_cell(self.size).is_some_and(|cell| match kind {
            ClickKind::Left => game.list_targets(Action::Open(cell)).is_err(),
            ClickKind::Chord => game.list_targets(Action::Chord(cell)).is_err(),
            ClickKind::Right => matches!(game.view.tiles[cell], Tile::Open(_)),
        })
    }

    fn write_click(&mut self, kind: ClickKind, sample: PointerSample) {
        let press = match kind {
            ClickKind::Left => LEFT_PRESS,
            ClickKind::Right => RIGHT_PRESS,
            ClickKind::Chord => MIDDLE_PRESS,
        };
        self.write_event(press, sample);
        self.write_event(press + 1, sample);
    }

    fn write_event(&mut self, code: u8, sample: PointerSample) {
        let mut delay = sample.millis.min(u32::MAX.into()).saturating_sub(self.millis);
        self.millis += delay;
        while delay > u8::MAX.into() {
            let step = delay.min(u16::MAX.into());
            self.bytes.push(DELAY);
            self.bytes.extend((step as u16).to_be_bytes());
            delay -= step;
        }
        // The format's position for a pointer outside the board is just past the last cell.
        let cell_size = DEFAULT_CELL_SIZE as i16;
        let (x, y) = match sample.to_cell(self.size) {
            Some(_) => {
                [sample.x, sample.y].map(|units| units / (UNITS_PER_CELL / cell_size)).into()
            }
            None => [self.size.width(), self.size.height()].map(|n| n as i16 * cell_size).into(),
        };
        self.bytes.extend([code, delay as u8]);
        self.bytes.extend((x - self.position.0).to_be_bytes());
        self.bytes.extend((y - self.position.1).to_be_bytes());
        self.position = (x, y);
    }
}
