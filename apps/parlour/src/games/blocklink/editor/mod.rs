//! The level editor: it edits a draft layer by layer, plays it, and saves it as a level file.

mod draft;
mod layer_grid;

use std::f32::consts::PI;

use bevy::prelude::*;
use blocklink_core::{Cell, Grid, MAX_EDGE, Options, SetupError, Shape};
pub use draft::LevelDraft;
use draft::format_level_file;
use layer_grid::LayerGrid;
use parlour_storage::sanitize_text;
use parlour_ui::{
    Button, LayerDepth, Shortcut, SurfaceInput, TextStyle, Ui,
    layout::{NodeExt, column, row},
    paint::Painter,
    theme,
};

use super::{
    BlockLink,
    backdrop::draw_backdrop,
    forms::add_rule_fields,
    keys::{KEY_BINDINGS, KeyAction},
    orbit::Orbit,
    thumbnail::{PaintedBlock, draw_grid},
};
use crate::{
    screens::{Navigation, NewGameSlot, Screen, ScreenContext, ScreenSystems},
    session::{Game, GameChoices, Launch, Presets},
    text_format::{format_count, format_sentence},
};

const SCREEN: Screen = Screen::GameTool(BlockLink::INFO.id, "level-editor");
const PREVIEW_SURFACE: &str = "level-editor-preview";
const MAX_NAME_LENGTH: usize = 40;
const MAX_UNDO_COUNT: usize = 200;
/// The id of the standard flat level.
const SHISEN_SHO_PRESET: &str = "shisen-sho";

#[derive(Resource, Default)]
struct Editor {
    layer_grid: LayerGrid,
    /// The last entry is the draft after the latest completed edit.
    undo_stack: Vec<LevelDraft>,
    redo_stack: Vec<LevelDraft>,
    /// The draft that was last validated, and its options or their error.
    validation: Option<(LevelDraft, Result<Options, SetupError>)>,
    /// The draft that was last saved in this run.
    saved_draft: Option<LevelDraft>,
    is_confirming_replacement: bool,
    /// The preview's rotation from its default angles.
    preview_angles: Vec2,
    /// The pointer's last position while it drags the preview.
    drag_position: Option<Vec2>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Editor>().add_systems(
        Update,
        (
            show_editor.run_if(in_state(SCREEN)).in_set(ScreenSystems::Describe),
            add_new_game_links
                .run_if(in_state(Screen::NewGame(BlockLink::INFO.id)))
                .in_set(ScreenSystems::FillSlots),
        ),
    );
}

fn add_new_game_links(
    mut ui: ResMut<Ui>,
    mut navigation: ResMut<Navigation>,
    mut choices: ResMut<GameChoices<BlockLink>>,
) {
    ui.fill_slot(NewGameSlot::GameLinks, |ui| {
        ui.add_container(row(8.0), |ui| {
            if ui.add_button(Button::new("Flat Shisen-Sho").fill_remaining()) {
                (choices.preset, choices.custom) = (SHISEN_SHO_PRESET.into(), None);
            }
            if ui.add_button(Button::new("Level editor").fill_remaining()) {
                navigation.open_screen(SCREEN);
            }
        });
    });
}

