//! Block Link: link queries beside a plain array search and the `pathfinding` crate; deals, hints,
//! steps and undo.

use std::{cell::LazyCell, hint::black_box, iter};

use blocklink_core::{Action, Board, Cell, Deal, Game, History, Options, Seat, Seed, Shape};
use criterion::Criterion;
use parlour_benches::{Comparison, bench_cpu_time};
use pathfinding::prelude::bfs;
use rand::seq::{IndexedRandom, SliceRandom};

/// The edge length and the number of kinds of each cube.
const CUBES: [(u32, u16); 3] = [(5, 12), (8, 32), (16, 32)];
/// Too many for the branch predictor to memorize.
const QUERY_COUNT: usize = 20_000;
/// The number of queries in one iteration, because the peers are too slow for all of them.
const BATCH_SIZE: usize = 200;

fn create_deal(shape: &Shape, kind_count: u16, seed: u64) -> Deal {
    Deal::new(shape, kind_count, &mut Seed(seed).rng()).unwrap()
}

fn create_half_cleared_board(shape: &Shape, kind_count: u16) -> Board {
    let Deal { mut board, solution } = create_deal(shape, kind_count, 1);
    for &[from, to] in &solution[..solution.len() / 2] {
        board.take(from, to).unwrap();
    }
    board
}

/// Random pairs of blocks, of which exactly half have a link.
fn generate_queries(board: &Board) -> Vec<[Cell; 2]> {
    let (blocks, mut rng) = (board.grid().blocks().collect::<Vec<_>>(), Seed(2).rng());
    let mut queries = Vec::new();
    for is_linked in [true, false] {
        let pairs = iter::repeat_with(|| blocks.sample_array::<_, 2>(&mut rng).unwrap());
        let matching =
            pairs.filter(|&[from, to]| board.grid().link(from, to).is_some() == is_linked);
        queries.extend(matching.take(QUERY_COUNT / 2));
    }
    queries.shuffle(&mut rng);
    queries
}

/// The peers' board: whether each cell is empty, with a blocked border around the margin.
struct ArrayBoard(Vec<bool>);

impl ArrayBoard {
    const SIDE: usize = 20;
    /// The index offset of one step along each axis.
    const STRIDES: [isize; 3] = [(Self::SIDE * Self::SIDE) as isize, Self::SIDE as isize, 1];

    fn new(board: &Board) -> Self {
        let mut is_free = vec![false; Self::SIDE.pow(3)];
        let [xs, ys, zs] = board.grid().size().map(|edge| -1..=edge as i8);
        for x in xs {
            for y in ys.clone() {
                for cell in zs.clone().map(|z| Cell::new(x, y, z)) {
                    is_free[Self::get_index(cell)] = !board.grid().has_block(cell);
                }
            }
        }
        Self(is_free)
    }

    fn get_index(cell: Cell) -> usize {
        cell.to_array().iter().fold(0, |index, &value| index * Self::SIDE + (value + 2) as usize)
    }

    /// The empty cells that one straight segment from `start` reaches.
    fn cast_rays(&self, start: usize) -> impl Iterator<Item = usize> + use<'_> {
        Self::STRIDES.into_iter().flat_map(|stride| [stride, -stride]).flat_map(move |stride| {
            let indices = (1..).map(move |step| start.wrapping_add_signed(step * stride));
            indices.take_while(|&index| self.0[index])
        })
    }

    /// Whether `from` and `to` are on one axis-parallel line with only empty cells between them.
    fn is_segment_clear(&self, from: usize, to: usize) -> bool {
        let (low, high) = (from.min(to), from.max(to));
        Self::STRIDES.map(isize::unsigned_abs).into_iter().any(|stride| {
            (high - low).is_multiple_of(stride)
                && (low + stride..high).step_by(stride).all(|index| self.0[index])
        })
    }

    /// The usual Shisen-Sho algorithm: casts rays from both blocks, and looks for one segment that
    /// joins them. Returns the least number of corners.
    fn search_rays(&self, from: Cell, to: Cell) -> Option<usize> {
        let (from, to) = (Self::get_index(from), Self::get_index(to));
        if self.is_segment_clear(from, to) {
            return Some(0);
        }
        if self.cast_rays(from).any(|corner| self.is_segment_clear(corner, to)) {
            return Some(1);
        }
        let is_joined =
            |first| self.cast_rays(to).any(|second| self.is_segment_clear(first, second));
        self.cast_rays(from).any(is_joined).then_some(2)
    }

    /// Breadth-first search in which an edge is a whole segment. Returns the least number of corners.
    fn search_pathfinding_bfs(&self, from: Cell, to: Cell) -> Option<usize> {
        let (from, to) = (Self::get_index(from), Self::get_index(to));
        let get_successors = |&(start, corner_count): &(usize, u8)| {
            let corners = (corner_count < 2).then(|| self.cast_rays(start)).into_iter().flatten();
            corners.map(move |corner| (corner, corner_count + 1))
        };
        let path = bfs(&(from, 0), get_successors, |&(end, _)| self.is_segment_clear(end, to));
        path.map(|points| points.len() - 1)
    }
}

