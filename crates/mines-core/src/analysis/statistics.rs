use super::{ClickKind, PointerSample};
use crate::{
    Field, History, Minesweeper,
    sweeper::{Action, Mark, Tile, View},
};

/// The figures by which speed players compare games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Statistics {
    /// The playing time of the last event, in milliseconds.
    pub millis: u64,
    /// The board's 3BV, or zero before the mines are generated.
    pub bbbv: usize,
    /// The openings, and the numbers outside openings, that are open. It equals `bbbv` in a win.
    pub solved_bbbv: usize,
    /// Attempts to open a cell, wasted ones included.
    pub left_clicks: usize,
    /// Attempts to change a mark, wasted ones included.
    pub right_clicks: usize,
    /// Attempts to chord, wasted ones included.
    pub chords: usize,
    /// Clicks of all three kinds that changed nothing.
    pub wasted_clicks: usize,
    /// Whether no flag was ever placed.
    pub is_no_flag: bool,
}

impl Statistics {
    /// Measures `history` up to its cursor. `trace` supplies the wasted clicks, and may be empty.
    pub fn compute(history: &History<Minesweeper>, trace: &[PointerSample]) -> Self {
        let (game, entries) = (history.state(), history.played());
        let mut statistics = Self {
            millis: entries.last().map_or(0, |entry| entry.millis),
            is_no_flag: true,
            ..Self::default()
        };
        if let Some(field) = game.field() {
            statistics.bbbv = field.bbbv();
            statistics.solved_bbbv = count_solved_bbbv(field, &game.view);
        }
        for action in entries.iter().map(|entry| entry.event.action()) {
            statistics.add_click(action.into());
            statistics.is_no_flag &= !matches!(action, Action::Mark(_, Mark::Flag));
        }
        let end_millis = statistics.millis;
        let samples = trace.iter().filter(|sample| sample.millis <= end_millis);
        for kind in samples.filter_map(|sample| sample.wasted_click) {
            statistics.add_click(kind);
            statistics.wasted_clicks += 1;
        }
        statistics
    }

    fn add_click(&mut self, kind: ClickKind) {
        match kind {
            ClickKind::Left => self.left_clicks += 1,
            ClickKind::Right => self.right_clicks += 1,
            ClickKind::Chord => self.chords += 1,
        }
    }

    /// The total number of clicks.
    pub const fn click_count(&self) -> usize {
        self.left_clicks + self.right_clicks + self.chords
    }

    /// Solved 3BV per click, which chords can raise above 1. `None` if there was no click.
    pub fn efficiency(&self) -> Option<f64> {
        (self.click_count() > 0).then(|| self.solved_bbbv as f64 / self.click_count() as f64)
    }

    /// Solved 3BV per second. `None` if no time has passed.
    pub fn bbbv_per_second(&self) -> Option<f64> {
        (self.millis > 0).then(|| 1000.0 * self.solved_bbbv as f64 / self.millis as f64)
    }

    /// The time that the whole board would take at this speed. `None` if no 3BV is solved or no
    /// time has passed.
    pub fn estimate_total_millis(&self) -> Option<u64> {
        let scaled = self.millis.checked_mul(self.bbbv as u64).filter(|&scaled| scaled > 0)?;
        scaled.checked_div(self.solved_bbbv as u64)
    }
}

fn count_solved_bbbv(field: &Field, view: &View) -> usize {
    let is_open = |cell| matches!(view.tiles[cell], Tile::Open(_));
    let is_outside_openings =
        |cell| field.size().cells_within(cell, 1).all(|other| field.number(other) != Some(0));
    let numbers = field.size().cells().filter(|&cell| is_open(cell) && is_outside_openings(cell));
    numbers.count() + field.find_openings().0.into_iter().filter(|&cell| is_open(cell)).count()
}
