//! Text and icons.

use bevy::prelude::*;

use crate::{
    context::Ui,
    element::ElementKind,
    fonts::TextStyle,
    layout::{column, fixed_size, row},
    theme,
};

impl Ui {
    /// Adds text in the default color of `style`.
    pub fn add_text(&mut self, style: TextStyle, text: impl Into<String>) {
        let color = match style {
            TextStyle::Caption => self.theme.get_muted_color(),
            _ => self.theme[theme::TEXT],
        };
        self.add_colored_text(style, text, color);
    }

    pub fn add_colored_text(&mut self, style: TextStyle, text: impl Into<String>, color: Color) {
        self.add_justified_text(style, text, color, Justify::Left);
    }

    pub fn add_justified_text(
        &mut self,
        style: TextStyle,
        text: impl Into<String>,
        color: Color,
        justify: Justify,
    ) {
        let kind = ElementKind::Text { text: text.into(), style, color, justify };
        let element = self.create_element(kind, default());
        self.add_element(element, |_| {});
    }

    /// Adds a caption above a large value, such as a score.
    pub fn add_statistic(&mut self, label: &str, value: impl ToString) {
        self.add_container(column(0.0), |ui| {
            ui.add_text(TextStyle::Caption, label);
            ui.add_text(TextStyle::LargeNumber, value.to_string());
        });
    }

    /// Adds a row with `label` on the left and `value` on the right.
    pub fn add_labeled_value(&mut self, label: &str, value: impl ToString) {
        let node = Node { justify_content: JustifyContent::SpaceBetween, ..row(10.0) };
        self.add_container(node, |ui| {
            ui.add_colored_text(TextStyle::Body, label, ui.theme.get_muted_color());
            let color = ui.theme[theme::TEXT];
            ui.add_justified_text(TextStyle::Strong, value.to_string(), color, Justify::Right);
        });
    }

    /// Adds the heading of a section of a form or panel.
    pub fn add_heading(&mut self, text: &str) {
        self.add_colored_text(TextStyle::Strong, text, self.theme[theme::ACCENT]);
    }

    /// Adds an inline error message with a warning icon.
    pub fn add_error_text(&mut self, text: impl Into<String>) {
        let color = self.theme[theme::WARNING];
        self.add_container(row(8.0), |ui| {
            ui.add_icon("warning", 18.0, color);
            ui.add_colored_text(TextStyle::Body, text, color);
        });
    }

    /// Adds the image `icons/NAME`, `size` UI units square.
    pub fn add_icon(&mut self, name: &str, size: f32, color: Color) {
        self.add_canvas(fixed_size(size, size), |painter| {
            painter.draw_icon(name, painter.bounds().center(), size, color);
        });
    }
}
