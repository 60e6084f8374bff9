use std::io;

use game_core::Seed;
use rayon::prelude::*;
use serde::Serialize;

use super::{to_json_line, write_lines};

/// The number of deals between two writes: enough to keep the cores busy, few enough to stream.
const BATCH_SIZE: u64 = 256;

/// The flags of every deal command.
#[derive(Clone, Copy, clap::Args)]
pub struct Deals {
    /// The number of deals
    #[arg(long, default_value_t = 1)]
    pub count: u64,
    /// The same seed gives the same deals
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
}

impl Deals {
    /// Prints one line of JSON for each deal, made on all cores. The first error ends the run.
    pub fn print<D: Serialize>(
        self,
        deal: impl Fn(Seed) -> anyhow::Result<D> + Sync,
    ) -> anyhow::Result<()> {
        for batch_start in (0..self.count).step_by(BATCH_SIZE as usize) {
            let lines = (batch_start..self.count.min(batch_start.saturating_add(BATCH_SIZE)))
                .into_par_iter()
                .map(|index| Ok(to_json_line(&deal(Seed(self.seed).child(index))?)?))
                .collect::<anyhow::Result<Vec<_>>>()?;
            write_lines(&mut io::stdout(), &lines)?;
        }
        Ok(())
    }
}
