//! Paints the board, its tiles and what stands on them.

use std::f32::consts::TAU;

use bevy::{math::Affine2, prelude::*};
use game_core::Seat;
use mines_core::{Cell, Grid};
use parlour_ui::{
    paint::{Brush, Painter, Shape},
    scene::BoardViewport,
    theme::{self, Swatch, Theme, color_from_hex, mix_colors},
};

use super::{
    TileKind,
    animation::{BoardAnimation, Explosion},
    viewport::{create_layout, iter_visible_cells},
};

static FLOOR_BRUSH: Brush = Brush { name: "mines-floor", wgsl: include_str!("floor.wgsl") };
static TILE_BRUSH: Brush = Brush { name: "mines-tile", wgsl: include_str!("tile.wgsl") };

pub(super) const TILE: Swatch = Swatch::new("mines.tile", "Closed cells", 0x37795c);
const FLOOR: Swatch = Swatch::new("mines.floor", "Open cells", 0xecdfc3);
const FLAG: Swatch = Swatch::new("mines.flag", "Flags", 0xff5a47);
const NUMBERS: [Swatch; 8] = [
    Swatch::new("mines.1", "Number 1", 0x1f5bc4),
    Swatch::new("mines.2", "Number 2", 0x22752f),
    Swatch::new("mines.3", "Number 3", 0xc62b25),
    Swatch::new("mines.4", "Number 4", 0x4a2591),
    Swatch::new("mines.5", "Number 5", 0x8a3c10),
    Swatch::new("mines.6", "Number 6", 0x08737c),
    Swatch::new("mines.7", "Number 7", 0x221c18),
    Swatch::new("mines.8", "Number 8", 0x68625c),
];
pub const BOARD_SWATCHES: &[Swatch] = {
    let [one, two, three, four, five, six, seven, eight] = NUMBERS;
    &[TILE, FLOOR, FLAG, one, two, three, four, five, six, seven, eight]
};
pub const PLAYER_SWATCHES: [Swatch; 2] =
    [Swatch::new("flags.red", "Red", 0xe0453a), Swatch::new("flags.blue", "Blue", 0x3f83f0)];

pub const DANGER_COLOR: Color = color_from_hex(0xe23d24);
pub const DARK_COLOR: Color = color_from_hex(0x1a120c);
const CLAIMED_FLAG_COLOR: Color = color_from_hex(0xfff6e6);
const DIGITS: [&str; 8] = ["1", "2", "3", "4", "5", "6", "7", "8"];
/// The width of the wooden frame, in UI units.
pub const FRAME_WIDTH: f32 = 15.0;
/// Smaller cells show a number as a dot.
pub(super) const MIN_TEXT_CELL_PIXELS: f32 = 9.0;

pub fn get_cell_center(cell: Cell) -> Vec2 {
    vec2(cell.x.into(), cell.y.into()) + 0.5
}

/// Returns the square of side `side` around the center of `cell`.
pub fn get_cell_rect(cell: Cell, side: f32) -> Rect {
    Rect::from_center_size(get_cell_center(cell), Vec2::splat(side))
}

pub fn get_player_color(theme: &Theme, seat: Seat) -> Color {
    theme[PLAYER_SWATCHES[seat as usize]]
}

/// Everything that determines one frame of the board.
pub struct BoardScene<'a> {
    pub tiles: &'a Grid<TileKind>,
    pub viewport: &'a BoardViewport,
    pub animation: &'a BoardAnimation,
    pub pressed_cells: &'a [Cell],
}

/// A visible cell in one frame. Without a transition, `previous` is `tile` and `progress` is 1.
struct CellFrame {
    cell: Cell,
    tile: TileKind,
    previous: TileKind,
    progress: f32,
}

