//! The [`Ui`] resource: the description under construction, and the current frame's input.

use std::{hash::Hash, mem, time::Instant};

use bevy::{platform::collections::HashMap, prelude::*};

use crate::{
    assets::UiAssets,
    element::{Element, ElementId, ElementKind},
    input::{Shortcut, SurfaceEvent, SurfaceInput},
    layout::{NodeExt, column},
    paint::{Atlas, Drawing, Painter},
    theme::{self, Theme},
};

const TRANSITION_SECONDS: f32 = 0.15;

/// Builds the current frame's interface and reports its input.
#[derive(Resource)]
pub struct Ui {
    pub theme: Theme,
    pub atlas: Atlas,
    /// If set, transitions complete immediately.
    pub reduced_motion: bool,
    /// The time since the previous frame, excluding time spent idle.
    pub delta_seconds: f32,
    /// In UI units.
    pub window_size: Vec2,
    /// Physical pixels per UI unit.
    pub scale_factor: f32,
    /// Whether the next layer that opens gets the focus that it had when it closed.
    pub should_restore_focus: bool,

    /// The top layer of the previous frame, which receives input.
    pub(crate) active_layer: ElementId,
    pub(crate) widget_states: HashMap<ElementId, WidgetState>,
    pub(crate) input: FrameInput,
    /// Whether the user is navigating by keyboard, so that a surface shows its cursor.
    pub(crate) is_focus_visible: bool,
    /// Whether a key activated or opened something since the last click. Enables focus rings.
    pub(crate) was_activated_by_key: bool,
    pub(crate) is_double_click: bool,
    pub(crate) focus_request: Option<ElementId>,
    /// See [`scroll_into_view_once`](Self::scroll_into_view_once).
    pub(crate) scroll_target: Option<ElementId>,
    /// Whether the input queue skips the next frame, because the layout is about to change.
    pub(crate) is_input_deferred: bool,
    pub(crate) is_redraw_requested: bool,
    pub(crate) redraw_delay_seconds: Option<f32>,

    layers: Vec<Layer>,
    builder: LayerBuilder,
    /// The slots declared in this frame, by element ID.
    slots: HashMap<ElementId, LayerBuilder>,
    id_use_counts: HashMap<ElementId, u32>,
    transitions: HashMap<ElementId, f32>,
    previous_transitions: HashMap<ElementId, f32>,
}

/// Input that is valid for one frame.
#[derive(Default)]
pub(crate) struct FrameInput {
    pub response: Option<(ElementId, WidgetResponse)>,
    pub surface_events: Vec<(ElementId, SurfaceEvent)>,
    pub shortcut: Option<Shortcut>,
    /// The direction of an arrow key that moves the focus, with y down.
    pub focus_direction: Option<IVec2>,
    pub control_arrival_time: Option<Instant>,
    pub was_button_clicked: bool,
}

/// The state of an element's entity after the previous frame's layout.
#[derive(Clone, Default)]
pub(crate) struct WidgetState {
    pub rect: Rect,
    pub is_hovered: bool,
    pub is_pressed: bool,
    pub is_focused: bool,
    pub has_overflow: bool,
    /// A text field's contents, if the user changed them in this frame.
    pub edited_text: Option<String>,
    /// A text field's contents, while it has the focus.
    pub draft_text: Option<String>,
}

pub(crate) enum WidgetResponse {
    Activated,
    ValueChanged(f32),
}

/// The state of the layer under construction.
#[derive(Default)]
struct LayerBuilder {
    layer_id: ElementId,
    scope_id: ElementId,
    /// The elements whose children are being added, outermost first.
    element_stack: Vec<Element>,
    last_control: Option<ElementId>,
    initial_focus: Option<ElementId>,
}

pub(crate) struct Layer {
    pub depth: LayerDepth,
    pub root: Element,
    pub initial_focus: Option<ElementId>,
}

/// The stacking order of layers. Of those below `Notifications`, only the highest receives input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerDepth {
    Screen,
    Dialog,
    /// A dialog opened from another dialog.
    NestedDialog,
    Notifications,
}

/// Includes the key's type, because variants of different enums can have the same hash.
fn get_slot_id<K: Hash>(key: K) -> ElementId {
    ElementId::default().with_key(("slot", std::any::type_name::<K>(), key))
}

