//! Undo and redo.

use std::collections::VecDeque;

const STEPS: usize = 200;

#[derive(Clone, Debug)]
pub struct History<T> {
    past: VecDeque<T>,
    present: T,
    future: Vec<T>,
    burst: Option<String>,
}

impl<T> History<T> {
    pub fn new(present: T) -> Self {
        Self { past: VecDeque::new(), present, future: Vec::new(), burst: None }
    }

    pub fn present(&self) -> &T {
        &self.present
    }

    /// Makes `next` the present. Steps in a row with the same `burst`, such as the key presses in one box, are undone
    /// together.
    pub fn record(&mut self, next: T, burst: Option<String>) {
        let previous = std::mem::replace(&mut self.present, next);
        if burst.is_none() || burst != self.burst {
            self.past.push_back(previous);
        }
        if self.past.len() > STEPS {
            self.past.pop_front();
        }
        self.future.clear();
        self.burst = burst;
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(previous) = self.past.pop_back() {
            self.future.push(std::mem::replace(&mut self.present, previous));
            self.burst = None;
        }
    }

    pub fn redo(&mut self) {
        if let Some(next) = self.future.pop() {
            self.past.push_back(std::mem::replace(&mut self.present, next));
        }
    }
}
