//! Queues window events and routes each to a surface, a shortcut or Bevy's widgets.
//!
//! All consecutive surface input is delivered in one frame. A click or key press for a control or
//! a shortcut is delivered in a frame of its own, so that it applies to the layout and focus that
//! result from the earlier input. Consecutive characters for a text field count as one press.

use std::{
    collections::VecDeque,
    mem,
    time::{Duration, Instant},
};

use bevy::{
    clipboard::Clipboard,
    ecs::{message::MessageUpdateSystems, system::SystemParam},
    input::{
        keyboard::{Key, KeyboardInput},
        mouse::{MouseButtonInput, MouseScrollUnit},
    },
    input_focus::{FocusCause, InputFocus, InputFocusVisible},
    picking::PickingSystems,
    prelude::*,
    text::EditableText,
    time::TimeSystems,
    ui::{CalculatedClip, ComputedStackIndex},
    ui_widgets::Slider,
    window::WindowEvent,
};

use crate::{
    context::Ui,
    element::{ElementId, Interactive, Surface},
    input::{KeyPress, Modifiers, Shortcut, SurfaceEvent, SurfaceInput},
    layout::compute_node_rect,
};

const DOUBLE_CLICK_INTERVAL: Duration = Duration::from_millis(400);

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(
        First,
        dispatch_input.after(MessageUpdateSystems).after(TimeSystems).before(PickingSystems::Input),
    )
    .add_systems(PostUpdate, clear_dispatched_events);
}

/// The state of the input devices after the last dispatched event.
#[derive(Default)]
struct DeviceState {
    /// In UI units from the window's top left corner. `None` outside the window.
    pointer_position: Option<Vec2>,
    /// The surface that is under the pointer or has captured it.
    pointer_target: Option<Entity>,
    /// The held buttons that were pressed on `pointer_target`.
    captured_buttons: Vec<MouseButton>,
    held_modifier_keys: Vec<(KeyCode, Key)>,
    last_press_time: Option<Instant>,
}

impl DeviceState {
    fn get_modifiers(&self) -> Modifiers {
        let is_held = |key: Key| self.held_modifier_keys.iter().any(|(_, held)| *held == key);
        Modifiers {
            shift: is_held(Key::Shift),
            control: is_held(Key::Control) || is_held(Key::Super),
            alt: is_held(Key::Alt),
        }
    }
}

/// The receiver of an event, which determines the events that can share its frame.
#[derive(Clone, Copy, PartialEq)]
enum Route {
    /// Pointer motion, modifier keys, key releases and window state, which activate nothing.
    Passive,
    Surface,
    /// A character or space for the focused text field.
    TextEntry,
    /// Any other button or key event, for a widget or a shortcut.
    Control,
}

