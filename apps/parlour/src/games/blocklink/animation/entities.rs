//! Keeps one entity for each block, and starts its animations.

use bevy::{ecs::system::SystemParam, platform::collections::HashMap, prelude::*};
use blocklink_core::{Board, Cell, Event, Kind, Path, Stage};

use super::{
    BURST_TIME, ENDING_SECONDS, LinkEffect, REMOVAL_END_TIME, Timeline,
    pose::{Block, BlockPose, FLIP_SECONDS, Fade, Fall, Flip, Growth, Removal, Shake},
};
use crate::{
    games::blocklink::{
        BlockLink,
        camera::BoardCamera,
        scene::{BlockAssets, BlockRoot},
        selection::{BlockChosen, HintShown, Selection},
        visibility::find_occluders,
    },
    session::{ActionRejected, EventApplied, GameContext, StateReset},
};

/// The entity and kind of each block of the current position.
#[derive(Resource, Default)]
pub(super) struct BlockEntities(HashMap<Cell, (Entity, Kind)>);

/// Keeps the entities and [`BlockEntities`] consistent.
#[derive(SystemParam)]
pub(super) struct BlockCommands<'w, 's> {
    commands: Commands<'w, 's>,
    entities: ResMut<'w, BlockEntities>,
    assets: Res<'w, BlockAssets>,
    root: Single<'w, 's, Entity, With<BlockRoot>>,
}

impl BlockCommands<'_, '_> {
    fn spawn_block(&mut self, cell: Cell, kind: Kind) {
        let bundle = (Block { cell, kind }, self.assets.create_bundle(), ChildOf(*self.root));
        self.entities.0.insert(cell, (self.commands.spawn(bundle).id(), kind));
    }

    fn insert_animation(&mut self, cell: Cell, animation: impl Bundle) {
        if let Some(&(entity, _)) = self.entities.0.get(&cell) {
            self.commands.entity(entity).insert(animation);
        }
    }

    fn set_block(&mut self, entity: Entity, cell: Cell, kind: Kind) {
        self.commands.entity(entity).insert(Block { cell, kind });
        self.entities.0.insert(cell, (entity, kind));
    }

    fn remove_pair(&mut self, pair: [Cell; 2], board: &Board) {
        for cell in pair {
            self.insert_animation(cell, Removal::default());
            self.entities.0.remove(&cell);
        }
        if board.grid().geometry().has_gravity() {
            pair.into_iter().for_each(|cell| self.drop_column(cell.x, board.grid().size()[1]));
        }
    }

    fn drop_column(&mut self, x: i8, row_count: u8) {
        let mut target = Cell::new(x, 0, 0);
        for y in 0..row_count.cast_signed() {
            let Some((entity, kind)) = self.entities.0.remove(&Cell::new(x, y, 0)) else {
                continue;
            };
            self.set_block(entity, target, kind);
            if y != target.y {
                let height = f32::from(y - target.y);
                (self.commands.entity(entity).entry::<Fall>())
                    .and_modify(move |mut fall| fall.height += height)
                    .or_insert(Fall { height, age: -BURST_TIME });
            }
            target.y += 1;
        }
    }

    /// Flips every block to its kind on `board`, in a wave from the top left that starts after
    /// `delay` seconds.
    fn flip_blocks(&mut self, board: &Board, was_blank: bool, delay: f32) {
        let far_corner = Vec3::from_array(board.grid().size().map(f32::from));
        let direction = vec3(0.6, 0.7, 0.39);
        for (cell, kind) in board.blocks() {
            let Some(&(entity, previous_kind)) = self.entities.0.get(&cell) else { continue };
            let Cell { x, y, z } = cell;
            let offset = vec3(x.into(), far_corner.y - f32::from(y), far_corner.z - f32::from(z));
            let age = -delay - FLIP_SECONDS * offset.dot(direction) / far_corner.dot(direction);
            self.set_block(entity, cell, kind);
            let previous_kind = (!was_blank).then_some(previous_kind);
            self.insert_animation(cell, Flip { previous_kind, age });
        }
    }
}