impl Ui {
    pub(crate) fn new(assets: UiAssets) -> Self {
        Self {
            theme: Theme::new(theme::SHARED_SWATCHES.iter().copied(), &[]),
            atlas: Atlas::new(assets),
            reduced_motion: false,
            delta_seconds: 0.0,
            window_size: Vec2::ZERO,
            scale_factor: 1.0,
            should_restore_focus: false,
            layers: Vec::new(),
            active_layer: default(),
            widget_states: default(),
            input: default(),
            is_focus_visible: false,
            was_activated_by_key: false,
            is_double_click: false,
            focus_request: None,
            scroll_target: None,
            is_input_deferred: false,
            is_redraw_requested: false,
            redraw_delay_seconds: None,
            builder: default(),
            slots: default(),
            id_use_counts: default(),
            transitions: default(),
            previous_transitions: default(),
        }
    }

    /// Adds a column that covers the window. `key` identifies the layer across frames.
    pub fn add_layer(&mut self, depth: LayerDepth, key: impl Hash, build: impl FnOnce(&mut Ui)) {
        let id = ElementId::default().with_key(key);
        let kind = match depth {
            LayerDepth::Notifications => ElementKind::Passthrough,
            _ => ElementKind::Container,
        };
        let element_stack = vec![Element::new(id, kind, column(0.0).cover_parent())];
        let builder = LayerBuilder { layer_id: id, scope_id: id, element_stack, ..default() };
        let outer_builder = mem::replace(&mut self.builder, builder);
        build(self);
        let mut builder = mem::replace(&mut self.builder, outer_builder);
        let root = builder.element_stack.pop().expect("element_stack must contain the layer root");
        self.layers.push(Layer { depth, root, initial_focus: builder.initial_focus });
    }

    /// Adds an empty passthrough container, which later systems in this frame can populate with
    /// [`fill_slot`](Self::fill_slot). `key` must be unique in the frame.
    pub fn add_slot(&mut self, key: impl Hash, node: Node) {
        let id = get_slot_id(key);
        let LayerBuilder { layer_id, scope_id, .. } = self.builder;
        let element_stack = vec![Element::new(id, ElementKind::Passthrough, default())];
        self.slots.insert(id, LayerBuilder { layer_id, scope_id, element_stack, ..default() });
        self.add_element(Element::new(id, ElementKind::Passthrough, node), |_| {});
    }

    /// Appends the elements that `build` adds to the slot `key`, in the slot's layer and ID scope.
    /// Returns false without calling `build` if that slot has not been added in this frame.
    pub fn fill_slot(&mut self, key: impl Hash, build: impl FnOnce(&mut Ui)) -> bool {
        let id = get_slot_id(key);
        let Some(builder) = self.slots.remove(&id) else { return false };
        let outer_builder = mem::replace(&mut self.builder, builder);
        build(self);
        self.slots.insert(id, mem::replace(&mut self.builder, outer_builder));
        true
    }

    /// Removes this frame's layers and returns them bottom to top, with their slots filled.
    pub(crate) fn take_layers(&mut self) -> Vec<Layer> {
        let mut layers = mem::take(&mut self.layers);
        layers.sort_by_key(|layer| layer.depth);
        for layer in &mut layers {
            self.resolve_slots(&mut layer.root, &mut layer.initial_focus);
        }
        self.slots.clear();
        layers
    }

    /// Moves the contents of each slot below `element` into its container.
    fn resolve_slots(&mut self, element: &mut Element, initial_focus: &mut Option<ElementId>) {
        if self.slots.is_empty() {
            return;
        }
        if let Some(mut slot) = self.slots.remove(&element.id) {
            element.children = slot.element_stack.remove(0).children;
            *initial_focus = initial_focus.or(slot.initial_focus);
            if element.children.is_empty() {
                // An empty slot must not add a gap to its parent.
                element.properties.node.display = Display::None;
            }
        }
        for child in &mut element.children {
            self.resolve_slots(child, initial_focus);
        }
    }

    /// Adds `key` to the IDs of the controls that `build` adds, to distinguish equal labels.
    pub fn with_id_scope(&mut self, key: impl Hash, build: impl FnOnce(&mut Ui)) {
        let outer_scope_id = self.builder.scope_id;
        self.builder.scope_id = outer_scope_id.with_key(key);
        build(self);
        self.builder.scope_id = outer_scope_id;
    }

    /// Returns this frame's events for the surface `name`, in arrival order. Available from
    /// `PreUpdate` until [`UiSet::Reconcile`](crate::UiSet::Reconcile).
    pub fn get_surface_events(&self, name: &str) -> Vec<SurfaceEvent> {
        let id = ElementId::from_surface_name(name);
        let events = self.input.surface_events.iter().filter(|(target, _)| *target == id);
        events.map(|(_, event)| event.clone()).collect()
    }

    /// Returns the `input` field of each of [`get_surface_events`](Self::get_surface_events).
    pub fn get_surface_input(&self, name: &str) -> Vec<SurfaceInput> {
        self.get_surface_events(name).into_iter().map(|event| event.input).collect()
    }