impl BoardScene<'_> {
    /// Paints one layer at a time, since each change of brush is a draw call. `draw_overlays`
    /// paints above the tiles, in content coordinates.
    pub fn draw(&self, painter: &mut Painter, draw_overlays: impl FnOnce(&mut Painter)) {
        let create_frame = |cell| {
            let tile = self.tiles[cell];
            let (previous, progress) = self.animation.get_transition(cell).unwrap_or((tile, 1.0));
            CellFrame { cell, tile, previous, progress }
        };
        let frames: Vec<_> =
            iter_visible_cells(self.viewport, self.tiles.size()).map(create_frame).collect();
        let draw_content = |painter: &mut Painter| {
            let floor = self.viewport.get_visible_content().inflate(0.5);
            let params_a = Vec4::from((floor.center(), Vec2::ZERO));
            painter.draw_shape(
                &FLOOR_BRUSH,
                Shape { params_a, ..Shape::new(floor, painter.theme[FLOOR]) },
            );
            draw_numbers(painter, &frames);
            self.draw_shadows(painter, &frames);
            self.draw_tiles(painter, &frames);
            frames.iter().for_each(|frame| self.draw_changing_piece(painter, frame));
            draw_overlays(painter);
            if let Some(explosion) = self.animation.explosion {
                draw_explosion(painter, explosion);
            }
            if let Some(progress) = self.animation.highlight_progress {
                draw_highlight(painter, self.viewport.get_visible_content(), progress);
            }
        };
        let inner_rect = self.viewport.get_covered_frame();
        painter.with_transform(
            Affine2::from_translation(self.animation.get_shake_offset()),
            |painter| {
                painter.with_clip(inner_rect, |painter| {
                    painter.with_transform(self.viewport.to_affine(), draw_content);
                });
                painter.draw_wood_frame(inner_rect, FRAME_WIDTH);
                draw_scroll_indicators(painter, self.viewport);
            },
        );
    }

    /// Paints the shadows that closed tiles cast on the open cells beside them.
    fn draw_shadows(&self, painter: &mut Painter, frames: &[CellFrame]) {
        let is_lower = |cell: Cell| {
            self.tiles.get(cell).is_some_and(|tile| !tile.is_closed())
                || self.animation.get_transition(cell).is_some()
        };
        for &CellFrame { cell, tile, previous, .. } in frames {
            let neighbours = [Cell::new(cell.x + 1, cell.y), Cell::new(cell.x, cell.y + 1)];
            if tile.is_closed() && previous.is_closed() && neighbours.into_iter().any(is_lower) {
                let rect =
                    Rect::from_center_size(get_cell_center(cell) + vec2(0.05, 0.07), Vec2::ONE);
                painter.fill_blurred_rect(rect, 0.05, 0.09, DARK_COLOR.with_alpha(0.6));
            }
        }
    }

    fn draw_tiles(&self, painter: &mut Painter, frames: &[CellFrame]) {
        let theme = painter.theme;
        let shades =
            [0.0, 0.05].map(|factor| mix_colors(theme[TILE], Color::BLACK, factor).to_linear());
        let get_color = |cell: Cell, tile: TileKind| match tile {
            TileKind::Open(_) | TileKind::Mine => None,
            TileKind::Exploded => Some(DANGER_COLOR),
            TileKind::Claimed(seat) => Some(get_player_color(theme, seat)),
            _ => Some(shades[usize::from((cell.x ^ cell.y) & 1)].into()),
        };
        let mut lifted_tiles = Vec::new();
        for &CellFrame { cell, tile, previous, progress } in frames {
            let (color, previous_color) = (get_color(cell, tile), get_color(cell, previous));
            if let Some(color) = color.filter(|_| previous_color.is_some() || progress >= 1.0) {
                let (color, height) = match tile.is_closed() {
                    true if self.pressed_cells.contains(&cell) => {
                        (mix_colors(color, Color::BLACK, 0.22), -0.7)
                    }
                    true => (color, 1.0),
                    false => (color, 0.45),
                };
                let shape = Shape::new(get_cell_rect(cell, 1.0), color);
                painter.draw_shape(
                    &TILE_BRUSH,
                    Shape { params_a: vec4(height, 1.0, 0.0, 0.0), ..shape },
                );
            }
            match (previous_color, color) {
                (Some(old), _) if previous_color != color => {
                    lifted_tiles.push((cell, old, progress))
                }
                (None, Some(new)) if progress < 1.0 => {
                    lifted_tiles.push((cell, new, 1.0 - progress))
                }
                _ => {}
            }
        }
        for (cell, color, progress) in lifted_tiles {
            let height = if self.animation.is_motion_reduced { 0.0 } else { progress * progress };
            let spin = f32::from((cell.x.wrapping_mul(7) ^ cell.y.wrapping_mul(13)) % 5) - 2.0;
            let center = get_cell_center(cell) - Vec2::Y * 0.25 * height;
            let shape = Shape {
                params_a: vec4(1.0, (1.0 - 5.0 * progress).max(0.0), 0.0, 0.0),
                angle: 0.3 * spin * height,
                ..Shape::from_circle(center, 0.5 - 0.35 * height, color)
            };
            painter.with_opacity(1.0 - progress * progress, |painter| {
                painter.draw_shape(&TILE_BRUSH, shape)
            });
        }
    }

    fn draw_changing_piece(&self, painter: &mut Painter, frame: &CellFrame) {
        let CellFrame { cell, tile, previous, progress } = *frame;
        let rect = get_cell_rect(cell, 1.0);
        if progress >= 1.0 {
            return draw_piece(painter, rect, tile);
        }
        painter.with_opacity(1.0 - 2.0 * progress, |painter| draw_piece(painter, rect, previous));
        let height = match self.animation.is_motion_reduced {
            true => 0.0,
            false => 0.45 * (1.0 - EaseFunction::BackOut.sample_clamped(progress)),
        };
        let falling_rect = Rect::from_center_size(rect.center() - Vec2::Y * height, Vec2::ONE);
        painter.with_opacity(3.0 * progress, |painter| draw_piece(painter, falling_rect, tile));
    }
}

