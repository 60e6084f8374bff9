use game_core::{Outcome, Rules, Seat, Status, sampling};
use rand::Rng;

use crate::{
    Action, Cell, Deal, Event, Grid, Illegal, Kind, LinkError, Options, PICTURE_COUNT, Path, Setup,
    SetupError, Stage, View, deal::sample_penalty_pair,
};

const LINK_POINTS: u32 = 100;
/// The bonus for each earlier link of a chain, up to [`MAX_CHAIN_BONUS_COUNT`] of them.
const CHAIN_POINTS: u32 = 20;
const MAX_CHAIN_BONUS_COUNT: u32 = 5;
/// An added pair costs the most that it can earn, so that an invalid link never gains points.
const PENALTY_POINTS: u32 = LINK_POINTS + CHAIN_POINTS * MAX_CHAIN_BONUS_COUNT;
const POINTS_PER_SECOND_LEFT: u32 = 10;
/// A level with at most this many kinds deals only these pictures. It is the picture count of
/// release 0.1.0, whose game codes must keep their deals.
const BASE_PICTURE_COUNT: u16 = 32;

/// One level in play, with its time limit, score, hints, penalties and reshuffles.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Game {
    state: View,
    /// The cells on which blocks were dealt, and so on which a penalty may add them.
    #[cfg_attr(feature = "serde", serde(serialize_with = "crate::grid::serialize_blocks"))]
    dealt_cells: Grid,
}

impl Game {
    /// Deals a level, which then waits for [`Action::Start`].
    ///
    /// # Errors
    /// If `options` is invalid.
    pub fn new(options: &Options, rng: &mut impl Rng) -> Result<Self, SetupError> {
        Self::start(&Self::deal(options, rng)?)
    }

    /// The blocks, the score and the rest.
    pub fn state(&self) -> &View {
        &self.state
    }

    /// Resolves and applies `action`, and returns its event.
    ///
    /// # Errors
    /// If the action is illegal. The game is then unchanged.
    pub fn play(&mut self, action: Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        let event = self.resolve(Seat::First, &action, rng)?;
        self.apply(&event)?;
        Ok(event)
    }

    fn require_stage(&self, stage: Stage) -> Result<(), Illegal> {
        match self.state.stage {
            current if current == stage => Ok(()),
            Stage::Welcome => Err(Illegal::NotStarted),
            Stage::Playing => Err(Illegal::AlreadyStarted),
            Stage::Cleared | Stage::GameOver => Err(Illegal::Over),
        }
    }

    fn require_hint(&self) -> Result<(), Illegal> {
        match self.state {
            View { hint: Some(_), .. } => Err(Illegal::HintShowing),
            View { hints_left: Some(0), .. } => Err(Illegal::NoHintsLeft),
            _ => Ok(()),
        }
    }

    fn require_link(&self, path: &Path) -> Result<(), Illegal> {
        let [from, to] = path.ends();
        self.state.board.link(from, to)?;
        ensure(self.state.board.grid().is_path_clear(path), "the path is blocked")
    }

    fn is_penalised(&self, error: LinkError) -> bool {
        self.state.options.penalty && matches!(error, LinkError::DifferentKinds | LinkError::NoPath)
    }

    fn resolve_link(
        &self,
        [from, to]: [Cell; 2],
        millis: u64,
        rng: &mut impl Rng,
    ) -> Result<Event, Illegal> {
        let mut board = self.state.board.clone();
        match board.take(from, to) {
            Ok(path) => {
                let reshuffle = board.is_stuck().then(|| {
                    Deal::reshuffle(&board, rng).board.blocks().map(|(_, kind)| kind).collect()
                });
                Ok(Event::Linked { path, reshuffle, millis })
            }
            Err(error) if self.is_penalised(error) => {
                let added = sample_penalty_pair(&board, &self.dealt_cells, rng);
                Ok(Event::Missed { pair: [from, to], error, added, millis })
            }
            Err(error) => Err(error.into()),
        }
    }

