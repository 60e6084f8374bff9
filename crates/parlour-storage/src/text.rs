//! Decodes text and parses RON, with errors that name the line and the field.

use ron::{error::SpannedError, extensions::Extensions};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{FORMAT_VERSION, FileError, name::sanitize_with_limit};

/// A parser's message can quote a token of any length.
const MAX_MESSAGE_LENGTH: usize = 300;
const MAX_FIELD_PATH_LENGTH: usize = 80;

/// Decodes UTF-8, or the Unicode encoding that a byte-order mark names.
///
/// # Errors
/// If `bytes` contain an invalid sequence.
pub fn decode_text(bytes: &[u8]) -> Result<String, FileError> {
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    if has_errors {
        let line = find_line(&text, "\u{fffd}");
        return Err(FileError::from_line(line, "this is not UTF-8 text"));
    }
    Ok(text.into_owned())
}

/// Returns the number of the first line of `text` that contains `pattern`, or 1 if none does.
pub fn find_line(text: &str, pattern: &str) -> usize {
    text[..text.find(pattern).unwrap_or(0)].matches('\n').count() + 1
}

/// Parses RON in which `Some` may be omitted.
///
/// # Errors
/// [`FileError::Parse`], with the line and the path of the field.
pub fn parse_ron<T: DeserializeOwned>(text: &str) -> Result<T, FileError> {
    parse_from_line(text, 1)
}

/// Decodes and parses a file that has a top-level `version` field.
///
/// # Errors
/// [`FileError::NewerVersion`] if `version` is above [`FORMAT_VERSION`], whatever else the file
/// holds; otherwise as [`decode_text`] and [`parse_ron`].
pub fn parse_versioned<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, FileError> {
    let text = decode_text(bytes)?;
    check_version_field(&text)?;
    parse_ron(&text)
}

/// Parses `text`, which starts at line `first_line` of its file.
pub(crate) fn parse_from_line<T: DeserializeOwned>(
    text: &str,
    first_line: usize,
) -> Result<T, FileError> {
    if text.trim().is_empty() {
        return Err(FileError::from_line(first_line, "the file is empty"));
    }
    create_options().from_str(text).map_err(|error| {
        let line = first_line + error.span.end.line - 1;
        FileError::from_line(line, describe_error(&error, find_field_path::<T>(text)))
    })
}

/// Parses without computing an error message.
pub(crate) fn try_parse<T: DeserializeOwned>(text: &str) -> Option<T> {
    create_options().from_str(text).ok()
}

fn create_options() -> ron::Options {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME)
}

/// Parses invalid `text` again with path tracking, which valid text does not pay for.
fn find_field_path<T: DeserializeOwned>(text: &str) -> Option<String> {
    let mut deserializer =
        ron::Deserializer::from_str_with_options(text, &create_options()).ok()?;
    let error = serde_path_to_error::deserialize::<_, T>(&mut deserializer).err()?;
    let path = error.path().to_string();
    let path = path.strip_prefix("data.").unwrap_or(&path).trim_end_matches(['?', '.']);
    (!path.is_empty() && path != "data").then(|| sanitize_with_limit(path, MAX_FIELD_PATH_LENGTH))
}

fn describe_error(error: &SpannedError, field_path: Option<String>) -> String {
    let message = match &error.code {
        ron::Error::ExceededRecursionLimit => return "brackets are nested too deeply".into(),
        ron::Error::IntegerOutOfBounds => "the number is out of range".into(),
        ron::Error::Eof => "the text ends too early".into(),
        code => sanitize_with_limit(&code.to_string(), MAX_MESSAGE_LENGTH),
    };
    match field_path {
        Some(path) => format!("{message} (in `{path}`)"),
        None => message,
    }
}

/// Rejects a `value` that is not equal to itself, as one that contains NaN is. Change detection
/// would otherwise report it as modified in every frame.
#[expect(clippy::eq_op, reason = "NaN is the only value for which the comparison fails")]
pub(crate) fn reject_nan<T: PartialEq>(value: T, text: &str) -> Result<T, FileError> {
    if value == value {
        return Ok(value);
    }
    let line = find_line(text, "NaN");
    let prefix =
        text.split("NaN").next().unwrap_or_default().rsplit_once(':').unwrap_or_default().0;
    let field = prefix.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next();
    let field = sanitize_with_limit(field.unwrap_or_default(), MAX_FIELD_PATH_LENGTH);
    Err(FileError::from_line(line, format!("NaN is not a number (in `{field}`)")))
}

pub(crate) fn check_version(version: u32) -> Result<(), FileError> {
    if version > FORMAT_VERSION { Err(FileError::NewerVersion(version)) } else { Ok(()) }
}

/// Checks the top-level `version` field of `text`, if it has one, and ignores the other fields.
pub(crate) fn check_version_field(text: &str) -> Result<(), FileError> {
    #[derive(Deserialize)]
    struct VersionField {
        version: u32,
    }
    try_parse(text).map_or(Ok(()), |field: VersionField| check_version(field.version))
}
