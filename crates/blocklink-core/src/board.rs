use alloc::{vec, vec::Vec};

use crate::{Cell, Geometry, Grid, LinkError, Path, SetupError};

/// The number of links that a hint compares, which bounds its cost on a large board.
const HINT_CANDIDATE_COUNT: usize = 256;
/// The number of visible blocks that [`Board::is_stuck`] compares before it lists all links.
const PROBE_BLOCK_COUNT: usize = 128;

/// The picture on a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Kind(pub u16);

/// A block's position and picture.
pub type Block = (Cell, Kind);

/// Blocks with pictures in a grid. The number of each kind is always even.
///
/// ```
/// use blocklink_core::{Board, Cell, Kind, LinkError};
///
/// let [a, b, c, d] = [0, 1, 2, 3].map(|x| Cell::new(x, 0, 0));
/// let blocks = [(a, Kind(0)), (b, Kind(1)), (c, Kind(1)), (d, Kind(0))];
/// let mut board = Board::new([4, 1, 1], &blocks)?;
/// assert_eq!(board.take(a, b), Err(LinkError::DifferentKinds));
/// assert_eq!(board.take(a, d)?.corners(), 2);
/// assert_eq!(board.pairs(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "BlockList", into = "BlockList")
)]
pub struct Board {
    grid: Grid,
    kinds: Vec<Option<Kind>>,
    pairs: usize,
}

impl Board {
    /// A grid of `size` cells along x, y and z with these blocks in it.
    ///
    /// # Errors
    /// If [`Grid::new`] rejects the cells, or the number of some kind is odd.
    pub fn new(size: [u8; 3], blocks: &[Block]) -> Result<Self, SetupError> {
        Self::with_geometry(Geometry::Spatial, size, blocks)
    }

    /// Like [`new`](Self::new), with any `geometry`.
    ///
    /// # Errors
    /// If [`Grid::with_geometry`] rejects the cells, or the number of some kind is odd.
    pub fn with_geometry(
        geometry: Geometry,
        size: [u8; 3],
        blocks: &[Block],
    ) -> Result<Self, SetupError> {
        let cells = blocks.iter().map(|&(cell, _)| cell);
        let mut board = Self::without_kinds(Grid::with_geometry(geometry, size, cells)?);
        for &(cell, kind) in blocks {
            board.set_kind(cell, kind);
        }
        let kinds = board.sorted_kinds();
        match kinds.chunk_by(Kind::eq).find(|group| group.len() % 2 == 1) {
            Some(group) => Err(SetupError::OddKind(group[0])),
            None => Ok(board),
        }
    }

    /// The occupied cells.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The picture on the block in a cell, if there is one.
    pub fn kind(&self, cell: Cell) -> Option<Kind> {
        if self.grid.contains(cell) { self.kinds[self.grid.get_index(cell)] } else { None }
    }

    /// The blocks, ordered by x, then y, then z.
    pub fn blocks(&self) -> impl Iterator<Item = Block> {
        self.grid.blocks().filter_map(|cell| Some((cell, self.kinds[self.grid.get_index(cell)]?)))
    }

    /// The number of remaining blocks of `kind`.
    pub fn count(&self, kind: Kind) -> usize {
        self.kinds.iter().filter(|&&other| other == Some(kind)).count()
    }

    /// The number of remaining pairs.
    pub fn pairs(&self) -> usize {
        self.pairs
    }

    /// The best path between two matching blocks, as [`Grid::link`] finds it.
    ///
    /// # Errors
    /// If they cannot be linked.
    pub fn link(&self, from: Cell, to: Cell) -> Result<Path, LinkError> {
        let get_kind = |cell| self.kind(cell).ok_or(LinkError::NoBlock(cell));
        if get_kind(from)? != get_kind(to)? {
            Err(LinkError::DifferentKinds)
        } else if from == to {
            Err(LinkError::SameBlock)
        } else {
            self.grid.link(from, to).ok_or(LinkError::NoPath)
        }
    }

    /// Links two blocks and removes them. With gravity, the blocks above them then fall.
    ///
    /// # Errors
    /// If they cannot be linked. The board is then unchanged.
    pub fn take(&mut self, from: Cell, to: Cell) -> Result<Path, LinkError> {
        let path = self.link(from, to)?;
        self.remove_pair([from, to]);
        Ok(path)
    }

