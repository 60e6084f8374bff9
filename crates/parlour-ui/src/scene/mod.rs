//! Boards as ordinary entities, rendered behind the interface and aligned with a UI surface.
//!
//! A 2D board is a [`BoardRoot`] whose descendants are [`BoardLayer`]s (painted art) and
//! [`ShapeMesh`]es (pieces), drawn in order of their global z, which must be between -900 and 900.
//! A 3D board is a [`BoardCamera3d`] and `Mesh3d` entities with a [`ModelMaterial`]; it is drawn
//! above the layers with negative z and below all other 2D entities.
//!
//! The surface itself only provides the rectangle, input and focus, so no opaque node may be
//! behind it. Changing these components does not request a frame: an animation must call
//! [`Ui::request_redraw`](crate::Ui::request_redraw).

mod board;
mod cameras;
mod model_material;
mod resources;
mod shape_mesh;
mod viewport;

use bevy::{
    asset::AssetEventSystems, camera::visibility::VisibilitySystems, prelude::*, ui::UiSystems,
};

pub use board::{BoardClip, BoardLayer, BoardRoot};
pub use cameras::BoardCamera3d;
pub use model_material::{ModelMaterial, ModelParams};
pub use shape_mesh::ShapeMesh;
pub use viewport::{BoardViewport, ViewportLayout};

pub(crate) use board::BoardHierarchy;
pub(crate) use cameras::Background;
pub(crate) use resources::{
    ATLAS_IMAGE, INSTANCE_BUFFER, InstanceData, get_shader_handle, load_shader,
};

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((resources::plugin, shape_mesh::plugin, model_material::plugin))
        .add_systems(Startup, cameras::spawn_main_camera)
        .add_systems(
            PostUpdate,
            (
                (
                    board::update_board_roots,
                    viewport::update_viewport_transforms,
                    cameras::update_cameras_3d,
                    cameras::update_main_camera,
                )
                    .chain()
                    .after(UiSystems::Layout)
                    .before(TransformSystems::Propagate),
                (
                    resources::clear_instance_data,
                    shape_mesh::update_shape_meshes,
                    model_material::update_models,
                )
                    .chain()
                    .after(VisibilitySystems::VisibilityPropagate)
                    .before(AssetEventSystems),
            ),
        );
}
