//! File system primitives.

use std::{
    fs::{self, File},
    io::{self, ErrorKind, Read, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;

use crate::FileError;

const BYTES_PER_MEGABYTE: u64 = 1 << 20;

/// Reads a regular file.
///
/// # Errors
/// If `path` is not a readable regular file, or is larger than `max_megabytes`.
pub fn read_bytes(path: &Path, max_megabytes: u64) -> Result<Vec<u8>, FileError> {
    let mut bytes = Vec::new();
    open_regular_file(path, max_megabytes)?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn open_regular_file(path: &Path, max_megabytes: u64) -> Result<File, FileError> {
    let metadata = path.metadata()?;
    // Opening a named pipe would block indefinitely.
    if !metadata.is_file() {
        return Err(FileError::Invalid("it is not an ordinary file".into()));
    }
    check_size(metadata.len(), max_megabytes)?;
    Ok(File::open(path)?)
}

pub(crate) fn check_size(byte_count: u64, max_megabytes: u64) -> Result<(), FileError> {
    if byte_count > max_megabytes * BYTES_PER_MEGABYTE {
        return Err(FileError::TooLarge(max_megabytes));
    }
    Ok(())
}

/// Replaces the file at `path` atomically and durably, creating its directory if necessary.
///
/// # Errors
/// If any step fails. The previous contents are then unchanged.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with_mode(path, bytes, false)
}

/// Like [`write_atomically`]. If `is_private`, only the owner can read the file on Unix.
pub(crate) fn write_with_mode(path: &Path, bytes: &[u8], is_private: bool) -> io::Result<()> {
    create_parent_directory(path)?;
    let mut options = AtomicWriteFile::options();
    if is_private {
        #[cfg(unix)]
        {
            use std::os::unix::fs::OpenOptionsExt;
            atomic_write_file::unix::OpenOptionsExt::preserve_mode(&mut options, false).mode(0o600);
        }
    }
    let mut file = options.open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

pub(crate) fn move_file(source: &Path, destination: &Path) -> io::Result<()> {
    create_parent_directory(destination)?;
    fs::rename(source, destination)
}

pub(crate) fn create_parent_directory(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

pub(crate) fn is_not_found(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Lists the files of `directory` that have one of `extensions` and are not hidden, sorted by name.
/// A directory that cannot be read has none.
pub fn list_files(directory: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.retain(|path| !is_hidden(path) && has_extension(path, extensions));
    paths.sort();
    paths
}

/// Whether the extension of `path` is one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| {
        extensions.iter().any(|expected| actual.eq_ignore_ascii_case(expected))
    })
}

/// Whether the file name starts with a dot, as the temporary files of editors do.
pub fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// Returns `PATH.SUFFIX-N` with the lowest N that names no existing file.
pub fn find_unused_path(path: &Path, suffix: &str) -> PathBuf {
    let mut candidates =
        (1..).map(|number| path.with_added_extension(format!("{suffix}-{number}")));
    candidates.find(|candidate| !candidate.exists()).expect("the range is unbounded")
}
