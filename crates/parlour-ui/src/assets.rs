use bevy::prelude::*;

/// The fonts (OpenType data) and vector images that the application supplies to this crate.
#[derive(Resource, Clone, Copy)]
pub struct UiAssets {
    pub regular_font: &'static [u8],
    /// Also used by [`Painter::draw_text`](crate::paint::Painter::draw_text).
    pub semibold_font: &'static [u8],
    /// Used for banners and titles.
    pub display_font: &'static [u8],
    /// Returns the SVG source of the image with the given name. Icons are named `icons/NAME`.
    pub get_svg: fn(&str) -> &'static [u8],
}

#[cfg(test)]
impl UiAssets {
    /// Every image is an opaque white square.
    pub(crate) const TEST: Self = {
        const FONT: &[u8] = include_bytes!("../../../assets/fonts/Inter-SemiBold.otf");
        const SVG: &[u8] = br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1">
            <rect width="1" height="1" fill="white"/></svg>"#;
        Self { regular_font: FONT, semibold_font: FONT, display_font: FONT, get_svg: |_| SVG }
    };
}
