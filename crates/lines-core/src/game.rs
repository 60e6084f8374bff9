use alloc::vec::Vec;

use game_core::{Outcome, Rules, Seat, Status};
use rand::Rng;

use crate::{
    Arrival, Ball, Board, Cell, Colour, Illegal, Move, NextBall, Options, SetupError, Turn, View,
    spawn,
};

/// A starting position, not yet validated. [`Game::from_setup`] validates it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Setup {
    /// The rules.
    pub options: Options,
    /// The balls on the board: at least one, and no complete line.
    pub balls: Vec<Ball>,
    /// The preview of the next balls, in the form that [`Options::preview`] requires.
    pub next: Vec<NextBall>,
}

/// A game of Color Lines. Its position is always a valid one.
///
/// ```
/// use lines_core::{Game, Options, Seed};
///
/// let game = Game::new(&Options { colours: 5, ..Options::CLASSIC }, &mut Seed(1).rng())?;
/// assert_eq!(game.position().board.ball_count(), 3);
/// # Ok::<(), lines_core::SetupError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "View", into = "View")
)]
pub struct Game(View);

impl Game {
    /// Deals a new game.
    ///
    /// # Errors
    /// If an option is out of range.
    pub fn new(options: &Options, rng: &mut impl Rng) -> Result<Self, SetupError> {
        Self::from_setup(&Self::deal(options, rng)?)
    }

    /// Starts from a given position.
    ///
    /// # Errors
    /// If an option is out of range, or the position is not one that can arise.
    pub fn from_setup(Setup { options, balls, next }: &Setup) -> Result<Self, SetupError> {
        let mut board = create_empty_board(options)?;
        for &Ball { cell, colour } in balls {
            if !board.is_free(cell) {
                return Err(SetupError::Misplaced(cell));
            }
            if colour.0 >= options.colours {
                return Err(SetupError::UnknownColour(cell));
            }
            board.set(cell, Some(colour));
        }
        if balls.is_empty() {
            return Err(SetupError::NoBalls);
        }
        if let Some(ball) = board.lines_through(board.cells(), options.line_length).first() {
            return Err(SetupError::CompleteLine(ball.cell));
        }
        if !spawn::is_valid_preview(options, &board, &[], next) {
            return Err(SetupError::NextBalls);
        }
        let (options, next) = (*options, next.clone());
        Ok(Self(View { options, board, next, score: 0, moves: 0, balls_removed: 0 }))
    }

    /// The board, the next balls and the score.
    pub fn position(&self) -> &View {
        &self.0
    }

    /// Moves a ball, and returns the resulting turn.
    ///
    /// # Errors
    /// If the move is illegal. The game is then unchanged.
    pub fn play(&mut self, action: Move, rng: &mut impl Rng) -> Result<Turn, Illegal> {
        let path = self.0.check_move(action)?.to_vec();
        let (colour, removed, points) = self.move_ball(action)?;
        let mut arrivals = Vec::new();
        while self.expects_arrival(&removed, arrivals.len()) {
            let balls = spawn::spawn_balls(&self.0.options, &self.0.board, &self.0.next, rng);
            arrivals.push(self.place_spawned_balls(balls));
        }
        self.0.next = spawn::generate_preview(&self.0.options, &self.0.board, &self.0.next, rng);
        Ok(Turn { colour, path, removed, points, arrivals, next: self.0.next.clone() })
    }

    /// Applies `turn` by the same steps as [`play`](Self::play), validating each.
    fn apply_recorded_turn(&mut self, turn: &Turn) -> Result<(), Illegal> {
        let [from, .., to] = turn.path[..] else { return Err(Illegal::BrokenPath) };
        self.0.check_move(Move { from, to })?;
        let is_step = |pair: &[Cell]| {
            pair[0].manhattan_distance(pair[1]) == 1 && self.0.board.is_free(pair[1])
        };
        if turn.path.len() > Board::MAX_CELLS || !turn.path.windows(2).all(is_step) {
            return Err(Illegal::BrokenPath);
        }
        let (colour, removed, points) = self.move_ball(Move { from, to })?;
        if (colour, &removed, points) != (turn.colour, &turn.removed, turn.points) {
            return Err(Illegal::WrongResult);
        }
        for (arrival_index, arrival) in turn.arrivals.iter().enumerate() {
            if !self.expects_arrival(&removed, arrival_index)
                || !spawn::is_valid_spawn(
                    &self.0.options,
                    &self.0.board,
                    &self.0.next,
                    &arrival.balls,
                )
            {
                return Err(Illegal::WrongNewBalls);
            }
            if self.place_spawned_balls(arrival.balls.clone()) != *arrival {
                return Err(Illegal::WrongResult);
            }
        }
        if self.expects_arrival(&removed, turn.arrivals.len()) {
            return Err(Illegal::WrongNewBalls);
        }
        if !spawn::is_valid_preview(&self.0.options, &self.0.board, &self.0.next, &turn.next) {
            return Err(Illegal::WrongNextBalls);
        }
        self.0.next.clone_from(&turn.next);
        Ok(())
    }

