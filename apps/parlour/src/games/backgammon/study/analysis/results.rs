//! The analysis board's candidates, cube equities and rollout controls.

use backgammon_core::{
    Action, Phase,
    ai::{Advice, Candidate, Chances, CubeAdvice, Estimate, Search},
};
use bevy::prelude::*;
use game_core::{BySeat, Rules, Seat};
use parlour_ui::{
    Button, EventLoopWaker, TextStyle, Ui,
    layout::{NodeExt, column, fixed_size, row},
    theme,
};

use super::{
    AnalysisBoard,
    evaluation::{Evaluation, RolloutResults},
};
use crate::{
    games::backgammon::{
        advice::{
            add_cube_advice, describe_best_action, format_chances, format_equity, format_play,
        },
        descriptions::describe_task,
        study::scene::add_progress_bar,
    },
    text_format::{format_number, format_sentence},
};

const PAGE_LENGTH: usize = 20;
const TRIAL_COUNTS: [(u32, &str); 3] = [(324, "324"), (1296, "1,296"), (5184, "5,184")];
/// The half-width of a 95% confidence interval, in standard errors.
const CONFIDENCE_FACTOR: f32 = 1.96;

pub fn add_results(
    ui: &mut Ui,
    board: &mut AnalysisBoard,
    names: BySeat<&str>,
    waker: &EventLoopWaker,
) {
    let Some(evaluation) = &mut board.evaluation else { return ui.add_spacer() };
    let now = *evaluation.game.now();
    let name = names[evaluation.game.status().turn().unwrap_or(Seat::First)];
    let mut action = None;
    ui.add_container(Node { flex_shrink: 0.0, ..row(6.0) }, |ui| {
        let task = if let Phase::Move(_, dice) = now.phase {
            format!("to play {dice}")
        } else {
            describe_task(&now).into()
        };
        ui.add_text(TextStyle::Strong, format!("{name} {task}"));
        ui.add_spacer();
        let (label, next_action) = match (&evaluation.advice, now.phase) {
            (Some(Advice::Plays(plays)), _) => {
                ("Make this play", Some(plays[evaluation.selected_index].play.into()))
            }
            (_, Phase::Move(..)) => ("Make this play", None),
            (_, Phase::Doubled(_)) => ("Take", Some(Action::Take)),
            _ => ("Roll", Some(Action::Roll)),
        };
        if ui.add_button(Button::new(label).with_id("advance").enabled(next_action.is_some())) {
            action = next_action;
        }
    });
    let depth_labels: Vec<_> =
        (0..=Search::MAX_PLIES).map(|plies| (plies, plies.to_string())).collect();
    add_option_row(
        ui,
        "Plies",
        &mut board.plies,
        depth_labels.iter().map(|(plies, label)| (*plies, label.as_str())),
    );

    let rollout = evaluation.get_rollout_results();
    ui.add_scroll_area(Node::default().fill_remaining(), 4.0, |ui| {
        match evaluation.advice.clone() {
            Some(Advice::Plays(plays)) => add_candidates(ui, evaluation, &plays, &rollout),
            Some(Advice::Cube(cube)) => add_cube_results(ui, evaluation, cube, &rollout),
            _ => ui.add_text(TextStyle::Body, "Analysing…"),
        }
    });
    add_rollout_controls(ui, evaluation, &mut board.trial_count, rollout.progress, waker);
    action.into_iter().for_each(|action| board.apply_action(action));
}

/// Adds a label and a low button for each of `options`, on one line.
pub fn add_option_row<'a, T: Copy + PartialEq>(
    ui: &mut Ui,
    label: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'a str)>,
) {
    ui.add_container(Node { flex_shrink: 0.0, ..row(4.0) }, |ui| {
        ui.add_container(row(0.0).with_width(56.0), |ui| ui.add_text(TextStyle::Caption, label));
        for (option, text) in options {
            let node = Node { height: px(30), ..row(0.0).fill_remaining().center_children() };
            let accessible_label = format!("{label}: {text}");
            let button = Button::new(&accessible_label).selected(*value == option).with_node(node);
            if ui.add_custom_button(button, |ui, color| {
                ui.add_colored_text(TextStyle::Caption, text, color)
            }) {
                *value = option;
                ui.request_redraw();
            }
        }
    });
}

fn format_interval(estimate: &Estimate) -> String {
    format!(
        "±{:.3} after {} trials",
        CONFIDENCE_FACTOR * estimate.standard_error,
        format_number(estimate.trial_count.into())
    )
}

fn format_all_chances(chances: Chances) -> String {
    format!(
        "{}  –  {}",
        format_chances(chances).join("  "),
        format_chances(chances.swapped()).join("  ")
    )
}

