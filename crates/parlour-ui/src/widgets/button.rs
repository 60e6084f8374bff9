use accesskit::Role;
use bevy::prelude::*;

use super::CONTROL_HEIGHT;
use crate::{
    context::{Ui, WidgetResponse},
    element::{Element, ElementKind},
    fonts::TextStyle,
    input::Shortcut,
    layout::{NodeExt, fixed_size, row},
    theme::{self, get_contrasting_color, mix_colors},
};

/// A builder for [`Ui::add_button`].
pub struct Button<'a> {
    label: &'a str,
    id_key: &'a str,
    icon: Option<&'a str>,
    is_label_visible: bool,
    is_primary: bool,
    is_flat: bool,
    is_enabled: bool,
    is_tab_stop: bool,
    is_selected: Option<bool>,
    shortcut: Option<Shortcut>,
    node: Node,
}

impl<'a> Button<'a> {
    pub fn new(label: &'a str) -> Self {
        let padding = UiRect::axes(px(14), px(4));
        Self {
            label,
            id_key: label,
            icon: None,
            is_label_visible: true,
            is_primary: false,
            is_flat: false,
            is_enabled: true,
            is_tab_stop: true,
            is_selected: None,
            shortcut: None,
            node: Node { min_height: px(CONTROL_HEIGHT), padding, ..row(8.0).center_children() },
        }
    }

    /// Creates a flat button that shows only `icon`, with `label` as its tooltip.
    pub fn from_icon(icon: &'a str, label: &'a str) -> Self {
        let node = fixed_size(CONTROL_HEIGHT, CONTROL_HEIGHT).center_children();
        Self { is_label_visible: false, is_flat: true, node, ..Self::new(label).with_icon(icon) }
    }

    pub fn with_icon(self, icon: &'a str) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// Identifies the button by `id_key`, so that it keeps the focus when its label changes.
    pub fn with_id(self, id_key: &'a str) -> Self {
        Self { id_key, ..self }
    }

    /// Replaces the button's layout.
    pub fn with_node(self, node: Node) -> Self {
        Self { node, ..self }
    }

    /// Sets whether the button is the default action, filled with the accent color.
    pub fn primary(self, is_primary: bool) -> Self {
        Self { is_primary, ..self }
    }

    /// Sets whether the background is hidden unless the button is hovered or selected.
    pub fn flat(self, is_flat: bool) -> Self {
        Self { is_flat, ..self }
    }

    pub fn enabled(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// Makes the button a toggle button with the given state.
    pub fn selected(self, is_selected: bool) -> Self {
        Self { is_selected: Some(is_selected), ..self }
    }

    /// Sets a shortcut that also activates the button.
    pub fn shortcut(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }

    /// Excludes the button from keyboard navigation. Its action must have another key.
    pub fn without_tab_stop(self) -> Self {
        Self { is_tab_stop: false, ..self }
    }

    /// Takes an equal fraction of the parent's free space.
    pub fn fill_remaining(self) -> Self {
        Self { node: Node { flex_grow: 1.0, ..self.node }, ..self }
    }

    /// Aligns the contents to the left.
    pub fn align_left(self) -> Self {
        Self { node: Node { justify_content: JustifyContent::Start, ..self.node }, ..self }
    }
}

impl Ui {
    /// Adds a button with default options. Returns whether it was activated.
    pub fn add_text_button(&mut self, label: &str) -> bool {
        self.add_button(Button::new(label))
    }

    /// Adds `button`. Returns whether it was activated.
    pub fn add_button(&mut self, button: Button) -> bool {
        let Button { label, icon, is_label_visible, .. } = button;
        self.add_custom_button(button, |ui, text_color| {
            if let Some(icon) = icon {
                ui.add_icon(icon, 20.0, text_color);
            }
            if is_label_visible {
                ui.add_colored_text(TextStyle::Strong, label, text_color);
            }
        })
    }

    /// Adds `button` with the contents that `build` adds; its second argument is the text color.
    /// Returns whether the button was activated.
    pub fn add_custom_button(
        &mut self,
        button: Button,
        build: impl FnOnce(&mut Ui, Color),
    ) -> bool {
        let id = self.create_control_id(("button", button.id_key));
        let state = self.get_widget_state(id);
        let is_clicked = matches!(self.take_response(id), Some(WidgetResponse::Activated));
        let is_activated = button.is_enabled
            && (is_clicked || button.shortcut.is_some_and(|shortcut| self.take_shortcut(shortcut)));
        self.is_input_deferred |= is_activated;
        self.input.was_button_clicked |= is_activated && is_clicked;

        let hover_factor = self.advance_transition(id, button.is_enabled && state.is_hovered);
        let selection_factor =
            self.advance_transition(id.with_key("selected"), button.is_selected == Some(true));
        let brightness = if state.is_pressed { -0.03 } else { 0.09 * hover_factor };
        let accent = self.theme[theme::ACCENT];
        let (fill_color, border_color, text_color) = if button.is_primary && button.is_enabled {
            let fill_color = mix_colors(accent, Color::WHITE, 2.0 * brightness);
            (fill_color, fill_color, get_contrasting_color(accent))
        } else {
            let alpha = if button.is_flat { hover_factor.max(selection_factor) } else { 1.0 };
            let get_neutral_color = |factor| self.theme.get_neutral_color(factor);
            (
                mix_colors(get_neutral_color(0.07 + brightness), accent, 0.17 * selection_factor)
                    .with_alpha(alpha),
                mix_colors(get_neutral_color(0.15 + brightness), accent, selection_factor)
                    .with_alpha(alpha),
                if button.is_enabled { self.theme[theme::TEXT] } else { get_neutral_color(0.33) },
            )
        };

        let kind = ElementKind::Button {
            role: Role::Button,
            enabled: button.is_enabled,
            toggled: button.is_selected,
            is_tab_stop: button.is_tab_stop,
        };
        let element = Element::new(id, kind, button.node)
            .with_background(10.0, fill_color, border_color)
            .with_accessible_label(button.label);
        let has_tooltip = !button.is_label_visible
            && self.is_layer_active()
            && (state.is_hovered || state.is_focused && self.is_focus_visible);
        self.add_element(element, |ui| {
            build(ui, text_color);
            if has_tooltip {
                let text = match button.shortcut {
                    Some(shortcut) => format!("{}  ({})", button.label, shortcut.get_key_label()),
                    None => button.label.to_owned(),
                };
                ui.add_tooltip(text, state.rect.center());
            }
        });
        is_activated
    }

    /// Adds a tooltip on the side of its parent, centered at `anchor`, nearer the window's center.
    fn add_tooltip(&mut self, text: String, anchor: Vec2) {
        let mut node = Node { position_type: PositionType::Absolute, width: px(260), ..row(0.0) };
        *(if anchor.y < self.window_size.y / 2.0 { &mut node.top } else { &mut node.bottom }) =
            px(CONTROL_HEIGHT + 4.0);
        if anchor.x < self.window_size.x / 2.0 {
            node.left = px(0);
        } else {
            (node.right, node.justify_content) = (px(0), JustifyContent::End);
        }
        let tooltip = self.create_element(ElementKind::Tooltip, node);
        self.add_element(tooltip, |ui| {
            let node = Node { padding: UiRect::axes(px(9), px(5)), ..default() };
            let background = ui.create_element(ElementKind::Passthrough, node).with_background(
                7.0,
                ui.theme.get_neutral_color(0.14),
                ui.theme.get_neutral_color(0.3),
            );
            ui.add_element(background, |ui| {
                ui.add_colored_text(TextStyle::Caption, text, ui.theme[theme::TEXT]);
            });
        });
    }
}
