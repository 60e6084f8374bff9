use parlour_ui::{
    Button, Ui,
    layout::{NodeExt, column, fixed_size, row},
};

const KEY_ROWS: [&str; 4] = ["1234567890", "qwertyuiop", "asdfghjkl'", "zxcvbnm-."];

/// Adds keys that edit `text` by mouse, capitalizing each word. They are not tab stops.
pub(super) fn add_on_screen_keyboard(ui: &mut Ui, text: &mut String, max_length: usize) {
    let is_word_start = text.is_empty() || text.ends_with([' ', '-']);
    let add_key = |ui: &mut Ui, button: Button, width| {
        ui.add_button(
            button.without_tab_stop().with_node(fixed_size(width, 36.0).center_children()),
        )
    };
    let mut typed_character = None;
    ui.add_container(column(5.0).center_children(), |ui| {
        for (row_index, keys) in KEY_ROWS.iter().enumerate() {
            ui.add_container(row(5.0), |ui| {
                for key in keys.chars() {
                    let character = if is_word_start { key.to_ascii_uppercase() } else { key };
                    let (label, id) = (character.to_string(), key.to_string());
                    if add_key(ui, Button::new(&label).with_id(&id), 42.0) {
                        typed_character = Some(character);
                    }
                }
                let erase = Button::from_icon("erase", "Erase").flat(false);
                if row_index == KEY_ROWS.len() - 1 && add_key(ui, erase, 42.0) {
                    text.pop();
                }
            });
        }
        if add_key(ui, Button::new("Space"), 230.0) {
            typed_character = Some(' ');
        }
    });
    if text.chars().count() < max_length {
        text.extend(typed_character);
    }
}