    /// Returns the size of the surface `name` in UI units, or zero before its first layout.
    pub fn get_surface_size(&self, name: &str) -> Vec2 {
        self.get_widget_state(ElementId::from_surface_name(name)).rect.size()
    }

    /// Whether the surface `name` has the focus during keyboard navigation.
    pub fn is_surface_focus_visible(&self, name: &str) -> bool {
        self.is_focus_visible
            && self.get_widget_state(ElementId::from_surface_name(name)).is_focused
    }

    /// Gives the last added control the focus when its layer opens. The first call in a layer wins.
    pub fn set_initial_focus(&mut self) {
        self.builder.initial_focus = self.builder.initial_focus.or(self.builder.last_control);
    }

    /// Moves the focus to the last added control.
    pub fn request_focus(&mut self) {
        self.focus_request = self.builder.last_control;
    }

    /// Scrolls the last added control into view when it first becomes the target. Call it in every
    /// frame, for at most one control.
    pub fn scroll_into_view_once(&mut self) {
        self.scroll_target = self.builder.last_control;
    }

    /// Returns the contents of the last added text field, if it has the focus.
    pub fn get_draft_text(&self) -> Option<String> {
        self.get_widget_state(self.builder.last_control?).draft_text
    }

    /// Whether the layer under construction receives input.
    pub fn is_layer_active(&self) -> bool {
        self.builder.layer_id == self.active_layer
    }

    /// Consumes `shortcut` if it was pressed in this frame and the current layer is active.
    pub fn take_shortcut(&mut self, shortcut: Shortcut) -> bool {
        self.is_layer_active() && self.take_global_shortcut(shortcut)
    }

    /// Consumes `shortcut` if it was pressed in this frame, whichever layer is active.
    pub fn take_global_shortcut(&mut self, shortcut: Shortcut) -> bool {
        let is_taken = self.input.shortcut.take_if(|pressed| *pressed == shortcut).is_some();
        self.is_input_deferred |= is_taken;
        is_taken
    }

    /// Returns the arrival time of this frame's shortcut, click or key press on a control, on the
    /// same clock as [`SurfaceEvent::arrival_time`].
    pub fn get_control_arrival_time(&self) -> Option<Instant> {
        self.input.control_arrival_time
    }

    /// Whether a button or toggle was activated in this frame, other than by its shortcut.
    pub fn was_button_clicked(&self) -> bool {
        self.input.was_button_clicked
    }

    /// Whether the last mouse press was the second of a double click.
    pub fn is_double_click(&self) -> bool {
        self.is_double_click
    }

    /// Requests another frame. Without a request the app sleeps until the next input.
    pub fn request_redraw(&mut self) {
        self.is_redraw_requested = true;
    }

    /// Requests a frame after at most `seconds`.
    pub fn request_redraw_after(&mut self, seconds: f32) {
        self.redraw_delay_seconds = Some(self.redraw_delay_seconds.unwrap_or(seconds).min(seconds));
    }

    /// Keeps all input queued during the next frame, because its target does not exist yet.
    pub fn defer_input(&mut self) {
        self.is_input_deferred = true;
    }

    pub fn is_input_deferred(&self) -> bool {
        self.is_input_deferred
    }

    /// Paints a drawing of `size` UI units.
    pub fn create_drawing(&mut self, size: Vec2, paint: impl FnOnce(&mut Painter)) -> Drawing {
        if size.min_element() < 1.0 {
            return default();
        }
        let mut painter = Painter::new(&self.theme, &mut self.atlas, size, self.scale_factor);
        paint(&mut painter);
        painter.finish()
    }

    /// Paints at the fixed size of `element`, or else at its size in the previous frame.
    pub(crate) fn paint_element(
        &mut self,
        element: &mut Element,
        paint: impl FnOnce(&mut Painter),
    ) {
        let size = match (element.properties.node.width, element.properties.node.height) {
            (Val::Px(width), Val::Px(height)) => vec2(width, height),
            _ => self.get_widget_state(element.id).rect.size(),
        };
        element.drawing = Some(self.create_drawing(size, paint));
    }

    /// Returns a value that eases from 0 to 1 after the current layer opens.
    pub(crate) fn advance_layer_transition(&mut self) -> f32 {
        let id = self.builder.layer_id.with_key("opening");
        self.previous_transitions.entry(id).or_insert(0.0);
        self.advance_transition(id, true)
    }

