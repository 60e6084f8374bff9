//! Panning and zooming of a 2D board.

use bevy::{math::Affine2, prelude::*};

/// The exponential decay rate of the distance to the target state, per second.
const DECAY_RATE: f32 = 18.0;
/// An animation ends when no visible point is farther than this from its target, in UI units.
const SETTLE_DISTANCE: f32 = 0.4;
/// Below this many pixels per content unit, rounding the scale down would waste too much space.
const MIN_SNAPPED_PIXELS_PER_UNIT: f32 = 6.0;

/// The geometry and limits of a [`BoardViewport`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewportLayout {
    /// The bounds of the content, in its own units, such as cells or metres.
    pub content: Rect,
    /// The area that shows the content, in surface coordinates.
    pub frame: Rect,
    /// The largest number of UI units per content unit at zoom 1.
    pub max_fit_scale: f32,
    /// Zoom 1 shows all of the content.
    pub max_zoom: f32,
    /// If set to [`Ui::scale_factor`](crate::Ui::scale_factor), whole content units are aligned
    /// with physical pixels, so that all lines of a grid look alike.
    pub snap_scale_factor: Option<f32>,
}

impl ViewportLayout {
    /// Creates a layout without a fit limit or pixel snapping.
    pub fn new(content: Rect, frame: Rect, max_zoom: f32) -> Self {
        Self { content, frame, max_fit_scale: f32::INFINITY, max_zoom, snap_scale_factor: None }
    }

    /// Returns the UI units per content unit at zoom 1.
    pub fn compute_fit_scale(&self) -> f32 {
        (self.frame.size().max(Vec2::ONE) / self.content.size())
            .min_element()
            .min(self.max_fit_scale)
    }

    fn compute_scale(&self, state: ViewportState) -> f32 {
        let scale = self.compute_fit_scale() / state.inverse_zoom;
        match self.snap_scale_factor {
            Some(factor) if scale * factor >= MIN_SNAPPED_PIXELS_PER_UNIT => {
                (scale * factor).floor() / factor
            }
            _ => scale,
        }
    }

    /// Returns the size of the visible part of the content, in content units.
    fn compute_visible_size(&self, state: ViewportState) -> Vec2 {
        (self.frame.size() / self.compute_scale(state)).min(self.content.size())
    }

    fn snap_to_pixels(&self, position: Vec2) -> Vec2 {
        self.snap_scale_factor.map_or(position, |factor| (position * factor).round() / factor)
    }

    fn clamp_state(&self, mut state: ViewportState) -> ViewportState {
        state.inverse_zoom = state.inverse_zoom.max(self.max_zoom.recip()).min(1.0);
        let max_offset = (self.content.size() - self.compute_visible_size(state)) / 2.0;
        state.offset = state.offset.min(max_offset).max(-max_offset);
        state
    }
}

/// Interpolating both fields linearly keeps the anchor of a zoom stationary.
#[derive(Clone, Copy, Debug, PartialEq)]
struct ViewportState {
    inverse_zoom: f32,
    /// From the content's center to the point at the frame's center, in content units.
    offset: Vec2,
}

impl ViewportState {
    const FITTED: Self = Self { inverse_zoom: 1.0, offset: Vec2::ZERO };
}

/// Maps content coordinates to surface coordinates, with animated panning and zooming.
///
/// On a child of a [`BoardRoot`](super::BoardRoot) it sets the entity's `Transform`, except z, so
/// that descendants use content coordinates. Call [`set_layout`](Self::set_layout) and
/// [`advance_animation`](Self::advance_animation) in every frame.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, Visibility)]
pub struct BoardViewport {
    layout: ViewportLayout,
    state: ViewportState,
    target: ViewportState,
}

impl Default for BoardViewport {
    fn default() -> Self {
        let unit_rect = Rect::from_corners(Vec2::ZERO, Vec2::ONE);
        Self::new(ViewportLayout::new(unit_rect, unit_rect, 1.0))
    }
}

impl BoardViewport {
    /// Creates a viewport that shows all of the content.
    pub fn new(layout: ViewportLayout) -> Self {
        Self { layout, state: ViewportState::FITTED, target: ViewportState::FITTED }
    }

