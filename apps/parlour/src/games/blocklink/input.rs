//! Turns pointer and key input into a selection, actions and camera movement.

use std::f32::consts::PI;

use bevy::{ecs::system::SystemParam, prelude::*};
use blocklink_core::{Action, Cell, Stage};
use parlour_ui::{KeyPress, SurfaceInput};

use super::{
    BlockLink,
    camera::BoardCamera,
    cursor::find_next_block,
    keys::{KEY_BINDINGS, KeyAction},
    scene::BlockPicker,
    selection::{BlockChosen, HintShown, PointerPress, Selection},
    sounds,
};
use crate::session::{
    BoardInput, GameContext, GameSystems, GameUpdate, HintRequested, PartialMoveCancelled,
};

/// How far the pointer may move during a click before it becomes a drag, in UI units.
const CLICK_TOLERANCE: f32 = 18.0;
/// The rotation for a drag across the shorter side of the board, in radians.
const DRAG_ROTATION: f32 = 1.3 * PI;
const KEY_ROTATION: f32 = PI / 8.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<BlockLink>(),
        (handle_toolbar_requests, handle_input, report_timeout).chain().in_set(GameSystems::Input),
    );
}

pub(super) fn request_start(context: &mut GameContext<BlockLink>) {
    let (relaxed, millis) = (context.preferences().relaxed, context.millis());
    context.request_action(Action::Start { relaxed, millis });
}

#[derive(SystemParam)]
struct InputHandler<'w, 's> {
    context: GameContext<'w, BlockLink>,
    selection: ResMut<'w, Selection>,
    camera: ResMut<'w, BoardCamera>,
    picker: BlockPicker<'w, 's>,
    choices: MessageWriter<'w, BlockChosen>,
}

fn handle_input(mut handler: InputHandler, mut inputs: MessageReader<BoardInput>) {
    for event in inputs.read() {
        match &event.input {
            SurfaceInput::Moved(position) => handler.move_pointer(*position),
            SurfaceInput::Pressed(position, button) => handler.press_button(*position, *button),
            SurfaceInput::Released(position, button) => handler.release_button(*position, *button),
            SurfaceInput::PointerLeft => {
                (handler.selection.pointer_position, handler.selection.press) = (None, None);
            }
            SurfaceInput::Scrolled(position, notches) => handler.zoom_at(*position, *notches),
            SurfaceInput::KeyPressed(press) => handler.press_key(press),
            SurfaceInput::KeyReleased(_) => {}
        }
    }
}

impl InputHandler<'_, '_> {
    fn move_pointer(&mut self, position: Vec2) {
        self.selection.pointer_position = Some(position);
        let Some(press) = &mut self.selection.press else { return };
        let offset = position - press.position;
        if press.is_drag || offset.length() > CLICK_TOLERANCE {
            let angles = offset * DRAG_ROTATION / self.context.surface.size.min_element().max(1.0);
            self.camera.orbit.rotate_immediately(vec2(-angles.x, angles.y));
            (press.position, press.is_drag) = (position, true);
        }
    }

    fn press_button(&mut self, position: Vec2, button: MouseButton) {
        self.move_pointer(position);
        self.selection.is_keyboard_used = false;
        let pick = self.picker.pick_block(position);
        // A bursting block absorbs the click, which is neither a choice nor a deselection.
        if pick.is_some_and(|pick| pick.is_removed) && button == MouseButton::Left {
            return;
        }
        let cell = pick.map(|pick| pick.cell);
        if self.camera.orbit.is_flat() {
            // A flat board cannot be dragged, so the press is already a click.
            self.click_cell(cell, button);
        } else {
            let press = PointerPress { button, position, cell, is_drag: false };
            self.selection.press.get_or_insert(press);
        }
    }

    fn release_button(&mut self, position: Vec2, button: MouseButton) {
        self.move_pointer(position);
        let press = self.selection.press.take_if(|press| press.button == button);
        if let Some(press) = press.filter(|press| !press.is_drag) {
            self.click_cell(press.cell, button);
        }
    }

    fn click_cell(&mut self, cell: Option<Cell>, button: MouseButton) {
        match cell.filter(|_| button == MouseButton::Left) {
            Some(cell) => self.choose_cell(cell),
            None => self.selection.selected_cell = None,
        }
    }

