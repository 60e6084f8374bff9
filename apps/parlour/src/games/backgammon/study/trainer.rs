//! Deals the player's own blunders as problems, with spaced repetition.

use std::collections::VecDeque;

use backgammon_core::{
    Action, Match, Phase, Position, Setup,
    ai::{Advice, Engine, Review, Search},
};
use bevy::prelude::*;
use game_core::{BySeat, Playable, Rules, Seat, Seed};
use jiff::{ToSpan, Zoned, civil::Date};
use parlour_storage::{FileError, Reply};
use parlour_ui::{
    Button, SurfaceInput, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::{
    StudyRequest, TRAINER_SCREEN,
    library::{Library, Repetition},
    scene::{PagePart, STUDY_SURFACE, StudyScene, add_score_line, add_study_page},
    store,
};
use crate::{
    audio,
    games::backgammon::{
        advice::{PlayList, add_advice},
        board::DraggedChecker,
        descriptions::get_double_verb,
        pending_turn::{KEY_BINDINGS, PendingTurn, TurnEffect},
        sounds,
    },
    screens::{ScreenContext, ScreenSystems},
    tasks::BackgroundTask,
    text_format::{capitalize_first, format_count, format_sentence},
};

/// An answer that loses less equity than this is correct.
const MAX_CORRECT_LOSS: f32 = 0.02;
/// Each correct answer multiplies a problem's interval by this, starting from one day.
const INTERVAL_FACTOR: f32 = 2.5;
const MAX_INTERVAL_DAYS: u16 = 365;
/// A failed problem returns after this many others.
const RETRY_DELAY_COUNT: usize = 5;

#[derive(Clone)]
pub struct Problem {
    match_id: String,
    event_index: usize,
    seat: Seat,
    opponent_name: String,
    date: Date,
}

#[derive(Resource)]
pub struct Trainer {
    /// The first is the current problem.
    queue: VecDeque<Problem>,
    /// The position of the current problem, once it has loaded.
    game: Option<Match>,
    stage: Stage,
    solved_count: usize,
    /// In board units. `None` while the keyboard is in use.
    pointer: Option<Option<Vec2>>,
    message: Option<String>,
}

enum Stage {
    NotLoaded,
    Loading(Option<Reply<Result<Option<Match>, FileError>>>),
    /// With the play that is being entered, unless it is a cube decision.
    Asking(Option<PendingTurn>),
    /// With the result of the play that was given.
    Checking(BackgroundTask<Option<Review>>, Option<Position>),
    Answered {
        loss: f32,
        advice: Option<Advice>,
        played: Option<Position>,
        selected_index: usize,
        has_focus: bool,
    },
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        show_trainer.run_if(in_state(TRAINER_SCREEN)).in_set(ScreenSystems::Describe),
    );
}

impl Problem {
    fn get_id(&self) -> String {
        format!("{}/{}", self.match_id, self.event_index)
    }
}

/// Lists the repetitions that are due, oldest first, and then the new problems, newest first.
pub fn list_due_problems(library: &Library) -> VecDeque<Problem> {
    let (today, Some(settings)) = (Zoned::now().date(), &library.settings) else {
        return default();
    };
    let mut problems = Vec::new();
    for entry in &library.entries {
        let Some(seat) = library.find_own_seat(entry) else { continue };
        for &event_index in &entry.blunders[seat] {
            let opponent_name = entry.names[seat.other()].clone();
            let problem = Problem {
                match_id: entry.id.clone(),
                event_index,
                seat,
                opponent_name,
                date: entry.date,
            };
            let due_date =
                settings.schedule.get(&problem.get_id()).map(|repetition| repetition.due_date);
            if due_date.is_none_or(|date| date <= today) {
                problems.push((due_date.unwrap_or(Date::MAX), problem));
            }
        }
    }
    problems.sort_by_key(|(due_date, _)| *due_date);
    problems.into_iter().map(|(_, problem)| problem).collect()
}