    pub fn layout(&self) -> &ViewportLayout {
        &self.layout
    }

    /// Replaces the layout, keeping the zoom and position as far as its limits allow.
    pub fn set_layout(&mut self, layout: ViewportLayout) {
        let [state, target] = [self.state, self.target].map(|state| layout.clamp_state(state));
        *self = Self { layout, state, target };
    }

    pub fn is_zoomed(&self) -> bool {
        self.target.inverse_zoom < 1.0
    }

    pub fn can_zoom_in(&self) -> bool {
        self.target.inverse_zoom > self.layout.max_zoom.recip()
    }

    /// Returns the current UI units per content unit.
    pub fn get_scale(&self) -> f32 {
        self.layout.compute_scale(self.state)
    }

    /// Returns the visible part of the content, in content coordinates.
    pub fn get_visible_content(&self) -> Rect {
        let center = self.layout.content.center() + self.state.offset;
        Rect::from_center_size(center, self.layout.compute_visible_size(self.state))
    }

    /// Returns the part of the frame that the content covers, in surface coordinates.
    pub fn get_covered_frame(&self) -> Rect {
        let size = self.layout.snap_to_pixels(self.get_visible_content().size() * self.get_scale());
        let min = self.layout.snap_to_pixels(self.layout.frame.center() - size / 2.0);
        Rect::from_corners(min, min + size)
    }

    /// Returns the transform from content coordinates to surface coordinates.
    pub fn to_affine(&self) -> Affine2 {
        let scale = self.get_scale();
        let scroll_offset = self.layout.snap_to_pixels(self.get_visible_content().min * scale);
        let translation = self.get_covered_frame().min - scroll_offset;
        Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, translation)
    }

    /// Converts `position` from surface coordinates to content coordinates.
    pub fn to_content_position(&self, position: Vec2) -> Vec2 {
        self.to_affine().inverse().transform_point2(position)
    }

    /// Starts to multiply the zoom by `factor`, about the frame's center.
    pub fn zoom_by(&mut self, factor: f32) {
        self.zoom_at(factor, self.layout.frame.center());
    }

    /// Starts to multiply the zoom by `factor`, keeping the content at the surface position
    /// `anchor` stationary.
    pub fn zoom_at(&mut self, factor: f32, anchor: Vec2) {
        let ViewportState { inverse_zoom: previous, offset } = self.target;
        let requested = ViewportState { inverse_zoom: previous / factor, offset };
        let inverse_zoom = self.layout.clamp_state(requested).inverse_zoom;
        let anchor_offset = (anchor - self.layout.frame.center()) / self.layout.compute_fit_scale();
        let offset = offset + anchor_offset * (previous - inverse_zoom);
        self.target = self.layout.clamp_state(ViewportState { inverse_zoom, offset });
    }

    /// Starts to zoom out until all of the content is visible.
    pub fn reset_zoom(&mut self) {
        self.target = ViewportState::FITTED;
    }

    /// Moves the content by `delta` UI units immediately, for a drag.
    pub fn pan_by(&mut self, delta: Vec2) {
        self.set_target_offset(self.target.offset - delta / self.get_scale());
        self.finish_animation();
    }

    /// Starts to move the content position `point` as near to the frame's center as possible.
    pub fn center_on(&mut self, point: Vec2) {
        self.set_target_offset(point - self.layout.content.center());
    }

    /// Starts the shortest move that shows the content position `point` with `margin` content
    /// units around it.
    pub fn scroll_into_view(&mut self, point: Vec2, margin: f32) {
        let visible_size = self.layout.compute_visible_size(self.target);
        let max_distance = (visible_size / 2.0 - margin).max(Vec2::ZERO);
        let offset = point - self.layout.content.center();
        self.set_target_offset(
            self.target.offset.clamp(offset - max_distance, offset + max_distance),
        );
    }

    fn set_target_offset(&mut self, offset: Vec2) {
        self.target = self.layout.clamp_state(ViewportState { offset, ..self.target });
    }

    pub fn finish_animation(&mut self) {
        self.state = self.target;
    }

    /// Eases towards the target for `delta_seconds`. Returns whether another frame is needed.
    pub fn advance_animation(&mut self, delta_seconds: f32) -> bool {
        let (state, target) = (&mut self.state, self.target);
        state.inverse_zoom.smooth_nudge(&target.inverse_zoom, DECAY_RATE, delta_seconds);
        state.offset.smooth_nudge(&target.offset, DECAY_RATE, delta_seconds);
        let pan_distance = state.offset.distance(target.offset) * self.layout.compute_scale(target);
        let zoom_distance = (state.inverse_zoom / target.inverse_zoom - 1.0).abs()
            * self.layout.frame.half_size().length();
        if pan_distance + zoom_distance < SETTLE_DISTANCE {
            self.finish_animation();
        }
        self.state != target
    }
}

