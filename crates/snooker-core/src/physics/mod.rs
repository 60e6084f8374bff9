#[cfg(feature = "ai")]
mod aim;
mod clearance;
mod contact;
mod engine;
mod guide;
mod impulse;
mod motion;
mod strike;
mod timeline;

pub(crate) use engine::{Observer, StopAtFirstContact};
pub use guide::{BallPath, Ghost, Guide};
pub(crate) use strike::validate_elevation;
pub use strike::{Strike, StrikeError};
pub use timeline::{Impact, ImpactKind, Pot, Timeline};

use crate::{Ball, BallSet, Layout, LayoutError, Table, TableSpec, Vec2};
use engine::Engine;
use motion::Body;
use timeline::Recorder;

const MAX_SPEED: f64 = 30.0;
const MAX_SPIN: f64 = 3000.0;

/// A ball's position, velocity and spin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BallState {
    /// The position of the centre.
    pub pos: Vec2,
    /// The velocity in m/s.
    #[cfg_attr(feature = "serde", serde(default))]
    pub vel: Vec2,
    /// The angular velocity in rad/s about x, y and z (up). Rolling along +y is `[-v / r, 0, 0]`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub omega: [f64; 3],
}

impl BallState {
    /// A ball at rest.
    pub const fn still(pos: Vec2) -> Self {
        Self { pos, vel: Vec2::ZERO, omega: [0.0; 3] }
    }

    fn from_body(spec: &TableSpec, body: &Body) -> Self {
        let omega = [-body.roll.y, body.roll.x, body.side].map(|v| 2.0 * v / spec.ball_diameter);
        Self { pos: body.pos, vel: body.vel, omega }
    }

    fn to_body(self, radius: f64) -> Body {
        let [x, y, z] = self.omega.map(|rate| rate * radius);
        Body { pos: self.pos, vel: self.vel, roll: Vec2::new(y, -x), side: z }
    }

    fn is_within_limits(&self) -> bool {
        self.vel.length_squared() <= MAX_SPEED * MAX_SPEED
            && self.omega.iter().map(|rate| rate * rate).sum::<f64>() <= MAX_SPIN * MAX_SPIN
    }
}

/// The outcome of a shot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Shot {
    /// The final positions of the balls that are not potted.
    pub rest: Layout,
    /// The potted balls.
    pub potted: BallSet,
    /// The ball that the white hits first, or several if the contacts are simultaneous.
    pub first_hit: BallSet,
    /// Seconds until no ball moves or spins.
    pub seconds: f64,
    /// The number of collisions, pots and transitions between sliding, rolling and rest.
    pub event_count: u32,
}

impl Table {
    /// Returns the state of the white at position `white` immediately after `strike`.
    ///
    /// # Errors
    /// If the strike is out of range.
    pub fn strike(&self, white: Vec2, strike: &Strike) -> Result<BallState, StrikeError> {
        self.strike_elevated(white, strike, 0.0)
    }

    /// As [`strike`](Self::strike), with the cue raised by `elevation` radians. `strike.tip` is as
    /// seen along the cue. Other balls and the cushions are ignored.
    ///
    /// ```
    /// use snooker_core::{Ball, Strike, Table, Vec2};
    ///
    /// // A swerve: with right-hand side, the white curves to the right of its line.
    /// let table = Table::tournament();
    /// let strike = Strike { aim: 90f64.to_radians(), power: 0.15, tip: Vec2::new(0.4, 0.0) };
    /// let white = table.strike_elevated(Vec2::new(0.5, 0.5), &strike, 30f64.to_radians())?;
    /// assert!(table.simulate(&[white])?.rest.get(Ball::WHITE).unwrap().x > 0.6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `strike` or `elevation` is out of range.
    pub fn strike_elevated(
        &self,
        white: Vec2,
        strike: &Strike,
        elevation: f64,
    ) -> Result<BallState, StrikeError> {
        strike.validate()?;
        validate_elevation(elevation)?;
        Ok(BallState::from_body(self.spec(), &self.compute_launch_state(white, strike, elevation)))
    }

    /// Simulates `balls` until all are at rest, without allocating. They are indexed in order, so
    /// the first is [`Ball::WHITE`]. Any of them may be moving.
    ///
    /// # Errors
    /// If a position, velocity or spin in `balls` is invalid.
    pub fn simulate(&self, balls: &[BallState]) -> Result<Shot, LayoutError> {
        Ok(self.run_states(Layout::default(), index_states(balls)?, &mut ())?.1)
    }

    /// As [`simulate`](Self::simulate), but records every motion and impact.
    ///
    /// # Errors
    /// If a position, velocity or spin in `balls` is invalid.
    pub fn timeline(&self, balls: &[BallState]) -> Result<Timeline, LayoutError> {
        self.record_states(Layout::default(), index_states(balls)?)
    }

