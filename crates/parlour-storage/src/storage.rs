use std::{
    collections::BTreeMap,
    fmt::Display,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, mpsc::Receiver},
};

use crate::{
    FileError, FileNotice, file,
    results::ResultLog,
    saves::OpenSave,
    worker::{IoTask, TaskQueue},
};

type WriteOperation = Box<dyn FnMut(&mut Storage) -> io::Result<()> + Send>;

/// One process's access to a data directory. Its methods block, so an app calls them through an
/// [`IoWorker`](crate::IoWorker).
///
/// A failed write is reported as a [`FileNotice`], kept in memory and retried.
pub struct Storage {
    directory: PathBuf,
    pub(crate) queue: Arc<TaskQueue>,
    pub(crate) tasks: Receiver<IoTask>,
    /// The saves that have a handle or unwritten records, by path.
    pub(crate) open_saves: BTreeMap<PathBuf, OpenSave>,
    /// By game id.
    pub(crate) result_logs: BTreeMap<&'static str, ResultLog>,
    /// The latest failed whole-file write of each path.
    pending_writes: BTreeMap<PathBuf, WriteOperation>,
    /// The last reported write error of each path, so that a retry does not report it again.
    write_errors: BTreeMap<PathBuf, String>,
}

impl Storage {
    /// Performs no I/O; `directory` is created by the first write.
    pub fn new(directory: PathBuf) -> Self {
        let (queue, tasks) = TaskQueue::new();
        Self {
            directory,
            queue,
            tasks,
            open_saves: BTreeMap::new(),
            result_logs: BTreeMap::new(),
            pending_writes: BTreeMap::new(),
            write_errors: BTreeMap::new(),
        }
    }

    /// The data directory.
    pub fn directory(&self) -> &Path {
        &self.directory
    }

    /// Joins `relative_path` to the data directory.
    pub fn resolve_path(&self, relative_path: impl AsRef<Path>) -> PathBuf {
        self.directory.join(relative_path)
    }

    /// Queues a notice of `message`, prefixed with `path` relative to the data directory.
    pub fn report_error(&self, path: &Path, message: impl Display) {
        let name = path.strip_prefix(&self.directory).unwrap_or(path).display();
        let message = Some(format!("{name}: {message}"));
        self.queue.push_notice(FileNotice { path: path.to_owned(), message });
    }

    /// Withdraws the notice about `path`.
    pub fn withdraw_notice(&self, path: &Path) {
        self.queue.push_notice(FileNotice { path: path.to_owned(), message: None });
    }

    /// Returns the notices since the last call.
    pub fn take_notices(&self) -> Vec<FileNotice> {
        self.queue.take_notices()
    }

    /// Renames a corrupt file to end in `.unreadable-N`, so that nothing overwrites it, and reports
    /// `error`. Returns whether the rename succeeded.
    pub fn quarantine_file(&self, path: &Path, error: &FileError) -> bool {
        let destination = file::find_unused_path(path, "unreadable");
        let name = destination.file_name().unwrap_or_default().display();
        let outcome = fs::rename(path, &destination);
        match &outcome {
            Ok(()) => self.report_error(path, format!("{error}. It has been kept as {name}.")),
            Err(rename_error) => {
                self.report_error(
                    path,
                    format!("{error}. It could not be renamed: {rename_error}."),
                );
            }
        }
        outcome.is_ok()
    }

    /// Replaces the file at `relative_path` atomically, retrying until that succeeds.
    pub fn write_file(&mut self, relative_path: impl AsRef<Path>, bytes: Vec<u8>) {
        let path = self.resolve_path(relative_path);
        self.write_with_retry(path.clone(), move |_| file::write_atomically(&path, &bytes));
    }

    /// Removes the file at `relative_path` if it exists, and cancels any pending write to it.
    pub fn remove_file(&mut self, relative_path: impl AsRef<Path>) {
        let path = self.resolve_path(relative_path);
        self.write_with_retry(path.clone(), move |_| match fs::remove_file(&path) {
            Err(error) if file::is_not_found(&error) => Ok(()),
            outcome => outcome,
        });
    }

    /// Whether some data exists only in memory, because writing it has failed so far.
    pub fn has_pending_writes(&self) -> bool {
        !self.pending_writes.is_empty()
            || self.result_logs.values().any(ResultLog::has_pending_results)
            || self.open_saves.values().any(OpenSave::needs_flush)
    }

    /// Runs the tasks that save handles have queued, and attempts all pending writes. A program
    /// without an [`IoWorker`](crate::IoWorker) calls this itself.
    pub fn run_queued_tasks(&mut self) {
        while let Ok(IoTask::Run(task)) = self.tasks.try_recv() {
            task(self);
        }
        self.flush_pending_writes();
    }

    /// Attempts every pending write now.
    pub fn flush_pending_writes(&mut self) {
        // A save is archived only after its result is durable, and the result is written only
        // after an attempt to write the save's last move.
        self.flush_saves();
        self.flush_results();
        self.close_saves();
        for (path, operation) in std::mem::take(&mut self.pending_writes) {
            self.attempt_write(path, operation);
        }
    }

    /// Runs `operation`, which supersedes any pending one for `path`, and keeps it if it fails.
    pub(crate) fn write_with_retry(
        &mut self,
        path: PathBuf,
        operation: impl FnMut(&mut Storage) -> io::Result<()> + Send + 'static,
    ) {
        self.pending_writes.remove(&path);
        self.attempt_write(path, Box::new(operation));
    }

    fn attempt_write(&mut self, path: PathBuf, mut operation: WriteOperation) {
        let outcome = operation(self);
        if !self.report_write(&path, outcome) {
            self.pending_writes.insert(path, operation);
        }
    }

    /// Reports a new write error of `path`, or withdraws one. Returns whether `outcome` is `Ok`.
    pub(crate) fn report_write(&mut self, path: &Path, outcome: io::Result<()>) -> bool {
        let Err(error) = outcome else {
            if self.write_errors.remove(path).is_some() {
                self.withdraw_notice(path);
            }
            return true;
        };
        let message = format!("it could not be saved: {error}. Parlour keeps trying.");
        if self.write_errors.get(path) != Some(&message) {
            self.report_error(path, &message);
            self.write_errors.insert(path.to_owned(), message);
        }
        false
    }

    /// Returns the path of the file whose lock guards `path`. A separate file is necessary because
    /// `path` is replaced by renaming, and because a lock on Windows also blocks readers.
    pub(crate) fn get_lock_path(&self, path: &Path) -> PathBuf {
        let relative_path = path.strip_prefix(&self.directory).unwrap_or(path);
        let name = relative_path.to_string_lossy().replace(['/', '\\'], "-");
        self.directory.join("locks").join(name + ".lock")
    }

    /// Blocks until this process holds the lock of `path`, which lasts as long as the result.
    pub(crate) fn acquire_lock(&self, path: &Path) -> io::Result<File> {
        let lock = self.open_lock_file(path)?;
        lock.lock()?;
        Ok(lock)
    }

    /// Like [`acquire_lock`](Self::acquire_lock), but fails with `WouldBlock` instead of waiting.
    pub(crate) fn try_acquire_lock(&self, path: &Path) -> io::Result<File> {
        let lock = self.open_lock_file(path)?;
        lock.try_lock()?;
        Ok(lock)
    }

    fn open_lock_file(&self, path: &Path) -> io::Result<File> {
        let lock_path = self.get_lock_path(path);
        file::create_parent_directory(&lock_path)?;
        File::options().create(true).write(true).truncate(false).open(lock_path)
    }
}
