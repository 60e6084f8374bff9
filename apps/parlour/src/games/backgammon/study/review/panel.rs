//! The columns beside the review's board: ratings, the move list and the verdict.

use backgammon_core::{
    Event,
    ai::{DecisionKind, ErrorTotal, Grade, Performance},
};
use bevy::prelude::*;
use game_core::{BySeat, Rules, Seat};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, row},
    theme,
};

use super::{
    MatchReview,
    move_list::{RowFilter, add_move_list, get_severity_color},
};
use crate::{
    games::backgammon::{
        BoardLayout,
        advice::{PlayList, add_advice, format_equity, get_severity_name},
        board::art,
        descriptions::get_double_verb,
    },
    text_format::{capitalize_first, format_count},
};

/// A smaller loss is shown as none.
const MIN_VISIBLE_LOSS: f32 = 0.0005;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    #[default]
    Moves,
    Ratings,
}

pub fn add_panel(ui: &mut Ui, review: &mut MatchReview, layout: BoardLayout, is_wide: bool) {
    let create_card = || column(8.0).fill_remaining().with_padding(12.0);
    if is_wide {
        return ui.add_container(row(8.0).fill_remaining().stretch_children(), |ui| {
            ui.add_card(create_card(), |ui| add_moves(ui, review, layout));
            ui.add_card(create_card(), |ui| {
                ui.add_container(Node { height: px(236), flex_shrink: 0.0, ..column(0.0) }, |ui| {
                    add_verdict(ui, review)
                });
                add_ratings(ui, review, layout);
            });
        });
    }
    ui.add_card(create_card(), |ui| {
        let ratings_label = match review.get_progress() {
            None => format!(
                "PR {:.1} · {:.1}",
                review.report.performance.first.pr(),
                review.report.performance.second.pr()
            ),
            Some(_) => "PR".into(),
        };
        ui.add_radio_group(
            "",
            &mut review.tab,
            &[(Tab::Moves, "Moves"), (Tab::Ratings, &ratings_label)],
        );
        if review.tab == Tab::Ratings {
            return add_ratings(ui, review, layout);
        }
        add_moves(ui, review, layout);
        ui.add_container(Node { height: px(190), flex_shrink: 0.0, ..column(0.0) }, |ui| {
            add_verdict(ui, review)
        });
    });
}

fn add_moves(ui: &mut Ui, review: &mut MatchReview, layout: BoardLayout) {
    let previous_filter = review.filter;
    ui.add_container(Node { flex_shrink: 0.0, ..row(4.0) }, |ui| {
        let node = Node { height: px(30), ..row(4.0).fill_remaining().center_children() };
        let seats = [layout.near_seat, layout.near_seat.other()];
        for filter in [RowFilter::AllMoves, RowFilter::Errors(None)]
            .into_iter()
            .chain(seats.map(|seat| RowFilter::Errors(Some(seat))))
        {
            let label = match filter {
                RowFilter::AllMoves => "All moves".into(),
                RowFilter::Errors(None) => "All errors".into(),
                RowFilter::Errors(Some(seat)) => format!("Errors by {}", review.file.names[seat]),
            };
            let button =
                Button::new(&label).selected(review.filter == filter).with_node(node.clone());
            let is_chosen = ui.add_custom_button(button, |ui, color| {
                if let RowFilter::Errors(Some(seat)) = filter {
                    art::add_seat_marker(ui, layout, seat, 13.0);
                }
                ui.add_colored_text(
                    TextStyle::Caption,
                    if filter == RowFilter::AllMoves { "All" } else { "Errors" },
                    color,
                );
            });
            review.filter = if is_chosen { filter } else { review.filter };
        }
    });
    if review.filter != previous_filter {
        review.update_rows();
    }
    add_move_list(ui, review, layout);
    if review.get_progress().is_none() {
        add_mistake_stepper(ui, review);
    }
}

