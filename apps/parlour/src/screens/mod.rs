//! The screens that all games share. Each is a value of the [`Screen`] state.

mod chooser;
mod daily;
mod files;
mod game_codes;
mod help;
mod home;
mod navigation;
mod network;
mod new_game;
mod notifications;
mod on_screen_keyboard;
mod pagination;
mod play;
mod profiles;
mod quit;
mod saved_games;
mod scores;
mod settings;
mod themes;
mod window;

use bevy::{clipboard::Clipboard, ecs::system::SystemParam, prelude::*};
pub use chooser::FileChooser;
pub use files::FilePlugin;
pub use game_codes::GameCodePlugin;
pub use navigation::{Menu, Navigation, Screen, SettingsTab, is_on_screen};
pub use network::NetworkPlugin;
pub use new_game::NewGameSlot;
use parlour_ui::{EventLoopWaker, Ui, UiSet};
pub use play::{
    Assistance, AssistanceRequests, AssistanceWarning, Hud, OddsRequested, PlaySlot,
    is_board_hidden,
};
pub use scores::{MAX_CHART_POINTS, Metric, add_chart};
pub use window::create_primary_window;

use crate::{
    audio::SoundQueue,
    notifications::Notifications,
    players::Portraits,
    session::{Catalog, Game, Options, PendingLaunch},
    storage::{AppSettings, PlayerProfiles, StorageWorker},
};

/// The sets of [`UiSet::Build`], in execution order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ScreenSystems {
    Prepare,
    /// The current [`Screen`] describes itself.
    Describe,
    /// Games and optional plugins fill the screen's slots.
    FillSlots,
    /// Layers above any screen, such as the file chooser.
    Overlays,
}

/// The resources that most screens use, apart from the [`Ui`].
#[derive(SystemParam)]
pub struct ScreenContext<'w> {
    /// It is changed in the first run of a screen's system after the screen is entered.
    pub screen: Res<'w, State<Screen>>,
    pub navigation: ResMut<'w, Navigation>,
    pub launch: ResMut<'w, PendingLaunch>,
    pub catalog: Res<'w, Catalog>,
    pub storage: Res<'w, StorageWorker>,
    pub settings: ResMut<'w, AppSettings>,
    pub profiles: ResMut<'w, PlayerProfiles>,
    pub portraits: ResMut<'w, Portraits>,
    pub sounds: ResMut<'w, SoundQueue>,
    pub notifications: ResMut<'w, Notifications>,
    pub clipboard: ResMut<'w, Clipboard>,
    pub chooser: ResMut<'w, FileChooser>,
    pub waker: Res<'w, EventLoopWaker>,
}

pub fn plugin(app: &mut App) {
    use ScreenSystems::*;
    app.configure_sets(
        Update,
        (Prepare, Describe, FillSlots, Overlays).chain().in_set(UiSet::Build),
    )
    .add_plugins((navigation::plugin, window::plugin, notifications::plugin, chooser::plugin))
    .add_plugins((
        home::plugin,
        daily::plugin,
        help::plugin,
        saved_games::plugin,
        scores::plugin,
        profiles::plugin,
        quit::plugin,
        network::plugin,
        settings::plugin,
        play::plugin,
        files::plugin,
        themes::ThemesPlugin,
    ));
}

/// Adds the new-game screen, the play screen and the settings tab of game `G`.
#[derive(Resource)]
pub struct GameScreensPlugin<G: Game> {
    pub add_options_form: fn(&mut Ui, &mut Options<G>),
    pub add_preferences_form: fn(&mut Ui, &mut G::Preferences),
}

impl<G: Game> Plugin for GameScreensPlugin<G> {
    fn build(&self, app: &mut App) {
        app.insert_resource(Self { ..*self }).add_plugins((
            new_game::plugin::<G>,
            play::game_plugin::<G>,
            settings::game_plugin::<G>,
        ));
    }
}
