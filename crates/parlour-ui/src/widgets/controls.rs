//! Controls that edit a value through a mutable reference. Each returns whether the user changed it.

use std::{fmt::Display, ops::RangeInclusive};

use accesskit::Role;
use bevy::prelude::*;

use super::{CONTROL_HEIGHT, button::Button};
use crate::{
    context::{Ui, WidgetResponse},
    element::{Element, ElementKind},
    fonts::TextStyle,
    input::Shortcut,
    layout::{NodeExt, column, fixed_size, row},
    theme::{self, mix_colors},
};

impl Ui {
    /// Adds a labeled on/off switch.
    pub fn add_toggle(&mut self, label: &str, value: &mut bool) -> bool {
        let id = self.create_control_id(("toggle", label));
        let is_activated = self.take_response(id).is_some();
        *value ^= is_activated;
        self.is_input_deferred |= is_activated;
        self.input.was_button_clicked |= is_activated;

        let on_factor = self.advance_transition(id, *value);
        let kind = ElementKind::Button {
            role: Role::Switch,
            enabled: true,
            toggled: Some(*value),
            is_tab_stop: true,
        };
        let element = Element::new(id, kind, Node { min_height: px(32), ..row(10.0) })
            .with_background(8.0, Color::NONE, Color::NONE)
            .with_accessible_label(label);
        self.add_element(element, |ui| {
            ui.add_control_label(label);
            ui.add_canvas(fixed_size(42.0, 24.0), |painter| {
                let theme = painter.theme;
                let accent = theme[theme::ACCENT];
                let track_color = mix_colors(theme.get_neutral_color(0.2), accent, on_factor);
                let thumb_color =
                    mix_colors(theme.get_neutral_color(0.75), theme[theme::PANEL], on_factor);
                let thumb_center = vec2(12.0 + 18.0 * on_factor, 12.0);
                painter.fill_rect(painter.bounds().inflate(-0.5), 12.0, track_color);
                painter.fill_circle(thumb_center, 8.5, thumb_color);
                painter.draw_icon("check", thumb_center, 13.0, accent.with_alpha(on_factor));
            });
        });
        is_activated
    }

    /// Adds one toggle button for each of `options`. An empty `label` is omitted.
    pub fn add_radio_group<T: PartialEq + Clone>(
        &mut self,
        label: &str,
        value: &mut T,
        options: &[(T, &str)],
    ) -> bool {
        let mut is_changed = false;
        self.add_container(column(6.0), |ui| {
            if !label.is_empty() {
                ui.add_text(TextStyle::Body, label);
            }
            ui.with_id_scope(label, |ui| {
                ui.add_container(row(6.0).wrap_children(), |ui| {
                    for (option, name) in options {
                        let button = Button::new(name).selected(option == value).fill_remaining();
                        if ui.add_button(button) && option != value {
                            *value = option.clone();
                            is_changed = true;
                        }
                    }
                });
            });
        });
        is_changed
    }

    /// Adds an integer text field with step buttons. An edited value is clamped to `range`.
    pub fn add_number_field<T>(
        &mut self,
        label: &str,
        value: &mut T,
        range: RangeInclusive<T>,
    ) -> bool
    where
        T: Copy + PartialEq + Display + TryInto<i64> + TryFrom<i64>,
    {
        let to_i64 = |number: T| number.try_into().unwrap_or(i64::MAX);
        let (min, max, previous) = (to_i64(*range.start()), to_i64(*range.end()), to_i64(*value));
        let (mut requested, mut is_invalid) = (previous, false);
        self.with_id_scope(label, |ui| {
            // Reversed, because the error text depends on the field's contents.
            let node = Node { flex_direction: FlexDirection::RowReverse, ..row(10.0) };
            ui.add_container(node, |ui| {
                ui.add_container(row(4.0), |ui| {
                    let add_step_button = |ui: &mut Ui, icon, suffix, is_enabled| {
                        let label = format!("{label}: {suffix}");
                        let button = Button::from_icon(icon, &label).flat(false);
                        i64::from(ui.add_button(button.enabled(is_enabled)))
                    };
                    requested -= add_step_button(ui, "minus", "less", previous > min);
                    let mut text = value.to_string();
                    if ui.add_text_field(label, &mut text, 6, row(0.0).with_width(68.0)) {
                        requested = text.trim().parse().unwrap_or(previous);
                    }
                    is_invalid = ui.get_draft_text().is_some_and(|text| {
                        !text.trim().parse().is_ok_and(|number| (min..=max).contains(&number))
                    });
                    requested += add_step_button(ui, "plus", "more", previous < max);
                });
                if is_invalid {
                    ui.add_error_text(format!("From {min} to {max}"));
                }
                ui.add_control_label(label);
            });
        });
        if requested != previous {
            *value = T::try_from(requested.min(max).max(min)).unwrap_or(*value);
        }
        to_i64(*value) != previous
    }

