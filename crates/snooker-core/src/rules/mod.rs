mod action;
mod call;
mod doubles;
mod drill;
mod frame;
mod game;
mod line_of_sight;
mod options;
mod placement;
mod playable;
mod referee;
mod stroke;
mod view;

pub use action::{Action, Choice, Event, Illegal, PlayedStroke};
pub use call::{Call, Foul, FoulKind, FrameEnd};
pub use doubles::PlayingOrder;
pub use drill::{Drill, DrillError, DrillGoal, DrillProgress, DrillSpec};
pub use frame::{BallOn, Frame};
pub use game::Snooker;
#[cfg(feature = "ai")]
pub(crate) use line_of_sight::LineOfSight;
pub use options::{Options, Setup, SetupError};
pub use placement::TOUCHING_DISTANCE;
pub use referee::{Attempt, Facts, FrameStatus, Ruling};
pub use stroke::{ElevatedStroke, Stroke};
pub use view::{Phase, View};

/// Fields that version 1 lacks are omitted at their defaults, so its documents are written unchanged.
#[cfg(feature = "serde")]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
