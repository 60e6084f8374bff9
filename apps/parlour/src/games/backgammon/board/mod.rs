//! A board as entities: painted layers and 30 checkers. It knows no session, so the game and the
//! study screens each spawn one, with their own marker component.

pub mod art;
mod checkers;
pub mod layout;

use backgammon_core::{CHECKER_COUNT, Checkers, OFF, Step};
use bevy::{ecs::system::SystemParam, prelude::*};
use checkers::{Checker, FlightPlanner};
use game_core::{BySeat, Seat};
use layout::{BoardLayout, get_max_visible_count};
use parlour_ui::{
    Ui, UiSet,
    paint::Painter,
    scene::{BoardLayer, BoardRoot, ShapeMesh},
};

use crate::{
    audio::{PlaybackOptions, SoundQueue},
    screens::ScreenSystems,
};

const RESTING_CHECKER_Z: f32 = 10.0;
const LABEL_Z: f32 = 12.0;
pub const CUBE_Z: f32 = 13.0;
pub const DICE_Z: f32 = 14.0;
const MOVING_CHECKER_Z: f32 = 20.0;
const MARK_Z: f32 = 30.0;
const DRAGGED_CHECKER_Z: f32 = 40.0;
/// Longer than any animation, which it therefore completes.
pub const SKIP_SECONDS: f32 = 60.0;

/// The parent of the pieces. Its children use board units.
#[derive(Component, Default)]
#[require(Transform, Visibility)]
pub struct Field {
    layout: BoardLayout,
    /// The time of the checkers' flights, in seconds.
    clock: f32,
    /// Whether the checkers have had their first position, which they take without animation.
    is_placed: bool,
    dragged: Option<DraggedChecker>,
}

/// The top checker of `point` follows the pointer.
#[derive(Clone, Copy)]
pub struct DraggedChecker {
    pub seat: Seat,
    pub point: u8,
    pub position: Vec2,
}

/// The painted parts of a board, from back to front.
#[derive(Component, Clone, Copy, PartialEq)]
#[require(BoardLayer)]
pub enum Layer {
    /// The empty board and its highlighted points.
    Background,
    /// Above the checkers at rest.
    Labels,
    /// Above the checkers in flight.
    Marks,
}

/// One of the two meshes of a checker or a die.
#[derive(Component, Clone, Copy, PartialEq)]
pub enum PiecePart {
    Shadow,
    Body,
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        update_checker_meshes.after(ScreenSystems::Overlays).in_set(UiSet::Build),
    );
}

/// Spawns a board on the surface `surface_name`. Returns its root and its [`Field`].
pub fn spawn_board<B: Component + Copy>(
    commands: &mut Commands,
    marker: B,
    surface_name: &str,
) -> (Entity, Entity) {
    let root = commands.spawn((Name::new("Backgammon board"), BoardRoot::new(surface_name))).id();
    for (layer, z) in [(Layer::Background, 0.0), (Layer::Labels, LABEL_Z), (Layer::Marks, MARK_Z)] {
        commands.spawn((marker, layer, Transform::from_xyz(0.0, 0.0, z), ChildOf(root)));
    }
    let field = commands.spawn((marker, Field::default(), ChildOf(root))).id();
    for seat in Seat::BOTH {
        for height in 0..CHECKER_COUNT {
            commands.spawn((
                marker,
                Checker::new(seat, height),
                create_piece_parts(),
                ChildOf(field),
            ));
        }
    }
    (root, field)
}

/// Returns the children of a checker or a die.
pub fn create_piece_parts() -> impl Bundle {
    let create_part = |part, z| {
        (part, ShapeMesh::from_circle(0.0, Color::NONE), Transform::from_xyz(0.0, 0.0, z))
    };
    children![create_part(PiecePart::Shadow, 0.0), create_part(PiecePart::Body, 1.0)]
}

/// Returns the options of a sound that comes from `position` on the board.
pub fn create_playback_options(position: Vec2, volume: f32) -> PlaybackOptions {
    PlaybackOptions {
        volume,
        pan: (position.x / 14.0).clamp(-0.6, 0.6),
        pitch: rand::random_range(0.93..1.07),
    }
}

/// The board that has the marker `B`.
#[derive(SystemParam)]
pub struct BoardScene<'w, 's, B: Component> {
    field: Single<'w, 's, (&'static mut Field, &'static mut Transform), With<B>>,
    checkers: Query<'w, 's, &'static mut Checker, With<B>>,
    layers: Query<'w, 's, (&'static Layer, &'static mut BoardLayer), With<B>>,
}

impl<B: Component> BoardScene<'_, '_, B> {
    pub fn layout(&self) -> BoardLayout {
        self.field.0.layout
    }

    /// Sets the orientation, and fits the board to a surface of `size`.
    pub fn set_layout(&mut self, layout: BoardLayout, size: Vec2) {
        let (field, transform) = &mut *self.field;
        field.layout = layout.fitted_to(size);
        let affine = field.layout.to_surface(size);
        let scale = vec3(affine.x_axis.x, affine.y_axis.y, 1.0);
        transform.set_if_neq(
            Transform::from_translation(affine.translation.extend(0.0)).with_scale(scale),
        );
    }

    pub fn set_dragged(&mut self, dragged: Option<DraggedChecker>) {
        self.field.0.dragged = dragged;
    }

    /// Whether the checkers are, or are on their way to, the position `checkers`.
    pub fn is_showing(&self, checkers: BySeat<Checkers>) -> bool {
        count_checkers(self.checkers.iter()) == checkers.map(Into::into)
    }

