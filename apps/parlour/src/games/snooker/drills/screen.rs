//! The page that lists the drills.

use bevy::prelude::*;
use parlour_storage::{Preset, generate_game_id};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_height, row},
    theme,
};
use snooker_core::{Drill, Options, Table};

use super::{DIRECTORY, DrillLibrary, PersonalBests, SCREEN, describe_goal, format_score};
use crate::{
    games::snooker::{Snooker, preview},
    screens::{ScreenContext, ScreenSystems},
    session::{DealRequest, PendingDeal},
    text_format::format_sentence,
};

const MIN_TILE_WIDTH: f32 = 270.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, show_page.run_if(in_state(SCREEN)).in_set(ScreenSystems::Describe));
}

fn show_page(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut deal: ResMut<PendingDeal<Snooker>>,
    library: Res<DrillLibrary>,
    bests: Res<PersonalBests>,
) {
    if bests.loading.is_some() {
        ui.defer_input();
    }
    let player = context.profiles.get_active().to_player();
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::flex(
            (ui.window_size.x / MIN_TILE_WIDTH).clamp(2.0, 4.0) as u16,
            1.0,
        ),
        ..row(10.0).stretch_children()
    };
    let add_tiles = |ui: &mut Ui| {
        for (index, (id, preset)) in library.list_items().into_iter().enumerate() {
            let (Some(drill), variant) = (&preset.options.drill, library.get_variant(preset))
            else {
                continue;
            };
            if add_tile(ui, id, preset, drill, bests.get_score(&variant)) {
                let seats = vec![player.clone(); 2];
                deal.set(DealRequest {
                    id: generate_game_id(),
                    options: preset.options,
                    seats,
                    variant: Some(variant),
                });
            }
            if index == 0 {
                ui.set_initial_focus();
            }
        }
    };
    let is_closed = ui.add_page(SCREEN, "Snooker drills", |ui| {
        ui.add_scroll_area(Node::default().fill_remaining(), 10.0, |ui| {
            ui.add_container(grid, add_tiles);
            ui.add_text(TextStyle::Caption, format!("Your own drills go in {DIRECTORY}, in the data directory. A drill with a hint or an undo sets no personal best."));
        });
    });
    if is_closed {
        context.navigation.go_back();
    }
}

/// Returns whether the tile was activated.
fn add_tile(
    ui: &mut Ui,
    id: &str,
    preset: &Preset<Options>,
    drill: &Drill,
    best: Option<u32>,
) -> bool {
    let button = Button::new(&preset.name).with_id(id).with_node(column(2.0).with_padding(10.0));
    ui.add_custom_button(button, |ui, text_color| {
        ui.add_canvas(fixed_height(130.0), |painter| {
            let table =
                Table::new(preset.options.table).expect("the library has validated the options");
            preview::draw_layout(painter, &table, &drill.get_layout(0));
        });
        ui.add_container(row(6.0), |ui| {
            ui.add_container(row(0.0).fill_remaining(), |ui| {
                ui.add_colored_text(TextStyle::Strong, &preset.name, text_color)
            });
            if best >= Some(drill.target()) {
                ui.add_icon("trophy", 18.0, ui.theme[theme::ACCENT]);
            }
        });
        ui.add_text(TextStyle::Caption, format_sentence(describe_goal(drill.goal())));
        let best = best.map(|best| format!(" · Best: {best}")).unwrap_or_default();
        ui.add_colored_text(
            TextStyle::Caption,
            format!("Target: {}{best}", format_score(drill, drill.target())),
            text_color,
        );
    })
}
