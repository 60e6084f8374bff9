//! Marks that are painted above the tiles, in content coordinates.

use bevy::prelude::*;
use game_core::Seat;
use mines_core::{Cell, Grid};
use parlour_ui::{
    paint::Painter,
    theme::{self, color_from_hex, mix_colors},
};

use super::{
    TileKind,
    art::{
        DANGER_COLOR, DARK_COLOR, MIN_TEXT_CELL_PIXELS, TILE, draw_piece, get_cell_center,
        get_cell_rect,
    },
};

pub const SAFE_COLOR: Color = color_from_hex(0x9fe8a8);
pub const CAUTION_COLOR: Color = color_from_hex(0xf0c24f);

pub fn draw_hover(painter: &mut Painter, cell: Cell) {
    painter.fill_rect(
        get_cell_rect(cell, 0.94),
        0.13,
        painter.theme[theme::HIGHLIGHT].with_alpha(0.13),
    );
}

/// Paints an outline with a dark edge, which is visible on both closed and open cells.
pub fn draw_outline(painter: &mut Painter, rect: Rect, radius: f32, color: Color) {
    let (width, edge) = ((2.0 * painter.pixel_size()).max(0.07), painter.pixel_size().max(0.025));
    painter.stroke_rect(
        rect.inflate(edge),
        radius + edge,
        width + 2.0 * edge,
        DARK_COLOR.with_alpha(0.85),
    );
    painter.stroke_rect(rect, radius, width, color);
}

pub fn draw_cursor(painter: &mut Painter, cell: Cell) {
    draw_outline(painter, get_cell_rect(cell, 1.16), 0.2, painter.theme[theme::ACCENT]);
}

/// Paints a disc with the icon `icon_name`, such as the tick on a safe cell.
pub fn draw_badge(painter: &mut Painter, cell: Cell, icon_name: &str) {
    let (center, color) = (get_cell_center(cell), painter.theme[theme::HINT]);
    painter.fill_blurred_circle(center, 0.6, 0.3, color.with_alpha(0.4));
    painter.fill_circle(center, 0.4, DARK_COLOR);
    painter.fill_circle(center, 0.37, color);
    painter.draw_icon(icon_name, center, 0.6, DARK_COLOR);
}

/// Rings the `numbers` of a proof, and shows the `mines` that they prove.
pub fn draw_proof(painter: &mut Painter, numbers: &[Cell], mines: impl Iterator<Item = Cell>) {
    let color = painter.theme[theme::HINT];
    numbers.iter().for_each(|&cell| draw_outline(painter, get_cell_rect(cell, 0.96), 0.5, color));
    for cell in mines {
        painter.fill_circle(get_cell_center(cell), 0.36, color.with_alpha(0.55));
        painter.draw_image("mines/mine", get_cell_rect(cell, 0.72));
    }
}

/// Rings a number that has more adjacent flags than mines.
pub fn draw_flag_warning(painter: &mut Painter, cell: Cell) {
    painter.fill_rect(get_cell_rect(cell, 0.9), 0.45, DANGER_COLOR.with_alpha(0.3));
    painter.stroke_circle(get_cell_center(cell), 0.45, 0.06, DANGER_COLOR);
}

/// Paints each mine probability as a color and a percentage. Only 0 and 1 get a picture.
pub fn draw_odds(painter: &mut Painter, tiles: &Grid<TileKind>, probabilities: &[(Cell, f64)]) {
    for &(cell, probability) in probabilities {
        let color = match probability as f32 {
            _ if probability == 0.0 => SAFE_COLOR,
            low @ ..0.5 => mix_colors(painter.theme[TILE], CAUTION_COLOR, (2.0 * low).powi(2)),
            high => mix_colors(CAUTION_COLOR, DANGER_COLOR, 2.0 * high - 1.0),
        };
        painter.fill_rect(get_cell_rect(cell, 0.84), 0.1, color);
    }
    if painter.pixel_size() * 1.6 * MIN_TEXT_CELL_PIXELS > 1.0 {
        return;
    }
    for &(cell, probability) in probabilities {
        let (center, is_flagged) = (get_cell_center(cell), tiles[cell] == TileKind::Flag);
        // Unconstrained cells all share one value, which is dimmed so that the others stand out.
        let text_color = if (0.36..1.0).contains(&probability) {
            DARK_COLOR
        } else if tiles.size().neighbours(cell).all(|neighbour| tiles[neighbour].is_closed()) {
            Color::WHITE.with_alpha(0.55)
        } else {
            Color::WHITE
        };
        match probability {
            0.0 => painter.draw_icon("check", center, 0.66, DARK_COLOR),
            1.0 if is_flagged => {
                draw_piece(painter, get_cell_rect(cell, 1.0), TileKind::Claimed(Seat::First))
            }
            1.0 => painter.draw_image("mines/mine", get_cell_rect(cell, 0.76)),
            _ => painter.draw_text(&format_percent(probability), center, 0.44, text_color),
        }
        if is_flagged && probability < 1.0 {
            let corner = Rect::from_center_size(center + vec2(0.28, -0.27), Vec2::splat(0.5));
            draw_piece(painter, corner, TileKind::Flag);
        }
    }
}

/// Formats `probability` as a whole percentage, which is 0 or 100 only if that is exact.
pub fn format_percent(probability: f64) -> String {
    match (100.0 * probability).round() {
        0.0 if probability > 0.0 => "<1".into(),
        100.0 if probability < 1.0 => ">99".into(),
        rounded => rounded.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_percentage_is_never_rounded_to_a_certainty() {
        let texts = [0.0, 1e-9, 0.125, 0.999, 1.0].map(format_percent);
        assert_eq!(texts, ["0", "<1", "13", ">99", "100"]);
    }
}