/// Steps through the mistakes and blunders that pass the filter.
fn add_mistake_stepper(ui: &mut Ui, review: &mut MatchReview) {
    let passes_filter = |seat| !matches!(review.filter, RowFilter::Errors(Some(filter_seat)) if filter_seat != seat);
    let cursors: Vec<_> = review
        .report
        .iter_mistakes()
        .filter(|mistake| passes_filter(mistake.1))
        .map(|mistake| mistake.0)
        .collect();
    let earlier_count = cursors.partition_point(|&cursor| cursor < review.cursor());
    let next_index = cursors.partition_point(|&cursor| cursor <= review.cursor());
    let label = match cursors.len() {
        0 => "No mistakes".into(),
        count if next_index > earlier_count => format!("Mistake {next_index} of {count}"),
        count => format_count(count as u64, "mistake"),
    };
    // The buttons wrap around, so that they never lose the keyboard focus.
    let mut add_step_button = |ui: &mut Ui, icon, label, index: usize| {
        if ui.add_button(Button::from_icon(icon, label).flat(false).enabled(!cursors.is_empty())) {
            review.history.seek(cursors[index % cursors.len()]);
        }
    };
    ui.add_container(Node { flex_shrink: 0.0, ..row(4.0) }, |ui| {
        add_step_button(
            ui,
            "previous",
            "Previous mistake",
            (earlier_count + cursors.len()).saturating_sub(1),
        );
        ui.add_container(row(0.0).fill_remaining().center_children(), |ui| {
            ui.add_text(TextStyle::Caption, label)
        });
        add_step_button(ui, "next", "Next mistake", next_index);
    });
}

fn add_verdict(ui: &mut Ui, review: &mut MatchReview) {
    let (before, Some(event)) = (review.history.state().clone(), review.get_event().cloned())
    else {
        return;
    };
    let mut after = before.clone();
    after.apply(&event).expect("the file has validated its events");
    let assessment = review.report.get_assessment(review.cursor()).copied();
    let name = &review.file.names[assessment
        .map(|assessment| assessment.seat)
        .or(before.status().turn())
        .unwrap_or(Seat::First)];
    ui.add_scroll_area(Node::default().fill_remaining(), 4.0, |ui| {
        match (assessment.and_then(|assessment| assessment.decision), &event) {
            (Some(decision), _) => {
                let subject = describe_choice(decision.kind, get_double_verb(before.now()));
                let (verdict, color) = match decision.severity() {
                    Some(severity) => {
                        (get_severity_name(severity), get_severity_color(&ui.theme, severity))
                    }
                    None if decision.loss < MIN_VISIBLE_LOSS => ("Best", ui.theme[theme::TEXT]),
                    None => ("Reasonable", ui.theme[theme::TEXT]),
                };
                let loss = if decision.loss < MIN_VISIBLE_LOSS {
                    String::new()
                } else {
                    format!(", {}", format_equity(-decision.loss, 3))
                };
                ui.add_colored_text(
                    TextStyle::Body,
                    format!("{name}: {}{subject}{loss}", verdict.to_lowercase()),
                    color,
                );
            }
            (None, Event::MovedIllegally(_)) => {
                ui.add_colored_text(
                    TextStyle::Body,
                    format!("{name}: an illegal play, which stood"),
                    ui.theme[theme::WARNING],
                );
            }
            (None, Event::Moved(_)) if assessment.is_some() => {
                ui.add_text(TextStyle::Body, format!("{name}: no choice"))
            }
            _ => {}
        }
        if let Some(advice) =
            review.advice.as_ref().filter(|_| review.advice_cursor == Some(review.history.cursor()))
        {
            let played = before.now().phase.on_roll().map(|seat| after.position(seat.other()));
            let game = if matches!(event, Event::Resigned(_)) { &after } else { &before };
            add_advice(
                ui,
                advice,
                game,
                PlayList { max_count: 3, played, selected_index: &mut review.selected_play_index },
            );
        }
    });
}

