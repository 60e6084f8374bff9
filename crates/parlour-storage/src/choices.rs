use game_core::{BySeat, TimeControl};
use serde::{Deserialize, Serialize};

use crate::{ComputerLevel, Document, ProfileId, Storage, Stored, StoredValue, merge_value};

/// What the player last chose for one game, in `choices/GAME.ron`. `O` is the game's options, and
/// `P` its preferences, which affect no rule.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "O: StoredValue, P: StoredValue")]
pub struct Choices<O, P> {
    /// The id of the chosen preset.
    pub preset: String,
    /// The options, if they differ from the preset's.
    pub custom: Option<O>,
    /// The computer player in each seat, once the player has chosen.
    pub computers: Option<BySeat<Option<ComputerLevel>>>,
    /// The clocks of a game for two.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_control: Option<TimeControl>,
    /// The partner of each seat in doubles, once the player has chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partners: Option<BySeat<PlayerChoice>>,
    /// The game's preferences.
    pub preferences: P,
}

/// A player whom the new-game screen offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlayerChoice {
    /// A person at this computer.
    Profile(ProfileId),
    /// A computer player.
    Computer(ComputerLevel),
}

impl<O: StoredValue, P: StoredValue> Document for Choices<O, P> {
    fn merge(base: &Self, local: &Self, remote: &Self) -> Self {
        // `custom` is relative to `preset`, so both come from the same side.
        let is_unchanged = local.preset == base.preset && local.custom == base.custom;
        let Self { preset, custom, .. } = if is_unchanged { remote } else { local }.clone();
        Self {
            preset,
            custom,
            computers: merge_value(&base.computers, &local.computers, &remote.computers),
            time_control: merge_value(
                &base.time_control,
                &local.time_control,
                &remote.time_control,
            ),
            partners: merge_value(&base.partners, &local.partners, &remote.partners),
            preferences: merge_value(&base.preferences, &local.preferences, &remote.preferences),
        }
    }
}

impl Storage {
    /// Loads the choices of the game with id `game_id`.
    pub fn load_choices<O: StoredValue, P: StoredValue>(
        &mut self,
        game_id: &str,
    ) -> Stored<Choices<O, P>> {
        Stored::load(self, format!("choices/{game_id}.ron"))
    }
}
