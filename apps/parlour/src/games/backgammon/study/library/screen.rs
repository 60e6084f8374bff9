//! The library screen: its matches, the player's progress, and results by opponent.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use backgammon_core::{FileFormat, MatFile};
use bevy::prelude::*;
use game_core::Seat;
use parlour_storage::{FileError, Reply};
use parlour_ui::{
    Button, LayerDepth, TextStyle, Ui,
    layout::{NodeExt, column, fixed_height, row},
    paint::Painter,
    theme,
};

use super::{
    Library, LibraryEntry, get_entry_path,
    importer::{ImportQueue, MatchSource},
};
use crate::{
    games::backgammon::study::{
        LIBRARY_SCREEN, MatchReview, REVIEW_SCREEN, TRAINER_SCREEN,
        list::{List, ListAction, ListState, draw_cell, get_cell},
        scene::add_progress_bar,
        store,
        trainer::{Trainer, list_due_problems},
    },
    screens::{ScreenContext, ScreenSystems},
    text_format::{format_count, format_number},
};

/// The [`FileChooser`](crate::screens::FileChooser) purpose of an import.
const IMPORT_PURPOSE: &str = "backgammon library";
const MAX_LISTED_NAME_COUNT: usize = 8;
const MAX_LISTED_ERROR_COUNT: usize = 50;

/// The left and right edge of a column, as [`get_cell`] takes them, and its alignment.
type Column = (f32, f32, Justify);

const MATCH_COLUMNS: [Column; 6] = [
    (0.0, 90.0, Justify::Left),
    (96.0, -370.0, Justify::Left),
    (-364.0, -290.0, Justify::Left),
    (-284.0, -160.0, Justify::Left),
    (-154.0, -90.0, Justify::Right),
    (-84.0, 0.0, Justify::Right),
];
const OPPONENT_COLUMNS: [Column; 6] = [
    (0.0, -400.0, Justify::Left),
    (-390.0, -320.0, Justify::Right),
    (-310.0, -250.0, Justify::Right),
    (-240.0, -180.0, Justify::Right),
    (-170.0, -90.0, Justify::Right),
    (-84.0, 0.0, Justify::Right),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Matches,
    Progress,
    Opponents,
}

#[derive(Default)]
enum Dialog {
    #[default]
    None,
    /// The most frequent names in imported matches, each with whether it is the player's.
    OwnNames(Vec<(String, bool)>),
    ImportErrors,
    Remove(String),
}

#[derive(Default)]
struct LibraryPage {
    tab: Tab,
    dialog: Dialog,
    match_list: ListState,
    opponent_list: ListState,
    selected_match_id: Option<String>,
    selected_opponent_index: Option<usize>,
    /// The match that is being opened, with the player's seat in it.
    opening: Option<Reply<(Result<MatFile, FileError>, Option<Seat>)>>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_library.run_if(in_state(LIBRARY_SCREEN)).in_set(ScreenSystems::Describe),
    );
}

