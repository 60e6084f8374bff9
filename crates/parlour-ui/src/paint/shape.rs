use bevy::prelude::*;

/// A rectangle for a [`Brush`](super::Brush) to fill, with the values that its shader reads.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shape {
    pub center: Vec2,
    pub half_size: Vec2,
    /// The rotation about `center`, clockwise in radians.
    pub angle: f32,
    pub color: Color,
    pub secondary_color: Color,
    /// Brush-specific parameters.
    pub params_a: Vec4,
    /// Brush-specific parameters.
    pub params_b: Vec4,
}

impl Shape {
    /// Sets both colors to `color` and all parameters to zero.
    pub fn new(rect: Rect, color: Color) -> Self {
        Self { half_size: rect.half_size(), ..Self::from_circle(rect.center(), 0.0, color) }
    }

    /// Creates the bounding square of a circle.
    pub fn from_circle(center: Vec2, radius: f32, color: Color) -> Self {
        Self { center, half_size: Vec2::splat(radius), color, secondary_color: color, ..default() }
    }

    /// Sets the corner radius for the `BOX`, `BEVELED`, `WOOD` and `FELT` brushes.
    pub fn with_corner_radius(self, radius: f32) -> Self {
        Self { params_a: self.params_a.with_x(radius), ..self }
    }

    /// Makes the `BOX` brush draw a stroke of `width` inside the edge.
    pub fn with_stroke(self, width: f32) -> Self {
        Self { params_a: self.params_a.with_y(width), ..self }
    }

    /// Makes the `BOX` brush fade over `blur` on each side of the edge.
    pub fn with_blur(self, blur: f32) -> Self {
        Self { half_size: self.half_size + blur, params_a: self.params_a.with_z(blur), ..self }
    }
}
