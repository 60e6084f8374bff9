//! Plays the [`SoundQueue`] through Kira.

use std::{mem, sync::Arc, time::Duration};

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_kira_audio::{AudioSystemSet, prelude::*};
use parlour_ui::EventLoopWaker;

use super::{PlaybackOptions, Sound, SoundOverrides, SoundQueue, synth::SAMPLE_RATE};
use crate::{storage::AppSettings, tasks::BackgroundTask};

const MUSIC_FADE_IN: Duration = Duration::from_secs(1);
const MUSIC_FADE_OUT: Duration = Duration::from_millis(400);

#[derive(Resource)]
struct MusicChannel;

#[derive(Default)]
struct CachedSound {
    /// The override that `source` was made from, or `None` for the built-in sound.
    user_data: Option<Arc<StaticSoundData>>,
    synthesis: Option<BackgroundTask<StaticSoundData>>,
    source: Option<Handle<AudioSource>>,
}

#[derive(Default)]
struct Mixer {
    cache: HashMap<&'static str, CachedSound>,
    /// The latest request for each effect that is still being synthesized.
    delayed_effects: HashMap<&'static str, (&'static Sound, PlaybackOptions)>,
    /// The playing music and its amplitude.
    music: Option<(AssetId<AudioSource>, f32)>,
    /// Without an audio device this stays queued indefinitely, as all later sounds would.
    first_instance: Option<Handle<AudioInstance>>,
}

impl Mixer {
    /// Returns the source of `sound`, or `None` while it is being synthesized.
    fn get_source(
        &mut self,
        sound: &'static Sound,
        overrides: &SoundOverrides,
        sources: &mut Assets<AudioSource>,
        waker: &EventLoopWaker,
    ) -> Option<Handle<AudioSource>> {
        let user_data = overrides.get_shared_item(sound.id);
        let cached = self.cache.entry(sound.id).or_default();
        if cached.user_data.as_ref().map(Arc::as_ptr) != user_data.map(Arc::as_ptr) {
            let source = user_data.map(|data| sources.add(AudioSource { sound: (**data).clone() }));
            *cached = CachedSound { user_data: user_data.cloned(), synthesis: None, source };
        }
        if let Some(sound) = BackgroundTask::take_result(&mut cached.synthesis) {
            cached.source = Some(sources.add(AudioSource { sound }));
        } else if cached.source.is_none() && cached.synthesis.is_none() {
            cached.synthesis = Some(BackgroundTask::spawn(waker, |_| {
                let frames = (sound.synthesize)().into_samples().map(Frame::from_mono).collect();
                StaticSoundData {
                    sample_rate: SAMPLE_RATE,
                    frames,
                    settings: default(),
                    slice: None,
                }
            }));
        }
        cached.source.clone()
    }
}

pub fn plugin(app: &mut App) {
    app.add_plugins(AudioPlugin)
        .add_audio_channel::<MusicChannel>()
        .add_systems(PostUpdate, play_requested_sounds.before(AudioSystemSet::PlayTypedChannels));
}

fn play_requested_sounds(
    mut queue: ResMut<SoundQueue>,
    mut sources: ResMut<Assets<AudioSource>>,
    overrides: Res<SoundOverrides>,
    effects_channel: Res<Audio>,
    music_channel: Res<AudioChannel<MusicChannel>>,
    settings: Res<AppSettings>,
    waker: Res<EventLoopWaker>,
    mut mixer: Local<Mixer>,
) {
    let SoundQueue { effects, music } = mem::take(&mut *queue);
    let first_state = mixer.first_instance.as_ref().map(|instance| effects_channel.state(instance));
    if first_state == Some(PlaybackState::Queued) {
        return;
    }

    for (sound, options) in mem::take(&mut mixer.delayed_effects).into_values().chain(effects) {
        let Some(source) = mixer.get_source(sound, &overrides, &mut sources, &waker) else {
            mixer.delayed_effects.insert(sound.id, (sound, options));
            continue;
        };
        let instance = effects_channel
            .play(source)
            .with_volume(convert_to_decibels(options.volume * settings.effects_volume.powi(2)))
            .with_panning(options.pan)
            .with_playback_rate(options.pitch.into())
            .handle();
        mixer.first_instance.get_or_insert(instance);
    }

    let amplitude = settings.music_volume.powi(2);
    let source = (music.filter(|_| amplitude > 0.0))
        .and_then(|sound| mixer.get_source(sound, &overrides, &mut sources, &waker));
    let requested = source.as_ref().map(|source| (source.id(), amplitude));
    if requested.map(|(id, _)| id) != mixer.music.map(|(id, _)| id) {
        music_channel.stop().linear_fade_out(MUSIC_FADE_OUT);
        if let Some(source) = source {
            let volume = convert_to_decibels(amplitude);
            music_channel.play(source).looped().with_volume(volume).linear_fade_in(MUSIC_FADE_IN);
        }
    } else if requested != mixer.music {
        music_channel.set_volume(convert_to_decibels(amplitude));
    }
    mixer.music = requested;
}

fn convert_to_decibels(amplitude: f32) -> f32 {
    (20.0 * amplitude.min(1.0).log10()).max(Decibels::SILENCE.0)
}
