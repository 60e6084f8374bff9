//! The level that is being edited, and its conversion to options and to a level file.

use std::collections::BTreeSet;

use blocklink_core::{Cell, Game, Grid, MAX_EDGE, Options, Seed, SetupError, Shape};
use serde::{Deserialize, Serialize};

const DEFAULT_NAME: &str = "My Level";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LevelDraft {
    pub(super) name: String,
    /// The number of cells along x, y and z.
    pub(super) size: [u8; 3],
    /// Blocks outside `size` are not part of the level, and return if it grows again.
    blocks: BTreeSet<Cell>,
    /// Its `shape` is not used.
    pub(super) options: Options,
}

impl LevelDraft {
    /// Copies a level. A flat one, whose shape cannot be drawn, gives the default level's shape.
    pub(super) fn from_options(options: &Options) -> Self {
        let grid = options.shape.grid().ok().filter(|grid| !grid.geometry().is_flat());
        let options = if grid.is_some() { options.clone() } else { Options::default() };
        let grid = options.shape.grid().expect("the default shape is invalid");
        Self {
            name: DEFAULT_NAME.into(),
            size: grid.size(),
            blocks: grid.blocks().collect(),
            options: Options { shape: Options::default().shape, ..options },
        }
    }

    /// Clamps the size, which a stored draft need not respect.
    pub(super) fn normalize(&mut self) {
        self.size = self.size.map(|edge| edge.clamp(1, MAX_EDGE));
    }

    pub(super) fn has_block(&self, cell: Cell) -> bool {
        self.blocks.contains(&cell)
    }

    pub(super) fn set_block(&mut self, cell: Cell, is_present: bool) {
        _ = if is_present { self.blocks.insert(cell) } else { self.blocks.remove(&cell) };
    }

    pub(super) fn iter_layer_cells(&self, y: i8) -> impl Iterator<Item = Cell> + use<> {
        let [width, _, depth] = self.size.map(u8::cast_signed);
        (0..depth).flat_map(move |z| (0..width).map(move |x| Cell::new(x, y, z)))
    }

    /// Sets each cell of the layer `y` to what `is_present` returns for it.
    pub(super) fn set_layer(&mut self, y: i8, is_present: impl Fn(&Self, Cell) -> bool) {
        for cell in self.iter_layer_cells(y) {
            self.set_block(cell, is_present(self, cell));
        }
    }

    pub(super) fn to_grid(&self) -> Grid {
        let is_inside = |cell: &Cell| {
            (0..3).all(|axis| cell.to_array()[axis].cast_unsigned() < self.size[axis])
        };
        Grid::new(self.size, self.blocks.iter().copied().filter(is_inside))
            .expect("the draft's size is not normalized")
    }

    /// Returns the level's options, with the shape cropped to its blocks.
    ///
    /// # Errors
    /// If they do not deal a game.
    pub(super) fn to_options(&self) -> Result<Options, SetupError> {
        let grid = self.to_grid();
        let [xs, ys, zs] = [0, 1, 2].map(|axis| {
            let coordinates = || grid.blocks().map(move |cell| cell.to_array()[axis]);
            coordinates().min().unwrap_or(0)..=coordinates().max().unwrap_or(0)
        });
        let format_row = |y, z| {
            xs.clone().map(|x| if grid.has_block(Cell::new(x, y, z)) { '#' } else { '.' }).collect()
        };
        let layers = ys.map(|y| zs.clone().map(|z| format_row(y, z)).collect()).collect();
        let options = Options { shape: Shape::Layers(layers), ..self.options.clone() };
        Game::new(&options, &mut Seed(0).rng())?;
        Ok(options)
    }

    /// Returns the stem of the level's file. Its prefix keeps it from replacing a built-in level.
    pub(super) fn to_file_id(&self) -> String {
        let name = self.name.to_lowercase();
        let words = name.split(|character: char| !character.is_alphanumeric());
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        ["my"]
            .iter()
            .chain(words.strip_prefix(&["my"]).unwrap_or(&words))
            .copied()
            .collect::<Vec<_>>()
            .join("-")
    }
}

/// Returns the contents of a level file, with one line for each layer.
pub(super) fn format_level_file(name: &str, options: &Options) -> String {
    #[derive(Serialize)]
    struct LevelFile<'a> {
        name: &'a str,
        options: &'a Options,
    }
    let config = ron::ser::PrettyConfig::default().depth_limit(3).new_line("\n");
    ron::ser::to_string_pretty(&LevelFile { name, options }, config)
        .expect("options failed to serialize")
        + "\n"
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use parlour_storage::parse_preset;

    use super::*;

    fn create_draft(shape: Shape) -> LevelDraft {
        LevelDraft::from_options(&Options { shape, seconds: Some(210), ..Options::default() })
    }

    #[test]
    fn a_saved_level_parses_to_the_same_blocks_and_rules() {
        for shape in [Shape::Pyramid(7), Shape::Ball(16), Shape::Box(9, 2, 1)] {
            let options = create_draft(shape.clone()).to_options().unwrap();
            let text = format_level_file("A \"quoted\" é", &options);
            let preset = parse_preset::<Game>(Path::new("my.ron"), text.as_bytes()).unwrap();
            assert_eq!(preset.name, "A \"quoted\" é");
            assert_eq!(
                (preset.options.shape.grid(), preset.options.seconds),
                (shape.grid(), Some(210))
            );
        }
    }

    #[test]
    fn shrinking_hides_blocks_without_losing_them_and_empty_margins_are_cropped() {
        let mut draft = create_draft(Shape::Cube(4));
        let get_size =
            |draft: &LevelDraft| draft.to_options().unwrap().shape.grid().unwrap().size();
        draft.size = [2, 4, 4];
        assert_eq!(get_size(&draft), [2, 4, 4]);
        draft.size = [9, 9, 9];
        draft.set_layer(0, |_, _| false);
        assert_eq!(get_size(&draft), [4, 3, 4]);
    }

    #[test]
    fn invalid_drafts_return_their_errors() {
        let mut draft = create_draft(Shape::Box(4, 1, 4));
        draft.set_block(Cell::default(), false);
        assert_eq!(draft.to_options(), Err(SetupError::OddBlocks(15)));
        draft.set_layer(0, |_, _| false);
        assert_eq!(draft.to_options(), Err(SetupError::NoBlocks));
    }

    #[test]
    fn a_file_id_has_no_path_syntax_and_is_never_built_in() {
        let get_id = |name: &str| {
            LevelDraft { name: name.into(), ..create_draft(Shape::Cube(4)) }.to_file_id()
        };
        let ids = ["My Level", "Pyramid", "../Été: 2", " "].map(get_id);
        assert_eq!(ids, ["my-level", "my-pyramid", "my-été-2", "my"]);
    }
}