pub(super) fn update_viewport_transforms(
    mut viewports: Query<(&BoardViewport, &mut Transform), Changed<BoardViewport>>,
) {
    for (viewport, mut transform) in &mut viewports {
        let translation = viewport.to_affine().translation.extend(transform.translation.z);
        let scale = Vec2::splat(viewport.get_scale()).extend(1.0);
        transform.set_if_neq(Transform::from_translation(translation).with_scale(scale));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Content of 40 by 20 units in a frame of 400 by 400, at 10 UI units per content unit.
    fn create_viewport() -> BoardViewport {
        let content = Rect::new(0.0, 0.0, 40.0, 20.0);
        BoardViewport::new(ViewportLayout::new(content, Rect::new(0.0, 0.0, 400.0, 400.0), 8.0))
    }

    #[test]
    fn fitted_content_is_centered_and_cannot_be_panned() {
        let mut viewport = create_viewport();
        viewport.pan_by(vec2(50.0, 50.0));
        assert_eq!(viewport.get_covered_frame(), Rect::new(0.0, 100.0, 400.0, 300.0));
        assert!(
            viewport.to_content_position(vec2(100.0, 150.0)).abs_diff_eq(vec2(10.0, 5.0), 1e-4)
        );
        assert!(!viewport.is_zoomed() && viewport.can_zoom_in());
    }

    #[test]
    fn the_anchor_is_stationary_throughout_a_zoom() {
        let (mut viewport, anchor) = (create_viewport(), vec2(100.0, 180.0));
        viewport.zoom_at(100.0, anchor);
        let frame_count = (0..120).position(|_| {
            let is_animating = viewport.advance_animation(1.0 / 60.0);
            assert!(viewport.to_content_position(anchor).abs_diff_eq(vec2(10.0, 8.0), 1e-3));
            !is_animating
        });
        assert!(frame_count.is_some_and(|count| count > 5));
        assert_eq!(viewport.get_scale(), 80.0);
        assert!(!viewport.can_zoom_in());
    }

    #[test]
    fn scrolling_moves_no_farther_than_needed() {
        let mut viewport = create_viewport();
        viewport.zoom_by(4.0);
        viewport.scroll_into_view(vec2(30.0, 10.0), 2.0);
        viewport.finish_animation();
        assert_eq!(viewport.get_visible_content(), Rect::new(22.0, 5.0, 32.0, 15.0));
        viewport.center_on(Vec2::ZERO);
        viewport.finish_animation();
        assert_eq!(viewport.get_visible_content(), Rect::new(0.0, 0.0, 10.0, 10.0));
    }

    #[test]
    fn snapping_aligns_every_cell_with_pixels() {
        for step in 0..200 {
            let (width, factor) = (301.3 + 7.7 * step as f32, 0.85 + 0.05 * (step % 24) as f32);
            let mut viewport = create_viewport();
            viewport.set_layout(ViewportLayout {
                frame: Rect::new(3.3, 1.7, width, 433.1),
                snap_scale_factor: Some(factor),
                ..*viewport.layout()
            });
            viewport.zoom_at(1.0 + 0.02 * step as f32, vec2(90.0, 70.0));
            viewport.finish_animation();
            let pixel = viewport.to_affine().transform_point2(vec2(17.0, 9.0)) * factor;
            assert!(pixel.abs_diff_eq(pixel.round(), 0.01), "step {step}: {pixel}");
        }
    }
}