fn schedule_repetition(previous: Option<Repetition>, is_correct: bool, today: Date) -> Repetition {
    let previous_days = previous.map_or(0, |repetition| repetition.interval_days);
    let days = (f32::from(previous_days) * INTERVAL_FACTOR).round() as u16;
    let interval_days = if is_correct { days.clamp(1, MAX_INTERVAL_DAYS) } else { 0 };
    Repetition { interval_days, due_date: today.saturating_add(i64::from(interval_days).days()) }
}

impl Trainer {
    pub fn new(queue: VecDeque<Problem>) -> Self {
        Self {
            queue,
            game: None,
            stage: Stage::NotLoaded,
            solved_count: 0,
            pointer: Some(None),
            message: None,
        }
    }

    fn collect_results(&mut self, context: &mut ScreenContext, library: &mut Library) {
        let Some(problem) = self.queue.front().cloned() else { return };
        match &mut self.stage {
            Stage::NotLoaded => {
                self.stage = Stage::Loading(Some(context.storage.enqueue_task_with_result(
                    move |storage| {
                        let (file, _) = store::read_match(storage.directory(), &problem.match_id)?;
                        Ok(file.transitions().nth(problem.event_index).map(|(before, _)| before))
                    },
                )));
            }
            Stage::Loading(reply) => match Reply::take_if_ready(reply) {
                Some(Ok(Some(game))) => {
                    (self.stage, self.game) =
                        (Stage::Asking(PendingTurn::from_match(&game)), Some(game))
                }
                Some(result) => {
                    result.err().into_iter().for_each(|error| {
                        context
                            .notifications
                            .show_error(format!("A match cannot be opened: {error}."))
                    });
                    self.queue.retain(|other| other.match_id != problem.match_id);
                    self.stage = Stage::NotLoaded;
                    context.waker.wake();
                }
                None => {}
            },
            Stage::Checking(task, played) => {
                let Some(review) = task.poll_result() else { return };
                let loss = review
                    .as_ref()
                    .and_then(|review| review.assessment.decision)
                    .map_or(0.0, |decision| decision.loss);
                let is_correct = loss < MAX_CORRECT_LOSS;
                library.edit_settings(&context.storage, |settings| {
                    let previous = settings.schedule.get(&problem.get_id()).copied();
                    settings.schedule.insert(
                        problem.get_id(),
                        schedule_repetition(previous, is_correct, Zoned::now().date()),
                    );
                });
                context.sounds.play(if is_correct {
                    &sounds::GAME_WON
                } else {
                    &audio::ACTION_REJECTED
                });
                self.solved_count += usize::from(is_correct);
                let advice = review.and_then(|review| review.advice);
                self.stage = Stage::Answered {
                    loss,
                    advice,
                    played: *played,
                    selected_index: 0,
                    has_focus: false,
                };
            }
            _ => {}
        }
    }

    fn submit_answer(&mut self, action: Action, context: &ScreenContext) {
        let Some(game) = self.game.clone() else { return };
        let mut after = game.clone();
        let Ok(event) = after.act(action, &mut Seed(0).rng()) else { return };
        let played = game.now().phase.on_roll().map(|seat| after.position(seat.other()));
        let task = BackgroundTask::spawn(&context.waker, move |_| {
            let review = Engine::shipped().review(&game, &event, Search::REVIEW)?;
            Some(Review {
                advice: review.advice.or_else(|| Engine::shipped().advise(&game, Search::REVIEW)),
                ..review
            })
        });
        (self.stage, self.message) = (Stage::Checking(task, played), None);
    }

