//! Match review: the move list, the graph of winning chances, each verdict and both players' PR.

mod graph;
mod move_list;
mod panel;

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use backgammon_core::{
    Event, MatFile, Match, Phase, Step,
    ai::{Advice, Assessment, Engine, Performance, Search},
};
use bevy::prelude::*;
use game_core::{BySeat, Entry, History, Seat, Seed};
use move_list::{MoveRow, RowFilter};
use parlour_storage::{Reply, sanitize_text};
use parlour_ui::{Button, Shortcut, SurfaceInput, TextStyle, Ui};

use super::{
    REVIEW_SCREEN, StudyRequest,
    library::LibraryAddition,
    list::{ListState, find_key_target},
    scene::{PagePart, StudyScene, add_score_line, add_study_page},
    store::{self, Assessments},
};
use crate::{
    screens::{ScreenContext, ScreenSystems},
    tasks::BackgroundTask,
};

/// From this window width, in UI units, the move list has a column of its own.
const MIN_WIDE_WINDOW_WIDTH: f32 = 1240.0;
const COLUMN_WIDTH: f32 = 284.0;

#[derive(Resource)]
pub struct MatchReview {
    file: Arc<MatFile>,
    /// Its cursor is before the event that is under review.
    history: History<Match>,
    near_seat: Option<Seat>,
    can_add_to_library: bool,
    stage: AnalysisStage,
    report: Report,
    filter: RowFilter,
    /// The rows that pass `filter`.
    rows: Vec<MoveRow>,
    list_state: ListState,
    tab: panel::Tab,
    /// The cursor for which `advice` is, or is being, computed.
    advice_cursor: Option<usize>,
    advice_task: Option<BackgroundTask<Option<Advice>>>,
    advice: Option<Advice>,
    selected_play_index: usize,
}

enum AnalysisStage {
    NotStarted,
    /// Returns the match's id and whether a match is stored under it, or else its stored analysis.
    Loading(Option<Reply<Result<Assessments, (String, bool)>>>),
    Computing {
        task: BackgroundTask<Option<Assessments>>,
        completed_count: Arc<AtomicUsize>,
        unused_id: Option<String>,
    },
    Ready,
}

/// What the assessments add up to. It is empty until the analysis is ready.
#[derive(Default)]
struct Report {
    assessments: Assessments,
    /// The first seat's chance of winning at each cursor, including the last.
    win_chances: Vec<f32>,
    /// The first cursor of each game.
    game_starts: Vec<usize>,
    game_performances: Vec<BySeat<Performance>>,
    performance: BySeat<Performance>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_review.run_if(in_state(REVIEW_SCREEN)).in_set(ScreenSystems::Describe),
    );
}

impl Report {
    fn new(file: &MatFile, assessments: Assessments) -> Self {
        let later_starts =
            file.events().iter().enumerate().filter(|(_, event)| **event == Event::NextGame);
        let game_starts: Vec<_> =
            [0].into_iter().chain(later_starts.map(|(index, _)| index + 1)).collect();
        let game_ends = game_starts.iter().copied().skip(1).chain([assessments.len()]);
        let compute_performance = |range: &[Option<Assessment>]| {
            Performance::from_assessments(range.iter().flatten(), &file.setup().options)
        };
        let first_chance =
            assessments.iter().flatten().next().map_or(0.5, |first| first.first_win_chance);
        let later_chances = assessments.iter().scan(first_chance, |chance, assessment| {
            *chance = assessment.map_or(*chance, |assessment| assessment.first_win_chance);
            Some(*chance)
        });
        Self {
            win_chances: [first_chance].into_iter().chain(later_chances).collect(),
            game_performances: game_starts
                .iter()
                .zip(game_ends)
                .map(|(&start, end)| compute_performance(&assessments[start..end]))
                .collect(),
            performance: compute_performance(&assessments),
            game_starts,
            assessments,
        }
    }

