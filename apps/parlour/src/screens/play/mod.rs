//! The screen on which any game is played. It lays out the toolbar, the board's surface and empty
//! slots, which the game's own systems then fill through the [`Hud`].

mod assistance;
mod celebration;
mod pause;
mod player_bar;
mod replay;
mod result;
mod toolbar;

pub use assistance::{Assistance, AssistanceRequests, AssistanceWarning, OddsRequested};
use bevy::{ecs::system::SystemParam, prelude::*};
use parlour_ui::{
    Ui,
    layout::{NodeExt, column, row},
    scene::BoardRoot,
};

use super::{Menu, Screen, ScreenSystems};
use crate::session::{
    BOARD_SURFACE, BoardStatus, Game, GameUpdate, PanelPlacement, Session, SessionSystems,
    run_game_update,
};

const PANEL_WIDTH: f32 = 256.0;
const STRIP_HEIGHT: f32 = 78.0;

/// The slots of [`Screen::Play`]. A slot that is not on screen in a frame cannot be filled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlaySlot {
    /// The game's scores and controls: a column beside the board, or a row under it.
    Panel,
    /// Covers the board, and passes the pointer through.
    BoardOverlay,
    /// The game's own entries in the pause menu.
    GameMenu,
    NetworkMenu,
    GameCodeMenu,
    FileMenu,
    /// In the toolbar, before the buttons.
    Toolbar,
    /// In a timed or network game, between the players' names.
    PlayerBarCenter,
    /// On the result card, under the summary.
    ResultNotes,
    /// On the result card, in place of Play again if the game cannot be restarted.
    ResultActions,
    /// On the result card, after Replay and Scores.
    ResultButtons,
    /// These four belong to this module.
    PlayerBar,
    TopBar,
    ReplayBar,
    ResultCard,
}

/// Fills the play screen's slots, in [`GameSystems::Present`](crate::session::GameSystems).
#[derive(SystemParam)]
pub struct Hud<'w> {
    pub ui: ResMut<'w, Ui>,
    next_menu: ResMut<'w, NextState<Menu>>,
}

impl Hud<'_> {
    /// `build` may also add dialogs.
    pub fn fill_panel(&mut self, build: impl FnOnce(&mut Ui)) {
        self.ui.fill_slot(PlaySlot::Panel, build);
    }

    pub fn fill_overlay(&mut self, build: impl FnOnce(&mut Ui)) {
        self.ui.fill_slot(PlaySlot::BoardOverlay, build);
    }

    /// Adds entries to the pause menu while it is open. `build` returns whether to close it.
    pub fn fill_menu(&mut self, build: impl FnOnce(&mut Ui) -> bool) {
        self.fill_menu_slot(PlaySlot::GameMenu, build);
    }

    pub(super) fn fill_menu_slot(&mut self, slot: PlaySlot, build: impl FnOnce(&mut Ui) -> bool) {
        let mut should_close = false;
        self.ui.fill_slot(slot, |ui| should_close = build(ui));
        if should_close {
            self.close_menu();
        }
    }

    pub fn close_menu(&mut self) {
        NextState::set_if_neq(&mut self.next_menu, Menu::Closed);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<OddsRequested>();
    app.init_resource::<AssistanceWarning>().init_resource::<pause::WindowFocus>().add_systems(
        Update,
        (pause::track_window_focus, run_open_game).chain().in_set(ScreenSystems::Describe),
    );
}

pub(super) fn game_plugin<G: Game>(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<G>(),
        (
            pause::apply_menu_state::<G>.before(SessionSystems::BeginPass),
            (
                lay_out_screen::<G>,
                hide_paused_board::<G>,
                toolbar::show_toolbar::<G>,
                player_bar::show_player_bar::<G>,
                assistance::show_assistance_warning::<G>,
                result::show_result_card::<G>,
                celebration::show_celebration::<G>,
                replay::show_replay_bar::<G>,
                pause::show_pause_menu::<G>.run_if(in_state(Menu::Pause)),
            )
                .chain()
                .in_set(SessionSystems::Layout),
        ),
    )
    .add_systems(OnExit(Screen::Play(G::INFO.id)), stop_clock::<G>);
}

fn run_open_game(world: &mut World) {
    if let Screen::Play(game) = **world.resource::<State<Screen>>() {
        run_game_update(world, game);
    }
}

fn stop_clock<G: Game>(session: Option<ResMut<Session<G>>>) {
    session.into_iter().for_each(|mut session| session.stop_clock());
}

