use game_core::{Outcome, Seat};
use parlour_storage::{GameKind, GameResult, Ranking, Standing, Storage};
use proptest::prelude::*;

use crate::support::*;

fn list_ids(storage: &mut Storage) -> Vec<String> {
    storage.load_results(LINES).as_slice().iter().map(|result| result.id.clone()).collect()
}

#[test]
fn concurrent_processes_keep_every_result() {
    let directory = DataDirectory::new();
    let mut reader = directory.open_storage();
    assert_eq!(list_ids(&mut reader).len(), 0);
    std::thread::scope(|scope| {
        for process in 0..4 {
            let mut storage = directory.open_storage();
            scope.spawn(move || {
                for index in 0..5 {
                    let result = create_result(&format!("{process}-{index}"), index);
                    storage.record_result(
                        LINES,
                        GameResult { names: vec!["\"),\n".into()], ..result },
                    );
                }
            });
        }
    });
    assert_eq!(list_ids(&mut reader).len(), 20);
    assert_eq!(list_ids(&mut directory.open_storage()).len(), 20);
}

#[test]
fn recording_appends_one_line_without_reading_the_others() {
    let directory = DataDirectory::new();
    let existing = b"(version:2)\n\xff is not even text\n";
    directory.write_file("results/lines.ron", existing);
    let storage = &mut directory.open_storage();
    storage.record_result(LINES, create_result("a", 1));
    assert_eq!(take_messages(storage), [""; 0]);
    assert!(std::fs::read(directory.join("results/lines.ron")).unwrap().starts_with(existing));

    assert_eq!(list_ids(storage), ["a"]);
    assert!(take_messages(storage)[0].starts_with("results/lines.ron: line 2: "));
}

#[test]
fn a_torn_or_edited_log_accepts_more_results() {
    let directory = DataDirectory::new();
    directory.open_storage().record_result(LINES, create_result("a", 1));
    let text = directory.read_file("results/lines.ron");
    let edited = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = edited.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let torn = text.clone() + "(id:\"b\",en";
    for bytes in [torn.into_bytes(), text.trim_end().into(), edited.into_bytes(), utf16] {
        directory.write_file("results/lines.ron", bytes);
        let storage = &mut directory.open_storage();
        assert_eq!(list_ids(storage), ["a"]);
        storage.record_result(LINES, create_result("c", 2));
        assert_eq!(list_ids(storage), ["a", "c"]);
        assert_eq!(list_ids(&mut directory.open_storage()), ["a", "c"]);
        assert_eq!(take_messages(storage), [""; 0]);
    }
}

#[test]
fn a_newer_log_is_untouched() {
    let directory = DataDirectory::new();
    let newer = "(version: 3, future: true)\n[1]\n";
    directory.write_file("results/lines.ron", newer);
    let storage = &mut directory.open_storage();
    storage.record_result(LINES, create_result("a", 1));
    assert!(take_messages(storage)[0].contains("a newer Parlour"));
    assert_eq!(directory.read_file("results/lines.ron"), newer);
}

#[test]
fn assisted_matches_stay_out_of_the_standings_and_the_average() {
    let game = GameKind { id: "backgammon", ranking: Ranking::Wins };
    let directory = DataDirectory::new();
    let storage = &mut directory.open_storage();
    let games = [(Seat::First, 100, false), (Seat::Second, 9000, true), (Seat::First, 300, false)];
    for (winner, millis, assisted) in games {
        let (names, outcome) = (vec!["Zoë".into(), "Bob".into()], Outcome::Won(winner));
        let result = create_result(&millis.to_string(), 0);
        storage.record_result(game, GameResult { names, outcome, millis, assisted, ..result });
    }
    let results = storage.load_results(game);
    let expected = [("Zoë", 2), ("Bob", 0)].map(|(name, win_count)| Standing {
        name: name.into(),
        win_count,
        game_count: 2,
    });
    assert_eq!(results.compute_standings("Classic"), expected);
    let statistics = results.compute_statistics("Classic");
    assert_eq!((statistics.game_count, statistics.assisted_count), (3, 1));
    assert_eq!((statistics.average, statistics.total_millis), (Some(200), 9400));
}

#[test]
fn only_finite_statistics_are_stored() {
    let directory = DataDirectory::new();
    let statistics = [("3bv".into(), 19.0), ("rate".into(), f64::NAN)].into();
    directory
        .open_storage()
        .record_result(LINES, GameResult { statistics, ..create_result("a", 1) });
    let storage = &mut directory.open_storage();
    let expected = [("3bv".to_owned(), 19.0)].into();
    assert_eq!(storage.load_results(LINES).as_slice()[0].statistics, expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn high_scores_equal_a_stable_sort_of_the_latest_results(
        entries in prop::collection::vec((0..30u8, 0..20u64, prop::bool::weighted(0.2)), 0..40),
    ) {
        let directory = DataDirectory::new();
        let storage = &mut directory.open_storage();
        let mut expected = Vec::<GameResult>::new();
        for (id, score, assisted) in entries {
            let result = GameResult { assisted, ..create_result(&id.to_string(), score) };
            storage.record_result(LINES, result.clone());
            storage.load_results(LINES);
            match expected.iter_mut().find(|other| other.id == result.id) {
                Some(other) => *other = result,
                None => expected.push(result),
            }
        }
        expected.retain(|result| !result.assisted);
        expected.sort_by_key(|result| std::cmp::Reverse(result.score));
        let expected: Vec<_> = expected.iter().take(10).collect();
        prop_assert_eq!(storage.load_results(LINES).list_high_scores("Classic"), expected);
    }
}
