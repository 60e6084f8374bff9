use anyhow::ensure;
use blocklink_core::{Cell, Deal, Geometry, Grid, LinkError, Path, Shape};
use serde::{Deserialize, Serialize};

use crate::run::{Deals, answer_queries};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Find the path with the fewest corners between two blocks (a query)
    ///
    /// In: `size` as [x, y, z], `blocks` (the occupied cells), `from`, `to`, and optionally
    /// `flat`, which keeps the path in the plane. Out: `path`, the start, each corner and the end,
    /// or null.
    Link,
    /// Deal cubes or flat boards that can be cleared
    ///
    /// Out: `size`, `blocks` as [x, y, z, kind], and `solution`, pairs of cells in order.
    Deal {
        /// Cells along each edge, 2 to 16
        #[arg(long, required_unless_present = "flat", conflicts_with = "flat")]
        edge: Option<u32>,
        /// A Shisen-Sho board of up to 32x16 cells, in place of a cube
        #[arg(long, num_args = 2, value_names = ["WIDTH", "HEIGHT"], action = clap::ArgAction::Set)]
        flat: Vec<u32>,
        /// Blocks on the flat board fall; the solution gives the cells that they have fallen to
        #[arg(long, requires = "flat", conflicts_with = "edge")]
        gravity: bool,
        /// The number of different pictures, at most one for each pair
        #[arg(long)]
        kinds: u16,
        #[command(flatten)]
        deals: Deals,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Command::Link => answer_queries(find_link),
            Command::Deal { edge, flat, gravity, kinds, deals } => {
                let shape = match edge {
                    Some(edge) => Shape::Cube(edge),
                    None => Shape::Flat { width: flat[0], height: flat[1], gravity },
                };
                deals.print(|seed| Ok(DealOutput::from(Deal::new(&shape, kinds, &mut seed.rng())?)))
            }
        }
    }
}

#[derive(Deserialize)]
struct LinkQuery {
    size: [u8; 3],
    blocks: Vec<Cell>,
    from: Cell,
    to: Cell,
    #[serde(default)]
    flat: bool,
}

#[derive(Serialize)]
struct LinkAnswer {
    path: Option<Path>,
}

fn find_link(LinkQuery { size, blocks, from, to, flat }: LinkQuery) -> anyhow::Result<LinkAnswer> {
    let geometry = if flat { Geometry::Flat } else { Geometry::Spatial };
    let grid = Grid::with_geometry(geometry, size, blocks)?;
    for end in [from, to] {
        ensure!(grid.has_block(end), LinkError::NoBlock(end));
    }
    ensure!(from != to, LinkError::SameBlock);
    Ok(LinkAnswer { path: grid.link(from, to) })
}

#[derive(Serialize)]
struct DealOutput {
    size: [u8; 3],
    blocks: Vec<(i8, i8, i8, u16)>,
    solution: Vec<[Cell; 2]>,
}

impl From<Deal> for DealOutput {
    fn from(Deal { board, solution }: Deal) -> Self {
        let blocks = board.blocks().map(|(Cell { x, y, z }, kind)| (x, y, z, kind.0)).collect();
        Self { size: board.grid().size(), blocks, solution }
    }
}

#[cfg(test)]
mod tests {
    use game_core::Seed;
    use serde_json::{Value, json};

    use super::*;

    fn answer_query(blocks: Value, to: Value) -> anyhow::Result<Value> {
        let query = json!({"size": [2, 2, 1], "blocks": blocks, "from": [0, 0, 0], "to": to});
        Ok(json!(find_link(serde_json::from_value(query)?)?))
    }

    #[test]
    fn a_link_is_its_corners_or_null() {
        let three_blocks = json!([[0, 0, 0], [1, 0, 0], [1, 1, 0]]);
        let path = json!({"path": [[0, 0, 0], [0, 1, 0], [1, 1, 0]]});
        assert_eq!(answer_query(three_blocks.clone(), json!([1, 1, 0])).unwrap(), path);
        let four_blocks = json!([[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]);
        assert_eq!(answer_query(four_blocks, json!([1, 1, 0])).unwrap(), json!({"path": null}));
        let error = answer_query(three_blocks, json!([0, 1, 0])).unwrap_err();
        assert_eq!(error.to_string(), "there is no block at [0, 1, 0]");
    }

    #[test]
    fn a_flat_link_stays_in_the_plane() {
        let blocks: Vec<_> = (0..5).flat_map(|x| (0..3).map(move |y| [x, y, 0])).collect();
        let has_path = |flat: bool| {
            let query = json!({
                "size": [5, 3, 1], "blocks": blocks, "from": [1, 1, 0], "to": [3, 1, 0], "flat": flat
            });
            find_link(serde_json::from_value(query).unwrap()).unwrap().path.is_some()
        };
        assert_eq!([has_path(false), has_path(true)], [true, false]);
    }

    #[test]
    fn a_deal_lists_each_block_with_its_kind() {
        let deal =
            json!(DealOutput::from(Deal::new(&Shape::Cube(2), 1, &mut Seed(0).rng()).unwrap()));
        assert_eq!((&deal["size"], &deal["blocks"][3]), (&json!([2, 2, 2]), &json!([0, 1, 1, 0])));
        assert_eq!(deal["solution"].as_array().unwrap().len(), 4);
    }
}
