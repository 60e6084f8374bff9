//! Creates sessions. It deals and reads files, so it runs on the I/O worker.

use game_core::{History, Seat, Seed, TimeControl};
use parlour_storage::{
    GameConfig, PlayerChoice, PlayerKind, ProfileId, SaveHandle, SavedGame, Storage,
    generate_game_id, sanitize_text,
};

use super::{
    choices::{GameChoices, Presets},
    files::ImportedGame,
    game::{Game, Options},
    lifecycle::LaunchError,
    state::{Session, SessionMode},
};
use crate::storage::PlayerProfiles;

pub(super) struct LoadedSession<G: Game> {
    pub session: Session<G>,
    pub save: Option<SaveHandle<G::Rules>>,
}

pub(super) type LoadResult<G> = Result<LoadedSession<G>, LaunchError>;

/// A copy of the presets and the player's choices at the time of a launch.
pub(super) struct SessionLoader<G: Game> {
    /// Id, name and options, with the chosen preset first.
    presets: Vec<(String, String, Options<G>)>,
    /// The name and options of each built-in preset.
    built_in_presets: Vec<(String, Options<G>)>,
    pub options: Options<G>,
    pub seats: Vec<PlayerKind>,
    /// The players whom [`Game::has_partners`] adds to `seats`.
    partners: Vec<PlayerKind>,
    /// Replaces the name that the options would give the high-score table.
    pub variant: Option<String>,
    pub profile: ProfileId,
    pub time_control: Option<TimeControl>,
}

impl<G: Game> SessionLoader<G> {
    pub fn new(presets: &Presets<G>, choices: &GameChoices<G>, profiles: &PlayerProfiles) -> Self {
        let get_player = |seat: &Seat| match choices.get_computers()[*seat] {
            Some(level) => PlayerKind::Computer(level),
            None => profiles.get_seated(*seat).to_player(),
        };
        let get_partner = |seat: &Seat| match choices.get_partners()[*seat] {
            PlayerChoice::Profile(id) => {
                profiles.get(id).unwrap_or(profiles.get_seated(*seat)).to_player()
            }
            PlayerChoice::Computer(level) => PlayerKind::Computer(level),
        };
        Self {
            presets: std::iter::once(choices.get_preset(presets))
                .chain(presets.list_items())
                .map(|(id, preset)| (id.to_owned(), preset.name.clone(), preset.options.clone()))
                .collect(),
            built_in_presets: (presets.built_in_items().values())
                .map(|preset| (preset.name.clone(), preset.options.clone()))
                .collect(),
            options: choices.get_options(presets),
            seats: G::INFO.get_seats().iter().map(get_player).collect(),
            partners: G::INFO.get_seats().iter().map(get_partner).collect(),
            variant: None,
            profile: profiles.get_active().id,
            time_control: choices.get_time_control(presets),
        }
    }

    pub fn create_config(&self, options: Options<G>) -> GameConfig<Options<G>> {
        let preset = self.presets.iter().find(|(.., preset_options)| *preset_options == options);
        // An edited copy of a built-in preset must not enter the original's high scores.
        let is_reserved = |name: &String| {
            (self.built_in_presets.iter())
                .any(|(built_in_name, built_in)| built_in_name == name && *built_in != options)
        };
        let name = preset.map(|(_, name, _)| name.clone()).filter(|name| !is_reserved(name));
        let mut seats = self.seats.clone();
        if G::has_partners(&options) && seats.len() == self.partners.len() {
            seats.extend_from_slice(&self.partners);
        }
        GameConfig {
            preset: preset.map(|(id, ..)| id.clone()),
            variant: self.variant.clone().or(name).unwrap_or_else(|| G::describe_options(&options)),
            options,
            seats,
            code: None,
            owner: Some(self.profile),
            time_control: None,
        }
    }

    /// Opens the profile's most recent save, or else deals a game.
    pub fn resume_latest(&self, storage: &mut Storage) -> LoadResult<G> {
        match storage.open_latest_save(G::INFO.to_kind(), self.profile) {
            Some(opened) => Ok(LoadedSession::from_save(opened)),
            None => self.deal_game(None, storage),
        }
    }

    pub fn deal_game(&self, seed: Option<Seed>, storage: &mut Storage) -> LoadResult<G> {
        self.deal_game_with_id(generate_game_id(), seed, storage)
    }

    pub fn deal_game_with_id(
        &self,
        id: String,
        seed: Option<Seed>,
        storage: &mut Storage,
    ) -> LoadResult<G> {
        let is_known = seed.is_some_and(|seed| storage.is_seed_known(G::INFO.to_kind(), seed));
        // A puzzle's 32-bit seed keeps its game code short.
        let seed = seed.unwrap_or_else(|| match G::INFO.get_seats().len() {
            1 => Seed(rand::random::<u32>().into()),
            _ => Seed(rand::random()),
        });
        let history = History::deal(&self.options, seed)
            .map_err(|error| LaunchError::InvalidOptions(Box::new(error)))?;
        let config = GameConfig {
            time_control: self.time_control,
            ..self.create_config(self.options.clone())
        };
        let saved = SavedGame::new(config, history);
        Ok(LoadedSession::create(SavedGame { id, assisted: is_known, ..saved }, storage))
    }

    /// Opens `imported` as a replay if it has events, and otherwise as a new, assisted game.
    pub fn import_game(
        &self,
        imported: ImportedGame<G::Rules>,
        storage: &mut Storage,
    ) -> LoadResult<G> {
        let history = History::replay(imported.record)
            .map_err(|error| LaunchError::InvalidRecord(Box::new(error)))?;
        let mut config = self.create_config(imported.options);
        if let Some(names) = imported.names {
            let to_guest = |seat: &Seat| PlayerKind::Person {
                profile: None,
                name: sanitize_text(&names[*seat]),
            };
            config.seats = G::INFO.get_seats().iter().map(to_guest).collect();
        }
        let saved =
            SavedGame { attachments: imported.attachments, ..SavedGame::new(config, history) };
        Ok(match saved.history.cursor() {
            0 => LoadedSession::create(SavedGame { assisted: true, ..saved }, storage),
            _ => LoadedSession::from_replay(saved),
        })
    }
}

impl<G: Game> LoadedSession<G> {
    pub fn create(saved: SavedGame<G::Rules>, storage: &mut Storage) -> Self {
        let save = storage.create_save(G::INFO.to_kind(), &saved);
        Self::from_save((saved, save))
    }

    pub fn open_save(id: &str, storage: &mut Storage) -> LoadResult<G> {
        let kind = G::INFO.to_kind();
        let opened = storage.open_save(kind, id).map(Self::from_save);
        opened.map_err(|error| LaunchError::File { path: storage.get_save_path(kind, id), error })
    }

    pub fn open_replay(id: &str, storage: &mut Storage) -> LoadResult<G> {
        let kind = G::INFO.to_kind();
        let opened = storage.read_replay(kind, id).map(Self::from_replay);
        opened.map_err(|error| LaunchError::File { path: storage.get_replay_path(kind, id), error })
    }

    fn from_save((saved, save): (SavedGame<G::Rules>, SaveHandle<G::Rules>)) -> Self {
        Self { session: Session::new(saved), save: Some(save) }
    }

    fn from_replay(mut saved: SavedGame<G::Rules>) -> Self {
        saved.history.seek(0);
        let mut session = Session::new(SavedGame { millis: 0, ..saved });
        session.mode = SessionMode::Replay { is_playing: false };
        Self { session, save: None }
    }
}
