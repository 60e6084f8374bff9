//! The phase of the turn on the board, and the operations that input and the HUD perform on it.

use backgammon_core::{
    Action, Event, Phase, Play,
    ai::{Decision, Engine, Search},
};
use bevy::{ecs::system::SystemParam, prelude::*};
use game_core::{Rules, Seed};
use parlour_ui::EventLoopWaker;

use super::{AnimationSystems, OPEN, SCHEDULE, cup::Cup};
use crate::{
    audio,
    games::backgammon::{Backgammon, TutorThreshold, pending_turn::PendingTurn},
    session::{
        EventApplied, GameContext, GameSystems, HintRequested, PartialMoveCancelled, StateReset,
    },
    tasks::BackgroundTask,
};

/// The time for reading the dice before a turn plays itself, and before one passes.
pub const AUTO_PLAY_DELAY_SECONDS: f32 = 0.35;
pub const AUTO_PASS_DELAY_SECONDS: f32 = 1.1;

#[derive(Resource, Default)]
pub enum TurnPhase {
    /// A prompt awaits its answer, or the game has ended.
    #[default]
    Prompting,
    Rolling {
        /// The cup, while the pointer holds it.
        cup: Option<Cup>,
        /// The first of two real dice.
        entered_face: Option<u8>,
    },
    Moving(PendingTurn),
    /// The turn plays itself: first its steps, then its confirmation.
    Automatic {
        turn: PendingTurn,
        unplayed: Option<Play>,
        delay_seconds: f32,
    },
    /// The tutor holds `action` back. `previous` is the phase in which it was chosen.
    Tutoring {
        previous: Box<TurnPhase>,
        action: Action,
        review: TutorReview,
    },
}

pub enum TutorReview {
    Computing(BackgroundTask<Option<Decision>>),
    /// The action is an error, and the player is to retry or insist.
    Objecting(Decision),
}

/// Whether the next prompt that is shown takes the keyboard focus.
#[derive(Resource, Default)]
pub struct PromptFocusRequest(pub bool);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PromptFocusRequest>()
        .add_systems(OnEnter(OPEN), |mut commands: Commands| {
            commands.insert_resource(TurnPhase::default())
        })
        .add_systems(
            SCHEDULE,
            (collect_tutor_review, handle_toolbar_commands).in_set(GameSystems::Input),
        )
        .add_systems(SCHEDULE, reset_turn_phase.in_set(AnimationSystems::Turn));
}

impl TurnPhase {
    pub fn get_pending_turn(&self) -> Option<&PendingTurn> {
        match self {
            Self::Moving(turn) | Self::Automatic { turn, .. } => Some(turn),
            Self::Tutoring { previous, .. } => previous.get_pending_turn(),
            _ => None,
        }
    }

    pub fn get_pending_turn_mut(&mut self) -> Option<&mut PendingTurn> {
        match self {
            Self::Moving(turn) | Self::Automatic { turn, .. } => Some(turn),
            Self::Tutoring { previous, .. } => previous.get_pending_turn_mut(),
            _ => None,
        }
    }

    /// Whether a checker has been moved, or a real die entered.
    pub fn has_partial_move(&self) -> bool {
        matches!(self, Self::Rolling { entered_face: Some(_), .. })
            || self.get_pending_turn().is_some_and(PendingTurn::has_steps)
    }

    /// Leaves the tutor's review or an automatic turn. Returns the action that was held back.
    fn resume_manual_play(&mut self) -> Option<Action> {
        let (phase, action) = match std::mem::take(self) {
            Self::Tutoring { previous, action, .. } => (*previous, Some(action)),
            Self::Automatic { turn, .. } => (Self::Moving(turn), None),
            phase => (phase, None),
        };
        *self = phase;
        action
    }
}

#[derive(SystemParam)]
pub struct TurnController<'w> {
    pub context: GameContext<'w, Backgammon>,
    pub phase: ResMut<'w, TurnPhase>,
    pub focus_request: ResMut<'w, PromptFocusRequest>,
    waker: Res<'w, EventLoopWaker>,
}