    /// As [`simulate`](Self::simulate), but every ball keeps its index, so the `rest` of one shot
    /// can be the `layout` of the next. Each entry of `moving` replaces or adds a ball.
    ///
    /// ```
    /// use snooker_core::{Ball, Layout, Strike, Table, Vec2};
    ///
    /// let table = Table::tournament();
    /// let mut layout = Layout::from_iter([
    ///     (Ball::WHITE, Vec2::new(1.0, 1.7845)),
    ///     (Ball::BLUE, Vec2::new(1.3, 1.7845)),
    ///     (Ball::BLACK, Vec2::new(0.889, 3.245)),
    /// ]);
    /// let screw = Strike { aim: 0.0, power: 0.2, tip: Vec2::new(0.0, -0.4) };
    /// for strike in [screw, Strike::plain(-1.57, 0.05)] {
    ///     let white = table.strike(layout.get(Ball::WHITE).unwrap(), &strike)?;
    ///     layout = table.simulate_layout(&layout, &[(Ball::WHITE, white)])?.rest;
    /// }
    /// assert!(layout.get(Ball::BLUE).is_none() && layout.get(Ball::BLACK).is_some());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a position, velocity or spin is invalid.
    pub fn simulate_layout(
        &self,
        layout: &Layout,
        moving: &[(Ball, BallState)],
    ) -> Result<Shot, LayoutError> {
        Ok(self.run_states(*layout, moving.iter().copied(), &mut ())?.1)
    }

    /// As [`simulate_layout`](Self::simulate_layout), but records every motion and impact.
    ///
    /// # Errors
    /// If a position, velocity or spin is invalid.
    pub fn layout_timeline(
        &self,
        layout: &Layout,
        moving: &[(Ball, BallState)],
    ) -> Result<Timeline, LayoutError> {
        self.record_states(*layout, moving.iter().copied())
    }

    fn record_states(
        &self,
        layout: Layout,
        states: impl Iterator<Item = (Ball, BallState)>,
    ) -> Result<Timeline, LayoutError> {
        let mut recorder = Recorder::new();
        let (layout, shot) = self.run_states(layout, states, &mut recorder)?;
        Ok(Timeline::new(self, &layout, recorder, shot))
    }

    /// Validates `layout` with `states` inserted, and simulates it. Returns that layout and the shot.
    fn run_states(
        &self,
        mut layout: Layout,
        states: impl Iterator<Item = (Ball, BallState)>,
        observer: &mut impl Observer,
    ) -> Result<(Layout, Shot), LayoutError> {
        let (mut moving, mut bodies) = (BallSet::EMPTY, [Body::default(); Ball::COUNT]);
        for (ball, state) in states {
            layout.insert(ball, state.pos);
            moving.remove(ball);
            if state.vel != Vec2::ZERO || state.omega != [0.0; 3] {
                if !state.is_within_limits() {
                    return Err(LayoutError::TooFast(ball));
                }
                moving.insert(ball);
                bodies[ball.index()] = state.to_body(self.ball_radius());
            }
        }
        self.validate_layout(&layout)?;
        let mut engine = Engine::new(self, &layout, observer);
        moving.iter().for_each(|ball| engine.launch_ball(ball, bodies[ball.index()]));
        Ok((layout, engine.run()))
    }

    /// Simulates `strike` at `elevation`. All arguments must be valid, and `layout` must contain
    /// the white.
    pub(crate) fn run_strike(
        &self,
        layout: &Layout,
        strike: &Strike,
        elevation: f64,
        observer: &mut impl Observer,
    ) -> Shot {
        let white = self.compute_launch_state(layout.position(Ball::WHITE), strike, elevation);
        let (ball, kind, speed) = (Ball::WHITE, ImpactKind::Cue, white.vel.length());
        observer.on_impact(Impact { time: 0.0, ball, kind, position: white.pos, speed });
        let mut engine = Engine::new(self, layout, observer);
        engine.launch_ball(ball, white);
        engine.run()
    }

    pub(crate) fn record_strike(
        &self,
        layout: &Layout,
        strike: &Strike,
        elevation: f64,
    ) -> Timeline {
        let mut recorder = Recorder::new();
        let shot = self.run_strike(layout, strike, elevation, &mut recorder);
        Timeline::new(self, layout, recorder, shot)
    }
}

fn index_states(
    balls: &[BallState],
) -> Result<impl Iterator<Item = (Ball, BallState)>, LayoutError> {
    if balls.len() > Ball::COUNT {
        return Err(LayoutError::TooMany(balls.len()));
    }
    Ok(BallSet::ALL.iter().zip(balls.iter().copied()))
}
