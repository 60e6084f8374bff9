//! `backgammon check` and `backgammon analyse`.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use backgammon_core::{
    FileFormat, Import, MAX_MAT_BYTES, MatFile, Phase, PositionClass, Rules, Seat,
    ai::{Assessment, Engine, Grade, Performance, Search},
};
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use walkdir::WalkDir;

use crate::run::print_json;

#[derive(clap::Args)]
pub struct Analyse {
    /// Match files, or directories to search for .mat, .txt, .sgf and .xg files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// The search depth, in rolls
    #[arg(long, default_value_t = Search::REVIEW.plies, value_parser = clap::value_parser!(u8).range(..=3))]
    plies: u8,
}

impl Analyse {
    /// Prints a line for each match. A file that cannot be read gives a line with its `error`, and
    /// a failure once the others are done.
    pub fn run(self) -> anyhow::Result<()> {
        let search = Search { plies: self.plies, ..Search::REVIEW };
        let (mut match_count, mut error_count) = (0, 0);
        let entries = self.paths.iter().flat_map(|path| WalkDir::new(path).sort_by_file_name());
        for entry in entries {
            let (path, result) = match entry {
                Ok(entry) if entry.file_type().is_dir() => continue,
                Ok(entry)
                    if entry.depth() > 0
                        && !FileFormat::has_match_extension(
                            &entry.file_name().to_string_lossy(),
                        ) =>
                {
                    continue;
                }
                Ok(entry) => match import_file(entry.path()) {
                    Ok(import) if import.file.events().is_empty() && entry.depth() > 0 => continue,
                    import => (
                        entry.into_path(),
                        import.and_then(|import| analyse_match(&import.file, search)),
                    ),
                },
                Err(error) => {
                    (error.path().map(Path::to_owned).unwrap_or_default(), Err(error.into()))
                }
            };
            let file = path.to_string_lossy();
            match_count += 1;
            error_count += usize::from(result.is_err());
            print_json(&match result {
                Ok(players) => json!({ "file": file, "players": players }),
                Err(error) => json!({ "file": file, "error": error.to_string() }),
            })?;
        }
        ensure!(match_count > 0, "no match file was found in {:?}", self.paths);
        ensure!(error_count == 0, "{error_count} of {match_count} files could not be analysed");
        Ok(())
    }
}

fn analyse_match(file: &MatFile, search: Search) -> anyhow::Result<[Value; 2]> {
    ensure!(!file.events().is_empty(), "the file holds a position, but no moves");
    let transitions: Vec<_> = file.transitions().collect();
    let assessments: Vec<Assessment> = transitions
        .par_iter()
        .filter_map(|(before, event)| {
            Some(Engine::shipped().review(before, event, search)?.assessment)
        })
        .collect();
    let performances = Performance::from_assessments(&assessments, &file.setup().options);
    Ok(Seat::BOTH.map(|seat| {
        let performance = performances[seat];
        let by_class: Map<_, _> = (PositionClass::ALL.iter().zip(performance.by_class))
            .map(|(class, total)| {
                (class.to_string(), json!({ "decisions": total.decision_count, "pr": total.pr() }))
            })
            .collect();
        json!({
            "name": file.names[seat],
            "pr": performance.pr(),
            "checker_pr": performance.checker().pr(),
            "cube_pr": performance.cube.pr(),
            "luck": performance.luck,
            "grade": Grade::from_pr(performance.pr()).to_string(),
            "checker_decisions": performance.checker().decision_count,
            "cube_decisions": performance.cube.decision_count,
            "by_class": by_class,
        })
    }))
}

fn import_file(path: &Path) -> anyhow::Result<Import> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_MAT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Import::from_bytes(&bytes)?)
}

pub fn check_file(path: &Path) -> anyhow::Result<()> {
    let import = import_file(path).with_context(|| format!("cannot read {path:?}"))?;
    let Import { file, warnings, .. } = &import;
    if import.has_undecodable_names() {
        eprintln!("{} is not UTF-8 text, so its names have lost letters", path.display());
    }
    let (state, now) = (file.final_state(), file.final_state().now());
    print_json(&json!({
        "players": [file.names.first, file.names.second],
        "length": now.options.length.points(),
        "games": state.game_number(),
        "score": [now.score.first, now.score.second],
        "finished": state.status().outcome().is_some(),
        "id": now.gnubg_id(),
        "jacoby": now.options.uses_jacoby(),
        "dice": if let Phase::Move(_, dice) = now.phase { Some(dice) } else { None },
        "warnings": warnings.iter().map(ToString::to_string).collect::<Vec<_>>(),
    }))
}
