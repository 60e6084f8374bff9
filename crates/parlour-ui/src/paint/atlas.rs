use std::{
    hash::{BuildHasher, Hash},
    sync::Arc,
};

use ab_glyph::FontRef;
use bevy::{
    platform::{collections::HashMap, hash::FixedHasher},
    prelude::*,
};
use guillotiere::{SimpleAtlasAllocator, size2};
use image::RgbaImage;

use crate::assets::UiAssets;

/// The width and height of the atlas texture, in texels.
pub(crate) const ATLAS_SIZE: u32 = 2048;
/// The SVG texels that may be rasterized in one frame, which take about 3 ms.
const FRAME_TEXEL_BUDGET: u32 = 200_000;
/// The fixed cost of parsing and tessellating an SVG, in texels.
const SVG_PARSE_COST: u32 = 20_000;

/// Allocates images and glyphs in one texture, each at the resolution at which it is displayed.
///
/// A UV rectangle is `(min_u, min_v, max_u, max_v)`. It is valid for the current frame only.
pub struct Atlas {
    pub(super) font: Arc<FontRef<'static>>,
    pub(super) get_svg: fn(&str) -> &'static [u8],
    /// New images, with the texel position of their top left corners.
    pub(crate) pending_uploads: Vec<(UVec2, RgbaImage)>,
    allocator: SimpleAtlasAllocator,
    uv_rects: HashMap<u64, Vec4>,
    /// The most recently rasterized size of each SVG, by name.
    fallback_uv_rects: HashMap<String, Vec4>,
    is_full: bool,
    frame_texel_count: u32,
}

impl Atlas {
    pub fn new(assets: UiAssets) -> Self {
        Self {
            font: Arc::new(
                FontRef::try_from_slice(assets.semibold_font).expect("semibold_font is invalid"),
            ),
            get_svg: assets.get_svg,
            pending_uploads: Vec::new(),
            allocator: SimpleAtlasAllocator::new(size2(ATLAS_SIZE as i32, ATLAS_SIZE as i32)),
            uv_rects: default(),
            fallback_uv_rects: default(),
            is_full: false,
            frame_texel_count: 0,
        }
    }

    /// Returns the UV rectangle of the image `key`, or `None` if the atlas is full. On first use
    /// `rasterize` creates the image, with premultiplied alpha.
    pub(super) fn get_or_insert(
        &mut self,
        key: impl Hash,
        rasterize: impl FnOnce() -> RgbaImage,
    ) -> Option<Vec4> {
        let key = FixedHasher.hash_one(key);
        if let Some(uv_rect) = self.uv_rects.get(&key) {
            return Some(*uv_rect);
        }
        let image = rasterize();
        let size = UVec2::from(image.dimensions());
        let Some(allocation) = self.allocator.allocate(size2(size.x as i32, size.y as i32)) else {
            self.is_full = true;
            return None;
        };
        let corner = uvec2(allocation.min.x as u32, allocation.min.y as u32);
        let uv_rect = Vec4::from((corner.as_vec2(), (corner + size).as_vec2())) / ATLAS_SIZE as f32;
        self.pending_uploads.push((corner, image));
        self.uv_rects.insert(key, uv_rect);
        Some(uv_rect)
    }

    /// Like [`get_or_insert`](Self::get_or_insert), but once `FRAME_TEXEL_BUDGET` is used up it
    /// returns an earlier size of the image `name`, if any, and defers rasterization.
    pub(super) fn get_or_insert_budgeted(
        &mut self,
        name: &str,
        size: UVec2,
        rasterize: impl FnOnce() -> RgbaImage,
    ) -> Option<Vec4> {
        if let Some(uv_rect) = self.uv_rects.get(&FixedHasher.hash_one((name, size))) {
            return Some(*uv_rect);
        }
        if self.frame_texel_count >= FRAME_TEXEL_BUDGET {
            return self.fallback_uv_rects.get(name).copied();
        }
        self.frame_texel_count += SVG_PARSE_COST + size.element_product();
        let uv_rect = self.get_or_insert((name, size), rasterize)?;
        self.fallback_uv_rects.insert(name.to_owned(), uv_rect);
        Some(uv_rect)
    }

    /// Resets the frame budget, and frees all allocations if the atlas is full. Returns whether
    /// images may have been omitted, so that another frame is needed.
    pub fn end_frame(&mut self) -> bool {
        let is_over_budget = std::mem::take(&mut self.frame_texel_count) >= FRAME_TEXEL_BUDGET;
        let is_full = std::mem::take(&mut self.is_full);
        if is_full {
            self.allocator.clear();
            self.uv_rects.clear();
            self.fallback_uv_rects.clear();
        }
        is_over_budget || is_full
    }
}

/// Returns the texel count for a length of `pixel_count` on screen. Small images are oversampled
/// to stay sharp at subpixel offsets. Results are quantized so that animations reuse a few sizes.
pub(super) fn compute_texel_count(pixel_count: f32) -> u32 {
    let target = (pixel_count * 1.5).min(pixel_count.max(192.0)).clamp(8.0, 1024.0);
    ((target.log2() * 3.0).ceil() / 3.0).exp2().round() as u32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_is_rasterized_once() {
        let mut atlas = Atlas::new(UiAssets::TEST);
        let uv_rect = atlas.get_or_insert("key", || RgbaImage::new(512, 256)).unwrap();
        assert_eq!(uv_rect.zw() - uv_rect.xy(), vec2(0.25, 0.125));
        assert_eq!(atlas.get_or_insert("key", || panic!("rasterized twice")), Some(uv_rect));
        assert!(!atlas.end_frame());
    }

    #[test]
    fn a_full_atlas_is_cleared_and_requests_a_frame() {
        let mut atlas = Atlas::new(UiAssets::TEST);
        let rasterize = || RgbaImage::new(1500, 1500);
        assert!(atlas.get_or_insert(1, rasterize).is_some());
        assert!(atlas.get_or_insert(2, rasterize).is_none());
        assert!(atlas.end_frame());
        assert!(atlas.get_or_insert(2, rasterize).is_some());
    }

    #[test]
    fn an_earlier_size_is_used_once_the_budget_is_exhausted() {
        let mut atlas = Atlas::new(UiAssets::TEST);
        let insert = |atlas: &mut Atlas, side| {
            atlas.get_or_insert_budgeted("a", UVec2::splat(side), || RgbaImage::new(side, side))
        };
        let large = insert(&mut atlas, 512);
        assert_eq!(insert(&mut atlas, 64), large);
        assert!(atlas.end_frame());
        assert_ne!(insert(&mut atlas, 64), large);
    }

    #[test]
    fn images_are_never_magnified_below_the_size_limit() {
        for pixel_count in 1..=1024 {
            assert!(compute_texel_count(pixel_count as f32) >= pixel_count, "{pixel_count}");
        }
    }
}
