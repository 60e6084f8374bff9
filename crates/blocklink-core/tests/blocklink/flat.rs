use blocklink_core::{
    Board, Cell, Deal, Game, Geometry, Grid, Kind, LinkError, Options, PICTURE_COUNT, Path, Seed,
    SetupError, Shape,
};
use rand::{RngExt, seq::IndexedRandom};

use crate::{deals::assert_solves, reference::ReferenceGrid};

fn create_cell(x: i8, y: i8) -> Cell {
    Cell::new(x, y, 0)
}

/// `rows` has a letter for each block, with the top row first.
fn create_board(geometry: Geometry, rows: &[&str]) -> Result<Board, SetupError> {
    let mut blocks = Vec::new();
    for (y, row) in (0..).zip(rows.iter().rev()) {
        for (x, letter) in (0..).zip(row.bytes()).filter(|&(_, letter)| letter != b'.') {
            blocks.push((create_cell(x, y), Kind((letter - b'a').into())));
        }
    }
    Board::with_geometry(geometry, [rows[0].len() as u8, rows.len() as u8, 1], &blocks)
}

#[test]
fn enclosed_blocks_link_over_the_top_only_in_a_spatial_grid() {
    let rows = ["bbbbbb", "baccab", "bbbbbb"];
    let (from, to) = (create_cell(1, 1), create_cell(4, 1));
    let path = create_board(Geometry::Spatial, &rows).unwrap().link(from, to).unwrap();
    let flat = create_board(Geometry::Flat, &rows).unwrap();
    assert_eq!(flat.link(from, to), Err(LinkError::NoPath));
    assert!(!flat.grid().is_path_clear(&path));
    let far_path = Path::try_from(vec![Cell::new(31, 0, 0), Cell::new(31, 0, 1)]).unwrap();
    let wide = Shape::Flat { width: 32, height: 16, gravity: false }.grid().unwrap();
    assert!(!wide.is_path_clear(&far_path));
}

#[test]
fn flat_links_agree_with_the_reference_at_every_size() {
    let mut rng = Seed(1).rng();
    for (width, height) in (1..=32).flat_map(|width| [1, 2, 7, 16].map(|height| (width, height))) {
        let density = rng.random_range(0.1..0.9);
        let cells = (0..width).flat_map(|x| (0..height).map(move |y| create_cell(x, y)));
        let blocks: Vec<Cell> = cells.filter(|_| rng.random_bool(density)).collect();
        let size = [width as u8, height as u8, 1];
        let grid = Grid::with_geometry(Geometry::Flat, size, blocks.iter().copied()).unwrap();
        assert_eq!(grid.blocks().collect::<Vec<_>>(), blocks);
        let points = blocks.iter().map(|cell| cell.to_array()).collect();
        let reference = ReferenceGrid { size, is_flat: true, blocks: points };
        for _ in 0..30 {
            let Some([from, to]) = blocks.sample_array(&mut rng) else { break };
            let path = grid.link(from, to);
            let cost = path.map(|path| (path.corners(), path.length()));
            assert_eq!(
                cost,
                reference.find_best_cost(from.into(), to.into()),
                "{from} {to} {grid:?}"
            );
            assert!(path.is_none_or(|path| grid.is_path_clear(&path)));
        }
    }
}

#[test]
fn blocks_fall_into_the_cells_of_a_removed_pair() {
    let create = |rows| create_board(Geometry::FlatWithGravity, rows).unwrap();
    let mut board = create(&["cd", "ab", "dc", "ab"]);
    board.take(create_cell(0, 0), create_cell(0, 2)).unwrap();
    assert_eq!(board, create(&[".d", ".b", "cc", "db"]));
    board.take(create_cell(0, 1), create_cell(1, 1)).unwrap();
    assert_eq!(board, create(&["..", ".d", ".b", "db"]));
    assert_eq!(ron::from_str::<Board>(&ron::to_string(&board).unwrap()).unwrap(), board);
}

/// The solution is replayed on plain column lists with the reference search.
#[test]
fn deals_with_gravity_are_solvable_by_the_reference() {
    for (seed, (width, height)) in (0..).zip([(18, 8), (32, 16), (1, 16), (32, 1), (7, 4)]) {
        let shape = Shape::Flat { width, height, gravity: true };
        let kind_count = PICTURE_COUNT.min((width * height / 2) as u16);
        let Deal { board, solution } =
            Deal::new(&shape, kind_count, &mut Seed(seed).rng()).unwrap();
        let mut columns = vec![Vec::new(); width as usize];
        board.blocks().for_each(|(cell, kind)| columns[cell.x as usize].push(kind));
        for mut pair in solution {
            let points = (0..)
                .zip(&columns)
                .flat_map(|(x, column)| (0..column.len() as i8).map(move |y| [x, y, 0]));
            let size = board.grid().size();
            let reference = ReferenceGrid { size, is_flat: true, blocks: points.collect() };
            assert!(reference.find_best_cost(pair[0].into(), pair[1].into()).is_some());
            pair.sort_by_key(|cell| -cell.y);
            let [first, second] = pair.map(|cell| columns[cell.x as usize].remove(cell.y as usize));
            assert_eq!(first, second);
        }
        assert!(columns.iter().all(Vec::is_empty));
    }
}

#[test]
fn flat_deals_and_reshuffles_are_solvable() {
    for seed in 0..300 {
        let mut rng = Seed(seed).rng();
        let (width, height) = (2 * rng.random_range(1..=16), rng.random_range(1..=16));
        let shape = Shape::Flat { width, height, gravity: seed % 2 == 0 };
        let kind_count = rng.random_range(1..=width * height / 2) as u16;
        let deal = Deal::new(&shape, kind_count, &mut rng).unwrap();
        let mut board = deal.board.clone();
        for &[from, to] in &deal.solution[..deal.solution.len() / 2] {
            board.take(from, to).unwrap();
        }
        assert_solves(Deal::reshuffle(&board, &mut rng));
        assert_solves(deal);
    }
}

#[test]
fn the_standard_board_has_four_blocks_of_each_of_36_pictures() {
    let options: Options = ron::from_str("(shape: Flat(width: 18, height: 8), kinds: 36)").unwrap();
    let game = Game::new(&options, &mut Seed(1).rng()).unwrap();
    assert!((0..36).all(|kind| game.state().board.count(Kind(kind)) == 4));
    assert!(ron::to_string(&game).unwrap().contains("geometry:Flat"));
}

#[test]
fn invalid_flat_boards_return_their_errors() {
    let get_error =
        |width, height| Shape::Flat { width, height, gravity: false }.grid().unwrap_err();
    assert_eq!(
        get_error(33, 8).to_string(),
        "a flat board must have 1 to 32 columns, 1 to 16 rows and depth 1, not 33x8x1"
    );
    assert_eq!(get_error(4, 17), SetupError::FlatSize([4, 17, 1]));
    assert_eq!(get_error(5, 3), SetupError::OddBlocks(15));
    assert_eq!(
        create_board(Geometry::FlatWithGravity, &["a.", ".a"]),
        Err(SetupError::Unsupported(create_cell(0, 1)))
    );
}