/// Shows a position that no event led to. Only the blocks that an undo restores are animated.
pub(super) fn reset_blocks(
    context: GameContext<BlockLink>,
    mut resets: MessageReader<StateReset<BlockLink>>,
    mut events: MessageReader<EventApplied<BlockLink>>,
    mut blocks: BlockCommands,
    mut timeline: ResMut<Timeline>,
    effects: Query<Entity, Or<(With<Removal>, With<LinkEffect>)>>,
    animated: Query<Entity, Or<(With<Flip>, With<Shake>, With<Growth>, With<Fall>)>>,
) {
    let first_event = events.read().fold(None, |first, event| first.or(Some(event)));
    let Some(reset) = resets.read().last() else { return };
    let view = first_event.map_or(context.view(), |event| &event.before);
    let is_over = matches!(view.stage, Stage::Cleared | Stage::GameOver);
    *timeline = Timeline { ending_age: is_over.then_some(ENDING_SECONDS), ..default() };
    for entity in &animated {
        let mut entity = blocks.commands.entity(entity);
        entity.remove::<(Flip, Shake, Growth, Fall)>().insert(BlockPose::default());
    }
    effects.iter().for_each(|entity| blocks.commands.entity(entity).despawn());

    let mut previous_entities = std::mem::take(&mut blocks.entities.0);
    for (cell, kind) in view.board.blocks() {
        match previous_entities.remove(&cell) {
            Some(entry) if entry.1 == kind => _ = blocks.entities.0.insert(cell, entry),
            Some((entity, _)) => blocks.set_block(entity, cell, kind),
            None => {
                blocks.spawn_block(cell, kind);
                if reset.before.is_some() {
                    blocks.insert_animation(cell, Growth { is_penalty: false, age: 0.0 });
                }
            }
        }
    }
    previous_entities
        .into_values()
        .for_each(|(entity, _)| blocks.commands.entity(entity).despawn());
}

pub(super) fn start_animations(
    mut events: MessageReader<EventApplied<BlockLink>>,
    mut rejections: MessageReader<ActionRejected<BlockLink>>,
    mut choices: MessageReader<BlockChosen>,
    mut shown_hints: MessageReader<HintShown>,
    mut blocks: BlockCommands,
    mut timeline: ResMut<Timeline>,
    mut flips: Query<&mut Flip>,
) {
    let choice = choices.read().last();
    if choice.is_some() {
        flips.iter_mut().for_each(|mut flip| flip.age = FLIP_SECONDS);
    }
    if rejections.read().count() > 0
        && let Some(BlockChosen { pair: Some(pair) }) = choice
    {
        pair.iter().for_each(|&cell| blocks.insert_animation(cell, Shake::default()));
    }
    if shown_hints.read().count() > 0 {
        timeline.spotlight_age = Some(0.0);
    }
    for EventApplied { event, before, after, .. } in events.read() {
        match event {
            Event::Started { .. } => blocks.flip_blocks(&after.board, true, 0.0),
            Event::Linked { path, reshuffle, .. } => {
                let kind = before.board.kind(path.ends()[0]).unwrap_or_default();
                let points =
                    after.score.saturating_sub(before.score).saturating_sub(after.time_bonus);
                let effect = LinkEffect { path: *path, kind, points, age: 0.0 };
                blocks.commands.spawn((effect, ChildOf(*blocks.root)));
                blocks.remove_pair(path.ends(), &after.board);
                if reshuffle.is_some() {
                    blocks.flip_blocks(&after.board, false, REMOVAL_END_TIME);
                }
            }
            Event::Missed { pair, added, .. } => {
                pair.iter().for_each(|&cell| blocks.insert_animation(cell, Shake::default()));
                for (cell, kind) in added.iter().flat_map(|&(pair, kind)| pair.map(|c| (c, kind))) {
                    blocks.spawn_block(cell, kind);
                    blocks.insert_animation(cell, Growth { is_penalty: true, age: -0.2 });
                }
            }
            Event::Hinted { .. } | Event::TimeUp => {}
        }
        let is_over = matches!(after.stage, Stage::Cleared | Stage::GameOver);
        timeline.ending_age = is_over.then_some(-REMOVAL_END_TIME);
    }
}

pub(super) fn fade_occluders(
    context: GameContext<BlockLink>,
    mut commands: Commands,
    mut timeline: ResMut<Timeline>,
    entities: Res<BlockEntities>,
    camera: Res<BoardCamera>,
    selection: Res<Selection>,
) {
    let view = context.view();
    let hinted = view.hint.iter().flat_map(Path::ends);
    let targets: Vec<Cell> = hinted.chain(selection.get_visible_cursor(&context)).collect();
    let projector = camera.create_projector(context.surface.size);
    timeline.occluders = find_occluders(view.board.grid(), &projector, &targets);
    for &(entity, _) in timeline.occluders.iter().filter_map(|cell| entities.0.get(cell)) {
        commands.entity(entity).insert_if_new(Fade::default());
    }
}
