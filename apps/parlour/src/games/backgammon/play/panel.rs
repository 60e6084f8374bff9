//! The column beside the board: the players, their actions, the tutor, hints and the move list.

use backgammon_core::{
    Action, Event, Match, Phase, Win,
    ai::{Advice, Decision, DecisionKind, Search},
};
use bevy::prelude::*;
use game_core::{Rules, Seat};
use parlour_storage::PlayerKind;
use parlour_ui::{
    Button, LayerDepth, Shortcut, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    theme,
};

use super::{
    AnimationSystems, OPEN, SCHEDULE,
    dice::DisplayedRoll,
    dice_statistics,
    scene::get_layout,
    turn::{TurnController, TurnPhase, TutorReview},
};
use crate::{
    games::backgammon::{
        Backgammon, TutorThreshold,
        advice::{PlayList, add_advice, can_double, describe_best_action, get_severity_name},
        board::art,
        descriptions::{describe_event, describe_task, get_double_verb},
        study::StudyRequest,
    },
    screens::Hud,
    session::{
        EventApplied, GameContext, GameSystems, HintReady, HintRequested, Session, StateReset,
    },
    text_format::{capitalize_first, format_count},
};

/// The height of a line of the move list, including its gap.
const MOVE_ROW_HEIGHT: f32 = 20.0;

/// The index of the hinted play whose arrows are on the board.
#[derive(Resource, Default)]
pub struct SelectedHint(pub usize);

/// The entries of the current game, oldest first.
#[derive(Resource, Default)]
struct MoveList(Vec<(Seat, String)>);

#[derive(Resource, Default)]
enum OpenDialog {
    #[default]
    None,
    /// With the seat whose rolls are shown, or `None` for both.
    DiceStatistics(Option<Seat>),
    Resign(Seat),
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SelectedHint>()
        .init_resource::<MoveList>()
        .add_systems(OnEnter(OPEN), |mut commands: Commands| {
            commands.insert_resource(OpenDialog::default())
        })
        .add_systems(SCHEDULE, update_move_list.in_set(AnimationSystems::Turn))
        .add_systems(
            SCHEDULE,
            announce_hint.run_if(on_message::<HintReady>).in_set(GameSystems::Input),
        )
        .add_systems(SCHEDULE, show_panel.in_set(GameSystems::Present));
}

impl MoveList {
    fn record_event(&mut self, before: &Match, event: &Event) {
        if *event == Event::NextGame {
            self.0.clear();
        }
        self.0.extend(describe_event(before, event));
    }
}

fn update_move_list(
    session: Res<Session<Backgammon>>,
    mut moves: ResMut<MoveList>,
    mut events: MessageReader<EventApplied<Backgammon>>,
    mut resets: MessageReader<StateReset<Backgammon>>,
) {
    if resets.read().count() == 0 {
        return events
            .read()
            .for_each(|applied| moves.record_event(&applied.before, &applied.event));
    }
    events.clear();
    moves.0.clear();
    let (record, played) = (session.record(), session.record().played());
    let game_start = played
        .iter()
        .rposition(|entry| entry.event == Event::NextGame)
        .map_or(0, |index| index + 1);
    let mut state = record.compute_view(game_start, Seat::First);
    for entry in &played[game_start..] {
        moves.record_event(&state, &entry.event);
        state.apply(&entry.event).expect("the history has validated its events");
    }
}

fn announce_hint(
    mut session: ResMut<Session<Backgammon>>,
    mut selected_hint: ResMut<SelectedHint>,
) {
    selected_hint.0 = 0;
    if let Some(action) = session.hint().map(|hint| describe_best_action(hint, session.view())) {
        session.show_status_message(format!("best: {action}"));
    }
}

