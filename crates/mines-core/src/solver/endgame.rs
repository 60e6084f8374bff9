//! Exhaustive search over all layouts, once few remain.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use arrayvec::ArrayVec;

use super::{
    Analysis, CellKind, Deducer,
    deducer::iter_set_bits,
    fifty_fifty::FiftyFifty,
    layouts::{self, Layout, Mask},
};

const MAX_LAYOUTS: f64 = 10_000.0;
/// The maximum number of layout classifications before the search is abandoned.
const MAX_WORK: usize = 2_000_000;

/// A transposition table entry for a set of layouts.
#[derive(Clone, Copy, Default)]
struct CacheEntry {
    key: u64,
    wins: u32,
    /// If false, `wins` is an upper bound.
    exact: bool,
}

struct Search<'a> {
    layouts: &'a [Layout],
    /// The sets being searched, as ranges of layout indices in which each equivalence class is
    /// contiguous.
    stack: Vec<u16>,
    cache: Vec<CacheEntry>,
    remaining_work: usize,
    /// How many cells are tried at each guess after the first.
    max_branching: usize,
}

/// Returns the cell that wins in the most layouts, or `None` if the search exceeds its limits.
pub fn find_best_move(
    deducer: &Deducer,
    mine_count: usize,
    analysis: &Analysis,
    fifty_fifties: &[FiftyFifty],
) -> Option<usize> {
    if deducer.undecided_count > Mask::BITS as usize || analysis.count_layouts() > MAX_LAYOUTS {
        return None;
    }
    let cells: Vec<usize> = deducer.indices_of(CellKind::Undecided).collect();
    let layouts = layouts::list_layouts(
        deducer,
        &cells,
        mine_count - deducer.found_mine_count,
        fifty_fifties,
    )?;
    let mut search = Search {
        layouts: &layouts,
        stack: (0..layouts.len() as u16).collect(),
        cache: vec![CacheEntry::default(); (8 * layouts.len()).next_power_of_two()],
        remaining_work: MAX_WORK,
        // The best guess is nearly always among the few safest.
        max_branching: match layouts.len() {
            ..500 => usize::MAX,
            500..2_500 => 4,
            _ => 2,
        },
    };
    let all = 0..layouts.len();
    let (_, informative, _) = search.summarize_set(all.clone());
    search.search_guesses(all, informative, 0, usize::MAX)?.1.map(|cell| cells[cell])
}

/// Methods with a `lower_bound` count the layouts of `set` that optimal play wins. If that count is
/// at most `lower_bound`, they may return any upper bound that shows it. `None` means that the work
/// limit was reached.
impl<'a> Search<'a> {
    fn iter_layouts(&self, set: Range<usize>) -> impl Iterator<Item = &'a Layout> {
        self.stack[set].iter().map(|&index| &self.layouts[usize::from(index)])
    }

    /// Returns the cells that may be mines, those that can show more than one number, and the hash
    /// of `set`.
    fn summarize_set(&self, set: Range<usize>) -> (Mask, Mask, u64) {
        let (mut possible_mines, mut key, mut ones, mut zeros) = (0, 0_u64, [0; 4], [0; 4]);
        for layout in self.iter_layouts(set) {
            possible_mines |= layout.mine_mask;
            key = key.wrapping_add(layout.key);
            for (bit, digit) in layout.digits.iter().enumerate() {
                ones[bit] |= digit;
                zeros[bit] |= !(digit | layout.mine_mask);
            }
        }
        (
            possible_mines,
            ones.iter().zip(zeros).fold(0, |all, (ones, zeros)| all | ones & zeros),
            key,
        )
    }

    fn count_wins(&mut self, set: Range<usize>, lower_bound: usize) -> Option<usize> {
        let (possible_mines, informative, key) = self.summarize_set(set.clone());
        let safe_cell = iter_set_bits(informative & !possible_mines).next();
        if set.len() == 2 {
            return Some(1 + usize::from(safe_cell.is_some()));
        }
        let slot = (key >> 32) as usize & (self.cache.len() - 1);
        let entry = self.cache[slot];
        if entry.key == key && (entry.exact || entry.wins as usize <= lower_bound) {
            return Some(entry.wins as usize);
        }
        let wins = match safe_cell {
            Some(cell) => self.search_cell(set, cell, lower_bound)?,
            None => self.search_guesses(set, informative, lower_bound, self.max_branching)?.0,
        };
        self.cache[slot] = CacheEntry { key, wins: wins as u32, exact: wins > lower_bound };
        Some(wins)
    }

    /// Searches the `informative` cells that are safe in the most classes. Returns the wins and the
    /// best cell.
    fn search_guesses(
        &mut self,
        set: Range<usize>,
        informative: Mask,
        lower_bound: usize,
        max_branching: usize,
    ) -> Option<(usize, Option<usize>)> {
        let layout = |index: &u16| &self.layouts[usize::from(*index)];
        let (mut class_counts, mut losses, mut unavoidable) =
            (0, [0; Mask::BITS as usize], informative);
        for class in self.stack[set.clone()].chunk_by(|a, b| layout(a).class == layout(b).class) {
            let mine_mask = class.iter().map(|index| layout(index).mine_mask);
            let (all, any) = mine_mask
                .fold((informative, 0), |(all, any), mine_mask| (all & mine_mask, any | mine_mask));
            class_counts += 1;
            unavoidable &= any & !all;
            iter_set_bits(all).for_each(|cell| losses[cell] += 1);
        }
        // An unavoidable 50/50 is best guessed first.
        let (cells, max_branching) =
            if unavoidable == 0 { (informative, max_branching) } else { (unavoidable, 1) };
        let mut moves: ArrayVec<(u16, u8), { Mask::BITS as usize }> =
            iter_set_bits(cells).map(|cell| (losses[cell], cell as u8)).collect();
        moves.sort_unstable();
        // If no cell is informative, the player can only guess one whole layout.
        let mut best = (lower_bound.max(1), None);
        for &(losses, cell) in moves.iter().take(max_branching) {
            if class_counts - usize::from(losses) <= best.0 {
                break;
            }
            let wins = self.search_cell(set.clone(), cell.into(), best.0)?;
            if wins > best.0 {
                best = (wins, Some(cell.into()));
            }
        }
        Some(best)
    }

    fn search_cell(&mut self, set: Range<usize>, cell: usize, lower_bound: usize) -> Option<usize> {
        self.remaining_work = self.remaining_work.checked_sub(set.len() + 8)?;
        let (mut sizes, mut class_counts, mut last_class) = ([0; 10], [0; 10], [None; 10]);
        for layout in self.iter_layouts(set.clone()) {
            let number = layout.get_number(cell);
            sizes[number] += 1;
            class_counts[number] +=
                usize::from(last_class[number].replace(layout.class) != Some(layout.class));
        }
        let base = self.stack.len();
        let mut top = base;
        let mut ends = sizes.map(|size| {
            top += size;
            top - size
        });
        self.stack.resize(top, 0);
        for stack_index in set {
            let index = self.stack[stack_index];
            let end = &mut ends[self.layouts[usize::from(index)].get_number(cell)];
            self.stack[*end] = index;
            *end += 1;
        }

        let mut wins: usize = class_counts[..9].iter().sum();
        for number in 0..9 {
            if class_counts[number] > 1 && wins > lower_bound {
                let others = wins - class_counts[number];
                let part = ends[number] - sizes[number]..ends[number];
                wins = others + self.count_wins(part, lower_bound.saturating_sub(others))?;
            }
        }
        self.stack.truncate(base);
        Some(wins)
    }
}
