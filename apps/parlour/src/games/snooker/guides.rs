//! Predicts the stroke that is being aimed, for the guides and for screen readers.

use bevy::prelude::*;
use parlour_ui::scene::BoardViewport;
use snooker_core::{Ball, ElevatedStroke, Guide, ImpactKind, View};

use super::{
    AnimateSystems, SCHEDULE, Snooker,
    animation::TableAnimation,
    art::{Point, to_scene_position},
    cue::{self, Cue},
    forms::GuideLevel,
    input::InputState,
    reset_on_open,
};
use crate::session::{
    AnimationStatus, BoardStatus, EventApplied, EventOrigin, GameContext, StateReset,
};

/// The simulated outcome of a stroke.
pub(super) struct StrokePrediction {
    /// The stroke, with the elevation at which it would be played.
    pub stroke: ElevatedStroke,
    /// The first ball that the white would hit.
    pub object_ball: Option<Ball>,
    /// Whether `object_ball` is not on.
    pub is_wrong_ball: bool,
    pub guide: Guide,
    /// The white's path to its first contact, and from there to its second.
    pub approach_path: Vec<Point>,
    pub rebound_path: Vec<Point>,
    /// The object ball's path to its next contact.
    pub object_path: Vec<Point>,
}

/// How the white meets the object ball.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Contact {
    pub ball: Ball,
    /// The white's offset to the right of the ball's center, in ball diameters, from -1 to 1. It
    /// is the sine of the cut angle.
    pub offset: f32,
}

/// The prediction for the [`Cue`], while a stroke is awaited.
#[derive(Resource, Default, Deref)]
pub(super) struct AimPrediction(Option<StrokePrediction>);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_open::<AimPrediction>).add_systems(
        SCHEDULE,
        (
            (update_prediction, update_viewport, update_board_status)
                .chain()
                .after(cue::ease_cue)
                .in_set(AnimateSystems::Aim),
            mark_assisted_strokes.in_set(AnimateSystems::Start),
        ),
    );
}

impl StrokePrediction {
    /// Returns `None` if `stroke` is illegal in `view`.
    pub fn new(view: &View, stroke: ElevatedStroke) -> Option<Self> {
        let stroke = view.fit_cue(&stroke).ok()?;
        let timeline = view.elevated_timeline(&stroke).ok()?;
        let find_next_contact = |ball: Ball, after: f64| {
            let impacts = timeline.impacts().iter().filter(|impact| {
                impact.kind != ImpactKind::Cue
                    && (impact.ball == ball || impact.kind == ImpactKind::Ball(ball))
            });
            impacts
                .map(|impact| impact.time)
                .find(|time| *time > after)
                .unwrap_or(timeline.duration())
        };
        let contact_time = find_next_contact(Ball::WHITE, -1.0);
        let get_onward_path =
            |ball| timeline.path(ball, contact_time, find_next_contact(ball, contact_time));
        let guide = timeline.guide();
        let object_ball = guide.ghost.and_then(|ghost| ghost.ball);
        Some(Self {
            stroke,
            object_ball,
            is_wrong_ball: object_ball
                .is_some_and(|ball| !view.find_target_balls(&stroke.stroke).contains(ball)),
            approach_path: timeline.path(Ball::WHITE, 0.0, contact_time),
            rebound_path: get_onward_path(Ball::WHITE),
            object_path: object_ball.map(get_onward_path).unwrap_or_default(),
            guide,
        })
    }

    /// The white's position at its first contact, or else at rest.
    pub fn get_ghost_position(&self) -> Option<Point> {
        self.approach_path.last().copied()
    }

    pub fn get_contact(&self) -> Option<Contact> {
        let [.., previous, ghost] = self.approach_path[..] else { return None };
        let normal = (*self.object_path.first()? - ghost).normalize();
        Some(Contact {
            ball: self.object_ball?,
            offset: (ghost - previous).normalize().cross(normal) as f32,
        })
    }
}

/// Returns the player's level of guides. Full paths are assistance, which a network game forbids.
pub(super) fn get_guide_level(context: &GameContext<Snooker>) -> GuideLevel {
    match context.preferences().guides {
        GuideLevel::FullPaths if !context.allows_assistance() => GuideLevel::Directions,
        level => level,
    }
}

