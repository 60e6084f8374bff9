//! Files that a release wrote must open whole in every later one. Never edit these fixtures.

use std::{fs, path::Path};

use include_dir::{Dir, include_dir};
use parlour::{
    games::{
        backgammon::Backgammon,
        blocklink::BlockLink,
        lines::Lines,
        mines::{Flags, Mines},
        snooker::Snooker,
    },
    session::{Game, Launch},
    storage::{AppSettings, PlayerProfiles},
};
use tempfile::tempdir;

use crate::{
    harness::TestApp,
    storage::{list_save_paths, load_results},
};

static VERSION_1: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/version-1");
static VERSION_2: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/version-2");

/// Returns the number of events before a journal's final position, from its lines alone.
fn compute_final_cursor(journal_path: &Path) -> usize {
    let text = fs::read_to_string(journal_path).unwrap();
    text.lines().fold(0, |cursor, line| match line.split_once('(') {
        Some(("Move", _)) => cursor + 1,
        Some(("Seek", argument)) => argument.trim_end_matches(')').parse().unwrap(),
        _ => cursor,
    })
}

/// Opens every save and replay of `G`. Returns the number of each.
fn open_all_games<G: Game>(app: &mut TestApp, directory: &Path) -> (usize, usize) {
    let (save_paths, results) = (list_save_paths::<G>(directory), load_results::<G>(directory));
    for path in &save_paths {
        let expected = compute_final_cursor(path);
        app.launch_game::<G>(Launch::Save(path.file_stem().unwrap().to_str().unwrap().into()));
        assert!(expected > 0, "{}", path.display());
        assert_eq!(app.get_history::<G>().cursor(), expected, "{}", path.display());
    }
    for result in &results {
        app.launch_game::<G>(Launch::Replay(result.id.clone()));
        app.press_keys("End");
        let expected = Some(result.outcome).filter(|_| !result.unfinished);
        assert_eq!(app.get_session::<G>().status().outcome(), expected, "{}", result.id);
    }
    (save_paths.len(), results.len())
}

/// Returns the number of saves and of replays for each game.
fn open_fixtures(fixtures: &Dir) -> [(usize, usize); 6] {
    let directory = tempdir().unwrap();
    fixtures.extract(directory.path()).unwrap();
    let app = &mut TestApp::new(directory.path());
    assert_eq!(app.world().resource::<AppSettings>().theme, "claret");
    assert_eq!(app.world().resource::<PlayerProfiles>().get_active().name, "Zoë");
    assert_eq!(app.list_texts().iter().filter(|text| *text == "Continue").count(), 6);
    let counts = [
        open_all_games::<Lines>,
        open_all_games::<Mines>,
        open_all_games::<Flags>,
        open_all_games::<BlockLink>,
        open_all_games::<Snooker>,
        open_all_games::<Backgammon>,
    ]
    .map(|open_all_games| open_all_games(app, directory.path()));
    assert_eq!(app.list_notifications(), [""; 0]);
    counts
}

#[test]
fn version_1_opens_whole() {
    assert_eq!(open_fixtures(&VERSION_1), [(1, 0), (1, 2), (1, 1), (1, 0), (1, 1), (1, 1)]);
}

#[test]
fn version_2_opens_whole() {
    assert_eq!(open_fixtures(&VERSION_2), [(1, 1), (1, 2), (1, 1), (1, 1), (1, 0), (1, 1)]);
}
