//! The winning chances through a match: each player's colour fills that player's fraction.

use backgammon_core::ai::Severity;
use bevy::prelude::*;
use game_core::Seat;
use parlour_ui::{SurfaceInput, TextStyle, Ui, layout::fixed_height, paint::Painter, theme};

use super::{MatchReview, Report, move_list::get_severity_color};
use crate::games::backgammon::{
    BoardLayout,
    study::{list::find_key_target, scene::add_progress_bar},
};

const SURFACE: &str = "winning chances";
/// A click within this distance of an error's mark selects that error.
const SNAP_DISTANCE: f32 = 5.0;

impl Report {
    /// Iterates over the cursors and severities of the mistakes and blunders.
    pub fn iter_mistakes(&self) -> impl Iterator<Item = (usize, Seat, Severity)> {
        self.assessments.iter().enumerate().filter_map(|(cursor, assessment)| {
            let severity = assessment
                .as_ref()?
                .decision?
                .severity()
                .filter(|&severity| severity >= Severity::Mistake)?;
            Some((cursor, assessment.as_ref()?.seat, severity))
        })
    }

    fn get_win_chance(&self, seat: Seat, cursor: usize) -> f32 {
        let chance =
            self.win_chances.get(cursor).or(self.win_chances.last()).copied().unwrap_or(0.5);
        if seat == Seat::First { chance } else { 1.0 - chance }
    }
}

pub fn add_graph(ui: &mut Ui, review: &mut MatchReview, layout: BoardLayout) {
    let node = Node { flex_shrink: 0.0, ..fixed_height((0.17 * ui.window_size.y).min(170.0)) };
    if let Some(fraction) = review.get_progress() {
        let node = Node {
            flex_direction: FlexDirection::Column,
            justify_content: JustifyContent::Center,
            row_gap: px(8),
            ..node
        };
        return ui.add_container(node, |ui| {
            ui.add_text(TextStyle::Body, format!("Analysing… {:.0}%", 100.0 * fraction));
            add_progress_bar(ui, fraction);
        });
    }
    let cursors_per_unit =
        review.file.events().len() as f32 / ui.get_surface_size(SURFACE).x.max(1.0);
    for input in ui.get_surface_input(SURFACE) {
        match input {
            SurfaceInput::Pressed(position, MouseButton::Left) => {
                let clicked = (position.x * cursors_per_unit).round() as usize;
                let mistake = review
                    .report
                    .iter_mistakes()
                    .map(|mistake| mistake.0)
                    .min_by_key(|cursor| cursor.abs_diff(clicked));
                let snapped = mistake.filter(|cursor| {
                    cursor.abs_diff(clicked) as f32 <= SNAP_DISTANCE * cursors_per_unit
                });
                let nearest_row = review
                    .rows
                    .iter()
                    .map(|row| row.cursor)
                    .min_by_key(|cursor| cursor.abs_diff(clicked));
                review.history.seek(snapped.or(nearest_row).unwrap_or(clicked));
            }
            SurfaceInput::KeyPressed(press) => {
                let target =
                    find_key_target(&press.key, review.find_selected_row(), review.rows.len(), 10);
                target.into_iter().for_each(|index| review.select_row(index));
            }
            _ => {}
        }
    }

    let (report, cursor) = (&review.report, review.cursor());
    let prize = if review.file.setup().options.is_money() { "game" } else { "match" };
    let percentage = 100.0 * report.get_win_chance(layout.near_seat, cursor);
    let caption =
        format!("{}: {percentage:.0}% to win the {prize}", review.file.names[layout.near_seat]);
    let is_focused = ui.is_surface_focus_visible(SURFACE);
    ui.add_surface(SURFACE, &format!("Winning chances. {caption}."), node, |painter| {
        draw_graph(painter, report, layout, cursor);
        let (width, color) = if is_focused {
            (2.0, painter.theme[theme::TEXT])
        } else {
            (1.0, painter.theme.get_neutral_color(0.25))
        };
        painter.stroke_rect(painter.bounds(), 0.0, width, color);
    });
    ui.add_text(TextStyle::Caption, caption);
}

fn draw_graph(painter: &mut Painter, report: &Report, layout: BoardLayout, cursor: usize) {
    let (size, event_count) = (painter.bounds().size(), report.assessments.len().max(1) as f32);
    let get_position = |cursor: usize| {
        size * vec2(
            cursor as f32 / event_count,
            1.0 - report.get_win_chance(layout.near_seat, cursor),
        )
    };
    let get_column = |x: f32, width: f32| Rect::new(x - width / 2.0, 0.0, x + width / 2.0, size.y);
    let [near_color, far_color] = [layout.near_seat, layout.near_seat.other()]
        .map(|seat| layout.get_color(painter.theme, seat));

    painter.fill_rect(painter.bounds(), 0.0, far_color);
    let pixel = painter.pixel_size();
    for x in (0..(size.x / pixel).ceil() as u32).map(|column| column as f32 * pixel) {
        let exact_cursor = x / size.x * event_count;
        let top = get_position(exact_cursor as usize)
            .y
            .lerp(get_position(exact_cursor as usize + 1).y, exact_cursor.fract());
        painter.fill_rect(
            Rect::new(x - pixel / 2.0, top, x + 1.5 * pixel, size.y),
            0.0,
            near_color,
        );
    }
    let grid_color = theme::mix_colors(near_color, far_color, 0.5);
    painter.fill_rect(
        Rect::new(0.0, size.y / 2.0 - 0.5, size.x, size.y / 2.0 + 0.5),
        0.0,
        grid_color,
    );
    // Marks that would overlap are thinned out.
    let get_stride =
        |count: usize, spacing: f32| (count as f32 * spacing / size.x).ceil().max(1.0) as usize;
    for &start in report.game_starts.iter().step_by(get_stride(report.game_starts.len(), 6.0)) {
        painter.fill_rect(get_column(get_position(start).x, 1.0), 0.0, grid_color);
    }
    for (cursor, _, severity) in
        report.iter_mistakes().step_by(get_stride(report.iter_mistakes().count(), 1.0))
    {
        let radius = if severity == Severity::Blunder { 4.0 } else { 2.5 };
        painter.fill_circle(get_position(cursor), radius + 1.0, Color::BLACK);
        painter.fill_circle(
            get_position(cursor),
            radius,
            get_severity_color(painter.theme, severity),
        );
    }
    let x = get_position(cursor).x.clamp(2.0, size.x.max(4.0) - 2.0);
    painter.fill_rect(get_column(x, 4.0), 0.0, Color::BLACK.with_alpha(0.7));
    painter.fill_rect(get_column(x, 2.0), 0.0, painter.theme[theme::ACCENT]);
}
