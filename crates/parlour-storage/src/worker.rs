//! The thread that performs all file I/O, so that no frame waits for a disk.

use std::{
    sync::{
        Arc, Mutex, OnceLock,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use crate::{FileNotice, Storage};

/// The interval between attempts while a write keeps failing. An idle worker has no timer.
const RETRY_INTERVAL: Duration = Duration::from_secs(2);

pub(crate) enum IoTask {
    Run(Box<dyn FnOnce(&mut Storage) + Send>),
    Shutdown,
}

/// The state that a [`Storage`], its worker and its save handles share.
pub(crate) struct TaskQueue {
    sender: Sender<IoTask>,
    notices: Mutex<Vec<FileNotice>>,
    wake: OnceLock<Box<dyn Fn() + Send + Sync>>,
}

impl TaskQueue {
    pub fn new() -> (Arc<Self>, Receiver<IoTask>) {
        let (sender, receiver) = mpsc::channel();
        (Arc::new(Self { sender, notices: Mutex::default(), wake: OnceLock::new() }), receiver)
    }

    /// Discards `task` if the storage has been dropped, which a save handle can outlive.
    pub fn enqueue_task(&self, task: impl FnOnce(&mut Storage) + Send + 'static) {
        self.sender.send(IoTask::Run(Box::new(task))).ok();
    }

    pub fn enqueue_task_with_result<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Storage) -> T + Send + 'static,
    ) -> Reply<T> {
        let (sender, receiver) = mpsc::channel();
        self.enqueue_task(move |storage| {
            let value = task(storage);
            storage.flush_pending_writes();
            if sender.send(value).is_ok() {
                storage.queue.wake();
            }
        });
        Reply(Mutex::new(receiver))
    }

    pub fn push_notice(&self, notice: FileNotice) {
        self.notices.lock().expect("notice mutex is poisoned").push(notice);
        self.wake();
    }

    pub fn take_notices(&self) -> Vec<FileNotice> {
        std::mem::take(&mut self.notices.lock().expect("notice mutex is poisoned"))
    }

    fn wake(&self) {
        if let Some(wake) = self.wake.get() {
            wake();
        }
    }
}

/// The future result of a task. Dropping it does not cancel the task.
pub struct Reply<T>(Mutex<Receiver<T>>);

impl<T> Reply<T> {
    /// Takes the result of the reply in `slot` if it has arrived, and then empties `slot`.
    pub fn take_if_ready(slot: &mut Option<Self>) -> Option<T> {
        let value = slot.as_mut()?.0.get_mut().expect("never locked").try_recv().ok()?;
        *slot = None;
        Some(value)
    }

    /// Blocks until the task has run.
    ///
    /// # Panics
    /// If the worker has stopped.
    pub fn wait(self) -> T {
        let receiver = self.0.into_inner().expect("never locked");
        receiver.recv().expect("I/O worker channel is disconnected")
    }
}

/// Runs tasks on a [`Storage`] in the order given, so that a read sees every earlier write.
///
/// Failed writes are retried after each task and every two seconds. Dropping the worker runs the
/// remaining tasks, makes a last attempt and joins the thread.
pub struct IoWorker {
    pub(crate) queue: Arc<TaskQueue>,
    thread: Option<JoinHandle<()>>,
}

impl IoWorker {
    /// Moves `storage` to a new thread, which calls `wake` when a [`Reply`] or a notice is ready.
    pub fn spawn(mut storage: Storage, wake: impl Fn() + Send + Sync + 'static) -> Self {
        let queue = storage.queue.clone();
        queue.wake.get_or_init(|| Box::new(wake));
        let thread = thread::spawn(move || {
            loop {
                let task = if storage.has_pending_writes() {
                    storage.tasks.recv_timeout(RETRY_INTERVAL).ok()
                } else {
                    storage.tasks.recv().ok()
                };
                match task {
                    Some(IoTask::Run(task)) => task(&mut storage),
                    Some(IoTask::Shutdown) => return storage.run_queued_tasks(),
                    None => {}
                }
                storage.flush_pending_writes();
            }
        });
        Self { queue, thread: Some(thread) }
    }

    /// Runs `task` after all earlier tasks.
    pub fn enqueue_task(&self, task: impl FnOnce(&mut Storage) + Send + 'static) {
        self.queue.enqueue_task(task);
    }

    /// Like [`enqueue_task`](Self::enqueue_task), and returns the task's result.
    pub fn enqueue_task_with_result<T: Send + 'static>(
        &self,
        task: impl FnOnce(&mut Storage) -> T + Send + 'static,
    ) -> Reply<T> {
        self.queue.enqueue_task_with_result(task)
    }

    /// Blocks until all earlier tasks have run.
    pub fn wait_until_idle(&self) {
        self.enqueue_task_with_result(|_| ()).wait();
    }

    /// Returns the notices since the last call.
    ///
    /// # Panics
    /// If a task has panicked, since a caller would otherwise wait for its [`Reply`] indefinitely.
    pub fn take_notices(&self) -> Vec<FileNotice> {
        assert!(!self.thread.as_ref().is_some_and(JoinHandle::is_finished), "I/O worker panicked");
        self.queue.take_notices()
    }
}

impl Drop for IoWorker {
    fn drop(&mut self) {
        self.queue.sender.send(IoTask::Shutdown).ok();
        self.thread.take().map(JoinHandle::join);
    }
}
