//! Long records, newest first.

mod audit;

use leptos::prelude::*;
use wire::{Page, Result};

pub use self::audit::AuditPage;
use crate::components::{Failure, Remote, Task, TaskButton};

/// A button that adds the next page to `shown`, for as long as there is one.
pub fn more<T, C, F>(
    label: &'static str,
    shown: Remote<Page<T, C>>,
    ask: impl Fn(Option<C>) -> F + Send + Sync + 'static,
) -> AnyView
where
    T: Send + Sync + 'static,
    C: Clone + Send + Sync + 'static,
    F: Future<Output = Result<Page<T, C>>> + 'static,
{
    let task = Task::default();
    let next = move || shown.value.read().as_ref().and_then(|page| page.next.clone());
    let append = move |older: Page<T, C>| {
        if let Some(page) = shown.value.write().as_mut() {
            page.items.extend(older.items);
            page.next = older.next;
        }
    };
    view! {
        <div class="older" hidden=move || next().is_none()>
            <TaskButton task label on_press=move || task.run(ask(next()), append) />
        </div>
        <Failure task />
    }
    .into_any()
}