#[derive(SystemParam)]
struct InputRouter<'w, 's> {
    ui: ResMut<'w, Ui>,
    ui_scale: Res<'w, UiScale>,
    focus: ResMut<'w, InputFocus>,
    focus_visible: ResMut<'w, InputFocusVisible>,
    clipboard: ResMut<'w, Clipboard>,
    controls: Query<'w, 's, (Has<EditableText>, Has<Slider>), With<Interactive>>,
    surfaces: Query<'w, 's, Entity, (With<Surface>, With<Interactive>)>,
    nodes: Query<
        'w,
        's,
        (
            &'static ElementId,
            &'static ComputedNode,
            &'static UiGlobalTransform,
            Option<&'static CalculatedClip>,
        ),
    >,
    /// Elements have a `Pickable` only if picking ignores them.
    pickable_nodes:
        Query<'w, 's, (Entity, &'static ComputedStackIndex), (With<ElementId>, Without<Pickable>)>,
    devices: Local<'s, DeviceState>,
}

fn dispatch_input(
    mut window_events: ResMut<Messages<WindowEvent>>,
    mut keyboard_events: ResMut<Messages<KeyboardInput>>,
    mut router: InputRouter,
    time: Res<Time<Real>>,
    mut queue: Local<VecDeque<(WindowEvent, Instant)>>,
) {
    let frame_start = time.last_update().unwrap_or(time.startup());
    for event in window_events.drain() {
        // Coalescing auto-repeats stops a backlog of them from outlasting the key's release.
        if !(is_key_repeat(&event) && queue.back().is_some_and(|(last, _)| is_key_repeat(last))) {
            queue.push_back((event, frame_start));
        }
    }
    keyboard_events.clear();

    // The previous frame may have changed the layout under a stationary pointer.
    router.update_pointer_target(queue.front().map_or(frame_start, |(_, time)| *time));
    let is_deferred = mem::take(&mut router.ui.is_input_deferred);
    let mut frame_route = Route::Passive;
    while !is_deferred && let Some((event, _)) = queue.front() {
        let route = router.get_route(event);
        let can_share_frame = match frame_route {
            Route::Passive => true,
            Route::Surface => matches!(route, Route::Passive | Route::Surface),
            Route::TextEntry => is_text_key(event),
            Route::Control => false,
        };
        let Some((event, arrival_time)) = queue.pop_front_if(|_| can_share_frame) else { break };
        router.handle_event(&event, route, arrival_time);
        if route != Route::Passive {
            frame_route = route;
            router.ui.request_redraw();
        }
        // Bevy would apply surface input at the frame's final pointer position and focus.
        if route != Route::Surface {
            if let WindowEvent::KeyboardInput(input) = &event {
                keyboard_events.write(input.clone());
            }
            window_events.write(event);
        }
    }
    router.ui.is_redraw_requested |= !queue.is_empty();
}

/// Ensures that only new events are in the buffer at the start of a frame. Those include the key
/// releases that Bevy synthesizes in `Last` when the window loses the focus.
fn clear_dispatched_events(mut window_events: ResMut<Messages<WindowEvent>>) {
    window_events.clear();
}

impl InputRouter<'_, '_> {
    fn get_route(&self, event: &WindowEvent) -> Route {
        let has_pointer_target = self.devices.pointer_target.is_some();
        match event {
            WindowEvent::MouseButtonInput(input) => {
                let is_for_surface = if input.state.is_pressed() {
                    has_pointer_target
                } else {
                    self.devices.captured_buttons.contains(&input.button)
                };
                if is_for_surface { Route::Surface } else { Route::Control }
            }
            WindowEvent::MouseWheel(_) if has_pointer_target => Route::Surface,
            WindowEvent::KeyboardInput(input)
                if input.state.is_pressed() && !is_modifier(&input.logical_key) =>
            {
                let press = self.create_key_press(input);
                if self.get_focused_control().0 {
                    let is_text = is_text_key(event) && !press.control;
                    if is_text { Route::TextEntry } else { Route::Control }
                } else if press.to_shortcut().is_some()
                    || press.key == Key::Tab
                    || self.get_key_targets(&press.key).is_empty()
                {
                    Route::Control
                } else {
                    Route::Surface
                }
            }
            _ => Route::Passive,
        }
    }

    fn handle_event(&mut self, event: &WindowEvent, route: Route, arrival_time: Instant) {
        if route == Route::Control {
            self.ui.input.control_arrival_time = Some(arrival_time);
        }
        match event {
            WindowEvent::CursorMoved(moved) => {
                self.devices.pointer_position = Some(moved.position / self.ui_scale.0);
                self.update_pointer_target(arrival_time);
                self.send_pointer_input(SurfaceInput::Moved, arrival_time);
            }
            WindowEvent::CursorLeft(_) if self.devices.captured_buttons.is_empty() => {
                self.devices.pointer_position = None;
                self.update_pointer_target(arrival_time);
            }
            WindowEvent::MouseWheel(wheel) => {
                let notches = match wheel.unit {
                    MouseScrollUnit::Line => wheel.y,
                    MouseScrollUnit::Pixel => {
                        wheel.y / MouseScrollUnit::SCROLL_UNIT_CONVERSION_FACTOR
                    }
                };
                self.send_pointer_input(
                    |position| SurfaceInput::Scrolled(position, notches),
                    arrival_time,
                );
            }
            WindowEvent::MouseButtonInput(input) => {
                self.handle_mouse_button(input, route, arrival_time);
            }
            WindowEvent::KeyboardInput(input) => self.handle_key(input, route, arrival_time),
            WindowEvent::KeyboardFocusLost(_) => self.devices.held_modifier_keys.clear(),
            _ => {}
        }
    }

