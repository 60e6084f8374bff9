//! Sound effects and music. Each is synthesized unless the data directory has an override file.

mod decode;
mod mixer;
mod overrides;
pub mod synth;

use bevy::prelude::*;
pub use decode::decode_sound;
pub use overrides::{SOUND_EXTENSIONS, SoundOverrides, back_up_overrides, install_override};
use synth::Track;

/// A built-in sound. The file `sounds/ID.EXTENSION` in the data directory overrides it.
pub struct Sound {
    pub id: &'static str,
    pub label: &'static str,
    pub synthesize: fn() -> Track,
}

impl Sound {
    /// Music has an id that ends in `music`.
    pub fn is_music(&self) -> bool {
        self.id.ends_with("music")
    }
}

pub static CLICK: Sound = Sound {
    id: "click",
    label: "Button",
    synthesize: || Track::default().add_knock(0.0, 620.0, 0.16),
};
pub static ACTION_REJECTED: Sound = Sound {
    id: "refuse",
    label: "Refused move",
    synthesize: || {
        Track::default().add_chime(0.0, 196.0, 0.04, 0.3).add_chime(0.09, 165.0, 0.06, 0.3)
    },
};
pub static UNDO: Sound = Sound {
    id: "undo",
    label: "Undo",
    synthesize: || Track::default().add_sweep(0.0, 640.0, 300.0, 0.045, 0.22),
};
pub static HINT: Sound = Sound {
    id: "hint",
    label: "Hint",
    synthesize: || Track::default().add_melody(&[10, 17], 0.08, 0.14, 0.15),
};
pub static WIN: Sound = Sound {
    id: "win",
    label: "Win",
    synthesize: || Track::default().add_melody(&[3, 7, 10, 15, 19, 22], 0.1, 0.3, 0.17),
};
pub static GAME_OVER: Sound = Sound {
    id: "game-over",
    label: "Game over",
    synthesize: || Track::default().add_melody(&[3, -2, -6, -9], 0.18, 0.3, 0.2),
};

pub static SHARED_SOUNDS: &[&Sound] = &[&CLICK, &ACTION_REJECTED, &UNDO, &HINT, &WIN, &GAME_OVER];

#[derive(Clone, Copy)]
pub struct PlaybackOptions {
    /// From 0 to 1.
    pub volume: f32,
    /// From -1 on the left to 1 on the right.
    pub pan: f32,
    /// The playback rate: 2 is one octave higher.
    pub pitch: f32,
}

impl Default for PlaybackOptions {
    fn default() -> Self {
        Self { volume: 1.0, pan: 0.0, pitch: 1.0 }
    }
}

/// The sounds requested in this frame.
#[derive(Resource, Default)]
pub struct SoundQueue {
    effects: Vec<(&'static Sound, PlaybackOptions)>,
    music: Option<&'static Sound>,
}

impl SoundQueue {
    pub fn play(&mut self, sound: &'static Sound) {
        self.play_with_options(sound, default());
    }

    pub fn play_with_options(&mut self, sound: &'static Sound, options: PlaybackOptions) {
        self.effects.push((sound, options));
    }

    /// Loops `music` until the first frame that does not request it.
    pub fn request_music(&mut self, music: &'static Sound) {
        self.music = Some(music);
    }
}

/// Unless `is_output_enabled`, no audio device is opened and requests are discarded.
pub fn plugin(app: &mut App, game_sounds: &[&'static Sound], is_output_enabled: bool) {
    app.init_resource::<SoundQueue>();
    if is_output_enabled {
        app.add_plugins(mixer::plugin);
    } else {
        app.add_systems(First, |mut sounds: ResMut<SoundQueue>| *sounds = default());
    }
    // This follows Kira's plugin, so that our loader takes precedence for the same extensions.
    let sound_ids = SHARED_SOUNDS.iter().chain(game_sounds).map(|sound| sound.id).collect();
    overrides::add_override_library(app, sound_ids);
}
