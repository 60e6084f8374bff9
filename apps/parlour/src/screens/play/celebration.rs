//! Confetti and a banner for a result that beats the previous best.

use std::f32::consts::TAU;

use bevy::prelude::*;
use game_core::Seed;
use parlour_storage::{GameResult, Ranking};
use parlour_ui::{
    LayerDepth, TextStyle, Ui,
    layout::{NodeExt, column, row},
    paint::Painter,
    theme,
};
use rand::RngExt;

use crate::{
    session::{Game, Session},
    text_format::{format_count, format_precise_duration},
};

const DURATION_SECONDS: f32 = 3.0;
/// Below the toolbar and a notification, in UI units.
const BANNER_TOP: f32 = 110.0;
const PARTICLE_COUNT: usize = 90;

/// The end time of the celebrated result, and the seconds since it was announced.
#[derive(Default)]
pub(super) struct Celebration(Option<(jiff::Timestamp, f32)>);

pub(super) fn show_celebration<G: Game>(
    mut ui: ResMut<Ui>,
    mut celebration: Local<Celebration>,
    session: Res<Session<G>>,
    time: Res<Time<Real>>,
) {
    let Some(ending) = session.ending().filter(|ending| ending.rank == Some(0)) else { return };
    let Some(previous) = session.best_result() else { return };
    celebration.0.take_if(|(end_time, _)| *end_time != ending.result.ended);
    let (_, start_seconds) =
        celebration.0.get_or_insert((ending.result.ended, time.elapsed_secs()));
    let progress = (time.elapsed_secs() - *start_seconds) / DURATION_SECONDS;
    if progress >= 1.0 {
        return;
    }
    let has_confetti = !ui.reduced_motion;
    match has_confetti {
        true => ui.request_redraw(),
        false => ui.request_redraw_after((1.0 - progress) * DURATION_SECONDS),
    }
    let margin = describe_margin(&ending.result, previous, G::INFO.ranking);
    let page = Node {
        align_items: AlignItems::Center,
        padding: UiRect::top(px(BANNER_TOP)),
        ..column(0.0).fill_remaining()
    };
    ui.add_layer(LayerDepth::Notifications, "celebration", |ui| {
        ui.add_passthrough_container(page, |ui| {
            if has_confetti {
                ui.add_canvas(Node::default().cover_parent(), |painter| {
                    draw_confetti(painter, progress)
                });
            }
            let accent = ui.theme[theme::ACCENT];
            let banner = Node { padding: UiRect::axes(px(20), px(8)), ..row(12.0) };
            ui.add_panel(banner, ui.theme[theme::PANEL], accent, |ui| {
                ui.add_icon("trophy", 26.0, accent);
                ui.add_colored_text(TextStyle::Title, "New record", accent);
                ui.add_text(TextStyle::Body, margin);
            });
        });
    });
}

fn describe_margin(result: &GameResult, previous: &GameResult, ranking: Ranking) -> String {
    if ranking == Ranking::FastestWin {
        return format!("The best time was {}", format_precise_duration(previous.millis));
    }
    let margin = result.score.unwrap_or(0).saturating_sub(previous.score.unwrap_or(0));
    format!("{} above the previous best", format_count(margin, "point"))
}

/// Draws the falling particles at `progress`, from 0 to 1.
fn draw_confetti(painter: &mut Painter, progress: f32) {
    let size = painter.bounds().size();
    let colors = [theme::ACCENT, theme::HIGHLIGHT, theme::HINT, theme::WARNING];
    let opacity = (4.0 * (1.0 - progress)).min(1.0);
    // A fixed seed gives each particle the same parameters in every frame.
    let mut rng = Seed(0).rng();
    for index in 0..PARTICLE_COUNT {
        let [x, delay, speed, phase]: [f32; 4] = std::array::from_fn(|_| rng.random());
        let angle = TAU * (phase + (1.0 + 2.0 * speed) * progress);
        let y = (0.9 + 0.7 * speed) * progress - 0.4 * delay - 0.02;
        let center = size * vec2(x, y) + Vec2::X * 18.0 * angle.sin();
        let half_length = Vec2::from_angle(angle) * (2.0 + 4.0 * (2.0 * angle).cos().abs());
        let color = painter.theme[colors[index % colors.len()]].with_alpha(opacity);
        painter.draw_line(center - half_length, center + half_length, 5.0, color);
    }
}
