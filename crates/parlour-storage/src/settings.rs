use std::{collections::BTreeMap, ops::RangeInclusive};

use game_core::BySeat;
use serde::{Deserialize, Serialize};

use crate::{
    Document, Profile, ProfileId, Profiles, Storage, Stored, StoredValue, document, merge_list,
    merge_value,
};

const SETTINGS_FILE: &str = "settings.ron";
const PROFILES_FILE: &str = "profiles.ron";

/// The settings of the whole app, in `settings.ron`. `C` holds the edited colours of one theme.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "C: StoredValue")]
pub struct Settings<C> {
    /// The id of the theme in use.
    pub theme: String,
    /// The player's changes to each theme, by theme id.
    pub colours: BTreeMap<String, C>,
    /// From 0 to 1.
    pub effects_volume: f32,
    /// From 0 to 1.
    pub music_volume: f32,
    /// A factor in [`ANIMATION_SPEEDS`](Self::ANIMATION_SPEEDS).
    pub animation_speed: f32,
    /// Whether decorative animation is disabled.
    pub reduced_motion: bool,
    /// The width and height outside full screen.
    pub window_size: (u32, u32),
    /// Whether the window covers the monitor.
    pub full_screen: bool,
    /// Whether a puzzle asks before a hint or an undo excludes it from the high scores.
    pub assistance_warning: bool,

    // Format version 1 stored the profiles here. They stay until `profiles.ron` exists.
    #[serde(skip_serializing_if = "Option::is_none")]
    profiles: Option<Vec<Profile>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seated: Option<BySeat<ProfileId>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    retired_id: Option<ProfileId>,
}

impl<C> Settings<C> {
    /// The range of [`animation_speed`](Self::animation_speed).
    pub const ANIMATION_SPEEDS: RangeInclusive<f32> = 0.5..=3.0;
}

impl<C> Default for Settings<C> {
    fn default() -> Self {
        Self {
            theme: "games-room".into(),
            colours: BTreeMap::new(),
            effects_volume: 0.8,
            music_volume: 0.5,
            animation_speed: 1.0,
            reduced_motion: false,
            window_size: (1280, 800),
            full_screen: false,
            assistance_warning: true,
            profiles: None,
            seated: None,
            retired_id: None,
        }
    }
}

impl<C: StoredValue> Document for Settings<C> {
    fn merge(base: &Self, local: &Self, remote: &Self) -> Self {
        let [base_colours, local_colours, remote_colours] =
            [base, local, remote].map(|settings| Vec::from_iter(settings.colours.clone()));
        let colours =
            merge_list(&base_colours, &local_colours, &remote_colours, |(id, _)| id.clone());
        macro_rules! merge_fields {
            ($($field:ident),*) => {
                Self {
                    colours: colours.into_iter().collect(),
                    $($field: merge_value(&base.$field, &local.$field, &remote.$field),)*
                }
            };
        }
        merge_fields!(
            theme,
            effects_volume,
            music_volume,
            animation_speed,
            reduced_motion,
            window_size,
            full_screen,
            assistance_warning,
            profiles,
            seated,
            retired_id
        )
    }

    fn normalize(&mut self) {
        let (min_speed, max_speed) = Self::ANIMATION_SPEEDS.into_inner();
        self.animation_speed = self.animation_speed.clamp(min_speed, max_speed);
        self.effects_volume = self.effects_volume.clamp(0.0, 1.0);
        self.music_volume = self.music_volume.clamp(0.0, 1.0);
    }
}

impl Storage {
    /// Loads `settings.ron` and `profiles.ron`, and moves the profiles of a version 1 settings
    /// file to the latter.
    pub fn load_settings<C: StoredValue>(&mut self) -> (Stored<Settings<C>>, Stored<Profiles>) {
        let mut settings = Stored::<Settings<C>>::load(self, SETTINGS_FILE);
        let profiles_path = self.resolve_path(PROFILES_FILE);
        let Some(legacy_list) = settings.profiles.clone() else {
            return (settings, Stored::load(self, PROFILES_FILE));
        };
        let profiles = self.load_document(PROFILES_FILE).unwrap_or_else(|| {
            let seated = settings.seated.unwrap_or(Profiles::default().seated);
            let mut profiles = Profiles { profiles: legacy_list, seated };
            profiles.normalize();
            if !profiles_path.exists() {
                // After a failure the next start repeats the migration.
                document::write_document(&profiles_path, &profiles).ok();
            }
            profiles
        });
        if profiles_path.exists() {
            // The next save removes them from the file.
            (settings.profiles, settings.seated, settings.retired_id) = (None, None, None);
        }
        (settings, Stored::from_value(profiles_path, profiles))
    }
}