    fn handle_board_input(&mut self, ui: &Ui, scene: &mut StudyScene, context: &mut ScreenContext) {
        let Stage::Asking(Some(pending)) = &mut self.stage else {
            return scene.board.set_dragged(None);
        };
        let (layout, mut is_confirmed) = (scene.board.layout(), false);
        for input in scene.list_inputs(ui) {
            match input {
                SurfaceInput::Moved(position) => {
                    self.pointer = Some(Some(position));
                    pending.handle_motion(position);
                }
                SurfaceInput::Pressed(position, MouseButton::Left) => {
                    pending.handle_press(layout, position)
                }
                SurfaceInput::Pressed(position, MouseButton::Right) => {
                    pending.handle_right_press(layout, position)
                }
                SurfaceInput::Released(position, MouseButton::Left) => {
                    pending.handle_release(layout, position, scene.preferences().move_on_click)
                }
                SurfaceInput::PointerLeft => pending.cancel_drag(),
                SurfaceInput::KeyPressed(press) => {
                    self.pointer = None;
                    is_confirmed |= KEY_BINDINGS
                        .find_action(&press)
                        .is_some_and(|action| pending.handle_key(layout, action));
                }
                _ => {}
            }
        }
        scene.board.set_dragged(pending.get_dragged());
        for effect in pending.take_effects() {
            self.message = None;
            match effect {
                TurnEffect::Selected => context.sounds.play(&sounds::PICK),
                TurnEffect::Moved { steps, drop_position } => {
                    scene.board.play_steps(pending.seat, &steps, drop_position)
                }
                TurnEffect::DragCancelled(point, position) => scene
                    .board
                    .return_checker(DraggedChecker { seat: pending.seat, point, position }),
                TurnEffect::RouteRequired(text) => self.message = Some(format_sentence(text)),
                TurnEffect::Rejected(error) => self.message = Some(format_sentence(error)),
            }
        }
        if let Some(play) = pending.turn.finish().ok().filter(|_| is_confirmed) {
            self.submit_answer(play.into(), context);
        }
    }

    /// Returns the answer that the player gave.
    fn add_question(
        ui: &mut Ui,
        game: &Match,
        pending: &mut Option<PendingTurn>,
    ) -> Option<Action> {
        let mut answer = None;
        if let Some(pending) = pending {
            ui.add_text(TextStyle::Strong, format!("How do you play {}?", pending.turn.dice()));
            ui.add_container(row(8.0), |ui| {
                if ui.add_button(
                    Button::new("Take back").enabled(pending.has_steps()).fill_remaining(),
                ) {
                    pending.undo_step();
                }
                if ui.add_button(
                    Button::new("Done")
                        .primary(true)
                        .enabled(pending.is_complete())
                        .fill_remaining(),
                ) {
                    answer = pending.turn.finish().ok().map(Action::from);
                }
            });
            return answer;
        }
        let verb = get_double_verb(game.now());
        let is_offered = game.now().count_pending_doubles() > 0;
        ui.add_text(
            TextStyle::Strong,
            if is_offered { "Do you take?".into() } else { format!("Do you {verb}?") },
        );
        for action in game.legal_actions().unwrap_or_default() {
            let label = match action {
                Action::Roll if !is_offered => format!("No {verb}"),
                Action::Double => capitalize_first(verb),
                Action::Take => "Take".into(),
                Action::Drop => "Drop".into(),
                Action::Beaver => "Beaver".into(),
                Action::Raccoon => "Raccoon".into(),
                _ => continue,
            };
            answer = ui.add_text_button(&label).then_some(action).or(answer);
        }
        answer
    }

    fn add_panel(
        &mut self,
        ui: &mut Ui,
        context: &mut ScreenContext,
        requests: &mut MessageWriter<StudyRequest>,
    ) {
        let Some(problem) = self.queue.front().cloned() else {
            ui.add_text(TextStyle::Strong, "No more problems are due");
            return ui.add_text(
                TextStyle::Body,
                "Those that you solved return after a day, and then at longer intervals.",
            );
        };
        ui.add_text(
            TextStyle::Caption,
            format!("Against {}, {}", problem.opponent_name, problem.date),
        );
        let Some(game) = self.game.clone() else { return };
        match &mut self.stage {
            Stage::Asking(pending) => {
                if let Some(action) = Self::add_question(ui, &game, pending) {
                    self.submit_answer(action, context);
                }
                self.message.iter().for_each(|message| ui.add_error_text(message));
            }
            Stage::Answered { loss, advice, played, selected_index, has_focus } => {
                let is_correct = *loss < MAX_CORRECT_LOSS;
                let (text, color) = if is_correct {
                    ("Correct".into(), theme::HINT)
                } else {
                    (format!("That costs {loss:.3}"), theme::WARNING)
                };
                ui.add_colored_text(TextStyle::Strong, text, ui.theme[color]);
                ui.add_scroll_area(default(), 0.0, |ui| {
                    advice.iter().for_each(|advice| {
                        add_advice(
                            ui,
                            advice,
                            &game,
                            PlayList { max_count: 3, played: *played, selected_index },
                        )
                    });
                });
                let is_next_requested =
                    ui.add_button(Button::new("Next problem").with_icon("next").primary(true));
                if !std::mem::replace(has_focus, true) {
                    ui.request_focus();
                }
                if ui.add_button(Button::new("Analyse this position").with_icon("hint")) {
                    requests.write(StudyRequest::AnalysePosition(*game.now()));
                }
                if is_next_requested {
                    self.queue.pop_front();
                    if !is_correct {
                        self.queue.insert(RETRY_DELAY_COUNT.min(self.queue.len()), problem);
                    }
                    self.stage = Stage::NotLoaded;
                    ui.request_redraw();
                }
            }
            _ => {}
        }
    }
}

