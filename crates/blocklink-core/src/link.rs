//! Finds links by geometry. Three segments leave so few possible routes that each can be tried.

use crate::{
    Cell, Grid, Path,
    grid::{X, Y, Z, find_highest, find_lowest, to_bit},
    path::find_axis_between,
};

/// The orders in which a path can follow the edges of a box to the opposite corner.
const BOX_ROUTES: [[usize; 3]; 6] =
    [[X, Y, Z], [X, Z, Y], [Y, X, Z], [Y, Z, X], [Z, X, Y], [Z, Y, X]];

/// The bits from one coordinate to another, both included.
#[inline]
fn get_span_mask(from: i8, to: i8) -> u64 {
    (to_bit(from.max(to)) << 1) - to_bit(from.min(to))
}

impl Grid {
    /// The path through empty cells between two cells that has the fewest corners, and among those
    /// the shortest. It has at most two corners and may run one cell outside the grid, though
    /// never out of the plane of a [flat](crate::Geometry::Flat) one.
    ///
    /// What the two cells hold does not matter. There is no path from a cell to itself, or to a
    /// cell outside the grid.
    ///
    /// ```
    /// use blocklink_core::{Cell, Grid};
    ///
    /// let row = [0, 1, 2].map(|x| Cell::new(x, 0, 0));
    /// let path = Grid::new([3, 1, 1], row)?.link(row[0], row[2]).unwrap();
    /// assert_eq!((path.corners(), path.length()), (2, 4));
    /// # Ok::<(), blocklink_core::SetupError>(())
    /// ```
    pub fn link(&self, from: Cell, to: Cell) -> Option<Path> {
        if !(self.contains(from) && self.contains(to)) {
            return None;
        }
        match (from.x != to.x, from.y != to.y, from.z != to.z) {
            (false, false, false) => None,
            (true, false, false) => self.link_on_line::<X, Y, Z>(from, to),
            (false, true, false) => self.link_on_line::<Y, X, Z>(from, to),
            (false, false, true) => self.link_on_line::<Z, X, Y>(from, to),
            (true, true, false) => self.link_on_plane::<X, Y>(from, to),
            (true, false, true) => self.link_on_plane::<X, Z>(from, to),
            (false, true, true) => self.link_on_plane::<Y, Z>(from, to),
            (true, true, true) => self.link_around_box(from, to),
        }
    }

    /// Whether the path runs through empty cells only, within the margin in which paths may run.
    pub fn is_path_clear(&self, path: &Path) -> bool {
        let is_within_margin = |cell: &Cell| {
            (0..3).all(|axis| {
                let margin = i8::from(axis < self.axis_count());
                (-margin..self.size()[axis] as i8 + margin).contains(&cell.coordinate(axis))
            })
        };
        let points = path.points();
        points.iter().all(is_within_margin)
            && points[1..points.len() - 1].iter().all(|&corner| !self.has_block(corner))
            && points.windows(2).all(|segment| {
                find_axis_between(segment[0], segment[1])
                    .is_some_and(|axis| self.is_clear_between(axis, segment[0], segment[1]))
            })
    }

    /// Whether no block lies between two cells of one line.
    #[inline]
    fn is_clear_between(&self, axis: usize, from: Cell, to: Cell) -> bool {
        let (start, end) = (from.coordinate(axis), to.coordinate(axis));
        self.line(axis, from) & get_span_mask(start, end) & !(to_bit(start) | to_bit(end)) == 0
    }

    /// Whether a path can leave `from` along `axis` and turn at the coordinate of `target`.
    #[inline]
    fn can_reach_corner(&self, axis: usize, from: Cell, target: Cell) -> bool {
        let start = from.coordinate(axis);
        self.line(axis, from) & get_span_mask(start, target.coordinate(axis)) & !to_bit(start) == 0
    }

