//! The solver's help during a game: hints and the odds overlay.

use bevy::prelude::*;
use mines_core::{Deal, Hint, Odds, Reason, sweeper::View};
use parlour_ui::{Button, EventLoopWaker, Ui, paint::Painter};

use super::Mines;
use crate::{
    games::mines::board::{
        Board, BoardReadOnlyItem, BoardSystems, TileGrid, TileKind,
        input::{KeyAction, list_replay_key_actions},
        overlays::{self, format_percent},
        viewport::iter_visible_cells,
    },
    screens::{Assistance, AssistanceRequests, OddsRequested},
    session::{
        EventApplied, GameSystems, GameUpdate, HintReady, Session, SessionState, StateReset,
    },
    tasks::BackgroundTask,
    text_format::format_count,
};

/// The odds are computed on another thread, since a complex position can take longer than a frame.
#[derive(Resource, Default)]
pub(super) struct OddsOverlay {
    is_enabled: bool,
    /// Whether the key or the button was pressed in this frame.
    pub is_toggle_pending: bool,
    odds: Option<Odds>,
    task: Option<BackgroundTask<Option<Odds>>>,
}

impl OddsOverlay {
    pub fn add_button(&mut self, ui: &mut Ui) {
        let (label, icon) = match &self.odds {
            Some(odds) if !odds.exact => ("Estimated odds (O)", "warning"),
            _ => ("Show the odds (O)", "percent"),
        };
        let button = Button::new(label).with_id("odds").with_icon(icon).selected(self.is_enabled);
        if ui.add_button(button.align_left()) {
            self.is_toggle_pending = true;
            ui.request_redraw();
        }
    }

    pub fn draw(&self, painter: &mut Painter, board: &BoardReadOnlyItem) {
        let Some(odds) = &self.odds else { return };
        let probabilities: Vec<_> = iter_visible_cells(board.viewport, board.tiles.size())
            .filter(|&cell| {
                board.tiles[cell].is_closed() && board.tiles[cell] != TileKind::WrongFlag
            })
            .filter_map(|cell| Some((cell, odds.probabilities[cell]?)))
            .collect();
        overlays::draw_odds(painter, board.tiles, &probabilities);
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_systems(OnEnter(SessionState::for_game::<Mines>()), |mut commands: Commands| {
        commands.insert_resource(OddsOverlay::default());
    })
    .add_systems(
        GameUpdate::for_game::<Mines>(),
        (
            show_hint
                .run_if(on_message::<HintReady>)
                .before(BoardSystems::ReadInput)
                .in_set(GameSystems::Input),
            (toggle_odds, update_odds).chain().in_set(GameSystems::Animate),
            read_replay_odds_key.in_set(GameSystems::Present),
        ),
    );
}

fn read_replay_odds_key(
    session: Res<Session<Mines>>,
    mut overlay: ResMut<OddsOverlay>,
    mut ui: ResMut<Ui>,
) {
    if list_replay_key_actions(&session, &ui).contains(&KeyAction::ToggleOdds) {
        overlay.is_toggle_pending = true;
        ui.request_redraw();
    }
}

fn toggle_odds(
    mut overlay: ResMut<OddsOverlay>,
    mut session: ResMut<Session<Mines>>,
    mut requests: AssistanceRequests,
) {
    if !std::mem::take(&mut overlay.is_toggle_pending) {
        return;
    }
    if overlay.is_enabled {
        *overlay = OddsOverlay::default();
        session.show_status_message("the odds are hidden");
    } else {
        requests.request(Assistance::Odds, &session);
    }
}

fn update_odds(
    mut overlay: ResMut<OddsOverlay>,
    mut session: ResMut<Session<Mines>>,
    mut events: MessageReader<EventApplied<Mines>>,
    mut resets: MessageReader<StateReset<Mines>>,
    mut requests: MessageReader<OddsRequested>,
    waker: Res<EventLoopWaker>,
) {
    let is_opening =
        |applied: &&EventApplied<Mines>| applied.after.open_count != applied.before.open_count;
    let has_changed = events.read().filter(is_opening).count() + resets.read().count() > 0;
    let is_requested = requests.read().count() > 0;
    if is_requested {
        overlay.is_enabled = true;
        session.show_status_message("the chance of a mine, in percent, whatever you have flagged");
    }
    if is_requested || (has_changed && overlay.is_enabled) {
        // The old odds stay until the new ones arrive, or the overlay would flicker at every click.
        let position = (session.view().open_count > 0).then(|| session.view().position());
        if position.is_some() {
            session.mark_assisted();
        }
        overlay.task = Some(BackgroundTask::spawn(&waker, |_| position?.odds().ok()));
    }
    if let Some(odds) = BackgroundTask::take_result(&mut overlay.task) {
        overlay.odds = odds;
    }
}

fn show_hint(mut session: ResMut<Session<Mines>>, mut board: Single<Board>) {
    let Some(hint) = session.hint() else { return };
    let explanation = explain_hint(hint, session.view(), &board.tiles);
    board.animation.skip_delays();
    board.move_cursor(hint.cell());
    session.show_status_message(explanation);
}

pub(super) fn draw_hint(painter: &mut Painter, hint: &Hint, tiles: &TileGrid) {
    if let Hint::Safe {
        reason: Reason::Numbers { numbers, mines } | Reason::MineCount { numbers, mines, .. },
        ..
    } = hint
    {
        let unflagged_mines = mines.iter().copied().filter(|&cell| tiles[cell] != TileKind::Flag);
        overlays::draw_proof(painter, numbers, unflagged_mines);
    }
    let icon_name = if let Hint::Safe { .. } = hint { "check" } else { "percent" };
    overlays::draw_badge(painter, hint.cell(), icon_name);
}

fn explain_hint(hint: &Hint, view: &View, tiles: &TileGrid) -> String {
    let cell = match tiles[hint.cell()] {
        TileKind::Flag => "the ticked cell, which you flagged,",
        _ => "the ticked cell",
    };
    match hint {
        Hint::Safe { reason: Reason::FirstClick, .. } => "start here: this cell is safe".into(),
        Hint::Safe { reason: Reason::Numbers { numbers, .. }, .. } => match numbers[..] {
            [number] => format!("the ringed {} makes {cell} safe", tiles[number].to_label()),
            _ => format!("the ringed numbers together make {cell} safe"),
        },
        Hint::Safe { reason: Reason::MineCount { left: 0, .. }, .. } => {
            format!("the mine count makes {cell} safe: every mine is placed")
        }
        Hint::Safe { reason: Reason::MineCount { left, .. }, .. } => {
            format!(
                "the mine count makes {cell} safe, with {} to place",
                format_count(*left as u64, "mine")
            )
        }
        Hint::Guess { exact: true, .. } if view.deal == Deal::FairGuess => {
            "no cell can be proved safe, so this guess will be".into()
        }
        Hint::Guess { mine_probability, exact, .. } => {
            match (format_percent(*mine_probability), exact) {
                (percent, true) => {
                    format!("no cell is safe; this is the best guess, at a risk of {percent}%")
                }
                (percent, false) => {
                    format!("no safe cell was found; the risk here is about {percent}%")
                }
            }
        }
    }
}
