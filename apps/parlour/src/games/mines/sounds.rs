use crate::audio::{Sound, synth::Track};

pub static OPEN: Sound = Sound {
    id: "mines-open",
    label: "Opening a cell",
    synthesize: || Track::default().add_knock(0.0, 620.0, 0.26),
};
pub static FLOOD: Sound = Sound {
    id: "mines-flood",
    label: "Opening an area",
    synthesize: || {
        (0..9_u8).map(f32::from).fold(Track::default(), |track, step| {
            track.add_knock(0.03 * step, 560.0 + 70.0 * step, 0.24 - 0.022 * step)
        })
    },
};
pub static FLAG: Sound = Sound {
    id: "mines-flag",
    label: "Planting a flag",
    synthesize: || {
        Track::default()
            .add_sweep(0.0, 520.0, 190.0, 0.025, 0.36)
            .add_noise(0.0, 2600.0, 0.012, 0.08)
    },
};
pub static UNFLAG: Sound = Sound {
    id: "mines-unflag",
    label: "Removing a flag",
    synthesize: || Track::default().add_sweep(0.0, 260.0, 640.0, 0.02, 0.2),
};
pub static EXPLOSION: Sound = Sound {
    id: "mines-blast",
    label: "Explosion",
    synthesize: || {
        let thump = Track::default().add_sweep(0.0, 150.0, 38.0, 0.16, 0.6);
        thump.add_noise(0.0, 2400.0, 0.04, 0.25).add_noise(0.01, 260.0, 0.24, 0.34)
    },
};
pub static SCORE: Sound = Sound {
    id: "flags-score",
    label: "Finding a mine",
    synthesize: || {
        Track::default().add_sweep(0.0, 520.0, 190.0, 0.025, 0.3).add_melody(
            &[3, 10],
            0.06,
            0.13,
            0.17,
        )
    },
};

pub const SWEEPER: &[&Sound] = &[&OPEN, &FLOOD, &FLAG, &UNFLAG, &EXPLOSION];
pub const FLAGS: &[&Sound] = &[&SCORE];

/// Returns the sound of opening `cell_count` cells at once.
pub fn select_opening_sound(cell_count: usize) -> &'static Sound {
    if cell_count > 5 { &FLOOD } else { &OPEN }
}
