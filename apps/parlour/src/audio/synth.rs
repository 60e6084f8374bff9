//! Synthesizes sounds from exponentially decaying tones and filtered noise.

use std::f32::consts::TAU;

use game_core::Seed;
use rand::RngExt;

/// In hertz.
pub const SAMPLE_RATE: u32 = 32_000;
const SAMPLES_PER_SECOND: f32 = SAMPLE_RATE as f32;

/// The number of time constants after which a decaying voice is inaudible.
const AUDIBLE_TIME_CONSTANTS: f32 = 7.0;

/// A mono sample buffer that grows as voices are mixed in. Times are in seconds, frequencies are
/// in hertz, and `decay` is the time constant of a voice's amplitude.
#[derive(Default)]
pub struct Track(Vec<f32>);

/// Returns the frequency that is `semitones` above A4 (440 Hz).
pub fn get_note_frequency(semitones: i32) -> f32 {
    440.0 * (semitones as f32 / 12.0).exp2()
}

impl Track {
    /// Mixes in `waveform(time)` with a linear `attack` and an exponential `decay`.
    pub fn add_voice(
        mut self,
        start: f32,
        attack: f32,
        decay: f32,
        gain: f32,
        mut waveform: impl FnMut(f32) -> f32,
    ) -> Self {
        let start_index = (start * SAMPLES_PER_SECOND) as usize;
        let sample_count =
            ((attack + decay * AUDIBLE_TIME_CONSTANTS) * SAMPLES_PER_SECOND) as usize;
        self.0.resize(self.0.len().max(start_index + sample_count), 0.0);
        for (index, sample) in self.0[start_index..][..sample_count].iter_mut().enumerate() {
            let time = index as f32 / SAMPLES_PER_SECOND;
            let envelope =
                if time < attack { time / attack } else { ((attack - time) / decay).exp() };
            *sample += gain * envelope * waveform(time);
        }
        self
    }

    /// Mixes in a sine wave.
    pub fn add_tone(self, start: f32, frequency: f32, decay: f32, gain: f32) -> Self {
        self.add_voice(start, 0.001, decay, gain, |time| (TAU * frequency * time).sin())
    }

    /// Mixes in a sine wave whose frequency decays from `initial_frequency` to `final_frequency`.
    pub fn add_sweep(
        self,
        start: f32,
        initial_frequency: f32,
        final_frequency: f32,
        decay: f32,
        gain: f32,
    ) -> Self {
        let count_cycles = |time: f32| {
            final_frequency * time
                + (initial_frequency - final_frequency) * decay * (1.0 - (-time / decay).exp())
        };
        self.add_voice(start, 0.002, decay, gain, |time| (TAU * count_cycles(time)).sin())
    }

    /// Mixes in white noise through a one-pole low-pass filter at `cutoff_frequency`.
    pub fn add_noise(self, start: f32, cutoff_frequency: f32, decay: f32, gain: f32) -> Self {
        let (mut rng, mut output) = (Seed(start.to_bits().into()).rng(), 0.0);
        let coefficient = 1.0 - (-TAU * cutoff_frequency / SAMPLES_PER_SECOND).exp();
        self.add_voice(start, 0.0005, decay, gain / coefficient.sqrt(), |_| {
            output += coefficient * (rng.random_range(-1.0..1.0) - output);
            output
        })
    }

    /// Mixes in a tone and a short fourth harmonic, which resemble a marimba.
    pub fn add_chime(self, start: f32, frequency: f32, decay: f32, gain: f32) -> Self {
        self.add_tone(start, frequency, decay, gain).add_tone(
            start,
            frequency * 4.0,
            decay / 5.0,
            gain / 5.0,
        )
    }

    /// Mixes in two short inharmonic tones and noise, which resemble an impact on wood.
    pub fn add_knock(self, start: f32, frequency: f32, gain: f32) -> Self {
        self.add_tone(start, frequency, 0.016, gain)
            .add_tone(start, frequency * 2.3, 0.008, gain / 2.0)
            .add_noise(start, frequency * 5.0, 0.003, gain / 2.0)
    }

    /// Mixes in one chime every `interval`, at each of `semitones` above A4.
    pub fn add_melody(self, semitones: &[i32], interval: f32, decay: f32, gain: f32) -> Self {
        semitones.iter().enumerate().fold(self, |track, (index, pitch)| {
            track.add_chime(index as f32 * interval, get_note_frequency(*pitch), decay, gain)
        })
    }

    /// Resizes the track to `seconds`, and mixes any later samples into its start.
    pub fn into_loop(mut self, seconds: f32) -> Self {
        let sample_count = (seconds * SAMPLES_PER_SECOND) as usize;
        self.0.resize(self.0.len().max(sample_count), 0.0);
        for (index, sample) in self.0.split_off(sample_count).into_iter().enumerate() {
            self.0[index % sample_count] += sample;
        }
        self
    }

    /// Returns the samples, soft-clipped to the range from -1 to 1.
    pub fn into_samples(self) -> impl Iterator<Item = f32> {
        self.0.into_iter().map(f32::tanh)
    }
}
