//! Analyses matches on all cores, and stores them with their analysis.

use std::{
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
};

use backgammon_core::{
    Date, Event, MatFile, Match, Setup,
    ai::{Assessment, Engine, Search},
};
use game_core::{BySeat, Seed};
use parlour_storage::{FORMAT_VERSION, FileError, Storage, parse_versioned, read_bytes};
use rayon::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::tasks::CancellationToken;

/// Relative to the data directory.
pub const LIBRARY_DIRECTORY: &str = "library/backgammon";
const MAX_FILE_MEGABYTES: u64 = 256;

/// The assessment of each event of a match.
pub type Assessments = Vec<Option<Assessment>>;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    data: T,
}

#[derive(Serialize, Deserialize)]
struct StoredMatch {
    names: BySeat<String>,
    date: Option<Date>,
    setup: Setup,
    events: Vec<Event>,
    assessments: Assessments,
}

/// Identifies a match by its players and the positions that they played from. The id does not
/// depend on the file format, the order of a play's steps or which player is first.
pub fn compute_match_id(file: &MatFile) -> String {
    let mut names = [&file.names.first, &file.names.second].map(|name| name.trim().to_lowercase());
    names.sort();
    let positions = file.transitions().filter_map(|(before, event)| match event {
        Event::Moved(_) | Event::Doubled => Some(before.now().position_id()),
        _ => None,
    });
    let bytes = names.into_iter().chain(positions).flat_map(String::into_bytes);
    format!("{:016x}", bytes.fold(Seed(0), |hash, byte| hash.child(byte.into())).0)
}

/// Assesses every event, counting them in `completed_count`. Returns `None` if it is cancelled.
pub fn analyse_match(
    file: &MatFile,
    completed_count: &AtomicUsize,
    token: &CancellationToken,
) -> Option<Assessments> {
    let transitions: Vec<_> = file.transitions().collect();
    let assess_event = |(before, event): &(Match, &Event)| {
        (!token.is_cancelled()).then(|| {
            let review = Engine::shipped().review(before, event, Search::REVIEW);
            completed_count.fetch_add(1, Ordering::Relaxed);
            review.map(|review| review.assessment)
        })
    };
    transitions.par_iter().map(assess_event).collect()
}

fn get_match_path(id: &str) -> PathBuf {
    Path::new(LIBRARY_DIRECTORY).join(format!("matches/{id}.ron"))
}

pub fn write_match(storage: &mut Storage, id: &str, file: &MatFile, assessments: Assessments) {
    let (names, date, setup) = (file.names.clone(), file.date, *file.setup());
    write_record(
        storage,
        &get_match_path(id),
        StoredMatch { names, date, setup, events: file.events().to_vec(), assessments },
    );
}

pub fn read_match(data_directory: &Path, id: &str) -> Result<(MatFile, Assessments), FileError> {
    let stored: StoredMatch = read_record(&data_directory.join(get_match_path(id)))?;
    let start = Match::new(stored.setup).map_err(|error| FileError::Invalid(error.to_string()))?;
    let mut file = MatFile::new(stored.names, start, stored.events)
        .map_err(|error| FileError::Invalid(error.to_string()))?;
    file.date = stored.date;
    let (assessment_count, event_count) = (stored.assessments.len(), file.events().len());
    if assessment_count != event_count {
        return Err(FileError::Invalid(format!(
            "it has {assessment_count} assessments for {event_count} events"
        )));
    }
    Ok((file, stored.assessments))
}

/// Writes `data` as one line of versioned RON.
pub fn write_record(storage: &mut Storage, relative_path: &Path, data: impl Serialize) {
    let text = ron::to_string(&Versioned { version: FORMAT_VERSION, data })
        .expect("the record types serialize to RON");
    storage.write_file(relative_path, text.into_bytes());
}

pub fn read_record<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    Ok(parse_versioned::<Versioned<T>>(&read_bytes(path, MAX_FILE_MEGABYTES)?)?.data)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_match_keeps_its_id_when_its_columns_and_steps_are_reordered() {
        let compute_id = |rows: &str| {
            compute_match_id(&format!("3 point match\nGame 1\n{rows}").parse().unwrap())
        };
        let id = compute_id("Ann : 0   Bo : 0\n  1) 31: 8/5 6/5           42: 8/4 6/4");
        assert_eq!(
            compute_id(
                "Bo : 0   ann : 0\n  1)                       13: 6/5 8/5\n  2) 42: 8/4 6/4"
            ),
            id
        );
        assert_ne!(compute_id("Ann : 0   Bo : 0\n  1) 31: 13/9              42: 8/4 6/4"), id);
    }
}
