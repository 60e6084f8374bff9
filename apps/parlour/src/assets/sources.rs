//! The two asset sources: the files compiled into the binary, and the player's data directory.

use std::{
    io,
    path::{Path, PathBuf},
};

use bevy::{
    asset::io::{
        AssetReader, AssetReaderError, AssetSourceBuilder, PathStream, Reader, VecReader,
        memory::{Dir, MemoryAssetReader},
    },
    prelude::*,
};
use parlour_storage::{MAX_PRESET_MEGABYTES, has_extension, read_bytes};

use super::EMBEDDED_FILES;

pub(super) const BUILT_IN_SOURCE: &str = "built-in";
pub(super) const USER_SOURCE: &str = "user";
/// The size limit of a user file that is not RON.
pub const MAX_MEDIA_MEGABYTES: u64 = 20;

/// The root of the `user://` asset source.
#[derive(Resource, Deref)]
pub(super) struct UserDirectory(PathBuf);

/// Registers `built-in://` and `user://`. Call it before adding Bevy's `AssetPlugin`.
pub fn register_asset_sources(app: &mut App, data_directory: PathBuf) {
    let root = Dir::default();
    insert_embedded_files(&root, &EMBEDDED_FILES);
    app.insert_resource(UserDirectory(data_directory.clone()))
        .register_asset_source(
            BUILT_IN_SOURCE,
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() })),
        )
        .register_asset_source(
            USER_SOURCE,
            AssetSourceBuilder::new(move || Box::new(UserFileReader(data_directory.clone()))),
        );
}

fn insert_embedded_files(root: &Dir, directory: &'static include_dir::Dir) {
    directory.files().for_each(|file| root.insert_asset(file.path(), file.contents()));
    directory.dirs().for_each(|subdirectory| insert_embedded_files(root, subdirectory));
}

/// Unlike Bevy's `FileAssetReader`, this refuses oversized files and named pipes.
struct UserFileReader(PathBuf);

impl AssetReader for UserFileReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let is_ron = has_extension(path, &["ron"]);
        let max_megabytes = if is_ron { MAX_PRESET_MEGABYTES } else { MAX_MEDIA_MEGABYTES };
        let bytes = read_bytes(&self.0.join(path), max_megabytes).map_err(io::Error::other)?;
        Ok(VecReader::new(bytes))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Err::<VecReader, _>(AssetReaderError::NotFound(path.to_owned()))
    }

    /// `load_folder` is unsupported, because one invalid file would fail the whole directory.
    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        Err(AssetReaderError::NotFound(path.to_owned()))
    }

    async fn is_directory<'a>(&'a self, _path: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(false)
    }
}
