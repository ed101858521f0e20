//! Work that would hold up other requests if it ran on the async threads.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use tokio::sync::{Semaphore, oneshot};
use wire::Result;

use crate::error::fault;
use crate::metrics;

/// Analysis recurses over conditions and over its own diagrams. Untouched stack costs no memory.
pub const STACK_BYTES: usize = 16 << 20;
/// The most jobs that wait for a worker. Any more are refused.
const MAX_WAITING: usize = 256;

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(fault)?
}

#[derive(Default)]
struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Runs a few pieces of costly work at a time, in the order of their arrival, on threads that give way to deciding.
pub struct WorkerPool {
    running: Arc<Semaphore>,
    waiting: Semaphore,
}

impl WorkerPool {
    /// Leaves a core for deciding, but has at least two workers, so that one long job does not stop all others.
    pub fn with_default_size() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self { running: Arc::new(Semaphore::new((cores - 1).max(2))), waiting: Semaphore::new(MAX_WAITING) }
    }

    /// If the caller goes away, the work leaves the queue, or the solver in it gives up.
    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let waiting = self.waiting.try_acquire().map_err(|_| metrics::shed("work"))?;
        let permit = self.running.clone().acquire_owned().await.map_err(fault)?;
        drop(waiting);
        let caller = StopOnDrop::default();
        let stop = caller.0.clone();
        let (reply, result) = oneshot::channel();
        // A thread cannot raise its priority again once it has lowered it, so each job gets a new thread.
        let spawned = thread::Builder::new().name("worker".into()).stack_size(STACK_BYTES).spawn(move || {
            // The work may outlast its caller, so it is the work that holds the permit.
            let _permit = permit;
            // Outside Linux this would apply to the whole process. If it fails, the job keeps normal priority.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(5);
            let _ = reply.send(analysis::stoppable(stop, work));
        });
        spawned.map_err(fault)?;
        result.await.map_err(|_| fault("a piece of work ended without a result"))?
    }
}
