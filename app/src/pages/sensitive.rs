//! Marking the fields whose values only reviewers see.

use std::collections::BTreeSet;

use leptos::prelude::*;
use wire::Role;

use crate::components::{Icon, Remote, Task, load, toast};
use crate::shell::use_session;

#[derive(Clone, Copy)]
pub struct Sensitive {
    paths: Remote<BTreeSet<String>>,
    pub task: Task,
    may_mark: bool,
    may_unmark: bool,
}

impl Sensitive {
    pub fn load() -> Self {
        let [author, reviewer] = [Role::Author, Role::Reviewer].map(|role| use_session().has(role));
        Self {
            paths: load(api::list_sensitive),
            task: Task::default(),
            may_mark: author || reviewer,
            may_unmark: reviewer,
        }
    }

    pub fn paths(self) -> BTreeSet<String> {
        self.paths.value.get().unwrap_or_default()
    }

    /// A badge if the field is sensitive, as a button for those who may change that.
    pub fn switch(self, path: &str, label: &str) -> AnyView {
        let (path, is_on) = (path.to_owned(), self.paths().contains(path));
        let face = view! { <Icon name="shield" />{if is_on { "Sensitive" } else { "Mark sensitive" }} };
        if !(if is_on { self.may_unmark } else { self.may_mark }) {
            return is_on.then(|| view! { <span class="badge ask">{face}</span> }).into_any();
        }
        let flip = move |_| {
            self.task.run(api::set_sensitive(path.clone(), !is_on), move |()| {
                toast(if is_on { "Everyone sees its values again" } else { "Only reviewers see its values now" });
                self.paths.reload();
            });
        };
        view! {
            <button
                class=if is_on { "badge ask" } else { "btn quiet small" }
                aria-label=format!("{label} is sensitive")
                aria-pressed=is_on.to_string()
                title="Only reviewers see the logged values of a sensitive field, or take the mark off."
                on:click=flip
            >
                {face}
            </button>
        }
        .into_any()
    }
}