    fn move_ball(&mut self, Move { from, to }: Move) -> Result<(Colour, Vec<Ball>, u32), Illegal> {
        let colour = self.0.board.get(from).ok_or(Illegal::NoBall)?;
        self.0.board.set(from, None);
        self.0.board.set(to, Some(colour));
        let (removed, points) = self.remove_lines([to]);
        self.0.moves = self.0.moves.saturating_add(1);
        self.0.score = self.0.score.saturating_add(self.0.options.move_points().into());
        Ok((colour, removed, points + self.0.options.move_points()))
    }

    /// A removal postpones the new balls, unless that would leave nothing to move.
    fn expects_arrival(&self, removed_by_move: &[Ball], arrival_count: usize) -> bool {
        (removed_by_move.is_empty() && arrival_count == 0) || self.0.board.ball_count() == 0
    }

    fn place_spawned_balls(&mut self, balls: Vec<Ball>) -> Arrival {
        self.0.next.clear();
        balls.iter().for_each(|ball| self.0.board.set(ball.cell, Some(ball.colour)));
        let (removed, points) = self.remove_lines(balls.iter().map(|ball| ball.cell));
        Arrival { balls, removed, points }
    }

    fn remove_lines(&mut self, cells: impl IntoIterator<Item = Cell>) -> (Vec<Ball>, u32) {
        let removed = self.0.board.lines_through(cells, self.0.options.line_length);
        removed.iter().for_each(|ball| self.0.board.set(ball.cell, None));
        let points = self.0.options.removal_points(removed.len());
        self.0.score = self.0.score.saturating_add(points.into());
        self.0.balls_removed = self.0.balls_removed.saturating_add(removed.len() as u64);
        (removed, points)
    }
}

fn create_empty_board(options: &Options) -> Result<Board, SetupError> {
    options.validate()?;
    Ok(Board::new(options.width.into(), options.height.into())
        .expect("validated options have a valid board size"))
}

/// Resumes a game from its position.
impl TryFrom<View> for Game {
    type Error = SetupError;

    fn try_from(view: View) -> Result<Self, SetupError> {
        let View { options, board, next, score, moves, balls_removed } = view;
        let game = Self::from_setup(&Setup { options, balls: board.balls().collect(), next })?;
        if game.0.board != board {
            return Err(SetupError::BoardSize { width: board.width(), height: board.height() });
        }
        Ok(Self(View { score, moves, balls_removed, ..game.0 }))
    }
}

impl From<Game> for View {
    fn from(game: Game) -> Self {
        game.0
    }
}

impl Rules for Game {
    type Options = Options;
    type Setup = Setup;
    type Action = Move;
    type Event = Turn;
    type View = View;
    type SetupError = SetupError;
    type Illegal = Illegal;

    fn deal(options: &Options, rng: &mut impl Rng) -> Result<Setup, SetupError> {
        let mut board = create_empty_board(options)?;
        spawn::place_starting_balls(options, &mut board, rng);
        let next = spawn::generate_preview(options, &board, &[], rng);
        Ok(Setup { options: *options, balls: board.balls().collect(), next })
    }

    fn start(setup: &Setup) -> Result<Self, SetupError> {
        Self::from_setup(setup)
    }

    fn resolve(&self, seat: Seat, action: &Move, rng: &mut impl Rng) -> Result<Turn, Illegal> {
        match seat {
            Seat::First => self.clone().play(*action, rng),
            Seat::Second => Err(Illegal::WrongSeat),
        }
    }

    fn apply(&mut self, turn: &Turn) -> Result<(), Illegal> {
        let mut next_state = self.clone();
        next_state.apply_recorded_turn(turn)?;
        *self = next_state;
        Ok(())
    }

    fn view(&self, _seat: Seat) -> View {
        self.0.clone()
    }

    fn status(&self) -> Status {
        if self.0.is_over() { Status::Over(Outcome::Finished) } else { Status::Turn(Seat::First) }
    }
}
