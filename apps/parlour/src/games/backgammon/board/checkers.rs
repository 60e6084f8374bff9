//! The checker component, and the planning of its flights.

use std::{collections::VecDeque, f32::consts::PI};

use backgammon_core::{BAR, Checkers, OFF, Step};
use bevy::prelude::*;
use game_core::{BySeat, Seat};

use super::{DraggedChecker, count_checkers, layout::BoardLayout};
use crate::{audio::Sound, games::backgammon::sounds};

const HOP_SECONDS: f32 = 0.26;
const DROP_SECONDS: f32 = 0.07;
/// The delay between checkers that are being rearranged.
const STAGGER_SECONDS: f32 = 0.018;

/// `point` and `height` are the checker's slot once its hops have finished.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct Checker {
    pub seat: Seat,
    pub point: u8,
    /// The number of checkers under it.
    pub height: u8,
    hops: VecDeque<Hop>,
}

/// One leg of a flight. Times are on the board's clock.
struct Hop {
    from: Vec2,
    to: Vec2,
    start_time: f32,
    end_time: f32,
    sound: Option<&'static Sound>,
}

impl Checker {
    /// Creates a checker in the tray of `seat`.
    pub fn new(seat: Seat, height: u8) -> Self {
        Self { seat, point: OFF, height, hops: VecDeque::new() }
    }

    pub fn is_moving(&self) -> bool {
        !self.hops.is_empty()
    }

    /// Returns the position and the lift, from 0 to 1, unless the checker is at rest.
    pub fn get_flight_pose(&self, clock: f32) -> Option<(Vec2, f32)> {
        let hop = self.hops.front()?;
        let progress =
            ((clock - hop.start_time) / (hop.end_time - hop.start_time).max(1e-3)).clamp(0.0, 1.0);
        let position = hop.from.lerp(hop.to, EaseFunction::SmoothStep.sample_clamped(progress));
        Some((position, (PI * progress).sin()))
    }

    /// Removes the first hop if it has ended, and returns its sound and destination.
    pub fn take_finished_hop(&mut self, clock: f32) -> Option<(Option<&'static Sound>, Vec2)> {
        self.hops.pop_front_if(|hop| hop.end_time <= clock).map(|hop| (hop.sound, hop.to))
    }
}

/// Moves the checkers of one board between slots, and schedules their hops.
pub struct FlightPlanner<'a> {
    pub layout: BoardLayout,
    pub clock: f32,
    pub checkers: Vec<&'a mut Checker>,
}

