//! Work that would hold up other requests if it ran on the async threads.

use std::sync::Arc;
use std::thread;

use tokio::sync::Semaphore;
use wire::Result;

use crate::fault;

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(fault)?
}

/// Runs a few pieces of costly work at a time, in the order of their arrival.
pub struct Lane(Arc<Semaphore>);

impl Lane {
    /// Leaves a core for deciding, but is two wide at least, so that one long job does not stop all others.
    pub fn sparing_a_core() -> Self {
        let cores = thread::available_parallelism().map_or(1, usize::from);
        Self(Arc::new(Semaphore::new((cores - 1).max(2))))
    }

    pub async fn run<T: Send + 'static>(&self, work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
        let place = self.0.clone().acquire_owned().await.map_err(fault)?;
        // The work goes on when its caller goes away, so it is the work that holds the place.
        blocking(move || {
            let _place = place;
            work()
        })
        .await
    }
}
