//! Every piece must stand out from its background in every built-in theme.

use std::{fs, path::Path};

use bevy::{color::color_difference::EuclideanDistance, prelude::*};
use parlour::{
    games::{backgammon::get_checker_edge_color, blocklink::block::IVORY, lines},
    session::Catalog,
    storage::AppSettings,
};
use parlour_ui::{
    Ui,
    theme::{MIN_CONTRAST_RATIO, Swatch, Theme, compute_contrast_ratio, find_rim_color},
};
use tempfile::tempdir;

use crate::harness::TestApp;

/// A piece with less luminance contrast must be this far from its background in Oklab, where black
/// and white are 1 apart.
const MIN_COLOR_DISTANCE: f32 = 0.3;

/// The keys of pieces that have no rim, each with the key of its background.
const PIECES: &[(&str, &str)] = &[
    ("mines.flag", "mines.tile"),
    ("mines.1", "mines.floor"),
    ("mines.2", "mines.floor"),
    ("mines.3", "mines.floor"),
    ("mines.4", "mines.floor"),
    ("mines.5", "mines.floor"),
    ("mines.6", "mines.floor"),
    ("mines.7", "mines.floor"),
    ("mines.8", "mines.floor"),
    ("mines.tile", "mines.floor"),
    ("flags.red", "mines.floor"),
    ("flags.blue", "mines.floor"),
    ("blocklink.link", "blocklink.sky"),
    ("snooker.white", "snooker.cloth"),
    ("snooker.red", "snooker.cloth"),
    ("snooker.yellow", "snooker.cloth"),
    ("snooker.green", "snooker.cloth"),
    ("snooker.blue", "snooker.cloth"),
    ("snooker.pink", "snooker.cloth"),
    ("snooker.black", "snooker.cloth"),
];

/// Calls `check` with the id and the colors of each built-in theme, and every game's swatches.
fn for_each_theme(check: impl Fn(&str, &Theme, &[Swatch])) {
    let directory = tempdir().unwrap();
    let mut app = TestApp::new(directory.path());
    let catalog = app.world().resource::<Catalog>();
    let swatches: Vec<_> = catalog.iter().flat_map(|game| game.swatches).copied().collect();
    let theme_directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets/themes");
    for entry in fs::read_dir(theme_directory).unwrap() {
        let id = parlour_storage::get_file_id(&entry.unwrap().path());
        app.world_mut().resource_mut::<AppSettings>().theme.clone_from(&id);
        app.run_frames(1);
        check(&id, &app.world().resource::<Ui>().theme, &swatches);
    }
}

fn get_color(theme: &Theme, key: &'static str) -> Color {
    theme[Swatch::new(key, "", 0)]
}

#[test]
fn every_piece_has_contrast_in_every_theme() {
    for_each_theme(|id, theme, swatches| {
        let pairs =
            PIECES.iter().map(|&(key, background)| (key, get_color(theme, key), background));
        for (key, color, background) in pairs.chain([("block", IVORY, "blocklink.sky")]) {
            let background = get_color(theme, background);
            let ratio = compute_contrast_ratio(color, background);
            let distance = Oklaba::from(color).distance(&background.into());
            let has_contrast = ratio >= MIN_CONTRAST_RATIO || distance >= MIN_COLOR_DISTANCE;
            assert!(has_contrast, "{key} in {id}: ratio {ratio:.1}, distance {distance:.2}");
        }

        // No brown is further from a green cloth without turning orange.
        let [brown, cloth] = ["snooker.brown", "snooker.cloth"].map(|key| get_color(theme, key));
        assert!(Oklaba::from(brown).distance(&cloth.into()) >= 0.2, "snooker.brown in {id}");

        for key in ["backgammon.light", "backgammon.dark"] {
            let color = get_color(theme, key);
            for background in ["felt", "backgammon.even", "backgammon.odd"] {
                let [body_ratio, edge_ratio] = [color, get_checker_edge_color(color)]
                    .map(|color| compute_contrast_ratio(color, get_color(theme, background)));
                let ratio = body_ratio.max(edge_ratio);
                assert!(ratio >= MIN_CONTRAST_RATIO, "{key} on {background} in {id}: {ratio:.1}");
            }
        }

        // Only the black ball relies on its rim.
        let tile_color = lines::get_tile_color(theme);
        let balls = swatches.iter().filter(|swatch| swatch.key.starts_with("lines.ball"));
        let rimmed: Vec<_> = balls
            .filter_map(|&ball| Some((ball.label, find_rim_color(theme[ball], tile_color)?)))
            .collect();
        let [("Black ball", rim_color)] = rimmed[..] else {
            panic!("{rimmed:?} have rims in {id}")
        };
        assert!(compute_contrast_ratio(rim_color, tile_color) >= MIN_CONTRAST_RATIO, "{id}");
    });
}
