//! Turns the mouse events that every replay format stores into a game, with the button rules of
//! Windows Minesweeper.

use alloc::{string::String, vec::Vec};

use super::{MAX_CLICKS, Replay, ReplayFormatError, reader::Result};
use crate::{
    Cell, Field, History, Minesweeper, Rules, Seed,
    analysis::{ClickKind, PointerSample, UNITS_PER_CELL},
    sweeper::{Action, Mark, Setup, Tile},
};

/// The side of a cell in pixels, unless a file states another.
pub const DEFAULT_CELL_SIZE: u16 = 16;
/// The maximum length of a player's name, in characters.
const MAX_NAME_LENGTH: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MouseAction {
    Move,
    Press(Button),
    Release(Button),
    /// A release if the button is down, and otherwise a press.
    Toggle(Button),
    /// The second of the left and right buttons went down.
    PressBoth,
    /// The left button went down with Shift, which chords.
    PressWithShift,
    /// A flag that was placed before the recording started.
    PlaceFlag,
    ToggleQuestionMarks,
}

impl MouseAction {
    /// Decodes the type codes 1 to 7, which `.rmv` and `.evf` share.
    pub fn from_code(code: u8) -> Option<Self> {
        let button = *[Button::Left, Button::Right, Button::Middle]
            .get(usize::from(code.saturating_sub(2) / 2))?;
        match code {
            0 => None,
            1 => Some(Self::Move),
            _ if code.is_multiple_of(2) => Some(Self::Press(button)),
            _ => Some(Self::Release(button)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct MouseEvent {
    pub millis: i64,
    /// Pixels from the board's top left corner.
    pub position: (i32, i32),
    pub action: MouseAction,
}

/// The content of a replay file, before its events are interpreted.
pub struct Recording {
    pub field: Field,
    pub events: Vec<MouseEvent>,
    pub cell_size: u16,
    pub has_question_marks: bool,
    /// Whether a left click on a number chords.
    pub has_left_click_chords: bool,
    /// The duration that the file states, if that is reliable.
    pub stated_millis: Option<u64>,
    pub player: Option<String>,
}

impl Recording {
    pub fn new(field: Field, player: &[u8]) -> Self {
        let name = str::from_utf8(player).unwrap_or_default().trim();
        let name: String = name.chars().filter(|c| !c.is_control()).take(MAX_NAME_LENGTH).collect();
        Self {
            field,
            events: Vec::new(),
            cell_size: DEFAULT_CELL_SIZE,
            has_question_marks: false,
            has_left_click_chords: false,
            stated_millis: None,
            player: (!name.is_empty()).then_some(name),
        }
    }

    pub fn into_replay(self) -> Result<Replay> {
        if self.cell_size == 0 {
            return Err(ReplayFormatError::InvalidPart("cell size"));
        }
        let (actions, mut samples) = self.interpret_events()?;

        let first_open = actions.iter().find(|(_, action)| matches!(action, Action::Open(_)));
        let start_millis = first_open.map_or(0, |&(millis, _)| millis);
        let end_millis = samples.last().map_or(0, |&(millis, _)| millis);
        let duration = self.stated_millis.unwrap_or((end_millis - start_millis).max(0) as u64);
        let to_playing_time = |millis: i64| ((millis - start_millis).max(0) as u64).min(duration);

        let setup = match first_open.map(|(_, action)| action.cell()) {
            Some(start) if !self.field.is_mine(start) => {
                Setup::Fixed { field: self.field.clone(), start }
            }
            _ => self.field.clone().into(),
        };
        let mut history = History::<Minesweeper>::start(setup, Seed(0))?;
        let mut game = history.state().clone();
        for (millis, action) in actions {
            let event = game.play(action, &mut Seed(0).rng()).expect("`action` was legal before");
            let is_over = game.status().outcome().is_some();
            let millis = if is_over { duration } else { to_playing_time(millis) };
            history.push(game_core::Entry { millis, event }).expect("`event` was just resolved");
        }
        samples.dedup_by(|later, earlier| later.1.wasted_click.is_none() && later == earlier);
        let trace = (samples.into_iter())
            .map(|(millis, sample)| PointerSample { millis: to_playing_time(millis), ..sample })
            .collect();
        Ok(Replay { history, trace, millis: duration, player: self.player, field: self.field })
    }

    /// Plays the events until the game ends. Returns the legal actions and the pointer's samples,
    /// each with its time in the file.
    fn interpret_events(&self) -> Result<(Vec<(i64, Action)>, Vec<(i64, PointerSample)>)> {
        let size = self.field.size();
        let start = size.cells().find(|&cell| !self.field.is_mine(cell)).unwrap_or_default();
        let mut game = Minesweeper::start(&Setup::Fixed { field: self.field.clone(), start })?;
        let mut mouse = Mouse { has_question_marks: self.has_question_marks, ..Mouse::default() };
        let to_units = |pixels: i32| {
            let units = i64::from(pixels) * i64::from(UNITS_PER_CELL);
            units.div_euclid(self.cell_size.into()).clamp(i16::MIN.into(), i16::MAX.into()) as i16
        };
        let (mut actions, mut samples, mut millis) = (Vec::new(), Vec::new(), i64::MIN);
        for event in &self.events {
            millis = millis.max(event.millis);
            let (x, y) = (to_units(event.position.0), to_units(event.position.1));
            let mut sample = PointerSample { millis: 0, x, y, wasted_click: None };
            let target = sample.to_cell(size).map(|cell| (cell, game.view.tiles[cell]));
            let click = mouse.handle_action(event.action, target.map(|(_, tile)| tile));
            if click == Some(Click::WastedRight) {
                sample.wasted_click = Some(ClickKind::Right);
            } else if let Some((Click::Attempt(kind), (cell, tile))) = click.zip(target) {
                let action = self.to_action(kind, cell, tile, mouse.has_question_marks);
                match game.play(action, &mut Seed(0).rng()) {
                    Ok(_) => actions.push((millis, action)),
                    Err(_) => sample.wasted_click = Some(action.into()),
                }
            }
            samples.push((millis, sample));
            if actions.len() > MAX_CLICKS {
                return Err(ReplayFormatError::TooManyClicks);
            }
            if game.status().outcome().is_some() {
                break;
            }
        }
        Ok((actions, samples))
    }

    fn to_action(&self, kind: ClickKind, cell: Cell, tile: Tile, has_questions: bool) -> Action {
        match (kind, tile) {
            (ClickKind::Left, Tile::Open(_)) if self.has_left_click_chords => Action::Chord(cell),
            (ClickKind::Left, _) => Action::Open(cell),
            (ClickKind::Chord, _) => Action::Chord(cell),
            (ClickKind::Right, Tile::Closed(mark)) => Action::Mark(cell, mark.next(has_questions)),
            (ClickKind::Right, _) => Action::Mark(cell, Mark::Flag),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Click {
    /// It acts on the cell under the pointer.
    Attempt(ClickKind),
    /// A right press on an open cell was released without a chord, possibly over another cell.
    WastedRight,
}

#[derive(Default)]
struct Mouse {
    /// Indexed by [`Button`].
    is_down: [bool; 3],
    has_used_left: bool,
    has_question_marks: bool,
    /// The click that releasing the left button alone makes. `None` after a two-button chord.
    left_release: Option<ClickKind>,
    /// The right button went down on an open cell. That is a click only if no chord follows.
    has_pending_right_click: bool,
}

impl Mouse {
    /// Updates the button state, and returns the click that `action` completes over `tile`.
    fn handle_action(&mut self, action: MouseAction, tile: Option<Tile>) -> Option<Click> {
        match action {
            MouseAction::Move => None,
            MouseAction::PlaceFlag => Some(Click::Attempt(ClickKind::Right)),
            MouseAction::ToggleQuestionMarks => {
                self.has_question_marks ^= true;
                None
            }
            MouseAction::PressBoth => {
                self.is_down[Button::Right as usize] = true;
                self.press(Button::Left, tile)
            }
            MouseAction::PressWithShift => {
                self.press(Button::Left, tile);
                self.left_release = Some(ClickKind::Chord);
                None
            }
            MouseAction::Release(button) => self.release(button),
            MouseAction::Toggle(button) if self.is_down[button as usize] => self.release(button),
            MouseAction::Press(button) | MouseAction::Toggle(button) => self.press(button, tile),
        }
    }

    fn press(&mut self, button: Button, tile: Option<Tile>) -> Option<Click> {
        self.is_down[button as usize] = true;
        match button {
            Button::Left => (self.has_used_left, self.left_release) = (true, Some(ClickKind::Left)),
            Button::Right if !self.is_down[Button::Left as usize] => {
                self.has_pending_right_click = matches!(tile, Some(Tile::Open(_)));
                return (!self.has_pending_right_click).then_some(Click::Attempt(ClickKind::Right));
            }
            _ => {}
        }
        None
    }

    fn release(&mut self, button: Button) -> Option<Click> {
        // Some programs start recording at the first release.
        if button == Button::Left && !self.has_used_left {
            self.press(Button::Left, None);
        }
        let [left, right, _] = self.is_down;
        self.is_down[button as usize] = false;
        match button {
            Button::Middle => Some(Click::Attempt(ClickKind::Chord)),
            _ if left && right => {
                (self.left_release, self.has_pending_right_click) = (None, false);
                Some(Click::Attempt(ClickKind::Chord))
            }
            Button::Left => self.left_release.take().map(Click::Attempt),
            Button::Right => {
                core::mem::take(&mut self.has_pending_right_click).then_some(Click::WastedRight)
            }
        }
    }
}
