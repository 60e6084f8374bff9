//! End-to-end tests of the `parlour-lab` binary.

mod assets;
mod backgammon;
mod lines;
mod mines;
mod snooker;

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Output, Stdio},
};

use serde_json::Value;

const PATH_QUERY: &str = r#"{"rows": ["a."], "from": [0, 0], "to": [1, 0]}"#;

fn spawn_lab(arguments: &str, threads: usize) -> Child {
    Command::new(env!("CARGO_BIN_EXE_parlour-lab"))
        .args(arguments.split(' '))
        .env("RAYON_NUM_THREADS", threads.to_string())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// Runs a command to its end. The input must be small enough to fit in a pipe.
fn run_lab(arguments: &str, input: &str) -> Output {
    let mut child = spawn_lab(arguments, 2);
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

fn parse_json_lines(output: &Output) -> Vec<Value> {
    output.stdout.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}

#[test]
fn a_query_is_answered_before_the_input_ends() {
    let mut child = spawn_lab("lines path", 2);
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(child.stdin.as_ref().unwrap(), "{PATH_QUERY}").unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), r#"{"path":[[0,0],[1,0]]}"#);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_closed_output_exits_successfully() {
    let mut child = spawn_lab("lines path", 2);
    drop(child.stdout.take());
    writeln!(child.stdin.as_ref().unwrap(), "{PATH_QUERY}").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
}

#[test]
fn a_measurement_is_the_same_on_any_number_of_cores() {
    let [one, three] = [1, 3].map(|threads| {
        let child =
            spawn_lab("lines play --preset lines98 --games 5 --seed 2 --max-moves 60", threads);
        let mut result = parse_json_lines(&child.wait_with_output().unwrap()).remove(0);
        assert!(result["ms_per_move"].take().is_f64());
        result
    });
    assert_eq!(one, three);
    assert!(one["stderr"].as_f64().unwrap() > 0.0, "all games have the same score");
}

#[test]
fn an_unknown_preset_error_lists_the_known_presets() {
    let output = run_lab("lines play --preset huge", "");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("classic, large, lines98, small"));
}
