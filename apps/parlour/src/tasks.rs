//! Background tasks that wake the event loop when they finish.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use bevy::tasks::{AsyncComputeTaskPool, Task};
use parlour_ui::EventLoopWaker;

/// A handle to the result of work on another thread. Dropping it sets its [`CancellationToken`].
pub struct BackgroundTask<T> {
    result: Arc<Mutex<Option<T>>>,
    cancellation_token: CancellationToken,
    task: Option<Task<()>>,
}

/// Signals to long-running work that its result is no longer needed.
#[derive(Clone, Default)]
pub struct CancellationToken(Arc<AtomicBool>);

impl CancellationToken {
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl<T: Send + 'static> BackgroundTask<T> {
    /// Runs `work` on the `AsyncComputeTaskPool`, and calls `waker` when its result is available.
    pub fn spawn(
        waker: &EventLoopWaker,
        work: impl FnOnce(&CancellationToken) -> T + Send + 'static,
    ) -> Self {
        // A `Task` stores its own output after the wake-up, so the woken frame could miss it.
        let (mut handle, complete) = Self::create_pending(waker);
        let token = handle.cancellation_token.clone();
        handle.task =
            Some(AsyncComputeTaskPool::get().spawn(async move { complete(work(&token)) }));
        handle
    }

    /// Like [`spawn`](Self::spawn), on a new thread, for `work` that would occupy the pool for long.
    pub fn spawn_thread(
        waker: &EventLoopWaker,
        work: impl FnOnce(&CancellationToken) -> T + Send + 'static,
    ) -> Self {
        let (handle, complete) = Self::create_pending(waker);
        let token = handle.cancellation_token.clone();
        std::thread::spawn(move || complete(work(&token)));
        handle
    }

    /// Returns a handle, and the function that stores its result and calls `waker`.
    fn create_pending(waker: &EventLoopWaker) -> (Self, impl FnOnce(T) + Send + use<T>) {
        let result = Arc::new(Mutex::new(None));
        let (shared_result, waker) = (result.clone(), waker.clone());
        let complete = move |value| {
            *shared_result.lock().expect("task result mutex is poisoned") = Some(value);
            waker.wake();
        };
        (Self { result, cancellation_token: CancellationToken::default(), task: None }, complete)
    }

    /// Returns the result the first time that it is called after the task has finished.
    pub fn poll_result(&mut self) -> Option<T> {
        self.result.lock().expect("task result mutex is poisoned").take()
    }

    /// If the task in `slot` has finished, returns its result and sets `slot` to `None`.
    pub fn take_result(slot: &mut Option<Self>) -> Option<T> {
        let value = slot.as_mut()?.poll_result()?;
        *slot = None;
        Some(value)
    }
}

impl<T> Drop for BackgroundTask<T> {
    fn drop(&mut self) {
        self.cancellation_token.0.store(true, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_is_taken_once_after_completion() {
        let (task, complete) = BackgroundTask::create_pending(&EventLoopWaker::NONE);
        let (token, mut slot) = (task.cancellation_token.clone(), Some(task));
        assert_eq!(BackgroundTask::take_result(&mut slot), None);
        assert!(!token.is_cancelled());
        complete(7);
        assert_eq!(BackgroundTask::take_result(&mut slot), Some(7));
        assert!(slot.is_none() && token.is_cancelled());
    }
}