    /// Every link that can be made, each once. The iterator is lazy.
    pub fn links(&self) -> impl Iterator<Item = Path> {
        self.find_links_among(self.blocks().collect())
    }

    /// Those [`links`](Self::links) whose blocks are both [visible](Grid::is_visible).
    pub fn visible_links(&self) -> impl Iterator<Item = Path> {
        self.find_links_among(
            self.blocks().filter(|&(cell, _)| self.grid.is_visible(cell)).collect(),
        )
    }

    /// A short link, between visible blocks if possible, or `None` if no link is left.
    pub fn hint(&self) -> Option<Path> {
        let visible = self.visible_links().take(HINT_CANDIDATE_COUNT);
        visible.min_by_key(|path| (path.corners(), path.length())).or_else(|| self.links().next())
    }

    /// Whether blocks are left but no link is.
    pub fn is_stuck(&self) -> bool {
        self.pairs > 0 && !self.probe_for_link() && self.links().next().is_none()
    }

    /// Looks for a link among the first visible blocks. On a large board that nearly always finds
    /// one, and is far cheaper than sorting all the blocks by kind.
    fn probe_for_link(&self) -> bool {
        let mut visited: Vec<Block> = Vec::with_capacity(PROBE_BLOCK_COUNT);
        let visible = self.blocks().filter(|&(cell, _)| self.grid.is_visible(cell));
        visible.take(PROBE_BLOCK_COUNT).any(|(cell, kind)| {
            let has_link = visited.iter().any(|&(other, other_kind)| {
                other_kind == kind && self.grid.link(other, cell).is_some()
            });
            visited.push((cell, kind));
            has_link
        })
    }

    fn find_links_among(&self, mut blocks: Vec<Block>) -> impl Iterator<Item = Path> {
        blocks.sort_by_key(|&(_, kind)| kind);
        let (mut first, mut second) = (0, 0);
        core::iter::from_fn(move || {
            loop {
                let &(from, kind) = blocks.get(first)?;
                second += 1;
                match blocks.get(second) {
                    Some(&(to, other)) if other == kind => {
                        if let Some(path) = self.grid.link(from, to) {
                            return Some(path);
                        }
                    }
                    _ => (first, second) = (first + 1, first + 1),
                }
            }
        })
    }

    /// A board without kinds. [`set_kind`](Self::set_kind) must be called for each of its blocks.
    pub(crate) fn without_kinds(grid: Grid) -> Self {
        Self { kinds: vec![None; grid.volume()], pairs: grid.blocks().count() / 2, grid }
    }

    pub(crate) fn set_kind(&mut self, block: Cell, kind: Kind) {
        self.kinds[self.grid.get_index(block)] = Some(kind);
    }

    /// Assigns `kinds` to the blocks, in the order of [`blocks`](Self::blocks).
    pub(crate) fn set_kinds(&mut self, kinds: &[Kind]) {
        self.kinds.iter_mut().flatten().zip(kinds).for_each(|(kind, &new_kind)| *kind = new_kind);
    }

    /// Removes two blocks of one kind, and applies gravity.
    pub(crate) fn remove_pair(&mut self, pair: [Cell; 2]) {
        self.grid.remove_pair(pair, &mut self.kinds);
        self.pairs -= 1;
    }

    /// Puts blocks of `kind` on two empty cells, ignoring gravity.
    pub(crate) fn insert_pair(&mut self, pair: [Cell; 2], kind: Kind) {
        for cell in pair {
            self.grid.toggle(cell);
            self.set_kind(cell, kind);
        }
        self.pairs += 1;
    }

    pub(crate) fn sorted_kinds(&self) -> Vec<Kind> {
        let mut kinds: Vec<Kind> = self.kinds.iter().flatten().copied().collect();
        kinds.sort_unstable();
        kinds
    }
}

/// The serialized form of a board.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct BlockList {
    size: [u8; 3],
    blocks: Vec<Block>,
    #[serde(default)]
    geometry: Geometry,
}

#[cfg(feature = "serde")]
impl From<Board> for BlockList {
    fn from(board: Board) -> Self {
        Self {
            size: board.grid.size(),
            blocks: board.blocks().collect(),
            geometry: board.grid.geometry(),
        }
    }
}

#[cfg(feature = "serde")]
impl TryFrom<BlockList> for Board {
    type Error = SetupError;

    fn try_from(list: BlockList) -> Result<Self, SetupError> {
        Self::with_geometry(list.geometry, list.size, &list.blocks)
    }
}
