//! What menus show of a saved game without opening it.

use game_core::Rules;
use parlour_storage::{FileError, Storage};
use parlour_ui::paint::Painter;

use super::{game::Game, state::select_viewer};

pub struct SavePreview {
    /// See [`Game::describe_progress`].
    pub progress: String,
    pub millis: u64,
    pub is_assisted: bool,
    pub is_solo: bool,
    /// Calls [`Game::draw_preview`] with the saved position's view.
    pub draw: Box<dyn Fn(&mut Painter) + Send + Sync>,
}

/// Replays the save `id`, on the I/O worker.
pub(super) fn load_preview<G: Game>(storage: &Storage, id: &str) -> Result<SavePreview, FileError> {
    let saved = storage.read_save::<G::Rules>(G::INFO.to_kind(), id)?;
    let state = saved.history.state();
    let view = state.view(select_viewer(&saved.config, state.status()));
    Ok(SavePreview {
        progress: G::describe_progress(&view),
        millis: saved.millis,
        is_assisted: saved.assisted,
        is_solo: G::is_solo(&saved.config.options),
        draw: Box::new(move |painter| G::draw_preview(&view, painter)),
    })
}
