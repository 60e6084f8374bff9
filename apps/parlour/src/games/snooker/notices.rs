//! Short-lived labels over the table: points, fouls and milestones.

use bevy::prelude::*;
use game_core::Seed;
use parlour_ui::{paint::Painter, theme};
use rand::RngExt;
use snooker_core::{Call, Colour, Phase};

use super::{
    AnimateSystems, OPEN_STATE, SCHEDULE, Snooker,
    animation::{ShotFinished, TableAnimation},
    art, sounds,
};
use crate::session::{AnimationStatus, EventApplied, GameContext, StateReset};

const NOTICE_SECONDS: f32 = 1.7;
const CELEBRATION_SECONDS: f32 = 3.4;
const CONFETTI_COUNT: usize = 140;

#[derive(Clone, Copy, Debug, PartialEq)]
enum NoticeKind {
    /// At this position in scene coordinates.
    Points(Vec2),
    Foul,
    Milestone,
    /// A milestone with confetti.
    Celebration,
}

#[derive(Component)]
#[require(DespawnOnExit<crate::session::SessionState> = DespawnOnExit(OPEN_STATE))]
pub(super) struct Notice {
    text: String,
    kind: NoticeKind,
    /// From 0 to 1.
    progress: f32,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        SCHEDULE,
        (spawn_notices, advance_notices).chain().in_set(AnimateSystems::Pose),
    );
}

/// Returns the highest milestone that `call` reached. `maximum` is the highest regular break.
fn find_milestone(call: &Call, maximum: u32) -> Option<(&'static str, NoticeKind)> {
    let milestones = [
        (maximum, "A maximum!", NoticeKind::Celebration),
        (100, "A century!", NoticeKind::Celebration),
        (50, "A half-century", NoticeKind::Milestone),
    ];
    let reached = call.break_total - call.points + 1..=call.break_total;
    milestones
        .into_iter()
        .find(|(total, ..)| reached.contains(total))
        .map(|(_, text, kind)| (text, kind))
}

fn spawn_notices(
    mut commands: Commands,
    mut context: GameContext<Snooker>,
    mut finished_shots: MessageReader<ShotFinished>,
    animation: Res<TableAnimation>,
) {
    let view = context.view();
    let Some(call) = finished_shots.read().last().and(view.call) else { return };
    let mut spawn = |text: String, kind| _ = commands.spawn(Notice { text, kind, progress: 0.0 });
    if let Some(pot) = animation
        .last_shot()
        .and_then(|shot| shot.timeline.pots().last())
        .filter(|_| call.points > 0)
    {
        let pocket = view.table.pockets()[pot.pocket];
        spawn(
            format!("+{}", call.points),
            NoticeKind::Points(art::to_scene_position(pocket.throat + pocket.facing * 0.16)),
        );
    }
    let milestone = find_milestone(&call, 27 + 8 * u32::from(view.options.reds));
    let is_frame_over = matches!(view.phase, Phase::FrameOver(..));
    if let Some(foul) = call.foul {
        if !is_frame_over {
            let penalty = if view.options.is_solo() {
                String::new()
            } else {
                format!(", {} away", foul.penalty)
            };
            spawn(format!("Foul{penalty}"), NoticeKind::Foul);
        }
        context.sounds.play(&sounds::FOUL);
    } else if view.options.drill.is_some() && view.drill_progress.was_successful && call.points == 0
    {
        spawn("Well played".into(), NoticeKind::Milestone);
    } else if milestone.is_some() || is_frame_over {
        milestone.into_iter().for_each(|(text, kind)| spawn(text.into(), kind));
        context.sounds.play(&sounds::APPLAUSE);
    }
}

