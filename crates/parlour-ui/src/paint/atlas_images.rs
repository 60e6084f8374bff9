//! Painting that samples the atlas: SVG images, portraits and text.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use ab_glyph::{Font as _, FontRef, GlyphId, ScaleFont};
use bevy::prelude::*;
use image::{Rgba, RgbaImage, imageops};
use resvg::{tiny_skia, usvg};

use super::{
    atlas::{Atlas, compute_texel_count},
    brush::IMAGE,
    painter::Painter,
    shape::Shape,
};

/// The height of the font's capitals and digits, in ems.
const CAP_HEIGHT: f32 = 0.727;

/// An opaque, square image that is drawn as a circle.
#[derive(Clone)]
pub struct Portrait {
    atlas_key: u64,
    pixels: Arc<RgbaImage>,
}

impl Portrait {
    pub fn new(pixels: RgbaImage) -> Self {
        static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
        Self { atlas_key: NEXT_KEY.fetch_add(1, Ordering::Relaxed), pixels: Arc::new(pixels) }
    }

    pub fn pixels(&self) -> &RgbaImage {
        &self.pixels
    }
}

/// Rasterizes the SVG document `source`, stretched to `size`, with premultiplied alpha.
///
/// # Panics
/// If `source` is invalid or a component of `size` is zero.
pub fn rasterize_svg(source: &[u8], size: UVec2) -> RgbaImage {
    let tree = usvg::Tree::from_data(source, &default()).expect("source is not valid SVG");
    let mut pixmap = tiny_skia::Pixmap::new(size.x, size.y).expect("size must be nonzero");
    let scale = size.as_vec2() / vec2(tree.size().width(), tree.size().height());
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale.x, scale.y), &mut pixmap.as_mut());
    RgbaImage::from_raw(size.x, size.y, pixmap.take()).expect("pixmap must be RGBA8")
}

impl Atlas {
    /// Returns the UV rectangle of the SVG image `name`, rasterized at `size` texels. `None` means
    /// that the image is deferred to the next frame, which is requested automatically.
    pub fn get_image_uv_rect(&mut self, name: &str, size: UVec2) -> Option<Vec4> {
        let get_svg = self.get_svg;
        self.get_or_insert_budgeted(name, size, || rasterize_svg(get_svg(name), size))
    }

    /// Like [`get_image_uv_rect`](Self::get_image_uv_rect), at a resolution that suits a displayed
    /// size of `pixel_size`.
    pub(crate) fn get_scaled_image_uv_rect(
        &mut self,
        name: &str,
        pixel_size: Vec2,
    ) -> Option<Vec4> {
        self.get_image_uv_rect(name, pixel_size.to_array().map(compute_texel_count).into())
    }
}

impl Painter<'_> {
    /// Draws the SVG image `name`, stretched over `rect`.
    pub fn draw_image(&mut self, name: &str, rect: Rect) {
        self.draw_tinted_image(name, rect, Color::WHITE);
    }

    /// Like [`draw_image`](Self::draw_image), with the colors multiplied by `tint`.
    pub fn draw_tinted_image(&mut self, name: &str, rect: Rect, tint: Color) {
        let pixel_size = rect.size() / self.pixel_size();
        if let Some(uv_rect) = self.atlas.get_scaled_image_uv_rect(name, pixel_size) {
            self.draw_shape(&IMAGE, Shape { params_a: uv_rect, ..Shape::new(rect, tint) });
        }
    }

    /// See [`Atlas::get_image_uv_rect`].
    pub fn get_image_uv_rect(&mut self, name: &str, size: UVec2) -> Option<Vec4> {
        self.atlas.get_image_uv_rect(name, size)
    }

    /// Draws the SVG image `icons/NAME`.
    pub fn draw_icon(&mut self, name: &str, center: Vec2, size: f32, color: Color) {
        let rect = Rect::from_center_size(center, Vec2::splat(size));
        self.draw_tinted_image(&format!("icons/{name}"), rect, color);
    }

    pub fn draw_portrait(&mut self, portrait: &Portrait, center: Vec2, radius: f32) {
        let side =
            compute_texel_count(2.0 * radius / self.pixel_size()).min(portrait.pixels.width());
        let downscale = || imageops::thumbnail(&*portrait.pixels, side, side);
        let key = ("portrait", portrait.atlas_key, side);
        if let Some(uv_rect) = self.atlas.get_or_insert(key, downscale) {
            let shape = Shape::from_circle(center, radius, Color::WHITE);
            self.draw_shape(
                &IMAGE,
                Shape { params_a: uv_rect, params_b: Vec4::X * radius, ..shape },
            );
        }
    }

    /// Returns the width of `text` as [`draw_text`](Self::draw_text) draws it.
    pub fn measure_text_width(&self, text: &str, font_size: f32) -> f32 {
        let font = self.atlas.font.as_scaled(compute_line_height(&self.atlas.font, font_size));
        text.chars().map(|character| font.h_advance(font.glyph_id(character))).sum()
    }

    /// Draws one line of `text` with its capitals centered on `center`.
    pub fn draw_text(&mut self, text: &str, center: Vec2, font_size: f32, color: Color) {
        let texels_per_em = compute_texel_count(font_size / self.pixel_size());
        let em = texels_per_em as f32;
        let texel_size = font_size / em;
        let unscaled_font = Arc::clone(&self.atlas.font);
        let font = unscaled_font.as_scaled(compute_line_height(&unscaled_font, em));
        let origin = (vec2(0.1, 1.0) * em).ceil();
        let mut cursor =
            center + vec2(-self.measure_text_width(text, font_size), CAP_HEIGHT * font_size) / 2.0;
        for character in text.chars() {
            let glyph_id = font.glyph_id(character);
            let advance = font.h_advance(glyph_id);
            // A cell size that depends only on the advance avoids parsing the outline every frame.
            let cell_size = (origin + vec2(advance + 0.1 * em, 0.3 * em)).ceil();
            let rasterize =
                || rasterize_glyph(&unscaled_font, glyph_id, em, origin, cell_size.as_uvec2());
            if let Some(uv_rect) = self.atlas.get_or_insert((glyph_id.0, texels_per_em), rasterize)
            {
                let corner = cursor - origin * texel_size;
                let rect = Rect::from_corners(corner, corner + cell_size * texel_size);
                self.draw_shape(&IMAGE, Shape { params_a: uv_rect, ..Shape::new(rect, color) });
            }
            cursor.x += advance * texel_size;
        }
    }
}

/// Converts `font_size` (per em) to the line height by which `ab_glyph` scales.
fn compute_line_height(font: &FontRef, font_size: f32) -> f32 {
    font_size * font.height_unscaled() / font.units_per_em().expect("font has no units_per_em")
}

fn rasterize_glyph(font: &FontRef, id: GlyphId, em: f32, origin: Vec2, size: UVec2) -> RgbaImage {
    let mut image = RgbaImage::new(size.x, size.y);
    let glyph = id.with_scale_and_position(compute_line_height(font, em), (origin.x, origin.y));
    if let Some(outline) = font.outline_glyph(glyph) {
        let corner = outline.px_bounds().min;
        outline.draw(|x, y, coverage| {
            let (x, y) = (x as i32 + corner.x as i32, y as i32 + corner.y as i32);
            if let Some(pixel) = image.get_pixel_mut_checked(x as u32, y as u32) {
                *pixel = Rgba([(coverage * 255.0) as u8; 4]);
            }
        });
    }
    image
}
