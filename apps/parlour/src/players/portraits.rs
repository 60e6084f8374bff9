//! Converts images to portraits, and stores them.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use bevy::{platform::collections::HashMap, prelude::*};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgba, RgbaImage, imageops};
use parlour_net::protocol;
use parlour_storage::{FileError, Profile, ProfileId, Reply, read_bytes};
use parlour_ui::paint::Portrait;

use super::PlayerDisplay;
use crate::storage::{PlayerProfiles, StorageWorker};

pub const IMAGE_EXTENSIONS: &[&str] = &["png", "jpg", "jpeg", "webp", "gif", "bmp"];
const MAX_MEGABYTES: u64 = 40;
const MAX_MEGAPIXELS: u64 = 64;
/// The side lengths in pixels of a stored portrait, and of one sent to a server.
const STORED_SIZE: u32 = 320;
const SENT_SIZE: u32 = 128;
const BACKGROUND: Rgba<u8> = Rgba([72, 60, 50, 255]);

#[derive(Resource, Default)]
pub struct Portraits(HashMap<ProfileId, PortraitSlot>);

#[derive(Default)]
struct PortraitSlot {
    portrait: Option<Portrait>,
    loading: Option<Reply<Option<RgbaImage>>>,
}

#[derive(Debug, thiserror::Error)]
pub enum PortraitError {
    #[error("{}", error.format_with_path(path))]
    File { path: PathBuf, error: FileError },
    #[error("The clipboard cannot be read: {0}.")]
    Clipboard(#[from] arboard::Error),
    #[error("The copied picture is damaged, or too large to read.")]
    DamagedClipboardImage,
    #[error("The copied picture was refused: {0}.")]
    InvalidClipboardImage(FileError),
    #[error("The clipboard holds no picture. Copy one, or its file, first.")]
    EmptyClipboard,
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Portraits>().add_systems(PreUpdate, load_portraits);
}

/// Loads the portrait of each profile once, including profiles that another window adds.
fn load_portraits(
    mut portraits: ResMut<Portraits>,
    profiles: Res<PlayerProfiles>,
    storage: Res<StorageWorker>,
) {
    for &Profile { id, .. } in profiles.as_slice() {
        let slot = portraits.0.entry(id).or_insert_with(|| {
            let loading = storage.enqueue_task_with_result(move |storage| {
                let path = storage.resolve_path(Profile::get_portrait_path(id));
                let outcome = path.exists().then(|| decode_file(&path))?;
                outcome.map_err(|error| storage.quarantine_file(&path, &error)).ok()
            });
            PortraitSlot { portrait: None, loading: Some(loading) }
        });
        if let Some(pixels) = Reply::take_if_ready(&mut slot.loading) {
            slot.portrait = pixels.map(Portrait::new);
        }
    }
}

impl Portraits {
    pub fn get(&self, id: ProfileId) -> Option<Portrait> {
        self.0.get(&id)?.portrait.clone()
    }

    pub fn create_display(&self, profile: &Profile) -> PlayerDisplay {
        let display = PlayerDisplay::from_stored(&profile.to_player());
        PlayerDisplay { portrait: self.get(profile.id), ..display }
    }

    pub fn set_portrait(&mut self, storage: &StorageWorker, id: ProfileId, pixels: RgbaImage) {
        let portrait = Some(Portrait::new(pixels.clone()));
        self.0.insert(id, PortraitSlot { portrait, loading: None });
        storage.enqueue_task(move |storage| {
            let mut png = Cursor::new(Vec::new());
            pixels.write_to(&mut png, ImageFormat::Png).expect("encoding to memory cannot fail");
            storage.write_file(Profile::get_portrait_path(id), png.into_inner());
        });
    }

