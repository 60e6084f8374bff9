//! The [`Session`] resource.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use game_core::{GameRng, History, Rules, Seat, Status};
use parlour_storage::{GameConfig, GameResult, PlayerKind, SavedGame};

use super::{
    clock::GameClock,
    ending::Ending,
    game::{Action, Event, Game, Illegal, Options, Resolution, View},
    messages::{EventApplied, EventOrigin, StateReset},
    time_control::LocalClocks,
};
use crate::{
    players::PlayerDisplay,
    tasks::BackgroundTask,
    text_format::{add_final_stop, format_sentence},
};

/// The interval between the end of an animation and the next computer or replay move.
const AUTO_MOVE_DELAY_SECONDS: f32 = 0.45;

/// The open game. The resource exists in [`SessionState::Open`](super::SessionState::Open).
///
/// Its public methods return only what the people at this computer may know.
#[derive(Resource)]
pub struct Session<G: Game> {
    pub(super) id: String,
    pub(super) config: GameConfig<Options<G>>,

    pub(super) history: History<G::Rules>,
    /// Set in a network game with hidden state, until the server has revealed it.
    pub(super) has_placeholder_history: bool,
    pub(super) attachments: Vec<String>,
    pub(super) view: View<G>,
    pub(super) status: Status,
    pub(super) mode: SessionMode,
    pub(super) phase: TurnPhase<G>,
    pub(super) authority: Authority,
    pub(super) clock: GameClock,
    pub(super) local_clocks: Option<LocalClocks>,
    /// In the order of [`GameConfig::seats`].
    pub(super) players: Vec<PlayerDisplay>,
    pub(super) is_assisted: bool,
    pub(super) is_paused: bool,
    pub(super) best_result: Option<GameResult>,
    pub(super) ending: Option<Ending>,
    pub(super) status_message: Option<StatusMessage>,
    /// An error overrides `status_message`; any other text is shown in its absence.
    network_notice: Option<StatusMessage>,
    /// The highest status that the game reported in the latest pass.
    pub(super) animation: AnimationStatus,
    /// Animation time since the position changed or its blocking animation ended.
    pub(super) idle_seconds: f32,
    /// The playing time per unit of real time, in a [`Game::HAS_REAL_TIME_REPLAY`] replay.
    pub replay_speed: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SessionMode {
    Play,
    Replay { is_playing: bool },
}

/// The work on the current position. A new position resets it, which cancels any task.
pub(super) enum TurnPhase<G: Game> {
    AwaitingAction,
    ComputingHint(BackgroundTask<Option<G::Hint>>),
    ShowingHint(G::Hint),
    ComputingAiAction(BackgroundTask<Option<(Action<G>, Option<G::Hint>)>>),
    /// The action waits for the game's animation of it.
    AiActionPlanned(Action<G>),
    /// The computer player has requested its action, or has found none.
    AiFinished,
    ResolvingAction(BackgroundTask<Result<Resolution<G>, Illegal<G>>>),
}

/// What resolves actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Authority {
    Local,
    /// `is_ready` is set while the server awaits this player in the position on the board.
    Remote {
        is_ready: bool,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnimationStatus {
    /// Nothing moves, so the app can sleep.
    #[default]
    Idle,
    /// Something moves, and nothing waits for it.
    NonBlocking,
    /// Computer players, remote moves, the replay and the result wait for the animation.
    Blocking,
}

/// The line above the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StatusMessage {
    pub text: String,
    pub is_error: bool,
}

impl<G: Game> Session<G> {
    pub(super) fn new(saved: SavedGame<G::Rules>) -> Self {
        let SavedGame { id, config, history, assisted, millis, attachments } = saved;
        let status = history.state().status();
        Self {
            id,
            view: history.state().view(select_viewer(&config, status)),
            status,
            players: config.seats.iter().map(PlayerDisplay::from_stored).collect(),
            config,
            history,
            attachments,
            has_placeholder_history: false,
            local_clocks: None,
            network_notice: None,
            mode: SessionMode::Play,
            phase: TurnPhase::AwaitingAction,
            authority: Authority::Local,
            clock: GameClock::from_millis(millis),
            is_assisted: assisted,
            is_paused: false,
            best_result: None,
            ending: None,
            status_message: None,
            animation: AnimationStatus::Idle,
            idle_seconds: 0.0,
            replay_speed: 1.0,
        }
    }