/// Whether the board is hidden, so that a pause cannot be used to study it.
pub fn is_board_hidden<G: Game>(session: &Session<G>) -> bool {
    session.is_paused() && session.is_against_clock()
}

fn hide_paused_board<G: Game>(
    session: Res<Session<G>>,
    mut roots: Query<&mut Visibility, With<BoardRoot>>,
) {
    let expected =
        if is_board_hidden(&session) { Visibility::Hidden } else { Visibility::Inherited };
    roots.iter_mut().for_each(|mut visibility| _ = visibility.set_if_neq(expected));
}

fn lay_out_screen<G: Game>(mut ui: ResMut<Ui>, session: Res<Session<G>>, board: Res<BoardStatus>) {
    let layout = ScreenLayout {
        board: &board,
        is_board_hidden: is_board_hidden(&session),
        has_result: session.ending().is_some_and(|ending| ending.is_announced())
            && !session.is_replay(),
    };
    ui.add_screen(Screen::Play(G::INFO.id), |ui| layout.add_contents(ui));
}

struct ScreenLayout<'a> {
    board: &'a BoardStatus,
    is_board_hidden: bool,
    has_result: bool,
}

impl ScreenLayout<'_> {
    fn add_contents(&self, ui: &mut Ui) {
        let top_bar = Node { height: px(62), padding: UiRect::horizontal(px(12)), ..row(4.0) };
        ui.add_slot(PlaySlot::TopBar, top_bar);
        let padding = UiRect { top: px(0), bottom: px(8), ..UiRect::horizontal(px(12)) };
        ui.add_slot(PlaySlot::PlayerBar, Node { padding, ..row(8.0) });
        let padding = UiRect { top: px(0), ..UiRect::all(px(12)) };
        if self.board.panel_placement == PanelPlacement::Side {
            let body = Node { padding, ..row(12.0).fill_remaining().stretch_children() };
            ui.add_container(body, |ui| self.add_side_layout(ui));
        } else {
            let body = Node { padding, ..column(8.0).fill_remaining() };
            ui.add_container(body, |ui| self.add_stacked_layout(ui));
        }
    }

    fn add_side_layout(&self, ui: &mut Ui) {
        ui.add_container(column(8.0).fill_remaining(), |ui| {
            self.add_board(ui);
            ui.add_slot(PlaySlot::ReplayBar, column(0.0));
        });
        ui.add_container(column(12.0).with_width(PANEL_WIDTH), |ui| {
            if self.has_result {
                ui.add_slot(PlaySlot::ResultCard, column(0.0));
            }
            ui.add_card(column(0.0).fill_remaining().with_padding(16.0), |ui| {
                ui.add_scroll_area(Node::default().fill_remaining(), 0.0, |ui| {
                    ui.add_slot(PlaySlot::Panel, Node { flex_grow: 1.0, ..column(14.0) });
                });
            });
        });
    }

    fn add_stacked_layout(&self, ui: &mut Ui) {
        self.add_board(ui);
        if self.board.panel_placement == PanelPlacement::Below {
            ui.add_card(row(0.0).with_padding(12.0), |ui| {
                ui.add_slot(PlaySlot::Panel, row(16.0).fill_remaining());
            });
        } else if self.has_result {
            ui.add_slot(PlaySlot::ResultCard, column(0.0));
        } else {
            ui.add_card(create_strip_node(), |ui| {
                ui.add_slot(PlaySlot::Panel, row(10.0).fill_remaining());
            });
        }
        ui.add_slot(PlaySlot::ReplayBar, column(0.0));
    }

    fn add_board(&self, ui: &mut Ui) {
        ui.add_container(Node::default().fill_remaining(), |ui| {
            let cover = Node::default().cover_parent();
            ui.add_surface(BOARD_SURFACE, &self.board.accessible_label, cover.clone(), |_| {});
            ui.set_initial_focus();
            if !self.is_board_hidden {
                ui.add_slot(PlaySlot::BoardOverlay, cover);
            }
            if self.has_result && self.board.panel_placement == PanelPlacement::Below {
                ui.add_slot(PlaySlot::ResultCard, column(0.0).cover_parent().center_children());
            }
        });
    }
}

fn create_strip_node() -> Node {
    Node { min_height: px(STRIP_HEIGHT), padding: UiRect::horizontal(px(16)), ..row(10.0) }
}