    pub fn remove_portrait(&mut self, storage: &StorageWorker, id: ProfileId) {
        self.0.insert(id, default());
        storage.enqueue_task(move |storage| storage.remove_file(Profile::get_portrait_path(id)));
    }
}

/// # Errors
/// If `path` is not an image within the size limits.
pub fn read_from_file(path: &Path) -> Result<RgbaImage, PortraitError> {
    decode_file(path).map_err(|error| PortraitError::File { path: path.to_owned(), error })
}

/// Accepts a copied file, a copied image, or the copied path of a file.
///
/// # Errors
/// If the clipboard holds none of these, or the image exceeds the size limits.
pub fn read_from_clipboard() -> Result<RgbaImage, PortraitError> {
    let mut clipboard = arboard::Clipboard::new()?;
    let mut paths = clipboard.get().file_list().unwrap_or_default();
    if paths.is_empty() {
        match clipboard.get_image() {
            Ok(image) => {
                let (width, height) = (image.width as u32, image.height as u32);
                check_dimensions((width, height)).map_err(PortraitError::InvalidClipboardImage)?;
                let pixels = RgbaImage::from_raw(width, height, image.bytes.into_owned());
                return Ok(crop_to_square(&pixels.expect("arboard returns RGBA pixels").into()));
            }
            Err(arboard::Error::ConversionFailure) => {
                return Err(PortraitError::DamagedClipboardImage);
            }
            Err(_) => {}
        }
        let path = clipboard.get_text().map(|text| PathBuf::from(text.trim()));
        paths.extend(path.ok().filter(|path| path.is_file()));
    }
    // File managers end each line of their list with a carriage return.
    let path = paths.first().ok_or(PortraitError::EmptyClipboard)?.to_string_lossy();
    read_from_file(Path::new(path.trim_end()))
}

/// Encodes `portrait` within the protocol's size limit.
pub fn encode_for_network(portrait: &Portrait) -> Option<protocol::Portrait> {
    let thumbnail =
        DynamicImage::from(imageops::thumbnail(portrait.pixels(), SENT_SIZE, SENT_SIZE));
    let mut jpeg = Vec::new();
    thumbnail.to_rgb8().write_to(&mut Cursor::new(&mut jpeg), ImageFormat::Jpeg).ok()?;
    (jpeg.len() <= protocol::MAX_PORTRAIT_BYTES).then_some(protocol::Portrait(jpeg))
}

/// Decodes a remote player's portrait, if it is a JPEG of at most 1,280 pixels a side.
pub fn decode_from_network(jpeg: &[u8]) -> Option<Portrait> {
    let reader = ImageReader::with_format(Cursor::new(jpeg), ImageFormat::Jpeg);
    let decoder = reader.into_decoder().ok()?;
    let sides: [u32; 2] = decoder.dimensions().into();
    let is_in_range = sides.iter().all(|side| (1..=4 * STORED_SIZE).contains(side));
    let image = DynamicImage::from_decoder(is_in_range.then_some(decoder)?).ok()?;
    Some(Portrait::new(crop_to_square(&image)))
}

fn decode_file(path: &Path) -> Result<RgbaImage, FileError> {
    let to_file_error = |error| {
        FileError::Invalid(format!(
            "it is not a whole PNG, JPEG, WebP, GIF or BMP picture ({error})"
        ))
    };
    let reader = ImageReader::new(Cursor::new(read_bytes(path, MAX_MEGABYTES)?));
    let mut decoder = reader.with_guessed_format()?.into_decoder().map_err(to_file_error)?;
    check_dimensions(decoder.dimensions())?;
    let orientation = decoder.orientation().map_err(to_file_error)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(to_file_error)?;
    image.apply_orientation(orientation);
    Ok(crop_to_square(&image))
}

fn check_dimensions((width, height): (u32, u32)) -> Result<(), FileError> {
    match u64::from(width) * u64::from(height) {
        0 => Err(FileError::Invalid("it is empty".into())),
        pixel_count if pixel_count > MAX_MEGAPIXELS * 1_000_000 => Err(FileError::Invalid(
            format!("it is {width} by {height}, and the limit is {MAX_MEGAPIXELS} megapixels"),
        )),
        _ => Ok(()),
    }
}

/// Returns the central square of `image`, at most [`STORED_SIZE`] wide, on an opaque background.
fn crop_to_square(image: &DynamicImage) -> RgbaImage {
    let side = image.width().min(image.height());
    let mut square =
        image.crop_imm((image.width() - side) / 2, (image.height() - side) / 2, side, side);
    if side > STORED_SIZE {
        square = square.thumbnail_exact(STORED_SIZE, STORED_SIZE);
    }
    let mut portrait = RgbaImage::from_pixel(square.width(), square.height(), BACKGROUND);
    imageops::overlay(&mut portrait, &square.into_rgba8(), 0, 0);
    portrait
}