fn show_panel(
    mut controller: TurnController,
    mut hud: Hud,
    mut dialog: ResMut<OpenDialog>,
    mut selected_hint: ResMut<SelectedHint>,
    mut hint_requests: MessageWriter<HintRequested>,
    mut study_requests: MessageWriter<StudyRequest>,
    moves: Res<MoveList>,
    roll: Res<DisplayedRoll>,
) {
    hud.fill_panel(|ui| {
        ui.add_container(column(6.0), |ui| add_players(ui, &controller, &roll));
        let context = &controller.context;
        if let TurnPhase::Tutoring { review: TutorReview::Objecting(decision), .. } =
            *controller.phase
        {
            add_tutor_card(ui, &mut controller, decision, &mut hint_requests);
        } else if !context.is_replay() && context.status().turn().is_some() {
            ui.add_container(column(8.0), |ui| add_actions(ui, &mut controller, &mut dialog));
        } else {
            ui.add_container(row(8.0), |ui| {
                if ui.add_button(Button::new("Analyse").fill_remaining()) {
                    study_requests.write(StudyRequest::ReviewSession);
                }
                if ui.add_button(Button::new("Dice so far").fill_remaining()) {
                    *dialog = OpenDialog::DiceStatistics(None);
                }
            });
        }
        match controller.context.hint().cloned() {
            Some(advice) => add_hint(ui, &mut controller.context, &advice, &mut selected_hint.0),
            None => add_move_list(ui, &controller.context, &moves),
        }

        // The toolbar has no Undo in a network game.
        if !controller.context.allows_assistance()
            && controller.context.can_act()
            && ui.take_shortcut(Shortcut::Undo)
        {
            controller.undo_step();
            ui.request_redraw();
        }
        let is_closed = match &mut *dialog {
            OpenDialog::DiceStatistics(seat) => {
                dice_statistics::add_dialog(ui, seat, &controller.context)
            }
            OpenDialog::Resign(seat) => add_resign_dialog(ui, seat, &mut controller.context),
            OpenDialog::None => false,
        };
        if is_closed {
            *dialog = OpenDialog::None;
        }
    });
}

fn add_players(ui: &mut Ui, controller: &TurnController, roll: &DisplayedRoll) {
    let (context, layout) = (&controller.context, get_layout(&controller.context));
    let now = context.view().now();
    let target =
        now.options.length.points().map_or(String::new(), |points| format!(" · first to {points}"));
    let crawford = if now.crawford_game && now.options.cube { " · Crawford" } else { "" };
    ui.add_text(
        TextStyle::Caption,
        format!("Game {}{target}{crawford}", context.view().game_number()),
    );
    let checkers =
        controller.phase.get_pending_turn().map_or(now.checkers, |pending| pending.get_checkers());
    let accent = ui.theme[theme::ACCENT];
    for seat in [layout.near_seat.other(), layout.near_seat] {
        let is_active = now.phase.on_roll().is_some()
            && context.status().turn() == Some(seat)
            && !roll.is_opening_undecided();
        let fill_color = ui.theme.get_neutral_color(if is_active { 0.09 } else { 0.03 });
        let border_color = if is_active { accent } else { ui.theme.get_neutral_color(0.1) };
        ui.add_panel(
            Node { min_height: px(76), ..row(8.0).with_padding(8.0) },
            fill_color,
            border_color,
            |ui| {
                let player = context.get_player_display(seat);
                ui.add_canvas(fixed_size(50.0, 50.0), |painter| {
                    player.draw_portrait(
                        painter,
                        Vec2::splat(22.0),
                        21.0,
                        painter.theme[theme::BRASS],
                    );
                    art::draw_seat_marker(painter, layout, seat, Vec2::splat(37.0), 12.5);
                });
                ui.add_container(
                    Node { overflow: Overflow::clip_x(), ..column(0.0).fill_remaining() },
                    |ui| {
                        ui.add_text(TextStyle::Strong, &player.name);
                        if context.preferences().pip_counts {
                            ui.add_text(
                                TextStyle::Caption,
                                format_count(checkers[seat].pip_count().into(), "pip"),
                            );
                        }
                        // A computer's name takes two lines. A person keeps this line even when it is
                        // invisible, so that the buttons below do not move.
                        if !matches!(context.get_player(seat), PlayerKind::Computer(_)) {
                            let (text, color) = if is_active {
                                (describe_task(now), accent)
                            } else {
                                ("·", Color::NONE)
                            };
                            ui.add_colored_text(TextStyle::Caption, text, color);
                        }
                    },
                );
                ui.add_container(row(0.0), |ui| {
                    ui.add_text(TextStyle::LargeNumber, now.score[seat].to_string())
                });
            },
        );
    }
}