    /// Names the game's save, replay and result.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn view(&self) -> &View<G> {
        &self.view
    }

    pub fn config(&self) -> &GameConfig<Options<G>> {
        &self.config
    }

    pub fn options(&self) -> &Options<G> {
        &self.config.options
    }

    pub fn status(&self) -> Status {
        self.status
    }

    /// The playing time. Undo turns it back.
    pub fn millis(&self) -> u64 {
        self.clock.get_elapsed().as_millis() as u64
    }

    /// The top high score of this variant when the session opened.
    pub fn best_result(&self) -> Option<&GameResult> {
        self.best_result.as_ref()
    }

    /// `Some` if the game has ended in this session.
    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn hint(&self) -> Option<&G::Hint> {
        if let TurnPhase::ShowingHint(hint) = &self.phase { Some(hint) } else { None }
    }

    pub fn status_message(&self) -> Option<&StatusMessage> {
        let notice = self.network_notice.as_ref();
        notice.filter(|notice| notice.is_error).or(self.status_message.as_ref()).or(notice)
    }

    pub(crate) fn has_error_message(&self) -> bool {
        self.status_message.as_ref().is_some_and(|message| message.is_error)
    }

    pub(crate) fn set_network_notice(&mut self, notice: Option<StatusMessage>) {
        self.network_notice = notice;
    }

    pub(crate) fn animation_status(&self) -> AnimationStatus {
        self.animation
    }

    /// Text that the game has stored beside its events.
    pub fn attachments(&self) -> &[String] {
        &self.attachments
    }

    /// Stores `text` in the save and the replay. Undo does not remove it.
    pub fn append_attachment(&mut self, text: String) {
        self.attachments.push(text);
    }

    /// Returns the player of `seat`: in doubles, the partner whose turn is current or next.
    pub fn get_player(&self, seat: Seat) -> &PlayerKind {
        &self.config.seats[self.get_player_index(&self.view, seat)]
    }

    pub fn get_player_display(&self, seat: Seat) -> &PlayerDisplay {
        self.get_player_display_in(&self.view, seat)
    }

    /// Like [`get_player_display`](Self::get_player_display), in an earlier `view`.
    pub fn get_player_display_in(&self, view: &View<G>, seat: Seat) -> &PlayerDisplay {
        &self.players[self.get_player_index(view, seat)]
    }

    /// In doubles, returns the partner of `seat` who waits in `view`.
    pub fn get_partner_display_in(&self, view: &View<G>, seat: Seat) -> Option<&PlayerDisplay> {
        self.players.get(self.get_player_index(view, seat) ^ 2)
    }

    pub fn get_name(&self, seat: Seat) -> &str {
        &self.get_player_display(seat).name
    }

    /// Returns the name of the player of `seat` or, in doubles, both partners' names.
    pub fn get_side_name(&self, seat: Seat) -> String {
        let names = self.players.iter().skip(seat as usize).step_by(2).map(|player| &*player.name);
        Vec::from_iter(names).join(" & ")
    }

    /// Whether a person at this computer plays `seat` or, in doubles, is either partner.
    pub fn has_person(&self, seat: Seat) -> bool {
        let mut players = self.config.seats.iter().skip(seat as usize).step_by(2);
        players.any(|player| matches!(player, PlayerKind::Person { .. }))
    }

    /// A game for one returns its only player for either seat.
    fn get_player_index(&self, view: &View<G>, seat: Seat) -> usize {
        (seat as usize + 2 * G::get_partner_index(view, seat)) % self.config.seats.len()
    }

