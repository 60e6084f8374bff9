use bevy::{math::Affine2, prelude::*};

use super::{
    atlas::Atlas,
    brush::{BACKGROUND, BALL, BEVELED, BOX, Brush, FELT, TRIANGLE, WOOD},
    drawing::{Drawing, ShapeInstance},
    model::Model,
    shape::Shape,
};
use crate::theme::{self, Theme};

/// Records a [`Drawing`] back to front, in UI units from its top left corner, with y down.
///
/// Consecutive shapes with the same brush share a draw call, so paint large boards layer by layer.
pub struct Painter<'a> {
    pub theme: &'a Theme,
    pub(super) atlas: &'a mut Atlas,
    drawing: Drawing,
    size: Vec2,
    pixels_from_local: Affine2,
    opacity: f32,
    clip_rect: Rect,
}

/// Returns the largest rectangle with the aspect ratio of `size`, centered in `bounds`.
pub fn fit_rect(size: Vec2, bounds: Rect) -> Rect {
    Rect::from_center_size(bounds.center(), size * (bounds.size() / size).min_element().max(0.0))
}

impl<'a> Painter<'a> {
    /// `size` is in UI units, and `scale_factor` is the number of physical pixels per UI unit.
    pub fn new(theme: &'a Theme, atlas: &'a mut Atlas, size: Vec2, scale_factor: f32) -> Self {
        let pixels_from_local = Affine2::from_scale(Vec2::splat(scale_factor));
        let clip_rect = Rect::from_corners(Vec2::ZERO, size * scale_factor);
        Self { theme, atlas, drawing: default(), size, pixels_from_local, opacity: 1.0, clip_rect }
    }

    pub fn finish(self) -> Drawing {
        self.drawing
    }

    /// The rectangle of the whole drawing in UI units. Output is clipped to it.
    pub fn bounds(&self) -> Rect {
        Rect::from_corners(Vec2::ZERO, self.size)
    }

    /// The size of one physical pixel in the current coordinates.
    pub fn pixel_size(&self) -> f32 {
        self.pixels_from_local.matrix2.x_axis.length_recip()
    }

    /// Runs `paint` in coordinates that `transform` maps to the current ones.
    pub fn with_transform(&mut self, transform: Affine2, paint: impl FnOnce(&mut Self)) {
        let outer_transform = self.pixels_from_local;
        self.pixels_from_local = outer_transform * transform;
        paint(self);
        self.pixels_from_local = outer_transform;
    }

    /// Runs `paint` in coordinates from zero to `size`, scaled to fit and centered in the bounds.
    pub fn with_fitted_size(&mut self, size: Vec2, paint: impl FnOnce(&mut Self)) {
        let rect = fit_rect(size, self.bounds());
        let transform = Affine2::from_scale_angle_translation(rect.size() / size, 0.0, rect.min);
        self.with_transform(transform, paint);
    }

    /// Runs `paint` with each shape's opacity multiplied by `opacity`.
    pub fn with_opacity(&mut self, opacity: f32, paint: impl FnOnce(&mut Self)) {
        let outer_opacity = self.opacity;
        self.opacity *= opacity.clamp(0.0, 1.0);
        paint(self);
        self.opacity = outer_opacity;
    }

    /// Runs `paint` with its output clipped to `rect`.
    pub fn with_clip(&mut self, rect: Rect, paint: impl FnOnce(&mut Self)) {
        let outer_clip_rect = self.clip_rect;
        let [min, max] =
            [rect.min, rect.max].map(|corner| self.pixels_from_local.transform_point2(corner));
        self.clip_rect = outer_clip_rect.intersect(Rect::from_corners(min, max));
        paint(self);
        self.clip_rect = outer_clip_rect;
    }

    pub fn draw_shape(&mut self, brush: &'static Brush, shape: Shape) {
        let mut axes = self.pixels_from_local.matrix2;
        if shape.angle != 0.0 {
            axes *= Mat2::from_angle(shape.angle);
        }
        let instance = self.create_instance(axes.to_cols_array(), shape);
        self.drawing.push_instance(brush, None, self.clip_rect, instance);
    }

    /// Draws `model` with the image at `uv_rect`. Its shader defines the meaning of `shape`.
    pub fn draw_model(&mut self, model: &'static Model, uv_rect: Vec4, shape: Shape) {
        let instance = self.create_instance(uv_rect.into(), shape);
        self.drawing.push_instance(&model.brush, Some(model.create_mesh), self.clip_rect, instance);
    }

