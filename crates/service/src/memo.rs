//! Work whose result is shared by everyone who asks for it, at the same time or later.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use futures::FutureExt as _;
use futures::future::{BoxFuture, Shared, WeakShared};
use wire::Result;

/// How many results are kept. The one that was asked for longest ago goes first.
const CAPACITY: usize = 256;

type Work<T> = BoxFuture<'static, Result<Arc<T>>>;

enum Slot<T> {
    /// Only the callers keep the work alive, so it is dropped when the last of them goes away.
    Running(WeakShared<Work<T>>),
    Done(Arc<T>),
}

pub struct Memo<T> {
    /// The most recently used is last.
    slots: Mutex<VecDeque<(String, Slot<T>)>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self { slots: Mutex::default() }
    }
}

impl<T: Send + Sync + 'static> Memo<T> {
    /// The result for `key`. `work` is run only if there is none and nobody is waiting for one. A failure is not kept.
    pub async fn get(&self, key: String, work: impl Future<Output = Result<T>> + Send + 'static) -> Result<Arc<T>> {
        let result = self.join(&key, work).await;
        let mut slots = self.slots();
        take(&mut slots, &key);
        slots.extend(result.iter().map(|found| (key.clone(), Slot::Done(found.clone()))));
        result
    }

    /// Drops the result for `key` if it is one that no longer holds.
    pub fn forget_if(&self, key: &str, is_outdated: impl Fn(&T) -> bool) {
        self.slots().retain(|(other, slot)| !matches!(slot, Slot::Done(found) if other == key && is_outdated(found)));
    }

    fn join(&self, key: &str, work: impl Future<Output = Result<T>> + Send + 'static) -> Shared<Work<T>> {
        let mut slots = self.slots();
        let known = match take(&mut slots, key) {
            Some(Slot::Done(found)) => Some(std::future::ready(Ok(found)).boxed().shared()),
            Some(Slot::Running(running)) => running.upgrade(),
            None => None,
        };
        let shared = known.unwrap_or_else(|| work.map(|result| result.map(Arc::new)).boxed().shared());
        slots.extend(shared.downgrade().map(|running| (key.to_owned(), Slot::Running(running))));
        while slots.len() > CAPACITY {
            slots.pop_front();
        }
        shared
    }

    fn slots(&self) -> MutexGuard<'_, VecDeque<(String, Slot<T>)>> {
        self.slots.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn take<T>(slots: &mut VecDeque<(String, Slot<T>)>, key: &str) -> Option<Slot<T>> {
    let place = slots.iter().rposition(|(other, _)| other == key)?;
    slots.remove(place).map(|(_, slot)| slot)
}

#[cfg(test)]
mod tests {
    use futures::poll;
    use tokio::sync::oneshot;
    use wire::ApiError;

    use super::*;

    #[tokio::test]
    async fn callers_share_one_run_and_it_outlives_the_one_who_began_it() {
        let memo = Memo::default();
        let (finish, finished) = oneshot::channel();
        let mut first = Box::pin(memo.get("a".into(), async { Ok(finished.await.unwrap()) }));
        let mut second = Box::pin(memo.get("a".into(), async { Ok(2) }));
        assert!(poll!(&mut first).is_pending() && poll!(&mut second).is_pending());
        drop(first);
        finish.send(1).unwrap();
        assert_eq!(*second.await.unwrap(), 1);
        assert_eq!(*memo.get("a".into(), async { Ok(3) }).await.unwrap(), 1);
        assert_eq!(*memo.get("b".into(), async { Ok(4) }).await.unwrap(), 4);
        memo.forget_if("a", |&found| found == 1);
        assert_eq!(*memo.get("a".into(), async { Ok(5) }).await.unwrap(), 5);
    }

    #[tokio::test]
    async fn work_that_nobody_waits_for_is_dropped_and_a_failure_is_not_kept() {
        let memo = Memo::default();
        let (finish, finished) = oneshot::channel();
        let mut only = Box::pin(memo.get("a".into(), async { Ok(finished.await.unwrap()) }));
        assert!(poll!(&mut only).is_pending());
        drop(only);
        assert!(finish.is_closed());
        assert!(memo.get("a".into(), async { Err(ApiError::Unavailable) }).await.is_err());
        assert_eq!(*memo.get("a".into(), async { Ok(2) }).await.unwrap(), 2);
    }
}
