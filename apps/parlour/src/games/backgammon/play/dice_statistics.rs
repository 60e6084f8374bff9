//! The dialog that compares the rolls so far with the expectation for fair dice.

use backgammon_core::{Dice, Tally};
use bevy::prelude::*;
use game_core::Seat;
use parlour_ui::{
    LayerDepth, TextStyle, Ui,
    layout::fixed_height,
    paint::Painter,
    theme::{self, mix_colors},
};

use crate::{
    games::backgammon::{Backgammon, board::art},
    session::Session,
};

const CELL_SIZE: Vec2 = vec2(1.75, 1.0);

/// Shows the rolls of `seat_filter`, or of both seats. Returns whether the dialog was closed.
pub(super) fn add_dialog(
    ui: &mut Ui,
    seat_filter: &mut Option<Seat>,
    session: &Session<Backgammon>,
) -> bool {
    ui.add_dialog(LayerDepth::Dialog, "The dice so far", 520.0, |ui| {
        let [first, second] = Seat::BOTH.map(|seat| (Some(seat), session.get_name(seat)));
        ui.add_radio_group("", seat_filter, &[(None, "Both"), first, second]);
        let seats = Seat::BOTH.into_iter().filter(|seat| seat_filter.unwrap_or(*seat) == *seat);
        let tally: Tally = seats.map(|seat| *session.view().roll_tally(seat)).sum();
        ui.add_scroll_area(default(), 6.0, |ui| add_statistics(ui, &tally));
    })
}

fn add_statistics(ui: &mut Ui, tally: &Tally) {
    ui.add_canvas(fixed_height(262.0), |painter| {
        painter.with_fitted_size(vec2(1.0 + 6.0 * CELL_SIZE.x, 7.0), |painter| {
            draw_grid(painter, tally)
        });
    });
    let format_sums = |measure: fn(Dice) -> u8| {
        format!("{}  (expected {:.1})", tally.sum_observed(measure), tally.sum_expected(measure))
    };
    ui.add_labeled_value("Rolls", tally.roll_count());
    ui.add_labeled_value("Doubles", format_sums(|dice| dice.is_double().into()));
    ui.add_labeled_value("Pips", format_sums(|dice| dice.step_distances().sum()));
    let note = "Each count has the average for fair dice beside it. Opening rolls are left out, \
                as they cannot be doubles.";
    ui.add_text(TextStyle::Caption, note);
}

fn draw_grid(painter: &mut Painter, tally: &Tally) {
    let get_cell_center =
        |high: u8, low: u8| vec2(1.0 + (f32::from(low) - 0.5) * CELL_SIZE.x, f32::from(high) - 0.5);
    for face in 1..=6 {
        for position in [vec2(0.5, get_cell_center(face, 1).y), get_cell_center(7, face)] {
            art::draw_die(
                painter,
                position,
                0.68,
                art::get_face_rotation(face),
                painter.theme[art::LIGHT],
            );
        }
    }
    for roll in Dice::ALL {
        let is_roll = |dice| u8::from(dice == roll);
        let (observed, expected) = (tally.sum_observed(is_roll), tally.sum_expected(is_roll));
        let position = get_cell_center(roll.high(), roll.low());
        let intensity = (observed as f64 / (2.0 * expected).max(2.0)).min(1.0) as f32;
        painter.fill_rect(
            Rect::from_center_size(position, CELL_SIZE - 0.1),
            0.16,
            mix_colors(
                painter.theme.get_neutral_color(0.06),
                painter.theme[theme::ACCENT],
                0.25 * intensity,
            ),
        );
        painter.draw_text(
            &observed.to_string(),
            position - Vec2::X * 0.38,
            0.46,
            painter.theme[theme::TEXT],
        );
        painter.draw_text(
            &format!("{expected:.*}", usize::from(expected < 100.0)),
            position + vec2(0.4, 0.04),
            0.33,
            painter.theme.get_neutral_color(0.75),
        );
    }
}
