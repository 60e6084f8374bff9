//! A reference link search that enumerates every walk. It shares no code with the crate.

use std::collections::HashSet;

pub type Point = [i8; 3];

const STEPS: [Point; 6] = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]];

pub struct ReferenceGrid {
    pub size: [u8; 3],
    pub is_flat: bool,
    pub blocks: HashSet<Point>,
}

impl ReferenceGrid {
    fn is_free(&self, point: Point) -> bool {
        (0..3).all(|axis| (-1..=self.size[axis] as i8).contains(&point[axis]))
            && !(self.is_flat && point[2] != 0)
            && !self.blocks.contains(&point)
    }

    /// The least (corners, length) of any walk with at most two corners.
    pub fn find_best_cost(&self, from: Point, to: Point) -> Option<(usize, u32)> {
        STEPS.iter().filter_map(|&step| self.walk(from, step, to, 0, 1)).min()
    }

    fn walk(
        &self,
        position: Point,
        step: Point,
        to: Point,
        corners: usize,
        length: u32,
    ) -> Option<(usize, u32)> {
        let next = [0, 1, 2].map(|axis| position[axis] + step[axis]);
        if next == to {
            return Some((corners, length));
        }
        if !self.is_free(next) {
            return None;
        }
        let continuations = STEPS.iter().map(|&turn| (turn, corners + usize::from(turn != step)));
        continuations
            .filter(|&(_, corners)| corners <= 2)
            .filter_map(|(turn, corners)| self.walk(next, turn, to, corners, length + 1))
            .min()
    }

    /// Whether every cell between the first and the last point is free, going along the axes.
    pub fn is_path_clear(&self, points: &[Point]) -> bool {
        let end = points[points.len() - 1];
        points.windows(2).all(|segment| {
            let step = [0, 1, 2].map(|axis| (segment[1][axis] - segment[0][axis]).signum());
            let mut position = segment[0];
            while STEPS.contains(&step) && position != segment[1] {
                position = [0, 1, 2].map(|axis| position[axis] + step[axis]);
                if position != end && !self.is_free(position) {
                    return false;
                }
            }
            STEPS.contains(&step)
        })
    }
}
