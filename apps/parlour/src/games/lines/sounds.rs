use crate::audio::{Sound, synth::Track};

pub static SELECT: Sound = Sound {
    id: "lines-pick",
    label: "Choosing a ball",
    synthesize: || Track::default().add_sweep(0.0, 420.0, 760.0, 0.022, 0.25),
};
pub static MOVE: Sound = Sound {
    id: "lines-move",
    label: "Moving",
    synthesize: || Track::default().add_knock(0.0, 330.0, 0.4).add_knock(0.07, 360.0, 0.12),
};
pub static SPAWN: Sound = Sound {
    id: "lines-arrive",
    label: "New ball",
    synthesize: || Track::default().add_sweep(0.0, 300.0, 560.0, 0.02, 0.16),
};
pub static REMOVE: Sound = Sound {
    id: "lines-remove",
    label: "Removing a line",
    synthesize: || Track::default().add_melody(&[3, 7, 10, 15, 19], 0.045, 0.17, 0.17),
};

pub const ALL: &[&Sound] = &[&SELECT, &MOVE, &SPAWN, &REMOVE];
