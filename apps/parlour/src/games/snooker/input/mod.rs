//! Turns pointer and key input into the cue's setting, ball placements and strokes.

mod keyboard;
mod placement;
mod pointer;

use bevy::{ecs::system::SystemParam, prelude::*};
use game_core::Seat;
pub(super) use keyboard::KEY_BINDINGS;
use parlour_ui::{SurfaceInput, scene::BoardViewport};
pub(super) use placement::HeldBall;
use pointer::DragState;
use snooker_core::{Colour, ElevatedStroke, Event, PlayedStroke, Strike};

use super::{
    AnimateSystems, SCHEDULE, Snooker,
    animation::TableAnimation,
    art::to_scene_position,
    ball_return::ReturnedBall,
    cue::Cue,
    guides::{AimPrediction, StrokePrediction},
    layout::{self, BoardLayout},
    reset_on_open,
};
use crate::session::{
    ActionRejected, BoardInput, EventApplied, GameContext, GameSystems, PartialMoveCancelled,
    Session, StateReset,
};

pub(super) const FINE_AIM_DEGREES: f64 = 0.02;
pub(super) const TIP_STEP: f64 = Strike::MAX_TIP / 5.0;
pub(super) const ZOOM_STEP: f32 = 1.82;

#[derive(Resource, Default)]
pub(super) struct InputState {
    drag: DragState,
    /// The pointer's last position on the board.
    pointer_position: Option<Vec2>,
    pub held_ball: Option<HeldBall>,
    /// Whether the pointer moves balls on the practice table, instead of the cue.
    pub is_arranging: bool,
    /// Whether a zoomed view keeps the ghost ball in its center.
    pub viewport_follows_aim: bool,
    pub is_report_open: bool,
    key_repeat_count: u32,
}

/// Everything that input can change. The board and the HUD share its methods.
#[derive(SystemParam)]
pub(super) struct Controls<'w, 's> {
    pub context: GameContext<'w, Snooker>,
    pub state: ResMut<'w, InputState>,
    pub cue: ResMut<'w, Cue>,
    pub animation: ResMut<'w, TableAnimation>,
    pub viewport: Single<'w, 's, &'static mut BoardViewport>,
    pub prediction: Res<'w, AimPrediction>,
    pub layout: Res<'w, BoardLayout>,
    returned_balls: Query<'w, 's, (&'static ReturnedBall, &'static Transform)>,
}

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(reset_on_open::<InputState>).add_systems(
        SCHEDULE,
        (
            handle_input.after(layout::update_layout).in_set(GameSystems::Input),
            reset_input.in_set(AnimateSystems::Start),
        ),
    );
}

impl InputState {
    /// Whether a person at this computer controls the cue.
    pub fn can_aim(&self, session: &Session<Snooker>, animation: &TableAnimation) -> bool {
        session.can_act() && self.is_cue_visible(session, animation)
    }

    /// Whether anyone's cue addresses the white.
    pub fn is_cue_visible(&self, session: &Session<Snooker>, animation: &TableAnimation) -> bool {
        animation.is_awaiting_stroke(session)
            && !session.is_replay()
            && !self.is_arranging
            && self.held_ball.is_none()
    }

    pub fn is_dragging(&self) -> bool {
        !matches!(self.drag, DragState::None)
    }

    /// Whether the pointer has drawn the cue back far enough to strike.
    pub fn is_cue_pulled(&self) -> bool {
        matches!(self.drag, DragState::Cue { is_pulled: true, .. })
    }
}

fn handle_input(
    mut controls: Controls,
    mut inputs: MessageReader<BoardInput>,
    mut cancellations: MessageReader<PartialMoveCancelled>,
) {
    if cancellations.read().count() > 0 {
        controls.cancel_drag();
        controls.state.held_ball = None;
    }
    for event in inputs.read() {
        match &event.input {
            SurfaceInput::KeyPressed(press) => controls.handle_key(press),
            _ => controls.handle_pointer(event),
        }
    }
}

/// Ends the drag and drops the held ball when the position changes or a stroke is rejected.
pub(super) fn reset_input(
    mut controls: Controls,
    mut events: MessageReader<EventApplied<Snooker>>,
    mut resets: MessageReader<StateReset<Snooker>>,
    mut rejections: MessageReader<ActionRejected<Snooker>>,
) {
    if rejections.read().count() > 0 {
        controls.cancel_drag();
    }
    // The keyboard picks up the next ball in the pass that places the previous one.
    let event_count =
        events.read().filter(|applied| !matches!(applied.event, Event::Placed(..))).count();
    if event_count + resets.read().count() > 0 {
        (controls.state.drag, controls.state.held_ball) = default();
    }
}

/// Finds the latest stroke before the displayed position, and the number of events before it.
pub(super) fn find_last_stroke(session: &Session<Snooker>) -> Option<(usize, &PlayedStroke)> {
    session.record().played().iter().enumerate().rev().find_map(|(cursor, entry)| {
        match &entry.event {
            Event::Stroke(played) => Some((cursor, played)),
            _ => None,
        }
    })
}

impl Controls<'_, '_> {
    pub fn can_aim(&self) -> bool {
        self.state.can_aim(&self.context, &self.animation)
    }

    pub fn request_stroke(&mut self) {
        let fitted = self.cue.get_fitted(self.context.view());
        self.context
            .request_action(ElevatedStroke { elevation: self.cue.elevation, ..fitted }.into());
    }

    pub fn toggle_nominee(&mut self, colour: Colour) {
        let nominee = &mut self.cue.stroke.nominee;
        *nominee = Some(colour).filter(|colour| *nominee != Some(*colour));
    }

    /// Multiplies the zoom by `factor`, and centers the view on the ghost ball.
    pub fn zoom_on_aim(&mut self, factor: f32) {
        self.viewport.zoom_by(factor);
        self.state.viewport_follows_aim = true;
        if let Some(ghost) =
            Option::as_ref(&self.prediction).and_then(StrokePrediction::get_ghost_position)
        {
            self.viewport.center_on(to_scene_position(ghost));
        }
    }

    pub fn cycle_cue_view(&mut self) {
        self.context.choices.preferences.cue_view = self.context.preferences().cue_view.next();
    }

    pub fn repeat_last_shot(&mut self) {
        if self.animation.is_rolling() {
            return;
        }
        self.cancel_drag();
        let Some((cursor, played)) = find_last_stroke(&self.context) else {
            return self.context.show_error("there is no shot to see again");
        };
        self.viewport.reset_zoom();
        self.animation
            .repeat_shot(&self.context.record().compute_view(cursor, Seat::First), played);
    }
}
