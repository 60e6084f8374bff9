use std::collections::{HashMap, VecDeque};

use lines_core::{Board, BoardError, Cell, Colour, Seed};
use rand::{RngExt, seq::IndexedRandom};

/// The steps from `from` to every cell that it reaches, by a plain breadth-first search.
fn compute_distances(board: &Board, from: Cell) -> HashMap<Cell, usize> {
    let mut distances = HashMap::from([(from, 0)]);
    let mut queue = VecDeque::from([from]);
    while let Some(cell @ Cell { x, y }) = queue.pop_front() {
        let around = [(x + 1, y), (x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1))];
        for next in around.map(Cell::from) {
            if board.is_free(next) && !distances.contains_key(&next) {
                distances.insert(next, distances[&cell] + 1);
                queue.push_back(next);
            }
        }
    }
    distances
}

fn assert_agrees_with_search(board: &Board, from: Cell) {
    let distances = compute_distances(board, from);
    let reachable = board.reachable(from);
    assert_eq!(reachable.len(), distances.len() - 1, "{board:?} from {from}");
    for to in board.cells() {
        let expected = distances.get(&to).filter(|_| board.is_free(to));
        let path = board.path(from, to);
        assert_eq!(path.as_ref().map(|path| path.len() - 1), expected.copied(), "{board:?}");
        assert_eq!(reachable.contains(to), expected.is_some() && to != from);
        if let Some(path) = path {
            assert_eq!((path[0], path[path.len() - 1]), (from, to));
            assert!(
                path.windows(2).all(|s| s[0].manhattan_distance(s[1]) == 1 && board.is_free(s[1]))
            );
        }
    }
}

#[test]
fn paths_agree_with_a_plain_search_on_every_size() {
    let mut rng = Seed(7).rng();
    for (width, height) in (1..=20).flat_map(|width| (1..=20).map(move |height| (width, height))) {
        for fill in [0.0, 0.2, 0.3, 0.4, 0.6] {
            let mut board = Board::new(width, height).unwrap();
            let cells: Vec<Cell> = board.cells().collect();
            for &cell in &cells {
                board.set(cell, rng.random_bool(fill).then_some(Colour(0)));
            }
            assert_agrees_with_search(&board, *cells.choose(&mut rng).unwrap());
        }
    }
}

#[test]
fn a_path_can_wind_through_the_whole_of_the_largest_board() {
    let mut board = Board::new(20, 20).unwrap();
    for cell in board.cells().filter(|cell| cell.y % 2 == 1) {
        let gap = if cell.y % 4 == 1 { 19 } else { 0 };
        board.set(cell, (cell.x != gap).then_some(Colour(0)));
    }
    assert_eq!(board.path(Cell::new(0, 0), Cell::new(0, 19)).unwrap().len(), 210);
    assert_agrees_with_search(&board, Cell::new(0, 0));
}

#[test]
fn cells_off_the_board_have_no_paths() {
    let mut board: Board = "a.. ... ...".parse().unwrap();
    for outside in [(3, 0), (0, 3), (20, 20), (255, 255)].map(Cell::from) {
        assert_eq!(board.path(Cell::new(0, 0), outside), None);
        assert_eq!(board.path(outside, Cell::new(1, 1)), None);
        assert!(board.reachable(outside).is_empty());
        assert!(!board.reachable(Cell::new(0, 0)).contains(outside));
        board.set(outside, Some(Colour(1)));
        assert_eq!((board.get(outside), board.ball_count()), (None, 1));
    }
}

#[test]
fn parsing_ignores_case_and_line_endings() {
    let board: Board = "\r\nA.b\r\n..C\r\n".parse().unwrap();
    assert_eq!(board.to_string(), "a.b\n..c\n");
    assert_eq!("a. a".parse::<Board>(), Err(BoardError::Ragged(1)));
    assert_eq!("a#".parse::<Board>(), Err(BoardError::Character('#')));
    assert_eq!("".parse::<Board>(), Err(BoardError::Size { width: 0, height: 0 }));
    assert_eq!(".".repeat(21).parse::<Board>(), Err(BoardError::Size { width: 21, height: 1 }));
}
