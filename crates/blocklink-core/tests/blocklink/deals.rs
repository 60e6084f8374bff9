use blocklink_core::{
    Action, Cell, Deal, Game, History, Kind, Options, Seat, Seed, SetupError, Shape,
};
use rand::RngExt;

use crate::reference::ReferenceGrid;

pub fn assert_solves(Deal { mut board, solution }: Deal) {
    for [from, to] in solution {
        board.take(from, to).unwrap();
    }
    assert_eq!(board.blocks().count(), 0);
}

#[test]
fn the_reference_search_accepts_a_solution() {
    let Deal { board, solution } = Deal::new(&Shape::Cube(6), 20, &mut Seed(3).rng()).unwrap();
    let mut reference = ReferenceGrid {
        is_flat: false,
        size: [6; 3],
        blocks: board.blocks().map(|b| b.0.into()).collect(),
    };
    for [from, to] in solution {
        assert_eq!(board.kind(from), board.kind(to));
        assert!(reference.find_best_cost(from.into(), to.into()).is_some());
        assert!(
            reference.blocks.remove(&from.to_array()) && reference.blocks.remove(&to.to_array())
        );
    }
    assert!(reference.blocks.is_empty());
}

#[test]
fn any_shape_is_dealt_and_reshuffled_to_be_solvable() {
    for seed in 0..400 {
        let mut rng = Seed(seed).rng();
        let [width, height, depth] = [(); 3].map(|()| rng.random_range(1..=8));
        let density = rng.random_range(0.05..1.0);
        let mut row =
            || (0..width).map(|_| if rng.random_bool(density) { '#' } else { '.' }).collect();
        let shape =
            Shape::Layers((0..height).map(|_| (0..depth).map(|_| row()).collect()).collect());
        let Ok(grid) = shape.grid() else { continue };
        let kinds = rng.random_range(1..=grid.blocks().count() as u16 / 2);

        let deal = Deal::new(&shape, kinds, &mut rng).unwrap();
        let reshuffled = Deal::reshuffle(&deal.board, &mut rng);
        assert_eq!((deal.board.grid(), reshuffled.board.grid()), (&grid, &grid));
        let min_count = deal.board.pairs() / usize::from(kinds) * 2;
        for kind in (0..kinds).map(Kind) {
            assert!([min_count, min_count + 2].contains(&deal.board.count(kind)));
            assert_eq!(reshuffled.board.count(kind), deal.board.count(kind));
        }
        assert_solves(deal);
        assert_solves(reshuffled);
    }
}

#[test]
fn the_largest_cube_is_solvable_with_any_number_of_kinds() {
    for kinds in [1, 32, 2048] {
        assert_solves(Deal::new(&Shape::Cube(16), kinds, &mut Seed(1).rng()).unwrap());
    }
}

#[test]
fn paired_blocks_are_rarely_adjacent() {
    for (edge, kinds) in [(4, 7), (5, 12), (8, 24)] {
        let (mut pairs, mut adjacent, mut neighbour_count, mut equal_neighbour_count) =
            (0, 0, 0, 0);
        for seed in 0..50 {
            let Deal { board, solution } =
                Deal::new(&Shape::Cube(edge), kinds, &mut Seed(seed).rng()).unwrap();
            pairs += solution.len();
            adjacent += solution.iter().filter(|[from, to]| from.distance(*to) == 1).count();
            for (Cell { x, y, z }, kind) in board.blocks() {
                for next in [[x + 1, y, z], [x, y + 1, z], [x, y, z + 1]] {
                    neighbour_count += usize::from(board.kind(next.into()).is_some());
                    equal_neighbour_count += usize::from(board.kind(next.into()) == Some(kind));
                }
            }
        }
        assert!(adjacent * 50 < pairs, "{adjacent} of {pairs} pairs are adjacent");
        assert!(
            equal_neighbour_count * usize::from(kinds) < neighbour_count,
            "equal kinds are adjacent more often than in a random deal"
        );
    }
}

#[test]
fn the_kinds_must_fit_the_pairs() {
    for kinds in [0, 5, u16::MAX] {
        let deal = Deal::new(&Shape::Cube(2), kinds, &mut Seed(0).rng());
        assert_eq!(deal, Err(SetupError::Kinds { kinds, pairs: 4 }));
    }
}

/// Game codes depend on this: it must never change.
#[test]
fn a_seed_keeps_its_deal() {
    let deal = Deal::new(&Shape::Cube(3), 5, &mut Seed(2024).rng()).unwrap();
    let kinds: String = deal.board.blocks().map(|(_, kind)| kind.0.to_string()).collect();
    assert_eq!(kinds, "31420304002033211402112412");
}

/// Hashes the deals, reshuffles and penalty pairs of whole games. The expected values were
/// recorded with release 0.1.0, whose game codes must keep giving the same games.
#[test]
fn seeds_give_the_same_games_as_in_the_first_release() {
    let levels = [(Shape::Cube(4), 32), (Shape::Box(8, 8, 1), 16), (Shape::Pyramid(8), 20)];
    let hashes = levels.map(|(shape, kinds)| {
        let options = Options { shape, kinds, penalty: true, ..Options::default() };
        let mut hash = 0_u64;
        for seed in 0..20 {
            let mut history = History::<Game>::deal(&options, Seed(seed)).unwrap();
            history.act(Seat::First, &Action::Start { relaxed: false, millis: 0 }, 0).unwrap();
            loop {
                let board = &history.state().state().board;
                let Some(path) = board.links().next() else { break };
                for (Cell { x, y, z }, kind) in board.blocks() {
                    let values = [x as u64, y as u64, z as u64, kind.0.into()];
                    hash = values.iter().fold(hash, |hash, value| hash.wrapping_mul(41) ^ value);
                }
                let [from, mut to] = path.ends();
                if history.cursor().is_multiple_of(7) {
                    to = board.grid().blocks().filter(|&cell| cell != from).last().unwrap();
                }
                history.act(Seat::First, &Action::Link { from, to, millis: 0 }, 0).unwrap();
            }
        }
        hash
    });
    assert_eq!(hashes, [2159366332789359667, 1835136232242210852, 5896390867926438272]);
}
