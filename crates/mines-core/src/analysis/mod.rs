//! Measurements of a game of Minesweeper: click statistics, and a grade for each click.
//!
//! ```
//! use mines_core::analysis::{Grade, Statistics, review_clicks};
//! use mines_core::sweeper::Action;
//! use mines_core::{Cell, Field, History, Minesweeper, Seat, Seed};
//!
//! let setup = Field::from_rows(["..*.."])?.into();
//! let mut history = History::<Minesweeper>::start(setup, Seed(0))?;
//! history.act(Seat::First, &Action::Open(Cell::new(0, 0)), 0)?;
//! history.act(Seat::First, &Action::Open(Cell::new(4, 0)), 500)?;
//!
//! let statistics = Statistics::compute(&history, &[]);
//! assert_eq!((statistics.bbbv, statistics.bbbv_per_second()), (2, Some(4.0)));
//! assert_eq!(review_clicks(&history)[1].grade, Grade::ProvedSafe);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod review;
mod statistics;
mod trace;

pub use self::{
    review::{ClickReview, Grade, review_clicks},
    statistics::Statistics,
    trace::{ClickKind, PointerSample, UNITS_PER_CELL},
};
