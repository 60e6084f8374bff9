//! The optional capability of game codes and a daily challenge.

use std::error::Error;

use bevy::prelude::*;
use game_core::{History, Rules};
use parlour_storage::{DAILY_VARIANT, GameCode, GameConfig, SavedGame, Storage, get_daily_seed};

use super::{
    catalog::Catalog,
    game::{Game, Options, Setup},
    lifecycle::{Launch, LaunchError, Launcher, LifecycleSystems},
    loader::{LoadResult, LoadedSession, SessionLoader},
    state::Session,
};

/// Why a session has no game code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GameCodeError {
    #[error("only a game that was dealt here has a code")]
    NotDealt,
    /// The deal depends on play; the text is the game's explanation.
    #[error("{0}")]
    Incomplete(&'static str),
}

#[expect(unused_variables, reason = "the parameter names document the provided methods")]
pub trait SharedDeal: Game {
    /// The id of the built-in preset that the daily challenge uses.
    const DAILY_PRESET: &'static str;

    /// Returns [`GameCode::details`], for a game in which play completes the deal.
    ///
    /// # Errors
    /// If `history` has not completed the deal, or no code can express it.
    fn get_deal_details(history: &History<Self::Rules>) -> Result<Vec<u32>, GameCodeError> {
        Ok(Vec::new())
    }

    /// Deals the setup that `code` names. A daily challenge's code has no details.
    ///
    /// # Errors
    /// If the code's options or details are out of range.
    fn deal_shared_setup(
        code: &GameCode<Options<Self>>,
    ) -> Result<Setup<Self>, Box<dyn Error + Send + Sync>> {
        Ok(Self::Rules::deal(&code.options, &mut code.seed.rng())?)
    }
}

impl<G: SharedDeal> Session<G> {
    /// Returns the game code that reproduces this deal.
    ///
    /// # Errors
    /// If the game was imported, or its deal is incomplete.
    pub fn create_game_code(&self) -> Result<String, GameCodeError> {
        if let Some(code) = &self.config.code {
            return Ok(code.clone());
        }
        let (record, options) = (self.history.record(), self.options().clone());
        if G::Rules::deal(&options, &mut record.seed.rng()).ok().as_ref() != Some(&record.setup) {
            return Err(GameCodeError::NotDealt);
        }
        let details = G::get_deal_details(&self.history)?;
        Ok(GameCode { options, seed: record.seed, details }.encode(G::INFO.id))
    }
}

/// Implements [`Launch::Code`] and [`Launch::Daily`].
pub(crate) fn plugin<G: SharedDeal>(app: &mut App) {
    app.world_mut().resource_mut::<Catalog>().get_entry_mut(G::INFO.id).has_game_codes = true;
    app.add_systems(
        PreUpdate,
        start_shared_deal::<G>.in_set(LifecycleSystems::StartOptionalLaunch),
    );
}

fn start_shared_deal<G: SharedDeal>(mut launcher: Launcher<G>) {
    match launcher.take_launch(|launch| matches!(launch, Launch::Code(_) | Launch::Daily(_))) {
        Some(Launch::Code(text)) => launcher.load_session(move |loader, storage| {
            deal_from_code(&loader, GameCode::decode(G::INFO.id, &text)?, None, storage)
        }),
        Some(Launch::Daily(date)) => {
            let options = launcher.presets.built_in_items()[G::DAILY_PRESET].options.clone();
            launcher.load_session(move |loader, storage| {
                let status = storage.load_daily_status(G::INFO.to_kind(), loader.profile, date);
                if let Some(id) = status.save_id {
                    return LoadedSession::open_save(&id, storage);
                }
                let code = GameCode { options, seed: get_daily_seed(date), details: Vec::new() };
                deal_from_code(&loader, code, Some(DAILY_VARIANT), storage)
            });
        }
        _ => {}
    }
}

fn deal_from_code<G: SharedDeal>(
    loader: &SessionLoader<G>,
    code: GameCode<Options<G>>,
    variant: Option<&str>,
    storage: &mut Storage,
) -> LoadResult<G> {
    let setup = G::deal_shared_setup(&code).map_err(LaunchError::InvalidDeal)?;
    let history = History::start(setup, code.seed)
        .map_err(|error| LaunchError::InvalidDeal(Box::new(error)))?;
    let is_known = storage.is_seed_known(G::INFO.to_kind(), code.seed);
    let text = code.encode(G::INFO.id);
    let config = loader.create_config(code.options);
    let variant = variant.map_or(config.variant, str::to_owned);
    // Without a preset, a win does not advance the campaign.
    let config = GameConfig { preset: None, variant, code: Some(text), ..config };
    let saved = SavedGame { assisted: is_known, ..SavedGame::new(config, history) };
    Ok(LoadedSession::create(saved, storage))
}