    fn link_on_line<const ALONG: usize, const U: usize, const V: usize>(
        &self,
        from: Cell,
        to: Cell,
    ) -> Option<Path> {
        if self.is_clear_between(ALONG, from, to) {
            return Some(Path::straight(from, to));
        }
        let first = self.find_detour::<U, ALONG>(from, to);
        // In a flat grid the two cells share z, so `V` is the axis that leaves the plane.
        if self.geometry().is_flat() {
            return first;
        }
        select_shorter(first, self.find_detour::<V, ALONG>(from, to))
    }

    fn link_on_plane<const U: usize, const V: usize>(&self, from: Cell, to: Cell) -> Option<Path> {
        for (first, second) in [(U, V), (V, U)] {
            if self.can_reach_corner(first, from, to) & self.can_reach_corner(second, to, from) {
                return Some(Path::one_corner(
                    from,
                    from.with_coordinate(first, to.coordinate(first)),
                    to,
                ));
            }
        }
        // Leaving the plane and coming back would take a third corner.
        select_shorter(self.find_detour::<U, V>(from, to), self.find_detour::<V, U>(from, to))
    }

    fn link_around_box(&self, from: Cell, to: Cell) -> Option<Path> {
        // All six are tested without branching: which one is open cannot be predicted.
        let mut open_routes = 0u32;
        for (route, [first, middle, last]) in BOX_ROUTES.into_iter().enumerate() {
            let corner = from.with_coordinate(first, to.coordinate(first));
            let is_clear = self.can_reach_corner(first, from, to)
                & self.can_reach_corner(middle, corner, to)
                & self.can_reach_corner(last, to, from);
            open_routes |= u32::from(is_clear) << route;
        }
        let &[first, _, last] = BOX_ROUTES.get(open_routes.trailing_zeros() as usize)?;
        let corners = (
            from.with_coordinate(first, to.coordinate(first)),
            to.with_coordinate(last, from.coordinate(last)),
        );
        Some(Path::two_corners(from, corners.0, corners.1, to))
    }

    /// The shortest path that leaves both cells along `OUT` and crosses between them along `ACROSS`.
    #[inline]
    fn find_detour<const OUT: usize, const ACROSS: usize>(
        &self,
        from: Cell,
        to: Cell,
    ) -> Option<Path> {
        let mut crossings = self.compute_reach_mask(OUT, from) & self.compute_reach_mask(OUT, to);
        if crossings == 0 {
            return None;
        }
        let (start, end) = (from.coordinate(ACROSS), to.coordinate(ACROSS));
        for row in start.min(end) + 1..start.max(end) {
            crossings &= !self.line(OUT, from.with_coordinate(ACROSS, row));
        }
        // Crossing anywhere from `low` to `high` adds no length; beyond them, nearer is shorter.
        let (low, high) = (
            from.coordinate(OUT).min(to.coordinate(OUT)),
            from.coordinate(OUT).max(to.coordinate(OUT)),
        );
        let (below, above) = (crossings & (to_bit(low) - 1), crossings & !(to_bit(low) - 1));
        let crossing = match (below, above) {
            (0, 0) => return None,
            (0, _) => find_lowest(above),
            (_, 0) => find_highest(below),
            _ if find_lowest(above) - high <= low - find_highest(below) => find_lowest(above),
            _ => find_highest(below),
        };
        Some(Path::two_corners(
            from,
            from.with_coordinate(OUT, crossing),
            to.with_coordinate(OUT, crossing),
            to,
        ))
    }

    /// The empty cells that a straight segment along `axis` reaches from `cell`, as bits.
    #[inline]
    fn compute_reach_mask(&self, axis: usize, cell: Cell) -> u64 {
        let own = to_bit(cell.coordinate(axis));
        let obstacles = self.line(axis, cell) | to_bit(self.size()[axis] as i8 + 1);
        let (below, above) = (obstacles & (own - 1), obstacles & !(own | (own - 1)));
        (to_bit(find_lowest(above)) - (1 << (u64::BITS - below.leading_zeros()))) & !own
    }
}

#[inline]
fn select_shorter(first: Option<Path>, second: Option<Path>) -> Option<Path> {
    match (first, second) {
        (Some(first), Some(second)) if second.length() < first.length() => Some(second),
        _ => first.or(second),
    }
}