fn show_library(
    mut commands: Commands,
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut library: ResMut<Library>,
    mut queue: ResMut<ImportQueue>,
    mut page: Local<LibraryPage>,
) {
    let profile = context.profiles.get_active().clone();
    if let Some(path) = context.chooser.take_chosen_path(IMPORT_PURPOSE) {
        queue.push(profile.id, MatchSource::Path(path));
    }
    match Reply::take_if_ready(&mut page.opening) {
        Some((Ok(file), own_seat)) => {
            commands.insert_resource(MatchReview::new(file, 0, own_seat, false));
            context.navigation.open_screen(REVIEW_SCREEN);
        }
        Some((Err(error), _)) => {
            context.notifications.show_error(format!("That match cannot be opened: {error}."))
        }
        None => {}
    }
    let has_imported_matches = library.entries.iter().any(|entry| entry.own_seat.is_none());
    let is_name_unknown =
        library.settings.as_ref().is_some_and(|settings| settings.own_names.is_none());
    if has_imported_matches
        && is_name_unknown
        && !queue.is_running()
        && matches!(page.dialog, Dialog::None)
    {
        page.dialog = Dialog::OwnNames(list_frequent_names(&library));
    }

    let title = format!("{}'s library", profile.get_display_name());
    let is_closed = ui.add_page(LIBRARY_SCREEN, &title, |ui| {
        ui.add_container(Node { flex_shrink: 0.0, ..row(8.0).wrap_children() }, |ui| {
            ui.add_radio_group("", &mut page.tab, &[(Tab::Matches, "Matches"), (Tab::Progress, "Progress"), (Tab::Opponents, "Opponents")]);
            ui.add_spacer();
            if ui.add_button(Button::new("Import…").with_icon("folder")) {
                context.chooser.request_file_or_directory(IMPORT_PURPOSE, "Import a match or a folder", &FileFormat::MATCH_EXTENSIONS);
            }
            ui.set_initial_focus();
            let problems = list_due_problems(&library);
            let label = format!("Practise {}", format_count(problems.len() as u64, "blunder"));
            if ui.add_button(Button::new(&label).with_id("practise").with_icon("play").primary(true).enabled(!problems.is_empty())) {
                commands.insert_resource(Trainer::new(problems));
                context.navigation.open_screen(TRAINER_SCREEN);
            }
        });
        page.add_import_status(ui, &mut queue);
        ui.add_card(column(6.0).fill_remaining().with_padding(14.0), |ui| match page.tab {
            _ if library.settings.is_none() => ui.add_text(TextStyle::Body, "Loading…"),
            _ if library.entries.is_empty() => {
                let text = "The matches that you finish appear here, analysed. Import adds .mat, .txt, .sgf \
                            and .xg files from other programs and servers, or a whole folder of them.";
                ui.add_text(TextStyle::Body, text);
            }
            Tab::Matches => page.add_matches(ui, &context, &library, has_imported_matches),
            Tab::Progress => library.progress.add_to(ui),
            Tab::Opponents => page.add_opponents(ui, &library),
        });
    });
    if page.add_dialog(&mut ui, &context, &mut library, &queue) {
        page.dialog = Dialog::None;
        ui.request_redraw();
    }
    if is_closed {
        context.navigation.go_back();
    }
}

impl LibraryPage {
    fn add_import_status(&mut self, ui: &mut Ui, queue: &mut ImportQueue) {
        let (finished_count, total_count) = queue.get_progress();
        if total_count == 0 {
            return;
        }
        ui.add_container(Node { flex_shrink: 0.0, min_height: px(38), ..row(12.0) }, |ui| {
            if queue.is_running() {
                ui.add_text(
                    TextStyle::Body,
                    format!(
                        "Analysing {} of {}",
                        format_number(finished_count as u64 + 1),
                        format_number(total_count as u64)
                    ),
                );
                ui.add_container(column(0.0).fill_remaining(), |ui| {
                    add_progress_bar(ui, finished_count as f32 / total_count as f32)
                });
                if ui.add_text_button("Stop") {
                    queue.cancel();
                }
                return;
            }
            let report = &queue.report;
            let duplicates = format_count(report.duplicate_count as u64, "duplicate");
            ui.add_text(
                TextStyle::Body,
                format!(
                    "{} added, {duplicates} skipped.",
                    format_number(report.added_count as u64)
                ),
            );
            let label = format!("{} not read", format_count(report.errors.len() as u64, "file"));
            if !report.errors.is_empty() && ui.add_button(Button::new(&label).with_icon("warning"))
            {
                self.dialog = Dialog::ImportErrors;
            }
        });
    }

