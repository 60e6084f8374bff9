//! The night sky behind the blocks. It moves only while someone plays, so that the app can sleep.

use std::f32::consts::TAU;

use bevy::prelude::*;
use game_core::Seed;
use parlour_ui::{
    SurfaceInput, Ui,
    paint::{Brush, Painter, Shape},
    scene::{BoardLayer, BoardRoot},
    theme::{self, Swatch, mix_colors},
};
use rand::RngExt;

use super::{BlockLink, animation::compute_progress};
use crate::session::{BOARD_SURFACE, GameContext, GameSystems, GameUpdate, SessionState};

pub(super) const SKY: Swatch = Swatch::new("blocklink.sky", "Backdrop", 0x16303f);

static BRUSH: Brush = Brush { name: "blocklink-backdrop", wgsl: include_str!("backdrop.wgsl") };

const PARTICLE_COUNT: usize = 46;
/// The backdrop moves so slowly that it needs few frames.
const FRAME_SECONDS: f32 = 0.05;
/// The idle times at which it begins to slow down, and at which it stops.
const SLOWDOWN_TIME: f32 = 6.0;
const STOP_TIME: f32 = 10.0;
/// The time from a stop to full speed.
const ACCELERATION_SECONDS: f32 = 1.0;
/// A longer interval between frames was a sleep, and must not show as a jump.
const MAX_STEP_SECONDS: f32 = 0.25;

#[derive(Component, Default)]
#[require(BoardLayer, Transform::from_xyz(0.0, 0.0, -1.0))]
struct Backdrop {
    /// The animation's own time.
    seconds: f32,
    /// From 0 to 1.
    speed: f32,
    /// Real time since the last input.
    idle_seconds: f32,
}

impl Backdrop {
    fn advance(&mut self, real_seconds: f32) {
        let step = real_seconds.min(MAX_STEP_SECONDS);
        self.idle_seconds = (self.idle_seconds + real_seconds).min(STOP_TIME);
        let max_speed = 1.0 - compute_progress(self.idle_seconds, SLOWDOWN_TIME, STOP_TIME);
        self.speed = (self.speed + step / ACCELERATION_SECONDS).min(max_speed);
        self.seconds += self.speed * step;
    }
}

pub(super) fn plugin(app: &mut App) {
    let state = SessionState::for_game::<BlockLink>();
    app.add_systems(OnEnter(state), move |mut commands: Commands| {
        let root = (Name::new("Backdrop"), BoardRoot::new(BOARD_SURFACE), DespawnOnExit(state));
        commands.spawn((root, children![Backdrop::default()]));
    })
    .add_systems(GameUpdate::for_game::<BlockLink>(), update_backdrop.in_set(GameSystems::Present));
}

fn update_backdrop(
    context: GameContext<BlockLink>,
    mut ui: ResMut<Ui>,
    time: Res<Time<Real>>,
    entity: Single<(&mut Backdrop, &mut BoardLayer)>,
) {
    let (mut backdrop, mut layer) = entity.into_inner();
    backdrop.advance(time.delta_secs());
    let inputs = ui.get_surface_input(BOARD_SURFACE);
    if inputs.iter().any(|input| *input != SurfaceInput::PointerLeft) {
        backdrop.idle_seconds = 0.0;
    }
    let is_animated = context.preferences().backdrop && !context.is_motion_reduced();
    if is_animated && backdrop.idle_seconds < STOP_TIME && !context.is_paused() {
        ui.request_redraw_after(FRAME_SECONDS);
    }
    let seconds = is_animated.then_some(backdrop.seconds);
    layer.paint(&mut ui, BOARD_SURFACE, |painter| draw_backdrop(painter, seconds));
}

/// Draws the sky at the animation time `seconds`, or without particles if that is `None`.
pub(super) fn draw_backdrop(painter: &mut Painter, seconds: Option<f32>) {
    let (bounds, brass) = (painter.bounds(), painter.theme[theme::BRASS]);
    let oscillate = |frequency: f32| (frequency * seconds.unwrap_or(0.0)).sin();
    let light_positions = vec4(
        -0.55 + 0.4 * oscillate(0.11),
        -0.6 + 0.3 * oscillate(0.17),
        0.6 + 0.35 * oscillate(0.07),
        0.55 - 0.35 * oscillate(0.13),
    );
    let sky = Shape::new(bounds, painter.theme[SKY]);
    painter.draw_shape(&BRUSH, Shape { params_a: light_positions, secondary_color: brass, ..sky });
    if let Some(seconds) = seconds {
        let (mut rng, color) = (Seed(7).rng(), mix_colors(brass, Color::WHITE, 0.4));
        for _ in 0..PARTICLE_COUNT {
            let [x, y, proximity, phase] = rng.random::<[f32; 4]>();
            let proximity = proximity * proximity;
            let height = (y + seconds * (0.004 + 0.016 * proximity)).fract();
            let x = 0.04 + 0.92 * x + 0.015 * (0.3 * seconds + TAU * phase).sin();
            let brightness = (4.0 * height * (1.0 - height)).powi(2)
                * (0.65 + 0.35 * (0.8 * seconds + TAU * phase).sin());
            let radius = bounds.height() * (0.0018 + 0.016 * proximity * proximity);
            let color = color.with_alpha(brightness * (0.4 - 0.36 * proximity.sqrt()));
            let center = vec2(x, 1.0 - height) * bounds.size();
            painter.fill_blurred_circle(center, radius, 0.6 * radius, color);
        }
    }
    painter.stroke_rect(bounds, 12.0, 1.0, painter.theme.get_neutral_color(0.16));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_backdrop_stops_when_idle_and_does_not_jump_after_a_sleep() {
        let mut backdrop = Backdrop::default();
        (0..110).for_each(|_| backdrop.advance(0.1));
        let stop_seconds = backdrop.seconds;
        assert_eq!((backdrop.speed, backdrop.idle_seconds), (0.0, STOP_TIME));
        backdrop.advance(60.0);
        assert_eq!(backdrop.seconds, stop_seconds);
    }
}
