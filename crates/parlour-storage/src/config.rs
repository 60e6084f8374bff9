use std::fmt;

use game_core::{Level, Seat};
use serde::{Deserialize, Serialize};

use crate::{DAILY_VARIANT, ProfileId, Ranking, name};

/// What storage needs to know about one of the games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GameKind {
    /// Names the game's files and directories.
    pub id: &'static str,
    /// How its results are compared.
    pub ranking: Ranking,
}

impl GameKind {
    /// Returns the seats in use: both if the ranking is [`Ranking::Wins`], otherwise the first.
    pub fn get_seats(self) -> &'static [Seat] {
        &Seat::BOTH[..if self.ranking == Ranking::Wins { 2 } else { 1 }]
    }
}

/// The strength of a computer player: a [`Level`], or the one above it that backgammon offers.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum ComputerLevel {
    /// [`Level::Easy`].
    Easy,
    /// [`Level::Normal`].
    #[default]
    Normal,
    /// [`Level::Hard`].
    Hard,
    /// [`Level::Master`].
    Master,
    /// Above [`Level::Master`].
    Grandmaster,
}

impl ComputerLevel {
    /// The levels that every computer player has, weakest first.
    pub const STANDARD: [Self; 4] = [Self::Easy, Self::Normal, Self::Hard, Self::Master];
    /// Every level, weakest first.
    pub const ALL: [Self; 5] =
        [Self::Easy, Self::Normal, Self::Hard, Self::Master, Self::Grandmaster];

    /// Converts to the nearest [`Level`].
    pub const fn to_level(self) -> Level {
        match self {
            Self::Easy => Level::Easy,
            Self::Normal => Level::Normal,
            Self::Hard => Level::Hard,
            Self::Master | Self::Grandmaster => Level::Master,
        }
    }

    /// The level's name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Grandmaster => "grandmaster",
            _ => self.to_level().name(),
        }
    }
}

impl From<Level> for ComputerLevel {
    fn from(level: Level) -> Self {
        match level {
            Level::Easy => Self::Easy,
            Level::Normal => Self::Normal,
            Level::Hard => Self::Hard,
            Level::Master => Self::Master,
        }
    }
}

impl fmt::Display for ComputerLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// The manner in which a computer player plays, independent of its level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PlayStyle {
    /// Plays the action that it rates best.
    #[default]
    Balanced,
    /// Takes risks in order to score.
    Attacking,
    /// Avoids risks.
    Safe,
}

impl PlayStyle {
    /// The style's name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Balanced => "balanced",
            Self::Attacking => "attacking",
            Self::Safe => "safe",
        }
    }
}

/// Who plays a seat.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlayerKind {
    /// A person at this computer.
    Person {
        /// `None` for a player from an imported file or a network game.
        profile: Option<ProfileId>,
        /// Used if there is no such profile.
        #[serde(deserialize_with = "name::deserialize_text")]
        name: String,
    },
    /// A computer player.
    Computer(ComputerLevel),
    /// A computer player with its own name and style, as in a tournament.
    NamedComputer {
        /// The display name.
        #[serde(deserialize_with = "name::deserialize_text")]
        name: String,
        /// Its strength.
        level: ComputerLevel,
        /// Its manner of play.
        style: PlayStyle,
    },
    /// A person at another computer.
    Remote {
        /// The name that the person sent.
        #[serde(deserialize_with = "name::deserialize_text")]
        name: String,
    },
}

impl PlayerKind {
    /// Returns the profile of a person at this computer.
    pub fn get_profile_id(&self) -> Option<ProfileId> {
        match self {
            Self::Person { profile, .. } => *profile,
            Self::Computer(_) | Self::NamedComputer { .. } | Self::Remote { .. } => None,
        }
    }

    /// Returns the level of a computer player.
    pub fn get_computer_level(&self) -> Option<ComputerLevel> {
        match self {
            Self::Computer(level) | Self::NamedComputer { level, .. } => Some(*level),
            Self::Person { .. } | Self::Remote { .. } => None,
        }
    }

    /// Returns the style of a named computer player, and otherwise the default.
    pub fn get_style(&self) -> PlayStyle {
        if let Self::NamedComputer { style, .. } = self { *style } else { PlayStyle::default() }
    }

    /// Returns the name that the player had when the game started.
    pub fn get_stored_name(&self) -> String {
        match self {
            Self::Person { name, .. }
            | Self::NamedComputer { name, .. }
            | Self::Remote { name } => name.clone(),
            Self::Computer(level) => format!("Computer ({level})"),
        }
    }
}

/// Everything about a game except its record. `O` is the game's options.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameConfig<O> {
    /// The id of the preset, unless its options were changed.
    pub preset: Option<String>,
    /// The preset's name, or a description of custom options. It names the high-score table.
    #[serde(deserialize_with = "name::deserialize_text")]
    pub variant: String,
    /// The game's options.
    pub options: O,
    /// One player for each of [`GameKind::get_seats`]. In doubles, a partner for each follows.
    pub seats: Vec<PlayerKind>,
    /// The game code that it was dealt from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// The [active](crate::Profiles::get_active) profile when the game started.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<ProfileId>,
    /// The clocks of a game for two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_control: Option<game_core::TimeControl>,
}

impl<O> GameConfig<O> {
    /// Whether this is a daily challenge.
    pub fn is_daily(&self) -> bool {
        self.code.is_some() && self.variant == DAILY_VARIANT
    }

    /// Whether `profile` started this game or has a seat in it. A game without a known owner
    /// belongs to every profile.
    pub fn belongs_to(&self, profile: ProfileId) -> bool {
        let owner = self.owner.or_else(|| self.seats.first()?.get_profile_id());
        owner.is_none_or(|owner| owner == profile)
            || self.seats.iter().any(|player| player.get_profile_id() == Some(profile))
    }

    /// Returns the player in `seat`. A game for one returns its only player for either seat.
    pub fn get_player(&self, seat: Seat) -> &PlayerKind {
        self.seats.get(seat as usize).unwrap_or(&self.seats[0])
    }

    /// Returns a copy with different `options`.
    pub fn with_options<P>(&self, options: P) -> GameConfig<P> {
        GameConfig {
            preset: self.preset.clone(),
            variant: self.variant.clone(),
            options,
            seats: self.seats.clone(),
            code: self.code.clone(),
            owner: self.owner,
            time_control: self.time_control,
        }
    }
}
