//! The sound effects and the music, and the systems that play them.

use std::f32::consts::TAU;

use bevy::prelude::*;
use blocklink_core::Event;

use super::BlockLink;
use crate::{
    audio::{
        PlaybackOptions, Sound, SoundQueue,
        synth::{Track, get_note_frequency},
    },
    session::{EventApplied, GameContext, GameSystems, GameUpdate},
};

/// With this much time left, the clock ticks and is shown as a warning.
pub(super) const COUNTDOWN_MILLIS: u64 = 10_000;

pub(super) const ALL: &[&Sound] = &[&SELECT, &LINK, &PENALTY, &SHUFFLE, &TICK, &MUSIC];

pub(super) static SELECT: Sound = Sound {
    id: "blocklink-select",
    label: "Choose a block",
    synthesize: || Track::default().add_knock(0.0, 880.0, 0.24),
};

static LINK: Sound = Sound {
    id: "blocklink-link",
    label: "Link",
    synthesize: || {
        let line = Track::default().add_sweep(0.0, 330.0, 800.0, 0.06, 0.12);
        line.add_noise(0.24, 3000.0, 0.02, 0.1)
            .add_chime(0.24, get_note_frequency(3), 0.16, 0.24)
            .add_chime(0.3, get_note_frequency(10), 0.2, 0.16)
    },
};

static PENALTY: Sound = Sound {
    id: "blocklink-penalty",
    label: "Blocks are added",
    synthesize: || {
        Track::default()
            .add_sweep(0.0, 300.0, 110.0, 0.09, 0.3)
            .add_knock(0.3, 210.0, 0.4)
            .add_knock(0.38, 180.0, 0.4)
    },
};

static SHUFFLE: Sound = Sound {
    id: "blocklink-shuffle",
    label: "Deal and reshuffle",
    synthesize: || {
        let add_knock = |track: Track, index: u8| {
            track.add_knock(0.045 * f32::from(index), 520.0 + 70.0 * f32::from(index * 5 % 7), 0.13)
        };
        (0..16).fold(Track::default(), add_knock)
    },
};

static TICK: Sound = Sound {
    id: "blocklink-tick",
    label: "Last seconds",
    synthesize: || Track::default().add_knock(0.0, 1400.0, 0.16),
};

static MUSIC: Sound = Sound { id: "blocklink-music", label: "Music", synthesize: synthesize_music };

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        GameUpdate::for_game::<BlockLink>(),
        (
            play_event_sounds.in_set(GameSystems::Animate),
            play_clock_and_music.in_set(GameSystems::Present),
        ),
    );
}

fn play_event_sounds(
    mut events: MessageReader<EventApplied<BlockLink>>,
    mut sounds: ResMut<SoundQueue>,
) {
    for EventApplied { event, after, .. } in events.read() {
        match event {
            Event::Started { .. } => sounds.play(&SHUFFLE),
            Event::Linked { reshuffle, .. } => {
                let pitch = get_chain_pitch(after.chain);
                sounds.play_with_options(&LINK, PlaybackOptions { pitch, ..default() });
                if reshuffle.is_some() {
                    sounds.play(&SHUFFLE);
                }
            }
            Event::Missed { added: Some(_), .. } => sounds.play(&PENALTY),
            _ => {}
        }
    }
}

fn play_clock_and_music(mut context: GameContext<BlockLink>, mut last_tick_second: Local<u64>) {
    if context.is_paused() {
        return;
    }
    if let Some(remaining_millis @ 1..=COUNTDOWN_MILLIS) =
        context.view().time_left(context.millis())
        && context.is_against_clock()
        && remaining_millis.div_ceil(1000) != *last_tick_second
    {
        *last_tick_second = remaining_millis.div_ceil(1000);
        context.sounds.play(&TICK);
    }
    if context.preferences().music {
        context.sounds.request_music(&MUSIC);
    }
}

/// The pitch of a chain ascends the pentatonic scale, which suits every chord of the music.
fn get_chain_pitch(chain: u32) -> f32 {
    const SEMITONES: [i32; 8] = [0, 2, 4, 7, 9, 12, 14, 16];
    get_note_frequency(SEMITONES[(chain.max(1) as usize - 1).min(SEMITONES.len() - 1)])
        / get_note_frequency(0)
}

/// Sixteen slow bars in C: broken chords over a soft bass, and a melody in the second half.
fn synthesize_music() -> Track {
    const BEAT_SECONDS: f32 = 0.72;
    /// The bass note and the notes above it, in semitones from A.
    const CHORDS: [(i32, [i32; 4]); 8] = [
        (-21, [-9, -2, 2, 7]),
        (-24, [-12, -5, -2, 3]),
        (-28, [-16, -9, -5, 0]),
        (-26, [-14, -7, -2, 0]),
        (-29, [-17, -10, -7, -2]),
        (-24, [-12, -5, -2, 3]),
        (-19, [-7, -4, 0, 3]),
        (-26, [-14, -7, -2, 2]),
    ];
    /// For each bar, notes and the beats that they fall on.
    const MELODY: [&[(f32, i32)]; 8] = [
        &[(0.0, 7), (1.5, 10), (2.0, 14)],
        &[(0.0, 12), (2.0, 7), (3.0, 10)],
        &[(0.0, 12), (1.5, 15), (2.0, 19), (3.0, 15)],
        &[(0.0, 17), (2.0, 10)],
        &[(0.0, 14), (1.5, 10), (2.0, 7)],
        &[(0.0, 12), (1.0, 15), (2.0, 12), (3.0, 7)],
        &[(0.0, 8), (1.5, 7), (2.0, 5), (3.0, 3)],
        &[(0.0, 5)],
    ];
    let mut track = Track::default();
    for bar in 0..16 {
        let (start, (bass, chord)) = (bar as f32 * 4.0 * BEAT_SECONDS, CHORDS[bar % 8]);
        let root = get_note_frequency(bass);
        track = track.add_voice(start, 0.08, 0.7, 0.11, |time| {
            (TAU * root * time).sin() + 0.3 * (2.0 * TAU * root * time).sin()
        });
        for (half_beat, step) in [0, 1, 2, 3, 2, 1, 2].into_iter().enumerate() {
            track = track.add_chime(
                start + half_beat as f32 * BEAT_SECONDS / 2.0,
                get_note_frequency(chord[step]),
                0.3,
                0.045,
            );
        }
        for &(beat, pitch) in if bar < 8 { &[] } else { MELODY[bar % 8] } {
            track =
                track.add_chime(start + beat * BEAT_SECONDS, get_note_frequency(pitch), 0.45, 0.06);
        }
    }
    track.into_loop(64.0 * BEAT_SECONDS)
}