fn show_editor(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut editor: ResMut<Editor>,
    mut choices: ResMut<GameChoices<BlockLink>>,
    presets: Res<Presets<BlockLink>>,
) {
    let copy_chosen_level = || LevelDraft::from_options(&choices.get_preset(&presets).1.options);
    let mut draft = choices.preferences.draft.clone().unwrap_or_else(copy_chosen_level);
    draft.normalize();
    editor.record_edit(&draft);
    editor.handle_input(&ui, &mut draft);
    let options = editor.validate_draft(&draft);
    let displayed_draft = draft.clone();

    let (mut should_play, mut should_save) = (false, false);
    let is_closed = ui.add_page(SCREEN, "Level editor", |ui| {
        ui.add_container(row(16.0).fill_remaining().stretch_children(), |ui| {
            let card = Node { flex_grow: 1.6, ..column(10.0).fill_remaining().with_padding(16.0) };
            ui.add_card(card, |ui| editor.add_layer_panel(ui, &mut draft));
            ui.add_card(column(12.0).fill_remaining().with_padding(20.0), |ui| {
                ui.add_scroll_area(Node::default().fill_remaining(), 8.0, |ui| {
                    add_level_form(ui, &mut draft);
                    let preset = choices.get_preset(&presets).1;
                    let is_flat = matches!(preset.options.shape, Shape::Flat { .. });
                    let label =
                        format!("Start from {}", if is_flat { "a cube" } else { &preset.name });
                    if ui.add_text_button(&label) {
                        draft = copy_chosen_level();
                    }
                });
                (should_play, should_save) =
                    editor.add_action_buttons(ui, &displayed_draft, &options);
            });
        });
    });

    let file_id = draft.to_file_id();
    editor.is_confirming_replacement |= should_save && presets.has_user_file(&file_id);
    if editor.is_confirming_replacement {
        let text = format!("You already have a level in {file_id}.ron.");
        let answer =
            ui.add_confirmation_dialog(LayerDepth::Dialog, "Replace the level?", &text, "Replace");
        (editor.is_confirming_replacement, should_save) = (answer.is_none(), answer == Some(true));
    }
    if let Ok(options) = options {
        if should_save {
            let path = format!("{}/{file_id}.ron", BlockLink::INFO.preset_directory);
            let text = format_level_file(&sanitize_text(&draft.name), &options);
            context.storage.enqueue_task(move |storage| storage.write_file(path, text.into()));
            (choices.preset, choices.custom) = (file_id, None);
            editor.saved_draft = Some(draft.clone());
        } else if should_play {
            let is_chosen_preset = choices.get_preset(&presets).1.options == options;
            choices.custom = (!is_chosen_preset).then_some(options);
            context.launch.set(BlockLink::INFO.id, Launch::New(None));
        }
    }
    if is_closed {
        context.navigation.go_back();
    }
    if draft != displayed_draft {
        ui.request_redraw();
    }
    choices.preferences.draft = Some(draft);
}

fn add_level_form(ui: &mut Ui, draft: &mut LevelDraft) {
    ui.add_heading("Name");
    ui.add_text_field("Name", &mut draft.name, MAX_NAME_LENGTH, row(0.0));
    ui.add_heading("Size");
    for (label, axis) in [("Columns", 0), ("Rows", 2), ("Layers", 1)] {
        ui.add_number_field(label, &mut draft.size[axis], 1..=MAX_EDGE);
    }
    ui.add_heading("Rules");
    add_rule_fields(ui, &mut draft.options);
}