/// Paints a whole board without animation, fitted to the painter's bounds.
pub fn draw_static_board(
    painter: &mut Painter,
    tiles: &Grid<TileKind>,
    pressed_cells: &[Cell],
    draw_overlays: impl FnOnce(&mut Painter),
) {
    // It is laid out at one size and then scaled, so that the frame keeps its proportion.
    let scale = painter.bounds().size().min_element().max(1.0) / 340.0;
    let surface_size = painter.bounds().size() / scale;
    painter.with_transform(Affine2::from_scale(Vec2::splat(scale)), |painter| {
        let (layout, _) =
            create_layout(tiles.size(), surface_size, painter.pixel_size().recip(), None);
        let (viewport, animation) = (&BoardViewport::new(layout), &BoardAnimation::default());
        BoardScene { tiles, viewport, animation, pressed_cells }.draw(painter, draw_overlays);
    });
}

fn draw_numbers(painter: &mut Painter, frames: &[CellFrame]) {
    let colors = NUMBERS.map(|swatch| Color::from(painter.theme[swatch].to_linear()));
    let font_size = (0.64 + 3.0 * painter.pixel_size()).min(0.8);
    let is_legible = painter.pixel_size() * MIN_TEXT_CELL_PIXELS <= 1.0;
    for frame in frames {
        let ((TileKind::Open(number @ 1..=8), _) | (_, TileKind::Open(number @ 1..=8))) =
            (frame.tile, frame.previous)
        else {
            continue;
        };
        let (index, center) = (usize::from(number - 1), get_cell_center(frame.cell));
        if is_legible {
            painter.draw_text(DIGITS[index], center, font_size, colors[index]);
        } else {
            painter.fill_circle(center, 0.28, colors[index]);
        }
    }
}

