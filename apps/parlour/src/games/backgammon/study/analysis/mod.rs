//! The analysis board: a position that is edited, evaluated and rolled out apart from any game.

mod editor;
mod evaluation;
mod picture;
mod results;

use backgammon_core::{Action, Cube, Length, Match, Options, Phase, Setup, ai::Advice};
use bevy::prelude::*;
use editor::Editor;
use evaluation::Evaluation;
use game_core::{BySeat, Seat, Seed};
use parlour_storage::ComputerLevel;
use parlour_ui::{
    Button, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};
use picture::PictureRequest;

use super::{
    ANALYSIS_SCREEN,
    scene::{PagePart, StudyScene, add_score_line, add_study_page, get_color_names},
};
use crate::{
    games::backgammon::{Backgammon, board::Layer},
    screens::{ScreenContext, ScreenSystems},
    session::{ImportedGame, PendingImport, StatusMessage},
    text_format::format_sentence,
};

const MAX_UNDO_COUNT: usize = 1000;

#[derive(Resource)]
pub struct AnalysisBoard {
    /// It can be invalid while it is edited.
    setup: Setup,
    undo_stack: Vec<Setup>,
    is_editing: bool,
    editor: Editor,
    plies: u8,
    trial_count: u32,
    /// `None` while `setup` is invalid.
    evaluation: Option<Evaluation>,
    message: Option<StatusMessage>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(picture::plugin)
        .add_systems(
            Update,
            show_analysis_board.run_if(in_state(ANALYSIS_SCREEN)).in_set(ScreenSystems::Describe),
        )
        // Dropping the evaluation cancels its tasks.
        .add_systems(OnExit(ANALYSIS_SCREEN), |mut board: ResMut<AnalysisBoard>| {
            board.evaluation = None
        });
}

impl AnalysisBoard {
    /// A position before the opening roll opens in the editor.
    pub(super) fn new(setup: Setup) -> Self {
        Self {
            setup: prepare_setup(setup),
            undo_stack: Vec::new(),
            is_editing: setup.phase == Phase::Opening,
            editor: default(),
            plies: 2,
            trial_count: 1296,
            evaluation: None,
            message: None,
        }
    }

    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    fn replace_setup(&mut self, setup: Setup) {
        if setup != self.setup {
            self.undo_stack.push(std::mem::replace(&mut self.setup, setup));
            self.undo_stack.drain(..self.undo_stack.len().saturating_sub(MAX_UNDO_COUNT));
            self.message = None;
        }
    }

    /// Plays `action` on this board only.
    fn apply_action(&mut self, action: Action) {
        let Ok(mut game) = Match::new(self.setup) else { return };
        match game.act(action, &mut Seed(rand::random()).rng()) {
            Ok(_) if matches!(game.now().phase, Phase::Ended(_)) => {
                self.show_message("that ends the game", false)
            }
            Ok(_) => self.replace_setup(*game.now()),
            Err(error) => self.show_message(error, true),
        }
    }

    fn show_message(&mut self, text: impl ToString, is_error: bool) {
        self.message = Some(StatusMessage { text: format_sentence(text), is_error });
    }

    /// Starts a new evaluation if the position or the depth has changed.
    fn update_evaluation(&mut self, context: &ScreenContext) {
        if self
            .evaluation
            .as_ref()
            .is_none_or(|evaluation| !evaluation.is_for(&self.setup, self.plies))
        {
            let game = Match::new(self.setup).ok().filter(|_| !self.is_editing);
            self.evaluation = game.map(|game| Evaluation::start(game, self.plies, &context.waker));
        }
        self.evaluation.iter_mut().for_each(Evaluation::collect_results);
    }

    fn add_toolbar(
        &mut self,
        ui: &mut Ui,
        context: &mut ScreenContext,
        picture: &mut PictureRequest,
    ) {
        ui.add_container(row(0.0).fill_remaining().center_children(), |ui| {
            if let Some(message) = &self.message {
                ui.add_colored_text(
                    TextStyle::Caption,
                    &message.text,
                    ui.theme[if message.is_error { theme::WARNING } else { theme::TEXT }],
                );
            }
        });
        if ui.add_button(
            Button::from_icon("undo", "Undo")
                .shortcut(Shortcut::Undo)
                .enabled(!self.undo_stack.is_empty()),
        ) {
            self.setup = self.undo_stack.pop().unwrap_or(self.setup);
        }
        if ui.add_button(Button::from_icon("paste", "Paste a position").shortcut(Shortcut::Paste)) {
            let text = context
                .clipboard
                .fetch_text()
                .poll_result()
                .and_then(Result::ok)
                .unwrap_or_default();
            match Setup::from_id(&text, self.setup.options) {
                Ok(setup) => {
                    self.replace_setup(prepare_setup(setup));
                    self.is_editing = false;
                }
                Err(error) => self.show_message(error, true),
            }
        }
        ui.add_text(TextStyle::Caption, "Copy");
        let buttons = [
            (Button::new("XGID").shortcut(Shortcut::Copy), self.setup.xgid()),
            (Button::new("GNU ID"), self.setup.gnubg_id()),
        ];
        for (button, id) in buttons {
            if ui.add_button(button) {
                match context.clipboard.set_text(id) {
                    Ok(()) => self.show_message("the ID has been copied", false),
                    Err(error) => self.show_message(format!("copying failed: {error}"), true),
                }
            }
        }
        if ui.add_text_button("Picture") {
            *picture = PictureRequest::Requested;
        }
    }
}

