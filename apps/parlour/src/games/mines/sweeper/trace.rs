//! Records the pointer and the wasted clicks as attachments, and shows them in a replay.

use std::fmt::Write;

use bevy::prelude::*;
use game_core::Entry;
use mines_core::{
    analysis::{ClickKind, PointerSample, UNITS_PER_CELL},
    sweeper::{Action, Event},
};
use parlour_ui::{paint::Painter, theme::color_from_hex};

use super::Mines;
use crate::{
    games::mines::board::{
        art::{DANGER_COLOR, DARK_COLOR},
        input::BoardCursor,
        overlays::draw_outline,
    },
    session::{EventApplied, EventOrigin, GameSystems, GameUpdate, Session, SessionState},
};

/// Starts an attachment of samples. Each is ` MILLIS,X,Y`, followed by `,l`, `,r` or `,c` if it is
/// a wasted click.
const ATTACHMENT_PREFIX: &str = "trace";
const CLICK_CODES: [(ClickKind, &str); 3] =
    [(ClickKind::Left, "l"), (ClickKind::Right, "r"), (ClickKind::Chord, "c")];
const MIN_SAMPLE_INTERVAL_MILLIS: u64 = 25;
/// After this many samples, about 40 minutes of continuous movement, only clicks are recorded.
const MAX_MOVEMENT_SAMPLES: usize = 100_000;
/// The age up to which a replay shows the pointer's path, and that for its clicks.
const TRAIL_MILLIS: u64 = 1500;
const CLICK_MILLIS: u64 = 600;
/// It contrasts with both closed and open cells.
const TRAIL_COLOR: Color = color_from_hex(0xff9a2e);
/// A longer gap between samples means that the pointer rested, and then moved for this long.
const MAX_INTERPOLATION_MILLIS: u64 = 200;

#[derive(Resource, Default)]
pub(super) struct Trace {
    pub samples: Vec<PointerSample>,
    /// The samples that are not yet in an attachment.
    unsaved: Vec<PointerSample>,
    /// This pass's click, marked as wasted until an event results from it.
    pending_click: Option<PointerSample>,
}

impl Trace {
    /// Records a click that attempts `action`, at `position` in cells or else at its cell's center.
    pub fn begin_click(&mut self, millis: u64, action: Action, position: Option<Vec2>) {
        let center = PointerSample::from_cell(millis, action.cell());
        let sample = position.map_or(center, |position| create_sample(millis, position));
        self.pending_click = Some(PointerSample { wasted_click: Some(action.into()), ..sample });
    }

    fn add_sample(&mut self, sample: PointerSample) {
        push_in_time_order(&mut self.samples, sample);
        self.unsaved.push(sample);
    }

    /// Returns the pointer's position at `millis`, in cells.
    fn interpolate_position(&self, millis: u64) -> Option<Vec2> {
        let index = self.samples.partition_point(|sample| sample.millis <= millis);
        let previous = self.samples.get(index.checked_sub(1)?)?;
        let Some(next) = self.samples.get(index) else { return Some(to_position(previous)) };
        let duration = (next.millis - previous.millis).min(MAX_INTERPOLATION_MILLIS);
        let remaining = ((next.millis - millis) as f32 / duration as f32).min(1.0);
        Some(to_position(next).lerp(to_position(previous), remaining))
    }

    /// Paints the pointer at `millis`, its recent path, and its recent clicks. `played` supplies
    /// the clicks that were not wasted.
    pub fn draw(&self, painter: &mut Painter, played: &[Entry<Event>], millis: u64) {
        let start_millis = millis.saturating_sub(TRAIL_MILLIS);
        let get_opacity = |time: u64, duration: u64| {
            (1.0 - millis.saturating_sub(time) as f32 / duration as f32).max(0.0).sqrt()
        };
        let find_index = |time| self.samples.partition_point(|sample| sample.millis <= time);
        let recent = &self.samples[find_index(start_millis)..find_index(millis)];
        let pointer = self.interpolate_position(millis);

        let points = recent.iter().map(|sample| (sample.millis, to_position(sample)));
        let points: Vec<_> = points.chain(pointer.map(|position| (millis, position))).collect();
        let width = (2.0 * painter.pixel_size()).max(0.06);
        for (color, width) in [(DARK_COLOR.with_alpha(0.45), 2.0 * width), (TRAIL_COLOR, width)] {
            for (&(_, start), &(time, end)) in
                points.iter().zip(points.iter().skip(1)).filter(|(a, b)| a.1 != b.1)
            {
                painter.with_opacity(get_opacity(time, TRAIL_MILLIS), |painter| {
                    painter.draw_line(start, end, width, color)
                });
            }
        }

        let first_entry =
            played.partition_point(|entry| entry.millis < millis.saturating_sub(CLICK_MILLIS));
        for Entry { millis: time, event } in &played[first_entry..] {
            let action = event.action();
            let center = to_position(&PointerSample::from_cell(*time, action.cell()));
            painter.with_opacity(get_opacity(*time, CLICK_MILLIS), |painter| {
                draw_click(painter, center, action.into())
            });
        }
        for sample in recent.iter().filter(|sample| sample.wasted_click.is_some()) {
            painter.with_opacity(get_opacity(sample.millis, CLICK_MILLIS), |painter| {
                painter.fill_circle(to_position(sample), 0.26, Color::WHITE);
                painter.draw_icon("close", to_position(sample), 0.5, DANGER_COLOR);
            });
        }
        pointer.into_iter().for_each(|position| draw_pointer(painter, position));
    }
}

fn create_sample(millis: u64, position: Vec2) -> PointerSample {
    let units = (position * f32::from(UNITS_PER_CELL)).floor();
    PointerSample { millis, x: units.x as i16, y: units.y as i16, wasted_click: None }
}