fn add_actions(ui: &mut Ui, controller: &mut TurnController, dialog: &mut OpenDialog) {
    let (now, can_roll) = (*controller.context.view().now(), controller.can_roll());
    ui.add_container(row(8.0), |ui| {
        let roll = Button::new("Roll").primary(!now.options.real_dice).enabled(can_roll);
        if ui.add_button(roll.without_tab_stop().fill_remaining()) {
            controller.submit_action(Action::Roll);
        }
        let label = capitalize_first(get_double_verb(&now));
        let double = Button::new(&label).enabled(can_roll && can_double(controller.context.view()));
        if now.options.cube && ui.add_button(double.without_tab_stop().fill_remaining()) {
            controller.submit_action(Action::Double);
        }
    });
    if now.options.real_dice {
        add_dice_entry(ui, controller);
    }
    let context = &mut controller.context;
    ui.add_container(row(8.0), |ui| {
        if ui.add_button(Button::new("Dice so far").fill_remaining()) {
            *dialog = OpenDialog::DiceStatistics(None);
        }
        let is_in_progress = now.phase.on_roll().is_some() && now.resignation.is_none();
        let person = context
            .status()
            .turn()
            .into_iter()
            .chain(Seat::BOTH)
            .find(|&seat| context.is_person(seat));
        if ui.add_button(
            Button::new("Resign").enabled(is_in_progress && person.is_some()).fill_remaining(),
        ) {
            *dialog = person.map_or(OpenDialog::None, OpenDialog::Resign);
        }
    });
    let mut is_tutored = context.preferences().tutor != TutorThreshold::Off;
    if context.allows_assistance() && ui.add_toggle("Tutor", &mut is_tutored) {
        context.choices.preferences.tutor =
            if is_tutored { TutorThreshold::Mistakes } else { TutorThreshold::Off };
    }
}

fn add_dice_entry(ui: &mut Ui, controller: &mut TurnController) {
    let entered_face = if let TurnPhase::Rolling { entered_face, .. } = *controller.phase {
        entered_face
    } else {
        None
    };
    let prompt = match (controller.context.view().now().phase, entered_face) {
        (Phase::Opening, _) => {
            let seat = if entered_face.is_none() { Seat::First } else { Seat::Second };
            format!("Enter the die of {}", controller.context.get_name(seat))
        }
        (_, None) => "Enter your dice".into(),
        (_, Some(face)) => format!("A {face} and…"),
    };
    ui.add_text(TextStyle::Caption, prompt);
    if let Some(face) = art::add_die_buttons(ui, entered_face, controller.can_roll()) {
        controller.enter_die(face);
        ui.request_redraw();
    }
}

