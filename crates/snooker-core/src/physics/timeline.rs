use alloc::{vec, vec::Vec};

use super::{
    engine::Observer,
    motion::{Motion, Phase},
};
use crate::{Ball, BallSet, BallState, Layout, Shot, Table, TableSpec, Vec2};

/// The spin axis varies, so orientation is integrated in steps of this many seconds.
const ORIENTATION_STEP_SECONDS: f64 = 0.02;
/// The sampling interval of a curved path.
const CURVE_STEP_SECONDS: f64 = 0.025;

/// A quaternion as `[x, y, z, w]`.
type Rotation = [f64; 4];
const IDENTITY_ROTATION: Rotation = [0.0, 0.0, 0.0, 1.0];

/// The object that a ball collided with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum ImpactKind {
    /// The cue.
    Cue,
    /// This other ball.
    Ball(Ball),
    /// A straight cushion.
    Cushion,
    /// A pocket's jaw.
    Jaw,
    /// The pocket with this index in [`Table::pockets`].
    Pocket(usize),
}

/// A collision or a pot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Impact {
    /// Seconds after the start of the shot.
    pub time: f64,
    /// The ball involved.
    pub ball: Ball,
    /// The other object.
    pub kind: ImpactKind,
    /// The point of contact. For the cue and a pocket, the ball's centre.
    pub position: Vec2,
    /// The closing speed in m/s. For the cue and a pocket, the ball's speed.
    pub speed: f64,
}

/// A ball entering a pocket.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pot {
    /// Seconds after the start of the shot.
    pub time: f64,
    /// The potted ball.
    pub ball: Ball,
    /// The index in [`Table::pockets`].
    pub pocket: usize,
    /// The ball's state as it crossed the rim.
    pub state: BallState,
}

pub(crate) struct Recorder {
    motions: Vec<(Ball, Motion)>,
    impacts: Vec<Impact>,
}

impl Recorder {
    /// Reserves capacity for a typical mid-frame shot.
    pub fn new() -> Self {
        Self { motions: Vec::with_capacity(32), impacts: Vec::with_capacity(16) }
    }
}

impl Observer for Recorder {
    fn on_motion(&mut self, ball: Ball, motion: &Motion) {
        self.motions.push((ball, *motion));
    }

    fn on_impact(&mut self, impact: Impact) {
        self.impacts.push(impact);
    }
}

/// A recorded shot that can be sampled at any time. Times outside it are clamped.
///
/// ```
/// use snooker_core::{Ball, Strike, Table, Vec2};
///
/// let table = Table::tournament();
/// let white = table.strike(Vec2::new(0.5, 0.5), &Strike::plain(1.57, 0.08))?;
/// let timeline = table.timeline(&[white])?;
/// let end = timeline.state(Ball::WHITE, timeline.duration()).unwrap();
/// assert_eq!(Some(end.pos), timeline.shot().rest.get(Ball::WHITE));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Timeline {
    spec: TableSpec,
    shot: Shot,
    duration: f64,
    /// Grouped by ball, and in time order within a group, which starts with the ball at rest.
    motions: Vec<Motion>,
    /// The motions of the ball with index `i` are `motions[offsets[i]..offsets[i + 1]]`.
    offsets: [usize; Ball::COUNT + 1],
    /// For each ball, the time of its pot, or else `duration`.
    end_times: [f64; Ball::COUNT],
    impacts: Vec<Impact>,
}

impl Timeline {
    pub(crate) fn new(table: &Table, layout: &Layout, recorder: Recorder, shot: Shot) -> Self {
        let Recorder { motions: recorded, impacts } = recorder;
        let last_motion_time = recorded.last().map_or(0.0, |(_, motion)| motion.start);
        let duration = impacts.last().map_or(0.0, |impact| impact.time).max(last_motion_time);

        // A counting sort by ball.
        let mut offsets = [0; Ball::COUNT + 1];
        recorded.iter().for_each(|(ball, _)| offsets[ball.index() + 1] += 1);
        for ball in BallSet::ALL {
            offsets[ball.index() + 1] +=
                offsets[ball.index()] + usize::from(layout.balls().contains(ball));
        }
        let mut motions = vec![Motion::still(Vec2::ZERO); offsets[Ball::COUNT]];
        let mut cursors = offsets;
        let initial = layout.iter().map(|(ball, position)| (ball, Motion::still(position)));
        initial.chain(recorded).for_each(|(ball, motion)| {
            motions[cursors[ball.index()]] = motion;
            cursors[ball.index()] += 1;
        });

        let mut end_times = [duration; Ball::COUNT];
        for impact in impacts.iter().filter(|impact| matches!(impact.kind, ImpactKind::Pocket(_))) {
            end_times[impact.ball.index()] = impact.time;
        }
        Timeline { spec: *table.spec(), shot, duration, motions, offsets, end_times, impacts }
    }

    fn get_motions(&self, ball: Ball) -> &[Motion] {
        &self.motions[self.offsets[ball.index()]..self.offsets[ball.index() + 1]]
    }

