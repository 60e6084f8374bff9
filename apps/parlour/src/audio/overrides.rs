//! The player's sound files, which override the synthesized sounds.

use std::{fs, path::Path};

use bevy::prelude::*;
use bevy_kira_audio::prelude::StaticSoundData;
use parlour_storage::{
    FileError, Storage, find_unused_path, get_file_id, has_extension, list_files,
};

use super::{Sound, decode::decode_sound};
use crate::assets::{Library, add_library};

pub const SOUND_EXTENSIONS: &[&str] = &["wav", "ogg", "mp3", "flac"];
const SOUND_DIRECTORY: &str = "sounds";

/// The decoded files, by [`Sound::id`].
#[derive(Resource, Deref, DerefMut)]
pub struct SoundOverrides(Library<StaticSoundData>);

/// A file whose id is not in `sound_ids` is reported, and not decoded.
pub(super) fn add_override_library(app: &mut App, sound_ids: Vec<&'static str>) {
    let parse = move |path: &Path, bytes: &[u8]| match get_file_id(path) {
        id if sound_ids.contains(&id.as_str()) => decode_sound(bytes),
        id => Err(FileError::Invalid(format!("no sound is called {id:?}"))),
    };
    let library =
        Library::new(SOUND_DIRECTORY, parse, |_| 0).with_media_extensions(SOUND_EXTENSIONS);
    add_library(app, SoundOverrides(library));
}

/// Stores `bytes`, which were read from `source_path`, as the override of `sound`.
pub fn install_override(storage: &mut Storage, sound: &Sound, source_path: &Path, bytes: Vec<u8>) {
    // The decoder ignores the extension, so any listed one is valid.
    let extension =
        SOUND_EXTENSIONS.iter().find(|extension| has_extension(source_path, &[extension]));
    if back_up_overrides(storage, sound) {
        let name = format!("{}.{}", sound.id, extension.unwrap_or(&"wav"));
        storage.write_file(Path::new(SOUND_DIRECTORY).join(name), bytes);
    }
}

/// Renames each override of `sound` to end in `.old-N`, since it may be the player's only copy.
/// Returns whether all renames succeeded.
pub fn back_up_overrides(storage: &Storage, sound: &Sound) -> bool {
    let paths = list_files(&storage.resolve_path(SOUND_DIRECTORY), SOUND_EXTENSIONS);
    paths.iter().filter(|path| get_file_id(path) == sound.id).all(|path| {
        fs::rename(path, find_unused_path(path, "old"))
            .map_err(|error| {
                storage.report_error(path, format!("it could not be renamed: {error}."))
            })
            .is_ok()
    })
}
