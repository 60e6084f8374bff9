//! The screen and menu states, and the stack that Back returns through.

use bevy::prelude::*;
use parlour_ui::Ui;

use super::ScreenSystems;
use crate::session::{GameId, LifecycleSystems, SessionOpened, SessionState};

/// The screen on display. It follows the top of the [`Navigation`] stack.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Home,
    NewGame(GameId),
    Play(GameId),
    Help(GameId),
    Scores(GameId),
    /// The unfinished games, initially of one game or of all.
    SavedGames(Option<GameId>),
    /// A screen that one game defines, such as an analysis board, with its name.
    GameTool(GameId, &'static str),
    Settings(SettingsTab),
    Profiles,
    /// The daily challenges, and the field for a game code.
    Daily,
    Lobby,
    /// The options of a network game.
    Host(GameId),
    /// The wait for a network game to begin.
    Room(GameId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SettingsTab {
    Appearance,
    Sound,
    General,
    Game(GameId),
}

/// The menu over [`Screen::Play`]. It stays open while a screen that it led to is on display.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Menu {
    #[default]
    Closed,
    Pause,
}

/// A run condition for screens that carry data.
pub fn is_on_screen(predicate: fn(Screen) -> bool) -> impl Fn(Res<State<Screen>>) -> bool + Clone {
    move |screen| predicate(**screen)
}

/// The screens that are open above [`Screen::Home`]. A change applies in the next frame. The
/// session closes when its [`Screen::Play`] leaves the stack.
#[derive(Resource, Default)]
pub struct Navigation {
    stack: Vec<Screen>,
    /// The stack when the current screen was entered.
    applied_stack: Vec<Screen>,
}

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_state::<Menu>()
        .init_resource::<Navigation>()
        .add_systems(PreUpdate, apply_navigation.after(LifecycleSystems::Open))
        .add_systems(Update, request_transition_frame.after(ScreenSystems::Overlays));
}

impl Navigation {
    pub fn open_screen(&mut self, screen: Screen) {
        self.stack.push(screen);
    }

    pub fn replace_screen(&mut self, screen: Screen) {
        self.go_back();
        self.open_screen(screen);
    }

    /// Closes every screen, and with them the session, then opens `screen`.
    pub fn reset_to(&mut self, screen: Screen) {
        self.go_home();
        self.open_screen(screen);
    }

    pub fn go_back(&mut self) {
        self.stack.pop();
    }

    pub fn go_home(&mut self) {
        self.stack.clear();
    }

    pub fn contains(&self, screen: Screen) -> bool {
        self.stack.contains(&screen)
    }

    /// Returns the game of the highest play or new-game screen in the stack.
    pub fn find_game(&self) -> Option<GameId> {
        self.stack.iter().rev().find_map(|screen| match screen {
            Screen::Play(game) | Screen::NewGame(game) => Some(*game),
            _ => None,
        })
    }

    fn get_top(&self) -> Screen {
        self.stack.last().copied().unwrap_or_default()
    }

    /// Back from a replay returns to the scores screen that opened it.
    fn enter_game(&mut self, game: GameId, is_replay: bool) {
        self.stack.retain(|screen| is_replay && *screen == Screen::Scores(game));
        self.open_screen(Screen::Play(game));
    }
}

fn apply_navigation(
    mut navigation: ResMut<Navigation>,
    mut openings: MessageReader<SessionOpened>,
    mut next_screen: ResMut<NextState<Screen>>,
    mut next_menu: ResMut<NextState<Menu>>,
    mut next_session: ResMut<NextState<SessionState>>,
    mut ui: ResMut<Ui>,
    screen: Res<State<Screen>>,
    session: Res<State<SessionState>>,
) {
    if let Some(opened) = openings.read().last() {
        navigation.enter_game(opened.game, opened.is_replay);
        NextState::set(&mut next_session, SessionState::Open(opened.game));
        NextState::set(&mut next_menu, Menu::Closed);
    } else if let SessionState::Open(game) = **session
        && !navigation.contains(Screen::Play(game))
    {
        NextState::set(&mut next_session, SessionState::Closed);
        NextState::set(&mut next_menu, Menu::Closed);
    }
    let top = navigation.get_top();
    if top != **screen {
        ui.should_restore_focus = top == Screen::Home || navigation.applied_stack.contains(&top);
        navigation.applied_stack = navigation.stack.clone();
        NextState::set(&mut next_screen, top);
    }
}

fn request_transition_frame(
    navigation: Res<Navigation>,
    screen: Res<State<Screen>>,
    next_menu: Res<NextState<Menu>>,
    mut ui: ResMut<Ui>,
) {
    if navigation.get_top() != **screen || !matches!(*next_menu, NextState::Unchanged) {
        ui.defer_input();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_replay_keeps_the_scores_screen_under_its_board() {
        for (is_replay, expected) in [(true, Screen::Scores("lines")), (false, Screen::Home)] {
            let mut navigation = Navigation::default();
            navigation.open_screen(Screen::NewGame("lines"));
            navigation.open_screen(Screen::Scores("lines"));
            navigation.enter_game("lines", is_replay);
            assert_eq!(navigation.get_top(), Screen::Play("lines"));
            navigation.go_back();
            assert_eq!(navigation.get_top(), expected);
        }
    }
}
