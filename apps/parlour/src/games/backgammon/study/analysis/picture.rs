//! Copies the analysis board to the clipboard as a picture.

use bevy::{
    asset::RenderAssetUsages,
    clipboard::Clipboard,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use parlour_ui::{Ui, scene::BoardRoot};

use super::AnalysisBoard;
use crate::{games::backgammon::study::ANALYSIS_SCREEN, screens::ScreenSystems};

#[derive(Resource, Default, PartialEq)]
pub enum PictureRequest {
    #[default]
    None,
    Requested,
    /// The screenshot arrives in a later frame.
    Capturing,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PictureRequest>().add_systems(
        Update,
        capture_board.run_if(in_state(ANALYSIS_SCREEN)).in_set(ScreenSystems::FillSlots),
    );
}

fn capture_board(
    mut commands: Commands,
    mut request: ResMut<PictureRequest>,
    mut ui: ResMut<Ui>,
    roots: Query<&BoardRoot>,
) {
    if *request != PictureRequest::None {
        ui.request_redraw();
    }
    let rect = roots.iter().map(BoardRoot::pixel_rect).find(|rect| !rect.is_empty());
    let Some(rect) =
        rect.filter(|_| *request == PictureRequest::Requested).map(|rect| rect.as_urect())
    else {
        return;
    };
    *request = PictureRequest::Capturing;
    commands.spawn(Screenshot::primary_window()).observe(
        move |captured: On<ScreenshotCaptured>,
              mut request: ResMut<PictureRequest>,
              mut board: ResMut<AnalysisBoard>,
              mut clipboard: ResMut<Clipboard>| {
            *request = PictureRequest::None;
            match copy_region(captured.image.clone(), rect, &mut clipboard) {
                Ok(()) => board.show_message("the picture has been copied", false),
                Err(error) => board.show_message(format!("copying failed: {error}"), true),
            }
        },
    );
}

fn copy_region(
    screenshot: Image,
    rect: URect,
    clipboard: &mut Clipboard,
) -> Result<(), Box<dyn std::error::Error>> {
    let region = screenshot.try_into_dynamic()?.crop_imm(
        rect.min.x,
        rect.min.y,
        rect.width(),
        rect.height(),
    );
    // The window's alpha channel has no meaning.
    let opaque = image::DynamicImage::from(region.into_rgb8());
    Ok(clipboard.set_image(&Image::from_dynamic(opaque, true, RenderAssetUsages::MAIN_WORLD))?)
}