/// Removes what has no meaning outside a game in progress.
fn prepare_setup(setup: Setup) -> Setup {
    let length = if setup.options.is_money() { Length::Unlimited } else { setup.options.length };
    let phase =
        if setup.phase.on_roll().is_some() { setup.phase } else { Phase::Roll(Seat::First) };
    Setup {
        options: Options { length, real_dice: false, ..setup.options },
        phase,
        resignation: None,
        ..setup
    }
}

/// Returns the same position with the seat that is to act as the first seat.
fn give_turn_to_first_seat(setup: Setup) -> Setup {
    let phase = match setup.phase {
        Phase::Roll(Seat::Second) => Phase::Roll(Seat::First),
        Phase::Move(Seat::Second, dice) => Phase::Move(Seat::First, dice),
        Phase::Doubled(Seat::First) => Phase::Doubled(Seat::Second),
        _ => return setup,
    };
    Setup {
        checkers: BySeat::new(setup.checkers.second, setup.checkers.first),
        score: BySeat::new(setup.score.second, setup.score.first),
        cube: Cube { owner: setup.cube.owner.map(Seat::other), ..setup.cube },
        phase,
        ..setup
    }
}

fn show_analysis_board(
    mut ui: ResMut<Ui>,
    mut context: ScreenContext,
    mut scene: StudyScene,
    mut board: ResMut<AnalysisBoard>,
    mut picture: ResMut<PictureRequest>,
    mut pending_import: ResMut<PendingImport<Backgammon>>,
) {
    let board = &mut *board;
    let layout = scene.update_layout(&ui, None);
    for input in scene.list_inputs(&ui).into_iter().filter(|_| board.is_editing).collect::<Vec<_>>()
    {
        match board.editor.handle_input(&input, layout, board.setup) {
            Ok(setup) => board.replace_setup(setup),
            Err(error) => board.show_message(error, true),
        }
    }
    board.update_evaluation(&context);

    let (setup, names) = (board.setup, get_color_names(layout));
    let was_editing = board.is_editing;
    let settings = (board.is_editing, board.plies, board.message.clone());
    let label = if board.is_editing {
        board.editor.describe_cursor(&setup, layout)
    } else {
        "Analysis board".into()
    };
    let side_width = (0.34 * ui.window_size.x).clamp(310.0, 380.0);
    let is_closed =
        add_study_page(&mut ui, ANALYSIS_SCREEN, "Analysis", &label, side_width, |ui, part| {
            match part {
                PagePart::Toolbar => board.add_toolbar(ui, &mut context, &mut picture),
                PagePart::UnderBoard => add_score_line(ui, layout, names, &setup),
                PagePart::Side => {
                    ui.add_card(column(8.0).fill_remaining().with_padding(14.0), |ui| {
                        ui.add_radio_group(
                            "",
                            &mut board.is_editing,
                            &[(false, "Analyse"), (true, "Edit")],
                        );
                        let error = Match::new(setup).err();
                        error
                            .into_iter()
                            .for_each(|error| ui.add_error_text(format_sentence(error)));
                        if board.is_editing {
                            let edited = board.editor.add_form(ui, board.setup, names);
                            return board.replace_setup(edited);
                        }
                        results::add_results(ui, board, names, &context.waker);
                        if ui.add_button(
                            Button::new("Play on against the computer")
                                .with_icon("play")
                                .enabled(error.is_none()),
                        ) {
                            let computers = scene.choices.get_computers();
                            let level = computers
                                .second
                                .or(computers.first)
                                .unwrap_or(ComputerLevel::Master);
                            scene.choices.computers = Some(BySeat::new(None, Some(level)));
                            pending_import.set(ImportedGame::from_setup(
                                setup.options,
                                give_turn_to_first_seat(setup),
                            ));
                        }
                    })
                }
            }
        });
    if is_closed {
        context.navigation.go_back();
    }
    if board.is_editing != was_editing {
        board.message.take_if(|message| message.is_error);
    }
    if board.setup != setup || settings != (board.is_editing, board.plies, board.message.clone()) {
        ui.request_redraw();
    }

    let evaluation = board.evaluation.as_ref().filter(|_| !board.is_editing);
    let steps = match evaluation.map(|evaluation| (&evaluation.advice, evaluation.selected_index)) {
        Some((Some(Advice::Plays(plays)), index)) => plays[index].play.steps().collect(),
        _ => Vec::new(),
    };
    let is_cursor_visible = board.is_editing && board.editor.is_keyboard_active;
    scene.show_position(&mut ui, &mut context, &setup, &steps, |painter, layer| {
        if layer == Layer::Marks && is_cursor_visible {
            board.editor.draw_cursor(painter, layout);
        }
    });
}