    fn validate_link(&self, path: &Path, reshuffle: Option<&[Kind]>) -> Result<(), Illegal> {
        self.require_link(path)?;
        let mut board = self.state.board.clone();
        board.remove_pair(path.ends());
        if let Some(kinds) = reshuffle {
            ensure(board.is_stuck(), "the blocks are reshuffled although a link is left")?;
            let mut sorted_kinds = kinds.to_vec();
            sorted_kinds.sort_unstable();
            ensure(
                sorted_kinds == board.sorted_kinds(),
                "the reshuffle is not a permutation of the remaining kinds",
            )?;
            board.set_kinds(kinds);
        }
        ensure(!board.is_stuck(), "no link is left")
    }

    fn validate_miss(
        &self,
        [from, to]: [Cell; 2],
        error: LinkError,
        added: Option<([Cell; 2], Kind)>,
    ) -> Result<(), Illegal> {
        let board = &self.state.board;
        ensure(
            self.is_penalised(error) && board.link(from, to) == Err(error),
            "the recorded penalty does not match the position",
        )?;
        let Some((pair, kind)) = added else { return Ok(()) };
        let is_free = |&cell: &Cell| self.dealt_cells.has_block(cell) && board.kind(cell).is_none();
        let is_linked = board.grid().link(pair[0], pair[1]).is_some();
        let is_valid = pair.iter().all(is_free) && is_linked && board.count(kind) > 0;
        ensure(is_valid, "the added pair is not a linked pair on empty dealt cells")?;
        let mut grid = board.grid().clone();
        pair.into_iter().for_each(|cell| grid.toggle(cell));
        ensure(grid.find_unsupported_block().is_none(), "an added block has an empty cell below it")
    }

    fn validate_event(&self, event: &Event) -> Result<(), Illegal> {
        let is_start = matches!(event, Event::Started { .. });
        self.require_stage(if is_start { Stage::Welcome } else { Stage::Playing })?;
        if let Event::Linked { millis, .. }
        | Event::Missed { millis, .. }
        | Event::Hinted { millis, .. } = *event
        {
            ensure(
                millis >= self.state.millis,
                "the event's `millis` is before the previous event's",
            )?;
            ensure(
                self.state.time_left(millis) != Some(0),
                "the event's `millis` is past the time limit",
            )?;
        }
        match *event {
            Event::Started { .. } => Ok(()),
            Event::Linked { ref path, ref reshuffle, .. } => {
                self.validate_link(path, reshuffle.as_deref())
            }
            Event::Missed { pair, error, added, .. } => self.validate_miss(pair, error, added),
            Event::Hinted { ref path, .. } => self.require_hint().and(self.require_link(path)),
            Event::TimeUp => self.state.options.seconds.map(drop).ok_or(Illegal::TimeLeft),
        }
    }

    fn apply_link(&mut self, path: &Path, reshuffle: Option<&[Kind]>, millis: u64) {
        let state = &mut self.state;
        state.board.remove_pair(path.ends());
        if let Some(kinds) = reshuffle {
            state.board.set_kinds(kinds);
            state.reshuffles += 1;
        }
        let previous_chain = if state.chain_time_left(millis) > 0 { state.chain } else { 0 };
        state.chain = previous_chain + 1;
        state.best_chain = state.best_chain.max(state.chain);
        if state.board.pairs() == 0 {
            // Rounded up, as a countdown shows it.
            let seconds = state.time_left(millis).unwrap_or(0).div_ceil(1000) as u32;
            state.time_bonus = seconds.saturating_mul(POINTS_PER_SECOND_LEFT);
            state.stage = Stage::Cleared;
        }
        let points = LINK_POINTS + CHAIN_POINTS * previous_chain.min(MAX_CHAIN_BONUS_COUNT);
        state.score = state.score.saturating_add(points).saturating_add(state.time_bonus);
        state.hint = None;
    }
}

fn ensure(condition: bool, message: &'static str) -> Result<(), Illegal> {
    if condition { Ok(()) } else { Err(Illegal::InvalidEvent(message)) }
}

impl Rules for Game {
    type Options = Options;
    type Setup = Setup;
    type Action = Action;
    type Event = Event;
    type View = View;
    type SetupError = SetupError;
    type Illegal = Illegal;

