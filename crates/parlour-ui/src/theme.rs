//! Named colors that theme files and user settings can override.

use std::{collections::BTreeMap, ops::Index};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// A color slot that themes can set under `key`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Swatch {
    pub key: &'static str,
    pub label: &'static str,
    default_color: u32,
}

impl Swatch {
    /// `default_color` is `0xRRGGBB`.
    pub const fn new(key: &'static str, label: &'static str, default_color: u32) -> Self {
        Self { key, label, default_color }
    }
}

pub const BACKGROUND: Swatch = Swatch::new("room", "Room", 0x1f1712);
pub const PANEL: Swatch = Swatch::new("panel", "Panels", 0x2b211a);
pub const TEXT: Swatch = Swatch::new("text", "Text", 0xf4ead9);
pub const ACCENT: Swatch = Swatch::new("accent", "Accent", 0xe8b557);
pub const WARNING: Swatch = Swatch::new("warning", "Warnings", 0xf28b74);
pub const FELT: Swatch = Swatch::new("felt", "Felt", 0x1f5c44);
pub const WOOD: Swatch = Swatch::new("wood", "Wood", 0x6b4024);
pub const BRASS: Swatch = Swatch::new("brass", "Brass", 0xb8924e);
pub const HIGHLIGHT: Swatch = Swatch::new("highlight", "Selection", 0xffe9a8);
pub const HINT: Swatch = Swatch::new("hint", "Hints", 0x8fe3ff);

/// The swatches that are not specific to one game.
pub const SHARED_SWATCHES: &[Swatch] =
    &[BACKGROUND, PANEL, TEXT, ACCENT, WARNING, FELT, WOOD, BRASS, HIGHLIGHT, HINT];

/// An opaque color that is serialized as `"#rrggbb"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct HexColor(pub Srgba);

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a colour such as \"#1f5c44\"")]
pub struct ParseColorError(String);

impl TryFrom<String> for HexColor {
    type Error = ParseColorError;

    fn try_from(text: String) -> Result<Self, ParseColorError> {
        match Srgba::hex(text.trim()) {
            Ok(color) => Ok(Self(color.with_alpha(1.0))),
            Err(_) => Err(ParseColorError(text)),
        }
    }
}

impl From<HexColor> for String {
    fn from(color: HexColor) -> String {
        color.0.to_hex().to_lowercase()
    }
}

/// Colors that replace swatch defaults, by swatch key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ColorOverrides(pub BTreeMap<String, HexColor>);

/// The current colors, indexed by [`Swatch`].
#[derive(Default)]
pub struct Theme(BTreeMap<&'static str, Color>);

impl Theme {
    /// Later entries of `overrides` take precedence. Keys are case-insensitive.
    pub fn new(swatches: impl Iterator<Item = Swatch>, overrides: &[ColorOverrides]) -> Self {
        let resolve_color = |swatch: Swatch| {
            let entry = overrides
                .iter()
                .rev()
                .flat_map(|colors| &colors.0)
                .find(|(key, _)| key.eq_ignore_ascii_case(swatch.key));
            (
                swatch.key,
                entry.map_or(color_from_hex(swatch.default_color), |(_, hex)| hex.0.into()),
            )
        };
        Self(swatches.map(resolve_color).collect())
    }

    /// Returns the color of secondary text.
    pub fn get_muted_color(&self) -> Color {
        self.get_neutral_color(0.66)
    }

    /// Interpolates from [`PANEL`] at `factor` 0 to [`TEXT`] at 1, for fills and borders.
    pub fn get_neutral_color(&self, factor: f32) -> Color {
        mix_colors(self[PANEL], self[TEXT], factor)
    }
}

impl Index<Swatch> for Theme {
    type Output = Color;

    fn index(&self, swatch: Swatch) -> &Color {
        &self.0[swatch.key]
    }
}

/// Converts `0xRRGGBB` in sRGB to a color.
pub const fn color_from_hex(hex: u32) -> Color {
    Color::srgb_u8((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

/// Interpolates in sRGB, which is approximately perceptually uniform.
pub fn mix_colors(from: Color, to: Color, factor: f32) -> Color {
    from.to_srgba().mix(&to.to_srgba(), factor).into()
}

/// Returns near black or near white, whichever has more contrast with `background`.
pub fn get_contrasting_color(background: Color) -> Color {
    color_from_hex(if background.luminance() > 0.25 { 0x21160c } else { 0xfffaf0 })
}

/// Returns the WCAG 2 contrast ratio of two colors, from 1 to 21.
pub fn compute_contrast_ratio(first: Color, second: Color) -> f32 {
    let [first, second] = [first, second].map(|color| color.luminance() + 0.05);
    first.max(second) / first.min(second)
}

/// The WCAG 2 minimum contrast ratio for graphical objects.
pub const MIN_CONTRAST_RATIO: f32 = 3.0;

/// Returns the color of the rim that `piece` needs on `background`, or `None` if the two have
/// [`MIN_CONTRAST_RATIO`] without one.
pub fn find_rim_color(piece: Color, background: Color) -> Option<Color> {
    // The rim is just light or dark enough, so that it does not dominate the piece.
    let target = get_contrasting_color(background);
    let mut colors = (0..=20u8).map(|step| mix_colors(piece, target, f32::from(step) / 20.0));
    let has_contrast =
        |color: &Color| compute_contrast_ratio(*color, background) >= MIN_CONTRAST_RATIO;
    (!has_contrast(&piece)).then(|| colors.find(has_contrast).unwrap_or(target))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn contrast_ratios_match_the_wcag_examples() {
        assert!((compute_contrast_ratio(Color::BLACK, Color::WHITE) - 21.0).abs() < 1e-3);
        assert!(
            (compute_contrast_ratio(Color::WHITE, color_from_hex(0x767676)) - 4.54).abs() < 0.01
        );
    }

    #[test]
    fn a_rim_has_contrast_on_any_gray() {
        assert_eq!(find_rim_color(Color::WHITE, Color::BLACK), None);
        for gray in (0..=255).map(|level| Color::srgb_u8(level, level, level)) {
            let rim = find_rim_color(gray, gray).unwrap();
            assert!(compute_contrast_ratio(rim, gray) >= MIN_CONTRAST_RATIO, "{gray:?}");
        }
    }

    fn parse_color(text: &str) -> Result<HexColor, ParseColorError> {
        HexColor::try_from(text.to_owned())
    }

    #[test]
    fn hex_colors_are_normalized_and_opaque() {
        assert_eq!(String::from(parse_color(" #1F5C4480 ").unwrap()), "#1f5c44");
        assert!(parse_color("green").unwrap_err().to_string().starts_with("\"green\" is not"));
    }

    #[test]
    fn later_overrides_take_precedence_in_any_letter_case() {
        let overrides = [("felt", "#ff0000"), ("FELT", "#0000ff")]
            .map(|(key, hex)| ColorOverrides([(key.into(), parse_color(hex).unwrap())].into()));
        let theme = Theme::new([FELT, WOOD].into_iter(), &overrides);
        assert_eq!(theme[FELT], Color::srgb(0.0, 0.0, 1.0));
        assert_eq!(theme[WOOD], Color::srgb_u8(0x6b, 0x40, 0x24));
    }
}