fn to_position(sample: &PointerSample) -> Vec2 {
    vec2(sample.x.into(), sample.y.into()) / f32::from(UNITS_PER_CELL)
}

/// Appends `sample` after removing any later ones, which belong to moves that were undone.
fn push_in_time_order(samples: &mut Vec<PointerSample>, sample: PointerSample) {
    samples.truncate(samples.partition_point(|earlier| earlier.millis <= sample.millis));
    samples.push(sample);
}

pub(super) fn encode_samples(samples: &[PointerSample]) -> String {
    let mut text = ATTACHMENT_PREFIX.to_owned();
    for PointerSample { millis, x, y, wasted_click } in samples {
        write!(text, " {millis},{x},{y}").expect("writing to a String cannot fail");
        if let Some((_, code)) = CLICK_CODES.iter().find(|(kind, _)| Some(*kind) == *wasted_click) {
            text.extend([",", code]);
        }
    }
    text
}

/// Returns the samples in `attachments`, skipping any that are malformed.
pub(super) fn decode_samples(attachments: &[String]) -> Vec<PointerSample> {
    let decode_sample = |text: &str| {
        let mut parts = text.split(',');
        let millis = parts.next()?.parse().ok()?;
        let (x, y) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        let suffix = parts.next();
        let wasted_click =
            CLICK_CODES.iter().find(|(_, code)| Some(*code) == suffix).map(|(kind, _)| *kind);
        Some(PointerSample { millis, x, y, wasted_click })
    };
    let mut samples = Vec::new();
    let texts = attachments.iter().filter_map(|text| text.strip_prefix(ATTACHMENT_PREFIX));
    for sample in texts.flat_map(str::split_whitespace).filter_map(decode_sample) {
        push_in_time_order(&mut samples, sample);
    }
    samples
}

/// Paints a circle for a left click, a square for a right click and a double circle for a chord.
fn draw_click(painter: &mut Painter, center: Vec2, kind: ClickKind) {
    let outlines: &[(f32, f32)] = match kind {
        ClickKind::Left => &[(0.9, 0.45)],
        ClickKind::Right => &[(0.9, 0.08)],
        ClickKind::Chord => &[(0.9, 0.45), (1.35, 0.68)],
    };
    for &(side, radius) in outlines {
        draw_outline(
            painter,
            Rect::from_center_size(center, Vec2::splat(side)),
            radius,
            Color::WHITE,
        );
    }
}

fn draw_pointer(painter: &mut Painter, tip: Vec2) {
    let length = (20.0 * painter.pixel_size()).max(0.55);
    let corners = [vec2(0.0, 1.0), vec2(0.7, 0.7), Vec2::ZERO].map(|corner| tip + length * corner);
    painter.fill_triangle(corners, Color::WHITE, Color::WHITE);
    for index in 0..3 {
        painter.draw_line(corners[index], corners[(index + 1) % 3], 0.09 * length, DARK_COLOR);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Mines>()), load_trace).add_systems(
        GameUpdate::for_game::<Mines>(),
        record_samples.after(GameSystems::Resolve).before(GameSystems::Persist),
    );
}

fn load_trace(mut commands: Commands, session: Res<Session<Mines>>) {
    commands.insert_resource(Trace { samples: decode_samples(session.attachments()), ..default() });
}

fn record_samples(
    mut trace: ResMut<Trace>,
    mut session: ResMut<Session<Mines>>,
    mut events: MessageReader<EventApplied<Mines>>,
    cursor: Single<&BoardCursor>,
) {
    let has_acted =
        events.read().filter(|applied| applied.origin == EventOrigin::Action).count() > 0;
    if let Some(mut click) = trace.pending_click.take() {
        // Clicks before the clock starts are not counted. One of them may still be resolving.
        click.wasted_click.take_if(|_| has_acted || session.view().open_count == 0);
        trace.add_sample(click);
        session.append_attachment(encode_samples(&std::mem::take(&mut trace.unsaved)));
    } else if session.is_against_clock()
        && !session.is_paused()
        && !session.can_redo()
        && trace.samples.len() < MAX_MOVEMENT_SAMPLES
        && let Some(position) = cursor.pointer_position
    {
        let sample = create_sample(session.millis(), position);
        let is_due = |last: &PointerSample| {
            (last.x, last.y) != (sample.x, sample.y)
                && last.millis.abs_diff(sample.millis) >= MIN_SAMPLE_INTERVAL_MILLIS
        };
        if trace.samples.last().is_none_or(is_due) {
            trace.add_sample(sample);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attachments_round_trip_and_an_undo_discards_later_samples() {
        let create = |millis, wasted_click| PointerSample { millis, x: -3, y: 70, wasted_click };
        let first = [
            create(0, None),
            create(10, Some(ClickKind::Chord)),
            create(30, Some(ClickKind::Left)),
        ];
        let after_undo = [create(20, Some(ClickKind::Right))];
        let attachments =
            [encode_samples(&first), "other 1,2,3".into(), encode_samples(&after_undo) + " 9,x"];
        assert_eq!(decode_samples(&attachments), [first[0], first[1], after_undo[0]]);
    }

    #[test]
    fn the_pointer_rests_until_shortly_before_the_next_sample() {
        let samples = [(100, 0.0), (200, 2.0), (5000, 4.0)]
            .map(|(millis, x)| create_sample(millis, vec2(x, 1.0)));
        let trace = Trace { samples: samples.into(), ..default() };
        let columns = [0, 150, 3000, 4900, 9000]
            .map(|millis| trace.interpolate_position(millis).map(|position| position.x));
        assert_eq!(columns, [None, Some(1.0), Some(2.0), Some(3.0), Some(4.0)]);
    }
}
