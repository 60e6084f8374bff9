//! The board's limits for the shared [`BoardViewport`], and conversions between it and cells.

use bevy::prelude::*;
use mines_core::{Cell, Size};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::row,
    scene::{BoardViewport, ViewportLayout},
};

use super::{
    Board, BoardItem, MineGame,
    art::{FRAME_WIDTH, get_cell_center},
};
use crate::session::{AnimationStatus, GameContext};

/// The space for the frame and its shadow. This and the cell sizes are in UI units.
const MARGIN: f32 = 1.6 * FRAME_WIDTH;
const MAX_FITTED_CELL_SIZE: f32 = 110.0;
const MAX_ZOOMED_CELL_SIZE: f32 = 56.0;
/// A board whose fitted cells would be smaller opens zoomed in to `INITIAL_ZOOMED_CELL_SIZE`.
const MIN_FITTED_CELL_SIZE: f32 = 15.0;
const INITIAL_ZOOMED_CELL_SIZE: f32 = 27.0;
/// A board with a lower maximum zoom does not zoom, so that a stray wheel event has no effect.
const MIN_USEFUL_ZOOM: f32 = 1.5;
/// The cells that stay visible around one that is scrolled into view.
const SCROLL_MARGIN: f32 = 3.5;
pub const ZOOM_STEP: f32 = 1.25;

#[derive(Component, Default)]
pub struct ViewportControl {
    /// Whether the player has zoomed. Until then, a change of layout restores the initial zoom.
    has_manual_zoom: bool,
    /// A cell to scroll into view once the surface has a size.
    pending_cell: Option<Cell>,
}

impl ViewportControl {
    pub fn scroll_to(&mut self, cell: Cell) {
        self.pending_cell = Some(cell);
    }
}

impl BoardItem<'_, '_> {
    /// Multiplies the zoom by `factor` about the surface position `anchor`, or else the center. A
    /// `factor` of `None` shows the whole board.
    pub fn zoom(&mut self, factor: Option<f32>, anchor: Option<Vec2>) {
        self.viewport_control.has_manual_zoom = true;
        let anchor = anchor.unwrap_or(self.viewport.layout().frame.center());
        match factor {
            Some(factor) => self.viewport.zoom_at(factor, anchor),
            None => self.viewport.reset_zoom(),
        }
    }

    /// Adds the zoom buttons, if the board is large enough to zoom.
    pub fn add_zoom_buttons(&mut self, ui: &mut Ui) {
        let (is_zoomed, can_zoom_in) = (self.viewport.is_zoomed(), self.viewport.can_zoom_in());
        if !is_zoomed && !can_zoom_in {
            return;
        }
        ui.add_container(row(4.0), |ui| {
            ui.add_colored_text(TextStyle::Body, "Zoom", ui.theme.get_muted_color());
            ui.add_spacer();
            for (icon, label, is_enabled, factor) in [
                ("minus", "Zoom out (-)", is_zoomed, Some(ZOOM_STEP.powi(-2))),
                ("plus", "Zoom in (+)", can_zoom_in, Some(ZOOM_STEP.powi(2))),
                ("whole", "Whole board (0)", is_zoomed, None),
            ] {
                if ui.add_button(Button::from_icon(icon, label).flat(false).enabled(is_enabled)) {
                    self.zoom(factor, None);
                    ui.request_redraw();
                }
            }
        });
    }
}

pub fn to_vector(size: Size) -> Vec2 {
    vec2(size.width() as f32, size.height() as f32)
}

/// Returns the layout of a board of `size` on a surface, and its initial zoom. `fixed_cell_size`
/// is in physical pixels.
pub fn create_layout(
    size: Size,
    surface_size: Vec2,
    scale_factor: f32,
    fixed_cell_size: Option<f32>,
) -> (ViewportLayout, f32) {
    // The small excess keeps snapping from rounding down to the next pixel.
    let fixed_size = fixed_cell_size.map(|pixels| (pixels + 0.01) / scale_factor);
    let frame_size = (surface_size - 2.0 * MARGIN).max(Vec2::splat(20.0));
    let mut layout = ViewportLayout {
        content: Rect::from_corners(Vec2::ZERO, to_vector(size)),
        frame: Rect::from_center_size(surface_size / 2.0, frame_size),
        max_fit_scale: fixed_size.unwrap_or(MAX_FITTED_CELL_SIZE),
        max_zoom: 1.0,
        snap_scale_factor: Some(scale_factor),
    };
    let fitted_size = layout.compute_fit_scale();
    let is_too_small = fitted_size < MIN_FITTED_CELL_SIZE;
    let initial_size = fixed_size.or(is_too_small.then_some(INITIAL_ZOOMED_CELL_SIZE));
    let initial_zoom = initial_size.map_or(1.0, |cell_size| cell_size / fitted_size);
    let max_zoom = MAX_ZOOMED_CELL_SIZE / fitted_size;
    let can_zoom = fixed_size.is_none() && max_zoom > MIN_USEFUL_ZOOM;
    layout.max_zoom = if can_zoom { max_zoom } else { initial_zoom };
    (layout, initial_zoom)
}