    fn create_instance(&self, axes: [f32; 4], shape: Shape) -> ShapeInstance {
        ShapeInstance {
            axes,
            center: self.pixels_from_local.transform_point2(shape.center).into(),
            half_size: shape.half_size.into(),
            color: shape.color.to_linear().to_f32_array(),
            secondary_color: shape.secondary_color.to_linear().to_f32_array(),
            params_a: shape.params_a.into(),
            params_b: shape.params_b.into(),
            pixel_size: self.pixel_size(),
            opacity: self.opacity,
            target_size: [0.0; 2],
        }
    }

    /// Fills `rect`, with corners rounded by `radius`.
    pub fn fill_rect(&mut self, rect: Rect, radius: f32, color: Color) {
        self.fill_gradient(rect, radius, color, color);
    }

    pub fn fill_gradient(
        &mut self,
        rect: Rect,
        radius: f32,
        top_color: Color,
        bottom_color: Color,
    ) {
        let shape = Shape::new(rect, top_color).with_corner_radius(radius);
        self.draw_shape(&BOX, Shape { secondary_color: bottom_color, ..shape });
    }

    /// Draws a stroke of `width` inside the edge of `rect`.
    pub fn stroke_rect(&mut self, rect: Rect, radius: f32, width: f32, color: Color) {
        self.draw_shape(
            &BOX,
            Shape::new(rect, color).with_corner_radius(radius).with_stroke(width),
        );
    }

    /// Fills `rect` with an edge that fades over `blur` on each side, for shadows and glows.
    pub fn fill_blurred_rect(&mut self, rect: Rect, radius: f32, blur: f32, color: Color) {
        self.draw_shape(&BOX, Shape::new(rect, color).with_corner_radius(radius).with_blur(blur));
    }

    pub fn fill_circle(&mut self, center: Vec2, radius: f32, color: Color) {
        self.fill_rect(compute_bounding_square(center, radius), radius, color);
    }

    pub fn stroke_circle(&mut self, center: Vec2, radius: f32, width: f32, color: Color) {
        self.stroke_rect(compute_bounding_square(center, radius), radius, width, color);
    }

    pub fn fill_blurred_circle(&mut self, center: Vec2, radius: f32, blur: f32, color: Color) {
        self.fill_blurred_rect(compute_bounding_square(center, radius), radius, blur, color);
    }

    /// Draws a line segment with round caps.
    pub fn draw_line(&mut self, start: Vec2, end: Vec2, width: f32, color: Color) {
        let half_size = vec2(start.distance(end) + width, width) / 2.0;
        let shape = Shape::from_circle(start.midpoint(end), 0.0, color).with_corner_radius(width);
        self.draw_shape(&BOX, Shape { half_size, angle: (end - start).to_angle(), ..shape });
    }

    /// Fills a gradient from `base_color` at the first two corners to `tip_color` at the third.
    pub fn fill_triangle(&mut self, corners: [Vec2; 3], base_color: Color, tip_color: Color) {
        let bounds = Rect::from_corners(corners[0], corners[1]).union_point(corners[2]);
        let [base_start, base_end, tip] = corners.map(|corner| corner - bounds.center());
        let shape = Shape {
            secondary_color: tip_color,
            params_a: (base_start, base_end).into(),
            params_b: (tip, Vec2::ZERO).into(),
            ..Shape::new(bounds, base_color)
        };
        self.draw_shape(&TRIANGLE, shape);
    }

    /// Draws a glossy ellipsoid with the semi-axes `half_size`.
    pub fn draw_ball(&mut self, center: Vec2, half_size: Vec2, color: Color) {
        self.draw_shape(&BALL, Shape { half_size, ..Shape::from_circle(center, 0.0, color) });
    }

    /// Draws a tile lit from the top left. A negative `bevel_width` makes it inset.
    pub fn draw_beveled_rect(&mut self, rect: Rect, radius: f32, bevel_width: f32, color: Color) {
        let params_a = vec4(radius, bevel_width, 0.0, 0.0);
        self.draw_shape(&BEVELED, Shape { params_a, ..Shape::new(rect, color) });
    }

