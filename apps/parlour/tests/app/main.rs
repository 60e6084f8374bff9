//! Plays the real app, with pointer and key input.

mod harness;
mod random_input;

mod backgammon;
mod backgammon_engine;
mod backgammon_study;
mod blocklink;
mod clocks;
mod contrast;
mod controls;
mod endurance;
mod every_game;
mod flags;
mod lines;
mod mines;
mod network;
mod released_formats;
mod saved_games;
mod scores;
mod screens;
mod shared_deals;
mod snooker;
mod storage;
mod user_files;
#[cfg(target_os = "linux")]
mod window;
