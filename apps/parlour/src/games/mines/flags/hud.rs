//! The panel of Flags: the players, whose turn it is, and each one's progress.

use bevy::prelude::*;
use game_core::{BySeat, Outcome, Seat, Status};
use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, column, fixed_height, fixed_size, row},
    paint::Painter,
    theme::{self, mix_colors},
};

use super::{Flags, get_color_name, input::Bomb};
use crate::{
    games::mines::board::{Board, art},
    screens::Hud,
    session::{AnimationStatus, GameContext, GameSystems, GameUpdate, Session, SessionState},
};

/// The exponential decay rate of the distance to the true value, per second.
const DECAY_RATE: f32 = 14.0;
/// Up to this target score, the progress bar has one segment for each mine.
const MAX_SEGMENT_COUNT: usize = 32;

/// The displayed values, which ease towards those of the view.
#[derive(Resource, Default)]
pub(super) struct Scoreboard {
    scores: BySeat<f32>,
    /// 1 for the seat that is to move or has won, and 0 for the other.
    pub emphasis: BySeat<f32>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Flags>()), |mut commands: Commands| {
        commands.insert_resource(Scoreboard::default());
    })
    .add_systems(
        GameUpdate::for_game::<Flags>(),
        (ease_scoreboard.in_set(GameSystems::Animate), show_panel.in_set(GameSystems::Present)),
    );
}

fn ease_scoreboard(mut context: GameContext<Flags>, mut scoreboard: ResMut<Scoreboard>) {
    let Scoreboard { scores, emphasis } = &mut *scoreboard;
    for seat in Seat::BOTH {
        let view = context.view();
        let is_active =
            [Status::Turn(seat), Status::Over(Outcome::Won(seat))].contains(&context.status());
        for (value, target) in
            [(&mut scores[seat], view.scores[seat] as f32), (&mut emphasis[seat], is_active.into())]
        {
            value.smooth_nudge(&target, DECAY_RATE, context.delta_seconds());
            if (*value - target).abs() < 0.02 {
                *value = target;
            } else {
                context.report_animation(AnimationStatus::NonBlocking);
            }
        }
    }
}

fn show_panel(
    mut context: GameContext<Flags>,
    mut hud: Hud,
    mut board: Single<Board>,
    mut bomb: ResMut<Bomb>,
    scoreboard: Res<Scoreboard>,
) {
    hud.fill_panel(|ui| {
        let view = context.view();
        ui.add_container(column(10.0), |ui| {
            Seat::BOTH.into_iter().for_each(|seat| scoreboard.add_player_card(ui, &context, seat));
        });
        ui.add_container(column(8.0), |ui| {
            ui.add_labeled_value("First to", view.target_score());
            ui.add_labeled_value("Mines left", view.remaining_mine_count());
        });
        if let Some(seat) =
            view.status.turn().filter(|_| view.bombs.is_some() && !context.is_replay())
        {
            let is_enabled = view.check_bomb_allowed(seat).is_ok() && context.can_act();
            let button = Button::new("Bomb (B)").with_icon("bomb").selected(bomb.is_armed);
            if ui.add_button(button.enabled(is_enabled)) {
                bomb.toggle(&mut context);
            }
        }
        board.add_zoom_buttons(ui);
    });
}

impl Scoreboard {
    fn add_player_card(&self, ui: &mut Ui, session: &Session<Flags>, seat: Seat) {
        let (view, player, emphasis) =
            (session.view(), session.get_player_display(seat), self.emphasis[seat]);
        let color = art::get_player_color(&ui.theme, seat);
        let fill_color = mix_colors(ui.theme.get_neutral_color(0.04), color, 0.2 * emphasis);
        let border_color = mix_colors(ui.theme.get_neutral_color(0.13), color, emphasis);
        let caption_color = mix_colors(ui.theme.get_muted_color(), ui.theme[theme::TEXT], emphasis);
        let suffix = match session.status() {
            Status::Turn(turn) if turn == seat => " to move",
            Status::Over(Outcome::Won(winner)) if winner == seat => " has won",
            _ => "",
        };
        ui.add_panel(column(8.0).with_padding(10.0), fill_color, border_color, |ui| {
            ui.add_container(row(8.0), |ui| {
                player.add_portrait(ui, 38.0, color);
                ui.add_container(column(0.0).fill_remaining(), |ui| {
                    ui.add_text(TextStyle::Strong, &player.name);
                    ui.add_colored_text(
                        TextStyle::Caption,
                        [get_color_name(seat), suffix].concat(),
                        caption_color,
                    );
                });
            });
            ui.add_container(row(8.0), |ui| add_score(ui, session, seat));
            ui.add_canvas(fixed_height(10.0), |painter| {
                draw_progress_bar(painter, self.scores[seat], view.target_score(), color);
            });
        });
    }
}

fn add_score(ui: &mut Ui, session: &Session<Flags>, seat: Seat) {
    let view = session.view();
    ui.add_canvas(fixed_size(38.0, 34.0), |painter| {
        let rect = Rect::from_center_size(painter.bounds().center(), Vec2::splat(34.0));
        art::draw_player_tile(painter, rect, seat);
    });
    ui.add_text(TextStyle::LargeNumber, view.scores[seat].to_string());
    ui.add_container(row(0.0).fill_remaining(), |ui| {
        if session.status().turn().is_some() {
            let needed_count = view.target_score().saturating_sub(view.scores[seat]);
            ui.add_text(TextStyle::Caption, format!("needs {needed_count}"));
        }
    });
    if view.bombs.is_some_and(|bombs| bombs[seat]) {
        ui.add_icon("bomb", 22.0, ui.theme[theme::ACCENT]);
    }
}

fn draw_progress_bar(painter: &mut Painter, score: f32, target_score: usize, color: Color) {
    let segment_count = if target_score <= MAX_SEGMENT_COUNT { target_score } else { 1 };
    let (width, height) =
        (painter.bounds().width() / segment_count as f32, painter.bounds().height());
    for index in (0..segment_count).map(|index| index as f32) {
        let segment = Rect::new(index * width + 0.8, 0.0, (index + 1.0) * width - 0.8, height);
        let fraction = (score * segment_count as f32 / target_score as f32 - index).clamp(0.0, 1.0);
        painter.fill_rect(segment, 2.0, Color::BLACK.with_alpha(0.6));
        if fraction > 0.0 {
            let max = segment.max.with_x(segment.min.x + fraction * segment.width());
            painter.fill_gradient(
                Rect { max, ..segment },
                2.0,
                mix_colors(color, Color::WHITE, 0.25),
                color,
            );
        }
    }
}
