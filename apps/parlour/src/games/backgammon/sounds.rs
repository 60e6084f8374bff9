use crate::audio::{Sound, synth::Track};

pub static PICK: Sound = Sound {
    id: "backgammon-pick",
    label: "Checker picked up",
    synthesize: || Track::default().add_knock(0.0, 980.0, 0.12),
};
pub static PLACE: Sound = Sound {
    id: "backgammon-place",
    label: "Checker put down",
    synthesize: || Track::default().add_knock(0.0, 310.0, 0.3).add_knock(0.022, 1240.0, 0.16),
};
pub static HIT: Sound = Sound {
    id: "backgammon-hit",
    label: "Hit",
    synthesize: || {
        Track::default()
            .add_knock(0.0, 1500.0, 0.42)
            .add_knock(0.0, 230.0, 0.4)
            .add_knock(0.06, 1330.0, 0.14)
    },
};
pub static BEAR_OFF: Sound = Sound {
    id: "backgammon-off",
    label: "Checker borne off",
    synthesize: || {
        Track::default()
            .add_knock(0.0, 520.0, 0.3)
            .add_knock(0.045, 780.0, 0.2)
            .add_tone(0.0, 170.0, 0.04, 0.2)
    },
};
pub static RATTLE: Sound = Sound {
    id: "backgammon-rattle",
    label: "Dice in the cup",
    synthesize: || synthesize_knocks(&[0.0, 0.018, 0.047, 0.06], 700.0),
};
pub static ROLL: Sound = Sound {
    id: "backgammon-roll",
    label: "Dice on the cloth",
    synthesize: || {
        synthesize_knocks(&[0.0, 0.03, 0.1, 0.13, 0.24, 0.28, 0.37, 0.45, 0.5, 0.56], 420.0)
    },
};
pub static KNOCK: Sound = Sound {
    id: "backgammon-knock",
    label: "Die bouncing",
    synthesize: || Track::default().add_knock(0.0, 1650.0, 0.3),
};
pub static CUBE: Sound = Sound {
    id: "backgammon-cube",
    label: "Doubling cube",
    synthesize: || {
        Track::default().add_knock(0.0, 260.0, 0.35).add_melody(&[-2, 5], 0.11, 0.16, 0.15)
    },
};
pub static GAME_WON: Sound = Sound {
    id: "backgammon-game",
    label: "Game won",
    synthesize: || Track::default().add_melody(&[3, 7, 10], 0.1, 0.24, 0.16),
};

pub static ALL: &[&Sound] =
    &[&PICK, &PLACE, &HIT, &BEAR_OFF, &RATTLE, &ROLL, &KNOCK, &CUBE, &GAME_WON];

/// Synthesizes knocks of decreasing volume, each at a slightly different pitch.
fn synthesize_knocks(start_times: &[f32], frequency: f32) -> Track {
    start_times.iter().enumerate().fold(Track::default(), |track, (index, &start)| {
        let (index, count) = (index as f32, start_times.len() as f32);
        track.add_knock(
            start,
            frequency * (1.0 + (0.618 * index).fract()),
            0.22 * (1.0 - 0.8 * index / count),
        )
    })
}
