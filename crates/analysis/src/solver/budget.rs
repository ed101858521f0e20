//! A limit on work that counts steps and not time, so that the answer is the same on every machine.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

thread_local! {
    /// The flag of the innermost [`stoppable`] on this thread.
    static STOP: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Runs `work`, whose analyses settle no more questions once `stop` is set. They then soon return, and claim no proof
/// that they did not finish. Such a result is not the same on every run, so it must be thrown away.
pub fn stoppable<T>(stop: Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<AtomicBool>>);

    impl Drop for Restore {
        fn drop(&mut self) {
            STOP.set(self.0.take());
        }
    }

    let _restore = Restore(STOP.replace(Some(stop)));
    work()
}

/// The answer was not found within the budget. It must never be read as a yes or as a no.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Unsettled;

/// The steps that are left. A step is roughly the work of examining one literal.
pub struct Budget {
    left: Cell<u64>,
    stop: Option<Arc<AtomicBool>>,
}

impl Budget {
    /// For one stage of an analysis, such as finding which rules of a policy ever decide.
    pub const STAGE: u64 = 400_000_000;
    /// For optional work, such as suggesting a fix or wording a gap.
    pub const EXTRA: u64 = 10_000_000;
    /// For one question, so that a hard one leaves room for the others.
    const QUESTION: u64 = 50_000_000;

    pub fn new() -> Self {
        Self { left: Cell::new(Self::STAGE), stop: STOP.with_borrow(Clone::clone) }
    }

    pub fn renew(&self, steps: u64) {
        self.left.set(steps);
    }

    pub fn spend(&self, steps: usize) {
        self.left.set(self.left.get().saturating_sub(steps as u64));
    }

    /// What will be left when a question that starts now has used its share.
    pub fn deadline(&self) -> u64 {
        self.left.get().saturating_sub(Self::QUESTION)
    }

    pub fn check(&self, deadline: u64) -> Result<(), Unsettled> {
        let is_stopped = self.stop.as_ref().is_some_and(|stop| stop.load(Ordering::Relaxed));
        if self.left.get() > deadline && !is_stopped { Ok(()) } else { Err(Unsettled) }
    }

    /// Fails once the stage has used everything.
    pub fn remains(&self) -> Result<(), Unsettled> {
        self.check(0)
    }
}
