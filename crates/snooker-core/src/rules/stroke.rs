use core::f64::consts::TAU;

use super::{line_of_sight::LineOfSight, placement::is_position_free};
use crate::{
    Attempt, Ball, BallOn, BallSet, Colour, Facts, Frame, Illegal, Layout, Shot, Strike, Table,
    Vec2, physics::StopAtFirstContact,
};

/// The number of directions tested before the referee rules that no ball on can be hit.
const ESCAPE_DIRECTION_COUNT: u32 = 1440;
/// Coprime with the count and near its golden section, so successive directions are far apart.
const ESCAPE_DIRECTION_STRIDE: u32 = 889;
/// With a gap below this many metres, the tip is still on the white when it reaches the ball.
const PUSH_DISTANCE: f64 = 0.003;
/// The sine of 70°. A cut at least this fine on an almost touching ball is not a push.
const FINE_EDGE_SINE: f64 = 0.939_692_620_785_908_4;

/// A complete stroke: the white's placement, the nomination and the strike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stroke {
    /// The position for a white that is in hand. `None` keeps its current position.
    pub white: Option<Vec2>,
    /// The colour after a red, or the free ball. `None` infers it from the aim. To decline a free
    /// ball whatever the aim, nominate the colour that is on.
    pub nominee: Option<Colour>,
    /// Aim, power and spin.
    pub strike: Strike,
}

impl From<Strike> for Stroke {
    fn from(strike: Strike) -> Self {
        Stroke { white: None, nominee: None, strike }
    }
}

/// A stroke with a raised cue.
///
/// ```
/// use snooker_core::{ElevatedStroke, Event, Options, Seed, Snooker, Strike, Vec2};
///
/// let mut rng = Seed(1).rng();
/// let mut game = Snooker::new(&Options::default(), &mut rng)?;
/// let strike = Strike { aim: 1.6, power: 0.3, tip: Vec2::new(0.4, 0.0) };
/// let swerve = ElevatedStroke { stroke: strike.into(), elevation: 0.4 };
/// let Event::Stroke(played) = game.play(&swerve.into(), &mut rng)? else { unreachable!() };
/// assert_eq!(played.elevation, 0.4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ElevatedStroke {
    /// The stroke. Its `tip` is as seen along the cue.
    pub stroke: Stroke,
    /// The angle between the cue and the cloth, from 0 to [`Strike::MAX_ELEVATION`] radians. A
    /// ball or a cushion behind the white may force a higher one.
    pub elevation: f64,
}

impl From<Stroke> for ElevatedStroke {
    fn from(stroke: Stroke) -> Self {
        ElevatedStroke { stroke, elevation: 0.0 }
    }
}

impl Frame {
    /// Validates `position` for a white that is in hand.
    ///
    /// # Errors
    /// If the white is not in hand, or `position` is outside the permitted area or touches a ball.
    pub fn validate_white_position(&self, table: &Table, position: Vec2) -> Result<(), Illegal> {
        if !self.in_hand {
            Err(Illegal::NotInHand)
        } else if self.in_hand_anywhere && !table.is_valid_position_within(position, 0.0) {
            Err(Illegal::OffCloth)
        } else if !self.in_hand_anywhere && !table.is_in_d(position) {
            Err(Illegal::OutsideD)
        } else if !is_position_free(table, &self.layout, Ball::WHITE, position) {
            Err(Illegal::Touching)
        } else {
            Ok(())
        }
    }

    /// Validates `stroke` and returns the frame with the white at the position that it specifies.
    pub(crate) fn apply_white_placement(
        &self,
        table: &Table,
        stroke: &Stroke,
    ) -> Result<Frame, Illegal> {
        stroke.strike.validate()?;
        let mut frame = *self;
        if let Some(position) = stroke.white {
            self.validate_white_position(table, position)?;
            frame.layout.insert(Ball::WHITE, position);
        }
        if !frame.layout.balls().contains(Ball::WHITE) {
            return Err(Illegal::WhiteNeeded);
        }
        table.validate_layout(&frame.layout)?;
        Ok(frame)
    }

    pub(crate) fn validate_nominee(&self, colour: Colour) -> Result<(), Illegal> {
        let allowed = (self.nominable_balls() | self.balls_on()) & colour.balls();
        if allowed.is_empty() { Err(Illegal::CannotNominate(colour)) } else { Ok(()) }
    }

    /// Returns the explicit or inferred nomination of `stroke`.
    pub(crate) fn resolve_nominee(
        &self,
        table: &Table,
        stroke: &Stroke,
    ) -> Result<Option<Colour>, Illegal> {
        if let Some(colour) = stroke.nominee {
            return self.validate_nominee(colour).map(|()| Some(colour));
        }
        let inferred = self.infer_nominee(table, stroke.strike.aim);
        if inferred.is_none() && self.on == BallOn::AnyColour {
            // Aiming at a red again needs no nomination; it is a seven-point foul.
            let direction = Vec2::from_angle(stroke.strike.aim);
            let line_of_sight = LineOfSight::from_white(table, &self.layout);
            line_of_sight
                .find_first_ball(direction, BallSet::REDS)
                .ok_or(Illegal::NominationNeeded)?;
        }
        Ok(inferred)
    }