    fn add_matches(
        &mut self,
        ui: &mut Ui,
        context: &ScreenContext,
        library: &Library,
        has_imported_matches: bool,
    ) {
        add_header(ui, &MATCH_COLUMNS, ["Date", "Players", "Length", "Result", "PR", "Their PR"]);
        let entries = &library.entries;
        let mut selected_index = entries
            .iter()
            .position(|entry| Some(&entry.id) == self.selected_match_id.as_ref())
            .unwrap_or(0);
        let accessible_label = &format!(
            "Matches. {}",
            format_match_cells(library, &entries[selected_index]).join(", ")
        );
        let list = List {
            name: "library matches",
            accessible_label,
            row_count: entries.len(),
            selected_index: Some(selected_index),
        };
        let action = list.add_to(ui, &mut self.match_list, |painter, index, rect| {
            let is_own = library.find_own_seat(&entries[index]).is_some();
            let color =
                if is_own { painter.theme[theme::TEXT] } else { painter.theme.get_muted_color() };
            draw_cells(
                painter,
                &MATCH_COLUMNS,
                format_match_cells(library, &entries[index]),
                rect,
                color,
            );
        });
        if let Some(ListAction::Select(index) | ListAction::Activate(index)) = action {
            (selected_index, self.selected_match_id) = (index, Some(entries[index].id.clone()));
        }
        let entry = &entries[selected_index];
        ui.add_container(Node { flex_shrink: 0.0, ..row(8.0) }, |ui| {
            if ui.add_button(Button::new("Review").with_icon("replay"))
                || matches!(action, Some(ListAction::Activate(_)))
            {
                let (id, own_seat) = (entry.id.clone(), library.find_own_seat(entry));
                self.opening = Some(context.storage.enqueue_task_with_result(move |storage| {
                    (store::read_match(storage.directory(), &id).map(|(file, _)| file), own_seat)
                }));
            }
            if ui.add_button(Button::new("Remove").with_icon("trash")) {
                self.dialog = Dialog::Remove(entry.id.clone());
            }
            ui.add_spacer();
            if has_imported_matches && ui.add_button(Button::new("My names").with_icon("person")) {
                self.dialog = Dialog::OwnNames(list_frequent_names(library));
            }
        });
    }

    fn add_opponents(&mut self, ui: &mut Ui, library: &Library) {
        add_header(
            ui,
            &OPPONENT_COLUMNS,
            ["Opponent", "Matches", "Won", "Lost", "Your PR", "Their PR"],
        );
        let opponents = &library.progress.opponents;
        let format_cells = |index: usize| {
            let record = &opponents[index];
            let [match_count, win_count, loss_count] =
                [record.match_count, record.win_count, record.loss_count]
                    .map(|count| format_number(count as u64));
            let [own_pr, opposing_pr] = [record.own_errors, record.opposing_errors]
                .map(|errors| format!("{:.1}", errors.pr()));
            [record.name.clone(), match_count, win_count, loss_count, own_pr, opposing_pr]
        };
        let selected_index = self.selected_opponent_index.filter(|&index| index < opponents.len());
        let accessible_label = &format!(
            "Opponents. {}",
            selected_index.map_or(String::new(), |index| format_cells(index).join(", "))
        );
        let list = List {
            name: "library opponents",
            accessible_label,
            row_count: opponents.len(),
            selected_index,
        };
        let action = list.add_to(ui, &mut self.opponent_list, |painter, index, rect| {
            draw_cells(
                painter,
                &OPPONENT_COLUMNS,
                format_cells(index),
                rect,
                painter.theme[theme::TEXT],
            );
        });
        if let Some(ListAction::Select(index)) = action {
            self.selected_opponent_index = Some(index);
        }
    }

    /// Returns whether the dialog was closed.
    fn add_dialog(
        &mut self,
        ui: &mut Ui,
        context: &ScreenContext,
        library: &mut Library,
        queue: &ImportQueue,
    ) -> bool {
        match &mut self.dialog {
            Dialog::None => false,
            Dialog::OwnNames(names) => {
                let mut is_done = false;
                is_done |= ui.add_dialog(LayerDepth::Dialog, "Which name is yours?", 420.0, |ui| {
                    ui.add_text(
                        TextStyle::Caption,
                        "Imported matches under these names count towards your progress.",
                    );
                    ui.add_scroll_area(default(), 4.0, |ui| {
                        names.iter_mut().for_each(|(name, is_own)| _ = ui.add_toggle(name, is_own))
                    });
                    is_done = ui.add_button(Button::new("Done").primary(true));
                    ui.set_initial_focus();
                });
                if is_done {
                    let own_names: BTreeSet<_> = names
                        .iter()
                        .filter(|(_, is_own)| *is_own)
                        .map(|(name, _)| name.to_lowercase())
                        .collect();
                    library.edit_settings(&context.storage, |settings| {
                        settings.own_names = Some(own_names)
                    });
                    library.update_progress();
                }
                is_done
            }
            Dialog::ImportErrors => {
                ui.add_dialog(LayerDepth::Dialog, "Files that were not read", 620.0, |ui| {
                    ui.add_scroll_area(default(), 6.0, |ui| {
                        queue
                            .report
                            .errors
                            .iter()
                            .take(MAX_LISTED_ERROR_COUNT)
                            .for_each(|error| ui.add_text(TextStyle::Caption, error));
                    });
                })
            }
            Dialog::Remove(id) => {
                let text = "It will no longer count towards your progress. Its file or replay is not deleted.";
                let answer = ui.add_confirmation_dialog(
                    LayerDepth::Dialog,
                    "Remove this match?",
                    text,
                    "Remove it",
                );
                if let Some(profile) = library.profile.filter(|_| answer == Some(true)) {
                    library.entries.retain(|entry| entry.id != *id);
                    library.update_progress();
                    let path = get_entry_path(profile, id);
                    context.storage.enqueue_task(move |storage| storage.remove_file(path));
                }
                answer.is_some()
            }
        }
    }
}

