//! Sets of cells as machine words, so that one flood-fill step advances the whole frontier.

use core::{
    array,
    hint::select_unpredictable,
    iter,
    ops::{BitAnd, BitOr, Not},
};

use crate::Cell;

/// Each word holds as many whole rows of `STRIDE` bits as fit. A row's last bit is never a cell,
/// so a sideways shift cannot leak into the next row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bitboard<const WORDS: usize, const STRIDE: usize>([u64; WORDS]);

/// Up to 11 columns and 10 rows, in two registers.
pub(crate) type SmallBitboard = Bitboard<2, 12>;
/// Any board.
pub(crate) type LargeBitboard = Bitboard<7, 21>;

impl<const WORDS: usize, const STRIDE: usize> Bitboard<WORDS, STRIDE> {
    pub const EMPTY: Self = Self([0; WORDS]);
    const ROWS_PER_WORD: usize = 64 / STRIDE;

    /// The cell of each bit, by word. The 65th entry is for the `trailing_zeros` of zero.
    const CELLS: [[Cell; 65]; WORDS] = {
        let mut cells = [[Cell::new(0, 0); 65]; WORDS];
        let mut index = 0;
        while index < WORDS * 64 {
            let (word, bit) = (index / 64, index % 64);
            let y = word * Self::ROWS_PER_WORD + bit / STRIDE;
            cells[word][bit] = Cell::new((bit % STRIDE) as u8, y as u8);
            index += 1;
        }
        cells
    };

    pub const fn fits(width: u8, height: u8) -> bool {
        (width as usize) < STRIDE && height as usize <= WORDS * Self::ROWS_PER_WORD
    }

    /// The set of one cell, which must be on a board that [`fits`](Self::fits).
    #[inline]
    pub fn from_cell(cell: Cell) -> Self {
        let (x, y) = (usize::from(cell.x), usize::from(cell.y));
        let shift = y % Self::ROWS_PER_WORD * STRIDE + x;
        Self(array::from_fn(|word| u64::from(word == y / Self::ROWS_PER_WORD) << shift))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |union, word| union | word) == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    pub fn contains(self, cell: Cell) -> bool {
        Self::fits(cell.x.saturating_add(1), cell.y.saturating_add(1))
            && self.intersects(Self::from_cell(cell))
    }

    pub fn set(&mut self, cell: Cell, is_present: bool) {
        *self =
            if is_present { *self | Self::from_cell(cell) } else { *self & !Self::from_cell(cell) };
    }

    /// This set shifted by one cell in each of the four directions. Bits may fall off the board.
    #[inline]
    pub fn shifts(self) -> [Self; 4] {
        let last_row = STRIDE * (Self::ROWS_PER_WORD - 1);
        let word = |index: usize| self.0.get(index).copied().unwrap_or(0);
        [
            Self(array::from_fn(|index| word(index) << 1)),
            Self(array::from_fn(|index| word(index) >> 1)),
            Self(array::from_fn(|index| {
                word(index) << STRIDE | word(index.wrapping_sub(1)) >> last_row
            })),
            Self(array::from_fn(|index| word(index) >> STRIDE | word(index + 1) << last_row)),
        ]
    }

    /// The cells of `mask` that are adjacent to a cell of this set.
    #[inline]
    pub fn neighbours(self, mask: Self) -> Self {
        let [right, left, down, up] = self.shifts();
        mask & (right | left | down | up)
    }

    /// The cells of `open` that are connected to this set through `open`.
    #[inline]
    pub fn flood_fill(self, open: Self) -> Self {
        let mut reached = self.neighbours(open);
        loop {
            let frontier = reached.neighbours(open & !reached);
            if frontier.is_empty() {
                return reached;
            }
            reached = reached | frontier;
        }
    }

    /// The first cell in row-major order, as a singleton set and as a `Cell`. The set must not be empty.
    #[inline]
    pub fn first(self) -> (Self, Cell) {
        // Which word holds it is unpredictable, so a branch would be slow.
        let (mut index, mut word) = (WORDS - 1, self.0[WORDS - 1]);
        for earlier in (0..WORDS - 1).rev() {
            let found = self.0[earlier] != 0;
            index = select_unpredictable(found, earlier, index);
            word = select_unpredictable(found, self.0[earlier], word);
        }
        let bit = word & word.wrapping_neg();
        let singleton = Self(array::from_fn(|other| select_unpredictable(other == index, bit, 0)));
        (singleton, Self::CELLS[index][word.trailing_zeros() as usize])
    }

    /// The cells in row-major order.
    #[inline]
    pub fn cells(mut self) -> impl Iterator<Item = Cell> {
        iter::from_fn(move || {
            (!self.is_empty()).then(|| {
                let (bit, cell) = self.first();
                self = self & !bit;
                cell
            })
        })
    }
}

#[cfg(feature = "ai")]
impl<const WORDS: usize, const STRIDE: usize> Bitboard<WORDS, STRIDE> {
    /// The number of cells, saturating at three. Baseline x86-64 has no `popcnt` instruction.
    #[inline]
    pub fn count_up_to_three(self) -> u8 {
        let count = |&word: &u64| {
            let second = word & word.wrapping_sub(1);
            let third = second & second.wrapping_sub(1);
            u8::from(word != 0) + u8::from(second != 0) + u8::from(third != 0)
        };
        self.0.iter().map(count).sum::<u8>().min(3)
    }

    /// This set if `keep`, or else the empty set, without an unpredictable branch.
    #[inline]
    pub fn mask_if(self, keep: bool) -> Self {
        Self(self.0.map(|word| word & u64::from(keep).wrapping_neg()))
    }
}

impl<const WORDS: usize, const STRIDE: usize> BitAnd for Bitboard<WORDS, STRIDE> {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize, const STRIDE: usize> BitOr for Bitboard<WORDS, STRIDE> {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize, const STRIDE: usize> Not for Bitboard<WORDS, STRIDE> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(array::from_fn(|word| !self.0[word]))
    }
}
