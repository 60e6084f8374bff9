//! A chart of one metric over the most recent games.

use bevy::prelude::*;
use jiff::Timestamp;
use parlour_ui::{
    TextStyle, Ui,
    layout::{NodeExt, column, fixed_height, row},
    paint::Painter,
    theme,
};

use super::metric::Metric;
use crate::{
    session::SortOrder,
    text_format::{format_count, format_date},
};

const PLOT_HEIGHT: f32 = 84.0;
const FONT_SIZE: f32 = 12.0;
const POINT_RADIUS: f32 = 3.0;
/// The number of games in the moving average.
const AVERAGE_WINDOW: usize = 5;

/// Adds a card that plots `points` in the order played, if there are at least two.
pub fn add_chart(ui: &mut Ui, metric: Metric, points: &[(Timestamp, f64)]) {
    let [(first_time, _), .., (last_time, _)] = points else { return };
    let values: Vec<_> = points.iter().map(|(_, value)| *value).collect();
    let dates = match [first_time, last_time].map(|time| format_date(*time)) {
        [first, last] if first == last => last,
        [first, last] => format!("{first} to {last}"),
    };
    let node = Node { padding: UiRect::axes(px(16), px(12)), ..column(6.0) };
    ui.add_card(node, |ui| {
        ui.add_container(row(12.0), |ui| {
            let games = format_count(values.len() as u64, "game");
            ui.add_container(row(0.0).fill_remaining(), |ui| {
                ui.add_text(TextStyle::Strong, format!("{} in {games}", metric.get_label()));
            });
            ui.add_text(TextStyle::Caption, format!("{dates} · line: average of {AVERAGE_WINDOW}"));
        });
        ui.add_canvas(fixed_height(PLOT_HEIGHT), |painter| draw_plot(painter, metric, &values));
    });
}

fn draw_plot(painter: &mut Painter, metric: Metric, values: &[f64]) {
    let min = values.iter().copied().fold(f64::INFINITY, f64::min);
    let max = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    let labels = [min, max].map(|value| (value, metric.format_value(value)));
    let label_widths =
        labels.each_ref().map(|(_, text)| painter.measure_text_width(text, FONT_SIZE));
    let mut plot = painter.bounds().inflate(-8.0);
    let label_right = label_widths[0].max(label_widths[1]);
    plot.min.x += label_right + 8.0;
    let get_position = |index: usize, value: f64| {
        let height_fraction = if max > min { (value - min) / (max - min) } else { 0.5 };
        let fraction = vec2(index as f32 / (values.len() - 1) as f32, 1.0 - height_fraction as f32);
        plot.min + plot.size() * fraction
    };

    let (accent, muted) = (painter.theme[theme::ACCENT], painter.theme.get_muted_color());
    for ((value, text), width) in labels.iter().zip(label_widths) {
        let y = get_position(0, *value).y;
        let grid_color = painter.theme.get_neutral_color(0.18);
        painter.draw_line(vec2(plot.min.x, y), vec2(plot.max.x, y), 1.0, grid_color);
        painter.draw_text(text, vec2(label_right - width / 2.0, y), FONT_SIZE, muted);
    }
    for (index, value) in values.iter().enumerate() {
        painter.fill_circle(get_position(index, *value), POINT_RADIUS, muted);
    }
    let averages = compute_moving_averages(values);
    for (index, pair) in averages.windows(2).enumerate() {
        painter.draw_line(
            get_position(index, pair[0]),
            get_position(index + 1, pair[1]),
            2.0,
            accent,
        );
    }
    let best = if metric.get_order() == SortOrder::HighestFirst { max } else { min };
    if let Some(index) = values.iter().position(|value| *value == best) {
        painter.stroke_circle(get_position(index, best), 2.4 * POINT_RADIUS, 2.0, accent);
    }
}

/// Returns the mean of each value and of up to `AVERAGE_WINDOW - 1` values before it.
fn compute_moving_averages(values: &[f64]) -> Vec<f64> {
    let compute_mean = |end: usize| {
        let window = &values[end.saturating_sub(AVERAGE_WINDOW)..end];
        window.iter().sum::<f64>() / window.len() as f64
    };
    (1..=values.len()).map(compute_mean).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_moving_average_covers_at_most_five_values() {
        let averages = compute_moving_averages(&[2.0, 4.0, 6.0, 8.0, 10.0, 12.0]);
        assert_eq!(averages, [2.0, 3.0, 4.0, 5.0, 6.0, 8.0]);
    }
}
