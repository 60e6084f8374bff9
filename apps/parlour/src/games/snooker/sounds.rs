use game_core::Seed;
use rand::RngExt;
use snooker_core::{Impact, ImpactKind};

use super::art::TableGeometry;
use crate::audio::{PlaybackOptions, Sound, SoundQueue, synth::Track};

/// A break has dozens of impacts in one frame, whose sum would clip.
const MAX_SIMULTANEOUS_COUNT: usize = 3;
/// In m/s.
const MIN_AUDIBLE_SPEED: f64 = 0.01;

static CUE: Sound = Sound {
    id: "snooker-cue",
    label: "Cue on the white",
    synthesize: || {
        let tip =
            Track::default().add_noise(0.0, 2600.0, 0.003, 0.3).add_tone(0.0, 1150.0, 0.005, 0.25);
        tip.add_tone(0.0, 520.0, 0.011, 0.4).add_tone(0.0, 190.0, 0.02, 0.22)
    },
};
static BALL: Sound = Sound {
    id: "snooker-ball",
    label: "Ball on ball",
    synthesize: || {
        let click =
            Track::default().add_noise(0.0, 9000.0, 0.0012, 0.5).add_tone(0.0, 4300.0, 0.003, 0.3);
        click.add_tone(0.0, 2750.0, 0.0045, 0.55).add_tone(0.0, 1500.0, 0.006, 0.22)
    },
};
static CUSHION: Sound = Sound {
    id: "snooker-cushion",
    label: "Cushion",
    synthesize: || {
        Track::default().add_sweep(0.0, 190.0, 105.0, 0.026, 0.55).add_noise(0.0, 520.0, 0.012, 0.2)
    },
};
static POCKET: Sound = Sound {
    id: "snooker-pocket",
    label: "Pocket",
    synthesize: || {
        let leather = Track::default().add_knock(0.0, 240.0, 0.4).add_noise(0.0, 900.0, 0.03, 0.12);
        leather.add_sweep(0.11, 150.0, 80.0, 0.045, 0.45).add_knock(0.2, 310.0, 0.1)
    },
};
pub static RAIL: Sound = Sound {
    id: "snooker-rail",
    label: "Return rail",
    synthesize: || Track::default().add_tone(0.0, 2300.0, 0.004, 0.3).add_knock(0.0, 700.0, 0.14),
};
pub static PLACE: Sound = Sound {
    id: "snooker-place",
    label: "Placing a ball",
    synthesize: || Track::default().add_knock(0.0, 210.0, 0.25),
};
pub static FOUL: Sound = Sound {
    id: "snooker-foul",
    label: "Foul",
    synthesize: || Track::default().add_melody(&[-2, -8], 0.16, 0.16, 0.17),
};
pub static APPLAUSE: Sound =
    Sound { id: "snooker-applause", label: "Applause", synthesize: synthesize_applause };

pub const ALL: &[&Sound] = &[&CUE, &BALL, &CUSHION, &POCKET, &RAIL, &PLACE, &FOUL, &APPLAUSE];

fn synthesize_applause() -> Track {
    let mut rng = Seed(147).rng();
    (0..420).fold(Track::default(), |track, _| {
        let start = 2.6 * rng.random::<f32>() * rng.random::<f32>().sqrt();
        let gain = rng.random_range(0.02..0.07) * (1.0 - start / 2.8);
        track.add_noise(start, rng.random_range(1200.0..4200.0), 0.007, gain)
    })
}

/// Plays the loudest of `impacts`, each panned to its position on the table.
pub fn play_impacts(sounds: &mut SoundQueue, geometry: &TableGeometry, mut impacts: Vec<Impact>) {
    let length = geometry.size().y;
    impacts.retain(|impact| impact.speed > MIN_AUDIBLE_SPEED);
    impacts.sort_by(|a, b| b.speed.total_cmp(&a.speed));
    for impact in impacts.into_iter().take(MAX_SIMULTANEOUS_COUNT) {
        let force = (impact.speed as f32 / 4.0).min(1.0).powf(0.6);
        let (sound, volume, pitch) = match impact.kind {
            ImpactKind::Cue => (&CUE, force, 1.0),
            ImpactKind::Ball(_) => (&BALL, force, 1.0),
            ImpactKind::Cushion => (&CUSHION, force, 1.0),
            ImpactKind::Jaw => (&CUSHION, force, 1.3),
            // The fall is equally long at any speed.
            ImpactKind::Pocket(_) => (&POCKET, 0.5 + 0.5 * force, 1.0),
        };
        let pan = 1.5 * (impact.position.y / length - 0.5) as f32;
        sounds.play_with_options(
            sound,
            PlaybackOptions { volume, pan, pitch: pitch * (0.9 + 0.18 * force) },
        );
    }
}
