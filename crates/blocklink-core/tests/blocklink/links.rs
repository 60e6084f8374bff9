use blocklink_core::{Board, Cell, Deal, Grid, Kind, LinkError, Path, Seed, SetupError, Shape};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use rand::{RngExt, seq::IndexedRandom};

use crate::reference::{Point, ReferenceGrid};

fn generate_reference(size: [u8; 3], density: f64, seed: Seed) -> ReferenceGrid {
    let mut rng = seed.rng();
    let [width, height, depth] = size.map(u8::cast_signed);
    let points =
        (0..width).flat_map(|x| (0..height).flat_map(move |y| (0..depth).map(move |z| [x, y, z])));
    ReferenceGrid {
        is_flat: false,
        size,
        blocks: points.filter(|_| rng.random_bool(density)).collect(),
    }
}

fn assert_agrees_with_reference(size: [u8; 3], density: f64, seed: Seed) {
    let reference = generate_reference(size, density, seed);
    let grid = Grid::new(size, reference.blocks.iter().map(|&point| point.into())).unwrap();
    let blocks: Vec<Cell> = grid.blocks().collect();
    assert_eq!(blocks.len(), reference.blocks.len());
    let mut rng = seed.child(0).rng();
    for shared_axes in (0..3).cycle().take(12) {
        let Some(&from) = blocks.choose(&mut rng) else { return };
        // Two random blocks are seldom on one line or plane.
        let shares = |to: &Cell| (0..3).filter(|&a| from.to_array()[a] == to.to_array()[a]).count();
        let partners: Vec<Cell> =
            blocks.iter().copied().filter(|to| shares(to) == shared_axes).collect();
        let Some(&to) = partners.choose(&mut rng) else { continue };

        let found = grid.link(from, to);
        let cost = found.map(|path| (path.corners(), path.length()));
        assert_eq!(
            cost,
            reference.find_best_cost(from.into(), to.into()),
            "{from} to {to} in {grid:?}"
        );
        if let Some(path) = found {
            let points: Vec<Point> = path.points().iter().map(|&cell| cell.into()).collect();
            assert_eq!(path.ends(), [from, to]);
            assert!(
                reference.is_path_clear(&points) && grid.is_path_clear(&path),
                "{path:?} in {grid:?}"
            );
        }
    }
}

fn create_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(create_config(1500))]
    #[test]
    fn link_agrees_with_the_reference(size in [1..=7u8, 1..=7, 1..=7], density in 0.1..1.0, seed: u64) {
        assert_agrees_with_reference(size, density, Seed(seed));
    }
}

proptest! {
    #![proptest_config(create_config(60))]
    #[test]
    fn link_agrees_with_the_reference_at_the_size_limit(density in 0.02..0.6, seed: u64) {
        assert_agrees_with_reference([16; 3], density, Seed(seed));
    }
}

#[test]
fn all_links_agree_with_the_reference() {
    for seed in 0..10 {
        let Deal { mut board, solution } =
            Deal::new(&Shape::Cube(5), 9, &mut Seed(seed).rng()).unwrap();
        for &[from, to] in &solution[..seed as usize * 6] {
            board.take(from, to).unwrap();
        }
        let blocks: Vec<_> = board.blocks().collect();
        let reference = ReferenceGrid {
            is_flat: false,
            size: [5; 3],
            blocks: blocks.iter().map(|b| b.0.into()).collect(),
        };
        let mut expected = Vec::new();
        for (index, &(from, kind)) in blocks.iter().enumerate() {
            for &(to, other) in &blocks[index + 1..] {
                if kind == other && reference.find_best_cost(from.into(), to.into()).is_some() {
                    expected.push([from, to]);
                }
            }
        }
        let mut found: Vec<_> = board.links().map(|path| path.ends()).collect();
        found.sort();
        assert_eq!(found, expected);
        assert!(expected.contains(&board.hint().unwrap().ends()));
    }
}

