use std::{
    env, fs,
    io::{self, Write},
    path::Path,
};

use backgammon_core::{MatFile, Options, Rules, Setup, ai::Engine};

use crate::{parse_json_lines, run_lab};

#[test]
fn best_makes_five_point_and_reports_invalid_line() {
    let input = "{\"id\":\"4HPwATDgc/ABMA\",\"dice\":[1,3]}\n{\"id\":\"?\",\"dice\":[1,3]}\n";
    for level in ["network", "Master"] {
        let output = run_lab(&format!("backgammon best --level {level}"), input);
        let lines = parse_json_lines(&output);
        assert_eq!(
            (&lines[0]["move"], &lines[0]["play"]),
            (&"sGfwATDgc/ABMA".into(), &"8/5 6/5".into())
        );
        assert!(lines[1]["error"].is_string() && output.status.code() == Some(1));
    }
}

#[test]
fn duel_of_equal_players_is_drawn() {
    let output = run_lab("backgammon duel --level network --against network --games 3", "");
    let result = &parse_json_lines(&output)[0];
    assert_eq!(
        (result["games"].as_u64(), result["points_per_game"].as_f64()),
        (Some(4), Some(0.0))
    );
    assert_eq!(result["luck_adjusted"]["points_per_game"], 0.0);
}

#[test]
fn cubeful_duel_of_equal_players_is_drawn() {
    let output = run_lab("backgammon duel --cubeful --level network --against 0-ply --games 6", "");
    let result = &parse_json_lines(&output)[0];
    assert_eq!(result["points_per_game"], 0.0);
    assert_eq!(result["luck_adjusted"]["points_per_game"], 0.0);
}

#[test]
fn evaluate_cube_and_rollout_agree_on_last_roll_position() {
    // Two checkers on the two point against one on the ace point win 26 times in 36.
    let xgid = "XGID=--B---------------------a-:0:0:1:00:0:0:0:0:10";
    let setup = Setup::from_id(xgid, Options::default()).unwrap();
    let query = |arguments: &str, id: &str| {
        parse_json_lines(&run_lab(
            &format!("backgammon {arguments}"),
            &format!("{{\"id\":\"{id}\"}}"),
        ))
        .remove(0)
    };
    let assert_equity = |value: &serde_json::Value, thirty_sixths: f64| {
        assert!((value.as_f64().unwrap() - thirty_sixths / 36.0).abs() < 1e-4, "{value}");
    };
    let gnubg_id = setup.gnubg_id();
    for level in ["network", "master", "grandmaster", "4-ply"] {
        let answer = query(&format!("evaluate --level {level}"), &gnubg_id[..14]);
        assert_equity(&answer["equity"], 16.0);
        assert_equity(&answer["probabilities"][0], 26.0);
    }
    for id in [xgid, &gnubg_id] {
        let answer = query("cube --level master", id);
        assert_equity(&answer["no_double"], 16.0);
        assert_equity(&answer["double_take"], 32.0);
        assert_equity(&answer["double_pass"], 36.0);
        assert_eq!(answer["action"], "double_take");
    }
    let answer = query("rollout --trials 36 --seed 1", &gnubg_id[..14]);
    assert_equity(&answer["equity"], 16.0);
    assert_equity(&answer["stderr"], 0.0);
    assert_equity(&query("rollout --trials 36 --cubeful", xgid)["equity"], 32.0);
    let error = run_lab("backgammon evaluate --level 5-ply", "").stderr;
    assert!(String::from_utf8_lossy(&error).contains("0-ply to 4-ply"));
}

#[test]
fn missing_gnubg_is_named() {
    let output = run_lab("backgammon duel --gnubg no-such-program", "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot start \"no-such-program\""));
}

#[test]
fn gnubg_beats_easy_and_reports_its_errors() {
    if !Path::new("/usr/games/gnubg").exists() && env::var_os("CI").is_none() {
        // Unlike `eprintln!`, this shows although the test passes.
        return writeln!(io::stderr(), "skipped: gnubg is not installed").unwrap();
    }
    let measure = |arguments: &str| {
        parse_json_lines(&run_lab(&format!("backgammon {arguments}"), "")).remove(0)
    };
    let duel = measure("duel --level easy --games 8");
    assert!(duel["luck_adjusted"]["points_per_game"].as_f64().unwrap() < -0.2, "{duel}");
    let duel = measure("duel --cubeful --level easy --games 8");
    assert!(duel["luck_adjusted"]["points_per_game"].as_f64().unwrap() < -0.2, "{duel}");
    let errors = measure("errors --level easy --points 1 --games 1");
    assert!(errors["error_rate"].as_f64().unwrap() > 10.0, "{errors}");

    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, run_lab("backgammon positions --games 1", "").stdout).unwrap();
    let rated = measure(&format!("loss --level easy {}", file.path().display()));
    let mean = |field: &str| rated[field]["mean"].as_f64().unwrap();
    assert!(mean("loss") > 2.0 * mean("gnubg_0ply_loss"), "{rated}");
}

