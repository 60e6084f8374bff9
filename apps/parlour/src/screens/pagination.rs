use parlour_ui::{
    Button, TextStyle, Ui,
    layout::{NodeExt, row},
};

use crate::text_format::format_number;

/// Adds Newer and Older buttons that change `page_index`, unless there is only one page.
pub(super) fn add_page_buttons(ui: &mut Ui, page_index: &mut usize, page_count: usize) {
    if page_count <= 1 {
        return;
    }
    ui.add_container(row(12.0).center_children(), |ui| {
        if ui.add_button(Button::new("Newer").enabled(*page_index > 0)) {
            *page_index -= 1;
        }
        let [number, count] =
            [*page_index + 1, page_count].map(|value| format_number(value as u64));
        ui.add_text(TextStyle::Caption, format!("Page {number} of {count}"));
        if ui.add_button(Button::new("Older").enabled(*page_index + 1 < page_count)) {
            *page_index += 1;
        }
    });
}
