use bevy::prelude::*;

/// The interface's system sets in `Update`, in execution order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UiSet {
    /// Copies the previous frame's layout and the widgets' input state into [`Ui`](crate::Ui).
    ReadInput,
    /// Application systems read input and describe the interface.
    Build,
    /// Updates the `bevy_ui` entities to match the description.
    Reconcile,
}

/// Schedules the next frame, in `Last`. A redraw request must be made before this set.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RedrawSystems;

pub(crate) fn plugin(app: &mut App) {
    app.configure_sets(Update, (UiSet::ReadInput, UiSet::Build, UiSet::Reconcile).chain());
}
