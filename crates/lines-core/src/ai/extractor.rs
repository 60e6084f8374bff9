use alloc::vec::Vec;
use core::{array, mem};

use super::{
    features::{
        COLOUR, DENSE_INPUT_COUNT, FILL, Features, LINE_LENGTH, MAIN_REGION, REFERENCE_AREA,
        SECONDARY_REGION, SPAWN_RATE, UNPLACED,
    },
    partial_lines::{BallUsage, PartialLines},
    position::{Position, Region},
};
use crate::{Preview, bitboard::Bitboard};

/// Computes the [`Features`] of positions, reusing its buffers.
#[derive(Default)]
pub(super) struct FeatureExtractor<const W: usize, const S: usize> {
    features: Features,
    secondary_regions: Vec<Region<W, S>>,
    partial_lines: PartialLines,
}

impl<const W: usize, const S: usize> FeatureExtractor<W, S> {
    pub fn extract(&mut self, position: &Position<W, S>) -> &Features {
        let (grid, options) = (position.grid, position.grid.options);
        self.features.local.clear();
        let main = self.extract_regions(position);
        self.partial_lines.find(position, &main, &self.secondary_regions);
        let usage = self.partial_lines.append_inputs(position, &main, &mut self.features.local);

        let features = &mut self.features;
        let scale = REFERENCE_AREA / grid.area() as f32;
        let count_scaled = |cells: Bitboard<W, S>| (cells.len() as f32 * scale + 0.5) as usize;
        let get_colour_input = |&balls| {
            COLOUR.get_index([
                count_scaled(balls),
                count_scaled(balls & main.adjacent_balls & !usage.committed),
            ])
        };
        features.local_weight = scale;
        features.dense = compute_dense_inputs(position, &main, &usage, scale);
        features.colours =
            position.balls[..options.colours.into()].iter().map(get_colour_input).collect();
        features.fill = position.compute_fill_fraction();
        features.global = [
            FILL.get_index([(features.fill * 20.0) as usize]),
            MAIN_REGION.get_index([main.cells.len() * 20 / grid.area()]),
            UNPLACED.get_index([
                (options.preview == Preview::ColoursAndCells).into(),
                position.unplaced_count,
            ]),
            LINE_LENGTH.get_index([grid.line_length() - 3]),
            SPAWN_RATE.get_index([usize::from(options.balls_per_turn) - 1]),
        ];
        features
    }

    /// Returns the largest region, and stores all others in `secondary_regions`.
    fn extract_regions(&mut self, position: &Position<W, S>) -> Region<W, S> {
        self.secondary_regions.clear();
        let mut main = (0, Region { cells: Bitboard::EMPTY, adjacent_balls: Bitboard::EMPTY });
        for region in position.find_regions() {
            let mut other = (region.cells.len(), region);
            if other.0 > main.0 {
                mem::swap(&mut other, &mut main);
            }
            if let (size @ 1.., secondary_region) = other {
                self.features
                    .local
                    .push(SECONDARY_REGION.get_index([(size - 1).min(4 + size / 3)]));
                self.secondary_regions.push(secondary_region);
            }
        }
        main.1
    }
}

fn compute_dense_inputs<const W: usize, const S: usize>(
    position: &Position<W, S>,
    main: &Region<W, S>,
    usage: &BallUsage<W, S>,
    scale: f32,
) -> [f32; DENSE_INPUT_COUNT] {
    let grid = position.grid;
    let (empty, balls) = (position.empty, grid.all & !position.empty);
    let [right, left, down, up] = empty.shifts();
    let two_open_sides = (right & left) | (down & up) | ((right | left) & (down | up));
    let three_open_sides = (right & left & (down | up)) | (down & up & (right | left));
    // Four counters of 16 bits in one word.
    let window_histogram: u64 =
        position.window_counts.iter().map(|counts| 1 << (16 * counts.total().min(3))).sum();
    let count_windows_with = |balls: u32| usize::from((window_histogram >> (16 * balls)) as u16);

    // Each count is paired with its typical value in play, which centres the input.
    let counts: [(usize, f32); DENSE_INPUT_COUNT] = [
        (balls.len() + position.unplaced_count, 30.0),
        (main.cells.len(), 45.0),
        (main.adjacent_balls.len(), 25.0),
        ((balls & !(right | left | down | up)).len(), 2.0),
        ((empty & two_open_sides).len(), 45.0),
        ((empty & three_open_sides).len(), 25.0),
        ((empty & right & left & down & up).len(), 8.0),
        ((balls & grid.rings[0]).len(), 12.0),
        ((balls & grid.rings[1]).len(), 9.0),
        ((balls & grid.rings[2]).len(), 6.0),
        ((main.adjacent_balls & !usage.committed).len(), 12.0),
        (usage.needed.len(), 4.0),
        (count_windows_with(0), 15.0),
        (count_windows_with(1), 35.0),
        (count_windows_with(2), 40.0),
        (usage.committed.len(), 15.0),
    ];
    array::from_fn(|input| (counts[input].0 as f32 * scale - counts[input].1) / 8.0)
}
