//! The clickable list of a match's moves, marked and coloured by their errors.

use backgammon_core::{
    Event,
    ai::{Decision, Severity},
};
use bevy::prelude::*;
use game_core::Seat;
use parlour_ui::{
    Ui,
    paint::Painter,
    theme::{self, Theme, mix_colors},
};

use super::MatchReview;
use crate::games::backgammon::{
    BoardLayout,
    advice::format_equity,
    board::art,
    descriptions::{describe_event, get_double_verb},
    study::list::{List, ListAction, draw_cell, get_cell},
};

#[derive(Clone, Copy, PartialEq)]
pub enum RowFilter {
    AllMoves,
    /// The errors of this seat, or of both.
    Errors(Option<Seat>),
}

pub struct MoveRow {
    pub cursor: usize,
    /// `None` for the heading of a game.
    pub seat: Option<Seat>,
    pub text: String,
    decision: Option<Decision>,
    is_illegal: bool,
}

impl MoveRow {
    pub fn severity(&self) -> Option<Severity> {
        self.decision?.severity()
    }
}

pub fn get_severity_color(theme: &Theme, severity: Severity) -> Color {
    match severity {
        Severity::Doubtful => theme[theme::HINT],
        Severity::Mistake => theme[theme::ACCENT],
        Severity::Blunder => mix_colors(theme[theme::WARNING], Color::srgb(1.0, 0.25, 0.2), 0.35),
    }
}

impl MatchReview {
    pub(super) fn update_rows(&mut self) {
        self.rows.clear();
        let mut game_number = 0;
        for (cursor, (before, event)) in self.file.transitions().enumerate() {
            if std::mem::replace(&mut game_number, before.game_number()) != before.game_number() {
                let score = before.now().score;
                let text = format!("Game {game_number} · {}–{}", score.first, score.second);
                self.rows.push(MoveRow {
                    cursor,
                    seat: None,
                    text,
                    decision: None,
                    is_illegal: false,
                });
            }
            let assessment = self.report.get_assessment(cursor);
            let decision = assessment.and_then(|assessment| assessment.decision);
            let is_error = decision.is_some_and(|decision| decision.severity().is_some());
            // A roll is listed only if it should have been a cube action.
            let missed_action =
                assessment.filter(|_| is_error).map(|assessment| match before.now().is_beavered {
                    true => (assessment.seat, "Takes".into()),
                    false => (assessment.seat, format!("No {}", get_double_verb(before.now()))),
                });
            let Some((seat, text)) = describe_event(&before, event).or(missed_action) else {
                continue;
            };
            let is_illegal = matches!(event, Event::MovedIllegally(_));
            let is_listed = match self.filter {
                RowFilter::AllMoves => true,
                RowFilter::Errors(filter_seat) => {
                    (is_error || is_illegal) && filter_seat.unwrap_or(seat) == seat
                }
            };
            if is_listed {
                self.rows.push(MoveRow { cursor, seat: Some(seat), text, decision, is_illegal });
            }
        }
    }

    /// Returns the last row at or before the cursor.
    pub(super) fn find_selected_row(&self) -> Option<usize> {
        self.rows.partition_point(|row| row.cursor <= self.cursor()).checked_sub(1)
    }

    pub(super) fn select_row(&mut self, index: usize) {
        // A heading and the first move of its game can share a cursor, which selects the move.
        let shares_cursor =
            self.find_selected_row() == Some(index + 1) && self.rows[index].cursor == self.cursor();
        self.history.seek(self.rows[index.saturating_sub(shares_cursor.into())].cursor);
    }

    pub(super) fn describe_selected_row(&self) -> String {
        match self.find_selected_row().map(|index| &self.rows[index]) {
            Some(MoveRow { seat: Some(seat), text, .. }) => {
                format!("{}, {text}", self.file.names[*seat])
            }
            Some(heading) => heading.text.clone(),
            None => String::new(),
        }
    }
}

pub fn add_move_list(ui: &mut Ui, review: &mut MatchReview, layout: BoardLayout) {
    let accessible_label = &format!("Moves. {}", review.describe_selected_row());
    let list = List {
        name: "review moves",
        accessible_label,
        row_count: review.rows.len(),
        selected_index: review.find_selected_row(),
    };
    let action = list.add_to(ui, &mut review.list_state, |painter, index, rect| {
        draw_row(painter, &review.rows[index], layout, rect)
    });
    if let Some(ListAction::Select(index) | ListAction::Activate(index)) = action {
        review.select_row(index);
    }
}

fn draw_row(painter: &mut Painter, row: &MoveRow, layout: BoardLayout, rect: Rect) {
    let Some(seat) = row.seat else {
        let y = rect.max.y - 1.0;
        painter.draw_line(
            vec2(rect.min.x, y),
            vec2(rect.max.x, y),
            1.0,
            painter.theme.get_neutral_color(0.2),
        );
        return draw_cell(painter, &row.text, rect, Justify::Left, painter.theme.get_muted_color());
    };
    art::draw_seat_marker(painter, layout, seat, vec2(rect.min.x + 7.0, rect.center().y), 7.0);
    let (color, annotation) = match row.severity().zip(row.decision) {
        Some((severity, decision)) => {
            let mark = match severity {
                Severity::Doubtful => "?!",
                Severity::Mistake => "?",
                Severity::Blunder => "??",
            };
            (
                get_severity_color(painter.theme, severity),
                format!("{mark} {}", format_equity(-decision.loss, 3)),
            )
        }
        None => (
            painter.theme[if row.is_illegal { theme::WARNING } else { theme::TEXT }],
            String::new(),
        ),
    };
    let text_end = if annotation.is_empty() { 0.0 } else { -70.0 };
    draw_cell(painter, &row.text, get_cell(rect, 20.0, text_end), Justify::Left, color);
    draw_cell(painter, &annotation, get_cell(rect, -76.0, 0.0), Justify::Right, color);
}
