use serde_json::json;

use crate::{parse_json_lines, run_lab};

#[test]
fn odds_are_given_and_impossible_positions_refused() {
    let queries = [
        json!({"rows": ["?1??"], "mines": 1}),
        json!({"rows": ["?1??"], "mines": 3}),
        json!({"rows": ["?x"], "mines": 1}),
    ];
    let output = run_lab("mines odds", &queries.map(|query| query.to_string()).join("\n"));
    let expected = [
        json!({"probabilities": [[0.5, null, 0.5, 0.0]], "exact": true}),
        json!({"error": "no layout of 3 mines fits the numbers"}),
        json!({"error": "'x' is not a cell symbol"}),
    ];
    assert_eq!(parse_json_lines(&output), expected);
    assert_eq!(output.status.code(), Some(1));

    let zero_budget = run_lab("mines odds --budget 0", r#"{"rows": ["?1??"], "mines": 1}"#);
    assert_eq!(parse_json_lines(&zero_budget)[0]["exact"], false);
}

#[test]
fn deals_have_their_mines_or_a_reason() {
    let deals =
        parse_json_lines(&run_lab("mines deal --width 9 --height 8 --mines 20 --count 3", ""));
    assert_eq!(deals.len(), 3);
    for deal in deals {
        assert_eq!(deal["rows"].to_string().matches('*').count(), 20);
        assert_eq!(deal["start"], json!([4, 4]));
    }
    let too_dense = run_lab("mines deal --width 9 --height 9 --mines 70", "");
    assert!(String::from_utf8_lossy(&too_dense.stderr).contains("at most 40 mines"));
}

#[test]
fn both_games_are_measured() {
    let win_rate =
        |arguments| parse_json_lines(&run_lab(arguments, ""))[0]["win_rate"].as_f64().unwrap();
    assert_eq!(win_rate("mines play --preset expert --start no-guess --games 5"), 1.0);
    assert_eq!(win_rate("mines play --preset expert --start fair-guess --games 5"), 1.0);
    assert!(
        (0.8..1.0).contains(&win_rate("mines play --preset beginner --start safe --games 100"))
    );
    assert!(win_rate("flags duel --level hard --against easy --games 10") > 0.5);
}

#[test]
fn check_describes_boards_and_replays_and_exports_them() {
    let directory = tempfile::tempdir().unwrap();
    let get_path = |name| directory.path().join(name).display().to_string();
    let check = |arguments: String| run_lab(&format!("mines check {arguments}"), "");
    std::fs::write(get_path("board.mbf"), [3, 2, 0, 1, 0, 0]).unwrap();
    let text = "Board:\n*00\n000\nEvents:\n0.00 lr 3 1\n0.90 lc 1 2\n1.25 lr 1 2\n";
    std::fs::write(get_path("game.rawvf"), text).unwrap();

    let board = parse_json_lines(&check(get_path("board.mbf")));
    assert_eq!(board, [json!({"width": 3, "height": 2, "mines": 1, "bbbv": 2})]);
    let export = format!("{} --export {}", get_path("game.rawvf"), get_path("game.evf"));
    let replay = parse_json_lines(&check(export.clone()));
    assert_eq!([&replay[0]["seconds"], &replay[0]["won"]], [&json!(1.25), &json!(true)]);
    assert_eq!(replay[0]["grades"]["forced_guess"], 1);
    assert_eq!(parse_json_lines(&check(get_path("game.evf"))), replay);
    assert!(!check(export).status.success(), "an existing file must not be overwritten");

    std::fs::write(get_path("short.avf"), [52, 0]).unwrap();
    let message = String::from_utf8(check(get_path("short.avf")).stderr).unwrap();
    assert!(message.contains("short.avf") && message.contains("truncated"), "{message}");
}
