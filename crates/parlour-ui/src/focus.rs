//! Moves the focus with the arrow keys, and scrolls the focused control into view.

use bevy::{
    input_focus::{
        InputFocus, directional_navigation::DirectionalNavigationPlugin,
        tab_navigation::TabNavigationPlugin,
    },
    math::CompassOctant,
    prelude::*,
    ui::auto_directional_navigation::AutoDirectionalNavigator,
    ui_widgets::ScrollIntoView,
};

use crate::{context::Ui, element::ElementId, schedule::UiSet, widget_state::read_widget_states};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((TabNavigationPlugin, DirectionalNavigationPlugin)).add_systems(
        Update,
        (navigate_focus, scroll_to_focus, scroll_to_target)
            .chain()
            .before(read_widget_states)
            .in_set(UiSet::ReadInput),
    );
}

/// Runs after Bevy has dispatched the key, so that the newly focused control does not receive it.
fn navigate_focus(mut navigator: AutoDirectionalNavigator, ui: Res<Ui>) {
    if let Some(step) = ui.input.focus_direction {
        let direction = Dir2::new_unchecked(vec2(step.x as f32, -step.y as f32));
        // An error means that there is no control in `direction`; the focus is then unchanged.
        navigator.navigate(CompassOctant::from(direction)).ok();
    }
}

fn scroll_to_focus(
    mut commands: Commands,
    focus: Res<InputFocus>,
    nodes: Query<&ComputedNode>,
    mut previous_target: Local<Option<Entity>>,
) {
    let target = focus.get().filter(|entity| nodes.get(*entity).is_ok_and(|node| !node.is_empty()));
    if target != *previous_target {
        *previous_target = target;
        if let Some(entity) = target {
            commands.trigger(ScrollIntoView { entity });
        }
    }
}

/// Runs in the frame after the target was described, when its layout is known.
fn scroll_to_target(
    mut commands: Commands,
    mut ui: ResMut<Ui>,
    elements: Query<(Entity, &ElementId)>,
    mut previous_target: Local<Option<ElementId>>,
) {
    let target = ui.scroll_target.take();
    if std::mem::replace(&mut *previous_target, target) != target
        && let Some((entity, _)) = elements.iter().find(|(_, id)| Some(**id) == target)
    {
        commands.trigger(ScrollIntoView { entity });
    }
}