/// Lists the player's names and then the most frequent others. Before the player has been asked,
/// a name that is more frequent than any other is suggested.
fn list_frequent_names(library: &Library) -> Vec<(String, bool)> {
    let own_names = library.settings.as_ref().and_then(|settings| settings.own_names.as_ref());
    let mut counts = BTreeMap::<String, (&String, usize)>::new();
    for entry in library.entries.iter().filter(|entry| entry.own_seat.is_none()) {
        for name in [&entry.names.first, &entry.names.second] {
            counts.entry(name.to_lowercase()).or_insert((name, 0)).1 += 1;
        }
    }
    let mut names: Vec<_> = counts
        .into_iter()
        .map(|(key, (name, count))| {
            (name, count, own_names.is_some_and(|names| names.contains(&key)))
        })
        .collect();
    names.sort_by_key(|&(_, count, is_own)| Reverse((is_own, count)));
    let has_clear_leader =
        own_names.is_none() && matches!(names[..], [first, second, ..] if first.1 > second.1);
    let listed_count = names.iter().filter(|name| name.2).count() + MAX_LISTED_NAME_COUNT;
    names
        .into_iter()
        .take(listed_count)
        .enumerate()
        .map(|(index, (name, _, is_own))| (name.clone(), is_own || index == 0 && has_clear_leader))
        .collect()
}

/// The player, or else the first seat, comes first.
fn format_match_cells(library: &Library, entry: &LibraryEntry) -> [String; 6] {
    let own_seat = library.find_own_seat(entry);
    let seats = [own_seat.unwrap_or(Seat::First), own_seat.unwrap_or(Seat::First).other()];
    let outcome = match (own_seat, entry.winner) {
        (Some(seat), Some(winner)) if seat == winner => "Won ",
        (Some(_), Some(_)) => "Lost ",
        _ => "",
    };
    let [pr, opposing_pr] = seats.map(|seat| format!("{:.1}", entry.performance[seat].pr()));
    [
        entry.date.to_string(),
        format!("{} – {}", entry.names[seats[0]], entry.names[seats[1]]),
        entry.length.map_or("Money".into(), |points| format!("To {points}")),
        format!("{outcome}{}–{}", entry.score[seats[0]], entry.score[seats[1]]),
        if entry.is_assisted { "Assisted".into() } else { pr },
        opposing_pr,
    ]
}

fn add_header(ui: &mut Ui, columns: &[Column; 6], titles: [&str; 6]) {
    ui.add_canvas(Node { flex_shrink: 0.0, ..fixed_height(22.0) }, |painter| {
        let bounds = painter.bounds();
        let rect = Rect::new(6.0, 0.0, (bounds.max.x - 18.0).max(6.0), bounds.max.y);
        draw_cells(painter, columns, titles.map(String::from), rect, painter.theme[theme::ACCENT]);
    });
}

fn draw_cells(
    painter: &mut Painter,
    columns: &[Column; 6],
    cells: [String; 6],
    rect: Rect,
    color: Color,
) {
    for (&(left, right, justify), text) in columns.iter().zip(cells) {
        draw_cell(painter, &text, get_cell(rect, left, right), justify, color);
    }
}
