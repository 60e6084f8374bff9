use serde_json::json;

use crate::{parse_json_lines, run_lab};

#[test]
fn path_queries_return_paths_or_errors() {
    let queries = [
        json!({"rows": ["a.Z", ".é.", "..."], "from": [0, 0], "to": [2, 1]}),
        json!({"rows": ["ab."], "from": [0, 0], "to": [2, 0]}),
        json!({"rows": ["a.", "."], "from": [0, 0], "to": [1, 0]}),
        json!({"rows": ["a#"], "from": [0, 0], "to": [1, 0]}),
        json!({"rows": ["a."], "from": [0, 0], "to": [-1, 0]}),
        json!({"rows": [], "from": [0, 0], "to": [1, 0]}),
    ];
    let output = run_lab("lines path", &queries.map(|query| query.to_string()).join("\n"));
    let expected = [
        json!({"path": [[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [2, 1]]}),
        json!({"path": null}),
        json!({"error": "row 1 is not as long as row 0"}),
        json!({"error": "'#' is neither a letter nor '.'"}),
        json!({"error": "`to` [-1, 0] is outside the 2x1 board"}),
        json!({"error": "a board has 1 to 20 columns and rows, not 0x0"}),
    ];
    assert_eq!(parse_json_lines(&output), expected);
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn every_preset_plays_until_max_moves() {
    for preset in ["classic", "Lines98", "small", "large"] {
        let output = run_lab(&format!("lines play --preset {preset} --games 2 --max-moves 40"), "");
        let result = &parse_json_lines(&output)[0];
        assert_eq!((&result["unfinished"], &result["mean_moves"]), (&json!(2), &json!(40.0)));
    }
}
