//! Updates the `bevy_ui` entities to match the frame's description, changing only what differs.

use std::{mem, time::Duration};

use accesskit::{Action, Role};
use bevy::{
    a11y::AccessibilityNode,
    input_focus::{
        FocusCause, InputFocus, InputFocusVisible,
        tab_navigation::{TabGroup, TabIndex},
    },
    picking::hover::Hovered,
    platform::collections::HashMap,
    prelude::*,
    text::{EditableText, LineBreak, TextCursorStyle, TextEdit},
    ui::{InteractionDisabled, auto_directional_navigation::AutoDirectionalNavigation},
    ui_widgets as widgets,
};

use crate::{
    context::{LayerDepth, Ui},
    element::{
        Element, ElementId, ElementKind, ElementProperties, Interactive, Surface, SyncedText,
    },
    fonts::{Fonts, TextStyle},
    paint::Drawing,
    schedule::UiSet,
};

/// An element's entity, with the state that was last applied to it.
struct MountedElement {
    entity: Entity,
    properties: ElementProperties,
    children: Vec<Entity>,
}

#[derive(Resource, Default)]
struct ElementTree {
    previous_elements: HashMap<ElementId, MountedElement>,
    elements: HashMap<ElementId, MountedElement>,
    /// The interactive controls, in reading order.
    controls: Vec<ElementId>,
    /// Whether a button was clicked in the previous frame.
    was_button_clicked: bool,
    /// The last focused control of each layer, restored when the layer becomes active again.
    focus_by_layer: HashMap<ElementId, ElementId>,
    /// The control that last requested the focus. It keeps the focus even in a layer with a board.
    requested_focus: Option<ElementId>,
    previous_active_layer: ElementId,
    /// A control that keeps the focus while disabled, so that Enter cannot activate another one.
    pinned_focus: Option<Entity>,
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<ElementTree>()
        .add_systems(Update, reconcile_elements.in_set(UiSet::Reconcile));
}

fn reconcile_elements(world: &mut World) {
    world.resource_scope(|world, mut tree: Mut<ElementTree>| {
        let mut ui = world.resource_mut::<Ui>();
        let layers = ui.take_layers();
        let top_layer = layers.iter().rfind(|layer| layer.depth != LayerDepth::Notifications);
        let (active_layer, initial_focus) =
            top_layer.map(|layer| (layer.root.id, layer.initial_focus)).unwrap_or_default();
        ui.active_layer = active_layer;
        let was_button_clicked = ui.was_button_clicked();
        ui.end_frame();
        let focus_request = ui.focus_request.take();
        if !tree.elements.contains_key(&active_layer) && !mem::take(&mut ui.should_restore_focus) {
            tree.focus_by_layer.remove(&active_layer);
        }

        let has_board = initial_focus.is_some_and(|id| tree.is_surface(id));
        let is_focus_visible = world.resource::<InputFocusVisible>().0;
        tree.pinned_focus =
            world.resource::<InputFocus>().get().filter(|_| is_focus_visible && !has_board);
        tree.previous_elements = mem::take(&mut tree.elements);
        tree.controls.clear();
        for (z_index, layer) in (0..).zip(layers) {
            let is_active =
                layer.root.id == active_layer || layer.depth == LayerDepth::Notifications;
            let root = tree.mount_element(world, layer.root, None, is_active);
            if world.get(root) != Some(&GlobalZIndex(z_index)) {
                world.entity_mut(root).insert((GlobalZIndex(z_index), TabGroup::new(z_index)));
            }
        }
        // Despawning is recursive, so it must follow the reparenting of surviving children.
        for removed in mem::take(&mut tree.previous_elements).into_values() {
            world.try_despawn(removed.entity).ok();
        }
        tree.was_button_clicked = was_button_clicked;
        tree.update_focus(world, active_layer, initial_focus, focus_request);
    });
}

impl ElementTree {
    fn is_surface(&self, id: ElementId) -> bool {
        self.elements
            .get(&id)
            .is_some_and(|element| element.properties.kind == ElementKind::Surface)
    }

