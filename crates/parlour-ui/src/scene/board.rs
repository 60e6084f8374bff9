use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    context::Ui,
    element::{ElementId, Surface},
    paint::{Drawing, Painter},
};

/// The root of a 2D board. Its `Transform` is set after each layout so that its children use the
/// surface's coordinates: UI units from the top left corner, with y down. Descendants are clipped
/// to the surface, and are not drawn in a frame that lacks it.
#[derive(Component)]
#[require(Transform, Visibility)]
pub struct BoardRoot {
    surface_id: ElementId,
    pixel_rect: Rect,
}

impl BoardRoot {
    /// `surface_name` is the name that is passed to [`Ui::add_surface`].
    pub fn new(surface_name: &str) -> Self {
        Self { surface_id: ElementId::from_surface_name(surface_name), pixel_rect: default() }
    }

    /// The surface's rectangle in physical pixels of the window; empty if there is no surface.
    pub fn pixel_rect(&self) -> Rect {
        self.pixel_rect
    }
}

/// Clips an entity and its descendants to a rectangle in surface coordinates.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct BoardClip(pub Rect);

/// Painted art below a [`BoardRoot`]. It covers the surface; only the z of its transform is used.
#[derive(Component, Default)]
#[require(Transform, Visibility)]
pub struct BoardLayer {
    pub(crate) drawing: Drawing,
}

impl BoardLayer {
    /// Replaces the contents with what `paint` draws in the coordinates of the surface
    /// `surface_name`. Call it in every frame: the size, theme and atlas can change in any.
    pub fn paint(&mut self, ui: &mut Ui, surface_name: &str, paint: impl FnOnce(&mut Painter)) {
        self.drawing = ui.create_drawing(ui.get_surface_size(surface_name), paint);
    }

    pub fn is_empty(&self) -> bool {
        self.drawing.is_empty()
    }
}

/// Finds the current layout of surfaces.
#[derive(SystemParam)]
pub(super) struct SurfaceRects<'w, 's> {
    surfaces: Query<
        'w,
        's,
        (&'static ElementId, &'static ComputedNode, &'static UiGlobalTransform),
        With<Surface>,
    >,
}

impl SurfaceRects<'_, '_> {
    /// Returns the rectangle of the surface `id` in physical pixels; empty if there is none.
    pub fn get_pixel_rect(&self, id: ElementId) -> Rect {
        let surface = self.surfaces.iter().find(|(surface_id, ..)| **surface_id == id);
        surface.map_or(default(), |(_, node, transform)| {
            Rect::from_center_size(transform.translation, node.size)
        })
    }
}

/// Resolves the clipping that entities inherit from their ancestors.
#[derive(SystemParam)]
pub(crate) struct BoardHierarchy<'w, 's> {
    entities: Query<
        'w,
        's,
        (Option<&'static ChildOf>, Option<&'static BoardRoot>, Option<&'static BoardClip>),
    >,
}

impl BoardHierarchy<'_, '_> {
    /// Returns the surface's top left corner and the clip rectangle of `entity`, in physical
    /// pixels. Returns `None` if `entity` has no [`BoardRoot`] or is clipped entirely.
    pub fn get_origin_and_clip(
        &self,
        mut entity: Entity,
        scale_factor: f32,
    ) -> Option<(Vec2, Rect)> {
        let mut clip_rect = Rect { min: Vec2::MIN, max: Vec2::MAX };
        loop {
            let (child_of, root, clip) = self.entities.get(entity).ok()?;
            clip_rect = clip.map_or(clip_rect, |clip| clip_rect.intersect(clip.0));
            if let Some(BoardRoot { pixel_rect, .. }) = root {
                let [min, max] = [clip_rect.min, clip_rect.max]
                    .map(|corner| (pixel_rect.min + corner * scale_factor).round());
                let clip_rect = pixel_rect.intersect(Rect { min, max });
                return (!clip_rect.is_empty()).then_some((pixel_rect.min, clip_rect));
            }
            entity = child_of?.parent();
        }
    }
}

pub(super) fn update_board_roots(
    mut roots: Query<(&mut BoardRoot, &mut Transform)>,
    surfaces: SurfaceRects,
    window: Single<&Window>,
    ui_scale: Res<UiScale>,
) {
    for (mut root, mut transform) in &mut roots {
        root.pixel_rect = surfaces.get_pixel_rect(root.surface_id);
        // World units are logical pixels from the window's center, with y up.
        let offset = root.pixel_rect.min / window.scale_factor() - window.size() / 2.0;
        let scale = vec3(ui_scale.0, -ui_scale.0, 1.0);
        transform.set_if_neq(Transform::from_xyz(offset.x, -offset.y, 0.0).with_scale(scale));
    }
}

#[cfg(test)]
mod tests {
    use bevy::ecs::system::RunSystemOnce;

    use super::*;

    #[test]
    fn clips_of_all_ancestors_intersect_in_pixels() {
        let mut world = World::new();
        let pixel_rect = Rect::new(100.0, 50.0, 300.0, 250.0);
        let root = world.spawn(BoardRoot { pixel_rect, ..BoardRoot::new("board") }).id();
        let group =
            world.spawn((BoardClip(Rect::new(10.0, 10.0, 500.0, 40.0)), ChildOf(root))).id();
        let piece =
            world.spawn((BoardClip(Rect::new(0.0, 20.0, 500.0, 90.0)), ChildOf(group))).id();
        let orphan = world.spawn_empty().id();
        let clips = world.run_system_once(move |hierarchy: BoardHierarchy| {
            [root, piece, orphan].map(|entity| Some(hierarchy.get_origin_and_clip(entity, 2.0)?.1))
        });
        let expected = [Some(pixel_rect), Some(Rect::new(120.0, 90.0, 300.0, 130.0)), None];
        assert_eq!(clips.unwrap(), expected);
    }
}