impl TurnController<'_> {
    /// Whether a person at this computer is to roll.
    pub fn can_roll(&self) -> bool {
        self.context.can_act() && matches!(*self.phase, TurnPhase::Rolling { .. })
    }

    /// Requests `action`, after the tutor has reviewed it if the tutor is on. A missed double is
    /// therefore caught before the dice are seen.
    pub fn submit_action(&mut self, action: Action) {
        let game = self.context.view().clone();
        let is_tutored = self.context.can_act()
            && self.context.allows_assistance()
            && self.context.preferences().tutor != TutorThreshold::Off;
        // These are not the game's dice. The tutor reviews only the choice to roll.
        let seat = game.status().turn().filter(|_| is_tutored);
        let Some(event) =
            seat.and_then(|seat| game.resolve(seat, &action, &mut Seed(0).rng()).ok())
        else {
            return self.context.request_action(action);
        };
        let task = BackgroundTask::spawn(&self.waker, move |_| {
            Engine::shipped().review(&game, &event, Search::REVIEW)?.assessment.decision
        });
        self.phase.resume_manual_play();
        let previous = Box::new(std::mem::take(&mut *self.phase));
        *self.phase =
            TurnPhase::Tutoring { previous, action, review: TutorReview::Computing(task) };
    }

    pub fn confirm_turn(&mut self) {
        self.phase.resume_manual_play();
        match self.phase.get_pending_turn().map(|pending| pending.turn.finish()) {
            Some(Ok(play)) => self.submit_action(play.into()),
            Some(Err(error)) => self.context.show_error(error),
            None => {}
        }
    }

    /// Requests the action that the tutor held back.
    pub fn release_held_action(&mut self) {
        if let Some(action) = self.phase.resume_manual_play() {
            self.context.request_action(action);
        }
    }

    pub fn undo_step(&mut self) {
        self.phase.resume_manual_play();
        match &mut *self.phase {
            TurnPhase::Rolling { entered_face, .. } => *entered_face = None,
            TurnPhase::Moving(turn) => turn.undo_step(),
            _ => {}
        }
    }

    /// Returns to the start of the decision.
    pub fn restart_decision(&mut self) {
        self.focus_request.0 |= self.phase.resume_manual_play().is_some();
        self.phase.get_pending_turn_mut().into_iter().for_each(PendingTurn::undo_all_steps);
    }

    /// Takes one of two real dice, and rolls once it has both.
    pub fn enter_die(&mut self, face: u8) {
        let TurnPhase::Rolling { entered_face, .. } = &mut *self.phase else { return };
        match entered_face.take() {
            Some(first_face) => self.context.request_action(Action::Enter(first_face, face)),
            None => *entered_face = self.context.view().now().options.real_dice.then_some(face),
        }
    }
}

fn reset_turn_phase(
    context: GameContext<Backgammon>,
    mut phase: ResMut<TurnPhase>,
    mut focus_request: ResMut<PromptFocusRequest>,
    mut events: MessageReader<EventApplied<Backgammon>>,
    mut resets: MessageReader<StateReset<Backgammon>>,
) {
    let last_event = events.read().last();
    if resets.read().count() == 0 && last_event.is_none() {
        return;
    }
    // Only a fresh roll plays itself. Otherwise Undo could never get past that turn.
    let is_fresh_roll = last_event
        .is_some_and(|applied| matches!(applied.event, Event::Opened(_) | Event::Rolled(_)))
        && !context.is_replay()
        && !context.can_redo();
    let now = context.view().now();
    focus_request.0 = true;
    *phase = match (now.phase, PendingTurn::from_match(context.view())) {
        (_, Some(turn)) => match find_automatic_play(&context, &turn)
            .filter(|_| is_fresh_roll && context.is_person(turn.seat))
        {
            Some(play) => {
                let has_steps = play.steps().next().is_some();
                let delay_seconds =
                    if has_steps { AUTO_PLAY_DELAY_SECONDS } else { AUTO_PASS_DELAY_SECONDS };
                TurnPhase::Automatic { turn, unplayed: Some(play), delay_seconds }
            }
            None => TurnPhase::Moving(turn),
        },
        (Phase::Opening | Phase::Roll(_), _) if now.resignation.is_none() && !now.is_beavered => {
            TurnPhase::Rolling { cup: None, entered_face: None }
        }
        _ => TurnPhase::Prompting,
    };
}

/// Returns the play that needs no decision, if the preferences let it play itself.
fn find_automatic_play(context: &GameContext<Backgammon>, pending: &PendingTurn) -> Option<Play> {
    let preferences = context.preferences();
    let forced = pending
        .turn
        .find_forced_play()
        .filter(|play| preferences.play_forced_moves || play.steps().next().is_none());
    forced.or_else(|| {
        pending.turn.find_full_bear_off().filter(|_| preferences.bear_off_automatically)
    })
}

fn collect_tutor_review(mut controller: TurnController) {
    let TurnPhase::Tutoring { review, .. } = &mut *controller.phase else { return };
    let TutorReview::Computing(task) = review else { return };
    let Some(decision) = task.poll_result() else { return };
    let threshold = controller.context.preferences().tutor;
    match decision
        .filter(|decision| decision.severity().is_some_and(|severity| threshold.includes(severity)))
    {
        Some(decision) => {
            *review = TutorReview::Objecting(decision);
            controller.focus_request.0 = true;
            controller.context.clear_status_message();
            controller.context.mark_assisted();
            controller.context.sounds.play(&audio::HINT);
        }
        None => controller.release_held_action(),
    }
}

fn handle_toolbar_commands(
    mut controller: TurnController,
    mut cancellations: MessageReader<PartialMoveCancelled>,
    mut hint_requests: MessageReader<HintRequested>,
) {
    cancellations.read().for_each(|_| controller.undo_step());
    if hint_requests.read().count() > 0 {
        controller.restart_decision();
    }
}
