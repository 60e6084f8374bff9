//! Screens, dialogs, containers and painted areas.

use std::hash::Hash;

use bevy::prelude::*;

use super::button::Button;
use crate::{
    context::{LayerDepth, Ui},
    element::{Element, ElementId, ElementKind},
    fonts::TextStyle,
    input::Shortcut,
    layout::{NodeExt, column, row},
    paint::Painter,
    theme,
};

const MAX_PAGE_WIDTH: f32 = 1180.0;

impl Ui {
    /// Adds a [`LayerDepth::Screen`] layer that fades in from the background.
    pub fn add_screen(&mut self, key: impl Hash, build: impl FnOnce(&mut Ui)) {
        self.add_layer(LayerDepth::Screen, key, |ui| {
            build(ui);
            let opacity = 1.0 - ui.advance_layer_transition();
            if opacity > 0.0 {
                let id = ui.create_control_id("fade");
                let mut overlay =
                    Element::new(id, ElementKind::Passthrough, Node::default().cover_parent());
                overlay.drawing = Some(ui.create_drawing(ui.window_size, |painter| {
                    painter.with_opacity(opacity, Painter::draw_background);
                }));
                ui.add_element(overlay, |_| {});
            }
        });
    }

    /// Adds a screen with a title and a Back button. Returns whether that button was activated.
    pub fn add_page(&mut self, key: impl Hash, title: &str, build: impl FnOnce(&mut Ui)) -> bool {
        let mut is_back_activated = false;
        self.add_screen(key, |ui| {
            let node = Node {
                max_width: px(MAX_PAGE_WIDTH),
                width: percent(100),
                align_self: AlignSelf::Center,
                ..column(14.0).fill_remaining().with_padding(20.0)
            };
            ui.add_container(node, |ui| {
                ui.add_container(row(12.0), |ui| {
                    let back = Button::from_icon("back", "Back").flat(false);
                    is_back_activated = ui.add_button(back.shortcut(Shortcut::Back));
                    ui.add_text(TextStyle::Title, title);
                });
                build(ui);
            });
        });
        is_back_activated
    }

    /// Adds a centered modal dialog. Returns whether the user closed it.
    pub fn add_dialog(
        &mut self,
        depth: LayerDepth,
        title: &str,
        width: f32,
        build: impl FnOnce(&mut Ui),
    ) -> bool {
        let mut is_closed = false;
        self.add_layer(depth, ("dialog", title), |ui| {
            let progress = ui.advance_layer_transition();
            let node = column(0.0).fill_remaining().center_children().with_padding(16.0);
            let mut scrim = ui.create_element(ElementKind::Container, node);
            scrim.properties.fill_color = Color::BLACK.with_alpha(0.8 * progress);
            ui.add_element(scrim, |ui| {
                let node = column(12.0).with_width(width).with_padding(22.0);
                let mut panel = ui
                    .create_element(
                        ElementKind::Container,
                        Node { max_height: percent(100), ..node },
                    )
                    .with_background(16.0, ui.theme[theme::PANEL], ui.theme.get_neutral_color(0.2));
                panel.properties.offset = Vec2::Y * 14.0 * (1.0 - progress);
                ui.add_element(panel, |ui| {
                    ui.add_container(row(8.0), |ui| {
                        ui.add_container(row(0.0).fill_remaining(), |ui| {
                            ui.add_text(TextStyle::Title, title);
                        });
                        let close = Button::from_icon("close", "Close").shortcut(Shortcut::Back);
                        is_closed = ui.add_button(close);
                    });
                    build(ui);
                });
            });
        });
        is_closed
    }