fn add_candidates(
    ui: &mut Ui,
    evaluation: &mut Evaluation,
    plays: &[Candidate],
    rollout: &RolloutResults,
) {
    ui.add_text(TextStyle::Caption, "Win, gammon, backgammon % – the opponent's");
    let best_rolled_equity =
        rollout.estimates.iter().map(|(_, estimate)| estimate.equity).fold(f32::MIN, f32::max);
    // Selecting one of the last plays lists more.
    let listed_count = (evaluation.selected_index + 1) / PAGE_LENGTH * PAGE_LENGTH + PAGE_LENGTH;
    for (index, candidate) in plays.iter().enumerate().take(listed_count) {
        let estimate = rollout
            .estimates
            .iter()
            .find(|(play_index, _)| *play_index == index)
            .map(|(_, estimate)| estimate);
        let (equity, best_equity, chances) = match estimate {
            Some(estimate) => (estimate.equity, best_rolled_equity, estimate.chances),
            None => (candidate.equity, plays[0].equity, candidate.chances),
        };
        let notation = format_play(&candidate.play);
        ui.add_container(Node { flex_shrink: 0.0, ..row(4.0) }, |ui| {
            add_rollout_checkbox(ui, evaluation, index, &notation);
            let node = Node { padding: UiRect::axes(px(8), px(3)), ..column(0.0).fill_remaining() };
            let button =
                Button::new(&notation).selected(index == evaluation.selected_index).with_node(node);
            let is_selected = ui.add_custom_button(button, |ui, color| {
                let muted_color = ui.theme.get_muted_color();
                add_line(ui, [notation.clone(), format_equity(equity, 3)], TextStyle::Body, color);
                let difference = if equity < best_equity {
                    format!("({})", format_equity(equity - best_equity, 3))
                } else {
                    String::new()
                };
                let method = estimate.map_or(format!("{}-ply", candidate.plies), format_interval);
                add_line(
                    ui,
                    [method, difference],
                    TextStyle::Caption,
                    if estimate.is_some() { ui.theme[theme::HINT] } else { muted_color },
                );
                ui.add_text(TextStyle::Caption, format_all_chances(chances));
            });
            if is_selected {
                evaluation.selected_index = index;
                ui.request_redraw();
            }
        });
    }
    if plays.len() > listed_count && ui.add_text_button("More plays") {
        evaluation.selected_index = listed_count;
        ui.request_redraw();
    }
}

fn add_line(ui: &mut Ui, [left, right]: [String; 2], style: TextStyle, color: Color) {
    ui.add_container(Node { width: percent(100), ..row(6.0) }, |ui| {
        ui.add_container(row(0.0).fill_remaining(), |ui| ui.add_colored_text(style, left, color));
        ui.add_container(Node { flex_shrink: 0.0, ..row(0.0) }, |ui| {
            ui.add_colored_text(style, right, color)
        });
    });
}

fn add_rollout_checkbox(ui: &mut Ui, evaluation: &mut Evaluation, index: usize, notation: &str) {
    let (label, is_marked) =
        (format!("Roll out {notation}"), evaluation.marked_indices.contains(&index));
    let button =
        Button::new(&label).selected(is_marked).with_node(fixed_size(24.0, 24.0).center_children());
    if ui.add_custom_button(button, |ui, color| {
        ui.add_icon("check", 16.0, color.with_alpha(is_marked.into()))
    }) {
        if !evaluation.marked_indices.remove(&index) {
            evaluation.marked_indices.insert(index);
        }
        ui.request_redraw();
    }
}

fn add_cube_results(
    ui: &mut Ui,
    evaluation: &Evaluation,
    cube: CubeAdvice,
    rollout: &RolloutResults,
) {
    let cube = match (rollout.cube, &rollout.estimates[..]) {
        (Some(rolled), _) => rolled,
        (None, [(_, estimate)]) => {
            CubeAdvice { no_double: estimate.equity, chances: estimate.chances, ..cube }
        }
        _ => cube,
    };
    add_cube_advice(ui, &cube, &evaluation.game);
    let best_action = describe_best_action(&Advice::Cube(cube), &evaluation.game);
    ui.add_colored_text(
        TextStyle::Body,
        format_sentence(format!("best: {best_action}")),
        ui.theme[theme::HINT],
    );
    for (index, estimate) in &rollout.estimates {
        let label = if *index == 0 { "No double" } else { "Double, take" };
        ui.add_text(TextStyle::Caption, format!("{label}: {}", format_interval(estimate)));
    }
}

fn add_rollout_controls(
    ui: &mut Ui,
    evaluation: &mut Evaluation,
    trial_count: &mut u32,
    progress: f32,
    waker: &EventLoopWaker,
) {
    if evaluation.is_rolling_out() {
        ui.add_container(
            Node {
                height: px(30),
                flex_shrink: 0.0,
                justify_content: JustifyContent::Center,
                ..column(0.0)
            },
            |ui| {
                add_progress_bar(ui, progress);
            },
        );
    } else {
        add_option_row(ui, "Trials", trial_count, TRIAL_COUNTS);
    }
    let (label, is_enabled) = match &evaluation.advice {
        _ if evaluation.is_rolling_out() => ("Stop the rollout", true),
        Some(Advice::Plays(plays)) => (
            "Roll out the ticked plays",
            evaluation.marked_indices.range(..plays.len()).next().is_some(),
        ),
        advice => ("Roll out", advice.is_some()),
    };
    if ui.add_button(Button::new(label).with_id("rollout").enabled(is_enabled)) {
        if evaluation.is_rolling_out() {
            evaluation.cancel_rollout();
        } else {
            evaluation.start_rollout(*trial_count, waker);
        }
        ui.request_redraw();
    }
}
