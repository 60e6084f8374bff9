//! Files that are replaced whole: `(version: N, data: ...)`.

use std::{
    io,
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{FORMAT_VERSION, FileError, IoWorker, Reply, Storage, file, merge_value, text};

const MAX_DOCUMENT_MEGABYTES: u64 = 64;
/// Repair parses the text once for each candidate line, so it is limited to small files.
const MAX_REPAIR_BYTES: usize = 32 * 1024;
const MAX_CANDIDATE_LINES: usize = 40;
const MAX_REPAIRED_ERRORS: usize = 8;

/// Plain data that can be stored and sent to the I/O worker.
pub trait StoredValue:
    Serialize + DeserializeOwned + Default + Clone + PartialEq + Send + Sync + 'static
{
}

impl<T> StoredValue for T where
    T: Serialize + DeserializeOwned + Default + Clone + PartialEq + Send + Sync + 'static
{
}

/// The contents of a file that several processes may edit.
pub trait Document: StoredValue {
    /// Whether the file holds secrets, so that only its owner may read it.
    const IS_PRIVATE: bool = false;

    /// Applies the changes from `base` to `local` to `remote`, the file's current contents.
    /// The default replaces the whole value; see [`merge_value`] and [`merge_list`](crate::merge_list).
    #[must_use]
    fn merge(base: &Self, local: &Self, remote: &Self) -> Self {
        merge_value(base, local, remote)
    }

    /// Restores the type's invariants after a read or a merge.
    fn normalize(&mut self) {}
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Versioned<T> {
    version: u32,
    data: T,
}

/// A [`Document`] in memory. Edit it through `DerefMut`, then call [`save`](Self::save).
///
/// Saving merges the edits into the file under a lock, so it keeps what another process changed.
pub struct Stored<T> {
    value: T,
    /// `value` as of the last read or call of `save`.
    base: T,
    path: PathBuf,
    /// The base of the earliest edit that has not reached the file. Only the worker locks it.
    unwritten_base: Arc<Mutex<Option<T>>>,
    /// The file's contents after the latest synchronization, if that succeeded.
    merged: Option<Reply<Option<T>>>,
}

impl<T: Document> Stored<T> {
    /// Reads the file at `relative_path`; see [`Storage::load_document`]. The value is the default
    /// if there is no usable file.
    pub fn load(storage: &mut Storage, relative_path: impl AsRef<Path>) -> Self {
        let value = storage.load_document(&relative_path).unwrap_or_default();
        Self::from_value(storage.resolve_path(relative_path), value)
    }

    pub(crate) fn from_value(path: PathBuf, value: T) -> Self {
        Self { base: value.clone(), value, path, unwritten_base: Arc::default(), merged: None }
    }

    /// Whether the value has been edited since the last [`save`](Self::save).
    pub fn is_dirty(&self) -> bool {
        self.value != self.base
    }

    /// Calls [`synchronize`](Self::synchronize) if the value [is dirty](Self::is_dirty).
    pub fn save(&mut self, worker: &IoWorker) {
        if self.is_dirty() {
            self.synchronize(worker);
        }
    }

    /// Has `worker` merge the edits into the file, retrying until that succeeds, and read the
    /// changes of other processes for [`apply_external_changes`](Self::apply_external_changes).
    pub fn synchronize(&mut self, worker: &IoWorker) {
        let base = std::mem::replace(&mut self.base, self.value.clone());
        let (local, path) = (self.value.clone(), self.path.clone());
        let unwritten_base = self.unwritten_base.clone();
        self.merged = Some(worker.enqueue_task_with_result(move |storage| {
            let (sender, receiver) = std::sync::mpsc::channel();
            storage.write_with_retry(path.clone(), move |storage| {
                let mut unwritten_base = unwritten_base.lock().expect("base mutex is poisoned");
                let base = unwritten_base.get_or_insert_with(|| base.clone());
                sender.send(storage.merge_document(&path, base, &local)?).ok();
                *unwritten_base = None;
                Ok(())
            });
            receiver.try_recv().ok()
        }));
    }

    /// Adopts what the last synchronization found in the file, keeping any later edits. It does not
    /// block, so call it in every frame. Returns whether the value changed.
    pub fn apply_external_changes(&mut self) -> bool {
        let merged = Reply::take_if_ready(&mut self.merged).flatten();
        let Some(remote) = merged.filter(|remote| *remote != self.base) else { return false };
        self.value = T::merge(&self.base, &self.value, &remote);
        self.value.normalize();
        self.base = remote;
        true
    }
}

impl<T> Deref for Stored<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Stored<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl Storage {
    /// Reads the document at `relative_path`. Returns `None`, and reports any error, if there is
    /// no usable file.
    ///
    /// A corrupt file is quarantined. If it parses without a few invalid lines, it is also
    /// rewritten without them, so that one typo costs one setting.
    pub fn load_document<T: Document>(&mut self, relative_path: impl AsRef<Path>) -> Option<T> {
        let path = self.resolve_path(relative_path);
        self.read_or_repair_document(&path).unwrap_or_else(|error| {
            let suffix = match error {
                FileError::NewerVersion(_) => " Changes to it will not be kept.",
                _ => "",
            };
            self.report_error(&path, format!("{error}.{suffix}"));
            None
        })
    }

    /// Replaces the document at `relative_path` without merging, retrying until that succeeds.
    /// A file of a newer version is left untouched.
    pub fn write_document<T: Document>(&mut self, relative_path: impl AsRef<Path>, value: T) {
        let path = self.resolve_path(relative_path);
        self.write_with_retry(path.clone(), move |_| match read_document::<T>(&path) {
            Err(FileError::NewerVersion(_)) => Ok(()),
            _ => write_document(&path, &value),
        });
    }

    /// Returns `Ok(None)` if the file does not exist, or was quarantined and is beyond repair.
    pub(crate) fn read_or_repair_document<T: Document>(
        &self,
        path: &Path,
    ) -> Result<Option<T>, FileError> {
        let mut value = match read_document::<T>(path) {
            Ok(value) => value,
            Err(error) if error.is_not_found() => return Ok(None),
            Err(error) if error.is_corrupt() => match self.repair_document(path, error)? {
                Some(value) => value,
                None => return Ok(None),
            },
            Err(error) => return Err(error),
        };
        value.normalize();
        Ok(Some(value))
    }

    fn repair_document<T: Document>(
        &self,
        path: &Path,
        error: FileError,
    ) -> Result<Option<T>, FileError> {
        let bytes = file::read_bytes(path, MAX_DOCUMENT_MEGABYTES).unwrap_or_default();
        // Lossy decoding confines an invalid byte to one character.
        let Some(value) = parse_without_invalid_lines(&encoding_rs::UTF_8.decode(&bytes).0) else {
            return if self.quarantine_file(path, &error) { Ok(None) } else { Err(error) };
        };
        // The original stays in place until both writes have succeeded.
        let copy_path = file::find_unused_path(path, "unreadable");
        let outcome = file::write_with_mode(&copy_path, &bytes, T::IS_PRIVATE)
            .and_then(|()| write_document(path, &value));
        let copy_name = copy_path.file_name().unwrap_or_default().display();
        let suffix = outcome.map(|()| format!(", and the original has been kept as {copy_name}"));
        let suffix = suffix.unwrap_or_default();
        self.report_error(path, format!("{error}. The rest of the file is in use{suffix}."));
        Ok(Some(value))
    }

    /// Merges the changes from `base` to `local` into the file, and returns its new contents.
    pub(crate) fn merge_document<T: Document>(
        &self,
        path: &Path,
        base: &T,
        local: &T,
    ) -> io::Result<T> {
        let _lock = (base != local).then(|| self.acquire_lock(path)).transpose()?;
        let remote = match self.read_or_repair_document::<T>(path) {
            Ok(remote) => remote,
            Err(FileError::NewerVersion(_)) => return Ok(local.clone()),
            Err(FileError::Io(error)) => return Err(error),
            Err(error) => return Err(io::Error::other(error)),
        };
        let mut merged = T::merge(base, local, remote.as_ref().unwrap_or(base));
        merged.normalize();
        if base != local && remote.as_ref() != Some(&merged) {
            write_document(path, &merged)?;
        }
        Ok(merged)
    }
}

pub(crate) fn read_document<T: DeserializeOwned + PartialEq>(path: &Path) -> Result<T, FileError> {
    parse_document(&text::decode_text(&file::read_bytes(path, MAX_DOCUMENT_MEGABYTES)?)?)
}

fn parse_document<T: DeserializeOwned + PartialEq>(source: &str) -> Result<T, FileError> {
    let parsed = text::parse_ron::<Versioned<T>>(source);
    match &parsed {
        Ok(document) => text::check_version(document.version)?,
        Err(_) => text::check_version_field(source)?,
    }
    text::reject_nan(parsed?.data, source)
}

/// Adds a missing comma, or removes one line for each error, until `source` parses. The parser may report an error after the
/// line that causes it, as with a missing comma or quote, so earlier lines are candidates too.
fn parse_without_invalid_lines<T: Document>(source: &str) -> Option<T> {
    let mut lines: Vec<_> = source.lines().collect();
    if source.len() > MAX_REPAIR_BYTES {
        return None;
    }
    let parse_lines = |lines: &[&str]| parse_document::<T>(&lines.join("\n"));
    for _ in 0..MAX_REPAIRED_ERRORS {
        let error_line = match parse_lines(&lines) {
            Err(FileError::Parse { line, .. }) => line.min(lines.len()),
            outcome => return outcome.ok(),
        };
        let candidates = (0..error_line).rev().take(MAX_CANDIDATE_LINES);
        let parse_with = |index: usize, line: &str| {
            parse_lines(&[&lines[..index], &[line], &lines[index + 1..]].concat()).ok()
        };
        let add_comma = |index| parse_with(index, &format!("{},", lines[index]));
        let repaired = candidates.clone().find_map(add_comma);
        let repaired =
            repaired.or_else(|| candidates.clone().find_map(|index| parse_with(index, "")));
        if repaired.is_some() {
            return repaired;
        }
        lines.remove(error_line.checked_sub(1)?);
    }
    None
}

pub(crate) fn write_document<T: Document>(path: &Path, data: &T) -> io::Result<()> {
    // One setting or list item on each line, which is the unit of repair.
    let style = ron::ser::PrettyConfig::new().depth_limit(3);
    let source = ron::ser::to_string_pretty(&Versioned { version: FORMAT_VERSION, data }, style);
    let source = source.map_err(io::Error::other)? + "\n";
    file::write_with_mode(path, source.as_bytes(), T::IS_PRIVATE)
}