    pub fn is_moving(&self) -> bool {
        self.checkers.iter().any(Checker::is_moving)
    }

    /// Moves whichever checkers differ from `checkers`.
    pub fn arrange_checkers(&mut self, checkers: BySeat<Checkers>) {
        if !std::mem::replace(&mut self.field.0.is_placed, true) {
            self.place_checkers(checkers);
        } else if !self.is_showing(checkers) {
            self.create_planner().arrange(checkers);
        }
    }

    /// Shows `checkers` without animation.
    pub fn place_checkers(&mut self, checkers: BySeat<Checkers>) {
        let mut planner = self.create_planner();
        planner.arrange(checkers);
        planner.finish_flights();
    }

    /// Animates `steps` in order. A checker with a `drop_position` goes straight to its last point.
    pub fn play_steps(&mut self, seat: Seat, steps: &[Step], drop_position: Option<Vec2>) {
        self.create_planner().play_steps(seat, steps, drop_position);
    }

    /// Slides a dragged checker back to its point.
    pub fn return_checker(&mut self, dragged: DraggedChecker) {
        self.create_planner().return_checker(dragged);
    }

    /// Advances the flights by `seconds`, and plays the sound of each landing.
    pub fn advance_flights(&mut self, seconds: f32, sounds: &mut SoundQueue) {
        let clock = if self.is_moving() { self.field.0.clock + seconds } else { 0.0 };
        self.field.0.clock = clock;
        for mut checker in &mut self.checkers {
            while let Some((sound, position)) = checker.take_finished_hop(clock) {
                sound.into_iter().for_each(|sound| {
                    sounds.play_with_options(sound, create_playback_options(position, 1.0))
                });
            }
        }
    }

    /// Paints the board, then calls `paint` for each layer, in board units.
    pub fn paint_layers(
        &mut self,
        ui: &mut Ui,
        surface_name: &str,
        numbering_seat: Option<Seat>,
        paint: impl Fn(&mut Painter, Layer),
    ) {
        let Field { layout, dragged, .. } = *self.field.0;
        let mut counts =
            count_checkers(self.checkers.iter().filter(|checker| !checker.is_moving()));
        if let Some(DraggedChecker { seat, point, .. }) = dragged {
            counts[seat][usize::from(point)] = counts[seat][usize::from(point)].saturating_sub(1);
        }
        for (&kind, mut layer) in &mut self.layers {
            layer.paint(ui, surface_name, |painter| {
                painter.with_transform(layout.to_surface(painter.bounds().size()), |painter| {
                    match kind {
                        Layer::Background => art::draw_board(painter, layout, numbering_seat),
                        Layer::Labels => art::draw_stack_counts(painter, layout, counts),
                        Layer::Marks => {}
                    }
                    paint(painter, kind);
                });
            });
        }
    }

    fn create_planner(&mut self) -> FlightPlanner<'_> {
        FlightPlanner {
            layout: self.field.0.layout,
            clock: self.field.0.clock,
            checkers: self.checkers.iter_mut().map(Mut::into_inner).collect(),
        }
    }
}

fn count_checkers<'a>(checkers: impl Iterator<Item = &'a Checker>) -> BySeat<[u8; 26]> {
    let mut counts = BySeat::new([0; 26], [0; 26]);
    checkers.for_each(|checker| counts[checker.seat][usize::from(checker.point)] += 1);
    counts
}

fn update_checker_meshes(
    ui: Res<Ui>,
    fields: Query<(&Field, &Children)>,
    mut checkers: Query<(&Checker, &Children, &mut Transform)>,
    mut parts: Query<(&PiecePart, &mut ShapeMesh)>,
) {
    for (field, children) in &fields {
        let counts = count_checkers(checkers.iter_many(children).map(|(checker, ..)| checker));
        let mut field_checkers = checkers.iter_many_mut(children);
        while let Some((checker, part_entities, mut transform)) = field_checkers.fetch_next() {
            let Checker { seat, point, height, .. } = *checker;
            let is_top = height + 1 == counts[seat][usize::from(point)];
            let dragged = field
                .dragged
                .filter(|dragged| is_top && (dragged.seat, dragged.point) == (seat, point));
            let (position, lift, z) = match (dragged, checker.get_flight_pose(field.clock)) {
                (Some(dragged), _) => (dragged.position, 1.0, DRAGGED_CHECKER_Z),
                (_, Some((position, lift))) if lift > 0.0 => (position, lift, MOVING_CHECKER_Z),
                (_, Some((position, _))) => (position, 0.0, RESTING_CHECKER_Z),
                _ => (field.layout.get_slot_center(seat, point, height), 0.0, RESTING_CHECKER_Z),
            };
            transform.set_if_neq(Transform::from_translation(position.extend(z)));

            let is_resting = dragged.is_none() && !checker.is_moving();
            let is_slab = is_resting && point == OFF;
            let color = field.layout.get_color(&ui.theme, seat);
            let mut checker_parts = parts.iter_many_mut(part_entities);
            while let Some((part, mut mesh)) = checker_parts.fetch_next() {
                *mesh = match part {
                    PiecePart::Shadow => art::create_checker_shadow(lift),
                    PiecePart::Body if is_slab => art::create_slab(color),
                    PiecePart::Body => art::create_checker(lift, color),
                };
                let is_covered = is_resting && height >= get_max_visible_count(point);
                mesh.opacity = f32::from(!(is_covered || is_slab && *part == PiecePart::Shadow));
            }
        }
    }
}