    fn handle_mouse_button(&mut self, input: &MouseButtonInput, route: Route, time: Instant) {
        let button = input.button;
        if input.state.is_pressed() {
            let previous_time = self.devices.last_press_time.replace(time);
            self.ui.is_double_click =
                previous_time.is_some_and(|previous| time - previous < DOUBLE_CLICK_INTERVAL);
            self.ui.was_activated_by_key = false;
        }
        let Some(surface) = self.devices.pointer_target.filter(|_| route == Route::Surface) else {
            return;
        };
        self.devices.captured_buttons.retain(|captured| *captured != button);
        if input.state.is_pressed() {
            self.devices.captured_buttons.push(button);
            self.focus.set(surface, FocusCause::Pressed);
            self.focus_visible.0 = false;
            self.send_pointer_input(|position| SurfaceInput::Pressed(position, button), time);
        } else {
            self.send_pointer_input(|position| SurfaceInput::Released(position, button), time);
            self.update_pointer_target(time);
        }
    }

    fn handle_key(&mut self, input: &KeyboardInput, route: Route, time: Instant) {
        let press = self.create_key_press(input);
        self.devices.held_modifier_keys.retain(|(key_code, _)| *key_code != input.key_code);
        if !input.state.is_pressed() {
            for surface in self.get_key_targets(&press.key) {
                self.send_input(surface, SurfaceInput::KeyReleased(press.key.clone()), time);
            }
            return;
        }
        if is_modifier(&press.key) {
            self.devices.held_modifier_keys.push((input.key_code, press.key.clone()));
        }

        let (is_field_focused, is_slider_focused) = self.get_focused_control();
        let is_surface_focused = self.get_focused_surface().is_some();
        let (shortcut, direction) = (press.to_shortcut(), press.to_direction());
        self.ui.is_double_click = false;
        // Mouse users press these keys too, so they enable focus rings but no board cursor.
        self.ui.was_activated_by_key |= press.is_confirm() && !is_field_focused
            || press.key == Key::Enter
            || matches!(
                shortcut,
                Some(Shortcut::Back | Shortcut::Pause | Shortcut::NewGame | Shortcut::Restart)
            );
        self.focus_visible.0 |=
            (direction.is_some() || press.is_confirm() && !is_surface_focused) && !is_field_focused;

        if route != Route::Control {
            for surface in self.get_key_targets(&press.key) {
                let press = self.create_key_press(input);
                self.send_input(surface, SurfaceInput::KeyPressed(press), time);
            }
        } else if is_field_focused && press.key == Key::Enter {
            self.ui.input.shortcut = Some(Shortcut::Submit);
        } else if is_field_focused && press.to_character().is_some() {
            // The field handles character shortcuts, except Quit and a paste of non-text data.
            self.ui.input.shortcut = shortcut.filter(|shortcut| match shortcut {
                Shortcut::Quit => true,
                Shortcut::Paste => {
                    self.clipboard.fetch_text().poll_result().is_some_and(|text| text.is_err())
                }
                _ => false,
            });
        } else if shortcut.is_some() {
            self.ui.input.shortcut = shortcut;
        } else if direction
            .is_some_and(|step| step.x == 0 || !(is_field_focused || is_slider_focused))
        {
            self.focus_visible.0 = true;
            self.ui.input.focus_direction = direction;
        }
    }

    fn create_key_press(&self, input: &KeyboardInput) -> KeyPress {
        let Modifiers { shift, control, .. } = self.devices.get_modifiers();
        KeyPress { key: to_latin_key(input), shift, control, repeat: input.repeat }
    }

    /// Returns whether the focused control is a text field, and whether it is a slider.
    fn get_focused_control(&self) -> (bool, bool) {
        self.focus.get().and_then(|entity| self.controls.get(entity).ok()).unwrap_or_default()
    }

    fn get_focused_surface(&self) -> Option<Entity> {
        self.focus.get().filter(|entity| self.surfaces.contains(*entity))
    }