    /// Fills `rect` with wood grain along its longer side.
    pub fn draw_wood(&mut self, rect: Rect, radius: f32, color: Color) {
        self.draw_shape(&WOOD, Shape::new(rect, color).with_corner_radius(radius));
    }

    /// Fills `rect` with a felt texture and a vignette.
    pub fn draw_felt(&mut self, rect: Rect, radius: f32, color: Color) {
        self.draw_shape(&FELT, Shape::new(rect, color).with_corner_radius(radius));
    }

    /// Draws a mitered frame of `width` around `inner_rect`, with a brass inlay and a shadow that
    /// extends another `width`. Draw it after its contents.
    pub fn draw_wood_frame(&mut self, inner_rect: Rect, width: f32) {
        let outer_rect = inner_rect.inflate(width);
        let wood = Shape {
            params_a: vec4(0.6 * width, width, 0.0, 0.0),
            ..Shape::new(outer_rect, self.theme[theme::WOOD])
        };
        let shadow_rect =
            Rect::from_center_size(outer_rect.center() + Vec2::Y * 0.3 * width, outer_rect.size());
        let inlay_width = (0.07 * width).max(self.pixel_size());
        // Clipping to four strips avoids shading the interior.
        let (bounds, hole) =
            (outer_rect.inflate(width), inner_rect.inflate(-2.0 * self.pixel_size()));
        for strip in [
            Rect::new(bounds.min.x, bounds.min.y, bounds.max.x, hole.min.y),
            Rect::new(bounds.min.x, hole.max.y, bounds.max.x, bounds.max.y),
            Rect::new(bounds.min.x, hole.min.y, hole.min.x, hole.max.y),
            Rect::new(hole.max.x, hole.min.y, bounds.max.x, hole.max.y),
        ] {
            self.with_clip(strip, |painter| {
                let shadow_color = Color::BLACK.with_alpha(0.7);
                painter.fill_blurred_rect(shadow_rect, 0.6 * width, 0.7 * width, shadow_color);
                painter.draw_shape(&WOOD, wood);
                painter.stroke_rect(
                    inner_rect.inflate(inlay_width),
                    inlay_width,
                    inlay_width + 2.0 * painter.pixel_size(),
                    painter.theme[theme::BRASS],
                );
            });
        }
    }

    /// Fills the bounds with the window background.
    pub fn draw_background(&mut self) {
        self.draw_shape(&BACKGROUND, Shape::new(self.bounds(), self.theme[theme::BACKGROUND]));
    }
}

fn compute_bounding_square(center: Vec2, radius: f32) -> Rect {
    Rect { min: center - radius, max: center + radius }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::UiAssets;

    /// Paints 200 by 100 UI units at two pixels per unit.
    fn create_drawing(paint: impl FnOnce(&mut Painter)) -> Drawing {
        let (theme, mut atlas) = (Theme::default(), Atlas::new(UiAssets::TEST));
        let mut painter = Painter::new(&theme, &mut atlas, vec2(200.0, 100.0), 2.0);
        paint(&mut painter);
        painter.finish()
    }

    #[test]
    fn fitted_coordinates_are_centered_and_scaled_to_pixels() {
        let drawing = create_drawing(|painter| {
            painter.with_fitted_size(vec2(10.0, 10.0), |painter| {
                painter.fill_circle(Vec2::ZERO, 1.0, Color::WHITE);
            });
        });
        assert_eq!(drawing.instances[0].center, [100.0, 0.0]);
        assert_eq!(drawing.instances[0].pixel_size, 0.05);
    }

    #[test]
    fn a_batch_ends_when_the_brush_or_clip_changes() {
        let drawing = create_drawing(|painter| {
            painter.fill_circle(Vec2::ZERO, 1.0, Color::WHITE);
            painter.draw_line(Vec2::ZERO, Vec2::ONE, 1.0, Color::WHITE);
            painter.draw_text("ab", Vec2::ZERO, 12.0, Color::WHITE);
            painter.with_clip(Rect::new(50.0, 50.0, 500.0, 60.0), |painter| {
                painter.draw_icon("check", Vec2::ZERO, 12.0, Color::WHITE);
            });
        });
        let ranges: Vec<_> = drawing.batches.iter().map(|batch| batch.instances.clone()).collect();
        assert_eq!(ranges, [0..2, 2..4, 4..5]);
        assert_eq!(drawing.batches[2].clip_rect, Rect::new(100.0, 100.0, 400.0, 120.0));
    }
}
