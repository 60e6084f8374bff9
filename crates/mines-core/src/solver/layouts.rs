//! Explicit enumeration of the layouts of an endgame.

use alloc::vec::Vec;

use super::{Deducer, deducer::iter_set_bits, fifty_fifty::FiftyFifty};

/// The maximum number of constraint checks before enumeration is abandoned.
const MAX_WORK: usize = 4_000_000;

/// A set of the undecided cells.
pub type Mask = u64;

pub struct Layout {
    pub mine_mask: Mask,
    /// For each bit of a cell's number, the safe cells in which that bit is set.
    pub digits: [Mask; 4],
    /// Equal for layouts that differ only by 50/50s. At most one layout of a class can be won.
    pub class: Mask,
    /// The hash of a set of layouts is the sum of their keys.
    pub key: u64,
}

impl Layout {
    fn new(mines: Mask, neighbours: &[Mask], class: Mask) -> Self {
        let mut digits = [0; 4];
        for mine in iter_set_bits(mines) {
            let mut carry = neighbours[mine] & !mines;
            for digit in &mut digits {
                (*digit, carry) = (*digit ^ carry, *digit & carry);
            }
        }
        let mix = |key: u64, _| (key ^ key >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self { mine_mask: mines, digits, class, key: (0..4).fold(!mines, mix) }
    }

    /// The number at `cell`, or 9 for a mine.
    pub fn get_number(&self, cell: usize) -> usize {
        let number = self.digits.iter().rev().fold(0, |high, digit| 2 * high + (digit >> cell & 1));
        (number + 9 * (self.mine_mask >> cell & 1)) as usize
    }
}

/// Lists every layout of `remaining_mines` mines on `cells`, sorted by class.
pub fn list_layouts(
    deducer: &Deducer,
    cells: &[usize],
    remaining_mines: usize,
    fifty_fifties: &[FiftyFifty],
) -> Option<Vec<Layout>> {
    let bit = |index: usize| cells.binary_search(&index).map_or(0, |cell| 1 << cell);
    let to_neighbour_mask =
        |index: usize| deducer.undecided_neighbours(index).map(bit).sum::<Mask>();
    let mut enumerator = Enumerator {
        numbers: deducer
            .frontier()
            .map(|index| (to_neighbour_mask(index), deducer.states[index].mines as u32))
            .collect(),
        found: Vec::new(),
        remaining_work: MAX_WORK,
    };
    enumerator.enumerate_layouts(
        0,
        cells.iter().map(|&index| bit(index)).sum(),
        remaining_mines as u32,
    )?;

    // 50/50s that share a cell would put distinguishable layouts in one class.
    let (mut disjoint, mut used_cells) = (Vec::new(), 0);
    for fifty_fifty in fifty_fifties {
        let swapped_cells: Mask = fifty_fifty.cells.iter().map(|&(index, _)| bit(index)).sum();
        if swapped_cells & used_cells == 0 {
            used_cells |= swapped_cells;
            let mines = fifty_fifty.first_layout().filter(|&(_, mine)| mine);
            disjoint.push((swapped_cells, mines.map(|(index, _)| bit(index)).sum::<Mask>()));
        }
    }
    let to_class = |mines: Mask| {
        let matching = disjoint
            .iter()
            .filter(|&&(swapped_cells, layout)| mines & (swapped_cells | layout) == layout);
        matching.fold(mines, |class, (swapped_cells, _)| class ^ swapped_cells)
    };
    let mut found: Vec<_> =
        enumerator.found.into_iter().map(|mines| (to_class(mines), mines)).collect();
    found.sort_unstable();
    let neighbours: Vec<_> = cells.iter().map(|&index| to_neighbour_mask(index)).collect();
    Some(found.into_iter().map(|(class, mines)| Layout::new(mines, &neighbours, class)).collect())
}

struct Enumerator {
    /// For each number, its undecided cells and how many are mines.
    numbers: Vec<(Mask, u32)>,
    found: Vec<Mask>,
    remaining_work: usize,
}

impl Enumerator {
    /// Enumerates the ways to add `remaining_mines` mines to `mined` from the `unassigned` cells.
    fn enumerate_layouts(
        &mut self,
        mined: Mask,
        unassigned: Mask,
        remaining_mines: u32,
    ) -> Option<()> {
        self.remaining_work = self.remaining_work.checked_sub(self.numbers.len() + 1)?;
        let mut most_constrained: Option<(u32, Mask, u32)> = None;
        for &(cells, mines) in &self.numbers {
            let (assigned, unassigned_count) =
                ((mined & cells).count_ones(), (unassigned & cells).count_ones());
            if assigned > mines
                || assigned + unassigned_count < mines
                || mines - assigned > remaining_mines
            {
                return Some(());
            }
            if unassigned_count > 0
                && most_constrained.is_none_or(|(min_count, ..)| unassigned_count < min_count)
            {
                most_constrained = Some((unassigned_count, unassigned & cells, mines - assigned));
            }
        }
        match most_constrained {
            Some((_, cells, mines)) => visit_subsets(cells, mines, 0, &mut |assigned| {
                self.enumerate_layouts(
                    mined | assigned,
                    unassigned ^ cells,
                    remaining_mines - mines,
                )
            }),
            None => visit_subsets(unassigned, remaining_mines, mined, &mut |layout| {
                self.found.push(layout);
                Some(())
            }),
        }
    }
}

/// Calls `visit` with `chosen` plus each subset of `count` of `cells`, until it returns `None`.
fn visit_subsets(
    mut cells: Mask,
    count: u32,
    chosen: Mask,
    visit: &mut impl FnMut(Mask) -> Option<()>,
) -> Option<()> {
    if count == 0 {
        return visit(chosen);
    }
    for _ in count..=cells.count_ones() {
        let cell = 1 << cells.trailing_zeros();
        cells ^= cell;
        visit_subsets(cells, count - 1, chosen | cell, visit)?;
    }
    Some(())
}