/// Returns a function that answers the next batch of `queries` on each call.
fn cycle_batches<'a>(
    get_queries: impl Fn() -> &'a [[Cell; 2]] + 'a,
    count_corners: impl Fn(Cell, Cell) -> Option<usize> + 'a,
) -> impl FnMut() -> usize + 'a {
    let mut start = 0;
    move || {
        start = (start + BATCH_SIZE) % QUERY_COUNT;
        let batch = &get_queries()[start..start + BATCH_SIZE];
        batch.iter().filter_map(|&[from, to]| count_corners(from, to)).sum()
    }
}

fn bench_links(criterion: &mut Criterion) {
    for (edge, kind_count) in CUBES {
        let board = create_half_cleared_board(&Shape::Cube(edge), kind_count);
        let (array, queries) =
            (ArrayBoard::new(&board), LazyCell::new(|| generate_queries(&board)));
        let get_queries = || &queries[..];
        let link = |from, to| black_box(board.grid().link(from, to)).map(|path| path.corners());
        let rays = |from, to| array.search_rays(from, to);
        let bfs = |from, to| array.search_pathfinding_bfs(from, to);
        Comparison::new(format!("blocklink/link/{edge}-cube"), BATCH_SIZE)
            .with_thread_clock()
            .with_check(|| {
                for &[from, to] in &queries[..10 * BATCH_SIZE] {
                    assert_eq!([rays(from, to), bfs(from, to)], [link(from, to); 2], "{from} {to}");
                }
            })
            .with_entry("blocklink-core", cycle_batches(get_queries, link))
            .with_entry("array rays", cycle_batches(get_queries, rays))
            .with_entry("pathfinding bfs", cycle_batches(get_queries, bfs))
            .run(criterion);
    }
}

fn bench_boards(criterion: &mut Criterion) {
    let cubes = CUBES.map(|(edge, count)| (format!("{edge}-cube"), Shape::Cube(edge), count));
    let flat_shape = Shape::Flat { width: 32, height: 16, gravity: true };
    let flat_board = ("32x16 with gravity".to_owned(), flat_shape, 36);
    for (name, shape, kind_count) in cubes.into_iter().chain([flat_board]) {
        let board = LazyCell::new(|| create_half_cleared_board(&shape, kind_count));
        let mut seeds = 0..;
        bench_cpu_time(criterion, &format!("blocklink/deal/{name}"), || {
            seeds.next().map(|seed| create_deal(&shape, kind_count, seed))
        });
        bench_cpu_time(criterion, &format!("blocklink/hint/{name}"), || board.hint());
        bench_cpu_time(criterion, &format!("blocklink/all links/{name}"), || board.links().count());
    }
}

/// Plays a whole game by hints. Returns it with its actions.
fn play_game(options: &Options) -> (History<Game>, Vec<Action>) {
    let mut history = History::<Game>::deal(options, Seed(1)).unwrap();
    let mut actions = vec![Action::Start { relaxed: false, millis: 0 }];
    loop {
        history.act(Seat::First, &actions[actions.len() - 1], 0).unwrap();
        let Some(path) = history.state().state().board.hint() else { return (history, actions) };
        let [from, to] = path.ends();
        actions.push(Action::Link { from, to, millis: 0 });
    }
}

/// One iteration is one action or one undo, cycling through a whole game.
fn bench_history(criterion: &mut Criterion) {
    let options = Options { shape: Shape::Cube(16), kinds: 32, ..Options::default() };
    let game = LazyCell::new(|| play_game(&options));
    let mut stepped = LazyCell::new(|| game.0.clone());
    bench_cpu_time(criterion, "blocklink/step/16-cube", || {
        let (history, actions) = (LazyCell::force_mut(&mut stepped), &game.1);
        if history.cursor() == actions.len() {
            history.seek(0);
        }
        history.act(Seat::First, &actions[history.cursor()], 0).is_ok()
    });
    let mut undone = LazyCell::new(|| game.0.clone());
    bench_cpu_time(criterion, "blocklink/undo/16-cube", || {
        let history = LazyCell::force_mut(&mut undone);
        if history.undo().is_none() {
            history.seek(usize::MAX);
        }
    });
}

parlour_benches::main!(bench_links, bench_boards, bench_history);
