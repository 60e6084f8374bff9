//! Shortest-path queries beside a plain breadth-first search and the `pathfinding` crate, and the
//! time of a hint.

use std::{cell::LazyCell, hint::black_box};

use criterion::Criterion;
use lines_core::{Board, Cell, Colour, Game, Options, Seed};
use parlour_benches::{Comparison, bench_cpu_time};
use pathfinding::prelude::{astar, bfs};
use rand::seq::SliceRandom;

/// Too many for the branch predictor to memorize.
const QUERY_COUNT: usize = 4096;
/// The row length of the peers' board: the largest board and a border of blocked cells.
const STRIDE: usize = Board::MAX_SIDE as usize + 2;

/// A random ball and a random empty cell, which may be unreachable.
struct Query {
    board: Board,
    /// The peers' board: whether each cell is empty, by [`get_index`].
    is_free: [bool; STRIDE * STRIDE],
    from: Cell,
    to: Cell,
}

fn get_index(cell: Cell) -> usize {
    (usize::from(cell.y) + 1) * STRIDE + usize::from(cell.x) + 1
}

fn get_neighbours(index: usize) -> [usize; 4] {
    [index + 1, index + STRIDE, index - 1, index - STRIDE]
}

fn generate_queries(side: usize, fill_percent: usize) -> Vec<Query> {
    let mut rng = Seed(1).rng();
    let generate_query = |_| {
        let mut board = Board::new(side, side).unwrap();
        let mut cells: Vec<Cell> = board.cells().collect();
        cells.shuffle(&mut rng);
        let (balls, empty) = cells.split_at(side * side * fill_percent / 100);
        balls.iter().for_each(|&cell| board.set(cell, Some(Colour(0))));
        let mut is_free = [false; STRIDE * STRIDE];
        empty.iter().for_each(|&cell| is_free[get_index(cell)] = true);
        Query { board, is_free, from: balls[0], to: empty[0] }
    };
    (0..QUERY_COUNT).map(generate_query).collect()
}

/// Each search builds the whole path, and returns its number of cells, or 0 if there is none.
impl Query {
    fn search_lines_core(&self) -> usize {
        self.board.path(self.from, self.to).map_or(0, |path| black_box(&path[..]).len())
    }

    /// Breadth-first search on fixed arrays, without allocation or hashing.
    fn search_array_bfs(&self) -> usize {
        let (from, to) = (get_index(self.from), get_index(self.to));
        let mut is_unvisited = self.is_free;
        let (mut parents, mut queue) = ([0_u16; STRIDE * STRIDE], [0_u16; STRIDE * STRIDE]);
        let (mut head, mut tail) = (0, 1);
        queue[0] = from as u16;
        while head < tail && is_unvisited[to] {
            for neighbour in get_neighbours(queue[head].into()) {
                if is_unvisited[neighbour] {
                    is_unvisited[neighbour] = false;
                    (parents[neighbour], queue[tail]) = (queue[head], neighbour as u16);
                    tail += 1;
                }
            }
            head += 1;
        }
        if is_unvisited[to] {
            return 0;
        }
        // The path is written backwards into the end of the queue.
        let mut start = queue.len() - 1;
        queue[start] = to as u16;
        while usize::from(queue[start]) != from {
            queue[start - 1] = parents[usize::from(queue[start])];
            start -= 1;
        }
        black_box(&queue[start..]).len()
    }

    fn search_pathfinding_bfs(&self) -> usize {
        let to = get_index(self.to);
        let path = bfs(&get_index(self.from), |&index| self.successors(index), |&end| end == to);
        path.map_or(0, |path| black_box(&path[..]).len())
    }

    fn search_pathfinding_astar(&self) -> usize {
        let to = get_index(self.to);
        let get_edges = |&index: &usize| self.successors(index).map(|next| (next, 1));
        let estimate_cost = |&index: &usize| {
            (index % STRIDE).abs_diff(to % STRIDE) + (index / STRIDE).abs_diff(to / STRIDE)
        };
        let path = astar(&get_index(self.from), get_edges, estimate_cost, |&end| end == to);
        path.map_or(0, |(path, _)| black_box(&path[..]).len())
    }

    fn successors(&self, index: usize) -> impl Iterator<Item = usize> + use<'_> {
        get_neighbours(index).into_iter().filter(|&neighbour| self.is_free[neighbour])
    }
}

fn assert_equal_lengths(queries: &[Query]) {
    for query in queries {
        let lengths = [
            query.search_array_bfs(),
            query.search_pathfinding_bfs(),
            query.search_pathfinding_astar(),
        ];
        assert_eq!(lengths, [query.search_lines_core(); 3], "{:?}", query.board);
    }
}

fn sum_lengths(queries: &[Query], search: impl Fn(&Query) -> usize) -> usize {
    black_box(queries).iter().map(search).sum()
}

fn bench_paths(criterion: &mut Criterion) {
    for (side, fill_percent) in [(9, 30), (9, 60), (20, 30), (20, 60)] {
        let queries = LazyCell::new(|| generate_queries(side, fill_percent));
        Comparison::new(format!("lines/path/{side}x{side}, {fill_percent}% full"), QUERY_COUNT)
            .with_thread_clock()
            .with_check(|| assert_equal_lengths(&queries))
            .with_entry("lines-core", || sum_lengths(&queries, Query::search_lines_core))
            .with_entry("array bfs", || sum_lengths(&queries, Query::search_array_bfs))
            .with_entry("pathfinding bfs", || sum_lengths(&queries, Query::search_pathfinding_bfs))
            .with_entry("pathfinding astar", || {
                sum_lengths(&queries, Query::search_pathfinding_astar)
            })
            .run(criterion);
    }
}

fn bench_hints(criterion: &mut Criterion) {
    for side in [9, 20] {
        let starting_balls = (usize::from(side).pow(2) * 3 / 10) as u8;
        let options = Options { width: side, height: side, starting_balls, ..Options::LINES98 };
        let game = Game::new(&options, &mut Seed(1).rng()).unwrap();
        let id = format!("lines/hint/{side}x{side}, 30% full");
        bench_cpu_time(criterion, &id, || black_box(game.position()).hint());
    }
}

parlour_benches::main!(bench_paths, bench_hints);
