//! A list that paints only its visible rows, so that its length does not affect the frame time.

use bevy::{input::keyboard::Key, prelude::*};
use parlour_ui::{SurfaceInput, Ui, paint::Painter, theme};

const ROW_HEIGHT: f32 = 24.0;
const SCROLLBAR_WIDTH: f32 = 12.0;
const ROWS_PER_WHEEL_NOTCH: f32 = 3.0;
const FONT_SIZE: f32 = 14.0;

#[derive(Default)]
pub struct ListState {
    /// The distance scrolled, in rows.
    scroll_offset: f32,
    /// The selection and the number of visible rows when the list last scrolled to the selection.
    revealed: Option<(usize, usize)>,
    hovered_y: Option<f32>,
    is_scrollbar_held: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListAction {
    Select(usize),
    /// Enter or a double click.
    Activate(usize),
}

pub struct List<'a> {
    /// The name of its surface.
    pub name: &'a str,
    /// Describes the list and its selected row, for screen readers.
    pub accessible_label: &'a str,
    pub row_count: usize,
    pub selected_index: Option<usize>,
}

impl List<'_> {
    /// Adds the list, filling its parent column. `draw_row` paints the row with an index in a rectangle.
    pub fn add_to(
        self,
        ui: &mut Ui,
        state: &mut ListState,
        draw_row: impl Fn(&mut Painter, usize, Rect),
    ) -> Option<ListAction> {
        let size = ui.get_surface_size(self.name);
        let visible_count = (size.y / ROW_HEIGHT).max(1.0);
        let mut action = None;
        for input in ui.get_surface_input(self.name) {
            action = self.handle_input(state, input, size, ui.is_double_click()).or(action);
        }
        if action.is_some() {
            ui.request_redraw();
        }
        // The size is zero until the list has been laid out.
        if let Some(index) = self.selected_index.filter(|_| size.y > 0.0)
            && state.revealed.replace((index, visible_count as usize))
                != Some((index, visible_count as usize))
        {
            state.scroll_offset =
                state.scroll_offset.clamp(index as f32 + 1.0 - visible_count, index as f32);
        }
        state.scroll_offset =
            state.scroll_offset.clamp(0.0, (self.row_count as f32 - visible_count).max(0.0));

        let is_focused = ui.is_surface_focus_visible(self.name);
        let node = Node {
            flex_grow: 1.0,
            flex_basis: px(0),
            min_height: px(2.0 * ROW_HEIGHT),
            ..default()
        };
        ui.add_surface(self.name, self.accessible_label, node, |painter| {
            self.draw_rows(painter, state, draw_row);
            if is_focused {
                painter.stroke_rect(painter.bounds(), 4.0, 2.0, painter.theme[theme::TEXT]);
            }
        });
        action
    }

    fn handle_input(
        &self,
        state: &mut ListState,
        input: SurfaceInput,
        size: Vec2,
        is_double_click: bool,
    ) -> Option<ListAction> {
        let visible_count = size.y / ROW_HEIGHT;
        let get_offset = |y: f32| y / size.y.max(1.0) * self.row_count as f32 - visible_count / 2.0;
        match input {
            SurfaceInput::Scrolled(_, notches) => {
                state.scroll_offset -= ROWS_PER_WHEEL_NOTCH * notches
            }
            SurfaceInput::Moved(position) if state.is_scrollbar_held => {
                state.scroll_offset = get_offset(position.y)
            }
            SurfaceInput::Moved(position) => state.hovered_y = Some(position.y),
            SurfaceInput::Released(..) => state.is_scrollbar_held = false,
            SurfaceInput::PointerLeft => (state.hovered_y, state.is_scrollbar_held) = (None, false),
            SurfaceInput::Pressed(position, MouseButton::Left)
                if position.x > size.x - SCROLLBAR_WIDTH =>
            {
                (state.scroll_offset, state.is_scrollbar_held) = (get_offset(position.y), true);
            }
            SurfaceInput::Pressed(position, MouseButton::Left) => {
                let index = Some((state.scroll_offset + position.y / ROW_HEIGHT) as usize)
                    .filter(|&index| index < self.row_count)?;
                return Some(if is_double_click {
                    ListAction::Activate(index)
                } else {
                    ListAction::Select(index)
                });
            }
            SurfaceInput::KeyPressed(press) if press.is_confirm() => {
                return self.selected_index.map(ListAction::Activate);
            }
            SurfaceInput::KeyPressed(press) => {
                return find_key_target(
                    &press.key,
                    self.selected_index,
                    self.row_count,
                    visible_count as usize,
                )
                .map(ListAction::Select);
            }
            _ => {}
        }
        None
    }

    fn draw_rows(
        &self,
        painter: &mut Painter,
        state: &ListState,
        draw_row: impl Fn(&mut Painter, usize, Rect),
    ) {
        let size = painter.bounds().size();
        let visible_count = size.y / ROW_HEIGHT;
        let has_scrollbar = self.row_count as f32 > visible_count;
        for index in (state.scroll_offset as usize..self.row_count).take(visible_count as usize + 2)
        {
            let top = (index as f32 - state.scroll_offset) * ROW_HEIGHT;
            let rect = Rect::new(0.0, top, size.x - SCROLLBAR_WIDTH, top + ROW_HEIGHT);
            if self.selected_index == Some(index) {
                painter.fill_rect(rect, 5.0, painter.theme.get_neutral_color(0.16));
                painter.stroke_rect(rect, 5.0, 1.0, painter.theme[theme::ACCENT]);
            } else if state.hovered_y.is_some_and(|y| (rect.min.y..rect.max.y).contains(&y)) {
                painter.fill_rect(rect, 5.0, painter.theme.get_neutral_color(0.08));
            }
            draw_row(painter, index, Rect::new(6.0, rect.min.y, rect.max.x - 6.0, rect.max.y));
        }
        if has_scrollbar {
            let length = (size.y * visible_count / self.row_count as f32).max(20.0);
            let top =
                (size.y - length) * state.scroll_offset / (self.row_count as f32 - visible_count);
            painter.fill_rect(
                Rect::new(size.x - 7.0, top, size.x, top + length),
                3.5,
                painter.theme.get_neutral_color(0.35),
            );
        }
    }
}