    fn zoom_at(&mut self, position: Vec2, notches: f32) {
        if notches > 0.0 {
            let projector = self.camera.create_projector(self.context.surface.size);
            self.camera.orbit.target.anchor = projector.to_anchor(position);
        }
        self.camera.orbit.zoom_by(notches);
    }

    fn press_key(&mut self, press: &KeyPress) {
        self.selection.pointer_position = None;
        let Some(action) = KEY_BINDINGS.find_action(press) else { return };
        let is_flat = self.camera.orbit.is_flat();
        match action {
            KeyAction::Rotate(_) | KeyAction::ToggleSpread if is_flat => {
                self.reject_key(press, "a flat board neither turns nor spreads");
            }
            KeyAction::Rotate(_) | KeyAction::ResetView
                if !is_flat && !self.context.view().options.keyboard_rotation =>
            {
                self.reject_key(press, "keys do not turn the blocks in this level");
            }
            KeyAction::Rotate(direction) => {
                self.camera.orbit.rotate_smoothly(direction * KEY_ROTATION);
            }
            KeyAction::ResetView => self.camera.orbit.reset_view(),
            KeyAction::Zoom(notches) => self.camera.orbit.zoom_by(notches),
            KeyAction::ToggleSpread => self.camera.orbit.toggle_spread(),
            KeyAction::MoveCursor(direction) => self.move_cursor(direction),
            KeyAction::Deselect => self.selection.selected_cell = None,
            KeyAction::Choose => {
                // If the cursor is hidden, the first press only shows it.
                match self.selection.get_visible_cursor(&self.context) {
                    Some(cursor) => self.choose_cell(cursor),
                    None if self.context.view().stage == Stage::Welcome => {
                        request_start(&mut self.context);
                    }
                    None => {}
                }
                self.selection.is_keyboard_used = true;
            }
        }
    }

    fn reject_key(&mut self, press: &KeyPress, error: &str) {
        if !press.repeat {
            self.context.show_error(error);
        }
    }

    fn move_cursor(&mut self, direction: IVec3) {
        let projector = self.camera.create_projector(self.context.surface.size);
        let (grid, cursor) = (self.context.view().board.grid(), self.selection.cursor);
        let next = cursor.and_then(|cursor| find_next_block(grid, &projector, cursor, direction));
        (self.selection.cursor, self.selection.is_keyboard_used) = (next.or(cursor), true);
        next.into_iter().for_each(|cell| self.camera.orbit.set_gap_layer(cell.y));
    }

    /// Selects or deselects the block in `cell`, or links the selected block to it.
    fn choose_cell(&mut self, cell: Cell) {
        if self.context.view().stage == Stage::Welcome {
            return request_start(&mut self.context);
        }
        if !self.context.can_act() || !self.context.view().board.grid().has_block(cell) {
            return;
        }
        let previous = self.selection.selected_cell.take();
        let pair = previous.filter(|&from| from != cell).map(|from| [from, cell]);
        self.choices.write(BlockChosen { pair });
        self.selection.cursor = Some(cell);
        match pair {
            Some([from, to]) => {
                let millis = self.context.millis();
                self.context.request_action(Action::Link { from, to, millis });
            }
            None => {
                self.selection.selected_cell = previous.xor(Some(cell));
                self.context.sounds.play(&sounds::SELECT);
            }
        }
    }
}

fn handle_toolbar_requests(
    mut context: GameContext<BlockLink>,
    mut selection: ResMut<Selection>,
    mut hint_requests: MessageReader<HintRequested>,
    mut cancellations: MessageReader<PartialMoveCancelled>,
    mut shown_hints: MessageWriter<HintShown>,
) {
    if cancellations.read().count() > 0 {
        selection.selected_cell = None;
    }
    if hint_requests.read().count() > 0 {
        if context.view().hint.is_some() {
            shown_hints.write(HintShown);
        } else {
            let millis = context.millis();
            context.request_action(Action::Hint { millis });
        }
    }
}

fn report_timeout(mut context: GameContext<BlockLink>) {
    let millis = context.millis();
    if context.is_against_clock() && context.view().time_left(millis) == Some(0) {
        context.request_action(Action::TimeUp { millis });
    }
}