pub(super) fn cycle_guide_level(context: &mut GameContext<Snooker>) {
    context.choices.preferences.guides = match get_guide_level(context).next() {
        GuideLevel::FullPaths if !context.allows_assistance() => GuideLevel::FullPaths.next(),
        next => next,
    };
}

fn mark_assisted_strokes(
    mut context: GameContext<Snooker>,
    mut events: MessageReader<EventApplied<Snooker>>,
) {
    for EventApplied { before, event, origin, .. } in events.read() {
        if matches!((event, origin), (snooker_core::Event::Stroke(_), EventOrigin::Action))
            && context.is_person_in(before, before.frame.striker)
            && get_guide_level(&context) == GuideLevel::FullPaths
            && !before.options.practice
        {
            context.mark_assisted();
        }
    }
}

fn update_prediction(
    context: GameContext<Snooker>,
    mut prediction: ResMut<AimPrediction>,
    mut events: MessageReader<EventApplied<Snooker>>,
    mut resets: MessageReader<StateReset<Snooker>>,
    animation: Res<TableAnimation>,
    cue: Res<Cue>,
) {
    if events.read().count() + resets.read().count() > 0 || !animation.is_awaiting_stroke(&context)
    {
        prediction.0 = None;
    }
    let stroke = cue.get_fitted(context.view());
    if animation.is_awaiting_stroke(&context)
        && prediction.0.as_ref().is_none_or(|previous| previous.stroke != stroke)
    {
        prediction.0 = StrokePrediction::new(context.view(), stroke);
    }
}

/// Keeps a zoomed view on the ghost ball or the held ball, and advances its animation.
fn update_viewport(
    mut context: GameContext<Snooker>,
    mut viewport: Single<&mut BoardViewport>,
    prediction: Res<AimPrediction>,
    cue: Res<Cue>,
    input: Res<InputState>,
) {
    let ghost = prediction.0.as_ref().and_then(StrokePrediction::get_ghost_position);
    let focus = input.held_ball.map(|held| held.position).or(ghost.filter(|_| cue.is_locked));
    if let Some(focus) = focus.filter(|_| input.viewport_follows_aim && !input.is_dragging()) {
        viewport.center_on(to_scene_position(focus));
    }
    if context.is_motion_reduced() {
        viewport.finish_animation();
    } else if viewport.advance_animation(context.delta_seconds()) {
        context.report_animation(AnimationStatus::NonBlocking);
    }
}

fn update_board_status(
    mut status: ResMut<BoardStatus>,
    prediction: Res<AimPrediction>,
    animation: Res<TableAnimation>,
    input: Res<InputState>,
) {
    (status.has_partial_move, status.is_turn_hidden) =
        (input.held_ball.is_some(), animation.is_rolling());
    status.accessible_label = match (input.held_ball, &prediction.0) {
        (Some(held), _) => {
            let (colour, Vec2 { x, y }) =
                (held.ball.colour(), to_scene_position(held.position) * 100.0);
            format!("Table, holding the {colour}: {x:.0} cm along, {y:.0} cm across")
        }
        (None, Some(prediction)) => {
            let target = match prediction.object_ball {
                Some(ball) if prediction.is_wrong_ball => {
                    format!("the {}, which is not on", ball.colour())
                }
                Some(ball) => format!("the {}", ball.colour()),
                None => "no ball".into(),
            };
            format!("Table, aiming at {target}: {}", cue::describe_stroke(&prediction.stroke))
        }
        (None, None) => "Table".into(),
    };
}

#[cfg(test)]
mod tests {
    use snooker_core::{Layout, Options, Seed, Strike, Stroke};

    use super::*;

    #[test]
    fn a_half_ball_contact_on_the_right_has_an_offset_of_one_half() {
        let game = snooker_core::Snooker::new(&Options::default(), &mut Seed(0).rng()).unwrap();
        let mut view = game.state().clone();
        view.frame.layout = Layout::from_iter([
            (Ball::WHITE, Point::new(0.52625, 1.0)),
            (Ball::BLUE, Point::new(0.5, 2.0)),
        ]);
        let stroke = Stroke::from(Strike::plain(90f64.to_radians(), 0.3));
        let prediction = StrokePrediction::new(&view, stroke.into()).unwrap();
        assert!((prediction.get_contact().unwrap().offset - 0.5).abs() < 1e-5);
        assert!(prediction.is_wrong_ball);
    }
}
