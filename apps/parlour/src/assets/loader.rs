//! The asset type and `AssetLoader` of a library's files.

use std::{any::type_name, marker::PhantomData, path::Path, sync::Arc};

use bevy::{
    asset::{
        AssetLoadError, AssetLoader, LoadContext, UntypedAssetId, VisitAssetDependencies,
        io::{AssetReaderError, Reader},
    },
    prelude::*,
    tasks::AsyncComputeTaskPool,
};
use parlour_storage::FileError;

/// Parses and validates the contents of the file at a path.
pub(super) type Parser<T> = Arc<dyn Fn(&Path, &[u8]) -> Result<T, FileError> + Send + Sync>;

/// One parsed file. The owner `R` gives each library an asset type of its own, by which the asset
/// server selects the loader.
pub(super) struct LibraryAsset<R, T>(pub Arc<T>, pub PhantomData<R>);

pub(super) struct LibraryAssetLoader<R, T> {
    pub parse: Parser<T>,
    pub extensions: &'static [&'static str],
    pub owner: PhantomData<R>,
}

// The derive macros would require `R` and `T`, which include the rules crates' types, to implement
// `TypePath`.
macro_rules! implement_type_path {
    ($($name:ident),*) => {$(
        impl<R: 'static, T: 'static> TypePath for $name<R, T> {
            fn type_path() -> &'static str {
                type_name::<Self>()
            }

            fn short_type_path() -> &'static str {
                type_name::<Self>()
            }
        }
    )*};
}
implement_type_path!(LibraryAsset, LibraryAssetLoader);

impl<R, T> VisitAssetDependencies for LibraryAsset<R, T> {
    fn visit_dependencies(&self, _visit: &mut impl FnMut(UntypedAssetId)) {}
}

impl<R: Resource, T: Send + Sync + 'static> Asset for LibraryAsset<R, T> {}

impl<R: Resource, T: Send + Sync + 'static> AssetLoader for LibraryAssetLoader<R, T> {
    type Asset = LibraryAsset<R, T>;
    type Settings = ();
    type Error = FileError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _settings: &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Self::Asset, FileError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (parse, path) = (self.parse.clone(), context.path().path().to_owned());
        // Decoding music takes seconds, and the I/O pool may have only one thread.
        let item = AsyncComputeTaskPool::get().spawn(async move { parse(&path, &bytes) }).await?;
        Ok(LibraryAsset(Arc::new(item), PhantomData))
    }

    fn extensions(&self) -> &[&str] {
        self.extensions
    }
}

/// Returns the message of the [`FileError`] that caused `error`, without Bevy's wrapping text.
pub(super) fn describe_load_error(error: &AssetLoadError) -> String {
    let cause = match error {
        AssetLoadError::AssetLoaderError(error) => {
            error.error().downcast_ref::<FileError>().map(ToString::to_string)
        }
        AssetLoadError::AssetReaderError(AssetReaderError::Io(error)) => Some(error.to_string()),
        _ => None,
    };
    cause.unwrap_or_else(|| error.to_string())
}
