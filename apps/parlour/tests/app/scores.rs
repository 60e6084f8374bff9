//! The scores screen, and what counts as a record.

use std::path::Path;

use bevy::prelude::*;
use game_core::{Outcome, Seed};
use parlour::{
    games::{lines::Lines, mines::Mines},
    session::{Game, Launch},
};
use parlour_storage::{GameConfig, GameResult, PlayerKind, Storage};
use tempfile::tempdir;

use crate::{harness::TestApp, screens::start_tiny_game, storage::load_results};

pub fn create_result(variant: &str, names: &[&str], outcome: Outcome) -> GameResult {
    let to_player = |name: &&str| PlayerKind::Person { profile: None, name: (*name).into() };
    let (variant, seats) = (variant.into(), names.iter().map(to_player).collect());
    let config = GameConfig {
        preset: None,
        variant,
        options: (),
        seats,
        code: None,
        owner: None,
        time_control: None,
    };
    GameResult::new(&parlour_storage::generate_game_id(), &config, Seed(u64::MAX), outcome)
}

pub fn record_results<G: Game>(directory: &Path, results: impl IntoIterator<Item = GameResult>) {
    let mut storage = Storage::new(directory.into());
    results.into_iter().for_each(|result| storage.record_result(G::INFO.to_kind(), result));
}

fn create_lines_result(variant: &str, score: u64, assisted: bool) -> GameResult {
    let result = create_result(variant, &["Ann"], Outcome::Finished);
    GameResult { score: Some(score), assisted, summary: format!("Game of {score}."), ..result }
}

#[test]
fn the_screen_opens_on_high_scores_and_names_what_it_averages() {
    let directory = tempdir().unwrap();
    let scores = (1..=30).map(|index| create_lines_result("Classic", 100 * index, index == 30));
    record_results::<Lines>(
        directory.path(),
        scores.chain([create_lines_result("Small", 7, true)]),
    );
    let mut app = TestApp::new(directory.path());
    app.click_control("Scores of Color Lines");
    assert_eq!(app.get_focused_label(), "Classic", "the latest variant has no high score");
    for expected in ["Average score", "1,500", "2,900", "Score in 29 games"] {
        assert!(app.has_visible_text(expected), "{expected}: {:?}", app.list_texts());
    }
    assert!(!app.has_visible_text("3,000"));

    app.click_control("Past games");
    assert!(app.has_visible_text("Game of 3000.") && !app.has_visible_text("Game of 500."));
    app.click_control("Older");
    assert!(app.has_visible_text("Game of 500."));
    app.click_control("Small");
    assert!(app.has_visible_text("Game of 7."));
}

#[test]
fn only_a_score_above_the_previous_best_is_celebrated() {
    for (previous_score, is_record) in [(1, true), (1000, false)] {
        let directory = tempdir().unwrap();
        record_results::<Lines>(
            directory.path(),
            [create_lines_result("Tiny", previous_score, false)],
        );
        let mut app = start_tiny_game(directory.path(), 1);
        app.play_until_board_is_full();
        assert_eq!(app.has_visible_text("New record"), is_record);
        app.wait_until(|app| !app.has_visible_text("New record"));
    }
}

#[test]
fn repeating_a_seed_makes_an_assisted_game() {
    let directory = tempdir().unwrap();
    let mut app = start_tiny_game(directory.path(), 5);
    app.play_until_board_is_full();
    app.press_keys("Esc");
    app.launch_game::<Lines>(Launch::New(Some(Seed(5))));
    app.play_until_board_is_full();
    let results = load_results::<Lines>(directory.path());
    assert_eq!(Vec::from_iter(results.iter().map(|result| result.assisted)), [false, true]);
}

#[test]
fn records_can_be_ranked_by_a_games_own_statistic() {
    let directory = tempdir().unwrap();
    let won = Outcome::Won(game_core::Seat::First);
    let games =
        [("Quick", won, 5000, 1.25), ("Dense", won, 9000, 3.5), ("Lost", Outcome::Lost, 1, 9.0)];
    let results = games.map(|(name, outcome, millis, speed)| {
        let statistics = [("bbbv_per_second".into(), speed)].into();
        GameResult { millis, statistics, ..create_result("Beginner", &[name], outcome) }
    });
    record_results::<Mines>(directory.path(), results);
    let list_names_from_top = |app: &mut TestApp| {
        let mut texts = app.world_mut().query::<(&Text, &UiGlobalTransform)>();
        let is_name = |text: &Text| games.iter().any(|(name, ..)| text.0 == *name);
        let mut names: Vec<_> = texts.iter(app.world()).filter(|(text, _)| is_name(text)).collect();
        names.sort_by_key(|(_, transform)| transform.translation.y as i32);
        Vec::from_iter(names.into_iter().map(|(text, _)| text.0.clone()))
    };
    let mut app = TestApp::new(directory.path());
    app.click_control("Scores of Minesweeper");
    assert_eq!(list_names_from_top(&mut app), ["Quick", "Dense"]);
    assert!(app.has_visible_text("Average time to win") && app.has_visible_text("0:07.00"));
    app.click_control("Rank by 3BV/s");
    assert_eq!(list_names_from_top(&mut app), ["Dense", "Quick"]);
    assert!(app.has_visible_text("3.50") && app.has_visible_text("3BV/s in 2 games"));
}