    /// Returns the surfaces that receive `key`: the focused one or, for a character outside a text
    /// field, all interactive ones.
    fn get_key_targets(&self, key: &Key) -> Vec<Entity> {
        match self.get_focused_surface() {
            Some(surface) => vec![surface],
            None if matches!(key, Key::Character(_)) && !self.get_focused_control().0 => {
                self.surfaces.iter().collect()
            }
            None => Vec::new(),
        }
    }

    /// Recomputes `pointer_target`, and sends `PointerLeft` to the previous target if it changed.
    fn update_pointer_target(&mut self, time: Instant) {
        let previous_target = self.devices.pointer_target;
        let has_capture = !self.devices.captured_buttons.is_empty()
            && previous_target.is_some_and(|surface| self.surfaces.contains(surface));
        if has_capture {
            return;
        }
        self.devices.captured_buttons.clear();
        let target = self.devices.pointer_position.and_then(|position| self.find_surface(position));
        self.devices.pointer_target = target;
        if let Some(surface) = previous_target.filter(|_| previous_target != target) {
            self.send_input(surface, SurfaceInput::PointerLeft, time);
        }
    }

    /// Returns the topmost pickable element at `position`, if it is an interactive surface.
    fn find_surface(&self, position: Vec2) -> Option<Entity> {
        let contains_position = |entity: Entity| {
            self.nodes.get(entity).is_ok_and(|(_, node, transform, clip)| {
                let pixel_position = position / node.inverse_scale_factor;
                compute_node_rect(node, transform).contains(position)
                    && clip.is_none_or(|clip| clip.clip.contains(pixel_position))
            })
        };
        let (surface, surface_index) = (self.pickable_nodes.iter_many(self.surfaces))
            .filter(|(entity, _)| contains_position(*entity))
            .max_by_key(|(_, index)| index.0)?;
        let is_covered = (self.pickable_nodes.iter())
            .any(|(entity, index)| index.0 > surface_index.0 && contains_position(entity));
        (!is_covered).then_some(surface)
    }

    /// Returns the pointer position in the coordinates of `surface`, if that is the pointer target.
    fn get_local_pointer_position(&self, surface: Entity) -> Option<Vec2> {
        let (_, node, transform, _) = self.nodes.get(surface).ok()?;
        let position = self.devices.pointer_position? - compute_node_rect(node, transform).min;
        (self.devices.pointer_target == Some(surface)).then_some(position)
    }

    fn send_pointer_input(
        &mut self,
        create_input: impl FnOnce(Vec2) -> SurfaceInput,
        time: Instant,
    ) {
        if let Some(surface) = self.devices.pointer_target
            && let Some(position) = self.get_local_pointer_position(surface)
        {
            self.send_input(surface, create_input(position), time);
        }
    }

    fn send_input(&mut self, surface: Entity, input: SurfaceInput, arrival_time: Instant) {
        let Ok((id, ..)) = self.nodes.get(surface) else { return };
        let event = SurfaceEvent {
            input,
            arrival_time,
            pointer_position: self.get_local_pointer_position(surface),
            modifiers: self.devices.get_modifiers(),
        };
        self.ui.input.surface_events.push((*id, event));
    }
}

fn is_key_repeat(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::KeyboardInput(input) if input.repeat)
}

fn is_text_key(event: &WindowEvent) -> bool {
    matches!(event, WindowEvent::KeyboardInput(input) if matches!(input.logical_key, Key::Character(_) | Key::Space))
}

fn is_modifier(key: &Key) -> bool {
    matches!(key, Key::Shift | Key::Control | Key::Super | Key::Alt)
}

/// Maps a non-ASCII character to the Latin letter of its physical key, so that shortcuts work in
/// non-Latin layouts.
fn to_latin_key(input: &KeyboardInput) -> Key {
    match (&input.logical_key, format!("{:?}", input.key_code).strip_prefix("Key")) {
        (Key::Character(text), Some(letter)) if !text.is_ascii() => {
            Key::Character(letter.to_lowercase().into())
        }
        (key, _) => key.clone(),
    }
}