    /// Adds a slider below a row that shows `label` and `value_text`.
    pub fn add_slider(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
        value_text: &str,
    ) -> bool {
        let mut is_changed = false;
        self.add_container(column(0.0), |ui| {
            ui.add_container(row(8.0), |ui| {
                ui.add_control_label(label);
                ui.add_text(TextStyle::Caption, value_text);
            });
            is_changed = ui.add_slider_track(label, value, range, step, row(0.0));
        });
        is_changed
    }

    /// Adds a slider without text. An edited value is rounded to a multiple of `step`.
    pub fn add_slider_track(
        &mut self,
        label: &str,
        value: &mut f32,
        range: RangeInclusive<f32>,
        step: f32,
        node: Node,
    ) -> bool {
        let id = self.create_control_id(("slider", label));
        let (min, max) = range.into_inner();
        let mut is_changed = false;
        if let Some(WidgetResponse::ValueChanged(requested)) = self.take_response(id) {
            let rounded = ((requested / step).round() * step).clamp(min, max);
            is_changed = std::mem::replace(value, rounded) != rounded;
            self.request_redraw();
        }
        let fraction = if max > min { ((*value - min) / (max - min)).clamp(0.0, 1.0) } else { 0.0 };
        let hover_factor = self.advance_transition(id, self.get_widget_state(id).is_hovered);
        let node = Node { height: px(26), border_radius: BorderRadius::MAX, ..node };
        let kind = ElementKind::Slider { value: *value, min, max, step };
        let mut element = Element::new(id, kind, node).with_accessible_label(label);
        self.paint_element(&mut element, |painter| {
            let theme = painter.theme;
            let (start, end) = (vec2(10.0, 13.0), vec2(painter.bounds().width() - 10.0, 13.0));
            let (thumb_center, overhang) = (start.lerp(end, fraction), Vec2::X * 7.0);
            painter.draw_line(start - overhang, end + overhang, 5.0, theme.get_neutral_color(0.18));
            painter.draw_line(start - overhang, thumb_center, 5.0, theme[theme::ACCENT]);
            painter.fill_circle(thumb_center, 8.0 + 1.5 * hover_factor, theme[theme::TEXT]);
        });
        self.add_element(element, |_| {});
        is_changed
    }

    /// Adds a single-line field of at most `max_length` characters. While focused, it shows the
    /// typed text even if the caller passes a different `text`.
    pub fn add_text_field(
        &mut self,
        label: &str,
        text: &mut String,
        max_length: usize,
        node: Node,
    ) -> bool {
        let id = self.create_control_id(("field", label));
        let state = self.get_widget_state(id);
        let is_changed = state.edited_text.map(|edited_text| *text = edited_text).is_some();
        self.is_redraw_requested |= is_changed;

        let (color, caret_color) = (self.theme[theme::TEXT], self.theme[theme::ACCENT]);
        let kind = ElementKind::TextField { text: text.clone(), max_length, color, caret_color };
        let node =
            Node { height: px(CONTROL_HEIGHT), padding: UiRect::axes(px(11), px(9)), ..node };
        let border_color =
            if state.is_focused { caret_color } else { self.theme.get_neutral_color(0.2) };
        let element = Element::new(id, kind, node)
            .with_background(10.0, self.theme[theme::BACKGROUND], border_color)
            .with_accessible_label(label);
        self.add_element(element, |_| {});
        is_changed
    }

    /// Consumes a press of Enter in a text field of the current layer.
    pub fn take_submit(&mut self) -> bool {
        self.take_shortcut(Shortcut::Submit)
    }

    fn add_control_label(&mut self, label: &str) {
        self.add_container(row(0.0).fill_remaining(), |ui| ui.add_text(TextStyle::Body, label));
    }
}
