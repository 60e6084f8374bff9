//! The screens for studying: the analysis board, match review, the library and the trainer. None
//! of them changes a game in progress.

mod analysis;
mod library;
mod list;
mod review;
mod scene;
mod store;
mod trainer;

pub use analysis::AnalysisBoard;
use backgammon_core::{Length, Options, Phase, Setup};
use bevy::prelude::*;
use parlour_ui::{Button, Shortcut, Ui};
pub use review::MatchReview;

use super::{
    Backgammon,
    files::{ImportNotes, create_mat_file},
};
use crate::{
    screens::{Hud, Navigation, NewGameSlot, Screen, ScreenSystems},
    session::{Game, GameContext, GameSystems, GameUpdate, Session, SessionState},
};

pub const ANALYSIS_SCREEN: Screen = Screen::GameTool(Backgammon::INFO.id, "analysis");
pub const REVIEW_SCREEN: Screen = Screen::GameTool(Backgammon::INFO.id, "review");
pub const LIBRARY_SCREEN: Screen = Screen::GameTool(Backgammon::INFO.id, "library");
pub const TRAINER_SCREEN: Screen = Screen::GameTool(Backgammon::INFO.id, "trainer");

/// Opens a study screen over the current one.
#[derive(Message)]
pub(super) enum StudyRequest {
    /// Reviews the match of the open session.
    ReviewSession,
    AnalysePosition(Setup),
}

pub(super) fn plugin(app: &mut App) {
    let new_game_screen = Screen::NewGame(Backgammon::INFO.id);
    app.add_message::<StudyRequest>()
        .add_plugins((
            scene::plugin,
            analysis::plugin,
            review::plugin,
            library::plugin,
            trainer::plugin,
        ))
        .add_systems(OnEnter(SessionState::for_game::<Backgammon>()), analyse_imported_position)
        .add_systems(
            GameUpdate::for_game::<Backgammon>(),
            add_session_commands.in_set(GameSystems::Present),
        )
        .add_systems(
            Update,
            (add_new_game_links.run_if(in_state(new_game_screen)), open_study_screens)
                .chain()
                .in_set(ScreenSystems::FillSlots),
        );
}

fn open_study_screens(
    mut commands: Commands,
    mut requests: MessageReader<StudyRequest>,
    mut navigation: ResMut<Navigation>,
    session: Option<Res<Session<Backgammon>>>,
) {
    match (requests.read().last(), session) {
        (Some(StudyRequest::AnalysePosition(setup)), _) => {
            commands.insert_resource(AnalysisBoard::new(*setup));
            navigation.open_screen(ANALYSIS_SCREEN);
        }
        (Some(StudyRequest::ReviewSession), Some(session)) => {
            let file = create_mat_file(&session).expect("the history has validated its events");
            let is_imported = game_core::Seat::BOTH.iter().all(|&seat| {
                session.is_person(seat) && session.get_player(seat).get_profile_id().is_none()
            });
            let cursor =
                if session.cursor() < session.event_count() { session.cursor() } else { 0 };
            commands.insert_resource(MatchReview::new(
                file,
                cursor,
                session.get_own_seat(),
                is_imported,
            ));
            navigation.open_screen(REVIEW_SCREEN);
        }
        _ => {}
    }
}

fn analyse_imported_position(
    session: Res<Session<Backgammon>>,
    mut requests: MessageWriter<StudyRequest>,
) {
    if session.event_count() == 0 && ImportNotes::from_session(&session).is_position {
        requests.write(StudyRequest::AnalysePosition(*session.view().now()));
    }
}

fn add_new_game_links(
    mut ui: ResMut<Ui>,
    mut navigation: ResMut<Navigation>,
    mut requests: MessageWriter<StudyRequest>,
) {
    ui.fill_slot(NewGameSlot::GameLinks, |ui| {
        if ui.add_button(Button::new("Analysis board").with_icon("hint")) {
            let options = Options { length: Length::Unlimited, ..default() };
            requests.write(StudyRequest::AnalysePosition(options.into()));
        }
        if ui.add_button(Button::new("Library and progress").with_icon("percent")) {
            navigation.open_screen(LIBRARY_SCREEN);
        }
    });
}

#[derive(Clone, Copy)]
enum SessionCommand {
    AnalysePosition,
    CopyXgid,
    CopyGnubgId,
    AnalyseClipboard,
}

/// Adds the pause menu's entries for positions, and handles Copy and Paste on the play screen.
fn add_session_commands(
    mut context: GameContext<Backgammon>,
    mut hud: Hud,
    mut requests: MessageWriter<StudyRequest>,
) {
    use SessionCommand::*;
    let now = *context.view().now();
    let can_analyse = context.allows_assistance() || context.status().outcome().is_some();
    let mut command = None;
    hud.fill_panel(|ui| {
        let shortcuts = [(Shortcut::Copy, CopyXgid), (Shortcut::Paste, AnalyseClipboard)];
        command = shortcuts
            .into_iter()
            .find(|(shortcut, _)| ui.take_shortcut(*shortcut))
            .map(|(_, command)| command);
    });
    hud.fill_menu(|ui| {
        for (label, icon, entry, is_listed) in [
            (
                "Analyse this position",
                "hint",
                AnalysePosition,
                can_analyse && !matches!(now.phase, Phase::Ended(_)),
            ),
            ("Copy XGID", "copy", CopyXgid, true),
            ("Copy GNU Backgammon ID", "copy", CopyGnubgId, true),
            ("Paste a position", "paste", AnalyseClipboard, can_analyse),
        ] {
            if is_listed && ui.add_button(Button::new(label).with_icon(icon).align_left()) {
                command = Some(entry);
            }
        }
        command.is_some()
    });

    let setup = match command {
        None => return,
        Some(command @ (CopyXgid | CopyGnubgId)) => {
            let (kind, id) = if matches!(command, CopyXgid) {
                ("XGID", now.xgid())
            } else {
                ("ID", now.gnubg_id())
            };
            if context.copy_text(id) {
                context.show_status_message(format!("the position's {kind} has been copied"));
            }
            return hud.ui.request_redraw();
        }
        Some(_) if !can_analyse => {
            return context.show_error("a position cannot be analysed during a network game");
        }
        Some(AnalysePosition) => now,
        Some(AnalyseClipboard) => {
            match context.paste_text().map(|text| Setup::from_id(&text, now.options)) {
                Some(Ok(setup)) => setup,
                Some(Err(error)) => return context.show_error(error),
                None => return,
            }
        }
    };
    if setup.checkers == now.checkers {
        context.mark_assisted();
    }
    requests.write(StudyRequest::AnalysePosition(setup));
}