    /// Returns the facts of `shot`, with the default `attempt` and `angled`.
    pub(crate) fn observe_shot(&self, table: &Table, strike: &Strike, shot: &Shot) -> Facts {
        let (white, diameter) = (self.layout.position(Ball::WHITE), table.spec().ball_diameter);
        let is_pushed = |&(_, position): &(Ball, Vec2)| {
            if !position.is_within(diameter + PUSH_DISTANCE, white) {
                return false;
            }
            let (direction, offset) =
                (Vec2::from_angle(strike.aim + table.squirt(strike.tip.x)), position - white);
            let is_touching = position.is_within(diameter + crate::TOUCHING_DISTANCE, white);
            let is_fine_edge = direction.cross(offset).abs() >= FINE_EDGE_SINE * diameter;
            direction.dot(offset) > 0.0 && (is_touching || !is_fine_edge)
        };
        let pushed =
            self.layout.iter_subset(shot.first_hit).filter(is_pushed).map(|(ball, _)| ball);
        Facts { pushed: pushed.collect(), ..Facts::from(shot) }
    }

    /// Whether jaws obstruct every full-ball contact with a ball on that other balls leave open.
    pub(crate) fn is_angled(&self, table: &Table) -> bool {
        let (line_of_sight, on) = (LineOfSight::from_white(table, &self.layout), self.balls_on());
        line_of_sight.has_full_contact_past_balls(on) && !line_of_sight.has_full_ball_contact(on)
    }

    /// Classifies a `strike` at `elevation` that failed to hit `targets`.
    pub(crate) fn classify_attempt(
        &self,
        table: &Table,
        strike: &Strike,
        elevation: f64,
        targets: BallSet,
    ) -> Attempt {
        let hits_target = |step: u32| {
            let trial =
                Strike::plain(TAU * f64::from(step) / f64::from(ESCAPE_DIRECTION_COUNT), 0.5);
            let shot = table.run_strike(&self.layout, &trial, 0.0, &mut StopAtFirstContact(false));
            !(shot.first_hit & targets).is_empty()
        };
        let has_direct_path = self.in_hand
            || LineOfSight::from_white(table, &self.layout).has_full_ball_contact(targets);
        if has_direct_path
            || !has_range_to_reach(table, &self.layout, strike, elevation, targets)
            || iter_escape_steps(table, &self.layout, targets).any(hits_target)
        {
            Attempt::Ordinary
        } else {
            Attempt::Impossible
        }
    }
}

/// Iterates over the indices of all escape directions. It starts with those that are most likely
/// to hit `targets`: at their edges, then at and beside their images in the cushions.
fn iter_escape_steps(
    table: &Table,
    layout: &Layout,
    targets: BallSet,
) -> impl Iterator<Item = u32> {
    let (white, diameter) = (layout.position(Ball::WHITE), table.spec().ball_diameter);
    let edges = layout.iter_subset(targets).flat_map(move |(_, position)| {
        let offset = (position - white).normalize().perp() * (0.85 * diameter);
        [position + offset, position - offset]
    });
    let get_images = move || {
        layout.iter_subset(targets).flat_map(|(_, position)| {
            [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)]
                .map(|(across, along)| table.mirror_position(position, across, along))
        })
    };
    let to_step = move |point: Vec2| {
        libm::round(((point - white).angle() / TAU + 1.0) * f64::from(ESCAPE_DIRECTION_COUNT))
            as u32
    };
    let all_steps = (0..ESCAPE_DIRECTION_COUNT).map(|index| index * ESCAPE_DIRECTION_STRIDE);
    // A rolling ball does not rebound at the mirror angle, so the hit is often beside an image.
    let image_steps = [0, 7, -7, 15, -15].into_iter().flat_map(move |offset| {
        get_images().map(move |image| to_step(image).saturating_add_signed(offset))
    });
    edges.map(to_step).chain(image_steps).chain(all_steps).map(|step| step % ESCAPE_DIRECTION_COUNT)
}

/// Whether the white's path on an empty table is at least as long as the distance to one of
/// `targets`.
fn has_range_to_reach(
    table: &Table,
    layout: &Layout,
    strike: &Strike,
    elevation: f64,
    targets: BallSet,
) -> bool {
    let white = layout.position(Ball::WHITE);
    let timeline =
        table.record_strike(&Layout::from_iter([(Ball::WHITE, white)]), strike, elevation);
    let path = timeline.path(Ball::WHITE, 0.0, timeline.duration());
    let path_length: f64 = path.windows(2).map(|segment| segment[0].distance(segment[1])).sum();
    layout
        .iter_subset(targets)
        .any(|(_, position)| position.is_within(path_length + table.spec().ball_diameter, white))
}
