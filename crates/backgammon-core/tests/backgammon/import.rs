//! Lenient reading of every supported format.

use std::collections::BTreeMap;

use backgammon_core::*;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::common::*;

const HEADER: &str = "5 point match\n Game 1\n Ann : 0                        Bo : 0\n";

fn import(bytes: impl AsRef<[u8]>) -> Import {
    Import::from_bytes(bytes.as_ref()).unwrap_or_else(|error| panic!("{error}"))
}

fn get_error_message(bytes: impl AsRef<[u8]>) -> String {
    Import::from_bytes(bytes.as_ref()).unwrap_err().to_string()
}

macro_rules! embed_cases {
    ($($name:literal),* $(,)?) => {
        BTreeMap::from([$(($name, &include_bytes!(concat!("data/import-cases/", $name))[..])),*])
    };
}

fn read_cases() -> Vec<(String, Vec<u8>, Value)> {
    let files = embed_cases![
        "beaver-dropped.mat",
        "forfeit-before-roll.mat",
        "forfeit-points.mat",
        "gammon-scored-single.mat",
        "id-label-refused.txt",
        "id-label-silent.txt",
        "id-match-first.txt",
        "illegal-play-stands.mat",
        "jacoby-comment.mat",
        "ogid.txt",
        "oversized-resignation.mat",
        "raccoon.mat",
        "repeated-row-number.mat",
        "resigned-marker.mat",
        "set-position.mat",
        "sgf.sgf",
        "txt-extension.txt",
        "xgid-punctuation.txt",
    ];
    let cases: serde_json::Map<_, _> =
        serde_json::from_str(include_str!("data/import-cases/expected.json")).unwrap();
    cases
        .into_iter()
        .map(|(name, expected)| (name.clone(), files[name.as_str()].to_vec(), expected))
        .collect()
}

fn summarize(file: &MatFile) -> Value {
    let (state, now) = (file.final_state(), file.final_state().now());
    let winner = if now.score.first > now.score.second { Seat::First } else { Seat::Second };
    json!({
        "length": now.options.length.points(),
        "games": state.game_number(),
        "score": [now.score.first, now.score.second],
        "finished": state.status().outcome().is_some(),
        "winner": file.names[winner],
        "gnubg_id": now.gnubg_id(),
        "position_id": now.position_id(),
        "jacoby": now.options.uses_jacoby(),
        "dice": if let Phase::Move(_, dice) = now.phase { Some(dice) } else { None },
    })
}

#[test]
fn every_case_gives_its_expected_values_and_survives_both_exports() {
    for (name, bytes, expected) in read_cases() {
        let file = import(bytes).file;
        for file in [import(file.to_string()).file, import(file.to_sgf()).file, file] {
            let actual = summarize(&file);
            for (key, value) in expected.as_object().unwrap() {
                assert_eq!(&actual[key], value, "{name}: {key}\n{file}\n{}", file.to_sgf());
            }
        }
    }
}

#[test]
fn an_illegal_play_is_recorded_with_a_warning_but_rejected_by_from_str() {
    let text = format!("{HEADER}  1) 52: 13/7 13/11             61: 13/7 8/7");
    let Import { file, warnings, .. } = import(&text);
    let steps = vec![Step { from: 13, die: 2, hit: false }, Step { from: 13, die: 6, hit: false }];
    assert_eq!(file.events()[1], Event::MovedIllegally(steps));
    assert_eq!(file.events().len(), 4);
    assert_eq!(warnings, [text.parse::<MatFile>().unwrap_err()]);
}

#[test]
fn an_illegal_play_can_be_given_as_a_snowie_position() {
    let board = "0;-2;0;0;0;0;5;1;3;0;0;1;-5;3;0;0;0;-3;0;-5;0;0;0;0;2;0";
    let text = format!("{HEADER}  1) 52: Illegal play (5;0;0;0;0;Ann;Bo;0;0;0;1;0;{board};0;0;)");
    assert_eq!(
        import(text).file.events(),
        import(format!("{HEADER}  1) 52: 13/7 13/11")).file.events()
    );
}

#[test]
fn the_next_heading_decides_a_missing_or_contradicted_result() {
    let opening = "  1) 31: 8/5 6/5                Doubles => 2\n";
    for result in ["", "  2)  Drops                      Wins 1 point\n"] {
        let import = import(format!("{HEADER}{opening}{result} Game 2\n Ann : 0     Bo : 2\n"));
        let state = import.file.final_state();
        assert_eq!((state.game_number(), state.now().score), (2, BySeat::new(0, 2)));
        assert_eq!(import.warnings.len(), 1);
    }
}

#[test]
fn sgf_round_trips_random_matches() {
    for seed in 0..16 {
        for history in [random_match(seed, |_| {}), create_match_from_midpoint(seed)] {
            let mut written = create_mat_file(&history, ["A]n\\n", "Zoë"]);
            written.date = Some(Date { year: 2024, month: 2, day: 29 });
            let Import { file, warnings, format } = import(written.to_sgf());
            assert_eq!((format, &warnings[..]), (FileFormat::Sgf, &[][..]), "seed {seed}");
            assert_eq!((&file.names, file.date), (&written.names, written.date));
            let [actual, expected] = [file, written].map(|file| *file.final_state().now());
            assert_eq!(
                (actual.checkers, actual.score, actual.cube),
                (expected.checkers, expected.score, expected.cube)
            );
        }
    }
}

#[test]
fn sgf_comments_and_variations_are_skipped() {
    let text = "(;GM[6]MI[length:3]C[a \\] (;B[double\\])];W[31hefe](;B[42qusu]C[main])(;B[42ae]))";
    assert_eq!(import(text).file.events().len(), 4);
}

#[test]
fn unsupported_files_are_named() {
    assert!(get_error_message(b"PK\x03\x04").starts_with("ZIP archives are not supported"));
    assert!(get_error_message("(;GM[1]SZ[19];B[dd])").contains("SGF files of other games"));
    assert!(get_error_message("(;GM[6]RU[Hypergammon3])").contains("Hypergammon3"));
    assert!(get_error_message("(;GM[6];W[31he").contains("truncated"));
    assert!(get_error_message("RGMH").contains("XG archive"));
    assert!(get_error_message("A recommendation for dinner").contains("not a backgammon match"));
}

proptest! {
    #![proptest_config(config(2000))]

    #[test]
    fn a_damaged_case_is_refused_or_can_be_exported(
        bytes in prop::sample::select(read_cases().into_iter().map(|case| case.1).collect::<Vec<_>>()),
        offset: prop::sample::Index,
        replacement in "[0-9a-z:/;()\\[\\] \n]{0,3}",
    ) {
        let mut bytes = bytes;
        let offset = offset.index(bytes.len());
        bytes.splice(offset..=offset, replacement.bytes());
        if let Ok(Import { file, .. }) = Import::from_bytes(&bytes) {
            for text in [file.to_string(), file.to_sgf()] {
                let reread = Import::from_bytes(text.as_bytes()).map(|import| import.file.final_state().now().checkers);
                prop_assert_eq!(reread, Ok(file.final_state().now().checkers), "{}", text);
            }
        }
    }
}
