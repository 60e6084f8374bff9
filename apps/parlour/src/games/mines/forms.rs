//! The parts of the new-game form that both games have.

use mines_core::MAX_SIDE;
use parlour_ui::Ui;

use crate::text_format::format_count;

pub fn add_size_fields(ui: &mut Ui, width: &mut usize, height: &mut usize, mines: &mut usize) {
    ui.add_heading("Make it your own");
    ui.add_number_field("Columns", width, 1..=MAX_SIDE);
    ui.add_number_field("Rows", height, 1..=MAX_SIDE);
    ui.add_number_field("Mines", mines, 1..=MAX_SIDE * MAX_SIDE);
}

pub fn describe_size(width: usize, height: usize, mines: usize) -> String {
    format!("{width}×{height}, {}", format_count(mines as u64, "mine"))
}
