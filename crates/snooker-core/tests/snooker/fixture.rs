//! Builds positions and applies observed strokes to them. A is the striker and B the opponent.

use game_core::Rules;
use snooker_core::{
    Action, Attempt, Ball, BallSet, Choice, Colour, Event, Facts, FoulKind, Frame, Layout, Options,
    PlayedStroke, Seat, Seed, Setup, Snooker, Strike, Stroke, Table, Vec2, View,
};

pub const A: Seat = Seat::First;
pub const B: Seat = Seat::Second;
pub const WHITE: Ball = Ball::WHITE;
pub const YELLOW: Ball = Ball::YELLOW;
pub const GREEN: Ball = Ball::GREEN;
pub const BROWN: Ball = Ball::BROWN;
pub const BLUE: Ball = Ball::BLUE;
pub const PINK: Ball = Ball::PINK;
pub const BLACK: Ball = Ball::BLACK;
pub const RED: Ball = red(0);

pub const fn red(index: usize) -> Ball {
    Ball::new(7 + index).unwrap()
}

pub fn spot(ball: Ball) -> Vec2 {
    Table::tournament().spot(ball.colour()).unwrap()
}

/// `reds` reds in a row, colours from `lowest` up on their spots, and an unobstructed white.
pub fn create_open_layout(reds: usize, lowest: Ball) -> Layout {
    let colours =
        BallSet::COLOURS.iter().filter(|&ball| ball >= lowest).map(|ball| (ball, spot(ball)));
    let reds = (0..reds).map(|i| (red(i), Vec2::new(0.3 + 0.08 * i as f64, 3.45)));
    colours.chain(reds).chain([(WHITE, Vec2::new(0.3, 2.0))]).collect()
}

/// The white is in the mouth of a middle pocket, whose jaw hides three reds.
pub fn create_angled_layout() -> Layout {
    let balls =
        [(WHITE, -0.015, 1.7845), (RED, 0.05, 2.8), (red(1), 0.06, 3.0), (red(2), 0.04, 3.2)];
    with_positions(create_open_layout(0, YELLOW), &balls)
}

pub fn with_positions(mut layout: Layout, balls: &[(Ball, f64, f64)]) -> Layout {
    balls.iter().for_each(|&(ball, x, y)| layout.insert(ball, Vec2::new(x, y)));
    layout
}

/// A builder for the facts of a stroke.
#[derive(Clone)]
pub struct ObservedStroke(pub PlayedStroke);

pub fn hit_first(balls: &[Ball]) -> ObservedStroke {
    let facts = Facts { first_hit: balls.iter().copied().collect(), ..Facts::default() };
    ObservedStroke(PlayedStroke {
        stroke: Stroke::from(Strike::plain(0.0, 0.1)),
        elevation: 0.0,
        facts,
        moved: Vec::new(),
        toss: None,
    })
}

/// Hits the ball first and pots it, nominating it if it is a colour.
pub fn pot_ball(ball: Ball) -> ObservedStroke {
    hit_first(&[ball]).with_potted(&[ball]).with_nominee(ball.colour())
}

impl ObservedStroke {
    pub fn with_potted(mut self, balls: &[Ball]) -> Self {
        balls.iter().for_each(|&ball| self.0.facts.potted.insert(ball));
        self
    }

    pub fn with_nominee(mut self, colour: Colour) -> Self {
        self.0.stroke.nominee = Some(colour);
        self
    }

    pub fn with_rest_position(mut self, ball: Ball, position: impl Into<Vec2>) -> Self {
        self.0.moved.push((ball, position.into()));
        self
    }

    pub fn with_attempt(mut self, attempt: Attempt) -> Self {
        self.0.facts.attempt = attempt;
        self
    }
}

#[derive(Clone)]
pub struct Fixture(pub Snooker);

impl Fixture {
    pub fn new(layout: Layout) -> Self {
        Self::with_options(Options::default(), layout)
    }

    pub fn with_options(options: Options, layout: Layout) -> Self {
        Self(Snooker::start(&Setup { options, breaker: A, layout }).unwrap())
    }

    #[track_caller]
    pub fn apply_stroke(mut self, observed: ObservedStroke) -> Self {
        self.0.apply(&Event::Stroke(observed.0)).unwrap();
        self
    }

    #[track_caller]
    pub fn play_action(mut self, action: Action) -> Self {
        self.0.play(&action, &mut Seed(0).rng()).unwrap();
        self
    }

    #[track_caller]
    pub fn choose(self, choice: Choice) -> Self {
        self.play_action(Action::Choose(choice))
    }

    pub fn view(&self) -> &View {
        self.0.state()
    }

    pub fn frame(&self) -> &Frame {
        &self.view().frame
    }

    pub fn position(&self, ball: Ball) -> Option<Vec2> {
        self.frame().layout.get(ball)
    }

    pub fn scores(&self) -> (u32, u32) {
        (self.frame().scores[A], self.frame().scores[B])
    }

    pub fn foul_kind(&self) -> Option<FoulKind> {
        self.view().call.unwrap().foul.map(|foul| foul.kind)
    }

    pub fn is_miss(&self) -> bool {
        self.view().choices().contains(&Choice::Replace)
    }
}

/// A match that has just tied at 13-13 on the black, with B as the winner of the toss.
pub fn start_respotted_black(options: Options) -> Fixture {
    let mut last_black = pot_ball(BLACK);
    last_black.0.toss = Some(B);
    Fixture::with_options(options, create_open_layout(0, PINK))
        .apply_stroke(hit_first(&[BLACK]))
        .choose(Choice::PassBack)
        .apply_stroke(hit_first(&[]))
        .apply_stroke(hit_first(&[PINK]))
        .apply_stroke(pot_ball(PINK))
        .apply_stroke(last_black)
}
