//! Durable storage of room files, through a write-ahead log with group commit.
//!
//! One thread appends the writes of all rooms to the current log segment, and completes each batch
//! with one `fsync`. Another thread later applies closed segments to the room files and deletes
//! them. The segment stays open, so saving needs no new file descriptor.

use std::{
    collections::HashMap,
    fs::{self, File, OpenOptions, TryLockError},
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    sync::{
        Arc,
        mpsc::{self, RecvTimeoutError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use super::metrics::Metrics;
use crate::{
    RoomCode,
    file::{sync_directory, write_private_file},
};

const ROOM_EXTENSION: &str = "jsonl";
const SEGMENT_EXTENSION: &str = "wal";
/// A segment is closed and applied after this long without a write, or at the age or size below.
const CHECKPOINT_IDLE_TIME: Duration = Duration::from_secs(2);
const MAX_SEGMENT_AGE: Duration = Duration::from_secs(60);
const MAX_SEGMENT_BYTES: u64 = 32 << 20;
/// The length of a formatted `RoomCode`.
const CODE_BYTES: usize = 11;

/// Truncates a room's file to `offset` and appends `bytes`. An empty result deletes the file.
#[derive(Debug, PartialEq)]
pub struct FileChange {
    pub offset: u64,
    pub bytes: Vec<u8>,
}

/// A room file's contents, with all logged changes applied.
pub struct StoredFile {
    pub path: PathBuf,
    pub code: Option<RoomCode>,
    pub contents: io::Result<Vec<u8>>,
    pub age: Duration,
}

struct WriteRequest {
    record: Vec<u8>,
    completion: async_channel::Sender<Result<(), io::ErrorKind>>,
}

/// The `rooms` directory of one server. Dropping it applies the whole log.
pub struct Store {
    requests: Option<mpsc::Sender<WriteRequest>>,
    writer_thread: Option<JoinHandle<()>>,
    _lock_file: File,
}

impl Store {
    /// Locks the directory, and passes each room file in it to `load_file`.
    pub fn open(
        data_directory: &Path,
        metrics: Arc<Metrics>,
        mut load_file: impl FnMut(StoredFile),
    ) -> io::Result<Self> {
        let directory = data_directory.join("rooms");
        fs::create_dir_all(&directory)?;
        // The file names are the rooms' codes.
        #[cfg(unix)]
        fs::set_permissions(&directory, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let lock_file = File::create(directory.join("lock"))?;
        lock_file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => io::Error::other("another server is using that directory"),
            TryLockError::Error(error) => error,
        })?;
        sync_directory(data_directory)?;

        let segments = list_files(&directory, SEGMENT_EXTENSION)?;
        let mut changes = read_changes(&segments)?;
        for path in list_files(&directory, ROOM_EXTENSION)? {
            let code = parse_file_stem(&path);
            let change = code.and_then(|code| changes.remove(&code));
            read_stored_file(path, code, change).into_iter().for_each(&mut load_file);
        }
        for (code, change) in changes {
            read_stored_file(get_room_path(&directory, code), Some(code), Some(change))
                .into_iter()
                .for_each(&mut load_file);
        }

        let last_number = segments.iter().filter_map(|path| parse_file_stem::<u64>(path)).max();
        let segment = Segment::create(&directory, last_number.map_or(0, |number| number + 1))?;
        let mut writer = LogWriter { directory, segment, checkpoint_thread: None, metrics };
        writer.start_checkpoint();
        let (requests, receiver) = mpsc::channel();
        let writer_thread = Some(thread::spawn(move || writer.run(&receiver)));
        Ok(Self { requests: Some(requests), writer_thread, _lock_file: lock_file })
    }

    /// Enqueues `change` at once. The future resolves when it is durable, or has failed.
    pub fn write(
        &self,
        code: RoomCode,
        change: &FileChange,
    ) -> impl Future<Output = Result<(), io::ErrorKind>> + use<> {
        let (completion, result) = async_channel::bounded(1);
        if let Some(requests) = &self.requests {
            _ = requests.send(WriteRequest { record: encode_record(code, change), completion });
        }
        async move { result.recv().await.unwrap_or(Err(io::ErrorKind::BrokenPipe)) }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.requests = None;
        _ = self.writer_thread.take().map(JoinHandle::join);
    }
}

struct Segment {
    number: u64,
    file: File,
    /// The length of the durable records.
    length: u64,
    created_at: Instant,
}

impl Segment {
    fn create(directory: &Path, number: u64) -> io::Result<Self> {
        let file = File::create(get_segment_path(directory, number))?;
        sync_directory(directory)?;
        Ok(Self { number, file, length: 0, created_at: Instant::now() })
    }

    fn append_durably(&mut self, bytes: &[u8]) -> io::Result<()> {
        let result = self.file.seek(SeekFrom::Start(self.length)).and_then(|_| {
            self.file.write_all(bytes)?;
            self.file.sync_data()
        });
        match result {
            Ok(()) => self.length += bytes.len() as u64,
            Err(_) => _ = self.file.set_len(self.length),
        }
        result
    }
}

struct LogWriter {
    directory: PathBuf,
    segment: Segment,
    checkpoint_thread: Option<JoinHandle<()>>,
    metrics: Arc<Metrics>,
}

impl LogWriter {
    fn run(mut self, requests: &mpsc::Receiver<WriteRequest>) {
        loop {
            let request = match self.segment.length {
                0 => requests.recv().map_err(RecvTimeoutError::from),
                _ => requests.recv_timeout(CHECKPOINT_IDLE_TIME),
            };
            match request {
                Ok(first) => self.write_batch(
                    &[first].into_iter().chain(requests.try_iter()).collect::<Vec<_>>(),
                ),
                Err(RecvTimeoutError::Timeout) => self.rotate_segment(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        _ = self.checkpoint_thread.take().map(JoinHandle::join);
        drop(self.segment);
        run_checkpoint(&self.directory, u64::MAX);
    }

    fn write_batch(&mut self, batch: &[WriteRequest]) {
        let records: Vec<&[u8]> = batch.iter().map(|request| &request.record[..]).collect();
        let result = self.segment.append_durably(&records.concat());
        if let Err(error) = &result
            && self.metrics.is_storage_healthy()
        {
            log::warn!(
                "cannot save rooms in {:?}, so changes are refused: {error}",
                self.directory
            );
        }
        let result = result.map_err(|error| error.kind());
        self.metrics.record_write_batch(batch.len(), result.is_ok());
        batch.iter().for_each(|request| _ = request.completion.try_send(result));

        let Segment { length, created_at, .. } = self.segment;
        if length >= MAX_SEGMENT_BYTES || (length > 0 && created_at.elapsed() >= MAX_SEGMENT_AGE) {
            self.rotate_segment();
        }
    }

    /// If no new segment can be created, the current one stays in use.
    fn rotate_segment(&mut self) {
        if self.checkpoint_thread.as_ref().is_none_or(JoinHandle::is_finished)
            && let Ok(segment) = Segment::create(&self.directory, self.segment.number + 1)
        {
            self.segment = segment;
            self.start_checkpoint();
        }
    }

    fn start_checkpoint(&mut self) {
        let (directory, end_number) = (self.directory.clone(), self.segment.number);
        self.checkpoint_thread =
            thread::Builder::new().spawn(move || run_checkpoint(&directory, end_number)).ok();
    }
}

/// Applies and deletes the segments below `end_number`. After a failure they remain for the next run.
fn run_checkpoint(directory: &Path, end_number: u64) {
    let apply_segments = || -> io::Result<()> {
        let mut segments = list_files(directory, SEGMENT_EXTENSION)?;
        segments
            .retain(|path| parse_file_stem::<u64>(path).is_some_and(|number| number < end_number));
        for (code, change) in read_changes(&segments)? {
            apply_change(&get_room_path(directory, code), &change)?;
        }
        // Oldest first: replaying a suffix of the log is idempotent, but replaying a prefix is not.
        for path in segments {
            sync_directory(directory)?;
            fs::remove_file(path)?;
        }
        sync_directory(directory)
    };
    if let Err(error) = apply_segments() {
        log::warn!("cannot update the room files in {directory:?}, so their log is kept: {error}");
    }
}

fn apply_change(path: &Path, change: &FileChange) -> io::Result<()> {
    let result = match change {
        FileChange { offset: 0, bytes } if bytes.is_empty() => fs::remove_file(path),
        FileChange { offset: 0, bytes } => return write_private_file(path, bytes),
        FileChange { offset, bytes } => {
            OpenOptions::new().write(true).open(path).and_then(|mut file| {
                file.set_len(*offset)?;
                file.seek(SeekFrom::End(0))?;
                file.write_all(bytes)?;
                file.sync_data()
            })
        }
    };
    // A file that the operator has deleted must not block the checkpoint of all others.
    result
        .or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// Returns `None` for a file that `change` deletes.
fn read_stored_file(
    path: PathBuf,
    code: Option<RoomCode>,
    change: Option<FileChange>,
) -> Option<StoredFile> {
    let (contents, age) = match change {
        None => {
            let modified = fs::metadata(&path).and_then(|metadata| metadata.modified());
            (fs::read(&path), modified.ok().and_then(|time| time.elapsed().ok()))
        }
        Some(FileChange { offset: 0, bytes }) if bytes.is_empty() => return None,
        Some(FileChange { offset: 0, bytes }) => (Ok(bytes), None),
        Some(FileChange { offset, bytes }) => {
            let append = |base: Vec<u8>| {
                let kept = base.get(..offset as usize).ok_or(io::ErrorKind::UnexpectedEof)?;
                Ok([kept, &bytes].concat())
            };
            (fs::read(&path).and_then(append), None)
        }
    };
    Some(StoredFile { path, code, contents, age: age.unwrap_or_default() })
}

/// Merges the records of `segments`, in order, into one change for each room.
fn read_changes(segments: &[PathBuf]) -> io::Result<HashMap<RoomCode, FileChange>> {
    let mut changes = HashMap::<RoomCode, FileChange>::new();
    for path in segments {
        let contents = fs::read(path)?;
        let mut rest = &contents[..];
        // An incomplete or corrupt record is the tail of a write that was never acknowledged.
        while let Some((code, change)) = decode_record(&mut rest) {
            match changes.get_mut(&code) {
                Some(earlier) if change.offset > earlier.offset => {
                    earlier.bytes.truncate((change.offset - earlier.offset) as usize);
                    earlier.bytes.extend(change.bytes);
                }
                _ => _ = changes.insert(code, change),
            }
        }
    }
    Ok(changes)
}

/// A record is the payload's length and CRC-32, then the payload: code, offset and bytes.
fn encode_record(code: RoomCode, change: &FileChange) -> Vec<u8> {
    let payload =
        [code.to_string().as_bytes(), &change.offset.to_le_bytes(), &change.bytes].concat();
    [&(payload.len() as u32).to_le_bytes()[..], &crc32fast::hash(&payload).to_le_bytes(), &payload]
        .concat()
}

fn decode_record(input: &mut &[u8]) -> Option<(RoomCode, FileChange)> {
    let (length, rest) = input.split_first_chunk()?;
    let (checksum, rest) = rest.split_first_chunk()?;
    let (payload, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    if crc32fast::hash(payload) != u32::from_le_bytes(*checksum) {
        return None;
    }
    let (code, payload) = payload.split_at_checked(CODE_BYTES)?;
    let (offset, bytes) = payload.split_first_chunk()?;
    *input = rest;
    let change = FileChange { offset: u64::from_le_bytes(*offset), bytes: bytes.to_vec() };
    Some((str::from_utf8(code).ok()?.parse().ok()?, change))
}

/// Sorted by name.
fn list_files(directory: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|actual| actual == extension));
    paths.sort();
    Ok(paths)
}

fn parse_file_stem<T: std::str::FromStr>(path: &Path) -> Option<T> {
    path.file_stem()?.to_str()?.parse().ok()
}

fn get_room_path(directory: &Path, code: RoomCode) -> PathBuf {
    directory.join(format!("{code}.{ROOM_EXTENSION}"))
}

fn get_segment_path(directory: &Path, number: u64) -> PathBuf {
    directory.join(format!("{number:012}.{SEGMENT_EXTENSION}"))
}

#[cfg(test)]
mod tests {
    use game_core::Seed;
    use rand::RngExt;

    use super::*;

    fn open_store(data_directory: &Path) -> (Store, HashMap<RoomCode, Vec<u8>>) {
        let mut files = HashMap::new();
        let load_file =
            |file: StoredFile| _ = files.insert(file.code.unwrap(), file.contents.unwrap());
        (Store::open(data_directory, Arc::default(), load_file).unwrap(), files)
    }

    /// Simulates a crash at every stage: a torn last record, and room files that a checkpoint has or has not updated.
    #[test]
    fn recovery_yields_exactly_the_complete_records() {
        let codes: [RoomCode; 3] =
            ["00000-00000", "11111-11111", "22222-22222"].map(|text| text.parse().unwrap());
        let (data_directory, mut expected) =
            (tempfile::tempdir().unwrap(), HashMap::<_, Vec<u8>>::new());
        let directory = data_directory.path().join("rooms");
        fs::create_dir(&directory).unwrap();
        let mut rng = Seed(1).rng();
        for _ in 0..20 {
            let mut segments = [Vec::new(), Vec::new()];
            for index in 0..8 {
                let code = codes[rng.random_range(0..codes.len())];
                let contents = expected.entry(code).or_default();
                if rng.random_ratio(1, 4) {
                    contents.clear();
                }
                let bytes = vec![rng.random(); rng.random_range(0..5)];
                let change = FileChange { offset: contents.len() as u64, bytes };
                contents.extend(&change.bytes);
                segments[index / 4].extend(encode_record(code, &change));
            }
            expected.retain(|_, contents| !contents.is_empty());
            let torn = encode_record(codes[0], &FileChange { offset: 0, bytes: vec![9; 9] });
            segments[1].extend(&torn[..rng.random_range(0..torn.len())]);
            let paths = [0, 1].map(|number| get_segment_path(&directory, number));
            paths.iter().zip(segments).for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
            for (code, change) in read_changes(&paths).unwrap() {
                if rng.random() {
                    apply_change(&get_room_path(&directory, code), &change).unwrap();
                }
            }

            assert_eq!(open_store(data_directory.path()).1, expected);
            assert!(list_files(&directory, SEGMENT_EXTENSION).unwrap().is_empty());
            assert_eq!(open_store(data_directory.path()).1, expected);
        }
    }
}
