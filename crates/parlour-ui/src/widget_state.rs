//! Copies the window size, the previous frame's layout and the widgets' input state into [`Ui`].

use bevy::{
    a11y::ActionRequest,
    input_focus::{InputFocus, InputFocusVisible},
    picking::hover::Hovered,
    prelude::*,
    text::EditableText,
    ui::Pressed,
    ui_widgets::{Activate, ValueChange},
};

use crate::{
    context::{Ui, WidgetResponse, WidgetState},
    element::{ElementId, Interactive, SyncedText},
    layout::compute_node_rect,
    schedule::UiSet,
};

/// The window size, in logical pixels, at which the UI scale is 1.
const REFERENCE_WINDOW_SIZE: Vec2 = vec2(1280.0, 800.0);
/// Keeps text readable in a small window.
const MIN_UI_SCALE: f32 = 0.85;
/// The smallest area, in UI units, that the layouts need. Takes precedence over `MIN_UI_SCALE`.
const MIN_LAYOUT_SIZE: Vec2 = vec2(940.0, 700.0);
/// The scale is quantized, because each font size needs a glyph atlas of its own.
const SCALE_STEPS_PER_UNIT: f32 = 20.0;

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<ActionRequest>()
        .add_systems(
            Update,
            (update_ui_scale, read_widget_states, handle_accessibility_requests)
                .chain()
                .in_set(UiSet::ReadInput),
        )
        .add_observer(|event: On<Activate>, ids: Query<&ElementId>, mut ui: ResMut<Ui>| {
            ui.input.response =
                ids.get(event.entity).ok().map(|id| (*id, WidgetResponse::Activated));
        })
        .add_observer(|event: On<ValueChange<f32>>, ids: Query<&ElementId>, mut ui: ResMut<Ui>| {
            let response = WidgetResponse::ValueChanged(event.value);
            ui.input.response = ids.get(event.source).ok().map(|id| (*id, response));
        });
}

/// Returns the logical pixels per UI unit for a window of `window_size` logical pixels.
fn compute_ui_scale(window_size: Vec2) -> f32 {
    let count_steps = |size: Vec2| (window_size / size).min_element() * SCALE_STEPS_PER_UNIT;
    let min_scale =
        MIN_UI_SCALE.min(count_steps(MIN_LAYOUT_SIZE).floor().max(1.0) / SCALE_STEPS_PER_UNIT);
    (count_steps(REFERENCE_WINDOW_SIZE).round() / SCALE_STEPS_PER_UNIT).max(min_scale)
}

fn update_ui_scale(window: Single<&Window>, mut ui_scale: ResMut<UiScale>, mut ui: ResMut<Ui>) {
    let scale = compute_ui_scale(window.size());
    if ui_scale.0 != scale {
        ui_scale.0 = scale;
    }
    ui.window_size = window.size() / scale;
    ui.scale_factor = scale * window.scale_factor();
}

pub(crate) fn read_widget_states(
    mut nodes: Query<(
        Entity,
        &ElementId,
        &ComputedNode,
        &UiGlobalTransform,
        Option<&Hovered>,
        Has<Pressed>,
        Option<(&EditableText, &mut SyncedText)>,
    )>,
    focus: Res<InputFocus>,
    focus_visible: Res<InputFocusVisible>,
    mut ui: ResMut<Ui>,
) {
    ui.is_focus_visible = focus_visible.0;
    ui.widget_states.clear();
    for (entity, id, node, transform, hovered, is_pressed, field) in &mut nodes {
        let is_focused = focus.get() == Some(entity);
        let draft_text =
            field.as_ref().filter(|_| is_focused).map(|(field, _)| field.value().to_string());
        let edited_text = field.and_then(|(field, mut synced_text)| {
            let text = field.value().to_string();
            synced_text.set_if_neq(SyncedText(text.clone())).then_some(text)
        });
        let state = WidgetState {
            rect: compute_node_rect(node, transform),
            is_hovered: hovered.is_some_and(Hovered::get),
            is_pressed,
            is_focused,
            has_overflow: node.content_size.y > node.size.y + 1.0,
            edited_text,
            draft_text,
        };
        ui.widget_states.insert(*id, state);
    }
}

fn handle_accessibility_requests(
    mut requests: MessageReader<ActionRequest>,
    ids: Query<&ElementId, With<Interactive>>,
    mut ui: ResMut<Ui>,
) {
    for request in requests.read() {
        let target =
            Entity::try_from_bits(request.target_node.0).and_then(|entity| ids.get(entity).ok());
        match request.action {
            accesskit::Action::Click => {
                ui.input.response = target.map(|id| (*id, WidgetResponse::Activated));
            }
            accesskit::Action::Focus => ui.focus_request = target.copied(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ui_scale_follows_the_shorter_axis() {
        assert_eq!(compute_ui_scale(vec2(1280.0, 800.0)), 1.0);
        assert_eq!(compute_ui_scale(vec2(3840.0, 1600.0)), 2.0);
        assert_eq!(compute_ui_scale(vec2(800.0, 600.0)), MIN_UI_SCALE);
    }

    #[test]
    fn every_window_size_provides_the_minimum_layout_size() {
        for width in (400..4000).step_by(37) {
            for height in (300..2200).step_by(41) {
                let size = ivec2(width, height).as_vec2();
                let layout_size = size / compute_ui_scale(size);
                assert!(layout_size.cmpge(MIN_LAYOUT_SIZE - 0.01).all(), "{size}: {layout_size}");
            }
        }
    }
}
