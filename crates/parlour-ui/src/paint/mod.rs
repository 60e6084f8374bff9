//! Immediate-mode 2D drawing: each shape is a quad that a small fragment shader fills.
//!
//! The shaders anti-alias their own edges, so drawings are sharp at any scale without MSAA.

mod atlas;
mod atlas_images;
pub mod brush;
mod drawing;
mod model;
mod painter;
mod shape;

pub use atlas::Atlas;
pub use atlas_images::{Portrait, rasterize_svg};
pub use brush::Brush;
pub use drawing::Drawing;
pub use model::Model;
pub use painter::{Painter, fit_rect};
pub use shape::Shape;

pub(crate) use atlas::ATLAS_SIZE;
pub(crate) use drawing::ShapeInstance;
pub(crate) use model::MeshBuffers;