    /// Whether a person at this computer plays `seat`.
    pub fn is_person(&self, seat: Seat) -> bool {
        self.is_person_in(&self.view, seat)
    }

    /// Like [`is_person`](Self::is_person), in another `view`.
    pub fn is_person_in(&self, view: &View<G>, seat: Seat) -> bool {
        matches!(self.config.seats[self.get_player_index(view, seat)], PlayerKind::Person { .. })
    }

    /// Returns the seat of the person at this computer, if the opponent is at another.
    pub fn get_own_seat(&self) -> Option<Seat> {
        let is_remote = |seat: Seat| matches!(self.get_player(seat), PlayerKind::Remote { .. });
        Seat::BOTH.into_iter().find(|seat| self.is_person(*seat) && is_remote(seat.other()))
    }

    /// Whether the deal came from a game code or a daily challenge.
    pub fn is_shared_deal(&self) -> bool {
        self.config.code.is_some()
    }

    pub fn is_replay(&self) -> bool {
        self.mode != SessionMode::Play
    }

    /// Whether this is a replay that advances by itself.
    pub fn is_replay_playing(&self) -> bool {
        self.mode == SessionMode::Replay { is_playing: true }
    }

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn is_assisted(&self) -> bool {
        self.is_assisted
    }

    /// Whether time spent looking at the board would count towards the result.
    pub fn is_against_clock(&self) -> bool {
        G::INFO.is_timed && self.can_act() && G::is_clock_running(&self.view)
    }

    /// Whether a task is computing a hint, a computer's action or a slow action.
    pub fn is_computing(&self) -> bool {
        use TurnPhase::*;
        matches!(self.phase, ComputingHint(_) | ComputingAiAction(_) | ResolvingAction(_))
    }

    /// Whether the game accepts an action from a person at this computer.
    pub fn can_act(&self) -> bool {
        !self.is_replay()
            && !matches!(self.phase, TurnPhase::ResolvingAction(_))
            && self.authority != Authority::Remote { is_ready: false }
            && self.is_person_to_act(self.status)
    }

    /// Whether hints, undo, analysis and other help are permitted.
    pub fn allows_assistance(&self) -> bool {
        self.authority == Authority::Local
    }

    /// Whether [`set_paused`](Self::set_paused) has an effect.
    pub fn can_pause(&self) -> bool {
        self.authority == Authority::Local
    }

    /// Whether the player alone can start another game with the same players.
    pub fn can_restart(&self) -> bool {
        self.authority == Authority::Local
    }

    pub fn can_undo(&self) -> bool {
        !self.is_replay()
            && self.allows_assistance()
            && self.history.cursor() > 0
            && Seat::BOTH.iter().any(|seat| self.has_person(*seat))
    }

    pub fn can_redo(&self) -> bool {
        !self.is_replay() && !self.history.undone().is_empty()
    }

    /// Stops or resumes the clock, animations and computer players. `time` is the arrival time of
    /// the input that caused this.
    pub fn set_paused(&mut self, is_paused: bool, time: Option<Instant>) {
        self.is_paused = is_paused && self.can_pause();
        if self.is_paused {
            time.into_iter().for_each(|time| self.clock.set_now(time));
            self.stop_clock();
        }
    }

    /// Stops the clock until [`GameUpdate`](super::GameUpdate) next runs.
    pub fn stop_clock(&mut self) {
        self.clock.set_running(false);
    }

    /// Excludes a game in progress from the high scores.
    pub fn mark_assisted(&mut self) {
        self.is_assisted |= self.ending.is_none() && !self.is_replay() && self.allows_assistance();
    }

    /// Shows `text` above the board, as a sentence, until the position changes.
    pub fn show_status_message(&mut self, text: impl ToString) {
        let text = self.format_sentence(text);
        self.status_message = Some(StatusMessage { text, is_error: false });
    }

