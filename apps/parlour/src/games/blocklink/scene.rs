//! The blocks as `Mesh3d` entities: their assets, transforms, shader parameters and picking.

use bevy::{
    camera::primitives::Aabb, ecs::system::SystemParam,
    picking::mesh_picking::ray_cast::SimplifiedMesh, platform::collections::HashSet, prelude::*,
};
use blocklink_core::{Cell, Stage};
use parlour_ui::{
    Ui,
    paint::Brush,
    scene::{BoardCamera3d, ModelMaterial, ModelParams},
    theme::{self, Theme},
};

use super::{
    BlockLink,
    animation::{
        SPOTLIGHT_SECONDS, Timeline, compute_progress,
        pose::{Block, BlockPose, Removal},
    },
    block,
    camera::BoardCamera,
    selection::Selection,
    visibility::compute_contacts,
};
use crate::{
    screens::is_board_hidden,
    session::{GameContext, GameSystems, GameUpdate, SessionState},
};

static BLOCK_SHADER: Brush = Brush {
    name: "block",
    wgsl: concat!(include_str!("block_material.wgsl"), include_str!("block_shading.wgsl")),
};

/// The parent of the blocks.
#[derive(Component)]
#[require(Transform, Visibility)]
pub(super) struct BlockRoot;

#[derive(Resource)]
pub(super) struct BlockAssets {
    mesh: Handle<Mesh>,
    picking_mesh: Handle<Mesh>,
    material: Handle<ModelMaterial>,
}

impl FromWorld for BlockAssets {
    fn from_world(world: &mut World) -> Self {
        Self {
            mesh: world.add_asset(block::create_mesh()),
            picking_mesh: world.add_asset(create_picking_mesh()),
            material: world.add_asset(ModelMaterial::new(&BLOCK_SHADER)),
        }
    }
}

/// Creates a plain cube, so that a click in the groove between two blocks hits one of them.
fn create_picking_mesh() -> Mesh {
    // Rounding lets a ray pass between the two triangles of a face; it then hits this inner cube.
    let inner_cube = Mesh::from(Cuboid::from_length(0.96)).translated_by(vec3(0.015, 0.005, -0.01));
    let mut mesh = Mesh::from(Cuboid::from_length(1.0));
    mesh.merge(&inner_cube).expect("two cuboids have different attributes");
    mesh
}

