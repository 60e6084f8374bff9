//! The crate through its public interface.

mod deals;
mod flat;
mod games;
mod levels;
mod links;
mod reference;
mod shapes;