    fn get_assessment(&self, cursor: usize) -> Option<&Assessment> {
        self.assessments.get(cursor)?.as_ref()
    }
}

impl MatchReview {
    /// Starts at the first move-list entry at or after `cursor`.
    pub(super) fn new(
        mut file: MatFile,
        cursor: usize,
        near_seat: Option<Seat>,
        can_add_to_library: bool,
    ) -> Self {
        file.names = file.names.clone().map(|name| sanitize_text(&name));
        let mut history =
            History::start(*file.setup(), Seed(0)).expect("the file has validated its setup");
        for event in file.events() {
            history
                .push(Entry { millis: 0, event: event.clone() })
                .expect("the file has validated its events");
        }
        let mut review = Self {
            file: Arc::new(file),
            history,
            near_seat,
            can_add_to_library,
            stage: AnalysisStage::NotStarted,
            report: default(),
            filter: RowFilter::AllMoves,
            rows: Vec::new(),
            list_state: default(),
            tab: default(),
            advice_cursor: None,
            advice_task: None,
            advice: None,
            selected_play_index: 0,
        };
        review.update_rows();
        let row = review.rows.iter().find(|row| row.seat.is_some() && row.cursor >= cursor);
        review.history.seek(row.map_or(cursor, |row| row.cursor));
        review
    }

    /// The index of the event under review.
    pub fn cursor(&self) -> usize {
        self.history.cursor()
    }

    pub fn get_event(&self) -> Option<&Event> {
        self.file.events().get(self.cursor())
    }

    fn get_names(&self) -> BySeat<&str> {
        BySeat::from_fn(|seat| self.file.names[seat].as_str())
    }

    /// Loads the stored analysis, or else computes and stores it.
    fn advance_analysis(&mut self, context: &ScreenContext) {
        let file = self.file.clone();
        let assessments = match &mut self.stage {
            AnalysisStage::NotStarted => {
                self.stage = AnalysisStage::Loading(Some(
                    context.storage.enqueue_task_with_result(move |storage| {
                        let id = store::compute_match_id(&file);
                        match store::read_match(storage.directory(), &id) {
                            Ok((stored, assessments))
                                if stored.events() == file.events()
                                    && stored.setup() == file.setup() =>
                            {
                                Ok(assessments)
                            }
                            result => Err((
                                id,
                                !result
                                    .is_err_and(|error| error.is_not_found() || error.is_corrupt()),
                            )),
                        }
                    }),
                ));
                return;
            }
            AnalysisStage::Loading(reply) => match Reply::take_if_ready(reply) {
                Some(Ok(assessments)) => assessments,
                Some(Err((id, is_id_used))) => {
                    let completed_count = Arc::new(AtomicUsize::new(0));
                    let counter = completed_count.clone();
                    let task = BackgroundTask::spawn(&context.waker, move |token| {
                        store::analyse_match(&file, &counter, token)
                    });
                    self.stage = AnalysisStage::Computing {
                        task,
                        completed_count,
                        unused_id: (!is_id_used).then_some(id),
                    };
                    return;
                }
                None => return,
            },
            AnalysisStage::Computing { task, unused_id, .. } => {
                let Some(Some(assessments)) = task.poll_result() else { return };
                if let Some(id) = unused_id.take() {
                    let stored = assessments.clone();
                    context.storage.enqueue_task(move |storage| {
                        store::write_match(storage, &id, &file, stored)
                    });
                }
                assessments
            }
            AnalysisStage::Ready => return,
        };
        (self.report, self.stage) = (Report::new(&self.file, assessments), AnalysisStage::Ready);
        self.update_rows();
    }

    /// Returns the fraction of the events that have been analysed, unless all have been.
    fn get_progress(&self) -> Option<f32> {
        match &self.stage {
            AnalysisStage::Computing { completed_count, .. } => Some(
                completed_count.load(Ordering::Relaxed) as f32
                    / self.file.events().len().max(1) as f32,
            ),
            AnalysisStage::Ready => None,
            _ => Some(0.0),
        }
    }

