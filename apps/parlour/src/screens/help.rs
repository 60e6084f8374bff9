//! How to play: a game's lessons and controls.

use bevy::prelude::*;
use parlour_ui::{
    Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
};

use super::{Navigation, Screen, ScreenSystems, is_on_screen};
use crate::session::{Catalog, Lesson};

const SHARED_CONTROLS: [(&str, &str); 5] = [
    ("H", "Hint"),
    ("Ctrl+Z, Ctrl+Y", "Undo, redo"),
    ("Esc, P", "Pause and menu"),
    ("Ctrl+N, F2", "New game, restart a timed one"),
    ("Tab", "Next control"),
];

pub(super) fn plugin(app: &mut App) {
    let is_shown = is_on_screen(|screen| matches!(screen, Screen::Help(_)));
    app.add_systems(Update, show_help.run_if(is_shown).in_set(ScreenSystems::Describe));
}

fn show_help(
    mut ui: ResMut<Ui>,
    mut navigation: ResMut<Navigation>,
    screen: Res<State<Screen>>,
    catalog: Res<Catalog>,
) {
    let Screen::Help(id) = **screen else { return };
    let Some(game) = catalog.find_game(id) else { return };
    let is_closed = ui.add_page(**screen, &format!("How to play {}", game.title), |ui| {
        let lessons = Node { max_height: px(420), ..row(12.0).fill_remaining().stretch_children() };
        ui.add_container(lessons, |ui| game.lessons.iter().for_each(|item| add_lesson(ui, item)));
        ui.add_card(row(24.0).stretch_children().with_padding(16.0), |ui| {
            let wide_column = Node { flex_grow: 1.7, ..column(4.0).fill_remaining() };
            add_controls(ui, game.title, &(game.list_controls)(), wide_column);
            add_controls(ui, "Every game", &SHARED_CONTROLS, column(4.0).fill_remaining());
        });
    });
    if is_closed || ui.take_global_shortcut(Shortcut::Help) {
        navigation.go_back();
    }
}

fn add_lesson(ui: &mut Ui, lesson: &Lesson) {
    ui.add_card(column(6.0).fill_remaining().with_padding(14.0), |ui| {
        ui.add_canvas(Node::default().fill_remaining(), lesson.paint);
        ui.add_heading(lesson.title);
        // A common text height aligns the pictures.
        ui.add_container(Node { min_height: px(130), ..column(0.0) }, |ui| {
            ui.add_text(TextStyle::Body, lesson.text);
        });
    });
}

fn add_controls(ui: &mut Ui, heading: &str, controls: &[(impl AsRef<str>, &str)], node: Node) {
    ui.add_container(node, |ui| {
        ui.add_heading(heading);
        for (input, effect) in controls {
            ui.add_container(row(10.0).stretch_children(), |ui| {
                ui.add_container(Node { width: percent(42), ..column(0.0) }, |ui| {
                    ui.add_text(TextStyle::Strong, input.as_ref());
                });
                ui.add_container(column(0.0).fill_remaining(), |ui| {
                    ui.add_colored_text(TextStyle::Body, *effect, ui.theme.get_muted_color());
                });
            });
        }
    });
}
