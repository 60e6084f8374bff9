use backgammon_core::*;
use proptest::prelude::*;

use crate::common::*;

const MATCH: &str = include_str!("data/match.mat");

fn parse_mat(text: &str) -> MatFile {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn get_error_message(text: &str) -> String {
    text.parse::<MatFile>().unwrap_err().to_string()
}

#[test]
fn reads_gnubgs_match() {
    let file = parse_mat(MATCH);
    assert_eq!(file.names, BySeat::new("alice".into(), "bob".into()));
    assert_eq!(
        (file.final_state().game_number(), file.final_state().now().score),
        (6, BySeat::new(2, 10))
    );
    assert_eq!(file.final_state().status(), Status::Over(Outcome::Won(Seat::Second)));
}

#[test]
fn reads_gnubgs_money_session() {
    let file = parse_mat(include_str!("data/money.mat"));
    assert_eq!(file.final_state().now().score, BySeat::new(16, 0));
}

#[test]
fn reads_files_as_other_programs_and_editors_save_them() {
    let clean = parse_mat(MATCH);
    for text in [
        MATCH.replace('\n', "\r\n"),
        MATCH.replace('\n', "\r"),
        MATCH.replace('\n', "\n\n"),
        format!("\u{feff}{MATCH}"),
        format!("Club final\n; [Player 1 \"alice\"]\n; Game 1 was 3 : 0\n# note\n{MATCH}\u{1a}"),
        MATCH.replace(" 25/", " bar/").replace("/0", "/off"),
        MATCH.replace("18/15 18/15 13/10 13/10", "18/15(2) 13/10(2)"),
        MATCH.replace("24/21 21/18 18/15*", "24/15*"),
        MATCH.replace("21/20* 20/14*", "21/20*/14*"),
        MATCH.replace('*', ""),
        MATCH.replace("66:         ", "66: Cannot Move"),
        MATCH.replace("Wins 6 points", "Wins 6 points and the match"),
        MATCH.replace("        ", "\t"),
        MATCH.replace(' ', "\u{a0}"),
        MATCH.to_uppercase(),
        MATCH.replace("  1)                             ", "1) "),
    ] {
        assert_eq!(parse_mat(&text).events(), clean.events(), "{text}");
    }
}

#[test]
fn names_keep_their_spaces_and_accents() {
    for name in ["José María Núñez", "Wins 4 Ever", "Team 7 (A)", "1) Takes", "望月 正行", "Game"]
    {
        assert_eq!(parse_mat(&MATCH.replace("alice", name)).names.first, name);
        assert_eq!(parse_mat(&MATCH.replace("bob", name)).names.second, name);
    }
    let mut file = parse_mat(MATCH);
    file.names = BySeat::new("; a:b\nc".into(), String::new());
    assert_eq!(parse_mat(&file.to_string()).names, BySeat::new("a b c".into(), "Player 2".into()));
}

#[test]
fn an_error_is_reported_with_its_game_and_line() {
    for (original, replacement, message) in [
        (
            "43: 13/9 24/21",
            "43: 13/8 24/21",
            "game 2, line 25: \"13/8 24/21\" is illegal: it is not a complete legal play of 4-3",
        ),
        (
            "43: 13/9 24/21",
            "43:",
            "game 2, line 25: the roll has a legal move, but none is written",
        ),
        (
            "43: 13/9 24/21",
            "73: 13/6 24/21",
            "game 2, line 25: \"2) 73: 13/6 24/21              53: 24/21 21/16*\" is not a roll, a move or a cube action",
        ),
        (
            "33: 24/21 24/21 13/10 13/10",
            "Doubles => 2",
            "game 5, line 82: nobody may double in the Crawford game",
        ),
        ("Wins 2 points", "Wins 3 points", "game 2, line 46: the game cannot be worth 3 here"),
        ("bob : 3", "bob : 2", "game 3, line 49: the games so far make the score 0-3"),
        (
            " 5 point match",
            "",
            "game 1, line 6: a match file needs a line such as \"7 point match\" before its first game",
        ),
    ] {
        assert_eq!(get_error_message(&MATCH.replace(original, replacement)), message);
    }
    let flush_left: Vec<_> = MATCH.lines().map(str::trim).collect();
    assert!(get_error_message(&flush_left.join("\n")).contains("lost its indentation"));
    assert!(get_error_message(&MATCH.repeat(2)).contains("second match"));
    assert!(get_error_message(&" ".repeat(MAX_MAT_BYTES + 1)).contains("longer than 8 MiB"));
}

#[test]
fn every_state_of_a_match_can_be_written_and_parse_mat() {
    for seed in 0..18 {
        let mut history = random_match(seed, |_| {});
        for cursor in (0..=history.cursor()).rev().step_by(97) {
            history.seek(cursor);
            let file = parse_mat(&create_mat_file(&history, ["Ann", "Bo"]).to_string());
            let (now, read) = (history.state().now(), file.final_state().now());
            assert_eq!((read.checkers, read.score, read.cube), (now.checkers, now.score, now.cube));
        }
    }
}

#[test]
fn a_match_from_a_position_keeps_its_start() {
    for seed in 0..12 {
        let written = create_mat_file(&create_match_from_midpoint(seed), ["Ann", "Bo"]);
        let file = parse_mat(&written.to_string());
        assert_eq!(file.setup().xgid()[..40], written.setup().xgid()[..40]);
        assert_eq!(file.final_state().now().score, written.final_state().now().score);
    }
}

proptest! {
    #![proptest_config(config(500))]

    #[test]
    fn a_damaged_file_is_refused_or_legal(offset in 0..MATCH.len() - 9, removed_length in 0..9_usize, replacement in "[0-9:/*() \né]{0,4}") {
        let text = format!("{}{replacement}{}", &MATCH[..offset], &MATCH[offset + removed_length..]);
        match text.parse::<MatFile>() {
            Ok(file) => prop_assert_eq!(parse_mat(&file.to_string()).final_state().now().score, file.final_state().now().score),
            Err(error) => prop_assert!(error.line <= text.lines().count()),
        }
    }
}

#[test]
fn money_play_uses_the_jacoby_rule_unless_a_tag_or_the_score_denies_it() {
    let game =
        " 0 point match\n Game 1\n Ann : 0     Bo : 0\n  1) 31: 8/5 6/5\n      Wins 2 points\n";
    let uses_jacoby = |text: &str| parse_mat(text).setup().options.uses_jacoby();
    assert!(uses_jacoby(game));
    assert!(uses_jacoby(&format!("{game} Game 2\n Ann : 1     Bo : 0")));
    assert!(!uses_jacoby(&format!("{game} Game 2\n Ann : 2     Bo : 0")));
    assert!(!uses_jacoby(&format!(";Jacobi rule: False\n{game}")));
}

#[test]
fn a_set_position_comment_applies_in_any_game() {
    let game = "; Set Pos=-A----------------------b-/-1\n  1) 11: 1/0\n      Wins 2 points\n";
    let file = parse_mat(&format!(
        " 7 point match\n Game 1\n Ann : 0   Bo : 0\n{game} Game 2\n Ann : 2   Bo : 0\n{game}"
    ));
    assert_eq!(file.final_state().now().score, BySeat::new(4, 0));
    assert_eq!(parse_mat(&file.to_string()).final_state().now(), file.final_state().now());
}
