use bevy::{
    prelude::*,
    text::{FontFeatureTag, FontFeatures},
};

use crate::assets::UiAssets;

/// Selects the font, weight and size of a text element.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextStyle {
    Banner,
    Title,
    /// Has tabular digits.
    LargeNumber,
    Strong,
    Body,
    /// Small, and muted by default.
    Caption,
}

#[derive(Resource)]
pub(crate) struct Fonts {
    regular: Handle<Font>,
    semibold: Handle<Font>,
    display: Handle<Font>,
}

impl FromWorld for Fonts {
    fn from_world(world: &mut World) -> Self {
        let assets = *world.resource::<UiAssets>();
        let mut add_font = |bytes: &[u8]| world.add_asset(Font::from_bytes(bytes.to_vec()));
        Self {
            regular: add_font(assets.regular_font),
            semibold: add_font(assets.semibold_font),
            display: add_font(assets.display_font),
        }
    }
}

impl Fonts {
    pub fn get_text_font(&self, style: TextStyle) -> TextFont {
        let (font, weight, size) = match style {
            TextStyle::Banner => (&self.display, FontWeight::SEMIBOLD, 46.0),
            TextStyle::Title => (&self.display, FontWeight::SEMIBOLD, 25.0),
            TextStyle::LargeNumber => (&self.semibold, FontWeight::SEMIBOLD, 30.0),
            TextStyle::Strong => (&self.semibold, FontWeight::SEMIBOLD, 15.0),
            TextStyle::Body => (&self.regular, FontWeight::NORMAL, 15.0),
            TextStyle::Caption => (&self.regular, FontWeight::NORMAL, 13.5),
        };
        // Tabular digits keep the width of a running clock constant.
        let digit_feature = if style == TextStyle::LargeNumber {
            FontFeatureTag::TABULAR_FIGURES
        } else {
            FontFeatureTag::LINING_FIGURES
        };
        let font_features = FontFeatures::builder().enable(digit_feature).build();
        TextFont { weight, font_features, ..TextFont::from_font_size(size).with_font(font.clone()) }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Fonts>().add_systems(Startup, preload_font_atlases);
}

/// Bevy takes 2 ms to create each style's glyph atlas, which would delay a game's first frame.
fn preload_font_atlases(mut commands: Commands, fonts: Res<Fonts>) {
    for style in [TextStyle::LargeNumber, TextStyle::Body] {
        commands.spawn((Text::new("~"), fonts.get_text_font(style), Visibility::Hidden));
    }
}