/// The card is in the panel, where it covers neither the dice nor the checkers.
fn add_tutor_card(
    ui: &mut Ui,
    controller: &mut TurnController,
    decision: Decision,
    hint_requests: &mut MessageWriter<HintRequested>,
) {
    let verb = get_double_verb(controller.context.view().now()).trim_end_matches('e');
    let subject = match decision.kind {
        DecisionKind::Play => "This play".into(),
        DecisionKind::NoDouble => format!("Not {verb}ing"),
        DecisionKind::Double => capitalize_first(&format!("{verb}ing now")),
        DecisionKind::Take => "Taking".into(),
        DecisionKind::Drop => "Dropping".into(),
        DecisionKind::Beaver => "A beaver".into(),
        DecisionKind::Raccoon => "A raccoon".into(),
        _ => "This answer".into(),
    };
    let (fill_color, accent) = (ui.theme.get_neutral_color(0.05), ui.theme[theme::ACCENT]);
    ui.add_panel(column(8.0).with_padding(10.0), fill_color, accent, |ui| {
        ui.add_container(row(8.0), |ui| {
            ui.add_icon("hint", 22.0, accent);
            ui.add_text(TextStyle::Strong, decision.severity().map_or("", get_severity_name));
        });
        ui.add_text(TextStyle::Caption, format!("{subject} costs {:.2} in equity.", decision.loss));
        let is_retried = ui.add_button(Button::new("Try again").primary(true));
        if std::mem::take(&mut controller.focus_request.0) {
            ui.request_focus();
        }
        let is_hint_requested = ui.add_text_button("Show me");
        if ui.add_text_button("Go ahead") {
            controller.release_held_action();
        } else if is_retried || is_hint_requested {
            controller.restart_decision();
            ui.request_redraw();
        }
        if is_hint_requested {
            hint_requests.write_default();
        }
    });
}

fn add_hint(
    ui: &mut Ui,
    context: &mut GameContext<Backgammon>,
    advice: &Advice,
    selected_index: &mut usize,
) {
    let list = PlayList { max_count: Search::HINT.min_candidates, played: None, selected_index };
    add_advice(ui, advice, context.view(), list);
    if let Advice::Plays(plays) = advice
        && let Some(candidate) = plays.get(*selected_index).filter(|_| plays.len() > 1)
        && ui.add_button(Button::new("Make this play").with_icon("check"))
    {
        context.request_action(candidate.play.into());
    }
}

/// Fills the rest of the panel with the latest entries, newest first.
fn add_move_list(ui: &mut Ui, context: &GameContext<Backgammon>, moves: &MoveList) {
    let (layout, max_count) = (get_layout(context), (ui.window_size.y / MOVE_ROW_HEIGHT) as usize);
    // The clip keeps the scroll area's negative margin from overflowing the panel.
    let node = Node {
        min_height: px(3.0 * MOVE_ROW_HEIGHT),
        flex_grow: 1.0,
        overflow: Overflow::clip_y(),
        ..default()
    };
    ui.add_container(node, |ui| {
        ui.add_scroll_area(Node::default().cover_parent(), 3.0, |ui| {
            for (age, (seat, text)) in moves.0.iter().rev().take(max_count).enumerate() {
                ui.add_container(Node { flex_shrink: 0.0, ..row(8.0) }, |ui| {
                    art::add_seat_marker(ui, layout, *seat, 16.0);
                    let color =
                        if age == 0 { ui.theme[theme::TEXT] } else { ui.theme.get_muted_color() };
                    ui.add_colored_text(TextStyle::Caption, text, color);
                });
            }
        });
    });
}

/// Returns whether the dialog was closed.
fn add_resign_dialog(ui: &mut Ui, seat: &mut Seat, context: &mut GameContext<Backgammon>) -> bool {
    let mut chosen_win = None;
    let is_closed = ui.add_dialog(LayerDepth::Dialog, "Resign this game", 400.0, |ui| {
        if context.is_person(seat.other()) {
            ui.add_radio_group(
                "Who resigns",
                seat,
                &Seat::BOTH.map(|seat| (seat, context.get_name(seat))),
            );
        }
        ui.add_text(TextStyle::Caption, "The other player may accept the offer or play on.");
        for win in Win::ALL {
            let points = format_count(context.view().get_win_points(win).into(), "point");
            if ui.add_text_button(&format!("A {win}, for {points}")) {
                chosen_win = Some(win);
            }
            ui.set_initial_focus();
        }
    });
    chosen_win.into_iter().for_each(|win| context.request_action_as(*seat, Action::Resign(win)));
    is_closed || chosen_win.is_some()
}
