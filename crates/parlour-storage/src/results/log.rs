//! `results/GAME.ron`: a journal of results that all processes append to under a lock. A later
//! line replaces an earlier one with the same id.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{GameResult, Results};
use crate::{
    FORMAT_VERSION, FileError, GameKind, Storage, document, file,
    journal::{self, Journal, MAX_JOURNAL_MEGABYTES},
    text,
};

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
}

const HEADER: Header = Header { version: FORMAT_VERSION };

/// The contents of `scores/GAME.ron` in format version 1, which is read but never written.
#[derive(PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Version1Results {
    games: Vec<GameResult>,
}

/// The in-memory state of one game's log.
#[derive(Default)]
pub(crate) struct ResultLog {
    /// `None` until the first query.
    cache: Option<Cache>,
    /// The results that are not yet durable.
    pending: Vec<GameResult>,
}

struct Cache {
    results: Results,
    /// The length of the file when it was last read.
    file_length: u64,
}

impl ResultLog {
    pub fn has_pending_results(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn is_pending(&self, id: &str) -> bool {
        self.pending.iter().any(|result| result.id == id)
    }
}

impl Storage {
    /// Returns all results of `game`, including those that are not yet durable.
    ///
    /// The first call reads the whole log. Later calls read only what has been appended since.
    /// An invalid line is reported, skipped and left in the file.
    pub fn load_results(&mut self, game: GameKind) -> &Results {
        let path = self.get_results_path(game.id);
        let cache = self.result_logs.entry(game.id).or_default().cache.take();
        let cache = cache.and_then(|cache| read_appended_results(&path, cache));
        let cache = cache.unwrap_or_else(|| self.read_all_results(game, &path));
        let log = self.result_logs.entry(game.id).or_default();
        let results = &mut log.cache.insert(cache).results;
        log.pending.iter().for_each(|result| results.insert(result.clone()));
        results
    }

    /// Adds `result`, or replaces the one with its id, at a cost that does not depend on the number
    /// of results. The write is retried until it is durable.
    pub fn record_result(&mut self, game: GameKind, result: GameResult) {
        self.queue_result(game, result);
        self.flush_pending_writes();
    }

    pub(crate) fn queue_result(&mut self, game: GameKind, mut result: GameResult) {
        result.statistics.retain(|_, value| value.is_finite());
        self.result_logs.entry(game.id).or_default().pending.push(result);
    }

    pub(crate) fn flush_results(&mut self) {
        let logs = self.result_logs.iter().filter(|(_, log)| log.has_pending_results());
        for game_id in logs.map(|(game_id, _)| *game_id).collect::<Vec<_>>() {
            let path = self.get_results_path(game_id);
            let pending = &self.result_logs[game_id].pending;
            let outcome = self.acquire_lock(&path).and_then(|_lock| append_results(&path, pending));
            if self.report_write(&path, outcome) {
                self.result_logs.entry(game_id).or_default().pending.clear();
            }
        }
    }

    fn get_results_path(&self, game_id: &str) -> PathBuf {
        self.resolve_path(format!("results/{game_id}.ron"))
    }

    fn read_all_results(&self, game: GameKind, path: &Path) -> Cache {
        let mut results = Results::new(game.ranking);
        let report_error = |path: &Path, error: FileError| {
            if !error.is_not_found() {
                self.report_error(path, format!("{error}."));
            }
        };
        let legacy_path = self.resolve_path(format!("scores/{}.ron", game.id));
        match document::read_document::<Version1Results>(&legacy_path) {
            Ok(legacy) => legacy.games.into_iter().for_each(|result| results.insert(result)),
            Err(error) => report_error(&legacy_path, error),
        }

        // The lock keeps the length consistent with the contents. A read-only directory has none.
        let _lock = path.exists().then(|| self.acquire_lock(path));
        let file_length = path.metadata().map_or(0, |metadata| metadata.len());
        if let Err(error) = read_log(path, &mut results) {
            report_error(path, error);
        }
        Cache { results, file_length }
    }
}

/// Adds every valid line to `results`, and returns the first error.
fn read_log(path: &Path, results: &mut Results) -> Result<(), FileError> {
    // Lossy decoding confines an invalid byte to one character.
    let bytes = file::read_bytes(path, MAX_JOURNAL_MEGABYTES)?;
    let source = encoding_rs::UTF_8.decode(&bytes).0;
    let mut outcome = Ok(());
    let lines = (1..).zip(source.split_inclusive('\n')).filter(|(_, line)| !line.trim().is_empty());
    for (index, (number, line)) in lines.enumerate() {
        match text::try_parse(line) {
            Some(result) => results.insert(result),
            None if index == 0 => text::check_version_field(line)?,
            // A line without a newline was torn by a crash.
            None if outcome.is_ok() && line.ends_with('\n') => {
                outcome = text::parse_from_line::<GameResult>(line.trim_end(), number).map(drop);
            }
            None => {}
        }
    }
    outcome
}

/// Updates `cache` with the lines after `cache.file_length`. Returns `None` if the file has
/// changed in any other way.
fn read_appended_results(path: &Path, mut cache: Cache) -> Option<Cache> {
    let file_length = path.metadata().map_or(0, |metadata| metadata.len());
    if file_length.checked_sub(cache.file_length)? == 0 {
        return Some(cache);
    }
    let mut file = file::open_regular_file(path, MAX_JOURNAL_MEGABYTES).ok()?;
    let mut appended = String::new();
    file.seek(SeekFrom::Start(cache.file_length)).ok()?;
    file.read_to_string(&mut appended).ok()?;
    let header = journal::format_line(&HEADER);
    for line in appended.strip_prefix(&header).unwrap_or(&appended).split_inclusive('\n') {
        cache.results.insert(text::try_parse(line.strip_suffix('\n')?)?);
    }
    cache.file_length += appended.len() as u64;
    Some(cache)
}

/// The caller holds the lock of `path`.
fn append_results(path: &Path, results: &[GameResult]) -> io::Result<()> {
    if let Some(mut file) = open_for_appending(path) {
        let length = file.seek(SeekFrom::End(0))?;
        let lines: String = results.iter().map(journal::format_line).collect();
        let outcome = file.write_all(lines.as_bytes()).and_then(|()| file.sync_data());
        if outcome.is_err() {
            file.set_len(length).ok();
        }
        return outcome;
    }
    // The file is new, has a torn last line, or was saved by an editor.
    let mut journal = match Journal::read::<GameResult>(path) {
        Err(error) if error.is_not_found() => Journal::default(),
        outcome => outcome.map_err(io::Error::other)?,
    };
    let header = journal.iter_lines().next().map(|(_, line)| text::check_version_field(line));
    match header {
        Some(outcome) => outcome.map_err(io::Error::other)?,
        None => journal.push(&HEADER),
    }
    results.iter().for_each(|result| journal.push(result));
    journal.mark_unwritten();
    journal.flush(path)
}

/// Opens the log if it is UTF-8 of a supported version and ends in a newline.
fn open_for_appending(path: &Path) -> Option<File> {
    const MAX_HEADER_BYTES: u64 = 256;
    path.is_file().then_some(())?;
    let mut file = File::options().read(true).write(true).open(path).ok()?;
    let mut header = String::new();
    BufReader::new((&file).take(MAX_HEADER_BYTES)).read_line(&mut header).ok()?;
    journal::parse_header::<Header>(header.trim_start_matches('\u{feff}'), 1).ok()?;
    let mut last_byte = [0];
    file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last_byte)).ok()?;
    (last_byte == *b"\n").then_some(file)
}
