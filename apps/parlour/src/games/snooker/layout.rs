//! Divides the board's surface between the table, the tools, the ball return and the cue view.

use bevy::prelude::*;
use parlour_ui::scene::{BoardViewport, ViewportLayout};

use super::{SCHEDULE, Snooker, art, forms::CueViewMode};
use crate::session::{GameContext, GameSystems};

const MAX_ZOOM: f32 = 6.0;
/// In UI units: the thickness of the row of tools and of the ball return, and the gap after each.
const TOOLS_THICKNESS: f32 = 40.0;
const RETURN_THICKNESS: f32 = 30.0;
const GAP: f32 = 6.0;
const RETURN_LENGTH: f32 = 470.0;
/// The fraction of the board's width or height for the inset, the contact picture and the log.
const SIDEBAR_FRACTION: f32 = 0.26;

/// Rectangles in surface coordinates.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct BoardLayout {
    /// The area of the overhead view.
    pub table: Rect,
    /// A column if it is taller than wide, and otherwise a row. So is `ball_return`.
    pub tools: Rect,
    pub ball_return: Rect,
    pub cue_view: Option<Rect>,
    /// Beside the inset: the contact picture and the latest calls.
    pub details: Option<Rect>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<BoardLayout>()
        .add_systems(SCHEDULE, update_layout.in_set(GameSystems::Input));
}

pub(super) fn update_layout(
    context: GameContext<Snooker>,
    mut layout: ResMut<BoardLayout>,
    mut viewport: Single<&mut BoardViewport>,
) {
    let outline = art::compute_outline(&context.view().table);
    let mode = context.preferences().cue_view;
    layout.set_if_neq(BoardLayout::new(context.surface.size, outline.size(), mode));
    viewport.set_layout(ViewportLayout::new(outline, layout.table, MAX_ZOOM));
}

impl BoardLayout {
    /// Chooses the arrangement that gives the main view the largest scale.
    pub fn new(surface_size: Vec2, table_size: Vec2, mode: CueViewMode) -> Self {
        let size = surface_size.max(Vec2::splat(200.0));
        let get_scale = |(area, _): &(Rect, Self)| (area.size() / table_size).min_element();
        let [wide, tall] = [true, false].map(|is_wide| Self::arrange(size, is_wide, mode));
        if get_scale(&wide) >= get_scale(&tall) { wide.1 } else { tall.1 }
    }

    /// Puts the other parts beside the main view if `is_wide`, and otherwise below it. Returns the
    /// main view's area and the layout.
    fn arrange(size: Vec2, is_wide: bool, mode: CueViewMode) -> (Rect, Self) {
        let mut main = Rect::from_corners(Vec2::ZERO, size);
        let (tools, ball_return);
        if is_wide {
            tools = Rect::new(0.0, 0.0, TOOLS_THICKNESS, size.y);
            let top = (size.y - RETURN_LENGTH).max(0.0);
            ball_return = Rect::new(size.x - RETURN_THICKNESS, top, size.x, size.y);
            (main.min.x, main.max.x) = (tools.max.x + GAP, ball_return.min.x - GAP);
        } else {
            let (top, left) =
                (size.y - TOOLS_THICKNESS, (size.x - RETURN_LENGTH).max(size.x / 2.0));
            tools = Rect::new(0.0, top, left, size.y);
            ball_return = Rect::new(left, size.y - RETURN_THICKNESS - 4.0, size.x, size.y - 4.0);
            main.max.y = top - GAP;
        }
        if mode == CueViewMode::Off {
            return (main, Self { table: main, tools, ball_return, cue_view: None, details: None });
        }

        let (mut inset, mut details) = (main, main);
        if is_wide {
            main.max.x -= SIDEBAR_FRACTION * size.x;
            (inset.min.x, details.min.x) = (main.max.x + GAP, main.max.x + GAP);
            inset.max.y = (0.75 * inset.width()).min(0.5 * size.y);
            details.min.y = inset.max.y + GAP;
        } else {
            main.max.y -= SIDEBAR_FRACTION * size.y;
            (inset.min.y, details.min.y) = (main.max.y + GAP, main.max.y + GAP);
            inset.max.x = (2.2 * inset.height()).min(0.5 * size.x);
            details.min.x = inset.max.x + GAP;
        }
        let (table, cue_view) =
            if mode == CueViewMode::Inset { (main, inset) } else { (inset, main) };
        (main, Self { table, tools, ball_return, cue_view: Some(cue_view), details: Some(details) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TABLE_SIZE: Vec2 = vec2(3.85, 2.06);

    #[test]
    fn no_parts_overlap_at_any_size() {
        for size in
            [vec2(876.0, 510.0), vec2(1256.0, 660.0), vec2(1900.0, 640.0), vec2(900.0, 1200.0)]
        {
            for (mode, _) in CueViewMode::ALL {
                let BoardLayout { table, tools, ball_return, cue_view, details } =
                    BoardLayout::new(size, TABLE_SIZE, mode);
                let parts: Vec<_> = [table, tools, ball_return]
                    .into_iter()
                    .chain(cue_view)
                    .chain(details)
                    .collect();
                for (index, part) in parts.iter().enumerate() {
                    assert!(
                        !part.is_empty()
                            && part.min.min_element() >= 0.0
                            && part.max.cmple(size).all()
                    );
                    assert!(parts[..index].iter().all(|other| other.intersect(*part).is_empty()));
                }
            }
        }
    }

    #[test]
    fn a_wide_board_gives_the_table_its_full_height() {
        let layout = BoardLayout::new(vec2(1400.0, 640.0), TABLE_SIZE, CueViewMode::Off);
        assert_eq!(layout.table.height(), 640.0);
    }
}