impl FlightPlanner<'_> {
    pub fn finish_flights(&mut self) {
        self.checkers.iter_mut().for_each(|checker| checker.hops.clear());
    }

    pub fn play_steps(&mut self, seat: Seat, steps: &[Step], drop_position: Option<Vec2>) {
        if drop_position.is_some() {
            self.finish_flights();
        }
        let hops = self.checkers.iter().flat_map(|checker| &checker.hops);
        let mut time = hops.fold(self.clock, |time, hop| time.max(hop.start_time));
        let seconds = if drop_position.is_some() { 0.0 } else { HOP_SECONDS };
        let mut moved_index = None;
        for step in steps {
            let sound = match step.to() {
                _ if step.hit => &sounds::HIT,
                OFF => &sounds::BEAR_OFF,
                _ => &sounds::PLACE,
            };
            if step.hit {
                let timing = (time + seconds, 1.3 * HOP_SECONDS);
                self.move_top_checker(
                    seat.other(),
                    (BAR - step.to(), BAR),
                    timing,
                    Some(&sounds::PLACE),
                );
            }
            moved_index =
                self.move_top_checker(seat, (step.from, step.to()), (time, seconds), Some(sound));
            time += seconds;
        }
        if let Some((from, index)) = drop_position.zip(moved_index) {
            let hops = &mut self.checkers[index].hops;
            let last_hop = hops.pop_back().map(|hop| Hop {
                from,
                end_time: hop.end_time + DROP_SECONDS,
                ..hop
            });
            *hops = last_hop.into_iter().collect();
        }
    }

    pub fn return_checker(&mut self, DraggedChecker { seat, point, position }: DraggedChecker) {
        let Some(index) = self.find_top_checker(seat, point) else { return };
        let to = self.layout.get_slot_center(seat, point, self.checkers[index].height);
        let (start_time, end_time) = (self.clock, self.clock + 0.6 * HOP_SECONDS);
        self.checkers[index].hops =
            [Hop { from: position, to, start_time, end_time, sound: None }].into();
    }

    pub fn arrange(&mut self, checkers: BySeat<Checkers>) {
        self.finish_flights();
        let counts = count_checkers(self.checkers.iter().map(|checker| &**checker));
        let list_surplus = |larger: [u8; 26], smaller: [u8; 26]| {
            (OFF..=BAR).flat_map(move |point| {
                (smaller[usize::from(point)]..larger[usize::from(point)]).map(move |_| point)
            })
        };
        for seat in Seat::BOTH {
            let (current, target) = (counts[seat], checkers[seat].into());
            for (index, points) in
                list_surplus(current, target).zip(list_surplus(target, current)).enumerate()
            {
                let timing = (self.clock + index as f32 * STAGGER_SECONDS, HOP_SECONDS);
                self.move_top_checker(
                    seat,
                    points,
                    timing,
                    (index % 5 == 0).then_some(&sounds::PLACE),
                );
            }
        }
    }

    fn find_top_checker(&self, seat: Seat, point: u8) -> Option<usize> {
        let is_in_stack = |&index: &usize| {
            (self.checkers[index].seat, self.checkers[index].point) == (seat, point)
        };
        (0..self.checkers.len())
            .filter(is_in_stack)
            .max_by_key(|&index| self.checkers[index].height)
    }

    /// Returns the index of the checker, or `None` if `from` is empty.
    fn move_top_checker(
        &mut self,
        seat: Seat,
        (from, to): (u8, u8),
        (start_time, seconds): (f32, f32),
        sound: Option<&'static Sound>,
    ) -> Option<usize> {
        let index = self.find_top_checker(seat, from)?;
        let height = self.find_top_checker(seat, to).map_or(0, |top| self.checkers[top].height + 1);
        let checker = &mut self.checkers[index];
        // The checker may still be on its way to `from`.
        let start_time = checker.hops.back().map_or(start_time, |hop| hop.end_time.max(start_time));
        checker.hops.push_back(Hop {
            from: self.layout.get_slot_center(seat, from, checker.height),
            to: self.layout.get_slot_center(seat, to, height),
            start_time,
            end_time: start_time + seconds,
            sound,
        });
        (checker.point, checker.height) = (to, height);
        Some(index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_checker_leaves_when_the_hitter_arrives_and_the_hitter_then_continues() {
        let mut checkers: Vec<_> =
            (0..30).map(|index| Checker::new(Seat::BOTH[index / 15], index as u8 % 15)).collect();
        let mut planner = FlightPlanner {
            layout: default(),
            clock: 0.0,
            checkers: checkers.iter_mut().collect(),
        };
        planner
            .arrange(BySeat::new([(8, 2)], [(20, 1)]).map(|stacks| Checkers::new(stacks).unwrap()));
        planner.finish_flights();
        let steps = [Step { from: 8, die: 3, hit: true }, Step { from: 5, die: 1, hit: false }];
        planner.play_steps(Seat::First, &steps, None);

        let moving = checkers.iter().filter(|checker| checker.is_moving());
        let flights: Vec<_> = moving
            .map(|checker| (checker.point, checker.hops.iter().map(|hop| hop.start_time).collect()))
            .collect();
        assert_eq!(flights, [(4, vec![0.0, HOP_SECONDS]), (BAR, vec![HOP_SECONDS])]);
    }
}