    fn deal(options: &Options, rng: &mut impl Rng) -> Result<Setup, SetupError> {
        options.validate()?;
        // A random first kind lets levels with few kinds use all the pictures.
        let picture_count =
            if options.kinds <= BASE_PICTURE_COUNT { BASE_PICTURE_COUNT } else { PICTURE_COUNT };
        let first = sampling::sample_below(picture_count.into(), rng) as u16;
        let kinds = (first..first + options.kinds).map(|kind| Kind(kind % picture_count));
        let Deal { board, .. } = Deal::from_kinds(&options.shape, kinds, rng)?;
        Ok(Setup { options: options.clone(), board })
    }

    fn start(Setup { options, board }: &Setup) -> Result<Self, SetupError> {
        options.validate()?;
        if board.pairs() == 0 {
            return Err(SetupError::NoBlocks);
        } else if board.blocks().any(|(_, kind)| kind.0 >= PICTURE_COUNT) {
            return Err(SetupError::Pictures);
        } else if board.is_stuck() {
            return Err(SetupError::NoLink);
        }
        let state = View {
            options: options.clone(),
            board: board.clone(),
            stage: Stage::Welcome,
            score: 0,
            time_bonus: 0,
            chain: 0,
            best_chain: 0,
            hints_left: options.hints,
            hint: None,
            reshuffles: 0,
            started: 0,
            millis: 0,
        };
        Ok(Self { state, dealt_cells: board.grid().clone() })
    }

    fn resolve(&self, seat: Seat, action: &Action, rng: &mut impl Rng) -> Result<Event, Illegal> {
        if seat != Seat::First {
            return Err(Illegal::WrongSeat);
        }
        let millis = match *action {
            Action::Start { relaxed, millis } => {
                return self
                    .require_stage(Stage::Welcome)
                    .map(|()| Event::Started { relaxed, millis });
            }
            Action::Link { millis, .. } | Action::Hint { millis } | Action::TimeUp { millis } => {
                millis.max(self.state.millis)
            }
        };
        self.require_stage(Stage::Playing)?;
        match *action {
            _ if self.state.time_left(millis) == Some(0) => Ok(Event::TimeUp),
            Action::Link { from, to, .. } => self.resolve_link([from, to], millis, rng),
            Action::Hint { .. } => {
                self.require_hint()?;
                let path =
                    self.state.board.hint().ok_or(Illegal::InvalidEvent("no link is left"))?;
                Ok(Event::Hinted { path, millis })
            }
            _ => Err(Illegal::TimeLeft),
        }
    }

    fn apply(&mut self, event: &Event) -> Result<(), Illegal> {
        self.validate_event(event)?;
        self.reapply(event);
        Ok(())
    }

    fn reapply(&mut self, event: &Event) {
        self.state.millis = match *event {
            Event::Started { relaxed, millis } => {
                if relaxed {
                    self.state.options = self.state.options.relaxed();
                    self.state.hints_left = None;
                }
                self.state.stage = Stage::Playing;
                self.state.started = millis;
                millis
            }
            Event::Linked { ref path, ref reshuffle, millis } => {
                self.apply_link(path, reshuffle.as_deref(), millis);
                millis
            }
            Event::Missed { added, millis, .. } => {
                if let Some((pair, kind)) = added {
                    self.state.board.insert_pair(pair, kind);
                    self.state.score = self.state.score.saturating_sub(PENALTY_POINTS);
                    self.state.hint = None;
                }
                self.state.chain = 0;
                millis
            }
            Event::Hinted { path, millis } => {
                self.state.hints_left = self.state.hints_left.map(|remaining| remaining - 1);
                self.state.hint = Some(path);
                self.state.chain = 0;
                millis
            }
            Event::TimeUp => {
                let remaining = self.state.time_left(self.state.millis).unwrap_or(0);
                self.state.stage = Stage::GameOver;
                self.state.hint = None;
                self.state.millis.saturating_add(remaining)
            }
        };
    }

    fn view(&self, _: Seat) -> View {
        self.state.clone()
    }

    fn status(&self) -> Status {
        match self.state.stage {
            Stage::Welcome | Stage::Playing => Status::Turn(Seat::First),
            Stage::Cleared => Status::Over(Outcome::Won(Seat::First)),
            Stage::GameOver => Status::Over(Outcome::Lost),
        }
    }
}