    /// Spawns or updates the entities of `element` and its descendants. Returns the root entity.
    fn mount_element(
        &mut self,
        world: &mut World,
        element: Element,
        parent: Option<Entity>,
        is_layer_active: bool,
    ) -> Entity {
        let Element { id, properties, drawing, children } = element;
        let previous = self.previous_elements.remove(&id);
        let entity = match &previous {
            Some(previous) => previous.entity,
            None => self.spawn_element(world, id, &properties.kind),
        };
        // Parents are attached first: a subtree that is moved under a detached parent loses its
        // target camera, and Bevy then skips its layout.
        if let Some(parent) = parent.map(ChildOf)
            && world.get(entity) != Some(&parent)
        {
            world.entity_mut(entity).insert(parent);
        }
        let previous_properties = previous.as_ref().map(|previous| &previous.properties);
        if previous_properties != Some(&properties) {
            apply_properties(world, entity, &properties, previous_properties);
        }
        if let ElementKind::TextField { text, .. } = &properties.kind {
            sync_text_field(world, entity, text, self.was_button_clicked);
        }
        let is_interactive = is_layer_active
            && match properties.kind {
                ElementKind::Button { enabled, is_tab_stop, .. } => {
                    is_tab_stop && (enabled || self.pinned_focus == Some(entity))
                }
                _ => properties.kind.is_focusable(),
            };
        if is_interactive {
            self.controls.push(id);
        }
        let children: Vec<_> = children
            .into_iter()
            .map(|child| self.mount_element(world, child, Some(entity), is_layer_active))
            .collect();

        let mut node = world.entity_mut(entity);
        match (is_interactive, node.contains::<Interactive>()) {
            (true, false) => _ = node.insert(Interactive),
            (false, true) => {
                _ = node.remove::<(Interactive, TabIndex, AutoDirectionalNavigation)>()
            }
            _ => {}
        }
        match drawing {
            Some(drawing) => _ = node.insert(drawing),
            None if node.contains::<Drawing>() => _ = node.remove::<Drawing>(),
            None => {}
        }
        if previous.map(|previous| previous.children).unwrap_or_default() != children {
            node.detach_all_children().add_children(&children);
        }
        self.elements.insert(id, MountedElement { entity, properties, children });
        entity
    }

    fn spawn_element(&self, world: &mut World, id: ElementId, kind: &ElementKind) -> Entity {
        let field_font = world.resource::<Fonts>().get_text_font(TextStyle::Body);
        let mut node = world.spawn((id, Node::default()));
        if kind.is_focusable() {
            node.insert(Hovered::default());
        }
        match *kind {
            ElementKind::Container => &mut node,
            ElementKind::Passthrough => node.insert(Pickable::IGNORE),
            ElementKind::Tooltip => {
                node.insert((Pickable::IGNORE, GlobalZIndex(i32::MAX), bevy::ui::OverrideClip))
            }
            ElementKind::Text { .. } => node.insert((Pickable::IGNORE, Label)),
            ElementKind::Button { .. } => node.insert(widgets::Button),
            ElementKind::Slider { .. } => node.insert(widgets::Slider {
                track_click: widgets::TrackClick::Snap,
                orientation: widgets::SliderOrientation::Horizontal,
            }),
            ElementKind::TextField { max_length, .. } => node.insert((
                // A blinking caret would need continuous redraws.
                EditableText {
                    max_characters: Some(max_length),
                    cursor_blink_period: Duration::MAX,
                    ..default()
                },
                SyncedText(String::new()),
                TextLayout::no_wrap(),
                widgets::SelectAllOnFocus,
                AccessibilityNode(accesskit::Node::new(Role::TextInput)),
                field_font,
            )),
            ElementKind::Surface => {
                node.insert((Surface, AccessibilityNode(accesskit::Node::new(Role::Canvas))))
            }
            ElementKind::ScrollArea => node.insert(widgets::ScrollArea),
            ElementKind::Scrollbar { scroll_area, thumb_color } => node
                .insert(widgets::Scrollbar::new(
                    self.elements[&scroll_area].entity,
                    default(),
                    30.0,
                ))
                .with_child((
                    widgets::ScrollbarThumb { border_radius: BorderRadius::MAX, ..default() },
                    BackgroundColor(thumb_color),
                )),
        }
        .id()
    }