    /// The alternatives are not stored, so they are computed for the event under review.
    fn update_advice(&mut self, context: &ScreenContext) {
        if self.advice_cursor.replace(self.cursor()) != Some(self.cursor()) {
            let (before, event) = (self.history.state().clone(), self.get_event().cloned());
            let compute =
                move |_: &_| Engine::shipped().review(&before, &event?, Search::REVIEW)?.advice;
            self.advice_task = Some(BackgroundTask::spawn(&context.waker, compute));
            (self.advice, self.selected_play_index) = (None, 0);
        }
        if let Some(advice) = BackgroundTask::take_result(&mut self.advice_task) {
            self.advice = advice;
        }
    }

    /// Returns the steps of the selected alternative, or else those that were played.
    fn list_arrow_steps(&self) -> Vec<Step> {
        match (&self.advice, self.get_event()) {
            (Some(Advice::Plays(plays)), _) => plays
                .get(self.selected_play_index)
                .iter()
                .flat_map(|candidate| candidate.play.steps())
                .collect(),
            (None, Some(Event::Moved(steps) | Event::MovedIllegally(steps)))
                if self.advice_task.is_none() =>
            {
                steps.clone()
            }
            _ => Vec::new(),
        }
    }
}

fn show_review(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut scene: StudyScene,
    mut review: ResMut<MatchReview>,
    mut requests: MessageWriter<StudyRequest>,
    mut additions: MessageWriter<LibraryAddition>,
) {
    let layout = scene.update_layout(&ui, review.near_seat);
    for input in scene.list_inputs(&ui) {
        if let SurfaceInput::KeyPressed(press) = input
            && let Some(index) =
                find_key_target(&press.key, review.find_selected_row(), review.rows.len(), 10)
        {
            review.select_row(index);
        }
    }
    review.advance_analysis(&context);
    review.update_advice(&context);

    let (now, cursor) = (*review.history.state().now(), review.cursor());
    let is_wide = ui.window_size.x >= MIN_WIDE_WINDOW_WIDTH;
    let side_width = if is_wide { 2.0 * COLUMN_WIDTH + 8.0 } else { COLUMN_WIDTH };
    let label = format!("Review board. {}", review.describe_selected_row());
    let is_closed =
        add_study_page(&mut ui, REVIEW_SCREEN, "Match review", &label, side_width, |ui, part| {
            match part {
                PagePart::Toolbar => {
                    ui.add_text(
                        TextStyle::Caption,
                        review.file.date.map_or(String::new(), |date| date.to_string()),
                    );
                    ui.add_spacer();
                    if review.can_add_to_library
                        && ui.add_button(Button::new("Add to my library").with_icon("plus"))
                    {
                        additions.write(LibraryAddition(MatFile::clone(&review.file)));
                        review.can_add_to_library = false;
                    }
                    let analyse = Button::new("Analyse this position").with_icon("hint");
                    if ui.add_button(analyse.enabled(!matches!(now.phase, Phase::Ended(_)))) {
                        requests.write(StudyRequest::AnalysePosition(now));
                    }
                    if ui
                        .add_button(Button::from_icon("copy", "Copy XGID").shortcut(Shortcut::Copy))
                        && let Err(error) = context.clipboard.set_text(now.xgid())
                    {
                        context.notifications.show_error(format!("Copying failed: {error}."));
                    }
                }
                PagePart::UnderBoard => {
                    add_score_line(ui, layout, review.get_names(), &now);
                    graph::add_graph(ui, &mut review, layout);
                }
                PagePart::Side => panel::add_panel(ui, &mut review, layout, is_wide),
            }
        });
    if is_closed {
        // Dropping the task cancels an unfinished analysis.
        review.stage = AnalysisStage::Ready;
        context.navigation.go_back();
    }
    if review.cursor() != cursor {
        ui.request_redraw();
    }
    scene.show_position(&mut ui, &mut context, &now, &review.list_arrow_steps(), |_, _| {});
}