/// Returns the cell at the surface position `position`, if one is visible there.
pub fn find_cell(viewport: &BoardViewport, size: Size, position: Vec2) -> Option<Cell> {
    let point = viewport.to_content_position(position).as_ivec2();
    viewport.get_covered_frame().contains(position).then(|| size.clamp(point.x, point.y))
}

pub fn iter_visible_cells(
    viewport: &BoardViewport,
    size: Size,
) -> impl Iterator<Item = Cell> + use<> {
    let Rect { min, max } = viewport.get_visible_content();
    let [first, last] = [min, max].map(|corner| size.clamp(corner.x as i32, corner.y as i32));
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
}

pub(super) fn update_layout<G: MineGame>(
    context: GameContext<G>,
    ui: Res<Ui>,
    mut board: Single<Board>,
) {
    let (size, fixed_size) = (board.tiles.size(), G::get_fixed_cell_size(context.preferences()));
    let (layout, initial_zoom) =
        create_layout(size, context.surface.size, ui.scale_factor, fixed_size);
    let previous = *board.viewport;
    if *previous.layout() == layout {
        return;
    }
    board.viewport.set_layout(layout);
    if !board.viewport_control.has_manual_zoom {
        board.viewport.reset_zoom();
        board.viewport.zoom_by(initial_zoom);
        if previous.is_zoomed() {
            board.viewport.center_on(previous.get_visible_content().center());
        }
        board.viewport.finish_animation();
    }
}

pub(super) fn advance_viewport<G: MineGame>(mut context: GameContext<G>, mut board: Single<Board>) {
    let has_size = context.surface.size != Vec2::ZERO;
    if let Some(cell) = board.viewport_control.pending_cell.take_if(|_| has_size) {
        board.viewport.scroll_into_view(get_cell_center(cell), SCROLL_MARGIN);
    }
    if context.is_motion_reduced() {
        board.viewport.finish_animation();
    }
    if board.viewport.advance_animation(context.delta_seconds()) || !has_size {
        context.report_animation(AnimationStatus::NonBlocking);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn create_viewport((width, height): (usize, usize), fixed_size: Option<f32>) -> BoardViewport {
        let size = Size::new(width, height).unwrap();
        let (layout, zoom) = create_layout(size, vec2(1000.0, 640.0), 1.5, fixed_size);
        let mut viewport = BoardViewport::new(layout);
        viewport.zoom_by(zoom);
        viewport.finish_animation();
        viewport
    }

    #[test]
    fn only_a_large_board_opens_zoomed_in() {
        assert!(!create_viewport((9, 9), None).can_zoom_in());
        assert!(!create_viewport((30, 16), None).is_zoomed());
        let marathon = create_viewport((100, 100), None);
        assert!((marathon.get_scale() - INITIAL_ZOOMED_CELL_SIZE).abs() < 1.0);
    }

    #[test]
    fn a_fixed_cell_size_is_exact_on_any_board() {
        for (board, pixels) in
            [((9, 9), 16.0), ((30, 16), 31.0), ((30, 16), 96.0), ((100, 100), 24.0)]
        {
            let viewport = create_viewport(board, Some(pixels));
            assert!((1.5 * viewport.get_scale() - pixels).abs() < 1e-3, "{board:?} {pixels}");
            assert!(!viewport.can_zoom_in());
        }
    }

    #[test]
    fn each_visible_cell_is_found_at_its_center() {
        let (size, viewport) = (Size::new(30, 16).unwrap(), create_viewport((30, 16), None));
        assert_eq!(iter_visible_cells(&viewport, size).count(), size.area());
        for cell in size.cells() {
            let position = viewport.to_affine().transform_point2(get_cell_center(cell));
            assert_eq!(find_cell(&viewport, size, position), Some(cell));
        }
        assert_eq!(find_cell(&viewport, size, Vec2::ONE), None);
    }
}
