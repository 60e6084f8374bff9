//! What must hold for any game that is added.

use bevy::prelude::*;
use parlour::{
    audio,
    session::{Catalog, CatalogEntry},
};
use parlour_ui::{
    Ui,
    paint::{Atlas, Painter},
};
use tempfile::tempdir;

use crate::harness::TestApp;

fn list_games(app: &TestApp) -> Vec<CatalogEntry> {
    app.world().resource::<Catalog>().to_vec()
}

#[test]
fn every_picture_paints() {
    let directory = tempdir().unwrap();
    let app = TestApp::new(directory.path());
    let games = list_games(&app);
    for game in &games {
        assert!((3..=4).contains(&game.lessons.len()), "{}", game.id);
        for paint in game.lessons.iter().map(|lesson| lesson.paint).chain([game.paint_cover]) {
            let (theme, mut atlas) =
                (&app.world().resource::<Ui>().theme, Atlas::new(parlour::assets::get_ui_assets()));
            let mut painter = Painter::new(theme, &mut atlas, vec2(320.0, 240.0), 1.0);
            paint(&mut painter);
            assert!(!painter.finish().is_empty(), "{}", game.id);
        }
    }
}

#[test]
fn every_sound_can_be_heard_and_ends_without_a_click() {
    let directory = tempdir().unwrap();
    let games = list_games(&TestApp::new(directory.path()));
    let sounds = audio::SHARED_SOUNDS.iter().chain(games.iter().flat_map(|game| game.sounds));
    for sound in sounds.filter(|sound| !sound.is_music()) {
        let samples: Vec<_> = (sound.synthesize)().into_samples().map(f32::abs).collect();
        let peak = samples.iter().copied().fold(0.0, f32::max);
        assert!(samples.iter().all(|sample| sample.is_finite()), "{}", sound.id);
        assert!((0.02..0.99).contains(&peak), "{} peaks at {peak}", sound.id);
        assert!(samples[samples.len() - 1] < 0.01, "{}", sound.id);
    }
}
