//! The crate's tests, through its public interface.

mod accuracy;
mod after_fouls;
mod computer;
mod cue;
mod drills;
mod fixture;
mod frames;
mod matches;
mod other_tables;
mod robustness;
mod scoring;
mod statistics;
mod stored_games;
mod variants;
