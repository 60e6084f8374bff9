//! The grid on which one layer of the draft is edited.

use bevy::prelude::*;
use blocklink_core::Cell;
use parlour_ui::{
    SurfaceInput,
    key_bindings::{BindableKey, ControlGroup, KeyBinding, KeyBindings},
    paint::{Painter, fit_rect},
    theme,
};

use super::LevelDraft;

pub(super) const SURFACE: &str = "level-editor-layer";
/// Around the cells, in cells.
const MARGIN: f32 = 0.1;

#[derive(Clone, Copy)]
enum KeyAction {
    /// In grid coordinates.
    MoveCursor(IVec3),
    ToggleBlock,
}

const KEY_BINDINGS: KeyBindings<KeyAction> = KeyBindings(&[ControlGroup {
    description: "Edit the layer",
    other_input: "",
    bindings: &[
        KeyBinding::new(BindableKey::Left, KeyAction::MoveCursor(IVec3::NEG_X)).with_repeat(),
        KeyBinding::new(BindableKey::Right, KeyAction::MoveCursor(IVec3::X)).with_repeat(),
        KeyBinding::new(BindableKey::Up, KeyAction::MoveCursor(IVec3::NEG_Z)).with_repeat(),
        KeyBinding::new(BindableKey::Down, KeyAction::MoveCursor(IVec3::Z)).with_repeat(),
        KeyBinding::new(BindableKey::PageUp, KeyAction::MoveCursor(IVec3::Y)).with_repeat(),
        KeyBinding::new(BindableKey::PageDown, KeyAction::MoveCursor(IVec3::NEG_Y)).with_repeat(),
        KeyBinding::new(BindableKey::Confirm, KeyAction::ToggleBlock),
    ],
}]);

#[derive(Default)]
pub(super) struct LayerGrid {
    /// Its y is the layer on display.
    pub cursor: Cell,
    /// While a button is held: whether it adds blocks, and the pointer's last position in cells.
    stroke: Option<(bool, Vec2)>,
}

/// Returns the surface position of the first cell's corner, and the size of a cell.
fn compute_layout(draft: &LevelDraft, surface_size: Vec2) -> (Vec2, f32) {
    let size = vec2(draft.size[0].into(), draft.size[2].into()) + 2.0 * MARGIN;
    let rect = fit_rect(size, Rect::from_corners(Vec2::ZERO, surface_size));
    let cell_size = (rect.width() / size.x).max(1.0);
    (rect.min + MARGIN * cell_size, cell_size)
}

impl LayerGrid {
    pub fn is_stroke_active(&self) -> bool {
        self.stroke.is_some()
    }

    /// Moves the cursor by `offset`, and keeps it inside `draft`.
    pub fn move_cursor(&mut self, draft: &LevelDraft, offset: IVec3) {
        let position = IVec3::from_array(self.cursor.to_array().map(i32::from)) + offset;
        let position =
            position.clamp(IVec3::ZERO, IVec3::from_array(draft.size.map(i32::from)) - 1);
        self.cursor = position.to_array().map(|coordinate| coordinate as i8).into();
    }

    pub fn handle_input(
        &mut self,
        draft: &mut LevelDraft,
        surface_size: Vec2,
        input: &SurfaceInput,
    ) {
        let (origin, cell_size) = compute_layout(draft, surface_size);
        let to_cells = |position: &Vec2| (*position - origin) / cell_size;
        match input {
            SurfaceInput::Pressed(position, button) => {
                let Some(cell) = self.find_cell(draft, to_cells(position)) else { return };
                let is_adding = *button == MouseButton::Left && !draft.has_block(cell);
                self.stroke = Some((is_adding, to_cells(position)));
                self.extend_stroke(draft, to_cells(position));
            }
            SurfaceInput::Moved(position) => self.extend_stroke(draft, to_cells(position)),
            SurfaceInput::Released(..) | SurfaceInput::PointerLeft => self.stroke = None,
            SurfaceInput::Scrolled(_, notches) => {
                self.move_cursor(draft, IVec3::Y * notches.round() as i32);
            }
            SurfaceInput::KeyPressed(press) => match KEY_BINDINGS.find_action(press) {
                Some(KeyAction::MoveCursor(offset)) => self.move_cursor(draft, offset),
                Some(KeyAction::ToggleBlock) => {
                    draft.set_block(self.cursor, !draft.has_block(self.cursor));
                }
                None => {}
            },
            SurfaceInput::KeyReleased(_) => {}
        }
    }

    /// `position` is in cells.
    fn find_cell(&self, draft: &LevelDraft, position: Vec2) -> Option<Cell> {
        let size = vec2(draft.size[0].into(), draft.size[2].into());
        let is_inside = position.cmpge(Vec2::ZERO).all() && position.cmplt(size).all();
        is_inside.then(|| Cell::new(position.x as i8, self.cursor.y, position.y as i8))
    }

    /// Sets every cell on the way to `end`, so that a fast drag leaves no gaps.
    fn extend_stroke(&mut self, draft: &mut LevelDraft, end: Vec2) {
        let Some((is_adding, start)) = self.stroke else { return };
        let step_count = (4.0 * start.distance(end)).ceil().clamp(1.0, 255.0);
        for step in 1..=step_count as u8 {
            if let Some(cell) = self.find_cell(draft, start.lerp(end, f32::from(step) / step_count))
            {
                draft.set_block(cell, is_adding);
                self.cursor = cell;
            }
        }
        self.stroke = Some((is_adding, end));
    }

    pub fn describe_cursor(&self, draft: &LevelDraft) -> String {
        let Cell { x, y, z } = self.cursor;
        let contents = if draft.has_block(self.cursor) { "block" } else { "empty" };
        format!("Layer {}, column {}, row {}: {contents}", y + 1, x + 1, z + 1)
    }

    /// Draws the layer from above, with a dot where the layer below has a block.
    pub fn draw_layer(&self, painter: &mut Painter, draft: &LevelDraft, is_cursor_visible: bool) {
        let (origin, cell_size) = compute_layout(draft, painter.bounds().size());
        let get_rect = |cell: Cell| {
            let center = origin + (vec2(cell.x.into(), cell.z.into()) + 0.5) * cell_size;
            Rect::from_center_size(center, Vec2::splat(0.92 * cell_size))
        };
        let (theme, radius) = (painter.theme, 0.14 * cell_size);
        let cells = || draft.iter_layer_cells(self.cursor.y);
        for cell in cells().filter(|&cell| !draft.has_block(cell)) {
            let rect = get_rect(cell);
            painter.fill_rect(rect, radius, theme.get_neutral_color(0.1));
            if draft.has_block(Cell { y: cell.y - 1, ..cell }) {
                painter.fill_circle(rect.center(), 0.13 * cell_size, theme.get_neutral_color(0.45));
            }
        }
        for cell in cells().filter(|&cell| draft.has_block(cell)) {
            painter.draw_beveled_rect(
                get_rect(cell),
                radius,
                0.1 * cell_size,
                theme[theme::ACCENT],
            );
        }
        if is_cursor_visible {
            painter.stroke_rect(
                get_rect(self.cursor).inflate(2.0),
                radius,
                3.0,
                theme[theme::TEXT],
            );
        }
    }
}