/// Paints the flag, mine or question mark of `tile`, for a cell that fills `rect`.
pub fn draw_piece(painter: &mut Painter, rect: Rect, tile: TileKind) {
    let draw_flag = |painter: &mut Painter, image_name, color| {
        painter.draw_tinted_image(image_name, rect, color);
        painter.draw_image("mines/pole", rect);
    };
    let theme = painter.theme;
    match tile {
        TileKind::Closed | TileKind::Open(_) => {}
        TileKind::Question => {
            painter.draw_text("?", rect.center(), 0.64 * rect.width(), theme[FLOOR])
        }
        TileKind::Flag => draw_flag(painter, "mines/pennant", theme[FLAG]),
        TileKind::WrongFlag => {
            painter.with_opacity(0.55, |painter| draw_flag(painter, "mines/pennant", theme[FLAG]));
            let (shadow_center, size) = (rect.center() + 0.03 * rect.size(), 1.15 * rect.width());
            painter.draw_icon("close", shadow_center, size, DARK_COLOR);
            painter.draw_icon("close", rect.center(), size, Color::WHITE);
        }
        TileKind::Mine | TileKind::Exploded => painter.draw_image("mines/mine", rect),
        TileKind::Claimed(Seat::First) => draw_flag(painter, "mines/pennant", CLAIMED_FLAG_COLOR),
        TileKind::Claimed(Seat::Second) => {
            draw_flag(painter, "mines/swallowtail", CLAIMED_FLAG_COLOR)
        }
    }
}

/// Paints the tile and the flag of `seat` in `rect`.
pub fn draw_player_tile(painter: &mut Painter, rect: Rect, seat: Seat) {
    let shape = Shape::new(rect, get_player_color(painter.theme, seat));
    painter.draw_shape(&TILE_BRUSH, Shape { params_a: Vec4::X * 0.6, ..shape });
    draw_piece(painter, rect, TileKind::Claimed(seat));
}

fn draw_explosion(painter: &mut Painter, Explosion { center, radius, progress }: Explosion) {
    let (radius, remaining) =
        (radius * EaseFunction::QuarticOut.sample_clamped(progress), 1.0 - progress);
    for (size, blur, hex, exponent) in [(0.7, 0.5, 0xff7a1e, 2), (0.4, 0.3, 0xfff3c0, 3)] {
        let color = color_from_hex(hex).with_alpha(remaining.powi(exponent));
        painter.fill_blurred_circle(center, size * radius, blur * radius, color);
    }
    let ring_color = Color::WHITE.with_alpha(0.8 * remaining.powi(2));
    painter.stroke_circle(center, 1.3 * radius, 0.16 * remaining + 0.01, ring_color);
    for spark in 0..22_u8 {
        let direction = Vec2::from_angle(f32::from(spark) * TAU * 0.382);
        let tip = direction * radius * (0.8 + 0.15 * f32::from(spark % 6));
        let color = if spark % 3 == 0 { DARK_COLOR } else { color_from_hex(0xffc247) };
        painter.draw_line(
            center + tip * (1.0 - 0.22 * remaining),
            center + tip,
            0.13 * remaining,
            color,
        );
    }
}

/// Paints a diagonal band of light that crosses `area` as `progress` goes from 0 to 1.
fn draw_highlight(painter: &mut Painter, area: Rect, progress: f32) {
    let (length, eased) = (area.size().length(), EaseFunction::SineInOut.sample_clamped(progress));
    let center = area.center() + Vec2::splat(0.5 * length * (2.0 * eased - 1.0));
    let band = Rect::from_center_size(Vec2::ZERO, length * vec2(0.07, 2.0));
    painter.with_transform(Affine2::from_angle_translation(TAU / 8.0, center), |painter| {
        painter.fill_blurred_rect(
            band,
            0.0,
            0.06 * length,
            color_from_hex(0xfff4cf).with_alpha(0.4),
        );
    });
}

/// Paints bars on the frame that show which part of a zoomed board is visible.
fn draw_scroll_indicators(painter: &mut Painter, viewport: &BoardViewport) {
    let (frame, visible) = (viewport.get_covered_frame(), viewport.get_visible_content());
    let content_size = viewport.layout().content.size();
    let [start, end] =
        [visible.min, visible.max].map(|corner| frame.min + corner / content_size * frame.size());
    let (track, color) = (frame.max + FRAME_WIDTH / 2.0, painter.theme[theme::ACCENT]);
    let visible_fraction = visible.size() / content_size;
    if visible_fraction.x < 0.999 {
        painter.draw_line(vec2(start.x, track.y), vec2(end.x, track.y), 5.0, color);
    }
    if visible_fraction.y < 0.999 {
        painter.draw_line(vec2(track.x, start.y), vec2(track.x, end.y), 5.0, color);
    }
}
