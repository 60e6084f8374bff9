use std::path::Path;

use game_core::{History, Rules, Seed};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{FileError, file, name, text};

/// The size limit of a preset or level file.
pub const MAX_PRESET_MEGABYTES: u64 = 1;

/// Named options for one game: the contents of a preset or level file.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset<O> {
    /// The display name. It defaults to the file's id.
    #[serde(default, deserialize_with = "name::deserialize_label")]
    pub name: String,
    /// The sort key. Presets without one come last.
    #[serde(default = "get_default_order")]
    pub order: i32,
    /// The game's options.
    pub options: O,
}

impl<O: DeserializeOwned + PartialEq> Preset<O> {
    /// Like [`parse_preset`], without checking the options against the rules.
    ///
    /// # Errors
    /// If `bytes` exceed [`MAX_PRESET_MEGABYTES`], or are not a preset with options of type `O`.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, FileError> {
        file::check_size(bytes.len() as u64, MAX_PRESET_MEGABYTES)?;
        let source = text::decode_text(bytes)?;
        let mut preset: Self = text::reject_nan(text::parse_ron(&source)?, &source)?;
        if preset.name.is_empty() {
            preset.name = name::sanitize_text(&get_file_id(path));
        }
        Ok(preset)
    }
}

fn get_default_order() -> i32 {
    i32::MAX
}

/// Returns the id of a preset, level or theme: its file stem in lower case.
pub fn get_file_id(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Parses the contents of the preset file at `path`, and checks that its options deal a game.
///
/// # Errors
/// If `bytes` exceed [`MAX_PRESET_MEGABYTES`], are not a preset of `R`, or hold options that
/// `R` rejects.
pub fn parse_preset<R: Rules<Options: DeserializeOwned>>(
    path: &Path,
    bytes: &[u8],
) -> Result<Preset<R::Options>, FileError> {
    let preset = Preset::<R::Options>::from_bytes(path, bytes)?;
    match History::<R>::deal(&preset.options, Seed(0)) {
        Ok(_) => Ok(preset),
        Err(error) => {
            Err(FileError::from_line(text::find_line(&text::decode_text(bytes)?, "options"), error))
        }
    }
}
