//! Tests of the public interface.

mod ai_cube;
mod ai_play;
mod ai_review;
mod ai_rollout;
mod common;
mod gnubg;
mod ids;
mod import;
mod mat;
mod match_play;
mod moves;
mod turn;
mod xg;