    /// Returns a value that eases to 1 while `is_on`, and to 0 otherwise.
    pub(crate) fn advance_transition(&mut self, id: ElementId, is_on: bool) -> f32 {
        let target = f32::from(is_on);
        let previous = self.previous_transitions.get(&id).copied().unwrap_or(target);
        let max_step =
            if self.reduced_motion { 1.0 } else { self.delta_seconds / TRANSITION_SECONDS };
        let value = previous + (target - previous).clamp(-max_step, max_step);
        self.transitions.insert(id, value);
        self.is_redraw_requested |= value != target;
        EaseFunction::SmoothStep.sample_clamped(value)
    }

    pub(crate) fn get_widget_state(&self, id: ElementId) -> WidgetState {
        self.widget_states.get(&id).cloned().unwrap_or_default()
    }

    pub(crate) fn take_response(&mut self, id: ElementId) -> Option<WidgetResponse> {
        self.input.response.take_if(|(target, _)| *target == id).map(|(_, response)| response)
    }

    /// Derives an ID from `key`, so that a control keeps the focus when its siblings change.
    pub(crate) fn create_control_id(&mut self, key: impl Hash) -> ElementId {
        let id = self.builder.scope_id.with_key(key);
        let use_count = self.id_use_counts.entry(id).or_default();
        *use_count += 1;
        id.with_key(*use_count)
    }

    /// Creates an element whose ID derives from its index in its parent.
    pub(crate) fn create_element(&self, kind: ElementKind, node: Node) -> Element {
        let parent = self.builder.element_stack.last().expect("element created outside a layer");
        let id = parent.id.with_key((parent.children.len(), mem::discriminant(&kind)));
        Element::new(id, kind, node)
    }

    /// Appends `element` to the current parent, with the children that `build` adds.
    pub(crate) fn add_element(&mut self, mut element: Element, build: impl FnOnce(&mut Ui)) {
        let properties = &mut element.properties;
        let control_id = properties.kind.is_focusable().then_some(element.id);
        if properties.kind != ElementKind::Surface
            && (self.is_focus_visible || self.was_activated_by_key)
            && self.get_widget_state(element.id).is_focused
        {
            properties.focus_ring_color = self.theme[theme::TEXT];
        }
        if properties.node.border != UiRect::ZERO {
            // Layout rounding removes some sides of a border with a fractional pixel width.
            let width = self.scale_factor.round().max(1.0) / self.scale_factor;
            properties.node.border = UiRect::all(px(width));
        }
        self.builder.element_stack.push(element);
        build(self);
        let stack = &mut self.builder.element_stack;
        let element = stack.pop().expect("element_stack must contain the pushed element");
        stack.last_mut().expect("element added outside a layer").children.push(element);
        self.builder.last_control = control_id.or(self.builder.last_control);
    }

    pub(crate) fn end_frame(&mut self) {
        self.previous_transitions = mem::take(&mut self.transitions);
        self.id_use_counts.clear();
        self.input = default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_ids_are_unique_in_a_frame_and_stable_across_frames() {
        let mut ui = Ui::new(UiAssets::TEST);
        let first_frame = [ui.create_control_id("OK"), ui.create_control_id("OK")];
        ui.end_frame();
        ui.create_control_id("Cancel");
        assert_ne!(first_frame[0], first_frame[1]);
        assert_eq!([ui.create_control_id("OK"), ui.create_control_id("OK")], first_frame);
    }

    #[test]
    fn a_slot_is_filled_in_order_and_in_its_own_layer() {
        let mut ui = Ui::new(UiAssets::TEST);
        ui.active_layer = ElementId::default().with_key("screen");
        ui.add_layer(LayerDepth::Screen, "screen", |ui| ui.add_slot("panel", default()));
        for label in ["first", "second"] {
            assert!(ui.fill_slot("panel", |ui| {
                assert!(ui.is_layer_active());
                ui.add_text_button(label);
                ui.set_initial_focus();
            }));
        }
        assert!(!ui.fill_slot("overlay", |_| panic!("the slot was not added")));

        let layers = ui.take_layers();
        let buttons = &layers[0].root.children[0].children;
        let labels: Vec<_> =
            buttons.iter().map(|button| &button.properties.accessible_label).collect();
        assert_eq!(labels, ["first", "second"]);
        assert_eq!(layers[0].initial_focus, Some(buttons[0].id));
        assert!(!ui.fill_slot("panel", |_| {}));
    }

    #[test]
    fn a_transition_requests_redraws_until_it_completes() {
        let mut ui = Ui::new(UiAssets::TEST);
        ui.delta_seconds = TRANSITION_SECONDS / 2.0;
        let frames = [false, true, true].map(|is_on| {
            let value = ui.advance_transition(default(), is_on);
            ui.end_frame();
            (value, mem::take(&mut ui.is_redraw_requested))
        });
        assert_eq!(frames, [(0.0, false), (0.5, true), (1.0, false)]);
    }
}