    /// Iterates over the motions of `ball`, each with its end time.
    fn iter_segments(&self, ball: Ball) -> impl Iterator<Item = (&Motion, f64)> {
        let motions = self.get_motions(ball);
        let end_times = motions.iter().skip(1).map(|next| next.start);
        motions.iter().zip(end_times.chain([self.end_times[ball.index()]]))
    }

    /// The outcome, bit for bit as [`Table::simulate`] gives it.
    pub const fn shot(&self) -> &Shot {
        &self.shot
    }

    /// Seconds until the last ball stops translating. It may still spin.
    pub const fn duration(&self) -> f64 {
        self.duration
    }

    /// Every impact, in order.
    pub fn impacts(&self) -> &[Impact] {
        &self.impacts
    }

    /// The pots, in time order.
    pub fn pots(&self) -> impl Iterator<Item = Pot> {
        self.impacts.iter().filter_map(|&Impact { time, ball, kind, .. }| match kind {
            ImpactKind::Pocket(pocket) => {
                Some(Pot { time, ball, pocket, state: self.state(ball, time)? })
            }
            _ => None,
        })
    }

    /// The state of `ball` at `time`, or `None` if it has been potted or was never on the table.
    pub fn state(&self, ball: Ball, time: f64) -> Option<BallState> {
        let end_time = self.end_times[ball.index()];
        if self.shot.potted.contains(ball) && time > end_time {
            return None;
        }
        let (time, motions) = (time.clamp(0.0, end_time), self.get_motions(ball));
        let motion = motions[..motions.partition_point(|motion| motion.start <= time)].last()?;
        Some(BallState::from_body(&self.spec, &motion.state_at(&self.spec, time)))
    }

    /// The rotation of `ball` from the start to `time`: a unit quaternion `[x, y, z, w]` in the
    /// table's frame, with z up. Left-multiply the ball's initial orientation by it.
    ///
    /// Each call integrates from the start, in 50 steps for each second of sliding or side spin.
    pub fn orientation(&self, ball: Ball, time: f64) -> [f64; 4] {
        let mut rotation = IDENTITY_ROTATION;
        for (motion, end) in self.iter_segments(ball).take_while(|(motion, _)| motion.start < time)
        {
            let end = end.min(time);
            // Rolling without side spin has a fixed axis, so one midpoint step is exact.
            let fixed_axis_time = match motion.phase {
                Phase::Sliding => end,
                Phase::Rolling | Phase::Still => motion.spin_end_time(&self.spec).min(end),
            };
            for from in iter_step_times(motion.start, fixed_axis_time, ORIENTATION_STEP_SECONDS) {
                let to = (from + ORIENTATION_STEP_SECONDS).min(fixed_axis_time);
                rotation = integrate_rotation(&self.spec, motion, rotation, from, to);
            }
            rotation = integrate_rotation(&self.spec, motion, rotation, fixed_axis_time, end);
        }
        rotation
    }

    /// The polyline of the centre of `ball` between times `from` and `to`. A stationary ball gives
    /// one point.
    pub fn path(&self, ball: Ball, from: f64, to: f64) -> Vec<Vec2> {
        let mut points = Vec::new();
        for (motion, end) in self.iter_segments(ball) {
            let (start, end) = (motion.start.max(from), end.min(to));
            if start <= end {
                let is_curved = motion.body.vel.cross(motion.acc).abs() > 1e-6;
                let reverses = motion.body.vel.dot(motion.path_from(end).vel) < -1e-6;
                let step =
                    if is_curved || reverses { CURVE_STEP_SECONDS } else { self.duration + 1.0 };
                points.extend(
                    iter_step_times(start, end, step).chain([end]).map(|t| motion.path_from(t).pos),
                );
            }
        }
        points.dedup_by(|next, last| next.is_within(1e-9, *last));
        points
    }
}

fn iter_step_times(from: f64, to: f64, step: f64) -> impl Iterator<Item = f64> {
    (0..).map(move |index| from + f64::from(index) * step).take_while(move |&time| time < to)
}

/// Advances `rotation` from time `from` to time `to` by the midpoint rule.
fn integrate_rotation(
    spec: &TableSpec,
    motion: &Motion,
    rotation: Rotation,
    from: f64,
    to: f64,
) -> Rotation {
    let omega = BallState::from_body(spec, &motion.state_at(spec, 0.5 * (from + to))).omega;
    let rate = libm::sqrt(omega.iter().map(|part| part * part).sum());
    if rate == 0.0 {
        return rotation;
    }
    let (sin, d) = libm::sincos(0.5 * rate * (to - from));
    let ([a, b, c], [x, y, z, w]) = (omega.map(|part| part * sin / rate), rotation);
    [
        d * x + a * w + b * z - c * y,
        d * y - a * z + b * w + c * x,
        d * z + a * y - b * x + c * w,
        d * w - a * x - b * y - c * z,
    ]
}
