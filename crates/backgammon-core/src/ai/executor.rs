use alloc::vec::Vec;

/// Runs independent tasks, on as many threads as the caller provides. The crate starts none.
///
/// Results never depend on the executor. With `rayon`, the method's body is
/// `(0..count).into_par_iter().map(&task).collect()`.
pub trait Executor {
    /// Returns `task(0)` to `task(count - 1)`, in that order.
    fn map_indices<T: Send>(&self, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T>;
}

/// The [`Executor`] that runs every task on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sequential;

impl Executor for Sequential {
    fn map_indices<T: Send>(&self, count: usize, task: impl Fn(usize) -> T + Sync) -> Vec<T> {
        (0..count).map(task).collect()
    }
}
