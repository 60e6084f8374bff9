//! The background tasks that evaluate and roll out one position.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use backgammon_core::{
    Match, Setup,
    ai::{Advice, CubeAdvice, Engine, Estimate, Executor, Rollout, RolloutOptions, Search, Stakes},
};
use game_core::Seed;
use parlour_ui::EventLoopWaker;
use rayon::prelude::*;

use crate::{games::backgammon::advice::can_double, tasks::BackgroundTask};

/// The number of plays that are searched to the full depth.
const FULL_DEPTH_PLAY_COUNT: usize = 5;

pub struct Evaluation {
    pub game: Match,
    plies: u8,
    task: Option<BackgroundTask<Option<Advice>>>,
    /// `None` until the search has finished.
    pub advice: Option<Advice>,
    /// The index of the play whose arrows are on the board.
    pub selected_index: usize,
    /// The indices of the plays to roll out.
    pub marked_indices: BTreeSet<usize>,
    rollout_task: Option<BackgroundTask<()>>,
    rollout: Arc<Mutex<RolloutResults>>,
}

/// The results of a rollout so far.
#[derive(Clone, Default)]
pub struct RolloutResults {
    pub progress: f32,
    /// Each estimate with the index of its play, or with 0 for no double and 1 for double and take.
    pub estimates: Vec<(usize, Estimate)>,
    pub cube: Option<CubeAdvice>,
}

struct RayonExecutor;

impl Executor for RayonExecutor {
    fn map_indices<T: Send>(&self, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        (0..count).into_par_iter().map(&task).collect()
    }
}

impl Evaluation {
    pub fn start(game: Match, plies: u8, waker: &EventLoopWaker) -> Self {
        let (position, search) =
            (game.clone(), Search { plies, min_candidates: FULL_DEPTH_PLAY_COUNT });
        let task = BackgroundTask::spawn(waker, move |token| {
            Engine::shipped().with_cancellation(&|| token.is_cancelled()).advise(&position, search)
        });
        Self {
            game,
            plies,
            task: Some(task),
            advice: None,
            selected_index: 0,
            marked_indices: [0, 1].into(),
            rollout_task: None,
            rollout: Arc::default(),
        }
    }

    pub fn is_for(&self, setup: &Setup, plies: u8) -> bool {
        self.game.now() == setup && self.plies == plies
    }

    pub fn collect_results(&mut self) {
        if let Some(advice) = BackgroundTask::take_result(&mut self.task) {
            self.advice = advice;
        }
        BackgroundTask::take_result(&mut self.rollout_task);
    }

    pub fn is_rolling_out(&self) -> bool {
        self.rollout_task.is_some()
    }

    pub fn get_rollout_results(&self) -> RolloutResults {
        self.rollout.lock().expect("the rollout mutex is poisoned").clone()
    }

    /// Stops the rollout, and keeps its results so far.
    pub fn cancel_rollout(&mut self) {
        self.rollout_task = None;
    }

    /// Rolls out the marked plays, or the cube decision.
    pub fn start_rollout(&mut self, trial_count: u32, waker: &EventLoopWaker) {
        let now = self.game.now();
        let Some(seat) = now.phase.on_roll() else { return };
        let (engine, position, stakes) =
            (Engine::shipped(), self.game.position(seat), Stakes::new(now, seat));
        let options =
            RolloutOptions { trial_count, seed: Seed(rand::random()), ..RolloutOptions::default() };
        let (indices, rollout) = match &self.advice {
            Some(Advice::Plays(candidates)) => {
                let indices: Vec<_> =
                    self.marked_indices.range(..candidates.len()).copied().collect();
                let plays: Vec<_> = indices.iter().map(|&index| candidates[index].play).collect();
                (indices, Rollout::from_plays(engine, &plays, &stakes, options))
            }
            _ if can_double(&self.game) || now.count_pending_doubles() > 0 => {
                (vec![0, 1], Rollout::from_cube(engine, position, &stakes, options))
            }
            _ => (vec![0], Rollout::from_position(engine, position, &stakes, options)),
        };
        // Only an empty list of plays is an error, and the button is then disabled.
        let Ok(mut rollout) = rollout else { return };
        self.rollout = Arc::default();
        let results = self.rollout.clone();
        self.rollout_task = Some(BackgroundTask::spawn(waker, move |token| {
            while rollout.run_batch_on(&RayonExecutor, &|| token.is_cancelled()) {
                *results.lock().expect("the rollout mutex is poisoned") = RolloutResults {
                    progress: rollout.progress(),
                    estimates: indices.iter().copied().zip(rollout.estimates()).collect(),
                    cube: rollout.cube_advice(),
                };
            }
        }));
    }
}
