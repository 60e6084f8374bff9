//! The network's inputs, which describe a position's partial lines and its empty regions.
//!
//! No input refers to a particular cell or colour, so one network serves every board.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::position::MAX_COLOURS;

/// A one-hot block of inputs, with one input for each combination of `N` small integers.
pub(super) struct OneHotBlock<const N: usize> {
    start: usize,
    sizes: [usize; N],
}

impl<const N: usize> OneHotBlock<N> {
    const fn end(&self) -> usize {
        let (mut size, mut index) = (1, 0);
        while index < N {
            size *= self.sizes[index];
            index += 1;
        }
        self.start + size
    }

    /// The index of the input for `values`, each of which is clamped to its size.
    #[inline]
    pub fn get_index(&self, values: [usize; N]) -> u16 {
        let digits = values.into_iter().zip(self.sizes);
        (self.start + digits.fold(0, |sum, (value, size)| sum * size + value.min(size - 1))) as u16
    }
}

/// The number of real-valued inputs, which come first. All others are binary.
pub(super) const DENSE_INPUT_COUNT: usize = 16;
pub(super) const SHAPE_COUNT: usize = 8;
/// A partial line's shape, its balls in no easier line, its unreachable gaps and its supply.
pub(super) const LINE_SUPPLY: OneHotBlock<4> =
    OneHotBlock { start: DENSE_INPUT_COUNT, sizes: [SHAPE_COUNT, 5, 3, 4] };
/// A partial line's shape, whether two of its balls are exclusive, whether easier ones need its gaps,
/// how hard its blockers are to move, and whether it is diagonal.
pub(super) const LINE_CONFLICTS: OneHotBlock<5> =
    OneHotBlock { start: LINE_SUPPLY.end(), sizes: [SHAPE_COUNT, 2, 3, 4, 2] };
/// The size of a region other than the largest.
pub(super) const SECONDARY_REGION: OneHotBlock<1> =
    OneHotBlock { start: LINE_CONFLICTS.end(), sizes: [12] };
/// A colour's balls, and its spare ones beside the largest region.
pub(super) const COLOUR: OneHotBlock<2> =
    OneHotBlock { start: SECONDARY_REGION.end(), sizes: [10, 5] };
/// The number of balls, in twentieths of the board.
pub(super) const FILL: OneHotBlock<1> = OneHotBlock { start: COLOUR.end(), sizes: [20] };
/// The largest region, in twentieths of the board.
pub(super) const MAIN_REGION: OneHotBlock<1> = OneHotBlock { start: FILL.end(), sizes: [16] };
/// Whether the preview shows cells, and the number of balls about to spawn on unknown cells.
pub(super) const UNPLACED: OneHotBlock<2> = OneHotBlock { start: MAIN_REGION.end(), sizes: [2, 4] };
/// The line length, from three.
pub(super) const LINE_LENGTH: OneHotBlock<1> = OneHotBlock { start: UNPLACED.end(), sizes: [5] };
/// The balls per turn, from one.
pub(super) const SPAWN_RATE: OneHotBlock<1> = OneHotBlock { start: LINE_LENGTH.end(), sizes: [4] };
pub(super) const INPUT_COUNT: usize = SPAWN_RATE.end();

/// Inputs are unscaled on a board of this area, with this many colours.
pub(super) const REFERENCE_AREA: f32 = 81.0;
const REFERENCE_COLOURS: f32 = 7.0;

/// One position's inputs.
#[derive(Clone, Debug, Default)]
pub(super) struct Features {
    pub dense: [f32; DENSE_INPUT_COUNT],
    /// Inputs for single lines and secondary regions, of which a larger board has more.
    pub local: Vec<u16>,
    /// The value of each local input, inversely proportional to the board's area.
    pub local_weight: f32,
    /// One input for each colour.
    pub colours: ArrayVec<u16, MAX_COLOURS>,
    /// Inputs for the board as a whole.
    pub global: [u16; 5],
    /// The fraction of cells that are occupied.
    pub fill: f32,
}

impl Features {
    /// Calls `visit` with each input that is not zero, and its value.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(usize, f32)) {
        let colour_weight = REFERENCE_COLOURS / self.colours.len() as f32;
        self.dense.iter().enumerate().for_each(|(input, &value)| visit(input, value));
        self.local.iter().for_each(|&input| visit(input.into(), self.local_weight));
        self.colours.iter().for_each(|&input| visit(input.into(), colour_weight));
        self.global.iter().for_each(|&input| visit(input.into(), 1.0));
    }
}