#[test]
fn loss_is_the_mean_distance_from_the_best_play_and_names_a_bad_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let loss = |text: &str| {
        fs::write(&file, text).unwrap();
        run_lab(&format!("backgammon loss {}", file.path().display()), "")
    };
    // Master makes the five point, which this row rates second best.
    let row = r#"{"id":"4HPwATDgc/ABMA","dice":[3,1],"gnubg_0ply":"c","equities":{"sGfwATDgc/ABMA":0.25,"b":0.5,"c":-0.5}}"#;
    let result = &parse_json_lines(&loss(&format!("\u{feff}{row}\r\n\r\n{row}\r\n")))[0];
    assert_eq!(result["positions"], 2);
    assert_eq!(result["loss"]["mean"], 0.25);
    assert_eq!(result["gnubg_0ply_loss"]["mean"], 1.0);
    assert!(String::from_utf8_lossy(&loss(&format!("{row}\n\n{{}}")).stderr).contains("line 3"));
}

#[test]
fn printed_match_can_be_read() {
    let output = run_lab("backgammon match --level hard --points 3", "");
    let file: MatFile = str::from_utf8(&output.stdout).unwrap().parse().unwrap();
    assert!(file.final_state().status().outcome().is_some());
}

#[test]
fn training_resumes_exactly_and_refuses_a_damaged_checkpoint() {
    let directories = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let train = |index: usize, games: &str| {
        run_lab(
            &format!("backgammon train --dir {} {games}", directories[index].path().display()),
            "",
        )
    };
    assert_eq!(parse_json_lines(&train(0, "--stop-after 64"))[0]["games"], 64);
    assert_eq!(parse_json_lines(&train(1, "--stop-after 32"))[0]["games"], 32);
    assert_eq!(parse_json_lines(&train(1, "--stop-after 64"))[0]["games"], 64);
    let [uninterrupted, resumed] =
        directories.each_ref().map(|dir| fs::read(dir.path().join("weights.bin")).unwrap());
    assert!(uninterrupted == resumed && resumed != Engine::shipped().to_bytes());

    fs::write(directories[0].path().join("checkpoint"), "truncated").unwrap();
    let error = train(0, "--stop-after 64").stderr;
    assert!(String::from_utf8_lossy(&error).contains("is not a complete checkpoint"));
}

#[test]
fn check_reads_a_position_and_analyse_rates_each_match_in_a_directory() {
    let directory = tempfile::tempdir().unwrap();
    let write_file = |name, text: &str| fs::write(directory.path().join(name), text).unwrap();
    let run_command = |command, name| {
        run_lab(&format!("backgammon {command} {}", directory.path().join(name).display()), "")
    };
    write_file(
        "a.TXT",
        "3 point match\nGame 1\nAnn : 0    Bo : 0\n  1) 42: 8/4 6/4    31: 6/3 6/5\n",
    );
    write_file("b.sgf", "(;GM[1])");
    write_file("notes.md", "not a match");
    write_file("position.txt", "XGID=-b----E-C---eE---c-e----B-:0:0:1:46:0:0:1:0:10");

    let position = &parse_json_lines(&run_command("check", "position.txt"))[0];
    assert_eq!(
        (&position["jacoby"], &position["dice"]),
        (&true.into(), &serde_json::json!([6, 4]))
    );

    let output = run_command("analyse", "");
    let [rated, rejected] = &parse_json_lines(&output)[..] else { panic!("expected two lines") };
    assert_eq!(
        (&rated["players"][0]["name"], &rated["players"][0]["pr"]),
        (&"Ann".into(), &0.0.into())
    );
    assert!(rated["players"][1]["checker_pr"].as_f64().unwrap() > 80.0, "{rated}");
    assert!(rejected["error"].as_str().unwrap().contains("SGF files of other games"));
    assert_eq!(output.status.code(), Some(1));
}
