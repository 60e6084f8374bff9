use crate::{parse_json_lines, run_lab};

#[test]
fn simulate_reports_positions_pots_and_errors() {
    // A ball that rolls at 0.5 m/s runs 1 m in 4 s. The other is sent into a corner.
    let input = r#"{"balls": [{"pos": [1, 1], "vel": [0, 0.5], "omega": [-19.047619047619047, 0, 0]}, {"pos": [0.3, 0.3], "vel": [-1, -1]}]}
        {"balls": [{"pos": [1, 1]}, {"pos": [1.01, 1]}]}
        {"balls": [{"pos": [1, 1, 0]}]}"#;
    let output = run_lab("snooker simulate", input);
    let responses = parse_json_lines(&output);
    assert!((responses[0]["rest"][0][1].as_f64().unwrap() - 2.0).abs() < 1e-9);
    assert!((responses[0]["seconds"].as_f64().unwrap() - 4.0).abs() < 1e-9);
    assert!(responses[0]["rest"][1].is_null());
    assert_eq!(responses[1]["error"], "balls 0 and 1 overlap");
    assert_eq!(responses[2]["error"], "`pos` takes 2 numbers, not 3");
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn play_measures_a_level() {
    let output =
        run_lab("snooker play --level normal --against EASY --preset six-reds --games 2", "");
    let result = &parse_json_lines(&output)[0];
    for field in
        ["win_rate", "mean_highest_break", "century_rate", "fouls_per_frame", "ms_per_shot"]
    {
        assert!(result[field].is_f64(), "{field} in {result}");
    }
    assert!(result["mean_highest_break"].as_f64().unwrap() > 0.0);
}

#[test]
fn strike_gives_a_state_that_rolls_in_the_coriolis_direction() {
    let input = r#"{"speed": 2.54, "direction": 90, "elevation": 0, "tip": [0, 0]}
        {"speed": 3, "direction": 90, "elevation": 60, "tip": [0.4, -0.2]}
        {"speed": 3, "direction": 0, "elevation": 91}
        {"speed": 3, "direction": 0, "tip": [0.6, 0]}
        {"speed": -1, "direction": 0}"#;
    let responses = parse_json_lines(&run_lab("snooker strike", input));
    let get = |row: usize, field: &str, axis: usize| responses[row][field][axis].as_f64().unwrap();
    // Restitution 0.75, and a ball of 0.27 times the cue's mass.
    assert!((get(0, "vel", 1) - 2.54 * 1.75 / 1.27).abs() < 1e-9);
    let x = 5.0 * get(1, "vel", 0) + 2.0 * 0.02625 * get(1, "omega", 1);
    let y = 5.0 * get(1, "vel", 1) - 2.0 * 0.02625 * get(1, "omega", 0);
    let squirt = (-get(1, "vel", 0)).atan2(get(1, "vel", 1));
    assert!((x.atan2(y) + squirt - (0.4 * 0.75f64.sqrt() / 0.3).atan()).abs() < 1e-9);
    for (row, field) in [(2, "elevation"), (3, "tip"), (4, "speed")] {
        assert!(responses[row]["error"].as_str().unwrap().contains(field));
    }
}
