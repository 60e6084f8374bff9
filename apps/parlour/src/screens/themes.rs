//! Applies the chosen theme file and the player's edits to the interface's colors.

use bevy::prelude::*;
use parlour_storage::{FileError, decode_text, deserialize_label, find_line, parse_ron};
use parlour_ui::{
    Ui,
    theme::{self, ColorOverrides, Swatch, Theme},
};
use serde::Deserialize;

use super::ScreenSystems;
use crate::{
    assets::{Library, add_library},
    session::Catalog,
    storage::AppSettings,
};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ThemeFile {
    #[serde(deserialize_with = "deserialize_label")]
    pub name: String,
    order: Option<i32>,
    pub colours: ColorOverrides,
}

#[derive(Resource, Deref, DerefMut)]
pub(super) struct Themes(Library<ThemeFile>);

pub(super) struct ThemesPlugin;

impl Plugin for ThemesPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, apply_theme.in_set(ScreenSystems::Prepare));
    }

    /// Validation needs every game's swatches, which the catalog has only after all `build` calls.
    fn finish(&self, app: &mut App) {
        let swatches: Vec<_> = iter_swatches(app.world().resource()).collect();
        let parse = move |_: &_, bytes: &_| parse_theme(bytes, &swatches);
        let get_order = |file: &ThemeFile| file.order.unwrap_or(i32::MAX);
        add_library(app, Themes(Library::new("themes", parse, get_order)));
    }
}

fn parse_theme(bytes: &[u8], swatches: &[Swatch]) -> Result<ThemeFile, FileError> {
    let source = decode_text(bytes)?;
    let file: ThemeFile = parse_ron(&source)?;
    let is_unknown =
        |key: &&String| !swatches.iter().any(|swatch| swatch.key.eq_ignore_ascii_case(key));
    match file.colours.0.keys().find(is_unknown).map(|key| format!("{key:?}")) {
        Some(key) => Err(FileError::from_line(
            find_line(&source, &key),
            format!("no colour is called {key}"),
        )),
        None => Ok(file),
    }
}

fn iter_swatches(catalog: &Catalog) -> impl Iterator<Item = Swatch> {
    theme::SHARED_SWATCHES.iter().chain(catalog.iter().flat_map(|game| game.swatches)).copied()
}

fn apply_theme(
    mut ui: ResMut<Ui>,
    themes: Res<Themes>,
    settings: Res<AppSettings>,
    catalog: Res<Catalog>,
    mut applied_overrides: Local<Option<[ColorOverrides; 2]>>,
) {
    let file_colors = themes.get(&settings.theme).map(|file| &file.colours);
    let overrides = [file_colors, settings.colours.get(&settings.theme)]
        .map(|colors| colors.cloned().unwrap_or_default());
    if applied_overrides.as_ref() != Some(&overrides) {
        ui.theme = Theme::new(iter_swatches(&catalog), &overrides);
        *applied_overrides = Some(overrides);
    }
}