impl Editor {
    /// Adds `draft` to the undo stack if a completed edit has changed it.
    fn record_edit(&mut self, draft: &LevelDraft) {
        if !self.layer_grid.is_stroke_active() && self.undo_stack.last() != Some(draft) {
            self.undo_stack.push(draft.clone());
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDO_COUNT + 1));
            self.redo_stack.clear();
        }
    }

    fn handle_input(&mut self, ui: &Ui, draft: &mut LevelDraft) {
        self.layer_grid.move_cursor(draft, IVec3::ZERO);
        let surface_size = ui.get_surface_size(layer_grid::SURFACE);
        for input in ui.get_surface_input(layer_grid::SURFACE) {
            self.layer_grid.handle_input(draft, surface_size, &input);
            self.record_edit(draft);
            self.rotate_preview_by_key(&input);
        }
        for input in ui.get_surface_input(PREVIEW_SURFACE) {
            match input {
                SurfaceInput::Pressed(position, _) => self.drag_position = Some(position),
                SurfaceInput::Moved(position) => {
                    if let Some(previous) = &mut self.drag_position {
                        let offset = position - std::mem::replace(previous, position);
                        self.rotate_preview(vec2(-offset.x, offset.y) / 100.0);
                    }
                }
                SurfaceInput::Released(..) | SurfaceInput::PointerLeft => self.drag_position = None,
                _ => self.rotate_preview_by_key(&input),
            }
        }
    }

    fn rotate_preview_by_key(&mut self, input: &SurfaceInput) {
        if let SurfaceInput::KeyPressed(press) = input
            && let Some(KeyAction::Rotate(direction)) = KEY_BINDINGS.find_action(press)
            && !press.shift
        {
            self.rotate_preview(direction * PI / 8.0);
        }
    }

    fn rotate_preview(&mut self, delta: Vec2) {
        let angles = self.preview_angles + delta;
        self.preview_angles = angles.with_y(angles.y.clamp(-2.0, 1.0));
    }

    fn validate_draft(&mut self, draft: &LevelDraft) -> Result<Options, SetupError> {
        self.validation.take_if(|(validated, _)| validated != draft);
        self.validation.get_or_insert_with(|| (draft.clone(), draft.to_options())).1.clone()
    }

    fn add_layer_panel(&mut self, ui: &mut Ui, draft: &mut LevelDraft) {
        ui.add_container(row(4.0), |ui| {
            let mut layer_number = self.layer_grid.cursor.y + 1;
            ui.add_container(column(0.0).with_width(230.0), |ui| {
                if ui.add_number_field("Layer", &mut layer_number, 1..=draft.size[1].cast_signed())
                {
                    self.layer_grid.cursor.y = layer_number - 1;
                }
            });
            ui.add_spacer();
            let undo = Button::from_icon("undo", "Undo").shortcut(Shortcut::Undo);
            if ui.add_button(undo.enabled(self.undo_stack.len() > 1)) {
                self.redo_stack.extend(self.undo_stack.pop());
                draft.clone_from(&self.undo_stack[self.undo_stack.len() - 1]);
            }
            let redo = Button::from_icon("redo", "Redo").shortcut(Shortcut::Redo);
            if ui.add_button(redo.enabled(!self.redo_stack.is_empty())) {
                self.undo_stack.extend(self.redo_stack.pop());
                draft.clone_from(&self.undo_stack[self.undo_stack.len() - 1]);
            }
        });
        let y = self.layer_grid.cursor.y;
        ui.add_container(row(12.0).fill_remaining().stretch_children(), |ui| {
            let (node, label) =
                (Node::default().fill_remaining(), self.layer_grid.describe_cursor(draft));
            let is_cursor_visible = ui.is_surface_focus_visible(layer_grid::SURFACE);
            ui.add_surface(layer_grid::SURFACE, &label, node.clone(), |painter| {
                self.layer_grid.draw_layer(painter, draft, is_cursor_visible);
            });
            ui.set_initial_focus();
            ui.add_surface(PREVIEW_SURFACE, "Picture of the level", node, |painter| {
                self.draw_preview(painter, &draft.to_grid());
            });
        });
        ui.add_container(row(8.0), |ui| {
            if ui.add_button(Button::new("Fill layer").fill_remaining()) {
                draft.set_layer(y, |_, _| true);
            }
            if ui.add_button(Button::new("Clear layer").fill_remaining()) {
                draft.set_layer(y, |_, _| false);
            }
            if ui.add_button(Button::new("Copy below").enabled(y > 0).fill_remaining()) {
                draft.set_layer(y, |draft, cell| draft.has_block(Cell { y: y - 1, ..cell }));
            }
        });
    }

    /// Draws the whole level, with the edited layer highlighted and uncovered.
    fn draw_preview(&self, painter: &mut Painter, grid: &Grid) {
        draw_backdrop(painter, None);
        let mut orbit = Orbit::from_size(grid.size());
        orbit.rotate_immediately(self.preview_angles);
        orbit.set_gap_layer(self.layer_grid.cursor.y);
        orbit.toggle_spread();
        orbit.advance(f32::INFINITY);
        let projector = orbit.create_projector(painter.bounds().inflate(-4.0));
        let accent = painter.theme[theme::ACCENT];
        draw_grid(painter, &projector, grid, |cell| {
            let is_edited = cell.y == self.layer_grid.cursor.y;
            let glow = if is_edited { accent } else { Color::BLACK.with_alpha(0.5) };
            PaintedBlock { glow, ..PaintedBlock::new(cell, None) }
        });
    }

    /// Adds the status line and the buttons. Returns whether to play, and whether to save.
    fn add_action_buttons(
        &self,
        ui: &mut Ui,
        draft: &LevelDraft,
        options: &Result<Options, SetupError>,
    ) -> (bool, bool) {
        let is_saved = self.saved_draft.as_ref() == Some(draft);
        // A fixed height keeps the form still while the text changes.
        let node = Node { min_height: px(60), justify_content: JustifyContent::End, ..column(0.0) };
        ui.add_container(node, |ui| match options {
            Ok(_) if is_saved => {
                ui.add_text(TextStyle::Caption, format!("Saved as {}.ron.", draft.to_file_id()));
            }
            Ok(_) => {
                let block_count = draft.to_grid().blocks().count() as u64;
                ui.add_text(TextStyle::Caption, format_count(block_count, "block"));
            }
            Err(error) => ui.add_error_text(format_sentence(error)),
        });
        let (mut should_play, mut should_save) = (false, false);
        ui.add_container(row(8.0), |ui| {
            let save = Button::new("Save").with_icon("save").enabled(options.is_ok() && !is_saved);
            should_save = ui.add_button(save.fill_remaining());
            let play = Button::new("Play").with_icon("play").primary(true).enabled(options.is_ok());
            should_play = ui.add_button(play.fill_remaining());
        });
        (should_play, should_save)
    }
}