#[test]
fn a_full_cube_links_along_the_rows_of_a_face_but_not_across_it() {
    let grid = Shape::Cube(5).grid().unwrap();
    let over_the_top = grid.link(Cell::new(1, 4, 2), Cell::new(3, 4, 2)).unwrap();
    let points = [[1, 4, 2], [1, 5, 2], [3, 5, 2], [3, 4, 2]].map(Cell::from);
    assert_eq!(over_the_top.points(), points);
    assert_eq!(grid.link(Cell::new(1, 4, 1), Cell::new(3, 4, 2)), None);
}

#[test]
fn cells_far_outside_have_no_link() {
    let grid = Grid::new([2; 3], []).unwrap();
    for far in [[-1, 0, 0], [2, 0, 0], [127, 127, 127], [-128, 0, -128]].map(Cell::from) {
        assert_eq!(grid.link(Cell::default(), far), None);
        assert_eq!(grid.link(far, Cell::default()), None);
    }
    let wide = [[0, 0, 0], [0, -2, 0], [1, -2, 0], [1, 0, 0]].map(Cell::from);
    assert!(!grid.is_path_clear(&Path::try_from(wide.to_vec()).unwrap()));
}

#[test]
fn points_that_do_not_turn_at_right_angles_are_rejected() {
    let invalid: [&[Point]; 5] = [
        &[[0, 0, 0]],
        &[[0, 0, 0], [0, 0, 0]],
        &[[0, 0, 0], [1, 1, 0]],
        &[[0, 0, 0], [2, 0, 0], [1, 0, 0]],
        &[[0, 0, 0], [1, 0, 0], [1, 1, 0], [2, 1, 0], [2, 2, 0]],
    ];
    for points in invalid {
        assert!(Path::try_from(points.iter().map(|&p| Cell::from(p)).collect::<Vec<_>>()).is_err());
    }
}

#[test]
fn an_invalid_link_returns_its_error_and_changes_nothing() {
    let [a, b, c, d] = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]].map(Cell::from);
    let crossed = [(a, Kind(0)), (b, Kind(1)), (c, Kind(1)), (d, Kind(0))];
    let mut board = Board::new([2, 2, 2], &crossed).unwrap();
    let gap = Cell::new(0, 0, 1);
    assert_eq!(board.take(a, b), Err(LinkError::DifferentKinds));
    assert_eq!(board.take(a, d), Err(LinkError::NoPath));
    assert_eq!(board.take(a, a), Err(LinkError::SameBlock));
    assert_eq!(board.take(a, gap), Err(LinkError::NoBlock(gap)));
    assert!(board.is_stuck() && board.pairs() == 2);

    assert_eq!(Board::new([2, 2, 1], &crossed[..3]), Err(SetupError::OddKind(Kind(0))));
    assert_eq!(Board::new([2, 1, 1], &crossed), Err(SetupError::Outside(c)));
    assert_eq!(Board::new([2, 1, 1], &[crossed[0]; 2]), Err(SetupError::Repeated(a)));
}

#[test]
fn an_enclosed_pair_has_a_link_but_is_not_visible() {
    let enclosed = [Cell::new(1, 1, 1), Cell::new(2, 1, 1)];
    let grid = Shape::Box(4, 3, 3).grid().unwrap();
    let shell: Vec<Cell> = grid.blocks().filter(|cell| !enclosed.contains(cell)).collect();
    // Opposite blocks of the shell match, and no path joins those.
    let kind = |index: usize| Kind(index.min(shell.len() - 1 - index) as u16);
    let mut blocks: Vec<_> = shell.iter().enumerate().map(|(i, &cell)| (cell, kind(i))).collect();
    blocks.extend(enclosed.map(|cell| (cell, Kind(99))));
    let board = Board::new([4, 3, 3], &blocks).unwrap();
    assert_eq!(board.visible_links().count(), 0);
    assert_eq!(board.hint().map(|path| path.ends()), Some(enclosed));
    assert!(!board.is_stuck());
}