    pub fn clear_status_message(&mut self) {
        self.status_message = None;
    }

    /// Formats `text` as a sentence. A player's name at its start keeps its letter case.
    pub fn format_sentence(&self, text: impl ToString) -> String {
        let text = text.to_string();
        let starts_with_name = self.players.iter().any(|player| {
            let remainder = text.strip_prefix(&player.name);
            remainder.is_some_and(|remainder| !remainder.starts_with(char::is_alphanumeric))
        });
        if starts_with_name { add_final_stop(text) } else { format_sentence(text) }
    }

    /// Reports the state of an animation. A game calls it in each pass of
    /// [`GameSystems::Animate`](super::GameSystems::Animate); the highest status applies.
    pub fn report_animation(&mut self, status: AnimationStatus) {
        self.animation = self.animation.max(status);
    }

    pub(super) fn is_person_to_act(&self, status: Status) -> bool {
        status.turn().is_some_and(|seat| self.is_person(seat))
    }

    /// Whether a person is to act at the history's cursor, which need not be displayed.
    pub(super) fn is_person_to_act_in_history(&self) -> bool {
        let state = self.history.state();
        state.status().turn().is_some_and(|seat| self.is_person_in(&state.view(seat), seat))
    }

    pub(super) fn is_animation_blocking(&self) -> bool {
        self.animation == AnimationStatus::Blocking
    }

    pub(super) fn is_auto_move_due(&self) -> bool {
        !self.is_animation_blocking() && self.idle_seconds >= AUTO_MOVE_DELAY_SECONDS
    }

    /// Creates a generator that is independent of the next action's, which a hint or a computer
    /// player must not predict.
    pub(super) fn create_analysis_rng(&self) -> GameRng {
        self.history.next_seed().child(0).rng()
    }

    /// Replaces the displayed position, and returns the previous view.
    pub(super) fn replace_view(&mut self, view: View<G>, status: Status) -> View<G> {
        self.status = status;
        self.phase = TurnPhase::AwaitingAction;
        (self.status_message, self.idle_seconds) = (None, 0.0);
        std::mem::replace(&mut self.view, view)
    }

    /// Displays the position at the history's cursor, which `event` has just produced.
    pub(super) fn show_event(&mut self, event: Event<G>, origin: EventOrigin) -> EventApplied<G> {
        let before = self.show_history_position();
        let (after, millis) = (self.view.clone(), self.millis());
        EventApplied { before, event, after, millis, origin, playback: None }
    }

    /// Moves the history's cursor, and displays that position.
    pub(super) fn seek(&mut self, cursor: usize) -> StateReset<G> {
        self.history.seek(cursor);
        StateReset { before: Some(self.show_history_position()) }
    }

    fn show_history_position(&mut self) -> View<G> {
        let millis = self.history.played().last().map_or(0, |entry| entry.millis);
        // Keeping the fraction of a millisecond stops a fast game from gaining time at each move.
        let elapsed = Some(self.clock.get_elapsed()).filter(|_| millis == self.millis());
        self.clock.set_elapsed(elapsed.unwrap_or(Duration::from_millis(millis)));
        let (state, status) = (self.history.state(), self.history.state().status());
        self.replace_view(state.view(select_viewer(&self.config, status)), status)
    }

    pub(super) fn to_saved_game(&self) -> SavedGame<G::Rules> {
        SavedGame {
            id: self.id.clone(),
            config: self.config.clone(),
            history: self.history.clone(),
            assisted: self.is_assisted,
            millis: self.millis(),
            attachments: self.attachments.clone(),
        }
    }
}

/// Returns the seat of the person to act, or else of the first person.
pub(super) fn select_viewer<O>(config: &GameConfig<O>, status: Status) -> Seat {
    let is_person = |seat: &Seat| matches!(config.get_player(*seat), PlayerKind::Person { .. });
    status.turn().into_iter().chain(Seat::BOTH).find(is_person).unwrap_or(Seat::First)
}
