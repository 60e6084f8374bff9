//! A game's schedule and the order of its system sets.

use std::time::Instant;

use bevy::{ecs::schedule::ScheduleLabel, prelude::*};

use parlour_ui::{SurfaceEvent, SurfaceInput, Ui};

use super::{
    catalog::GameId,
    context::{BoardSurface, GameContext},
    game::Game,
    messages::*,
    state::{AnimationStatus, Session, TurnPhase},
};
use crate::{
    players::Portraits,
    storage::{AppSettings, PlayerProfiles},
};

/// The name of the UI surface that receives a board's input.
pub const BOARD_SURFACE: &str = "board";

/// The schedule of one game. It runs only while that game's board is on screen.
///
/// Like `FixedUpdate`, it can run several times in a frame: there is one *pass* for each button or
/// key event, so that each is interpreted in the position that the previous one produced.
#[derive(ScheduleLabel, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GameUpdate(GameId);

impl GameUpdate {
    pub const fn for_game<G: Game>() -> Self {
        Self(G::INFO.id)
    }
}

/// The sets of [`GameUpdate`] for a game's own systems, in execution order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSystems {
    /// Reads [`BoardInput`] and finished tasks. Writes [`ActionRequested`].
    Input,
    /// Changes the position. Writes [`EventApplied`], [`ActionRejected`] and [`StateReset`].
    Resolve,
    /// Appends the changes to the save, and records the result.
    Persist,
    /// Updates piece components from the changes and from the elapsed time, and plays sounds.
    Animate,
    /// Updates meshes, materials and the HUD. Runs only in the last pass of a frame.
    Present,
}

/// The sets in which shared systems run between those of [`GameSystems`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SessionSystems {
    BeginPass,
    /// Computer players, hints and the replay. Does not run while paused.
    Automate,
    /// Handles [`HistoryCommand`]s.
    Navigate,
    BeginAnimation,
    /// Describes the screen around the board, with slots for [`GameSystems::Present`] to fill.
    Layout,
    /// The HUD of optional plugins.
    Extensions,
    EndFrame,
}

#[derive(Resource, Default)]
pub struct UpdatePass {
    /// The arrival time of the pass's input, the frame's start in the last pass, or else `None`.
    time: Option<Instant>,
    pub(super) delta_seconds: f32,
    is_last: bool,
    events: Vec<SurfaceEvent>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<UpdatePass>();
}

pub(super) fn game_plugin<G: Game>(app: &mut App) {
    use GameSystems::*;
    use SessionSystems::*;
    let schedule = GameUpdate::for_game::<G>();
    let every_pass =
        (BeginPass, Automate, Input, Navigate, Resolve, Persist, BeginAnimation, Animate).chain();
    let last_pass = (Layout, Present, Extensions, EndFrame)
        .chain()
        .run_if(|pass: Res<UpdatePass>| pass.is_last);
    app.configure_sets(schedule, (every_pass, last_pass).chain())
        .configure_sets(schedule, Automate.run_if(|session: Res<Session<G>>| !session.is_paused))
        .add_systems(
            schedule,
            (
                begin_pass::<G>.in_set(BeginPass),
                begin_animation::<G>.in_set(BeginAnimation),
                end_frame::<G>.in_set(EndFrame),
            ),
        );
}

/// Runs this frame's passes of the [`GameUpdate`] schedule of `game`.
pub fn run_game_update(world: &mut World, game: GameId) {
    let ui = world.resource::<Ui>();
    let surface = BoardSurface {
        size: ui.get_surface_size(BOARD_SURFACE),
        is_focus_visible: ui.is_surface_focus_visible(BOARD_SURFACE),
    };
    let frame_start = world.resource::<Time<Real>>().last_update();
    let passes = split_into_passes(ui.get_surface_events(BOARD_SURFACE), frame_start);
    let delta_seconds = ui.delta_seconds;
    world.resource_mut::<BoardSurface>().set_if_neq(surface);
    for mut pass in passes {
        pass.delta_seconds = if pass.is_last { delta_seconds } else { 0.0 };
        *world.resource_mut::<UpdatePass>() = pass;
        world.run_schedule(GameUpdate(game));
    }
}

/// Groups each button, wheel or key event with the pointer motion before it.
fn split_into_passes(events: Vec<SurfaceEvent>, frame_start: Option<Instant>) -> Vec<UpdatePass> {
    // A first pass without input resolves what the previous frame's HUD requested.
    let mut passes = Vec::from_iter((!events.is_empty()).then(UpdatePass::default));
    let mut pending_events = Vec::new();
    for event in events {
        let (time, is_motion) = (event.arrival_time, matches!(event.input, SurfaceInput::Moved(_)));
        pending_events.push(event);
        if !is_motion {
            let events = std::mem::take(&mut pending_events);
            passes.push(UpdatePass { time: Some(time), events, ..default() });
        }
    }
    let events = pending_events;
    passes.push(UpdatePass { time: frame_start, is_last: true, events, ..default() });
    passes
}

