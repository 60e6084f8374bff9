use blocklink_core::{Cell, SetupError, Shape};

fn create_layers(layers: &[&[&str]]) -> Shape {
    Shape::Layers(layers.iter().map(|rows| rows.iter().map(|&row| row.into()).collect()).collect())
}

#[test]
fn shapes_have_their_number_of_blocks() {
    for (shape, blocks) in [
        (Shape::Cube(4), 64),
        (Shape::Cube(5), 125 - 1),
        (Shape::Cube(16), 4096),
        (Shape::Box(8, 6, 1), 48),
        (Shape::HollowCube(6), 216 - 64),
        (Shape::Pyramid(8), 64 + 36 + 16 + 4),
        (Shape::Pyramid(5), 25 + 9 + 1 - 1),
        (Shape::Ball(4), 64 - 8 - 24),
    ] {
        assert_eq!(shape.grid().unwrap().blocks().count(), blocks, "{shape:?}");
    }
}

#[test]
fn an_odd_cube_leaves_its_centre_empty() {
    for edge in [3, 5, 7, 15] {
        let middle = edge as i8 / 2;
        assert!(!Shape::Cube(edge).grid().unwrap().has_block(Cell::new(middle, middle, middle)));
    }
}

#[test]
fn layers_map_to_y_and_rows_to_z() {
    let grid = create_layers(&[&["# #", ".#   "], &["#"]]).grid().unwrap();
    assert_eq!(grid.size(), [3, 2, 2]);
    let blocks: Vec<_> = grid.blocks().map(Cell::to_array).collect();
    assert_eq!(blocks, [[0, 0, 0], [0, 1, 0], [1, 0, 1], [2, 0, 0]]);
}

#[test]
fn an_invalid_shape_returns_its_error() {
    for (shape, error) in [
        (Shape::Cube(0), SetupError::Edge(0)),
        (Shape::Cube(1), SetupError::NoBlocks),
        (Shape::Cube(17), SetupError::Edge(17)),
        (Shape::Ball(u32::MAX), SetupError::Edge(u32::MAX as usize)),
        (Shape::Box(4, 260, 4), SetupError::Edge(260)),
        (create_layers(&[]), SetupError::NoBlocks),
        (create_layers(&[&["..."]]), SetupError::NoBlocks),
        (create_layers(&[&["###"]]), SetupError::OddBlocks(3)),
        (create_layers(&[&["##################"]]), SetupError::Edge(18)),
        (
            create_layers(&[&["##"], &["..", "#é"]]),
            SetupError::Character { layer: 2, row: 2, character: 'é' },
        ),
    ] {
        assert_eq!(shape.grid(), Err(error), "{shape:?}");
    }
}
