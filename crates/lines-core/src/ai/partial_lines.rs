//! Partial lines: the windows in which one colour lacks at most three balls.

use alloc::vec::Vec;

use super::{
    features::{LINE_CONFLICTS, LINE_SUPPLY},
    position::{Position, Region},
};
use crate::bitboard::Bitboard;

/// A partial line's shape, indexed by its missing balls and its blocking balls. Lower is easier.
const SHAPE: [[Option<u8>; 4]; 4] = [
    [None; 4],
    [Some(0), Some(2), None, None],
    [Some(1), Some(3), Some(5), None],
    [Some(4), Some(6), Some(7), None],
];
/// The shapes up to this one are at most three moves from a line, and lack at most two balls.
const LAST_NEAR_SHAPE: u8 = 3;

#[derive(Clone, Copy)]
#[repr(align(8))]
struct PartialLine {
    window: u16,
    colour: u8,
    shape: u8,
    /// The number of its empty cells that no ball of its colour can reach, up to three.
    unreachable_gaps: u8,
    /// The number of balls that can reach one of its empty cells, up to three.
    supply: u8,
    /// Lower for a line that is easier to finish.
    difficulty: u8,
}

/// The balls that partial lines use or need.
pub(super) struct BallUsage<const W: usize, const S: usize> {
    /// Balls that belong to a partial line.
    pub committed: Bitboard<W, S>,
    /// Balls that a nearly finished line could use.
    pub needed: Bitboard<W, S>,
}

/// A position's partial lines, in buffers that are reused for the next position.
#[derive(Default)]
pub(super) struct PartialLines {
    windows: Vec<u16>,
    lines: Vec<PartialLine>,
}

impl PartialLines {
    pub fn find<const W: usize, const S: usize>(
        &mut self,
        position: &Position<W, S>,
        main: &Region<W, S>,
        secondary_regions: &[Region<W, S>],
    ) {
        let grid = position.grid;
        let min_count = grid.line_length().saturating_sub(3).max(2);
        // A filter without branches: write each window, and advance past those to keep.
        self.windows.resize(position.window_counts.len(), 0);
        let mut kept_count = 0;
        for (window, counts) in position.window_counts.iter().enumerate() {
            self.windows[kept_count] = window as u16;
            kept_count += usize::from(counts.has_colour_with(min_count));
        }

        self.lines.clear();
        for &window in &self.windows[..kept_count] {
            let counts = position.window_counts[usize::from(window)];
            let cells = grid.windows[usize::from(window)].cells;
            for colour in counts.colours_with(min_count) {
                let own = counts.count(colour);
                let Some(shape) = SHAPE[grid.line_length() - own][counts.total() - own] else {
                    continue;
                };
                let spares = position.balls[colour] & !cells;
                let (unreachable_gaps, supply) =
                    count_gap_access(cells & position.empty, spares, main, secondary_regions);
                let (colour, difficulty) = (colour as u8, 2 * shape + 5 * unreachable_gaps);
                self.lines.push(PartialLine {
                    window,
                    colour,
                    shape,
                    unreachable_gaps,
                    supply,
                    difficulty,
                });
            }
        }
        self.lines.sort_unstable_by_key(|line| {
            let PartialLine { difficulty, supply, colour, window, .. } = *line;
            u64::from_be_bytes([0, 0, 0, 0, difficulty, supply, colour, 0]) << 8 | u64::from(window)
        });
    }

    /// Adds each partial line's inputs. A ball can be removed only once and a cell can hold only one,
    /// so each line is described without the balls and cells that easier lines use.
    pub fn append_inputs<const W: usize, const S: usize>(
        &self,
        position: &Position<W, S>,
        main: &Region<W, S>,
        inputs: &mut Vec<u16>,
    ) -> BallUsage<W, S> {
        let [mut committed, mut nearly_complete, mut needed, mut reserved] = [Bitboard::EMPTY; 4];
        for &PartialLine { window, colour, shape, unreachable_gaps, supply, .. } in &self.lines {
            let window = &position.grid.windows[usize::from(window)];
            let balls = position.balls[usize::from(colour)];
            let (own, gaps) = (window.cells & balls, window.cells & position.empty);
            let blockers = window.cells & !own & !gaps;

            let exclusive_count =
                if own.intersects(committed) { (own & !committed).count_up_to_three() } else { 4 };
            let is_primary = exclusive_count >= 2;
            let is_contested = gaps.intersects(reserved);
            let contention =
                u8::from(is_contested) + u8::from(is_contested & !gaps.intersects(!reserved));
            let blocking = u8::from(blockers.intersects(needed))
                .max(2 * u8::from(blockers.intersects(nearly_complete)))
                .max(3 * u8::from(blockers.intersects(!main.adjacent_balls)));
            let conflicts =
                [shape, is_primary.into(), contention, blocking, window.is_diagonal.into()];
            inputs.extend([
                LINE_SUPPLY
                    .get_index([shape, exclusive_count, unreachable_gaps, supply].map(usize::from)),
                LINE_CONFLICTS.get_index(conflicts.map(usize::from)),
            ]);

            let is_near = is_primary & (shape <= LAST_NEAR_SHAPE) & (unreachable_gaps == 0);
            committed = committed | own.mask_if(is_primary);
            reserved = reserved | gaps.mask_if(is_primary);
            nearly_complete = nearly_complete | own.mask_if(is_near);
            needed = (needed | (balls & main.adjacent_balls).mask_if(is_near)) & !nearly_complete;
        }
        BallUsage { committed, needed }
    }
}

/// Returns the number of `gaps` that no ball of `spares` can reach, and the number of `spares`
/// that can reach a gap.
#[inline]
fn count_gap_access<const W: usize, const S: usize>(
    gaps: Bitboard<W, S>,
    spares: Bitboard<W, S>,
    main: &Region<W, S>,
    secondary_regions: &[Region<W, S>],
) -> (u8, u8) {
    // With only blockers left, count the balls that are free to move once those have gone.
    let (mut unreachable_gaps, mut supply) =
        (gaps, (spares & main.adjacent_balls).mask_if(gaps.is_empty()));
    let mut visit = |region: &Region<W, S>| {
        let is_supplying = region.cells.intersects(gaps) & region.adjacent_balls.intersects(spares);
        supply = supply | (region.adjacent_balls & spares).mask_if(is_supplying);
        unreachable_gaps = unreachable_gaps & !region.cells.mask_if(is_supplying);
    };
    visit(main);
    if gaps.intersects(!main.cells) {
        secondary_regions.iter().for_each(visit);
    }
    (unreachable_gaps.count_up_to_three(), supply.count_up_to_three())
}
