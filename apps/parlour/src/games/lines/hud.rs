//! The panel beside the board.

use bevy::prelude::*;
use lines_core::{Options, Preview};
use parlour_ui::{
    TextStyle, Ui,
    layout::{column, fixed_height},
};

use super::{
    Lines,
    animation::{Burst, Timeline, get_displayed_score},
    art,
};
use crate::{
    screens::Hud,
    session::{GameContext, GameSystems, GameUpdate},
    text_format::format_number,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(GameUpdate::for_game::<Lines>(), show_panel.in_set(GameSystems::Present));
}

fn show_panel(
    context: GameContext<Lines>,
    mut hud: Hud,
    timeline: Res<Timeline>,
    bursts: Query<&Burst>,
) {
    let view = context.view();
    hud.fill_panel(|ui| {
        ui.add_statistic("Score", format_number(get_displayed_score(&context, &timeline, &bursts)));
        if let Some(best_score) = context.best_result().and_then(|result| result.score) {
            ui.add_labeled_value("Best", format_number(best_score));
        }
        if view.options.preview != Preview::Hidden && !view.is_over() {
            ui.add_container(column(6.0), |ui| {
                ui.add_text(TextStyle::Caption, "Next");
                let row_count = view.next.len().div_ceil(art::TRAY_COLUMN_COUNT).max(1);
                ui.add_canvas(fixed_height(14.0 + 48.0 * row_count as f32), |painter| {
                    let scale = timeline.get_preview_scale();
                    art::draw_tray(painter, &view.next, scale, context.preferences().symbols);
                });
            });
        }
        ui.add_container(column(8.0), |ui| {
            ui.add_labeled_value("Moves", format_number(view.moves));
            ui.add_labeled_value("Balls removed", format_number(view.balls_removed));
            ui.add_labeled_value("Free cells", view.board.free_count());
        });
        if !view.is_over() {
            ui.add_container(column(8.0), |ui| add_points_table(ui, &view.options));
        }
    });
}

fn add_points_table(ui: &mut Ui, options: &Options) {
    ui.add_heading("Points");
    if options.move_points() > 0 {
        ui.add_labeled_value("Each move", options.move_points());
    }
    for ball_count in (usize::from(options.line_length)..).take(4) {
        let label = format!("{ball_count} balls at once");
        ui.add_labeled_value(&label, options.removal_points(ball_count));
    }
}