    /// Adds a dialog with a Cancel button and a `confirm_label` button. Returns `Some(true)` if the
    /// user confirmed, `Some(false)` if the user canceled, and `None` before either.
    pub fn add_confirmation_dialog(
        &mut self,
        depth: LayerDepth,
        title: &str,
        text: &str,
        confirm_label: &str,
    ) -> Option<bool> {
        let mut is_confirmed = None;
        let is_closed = self.add_dialog(depth, title, 420.0, |ui| {
            ui.add_text(TextStyle::Body, text);
            ui.add_container(row(8.0), |ui| {
                if ui.add_button(Button::new("Cancel").fill_remaining()) {
                    is_confirmed = Some(false);
                }
                ui.set_initial_focus();
                if ui.add_button(Button::new(confirm_label).primary(true).fill_remaining()) {
                    is_confirmed = Some(true);
                }
            });
        });
        is_confirmed.or(is_closed.then_some(false))
    }

    /// Adds an invisible container that blocks pointer input to the elements below it.
    pub fn add_container(&mut self, node: Node, build: impl FnOnce(&mut Ui)) {
        let container = self.create_element(ElementKind::Container, node);
        self.add_element(container, build);
    }

    /// Adds an invisible container that passes pointer input to the elements below it.
    pub fn add_passthrough_container(&mut self, node: Node, build: impl FnOnce(&mut Ui)) {
        let container = self.create_element(ElementKind::Passthrough, node);
        self.add_element(container, build);
    }

    /// Adds a panel in the theme's colors.
    pub fn add_card(&mut self, node: Node, build: impl FnOnce(&mut Ui)) {
        self.add_panel(node, self.theme[theme::PANEL], self.theme.get_neutral_color(0.12), build);
    }

    /// Adds a container with a rounded background and a one-pixel border.
    pub fn add_panel(
        &mut self,
        node: Node,
        fill_color: Color,
        border_color: Color,
        build: impl FnOnce(&mut Ui),
    ) {
        let panel = self.create_element(ElementKind::Container, node);
        self.add_element(panel.with_background(12.0, fill_color, border_color), build);
    }

    /// Adds an empty element that takes the parent's free space.
    pub fn add_spacer(&mut self) {
        self.add_passthrough_container(Node { flex_grow: 1.0, ..default() }, |_| {});
    }

    /// Adds a column with `gap` between its children, which scrolls if it overflows `node`.
    pub fn add_scroll_area(&mut self, node: Node, gap: f32, build: impl FnOnce(&mut Ui)) {
        let outer_node = Node {
            flex_direction: FlexDirection::Column,
            flex_shrink: 1.0,
            min_height: px(0),
            ..node
        };
        self.add_container(outer_node, |ui| {
            // The padding keeps focus rings inside the clip rectangle.
            let inner_node = Node {
                overflow: Overflow::scroll_y(),
                margin: UiRect::all(px(-4)),
                flex_grow: 1.0,
                flex_shrink: 1.0,
                min_height: px(0),
                ..column(gap).with_padding(4.0)
            };
            let scroll_area = ui.create_control_id("scroll");
            ui.add_element(Element::new(scroll_area, ElementKind::ScrollArea, inner_node), build);
            if ui.get_widget_state(scroll_area).has_overflow {
                let track = Node::default().cover_parent().with_width(7.0);
                let thumb_color = ui.theme.get_neutral_color(0.35);
                let scrollbar = ui.create_element(
                    ElementKind::Scrollbar { scroll_area, thumb_color },
                    Node { left: Val::Auto, right: px(-12), ..track },
                );
                ui.add_element(scrollbar, |_| {});
            }
        });
    }

    /// Adds a painted element that receives no input.
    pub fn add_canvas(&mut self, node: Node, paint: impl FnOnce(&mut Painter)) {
        let mut canvas = self.create_element(ElementKind::Passthrough, node);
        self.paint_element(&mut canvas, paint);
        self.add_element(canvas, |_| {});
    }

    /// Adds a focusable painted element whose input is read with
    /// [`get_surface_events`](Self::get_surface_events). `name` must be unique in the frame.
    pub fn add_surface(
        &mut self,
        name: &str,
        accessible_label: &str,
        node: Node,
        paint: impl FnOnce(&mut Painter),
    ) {
        let mut surface =
            Element::new(ElementId::from_surface_name(name), ElementKind::Surface, node)
                .with_accessible_label(accessible_label);
        self.paint_element(&mut surface, paint);
        self.add_element(surface, |_| {});
    }
}