    /// Keeps the focus on an interactive control of `active_layer`.
    fn update_focus(
        &mut self,
        world: &mut World,
        active_layer: ElementId,
        initial_focus: Option<ElementId>,
        focus_request: Option<ElementId>,
    ) {
        self.requested_focus = focus_request.or(self.requested_focus);
        let is_interactive = |id: &ElementId| self.controls.contains(id);
        let current_focus = world
            .resource::<InputFocus>()
            .get()
            .and_then(|entity| world.get::<ElementId>(entity))
            .copied();
        // In a layer whose initial focus is a surface, clicking a button does not move the focus.
        let has_board = initial_focus.is_some_and(|id| is_interactive(&id) && self.is_surface(id));
        let is_focus_visible = world.resource::<InputFocusVisible>().0;
        let can_keep_focus = |id: &ElementId| {
            is_interactive(id)
                && (!has_board
                    || is_focus_visible
                    || self.requested_focus == Some(*id)
                    || matches!(self.elements[id].properties.kind, ElementKind::TextField { .. }))
        };
        let saved_focus = self.focus_by_layer.get(&active_layer).copied().filter(|_| !has_board);
        // A prompt that requested the focus regains it when a dialog above it closes.
        let earlier_request =
            self.requested_focus.filter(|_| self.previous_active_layer != active_layer);
        let target = (focus_request.filter(is_interactive))
            .or(current_focus.filter(can_keep_focus))
            .or(saved_focus.filter(is_interactive))
            .or(earlier_request.filter(is_interactive))
            .or(initial_focus.filter(is_interactive))
            .or(self.controls.first().copied());

        self.previous_active_layer = active_layer;
        if let Some(id) = target {
            self.focus_by_layer.insert(active_layer, id);
            if current_focus != target {
                let entity = self.elements[&id].entity;
                world.resource_mut::<InputFocus>().set(entity, FocusCause::Navigated);
                world.resource_mut::<Ui>().request_redraw();
            }
        }
    }
}

fn apply_properties(
    world: &mut World,
    entity: Entity,
    properties: &ElementProperties,
    previous: Option<&ElementProperties>,
) {
    let ElementProperties { kind, offset, accessible_label, .. } = properties;
    let font = match *kind {
        ElementKind::Text { style, .. } => world.resource::<Fonts>().get_text_font(style),
        _ => default(),
    };
    let mut node = world.entity_mut(entity);
    node.insert((
        BackgroundColor(properties.fill_color),
        BorderColor::all(properties.border_color),
    ));
    node.insert(UiTransform::from_translation(Val2::px(offset.x, offset.y)));
    if kind.is_focusable() {
        node.insert(Outline::new(px(2), px(1.5), properties.focus_ring_color));
    }
    if previous.is_none_or(|previous| previous.node != properties.node) {
        node.insert(properties.node.clone());
    }
    if previous.is_some_and(|previous| {
        previous.kind == *kind && previous.accessible_label == *accessible_label
    }) {
        return;
    }
    match *kind {
        ElementKind::Text { ref text, color, justify, .. } => {
            let layout = TextLayout::new(justify, LineBreak::WordOrCharacter);
            node.insert((Text::new(text), font, TextColor(color), layout, Label));
            // Linear-space blending makes dark glyphs look thin. Drawing them twice compensates.
            if color.luminance() < 0.1 {
                node.insert(TextShadow { offset: Vec2::ZERO, color });
            } else {
                node.remove::<TextShadow>();
            }
        }
        ElementKind::Button { role, enabled, toggled, .. } => {
            let mut accessibility_node = accesskit::Node::new(role);
            accessibility_node.add_action(Action::Click);
            if let Some(is_on) = toggled {
                accessibility_node.set_toggled(is_on.into());
            }
            node.insert(AccessibilityNode(accessibility_node)).remove::<InteractionDisabled>();
            if !enabled {
                node.insert(InteractionDisabled).remove::<bevy::ui::Pressed>();
            }
        }
        ElementKind::Slider { value, min, max, step } => {
            node.insert((
                widgets::SliderValue(value),
                widgets::SliderRange::new(min, max),
                widgets::SliderStep(step),
            ));
        }
        ElementKind::TextField { color, caret_color, .. } => {
            let cursor_style = TextCursorStyle {
                color: caret_color,
                selection_color: caret_color.with_alpha(0.25),
                unfocused_selection_color: Color::NONE,
                ..default()
            };
            node.insert((TextColor(color), cursor_style));
        }
        _ => {}
    }
    if !accessible_label.is_empty() {
        node.insert(AccessibleLabel::new(accessible_label));
    }
}

/// Sets the contents of the field `entity` to `text`, unless it is focused and `force` is false.
fn sync_text_field(world: &mut World, entity: Entity, text: &str, force: bool) {
    let is_focused = world.resource::<InputFocus>().get() == Some(entity);
    let mut node = world.entity_mut(entity);
    if (!is_focused || force) && node.get::<SyncedText>().is_some_and(|synced| synced.0 != text) {
        node.insert(SyncedText(text.to_owned()));
        let mut field = node.get_mut::<EditableText>().expect("text field has no EditableText");
        field.editor.set_text(text);
        field.queue_edit(TextEdit::TextEnd(false));
    }
}
