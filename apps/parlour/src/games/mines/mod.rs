//! Minesweeper and Flags, which share a board.

mod board;
mod flags;
mod forms;
mod lessons;
mod sounds;
mod sweeper;

pub use board::{TileGrid, TileKind, get_cell_position};
pub use flags::{Flags, plugin as flags_plugin};
pub use sweeper::{Mines, plugin};
