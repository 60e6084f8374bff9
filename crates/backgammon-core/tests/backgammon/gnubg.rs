//! Round trips through the real GNU Backgammon. Outside CI they are skipped where it is absent.

use std::{
    env, fs,
    io::{self, ErrorKind, Write},
    path::Path,
    process::{Command, Stdio},
};

use backgammon_core::*;

use crate::common::*;

/// Runs commands in `directory`, and returns their standard output and error.
fn run_gnubg(directory: &Path, commands: &str) -> io::Result<String> {
    fs::write(directory.join("commands"), commands).unwrap();
    let output = Command::new("gnubg")
        .args(["-t", "-q", "-r", "-c", "commands"])
        .current_dir(directory)
        .env("PATH", env::var("PATH").unwrap() + ":/usr/games")
        .env("HOME", directory)
        .env("LC_ALL", "C.UTF-8")
        .stdin(Stdio::null())
        .output()?;
    Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
}

#[test]
fn gnubg_imports_our_matches_and_we_read_them_back() {
    let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join("gnubg");
    fs::create_dir_all(&directory).unwrap();
    let absent = run_gnubg(&directory, "").is_err_and(|error| error.kind() == ErrorKind::NotFound);
    if absent && env::var_os("CI").is_none() {
        // Unlike `eprintln!`, this shows although the test passes.
        return writeln!(io::stderr(), "skipped: gnubg is not installed").unwrap();
    }
    for seed in 0..30 {
        let from_start = seed < 18;
        let history =
            if from_start { random_match(seed, |_| {}) } else { create_match_from_midpoint(seed) };
        let ours = create_mat_file(&history, ["Zoë Ann", "Bo"]);
        fs::write(directory.join("ours.mat"), ours.to_string()).unwrap();
        fs::write(directory.join("ours.sgf"), ours.to_sgf()).unwrap();
        let Setup { options, score, .. } = *ours.final_state().now();
        let switch = |on| if on { "on" } else { "off" };
        // gnubg's `.mat` importer swaps the sides of a position that starts at match point.
        let start_scores = [ours.setup().score.first, ours.setup().score.second];
        let is_at_match_point =
            options.length.points().is_some_and(|points| start_scores.contains(&(points - 1)));
        let second_load = if is_at_match_point && !from_start {
            "load match ours.sgf"
        } else {
            "import mat ours.mat"
        };
        let output = run_gnubg(
            &directory,
            &format!(
                "set confirm save off\nset confirm new off\nset beavers 2\nset jacoby {}\nload match ours.sgf\nshow score\n{second_load}\nshow score\nexport match mat theirs.mat\nsave match theirs.sgf\n",
                switch(options.uses_jacoby()),
            ),
        )
        .expect("gnubg runs");
        let expected = format!("Zoë Ann {}, Bo {}", score.first, score.second);
        assert!(
            output.matches(&format!("is: {expected}")).count() >= 2 && !output.contains("WARNING"),
            "seed {seed}: {expected}\n{output}"
        );

        if !from_start {
            continue;
        }
        let sgf = Import::from_bytes(&fs::read(directory.join("theirs.sgf")).unwrap()).unwrap();
        assert_eq!(sgf.file.final_state().now().score, score, "seed {seed}");
        let text = fs::read_to_string(directory.join("theirs.mat")).unwrap();
        // Its export omits these rules.
        let [crawford, jacoby] = [options.crawford, options.jacoby].map(switch);
        let text = format!("; [Crawford \"{crawford}\"]\n; [Jacoby \"{jacoby}\"]\n{text}");
        let theirs: MatFile = text.parse().unwrap_or_else(|error| panic!("seed {seed}: {error}"));
        let end = theirs.final_state().now();
        assert_eq!(
            (end.score, end.checkers),
            (score, ours.final_state().now().checkers),
            "seed {seed}"
        );
    }
}