/// Returns the index that a navigation `key` selects.
pub fn find_key_target(
    key: &Key,
    selected_index: Option<usize>,
    row_count: usize,
    page_length: usize,
) -> Option<usize> {
    let index = selected_index.unwrap_or(0);
    let target = match key {
        Key::ArrowUp | Key::ArrowLeft => index.saturating_sub(1),
        Key::ArrowDown | Key::ArrowRight => selected_index.map_or(0, |index| index + 1),
        Key::PageUp => index.saturating_sub(page_length),
        Key::PageDown => index + page_length,
        Key::Home => 0,
        Key::End => usize::MAX,
        _ => return None,
    };
    Some(target.min(row_count.checked_sub(1)?))
}

/// Paints `text` in `cell`, shortened with an ellipsis if it is too wide.
pub fn draw_cell(painter: &mut Painter, text: &str, cell: Rect, justify: Justify, color: Color) {
    let mut text: String = text.chars().take(80).collect();
    while painter.measure_text_width(&text, FONT_SIZE) > cell.width() && text.chars().count() > 1 {
        text = text.trim_end_matches('…').to_owned();
        text.pop();
        text.push('…');
    }
    let half_width = painter.measure_text_width(&text, FONT_SIZE) / 2.0;
    let x =
        if justify == Justify::Right { cell.max.x - half_width } else { cell.min.x + half_width };
    painter.draw_text(&text, vec2(x, cell.center().y), FONT_SIZE, color);
}

/// Returns the part of `row` from `left` to `right`. A value that is not positive is measured from
/// the row's right edge, except that a `left` of 0 is its left edge.
pub fn get_cell(row: Rect, left: f32, right: f32) -> Rect {
    let min_x = if left < 0.0 { row.max.x + left } else { row.min.x + left };
    let max_x = if right <= 0.0 { row.max.x + right } else { row.min.x + right };
    Rect::new(min_x, row.min.y, max_x.max(min_x), row.max.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn navigation_keys_stay_within_the_rows() {
        let keys = [Key::ArrowUp, Key::ArrowDown, Key::PageDown, Key::End, Key::Tab];
        assert_eq!(
            keys.each_ref().map(|key| find_key_target(key, Some(0), 5, 9)),
            [Some(0), Some(1), Some(4), Some(4), None]
        );
        assert_eq!(find_key_target(&Key::End, None, 0, 9), None);
    }
}
