//! The methods of [`Ui`](crate::Ui) that add elements.

mod button;
mod containers;
mod controls;
mod text;

pub use button::Button;

/// The height of buttons and text fields, in UI units.
const CONTROL_HEIGHT: f32 = 38.0;
