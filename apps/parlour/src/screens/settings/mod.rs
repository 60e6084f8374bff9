//! The settings screen. Each tab is a value of the [`Screen`] state.

mod appearance;
mod sound;

use bevy::prelude::*;
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, row},
};

use super::{GameScreensPlugin, Screen, ScreenContext, ScreenSystems, SettingsTab};
use crate::{
    session::{Game, GameChoices},
    storage::Settings,
};

const SHARED_TABS: [(SettingsTab, &str); 3] = [
    (SettingsTab::Appearance, "Appearance"),
    (SettingsTab::Sound, "Sound"),
    (SettingsTab::General, "Motion, window"),
];

pub(super) fn plugin(app: &mut App) {
    let is_open = |tab| in_state(Screen::Settings(tab));
    app.add_systems(
        Update,
        (
            appearance::show_appearance_tab.run_if(is_open(SettingsTab::Appearance)),
            sound::show_sound_tab.run_if(is_open(SettingsTab::Sound)),
            show_general_tab.run_if(is_open(SettingsTab::General)),
            sound::install_chosen_sound,
        )
            .in_set(ScreenSystems::Describe),
    );
}

pub(super) fn game_plugin<G: Game>(app: &mut App) {
    let is_open = in_state(Screen::Settings(SettingsTab::Game(G::INFO.id)));
    app.add_systems(Update, show_game_tab::<G>.run_if(is_open).in_set(ScreenSystems::Describe));
}

/// Adds the page with its list of tabs. `build` adds the contents of the open tab.
fn add_settings_page(
    ui: &mut Ui,
    context: &mut ScreenContext,
    build: impl FnOnce(&mut Ui, &mut ScreenContext),
) {
    let is_back_activated = ui.add_page("settings", "Settings", |ui| {
        ui.add_container(row(16.0).fill_remaining().stretch_children(), |ui| {
            ui.add_card(column(4.0).with_width(204.0).with_padding(12.0), |ui| {
                add_tab_list(ui, context)
            });
            ui.add_card(column(12.0).fill_remaining().with_padding(20.0), |ui| {
                ui.with_id_scope(**context.screen, |ui| build(ui, context));
            });
        });
    });
    if is_back_activated {
        context.navigation.go_back();
    }
}

fn add_tab_list(ui: &mut Ui, context: &mut ScreenContext) {
    let game_tabs = context.catalog.iter().map(|game| (SettingsTab::Game(game.id), game.title));
    for (index, (tab, label)) in SHARED_TABS.into_iter().chain(game_tabs).enumerate() {
        if index == SHARED_TABS.len() {
            let node = Node { padding: UiRect::new(px(15), px(0), px(12), px(2)), ..default() };
            ui.add_container(node, |ui| ui.add_text(TextStyle::Caption, "Games"));
        }
        let is_open = **context.screen == Screen::Settings(tab);
        if ui.add_button(Button::new(label).flat(true).align_left().selected(is_open)) {
            context.navigation.replace_screen(Screen::Settings(tab));
        }
        if is_open {
            ui.set_initial_focus();
        }
    }
}

/// Adds a scrolling column of limited width, with `gap` between its children.
fn add_form(ui: &mut Ui, gap: f32, build: impl FnOnce(&mut Ui)) {
    ui.add_scroll_area(Node { max_width: px(560), ..column(0.0).fill_remaining() }, gap, build);
}

fn show_general_tab(mut ui: ResMut<Ui>, mut context: ScreenContext) {
    const MOTION_NOTE: &str =
        "Leaves out bouncing, sparks and everything else that moves only for show.";
    const DIRECTORY_NOTE: &str = "It holds your games and scores. Themes, presets, levels and \
                                  sounds put there appear at once.";
    add_settings_page(&mut ui, &mut context, |ui, context| {
        add_form(ui, 12.0, |ui| {
            let settings = &mut *context.settings.0;
            ui.add_heading("Motion");
            let speed = &mut settings.animation_speed;
            let speed_text = format!("{speed}×");
            ui.add_slider("Animation speed", speed, Settings::ANIMATION_SPEEDS, 0.25, &speed_text);
            ui.add_toggle("Reduced motion", &mut settings.reduced_motion);
            ui.add_text(TextStyle::Caption, MOTION_NOTE);
            ui.add_heading("High scores");
            ui.add_toggle("Ask before a hint or undo costs one", &mut settings.assistance_warning);
            ui.add_heading("Window");
            ui.add_toggle("Full screen (F11)", &mut settings.full_screen);
            ui.add_heading("Your folder");
            ui.add_text(TextStyle::Body, context.storage.data_directory().display().to_string());
            ui.add_text(TextStyle::Caption, DIRECTORY_NOTE);
        });
    });
}

fn show_game_tab<G: Game>(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut choices: ResMut<GameChoices<G>>,
    forms: Res<GameScreensPlugin<G>>,
) {
    add_settings_page(&mut ui, &mut context, |ui, _| {
        add_form(ui, 10.0, |ui| {
            ui.add_heading(G::INFO.title);
            (forms.add_preferences_form)(ui, &mut choices.preferences);
        });
    });
}