fn show_trainer(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut scene: StudyScene,
    mut trainer: ResMut<Trainer>,
    mut library: ResMut<Library>,
    mut requests: MessageWriter<StudyRequest>,
) {
    trainer.collect_results(&mut context, &mut library);
    let own_seat = trainer.game.as_ref().and_then(|game| game.status().turn());
    let layout =
        scene.update_layout(&ui, own_seat.or(trainer.queue.front().map(|problem| problem.seat)));
    trainer.handle_board_input(&ui, &mut scene, &mut context);

    let mut setup = trainer
        .game
        .as_ref()
        .map_or(Setup::from(backgammon_core::Options::default()), |game| *game.now());
    let names = BySeat::from_fn(|seat| if seat == layout.near_seat { "You" } else { "Opponent" });
    let cursor = if let Stage::Asking(Some(pending)) = &trainer.stage {
        pending.describe_cursor()
    } else {
        String::new()
    };
    let is_closed = add_study_page(
        &mut ui,
        TRAINER_SCREEN,
        "Practise blunders",
        &format!("Problem board. {cursor}"),
        256.0,
        |ui, part| match part {
            PagePart::Toolbar => {
                ui.add_spacer();
                let remaining = format_count(trainer.queue.len() as u64, "problem");
                ui.add_text(
                    TextStyle::Caption,
                    format!("{} solved · {remaining} due", trainer.solved_count),
                );
            }
            PagePart::UnderBoard => add_score_line(ui, layout, names, &setup),
            PagePart::Side => ui.add_card(column(10.0).fill_remaining().with_padding(16.0), |ui| {
                trainer.add_panel(ui, &mut context, &mut requests)
            }),
        },
    );
    if is_closed {
        context.navigation.go_back();
    }

    let (mut steps, mut pending) = (Vec::new(), None);
    match &trainer.stage {
        Stage::Asking(Some(turn)) => (setup.checkers, pending) = (turn.get_checkers(), Some(turn)),
        Stage::Answered { advice: Some(Advice::Plays(plays)), selected_index, .. }
            if matches!(setup.phase, Phase::Move(..)) =>
        {
            steps.extend(plays[*selected_index].play.steps());
        }
        _ => {}
    }
    let pointer = trainer.pointer.filter(|_| !ui.is_surface_focus_visible(STUDY_SURFACE));
    scene.show_position(&mut ui, &mut context, &setup, &steps, |painter, layer| {
        pending
            .into_iter()
            .for_each(|pending| pending.draw_guides(painter, layer, layout, pointer));
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn correct_answers_lengthen_the_interval_and_a_wrong_one_resets_it() {
        let (today, mut repetition) = (jiff::civil::date(2027, 1, 30), None);
        let intervals = [true, true, true, false, true].map(|is_correct| {
            repetition.insert(schedule_repetition(repetition, is_correct, today)).interval_days
        });
        assert_eq!(intervals, [1, 3, 8, 0, 1]);
        assert_eq!(repetition.unwrap().due_date, jiff::civil::date(2027, 1, 31));
    }
}
