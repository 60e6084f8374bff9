//! Decodes the player's sound files within limits that do not depend on their headers.

use std::{io::Cursor, ops::RangeInclusive, panic};

use bevy_kira_audio::prelude::{Frame, StaticSoundData};
use parlour_storage::FileError;
use symphonia::core::{codecs::CodecParameters, formats::TrackType, io::MediaSourceStream};

const MAX_MINUTES: u64 = 10;
/// Decoded audio stays in memory, where this many frames take 230 MB.
const MAX_FRAME_COUNT: u64 = MAX_MINUTES * 60 * 48_000;
/// In hertz.
const SAMPLE_RATES: RangeInclusive<u32> = 1_000..=768_000;

#[derive(Debug, thiserror::Error)]
enum DecodeError {
    #[error("it is not a whole WAV, Ogg Vorbis, MP3 or FLAC sound")]
    Malformed,
    #[error("it is longer than the limit of {MAX_MINUTES} minutes at 48 kHz")]
    TooLong,
    #[error("its sample rate is {0} Hz, and must be from {min} to {max} Hz", min = SAMPLE_RATES.start(), max = SAMPLE_RATES.end())]
    SampleRate(u32),
    #[error("it has {0} channels, and must be mono or stereo")]
    ChannelCount(usize),
    #[error("it holds no sound")]
    Empty,
}

impl From<symphonia::core::errors::Error> for DecodeError {
    fn from(_: symphonia::core::errors::Error) -> Self {
        Self::Malformed
    }
}

/// Decodes `bytes` in any supported format, whatever the file's extension was.
pub fn decode_sound(bytes: &[u8]) -> Result<StaticSoundData, FileError> {
    // Symphonia asserts some properties of a header.
    let sound = panic::catch_unwind(|| decode_with_limit(bytes, MAX_FRAME_COUNT));
    sound
        .unwrap_or(Err(DecodeError::Malformed))
        .map_err(|error| FileError::Invalid(error.to_string()))
}

fn decode_with_limit(bytes: &[u8], max_frame_count: u64) -> Result<StaticSoundData, DecodeError> {
    let stream = MediaSourceStream::new(Box::new(Cursor::new(bytes)), Default::default());
    let probe = symphonia::default::get_probe();
    let mut reader =
        probe.probe(&Default::default(), stream, Default::default(), Default::default())?;
    let track = reader.default_track(TrackType::Audio).ok_or(DecodeError::Malformed)?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
        return Err(DecodeError::Malformed);
    };
    let sample_rate = parameters.sample_rate.unwrap_or(0);
    if !SAMPLE_RATES.contains(&sample_rate) {
        return Err(DecodeError::SampleRate(sample_rate));
    }
    if track.num_frames.is_some_and(|frame_count| frame_count > max_frame_count) {
        return Err(DecodeError::TooLong);
    }

    let track_id = track.id;
    let mut decoder =
        symphonia::default::get_codecs().make_audio_decoder(parameters, &Default::default())?;
    let (mut frames, mut samples) = (Vec::new(), Vec::<f32>::new());
    while let Some(packet) = reader.next_packet()? {
        if packet.track_id != track_id {
            continue;
        }
        let buffer = decoder.decode(&packet)?;
        let channel_count = buffer.num_planes();
        if !(1..=2).contains(&channel_count) {
            return Err(DecodeError::ChannelCount(channel_count));
        }
        if (frames.len() + buffer.frames()) as u64 > max_frame_count {
            return Err(DecodeError::TooLong);
        }
        buffer.copy_to_vec_interleaved(&mut samples);
        if !samples.iter().all(|sample| sample.is_finite()) {
            return Err(DecodeError::Malformed);
        }
        let to_frame = |channels: &[f32]| Frame::new(channels[0], channels[channel_count - 1]);
        frames.extend(samples.chunks_exact(channel_count).map(to_frame));
    }
    if frames.is_empty() {
        return Err(DecodeError::Empty);
    }
    Ok(StaticSoundData {
        sample_rate,
        frames: frames.into(),
        settings: Default::default(),
        slice: None,
    })
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    /// Returns a WAV file of unsigned 8-bit samples.
    fn create_wav(sample_rate: u32, channel_count: u32, samples: &[u8]) -> Vec<u8> {
        let length = samples.len() as u32;
        let format = [
            16,
            1 | channel_count << 16,
            sample_rate,
            sample_rate * channel_count,
            channel_count | 8 << 16,
        ];
        let (format, sizes) =
            (format.map(u32::to_le_bytes).concat(), [36 + length, length].map(u32::to_le_bytes));
        [&b"RIFF"[..], &sizes[0], b"WAVEfmt ", &format, b"data", &sizes[1], samples].concat()
    }

    #[test]
    fn mono_and_stereo_samples_become_frames() {
        let mono = decode_sound(&create_wav(8000, 1, &[0, 192])).unwrap();
        assert_eq!(*mono.frames, [Frame::from_mono(-1.0), Frame::from_mono(0.5)]);
        let stereo = decode_sound(&create_wav(44_100, 2, &[0, 192])).unwrap();
        assert_eq!((stereo.sample_rate, &*stereo.frames), (44_100, &[Frame::new(-1.0, 0.5)][..]));
    }

    #[test]
    fn errors_name_the_invalid_value() {
        for (bytes, expected) in [
            (create_wav(0, 1, &[1; 8]), "sample rate is 0 Hz"),
            (create_wav(8000, 4, &[1; 8]), "4 channels"),
            (create_wav(8000, 1, &[]), "no sound"),
            (b"text".to_vec(), "not a whole WAV"),
        ] {
            let message = decode_sound(&bytes).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn the_length_limit_applies_when_the_header_understates_the_length() {
        // The reference encoder's output for 4096 silent frames, with the header's count set to 0,
        // which means unknown.
        let flac = include_bytes!("../../tests/fixtures/unknown-length.flac");
        assert_eq!(decode_with_limit(flac, 4096).unwrap().frames.len(), 4096);
        assert!(matches!(decode_with_limit(flac, 4095), Err(DecodeError::TooLong)));
    }

    #[test]
    fn a_damaged_header_gives_an_error_or_a_playable_sound() {
        let mut rng = game_core::Seed(1).rng();
        for _ in 0..500 {
            let mut bytes = create_wav(8000, 2, &[7; 64]);
            bytes[rng.random_range(0..44)] = rng.random();
            if let Ok(sound) = decode_sound(&bytes) {
                assert!(SAMPLE_RATES.contains(&sound.sample_rate) && sound.frames.len() <= 72);
            }
        }
    }
}
