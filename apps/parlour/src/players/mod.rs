//! Players' names and portraits, as the screens show them.

pub mod portraits;

use bevy::prelude::*;
use parlour_storage::PlayerKind;
use parlour_ui::{
    TextStyle, Ui,
    layout::fixed_size,
    paint::{Painter, Portrait},
    theme,
};
pub use portraits::{Portraits, plugin};

#[derive(Clone)]
pub struct PlayerDisplay {
    pub name: String,
    pub portrait: Option<Portrait>,
    /// Drawn if there is no portrait.
    icon: &'static str,
}

impl PlayerDisplay {
    /// Uses the name that `player` had when the game started, and no portrait.
    pub fn from_stored(player: &PlayerKind) -> Self {
        let icon = if player.get_computer_level().is_some() { "computer" } else { "person" };
        Self { name: player.get_stored_name(), portrait: None, icon }
    }

    pub fn draw_portrait(&self, painter: &mut Painter, center: Vec2, radius: f32, ring: Color) {
        match &self.portrait {
            Some(portrait) => painter.draw_portrait(portrait, center, 0.97 * radius),
            None => {
                painter.fill_circle(center, 0.97 * radius, painter.theme.get_neutral_color(0.14));
                painter.draw_icon(
                    self.icon,
                    center,
                    1.25 * radius,
                    painter.theme.get_muted_color(),
                );
            }
        }
        painter.stroke_circle(center, radius, (0.07 * radius).max(1.2), ring);
    }

    pub fn add_portrait(&self, ui: &mut Ui, size: f32, ring: Color) {
        ui.add_canvas(fixed_size(size, size), |painter| {
            self.draw_portrait(painter, painter.bounds().center(), size / 2.0 - 0.5, ring);
        });
    }

    /// Adds the portrait and then the name to the current row.
    pub fn add_label(&self, ui: &mut Ui, portrait_size: f32) {
        self.add_portrait(ui, portrait_size, ui.theme[theme::BRASS]);
        ui.add_text(TextStyle::Strong, &self.name);
    }
}