impl BlockAssets {
    /// Returns the rendering components of a block.
    pub fn create_bundle(&self) -> impl Bundle + use<> {
        (
            Mesh3d(self.mesh.clone()),
            SimplifiedMesh(self.picking_mesh.clone()),
            Aabb::from_min_max(Vec3::splat(-0.5), Vec3::splat(0.5)),
            MeshMaterial3d(self.material.clone()),
            ModelParams::default(),
            Visibility::Hidden,
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct BlockPick {
    pub cell: Cell,
    /// Whether the block is bursting. With gravity, `cell` may then hold another block.
    pub is_removed: bool,
}

/// Casts rays at the blocks as they were last drawn, which is what the player aimed at.
#[derive(SystemParam)]
pub(super) struct BlockPicker<'w, 's> {
    ray_cast: MeshRayCast<'w, 's>,
    camera: Single<'w, 's, (&'static BoardCamera3d, &'static Transform)>,
    blocks: Query<'w, 's, (&'static Block, &'static BlockPose, Has<Removal>)>,
}

impl BlockPicker<'_, '_> {
    /// Returns the nearest block at the surface position `position` that has not faded.
    pub fn pick_block(&mut self, position: Vec2) -> Option<BlockPick> {
        let (camera, transform) = *self.camera;
        let is_pickable = |entity| {
            self.blocks
                .get(entity)
                .is_ok_and(|(_, pose, is_removed)| is_removed || pose.opacity >= 0.5)
        };
        let settings = MeshRayCastSettings::default()
            .with_visibility(RayCastVisibility::Visible)
            .with_filter(&is_pickable);
        let ray = camera.compute_ray(transform, position)?;
        let &(entity, _) = self.ray_cast.cast_ray(ray, &settings).first()?;
        let (block, _, is_removed) = self.blocks.get(entity).ok()?;
        Some(BlockPick { cell: block.cell, is_removed })
    }
}

pub(super) fn plugin(app: &mut App) {
    let state = SessionState::for_game::<BlockLink>();
    app.init_resource::<BlockAssets>()
        .add_systems(OnEnter(state), move |mut commands: Commands| {
            commands.spawn((Name::new("Blocks"), BlockRoot, DespawnOnExit(state)));
        })
        .add_systems(
            GameUpdate::for_game::<BlockLink>(),
            (hide_paused_blocks, update_block_meshes).in_set(GameSystems::Present),
        );
}

fn hide_paused_blocks(
    context: GameContext<BlockLink>,
    mut visibility: Single<&mut Visibility, With<BlockRoot>>,
) {
    let is_hidden = is_board_hidden(&context);
    visibility.set_if_neq(if is_hidden { Visibility::Hidden } else { Visibility::Inherited });
}

/// The blocks that the player's attention is on.
struct Highlights {
    selected: Option<Cell>,
    /// Under the pointer, and under the keyboard cursor.
    focused: [Option<Cell>; 2],
    hinted: Option<[Cell; 2]>,
}

impl Highlights {
    /// Returns the glow of a block, with its strength as alpha.
    fn get_glow(&self, cell: Cell, pose: &BlockPose, theme: &Theme) -> Option<Color> {
        if pose.link_glow > 0.0 {
            Some(theme[theme::HIGHLIGHT].with_alpha(pose.link_glow))
        } else if pose.warning_glow > 0.0 {
            Some(theme[theme::WARNING].with_alpha(pose.warning_glow))
        } else if self.selected == Some(cell) {
            Some(theme[theme::HIGHLIGHT])
        } else if self.focused.contains(&Some(cell)) {
            Some(Color::WHITE.with_alpha(0.65))
        } else {
            self.hinted
                .filter(|pair| pair.contains(&cell))
                .map(|_| theme[theme::HINT].with_alpha(0.7))
        }
    }
}

fn update_block_meshes(
    context: GameContext<BlockLink>,
    ui: Res<Ui>,
    camera: Res<BoardCamera>,
    selection: Res<Selection>,
    timeline: Res<Timeline>,
    mut blocks: Query<(
        &Block,
        &BlockPose,
        Has<Removal>,
        &mut Transform,
        &mut Visibility,
        &mut ModelParams,
    )>,
) {
    let (view, projector) = (context.view(), camera.create_projector(context.surface.size));
    let highlights = Highlights {
        selected: selection.selected_cell,
        focused: [selection.hovered_cell, selection.get_visible_cursor(&context)],
        hinted: view.hint.map(|path| path.ends()),
    };
    let spotlight = timeline.spotlight_age.filter(|_| view.hint.is_some()).map_or(0.0, |age| {
        compute_progress(age, 0.0, 0.2)
            * compute_progress(age, SPOTLIGHT_SECONDS, SPOTLIGHT_SECONDS - 0.8)
    });
    let picture_size =
        block::compute_picture_size(projector.get_block_size(Vec3::ZERO) * ui.scale_factor);

    let open_cells: HashSet<Cell> = (blocks.iter())
        .filter(|&(_, pose, is_removed, ..)| !is_removed && !pose.fills_cell())
        .map(|(block, ..)| block.cell)
        .collect();
    let is_opaque = |cell| {
        view.board.grid().has_block(cell) && (open_cells.is_empty() || !open_cells.contains(&cell))
    };
    let eye = projector.get_eye();
    for (block, pose, is_removed, mut transform, mut visibility, mut params) in &mut blocks {
        let position = projector.get_position(block.cell) + Vec3::Y * pose.height;
        let is_touching =
            |cell: Cell| is_opaque(cell) && projector.are_layers_joined(cell.y, block.cell.y);
        let contacts = match pose.height == 0.0 && !is_removed {
            true => compute_contacts(block.cell, eye - position, is_touching),
            false => Some(0),
        };
        visibility.set_if_neq(contacts.map_or(Visibility::Hidden, |_| Visibility::Inherited));
        let Some(contacts) = contacts else { continue };
        let contacts = if pose.fills_cell() { contacts } else { 0 };

        let glow = highlights.get_glow(block.cell, pose, &ui.theme);
        transform.set_if_neq(Transform {
            translation: position,
            rotation: Quat::from_rotation_y(pose.yaw),
            scale: Vec3::splat(pose.scale),
        });

        let kind = pose.previous_kind.unwrap_or(block.kind);
        let picture_opacity = if view.stage == Stage::Welcome { 0.0 } else { pose.picture_opacity };
        let glow = glow.unwrap_or(Color::BLACK.with_alpha(spotlight));
        params.set_if_neq(ModelParams {
            values: [
                block::get_hue(kind).to_linear().with_alpha(picture_opacity).to_vec4(),
                glow.to_linear().to_vec4(),
                vec4(contacts as f32, pose.opacity, 0.0, 0.0),
                Vec4::ZERO,
            ],
            image: Some((block::get_image_name(kind).into(), picture_size)),
        });
    }
}
