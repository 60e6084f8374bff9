//! Parlour's user interface toolkit: widgets, theme, painter, focus and redraw scheduling.
//!
//! Systems in [`UiSet::Build`] describe the interface in every frame through the [`Ui`] resource,
//! and the same calls return the user's input. The description is then reconciled with `bevy_ui`
//! entities. The crate depends on no game and performs no file I/O.

mod assets;
mod context;
mod element;
mod focus;
mod fonts;
mod input;
mod input_queue;
pub mod key_bindings;
pub mod layout;
pub mod paint;
mod reconcile;
mod redraw;
mod render;
pub mod scene;
mod schedule;
#[cfg(test)]
mod tests;
pub mod theme;
mod widget_state;
mod widgets;

use bevy::prelude::*;

pub use assets::UiAssets;
pub use context::{LayerDepth, Ui};
pub use fonts::TextStyle;
pub use input::{KeyPress, Modifiers, Shortcut, SurfaceEvent, SurfaceInput};
pub use redraw::{EventLoopWaker, RedrawTimer};
pub use render::{configure_pbr_plugin, constrain_gpu_limits};
pub use schedule::{RedrawSystems, UiSet};
pub use widgets::Button;

/// Adds the [`Ui`] resource and its systems. Requires Bevy's `DefaultPlugins`.
pub struct ParlourUiPlugin {
    pub assets: UiAssets,
}

impl Plugin for ParlourUiPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.assets).insert_resource(Ui::new(self.assets)).add_plugins((
            schedule::plugin,
            fonts::plugin,
            input_queue::plugin,
            widget_state::plugin,
            focus::plugin,
            reconcile::plugin,
            redraw::plugin,
            scene::plugin,
            render::plugin,
        ));
    }
}