fn describe_choice(kind: DecisionKind, double_verb: &str) -> String {
    match kind {
        DecisionKind::Play => String::new(),
        DecisionKind::NoDouble => format!(" not to {double_verb}"),
        DecisionKind::Double => format!(" to {double_verb}"),
        DecisionKind::Take => " to take".into(),
        DecisionKind::Drop => " to drop".into(),
        DecisionKind::Beaver => " to beaver".into(),
        DecisionKind::Raccoon => " to raccoon".into(),
        DecisionKind::Resign => " to resign".into(),
        DecisionKind::AcceptResignation => " to accept".into(),
        DecisionKind::RejectResignation => " to play on".into(),
    }
}

fn add_ratings(ui: &mut Ui, review: &MatchReview, layout: BoardLayout) {
    if review.get_progress().is_some() {
        return;
    }
    let seats = [layout.near_seat, layout.near_seat.other()];
    ui.add_scroll_area(Node::default().fill_remaining(), 6.0, |ui| {
        for seat in seats {
            let pr = review.report.performance[seat].pr();
            ui.add_container(Node { flex_shrink: 0.0, ..row(8.0) }, |ui| {
                art::add_seat_marker(ui, layout, seat, 22.0);
                ui.add_container(
                    Node { overflow: Overflow::clip_x(), ..column(0.0).fill_remaining() },
                    |ui| {
                        ui.add_text(TextStyle::Body, &review.file.names[seat]);
                        ui.add_text(
                            TextStyle::Caption,
                            capitalize_first(&Grade::from_pr(pr).to_string()),
                        );
                    },
                );
                ui.add_container(row(0.0), |ui| {
                    ui.add_text(TextStyle::Strong, format!("PR {pr:.1}"))
                });
            });
        }
        add_table_row(
            ui,
            |_| {},
            ["PR", "Checker", "Cube", "Luck"].map(String::from),
            TextStyle::Caption,
        );
        add_rating_rows(ui, "Match", review.report.performance, layout);
        // A long session lists the games around the current one.
        let first_index = (review.history.state().game_number() as usize).saturating_sub(15);
        for (index, performance) in
            review.report.game_performances.iter().enumerate().skip(first_index).take(30)
        {
            add_rating_rows(ui, &format!("Game {}", index + 1), *performance, layout);
        }
    });
}

fn add_rating_rows(
    ui: &mut Ui,
    title: &str,
    performances: BySeat<Performance>,
    layout: BoardLayout,
) {
    let format_pr = |total: ErrorTotal| {
        if total.decision_count == 0 { "–".into() } else { format!("{:.1}", total.pr()) }
    };
    ui.add_container(Node { flex_shrink: 0.0, ..column(1.0) }, |ui| {
        ui.add_colored_text(TextStyle::Caption, title, ui.theme[theme::ACCENT]);
        for seat in [layout.near_seat, layout.near_seat.other()] {
            let performance = performances[seat];
            let cells = [
                format_pr(performance.overall()),
                format_pr(performance.checker()),
                format_pr(performance.cube),
                format_equity(performance.luck, 2),
            ];
            add_table_row(
                ui,
                |ui| art::add_seat_marker(ui, layout, seat, 14.0),
                cells,
                TextStyle::Body,
            );
        }
    });
}

fn add_table_row(
    ui: &mut Ui,
    add_marker: impl FnOnce(&mut Ui),
    cells: [String; 4],
    style: TextStyle,
) {
    ui.add_container(Node { flex_shrink: 0.0, ..row(0.0) }, |ui| {
        ui.add_container(row(0.0).with_width(16.0), add_marker);
        for cell in cells {
            ui.add_container(
                Node { justify_content: JustifyContent::End, ..row(0.0).fill_remaining() },
                |ui| ui.add_text(style, cell),
            );
        }
    });
}
