//! The board of both games: one entity whose components hold its tiles, viewport, cursor and
//! animation. Content coordinates are cells from its top left corner.

pub mod animation;
pub mod art;
pub mod input;
pub mod overlays;
pub mod viewport;

use bevy::{ecs::query::QueryData, prelude::*};
use game_core::Seat;
use mines_core::{Cell, Grid};
use parlour_ui::{
    Ui,
    key_bindings::KeyBindings,
    paint::Painter,
    scene::{BoardLayer, BoardRoot, BoardViewport},
};

use self::{
    animation::BoardAnimation,
    art::{BoardScene, PLAYER_SWATCHES, get_cell_center},
    input::{BoardCommand, BoardCursor, KeyAction},
    viewport::ViewportControl,
};
use crate::session::{
    BOARD_SURFACE, BoardStatus, Game, GameSystems, GameUpdate, Session, SessionState, View,
};

/// A game that is played on this board.
pub trait MineGame: Game {
    const KEY_BINDINGS: KeyBindings<KeyAction>;

    fn create_tiles(view: &View<Self>) -> Grid<TileKind>;

    /// Returns the side of a cell in physical pixels, or `None` to fit the window.
    fn get_fixed_cell_size(_preferences: &Self::Preferences) -> Option<f32> {
        None
    }
}

/// The shared systems, for a game to order its own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoardSystems {
    /// In [`GameSystems::Input`]. Writes [`BoardCommand`]s.
    ReadInput,
    /// In [`GameSystems::Animate`]. Advances the animations that a game has started.
    Advance,
}

/// What a cell shows, in either game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TileKind {
    Closed,
    Question,
    Flag,
    WrongFlag,
    Open(u8),
    Mine,
    Exploded,
    Claimed(Seat),
}

impl TileKind {
    pub fn is_closed(self) -> bool {
        matches!(self, Self::Closed | Self::Question | Self::Flag | Self::WrongFlag)
    }

    pub fn to_label(self) -> String {
        match self {
            Self::Closed => "closed".into(),
            Self::Question => "question mark".into(),
            Self::Flag => "flag".into(),
            Self::WrongFlag => "wrong flag".into(),
            Self::Open(0) => "blank".into(),
            Self::Open(number) => number.to_string(),
            Self::Mine => "mine".into(),
            Self::Exploded => "exploded mine".into(),
            Self::Claimed(seat) => format!("{}'s flag", PLAYER_SWATCHES[seat as usize].label),
        }
    }
}

#[derive(Component, Deref)]
#[require(BoardViewport, ViewportControl, BoardCursor, BoardAnimation, BoardLayer)]
pub struct TileGrid(Grid<TileKind>);

/// The components of the board entity.
#[derive(QueryData)]
#[query_data(mutable)]
pub struct Board {
    pub tiles: &'static mut TileGrid,
    pub viewport: &'static mut BoardViewport,
    pub viewport_control: &'static mut ViewportControl,
    pub cursor: &'static mut BoardCursor,
    pub animation: &'static mut BoardAnimation,
}

impl BoardItem<'_, '_> {
    /// Replaces the tiles. Changes start in order of their distance from `origin`, or all at once.
    pub fn set_tiles(&mut self, tiles: Grid<TileKind>, origin: Option<Cell>) {
        self.animation.start_transitions(&self.tiles, &tiles, origin);
        self.tiles.0 = tiles;
    }

    /// Moves the keyboard cursor to `cell`, and scrolls to it.
    pub fn move_cursor(&mut self, cell: Cell) {
        self.cursor.set_cell(cell);
        self.viewport_control.scroll_to(cell);
    }
}

impl BoardReadOnlyItem<'_, '_> {
    pub fn get_cursor_cell(&self) -> Cell {
        self.cursor.get_cell(self.tiles.size())
    }

    /// Paints the board into `layer`. `draw_overlays` uses content coordinates, and
    /// `draw_surroundings` those of the surface.
    pub fn paint(
        &self,
        ui: &mut Ui,
        layer: &mut BoardLayer,
        pressed_cells: &[Cell],
        draw_overlays: impl FnOnce(&mut Painter),
        draw_surroundings: impl FnOnce(&mut Painter),
    ) {
        let Self { tiles, viewport, animation, .. } = *self;
        layer.paint(ui, BOARD_SURFACE, |painter| {
            BoardScene { tiles, viewport, animation, pressed_cells }.draw(painter, draw_overlays);
            draw_surroundings(painter);
        });
    }
}

pub fn plugin<G: MineGame>(app: &mut App) {
    let schedule = GameUpdate::for_game::<G>();
    app.add_message::<BoardCommand>()
        .add_systems(OnEnter(SessionState::for_game::<G>()), spawn_board::<G>)
        .configure_sets(schedule, BoardSystems::ReadInput.in_set(GameSystems::Input))
        .configure_sets(schedule, BoardSystems::Advance.in_set(GameSystems::Animate))
        .add_systems(
            schedule,
            (
                (viewport::update_layout::<G>, input::read_input::<G>)
                    .chain()
                    .in_set(BoardSystems::ReadInput),
                (
                    animation::advance_animation::<G>,
                    viewport::advance_viewport::<G>,
                    describe_cursor,
                )
                    .in_set(BoardSystems::Advance),
                input::zoom_replay::<G>.in_set(GameSystems::Present),
            ),
        );
}

fn spawn_board<G: MineGame>(mut commands: Commands, session: Res<Session<G>>) {
    commands.spawn((
        Name::new(G::INFO.title),
        BoardRoot::new(BOARD_SURFACE),
        DespawnOnExit(SessionState::for_game::<G>()),
        children![TileGrid(G::create_tiles(session.view()))],
    ));
}

fn describe_cursor(board: Single<BoardReadOnly>, mut status: ResMut<BoardStatus>) {
    let cell = board.get_cursor_cell();
    let label = board.tiles[cell].to_label();
    status.accessible_label = format!("Board, column {}, row {}: {label}", cell.x + 1, cell.y + 1);
}

/// Returns the center of `cell` on the open board, in surface coordinates.
///
/// # Panics
/// If neither game is open.
pub fn get_cell_position(world: &World, cell: Cell) -> Vec2 {
    let mut boards = world.try_query_filtered::<&BoardViewport, With<TileGrid>>();
    let viewport = boards.as_mut().and_then(|boards| boards.single(world).ok());
    viewport.expect("no board is open").to_affine().transform_point2(get_cell_center(cell))
}