fn advance_notices(
    mut commands: Commands,
    mut context: GameContext<Snooker>,
    mut notices: Query<(Entity, &mut Notice)>,
    mut events: MessageReader<EventApplied<Snooker>>,
    mut resets: MessageReader<StateReset<Snooker>>,
) {
    let is_outdated = events.read().count() + resets.read().count() > 0;
    for (entity, mut notice) in &mut notices {
        let seconds = if notice.kind == NoticeKind::Celebration {
            CELEBRATION_SECONDS
        } else {
            NOTICE_SECONDS
        };
        notice.progress += context.delta_seconds() / seconds;
        if is_outdated || notice.progress >= 1.0 {
            commands.entity(entity).despawn();
            notice.progress = 1.0;
        }
        context.report_animation(if notice.is_headline() {
            AnimationStatus::Blocking
        } else {
            AnimationStatus::NonBlocking
        });
    }
}

impl Notice {
    pub fn is_headline(&self) -> bool {
        !matches!(self.kind, NoticeKind::Points(_))
    }

    /// `area` is the main view's, and `scene_to_surface` the overhead table's transform.
    pub fn draw(
        &self,
        painter: &mut Painter,
        area: Rect,
        scene_to_surface: bevy::math::Affine2,
        is_animated: bool,
    ) {
        let opacity = (self.progress / 0.08).min((1.0 - self.progress) / 0.2).min(1.0);
        let rise = if is_animated {
            10.0 * EaseFunction::CubicOut.sample_clamped(self.progress)
        } else {
            0.0
        };
        let headline_position = get_headline_position(area);
        let (center, font_size, swatch) = match self.kind {
            NoticeKind::Points(position) => {
                (scene_to_surface.transform_point2(position), 17.0, theme::ACCENT)
            }
            NoticeKind::Foul => (headline_position, 26.0, theme::WARNING),
            NoticeKind::Milestone => (headline_position, 26.0, theme::ACCENT),
            NoticeKind::Celebration => (headline_position, 40.0, theme::ACCENT),
        };
        painter.with_opacity(opacity, |painter| {
            if self.kind == NoticeKind::Celebration && is_animated {
                painter.with_clip(area, |painter| draw_confetti(painter, area, self.progress));
            }
            art::draw_label(
                painter,
                &self.text,
                center - Vec2::Y * rise,
                font_size,
                painter.theme[swatch],
            );
        });
    }
}

pub(super) fn get_headline_position(area: Rect) -> Vec2 {
    vec2(area.center().x, area.min.y + 0.2 * area.height())
}

fn draw_confetti(painter: &mut Painter, area: Rect, progress: f32) {
    let mut rng = Seed(147).rng();
    let spread = EaseFunction::ExponentialOut.sample_clamped(progress);
    for index in 0..CONFETTI_COUNT {
        let velocity = Vec2::from_angle(rng.random_range(0.0..std::f32::consts::TAU))
            * rng.random_range(0.05..0.5);
        let fall = Vec2::Y * rng.random_range(0.4..0.9) * progress * progress;
        let center = get_headline_position(area) + (velocity * spread + fall) * area.size();
        let arm = 4.0 * Vec2::from_angle(rng.random_range(-30.0..30.0) * (progress + 1.0));
        let colour =
            [Colour::Red, Colour::Yellow, Colour::Blue, Colour::Pink, Colour::White][index % 5];
        painter.draw_line(center - arm, center + arm, 4.0, painter.theme[art::get_swatch(colour)]);
    }
}

#[cfg(test)]
mod tests {
    use game_core::Seat;

    use super::*;

    #[test]
    fn only_the_stroke_that_reaches_a_milestone_announces_it() {
        let find_text = |points, break_total, maximum| {
            let call =
                Call { striker: Seat::First, points, break_total, foul: None, free_ball: false };
            find_milestone(&call, maximum).map(|(text, _)| text)
        };
        assert_eq!(find_text(7, 104, 147), Some("A century!"));
        assert_eq!(
            [find_text(1, 105, 147), find_text(0, 100, 147), find_text(7, 75, 147)],
            [None; 3]
        );
        assert_eq!([find_text(7, 147, 147), find_text(7, 75, 75)], [Some("A maximum!"); 2]);
    }
}