fn begin_pass<G: Game>(
    mut session: ResMut<Session<G>>,
    mut pass: ResMut<UpdatePass>,
    mut inputs: ResMut<Messages<BoardInput>>,
    profiles: Res<PlayerProfiles>,
    portraits: Res<Portraits>,
) {
    pass.time.into_iter().for_each(|time| session.clock.set_now(time));
    let Session { config, players, .. } = &mut *session;
    for (player, display) in config.seats.iter().zip(players) {
        if let Some(profile) = player.get_profile_id().and_then(|id| profiles.get(id)) {
            *display = portraits.create_display(profile);
        }
    }
    inputs.clear();
    for event in pass.events.drain(..) {
        let is_key_press = matches!(event.input, SurfaceInput::KeyPressed(_));
        if is_key_press || matches!(event.input, SurfaceInput::Pressed(..)) {
            session.status_message.take_if(|message| message.is_error);
        }
        if !(is_key_press && session.is_replay()) {
            inputs.write(BoardInput(event));
        }
    }
}

fn begin_animation<G: Game>(
    mut context: GameContext<G>,
    mut rejections: MessageReader<ActionRejected<G>>,
) {
    for ActionRejected(rejection) in rejections.read() {
        context.show_error(rejection);
    }
    let is_in_progress = !context.is_replay() && context.status.turn().is_some();
    let is_running = is_in_progress && !context.is_paused && G::is_clock_running(&context.view);
    // No player's time runs during an animation that must be waited for.
    let is_waiting = context.config.time_control.is_some() && context.is_animation_blocking();
    context.clock.set_running(is_running && !is_waiting);
    context.animation = AnimationStatus::Idle;
}

/// Advances the idle time, and requests the next frame that the session needs.
fn end_frame<G: Game>(
    mut session: ResMut<Session<G>>,
    mut ui: ResMut<Ui>,
    pass: Res<UpdatePass>,
    settings: Res<AppSettings>,
    actions: Res<Messages<ActionRequested<G>>>,
    commands: Res<Messages<HistoryCommand>>,
    mut was_animating: Local<bool>,
) {
    if !actions.is_empty() || !commands.is_empty() {
        ui.request_redraw();
    }
    if session.is_paused {
        return;
    }
    // The animation of a computer's planned action counts towards the delay before it.
    let is_planned = matches!(session.phase, TurnPhase::AiActionPlanned(_));
    if session.is_animation_blocking() && !is_planned {
        session.idle_seconds = 0.0;
    } else {
        session.idle_seconds += pass.delta_seconds * settings.animation_speed;
    }
    if session.clock.is_running() && G::INFO.is_timed {
        ui.request_redraw_after(1.0 - session.clock.get_elapsed().subsec_millis() as f32 / 1000.0);
    }
    // One more frame after an animation lets the systems that waited for it run.
    let is_animating = session.animation != AnimationStatus::Idle;
    if std::mem::replace(&mut *was_animating, is_animating)
        || is_animating
        || is_planned
        || session.is_replay_playing()
        || session.needs_ai_action()
    {
        ui.request_redraw();
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn each_button_event_has_its_own_pass_at_its_arrival_time() {
        let start = Instant::now();
        let get_time = |millis| start + Duration::from_millis(millis);
        let moved = SurfaceInput::Moved(Vec2::ZERO);
        let pressed = SurfaceInput::Pressed(Vec2::ZERO, MouseButton::Left);
        let inputs = [moved.clone(), moved.clone(), pressed.clone(), pressed, moved];
        let events = (1..).zip(inputs).map(|(millis, input)| SurfaceEvent {
            input,
            arrival_time: get_time(millis),
            pointer_position: None,
            modifiers: default(),
        });
        let passes = split_into_passes(events.collect(), Some(get_time(9)));
        let summary: Vec<_> =
            passes.iter().map(|pass| (pass.events.len(), pass.time, pass.is_last)).collect();
        let expected = [
            (0, None, false),
            (3, Some(get_time(3)), false),
            (1, Some(get_time(4)), false),
            (1, Some(get_time(9)), true),
        ];
        assert_eq!(summary, expected);
    }

    #[test]
    fn a_frame_without_input_has_one_pass() {
        let passes = split_into_passes(Vec::new(), None);
        assert!(matches!(passes[..], [UpdatePass { is_last: true, .. }]));
    }
}
