//! Statistics of a match, derived from its record.

use core::ops::AddAssign;

use game_core::{BySeat, Entry, History, Rules, Seat};

use crate::{Ball, Event, PlayedStroke, Setup, Snooker, View};

/// A pot is long if the white and the object ball together travel this fraction of the table's length.
const LONG_POT_FRACTION: f64 = 0.6;
/// An object ball was aimed at a pocket if its line passes within this many metres of the throat.
const POT_ATTEMPT_TOLERANCE: f64 = 0.12;

/// Counts of one seat's strokes and breaks. `+=` accumulates matches.
///
/// A stroke is a pot attempt if it scores, or if it sends a ball on towards a pocket and at least
/// most of the way there. Any other stroke is a safety shot, which succeeds if it is no foul and
/// the opponent's reply does not score.
///
/// ```
/// use snooker_core::{Action, History, Options, Seat, Seed, Snooker, Statistics, Strike};
///
/// let mut history = History::<Snooker>::deal(&Options::default(), Seed(1))?;
/// history.act(Seat::First, &Action::Stroke(Strike::plain(1.57, 0.02).into()), 0)?;
/// assert_eq!(Statistics::from_history(&history).first.foul_count, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Statistics {
    /// Attempted pots, long ones included.
    pub pot_attempt_count: u32,
    /// Strokes that scored.
    pub pot_count: u32,
    /// Attempted pots over at least 60% of the table's length.
    pub long_pot_attempt_count: u32,
    /// Long pots that scored.
    pub long_pot_count: u32,
    /// Safety shots, escapes included.
    pub safety_attempt_count: u32,
    /// Successful safety shots.
    pub safety_count: u32,
    /// Fouls.
    pub foul_count: u32,
    /// The highest break.
    pub highest_break: u32,
    /// Breaks of 50 to 99.
    pub half_century_count: u32,
    /// Breaks of 100 or more.
    pub century_count: u32,
}

impl Statistics {
    /// Computes each seat's statistics from the events before the cursor of `history`.
    pub fn from_history(history: &History<Snooker>) -> BySeat<Statistics> {
        Self::from_entries(&history.record().setup, history.played())
    }

    /// Computes each seat's statistics from `entries`, up to the first one that is invalid.
    pub fn from_entries(setup: &Setup, entries: &[Entry<Event>]) -> BySeat<Statistics> {
        let mut totals = BySeat::<Statistics>::default();
        let Ok(mut game) = Snooker::start(setup) else { return totals };
        // The seat whose legal safety shot, counted as a success, awaits the opponent's reply.
        let mut pending_safety: Option<Seat> = None;
        for entry in entries {
            let before = game.state().clone();
            if game.apply(&entry.event).is_err() {
                break;
            }
            let (Event::Stroke(played), Some(call)) = (&entry.event, game.state().call) else {
                pending_safety.take_if(|_| matches!(entry.event, Event::Racked(_)));
                continue;
            };
            let has_scored = call.points > 0;
            if let Some(seat) =
                pending_safety.take().filter(|&seat| has_scored && seat != call.striker)
            {
                totals[seat].safety_count -= 1;
            }
            let own = &mut totals[call.striker];
            let distance = measure_pot_attempt(&before, played, has_scored);
            if has_scored || distance.is_some() {
                let is_long = distance >= Some(LONG_POT_FRACTION * before.table.size().y);
                own.pot_attempt_count += 1;
                own.pot_count += u32::from(has_scored);
                own.long_pot_attempt_count += u32::from(is_long);
                own.long_pot_count += u32::from(is_long && has_scored);
            } else {
                own.safety_attempt_count += 1;
                own.safety_count += u32::from(call.foul.is_none());
                pending_safety = call.foul.is_none().then_some(call.striker);
            }
            own.foul_count += u32::from(call.foul.is_some());
            own.highest_break = own.highest_break.max(call.break_total);
            let has_reached =
                |total| call.break_total >= total && call.break_total - call.points < total;
            own.century_count += u32::from(has_reached(100));
            own.half_century_count = (own.half_century_count + u32::from(has_reached(50)))
                .saturating_sub(has_reached(100).into());
        }
        totals
    }
}

/// Returns the distance from the white to the object ball and on to the pocket, if `played` sends
/// a ball on directly at one.
fn measure_pot_attempt(before: &View, played: &PlayedStroke, has_scored: bool) -> Option<f64> {
    let timeline = before.replay_timeline(played).ok()?;
    let guide = timeline.guide();
    let ghost = guide.ghost?;
    let ball =
        ghost.ball.filter(|&ball| before.find_target_balls(&played.stroke).contains(ball))?;
    let (white, start) = (timeline.state(Ball::WHITE, 0.0)?.pos, before.frame.layout.get(ball)?);
    let path = guide.paths.iter().find(|path| path.ball == ball)?;
    let range = path
        .points
        .iter()
        .map(|point| ghost.ball_direction.dot(*point - start))
        .fold(0.0, f64::max);
    let distances = before.table.pockets().iter().filter_map(|pocket| {
        let offset = pocket.throat - start;
        let (along, across) =
            (ghost.ball_direction.dot(offset), ghost.ball_direction.cross(offset));
        let is_near_enough = has_scored || range + POT_ATTEMPT_TOLERANCE > 0.7 * along;
        (along > 0.0 && across.abs() < POT_ATTEMPT_TOLERANCE && is_near_enough).then_some(along)
    });
    distances.reduce(f64::min).map(|distance| white.distance(start) + distance)
}

impl AddAssign for Statistics {
    fn add_assign(&mut self, other: Statistics) {
        self.pot_attempt_count += other.pot_attempt_count;
        self.pot_count += other.pot_count;
        self.long_pot_attempt_count += other.long_pot_attempt_count;
        self.long_pot_count += other.long_pot_count;
        self.safety_attempt_count += other.safety_attempt_count;
        self.safety_count += other.safety_count;
        self.foul_count += other.foul_count;
        self.highest_break = self.highest_break.max(other.highest_break);
        self.half_century_count += other.half_century_count;
        self.century_count += other.century_count;
    }
}
